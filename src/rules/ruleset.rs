//! The rule file: the well, and how pieces come, move and lock.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Colour, Curve, Garbage, Goal, Grade, Level, Levels, Localised, Ranking, Rotation, Scoring, Span};
use crate::grid::{Grid, Turn};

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
}

/// The menu's heading for a ruleset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Group {
    /// On the menu's first page.
    Featured,
    Modern,
    Retro,
    Hobby,
    #[default]
    Custom,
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
    Bag { copies: u8 },
    /// Draws up to `tries` times for a piece that is not among the last ones.
    History { tries: u8, start: Vec<String>, first: Vec<String> },
    /// For each piece, the weights of the next one, in the order of the rotation's pieces.
    Chances(BTreeMap<String, Vec<u16>>),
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
#[serde(default, deny_unknown_fields)]
pub(crate) struct Controls {
    pub turns: Turns,
    pub repeat: Repeat,
    pub soft_drop: SoftDrop,
    pub hard_drop: HardDrop,
    pub initial_turn: InitialTurn,
    /// Within a tick, turn before shifting.
    pub turn_first: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Turns {
    Clockwise,
    #[default]
    BothWays,
    BothWaysAndHalf,
}

impl Turns {
    pub fn allows(self, turn: Turn) -> bool {
        match turn {
            Turn::Clockwise => true,
            Turn::Anticlockwise => self != Self::Clockwise,
            Turn::Half => self == Self::BothWaysAndHalf,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Repeat {
    /// The player's handling.
    #[default]
    Player,
    /// The last direction pressed wins, and a held one charges between pieces.
    Fixed { delay: Span, every: Span },
    /// One counter serves both directions and stands still between pieces and under a soft drop.
    SharedCounter { delay: Span, every: Span },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum SoftDrop {
    #[default]
    None,
    /// The player's multiple of gravity.
    Player {
        restarts_gravity: bool,
    },
    Fixed {
        every: Span,
        locks: bool,
    },
    /// Needs a fresh press of Down alone for each piece; a shift key ends it.
    Latched {
        first: Span,
        every: Span,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum HardDrop {
    #[default]
    None,
    Instant,
    /// The piece falls out of the player's hands, a row at a time.
    Falls {
        every: Span,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum InitialTurn {
    #[default]
    Never,
    /// Turns and holds pressed between pieces apply to the next one, if the player wants that.
    Player,
    /// A turn button that is down when a piece appears turns it.
    Held,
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
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Spins {
    #[default]
    None,
    /// Three filled diagonals round the centre after a turn. Kick number `upgrade_kick` of a
    /// quarter turn, counted from 1, makes a mini full.
    ThreeCorner { pieces: Vec<String>, upgrade_kick: Option<u8> },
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
}

impl Default for TopOut {
    fn default() -> Self {
        Self { block_out: true, lock_out: false, line: None, forgiven: false }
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
