//! Counts games into a book, each of them once however often it is offered.

use std::collections::HashMap;

use crate::board::{Discs, Move};
use crate::book::{Entry, Table};
use crate::notation::Record;
use crate::random::{derive_seed, digest};

/// The entries that may wait before those of one move are added up.
const BACKLOG: usize = 1 << 22;

#[derive(Default)]
pub(crate) struct Counter {
    plies: u32,
    waiting: Vec<Entry>,
    counted: Table,
    /// How often each game has come. Two alike in one run are two games.
    repeats: HashMap<u64, u64>,
    pub new_games: u64,
    pub known_games: u64,
    pub without_result: u64,
}

impl Counter {
    /// It takes each game's first `plies` discs, and the passes among them.
    pub fn new(plies: u32) -> Self {
        Self {
            plies,
            ..Self::default()
        }
    }

    pub fn count(&mut self, book: &Table, record: &Record) {
        let identity = identity(record);
        let repeat = self
            .repeats
            .entry(identity)
            .and_modify(|it| *it += 1)
            .or_default();
        let receipt = Entry::receipt(derive_seed(identity, *repeat), self.plies);
        let done = book.at(receipt.discs()).first().map_or(0, |it| it.games);
        if done == 0 {
            self.new_games += 1;
            self.without_result += u64::from(record.margin.is_none() && record.winner().is_none());
        } else {
            self.known_games += 1;
        }
        self.waiting.push(receipt);
        let mut discs = 0;
        for ply in record.game.plies() {
            if discs >= self.plies {
                break;
            }
            let mut entry = Entry::of(ply.before.discs(), ply.mv);
            if discs >= done {
                entry.games = 1;
                entry.wins = (record.winner() == Some(ply.before.turn())).into();
                entry.draws = (record.margin == Some(0)).into();
            }
            self.waiting.push(entry);
            discs += u32::from(ply.mv != Move::Pass);
        }
        if self.waiting.len() > BACKLOG {
            self.counted
                .add(&std::mem::take(&mut self.waiting), u32::saturating_add);
        }
    }

    /// Adds the counts to the book, and gives the games' positions, in order.
    pub fn finish(&mut self, book: &mut Table) -> Vec<Discs> {
        let mut counted = std::mem::take(&mut self.counted);
        counted.add(&std::mem::take(&mut self.waiting), u32::saturating_add);
        book.add(counted.entries(), u32::saturating_add);
        counted
            .positions()
            .map(|entries| entries[0].discs())
            .collect()
    }
}

/// Books store this, so it must be the same in every release.
fn identity(record: &Record) -> u64 {
    let texts = [&record.event, &record.date, &record.match_id]
        .map(|text| text.as_deref().unwrap_or_default());
    let (start, moves) = (record.game.start().to_string(), record.game.transcript());
    let index = record
        .index
        .map(|index| index.to_string())
        .unwrap_or_default();
    let parts = [&*record.black, &record.white, &start, &moves, &index]
        .into_iter()
        .chain(texts);
    digest(parts.flat_map(|part| part.bytes().chain([0])))
}
