//! The kernel for WebAssembly's 128-bit vectors: two boards side by side, or one beside its mirror image, in which
//! the lines that ran down run up.

use std::arch::wasm32::*;
use std::ops::{BitAnd, BitOr, Not};

use bytemuck::cast;

use super::rays::{INNER, RAYS};
use super::scalar::line_flips;
use super::vector::{Bytes, Ints, LANES, Terms, Vectors, Words};
use super::{Bits, Children, Cost, Kernel};
use crate::board::{Discs, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Simd128;

#[derive(Clone, Copy)]
struct Pair(v128);

macro_rules! lanewise {
    ($($method:ident => $instruction:ident),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self($instruction(self.0, other.0))
        }
    )*};
}

impl BitAnd for Pair {
    type Output = Self;

    lanewise!(bitand => v128_and);
}

impl BitOr for Pair {
    type Output = Self;

    lanewise!(bitor => v128_or);
}

impl Not for Pair {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(v128_not(self.0))
    }
}

impl Bits for Pair {
    lanewise!(plus => u64x2_add, minus => u64x2_sub);

    #[inline(always)]
    fn splat(self, squares: u64) -> Self {
        Self(u64x2_splat(squares))
    }

    #[inline(always)]
    fn up<const STEP: i32>(self) -> Self {
        Self(u64x2_shl(self.0, STEP as u32))
    }

    #[inline(always)]
    fn down<const STEP: i32>(self) -> Self {
        Self(u64x2_shr(self.0, STEP as u32))
    }

    #[inline(always)]
    fn tally<const N: usize>(terms: [(Self, u8); N]) -> Self {
        let mut sums = [0; 2];
        for (squares, weight) in terms {
            for (sum, lane) in sums.iter_mut().zip(squares.lanes()) {
                *sum += u64::tally([(lane, weight)]);
            }
        }
        Self::new(sums)
    }

    #[inline(always)]
    fn if_any(self, amount: u64) -> Self {
        Self(u64x2_ne(self.0, u64x2_splat(0))).within(amount)
    }
}

/// The three rays that leave each square's row upwards, beside those of its mirror image.
static RAYS_AND_MIRRORED: [[[u64; 2]; 3]; 64] = {
    let (mut table, mut n) = ([[[0; 2]; 3]; 64], 0);
    while n < 64 * 3 {
        let (square, direction) = (n / 3, n % 3 + 1);
        table[square][n % 3] = [RAYS[square].up[direction], RAYS[square ^ 56].up[direction]];
        n += 1;
    }
    table
};

impl Pair {
    /// Beside the same squares with the rows in reverse.
    #[inline(always)]
    fn and_mirrored(squares: u64) -> Self {
        Self(u8x16_swizzle(
            u64x2_splat(squares),
            u8x16(0, 1, 2, 3, 4, 5, 6, 7, 7, 6, 5, 4, 3, 2, 1, 0),
        ))
    }

    /// The squares of both lanes, with the second's rows put back.
    #[inline(always)]
    fn united(self) -> u64 {
        let back = u8x16_swizzle(
            self.0,
            u8x16(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0),
        );
        (self | Self(back)).lanes()[0]
    }

    #[inline(always)]
    fn new([first, second]: [u64; 2]) -> Self {
        Self(u64x2(first, second))
    }

    #[inline(always)]
    fn lanes(self) -> [u64; 2] {
        [
            u64x2_extract_lane::<0>(self.0),
            u64x2_extract_lane::<1>(self.0),
        ]
    }
}

impl Kernel for Simd128 {
    #[inline(never)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn moves(self, discs: Discs) -> u64 {
        let (own, opp) = (Pair::and_mirrored(discs.own), Pair::and_mirrored(discs.opp));
        let inner = opp.within(INNER[0]);
        let ends =
            own.ends_up::<8, 16>(opp) | own.ends_up::<7, 14>(inner) | own.ends_up::<9, 18>(inner);
        (ends.united() | discs.own.run_ends::<1, 2>(discs.opp & INNER[0])) & discs.empty()
    }

    #[inline(always)]
    fn both_moves(self, Discs { own, opp }: Discs) -> [u64; 2] {
        Pair::new([own, opp]).moves(Pair::new([opp, own])).lanes()
    }

    #[inline(always)]
    fn flips(self, discs: Discs, square: Square) -> u64 {
        let (own, opp) = (Pair::and_mirrored(discs.own), Pair::and_mirrored(discs.opp));
        let (mut flips, minus_one) = (own.splat(0), own.splat(u64::MAX));
        for ray in RAYS_AND_MIRRORED[square.index()] {
            // Subtracting 1 marks everything up to the first stop on the ray, which must be ours.
            let ray = Pair(cast(ray));
            let stops = ray & !opp;
            let borrowed = stops.plus(minus_one);
            let unanchored = Pair(u64x2_eq((stops & own & !borrowed).0, u64x2_splat(0)));
            flips = flips | ((borrowed & !stops) & (ray & !unanchored));
        }
        flips.united() | line_flips(discs, square, 0)
    }

    #[inline(always)]
    fn expand(self, discs: Discs, mut moves: u64, children: &mut Children, cost: impl Cost) {
        for first in (0..16).step_by(2) {
            let (mut bits, mut flips) = ([0; 2], [0; 2]);
            for lane in 0..2 {
                bits[lane] = moves & moves.wrapping_neg();
                flips[lane] = self.flips(discs, Square::wrapping(moves.trailing_zeros() as usize));
                moves ^= bits[lane];
            }
            let (bit, turned) = (Pair::new(bits), Pair::new(flips));
            let (own, opp) = (
                bit.splat(discs.opp) & !turned,
                bit.splat(discs.own) | turned | bit,
            );
            let replies = own.moves(opp);
            let costs = cost.of(bit, [own, opp], replies).lanes();
            children.bits[first..first + 2].copy_from_slice(&bits);
            children.flips[first..first + 2].copy_from_slice(&flips);
            children.replies[first..first + 2].copy_from_slice(&replies.lanes());
            children.keys[first] = Children::key(costs[0], first);
            children.keys[first + 1] =
                Children::key(costs[1], first + 1) | u16::from(bits[1] == 0).wrapping_neg();
            if moves == 0 {
                break;
            }
        }
    }
}

#[inline(always)]
fn halves<T: bytemuck::Pod>(a: T, b: T, operation: fn(v128, v128) -> v128) -> T {
    let (a, b): ([v128; 2], [v128; 2]) = (cast(a), cast(b));
    cast([operation(a[0], b[0]), operation(a[1], b[1])])
}

impl Vectors for Simd128 {
    #[inline(always)]
    fn add_bytes(self, a: Bytes, b: Bytes) -> Bytes {
        halves(a, b, i8x16_add)
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; LANES]) -> Words {
        cast([
            i16x8_extend_low_i8x16(cast(*bytes)),
            i16x8_extend_high_i8x16(cast(*bytes)),
        ])
    }

    #[inline(always)]
    fn add_words(self, a: Words, b: Words) -> Words {
        halves(a, b, i16x8_add)
    }

    #[inline(always)]
    fn rectify_words(self, words: Words) -> Words {
        halves(words, [0; LANES], i16x8_max)
    }

    #[inline(always)]
    fn square_words(self, words: Words) -> Words {
        halves(self.rectify_words(words), [511; LANES], |words, most| {
            let scaled = i16x8_shl(i16x8_min(words, most), 5);
            i16x8_q15mulr_sat(scaled, scaled)
        })
    }

    #[inline(always)]
    fn add_products<'a>(self, sums: Ints, terms: impl Terms<'a>) -> Ints {
        let mut sums: [v128; 4] = cast(sums);
        for (&pair, &weights) in terms {
            for (sum, weights) in sums.iter_mut().zip(cast::<_, [v128; 4]>(weights)) {
                *sum = i32x4_add(*sum, i32x4_dot_i16x8(i32x4_splat(cast(pair)), weights));
            }
        }
        cast(sums)
    }

    #[inline(always)]
    fn balance(self, plus: Ints, floors: Ints, minus: Ints) -> i32 {
        let [plus, floors, minus]: [[v128; 4]; 3] = cast([plus, floors, minus]);
        let part = |n: usize| {
            i32x4_sub(
                i32x4_max(plus[n], floors[n]),
                i32x4_max(minus[n], i32x4_splat(0)),
            )
        };
        let sums: [i32; 4] = cast(i32x4_add(
            i32x4_add(part(0), part(1)),
            i32x4_add(part(2), part(3)),
        ));
        sums.into_iter().fold(0, i32::wrapping_add)
    }
}
