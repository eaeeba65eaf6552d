//! Lists of balanced openings for matches, each to a position of its own.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::board::{Game, Move};
use crate::book::Table;
use crate::engine::player::{Level, Settings};
use crate::search::Limits;
use crate::util::random::Random;

/// The random lines that are tried at a time.
const BATCH: usize = 256;
/// After so many batches running that add nothing, there is hardly any line left.
const BARREN_BATCHES: usize = 20;

pub(crate) struct OpeningRequest {
    pub count: usize,
    /// The discs in each.
    pub plies: usize,
    /// The most, in discs, by which either side may lead.
    pub balance: f32,
    /// The judge of a line that has no score in a book.
    pub level: u8,
    pub settings: Settings,
}

impl OpeningRequest {
    /// Fewer than are wanted, if the book has no more. `progress` is told of the lines as they are found.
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
        let even = lines.chunks(BATCH).flat_map(|batch| self.even_ones(batch));
        even.take(self.count).inspect(|_| progress(1)).collect()
    }

    /// Of random lines. Fewer than are wanted, if there seem to be no more.
    pub fn by_search(&self, progress: &dyn Fn(usize)) -> Vec<Game> {
        let (mut random, mut seen) = (Random::new(self.settings.seed), HashSet::new());
        let (mut found, mut barren) = (Vec::new(), 0);
        while found.len() < self.count && barren < BARREN_BATCHES {
            let lines = (0..BATCH).filter_map(|_| self.random_line(&mut random));
            let fresh = lines.filter(|game| seen.insert(game.position().discs().canonical()));
            let even = self.even_ones(&fresh.map(|game| (game, None)).collect::<Vec<_>>());
            barren = if even.is_empty() { barren + 1 } else { 0 };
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

    fn even_ones(&self, lines: &[(Game, Option<f32>)]) -> Vec<Game> {
        let settings = Settings {
            threads: 1,
            ..self.settings.clone()
        };
        let lead = |game: &Game| {
            let mut game = game.clone();
            game.play(Move::Pass).ok();
            let mut judge = Level::Trained(self.level).player(&settings);
            judge
                .rank(&game, 1, &Limits::default(), &mut |_| {})
                .first()?
                .score?
                .discs()
        };
        let is_even = |(game, score): &&(Game, Option<f32>)| {
            !game.position().is_over()
                && score
                    .or_else(|| lead(game))
                    .is_some_and(|lead| lead.abs() <= self.balance)
        };
        lines
            .par_iter()
            .filter(is_even)
            .map(|(game, _)| game.clone())
            .collect()
    }
}
