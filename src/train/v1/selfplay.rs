//! Plays the games that the weights are fitted to.
//!
//! Every search here is full width with fixed ties, so its result is plain minimax. The games
//! therefore depend on the seed and the weights alone, and not on how the search is tuned.

use crate::board::{Move, Position, Score};
use crate::eval::DISC;
use crate::random::Random;
use crate::search::{Goal, Limits, Plan, Search};
use crate::train::games::{Labelling, Step};

/// Positions are solved from this many empty squares.
const EXACT_EMPTIES: u32 = 12;
/// A game opens with a number of random moves in this range.
const RANDOM_OPENING: std::ops::Range<usize> = 2..11;
/// Later moves are random this many times in 100, since a search meets mostly bad moves.
const ERRORS: usize = 3;

pub(super) const LABELLING: Labelling = Labelling {
    exact_empties: EXACT_EMPTIES,
    hindsight: 0.9,
    kinship: 0.0,
};

/// The value of a position and its best move, by plain minimax to `depth` or to the end.
pub(super) fn minimax(search: &mut Search, position: Position, depth: u32) -> Option<(Move, i32)> {
    let goal = if depth >= position.discs().empties() {
        Goal::EXACT
    } else {
        Goal::Minimax(depth)
    };
    let best = search
        .run(position, Plan::best(goal), &Limits::default(), &mut |_| {})
        .pop()?;
    Some((
        best.mv,
        (best.score.map_or(0.0, Score::value) * DISC as f32) as i32,
    ))
}

/// Plays some games, and gives their steps one game after another.
pub(in crate::train) fn play(search: &mut Search, random: &mut Random, games: usize) -> Vec<Step> {
    let begin = |_| {
        let opening = RANDOM_OPENING.start + random.below(RANDOM_OPENING.len());
        (opening, Position::START, Vec::with_capacity(60))
    };
    let mut games: Vec<_> = (0..games).map(begin).collect();
    // The games advance together, so that the weights for one phase stay in the cache.
    for ply in 0..60 {
        for (opening, position, steps) in &mut games {
            steps.extend(advance(search, random, position, ply < *opening));
        }
    }
    Step::join(games.into_iter().map(|(.., steps)| steps))
}

/// Plays one move, unless the game is over.
fn advance(
    search: &mut Search,
    random: &mut Random,
    position: &mut Position,
    opening: bool,
) -> Option<Step> {
    let before = position.play(Move::Pass).unwrap_or(*position);
    let depth = match before.discs().empties() {
        empties @ ..=EXACT_EMPTIES => empties,
        43.. => 2,
        27..=42 => 3,
        _ => 4,
    };
    let (best, value) = minimax(search, before, depth)?;
    let square = if opening || random.below(100) < ERRORS {
        random.pick(before.legal_moves())?
    } else {
        best.square()?
    };
    *position = before.play(square.into()).ok()?;
    Some(Step::new(square, best != square.into(), value))
}
