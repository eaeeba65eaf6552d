//! Eight boards at once, one in each lane of a 512-bit vector.
//!
//! Near the end of the game a search loses most of its time to mispredicted branches. Here the
//! moves of a node are made side by side, with no branch at all.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx512::Avx512;
use crate::board::Discs;
use crate::board::kernel::rays::INNER;

/// A square in each lane, with the rays that run out from it. The rays wrap round the board's
/// sides, where [`Avx512::lane_flips`] stops them.
#[derive(Clone, Copy)]
struct Targets {
    bit: __m512i,
    up: [__m512i; 4],
    down: [__m512i; 4],
}

/// The boards after up to eight moves.
pub(crate) struct Batch {
    pub bits: [u64; 8],
    pub flips: [u64; 8],
    /// The opponent's moves in each.
    pub replies: [u64; 8],
}

/// Truth tables for `vpternlog`.
const A: i32 = 0xf0;
const B: i32 = 0xcc;
const C: i32 = 0xaa;

impl Avx512 {
    /// Makes the first eight of `moves`. Lanes past the last move hold nonsense.
    #[inline(always)]
    pub(crate) fn batch(self, discs: Discs, moves: u64) -> Batch {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        unsafe {
            let (own, opp) = (self.splat(discs.own), self.splat(discs.opp));
            let targets = self.targets(_mm512_cvtepu8_epi64(self.indexes(moves)));
            let flips = self.lane_flips(own, opp, &targets);
            let mover = _mm512_ternarylogic_epi64::<{ A | B | C }>(own, flips, targets.bit);
            Batch {
                bits: cast(targets.bit),
                flips: cast(flips),
                replies: cast(self.lane_moves(_mm512_xor_si512(opp, flips), mover)),
            }
        }
    }

    #[inline(always)]
    fn targets(self, squares: __m512i) -> Targets {
        /// The rays up from a1, as if the board had no sides; reversed, those down from h8.
        const UP: [u64; 4] = [
            0xfe,
            0x0101_0101_0101_0100,
            0x8040_2010_0804_0200,
            0x0002_0408_1020_4080,
        ];
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        unsafe {
            let from_end = _mm512_xor_si512(squares, self.splat(63));
            let bit = _mm512_sllv_epi64(self.splat(1), squares);
            let (mut up, mut down) = ([bit; 4], [bit; 4]);
            for n in 0..4 {
                up[n] = _mm512_sllv_epi64(self.splat(UP[n]), squares);
                down[n] = _mm512_srlv_epi64(self.splat(UP[n].reverse_bits()), from_end);
            }
            Targets { bit, up, down }
        }
    }

    #[inline(always)]
    fn lane_flips(self, own: __m512i, opp: __m512i, targets: &Targets) -> __m512i {
        // SAFETY: `self` exists, so the CPU has AVX-512 F and CD.
        unsafe {
            let (ones, top) = (self.splat(u64::MAX), self.splat(1 << 63));
            let mut flips = [_mm512_setzero_si512(); 2];
            for (n, inner) in INNER.into_iter().enumerate() {
                let opp = _mm512_and_si512(opp, self.splat(inner));

                let ray = targets.up[n];
                let stops = _mm512_andnot_si512(opp, ray);
                let reach = _mm512_ternarylogic_epi64::<{ (A ^ B) & C }>(
                    _mm512_add_epi64(stops, ones),
                    stops,
                    ray,
                );
                let anchored = _mm512_test_epi64_mask(reach, own);
                flips[0] = _mm512_mask_ternarylogic_epi64::<{ A | (B & C) }>(
                    flips[0], anchored, reach, opp,
                );

                let ray = targets.down[n];
                let stops = _mm512_andnot_si512(opp, ray);
                let reach =
                    _mm512_and_si512(_mm512_srav_epi64(top, _mm512_lzcnt_epi64(stops)), ray);
                let anchored = _mm512_test_epi64_mask(reach, own);
                flips[1] = _mm512_mask_ternarylogic_epi64::<{ A | (B & C) }>(
                    flips[1], anchored, reach, opp,
                );
            }
            _mm512_or_si512(flips[0], flips[1])
        }
    }

    #[inline(always)]
    fn lane_moves(self, own: __m512i, opp: __m512i) -> __m512i {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        unsafe {
            let inner = _mm512_and_si512(opp, self.splat(INNER[0]));
            let straight = _mm512_or_si512(
                self.run_ends(own, inner, self.splat(1)),
                self.run_ends(own, opp, self.splat(8)),
            );
            let (falling, rising) = (
                self.run_ends(own, inner, self.splat(9)),
                self.run_ends(own, inner, self.splat(7)),
            );
            let ends = _mm512_ternarylogic_epi64::<{ A | B | C }>(straight, falling, rising);
            _mm512_ternarylogic_epi64::<{ A & !(B | C) }>(ends, own, opp)
        }
    }

    /// The squares just past each run of `opp` that starts at `own`, both ways by each lane's step.
    #[inline(always)]
    pub(crate) fn run_ends(self, own: __m512i, opp: __m512i, step: __m512i) -> __m512i {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        unsafe {
            let double = _mm512_add_epi64(step, step);
            let up_pairs = _mm512_and_si512(opp, _mm512_sllv_epi64(opp, step));
            let down_pairs = _mm512_srlv_epi64(up_pairs, step);
            let mut up = _mm512_and_si512(opp, _mm512_sllv_epi64(own, step));
            let mut down = _mm512_and_si512(opp, _mm512_srlv_epi64(own, step));
            up = _mm512_ternarylogic_epi64::<{ A | (B & C) }>(
                up,
                up_pairs,
                _mm512_sllv_epi64(own, double),
            );
            down = _mm512_ternarylogic_epi64::<{ A | (B & C) }>(
                down,
                down_pairs,
                _mm512_srlv_epi64(own, double),
            );
            for _ in 0..2 {
                up = _mm512_ternarylogic_epi64::<{ A | (B & C) }>(
                    up,
                    up_pairs,
                    _mm512_sllv_epi64(up, double),
                );
                down = _mm512_ternarylogic_epi64::<{ A | (B & C) }>(
                    down,
                    down_pairs,
                    _mm512_srlv_epi64(down, double),
                );
            }
            _mm512_or_si512(_mm512_sllv_epi64(up, step), _mm512_srlv_epi64(down, step))
        }
    }

    /// The indexes of the first 16 squares, a byte each.
    #[inline(always)]
    fn indexes(self, squares: u64) -> __m128i {
        let all: [u8; 64] = std::array::from_fn(|index| index as u8);
        // SAFETY: `self` exists, so the CPU has AVX-512 VBMI2.
        unsafe { _mm512_castsi512_si128(_mm512_maskz_compress_epi8(squares, cast(all))) }
    }

    #[inline(always)]
    fn splat(self, bits: u64) -> __m512i {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        unsafe { _mm512_set1_epi64(bits as i64) }
    }
}
