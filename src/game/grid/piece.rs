//! Pieces, ready to move. Every shape is cut to its tight bounding box, and the pivot of a turn is
//! folded into its kicks, so one mechanism serves every rotation system.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::{
    Grid,
    shape::{Cell, Facing, Kicks, Place, Shape, Turn},
    simd::{Geometry, Moves},
};

/// An index into a ruleset's pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PieceId(pub u8);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub name: String,
    pub shapes: [Shape; 4],
    /// By facing, then by turn. A turn that the rules forbid has no tests.
    pub kicks: [[Kicks; 3]; 4],
    /// Where the piece appears, in each facing.
    pub spawns: [Place; 4],
    /// The side of the square that it was drawn in, and its centre cell in that square.
    pub box_size: i8,
    pub centre: Cell,
    /// The most rows by which a turn can move its tight box, up or down.
    pub kick_height: i8,
    /// For each facing, the first facing that has the same cells.
    pub twins: [Facing; 4],
    /// The side of each cell that it was drawn with.
    pub scale: i8,
    /// The columns of one shift; 0 if it cannot be shifted.
    pub stride: i8,
    pub moves: LazyMoves,
}

/// A piece's tables for the quick search. They are large, and most rules that are loaded are never searched.
#[derive(Clone, Debug)]
pub struct LazyMoves {
    well_width: i8,
    compiled: OnceLock<Option<Arc<Moves>>>,
}

impl LazyMoves {
    pub fn new(well_width: i8) -> Self {
        Self {
            well_width,
            compiled: OnceLock::new(),
        }
    }
}

impl PartialEq for LazyMoves {
    fn eq(&self, other: &Self) -> bool {
        self.well_width == other.well_width
    }
}

impl Eq for LazyMoves {}

impl Piece {
    /// `None` if the quick search cannot serve it.
    #[inline]
    pub(super) fn moves(&self) -> Option<&Moves> {
        let compile = || {
            let geometry = Geometry {
                shapes: &self.shapes,
                kicks: &self.kicks,
                twins: self.twins,
                stride: self.stride,
            };
            Moves::compile(&geometry, self.moves.well_width).map(Arc::new)
        };
        self.moves.compiled.get_or_init(compile).as_deref()
    }

    pub fn shape(&self, facing: Facing) -> &Shape {
        &self.shapes[facing as usize]
    }

    #[inline]
    pub fn fits(&self, grid: &Grid, at: Place) -> bool {
        grid.fits(self.shape(at.facing), at)
    }

    #[inline]
    pub fn rests(&self, grid: &Grid, at: Place) -> bool {
        !self.fits(grid, at.moved(0, -1))
    }

    /// Where one shift ends. `direction` is -1 or 1.
    #[inline]
    pub fn shift(&self, grid: &Grid, from: Place, direction: i8) -> Option<Place> {
        Some(from.moved(direction * self.stride, 0)).filter(|&to| to != from && self.fits(grid, to))
    }

    pub fn is_wedged(&self, grid: &Grid, at: Place) -> bool {
        [(0, 1), (-1, 0), (1, 0), (0, -1)]
            .iter()
            .all(|&(dx, dy)| !self.fits(grid, at.moved(dx, dy)))
    }

    #[inline]
    pub fn landing(&self, grid: &Grid, at: Place) -> Place {
        grid.landing(self.shape(at.facing), at)
    }

    pub fn cells(&self, at: Place) -> impl Iterator<Item = Cell> + '_ {
        self.shape(at.facing).cells_at(at)
    }

    pub fn centre_at(&self, at: Place) -> Cell {
        let inset = self.shape(at.facing).inset;
        (
            at.x - inset.0 + self.centre.0,
            at.y - inset.1 + self.centre.1,
        )
    }

    /// The one name shared by all places that cover the same cells.
    pub fn canonical(&self, at: Place) -> Place {
        Place {
            facing: self.twins[at.facing as usize],
            ..at
        }
    }

    pub fn kicks(&self, from: Facing, turn: Turn) -> &Kicks {
        &self.kicks[from as usize][turn as usize]
    }

    /// Where a turn ends, and the index of the kick that fitted.
    #[inline]
    pub fn turn(&self, grid: &Grid, from: Place, turn: Turn) -> Option<(Place, u8)> {
        let kicks = self.kicks(from.facing, turn);
        let unkicked = Place {
            facing: from.facing.turned(turn),
            ..from.moved(kicks.pivot.0, kicks.pivot.1)
        };
        if let Some(column) = kicks.refusing_column
            && self
                .cells(unkicked)
                .find(|&cell| grid.blocked(cell))
                .is_some_and(|(x, _)| x == unkicked.x + column)
        {
            return None;
        }
        let tests = kicks.tests.iter().map(|&(dx, dy)| unkicked.moved(dx, dy));
        tests.zip(0..).find(|&(to, _)| self.fits(grid, to))
    }

    /// Each place that `turn` tries, in order, with the first cell that is in its way.
    pub fn trials(&self, grid: &Grid, from: Place, turn: Turn) -> Vec<(Place, Option<Cell>)> {
        let kicks = self.kicks(from.facing, turn);
        let unkicked = Place {
            facing: from.facing.turned(turn),
            ..from.moved(kicks.pivot.0, kicks.pivot.1)
        };
        let in_the_way = |at: Place| self.cells(at).find(|&cell| grid.blocked(cell));
        let is_refused = in_the_way(unkicked)
            .is_some_and(|(x, _)| kicks.refusing_column == Some(x - unkicked.x));
        let failed = if is_refused { 1 } else { kicks.tests.len() };
        let tried = self
            .turn(grid, from, turn)
            .map_or(failed, |(_, kick)| usize::from(kick) + 1);
        kicks
            .tests
            .iter()
            .take(tried)
            .map(|&(dx, dy)| unkicked.moved(dx, dy))
            .map(|at| (at, in_the_way(at)))
            .collect()
    }
}
