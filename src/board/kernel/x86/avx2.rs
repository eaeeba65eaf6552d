//! The AVX2 kernel: the four lines through a square in the four lanes of a vector.

use std::arch::x86_64::*;

use bytemuck::cast;

use crate::board::kernel::rays::{INNER, RAYS, STEPS};
use crate::board::kernel::{Children, Cost, Kernel};
use crate::board::{Discs, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn run<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` exists, so `detect` found these features.
        unsafe { run(body) }
    }

    #[inline(always)]
    fn moves(self, discs: Discs) -> u64 {
        // SAFETY: `self` exists, so the CPU has AVX2.
        unsafe {
            let step = cast(STEPS);
            let double = _mm256_add_epi64(step, step);
            let own = _mm256_set1_epi64x(discs.own as i64);
            let opp = _mm256_and_si256(_mm256_set1_epi64x(discs.opp as i64), cast(INNER));
            let up_pairs = _mm256_and_si256(opp, _mm256_sllv_epi64(opp, step));
            let down_pairs = _mm256_srlv_epi64(up_pairs, step);
            let mut up = _mm256_and_si256(opp, _mm256_sllv_epi64(own, step));
            let mut down = _mm256_and_si256(opp, _mm256_srlv_epi64(own, step));
            up = _mm256_or_si256(up, _mm256_and_si256(opp, _mm256_sllv_epi64(up, step)));
            down = _mm256_or_si256(down, _mm256_and_si256(opp, _mm256_srlv_epi64(down, step)));
            for _ in 0..2 {
                let further_up = _mm256_and_si256(up_pairs, _mm256_sllv_epi64(up, double));
                let further_down = _mm256_and_si256(down_pairs, _mm256_srlv_epi64(down, double));
                up = _mm256_or_si256(up, further_up);
                down = _mm256_or_si256(down, further_down);
            }
            let ends = _mm256_or_si256(_mm256_sllv_epi64(up, step), _mm256_srlv_epi64(down, step));
            self.union(ends) & discs.empty()
        }
    }

    #[inline(always)]
    fn flips(self, discs: Discs, square: Square) -> u64 {
        self.union(self.line_flips(discs, square))
    }

    #[inline(always)]
    fn expand(self, discs: Discs, moves: u64, children: &mut Children, cost: impl Cost) {
        self.expand_by_fours(discs, moves, children, cost);
    }
}

impl Avx2 {
    /// The discs that a move turns on each of its four lines.
    #[inline(always)]
    pub(crate) fn line_flips(self, discs: Discs, square: Square) -> __m256i {
        let rays = &RAYS[square.index()];
        // SAFETY: `self` exists, so the CPU has AVX2.
        unsafe {
            let own = _mm256_set1_epi64x(discs.own as i64);
            let opp = _mm256_set1_epi64x(discs.opp as i64);

            // Upwards, subtracting 1 marks everything up to the first stop on the ray.
            let ray = cast(rays.up);
            let stops = _mm256_andnot_si256(opp, ray);
            let borrowed = _mm256_add_epi64(stops, _mm256_set1_epi64x(-1));
            let reach = _mm256_and_si256(_mm256_xor_si256(borrowed, stops), ray);
            let run = _mm256_andnot_si256(own, reach);
            let up = _mm256_andnot_si256(_mm256_cmpeq_epi64(run, reach), run);

            // Downwards there is no such trick, so the stops are smeared along the ray instead.
            let ray = cast(rays.down);
            let step = cast(STEPS);
            let double = _mm256_add_epi64(step, step);
            let stops = _mm256_andnot_si256(opp, ray);
            let mut shadow = _mm256_or_si256(stops, _mm256_srlv_epi64(stops, step));
            shadow = _mm256_or_si256(shadow, _mm256_srlv_epi64(shadow, double));
            let quadruple = _mm256_add_epi64(double, double);
            shadow = _mm256_or_si256(shadow, _mm256_srlv_epi64(shadow, quadruple));
            // The highest stop is ours if our stops outweigh the others. No ray down holds h8, so
            // the signed comparison is safe.
            let ours = _mm256_and_si256(own, ray);
            let anchored = _mm256_cmpgt_epi64(ours, _mm256_xor_si256(stops, ours));
            let down = _mm256_andnot_si256(shadow, _mm256_and_si256(ray, anchored));

            _mm256_or_si256(up, down)
        }
    }

    /// The four lanes ORed together.
    #[inline(always)]
    pub(crate) fn union(self, lanes: __m256i) -> u64 {
        // SAFETY: `self` exists, so the CPU has AVX2.
        unsafe {
            let high = _mm256_extracti128_si256::<1>(lanes);
            let pair = _mm_or_si128(_mm256_castsi256_si128(lanes), high);
            _mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))) as u64
        }
    }
}
