//! The locked cells and their colours.

use bevy::ecs::prelude::*;

use crate::grid::{Cell, Grid, MAX_COLUMNS, MAX_ROWS, Place, Shape, rows_of};

/// Which colour a cell has: the index of its piece, or of the ruleset's random colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Paint(pub u8);

impl Paint {
    pub const GARBAGE: Self = Self(u8::MAX);
}

#[derive(Component, Clone, PartialEq, Eq)]
pub(crate) struct Board {
    grid: Grid,
    /// By row, then column; it means something only where the grid is filled.
    paints: [[Paint; MAX_COLUMNS]; MAX_ROWS],
    /// How many rows at the bottom came in as garbage.
    pub garbage_rows: u8,
}

impl Board {
    pub fn new(grid: Grid) -> Self {
        Self { grid, paints: [[Paint::GARBAGE; MAX_COLUMNS]; MAX_ROWS], garbage_rows: 0 }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn cells(&self) -> impl Iterator<Item = (Cell, Paint)> + '_ {
        let columns = self.grid.columns().iter().enumerate();
        columns.flat_map(move |(x, &rows)| rows_of(rows).map(move |y| ((x as i8, y), self.paints[y as usize][x])))
    }

    /// Rows from the top of the stack down, with `X` for a cell and `.` for a gap.
    pub fn drawn(&self) -> Vec<String> {
        let row = |y: i8| (0..self.grid.width()).map(|x| if self.grid.blocked((x, y)) { 'X' } else { '.' }).collect();
        (0..self.grid.stack_height()).rev().map(row).collect()
    }

    pub fn set(&mut self, cell: Cell, paint: Option<Paint>) {
        if self.grid.contains(cell) {
            self.grid.set(cell, paint.is_some());
            self.paints[cell.1 as usize][cell.0 as usize] = paint.unwrap_or(Paint::GARBAGE);
        }
    }

    pub(super) fn stamp(&mut self, shape: &Shape, at: Place, paint: Paint) {
        shape.cells_at(at).for_each(|cell| self.set(cell, Some(paint)));
    }

    pub(super) fn remove_rows(&mut self, mask: u64) {
        self.grid.remove_rows(mask);
        for (removed, row) in rows_of(mask).enumerate() {
            let row = row as usize - removed;
            self.paints.copy_within(row + 1.., row);
            self.garbage_rows -= u8::from(row < self.garbage_rows.into());
        }
    }

    /// Pushes in a row of garbage. Returns false, and does nothing, if a cell would leave by the ceiling.
    pub(super) fn raise(&mut self, hole: i8) -> bool {
        if self.grid.stack_height() == self.grid.rows() || self.garbage_rows as i8 == self.grid.rows() {
            return false;
        }
        self.grid.raise(hole);
        self.paints.copy_within(..MAX_ROWS - 1, 1);
        self.paints[0] = [Paint::GARBAGE; MAX_COLUMNS];
        self.garbage_rows += 1;
        true
    }
}

impl std::fmt::Debug for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.drawn()).finish()
    }
}
