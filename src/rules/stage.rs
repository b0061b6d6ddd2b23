//! Stages, and the set position that a game or a stage begins from.

use serde::{Deserialize, Serialize};

use super::*;

/// Declares the fields that a stage may change, for both the file and the merging.
macro_rules! stage {
    ($($field:ident: $kind:ty),* $(,)?) => {
        /// A part of a game. Each group that it has is whole: reading the file has merged it with the ruleset's.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct Stage {
            #[serde(skip_serializing_if = "is_default")]
            pub title: Localised,
            /// It is passed over unless these hold.
            #[serde(skip_serializing_if = "is_default")]
            pub only: Vec<Condition>,
            #[serde(skip_serializing_if = "is_default")]
            pub start: Option<Start>,
            $(#[serde(skip_serializing_if = "is_default")] pub $field: Option<$kind>,)*
        }

        impl Ruleset {
            /// The rules while a stage lasts. Only the first stage takes the ruleset's own start.
            pub(super) fn during(&self, index: usize) -> Self {
                let stage = &self.stages[index];
                let start = stage.start.as_ref().or((index == 0).then_some(&self.start));
                Self {
                    stages: Vec::new(),
                    start: start.cloned().unwrap_or_default(),
                    $($field: stage.$field.as_ref().unwrap_or(&self.$field).to_owned(),)*
                    ..self.clone()
                }
            }
        }
    };
}

stage! {
    goal: Goal,
    when: Vec<When>,
    curve: Curve,
    randomizer: Randomizer,
    hold: bool,
    previews: u8,
    ghost: Ghost,
    sight: Sight,
    controls: Controls,
    locking: Locking,
    delays: Delays,
    top_out: TopOut,
    scoring: Scoring,
    levels: Levels,
    garbage: Garbage,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Start {
    /// Top row first. With none, the board stays as it is.
    pub board: Option<Vec<String>>,
    /// The first pieces' letters.
    pub queue: String,
    pub then: AfterQueue,
}

impl Start {
    pub fn is_set(&self) -> bool {
        self.board.is_some() || !self.queue.is_empty()
    }

    pub fn marks(&self) -> impl Iterator<Item = Mark> + '_ {
        self.board.iter().flatten().flat_map(|row| row.chars()).filter_map(Mark::of)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum AfterQueue {
    /// The randomizer goes on.
    #[default]
    Deal,
    Repeat,
    /// Running out of pieces is a top-out.
    Stop,
}

/// What a character of a drawn row stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Gap,
    /// A gap that is to be filled.
    Target,
    Garbage,
    Gem,
    Solid,
    Bomb,
    Piece(char),
}

impl Mark {
    pub fn of(letter: char) -> Option<Self> {
        Some(match letter {
            '.' => Self::Gap,
            '+' => Self::Target,
            '#' => Self::Garbage,
            '*' => Self::Gem,
            '=' => Self::Solid,
            '@' => Self::Bomb,
            _ if letter.is_alphanumeric() => Self::Piece(letter),
            _ => return None,
        })
    }

    pub fn is_filled(self) -> bool {
        !matches!(self, Self::Gap | Self::Target)
    }
}

impl Ruleset {
    /// Whether any of its boards or rows of garbage can have such a cell.
    pub fn has_mark(&self, wanted: Mark) -> bool {
        let mut starts = self.stages.iter().flat_map(|stage| &stage.start).chain([&self.start]);
        let raises_floor =
            || self.when.iter().flat_map(|rule| &rule.then).any(|deed| matches!(deed, Deed::RaiseFloor(_)));
        starts.any(|start| start.marks().any(|mark| mark == wanted))
            || wanted == Mark::Bomb && matches!(self.garbage.rows, GarbageRows::Bombs { .. })
            || wanted == Mark::Solid && raises_floor()
    }
}
