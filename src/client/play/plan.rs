//! What a game is to be: its rules, its mode, and who sits where.

use bevy::prelude::*;

use crate::{
    bot::Opponent,
    client::controls::{Listener, Pads},
    rules::{Level, RuleSource, Rules},
    sim::Position,
    store::Settings,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::client) enum Mode {
    Ranked,
    /// With undo and hints, and no record.
    Practice,
    /// Practice in which a piece placed with too many keys comes again.
    Drill,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::client) enum Who {
    /// The only person, who has every device.
    Alone,
    /// One of two people, with that seat's keys and perhaps a pad.
    Sharing {
        seat: usize,
        pad: Option<Entity>,
    },
    Bot(Opponent),
}

impl Who {
    pub fn listener<'a>(&self, settings: &'a Settings) -> Option<Listener<'a>> {
        match *self {
            Self::Alone => Some(Listener::everything(&settings.solo)),
            Self::Sharing { seat, pad } => {
                Some(Listener { profile: &settings.seats[seat], keyboard: true, pads: Pads::Only(pad) })
            }
            Self::Bot(_) => None,
        }
    }

    /// As replays store it.
    pub fn name(&self) -> String {
        match self {
            Self::Alone => String::new(),
            Self::Sharing { seat, .. } => format!("player-{}", seat + 1),
            Self::Bot(bot) => bot.name.clone(),
        }
    }
}

/// All that it takes to start a game, or to start it again.
#[derive(Clone)]
pub(in crate::client) struct Plan {
    /// Where to read the rules again when a file changes.
    pub source: Option<RuleSource>,
    /// The last good reading of them.
    pub rules: Rules,
    pub level: Option<Level>,
    pub seed: Option<u64>,
    pub position: Position,
    pub mode: Mode,
    /// Each seat, and the percentage of its attack that arrives.
    pub seats: Vec<(Who, u32)>,
    pub wins_needed: u8,
}

impl Plan {
    pub fn solo(source: Option<RuleSource>, rules: &Rules) -> Self {
        let seats = vec![(Who::Alone, 100)];
        Self {
            source,
            rules: rules.clone(),
            level: None,
            seed: None,
            position: default(),
            mode: Mode::Ranked,
            seats,
            wins_needed: 1,
        }
    }

    pub fn against(mut self, bot: Opponent) -> Self {
        self.seats.push((Who::Bot(bot), 100));
        Self { wins_needed: 2, ..self }
    }
}
