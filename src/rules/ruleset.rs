//! The rule file: the well, and how pieces come, move and lock.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::*;
use crate::grid::Grid;

/// A ruleset with its parents merged in, and its curve and rotation in place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ruleset {
    #[serde(default)]
    pub title: Localised,
    #[serde(default)]
    pub about: Localised,
    #[serde(default)]
    pub group: Group,
    pub ticks_per_second: f64,
    pub well: Well,
    pub rotation: Rotation,
    pub curve: Curve,
    #[serde(default)]
    pub colours: Colours,
    #[serde(default)]
    pub randomizer: Randomizer,
    #[serde(default)]
    pub spawn: Spawn,
    #[serde(default)]
    pub hold: bool,
    #[serde(default)]
    pub previews: u8,
    #[serde(default)]
    pub ghost: Ghost,
    #[serde(default)]
    pub controls: Controls,
    #[serde(default)]
    pub locking: Locking,
    #[serde(default)]
    pub delays: Delays,
    #[serde(default)]
    pub spins: Spins,
    #[serde(default)]
    pub top_out: TopOut,
    #[serde(default)]
    pub scoring: Scoring,
    #[serde(default)]
    pub levels: Levels,
    #[serde(default)]
    pub goal: Goal,
    #[serde(default)]
    pub ranking: Ranking,
    #[serde(default)]
    pub grades: Vec<Grade>,
    #[serde(default)]
    pub garbage: Garbage,
    #[serde(default)]
    pub undo: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unlimited_hold: bool,
    /// With none, it is a match if it has an attack table.
    #[serde(default, skip_serializing_if = "is_default")]
    pub players: Option<Players>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub counters: BTreeMap<CounterName, Counter>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Vec<When>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Start,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stages: Vec<Stage>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sight: Sight,
    #[serde(default, skip_serializing_if = "is_default")]
    pub clearing: Clearing,
    #[serde(default, skip_serializing_if = "is_default")]
    pub big: Option<Big>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub exam: Option<Exam>,
    /// For bronze, silver and gold: the ranked figure, with time in seconds and a grade by its index.
    #[serde(default, skip_serializing)]
    pub medals: Aside<Option<[f64; 3]>>,
    #[serde(default, skip_serializing)]
    pub options: Aside<Options>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Players {
    Solo,
    Match,
}

impl Ruleset {
    /// Whether it is meant to be played against somebody.
    pub fn is_match(&self) -> bool {
        self.players.map_or(self.garbage.attack.is_some(), |players| players == Players::Match)
    }

    /// Every measure that its goal, ranking, grades and when-rules name.
    pub fn measures(&self) -> impl Iterator<Item = Measure> + '_ {
        let stages = self.stages.iter().flat_map(|stage| &stage.only);
        let conditions = self.grades.iter().flat_map(|grade| &grade.needs).chain(stages);
        let named = conditions.map(|condition| condition.parts().0).chain(self.when.iter().flat_map(When::measures));
        named.chain(self.goal.measure()).chain(self.ranking.measure())
    }

    pub fn counts(&self, measure: Measure) -> bool {
        self.measures().any(|own| own == measure)
    }

    /// Whether its when-rules bring garbage.
    pub fn raises_garbage(&self) -> bool {
        self.when.iter().flat_map(|rule| &rule.then).any(|deed| matches!(deed, Deed::Raise(_) | Deed::Incoming(_)))
    }

    /// The number that players are shown for so many clears in a row. By custom the first is combo 0, but not where a goal counts them.
    pub fn combo_number(&self, clears: u32) -> u32 {
        if self.counts(Measure::Combo) || self.counts(Measure::BestCombo) { clears } else { clears.saturating_sub(1) }
    }

    /// Whether the level can change.
    pub fn has_levels(&self) -> bool {
        let sets_it = |deed: &Deed| deed.changes() == Some(Measure::Level);
        self.levels.advance != Advance::Never || self.when.iter().flat_map(|rule| &rule.then).any(sets_it)
    }

    /// The side of one of a piece's cells, in cells of the well.
    pub fn scale(&self) -> i8 {
        if self.big.is_some() { 2 } else { 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Well {
    pub width: u8,
    pub height: u8,
    /// Rows above the well that pieces may use. Well and headroom together are cut to 64 rows.
    #[serde(default = "open_top")]
    pub headroom: u8,
}

fn open_top() -> u8 {
    20
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Colours {
    #[default]
    Theme,
    ByPiece(BTreeMap<String, Colour>),
    Random(Vec<Colour>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Randomizer {
    #[default]
    Uniform,
    /// Deals a shuffled bag that holds `copies` of each piece.
    Bag {
        copies: u8,
        #[serde(default, skip_serializing_if = "is_default")]
        without: Vec<String>,
    },
    /// Draws up to `tries` times for a piece that is not among the last ones.
    History { tries: u8, start: Vec<String>, first: Vec<String> },
    /// For each piece, the weights of the next one, in the order of the rotation's pieces.
    Chances(BTreeMap<String, Vec<u16>>),
    /// Numbers the pieces from 0, and draws up to `tries` times for one that, with the last piece,
    /// has a bit that the piece before lacks.
    NewBit { tries: u8 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Spawn {
    pub row: SpawnRow,
    pub column: SpawnColumn,
    /// The piece moves down one row at once if it can.
    pub step_down: bool,
    /// Gravity acts on the tick of the spawn, so at 20G the piece appears on the stack.
    pub gravity_at_once: bool,
    /// A new piece has the facing in which the last one locked.
    pub keep_facing: bool,
    /// After a clear, a piece that is blocked moves up until it fits.
    #[serde(skip_serializing_if = "is_default")]
    pub lifts: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum SpawnRow {
    /// The top cell is in the top row.
    #[default]
    TopRow,
    /// The top of the square that the piece is drawn in is in the top row.
    BoxInTopRow,
    /// The bottom cell is just above the well.
    AboveWell,
    /// The top cell is in this row, counted from 0 at the floor.
    TopIn(u8),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum SpawnColumn {
    /// The piece's square is centred, leaning left.
    #[default]
    BoxCentred,
    BoxCentredRight,
    /// The piece's cells are centred, leaning left.
    Centred,
    LeftEdge(u8),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ghost {
    #[default]
    Never,
    Always,
    BelowLevel(Level),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Locking {
    /// A fall that is blocked locks the piece.
    #[default]
    BlockedFall,
    /// The curve's lock delay, restarted by shifts and turns; a new lowest row renews the count.
    MoveReset { limit: u16 },
    /// The curve's lock delay, restarted only by falling.
    StepReset,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Delays {
    /// Gravity leaves the first piece alone for this long, or until Down is pressed.
    pub first_piece: Option<Span>,
    /// Added to the entry delay when a piece locks with its centre in or above a row.
    pub entry_by_row: Vec<(u8, Span)>,
    /// From each level on, in place of the delay of a repeat that the rules fix.
    #[serde(skip_serializing_if = "is_default")]
    pub repeat_by_level: Vec<(Level, Span)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Spins {
    #[default]
    None,
    /// Three filled diagonals round the centre after a turn. Kick number `upgrade_kick` of a
    /// quarter turn, counted from 1, makes a mini full.
    ThreeCorner { pieces: Vec<String>, upgrade_kick: Option<u8> },
    /// These pieces go by their corners, and a fifth kick downwards makes a mini full. Any other turn
    /// that leaves any piece unable to move is a mini.
    CornersOrWedged { pieces: Vec<String> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TopOut {
    /// A new piece overlaps the stack. Without this, the game ends when it locks there.
    pub block_out: bool,
    /// A piece locks wholly above the well.
    pub lock_out: bool,
    /// After a lock and its clears, a cell is in this stretch of a row.
    pub line: Option<DangerLine>,
    /// The board is emptied and play goes on.
    pub forgiven: bool,
    /// So many top-outs are forgiven before one ends the game.
    #[serde(skip_serializing_if = "is_default")]
    pub spare_lives: u8,
    /// A piece that clears a line is never locked out.
    #[serde(skip_serializing_if = "is_default")]
    pub clear_saves: bool,
    /// The game ends when this many pieces have locked where they appeared, inside the stack or not.
    #[serde(skip_serializing_if = "is_default")]
    pub spawn_locks: Option<u8>,
}

impl Default for TopOut {
    fn default() -> Self {
        Self {
            block_out: true,
            lock_out: false,
            line: None,
            forgiven: false,
            spare_lives: 0,
            clear_saves: false,
            spawn_locks: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DangerLine {
    pub row: u8,
    /// First and last column; the whole row if absent.
    #[serde(default)]
    pub columns: Option<(u8, u8)>,
}

impl DangerLine {
    pub fn span(self, grid: &Grid) -> std::ops::RangeInclusive<i8> {
        self.columns.map_or(0..=grid.width() - 1, |(first, last)| first as i8..=last as i8)
    }

    pub fn is_crossed(self, grid: &Grid) -> bool {
        self.span(grid).any(|x| grid.blocked((x, self.row as i8)))
    }
}
