//! The game being played, and how to ask for another.

use std::sync::Arc;

use bevy::prelude::*;

use super::{Mode, Plan, Rival};
use crate::{
    game::{
        replay::{Replay, Track},
        rules::{Curve, Ticks},
        versus::{Match, is_crowd},
    },
    store::{Home, Notice, ReplayId},
};

/// What the game being played is. It comes and goes together with the `Match`.
#[derive(Resource)]
pub struct Session {
    /// What a restart begins from.
    pub plan: Plan,
    /// An undo or the overlay makes this game practice, but not the next.
    pub mode: Mode,
    pub id: ReplayId,
    pub date: u64,
    /// Of the rules that this game began with.
    pub fingerprint: u64,
}

impl Session {
    pub fn allows_help(&self) -> bool {
        self.plan.seats.len() == 1
            && !self.plan.purpose.is_online()
            && (matches!(self.mode, Mode::Practice | Mode::Drill) || self.plan.rules.ruleset().undo)
    }

    /// Online, that takes a room of one's own.
    pub fn allows_restart(&self) -> bool {
        !self.plan.purpose.is_online() || self.plan.seats.len() == 1
    }

    /// Whether it is kept as a replay. A round that is only watched online is not.
    pub fn is_stored(&self) -> bool {
        self.plan.purpose.is_game()
            || self.plan.purpose.is_online() && self.plan.own_seat().is_some()
    }

    /// Returns the job that saves its replay. Only a local game is offered under **Continue**.
    pub fn saver(&self) -> impl FnOnce(&Home, &Replay) -> Result<(), Notice> + Send + use<> {
        let id = self.id.clone();
        let is_online = self.plan.purpose.is_online();
        let rival = self.plan.rival.clone();
        let own_part = self.own_part();
        move |home, replay| {
            let kept = match &rival {
                Some(rival) if !replay.finished => home.keep_ghost(&id, &rival.track),
                _ => Ok(()),
            };
            if is_online {
                home.write_replay(&id, &own_part(replay.clone()))?
            } else {
                home.save_replay(&id, replay)?
            }
            if rival.is_some() && replay.finished {
                home.forget_ghost(&id);
            }
            kept
        }
    }

    pub fn become_practice(&mut self) {
        if matches!(self.mode, Mode::Ranked | Mode::Seeded) {
            self.mode = Mode::Practice;
        }
    }

    /// Of a crowd on a server, only the player's own game is known here. Returns what cuts a replay down to that.
    fn own_part(&self) -> impl FnOnce(Replay) -> Replay + Send + use<> {
        let is_partial = self.plan.purpose.is_online() && is_crowd(self.plan.seats.len());
        let own = is_partial.then(|| self.plan.own_seat().unwrap_or_default());
        move |replay| match own {
            Some(own) => Replay {
                date: replay.date,
                practice: true,
                ..Replay::solo(Track {
                    placing: None,
                    ..replay.rounds[0][own].clone()
                })
            },
            None => replay,
        }
    }

    pub fn replay(&self, rounds: Vec<Vec<Track>>, finished: bool) -> Replay {
        // An online game that is played on at leisure must set no record.
        let practice = self.mode != Mode::Ranked || self.plan.purpose.is_online() && !finished;
        Replay {
            date: self.date,
            finished,
            practice,
            rounds,
        }
    }
}

/// Whatever is running is saved first. A request that fails changes nothing, and says why.
#[derive(Message)]
pub enum SessionRequest {
    Start(Plan),
    /// Plays or watches a round that a server has begun.
    Join(Plan, Box<Match>),
    Restart,
    NextRound,
    /// Goes on with an unfinished game, paused, and with the ghost that it was racing.
    Continue(ReplayId, Replay, Option<Arc<Rival>>),
    /// Plays on from any moment of a replay, as practice, perhaps on another curve.
    TakeOver {
        track: Box<Track>,
        tick: Ticks,
        curve: Option<Box<Curve>>,
    },
    /// Ends it, and goes back to where it was started from.
    Leave,
    End,
}

#[derive(Message)]
pub(super) struct RoundBegan {
    /// It is on disk already.
    pub is_continued: bool,
}

/// Within `FrameSystems::Answer`. Before it the old game is still there, and after it the new one.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AnswerRequest;
