//! A pair in one register of AVX-512, as Ice Lake and Zen 4 have it.

// SAFETY, throughout: a `Vector` is made only from an `Avx512`, and that only where the instructions are found. `Columns`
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
pub(in crate::game::grid) struct Avx512(());

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        [
            is_x86_feature_detected!("avx512bw"),
            is_x86_feature_detected!("avx512vbmi2"),
            is_x86_feature_detected!("avx512vpopcntdq"),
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
        #[target_feature(enable = "avx512bw,avx512vbmi2,avx512vpopcntdq,lzcnt")]
        fn run(
            proof: Avx512,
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
struct Vector(__m512i);

#[inline(always)]
fn bits(columns: &Columns) -> __m512i {
    unsafe { transmute::<Columns, __m512i>(*columns) }
}

/// The lowest 16 bits of each of 16 columns, twice.
const LOW_WORDS: Columns =
    Columns([[0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60]; 2]);

impl BitAnd for Vector {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        unsafe { Self(_mm512_and_si512(self.0, other.0)) }
    }
}

impl BitOr for Vector {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        unsafe { Self(_mm512_or_si512(self.0, other.0)) }
    }
}

impl Pair for Vector {
    type Proof = Avx512;

    #[inline(always)]
    fn load(_: Avx512, columns: &Columns) -> Self {
        Self(bits(columns))
    }

    #[inline(always)]
    fn store(self) -> Columns {
        unsafe { transmute::<__m512i, Columns>(self.0) }
    }

    #[inline(always)]
    fn cut(_: Avx512, columns: &[u64; SIDE], base: u32) -> Self {
        unsafe {
            let [left, right] = transmute::<[u64; SIDE], [__m512i; 2]>(*columns);
            let base = _mm_cvtsi32_si128(base as i32);
            Self(_mm512_permutex2var_epi16(
                _mm512_srl_epi64(left, base),
                bits(&LOW_WORDS),
                _mm512_srl_epi64(right, base),
            ))
        }
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        unsafe { Self(_mm512_andnot_si512(other.0, self.0)) }
    }

    #[inline(always)]
    fn any(self) -> bool {
        unsafe { _mm512_test_epi64_mask(self.0, self.0) != 0 }
    }

    #[inline(always)]
    fn swapped(self) -> Self {
        unsafe { Self(_mm512_shuffle_i64x2::<0b01_00_11_10>(self.0, self.0)) }
    }

    #[inline(always)]
    fn raised(self) -> Self {
        unsafe { Self(_mm512_slli_epi16::<1>(self.0)) }
    }

    #[inline(always)]
    fn lowered(self, rows: u32) -> Self {
        unsafe { Self(_mm512_srl_epi16(self.0, _mm_cvtsi32_si128(rows as i32))) }
    }

    #[inline(always)]
    fn slid(self, shift: &Shift) -> Self {
        unsafe { Self(_mm512_permutexvar_epi16(bits(&shift.lanes), self.0)) }
    }

    #[inline(always)]
    fn sunk(self, shift: &Shift) -> Self {
        unsafe { Self(_mm512_srlv_epi16(self.0, bits(&shift.rows))) }
    }

    #[inline(always)]
    fn rolled(self, shift: &Shift) -> Self {
        unsafe { Self(_mm512_shldv_epi16(self.0, self.0, bits(&shift.rows))) }
    }
}
