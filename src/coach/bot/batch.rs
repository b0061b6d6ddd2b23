//! Stacks that wait to be weighed side by side, which is three times as quick as one by one.

use super::Strategy;
use crate::game::grid::{Grid, NARROW};

const STACKS: usize = 32;
/// Only an optimised build makes vector instructions, and without them a batch is slower.
const HAS_VECTORS: bool = cfg!(all(
    any(target_feature = "sse2", target_feature = "neon"),
    not(debug_assertions)
));

/// A column of each stack.
type Columns = [u16; STACKS];

pub(super) struct Batch {
    columns: [Columns; NARROW],
    width: usize,
    /// The index of the candidate that each stack belongs to.
    owners: [usize; STACKS],
    len: usize,
    pub is_used: bool,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            columns: [[0; STACKS]; NARROW],
            width: 0,
            owners: [0; STACKS],
            len: 0,
            is_used: HAS_VECTORS,
        }
    }
}

impl Batch {
    /// Returns whether it took the stack, which it does if that is small enough.
    #[inline(always)]
    pub fn offer(&mut self, grid: &Grid, height: i8, owner: usize) -> bool {
        if !self.is_used || !grid.is_narrow() || height > u16::BITS as i8 {
            return false;
        }
        for (columns, &column) in self.columns.iter_mut().zip(grid.columns()) {
            columns[self.len] = column as u16;
        }
        self.width = grid.columns().len();
        self.owners[self.len] = owner;
        self.len += 1;
        true
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len == STACKS
    }

    /// Empties it, and gives each owner with the value of its stack's shape.
    #[inline(always)]
    pub fn weigh(&mut self, strategy: &Strategy) -> impl Iterator<Item = (usize, i32)> {
        let len = std::mem::take(&mut self.len);
        let values = if len == 0 {
            [0; STACKS]
        } else {
            strategy.shape_values(&self.columns[..self.width])
        };
        self.owners[..len].iter().copied().zip(values)
    }
}
