//! Counts the lines of play of a given length: the standard check of a move generator.

use super::kernel::{Kernel, with_kernel};
use super::{Cpu, Discs, Position, Squares};

/// Subtrees of this depth take well under a millisecond, so `stopped` is not asked inside them.
const UNINTERRUPTED_DEPTH: u32 = 4;

/// The number of leaves at `depth`, where a pass is a ply and a finished game is one leaf.
/// Gives `None` once `stopped` says so.
pub(crate) fn perft(
    position: Position,
    depth: u32,
    cpu: Cpu,
    stopped: &dyn Fn() -> bool,
) -> Option<u64> {
    if depth == 0 {
        return Some(1);
    }
    with_kernel!(cpu, |kernel| count(
        kernel,
        position.discs(),
        depth,
        stopped
    ))
}

fn count<K: Kernel>(
    kernel: K,
    discs: Discs,
    depth: u32,
    stopped: &dyn Fn() -> bool,
) -> Option<u64> {
    kernel.enter(
        #[inline(always)]
        move || {
            if depth > UNINTERRUPTED_DEPTH && stopped() {
                return None;
            }
            let moves = kernel.moves(discs);
            if depth == 1 {
                return Some(moves.count_ones().max(1).into());
            }
            if moves == 0 {
                return match kernel.moves(discs.passed()) {
                    0 => Some(1),
                    _ => count(kernel, discs.passed(), depth - 1, stopped),
                };
            }
            let mut leaves = 0;
            for square in Squares(moves) {
                let child = discs.play(kernel, square);
                leaves += match depth {
                    2 => kernel.moves(child).count_ones().max(1).into(),
                    _ => count(kernel, child, depth - 1, stopped)?,
                };
            }
            Some(leaves)
        },
    )
}
