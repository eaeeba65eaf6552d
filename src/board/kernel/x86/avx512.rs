//! The AVX-512 kernel: AVX2's four lanes, with mask registers and a vector count of leading zeros.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::Avx2;
use crate::board::kernel::rays::{INNER, RAYS, STEPS};
use crate::board::kernel::{Children, Cost, Kernel, QUADRANTS};
use crate::board::{Discs, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().filter(|_| present).map(Self)
    }
}

impl Kernel for Avx512 {
    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512f,avx512vl,avx512cd,avx512bw,avx512dq")]
        #[target_feature(enable = "avx512vbmi2,avx512vpopcntdq")]
        #[inline(never)]
        fn run<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` exists, so `detect` found these features.
        unsafe { run(body) }
    }

    /// AVX2's code, in which the compiler now merges each AND and OR into one instruction.
    #[inline(always)]
    fn moves(self, discs: Discs) -> u64 {
        self.0.moves(discs)
    }

    /// Each side in one half of a 512-bit vector.
    #[inline(always)]
    fn both_moves(self, discs: Discs) -> [u64; 2] {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        unsafe {
            let (own, opp) = (
                _mm512_set1_epi64(discs.own as i64),
                _mm512_set1_epi64(discs.opp as i64),
            );
            let movers = _mm512_mask_mov_epi64(own, 0xf0, opp);
            let others = _mm512_and_si512(_mm512_mask_mov_epi64(opp, 0xf0, own), cast([INNER; 2]));
            let ends = self.run_ends(movers, others, cast([STEPS; 2]));
            let halves = [
                _mm512_castsi512_si256(ends),
                _mm512_extracti64x4_epi64::<1>(ends),
            ];
            [
                self.0.union(halves[0]) & discs.empty(),
                self.0.union(halves[1]) & discs.empty(),
            ]
        }
    }

    #[inline(always)]
    fn quadrant_counts(self, sets: [(u64, u32, u32); 4]) -> [u32; 4] {
        // SAFETY: `self` exists, so the CPU has AVX-512 VL and VPOPCNTDQ.
        unsafe {
            let mut sums = _mm256_setzero_si256();
            for (squares, most, shift) in sets {
                let parts = _mm256_and_si256(_mm256_set1_epi64x(squares as i64), cast(QUADRANTS));
                let counts =
                    _mm256_min_epu64(_mm256_popcnt_epi64(parts), _mm256_set1_epi64x(most.into()));
                sums = _mm256_add_epi64(
                    sums,
                    _mm256_sllv_epi64(counts, _mm256_set1_epi64x(shift.into())),
                );
            }
            cast(_mm256_cvtepi64_epi32(sums))
        }
    }

    /// Some CPUs execute a 512-bit instruction as two halves, so a 256-bit vector is faster where the
    /// moves fit in one.
    #[inline(always)]
    fn expand(self, discs: Discs, moves: u64, children: &mut Children, cost: impl Cost) {
        if moves.count_ones() <= 4 {
            self.0.expand_by_fours(discs, moves, children, cost);
        } else {
            self.expand_by_eights(discs, moves, children, cost);
        }
    }

    #[inline(always)]
    fn flips(self, discs: Discs, square: Square) -> u64 {
        let rays = &RAYS[square.index()];
        // SAFETY: `self` exists, so the CPU has AVX-512 F, VL and CD.
        unsafe {
            let own = _mm256_set1_epi64x(discs.own as i64);
            let opp = _mm256_set1_epi64x(discs.opp as i64);
            let ones = _mm256_set1_epi64x(-1);

            let ray = cast(rays.down);
            let stops = _mm256_andnot_si256(opp, ray);
            let shadow = _mm256_srlv_epi64(ones, _mm256_lzcnt_epi64(stops));
            let ours = _mm256_and_si256(own, ray);
            let anchored = _mm256_cmpgt_epu64_mask(ours, _mm256_xor_si256(stops, ours));
            let down = _mm256_maskz_andnot_epi64(anchored, shadow, ray);

            let ray = cast(rays.up);
            let stops = _mm256_andnot_si256(opp, ray);
            let reach = _mm256_xor_si256(_mm256_add_epi64(stops, ones), stops);
            let anchored = _mm256_test_epi64_mask(reach, _mm256_and_si256(own, ray));
            let run = _mm256_and_si256(reach, _mm256_and_si256(opp, ray));

            self.0
                .union(_mm256_mask_or_epi64(down, anchored, down, run))
        }
    }
}
