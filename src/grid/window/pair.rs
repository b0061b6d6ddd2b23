//! What a search needs of a vector: two opposite facings, each of 16 columns of 16 rows.

use std::ops::{BitAnd, BitOr};

use super::SIDE;

/// A pair in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Columns(pub [[u16; SIDE]; 2]);

impl Columns {
    /// From each half and column.
    pub fn of(value: impl Fn(usize, usize) -> u16) -> Self {
        Self(std::array::from_fn(|half| std::array::from_fn(|x| value(half, x))))
    }
}

/// A move for each half of a pair, laid out as the instructions want it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shift {
    /// The lane of the pair that each lane is taken from.
    pub lanes: Columns,
    /// The same, as the two bytes of a lane within its half.
    pub bytes: Columns,
    /// From 0 to 15.
    pub rows: Columns,
    /// Two to the power of `rows`.
    pub factors: Columns,
}

impl Shift {
    /// `by` is columns to the right, and a count of rows.
    pub fn new(by: [(i8, i8); 2]) -> Self {
        let wrapped = |place: i8| place.rem_euclid(SIDE as i8) as u16;
        let source = |half: usize, x: usize| wrapped(x as i8 - by[half].0);
        Self {
            lanes: Columns::of(|half, x| (half * SIDE) as u16 + source(half, x)),
            bytes: Columns::of(|half, x| 0x0202 * source(half, x) + 0x0100),
            rows: Columns::of(|half, _| wrapped(by[half].1)),
            factors: Columns::of(|half, _| 1 << wrapped(by[half].1)),
        }
    }
}

/// One exists only on a processor that has its instructions, since making one takes a `Proof`.
pub(super) trait Pair: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    type Proof: Copy;

    fn load(proof: Self::Proof, columns: &Columns) -> Self;
    /// The 16 rows from `base` up, in both halves.
    fn cut(proof: Self::Proof, columns: &[u64; SIDE], base: u32) -> Self;
    fn store(self) -> Columns;
    fn without(self, other: Self) -> Self;
    fn any(self) -> bool;
    /// Exchanges the halves.
    fn swapped(self) -> Self;
    fn raised(self) -> Self;
    fn lowered(self, rows: u32) -> Self;
    /// Takes only the columns of `shift`.
    fn slid(self, shift: &Shift) -> Self;
    /// Moves down by the rows of `shift`; the lowest are lost.
    fn sunk(self, shift: &Shift) -> Self;
    /// Moves up by the rows of `shift`; the highest come in below.
    fn rolled(self, shift: &Shift) -> Self;

    #[inline(always)]
    fn count(self) -> u32 {
        let (columns, mut count) = (self.store(), 0);
        for four in columns.0.as_flattened().as_chunks::<4>().0 {
            count += four.iter().rev().fold(0, |bits, &rows| bits << SIDE | u64::from(rows)).count_ones();
        }
        count
    }
}
