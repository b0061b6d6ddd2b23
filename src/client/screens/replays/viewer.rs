//! The viewer's screen: the playfields, their lit keys, and the controls.

use bevy::prelude::*;

use crate::{
    client::{
        base::{AppState, Notices, go, open_page},
        files::Catalog,
        play::{self, Fields, SPEEDS, Session, Viewer},
        screens::{
            captions::{corner_title, name_over, seat_name},
            cycle,
        },
        ui::{El, FOOT, Quad, Ui, clock, date},
        view::{AllEffects, Hud, layouts},
    },
    data::Folder,
    replay::Tape,
    rules::Ticks,
    sim::{Button, FieldView, Input},
};

const SEEK_BAR: &str = "slider:seek";
const CURVE: &str = "viewer.curve";
const SPEED: &str = "viewer.speed";
/// A tap can be shorter than a frame, so its key stays lit for this long.
const LIT_MS: u32 = 90;

fn with_viewer(commands: &mut Commands, act: impl FnOnce(&mut World, &mut Viewer) + Send + 'static) {
    commands.queue(|world: &mut World| {
        world.try_resource_scope(|world, mut viewer: Mut<Viewer>| act(world, &mut viewer));
    });
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    mut viewer: ResMut<Viewer>,
    fields: Fields,
    effects: AllEffects,
    mut commands: Commands,
) {
    let (rules, solo) = (viewer.replay.rules().clone(), viewer.replay.is_solo());
    let (now, end) = (viewer.now(), viewer.end());
    let controls_height = if ui.is_narrow() { 190.0 } else { 104.0 };
    let mut screen = El::layer();
    let seats = viewer.games.iter().zip(&viewer.replay.rounds[viewer.round]);
    for ((&game, track), layout) in seats.zip(layouts(&ui, &rules, viewer.games.len(), FOOT + controls_height, 34.0)) {
        let Some((field, tape)) = fields.get(game).zip(fields.tape(game)) else { continue };
        screen = screen.child(
            Hud { field, effects: effects.of(game), table: None, hint: None, hidden: false }.draw(&mut ui, layout),
        );
        let outer = layout.well.outer();
        screen = screen.child(lit_keys(&ui, &field, tape).at(outer.center().x - 240.0, outer.max.y + 9.0).width(480.0));
        screen = screen.children((!solo).then(|| name_over(&ui, layout, seat_name(&ui, &track.player))));
    }
    let player = Some(&viewer.replay.first().player).filter(|player| !player.is_empty());
    let note = player.map_or_else(|| date(viewer.replay.date), |player| seat_name(&ui, player));
    screen = screen.children(solo.then(|| corner_title(&ui, &rules, note)));

    ui.focus.add_row([SEEK_BAR.into()]);
    let width = (ui.size.x - 64.0).min(900.0);
    let bar = El::row(12.0).children([
        ui.text(clock(rules.rate().ms(now), 2), 14.0).width(64.0),
        seek_bar(&ui, now, end, width - 152.0),
        ui.dim(clock(rules.rate().ms(end), 2), 14.0).width(64.0),
    ]);
    let rounds = viewer.replay.rounds.len();
    let curve = viewer.curve.checked_sub(1).map_or(ui.say("viewer.same-curve"), |index| viewer.curves[index].clone());
    let steppers = [
        (SPEED, format!("{}×", SPEEDS[viewer.speed]), true),
        ("viewer.round", format!("{} / {rounds}", viewer.round + 1), rounds > 1),
        (CURVE, curve, solo),
    ];
    let mut row = El::row(8.0).wrapping(4.0).centred();
    for (id, value, _) in steppers.into_iter().filter(|stepper| stepper.2) {
        ui.focus.add_row([id.into()]);
        row = row.child(ui.bar(id, 40.0).child(ui.detail(id, ui.say(id))).child(ui.stepper(
            id,
            value,
            if id == CURVE { 100.0 } else { 50.0 },
        )));
    }
    row = row.children(solo.then(|| ui.buttons(&["viewer.take-over"])));
    screen = screen.child(
        El::column(8.0)
            .at((ui.size.x - width) / 2.0, ui.size.y - FOOT - controls_height + 18.0)
            .width(width)
            .child(bar)
            .child(row),
    );

    viewer.speed = (viewer.speed as i32 + ui.focus.adjusted(SPEED)).clamp(0, SPEEDS.len() as i32 - 1) as usize;
    viewer.curve = cycle(viewer.curve, ui.focus.adjusted(CURVE), viewer.curves.len() + 1);
    handle_shortcuts(&mut ui, &mut viewer, &fields, &mut commands);
    ui.show(screen);
}

fn handle_shortcuts(ui: &mut Ui, viewer: &mut Viewer, fields: &Fields, commands: &mut Commands) {
    let (now, end) = (viewer.now(), viewer.end());
    let five_seconds = viewer.replay.rules().rate().tick_at(5);
    let mut target = ui.focus.clicked(SEEK_BAR).map(|along| Ticks((end.0 as f32 * along) as u32));
    ui.hint_for(
        "play",
        if ui.uses_pad { "A" } else { "Space" }.into(),
        if viewer.paused { "hint.play" } else { "action.Pause" },
    );
    if target.is_none()
        && (ui.focus.pressed("play")
            || [SEEK_BAR, SPEED, CURVE].iter().any(|id| ui.focus.pressed(id) && ui.focus.clicked(id).is_none()))
    {
        viewer.paused = !viewer.paused;
        target = (now == end).then_some(Ticks::ZERO);
    }
    ui.hint("← →", "viewer.seek");
    ui.hint("↑ ↓", "hint.choose");
    match ui.focus.adjusted(SEEK_BAR) {
        0 => {}
        step => target = Some(if step < 0 { now - five_seconds } else { now + five_seconds }),
    }
    let (back, forth) =
        (ui.shortcut("Comma", "LeftTrigger", "viewer.previous"), ui.shortcut("Period", "RightTrigger", "viewer.next"));
    if back || forth {
        let mut locks = fields.tape(viewer.games[0]).into_iter().flat_map(|tape| &tape.marks).map(|mark| mark.tick);
        viewer.paused = true;
        target = Some(if back {
            locks.rfind(|&tick| tick < now).unwrap_or_default()
        } else {
            locks.find(|&tick| tick > now).unwrap_or(end)
        });
    }
    if let Some(tick) = target {
        with_viewer(commands, move |world, viewer| viewer.seek(world, tick));
    }
    if let step @ (-1 | 1) = ui.focus.adjusted("viewer.round") {
        with_viewer(commands, move |world, viewer| {
            viewer.load_round(world, cycle(viewer.round, step, viewer.replay.rounds.len()))
        });
    }
    if viewer.replay.is_solo()
        && (ui.shortcut("KeyT", "North", "viewer.take-over") || ui.focus.pressed("viewer.take-over"))
    {
        with_viewer(commands, move |world, viewer| {
            let curve = viewer
                .curve
                .checked_sub(1)
                .map(|index| world.resource::<Catalog>().library.load(Folder::Curves, &viewer.curves[index]));
            match curve.transpose() {
                Ok(curve) => play::take_over(world, viewer.replay.first(), now, curve),
                Err(error) => world.resource_mut::<Notices>().warn("notice.broken-file", &[&error.summary()]),
            }
        });
    }
    if ui.back("hint.back") {
        let page = viewer.came_from;
        commands.queue(move |world: &mut World| {
            if world.contains_resource::<Session>() { go(world, AppState::GameOver) } else { open_page(world, page) }
        });
    }
}

fn seek_bar(ui: &Ui, now: Ticks, end: Ticks, width: f32) -> El {
    let along = width * now.0 as f32 / end.0.max(1) as f32;
    let colour = if ui.focus.has(SEEK_BAR) { ui.look.accent } else { ui.look.dim };
    let bar = |width: f32, colour: Color| Quad::new(Vec2::Y * 9.0, Vec2::new(width, 6.0), colour).round(3.0);
    El::canvas(
        Vec2::new(width, 24.0),
        vec![bar(width, ui.look.line), bar(along, colour), Quad::dot(Vec2::new(along, 12.0), 8.0, colour)],
    )
    .control(SEEK_BAR)
}

fn lit_keys(ui: &Ui, field: &FieldView, tape: &Tape) -> El {
    let (now, played) = (field.clock.tick, tape.inputs.partition_point(|logged| logged.tick <= field.clock.tick));
    let recent =
        tape.inputs[..played].iter().rev().take_while(|logged| logged.tick + field.rules().rate().ticks(LIT_MS) > now);
    let keys = [
        (Button::Left, "←".into()),
        (Button::Right, "→".into()),
        (Button::SoftDrop, "↓".into()),
        (Button::HardDrop, ui.say("hint.drop")),
        (Button::Clockwise, "↻".into()),
        (Button::Anticlockwise, "↺".into()),
        (Button::HalfTurn, "180°".into()),
        (Button::Hold, ui.say("action.Hold")),
    ];
    let cap = |(button, name): (Button, String)| match field.buttons.held.has(button)
        || recent.clone().any(|logged| logged.input == Input::Press(button))
    {
        true => El::row(0.0)
            .centred()
            .height(24.0)
            .padding(7.0, 0.0)
            .round(6.0)
            .fill(ui.look.accent)
            .outline(ui.look.accent)
            .child(El::text(name, 12.0, ui.look.on_accent).bold()),
        false => ui.keycap(name),
    };
    El::row(5.0)
        .centred()
        .children(keys.into_iter().filter(|key| key.0.is_used_by(field.active_rules.ruleset())).map(cap))
}
