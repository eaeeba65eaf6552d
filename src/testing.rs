//! Seeded positions, and plain statements of the search, for the unit tests to compare with.

use crate::board::{Move, Position};
use crate::util::random::Random;

/// Positions from random games, with this many empty squares and a move to play.
pub fn positions(empties: usize, seed: u64) -> impl Iterator<Item = Position> {
    let mut random = Random::new(seed);
    let game = move || {
        let mut position = Position::START;
        while position.empty_squares().len() > empties {
            position = position
                .play(random.pick(position.legal_moves())?.into())
                .ok()?;
            position = position.after_forced_pass();
        }
        (!position.is_over()).then_some(position)
    };
    std::iter::repeat_with(game).flatten()
}

/// Minimax with no pruning. A pass is not a ply, and `leaf` also values finished games.
pub fn minimax(position: Position, depth: u32, leaf: &impl Fn(Position) -> i32) -> i32 {
    if depth == 0 || position.is_over() {
        return leaf(position);
    }
    if let Ok(passed) = position.play(Move::Pass) {
        return -minimax(passed, depth, leaf);
    }
    let value =
        |square: crate::Square| -minimax(position.play(square.into()).unwrap(), depth - 1, leaf);
    position.legal_moves().iter().map(value).max().unwrap()
}

/// The score with perfect play.
pub fn exact(position: Position) -> i32 {
    minimax(position, 64, &|end| end.margin() * end.turn().sign())
}

/// The score with perfect play, clamped between `alpha` and `beta`. It has no table, and tries first
/// the moves that leave the fewest replies.
pub fn alpha_beta(position: Position, mut alpha: i32, beta: i32) -> i32 {
    let moves = position.legal_moves();
    if moves.is_empty() {
        return match position.play(Move::Pass) {
            Ok(passed) => -alpha_beta(passed, -beta, -alpha),
            Err(_) => (position.margin() * position.turn().sign()).clamp(alpha, beta),
        };
    }
    let children = moves
        .iter()
        .map(|square| position.play(square.into()).unwrap());
    let mut children: Vec<_> = children.collect();
    children.sort_by_cached_key(|child| child.legal_moves().len());
    for child in children {
        alpha = -alpha_beta(child, -beta, -alpha);
        if alpha == beta {
            break;
        }
    }
    alpha
}
