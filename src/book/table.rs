//! A whole book in memory, where it can be changed.

use super::entry::{Entry, LEAF, NO_MOVE, PASS, entries_at};
use crate::board::Discs;

/// Entries in order of their keys, with no key twice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Table(Vec<Entry>);

/// What to make of two counts of games for one move.
pub(crate) type Tally = fn(u32, u32) -> u32;

impl Table {
    /// Of two entries for one move, the score of the deeper search stays.
    pub fn new(mut entries: Vec<Entry>, tally: Tally) -> Self {
        entries.sort_unstable_by_key(|entry| (entry.key(), entry.level, entry.score()));
        entries.dedup_by(|later, kept| {
            if later.key() != kept.key() {
                return false;
            }
            let depth = |entry: &Entry| entry.score().map(|_| entry.level & !LEAF);
            let tally = if kept.is_receipt() { u32::max } else { tally };
            if depth(later) > depth(kept) {
                std::mem::swap(later, kept);
            }
            kept.games = tally(kept.games, later.games);
            kept.wins = tally(kept.wins, later.wins);
            kept.draws = tally(kept.draws, later.draws);
            true
        });
        Self(entries)
    }

    pub fn add(&mut self, entries: &[Entry], tally: Tally) {
        self.0.extend(entries);
        *self = Self::new(std::mem::take(&mut self.0), tally);
    }

    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    /// The board must be canonical.
    pub fn at(&self, discs: Discs) -> &[Entry] {
        entries_at(&self.0, discs)
    }

    pub fn positions(&self) -> impl Iterator<Item = &[Entry]> {
        let all = self.0.chunk_by(|a, b| a.discs() == b.discs());
        all.filter(|entries| !entries[0].is_receipt())
    }

    /// Those in which some move has a score.
    pub fn scored_positions(&self) -> impl Iterator<Item = &[Entry]> {
        self.positions()
            .filter(|entries| entries.iter().any(|it| it.score().is_some()))
    }

    pub fn receipts(&self) -> &[Entry] {
        &self.0[self.0.partition_point(|entry| !entry.is_receipt())..]
    }

    /// A position's worth: that of its best move, if it has been searched.
    pub fn value(&self, discs: Discs) -> Option<i32> {
        let entries = self.at(discs);
        let moves = entries.iter().filter(|entry| entry.code != NO_MOVE);
        moves
            .filter_map(Entry::score)
            .max()
            .or_else(|| entries.last()?.score())
    }

    /// Scores each move by minimax where the book goes on, from the end of the game backwards. A
    /// move with no score gets none, or its position would seem to have been searched.
    pub fn back_up(&mut self) {
        let needs_it = |&at: &usize| {
            self.0[at].code == PASS || (self.0[at].code < PASS && self.0[at].score().is_some())
        };
        let mut order: Vec<_> = (0..self.0.len()).filter(needs_it).collect();
        order.sort_by_key(|&at| (self.0[at].discs().empties(), self.0[at].code == PASS));
        for at in order {
            let entry = self.0[at];
            if let Some(value) = entry.child().and_then(|child| self.value(child)) {
                self.0[at] = entry.scored(-value, entry.level);
            }
        }
    }
}
