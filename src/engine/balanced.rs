//! Makes balanced openings. Any round's opening can be made without making the earlier ones.
//!
//! The lines of play of one length are numbered, and the seed deals those numbers out in blocks, one
//! to a round. A round takes the first of its lines that is about even. No two rounds can get the
//! same position, since a line counts only if it is the first of all that lead to its position.

use crate::board::kernel::{Kernel, Scalar};
use crate::board::{Cpu, Discs, Game, Position, Square, Squares};
use crate::eval::Weights;
use crate::search::{Goal, Limits, Plan, Search};
use crate::util::random::derive_seed;

/// The length of the XOT openings, which gives variety and leaves the whole midgame to play.
pub(crate) const PLIES: usize = 8;
/// The lines of [`PLIES`] take numbers of this many bits, and each further ply three more.
const NUMBER_BITS: usize = 17;
/// A block has so many lines that hardly any lacks an even one.
const BLOCK_BITS: usize = 7;
/// The numbers fill 62 bits here. A round that has found nothing by then takes an uneven line.
const MAX_PLIES: usize = 23;
/// Deep enough to see a gross mistake, at well under a millisecond for a line. It is full width, so
/// the openings do not depend on the search's tuning.
const EVALUATION: Plan = Plan::best(Goal::Minimax(4));
/// The most, in discs, by which either side may lead.
const MAX_LEAD: f32 = 2.0;

/// A match's opening, which does not depend on its players' weights.
#[cfg(any(feature = "matches", test))]
pub(crate) fn opening(seed: u64, round: u64) -> Game {
    opening_by(Weights::default(), seed, round)
}

pub(crate) fn opening_by(weights: Weights, seed: u64, round: u64) -> Game {
    let mut search = Search::new(Cpu::default(), 1, 1, weights);
    let mut is_balanced = |game: &Game| {
        let best = (search.run(game.position(), EVALUATION, &Limits::default(), &mut |_| {})).pop();
        best.and_then(|best| best.score?.discs())
            .is_some_and(|lead| lead.abs() <= MAX_LEAD)
    };
    let mut lines = (PLIES..=MAX_PLIES).flat_map(|plies| block(seed, round, plies));
    let first = lines.clone().next();
    lines
        .find(|game| is_balanced(game))
        .or(first)
        .unwrap_or_default()
}

/// Returns a round's lines of this length, or none if the earlier rounds have taken them all.
fn block(seed: u64, round: u64, plies: usize) -> impl Iterator<Item = Game> + Clone {
    let bits = NUMBER_BITS + 3 * (plies - PLIES);
    let size = u64::from(round >> (bits - BLOCK_BITS) == 0) << BLOCK_BITS;
    let numbers = (0..size).map(move |n| permute(round << BLOCK_BITS | n, bits, seed));
    numbers
        .filter_map(move |number| line(number, plies))
        .filter(is_first_to_its_position)
}

/// A permutation of the numbers of this many bits: each step can be undone.
fn permute(mut number: u64, bits: usize, seed: u64) -> u64 {
    for step in 0..4 {
        let key = derive_seed(seed, step);
        number = number.wrapping_add(key >> 1).wrapping_mul(key | 1) & ((1 << bits) - 1);
        number ^= number >> (bits / 2);
    }
    number
}

/// Reads a number as a choice of move at each ply, after f5, to which the other first moves are
/// mirror images. `None` if it has digits left over, or meets a pass.
fn line(mut number: u64, plies: usize) -> Option<Game> {
    let mut game = Game::new();
    game.play(first_move().into()).ok()?;
    for _ in 1..plies {
        let moves = game.position().legal_moves();
        let choice = number.checked_rem(moves.len() as u64)?;
        number /= moves.len() as u64;
        game.play(moves.iter().nth(choice as usize)?.into()).ok()?;
    }
    (number == 0 && !game.position().legal_moves().is_empty()).then_some(game)
}

fn first_move() -> Square {
    Square::wrapping(37)
}

/// Whether no line that is earlier by its squares leads to the same position or a mirror image.
fn is_first_to_its_position(game: &Game) -> bool {
    let own: Vec<_> = game.squares().skip(1).collect();
    let after_first = Position::START.discs().play(Scalar, first_move());
    let target = game.position().discs();
    (0..8).all(|symmetry| {
        !has_earlier_transposition(after_first, target.transformed(symmetry), Some(&own))
    })
}

/// Whether some line from `discs` reaches `target`. While it has followed a line's moves, of which
/// `rest` is left, it must part from them by an earlier square.
fn has_earlier_transposition(discs: Discs, target: Discs, rest: Option<&[Square]>) -> bool {
    if target.empty() & !discs.empty() != 0 || discs.empty() == target.empty() {
        return discs == target && rest.is_none();
    }
    Squares(Scalar.moves(discs) & !target.empty()).any(|square| {
        let rest = match rest.and_then(<[_]>::split_first) {
            Some((&own, _)) if square > own => return false,
            Some((&own, rest)) if square == own => Some(rest),
            _ => None,
        };
        has_earlier_transposition(discs.play(Scalar, square), target, rest)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_position_is_in_two_blocks_or_twice_in_one() {
        let lines: Vec<_> = (0..1100).flat_map(|round| block(5, round, PLIES)).collect();
        let positions = lines.iter().map(|game| game.position().discs().canonical());
        assert_eq!(positions.collect::<HashSet<_>>().len(), lines.len());
        assert!(lines.len() > 50_000, "{}", lines.len());
    }

    #[test]
    fn later_rounds_get_longer_openings_that_are_still_even() {
        let mut search = Search::new(Cpu::default(), 1, 1, Weights::default());
        for (round, plies) in [(0, 8), (1023, 8), (1024, 9), (99_999, 11), (49_999_999, 14)] {
            let game = opening(5, round);
            assert_eq!(game.plies().len(), plies, "round {round}");
            let best = search.run(game.position(), EVALUATION, &Limits::default(), &mut |_| {});
            assert!(best[0].score.unwrap().value().abs() <= MAX_LEAD);
        }
        assert_ne!(opening(5, 0), opening(6, 0));
    }
}
