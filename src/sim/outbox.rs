//! What happened, for sound, effects and statistics. The rules never read it.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Dealt, Ending};
use crate::{
    grid::{Grid, Place},
    rules::{Level, Ticks},
};

#[derive(Component, Clone, Debug, Default, PartialEq)]
pub(crate) struct Outbox {
    pub cues: Vec<Cue>,
    pub locks: Vec<Lock>,
}

impl Outbox {
    pub fn clear(&mut self) {
        self.cues.clear();
        self.locks.clear();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cue {
    Shifted,
    Turned,
    Held,
    Slammed { dealt: Dealt, to: Place, rows: u8 },
    LevelChanged,
    GarbageRose,
    Forgiven,
    Ended(Ending),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Spin {
    #[default]
    None,
    Mini,
    Full,
}

/// One locked piece. Locking starts the report, and the systems after it fill in the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lock {
    pub tick: Ticks,
    pub dealt: Dealt,
    pub entered: Place,
    pub place: Place,
    /// The board as the piece found it.
    pub before: Grid,
    pub presses: u16,
    pub soft_rows: u16,
    pub spin: Spin,
    /// In the order in which they happened.
    pub clears: SmallVec<[Clear; 1]>,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub all_clear: bool,
    /// Clears in a row before this one.
    pub combo: u32,
    /// Difficult clears in a row before this one, if this is one.
    pub back_to_back: u32,
    pub points: u64,
    /// Rows that go to the opponent, after cancelling.
    pub sent: u8,
    /// Any offer beyond these is still on its way, and is crossed.
    pub offers_taken: u32,
    /// The game's totals with this piece.
    pub pieces: u32,
    pub total_lines: u32,
    pub total_points: u64,
    pub level: Level,
}

/// Rows that went together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clear {
    /// One bit for each.
    pub rows: u64,
    /// How many of them held garbage.
    pub garbage_lines: u8,
}

impl Lock {
    pub fn lines(&self) -> u32 {
        self.clears.iter().map(|clear| clear.rows.count_ones()).sum()
    }

    /// The rows that the piece itself filled.
    pub fn filled_rows(&self) -> u64 {
        self.clears.first().map_or(0, |clear| clear.rows)
    }
}
