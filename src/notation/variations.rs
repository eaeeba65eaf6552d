//! A game's variations. A record keeps each one as a record of its own, with all the moves from the
//! game's start, and the formats that nest them are written from a tree of those lines.

use super::{Note, Problem, Record};
use crate::board::{Game, Move, Ply};

/// The most variations in one game. Each is a whole line in memory.
const MAX_VARIATIONS: usize = 5000;

impl Record {
    /// A record of some moves and nothing else, to add notes to.
    pub(super) fn line(game: Game) -> Self {
        Self {
            game,
            ..Self::default()
        }
    }

    /// Adds a line of play, and after it the line's own variations.
    pub(super) fn add_variation(&mut self, line: Self) -> Result<(), Problem> {
        match line.game.plies() {
            [] => self.add_comment(&line.comment.unwrap_or_default()),
            _ => self.variations.push(Self {
                comment: line.comment,
                notes: line.notes,
                ..Self::line(line.game)
            }),
        }
        self.variations.extend(line.variations);
        if self.variations.len() > MAX_VARIATIONS {
            let message = format!("the game has more than {MAX_VARIATIONS} variations");
            return Err(Problem::Limit(message));
        }
        Ok(())
    }
}

/// The game or one of its variations, from where it leaves the line that it branches from.
pub(super) struct Branch<'a> {
    pub record: &'a Record,
    /// The index of its first ply of its own.
    pub first: usize,
    /// The lines that branch from it, in the order of their first plies.
    pub forks: Vec<Self>,
}

impl<'a> Branch<'a> {
    pub fn tree_of(record: &'a Record) -> Self {
        let mut tree = Self::new(record, 0);
        for line in &record.variations {
            // A line's notes must stay its own, so it branches off at the first of them.
            let mut notes = line.notes.iter().flatten();
            let noted = notes.position(|note| *note != Note::EMPTY);
            tree.insert(line, noted.unwrap_or(usize::MAX).min(last_ply(line)));
        }
        tree
    }

    fn new(record: &'a Record, first: usize) -> Self {
        let forks = Vec::new();
        Self {
            record,
            first,
            forks,
        }
    }

    /// Adds a line that shares at most `limit` plies with another. A variation always replaces a
    /// move, so one that goes on past the end of another repeats that line's last move. Otherwise
    /// the two would be read back as one.
    fn insert(&mut self, line: &'a Record, limit: usize) {
        let shared = |other: &Record| {
            let pairs = line.game.plies().iter().zip(other.game.plies());
            let pairs = pairs.take(limit.min(last_ply(other)));
            pairs.take_while(|(a, b)| a.mv == b.mv).count()
        };
        let first = shared(self.record);
        let end = self.forks.partition_point(|fork| fork.first <= first);
        let siblings = self.forks[..end].iter_mut().rev();
        let mut siblings = siblings.take_while(|fork| fork.first == first);
        match siblings.find(|fork| shared(fork.record) > first) {
            Some(fork) => fork.insert(line, limit),
            None => self.forks.insert(end, Self::new(line, first)),
        }
    }

    /// The plies to write, each with its note and the variations that replace it. A pass is left
    /// out unless it has either.
    pub fn plies(&self) -> impl Iterator<Item = (&Ply, Option<&Note>, &[Self])> {
        let (notes, mut later) = (self.record.notes.as_deref().unwrap_or(&[]), &self.forks[..]);
        let plies = (self.first..).zip(&self.record.game.plies()[self.first..]);
        plies.filter_map(move |(at, ply)| {
            let forks;
            (forks, later) = later.split_at(later.iter().take_while(|it| it.first == at).count());
            let note = notes.get(at).filter(|note| **note != Note::EMPTY);
            (ply.mv != Move::Pass || note.is_some() || !forks.is_empty())
                .then_some((ply, note, forks))
        })
    }
}

/// The index of a line's last disc or, if it has a note, of the pass after that.
fn last_ply(line: &Record) -> usize {
    let mut plies = line.game.plies().iter().enumerate();
    let last = plies.rposition(|(at, ply)| ply.mv != Move::Pass || *line.note(at) != Note::EMPTY);
    last.unwrap_or(0)
}
