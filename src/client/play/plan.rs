//! What a game is to be: its rules, its mode, and who sits where.

use std::sync::Arc;

use bevy::prelude::*;

use super::Rival;
use crate::{
    client::{
        controls::{Listener, Pads},
        files::Catalog,
    },
    coach::{bot::Opponent, learn::Task},
    game::{
        replay::Track,
        rules::{Level, Ranking, RuleSource, Rules, Ticks},
        sim::Position,
        versus::{Entrant, ProfileId},
    },
    online::protocol::random,
    store::Settings,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Ranked,
    /// On pieces that the player has chosen, and so with no record.
    Seeded,
    /// With undo and hints, and no record.
    Practice,
    /// Practice in which a piece placed with too many keys comes again.
    Drill,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Who {
    Person {
        profile: ProfileId,
        pads: Pads,
    },
    Bot(Opponent),
    /// On another machine.
    Remote,
}

impl Who {
    /// The only person, who has every device.
    pub const ALONE: Self = Self::Person {
        profile: ProfileId::Solo,
        pads: Pads::All,
    };

    pub fn listener<'a>(&self, settings: &'a Settings) -> Option<Listener<'a>> {
        match *self {
            Self::Person { profile, pads } => Some(Listener {
                profile: settings.profile(profile),
                pads,
            }),
            Self::Bot(_) | Self::Remote => None,
        }
    }
}

#[derive(Clone)]
pub struct SeatPlan {
    pub who: Who,
    pub entrant: Entrant,
}

impl SeatPlan {
    pub fn of(who: Who) -> Self {
        let name = match &who {
            Who::Person {
                profile: ProfileId::Solo,
                ..
            } => String::new(),
            Who::Person {
                profile: ProfileId::Seat(seat),
                ..
            } => format!("player-{}", seat + 1),
            Who::Bot(bot) => bot.name.clone(),
            Who::Remote => String::new(),
        };
        Self {
            who,
            entrant: Entrant { name, ..default() },
        }
    }
}

/// What a game begins from.
#[derive(Clone)]
pub enum Opening {
    Position(Position),
    /// A moment of a recorded game.
    Moment(Arc<Track>, Ticks),
}

/// What a game is played for.
#[derive(Clone, Default)]
pub enum Purpose {
    #[default]
    Game,
    /// A round on a server, whose playfields belong to the connection.
    Online,
    /// Practice while the player waits on a server. Nothing of it is kept.
    WarmUp,
    Task(Arc<Task>),
    Sandbox,
    /// One piece, for the review's card with this index.
    SecondTry(usize),
}

impl Purpose {
    pub fn is_game(&self) -> bool {
        matches!(self, Self::Game)
    }

    pub fn is_online(&self) -> bool {
        matches!(self, Self::Online)
    }

    pub fn is_warm_up(&self) -> bool {
        matches!(self, Self::WarmUp)
    }

    /// Whether it ends with a page of results.
    pub fn has_results(&self) -> bool {
        matches!(self, Self::Game | Self::Online)
    }
}

/// All that it takes to start a game, or to start it again.
#[derive(Clone)]
pub struct Plan {
    /// Where to read the rules again when a file changes.
    pub source: Option<RuleSource>,
    /// The last good reading of them.
    pub rules: Rules,
    pub level: Option<Level>,
    pub seed: Option<u64>,
    pub opening: Opening,
    pub mode: Mode,
    pub seats: Vec<SeatPlan>,
    pub wins_needed: u8,
    pub purpose: Purpose,
    pub rival: Option<Arc<Rival>>,
}

impl Plan {
    pub fn solo(source: Option<RuleSource>, rules: &Rules) -> Self {
        Self {
            source,
            rules: rules.clone(),
            level: None,
            seed: None,
            opening: Opening::Position(default()),
            mode: Mode::Ranked,
            seats: vec![SeatPlan::of(Who::ALONE)],
            wins_needed: 1,
            purpose: Purpose::Game,
            rival: None,
        }
    }

    /// The seat of the only person at this machine.
    pub fn own_seat(&self) -> Option<usize> {
        self.seats.iter().position(|seat| seat.who == Who::ALONE)
    }

    pub fn of_task(task: Arc<Task>) -> Self {
        let plan = Self::solo(None, &task.rules).practising(task.position());
        Self {
            seed: Some(task.setup().seed),
            purpose: Purpose::Task(task),
            ..plan
        }
    }

    pub fn against(mut self, bot: Opponent) -> Self {
        self.seats.push(SeatPlan::of(Who::Bot(bot)));
        Self {
            wins_needed: 2,
            ..self
        }
    }

    /// With the same pieces every time.
    pub fn seeded(self, seed: u64) -> Self {
        let is_ranked = self.mode == Mode::Ranked
            && self.seats.len() == 1
            && self.rules.ruleset().ranking != Ranking::Unranked;
        Self {
            seed: Some(seed),
            mode: if is_ranked { Mode::Seeded } else { self.mode },
            ..self
        }
    }

    /// Practice from `position`. The pieces are the same at each restart.
    pub fn practising(self, position: Position) -> Self {
        Self {
            opening: Opening::Position(position),
            seed: Some(fresh_seed()),
            mode: Mode::Practice,
            ..self
        }
    }

    /// Practice from a moment of a recorded game, under the rules as they then were.
    pub fn taking_over(track: Track, tick: Ticks, catalog: &Catalog) -> Self {
        let last_alive = track.summary.ticks - Ticks(track.summary.ending.is_some().into());
        let tick = tick.min(last_alive);
        let rules = track.rules_at(tick);
        let fingerprint = rules.fingerprint();
        let same = catalog.playable().filter(|(entry, own)| {
            entry.fingerprint == fingerprint && own.differ_only_in_curve(&rules)
        });
        let listed = same
            .map(|(entry, _)| entry)
            .min_by_key(|entry| entry.name != rules.name());
        Self {
            level: Some(track.setup.level),
            opening: Opening::Moment(Arc::new(track), tick),
            mode: Mode::Practice,
            ..Self::solo(listed.map(|entry| RuleSource::named(&entry.name)), &rules)
        }
    }
}

pub fn fresh_seed() -> u64 {
    // A browser gives the standard library no randomness.
    u64::from_le_bytes(random())
}
