//! The locked cells, with their colours and kinds.

use bevy::ecs::prelude::*;

use super::Clear;
use crate::grid::{Cell, Grid, MAX_COLUMNS, MAX_ROWS, Place, Shape, rows_of};

/// Which colour a cell has: the index of its piece, or of the ruleset's random colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Paint(pub u8);

impl Paint {
    pub const GARBAGE: Self = Self(u8::MAX);
}

/// What the rules take a cell for. Its colour never counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellKind {
    /// Part of a piece.
    Placed,
    Garbage,
}

/// What fills a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tile {
    pub paint: Paint,
    pub kind: CellKind,
}

impl Tile {
    pub const GARBAGE: Self = Self { paint: Paint::GARBAGE, kind: CellKind::Garbage };

    pub fn placed(paint: Paint) -> Self {
        Self { paint, kind: CellKind::Placed }
    }
}

#[derive(Component, Clone, PartialEq, Eq)]
pub(crate) struct Board {
    grid: Grid,
    /// By row, then column; it means something only where the grid is filled.
    tiles: [[Tile; MAX_COLUMNS]; MAX_ROWS],
    /// How many rows at the bottom came in as garbage.
    pub garbage_rows: u8,
}

impl Board {
    pub fn new(grid: Grid) -> Self {
        Self { grid, tiles: [[Tile::GARBAGE; MAX_COLUMNS]; MAX_ROWS], garbage_rows: 0 }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn cells(&self) -> impl Iterator<Item = (Cell, Tile)> + '_ {
        let columns = self.grid.columns().iter().enumerate();
        columns.flat_map(move |(x, &rows)| rows_of(rows).map(move |y| ((x as i8, y), self.tiles[y as usize][x])))
    }

    /// Rows from the top of the stack down, with `X` for a cell and `.` for a gap.
    pub fn drawn(&self) -> Vec<String> {
        let row = |y: i8| (0..self.grid.width()).map(|x| if self.grid.blocked((x, y)) { 'X' } else { '.' }).collect();
        (0..self.grid.stack_height()).rev().map(row).collect()
    }

    pub fn set(&mut self, cell: Cell, tile: Option<Tile>) {
        if self.grid.contains(cell) {
            self.grid.set(cell, tile.is_some());
            self.tiles[cell.1 as usize][cell.0 as usize] = tile.unwrap_or(Tile::GARBAGE);
        }
    }

    pub(super) fn stamp(&mut self, shape: &Shape, at: Place, paint: Paint) {
        shape.cells_at(at).for_each(|cell| self.set(cell, Some(Tile::placed(paint))));
    }

    /// Takes out the rows that are full, if any are.
    pub(super) fn clear_full_rows(&mut self) -> Option<Clear> {
        let rows = Some(self.grid.full_rows()).filter(|&rows| rows != 0)?;
        let has_garbage = |row: &i8| {
            self.tiles[*row as usize][..self.grid.width() as usize].iter().any(|tile| tile.kind == CellKind::Garbage)
        };
        let garbage_lines = rows_of(rows).filter(has_garbage).count() as u8;
        self.remove_rows(rows);
        Some(Clear { rows, garbage_lines })
    }

    fn remove_rows(&mut self, mask: u64) {
        self.grid.remove_rows(mask);
        for (removed, row) in rows_of(mask).enumerate() {
            let row = row as usize - removed;
            self.tiles.copy_within(row + 1.., row);
            self.garbage_rows -= u8::from(row < self.garbage_rows.into());
        }
    }

    /// Pushes in a row of garbage. Returns false, and does nothing, if a cell would leave by the ceiling.
    pub(super) fn raise(&mut self, hole: i8) -> bool {
        if self.grid.stack_height() == self.grid.rows() || self.garbage_rows as i8 == self.grid.rows() {
            return false;
        }
        self.grid.raise(hole);
        self.tiles.copy_within(..MAX_ROWS - 1, 1);
        self.tiles[0] = [Tile::GARBAGE; MAX_COLUMNS];
        self.garbage_rows += 1;
        true
    }
}

impl std::fmt::Debug for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.drawn()).finish()
    }
}
