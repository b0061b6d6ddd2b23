//! The viewer's screen: the playfields, their lit keys, and the controls.

use bevy::prelude::*;

use crate::{
    client::{
        base::{Jobs, Navigator},
        files::Catalog,
        play::{
            Fields, Fumens, GameResult, MenuMatch, Session, SessionRequest, Travel, Viewer, race,
        },
        screens::{
            MenuPage, ResultsPage,
            captions::{corner_title, name_over, seat_name, seat_names},
            game::{CrowdBoard, Enlarge, crowd, flanks},
        },
        ui::{AddScreen, Control, El, Quad, ScreenAction, Ui, clock, cycle, date},
        view::{AllEffects, Hud, Layout, WellsOnScreen, viewer_controls_height, watching_layouts},
    },
    data::Folder,
    game::{
        replay::{InputLog, Track},
        rules::Ticks,
        sim::{Button, FieldView, Input},
    },
    online::protocol::{Invitation, Moment},
};

const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

/// A tap can be shorter than a frame, so its key stays lit for this long.
const LIT_MS: u32 = 90;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    PlayOrPause,
    /// To a share of the round.
    Seek(f32),
    /// By five seconds.
    Skip(i32),
    PreviousPiece,
    NextPiece,
    Speed(i32),
    Round(i32),
    Curve(i32),
    Seat(i32),
    TakeOver,
    Race,
    CopyFumen,
    CopyLink,
    Back,
}

impl ScreenAction for Action {}

#[derive(Resource, Default)]
struct Choices {
    /// An index into `SPEEDS`.
    speed: usize,
    /// For taking over: 0 is the replay's own curve, and the rest are the library's.
    curve: usize,
    curves: Vec<String>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Choices>()
        .add_systems(OnEnter(MenuPage::Viewer), reset_choices);
    let watching = in_state(MenuPage::Viewer)
        .and_then(resource_exists::<Viewer>)
        .and_then(resource_exists::<MenuMatch>);
    app.add_screen(watching, (keep_speed, draw), act);
    app.add_actions(
        |In(Enlarge(seat)): In<Enlarge>, viewer: Option<ResMut<Viewer>>| {
            if let Some(mut viewer) = viewer {
                viewer.seat = seat.min(viewer.tracks().len() - 1);
            }
        },
    );
}

fn reset_choices(mut choices: ResMut<Choices>, catalog: Res<Catalog>) {
    *choices = Choices {
        speed: 2,
        curve: 0,
        curves: catalog.library.list(Folder::Curves).into_keys().collect(),
    };
}

fn now_in(viewer: &Viewer, menu_match: &MenuMatch) -> Ticks {
    menu_match
        .contest
        .rules()
        .rate()
        .ticks_in(menu_match.timer.elapsed)
        .min(viewer.end())
}

/// A new round has a new timer.
fn keep_speed(choices: Res<Choices>, mut menu_match: ResMut<MenuMatch>) {
    menu_match.timer.speed = SPEEDS[choices.speed];
}

fn act(
    In(action): In<Action>,
    mut choices: ResMut<Choices>,
    mut viewer: ResMut<Viewer>,
    mut menu_match: ResMut<MenuMatch>,
    fields: Fields,
    catalog: Res<Catalog>,
    jobs: Res<Jobs>,
    verdict: Option<Res<GameResult>>,
    mut fumens: Fumens,
    mut jumps: MessageWriter<Travel>,
    mut requests: MessageWriter<SessionRequest>,
    mut navigator: Navigator,
) {
    let now = now_in(&viewer, &menu_match);
    let end = viewer.end();
    let five_seconds = viewer.rules().rate().tick_at(5);
    let mut locks = fields
        .input_log(menu_match.game())
        .into_iter()
        .flat_map(|input_log| &input_log.marks)
        .map(|mark| mark.tick);
    let mut go_to = |tick: Ticks| _ = jumps.write(Travel::MenuMatch(tick));
    match action {
        Action::PlayOrPause => {
            menu_match.runs ^= true;
            if now == end {
                go_to(Ticks::ZERO);
            }
        }
        Action::Seek(along) => go_to(Ticks((end.0 as f32 * along) as u32)),
        Action::Skip(step) => go_to(if step < 0 {
            now - five_seconds
        } else {
            now + five_seconds
        }),
        // Both go round at the ends.
        Action::PreviousPiece | Action::NextPiece
            if now
                == if action == Action::NextPiece {
                    end
                } else {
                    Ticks::ZERO
                } =>
        {
            menu_match.runs = false;
            go_to(end - now);
        }
        Action::PreviousPiece => {
            menu_match.runs = false;
            go_to(locks.rfind(|&tick| tick < now).unwrap_or_default());
        }
        Action::NextPiece => {
            menu_match.runs = false;
            go_to(locks.find(|&tick| tick > now).unwrap_or(end));
        }
        Action::Speed(step) => {
            choices.speed = choices
                .speed
                .saturating_add_signed(step as isize)
                .min(SPEEDS.len() - 1)
        }
        Action::Round(step) => viewer.round = cycle(viewer.round, step, viewer.replay.rounds.len()),
        Action::Curve(step) => choices.curve = cycle(choices.curve, step, choices.curves.len() + 1),
        Action::Seat(step) => viewer.seat = cycle(viewer.seat, step, viewer.tracks().len()),
        Action::TakeOver => {
            let curve = choices
                .curve
                .checked_sub(1)
                .map(|index| catalog.library.load(Folder::Curves, &choices.curves[index]));
            match curve.transpose() {
                Ok(curve) => {
                    let track = Box::new(viewer.track().clone());
                    requests.write(SessionRequest::TakeOver {
                        track,
                        tick: now,
                        curve: curve.map(Box::new),
                    });
                }
                Err(error) => fumens
                    .notices
                    .warn("notice.broken-file", &[&error.summary()]),
            }
        }
        Action::Race => race(&jobs, viewer.track().clone()),
        Action::CopyFumen => fumens.copy_game(viewer.track()),
        Action::CopyLink => {
            if let Some(link) = viewer.link.clone() {
                let moment = Some(Moment(viewer.rules().rate().whole_seconds(now)));
                fumens.copy_link(&Invitation { moment, ..link }.to_string());
            }
        }
        Action::Back if verdict.is_some() => navigator.show_results(ResultsPage::Summary),
        Action::Back => navigator.back(),
    }
}

fn add_shortcuts(ui: &mut Ui, can_play: bool) {
    ui.shortcut(
        KeyCode::Comma,
        GamepadButton::LeftTrigger,
        "viewer.previous",
        Action::PreviousPiece,
    );
    ui.shortcut(
        KeyCode::Period,
        GamepadButton::RightTrigger,
        "viewer.next",
        Action::NextPiece,
    );
    if can_play {
        ui.shortcut(
            KeyCode::KeyT,
            GamepadButton::North,
            "viewer.take-over",
            Action::TakeOver,
        );
        ui.shortcut(
            KeyCode::KeyG,
            GamepadButton::West,
            "race.this",
            Action::Race,
        );
    }
    ui.shortcut(KeyCode::KeyF, None, "viewer.fumen", Action::CopyFumen);
    ui.back("hint.back", Action::Back);
}

fn draw(
    mut ui: ResMut<Ui>,
    viewer: Res<Viewer>,
    menu_match: Res<MenuMatch>,
    choices: Res<Choices>,
    fields: Fields,
    effects: AllEffects,
    mut wells: ResMut<WellsOnScreen>,
    session: Option<Res<Session>>,
) {
    let rules = menu_match.contest.rules();
    let solo = viewer.replay.is_solo();
    // Playing would leave the server, or the match whose round this is.
    let can_play = solo || session.is_none();
    add_shortcuts(&mut ui, can_play);
    if viewer.link.is_some() {
        ui.shortcut(KeyCode::KeyL, None, "viewer.link", Action::CopyLink);
    }
    let controls_height = viewer_controls_height(&ui);
    let mut screen = El::layer();
    let mut layouts = watching_layouts(&ui, rules, menu_match.contest.seats().len());
    let names = seat_names(&ui, viewer.tracks().iter().map(|track| &track.player));
    // It would spoil the round to say so sooner.
    let winners = if menu_match.contest.is_round_over() {
        viewer.replay.winners(viewer.round)
    } else {
        Vec::new()
    };
    if viewer.is_crowd() {
        let (middle, sides) = flanks(
            &ui,
            Rect::new(0.0, 8.0, ui.size.x, ui.size.y - ui.foot() - controls_height),
        );
        layouts = vec![Layout::new(&ui, rules, middle, false)];
        screen = screen.child(crowd(
            &ui,
            rules,
            &crowd_at(&ui, &viewer, &names, now_in(&viewer, &menu_match)),
            &sides,
            true,
        ));
    }
    for (seat, (game, layout)) in viewer
        .played_seats()
        .zip(menu_match.contest.games().zip(layouts))
    {
        let Some((track, name)) = viewer.tracks().get(seat).zip(names.get(seat)) else {
            continue;
        };
        let mark = if winners.contains(&seat) { "★" } else { "" };
        let Some((field, input_log)) = fields.get(game).zip(fields.input_log(game)) else {
            continue;
        };
        let hud = Hud {
            field,
            effects: effects.of(game),
            table: None,
            hint: None,
            hidden: false,
            is_replay: true,
            is_task: false,
        };
        screen = screen.child(hud.draw(&mut ui, layout));
        wells.0.push((game, layout.well));
        let outer = layout.well.outer();
        let has_room_for_keys = solo || ui.size.x / viewer.tracks().len() as f32 >= 400.0;
        if !layout.is_compact && has_room_for_keys {
            screen = screen.child(
                lit_keys(&ui, &field, input_log)
                    .at(outer.center().x - 240.0, outer.max.y + 9.0)
                    .width(480.0),
            );
        }
        screen = screen.children((!solo).then(|| name_over(&ui, layout, name, track.team, mark)));
    }
    let player = Some(&viewer.replay.first().player).filter(|player| !player.is_empty());
    let note = player.map_or_else(|| date(viewer.replay.date), |player| seat_name(&ui, player));
    screen = screen.children(solo.then(|| corner_title(&ui, rules, note)));
    let width = (ui.size.x - 64.0).min(900.0);
    let controls = controls(&mut ui, &viewer, &choices, &menu_match, can_play, width);
    screen = screen.child(controls.at(
        (ui.size.x - width) / 2.0,
        ui.size.y - ui.foot() - controls_height + 18.0,
    ));
    ui.show(screen);
}

fn crowd_at<'a>(
    ui: &Ui,
    viewer: &'a Viewer,
    names: &'a [String],
    now: Ticks,
) -> Vec<CrowdBoard<'a>> {
    let board = |(seat, track): (usize, &Track)| {
        let glimpses = viewer.glimpses.get(seat).map_or(&[][..], Vec::as_slice);
        let past = &glimpses[..glimpses.partition_point(|(tick, _)| *tick <= now)];
        let is_out = now >= track.summary.ticks;
        CrowdBoard {
            seat,
            glimpse: past.last().map(|(_, glimpse)| glimpse),
            name: &names[seat],
            team: track.team,
            is_out,
            placing: track.placing.filter(|_| is_out),
            frame: (seat == viewer.seat).then_some(ui.look.text),
        }
    };
    viewer.tracks().iter().enumerate().map(board).collect()
}

fn controls(
    ui: &mut Ui,
    viewer: &Viewer,
    choices: &Choices,
    menu_match: &MenuMatch,
    can_play: bool,
    width: f32,
) -> El {
    let rate = viewer.rules().rate();
    let now = now_in(viewer, menu_match);
    let play = if menu_match.runs {
        "action.Pause"
    } else {
        "hint.play"
    };
    let seek = Control::slider(Action::Seek)
        .with_steps(Action::Skip, "viewer.seek")
        .on_confirm(Action::PlayOrPause, play);
    ui.focus.add_row([seek.clone()]);
    let sign = El::row(0.0)
        .width(20.0)
        .control(Action::PlayOrPause)
        .child(ui.text(if menu_match.runs { "■" } else { "▶" }, 16.0));
    let bar = El::row(12.0).children([
        sign,
        ui.text(clock(rate.ms(now), 2), 14.0).width(64.0),
        seek_bar(ui, seek, now, viewer.end(), width - 184.0),
        ui.dim(clock(rate.ms(viewer.end()), 2), 14.0).width(64.0),
    ]);

    let curve = choices
        .curve
        .checked_sub(1)
        .map_or(ui.say("viewer.same-curve"), |index| {
            choices.curves[index].clone()
        });
    let seat = seat_name(ui, &viewer.track().player);
    let mut stepper = |action: fn(i32) -> Action, key: &str, value: String, width: f32| {
        let control = Control::stepper(action).on_confirm(Action::PlayOrPause, play);
        ui.focus.add_row([control.clone()]);
        ui.bar(&control, 40.0)
            .child(ui.detail(&control, ui.say(key)))
            .child(ui.stepper(&control, value, width))
    };
    let mut row = El::row(8.0).wrapping(4.0).centred().child(stepper(
        Action::Speed,
        "viewer.speed",
        format!("{}×", SPEEDS[choices.speed]),
        50.0,
    ));
    let rounds = viewer.replay.rounds.len();
    if rounds > 1 {
        row = row.child(stepper(
            Action::Round,
            "viewer.round",
            format!("{} / {rounds}", viewer.round + 1),
            50.0,
        ));
    }
    if viewer.replay.is_solo() {
        row = row.child(stepper(Action::Curve, "viewer.curve", curve, 100.0));
    } else if viewer.is_crowd() {
        row = row.child(stepper(Action::Seat, "watch.seat", seat, 140.0));
    } else if can_play {
        row = row.child(stepper(Action::Seat, "viewer.seat", seat, 100.0));
    }
    if can_play {
        row = row.child(ui.buttons([(Action::TakeOver, "viewer.take-over")]));
    }
    El::column(8.0).width(width).child(bar).child(row)
}

fn seek_bar(ui: &Ui, control: Control, now: Ticks, end: Ticks, width: f32) -> El {
    let along = width * now.0 as f32 / end.0.max(1) as f32;
    let colour = if ui.focus.has(&control) {
        ui.look.accent
    } else {
        ui.look.dim
    };
    let bar = |width: f32, colour: Color| {
        Quad::new(Vec2::Y * 9.0, Vec2::new(width, 6.0), colour).round(3.0)
    };
    El::canvas(
        Vec2::new(width, 24.0),
        vec![
            bar(width, ui.look.line),
            bar(along, colour),
            Quad::dot(Vec2::new(along, 12.0), 8.0, colour),
        ],
    )
    .control(control)
}

fn lit_keys(ui: &Ui, field: &FieldView, input_log: &InputLog) -> El {
    let now = field.clock.tick;
    let played = input_log
        .inputs
        .partition_point(|logged| logged.tick <= field.clock.tick);
    let recent = input_log.inputs[..played]
        .iter()
        .rev()
        .take_while(|logged| logged.tick + field.rules().rate().ticks(LIT_MS) > now);
    let keys = [
        (Button::Left, "←".into()),
        (Button::Right, "→".into()),
        (Button::SoftDrop, "↓".into()),
        (Button::HardDrop, ui.say("hint.drop")),
        (Button::Clockwise, "↻".into()),
        (Button::Anticlockwise, "↺".into()),
        (Button::HalfTurn, "180°".into()),
        (Button::Hold, ui.say("action.Hold")),
        (Button::Zone, ui.say("hud.zone")),
    ];
    let cap = |(button, name): (Button, String)| {
        let is_lit = field.buttons.held.has(button)
            || recent
                .clone()
                .any(|logged| logged.input == Input::Press(button));
        if is_lit {
            ui.lit_keycap(name)
        } else {
            ui.keycap(name)
        }
    };
    El::row(5.0).centred().children(
        keys.into_iter()
            .filter(|key| key.0.is_used_by(field.active_rules.ruleset()))
            .map(cap),
    )
}
