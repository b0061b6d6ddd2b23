//! The rule file: points, levels, goals and grades.

use serde::{Deserialize, Serialize};

use super::{Amount, Condition, Level, MAX_LEVEL, Measure, is_default};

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
    /// An all clear of any size keeps a back-to-back going.
    #[serde(skip_serializing_if = "is_default")]
    pub all_clear_is_difficult: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub multiplies_drops: bool,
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
            all_clear_is_difficult: false,
            multiplies_drops: false,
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
    /// Each level takes this share of its number in lines, rounded up. Spare lines carry over.
    LinesByLevel {
        percent: u16,
    },
}

impl Advance {
    /// The lines that have been cleared towards the next level, and those that it takes.
    pub fn lines_into_level(self, start: Level, lines: u32) -> Option<(u32, u32)> {
        match self.line_steps(start) {
            Some((first, _)) if lines < first => Some((lines, first)),
            Some((first, every)) => Some(((lines - first) % every, every)),
            None => self.growing_steps(start, lines).map(|(_, done, all)| (done, all)),
        }
    }

    /// How many levels so many lines are worth.
    pub fn steps_by(self, start: Level, lines: u32) -> Option<u32> {
        match self.line_steps(start) {
            Some((first, every)) => Some(lines.checked_sub(first).map_or(0, |past| 1 + past / every)),
            None => self.growing_steps(start, lines).map(|(steps, ..)| steps),
        }
    }

    fn growing_steps(self, start: Level, mut lines: u32) -> Option<(u32, u32, u32)> {
        let Self::LinesByLevel { percent } = self else { return None };
        (start..).find_map(|level| {
            let needed = (level.min(MAX_LEVEL) * u32::from(percent)).div_ceil(100).max(1);
            let found = (lines < needed || level >= MAX_LEVEL).then_some((level - start, lines.min(needed), needed));
            lines = lines.saturating_sub(needed);
            found
        })
    }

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
    Reach(Measure, Amount),
    NoneLeft(Measure),
}

impl Goal {
    /// What it counts, and the amount to come up to. With none, the count has to come down to 0.
    pub fn target(self) -> Option<(Measure, Option<Amount>)> {
        Some(match self {
            Self::Endless => return None,
            Self::Lines(lines) => (Measure::Lines, Some(lines.into())),
            Self::Seconds(seconds) => (Measure::Seconds, Some(seconds.into())),
            Self::Level(level) => (Measure::Level, Some(level.into())),
            Self::ClearGarbage => (Measure::Garbage, None),
            Self::Reach(measure, amount) => (measure, Some(amount)),
            Self::NoneLeft(measure) => (measure, None),
        })
    }

    pub fn measure(self) -> Option<Measure> {
        self.target().map(|(measure, _)| measure)
    }

    pub fn time_limit(self) -> Option<u32> {
        self.target().filter(|(measure, _)| measure.is_time())?.1?.try_into().ok()
    }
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
    /// Ties go to the quicker game.
    Most(Measure),
    /// The same, and only games that reach the goal count.
    Least(Measure),
}

impl Ranking {
    pub fn measure(self) -> Option<Measure> {
        match self {
            Self::Score => Some(Measure::Score),
            Self::Time => Some(Measure::Seconds),
            Self::Lines => Some(Measure::Lines),
            Self::Most(measure) | Self::Least(measure) => Some(measure),
            Self::Grade | Self::Unranked => None,
        }
    }

    pub fn is_by_time(self) -> bool {
        self.measure().is_some_and(Measure::is_time)
    }

    pub fn prefers_less(self) -> bool {
        matches!(self, Self::Time | Self::Least(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Grade {
    pub name: String,
    #[serde(default)]
    pub score: u64,
    /// All must be met as well.
    #[serde(default)]
    pub checks: Vec<Checkpoint>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Vec<Condition>,
}

/// On reaching `level`, have `score` points within `seconds`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Checkpoint {
    pub level: Level,
    pub score: u64,
    pub seconds: u32,
}

/// Hidden points that clears earn and time takes away. Each hundred raise the measure `Rank`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Exam {
    /// From each rank on: the points for 1 to 4 lines.
    pub points: Vec<(u16, [u8; 4])>,
    /// By the combo's earlier clears of two lines or more, from 0: a factor for 1 to 4 lines.
    pub combo_percent: Vec<[u16; 4]>,
    /// The points count once more for each so many levels.
    pub level_step: Level,
    /// From each rank on: the frames of control that cost a point, except in a combo that has such a clear.
    pub decay: Vec<(u16, u16)>,
}
