//! Chooses the positions that a growing book adds next, by a best-first search for those that good
//! play is most likely to reach.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::searcher::BookSearcher;
use crate::board::{Discs, Game, Move};
use crate::book::{BookMove, Table};
use crate::util::random::derive_seed;

/// A move that gives away so many discs is taken to be played 1/e times as often as the best.
const TEMPERATURE: f32 = 1.0;

impl BookSearcher {
    /// Up to `count` positions of fewer than `plies` discs that lack scores, the likeliest to be
    /// reached first. The seed decides between equals.
    pub fn frontier(&self, table: &Table, count: usize, plies: u32, seed: u64) -> Vec<Game> {
        let (mut games, mut found, mut seen) = (vec![Game::new()], Vec::new(), HashSet::new());
        let mut queue = BinaryHeap::from([Reverse((0, 0, 0))]);
        while let Some(Reverse((cost, _, index))) = queue.pop().filter(|_| found.len() < count) {
            let game = std::mem::take(&mut games[index]);
            let position = game.position();
            if position.is_over()
                || game.squares().count() >= plies as usize
                || !seen.insert(position.discs().canonical())
            {
                continue;
            }
            let moves = move_costs(&table.moves(position));
            if moves.is_empty() {
                found.push(game);
                continue;
            }
            for (mv, move_cost) in moves {
                let mut next = game.clone();
                if next.play(mv).is_ok() {
                    let Discs { own, opp } = next.position().discs().canonical();
                    let tie_break = derive_seed(derive_seed(seed, own), opp);
                    queue.push(Reverse((cost + move_cost, tie_break, games.len())));
                    games.push(next);
                }
            }
        }
        found
    }
}

/// Each scored move's cost: the negative logarithm of its chance of being played, in 256ths. A
/// forced move costs almost nothing, so forced lines run deeper than those that branch.
fn move_costs(moves: &[BookMove]) -> Vec<(Move, u32)> {
    let Some(best) = moves.first().and_then(|it| it.score) else {
        return Vec::new();
    };
    let losses = (moves.iter()).filter_map(|it| Some((it.mv, (best - it.score?) / TEMPERATURE)));
    let all = libm::logf(losses.clone().map(|(_, loss)| libm::expf(-loss)).sum());
    losses
        .map(|(mv, loss)| (mv, (256.0 * (loss + all)) as u32))
        .collect()
}
