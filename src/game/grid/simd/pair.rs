//! What a search needs of a vector: two opposite facings, each of 16 columns of 16 rows.

use std::ops::{BitAnd, BitOr};

use super::SIDE;

/// A pair in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Columns(pub [[u16; SIDE]; 2]);

pub(super) const EMPTY: Columns = Columns([[0; SIDE]; 2]);
pub(super) const FULL: Columns = Columns([[u16::MAX; SIDE]; 2]);
pub(super) const FIRST_HALF: Columns = Columns([[u16::MAX; SIDE], [0; SIDE]]);
/// A shuffle takes these as zeros.
const NO_BYTES: Columns = Columns([[0x8080; SIDE]; 2]);

impl Columns {
    /// From each half and column.
    pub fn of(value: impl Fn(usize, usize) -> u16) -> Self {
        Self(std::array::from_fn(|half| {
            std::array::from_fn(|x| value(half, x))
        }))
    }

    /// Four columns of a half to each integer, the leftmost lowest.
    #[inline(always)]
    pub fn fours(&self, half: usize) -> [u64; 4] {
        std::array::from_fn(|four| {
            let [a, b, c, d] = self.0[half].as_chunks().0[four].map(u64::from);
            a | b << SIDE | c << (2 * SIDE) | d << (3 * SIDE)
        })
    }
}

/// A move for each half of a pair, laid out as the instructions want it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shift {
    /// The lane of the pair that each lane is taken from.
    pub lanes: Columns,
    /// The same, as the two bytes of a lane within its half.
    pub bytes: Columns,
    /// The same again, for a vector that keeps its left and right sides apart: the bytes that come from each.
    pub bytes_by_side: [Columns; 2],
    /// From 0 to 15.
    pub rows: Columns,
    /// Two to the power of `rows`.
    pub factors: Columns,
    /// One over that, in 65,536ths.
    pub fractions: Columns,
}

impl Shift {
    /// `by` is columns to the right, and a count of rows.
    pub const fn new(by: [(i8, i8); 2]) -> Self {
        let mut shift = Self {
            lanes: EMPTY,
            bytes: EMPTY,
            bytes_by_side: [NO_BYTES; 2],
            rows: EMPTY,
            factors: EMPTY,
            fractions: EMPTY,
        };
        let mut lane = 0;
        while lane < 2 * SIDE {
            let half = lane / SIDE;
            let x = lane % SIDE;
            let source = (x as i8 - by[half].0).rem_euclid(SIDE as i8) as u16;
            let bytes = 0x0202 * source + 0x0100;
            let rows = by[half].1.rem_euclid(SIDE as i8) as u16;
            shift.lanes.0[half][x] = (half * SIDE) as u16 + source;
            shift.bytes.0[half][x] = bytes;
            shift.bytes_by_side[source as usize / 8].0[x / 8][half * 8 + x % 8] = bytes;
            shift.rows.0[half][x] = rows;
            shift.factors.0[half][x] = 1 << rows;
            shift.fractions.0[half][x] = (0x1_0000_u32 >> rows) as u16;

            lane += 1;
        }
        shift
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
    /// Moves down by the rows of `shift`, which are at least one; the lowest are lost.
    fn sunk(self, shift: &Shift) -> Self;
    /// Moves up by the rows of `shift`; the highest come in below.
    fn rolled(self, shift: &Shift) -> Self;

    /// As `load`, where all of a half's columns are alike.
    #[inline(always)]
    fn load_rows(proof: Self::Proof, columns: &Columns) -> Self {
        Self::load(proof, columns)
    }

    /// Moves a column to the left, and one to the right.
    #[inline(always)]
    fn beside(self) -> Self {
        self.slid(const { &Shift::new([(-1, 0); 2]) })
            | self.slid(const { &Shift::new([(1, 0); 2]) })
    }

    /// Each half, as both halves of a pair.
    #[inline(always)]
    fn halves(self, proof: Self::Proof) -> [Self; 2] {
        let first = self & Self::load(proof, &FIRST_HALF);
        let second = self.without(first);
        [first | first.swapped(), second | second.swapped()]
    }
}
