//! The playfields of a game, side by side, with their names and notes.

pub(super) mod crowd;
mod seating;
pub(super) mod small_boards;

use bevy::{ecs::system::SystemParam, prelude::*};

use self::{
    crowd::CrowdBoard,
    seating::ABOVE_SMALL_BOARDS,
    small_boards::{grid_of_small_boards, mark_over},
};
use super::{
    brief,
    rival::{self, rival_column},
};
use crate::{
    client::{
        files::{Learning, Records},
        online::Spotlight,
        play::{Attempt, Coaching, Fields, Mode, Purpose, Reviewing, RuleReload, Session},
        screens::captions::{corner_title, name_over, seat_names},
        ui::{Backdrop, El, Ui},
        view::{AllEffects, Hud, Layout, WellsOnScreen, hour_of},
    },
    coach::{bot::Choice, learn::TaskKind},
    game::{
        rules::Ruleset,
        versus::{Glimpse, Match, Scoreboard},
    },
    store::KeyAction,
};

pub use seating::Seating;

/// A few words on a playfield, such as that its player is lagging.
#[derive(Component, Clone, Copy)]
pub struct SeatNote {
    pub key: &'static str,
    pub colour: Color,
    /// Otherwise it is about attacks, and only a small board shows it.
    pub is_trouble: bool,
}

/// The playfields of the game in progress, which the pause and results screens show too.
#[derive(SystemParam)]
pub struct Arena<'w, 's> {
    pub session: Res<'w, Session>,
    pub contest: Res<'w, Match>,
    pub coaching: Res<'w, Coaching>,
    pub reload: Res<'w, RuleReload>,
    pub fields: Fields<'w, 's>,
    pub effects: AllEffects<'w, 's>,
    pub records: Res<'w, Records>,
    pub reviewing: Option<Res<'w, Reviewing>>,
    pub attempt: Option<Res<'w, Attempt>>,
    pub learning: Res<'w, Learning>,
    pub notes: Query<'w, 's, &'static SeatNote>,
    pub spotlight: Res<'w, Spotlight>,
    glimpses: Query<'w, 's, &'static Glimpse>,
    pub(super) wells: ResMut<'w, WellsOnScreen>,
}

impl Arena<'_, '_> {
    pub fn draw(&mut self, ui: &mut Ui, hidden: bool) -> El {
        let Seating { large, small } = self.seating(ui);
        ui.backdrop = self.backdrop(ui);
        let mut screen = El::layer();
        for &(seat, layout) in &large {
            screen = screen.children(self.large_board(ui, seat, layout, hidden));
            if !hidden {
                self.wells
                    .0
                    .push((self.contest.seats()[seat].game, layout.well));
            }
        }
        let below_figures = |room: &Rect| Rect {
            min: room.min + Vec2::Y * ABOVE_SMALL_BOARDS,
            ..*room
        };
        let small: Vec<Rect> = small.iter().map(below_figures).collect();
        match small[..] {
            _ if hidden => {}
            [] => {}
            _ if self.contest.is_crowd() => screen = screen.child(self.draw_crowd(ui, &small)),
            [room, ..] => {
                let is_small = |seat: &usize| large.iter().all(|(own, _)| own != seat);
                let others: Vec<usize> = (0..self.contest.seats().len()).filter(is_small).collect();
                screen = screen.child(grid_of_small_boards(ui, self, &others, room));
            }
        }
        screen.children(self.file_banner(ui))
    }

    /// The seats that somebody who is not playing has chosen to look at.
    pub fn enlarged(&self) -> &[usize] {
        let seats = &self.spotlight.seats;
        let is_in_force = self.session.plan.purpose.is_online()
            && seats.iter().all(|&seat| seat < self.contest.seats().len());
        if is_in_force { seats } else { &[] }
    }

    pub fn is_watching(&self) -> bool {
        self.session.plan.purpose.is_online() && !self.is_playing()
    }

    fn draw_crowd(&self, ui: &Ui, rooms: &[Rect]) -> El {
        let names = if self.is_watching() {
            self.names(ui)
        } else {
            Vec::new()
        };
        let own = self.session.plan.own_seat().filter(|_| self.is_playing());
        let others = self
            .contest
            .seats()
            .iter()
            .enumerate()
            .filter(|&(index, _)| Some(index) != own);
        let boards = others.map(|(index, seat)| {
            let note = self
                .notes
                .get(seat.game.0)
                .ok()
                .filter(|note| !note.is_trouble);
            CrowdBoard {
                seat: index,
                glimpse: self.glimpses.get(seat.game.0).ok(),
                name: names.get(index).map_or("", String::as_str),
                team: seat.entrant.team,
                is_out: !seat.is_in(),
                placing: seat.placing,
                frame: self
                    .enlarged()
                    .contains(&index)
                    .then_some(ui.look.text)
                    .or(note.map(|note| note.colour)),
            }
        });
        crowd::crowd(
            ui,
            self.contest.rules(),
            &boards.collect::<Vec<_>>(),
            rooms,
            self.is_watching(),
        )
    }

    fn large_board(&self, ui: &mut Ui, index: usize, layout: Layout, hidden: bool) -> Option<El> {
        let Self {
            session, contest, ..
        } = self;
        let seat = &contest.seats()[index];
        let field = self.fields.get(seat.game)?;
        let is_ranked = contest.is_solo() && session.mode == Mode::Ranked;
        let table = if is_ranked {
            self.records.tables.get(&session.fingerprint)
        } else {
            None
        };
        let hint = self.hint().map(|choice| (choice.kind, choice.place));
        let hud = Hud {
            field,
            effects: self.effects.of(seat.game),
            table,
            hint,
            hidden,
            is_replay: false,
            is_task: self.attempt.is_some(),
        };
        let title = match &self.attempt {
            _ if !contest.is_solo() => name_over(
                ui,
                layout,
                &self.names(ui)[index],
                seat.entrant.team,
                &win_marks(&contest.score, index),
            ),
            Some(attempt) => brief::draw(ui, attempt, &self.learning, layout, hidden),
            None => corner_title(ui, field.rules(), self.note(ui, field.rules().ruleset())),
        };
        let mut board = El::layer().child(hud.draw(ui, layout)).child(title);
        board = board.children(
            session
                .plan
                .rival
                .as_ref()
                .map(|rival| rival_column(ui, rival, &field, layout)),
        );
        let outer = layout.well.outer();
        // With two seats, the results say it all a moment later.
        if let Some(placing) = seat.placing
            && contest.seats().len() > 2
            && !hidden
        {
            board = board.child(mark_over(ui, outer, placing));
        }
        if let Ok(note) = self.notes.get(seat.game.0)
            && note.is_trouble
        {
            let badge = ui
                .panel()
                .padding(14.0, 8.0)
                .outline(note.colour)
                .child(El::text(ui.say(note.key), 16.0, note.colour).bold());
            board = board.child(
                El::column(0.0)
                    .centred()
                    .at(outer.min.x, outer.min.y + outer.height() * 0.3)
                    .width(outer.width())
                    .child(badge),
            );
        }
        Some(board)
    }

    /// A plain solo game leaves the scene's sides bare.
    fn backdrop(&self, ui: &Ui) -> Backdrop {
        let Some(field) = self.fields.get(self.contest.game()) else {
            return Backdrop::default();
        };
        let title = Rect::new(0.0, 0.0, 320.0, 72.0);
        let hints = Rect::new(0.0, ui.size.y - ui.foot(), ui.size.x, ui.size.y);
        let is_plain = self.contest.is_solo() && self.attempt.is_none() && self.contest.can_pause();
        let on_the_right = if self.session.plan.rival.is_some() {
            rival::HEIGHT
        } else {
            0.0
        };
        let areas = || {
            [
                Hud::text_areas(ui, &field, self.seating(ui).large[0].1, on_the_right),
                vec![title, hints],
            ]
            .concat()
        };
        Backdrop {
            hour: hour_of(&field),
            text_areas: if is_plain { areas() } else { Vec::new() },
            ..default()
        }
    }

    /// What the player has asked for, or what a lesson shows unasked.
    pub fn hint(&self) -> Option<Choice> {
        let is_guided = |attempt: &&Res<Attempt>| matches!(&attempt.task.kind, TaskKind::Lesson(lesson) if lesson.guided);
        let guide = || {
            self.attempt
                .as_ref()
                .filter(is_guided)?
                .guide(&self.fields.get(self.contest.game())?)
        };
        self.coaching.hint.or_else(guide)
    }

    /// Whether the only person at this machine is still in the round.
    pub fn is_playing(&self) -> bool {
        self.session
            .plan
            .own_seat()
            .is_some_and(|own| self.contest.seats()[own].is_in())
    }

    pub fn names(&self, ui: &Ui) -> Vec<String> {
        seat_names(
            ui,
            self.contest.seats().iter().map(|seat| &seat.entrant.name),
        )
    }

    fn note(&self, ui: &Ui, rules: &Ruleset) -> String {
        match self.session.mode {
            _ if matches!(self.session.plan.purpose, Purpose::Sandbox) => ui.say("learn.sandbox"),
            _ if matches!(self.session.plan.purpose, Purpose::SecondTry(_)) => {
                ui.say("review.trying")
            }
            _ if self.session.plan.purpose.is_online() => ui.goal_text(rules, rules.goal),
            Mode::Drill => ui.say_with("play.drill", &[&self.coaching.repeats.to_string()]),
            Mode::Seeded => ui.say("play.seeded"),
            Mode::Practice => ui.say("play.practice"),
            _ if self
                .fields
                .input_log(self.contest.game())
                .is_some_and(|input_log| input_log.is_edited) =>
            {
                ui.say("play.edited")
            }
            Mode::Ranked => ui.goal_text(rules, rules.goal),
        }
    }

    pub fn has_banner(&self) -> bool {
        self.reload.problem.is_some() || self.reload.needs_restart
    }

    /// What a designer's last save needs them to know.
    fn file_banner(&self, ui: &Ui) -> Option<El> {
        let (colour, lines) = match &self.reload.problem {
            Some(error) => (
                ui.look.danger,
                [
                    ui.say("play.broken"),
                    error.summary(),
                    error.help().unwrap_or_default().into(),
                ],
            ),
            None if self.reload.needs_restart => {
                let key = ui.keys_of(&ui.settings.solo, &[KeyAction::Restart]);
                (
                    ui.look.accent,
                    [
                        ui.say("play.changed"),
                        ui.say_with("play.changed-how", &[&key]),
                        String::new(),
                    ],
                )
            }
            None => return None,
        };
        let [title, cause, help] = lines;
        let texts = [
            ui.paragraph(title, 15.0).bold().colour(colour),
            ui.paragraph(cause, 13.0).colour(ui.look.text),
        ];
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

/// The room at the top for what an online round says of itself.
pub fn header_height(ui: &Ui) -> f32 {
    if ui.is_narrow() { 64.0 } else { 38.0 }
}

/// Such as `●●○`, in a match of several rounds.
pub fn win_marks(score: &Scoreboard<usize>, seat: usize) -> String {
    let wins = score.wins(seat);
    match score.wins_needed {
        1 => String::new(),
        needed @ 2..=5 => (0..needed)
            .map(|win| if win < wins { '●' } else { '○' })
            .collect(),
        needed => format!("{wins}/{needed}"),
    }
}
