//! Scores a book's positions by searching them.

use std::cmp::Reverse;
use std::path::Path;

use rayon::prelude::*;

use crate::board::{Bitboard, Color, Discs, Game, Move, Position, Score};
use crate::book::build::{BookFile, DEFAULT_PLIES, GameCounter};
use crate::book::{BookError, BookMove, Entry, NO_MOVE, SCORED_MOVES, Table};
use crate::engine::{Level, Settings};
use crate::eval::DISC;
use crate::notation::Record;
use crate::search::{Choice, Limits, Stop};

pub(crate) struct BookSearcher {
    pub level: u8,
    /// A score from a level below this one counts as none, so its position is searched again.
    pub min_level: u8,
    /// The settings of each search. The searches of one batch run in parallel, on rayon's threads.
    pub settings: Settings,
    /// How many positions are chosen at a time. The book depends on this, and not on the threads.
    pub batch_size: usize,
}

/// A position with its scored moves, best first.
pub(crate) struct Searched {
    pub game: Game,
    pub choices: Vec<(Move, i32)>,
}

impl BookSearcher {
    /// Makes a searcher that gives each search one thread.
    pub fn new(level: u8, settings: &Settings) -> Self {
        let settings = settings.single_threaded();
        Self {
            level,
            min_level: 0,
            settings,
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
        let games = |entries: &[Entry]| entries.iter().map(|it| u64::from(it.games)).sum::<u64>();
        open.sort_by_key(|entries| Reverse((games(entries), entries[0].discs().empties())));
        let positions = open
            .iter()
            .map(|entries| Position::of(entries[0].discs(), Color::Black));
        positions.map(Game::from_position).collect()
    }

    fn needs_score(&self, entry: &Entry) -> bool {
        entry.code != NO_MOVE && entry.search_level() < Some(self.min_level)
    }

    /// Searches each game's last position, after any forced pass, and enters the scores. If it is
    /// stopped, it enters none. They are not backed up yet.
    pub fn score(&self, table: &mut Table, games: &[Game], stop: &Stop) -> Vec<Searched> {
        let search = |game: &Game| self.search(table, game.clone(), stop);
        let searched: Vec<_> = games.par_iter().map(search).collect();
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

    /// Searches with a fresh table each time, so that a resumed run matches an unbroken one.
    fn search(&self, table: &Table, mut game: Game, stop: &Stop) -> Searched {
        // The rules refuse a pass that is not forced.
        game.play(Move::Pass).ok();
        let mut player = Level::Trained(self.level).player(&self.settings);
        let mut limits = Limits::until(stop);
        let mut choices = player.rank(&game, SCORED_MOVES, &limits, &mut |_| {});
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
            choices.extend(player.rank(&game, others.len(), &limits, &mut |_| {}));
        }
        let choices = choices.iter().map(|it| (it.mv, sixteenths(it))).collect();
        Searched { game, choices }
    }
}

/// Converts a search's score to a book's unit, a sixteenth of a disc.
fn sixteenths(choice: &Choice) -> i32 {
    (choice.score.map_or(0.0, Score::value) * DISC as f32) as i32
}
