//! Move generation and flipping for each kind of CPU, and the choice between them.
//!
//! A kernel is a zero-sized token that can be made only on a CPU that runs it, so holding one is
//! the proof that its `unsafe` blocks need. This is the only module that may use `unsafe`.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod cpu;
mod memory;
mod rays;
mod scalar;
#[cfg(test)]
mod tests;

pub use cpu::{Cpu, CpuError};
pub(crate) use cpu::{Token, with_kernel};
pub(crate) use memory::{prefer_huge_pages, prefetch};
pub(crate) use scalar::Scalar;

use super::{Discs, Square};

/// The board operations that the search spends its time in.
pub(crate) trait Kernel: Copy + Send + Sync + 'static {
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
}
