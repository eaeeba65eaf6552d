//! A whole book in memory, where it can be changed.

use std::cmp::Reverse;

use super::entry::{Entry, NO_MOVE, PASS, UNKNOWN_LEVEL, entries_at};
use super::receipt::Receipt;
use crate::board::Discs;

/// How many of a position's best moves a search scores.
pub(crate) const SCORED_MOVES: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Table {
    /// In order of their keys, with no key twice.
    entries: Vec<Entry>,
    /// Sorted.
    receipts: Vec<Receipt>,
}

/// How to combine two counts of games for one move.
pub(crate) type CombineCounts = fn(u32, u32) -> u32;

impl Table {
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut table = Self {
            entries,
            receipts: Vec::new(),
        };
        table.add(&[], u32::max);
        table.score_passes();
        table
    }

    /// Adds entries. Where two are for the same move, the score of the deeper search is kept.
    pub fn add(&mut self, entries: &[Entry], combine: CombineCounts) {
        self.entries.extend(entries);
        self.entries
            .sort_unstable_by_key(|entry| (entry.key(), entry.level, entry.score()));
        self.entries.dedup_by(|later, kept| {
            if later.key() != kept.key() {
                return false;
            }
            if later.search_level() > kept.search_level() {
                std::mem::swap(later, kept);
            }
            kept.games = combine(kept.games, later.games);
            kept.wins = combine(kept.wins, later.wins);
            kept.draws = combine(kept.draws, later.draws);
            true
        });
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The board must be canonical.
    pub fn at(&self, discs: Discs) -> &[Entry] {
        entries_at(&self.entries, discs)
    }

    pub fn positions(&self) -> impl Iterator<Item = &[Entry]> {
        self.entries.chunk_by(|a, b| a.discs() == b.discs())
    }

    /// The positions in which some move has a score from this level or a higher one.
    #[cfg(feature = "cli")]
    pub fn scored_positions(&self, level: u8) -> impl Iterator<Item = &[Entry]> {
        self.positions()
            .filter(move |entries| entries.iter().any(|it| it.search_level() >= Some(level)))
    }

    pub fn receipts(&self) -> &[Receipt] {
        &self.receipts
    }

    pub fn set_receipts(&mut self, mut receipts: Vec<Receipt>) {
        receipts.sort_unstable();
        self.receipts = receipts;
    }

    /// The entry that gives a position its value: its best move, or else its own score.
    pub fn best(&self, discs: Discs) -> Option<&Entry> {
        let scored = self.at(discs).iter().filter(|it| it.score().is_some());
        scored.max_by_key(|it| (it.code != NO_MOVE, it.score(), it.search_level()))
    }

    /// Gives each pass the negated score of the position after it, whatever the file says.
    /// Egaroucid writes it with the wrong sign.
    fn score_passes(&mut self) {
        for at in 0..self.entries.len() {
            let pass = self.entries[at];
            if pass.code == PASS
                && let Some(written) = pass.score()
                && let Some((score, _)) = self.score_after(&pass)
                && score != written
            {
                // The position's own score, if it has one, comes next.
                let own = self.entries[at..]
                    .iter_mut()
                    .take_while(|it| it.discs() == pass.discs() && it.takes_score());
                own.for_each(|entry| *entry = entry.scored(score, entry.level));
            }
        }
    }

    /// A move's score by the position that it leads to, and the level behind that.
    fn score_after(&self, entry: &Entry) -> Option<(i32, u8)> {
        let reply = self.best(entry.child()?)?;
        Some((-reply.score()?, reply.search_level()?))
    }

    /// Scores each move by minimax where the book goes on, from the end of the game backwards. A
    /// shallower search never overrules a deeper one.
    pub fn back_up(&mut self) {
        let (mut positions, mut start) = (Vec::new(), 0);
        for entries in self.positions() {
            if entries
                .iter()
                .any(|it| it.score().is_some() || it.code == PASS)
            {
                positions.push(start..start + entries.len());
            }
            start += entries.len();
        }
        positions.sort_by_key(|range| {
            let first = &self.entries[range.start];
            (first.discs().empties(), first.code == PASS)
        });
        for range in positions {
            self.back_up_position(range);
        }
    }

    fn back_up_position(&mut self, range: std::ops::Range<usize>) {
        let deepest = self.entries[range.clone()]
            .iter()
            .filter_map(Entry::search_level)
            .max();
        let (mut deep_scores, mut shallow) = (Vec::new(), Vec::new());
        for at in range {
            let entry = &self.entries[at];
            let mut level = entry.search_level();
            // A move with no score gets none, or its position would seem to have been searched.
            if let Some((score, child_level)) = self.score_after(entry)
                && (entry.code == PASS || level.is_some_and(|own| child_level >= own))
            {
                let own_level = match level {
                    None if child_level != UNKNOWN_LEVEL => child_level,
                    _ => entry.level,
                };
                self.entries[at] = entry.scored(score, own_level);
                level = level.max(Some(child_level));
            }
            match self.entries[at].score() {
                Some(score) if level >= deepest => deep_scores.push(score),
                Some(score) if self.entries[at].code != NO_MOVE => shallow.push((at, score)),
                _ => {}
            }
        }
        // The deepest search found every other move to be worse than its best few.
        deep_scores.sort_unstable_by_key(|&score| Reverse(score));
        let Some(last_of_best) = deep_scores.iter().take(SCORED_MOVES).next_back() else {
            return;
        };
        for (at, score) in shallow {
            let entry = &mut self.entries[at];
            *entry = entry.scored(score.min(last_of_best - 1), entry.level);
        }
    }
}
