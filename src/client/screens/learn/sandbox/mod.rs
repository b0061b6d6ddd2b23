//! The sandbox: paint a position, and then play it, solve it, share it or save it as a puzzle.

mod draft;
mod page;
mod painting;
mod solving;

use bevy::prelude::*;

pub(super) use self::draft::Draft;
use self::{
    painting::Brush,
    solving::{NoPuzzle, Search, Solved, Solving},
};
use crate::{
    client::{
        base::{FrameSystems, Jobs, MenuPage, Navigator},
        controls::Devices,
        files::{Catalog, Learning},
        play::{Fumens, Plan, Purpose, SessionRequest},
        screens::{cycle, game::EditPosition},
        ui::Ui,
    },
    fumen,
    grid::PieceId,
    rules::Rules,
    sim::Paint,
    solver::MAX_ROWS,
};

const PAINT: &str = "sandbox.paint";
const QUEUE: &str = "text:queue";
const HOLD: &str = "hud.hold";
const MODE: &str = "records.rules";
const GRAVITY: &str = "sandbox.gravity";
const ROWS: &str = "sandbox.rows";
const PAGE: &str = "sandbox.page";
const PLAY: &str = "hint.play";
const SOLVE: &str = "sandbox.solve";
const SAVE: &str = "sandbox.save";
const COPY: &str = "sandbox.copy";
const PASTE: &str = "sandbox.paste";
const CLEAR: &str = "sandbox.clear";
const QUEUE_LETTERS: usize = 120;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Brush>().init_resource::<Solving>().add_message::<Solved>().add_message::<NoPuzzle>();
    app.add_systems(OnEnter(MenuPage::Sandbox), begin.run_if(not(resource_exists::<Draft>)));
    app.add_systems(OnExit(MenuPage::Sandbox), |mut solving: ResMut<Solving>| solving.stop());
    app.add_systems(
        Update,
        (solving::take_results.in_set(FrameSystems::Receive), take_position.in_set(FrameSystems::Answer)),
    );
    let page = (painting::with_pointer, painting::with_keys, adjust, act, keep, page::draw).chain();
    app.add_systems(
        Update,
        page.run_if(in_state(MenuPage::Sandbox).and_then(resource_exists::<Draft>)).in_set(FrameSystems::Screen),
    );
}

fn begin(learning: Res<Learning>, catalog: Res<Catalog>, mut commands: Commands) {
    commands.insert_resource(Draft::from_sketch(&learning.sandbox, &catalog.library));
}

fn keep(draft: Res<Draft>, mut learning: ResMut<Learning>, jobs: Res<Jobs>) {
    let sketch = draft.sketch();
    if sketch != learning.sandbox {
        learning.change(&jobs, move |progress| progress.sandbox = sketch.clone());
    }
}

fn take_position(mut asked: MessageReader<EditPosition>, mut navigator: Navigator, mut commands: Commands) {
    let Some(EditPosition(field)) = asked.read().last() else { return };
    let mut draft = Draft::new(field.active_rules.rules.clone());
    draft.take(&field.view());
    commands.insert_resource(draft);
    navigator.open(MenuPage::Sandbox);
}

fn adjust(ui: Res<Ui>, mut draft: ResMut<Draft>, mut brush: ResMut<Brush>, catalog: Res<Catalog>) {
    let (step, kinds) = (|id: &str| ui.focus.adjusted(id), draft.mode.pieces().len());
    // After the last piece comes grey, or an empty hold.
    let piece_after = |kind: Option<u8>, step: i32| {
        Some(cycle(kind.map_or(kinds, usize::from), step, kinds + 1) as u8).filter(|&own| usize::from(own) < kinds)
    };
    let paint = Some(draft.paint.0).filter(|_| draft.paint != Paint::GARBAGE);
    draft.paint = piece_after(paint, step(PAINT)).map_or(Paint::GARBAGE, Paint);
    draft.held =
        piece_after(draft.held.map(|held| held.0), step(HOLD)).filter(|_| draft.mode.ruleset().hold).map(PieceId);
    draft.rows = (i32::from(draft.rows) + step(ROWS)).clamp(1, MAX_ROWS.into()) as u8;
    draft.has_gravity ^= ui.focus.pressed(GRAVITY) || step(GRAVITY) != 0;
    ui.edit(QUEUE, &mut draft.queue, QUEUE_LETTERS);
    if ui.focus.confirmed(PAINT) {
        brush.cursor = Some((0, 0));
    }
    if step(PAGE) != 0 {
        let page = cycle(draft.page, step(PAGE), draft.pages.len());
        draft.turn_to(page);
    }
    if step(MODE) != 0 {
        let modes: Vec<&Rules> = catalog.playable().map(|(_, rules)| rules).collect();
        let current = modes.iter().position(|mode| mode.name() == draft.mode.name()).unwrap_or(0);
        modes
            .get(cycle(current, step(MODE), modes.len()))
            .into_iter()
            .for_each(|mode| draft.change_mode(mode.stage(0).clone()));
    }
}

fn act(
    mut ui: ResMut<Ui>,
    (mut draft, mut solving, brush): (ResMut<Draft>, ResMut<Solving>, Res<Brush>),
    (catalog, devices, jobs): (Res<Catalog>, Res<Devices>, Res<Jobs>),
    mut fumens: Fumens,
    mut requests: MessageWriter<SessionRequest>,
) {
    solving.follow(&draft);
    if brush.cursor.is_none() && ui.shortcut("KeyU", "West", "action.Undo") {
        draft.undo();
    }
    let pattern = draft.pattern();
    let needs_a_queue = ui.focus.pressed(SOLVE) || ui.focus.pressed(SAVE) || ui.focus.confirmed(QUEUE);
    if needs_a_queue && pattern.is_none()
        || (needs_a_queue || ui.focus.pressed(PLAY)) && matches!(pattern, Some(Err(_)))
    {
        ui.focus.set(QUEUE);
    } else if ui.focus.pressed(PLAY) {
        match draft.to_play() {
            Ok((rules, position)) => {
                requests.write(SessionRequest::Start(Plan {
                    purpose: Purpose::Sandbox,
                    ..Plan::solo(None, &rules).practising(position)
                }));
            }
            Err(why) => fumens.notices.warn("notice.plain", &[&why]),
        }
    } else if ui.focus.pressed(SOLVE) && matches!(solving.search, Search::Running(_)) {
        solving.stop();
    } else if ui.focus.pressed(SOLVE) || ui.focus.confirmed(QUEUE) {
        solving.stop();
        solving.start(&draft, devices.bound_buttons(&ui.settings.solo), &jobs);
    } else if ui.focus.pressed(SAVE) {
        solving::save_puzzle(&draft, catalog.library.clone(), &jobs);
    } else if ui.focus.pressed(COPY) {
        fumens.put(fumen::of_position(&draft.mode, &draft.board, draft.held, &draft.some_queue()));
    } else if ui.focus.pressed(PASTE) {
        draft.pages = fumens.pages(&draft.mode);
        draft.turn_to(0);
    } else if ui.focus.pressed(CLEAR) {
        draft.clear();
    }
}
