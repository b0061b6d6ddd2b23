//! The rule file: garbage, and what clears send.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Span, is_default,
    limits::{MAX_SECONDS, MAX_SURGE_PARTS, MAX_TABLE_ROWS},
};

/// Rows to dig, and the attacks that clears send.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Garbage {
    /// Rows of garbage at the start, under any `start.board`. There must be fewer than `well.height`.
    pub starting_rows: u8,
    /// How many rows a clear sends. `Incoming`, `backfire_percent` and the measure `Attack` need it.
    pub attack: Option<Attack>,
    /// What starting, topped-up and raised rows look like. An attack's rows always have one hole column.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(!skip_serializing_if)]
    pub rows: GarbageRows,
    /// The starting rows are topped up until this many have come in all, after a lock that clears nothing or when none
    /// are left. It needs `starting_rows`, and cannot be less.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(!skip_serializing_if, range(min = 1, max = 1_000_000))]
    pub total: Option<u32>,
    /// The percentage of the rows that a lock sends which comes back as an attack, rounded down. It needs `attack`.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(!skip_serializing_if, range(max = 1000))]
    pub backfire_percent: u16,
}

/// What a row of garbage looks like.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub enum GarbageRows {
    /// Each row has one hole.
    Holes {
        /// The chance in percent that the hole moves from one row to the next. 0 makes a straight shaft.
        #[schemars(range(max = 100))]
        change_percent: u8,
    },
    /// As `Holes`, with a bomb in each hole, an attack's too. A piece that locks right on top of a bomb clears its row.
    Bombs {
        /// The chance in percent that the bomb moves from one row to the next.
        #[schemars(range(max = 100))]
        change_percent: u8,
    },
    /// Cells are filled at random, and then one in each row is emptied.
    Rubble {
        /// The chance in percent that a cell is filled.
        #[schemars(range(min = 1, max = 100))]
        percent: u8,
    },
    /// These rows in turn, round and round. Each is written like a row of `start.board`.
    Drawn(#[schemars(length(min = 1, max = MAX_TABLE_ROWS))] Vec<String>),
    /// Each row copies the bottom row, or has one hole if there is nothing to copy.
    CopyBottom,
}

impl Default for GarbageRows {
    fn default() -> Self {
        Self::Holes {
            change_percent: 100,
        }
    }
}

/// The rows that a clear sends to an opponent, which first cancel rows that are waiting. A table's last entry stands
/// for all later ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Attack {
    /// Rows for a clear with no spin, by lines cleared, from 0.
    pub plain: Vec<u8>,
    /// Rows for a clear with a mini spin, by lines cleared, from 0.
    pub mini: Vec<u8>,
    /// Rows for a clear with a full spin, by lines cleared, from 0.
    pub full: Vec<u8>,
    /// Rows added for a spin clear or a clear of four lines or more that follows another.
    pub back_to_back: u8,
    /// Rows added, by the number of earlier clears in a row, from 0.
    pub combo: Vec<u8>,
    /// Rows added for emptying the board.
    pub all_clear: u8,
    /// The time before an attack can rise. In a match, a stage cannot change it.
    pub travel: Span,
    /// The most rows that rise after one lock that clears nothing.
    pub rows_per_lock: u8,
    /// Each earlier clear in a row adds this percentage of the clear's own rows and its `back_to_back`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(!skip_serializing_if)]
    pub combo_percent: u8,
    /// The numbers of earlier clears in a row from which a clear sends at least 1 row, 2 rows and so on.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(!skip_serializing_if, length(max = MAX_TABLE_ROWS))]
    pub combo_least: Vec<u16>,
    /// The all clear's rows go as an attack of their own.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(!skip_serializing_if)]
    pub all_clear_apart: bool,
    /// Further attacks from the clear that ends a back-to-back run.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(!skip_serializing_if)]
    pub surge: Option<Surge>,
    /// Rows added for a spin or a clear of four lines or more that clears garbage.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(!skip_serializing_if)]
    pub garbage_bonus: u8,
    /// For this many first pieces, an attack cancels double if at least as many rows are waiting as have been sent.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(!skip_serializing_if)]
    pub opener_pieces: u8,
    /// Makes attacks larger as the game goes on.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(!skip_serializing_if)]
    pub growth: Option<Growth>,
    /// The percentage added to the rows that reach an opponent, by the sender's knock-outs in this round, from 0.
    /// A knock-out is an opponent who tops out when the sender was the last to attack them.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(!skip_serializing_if, length(max = MAX_TABLE_ROWS))]
    pub knock_out_percent: Vec<u8>,
}

/// The clear that ends a back-to-back run first sends as many rows as the run had clears, less one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Surge {
    /// The fewest clears in a run that sends a surge.
    #[schemars(range(min = 2))]
    pub from: u8,
    /// How many attacks the rows are split into.
    #[schemars(range(min = 1, max = MAX_SURGE_PARTS))]
    pub parts: u8,
}

/// A factor on all rows sent but `garbage_bonus`. It begins at 1, and the product rounds down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Growth {
    /// The seconds of play before the factor begins to grow.
    #[schemars(range(max = MAX_SECONDS))]
    pub after_seconds: u32,
    /// How much the factor grows in each second, in thousandths.
    pub thousandths_a_second: u16,
}
