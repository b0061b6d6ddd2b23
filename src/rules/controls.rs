//! The rule file: which keys there are, and what they do.

use serde::{Deserialize, Serialize};

use super::{Span, is_default};
use crate::grid::Turn;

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
    #[serde(skip_serializing_if = "is_default")]
    pub shifts: Shifts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Turns {
    Clockwise,
    #[default]
    BothWays,
    BothWaysAndHalf,
    Never,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Shifts {
    #[default]
    BothWays,
    Never,
}

impl Turns {
    pub fn allows(self, turn: Turn) -> bool {
        match turn {
            Turn::Clockwise => self != Self::Never,
            Turn::Anticlockwise => matches!(self, Self::BothWays | Self::BothWaysAndHalf),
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
    /// Down to the stack at once, without locking.
    Sonic,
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
