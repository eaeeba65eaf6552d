//! Lists of balanced openings for matches, each to a position of its own.

use std::collections::HashSet;
use std::convert::Infallible;

use crate::board::Game;
use crate::book::Table;
use crate::engine::{Batch, Engine, Level, Settings};
use crate::search::{Limits, Stop};
use crate::util::random::Random;

/// The random lines that are tried at a time.
const BATCH: usize = 256;
/// After this many batches in a row that add nothing, there is hardly any line left.
const MAX_EMPTY_BATCHES: usize = 20;

pub(crate) struct OpeningRequest {
    pub count: usize,
    /// The number of moves in each opening.
    pub plies: usize,
    /// The most, in discs, by which either side may lead.
    pub balance: f32,
    /// The level that scores a line for which the book has no score.
    pub level: u8,
    pub settings: Settings,
}

impl OpeningRequest {
    /// Picks balanced lines from a book, which may have too few. `progress` counts them.
    pub fn in_book(&self, book: &Table, progress: &dyn Fn(usize)) -> Vec<Game> {
        let (mut lines, mut open, mut seen) = (Vec::new(), vec![Game::new()], HashSet::new());
        while let Some(game) = open.pop() {
            for known in book.moves(game.position()) {
                let mut next = game.clone();
                if next.play(known.mv).is_ok() && seen.insert(next.position().discs().canonical()) {
                    match next.squares().count() < self.plies {
                        true => open.push(next),
                        false => lines.push((next, known.score)),
                    }
                }
            }
        }
        Random::new(self.settings.seed).shuffle(&mut lines);
        let even = lines.chunks(BATCH).flat_map(|batch| self.balanced(batch));
        even.take(self.count).inspect(|_| progress(1)).collect()
    }

    /// Picks balanced lines among random ones, and stops early if there seem to be no more.
    pub fn among_random_lines(&self, progress: &dyn Fn(usize)) -> Vec<Game> {
        let (mut random, mut seen) = (Random::new(self.settings.seed), HashSet::new());
        let (mut found, mut empty_batches) = (Vec::new(), 0);
        while found.len() < self.count && empty_batches < MAX_EMPTY_BATCHES {
            let lines = (0..BATCH).filter_map(|_| self.random_line(&mut random));
            let fresh = lines.filter(|game| seen.insert(game.position().discs().canonical()));
            let even = self.balanced(&fresh.map(|game| (game, None)).collect::<Vec<_>>());
            empty_batches = if even.is_empty() {
                empty_batches + 1
            } else {
                0
            };
            progress(even.len());
            found.extend(even);
        }
        found.truncate(self.count);
        found
    }

    fn random_line(&self, random: &mut Random) -> Option<Game> {
        let mut game = Game::new();
        for _ in 0..self.plies {
            game.play(random.pick(game.position().legal_moves())?.into())
                .ok()?;
        }
        Some(game)
    }

    fn balanced(&self, lines: &[(Game, Option<f32>)]) -> Vec<Game> {
        let open = lines.iter().filter(|(game, _)| !game.position().is_over());
        let jobs = open.map(|line @ (game, _)| {
            let position = game.position();
            (position.after_forced_pass(), line)
        });
        let lead = |engine: &mut Engine| {
            let best = engine.hint(1, &Limits::default(), &mut |_| {}).ok()?;
            best.first()?.score?.discs()
        };
        let if_even = |engine: &mut Engine, (game, score): &(Game, Option<f32>)| {
            let lead = score.or_else(|| lead(engine))?;
            (lead.abs() <= self.balance).then(|| game.clone())
        };
        let batch = Batch::new(Level::Trained(self.level), self.settings.clone());
        let mut even = Vec::new();
        let Ok(()) = batch.search(jobs, &Stop::default(), if_even, |game| {
            even.extend(game);
            Ok::<_, Infallible>(())
        });
        even
    }
}
