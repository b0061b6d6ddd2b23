//! The game itself, and the countdown before it.

use std::time::Duration;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::seat_name;
use crate::{
    bot::Move,
    client::{
        catalog::Records,
        session::{COUNT, GameTimer, Mode, RESTART_HOLD, Session, Who},
        state::PlayPhase,
        ui::{El, FOOT, Quad, Ui},
        view::{Fields, Hud, Layout},
        words::clock,
    },
    grid::Turn,
    replay::is_edited,
    rules::{Advance, Goal, HardDrop, Rules, Ruleset, SoftDrop, Turns},
    store::{Action, Profile},
};

const LESSON: Duration = Duration::from_secs(4);

/// The playfields of the game in progress, which the pause and results screens show too.
#[derive(SystemParam)]
pub(super) struct Arena<'w, 's> {
    pub session: Res<'w, Session>,
    pub fields: Fields<'w, 's>,
    pub records: Res<'w, Records>,
}

/// Where each of `seats` playfields goes: side by side, or one above the other in a tall window.
pub(in crate::client) fn layouts(ui: &Ui, rules: &Rules, seats: usize, foot: f32) -> Vec<Layout> {
    let (top, name) = if seats > 1 { (8.0, 40.0) } else { (if ui.is_narrow() { 56.0 } else { 0.0 }, 0.0) };
    let room = Rect::new(0.0, top, ui.size.x, ui.size.y - foot - if ui.is_narrow() { 24.0 } else { 0.0 });
    let split = if ui.size.x < ui.size.y * 0.95 { Vec2::Y } else { Vec2::X };
    let size = room.size() / (Vec2::ONE + split * (seats - 1) as f32);
    (0..seats)
        .map(|seat| room.min + size * split * seat as f32)
        .map(|corner| Layout::new(ui, rules, Rect { min: corner + Vec2::Y * name, max: corner + size }))
        .collect()
}

pub(super) fn name_over(ui: &Ui, layout: Layout, name: String) -> El {
    let outer = layout.well.outer();
    let label = El::row(0.0)
        .centred()
        .at(outer.min.x - 60.0, outer.min.y - 2.0 * layout.well.cell - 24.0)
        .width(outer.width() + 120.0);
    label.child(ui.text(name, 17.0).bold().within(outer.width() + 120.0))
}

pub(super) fn corner_title(ui: &Ui, rules: &Rules, note: String) -> El {
    let width = if ui.is_narrow() { 400.0 } else { ((ui.size.x - 640.0) / 2.0).max(150.0) };
    El::column(4.0)
        .at(30.0, 22.0)
        .child(ui.text(ui.title_of(rules), 18.0).bold().within(width))
        .child(ui.dim(note, 14.0).within(width))
}

impl Arena<'_, '_> {
    pub fn layouts(&self, ui: &Ui) -> Vec<Layout> {
        let rules =
            self.fields.get(self.session.game()).map_or(self.session.plan.rules.clone(), |field| field.rules().clone());
        layouts(ui, &rules, self.session.seats.len(), FOOT)
    }

    pub fn draw(&self, ui: &mut Ui, hidden: bool) -> El {
        let (session, mut screen) = (&self.session, El::layer());
        for (index, (seat, layout)) in session.seats.iter().zip(self.layouts(ui)).enumerate() {
            let Some(field) = self.fields.get(seat.game) else { continue };
            let table = self
                .records
                .tables
                .get(&session.fingerprint)
                .filter(|_| session.is_solo() && session.plan.mode == Mode::Ranked);
            let hint = session.lesson.hint.map(|choice| (choice.kind, choice.place));
            screen = screen
                .child(Hud { field, effects: self.fields.effects(seat.game), table, hint, hidden }.draw(ui, layout));
            let wins: String =
                (0..session.plan.wins_needed).map(|win| if win < session.wins[index] { " ●" } else { " ○" }).collect();
            screen = match session.is_solo() {
                true => screen.child(corner_title(ui, field.rules(), self.note(ui, field.law.set()))),
                false => screen.child(name_over(
                    ui,
                    layout,
                    format!("{} {wins}", seat_name(ui, &session.plan.seats[index].0.name())),
                )),
            };
        }
        screen.children(self.file_banner(ui))
    }

    fn note(&self, ui: &Ui, rules: &Ruleset) -> String {
        match (self.session.plan.mode, rules.goal) {
            (Mode::Drill, _) => ui.say_with("play.drill", &[&self.session.lesson.repeats.to_string()]),
            (Mode::Practice, _) => ui.say("play.practice"),
            _ if self.fields.tape(self.session.game()).is_some_and(|tape| is_edited(&tape.inputs)) => {
                ui.say("play.edited")
            }
            (_, Goal::Endless) => String::new(),
            (_, Goal::Lines(lines)) => ui.say_with("goal.lines", &[&lines.to_string()]),
            (_, Goal::Seconds(seconds)) => clock(u64::from(seconds) * 1000, 0),
            (_, Goal::Level(level)) => ui.say_with("goal.level", &[&level.to_string()]),
            (_, Goal::ClearGarbage) => ui.say("goal.garbage"),
        }
    }

    /// What a designer's last save needs them to know.
    fn file_banner(&self, ui: &Ui) -> Option<El> {
        let (colour, lines) = match &self.session.problem {
            Some(error) => {
                (ui.look.danger, [ui.say("play.broken"), error.summary(), error.help().unwrap_or_default().into()])
            }
            None if self.session.needs_restart => {
                let key = ui.keys_of(&ui.settings.solo, &[Action::Restart]);
                (ui.look.accent, [ui.say("play.changed"), ui.say_with("play.changed-how", &[&key]), String::new()])
            }
            None => return None,
        };
        let [title, cause, help] = lines;
        let texts = [ui.paragraph(title, 15.0).bold().colour(colour), ui.paragraph(cause, 13.0).colour(ui.look.text)];
        let width = ((ui.size.x - 620.0) / 2.0 - 28.0).clamp(220.0, 320.0);
        Some(
            ui.panel()
                .outline(colour)
                .padding(14.0, 12.0)
                .at(18.0, 84.0)
                .width(width)
                .children(texts)
                .children((!help.is_empty()).then(|| ui.paragraph(help, 13.0))),
        )
    }
}

/// The controls that these rules have, each with the key of its name.
fn controls(rules: &Ruleset) -> Vec<(&'static [Action], &'static str)> {
    let all: [(bool, &[Action], &str); 6] = [
        (true, &[Action::Left, Action::Right], "hint.move"),
        (
            true,
            if rules.controls.turns == Turns::Clockwise {
                &[Action::Clockwise]
            } else {
                &[Action::Clockwise, Action::Anticlockwise]
            },
            "hint.turn",
        ),
        (rules.controls.soft_drop != SoftDrop::None, &[Action::SoftDrop], "action.SoftDrop"),
        (rules.controls.hard_drop != HardDrop::None, &[Action::HardDrop], "hint.drop"),
        (rules.hold, &[Action::Hold], "action.Hold"),
        (rules.levels.advance == Advance::Manual, &[Action::Faster, Action::Slower], "hint.speed"),
    ];
    all.into_iter().filter(|control| control.0).map(|(_, actions, key)| (actions, key)).collect()
}

pub(super) fn key_card(ui: &Ui, profile: &Profile, rules: &Ruleset) -> El {
    let line = |(actions, key): (&[Action], &str)| {
        El::row(14.0).spread().child(ui.text(ui.say(key), 16.0)).child(ui.keycap(ui.keys_of(profile, actions)))
    };
    El::column(8.0).children(controls(rules).into_iter().map(line))
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    arena: Arena,
    timer: Res<GameTimer>,
    phase: Res<State<PlayPhase>>,
    mut commands: Commands,
) {
    let (session, settings) = (&arena.session, ui.settings.clone());
    let Some(rules) = arena.fields.get(session.game()).map(|field| field.rules().clone()) else { return };
    let (mut screen, counting) = (arena.draw(&mut ui, false), *phase.get() == PlayPhase::Countdown);
    for ((who, _), layout) in session.plan.seats.iter().zip(arena.layouts(&ui)) {
        let (outer, listener) = (layout.well.outer(), who.listener(&settings));
        let over_well = |y: f32| {
            El::column(0.0).centred().at(outer.center().x - 150.0, outer.min.y + outer.height() * y).width(300.0)
        };
        if counting {
            let beat = timer.countdown.map_or(3.0, |left| left.div_duration_f32(COUNT).ceil().max(1.0));
            screen = screen.child(
                over_well(0.12).child(ui.text(beat.to_string(), 96.0 * layout.unit).bold().colour(ui.look.accent)),
            );
        }
        let is_new = if matches!(who, Who::Sharing { .. }) { counting } else { !settings.has_played };
        if let Some(listener) = listener.filter(|_| is_new) {
            // Beside the well if there is room, and otherwise in it, until the piece is on its way.
            let beside = outer.min.x - 400.0 * layout.unit;
            let card = ui
                .panel()
                .padding(18.0, 14.0)
                .width(230.0)
                .outline(ui.look.line)
                .child(ui.caption("play.keys"))
                .child(key_card(&ui, listener.profile, rules.set()));
            screen = match session.is_solo() && beside > 10.0 && session.problem.is_none() {
                true => screen.child(card.at(beside, outer.center().y - 110.0)),
                false => screen.children(
                    (counting || arena.fields.get(session.game()).is_some_and(|field| field.score.keys == 0))
                        .then(|| over_well(0.36).child(card)),
                ),
            };
        }
    }
    let first = arena.layouts(&ui)[0];
    screen = screen.children(lesson(&mut ui, session, first)).children(restart_bar(&mut ui, session));
    if session.plan.seats.iter().any(|(who, _)| *who == Who::Alone) {
        let help: &[(&[Action], &str)] = if session.allows_help() {
            &[(&[Action::Undo, Action::Redo], "hint.undo"), (&[Action::Hint], "action.Hint")]
        } else {
            &[]
        };
        for &(actions, key) in controls(rules.set()).iter().chain(help) {
            let keys = ui.keys_of(&settings.solo, actions);
            ui.hint(&keys, key);
        }
    }
    let pause_key = if ui.uses_pad { "Start" } else { "Esc" };
    ui.hint_for("pause", pause_key.into(), "action.Pause");
    if ui.focus.pressed("pause") {
        commands.queue(crate::client::session::pause);
    }
    ui.show(screen);
}

/// The shorter keys for the last faulty piece, or the word that a hint needs a hold first.
fn lesson(ui: &mut Ui, session: &Session, layout: Layout) -> Option<El> {
    let outer = layout.well.outer();
    let card = ui
        .panel()
        .padding(12.0, 10.0)
        .outline(ui.look.accent)
        .at(outer.min.x - 152.0 * layout.unit, outer.min.y + 250.0 * layout.unit)
        .width(140.0 * layout.unit);
    if session.lesson.hint.is_some_and(|hint| hint.hold) {
        return Some(card.child(ui.paragraph(ui.say("coach.hold"), 14.0).colour(ui.look.text)));
    }
    let (fault, since) = session
        .lesson
        .fault
        .as_ref()
        .filter(|(_, since)| session.plan.mode == Mode::Drill || ui.now < *since + LESSON)?;
    (*since + LESSON).checked_sub(ui.now).into_iter().for_each(|left| ui.wake_in(left));
    let cap = |step: &Move| {
        let shift = |direction: i8| if direction < 0 { Action::Left } else { Action::Right };
        let action = match *step {
            Move::Tap(direction) | Move::Slide(direction) => shift(direction),
            Move::Turn(Turn::Clockwise) => Action::Clockwise,
            Move::Turn(Turn::Anticlockwise) => Action::Anticlockwise,
            Move::Turn(Turn::Half) => Action::HalfTurn,
            Move::Sink | Move::Down => Action::SoftDrop,
        };
        let key = ui.keys_of(&ui.settings.solo, &[action]);
        ui.keycap(if matches!(step, Move::Slide(_) | Move::Sink) { ui.say_with("coach.keep", &[&key]) } else { key })
    };
    let caps =
        fault.better.iter().map(cap).chain(fault.better.is_empty().then(|| ui.dim(ui.say("coach.no-keys"), 13.0)));
    let said = ui.paragraph(ui.say_with("coach.fault", &[&fault.pressed.to_string()]), 13.0).colour(ui.look.text);
    Some(card.child(said).child(El::row(4.0).wrapping(4.0).children(caps)))
}

fn restart_bar(ui: &mut Ui, session: &Session) -> Option<El> {
    let done = ui.progress(session.restart_held?, RESTART_HOLD).unwrap_or(1.0);
    let bar = |share: f32, colour: Color| Quad::new(Vec2::ZERO, Vec2::new(160.0 * share, 6.0), colour).round(3.0);
    let bar = El::canvas(Vec2::new(160.0, 6.0), vec![bar(1.0, ui.look.line), bar(done, ui.look.accent)]);
    Some(
        ui.panel()
            .centred()
            .padding(20.0, 14.0)
            .at(ui.size.x / 2.0 - 100.0, ui.size.y * 0.4)
            .child(ui.text(ui.say("play.restarting"), 15.0))
            .child(bar),
    )
}
