//! The opponents that every copy of the game has, as one ladder.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Opponent, Player, PlayerGroup, Strength};
use crate::data::{Folder, Library};

/// Servers and clients name an opponent by its place here, so add at the end.
const NAMES: [&str; 14] = [
    "bot-1", "bot-2", "bot-3", "bot-4", "bot-5", "bot-6", "rank-d", "rank-c", "rank-b", "rank-a",
    "rank-s", "rank-ss", "rank-u", "rank-x",
];
/// A bot that weighs more placements than this for a piece takes too much of a server's core.
const MOST_NODES_ON_A_SERVER: u32 = 50_000;
/// A hundred bots that weigh no more than this take a small part of a core.
const MOST_NODES_IN_A_CROWD: u32 = 1000;

/// A bot of some level, or the simulated player of a rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct BuiltIn(u8);

impl TryFrom<u8> for BuiltIn {
    type Error = &'static str;

    fn try_from(index: u8) -> Result<Self, Self::Error> {
        let is_known = usize::from(index) < NAMES.len();
        is_known
            .then_some(Self(index))
            .ok_or("there is no such opponent")
    }
}

impl BuiltIn {
    /// From 1 to 6.
    pub const fn level(level: u8) -> Self {
        Self(level - 1)
    }

    pub fn named(name: &str) -> Option<Self> {
        NAMES
            .iter()
            .position(|own| *own == name)
            .map(|index| Self(index as u8))
    }

    /// Weakest first.
    pub fn ladder() -> Vec<Self> {
        let mut all: Vec<Self> = (0..NAMES.len() as u8).map(Self).collect();
        all.sort_by(|a, b| {
            a.strength()
                .attack_per_minute
                .total_cmp(&b.strength().attack_per_minute)
        });
        all
    }

    /// Its file's.
    pub fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }

    /// As it is built in, whatever the user's folder holds.
    pub fn player(self) -> &'static Player {
        static ALL: LazyLock<[Player; NAMES.len()]> = LazyLock::new(|| {
            NAMES.map(|name| {
                Library::default()
                    .load(Folder::Players, name)
                    .expect("a shipped player")
            })
        });
        &ALL[usize::from(self.0)]
    }

    pub fn strength(self) -> Strength {
        self.player().strength.expect("a shipped player states it")
    }

    pub fn is_a_rank(self) -> bool {
        self.player().group == PlayerGroup::Rank
    }

    pub fn suits_a_server(self) -> bool {
        self.player().nodes <= MOST_NODES_ON_A_SERVER
    }

    pub fn suits_a_crowd(self) -> bool {
        self.player().nodes <= MOST_NODES_IN_A_CROWD
    }

    pub fn opponent(self) -> Opponent {
        let mut opponent = Opponent::simulated(self.player().clone());
        opponent.name = self.name().into();
        opponent
    }
}
