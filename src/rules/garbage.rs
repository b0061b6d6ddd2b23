//! The rule file: garbage, and what clears send.

use serde::{Deserialize, Serialize};

use super::{Span, is_default};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Garbage {
    /// Rows on the board at the start.
    pub starting_rows: u8,
    pub attack: Option<Attack>,
    /// What every row looks like but an attack's.
    #[serde(skip_serializing_if = "is_default")]
    pub rows: GarbageRows,
    /// The starting rows are topped up until this many have come.
    #[serde(skip_serializing_if = "is_default")]
    pub total: Option<u32>,
    /// The share of its own attacks that comes back to a playfield.
    #[serde(skip_serializing_if = "is_default")]
    pub backfire_percent: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum GarbageRows {
    /// One hole, which moves from one row to the next with this chance.
    Holes {
        change_percent: u8,
    },
    /// The same with a bomb in each hole, an attack's too.
    Bombs {
        change_percent: u8,
    },
    /// Each cell is filled with this chance, and then one is emptied.
    Rubble {
        percent: u8,
    },
    /// These in turn.
    Drawn(Vec<String>),
    CopyBottom,
}

impl Default for GarbageRows {
    fn default() -> Self {
        Self::Holes { change_percent: 100 }
    }
}

/// Rows sent to an opponent. The first three tables go by lines cleared, from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Attack {
    pub plain: Vec<u8>,
    pub mini: Vec<u8>,
    pub full: Vec<u8>,
    pub back_to_back: u8,
    /// By combo count, from 0.
    pub combo: Vec<u8>,
    pub all_clear: u8,
    pub travel: Span,
    pub rows_per_lock: u8,
    /// What each earlier clear in a row adds to the base and the back-to-back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub combo_percent: u8,
    /// The combo counts from which a clear sends at least 1 row, 2 rows and so on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub combo_least: Vec<u16>,
    /// The all clear's rows go as an attack of their own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_clear_apart: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub surge: Option<Surge>,
    /// For a quad or a spin that clears garbage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub garbage_bonus: u8,
    /// For this many pieces, an attack cancels double if no fewer rows are waiting than have been sent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opener_pieces: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub growth: Option<Growth>,
}

/// Ending a run of at least `from` difficult clears sends its length less one, in `parts` attacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Surge {
    pub from: u8,
    pub parts: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Growth {
    pub after_seconds: u32,
    pub thousandths_a_second: u16,
}
