//! Loose groups of cells falling, a row at a time.

use super::{Board, Tile};
use crate::{grid::Cell, rules::Groups};

impl Board {
    /// From the floor up, each group with nothing else under it falls one row. Returns whether any did.
    pub fn loosen(&mut self, groups: Groups) -> bool {
        let mut has_moved = false;
        for group in self.groups(groups) {
            let is_free = |&(x, y): &Cell| !self.grid.blocked((x, y - 1)) || group.contains(&(x, y - 1));
            let tiles: Vec<Tile> = group.iter().filter_map(|&cell| self.tile(cell)).collect();
            if group.iter().all(is_free) && !tiles.iter().any(|tile| tile.kind.sticks()) {
                group.iter().for_each(|&cell| self.set(cell, None));
                group.iter().zip(tiles).for_each(|(&(x, y), tile)| self.set((x, y - 1), Some(tile)));
                has_moved = true;
            }
        }
        has_moved
    }

    /// By their lowest cells.
    fn groups(&self, groups: Groups) -> Vec<Vec<Cell>> {
        let (mut left, mut found) = (self.grid, Vec::new());
        for first in (0..self.grid.stack_height()).flat_map(|y| (0..self.grid.width()).map(move |x| (x, y))) {
            let (mut group, mut waiting) = (Vec::new(), vec![first]);
            while let Some((x, y)) = waiting.pop() {
                if left.blocked((x, y)) {
                    left.set((x, y), false);
                    group.push((x, y));
                    let neighbours = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
                    waiting.extend(neighbours.into_iter().filter(|&other| self.are_joined((x, y), other, groups)));
                }
            }
            found.extend((!group.is_empty()).then_some(group));
        }
        found
    }

    fn are_joined(&self, one: Cell, other: Cell, groups: Groups) -> bool {
        let Some((first, second)) = self.tile(one.min(other)).zip(self.tile(one.max(other))) else { return false };
        match groups {
            Groups::ByColour => first.paint == second.paint,
            Groups::ByPiece => self.are_one_piece(one, other),
        }
    }
}
