//! Adds up a player's mistakes over many games, by position.

use std::collections::HashMap;

use super::key;
use crate::board::{Game, Move, Position};
use crate::notation::Place;

/// A position in which a player went wrong, once or several times.
#[derive(Clone, Debug)]
pub(crate) struct Mistake {
    /// A game that stops at the position.
    pub line: Game,
    pub played: Move,
    pub best: Move,
    /// The discs lost, in all.
    pub loss: f64,
    pub count: u64,
    /// The games in which it happened, as far as they are known.
    pub games: Vec<Place>,
}

impl Mistake {
    pub fn position(&self) -> Position {
        self.line.position().after_forced_pass()
    }

    fn plus(mut self, other: Self) -> Self {
        self.loss += other.loss;
        self.count = self.count.saturating_add(other.count);
        self.games.extend(other.games);
        self
    }
}

/// Gives one mistake for each position in any orientation, the worst first. Where several moves
/// were played, it names the one that has cost the most, as the first game to have it did.
pub(crate) fn merge(mistakes: Vec<Mistake>) -> Vec<Mistake> {
    let by_move = add_up(mistakes, |it| {
        let position = it.position();
        key(position) + &position.play(it.played).map(key).unwrap_or_default()
    });
    add_up(by_move, |it| key(it.position()))
}

/// Adds each mistake to the first with its key, and sorts the sums.
fn add_up(mistakes: Vec<Mistake>, key_of: fn(&Mistake) -> String) -> Vec<Mistake> {
    let (mut groups, mut places) = (Vec::<Vec<Mistake>>::new(), HashMap::new());
    for mistake in mistakes {
        let place = *places.entry(key_of(&mistake)).or_insert(groups.len());
        groups.resize_with(places.len(), Vec::new);
        groups[place].push(mistake);
    }
    let sum = |group: Vec<_>| group.into_iter().reduce(Mistake::plus);
    let mut sums: Vec<_> = groups.into_iter().filter_map(sum).collect();
    sums.sort_by(|a, b| b.loss.total_cmp(&a.loss));
    sums
}
