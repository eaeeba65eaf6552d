use super::kernel::{Kernel, Scalar};
use super::lines::{last_flip_count, odd_quadrants};
use super::{Discs, Position, Square, Squares, Stability};
use crate::testing::positions;
use crate::util::random::Random;

#[test]
fn a_stable_disc_is_never_turned() {
    let mut random = Random::new(1);
    let mut found = 0;
    for mut position in positions(30, 1).take(1000) {
        let mut stable = [0; 2];
        while let Some(square) = random.pick(position.legal_moves()) {
            stable[position.turn() as usize] |= Stability::get().discs(position.discs());
            assert_eq!(
                position.flips(square).bits() & (stable[0] | stable[1]),
                0,
                "{position}"
            );
            position = position.play(square.into()).unwrap();
            position = position.after_forced_pass();
        }
        found += (stable[0] | stable[1]).count_ones();
    }
    assert!(found > 1000 * 32, "nearly full boards are mostly stable");
}

#[test]
fn the_last_flip_count_matches_the_flips() {
    for position in positions(1, 2).take(2000) {
        let square = position.empty_squares().iter().next().unwrap();
        for discs in [position.discs(), position.discs().passed()] {
            assert_eq!(
                last_flip_count(discs.own, square) as u32,
                Scalar.flips(discs, square).count_ones()
            );
        }
    }
}

#[test]
fn odd_quadrants_are_those_with_an_odd_count() {
    let quadrant = |square: Square| (square.row() / 4, square.column() / 4);
    for empty in positions(9, 3)
        .take(200)
        .map(|position| position.discs().empty())
    {
        for square in Square::all() {
            let count = Squares(empty)
                .filter(|&other| quadrant(other) == quadrant(square))
                .count();
            assert_eq!(odd_quadrants(empty) & square.bit() != 0, count % 2 == 1);
        }
    }
}

#[test]
fn the_rules_are_the_same_under_every_symmetry() {
    for discs in positions(30, 4).take(50).map(Position::discs) {
        for symmetry in 0..8 {
            let moves = Discs {
                own: Scalar.moves(discs),
                opp: 0,
            };
            assert_eq!(
                Scalar.moves(discs.transformed(symmetry)),
                moves.transformed(symmetry).own
            );
            assert_eq!(discs.transformed(symmetry).canonical(), discs.canonical());
        }
    }
}
