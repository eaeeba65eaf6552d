use super::features::Indexes;
use super::{Classic, Evaluation, Patterns, Weights};
use crate::board::Position;
use crate::board::kernel::Scalar;
use crate::testing::positions;

#[test]
fn updated_indexes_equal_fresh_ones() {
    for position in (1..60).flat_map(|empties| positions(empties, 1).take(3)) {
        let indexes = Indexes::new(position.discs());
        assert_eq!(indexes.passed(), Indexes::new(position.discs().passed()));
        for square in position.legal_moves() {
            let child = position.play(square.into()).unwrap().discs();
            assert_eq!(
                indexes.after(square, position.flips(square).bits()),
                Indexes::new(child)
            );
        }
    }
}

#[test]
fn a_board_is_worth_the_same_whichever_way_round() {
    let weights = Weights::default();
    let both = |discs| {
        (
            Patterns::new(&weights).estimate(discs),
            Classic.evaluate(Scalar, discs, &()),
        )
    };
    for discs in (1..60)
        .flat_map(|empties| positions(empties, 2).take(3))
        .map(Position::discs)
    {
        for symmetry in 1..8 {
            assert_eq!(both(discs.transformed(symmetry)), both(discs));
        }
    }
}

#[test]
fn the_classic_terms_add_up() {
    // Black: a corner, the X- and a C-square beside the empty h1, and one move, to c1. White: one
    // disc, and no move. All four discs touch an empty square.
    let board = format!("XO----X-------X-{} X", "-".repeat(48));
    let discs = board.parse::<Position>().unwrap().discs();
    assert_eq!(
        Classic.evaluate(Scalar, discs, &()),
        100 - 45 - 15 + 10 - 4 * (3 - 1)
    );
}
