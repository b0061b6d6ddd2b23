//! A small picture of a playfield. In a crowd it stands for each of those that are not played again.

use bevy::ecs::component::Component;
use serde::{Deserialize, Serialize};

use crate::game::{
    grid::Cell,
    replay::{Game, Track},
    rules::Ticks,
    sim::{FieldView, bare_world},
};

/// A window plays every playfield of a round that has no more seats than this.
const MOST_SEATS_PLAYED: usize = 16;

pub fn is_crowd(seats: usize) -> bool {
    seats > MOST_SEATS_PLAYED
}

#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Glimpse {
    /// A bit for each cell, row by row from the floor to the top of the stack.
    cells: Vec<u8>,
    pub lines: u32,
    /// Rows of garbage that are waiting.
    pub incoming: u8,
}

impl Glimpse {
    pub fn of(field: &FieldView) -> Self {
        let grid = field.board.grid();
        let width = grid.width() as usize;
        let count = width * grid.stack_height() as usize;
        let mut cells = vec![0; count.div_ceil(8)];
        for index in 0..count {
            let is_filled = grid.blocked(((index % width) as i8, (index / width) as i8));
            cells[index / 8] |= u8::from(is_filled) << (index % 8);
        }
        Self {
            cells,
            lines: field.score.lines,
            incoming: field.incoming.rows().try_into().unwrap_or(u8::MAX),
        }
    }

    /// A recorded game's, once a second and at its end.
    pub fn throughout(track: &Track) -> Vec<(Ticks, Self)> {
        let mut world = bare_world();
        let game = Game::load(&mut world, track).without_keyframes(&mut world);
        let second = track.setup.rules.rate().tick_at(1);
        let mut glimpses = vec![(Ticks::ZERO, Self::of(&game.view(&world)))];
        while game.now(&world) < track.summary.ticks && game.view(&world).ending().is_none() {
            let next = (game.now(&world) + second).min(track.summary.ticks);
            game.seek(&mut world, next);
            glimpses.push((game.now(&world), Self::of(&game.view(&world))));
        }
        glimpses
    }

    /// In a well of this width. The cell must be inside it.
    pub fn is_filled(&self, (x, y): Cell, width: u8) -> bool {
        let index = y as usize * usize::from(width) + x as usize;
        self.cells
            .get(index / 8)
            .is_some_and(|byte| byte >> (index % 8) & 1 == 1)
    }

    /// The rows of the stack and those that are waiting, in a well of this width.
    pub fn pressure(&self, width: u8) -> usize {
        let top = self.cells.iter().rposition(|&byte| byte != 0);
        let last_cell = top.map(|byte| byte * 8 + self.cells[byte].ilog2() as usize);
        last_cell.map_or(0, |cell| cell / usize::from(width) + 1) + usize::from(self.incoming)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::sim::{Setup, tests::rules};

    #[test]
    fn it_has_the_cells_of_the_board_in_a_few_bytes() {
        let mut world = bare_world();
        let game = Game::start(&mut world, &Setup::new(&rules("dig"), 3));
        let field = game.view(&world);
        let (glimpse, grid) = (Glimpse::of(&field), field.board.grid());
        for cell in (0..10).flat_map(|x| (0..20).map(move |y| (x, y))) {
            assert_eq!(glimpse.is_filled(cell, 10), grid.blocked(cell), "{cell:?}");
        }
        assert!(grid.stack_height() > 0 && glimpse.cells.len() < 20);
        assert_eq!(glimpse.pressure(10), grid.stack_height() as usize);
    }
}
