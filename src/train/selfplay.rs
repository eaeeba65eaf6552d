//! Plays the games that the weights are fitted to, and turns them into labelled positions.
//!
//! Every search here is full width with fixed ties, so its result is plain minimax. The games
//! therefore depend on the seed and the weights alone, and not on how the search is tuned.

use crate::board::kernel::Kernel;
use crate::board::{Discs, Move, Position, Score, Square};
use crate::eval::DISC;
use crate::random::Random;
use crate::search::{Goal, Limits, Plan, Search};

/// Positions are solved from this many empty squares.
const EXACT_EMPTIES: u32 = 12;
/// A game opens with a number of random moves in this range.
const RANDOM_OPENING: std::ops::Range<usize> = 2..11;
/// Later moves are random this many times in 100, since a search meets mostly bad moves.
const ERRORS: usize = 3;
/// How much of a label comes from later in the game, and not from the position's own search: the
/// λ of temporal-difference learning. Less is less noisy, but pulls every label towards 0.
const HINDSIGHT: f32 = 0.9;

/// One move of a game, as it is stored.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Step {
    /// The square's index, with [`Step::STRAYED`] and [`Step::LAST`].
    flagged_square: u8,
    /// What the search made of the position before the move, in sixteenths of a disc.
    value: [u8; 2],
}

impl Step {
    /// The move was not the search's, so what followed says nothing of the position before it.
    const STRAYED: u8 = 64;
    const LAST: u8 = 128;

    pub fn ends_game(&self) -> bool {
        self.flagged_square & Self::LAST != 0
    }
}

/// A position and the score that the weights should give it, in discs.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub discs: Discs,
    pub label: f32,
}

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
pub(super) fn play(search: &mut Search, random: &mut Random, games: usize) -> Vec<Step> {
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
    for last in games.iter_mut().filter_map(|(.., steps)| steps.last_mut()) {
        last.flagged_square |= Step::LAST;
    }
    games.into_iter().flat_map(|(.., steps)| steps).collect()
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
    let strayed = if best == square.into() {
        0
    } else {
        Step::STRAYED
    };
    Some(Step {
        flagged_square: square.index() as u8 | strayed,
        value: (value as i16).to_le_bytes(),
    })
}

/// Replays a game into `samples`, labelled from its end backwards.
#[inline(always)]
pub(super) fn label(kernel: impl Kernel, game: &[Step], samples: &mut Vec<Sample>) {
    samples.clear();
    let mut discs = Position::START.discs();
    // Bit n is set if the same side made moves n - 1 and n.
    let mut passes = 0_u64;
    for (n, step) in game.iter().take(60).enumerate() {
        if kernel.moves(discs) == 0 {
            discs = discs.passed();
            passes |= 1 << n;
        }
        let label = f32::from(i16::from_le_bytes(step.value)) / DISC as f32;
        samples.push(Sample { discs, label });
        discs = discs.play(kernel, Square::wrapping(step.flagged_square.into()));
    }
    for n in (1..samples.len()).rev() {
        let (later, sample) = (samples[n].label, &mut samples[n - 1]);
        if game[n - 1].flagged_square & Step::STRAYED == 0 && sample.discs.empties() > EXACT_EMPTIES
        {
            let later = if passes >> n & 1 == 1 { later } else { -later };
            sample.label += HINDSIGHT * (later - sample.label);
        }
    }
}
