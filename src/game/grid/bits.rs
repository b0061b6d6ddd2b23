//! Filled cells, as one integer per column. x counts from the left and y from the floor.

use serde::{Deserialize, Serialize};

use super::{Cell, Place, Shape, shape::NARROW};

pub const MAX_COLUMNS: usize = 32;
pub const MAX_ROWS: usize = 64;

/// Empty columns, then as many full ones.
static WALL: [u64; 2 * MAX_COLUMNS] = {
    let mut columns = [0; 2 * MAX_COLUMNS];
    *columns.last_chunk_mut().unwrap() = [u64::MAX; MAX_COLUMNS];
    columns
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
// A vector that straddles two cache lines is slow to read back.
#[repr(C, align(32))]
pub struct Grid {
    columns: [u64; MAX_COLUMNS],
    /// The rows that do not clear, even when full.
    pub stuck_rows: u64,
    width: u8,
    /// The rows of the well and the headroom above it.
    rows: u8,
}

/// The rows whose bits are set, from the floor up.
pub fn rows_of(mut mask: u64) -> impl Iterator<Item = i8> {
    std::iter::from_fn(move || {
        let row = (mask != 0).then(|| mask.trailing_zeros() as i8)?;
        mask &= mask - 1;
        Some(row)
    })
}

#[inline(always)]
pub fn height_of(column: u64) -> i32 {
    (u64::BITS - column.leading_zeros()) as i32
}

/// A mask of the lowest `rows` rows.
pub fn lowest(rows: u32) -> u64 {
    !u64::MAX.unbounded_shl(rows)
}

/// A mask of rows, after those of `gone` have been taken out and the rest have moved down.
pub fn without_rows(mask: u64, gone: u64) -> u64 {
    rows_of(gone)
        .enumerate()
        .fold(mask, |mask, (removed, row)| {
            let below = lowest(row as u32 - removed as u32);
            mask & below | mask >> 1 & !below
        })
}

/// The row that a piece falls to from row `from`, given the rows at which it fits.
pub fn landing_row(free_rows: u64, from: i8) -> i8 {
    (u64::BITS - (!free_rows & lowest(from as u32)).leading_zeros()) as i8
}

impl Grid {
    pub fn new(width: u8, rows: u8) -> Self {
        Self {
            columns: [0; MAX_COLUMNS],
            stuck_rows: 0,
            width,
            rows,
        }
    }

    pub fn width(&self) -> i8 {
        self.width as i8
    }

    pub fn rows(&self) -> i8 {
        self.rows as i8
    }

    #[inline(always)]
    pub fn columns(&self) -> &[u64] {
        &self.columns[..self.width as usize]
    }

    /// Those beyond its width are empty.
    #[inline(always)]
    pub(super) fn narrow_columns(&self) -> &[u64; NARROW] {
        &self.columns.as_chunks().0[0]
    }

    /// Those beyond its width are full.
    #[inline(always)]
    fn walled_columns(&self) -> [u64; NARROW] {
        let walls = &WALL[MAX_COLUMNS - usize::from(self.width)..][..NARROW];
        let mut columns = [0; NARROW];
        for x in 0..NARROW {
            columns[x] = self.columns[x] | walls[x];
        }
        columns
    }

    #[inline(always)]
    pub fn is_narrow(&self) -> bool {
        usize::from(self.width) <= NARROW
    }

    pub fn contains(&self, (x, y): Cell) -> bool {
        (0..self.width()).contains(&x) && (0..self.rows()).contains(&y)
    }

    /// Walls, floor and ceiling count as filled.
    pub fn blocked(&self, (x, y): Cell) -> bool {
        !self.contains((x, y)) || self.columns[x as usize] >> y & 1 == 1
    }

    pub fn set(&mut self, (x, y): Cell, filled: bool) {
        let column = &mut self.columns[x as usize];
        *column = *column & !(1 << y) | u64::from(filled) << y;
    }

    /// Becomes a grid of the same size, without copying the columns that neither has.
    #[inline(always)]
    pub fn go_back_to(&mut self, earlier: &Self) {
        if !self.is_narrow() {
            return *self = *earlier;
        }
        self.columns[..NARROW].copy_from_slice(earlier.narrow_columns());
        self.stuck_rows = earlier.stuck_rows;
    }

    pub fn set_column(&mut self, x: i8, rows: u64) {
        self.columns[x as usize] = rows;
    }

    /// The empty cells that have a filled one somewhere above them.
    pub fn holes(&self) -> u32 {
        self.columns()
            .iter()
            .map(|column| u64::BITS - column.leading_zeros() - column.count_ones())
            .sum()
    }

    /// What must go before the highest of these rows can be cleared.
    #[inline]
    pub fn cells_over_gaps_in_top_of(&self, rows: u64) -> u32 {
        let Some(row) = rows.checked_ilog2() else {
            return 0;
        };
        let from_that_row = self.columns().iter().map(|column| column >> row);
        from_that_row
            .filter(|column| column & 1 == 0)
            .map(u64::count_ones)
            .sum()
    }

    #[inline]
    pub fn fits(&self, shape: &Shape, at: Place) -> bool {
        let inside = at.x >= 0
            && at.y >= 0
            && at.x <= self.width() - shape.width
            && at.y <= self.rows() - shape.height;
        inside
            && shape
                .columns()
                .iter()
                .zip(&self.columns[at.x as usize..])
                .all(|(own, filled)| own << at.y & filled == 0)
    }

    /// The rows at which `shape` fits with its left edge at `x`, which must leave it inside the walls.
    pub fn free_rows(&self, shape: &Shape, x: i8) -> u64 {
        let hits = shape.cells.iter().fold(0, |hits, &(dx, dy)| {
            hits | self.columns[(x + dx) as usize] >> dy
        });
        !hits & lowest((self.rows() - shape.height + 1).max(0) as u32)
    }

    /// `free_rows` for every column at once. There are none where the shape would stick out.
    pub fn find_free_rows(&self, shape: &Shape, free: &mut [u64; MAX_COLUMNS]) {
        let (inside, outside) = free.split_at_mut((self.width() - shape.width + 1).max(0) as usize);
        inside.fill(lowest((self.rows() - shape.height + 1).max(0) as u32));
        outside.fill(0);
        for &(dx, dy) in shape.cells.iter() {
            for (rows, filled) in inside.iter_mut().zip(&self.columns[dx as usize..]) {
                *rows &= !(filled >> dy);
            }
        }
    }

    /// Where `shape` comes to rest if it falls straight down.
    #[inline]
    pub fn landing(&self, shape: &Shape, at: Place) -> Place {
        Place {
            y: landing_row(self.free_rows(shape, at.x), at.y),
            ..at
        }
    }

    #[inline(always)]
    pub fn stamp(&mut self, shape: &Shape, at: Place) {
        if !self.is_narrow() {
            let columns = shape
                .columns()
                .iter()
                .zip(&mut self.columns[at.x as usize..]);
            return columns.for_each(|(own, filled)| *filled |= own << at.y);
        }
        let own = *shape.across_a_narrow_well(at.x);
        for (filled, own) in self.columns[..NARROW].iter_mut().zip(&own) {
            *filled |= own << at.y;
        }
    }

    /// The rows that are full and can clear.
    #[inline(always)]
    pub fn full_rows(&self) -> u64 {
        if !self.is_narrow() {
            return self
                .columns()
                .iter()
                .fold(!self.stuck_rows, |full, column| full & column);
        }
        self.walled_columns()
            .iter()
            .fold(!self.stuck_rows, |full, column| full & column)
    }

    /// The rows that hold at least one cell.
    #[inline(always)]
    pub fn used_rows(&self) -> u64 {
        let union = |columns: &[u64]| columns.iter().fold(0, |used, column| used | column);
        if self.is_narrow() {
            union(self.narrow_columns())
        } else {
            union(&self.columns)
        }
    }

    #[inline(always)]
    pub fn stack_height(&self) -> i8 {
        (u64::BITS - self.used_rows().leading_zeros()) as i8
    }

    /// Takes out the rows of `mask`; what is above them falls.
    #[inline]
    pub fn remove_rows(&mut self, mask: u64) {
        for (removed, row) in rows_of(mask).enumerate() {
            let below = lowest(row as u32 - removed as u32);
            for column in &mut self.columns[..self.width as usize] {
                *column = *column & below | *column >> 1 & !below;
            }
        }
        if self.stuck_rows != 0 {
            self.stuck_rows = without_rows(self.stuck_rows, mask);
        }
    }

    /// Stamps a piece and clears the rows that it fills, which it returns.
    #[inline(always)]
    pub fn place(&mut self, shape: &Shape, at: Place) -> u64 {
        self.stamp(shape, at);
        let full = self.full_rows();
        if full != 0 {
            self.remove_rows(full);
        }
        full
    }

    /// Makes an empty row at `row`, and moves up what was there and above. The top row is lost.
    pub fn open_row(&mut self, row: i8) {
        let below = lowest(row as u32);
        let inside = lowest(self.rows.into());
        for column in self.columns[..self.width as usize]
            .iter_mut()
            .chain([&mut self.stuck_rows])
        {
            *column = (*column & below | (*column & !below) << 1) & inside;
        }
    }

    /// How many of its filled cells are empty in `other`.
    pub fn count_outside(&self, other: &Self) -> u32 {
        self.columns()
            .iter()
            .zip(other.columns())
            .map(|(own, others)| (own & !others).count_ones())
            .sum()
    }
}
