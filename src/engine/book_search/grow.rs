//! Scores a book's positions, and finds the next ones: always those that good play is likeliest to reach.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::path::Path;

use rayon::prelude::*;

use crate::board::{Bitboard, Color, Discs, Game, Move, Position};
use crate::book::build::{BookFile, DEFAULT_PLIES, GameCounter};
use crate::book::{BookError, BookMove, Entry, NO_MOVE, SCORED_MOVES, Table, sixteenths};
use crate::engine::player::{Level, Settings};
use crate::notation::Record;
use crate::search::{Choice, Limits, Stop};
use crate::util::random::derive_seed;

/// A move that gives away so many discs is taken to be played 1/e times as often as the best.
const TEMPERATURE: f32 = 1.0;

pub(crate) struct BookSearcher {
    pub level: u8,
    /// A score from a level below this one counts as none, so its position is searched again.
    pub least_level: u8,
    /// For each search. Those of one wave run side by side, on rayon's threads.
    pub settings: Settings,
    /// How many positions are chosen at a time. The book does not depend on the threads, but on this.
    pub wave: usize,
}

/// A position with its scored moves, best first.
pub(crate) struct Searched {
    pub game: Game,
    pub choices: Vec<Choice>,
}

impl BookSearcher {
    /// With a thread for each search.
    pub fn new(level: u8, settings: &Settings) -> Self {
        let settings = Settings {
            threads: 1,
            ..settings.clone()
        };
        Self {
            level,
            least_level: 0,
            settings,
            wave: 16,
        }
    }

    /// Counts one game into a book, and scores the positions of its opening.
    pub fn learn(&self, path: &Path, record: &Record) -> Result<(), BookError> {
        let (file, mut table) = BookFile::open(path)?;
        let mut counter = GameCounter::new(&table, DEFAULT_PLIES);
        counter.count(&table, record);
        let met = counter.finish(&mut table);
        for wave in self.unscored(&table, Some(&met)).chunks(self.wave) {
            self.score(&mut table, wave, &Stop::default());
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
        entry.code != NO_MOVE && entry.search_level() < Some(self.least_level)
    }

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
            let moves = surprises(&table.moves(position));
            if moves.is_empty() {
                found.push(game);
                continue;
            }
            for (mv, surprise) in moves {
                let mut next = game.clone();
                if next.play(mv).is_ok() {
                    let Discs { own, opp } = next.position().discs().canonical();
                    queue.push(Reverse((
                        cost + surprise,
                        derive_seed(derive_seed(seed, own), opp),
                        games.len(),
                    )));
                    games.push(next);
                }
            }
        }
        found
    }

    /// Searches each game's last position, after any forced pass, and enters the scores. If it is
    /// stopped, it enters none. They are not backed up yet.
    pub fn score(&self, table: &mut Table, games: &[Game], stop: &Stop) -> Vec<Searched> {
        let searched: Vec<_> = games
            .par_iter()
            .map(|game| self.search(table, game.clone(), stop))
            .collect();
        if stop.is_stopped() {
            return Vec::new();
        }
        let mut entries = Vec::new();
        for Searched { game, choices } in &searched {
            let discs = game.position().discs();
            entries.extend(
                choices
                    .iter()
                    .map(|it| Entry::of(discs, it.mv).scored(sixteenths(it), self.level)),
            );
            if let (Some(Move::Pass), Some(best)) =
                (game.plies().last().map(|ply| ply.mv), choices.first())
            {
                entries.push(
                    Entry::of(discs.passed(), Move::Pass).scored(-sixteenths(best), self.level),
                );
            }
        }
        table.add(&entries, u32::saturating_add);
        searched
    }

    /// With a fresh table each time, so that a resumed run goes on as an unbroken one would.
    fn search(&self, table: &Table, mut game: Game, stop: &Stop) -> Searched {
        // The rules refuse a pass that is not forced.
        game.play(Move::Pass).ok();
        let mut player = Level::Trained(self.level).player(&self.settings);
        let mut limits = Limits {
            stop: stop.clone(),
            ..Limits::default()
        };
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
        Searched { game, choices }
    }
}

/// How unlikely each scored move is to be played: the logarithm of its chance, negated, in 256ths. An only
/// good move costs next to nothing, so a line stays in the book until it has branched as often as any other.
fn surprises(moves: &[BookMove]) -> Vec<(Move, u32)> {
    let Some(best) = moves.first().and_then(|it| it.score) else {
        return Vec::new();
    };
    let losses = (moves.iter()).filter_map(|it| Some((it.mv, (best - it.score?) / TEMPERATURE)));
    let all = libm::logf(losses.clone().map(|(_, loss)| libm::expf(-loss)).sum());
    losses
        .map(|(mv, loss)| (mv, (256.0 * (loss + all)) as u32))
        .collect()
}
