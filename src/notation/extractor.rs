//! Turns games into labelled positions, for `convert --positions` and the Python package.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::Record;
use crate::board::{Discs, Move, Position};

/// Takes the positions out of records, and numbers their games in the order in which they appear.
///
/// ```
/// use reversi::{Extractor, Game, Record};
///
/// let mut game = Game::new();
/// game.play_all(["f5".parse()?, "d6".parse()?])?;
/// let record = Record::new("Ann", "Bo", game);
/// let mut extractor = Extractor::new(0..=64).unique(true);
/// assert_eq!(extractor.samples(&record).count(), 2);
/// assert_eq!(extractor.samples(&record).count(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Extractor {
    empties: RangeInclusive<u32>,
    keeps_passes: bool,
    /// The boards so far in canonical form, if repeats are to be dropped.
    seen: Option<HashSet<Discs>>,
    games: u64,
    /// The numbers given to the games that the positions of the current file name.
    named_games: HashMap<String, u64>,
}

/// A position of a data set, with its labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The number of its game, from 0.
    pub game: u64,
    /// The position.
    pub position: Position,
    /// The move that was played in it.
    pub played: Option<Move>,
    /// The best score that its line of OBF gives, for the side to move.
    pub score: Option<i32>,
    /// Black's final margin, as in [`Record::label`].
    pub margin: Option<i32>,
}

impl Extractor {
    /// Makes an extractor for the positions with this many empty squares.
    pub fn new(empties: RangeInclusive<u32>) -> Self {
        Self {
            empties,
            keeps_passes: false,
            seen: None,
            games: 0,
            named_games: HashMap::new(),
        }
    }

    /// Whether to drop the positions that it has given already, and their mirror images. The
    /// default is no.
    #[must_use]
    pub fn unique(mut self, is_unique: bool) -> Self {
        self.seen = is_unique.then(HashSet::new);
        self
    }

    /// Whether to give the positions of a game in which a side had to pass. The default is no.
    #[must_use]
    pub fn keeping_passes(mut self, keeps: bool) -> Self {
        self.keeps_passes = keeps;
        self
    }

    /// Begins another file, whose games are new ones whatever it calls them.
    pub fn next_file(&mut self) {
        self.named_games.clear();
    }

    /// Gives each position in which a move was played, or the record's own if it has no moves.
    pub fn samples(&mut self, record: &Record) -> impl Iterator<Item = Sample> {
        let game = match record.source_game() {
            Some(name) => *self.named_games.entry(name).or_insert(self.games),
            None => self.games,
        };
        self.games += u64::from(game == self.games);
        let (plies, margin, keeps_passes) =
            (record.game.plies(), record.label(), self.keeps_passes);
        let kept = (plies.iter()).filter(move |ply| keeps_passes || ply.mv != Move::Pass);
        let best_score = record.scores.iter().map(|&(_, score)| score).max();
        let alone = (plies.is_empty()).then(|| (record.game.start(), record.played, best_score));
        kept.map(|ply| (ply.before, Some(ply.mv), None))
            .chain(alone)
            .filter(|(position, ..)| self.admits(position.discs()))
            .map(move |(position, played, score)| Sample {
                game,
                position,
                played,
                score,
                margin,
            })
    }

    fn admits(&mut self, discs: Discs) -> bool {
        let is_new = |seen: &mut HashSet<_>| seen.insert(discs.canonical());
        self.empties.contains(&discs.empties()) && self.seen.as_mut().is_none_or(is_new)
    }
}
