//! How good a board is. A hole costs about `HOLE` in any style.
//!
//! All of it is inlined into the search, which is compiled for each kind of processor.

use super::{
    Strategy, Style, Weights,
    batch::Batch,
    features::{Lane, survival, tidiness},
    slots::{best_slot, tall_slot},
};
use crate::game::{grid::Grid, rules::Ruleset, sim::Spin};

pub(super) const HOLE: i32 = 800;

/// Worth, measured in what a plain hole costs.
pub type Loss = f64;

/// A placement's own part of a line's worth.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    /// Twice the height of the piece's middle.
    pub landing: i32,
    pub lines: u32,
    /// The piece's own cells in the cleared rows.
    pub eroded: u32,
    pub spin: Spin,
    pub could_spin: bool,
    pub is_tucked: bool,
    pub attack: u8,
    /// The clears in a row before it.
    pub streak: u32,
    /// The pieces of its line before it.
    pub depth: usize,
    /// The stack's height with the garbage that is coming, in 20ths of the well.
    pub danger: i32,
}

/// A board as a line of play leaves it.
#[derive(Clone, Copy)]
pub(super) struct Standing<'a> {
    pub grid: &'a Grid,
    pub height: i8,
    /// The rows of garbage on their way.
    pub incoming: u32,
    /// A piece that could spin is coming.
    pub wants_slots: bool,
}

impl Strategy {
    #[inline(always)]
    pub(super) fn reward(&self, placed: Placed) -> i32 {
        let weights = &self.weights;
        match self.style {
            Style::Survive => -63 * placed.landing + 66 * (placed.lines * placed.eroded) as i32,
            Style::Tidy => 100 * placed.lines as i32,
            Style::Attack => {
                let clears = placed.lines > 0;
                let is_difficult = placed.lines >= 4 || placed.spin == Spin::Full;
                i32::from(placed.attack.min(8))
                    * (weights.attack - weights.haste * placed.depth as i32)
                    + weights.combo * i32::from(clears) * placed.streak.min(8) as i32
                    - weights.burn
                        * i32::from(clears && !is_difficult)
                        * (13 - placed.danger).clamp(0, 7)
                    - weights.wasted_spinner
                        * i32::from(placed.could_spin && !(is_difficult && clears))
                    - weights.tuck * i32::from(placed.is_tucked)
            }
        }
    }

    /// What it makes of a board. If `batch` takes the stack, the value of its shape is left for that to give to `owner`.
    #[inline(always)]
    pub(super) fn value(
        &self,
        board: Standing,
        rules: &Ruleset,
        batch: &mut Batch,
        owner: usize,
    ) -> i32 {
        let is_tidy = self.style != Style::Survive;
        let used = if is_tidy && board.wants_slots {
            with_slots_used(board.grid, &self.weights)
        } else {
            None
        };
        let (grid, height, mut value) = match &used {
            Some((grid, slots)) => (grid, grid.stack_height(), *slots),
            None => (board.grid, board.height, 0),
        };
        if is_tidy {
            let top = twentieths(i32::from(height) + board.incoming as i32, rules);
            value -= self.weights.height * top
                + self.weights.high * (top - 10).max(0)
                + self.weights.very_high * (top - 15).max(0);
        }
        if !batch.offer(grid, height, owner) {
            let [shape] = self.shape_values(grid.columns().as_chunks().0);
            value += shape;
        }
        value
    }

    #[inline(always)]
    pub(super) fn shape_values<L: Lane, const N: usize>(&self, columns: &[[L; N]]) -> [i32; N] {
        if self.style == Style::Survive {
            survival(columns)
        } else {
            tidiness(columns, &self.weights)
        }
    }
}

/// Rows, in 20ths of the well's height. The cap keeps any weight of them within an integer.
#[inline(always)]
pub(super) fn twentieths(rows: i32, rules: &Ruleset) -> i32 {
    (rows * 20 / i32::from(rules.well.height)).min(1000)
}

/// The board after a T has been spun into each slot that it has, and what those are worth.
#[inline(always)]
fn with_slots_used(grid: &Grid, weights: &Weights) -> Option<(Grid, i32)> {
    let tall = if weights.triple_slot == 0 {
        None
    } else {
        tall_slot(grid)
    };
    let (after, worth) = match tall {
        Some((after, lines)) => (after, weights.triple_slot / if lines == 3 { 1 } else { 3 }),
        None => {
            let (after, lines) = best_slot(grid)?;
            (
                after,
                [weights.empty_slot, weights.single_slot, weights.double_slot][lines as usize],
            )
        }
    };
    match if weights.second_slot == 0 {
        None
    } else {
        best_slot(&after)
    } {
        Some((after_both, 2)) => Some((after_both, worth + weights.second_slot)),
        _ => Some((after, worth)),
    }
}
