//! The rule file: points, levels, goals, grades and garbage.

use serde::{Deserialize, Serialize};

use super::{Level, MAX_LEVEL, Span};

/// The entry for `index`, where a table's last entry stands for all later ones.
pub(crate) fn entry<T: Copy + Default>(table: &[T], index: u32) -> T {
    table.get(index as usize).or(table.last()).copied().unwrap_or_default()
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Scoring {
    pub clears: ClearPoints,
    pub multiplier: Multiplier,
    /// What a back-to-back clear is worth, in percent.
    pub back_to_back_percent: u16,
    /// Times the combo count.
    pub combo: u32,
    /// By lines cleared, from 0.
    pub all_clear: Vec<u32>,
    /// Replaces `all_clear` for a back-to-back clear of four lines or more.
    pub all_clear_back_to_back: Option<u32>,
    pub soft_drop: SoftDropPoints,
    /// For each row.
    pub hard_drop: u32,
    pub cap: Option<u64>,
}

impl Default for Scoring {
    fn default() -> Self {
        Self {
            clears: ClearPoints::PerLine(100),
            multiplier: Multiplier::None,
            back_to_back_percent: 100,
            combo: 0,
            all_clear: Vec::new(),
            all_clear_back_to_back: None,
            soft_drop: SoftDropPoints::PerRow(0),
            hard_drop: 0,
            cap: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum ClearPoints {
    PerLine(u32),
    LinesSquared,
    /// By lines cleared, from 0. An empty spin table falls back to `plain`.
    Table {
        plain: Vec<u32>,
        #[serde(default)]
        mini: Vec<u32>,
        #[serde(default)]
        full: Vec<u32>,
    },
    /// The score is `per_line` × all lines cleared + `offset`.
    RunningTotal {
        per_line: u32,
        offset: i32,
    },
    /// (⌈(level + lines) / 4⌉ + rows soft-dropped) × lines × combo weight, times `all_clear` for one.
    Compound {
        all_clear: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Multiplier {
    None,
    LevelBefore { plus: u16 },
    LevelAfter { plus: u16 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum SoftDropPoints {
    PerRow(u32),
    /// Only for the rows of the unbroken soft drop that ends in the lock.
    PerRowOfLastRun(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Levels {
    pub first: Level,
    pub last: Level,
    /// The menu offers start levels from `first` up to this one.
    pub highest_start: Option<Level>,
    pub advance: Advance,
    pub shown_as: LevelName,
}

impl Default for Levels {
    fn default() -> Self {
        Self { first: 1, last: MAX_LEVEL, highest_start: None, advance: Advance::Never, shown_as: LevelName::Level }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Advance {
    Never,
    Lines(u16),
    /// The first step comes at min(`every` × (start + 1), max(`plateau`, `every` × start − `discount`)) lines.
    LinesByStart {
        every: u16,
        plateau: u16,
        discount: u16,
    },
    Pieces(u16),
    /// One for each line, and for each piece except at the last level of a section.
    Sections(u16),
    /// The player raises and lowers it.
    Manual,
}

impl Advance {
    /// The line count of the first step, and the lines between steps.
    pub fn line_steps(self, start: Level) -> Option<(u32, u32)> {
        match self {
            Self::Lines(every) => Some((every.into(), every.into())),
            Self::LinesByStart { every, plateau, discount } => {
                let every = u32::from(every);
                let late = (every * start).saturating_sub(discount.into()).max(plateau.into());
                Some((late.min(every * (start + 1)), every))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum LevelName {
    Level,
    Speed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Goal {
    #[default]
    Endless,
    Lines(u32),
    Seconds(u32),
    Level(Level),
    ClearGarbage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ranking {
    #[default]
    Score,
    /// Only games that reach the goal count.
    Time,
    Lines,
    /// By grade, then by score.
    Grade,
    Unranked,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Grade {
    pub name: String,
    pub score: u64,
    /// All must be met as well.
    #[serde(default)]
    pub checks: Vec<Checkpoint>,
}

/// On reaching `level`, have `score` points within `seconds`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Checkpoint {
    pub level: Level,
    pub score: u64,
    pub seconds: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Garbage {
    /// Rows on the board at the start, each with one hole.
    pub starting_rows: u8,
    pub attack: Option<Attack>,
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
}
