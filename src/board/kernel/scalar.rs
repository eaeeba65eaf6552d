//! The kernel for any CPU: plain 64-bit arithmetic, one direction at a time.

use super::rays::{INNER, RAYS, STEPS};
use super::{Kernel, Vectors};
use crate::board::{Discs, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scalar;

impl Vectors for Scalar {}

impl Kernel for Scalar {
    #[inline(never)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn moves(self, discs: Discs) -> u64 {
        let ends = run_ends::<0>(discs) | run_ends::<1>(discs);
        (ends | run_ends::<2>(discs) | run_ends::<3>(discs)) & discs.empty()
    }

    #[inline(always)]
    fn flips(self, discs: Discs, square: Square) -> u64 {
        let mut flips = 0;
        for direction in 0..4 {
            flips |= line_flips(discs, square, direction);
        }
        flips
    }
}

/// The discs that a move turns on one of its four lines.
#[inline(always)]
pub(super) fn line_flips(discs: Discs, square: Square, direction: usize) -> u64 {
    let rays = &RAYS[square.index()];
    // Along a ray, the first square that is not the opponent's must be ours.
    let ray = rays.up[direction];
    let stops = ray & !discs.opp;
    let anchor = stops & stops.wrapping_neg() & discs.own;
    let up = anchor.saturating_sub(1) & ray;

    let ray = rays.down[direction];
    let stops = ray & !discs.opp;
    let anchor = (1 << (stops | 1).ilog2()) & stops & discs.own;
    up | (anchor.wrapping_neg() << 1) & ray
}

/// The squares just past each run of opposing discs that starts at one of ours, both ways along
/// one direction. A run is at most six long: two single steps and two double ones.
#[inline(always)]
fn run_ends<const DIRECTION: usize>(discs: Discs) -> u64 {
    let step = STEPS[DIRECTION];
    let opp = discs.opp & INNER[DIRECTION];
    let up_pairs = opp & (opp << step);
    let down_pairs = up_pairs >> step;
    let mut up = opp & (discs.own << step);
    let mut down = opp & (discs.own >> step);
    up |= opp & (up << step);
    down |= opp & (down >> step);
    for _ in 0..2 {
        up |= up_pairs & (up << (2 * step));
        down |= down_pairs & (down >> (2 * step));
    }
    (up << step) | (down >> step)
}
