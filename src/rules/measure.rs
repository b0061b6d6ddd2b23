//! The figures of a game that a rule file can speak of, and conditions on them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Localised;

/// A measure's value. Those that a rule can change stay within `MAX_AMOUNT` of 0.
pub(crate) type Amount = i64;

pub(crate) const MAX_AMOUNT: Amount = 1_000_000_000;
const NAME_BYTES: usize = 23;

/// Unsigned, in the same order.
pub(crate) fn in_order(amount: Amount) -> u64 {
    amount as u64 ^ 1 << 63
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Measure {
    // Totals, which only grow.
    Score,
    Lines,
    Pieces,
    Seconds,
    Keys,
    /// Pieces that were placed with needless keys.
    Faults,
    Attack,
    /// Rows of garbage that were cleared.
    Dug,
    Singles,
    Doubles,
    Triples,
    Quads,
    SpinClears,
    AllClears,

    // How things stand.
    Level,
    /// Levels that the curve is ahead of `Level`.
    Boost,
    /// The hidden grade that `exam` gives.
    Rank,
    Lives,
    /// Clears in a row, and the most so far.
    Combo,
    BestCombo,
    /// Difficult clears in a row.
    BackToBack,
    Height,
    /// Rows that have still to be dug.
    Garbage,
    Gems,
    /// Marked cells that are empty, and filled cells that are not marked.
    Targets,
    Strays,
    Stage,
    StageSeconds,
    StageLines,
    StagePieces,

    // The last lock.
    Cleared,
    /// 0 for none, 1 for a mini and 2 for a full one.
    Spin,
    /// How many clears followed one another in a cascade.
    Chain,

    Counter(CounterName),
}

impl Measure {
    /// A stage's goal counts these from the stage's start.
    pub fn is_total(self) -> bool {
        use Measure::*;
        matches!(self, Score | Lines | Pieces | Seconds | Keys | Faults | Attack | Dug)
            || matches!(self, Singles | Doubles | Triples | Quads | SpinClears | AllClears)
    }

    pub fn can_be_set(self) -> bool {
        matches!(self, Self::Score | Self::Level | Self::Boost | Self::Lives | Self::Counter(_))
    }

    pub fn is_time(self) -> bool {
        matches!(self, Self::Seconds | Self::StageSeconds)
    }
}

/// Kept inline, so that goals and rankings stay `Copy`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct CounterName([u8; NAME_BYTES]);

impl CounterName {
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

impl TryFrom<String> for CounterName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let mut bytes = [0; NAME_BYTES];
        let is_plain = !name.is_empty() && !name.contains(|letter: char| letter.is_control() || letter == '.');
        let room = bytes.get_mut(..name.len()).filter(|_| is_plain);
        room.ok_or(format!("a counter's name has 1 to {NAME_BYTES} bytes, and no dot"))?
            .copy_from_slice(name.as_bytes());
        Ok(Self(bytes))
    }
}

impl From<CounterName> for String {
    fn from(name: CounterName) -> Self {
        name.as_str().into()
    }
}

impl fmt::Debug for CounterName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// A number of the file's own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Counter {
    pub start: Amount,
    /// With one, it is shown beside the well.
    pub title: Localised,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Condition {
    AtLeast(Measure, Amount),
    AtMost(Measure, Amount),
    Is(Measure, Amount),
}

impl Condition {
    pub fn parts(self) -> (Measure, Amount) {
        let (Self::AtLeast(measure, amount) | Self::AtMost(measure, amount) | Self::Is(measure, amount)) = self;
        (measure, amount)
    }

    pub fn all_hold(conditions: &[Self], read: impl Fn(Measure) -> Amount) -> bool {
        conditions.iter().all(|condition| match *condition {
            Self::AtLeast(measure, least) => read(measure) >= least,
            Self::AtMost(measure, most) => read(measure) <= most,
            Self::Is(measure, amount) => read(measure) == amount,
        })
    }
}
