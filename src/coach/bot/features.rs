//! What a player counts in a stack, and what that is worth. It is most of a bot's work.
//!
//! Each function weighs `N` stacks side by side. Its inner loops go over the stacks, with a fixed length and no
//! branch, so each becomes a few vector instructions. All of it is inlined into the search, which is compiled for each
//! kind of processor.

use std::ops::{Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, Mul, Not, Shr, Sub};

use super::Weights;

/// The most cells over a hole, and the most rows beside the well, that count.
const MOST_ROWS: u32 = 6;

/// A column's cells as bits, or a count of cells. The smaller the integer, the more of them a vector holds.
pub(super) trait Lane:
    Copy
    + Ord
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitAndAssign
    + BitOr<Output = Self>
    + BitOrAssign
    + Shr<u32, Output = Self>
    + Add<Output = Self>
    + AddAssign
    + Sub<Output = Self>
    + Mul<Output = Self>
{
    const NONE: Self;

    fn of(count: u32) -> Self;

    fn to_count(self) -> i32;

    fn ones(self) -> Self;

    /// Every row up to the top cell.
    fn up_to_top(self) -> Self;

    /// Every row under the bottom cell.
    fn under_bottom(self) -> Self;
}

macro_rules! lane {
    ($integer:ty, |$column:ident| $up_to_top:expr) => {
        impl Lane for $integer {
            const NONE: Self = 0;

            #[inline(always)]
            fn of(count: u32) -> Self {
                count as Self
            }

            #[inline(always)]
            fn to_count(self) -> i32 {
                self as i32
            }

            #[inline(always)]
            fn ones(self) -> Self {
                self.count_ones() as Self
            }

            #[inline(always)]
            fn up_to_top(self) -> Self {
                let $column = self;
                $up_to_top
            }

            #[inline(always)]
            fn under_bottom(self) -> Self {
                self.wrapping_sub(1) & !self
            }
        }
    };
}

lane!(u64, |column| u64::MAX.unbounded_shr(column.leading_zeros()));
// Few processors can count the zeros in a vector.
lane!(u16, |column| {
    let two = column | column >> 1;
    let four = two | two >> 2;
    let eight = four | four >> 4;
    eight | eight >> 8
});

/// What both kinds of player count.
struct Flaws<L, const N: usize> {
    holes: [L; N],
    /// Runs of holes in a column.
    covers: [L; N],
    rows_with_holes: [L; N],
    /// Empty cells with a filled one to their left.
    gaps: [L; N],
}

impl<L: Lane, const N: usize> Flaws<L, N> {
    const NONE: Self = Self {
        holes: [L::NONE; N],
        covers: [L::NONE; N],
        rows_with_holes: [L::NONE; N],
        gaps: [L::NONE; N],
    };

    /// Counts one more column of a stack, and returns its holes.
    #[inline(always)]
    fn add(&mut self, stack: usize, left: L, column: L) -> L {
        let holes = column.up_to_top() & !column;
        self.holes[stack] += holes.ones();
        self.covers[stack] += (holes & column >> 1).ones();
        self.rows_with_holes[stack] |= holes;
        self.gaps[stack] += (left & !column).ones();
        holes
    }

    /// Changes between filled and empty along the rows, less the two that an empty row has.
    #[inline(always)]
    fn transitions(&self, stack: usize, first_column: L) -> i32 {
        // A row changes to empty as often as it changes back, and does so at the wall unless its first cell is filled.
        2 * (self.gaps[stack].to_count() - first_column.ones().to_count())
    }
}

/// The features of the BCTS player, with its published weights times ten.
#[inline(always)]
pub(super) fn survival<L: Lane, const N: usize>(columns: &[[L; N]]) -> [i32; N] {
    let wall = [!L::NONE; N];
    let mut flaws = Flaws::<L, N>::NONE;
    let mut over_holes = [L::NONE; N];
    let mut well_cells = [L::NONE; N];
    for (x, column) in columns.iter().enumerate() {
        let left = columns[x.saturating_sub(1)];
        let left_side = if x == 0 { wall } else { left };
        let right_side = *columns.get(x + 1).unwrap_or(&wall);
        let mut wells = [L::NONE; N];
        let mut any_well = L::NONE;
        for stack in 0..N {
            let own = column[stack];
            let holes = flaws.add(stack, left[stack], own);
            over_holes[stack] += (own & !holes.under_bottom()).ones();
            wells[stack] = left_side[stack] & right_side[stack] & !own;
            any_well |= wells[stack];
        }
        // A well's top cell counts once, the next twice, and so on.
        while any_well != L::NONE {
            any_well = L::NONE;
            for stack in 0..N {
                well_cells[stack] += wells[stack].ones();
                wells[stack] &= wells[stack] >> 1;
                any_well |= wells[stack];
            }
        }
    }
    let mut values = [0; N];
    for stack in 0..N {
        values[stack] = -131 * flaws.holes[stack].to_count()
            - 2 * 198 * flaws.covers[stack].to_count()
            - 240 * flaws.rows_with_holes[stack].ones().to_count()
            - 92 * flaws.transitions(stack, columns[0][stack])
            - 16 * over_holes[stack].to_count()
            - 105 * well_cells[stack].to_count();
    }
    values
}

/// Likes a flat, clean stack with one well.
#[inline(always)]
pub(super) fn tidiness<L: Lane, const N: usize>(columns: &[[L; N]], weights: &Weights) -> [i32; N] {
    let most_rows = L::of(MOST_ROWS);
    let mut flaws = Flaws::<L, N>::NONE;
    let mut depth = [L::NONE; N];
    // The first of the lowest columns, and the rows up to its top.
    let mut well = [L::NONE; N];
    let mut well_floor = [!L::NONE; N];
    for (x, column) in columns.iter().enumerate() {
        let left = columns[x.saturating_sub(1)];
        for stack in 0..N {
            let own = column[stack];
            let holes = flaws.add(stack, left[stack], own);
            let most = choose(holes == L::NONE, L::NONE, most_rows);
            depth[stack] += (own & !holes.up_to_top()).ones().min(most);
            let is_lower = own.up_to_top() < well_floor[stack];
            well[stack] = choose(is_lower, L::of(x as u32), well[stack]);
            well_floor[stack] &= own.up_to_top();
        }
    }

    let mut left_heights = [L::NONE; N];
    for stack in 0..N {
        let first = choose(well[stack] == L::NONE, columns[1][stack], columns[0][stack]);
        left_heights[stack] = first.up_to_top().ones();
    }
    let mut steps = [L::NONE; N];
    let mut steps_squared = [L::NONE; N];
    let mut beside_well = [!L::NONE; N];
    for (x, column) in columns.iter().enumerate() {
        for stack in 0..N {
            let is_well = well[stack] == L::of(x as u32);
            let left = left_heights[stack];
            let height = choose(is_well, left, column[stack].up_to_top().ones());
            let step = height.max(left) - height.min(left);
            steps[stack] += step;
            steps_squared[stack] += step * step;
            left_heights[stack] = height;
            beside_well[stack] &= choose(is_well, !L::NONE, column[stack]);
        }
    }

    let last = L::of(columns.len() as u32 - 1);
    let mut values = [0; N];
    for stack in 0..N {
        let unready = !(beside_well[stack] | well_floor[stack]);
        let ready = unready.under_bottom() & !well_floor[stack];
        let to_wall = well[stack].min(last - well[stack]).to_count();
        values[stack] = weights.ready_row * ready.ones().min(most_rows).to_count()
            + weights.well_at_wall * i32::from(to_wall == 0)
            + weights.well_by_wall * i32::from(to_wall == 1)
            - weights.hole * flaws.holes[stack].to_count()
            - weights.cover * flaws.covers[stack].to_count()
            - weights.row_with_hole * flaws.rows_with_holes[stack].ones().to_count()
            - weights.transition * flaws.transitions(stack, columns[0][stack])
            - weights.depth * depth[stack].to_count()
            - weights.step * steps[stack].to_count()
            - weights.step_squared * steps_squared[stack].to_count();
    }
    values
}

/// An `if` with both sides worked out, which leaves the compiler nothing to branch for.
#[inline(always)]
fn choose<L: Lane>(condition: bool, if_so: L, if_not: L) -> L {
    if condition { if_so } else { if_not }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{
        grid::NARROW,
        sim::{Random, Stream},
    };

    /// A well two deep at the wall, and beside it a hole under two cells.
    fn flawed(width: usize) -> Vec<[u64; 1]> {
        let mut columns = vec![[0b11]; width];
        columns[0] = [0];
        columns[2] = [0b110];
        columns
    }

    #[test]
    fn each_feature_is_counted_in_a_well_of_any_width() {
        for width in [5, 10, 16, 17, 32] {
            assert_eq!(survival(&vec![[0_u64]; width]), [0]);
            let transitions = 4;
            let well_cells = 2 + 1 + 1;
            let cost = 92 * transitions + 131 + 2 * 198 + 16 * 2 + 240 + 105 * well_cells;
            assert_eq!(survival(&flawed(width)), [-cost]);

            let weights = Weights {
                well_at_wall: 1000,
                ..Weights::default()
            };
            let hole = weights.hole + weights.cover + weights.row_with_hole + 2 * weights.depth;
            let steps = 2 * (weights.step + weights.step_squared);
            let cost = hole + steps + transitions * weights.transition;
            assert_eq!(tidiness(&flawed(width), &weights), [1000 - cost]);
        }
    }

    #[test]
    fn a_low_stack_is_worth_the_same_in_small_lanes_and_beside_others() {
        let mut random = Random::new(1, Stream::Player);
        let weights = Weights::default();
        for width in (4..=NARROW).cycle().take(1000) {
            let mut column = || {
                let choices = [
                    0,
                    0xffff,
                    0xaaaa,
                    random.below(1 << 16),
                    random.below(1 << 5),
                ];
                choices[random.index(choices.len())] as u16
            };
            let both: Vec<[u16; 2]> = (0..width).map(|_| [column(), column()]).collect();
            for stack in 0..2 {
                let alone: Vec<[u64; 1]> = both.iter().map(|own| [own[stack].into()]).collect();
                assert_eq!(survival(&both)[stack], survival(&alone)[0]);
                assert_eq!(
                    tidiness(&both, &weights)[stack],
                    tidiness(&alone, &weights)[0]
                );
            }
        }
    }
}
