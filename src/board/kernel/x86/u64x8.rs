//! Eight sets of squares, one in each lane of a 512-bit vector.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, Not};

use bytemuck::cast;

use super::avx512::Avx512;
use crate::board::kernel::Bits;

/// One can be made only from an [`Avx512`] or from another, so it too proves that the CPU has AVX-512.
#[derive(Clone, Copy)]
pub(crate) struct U64x8(__m512i);

impl U64x8 {
    #[inline(always)]
    pub fn new(_: Avx512, lanes: [u64; 8]) -> Self {
        Self(cast(lanes))
    }

    #[inline(always)]
    pub fn vector(self) -> __m512i {
        self.0
    }
}

macro_rules! lanewise {
    ($($method:ident => $instruction:ident),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: `self` exists, so the CPU has AVX-512 F.
            Self(unsafe { $instruction(self.0, other.0) })
        }
    )*};
}

impl BitAnd for U64x8 {
    type Output = Self;

    lanewise!(bitand => _mm512_and_si512);
}

impl BitOr for U64x8 {
    type Output = Self;

    lanewise!(bitor => _mm512_or_si512);
}

impl Not for U64x8 {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        Self(unsafe { _mm512_xor_si512(self.0, self.splat(u64::MAX).0) })
    }
}

impl Bits for U64x8 {
    lanewise!(plus => _mm512_add_epi64, minus => _mm512_sub_epi64);

    #[inline(always)]
    fn splat(self, squares: u64) -> Self {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        Self(unsafe { _mm512_set1_epi64(squares as i64) })
    }

    #[inline(always)]
    fn up<const STEP: i32>(self) -> Self {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        Self(unsafe { _mm512_sllv_epi64(self.0, self.splat(STEP as u64).0) })
    }

    #[inline(always)]
    fn down<const STEP: i32>(self) -> Self {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        Self(unsafe { _mm512_srlv_epi64(self.0, self.splat(STEP as u64).0) })
    }

    #[inline(always)]
    fn tally<const N: usize>(terms: [(Self, u8); N]) -> Self {
        let mut sum = terms[0].0.splat(0);
        for (squares, weight) in terms {
            let weight = squares.splat(weight.into()).0;
            // SAFETY: an `U64x8` exists, so the CPU has AVX-512 BW and VPOPCNTDQ.
            let share = unsafe { _mm512_mullo_epi16(_mm512_popcnt_epi64(squares.0), weight) };
            sum = sum.plus(Self(share));
        }
        sum
    }

    #[inline(always)]
    fn if_any(self, amount: u64) -> Self {
        let amount = self.splat(amount).0;
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        Self(unsafe { _mm512_maskz_mov_epi64(_mm512_test_epi64_mask(self.0, self.0), amount) })
    }
}
