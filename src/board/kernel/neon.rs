//! The NEON kernel. One lane holds the board and the other the board turned half round, so that all
//! eight directions run upwards, where a carry can find the end of a run.

use std::arch::aarch64::*;
use std::arch::asm;

use bytemuck::cast;

use super::Kernel;
use super::rays::{INNER, RAYS_AND_TURNED};
use super::vector::{Bytes, Ints, LANES, Terms, Vectors, Words};
use crate::board::{Discs, Square};

/// It is compiled only for targets that have NEON throughout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Neon;

impl Kernel for Neon {
    #[inline(never)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn moves(self, discs: Discs) -> u64 {
        united(ends(and_turned(discs.own), and_turned(discs.opp))) & discs.empty()
    }

    #[inline(always)]
    fn flips(self, discs: Discs, square: Square) -> u64 {
        let (own, opp) = (and_turned(discs.own), and_turned(discs.opp));
        // SAFETY: the target has NEON.
        unsafe {
            let (one, mut flips) = (vdupq_n_u64(1), vdupq_n_u64(0));
            for ray in RAYS_AND_TURNED[square.index()].0 {
                let ray = cast(ray);
                // Adding 1 carries through the opponent's discs to the first stop, which must be ours.
                let anchor = vandq_u64(vaddq_u64(vornq_u64(opp, ray), one), vandq_u64(own, ray));
                flips = inserted(flips, vqsubq_u64(anchor, one), ray);
            }
            united(flips)
        }
    }

    #[inline(always)]
    fn quadrant_counts(self, sets: [(u64, u32, u32); 4]) -> [u32; 4] {
        // SAFETY: the target has NEON.
        let [a1, a8, h1, h8]: [u32; 4] = cast(unsafe {
            let sides = vcombine_u8(vdup_n_u8(0x0f), vdup_n_u8(0xf0));
            let mut sums = vdupq_n_u32(0);
            for (squares, most, shift) in sets {
                let half_rows = vcntq_u8(vandq_u8(cast(vdupq_n_u64(squares)), sides));
                let counts = vminq_u32(vpaddlq_u16(vpaddlq_u8(half_rows)), vdupq_n_u32(most));
                sums = vmlaq_n_u32(sums, counts, 1 << shift);
            }
            sums
        });
        [a1, h1, h8, a8]
    }
}

#[inline(always)]
fn and_turned(squares: u64) -> uint64x2_t {
    cast([squares, squares.reverse_bits()])
}

#[inline(always)]
fn united(lanes: uint64x2_t) -> u64 {
    let [straight, turned]: [u64; 2] = cast(lanes);
    straight | turned.reverse_bits()
}

/// The squares just past each run of `opp` that starts at `own`, and some that are not empty.
#[inline(always)]
fn ends(own: uint64x2_t, opp: uint64x2_t) -> uint64x2_t {
    // SAFETY: the target has NEON.
    unsafe {
        let inner = vandq_u64(opp, vdupq_n_u64(INNER[0]));
        let along_rows = vaddq_u64(inner, vandq_u64(inner, vshlq_n_u64::<1>(own)));
        let straight = vorrq_u64(along_rows, run_ends::<8, 16>(own, opp));
        vorrq_u64(
            straight,
            vorrq_u64(run_ends::<7, 14>(own, inner), run_ends::<9, 18>(own, inner)),
        )
    }
}

/// Spreads `own` over `opp`. A square of the mask that has been reached was reached from the square
/// that it now copies, so one select does the work of an AND and an OR.
#[inline(always)]
fn run_ends<const STEP: i32, const DOUBLE: i32>(own: uint64x2_t, opp: uint64x2_t) -> uint64x2_t {
    // SAFETY: the target has NEON.
    unsafe {
        let pairs = vandq_u64(opp, vshlq_n_u64::<STEP>(opp));
        let mut reached = inserted(own, vshlq_n_u64::<STEP>(own), opp);
        for _ in 0..3 {
            reached = inserted(reached, vshlq_n_u64::<DOUBLE>(reached), pairs);
        }
        vshlq_n_u64::<STEP>(vandq_u64(reached, opp))
    }
}

/// `old`, with the bits of `new` where `mask` is set. The compiler would take the intrinsic apart.
#[inline(always)]
fn inserted(mut old: uint64x2_t, new: uint64x2_t, mask: uint64x2_t) -> uint64x2_t {
    // SAFETY: the target has NEON, and the instruction touches only these registers.
    unsafe {
        asm!(
            "bit {0:v}.16b, {1:v}.16b, {2:v}.16b",
            inout(vreg) old, in(vreg) new, in(vreg) mask,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    old
}

/// Training's floats are left to the compiler, which finds these instructions for them.
impl Vectors for Neon {
    #[inline(always)]
    fn table<T>(self, rows: &[T]) -> &[T] {
        let mut address = rows.as_ptr().addr();
        // SAFETY: the assembly is only a comment, so the slice is the one that was given.
        unsafe {
            asm!("// {0}", inout(reg) address, options(pure, nomem, nostack, preserves_flags));
            std::slice::from_raw_parts(rows.as_ptr().with_addr(address), rows.len())
        }
    }

    #[inline(always)]
    fn add_bytes(self, a: Bytes, b: Bytes) -> Bytes {
        let [a, b]: [[int8x16_t; 2]; 2] = cast([a, b]);
        // SAFETY: the target has NEON.
        cast(unsafe { [vaddq_s8(a[0], b[0]), vaddq_s8(a[1], b[1])] })
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; LANES]) -> Words {
        let bytes = cast(*bytes);
        // SAFETY: the target has NEON.
        cast(unsafe { [vmovl_s8(vget_low_s8(bytes)), vmovl_high_s8(bytes)] })
    }

    #[inline(always)]
    fn add_words(self, a: Words, b: Words) -> Words {
        let [a, b]: [[int16x8_t; 2]; 2] = cast([a, b]);
        // SAFETY: the target has NEON.
        cast(unsafe { [vaddq_s16(a[0], b[0]), vaddq_s16(a[1], b[1])] })
    }

    #[inline(always)]
    fn rectify_words(self, words: Words) -> Words {
        let words: [int16x8_t; 2] = cast(words);
        // SAFETY: the target has NEON.
        cast(words.map(|half| unsafe { vmaxq_s16(half, vdupq_n_s16(0)) }))
    }

    #[inline(always)]
    fn square_words(self, words: Words) -> Words {
        let words: [int16x8_t; 2] = cast(self.rectify_words(words));
        // SAFETY: the target has NEON.
        cast(words.map(|half| unsafe {
            let scaled = vshlq_n_s16::<5>(vminq_s16(half, vdupq_n_s16(511)));
            vqrdmulhq_s16(scaled, scaled)
        }))
    }

    #[inline(always)]
    fn add_products<'a>(self, sums: Ints, terms: impl Terms<'a>) -> Ints {
        // SAFETY: the target has NEON, and a pair has the four bytes that are read.
        unsafe {
            // A pair's two products stay in lanes of their own until the end.
            let mut apart = [[vdupq_n_s32(0); 2]; 4];
            for (inputs, &weights) in terms {
                // If it saw that the halves are equal, the compiler would shuffle all the weights.
                let pair: int16x8_t;
                asm!(
                    "ld1r {{{0:v}.4s}}, [{1}]",
                    out(vreg) pair, in(reg) inputs,
                    options(pure, readonly, nostack, preserves_flags),
                );
                for ([low, high], weights) in
                    apart.iter_mut().zip(cast::<_, [int16x8_t; 4]>(weights))
                {
                    *low = vmlal_s16(*low, vget_low_s16(weights), vget_low_s16(pair));
                    *high = vmlal_high_s16(*high, weights, pair);
                }
            }
            let mut sums: [int32x4_t; 4] = cast(sums);
            for (sum, [low, high]) in sums.iter_mut().zip(apart) {
                *sum = vaddq_s32(*sum, vpaddq_s32(low, high));
            }
            cast(sums)
        }
    }

    #[inline(always)]
    fn balance(self, plus: Ints, floors: Ints, minus: Ints) -> i32 {
        let [plus, floors, minus]: [[int32x4_t; 4]; 3] = cast([plus, floors, minus]);
        // SAFETY: the target has NEON.
        unsafe {
            let zero = vdupq_n_s32(0);
            let part =
                |n: usize| vsubq_s32(vmaxq_s32(plus[n], floors[n]), vmaxq_s32(minus[n], zero));
            vaddvq_s32(vaddq_s32(
                vaddq_s32(part(0), part(1)),
                vaddq_s32(part(2), part(3)),
            ))
        }
    }
}
