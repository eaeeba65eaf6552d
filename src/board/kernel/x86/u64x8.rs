//! Eight sets of squares, one in each lane of a 512-bit vector.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, Not};

use bytemuck::cast;

use super::avx512::Avx512;
use crate::board::Discs;
use crate::board::kernel::{Bits, Children, Cost};

/// One can be made only from an [`Avx512`] or from another, so it too proves that the CPU has AVX-512.
#[derive(Clone, Copy)]
struct U64x8(__m512i);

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

impl Avx512 {
    #[inline(always)]
    pub(super) fn expand_by_eights(
        self,
        discs: Discs,
        mut moves: u64,
        children: &mut Children,
        cost: impl Cost,
    ) {
        for start in [0, 8] {
            let batch = self.batch(discs, moves);
            let (bits, flips) = (U64x8(cast(batch.bits)), U64x8(cast(batch.flips)));
            let (own, opp) = (bits.splat(discs.own), bits.splat(discs.opp));
            let after = [opp & !flips, own | flips | bits];
            let costs = cost.of(bits, after, U64x8(cast(batch.replies)));
            let indexes: [u64; 8] = std::array::from_fn(|lane| (start + lane) as u64);
            let keys = costs.up::<4>() | U64x8(cast(indexes));
            let count = moves.count_ones();
            // SAFETY: `self` exists, so the CPU has AVX-512 F and BMI2.
            unsafe {
                let (used, no_child) = (_bzhi_u32(0xff, count) as u8, _mm_set1_epi16(-1));
                let keys: [u16; 8] = cast(_mm512_mask_cvtepi64_epi16(no_child, used, keys.0));
                children.keys[start..start + 8].copy_from_slice(&keys);
                moves = _pdep_u64(!0xff, moves);
            }
            children.bits[start..start + 8].copy_from_slice(&batch.bits);
            children.flips[start..start + 8].copy_from_slice(&batch.flips);
            children.replies[start..start + 8].copy_from_slice(&batch.replies);
            if count <= 8 {
                break;
            }
        }
    }
}
