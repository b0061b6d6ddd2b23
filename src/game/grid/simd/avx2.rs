//! A pair in two registers of AVX2: the left eight columns of both facings, and the right eight.
//!
//! Bytes are shuffled only within 128 bits, and so no move has to cross that line.

// SAFETY, throughout: a `Vector` is made only from an `Avx2`, and that only where the instructions are found. `Columns`
// and the vectors are plain bits of the same size.
#![expect(unsafe_code, reason = "vector instructions are chosen at run time")]

use std::{
    arch::x86_64::*,
    mem::transmute,
    ops::{BitAnd, BitOr},
};

use super::{
    Moves, SIDE, WindowFlood, flood,
    pair::{Columns, Pair, Shift},
};
use crate::game::grid::{Grid, Place};

#[derive(Clone, Copy)]
pub(in crate::game::grid) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        [
            is_x86_feature_detected!("avx2"),
            is_x86_feature_detected!("popcnt"),
            is_x86_feature_detected!("lzcnt"),
        ]
        .iter()
        .all(|&has| has)
        .then_some(Self(()))
    }

    #[inline]
    pub(super) fn flood(
        self,
        found: &mut WindowFlood,
        grid: &Grid,
        moves: &Moves,
        start: Place,
    ) -> bool {
        #[target_feature(enable = "avx2,popcnt,lzcnt")]
        fn run(
            proof: Avx2,
            found: &mut WindowFlood,
            grid: &Grid,
            moves: &Moves,
            start: Place,
        ) -> bool {
            flood::run::<Vector>(proof, found, grid, moves, start)
        }
        unsafe { run(self, found, grid, moves, start) }
    }
}

#[derive(Clone, Copy)]
struct Vector([__m256i; 2]);

#[inline(always)]
fn bits(columns: &Columns) -> [__m256i; 2] {
    unsafe { transmute::<Columns, [__m256i; 2]>(*columns) }
}

/// One register serves both sides, where all of a facing's columns are alike.
#[inline(always)]
fn middle(columns: &Columns) -> __m256i {
    unsafe {
        transmute::<[u16; SIDE], __m256i>(columns.0.as_flattened()[SIDE / 2..].as_chunks().0[0])
    }
}

/// From a register for each facing to one for each side, or back.
#[inline(always)]
unsafe fn regrouped([first, second]: [__m256i; 2]) -> [__m256i; 2] {
    unsafe {
        [
            _mm256_permute2x128_si256::<0x20>(first, second),
            _mm256_permute2x128_si256::<0x31>(first, second),
        ]
    }
}

/// As `array::from_fn`, with no closure.
macro_rules! each {
    (|$side:ident| $value:expr) => {
        [
            {
                let $side = 0;
                $value
            },
            {
                let $side = 1;
                $value
            },
        ]
    };
}

impl BitAnd for Vector {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        unsafe { Self(each!(|side| _mm256_and_si256(self.0[side], other.0[side]))) }
    }
}

impl BitOr for Vector {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        unsafe { Self(each!(|side| _mm256_or_si256(self.0[side], other.0[side]))) }
    }
}

impl Pair for Vector {
    type Proof = Avx2;

    #[inline(always)]
    fn load(_: Avx2, columns: &Columns) -> Self {
        unsafe { Self(regrouped(bits(columns))) }
    }

    #[inline(always)]
    fn load_rows(_: Avx2, columns: &Columns) -> Self {
        Self([middle(columns); 2])
    }

    #[inline(always)]
    fn store(self) -> Columns {
        unsafe { transmute::<[__m256i; 2], Columns>(regrouped(self.0)) }
    }

    #[inline(always)]
    fn cut(_: Avx2, columns: &[u64; SIDE], base: u32) -> Self {
        unsafe {
            let mut fours = transmute::<[u64; SIDE], [__m256i; 4]>(*columns);
            for four in &mut fours {
                *four = _mm256_and_si256(
                    _mm256_srl_epi64(*four, _mm_cvtsi32_si128(base as i32)),
                    _mm256_set1_epi64x(0xffff),
                );
            }
            let packed = _mm256_packus_epi32(
                _mm256_packus_epi32(fours[0], fours[1]),
                _mm256_packus_epi32(fours[2], fours[3]),
            );
            let sides = [
                _mm256_setr_epi32(0, 4, 1, 5, 0, 4, 1, 5),
                _mm256_setr_epi32(2, 6, 3, 7, 2, 6, 3, 7),
            ];
            Self(each!(|side| _mm256_permutevar8x32_epi32(
                packed,
                sides[side]
            )))
        }
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        unsafe {
            Self(each!(|side| _mm256_andnot_si256(
                other.0[side],
                self.0[side]
            )))
        }
    }

    #[inline(always)]
    fn any(self) -> bool {
        unsafe {
            let both = _mm256_or_si256(self.0[0], self.0[1]);
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(both, _mm256_setzero_si256())) != -1
        }
    }

    #[inline(always)]
    fn swapped(self) -> Self {
        unsafe {
            Self(each!(|side| _mm256_permute4x64_epi64::<0b01_00_11_10>(
                self.0[side]
            )))
        }
    }

    #[inline(always)]
    fn raised(self) -> Self {
        unsafe { Self(each!(|side| _mm256_slli_epi16::<1>(self.0[side]))) }
    }

    #[inline(always)]
    fn lowered(self, rows: u32) -> Self {
        unsafe {
            Self(each!(|side| _mm256_srl_epi16(
                self.0[side],
                _mm_cvtsi32_si128(rows as i32)
            )))
        }
    }

    #[inline(always)]
    fn slid(self, shift: &Shift) -> Self {
        let [left, right] = self.0;
        let [from_left, from_right] = &shift.bytes_by_side;
        unsafe {
            Self(each!(|side| _mm256_or_si256(
                _mm256_shuffle_epi8(left, bits(from_left)[side]),
                _mm256_shuffle_epi8(right, bits(from_right)[side])
            )))
        }
    }

    #[inline(always)]
    fn beside(self) -> Self {
        let sides = self.0;
        unsafe {
            Self(each!(|side| _mm256_or_si256(
                _mm256_alignr_epi8::<2>(sides[1 - side], sides[side]),
                _mm256_alignr_epi8::<14>(sides[side], sides[1 - side])
            )))
        }
    }

    #[inline(always)]
    fn halves(self, _: Avx2) -> [Self; 2] {
        let [first, second] = unsafe { regrouped(self.0) };
        unsafe { [Self(regrouped([first; 2])), Self(regrouped([second; 2]))] }
    }

    #[inline(always)]
    fn sunk(self, shift: &Shift) -> Self {
        let fraction = middle(&shift.fractions);
        unsafe { Self(each!(|side| _mm256_mulhi_epu16(self.0[side], fraction))) }
    }

    #[inline(always)]
    fn rolled(self, shift: &Shift) -> Self {
        let sides = self.0;
        let factor = middle(&shift.factors);
        unsafe {
            Self(each!(|side| _mm256_or_si256(
                _mm256_mullo_epi16(sides[side], factor),
                _mm256_mulhi_epu16(sides[side], factor)
            )))
        }
    }
}
