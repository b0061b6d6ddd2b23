//! The game itself, and the countdown before it. Online, `screens/online/round/play.rs` adds a
//! header and more keys to it.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    arena::{Arena, Seating},
    touch::{DrawRound, offer_the_rest},
};
use crate::{
    client::{
        base::{AppState, Navigator, PlayPhase},
        play::{Countdown, Mode, Purpose, RESTART_HOLD, RestartHold, Session, Who},
        screens::key_card::{controls, key_card},
        ui::{AddScreen, El, ScreenAction, Ui},
        view::Layout,
    },
    coach::bot::Move,
    game::{rules::Ruleset, sim::Button},
    store::{KeyAction, Profile},
};

const FAULT_SHOWN: Duration = Duration::from_secs(4);
/// With every control that a ruleset can have.
const KEY_CARD_HEIGHT: f32 = 240.0;

#[derive(Clone, Debug, PartialEq)]
struct Pause;

impl ScreenAction for Pause {}

pub(super) fn plugin(app: &mut App) {
    let act = |_: In<Pause>, mut navigator: Navigator| navigator.pause();
    app.add_screen(
        in_state(AppState::Playing).and_then(resource_exists::<Session>),
        draw.in_set(DrawRound),
        act,
    );
}

pub fn draw(
    mut ui: ResMut<Ui>,
    mut arena: Arena,
    countdown: Res<Countdown>,
    restart: Res<RestartHold>,
    phase: Res<State<PlayPhase>>,
) {
    let mut screen = arena.draw(&mut ui, false);
    let Some(field) = arena.fields.get(arena.contest.game()) else {
        return;
    };
    let rules = field.rules().ruleset();
    let plan = &arena.session.plan;
    let settings = ui.settings.clone();
    let Seating { large, small } = arena.seating(&ui);
    let is_counting = *phase.get() == PlayPhase::Countdown && countdown.beats_left > 0;
    let number = |ui: &Ui, size: f32| {
        ui.text(countdown.beats_left.to_string(), size)
            .bold()
            .colour(ui.look.accent)
    };
    let coaching = large
        .first()
        .and_then(|&(_, layout)| coaching_card(&mut ui, &arena, layout));
    for &(seat, layout) in &large {
        let who = &plan.seats[seat].who;
        let outer = layout.well.outer();
        let over_well = |y: f32| {
            El::column(0.0)
                .centred()
                .at(outer.center().x - 150.0, outer.min.y + outer.height() * y)
                .width(300.0)
        };
        if is_counting {
            screen = screen.child(over_well(0.12).child(number(&ui, 96.0 * layout.unit)));
        }
        let is_new = if *who == Who::ALONE {
            !settings.has_played && coaching.is_none() && plan.purpose.has_results()
        } else {
            is_counting
        };
        if let Some(listener) = who.listener(&settings)
            && is_new
        {
            // Beside the well if there is room, below any banner. Otherwise in it, until the first piece falls.
            let beside =
                outer.min.x - 400.0 * layout.unit - if ui.uses_touch { 100.0 } else { 0.0 };
            let card = card_of_keys(&ui, listener.profile, rules, layout);
            if arena.contest.is_solo() && beside > 10.0 {
                let top = if arena.has_banner() {
                    outer.max.y - KEY_CARD_HEIGHT
                } else {
                    outer.center().y - 110.0
                };
                screen = screen.child(card.at(beside, top));
            } else if is_counting {
                screen = screen.child(over_well(0.36).child(card));
            }
        }
    }
    if is_counting && large.is_empty() {
        screen = screen.child(El::layer().centred().child(number(&ui, 120.0)));
    }
    // In a crowd, the foot is needed for the keys that aim.
    if plan.own_seat().is_some() && (small.is_empty() || arena.contest.can_pause() || ui.uses_touch)
    {
        let has_take_back = arena
            .attempt
            .as_ref()
            .is_some_and(|attempt| attempt.take_back.is_some());
        name_the_keys(
            &mut ui,
            &arena.session,
            rules,
            field.score.pieces > 0 || has_take_back,
        );
    }
    ui.pause_hint(
        if plan.purpose.is_warm_up() {
            "room.stop-practice"
        } else if arena.contest.can_pause() {
            "action.Pause"
        } else {
            "results.menu"
        },
        Pause,
    );
    let screen = screen
        .children(coaching)
        .children(restart_bar(&mut ui, &restart));
    ui.show(screen);
}

fn name_the_keys(ui: &mut Ui, session: &Session, rules: &Ruleset, can_undo: bool) {
    let mut help: Vec<(Vec<KeyAction>, &str)> = Vec::new();
    if session.allows_help() {
        match session.plan.purpose {
            _ if !can_undo => {}
            Purpose::Game | Purpose::Sandbox | Purpose::WarmUp => {
                help.push((vec![KeyAction::Undo, KeyAction::Redo], "hint.undo"))
            }
            Purpose::Task(_) => help.push((vec![KeyAction::Undo], "action.Undo")),
            Purpose::SecondTry(_) | Purpose::Online => {}
        }
        help.push((vec![KeyAction::Hint], "action.Hint"));
    }
    if ui.uses_touch {
        return offer_the_rest(ui, help.into_iter().flat_map(|(actions, _)| actions), rules);
    }
    for (actions, key) in controls(rules).chain(help) {
        let keys = ui.keys_of(&ui.settings.solo, &actions);
        ui.hint(&keys, key);
    }
}

fn card_of_keys(ui: &Ui, profile: &Profile, rules: &Ruleset, layout: Layout) -> El {
    let card = ui.panel().outline(ui.look.line);
    if layout.is_compact && !ui.is_on_phone {
        let width = (layout.well.outer().width() - 16.0).clamp(150.0, 230.0);
        return card
            .padding(10.0, 10.0)
            .width(width)
            .child(key_card(ui, profile, rules, 13.0));
    }
    card.padding(18.0, 14.0)
        .width(if ui.uses_touch { 256.0 } else { 230.0 })
        .child(ui.caption(if ui.uses_touch {
            "settings.touch"
        } else {
            "play.keys"
        }))
        .child(key_card(ui, profile, rules, 16.0))
}

/// The shorter keys for the last faulty piece, or the word that a hint needs a hold first.
fn coaching_card(ui: &mut Ui, arena: &Arena, layout: Layout) -> Option<El> {
    let coaching = &arena.coaching;
    let mode = arena.session.mode;
    let outer = layout.well.outer();
    let card = ui
        .panel()
        .padding(12.0, 10.0)
        .outline(ui.look.accent)
        .at(
            (outer.min.x - 152.0 * layout.unit).max(outer.min.x.min(8.0)),
            outer.min.y + 250.0 * layout.unit,
        )
        .width(140.0 * layout.unit);
    if arena.hint().is_some_and(|hint| hint.hold) {
        return Some(
            card.child(
                ui.paragraph(ui.say("coach.hold"), 14.0)
                    .colour(ui.look.text),
            ),
        );
    }
    let (fault, since) = coaching
        .fault
        .as_ref()
        .filter(|(_, since)| mode == Mode::Drill || ui.now < *since + FAULT_SHOWN)?;
    if let Some(left) = (*since + FAULT_SHOWN).checked_sub(ui.now) {
        ui.wake_in(left);
    }
    let cap = |step: &Move| {
        let button = match *step {
            Move::Tap(direction) | Move::Slide(direction) => Button::for_shift(direction),
            Move::Turn(turn) => Button::for_turn(turn),
            Move::Sink | Move::Down => Button::SoftDrop,
        };
        let key = ui.keys_of(&ui.settings.solo, &[button.into()]);
        ui.keycap(if matches!(step, Move::Slide(_) | Move::Sink) {
            ui.say_with("coach.keep", &[&key])
        } else {
            key
        })
    };
    let caps = fault.better.iter().map(cap).chain(
        fault
            .better
            .is_empty()
            .then(|| ui.dim(ui.say("coach.no-keys"), 13.0)),
    );
    let said = ui
        .paragraph(
            ui.say_with("coach.fault", &[&fault.pressed.to_string()]),
            13.0,
        )
        .colour(ui.look.text);
    Some(
        card.child(said)
            .child(El::row(4.0).wrapping(4.0).children(caps)),
    )
}

pub(super) fn restart_bar(ui: &mut Ui, hold: &RestartHold) -> Option<El> {
    let done = ui.progress(hold.since?, RESTART_HOLD).unwrap_or(1.0);
    let bar = ui.progress_bar(done, Vec2::new(160.0, 6.0));
    Some(
        ui.panel()
            .centred()
            .padding(20.0, 14.0)
            .at(ui.size.x / 2.0 - 100.0, ui.size.y * 0.4)
            .child(ui.text(ui.say("play.restarting"), 15.0))
            .child(bar),
    )
}
