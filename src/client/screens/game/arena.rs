//! The playfields of a game, side by side, with their names and notes.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    client::{
        files::Records,
        play::{Coaching, Fields, Mode, RuleReload, Session},
        screens::captions::{corner_title, name_over, seat_name},
        ui::{El, FOOT, Ui, clock},
        view::{AllEffects, Hud, Layout, layouts},
    },
    rules::{Goal, Ruleset},
    store::Action,
    versus::Match,
};

/// The playfields of the game in progress, which the pause and results screens show too.
#[derive(SystemParam)]
pub(super) struct Arena<'w, 's> {
    pub session: Res<'w, Session>,
    pub contest: Res<'w, Match>,
    pub coaching: Res<'w, Coaching>,
    pub reload: Res<'w, RuleReload>,
    pub fields: Fields<'w, 's>,
    pub effects: AllEffects<'w, 's>,
    pub records: Res<'w, Records>,
}

impl Arena<'_, '_> {
    pub fn layouts(&self, ui: &Ui) -> Vec<Layout> {
        layouts(ui, self.contest.rules(), self.contest.seats().len(), FOOT, 0.0)
    }

    pub fn draw(&self, ui: &mut Ui, hidden: bool) -> El {
        let (session, contest, mut screen) = (&self.session, &self.contest, El::layer());
        let is_ranked = contest.is_solo() && session.mode == Mode::Ranked;
        let table = self.records.tables.get(&session.fingerprint).filter(|_| is_ranked);
        let hint = self.coaching.hint.map(|choice| (choice.kind, choice.place));
        for (index, (game, layout)) in contest.games().zip(self.layouts(ui)).enumerate() {
            let Some(field) = self.fields.get(game) else { continue };
            screen = screen.child(Hud { field, effects: self.effects.of(game), table, hint, hidden }.draw(ui, layout));
            screen = screen.child(match contest.is_solo() {
                true => corner_title(ui, field.rules(), self.note(ui, field.rules().ruleset())),
                false => name_over(ui, layout, self.name_and_wins(ui, index)),
            });
        }
        screen.children(self.file_banner(ui))
    }

    fn name_and_wins(&self, ui: &Ui, seat: usize) -> String {
        let mark = |win: u8| if usize::from(win) < self.contest.wins(seat) { " ●" } else { " ○" };
        let wins: String = (0..self.contest.wins_needed).map(mark).collect();
        format!("{} {wins}", seat_name(ui, &self.contest.seats()[seat].entrant.name))
    }

    fn note(&self, ui: &Ui, rules: &Ruleset) -> String {
        match (self.session.mode, rules.goal) {
            (Mode::Drill, _) => ui.say_with("play.drill", &[&self.coaching.repeats.to_string()]),
            (Mode::Practice, _) => ui.say("play.practice"),
            _ if self.fields.tape(self.contest.game()).is_some_and(|tape| tape.is_edited) => ui.say("play.edited"),
            (_, Goal::Endless) => String::new(),
            (_, Goal::Lines(lines)) => ui.say_with("goal.lines", &[&lines.to_string()]),
            (_, Goal::Seconds(seconds)) => clock(u64::from(seconds) * 1000, 0),
            (_, Goal::Level(level)) => ui.say_with("goal.level", &[&level.to_string()]),
            (_, Goal::ClearGarbage) => ui.say("goal.garbage"),
        }
    }

    /// What a designer's last save needs them to know.
    fn file_banner(&self, ui: &Ui) -> Option<El> {
        let (colour, lines) = match &self.reload.problem {
            Some(error) => {
                (ui.look.danger, [ui.say("play.broken"), error.summary(), error.help().unwrap_or_default().into()])
            }
            None if self.reload.needs_restart => {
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
