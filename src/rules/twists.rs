//! The rule file: what can be seen, how rows clear, and how large pieces are.

use serde::{Deserialize, Serialize};

use super::{Span, TickRate, Ticks};

/// It changes only the drawing, and what simulated players know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Sight {
    pub stack: StackSight,
    pub hidden_piece: bool,
    /// The nearest ones.
    pub hidden_previews: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum StackSight {
    #[default]
    Shown,
    /// Only its edges.
    Outline,
    Fades {
        after: Span,
        over: Span,
    },
    Hidden,
}

impl StackSight {
    /// For a cell's age: when it begins to fade, and when it is gone. `None` if it stays.
    pub fn fading(self, rate: TickRate) -> Option<(Ticks, Ticks)> {
        match self {
            Self::Shown | Self::Outline => None,
            Self::Fades { after, over } => Some((after.ticks(rate), after.ticks(rate) + over.ticks(rate))),
            Self::Hidden => Some((Ticks::ZERO, Ticks::ZERO)),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Clearing {
    /// Full rows go, and all above them moves down.
    #[default]
    Rows,
    Never,
    /// Full rows go, loose groups fall a row in each `every`, and what they fill goes too.
    Cascade {
        groups: Groups,
        every: Span,
    },
    /// Lines charge a meter. While it is spent nothing falls, and full rows wait at the bottom to go together.
    Zone {
        charge_lines: u8,
        lasts: Span,
    },
    /// Full rows stay until the stack reaches the top of the well.
    AtTop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Groups {
    /// The cells of one piece that are still joined.
    ByPiece,
    /// Touching cells of one colour.
    ByColour,
}

/// Each cell of a piece is 2 × 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Big {
    /// The columns of one shift: 1 or 2.
    pub shift: u8,
    /// Two rows count as one line.
    pub halves_lines: bool,
}
