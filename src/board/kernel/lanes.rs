//! Eight boards at once, one in each lane of a 512-bit vector.
//!
//! Near the end of the game a search loses most of its time to mispredicted branches. Here the
//! moves of a node are made side by side, with no branch at all.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx512::Avx512;
use super::rays::{INNER, STEPS, TURNABLE};
use crate::board::Discs;

/// A square in each lane, with the rays that run out from it. The rays wrap round the board's
/// sides, where [`Avx512::lane_flips`] stops them.
#[derive(Clone, Copy)]
struct Targets {
    bit: __m512i,
    up: [__m512i; 4],
    down: [__m512i; 4],
}

/// The boards after up to eight moves.
pub(super) struct Batch {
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
    pub(super) fn batch(self, discs: Discs, moves: u64) -> Batch {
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

    /// The exact score with three empty squares and the positions visited, by playing all six orders
    /// of the squares. `None` if the side to move has no move.
    #[inline(always)]
    pub(super) fn six_orders(self, discs: Discs) -> Option<(i32, u64)> {
        const ORDERS: [[u8; 16]; 3] = [
            [0, 0, 1, 1, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
            [1, 2, 0, 2, 0, 1, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0],
            [2, 1, 2, 0, 1, 0, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0],
        ];
        // SAFETY: `self` exists, so the CPU has AVX-512 F, BW, VL and VPOPCNTDQ.
        unsafe {
            let squares = self.indexes(discs.empty());
            let first = self.targets(_mm512_cvtepu8_epi64(_mm_shuffle_epi8(
                squares,
                cast(ORDERS[0]),
            )));
            let (us, them) = (self.splat(discs.own), self.splat(discs.opp));
            let flips = self.lane_flips(us, them, &first);
            let legal = _mm512_test_epi64_mask(flips, flips);
            if legal == 0 {
                return None;
            }
            let us = _mm512_ternarylogic_epi64::<{ A | B | C }>(us, flips, first.bit);
            let them = _mm512_xor_si512(them, flips);
            let second = self.targets(_mm512_cvtepu8_epi64(_mm_shuffle_epi8(
                squares,
                cast(ORDERS[1]),
            )));
            let third = self.targets(_mm512_cvtepu8_epi64(_mm_shuffle_epi8(
                squares,
                cast(ORDERS[2]),
            )));
            let (scores, played) = self.two_orders(us, them, &second, &third);

            let losses = _mm512_mask_sub_epi64(self.splat(128), legal, self.splat(64), scores);
            let least = _mm_cvtsi128_si32(_mm_minpos_epu16(_mm512_cvtepi64_epi16(losses))) & 0xffff;
            let visited = (legal & 0x15).count_ones() + (legal & played & 0x3f).count_ones();
            Some((64 - least, visited.into()))
        }
    }

    /// Our score with two empty squares and `them` to move, where neighbouring lanes hold one board
    /// and try the squares in opposite orders. Also gives the lanes whose first move is played.
    #[inline(always)]
    fn two_orders(
        self,
        us: __m512i,
        them: __m512i,
        first: &Targets,
        last: &Targets,
    ) -> (__m512i, u8) {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        unsafe {
            let runs = self.enclosed_runs(us, Some(_mm512_or_si512(us, them)), first);
            let (theirs, ours) = (_mm512_and_si512(runs, us), _mm512_and_si512(runs, them));
            let they_move = _mm512_or_si512(theirs, self.swap_pairs(theirs));
            let they_move = _mm512_test_epi64_mask(they_move, they_move);
            let flips = _mm512_mask_mov_epi64(ours, they_move, theirs);
            let turned = _mm512_xor_si512(us, flips);
            let after = _mm512_mask_or_epi64(turned, !they_move, turned, first.bit);

            let scores = self.last_square(after, they_move, last);
            let played = _mm512_test_epi64_mask(flips, flips);
            let scores = _mm512_mask_mov_epi64(self.swap_pairs(scores), played, scores);
            let other = self.swap_pairs(scores);
            let best =
                _mm512_mask_min_epi64(_mm512_max_epi64(scores, other), they_move, scores, other);

            let either = _mm512_or_si512(flips, self.swap_pairs(flips));
            let over = _mm512_testn_epi64_mask(either, either);
            (
                _mm512_mask_mov_epi64(best, over, self.final_score(us, 2)),
                played,
            )
        }
    }

    /// Our score with one empty square, where it is our turn in the lanes of `our_turn`.
    #[inline(always)]
    fn last_square(self, us: __m512i, our_turn: u8, last: &Targets) -> __m512i {
        // SAFETY: `self` exists, so the CPU has AVX-512 F and VPOPCNTDQ.
        unsafe {
            let runs = self.enclosed_runs(us, None, last);
            let (theirs, ours) = (_mm512_and_si512(runs, us), _mm512_andnot_si512(us, runs));
            let they_can = _mm512_test_epi64_mask(theirs, theirs);
            let we_move = _mm512_mask_test_epi64_mask(our_turn | !they_can, ours, ours);
            let lost = _mm512_xor_si512(us, theirs);
            let ended = _mm512_mask_or_epi64(lost, we_move, us, _mm512_or_si512(ours, last.bit));
            let full = _mm512_sub_epi64(
                _mm512_slli_epi64::<1>(_mm512_popcnt_epi64(ended)),
                self.splat(64),
            );
            _mm512_mask_mov_epi64(self.final_score(us, 1), we_move | they_can, full)
        }
    }

    /// Our score if the game ends with this many empty squares, which go to the winner.
    #[inline(always)]
    fn final_score(self, us: __m512i, empties: u64) -> __m512i {
        // SAFETY: `self` exists, so the CPU has AVX-512 F and VPOPCNTDQ.
        unsafe {
            let (zero, bonus) = (_mm512_setzero_si512(), self.splat(empties));
            let lead = _mm512_sub_epi64(
                _mm512_slli_epi64::<1>(_mm512_popcnt_epi64(us)),
                self.splat(64 - empties),
            );
            let score =
                _mm512_mask_add_epi64(lead, _mm512_cmpgt_epi64_mask(lead, zero), lead, bonus);
            _mm512_mask_sub_epi64(score, _mm512_cmplt_epi64_mask(lead, zero), lead, bonus)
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

    /// The flips of both sides at once. A run of either colour that begins beside the target, and ends
    /// at a disc of the other, is turned by that other side. `filled` is `None` if only the target is empty.
    #[inline(always)]
    fn enclosed_runs(self, us: __m512i, filled: Option<__m512i>, targets: &Targets) -> __m512i {
        // SAFETY: `self` exists, so the CPU has AVX-512 F and CD.
        unsafe {
            let (ones, top) = (self.splat(u64::MAX), self.splat(1 << 63));
            let mut runs = [_mm512_setzero_si512(); 2];
            for n in 0..4 {
                let (step, inner) = (self.splat(STEPS[n]), self.splat(TURNABLE[n]));
                // The discs that another follows, upwards and downwards.
                let followed = match filled {
                    Some(filled) => [
                        _mm512_ternarylogic_epi64::<{ A & B & C }>(
                            _mm512_srlv_epi64(filled, step),
                            filled,
                            inner,
                        ),
                        _mm512_ternarylogic_epi64::<{ A & B & C }>(
                            _mm512_sllv_epi64(filled, step),
                            filled,
                            inner,
                        ),
                    ],
                    None => [inner; 2],
                };
                let next = [_mm512_srlv_epi64(us, step), _mm512_sllv_epi64(us, step)];
                for (way, ray) in [targets.up[n], targets.down[n]].into_iter().enumerate() {
                    let followed = followed[way];
                    let ends =
                        _mm512_ternarylogic_epi64::<{ (A ^ B) & C }>(next[way], us, followed);
                    let stops = _mm512_ternarylogic_epi64::<{ A & (B | !C) }>(ray, ends, followed);
                    let reach = match way {
                        0 => _mm512_ternarylogic_epi64::<{ (A ^ B) & C }>(
                            _mm512_add_epi64(stops, ones),
                            stops,
                            ray,
                        ),
                        _ => _mm512_and_si512(
                            _mm512_srav_epi64(top, _mm512_lzcnt_epi64(stops)),
                            ray,
                        ),
                    };
                    let enclosed = _mm512_test_epi64_mask(reach, ends);
                    runs[way] = _mm512_mask_or_epi64(runs[way], enclosed, runs[way], reach);
                }
            }
            _mm512_or_si512(runs[0], runs[1])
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
    pub(super) fn run_ends(self, own: __m512i, opp: __m512i, step: __m512i) -> __m512i {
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
    fn swap_pairs(self, lanes: __m512i) -> __m512i {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        unsafe { _mm512_shuffle_epi32::<0b0100_1110>(lanes) }
    }

    #[inline(always)]
    fn splat(self, bits: u64) -> __m512i {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        unsafe { _mm512_set1_epi64(bits as i64) }
    }
}
