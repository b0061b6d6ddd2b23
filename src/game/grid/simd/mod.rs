//! The quick search: all four facings at once, in vector registers, in a window of 16 × 16 cells at the top of the stack.
//!
//! The window's edges wrap round, so a move loses no position, and a kick that fails is just moved on to the next.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod flood;
mod moves;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pair;

pub use moves::{Geometry, Moves};

use super::{Facing, Grid, Place, rows_of};

const SIDE: usize = 16;

/// Proof that the processor has them.
#[derive(Clone, Copy)]
pub(super) enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
}

impl Instructions {
    /// The quickest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            None,
        ]
        .into_iter()
        .flatten()
    }
}

/// The resting places in a window, with twins folded into their canonical facing.
#[derive(Default)]
pub(super) struct WindowFlood {
    /// North and south, then east and west. With twins, the first holds north and east.
    resting: [pair::Columns; 2],
    has_twins: bool,
    /// The row of the well at the window's bottom.
    base: i8,
}

impl WindowFlood {
    /// False if a window cannot tell.
    #[inline]
    pub fn search(
        &mut self,
        instructions: Instructions,
        grid: &Grid,
        moves: &Moves,
        start: Place,
    ) -> bool {
        match instructions {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(proof) => proof.flood(self, grid, moves, start),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(proof) => proof.flood(self, grid, moves, start),
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon(proof) => proof.flood(self, grid, moves, start),
        }
    }

    #[inline(always)]
    fn keep(&mut self, base: i8, resting: [pair::Columns; 2]) {
        *self = Self {
            resting,
            has_twins: false,
            base,
        };
    }

    #[inline(always)]
    fn keep_twins(&mut self, base: i8, north_and_east: pair::Columns) {
        self.resting[0] = north_and_east;
        self.has_twins = true;
        self.base = base;
    }

    #[inline(always)]
    pub fn count(&self) -> u64 {
        let ones = |pair: &pair::Columns| -> u32 {
            let fours = [pair.fours(0), pair.fours(1)];
            fours
                .as_flattened()
                .iter()
                .map(|four| four.count_ones())
                .sum()
        };
        let [first, second] = &self.resting;
        u64::from(ones(first) + if self.has_twins { 0 } else { ones(second) })
    }

    pub fn list(&self, places: &mut Vec<Place>) {
        let pairs = if self.has_twins { 1 } else { 2 };
        for (index, &facing) in Facing::ALL[..2 * pairs].iter().enumerate() {
            let fours = self.resting[index % pairs].fours(index / pairs);
            for (x, bits) in (0..).step_by(4).zip(fours) {
                places.extend(rows_of(bits).map(|bit| Place {
                    facing,
                    x: x + bit / SIDE as i8,
                    y: self.base + bit % SIDE as i8,
                }));
            }
        }
    }
}
