//! Holds every kernel to a square-by-square statement of the rules.

use std::array::from_fn;

use bytemuck::cast;

use super::{Cpu, Ints, Kernel, LANES, Scalar, Vectors, Words, with_kernel};
use crate::board::{Discs, Position, Square, Squares, perft};
use crate::util::random::Random;

fn reference_flips(discs: Discs, square: Square) -> u64 {
    let mut flips = 0;
    for (dx, dy) in (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy))) {
        let step = |from: Square| {
            let column = from.column().checked_add_signed(dx)?;
            Square::new(column, from.row().checked_add_signed(dy)?)
        };
        let mut run = 0;
        let mut next = step(square);
        while let Some(at) = next.filter(|at| discs.opp & at.bit() != 0) {
            run |= at.bit();
            next = step(at);
        }
        if next.is_some_and(|at| discs.own & at.bit() != 0) {
            flips |= run;
        }
    }
    flips
}

/// Boards from nearly empty to nearly full, and from even to lopsided, so that long runs occur.
fn boards() -> impl Iterator<Item = Discs> {
    let mut random = Random::new(1);
    (0..10_000).map(move |_| {
        let (filled, ours) = (random.below(65), random.below(65));
        let mut discs = Discs::default();
        for square in Square::all() {
            match (random.below(64) < filled, random.below(64) < ours) {
                (true, true) => discs.own |= square.bit(),
                (true, false) => discs.opp |= square.bit(),
                (false, _) => {}
            }
        }
        discs
    })
}

#[test]
fn every_kernel_moves_and_flips_like_the_reference() {
    for cpu in Cpu::available() {
        for discs in boards() {
            let mut legal = 0;
            for square in Squares(discs.empty()) {
                let expected = reference_flips(discs, square);
                let flips = with_kernel!(cpu, |kernel| kernel.flips(discs, square));
                assert_eq!(flips, expected, "{cpu}: {square} on {discs:?}");
                legal |= if expected == 0 { 0 } else { square.bit() };
            }
            let moves = with_kernel!(cpu, |kernel| kernel.moves(discs));
            assert_eq!(moves, legal, "{cpu}: {discs:?}");
            let both = with_kernel!(cpu, |kernel| kernel.both_moves(discs));
            assert_eq!(
                both,
                [legal, Scalar.moves(discs.passed())],
                "{cpu}: {discs:?}"
            );
            let sets = [
                (legal, 3, 0),
                (discs.own, 16, 2),
                (discs.opp, 7, 9),
                (discs.empty(), 15, 6),
            ];
            let counts = with_kernel!(cpu, |kernel| kernel.quadrant_counts(sets));
            assert_eq!(counts, Scalar.quadrant_counts(sets), "{cpu}: {discs:?}");
        }
    }
}

/// Each integer operation on the same numbers, which run to the ends of their ranges.
fn arithmetic(kernel: impl Vectors, seed: u64) -> ([Words; 5], Ints, i32) {
    let mut random = Random::new(seed);
    let mut word = || match random.below(8) {
        0 => [i16::MIN, i16::MAX, 511, 512][random.below(4)],
        shift => random.below(1 << 16) as i16 >> shift,
    };
    let [a, b]: [Words; 2] = from_fn(|_| from_fn(|_| word()));
    let [weights, other]: [[[i16; 2]; LANES]; 2] = from_fn(|_| from_fn(|_| [word(), word()]));
    let words = [
        cast(kernel.add_bytes(cast(a), cast(b))),
        kernel.widen(&a.map(|word| word as i8)),
        kernel.add_words(a, b),
        kernel.rectify_words(a),
        kernel.square_words(b),
    ];
    let sums = kernel.add_products(
        cast(other),
        [(&[a[0], b[0]], &weights), (&[a[1], b[1]], &other)].into_iter(),
    );
    (
        words,
        sums,
        kernel.balance(sums, cast(weights), cast(other)),
    )
}

#[test]
fn every_kernel_does_the_evaluations_arithmetic_like_the_scalar_one() {
    for cpu in Cpu::available() {
        for seed in 0..2000 {
            let found = with_kernel!(cpu, |kernel| arithmetic(kernel, seed));
            assert_eq!(found, arithmetic(Scalar, seed), "{cpu}, seed {seed}");
        }
    }
}

#[test]
fn every_kernel_reaches_the_published_perft_counts() {
    let published = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284];
    for cpu in Cpu::available() {
        for (depth, leaves) in (1..).zip(published) {
            let counted = perft(Position::START, depth, cpu, &|| false);
            assert_eq!(counted, Some(leaves), "{cpu} at depth {depth}");
        }
    }
}
