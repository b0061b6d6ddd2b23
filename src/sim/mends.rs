//! Mends that change how a game plays. A game recorded before one keeps its old result.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};

/// Replays store these names. Each has the mends of those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Revision {
    #[default]
    First,
    /// Garbage that a forgiven top-out wipes has still to be dug, and the clear that reaches a goal
    /// of lines begins no new level.
    Second,
    /// Under little or no gravity, a soft drop has a least speed.
    Third,
}

impl Revision {
    pub const LATEST: Self = Self::Third;

    pub fn is_first(&self) -> bool {
        *self == Self::First
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mends {
    revision: Revision,
    /// The latest revision whose mends this game has had a case for.
    pub met: Revision,
}

impl Mends {
    pub(super) fn of(revision: Revision) -> Self {
        Self { revision, met: Revision::First }
    }

    /// Ask only where the mend makes a difference.
    pub(super) fn apply(&mut self, since: Revision) -> bool {
        self.met = self.met.max(since);
        self.revision >= since
    }

    /// The earliest revision under which the game so far plays the same.
    pub fn lowest(&self) -> Revision {
        self.met.min(self.revision)
    }
}
