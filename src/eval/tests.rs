use std::collections::HashSet;

use super::features::Indexes;
use super::{Classic, Evaluation, Uncertainty, UncertaintyModel, Weights, v2};
use crate::board::kernel::{Scalar, with_kernel};
use crate::board::{Cpu, Position};
use crate::testing::positions;
use crate::util::random::Random;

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

/// Makes weights in which every number is random.
fn random_weights() -> Weights {
    let mut random = Random::new(1);
    let mut draw = |max: i8| random.below(2 * max as usize + 1) as i8 - max;
    let drawn: Vec<_> = (0..=2 * v2::WIDTH * v2::UNITS)
        .map(|_| 2.0 * f32::from(draw(60)))
        .collect();
    Weights::build(|file| {
        file.classes
            .as_flattened_mut()
            .fill_with(|| draw(v2::ROW_LIMIT));
        file.head
            .counts
            .as_flattened_mut()
            .as_flattened_mut()
            .fill_with(|| draw(60).into());
        file.uncertainty = UncertaintyModel::new(|phase, n| drawn[phase + n] / 1e5, |_| 0.0);
        file.head.layers.fill(v2::Layer::new(
            |input, unit| drawn[input * v2::UNITS + unit],
            |unit| drawn[unit],
        ));
    })
}

/// Makes version 1 weights with random tables and layers.
fn random_version_1_weights() -> Weights {
    let mut random = Random::new(1);
    let mut body = vec![0; size_of::<super::v1::Tables>() - 16];
    // Only the low byte of each 32 bits is set, so that the layers' sums stay in range.
    for word in body[48..].chunks_mut(4) {
        word[0] = random.below(256) as u8;
    }
    let checksum = crc32fast::hash(&body).to_le_bytes();
    Weights::from_bytes(&[b"RVWEIGHT\x01\0\0\0", &checksum[..], &body].concat()).unwrap()
}

#[test]
fn every_kernel_gives_the_same_value() {
    for weights in [
        Weights::default(),
        random_weights(),
        random_version_1_weights(),
    ] {
        let (patterns, mut values) = (weights.patterns(), HashSet::new());
        for discs in (1..60)
            .flat_map(|empties| positions(empties, 3).take(5))
            .map(Position::discs)
        {
            for cpu in Cpu::available() {
                let indexes = Indexes::new(discs);
                let estimate = with_kernel!(cpu, |kernel| patterns.assess(kernel, discs, &indexes));
                assert_eq!(estimate, patterns.assess(Scalar, discs, &indexes), "{cpu}");
                values.insert(estimate.value);
            }
        }
        assert!(values.len() > 100);
    }
}

#[test]
fn version_2_keeps_its_bytes_and_finds_every_position_ordinary() {
    let latest = Weights::default();
    let body = &latest.bytes()[16..std::mem::offset_of!(v2::File, uncertainty)];
    let checksum = crc32fast::hash(body).to_le_bytes();
    let bytes = [b"RVWEIGHT\x02\0\0\0", &checksum[..], body].concat();
    let older = Weights::from_bytes(&bytes).unwrap();
    assert!(older.bytes() == bytes);
    let uncertainties = |weights: &Weights| -> HashSet<_> {
        let assess = |discs| {
            weights
                .patterns()
                .assess(Scalar, discs, &Indexes::new(discs))
        };
        (positions(30, 1)
            .take(300)
            .map(|it| assess(it.discs()).uncertainty))
        .collect()
    };
    assert_eq!(uncertainties(&older), [Uncertainty::default()].into());
    assert!(uncertainties(&latest).len() > 5);
}

#[test]
fn a_file_has_a_row_for_each_class() {
    assert_eq!(
        v2::classes().into_iter().max(),
        Some(v2::CLASSES as u32 - 1)
    );
}

#[test]
fn a_board_is_worth_the_same_whichever_way_round() {
    let weights = [Weights::default(), random_weights()];
    let both = |discs| {
        (
            weights.each_ref().map(|it| it.patterns().estimate(discs)),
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
