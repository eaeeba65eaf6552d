//! Four boards at once, one in each lane of a 256-bit vector.
//!
//! Near the end of the game a search waits on long chains of instructions and on mispredicted
//! branches, while most of the CPU stands idle. Here four of a node's moves are made side by side.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, Not};

use bytemuck::cast;

use super::avx2::Avx2;
use crate::board::kernel::{Bits, Children, Cost};
use crate::board::{Discs, Square};

/// One can be made only from an [`Avx2`] or from another, so it too proves that the CPU has AVX2.
#[derive(Clone, Copy)]
struct U64x4(__m256i);

impl BitAnd for U64x4 {
    type Output = Self;

    lanewise!(bitand => _mm256_and_si256);
}

impl BitOr for U64x4 {
    type Output = Self;

    lanewise!(bitor => _mm256_or_si256);
}

impl Not for U64x4 {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.xor(self.splat(u64::MAX))
    }
}

impl Bits for U64x4 {
    lanewise!(plus => _mm256_add_epi64, minus => _mm256_sub_epi64);

    #[inline(always)]
    fn splat(self, squares: u64) -> Self {
        // SAFETY: `self` exists, so the CPU has AVX2.
        Self(unsafe { _mm256_set1_epi64x(squares as i64) })
    }

    #[inline(always)]
    fn up<const STEP: i32>(self) -> Self {
        // SAFETY: `self` exists, so the CPU has AVX2.
        Self(unsafe { _mm256_slli_epi64::<STEP>(self.0) })
    }

    #[inline(always)]
    fn down<const STEP: i32>(self) -> Self {
        // SAFETY: `self` exists, so the CPU has AVX2.
        Self(unsafe { _mm256_srli_epi64::<STEP>(self.0) })
    }

    /// Looks up each half of a row in a table that has the weight multiplied in.
    #[inline(always)]
    fn tally<const N: usize>(terms: [(Self, u8); N]) -> Self {
        const COUNTS: [u64; 2] = [0x0302_0201_0201_0100, 0x0403_0302_0302_0201];
        const HALF_ROWS: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        let zero = terms[0].0.splat(0).0;
        let mut rows = zero;
        // SAFETY: a `U64x4` exists, so the CPU has AVX2.
        unsafe {
            for (squares, weight) in terms {
                let [low, high] = [COUNTS[0] * u64::from(weight), COUNTS[1] * u64::from(weight)];
                for half in [squares, squares.down::<4>()] {
                    let half = half.within(HALF_ROWS).0;
                    rows = _mm256_add_epi8(
                        rows,
                        _mm256_shuffle_epi8(cast([low, high, low, high]), half),
                    );
                }
            }
            Self(_mm256_sad_epu8(rows, zero))
        }
    }

    #[inline(always)]
    fn if_any(self, amount: u64) -> Self {
        (!self.is_empty()).within(amount)
    }
}

impl U64x4 {
    lanewise!(xor => _mm256_xor_si256, equals => _mm256_cmpeq_epi64, shifted => _mm256_sllv_epi64);

    /// All bits set in the lanes that have none.
    #[inline(always)]
    fn is_empty(self) -> Self {
        self.equals(self.splat(0))
    }
}

impl Avx2 {
    /// The first four of `squares`, which it takes out, and the discs that a move on each turns.
    /// Lanes past the last square have no bit, and flips that mean nothing.
    #[inline(always)]
    fn four_flips(self, discs: Discs, squares: &mut u64) -> (U64x4, U64x4) {
        // SAFETY: `self` exists, so the CPU has AVX2.
        unsafe {
            let (mut lines, mut bits) = ([_mm256_setzero_si256(); 4], [0; 4]);
            for n in 0..4 {
                let square = Square::wrapping(squares.trailing_zeros() as usize);
                lines[n] = self.line_flips(discs, square);
                bits[n] = *squares & squares.wrapping_neg();
                *squares &= squares.wrapping_sub(1);
            }
            let [a, b, c, d] = lines;
            let ab = _mm256_or_si256(_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
            let cd = _mm256_or_si256(_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
            let crossed = _mm256_permute2x128_si256::<0x21>(ab, cd);
            let flips = _mm256_or_si256(_mm256_blend_epi32::<0xf0>(ab, cd), crossed);
            (U64x4(cast(bits)), U64x4(flips))
        }
    }

    #[inline(always)]
    pub(crate) fn expand_by_fours(
        self,
        discs: Discs,
        mut moves: u64,
        children: &mut Children,
        cost: impl Cost,
    ) {
        // A lane has a key from each batch. Inverted, 0 stands for none.
        let mut inverted = U64x4(cast([0_u64; 4]));
        for batch in 0..4 {
            let (bit, flips) = self.four_flips(discs, &mut moves);
            let own = flips.xor(flips.splat(discs.opp));
            let opp = flips | bit | flips.splat(discs.own);
            let replies = own.moves(opp);
            let first = 4 * batch;
            let indexes = U64x4(cast([0_u64, 1, 2, 3])).plus(bit.splat(first as u64));
            let keys = cost.of(bit, [own, opp], replies).up::<4>() | indexes | bit.is_empty();
            inverted = inverted | (!keys).within(0xffff).shifted(bit.splat(16 * batch as u64));
            let lanes = |quad: U64x4| -> [u64; 4] { cast(quad.0) };
            children.bits[first..first + 4].copy_from_slice(&lanes(bit));
            children.flips[first..first + 4].copy_from_slice(&lanes(flips));
            children.replies[first..first + 4].copy_from_slice(&lanes(replies));
            if moves == 0 {
                break;
            }
        }
        children.keys = cast((!inverted).0);
    }
}
