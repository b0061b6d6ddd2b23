//! How much a replay may hold. The reader refuses more, so the writer does too, and games stop short of it.

use std::{iter::Sum, ops::Add};

use crate::game::rules::Curve;

pub(super) const MAX_BYTES: usize = 16 << 20;
pub(super) const MAX_HEADER_BYTES: usize = 2 << 20;
pub(super) const MAX_EDIT_BYTES: usize = 1 << 20;

pub(super) const MAX_INPUTS: usize = 3_000_000;
pub(super) const MAX_SECONDS: u32 = 24 * 60 * 60;
/// What checking one replay may cost, in plain passes of `Step`. An hour of fast play takes under a million.
pub(super) const MAX_WORK: u64 = 16_000_000;
pub(super) const MAX_RETUNES: usize = 500;
pub const MAX_ROUNDS: usize = 200;
pub const MAX_SEATS: usize = 100;

/// What games have used up of one replay.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub inputs: usize,
    /// About what checking them will cost.
    pub work: u64,
}

impl Usage {
    /// The margins cover the play until the next look, and what the count of work misses.
    pub fn is_nearly_full(self) -> bool {
        self.inputs > MAX_INPUTS / 10 * 9 || self.work > MAX_WORK / 16 * 7
    }
}

impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            inputs: self.inputs + other.inputs,
            work: self.work + other.work,
        }
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Self::add)
    }
}

/// Whether one replay can hold a change to each of these curves, with room left for its other edits.
pub fn holds_curves<'a>(curves: impl Iterator<Item = &'a Curve>) -> bool {
    let sizes: Vec<usize> = curves
        .map(|curve| ron::to_string(curve).map_or(0, |text| text.len()))
        .collect();
    sizes.len() <= MAX_RETUNES && sizes.iter().sum::<usize>() <= MAX_EDIT_BYTES / 10 * 9
}
