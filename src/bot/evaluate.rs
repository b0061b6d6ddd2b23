//! How good a board is. A hole costs about `HOLE` in any style.

use multiversion::multiversion;

use super::Style;
use crate::{grid::Grid, sim::Spin};

pub(super) const HOLE: i32 = 800;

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
    pub attack: u8,
    /// The stack's height with the garbage that is coming, in 20ths of the well.
    pub danger: i32,
}

impl Style {
    pub(super) fn reward(self, placed: Placed) -> i32 {
        match self {
            Self::Survive => -63 * placed.landing + 66 * (placed.lines * placed.eroded) as i32,
            Self::Tidy => 100 * placed.lines as i32,
            Self::Attack => {
                let is_difficult = placed.lines >= 4 || placed.spin == Spin::Full;
                let burn = if placed.lines == 0 || is_difficult { 0 } else { (13 - placed.danger).clamp(0, 7) * 45 };
                let wasted = i32::from(placed.could_spin && !(is_difficult && placed.lines > 0)) * 150;
                i32::from(placed.attack.min(8)) * 230 - burn - wasted
            }
        }
    }

    /// `height` is the well's, and `incoming` the rows of garbage on their way.
    pub(super) fn value(self, grid: &Grid, height: i8, incoming: u32, wants_slots: bool) -> i32 {
        match self {
            Self::Survive => survival_value(grid),
            Self::Attack | Self::Tidy => attack_value(grid, height.into(), incoming as i32, wants_slots),
        }
    }
}

fn height_of(column: u64) -> i32 {
    (u64::BITS - column.leading_zeros()) as i32
}

fn up_to_top(column: u64) -> u64 {
    u64::MAX.unbounded_shr(column.leading_zeros())
}

/// Changes between filled and empty along the rows of the stack, less the two that an empty row has.
#[inline(always)]
fn row_transitions(grid: &Grid) -> i32 {
    let stack = up_to_top(grid.used_rows());
    let (changes, last) = grid
        .columns()
        .iter()
        .fold((0, stack), |(changes, left), &column| (changes + (left ^ column).count_ones(), column));
    (changes + (last ^ stack).count_ones()) as i32 - 2 * stack.count_ones() as i32
}

/// The features of the BCTS player, with its published weights times ten.
// The baseline x86-64 has no instruction that counts bits.
#[multiversion(targets("x86_64+popcnt+lzcnt+bmi1"))]
fn survival_value(grid: &Grid) -> i32 {
    let columns = grid.columns();
    let (mut cost, mut rows_with_holes) = (92 * row_transitions(grid), 0);
    for (x, &column) in columns.iter().enumerate() {
        let holes = up_to_top(column) & !column;
        if holes != 0 {
            let covers = holes & column >> 1;
            let depth = (column >> holes.trailing_zeros()).count_ones();
            cost += (131 * holes.count_ones() + 2 * 198 * covers.count_ones() + 16 * depth) as i32;
            rows_with_holes |= holes;
        }
        let side = |x: usize| columns.get(x).copied().unwrap_or(u64::MAX);
        let mut well = side(x.wrapping_sub(1)) & side(x + 1) & !column;
        while well != 0 {
            cost += 105 * well.count_ones() as i32;
            well &= well >> 1;
        }
    }
    -cost - 240 * rows_with_holes.count_ones() as i32
}

/// Keeps a flat, clean stack with one well, and likes slots that a T can be spun into.
fn attack_value(grid: &Grid, well_height: i32, incoming: i32, wants_slots: bool) -> i32 {
    let slot = if wants_slots { best_slot(grid) } else { None };
    let (grid, mut value) = match &slot {
        Some((filled, lines)) => (filled, [60, 200, 620][*lines as usize]),
        None => (grid, 0),
    };
    let columns = grid.columns();
    let well = (0..columns.len()).min_by_key(|&x| height_of(columns[x])).unwrap_or(0);
    let (mut previous, mut beside_well, mut rows_with_holes) = (None, u64::MAX, 0);
    for (x, &column) in columns.iter().enumerate() {
        let holes = up_to_top(column) & !column;
        if holes != 0 {
            let covering = (column >> (height_of(holes) - 1)).count_ones().min(6);
            value -= (130 * holes.count_ones() + 220 * (holes & column >> 1).count_ones() + 40 * covering) as i32;
            rows_with_holes |= holes;
        }
        if x != well {
            let step = previous.replace(height_of(column)).map_or(0, |left: i32| (left - height_of(column)).abs());
            value -= 22 * step + 7 * step * step;
            beside_well &= column;
        }
    }
    let ready_rows = beside_well.unbounded_shr(height_of(columns[well]) as u32).trailing_ones().min(6) as i32;
    let top = (i32::from(grid.stack_height()) + incoming) * 20 / well_height;
    value += 60 * ready_rows - 130 * rows_with_holes.count_ones() as i32 - 14 * row_transitions(grid);
    value - 28 * top - 130 * (top - 10).max(0) - 500 * (top - 15).max(0)
}

/// The board after a downward T has been spun into its best slot, and the lines that this clears.
pub(crate) fn best_slot(grid: &Grid) -> Option<(Grid, u32)> {
    let mut best: Option<(Grid, u32)> = None;
    for (x, three) in grid.columns().windows(3).enumerate() {
        let (left, middle, right) = (three[0], three[1], three[2]);
        let y = height_of(left).min(height_of(right)) - 1;
        if y < height_of(middle) || y + 3 >= grid.rows().into() {
            continue;
        }
        if let (0b101, 0b001) | (0b001, 0b101) = (left >> y & 0b111, right >> y & 0b111) {
            let (mut filled, x, y) = (*grid, x as i8, y as i8);
            [(x + 1, y), (x, y + 1), (x + 1, y + 1), (x + 2, y + 1)]
                .into_iter()
                .for_each(|cell| filled.set(cell, true));
            let full = filled.full_rows();
            let lines = full.count_ones().min(2);
            filled.remove_rows(full);
            if best.as_ref().is_none_or(|(_, most)| lines > *most) {
                best = Some((if lines > 0 { filled } else { *grid }, lines));
            }
        }
    }
    best
}
