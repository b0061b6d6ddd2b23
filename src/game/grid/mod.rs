//! The geometry of the game: filled cells, shapes, turns, and where a piece can go.

mod bits;
mod lanes;
mod piece;
mod plain_flood;
mod reach;
mod shape;
mod simd;

pub use bits::{
    Grid, MAX_COLUMNS, MAX_ROWS, height_of, landing_row, lowest, rows_of, without_rows,
};
pub use lanes::MAX_TURN_REACH;
pub use piece::{LazyMoves, Piece, PieceId};
pub use reach::{Reach, perft};
pub use shape::Kicks;
pub use shape::NARROW;
pub use shape::{Cell, Facing, Place, Shape, Turn};
