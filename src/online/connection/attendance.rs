//! A client's part in a tournament: it keeps the bracket current, and says when to go to a match or leave one.

use std::time::Duration;

use crate::online::protocol::{
    Code, MatchView, Question, TournamentAct, TournamentPhase, TournamentView,
};

const LOOK_EVERY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Enters, if that is still possible.
    Entrant,
    /// Only looks, unless it has entered before.
    Visitor,
    /// Goes to whichever match is closest.
    Screen,
}

/// What a client is doing in a room.
pub(super) struct Whereabouts<'a> {
    pub room: Option<&'a Code>,
    pub is_in_a_match_room: bool,
    /// It is on its way into a room, or has a round of its own to play.
    pub is_busy: bool,
    pub is_round_on: bool,
}

pub(super) enum Move {
    Enter(Code),
    Leave,
}

pub struct Attendance {
    pub code: Code,
    pub view: Option<TournamentView>,
    pub part: Part,
    asked_at: Option<Duration>,
    /// The room that it was last sent to. A player who walks out of it is not pulled back in.
    taken_to: Option<Code>,
    /// Since when the match of the room that it is in has been over.
    over_since: Option<Duration>,
}

impl Attendance {
    pub(super) fn new(code: Code, part: Part) -> Self {
        Self {
            code,
            part,
            view: None,
            asked_at: None,
            taken_to: None,
            over_since: None,
        }
    }

    pub fn question(&self, act: TournamentAct) -> Question {
        Question::Tournament(self.code.clone(), act)
    }

    pub(super) fn see(&mut self, view: TournamentView) {
        let is_settled = view.you.is_some() || view.phase != TournamentPhase::Entering;
        if self.part == Part::Entrant && is_settled {
            self.part = Part::Visitor;
        }
        // A big screen may have the name of a player, and is not that player.
        let you = view.you.filter(|_| self.part != Part::Screen);
        self.view = Some(TournamentView { you, ..view });
    }

    /// After a lost connection or a lost room.  
    pub(super) fn start_over(&mut self) {
        self.taken_to = None;
        self.over_since = None;
    }

    /// What to ask the server, if it is time.
    pub(super) fn next_question(&mut self, now: Duration) -> Option<Question> {
        if self
            .asked_at
            .is_some_and(|asked| now.abs_diff(asked) < LOOK_EVERY)
        {
            return None;
        }

        self.asked_at = Some(now);
        let known = self.view.as_ref().map(|view| view.revision);
        let wants_in = self.part == Part::Entrant && self.view.is_some();
        Some(self.question(if wants_in {
            TournamentAct::Enter
        } else {
            TournamentAct::Look(known)
        }))
    }

    pub(super) fn next_move(
        &mut self,
        here: &Whereabouts,
        now: Duration,
        result_shown: Duration,
    ) -> Option<Move> {
        let view = self.view.as_ref()?;
        let is_over = here.is_in_a_match_room
            && !here.is_round_on
            && here.room.is_some_and(|room| view.match_in(room).is_none());
        self.over_since = is_over.then(|| self.over_since.unwrap_or(now));
        let is_showing_result = self
            .over_since
            .is_some_and(|since| now.abs_diff(since) < result_shown);
        if here.is_busy || is_showing_result {
            return None;
        }
        let wanted = match self.part {
            Part::Screen if here.is_round_on => None,
            Part::Screen => closest_match(view).and_then(MatchView::room),
            _ => {
                let own = view
                    .matches
                    .iter()
                    .filter(|game| game.has(view.you))
                    .find_map(MatchView::room);
                own.filter(|&room| Some(room) != self.taken_to.as_ref())
            }
        };
        match wanted.filter(|&room| Some(room) != here.room) {
            Some(room) => Some(Move::Enter(self.taken_to.insert(room.clone()).clone())),
            None => is_over.then_some(Move::Leave),
        }
    }
}

/// Of those that are on: one that has had a round, then the nearest to level, the furthest on, and the latest.
fn closest_match(view: &TournamentView) -> Option<&MatchView> {
    let closeness = |game: &&MatchView| {
        let [first, second] = game.wins;
        (
            !game.replays.is_empty(),
            u8::MAX - first.abs_diff(second),
            first.min(second),
            game.number,
        )
    };
    view.matches
        .iter()
        .filter(|game| game.room().is_some())
        .max_by_key(closeness)
}
