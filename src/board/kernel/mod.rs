//! Move generation and flipping for each kind of CPU, and the choice between them.
//!
//! A kernel is a zero-sized token that can be made only on a CPU that runs it, so holding one is
//! the proof that its `unsafe` blocks need.
#![allow(unsafe_code)]

mod bits;
mod children;
mod cpu;
mod memory;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod rays;
mod scalar;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(test)]
mod tests;
pub(crate) mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use self::bits::Bits;
pub(crate) use self::children::{Child, Children, Cost};
pub use self::cpu::{Cpu, CpuError};
pub(crate) use self::cpu::{Token, with_kernel};
#[cfg(feature = "cli")]
pub(crate) use self::memory::share_one_heap_if_limited;
pub(crate) use self::memory::{Pages, has_memory_to_spare, prefetch};
pub(crate) use self::scalar::Scalar;
pub(crate) use self::vector::{Bytes, Ints, LANES, Pairs, Vectors, Words};
use super::{Discs, Square, Squares};

/// The quarters of the board, clockwise from a1's.
const QUADRANTS: [u64; 4] = [
    0x0f0f_0f0f,
    0xf0f0_f0f0,
    0xf0f0_f0f0 << 32,
    0x0f0f_0f0f << 32,
];

/// The board operations that the search spends its time in.
pub(crate) trait Kernel: Vectors + Send + Sync + 'static {
    /// Runs `body` in a function compiled for this kernel's instructions.
    ///
    /// Only what is inlined into that function gets them, and recursion cannot be inlined. So every
    /// recursive function wraps its body in `enter`, as a closure marked `#[inline(always)]`.
    fn enter<R>(self, body: impl FnOnce() -> R) -> R;

    /// The squares where the side to move may play.
    fn moves(self, discs: Discs) -> u64;

    /// The moves of the side to move, and those of its opponent.
    #[inline(always)]
    fn both_moves(self, discs: Discs) -> [u64; 2] {
        [self.moves(discs), self.moves(discs.passed())]
    }

    /// The discs that a move on an empty square turns; 0 if it is illegal.
    fn flips(self, discs: Discs, square: Square) -> u64;

    /// For each of the [`QUADRANTS`]: how many of each set's squares lie in it, but at most the set's
    /// first number, shifted up by its second, and all added up.
    #[inline(always)]
    fn quadrant_counts(self, sets: [(u64, u32, u32); 4]) -> [u32; 4] {
        let mut sums = [0; 4];
        for (sum, quadrant) in sums.iter_mut().zip(QUADRANTS) {
            for (squares, most, shift) in sets {
                *sum += (squares & quadrant).count_ones().min(most) << shift;
            }
        }
        sums
    }

    /// Makes each of `moves`, which are at most 16, and prices it by `cost`.
    #[inline(always)]
    fn expand(self, discs: Discs, moves: u64, children: &mut Children, cost: impl Cost) {
        for (index, square) in (0..16).zip(Squares(moves)) {
            let flips = self.flips(discs, square);
            let replies = self.moves(discs.after(square, flips));
            children.bits[index] = square.bit();
            children.flips[index] = flips;
            children.replies[index] = replies;
            children.keys[index] = Children::key(
                Child::new(discs, square.bit(), flips, replies).cost(cost),
                index,
            );
        }
    }
}

impl Discs {
    /// The board after a legal move.
    #[inline(always)]
    pub fn play(self, kernel: impl Kernel, square: Square) -> Self {
        self.after(square, kernel.flips(self, square))
    }
}
