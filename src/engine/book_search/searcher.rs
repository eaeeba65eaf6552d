//! Scores a book's positions by searching them.

use std::cmp::Reverse;
use std::convert::Infallible;
use std::path::Path;

use crate::board::{Bitboard, Color, Discs, Game, Move, Position, Score};
use crate::book::build::{BookFile, DEFAULT_PLIES, GameCounter};
use crate::book::{BookError, BookMove, Entry, SCORED_MOVES, Table};
use crate::engine::{Batch, Engine, Level, Settings};
use crate::eval::DISC;
use crate::notation::Record;
use crate::search::{Choice, Limits, Stop};

pub(crate) struct BookSearcher {
    level: u8,
    /// A score from a level below this one counts as none, so its position is searched again.
    pub min_level: u8,
    batch: Batch,
    /// How many positions are chosen at a time. The book depends on this, and not on the threads.
    pub batch_size: usize,
}

/// A position with its scored moves, best first.
pub(crate) struct Searched {
    pub game: Game,
    pub choices: Vec<(Move, i32)>,
}

impl BookSearcher {
    pub fn new(level: u8, settings: &Settings) -> Self {
        Self {
            level,
            min_level: 0,
            batch: Batch::new(Level::Trained(level), settings.clone()),
            batch_size: 16,
        }
    }

    /// Counts one game into a book, and scores the positions of its opening.
    pub fn learn(&self, path: &Path, record: &Record) -> Result<(), BookError> {
        let (file, mut table) = BookFile::open(path)?;
        let mut counter = GameCounter::new(&table, DEFAULT_PLIES);
        counter.count(&table, record);
        let met = counter.finish(&mut table);
        for batch in self.unscored(&table, Some(&met)).chunks(self.batch_size) {
            self.score(&mut table, batch, &Stop::default());
        }
        table.back_up();
        file.save(&table)
    }

    /// Positions in which some move has no score, the most played first; with `among`, only of those.
    pub fn unscored(&self, table: &Table, among: Option<&[Discs]>) -> Vec<Game> {
        let is_open = |entries: &&[Entry]| {
            entries.iter().any(|it| self.needs_score(it))
                && among.is_none_or(|among| among.binary_search(&entries[0].discs()).is_ok())
        };
        let mut open: Vec<_> = table.positions().filter(is_open).collect();
        let games = |entries: &[Entry]| {
            let moves = entries.iter().filter(|it| it.mv().is_some());
            moves.map(|it| u64::from(it.games)).sum::<u64>()
        };
        open.sort_by_key(|entries| Reverse((games(entries), entries[0].discs().empties())));
        let positions = open
            .iter()
            .map(|entries| Position::of(entries[0].discs(), Color::Black));
        positions.map(Game::from_position).collect()
    }

    fn needs_score(&self, entry: &Entry) -> bool {
        entry.mv().is_some() && entry.search_level() < Some(self.min_level)
    }

    /// Searches each game's last position, after any forced pass, and enters the scores. If it is
    /// stopped, it enters none. They are not backed up yet.
    pub fn score(&self, table: &mut Table, games: &[Game], stop: &Stop) -> Vec<Searched> {
        let jobs = games.iter().cloned().map(|mut game| {
            // The rules refuse a pass that is not forced.
            game.play(Move::Pass).ok();
            (game.position(), game)
        });
        let search = |engine: &mut Engine, game| self.search(engine, table, game, stop);
        let mut searched = Vec::new();
        let Ok(()) = self.batch.search(jobs, stop, search, |result| {
            searched.push(result);
            Ok::<_, Infallible>(())
        });
        if stop.is_stopped() {
            return Vec::new();
        }
        let mut entries = Vec::new();
        let entry = |discs, mv, score| Entry::of(discs, mv).scored(score, self.level);
        for Searched { game, choices } in &searched {
            let discs = game.position().discs();
            entries.extend(choices.iter().map(|&(mv, score)| entry(discs, mv, score)));
            let follows_pass = game.plies().last().is_some_and(|ply| ply.mv == Move::Pass);
            if follows_pass && let Some(&(_, best_score)) = choices.first() {
                entries.push(entry(discs.passed(), Move::Pass, -best_score));
            }
        }
        table.add(&entries, u32::saturating_add);
        searched
    }

    fn search(&self, engine: &mut Engine, table: &Table, game: Game, stop: &Stop) -> Searched {
        // A level fails only when the game is over.
        let mut rank =
            |count, limits: &Limits| engine.hint(count, limits, &mut |_| {}).unwrap_or_default();
        let mut limits = Limits::until(stop);
        let mut choices = rank(SCORED_MOVES, &limits);
        let discs = game.position().discs();
        let entries = table.at(discs.canonical());
        let needs_score = |known: &BookMove| {
            let code = Entry::of(discs, known.mv).code;
            known.score.is_none()
                || entries
                    .iter()
                    .any(|it| it.code == code && self.needs_score(it))
        };
        let others: Bitboard = table
            .moves(game.position())
            .into_iter()
            .filter(needs_score)
            .filter(|it| choices.iter().all(|best| best.mv != it.mv))
            .filter_map(|it| it.mv.square())
            .collect();
        if !others.is_empty() {
            limits.moves = Some(others);
            choices.extend(rank(others.len(), &limits));
        }
        let choices = choices.iter().map(|it| (it.mv, sixteenths(it))).collect();
        Searched { game, choices }
    }
}

/// Converts a search's score to a book's unit, a sixteenth of a disc.
fn sixteenths(choice: &Choice) -> i32 {
    (choice.score.map_or(0.0, Score::value) * DISC as f32) as i32
}
