//! Makes endgames that the side to move can win, though most of its moves do not.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

use crate::board::{Game, Move, Outcome, Position};
use crate::engine::Engine;
use crate::eval::Weights;
use crate::search::{Choice, Limits, Proof, Stop};
use crate::util::random::Random;

/// Fewer leave no choice, and the default review proves no more.
pub(crate) const ENDGAME_EMPTIES: RangeInclusive<u64> = 4..=20;
/// A game's first moves are random, which makes a repeat very unlikely.
const RANDOM_PLIES: usize = 8;
/// Each later move is within this many discs of the best by the evaluation, so that the board looks
/// like one from a real game.
const SLACK: f32 = 2.0;
/// With a larger lead, either no move wins or most do, so a solve would be wasted.
const MAX_LEAD: f32 = 16.0;
/// The built-in weights need far fewer. This ends the search with weights that cannot play.
const MAX_GAMES: usize = 20_000;

/// Returns a game that stops at such an endgame, unless it is stopped first.
pub(crate) fn endgame(engine: &mut Engine, empties: usize, stop: &Stop) -> Option<Game> {
    let (mut random, weights) = (engine.random(), engine.settings().weights.clone());
    let own_game = engine.game().clone();
    let found = (0..MAX_GAMES)
        .take_while(|_| !stop.is_stopped())
        .filter_map(|_| play_until(empties, &weights, &mut random))
        .filter(|game| weights.evaluate(game.position()).abs() <= MAX_LEAD)
        .find(|game| is_hard_to_win(engine, game.position(), stop));
    *engine.game_mut() = own_game;
    found
}

fn play_until(empties: usize, weights: &Weights, random: &mut Random) -> Option<Game> {
    let mut game = Game::new();
    while game.position().empty_squares().len() > empties {
        let position = game.position();
        let mut scored = ArrayVec::<(Move, f32), 64>::new();
        for mv in position.legal_moves().iter().map(Move::from) {
            scored.push((mv, -weights.evaluate(position.play(mv).ok()?)));
        }
        if game.plies().len() >= RANDOM_PLIES {
            let best = scored.iter().map(|it| it.1).fold(f32::MIN, f32::max);
            scored.retain(|it| it.1 >= best - SLACK);
        }
        let mv = random.pick(scored).map_or(Move::Pass, |it| it.0);
        game.play(mv).ok()?;
    }
    Some(game)
}

fn is_hard_to_win(engine: &mut Engine, position: Position, stop: &Stop) -> bool {
    *engine.game_mut() = Game::from_position(position);
    let moves = engine.prove(Proof::Winner, usize::MAX, &Limits::until(stop), &mut |_| {});
    let moves = moves.unwrap_or_default();
    let outcomes = || moves.iter().map(Choice::outcome);
    let wins = outcomes().filter(|&it| it == Some(Outcome::Win)).count();
    outcomes().all(|it| it.is_some()) && wins > 0 && 2 * wins < moves.len()
}
