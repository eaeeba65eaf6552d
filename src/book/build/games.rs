//! Counts games into a book, each of them once however often it is offered.

use super::counted_games::{CountedGames, Offer, numbered_digest, receipt_for};
use crate::board::{Discs, Move};
use crate::book::{Entry, Receipt, Table};
use crate::notation::Record;
use crate::notation::syntax::date::{with_dashes, with_dots};

/// How many entries may be queued before those for the same move are added up.
const BACKLOG: usize = 1 << 22;

#[derive(Default)]
pub(crate) struct GameCounter {
    plies: u32,
    waiting: Vec<Entry>,
    counted: Table,
    counted_games: CountedGames,
    has_version_2_receipts: bool,
    pub new_games: u64,
    pub known_games: u64,
}

impl GameCounter {
    /// Makes a counter that takes each game's first `plies` discs, and the passes among them.
    pub fn new(book: &Table, plies: u32) -> Self {
        Self {
            plies,
            counted_games: CountedGames::new(book.receipts()),
            has_version_2_receipts: book.receipts().iter().any(Receipt::is_from_version_2),
            ..Self::default()
        }
    }

    /// Begins another file. Two identical games in one file count as two, but in two files as one.
    #[cfg(feature = "cli")]
    pub fn next_file(&mut self) {
        self.counted_games.next_source();
    }

    pub fn count(&mut self, book: &Table, record: &Record) {
        let done = self.enter(book, record);
        if done.is_none() {
            self.new_games += 1;
        } else {
            self.known_games += 1;
        }
        for (discs, mut entry) in entries(record).take_while(|&(discs, _)| discs < self.plies) {
            if Some(discs) < done {
                (entry.games, entry.wins, entry.draws) = (0, 0, 0);
            } else if record.margin.is_none() && record.winner().is_none() {
                self.waiting.push(entry.without_result());
            }
            self.waiting.push(entry);
        }
        // Nobody played a variation, so its moves join the book without being counted.
        for line in &record.variations {
            let moves = entries(line).take_while(|&(discs, _)| discs < self.plies);
            self.waiting
                .extend(moves.map(|(_, it)| Entry::new(it.discs(), it.code)));
        }
        if self.waiting.len() > BACKLOG {
            self.counted
                .add(&std::mem::take(&mut self.waiting), u32::saturating_add);
        }
    }

    /// Gives the plies to which the game has been counted before, if it has.
    fn enter(&mut self, book: &Table, record: &Record) -> Option<u32> {
        let respelled = self.as_counted_before(record);
        let record = respelled.as_ref().unwrap_or(record);
        // A version 2 book may know the game by the number that `convert` gives it, or without its
        // names and result, as NBoard's `learn` stored it.
        let aliases = self.has_version_2_receipts.then(|| {
            let unnamed = Record::new("", "", record.game.clone());
            let number = record.place.game.map(|number| number - 1);
            let is_learnt = record.place.game.is_none();
            [numbered_digest(
                if is_learnt { &unnamed } else { record },
                number,
                None,
            )]
        });
        let may_be = |old: &Receipt| {
            let mut counted = entries(record).take_while(|&(discs, _)| discs < old.plies);
            record.place.game.is_none() || counted.all(|(_, own)| may_hold(book, &own))
        };
        self.counted_games.enter(&Offer {
            receipt: receipt_for(record, self.plies),
            aliases: aliases.as_ref().map_or(&[], |it| it),
            may_be: &may_be,
        })
    }

    /// The same game with its date as SGF or PGN spells it, if the book knows it only in that form.
    fn as_counted_before(&self, record: &Record) -> Option<Record> {
        let date = record.date.as_deref()?;
        let is_known = |date: &String| self.counted_games.has_game_dated(record, date);
        let known = [date.into(), with_dashes(date), with_dots(date)]
            .into_iter()
            .find(is_known);
        known.filter(|known| known != date).map(|date| Record {
            date: Some(date),
            ..record.clone()
        })
    }

    /// Adds the counts to the book, and gives the games' positions, in order.
    pub fn finish(&mut self, book: &mut Table) -> Vec<Discs> {
        let mut counted = std::mem::take(&mut self.counted);
        counted.add(&std::mem::take(&mut self.waiting), u32::saturating_add);
        book.add(counted.entries(), u32::saturating_add);
        book.set_receipts(std::mem::take(&mut self.counted_games).into_receipts());
        counted
            .positions()
            .map(|entries| entries[0].discs())
            .collect()
    }
}

/// What the game adds for each of its plies, with the number of discs played before that.
fn entries(record: &Record) -> impl Iterator<Item = (u32, Entry)> {
    record.game.plies().iter().scan(0, |discs, ply| {
        let mut entry = Entry::of(ply.before.discs(), ply.mv);
        entry.games = 1;
        entry.wins = (record.winner() == Some(ply.before.turn())).into();
        entry.draws = (record.margin == Some(0)).into();
        let before = *discs;
        *discs += u32::from(ply.mv != Move::Pass);
        Some((before, entry))
    })
}

/// Whether the book's counts for a move could include this game's.
fn may_hold(book: &Table, own: &Entry) -> bool {
    let outcomes = |it: &Entry| {
        let others = it.games.saturating_sub(it.wins).saturating_sub(it.draws);
        [it.wins, it.draws, others]
    };
    let stored = book.at(own.discs()).iter().find(|it| it.code == own.code);
    stored.is_some_and(|stored| {
        outcomes(stored)
            .into_iter()
            .zip(outcomes(own))
            .all(|(all, one)| all >= one)
    })
}
