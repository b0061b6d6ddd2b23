//! A pair in two registers of AVX2.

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
use crate::grid::{Grid, Place};

#[derive(Clone, Copy)]
pub(in crate::grid) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        [is_x86_feature_detected!("avx2"), is_x86_feature_detected!("popcnt"), is_x86_feature_detected!("lzcnt")]
            .iter()
            .all(|&has| has)
            .then_some(Self(()))
    }

    #[inline]
    pub(super) fn flood(self, found: &mut WindowFlood, grid: &Grid, moves: &Moves, start: Place) -> bool {
        #[target_feature(enable = "avx2,popcnt,lzcnt")]
        fn run(proof: Avx2, found: &mut WindowFlood, grid: &Grid, moves: &Moves, start: Place) -> bool {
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

/// As `array::from_fn`, with no closure.
macro_rules! each {
    (|$half:ident| $value:expr) => {
        [
            {
                let $half = 0;
                $value
            },
            {
                let $half = 1;
                $value
            },
        ]
    };
}

impl BitAnd for Vector {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        unsafe { Self(each!(|half| _mm256_and_si256(self.0[half], other.0[half]))) }
    }
}

impl BitOr for Vector {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        unsafe { Self(each!(|half| _mm256_or_si256(self.0[half], other.0[half]))) }
    }
}

impl Pair for Vector {
    type Proof = Avx2;

    #[inline(always)]
    fn load(_: Avx2, columns: &Columns) -> Self {
        Self(bits(columns))
    }

    #[inline(always)]
    fn store(self) -> Columns {
        unsafe { transmute::<[__m256i; 2], Columns>(self.0) }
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
            let packed =
                _mm256_packus_epi32(_mm256_packus_epi32(fours[0], fours[1]), _mm256_packus_epi32(fours[2], fours[3]));
            Self([_mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)); 2])
        }
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        unsafe { Self(each!(|half| _mm256_andnot_si256(other.0[half], self.0[half]))) }
    }

    #[inline(always)]
    fn any(self) -> bool {
        unsafe {
            let both = _mm256_or_si256(self.0[0], self.0[1]);
            _mm256_testz_si256(both, both) == 0
        }
    }

    #[inline(always)]
    fn swapped(self) -> Self {
        Self([self.0[1], self.0[0]])
    }

    #[inline(always)]
    fn raised(self) -> Self {
        unsafe { Self(each!(|half| _mm256_slli_epi16::<1>(self.0[half]))) }
    }

    #[inline(always)]
    fn lowered(self, rows: u32) -> Self {
        unsafe { Self(each!(|half| _mm256_srl_epi16(self.0[half], _mm_cvtsi32_si128(rows as i32)))) }
    }

    #[inline(always)]
    fn slid(self, shift: &Shift) -> Self {
        unsafe {
            Self(each!(|half| {
                // Bytes can be shuffled only within 128 bits, so each is taken from its own side or from a mirror image.
                let (own, sources) = (self.0[half], bits(&shift.bytes)[half]);
                let is_across = _mm256_xor_si256(_mm256_slli_epi16::<3>(sources), _mm256_setr_epi64x(0, 0, -1, -1));
                let across = _mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0b01_00_11_10>(own), sources);
                _mm256_blendv_epi8(_mm256_shuffle_epi8(own, sources), across, is_across)
            }))
        }
    }

    #[inline(always)]
    fn sunk(self, shift: &Shift) -> Self {
        unsafe { Self(each!(|half| _mm256_srl_epi16(self.0[half], _mm_cvtsi32_si128(shift.rows.0[half][0].into())))) }
    }

    #[inline(always)]
    fn rolled(self, shift: &Shift) -> Self {
        unsafe {
            Self(each!(|half| {
                let (own, factor) = (self.0[half], bits(&shift.factors)[half]);
                _mm256_or_si256(_mm256_mullo_epi16(own, factor), _mm256_mulhi_epu16(own, factor))
            }))
        }
    }
}
