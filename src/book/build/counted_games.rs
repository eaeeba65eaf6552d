//! Decides whether a book has counted a game already.
//!
//! Two records are the same game if their players, start, moves, event, date and result agree. But
//! one file may really hold the same game twice, and so may two matches: those count as two.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::board::Color;
use crate::book::Receipt;
use crate::notation::Record;
use crate::util::random::{derive_seed, digest};

/// A book's receipts, while games are compared with them. Receipts are known by their places in the list.
#[derive(Default)]
pub(super) struct CountedGames {
    receipts: Vec<Receipt>,
    /// For each receipt, the latest source in which its game has come.
    last_source: Vec<u32>,
    /// The number of the file or book that is being read.
    source: u32,
    /// The receipts, grouped by digest, result, and whether they are match games.
    alike: HashMap<(u64, u8, bool), Alike>,
    /// By the digest that a version 2 book stores, or would have stored.
    by_version_2_digest: HashMap<u64, usize>,
    /// For each identity, how many of its repeats have been given such a digest.
    repeats: HashMap<u64, u64>,
}

/// The receipts of games that are the same in all but their numbers.
#[derive(Default)]
struct Alike {
    receipts: Vec<usize>,
    /// A source, and how many of them it has used up.
    used: (u32, usize),
}

/// A game that may or may not have been counted yet.
pub(super) struct Offer<'a> {
    pub receipt: Receipt,
    /// Other digests that a version 2 book may have stored for it.
    pub aliases: &'a [u64],
    /// Whether the book's counts allow that a version 2 receipt, which has no result, is this game's.
    pub may_be: &'a dyn Fn(&Receipt) -> bool,
}

impl CountedGames {
    pub fn new(receipts: &[Receipt]) -> Self {
        let mut counted_games = Self::default();
        // Version 2 receipts come first, to keep their digests, and then those counted furthest.
        let mut receipts = receipts.to_vec();
        receipts.sort_by_key(|it| (!it.is_from_version_2(), Reverse(it.plies)));
        receipts
            .into_iter()
            .for_each(|receipt| counted_games.push(receipt));
        counted_games.next_source();
        counted_games
    }

    pub fn into_receipts(self) -> Vec<Receipt> {
        self.receipts
    }

    /// Begins another file or book, which may repeat the games of earlier ones.
    pub fn next_source(&mut self) {
        self.source += 1;
    }

    /// Whether there is a receipt for a game like this one but with that date.
    pub fn has_game_dated(&self, record: &Record, date: &str) -> bool {
        self.repeats
            .contains_key(&identity(record, Some(date), None, None))
    }

    /// Records a game, and returns the number of plies to which it had been counted, or `None` if
    /// it is new.
    pub fn enter(&mut self, offer: &Offer) -> Option<u32> {
        let new = offer.receipt;
        let Some(at) = self.find(offer) else {
            self.push(new);
            return None;
        };
        let old = self.receipts[at];
        self.last_source[at] = self.source;
        let says_more = match old.is_from_version_2() {
            true => !new.is_from_version_2(),
            false => new.is_match_game() && !old.is_match_game(),
        };
        if says_more {
            self.receipts[at] = new;
            self.index(at);
        }
        self.receipts[at].plies = old.plies.max(new.plies);
        Some(old.plies)
    }

    fn find(&mut self, offer: &Offer) -> Option<usize> {
        let new = &offer.receipt;
        if new.is_from_version_2() {
            return self.by_version_2_digest.get(&new.digest).copied();
        }
        if new.is_match_game() {
            let known = self.by_version_2_digest.get(&new.numbered_digest).copied();
            // The game may have been counted from an export that does not name its match.
            return known
                .or_else(|| self.take_alike(new, false))
                .or_else(|| self.find_version_2(offer));
        }
        let known = self
            .take_alike(new, false)
            .or_else(|| self.take_alike(new, true));
        known.or_else(|| self.find_version_2(offer))
    }

    /// A receipt like this one whose game has not come in the present source yet.
    fn take_alike(&mut self, new: &Receipt, of_match: bool) -> Option<usize> {
        let alike = self.alike.get_mut(&(new.digest, new.result, of_match))?;
        let used = if alike.used.0 == self.source {
            alike.used.1
        } else {
            0
        };
        let is_free = |&at: &usize| {
            self.last_source[at] != self.source && self.receipts[at].is_match_game() == of_match
        };
        let skipped = alike.receipts[used..]
            .iter()
            .take_while(|at| !is_free(at))
            .count();
        alike.used = (self.source, used + skipped);
        alike.receipts.get(used + skipped).copied()
    }

    fn find_version_2(&self, offer: &Offer) -> Option<usize> {
        let new = &offer.receipt;
        let known = |digest: u64| self.by_version_2_digest.get(&digest).copied();
        // Receipts that have been replaced by newer ones need no second look.
        let replaced = self.repeats.get(&new.digest).copied().unwrap_or(0);
        let repeats = (replaced..).map_while(|repeat| known(version_2_digest(new.digest, repeat)));
        let others = [new.numbered_digest]
            .into_iter()
            .chain(offer.aliases.iter().copied());
        let mut candidates = others.filter_map(known).chain(repeats);
        candidates
            .find(|&at| self.receipts[at].is_from_version_2() && (offer.may_be)(&self.receipts[at]))
    }

    fn push(&mut self, receipt: Receipt) {
        self.receipts.push(receipt);
        self.last_source.push(self.source);
        self.index(self.receipts.len() - 1);
    }

    fn index(&mut self, at: usize) {
        let receipt = self.receipts[at];
        if receipt.is_from_version_2() {
            self.by_version_2_digest.insert(receipt.digest, at);
            return;
        }
        let key = (receipt.digest, receipt.result, receipt.is_match_game());
        self.alike.entry(key).or_default().receipts.push(at);
        if receipt.numbered_digest != 0 {
            self.by_version_2_digest
                .entry(receipt.numbered_digest)
                .or_insert(at);
        }
        // A version 2 receipt that still waits for its game keeps its digest.
        let repeat = self.repeats.entry(receipt.digest).or_default();
        let holder = self
            .by_version_2_digest
            .entry(version_2_digest(receipt.digest, *repeat))
            .or_insert(at);
        *repeat += u64::from(!self.receipts[*holder].is_from_version_2());
    }
}

pub(super) fn receipt_for(record: &Record, plies: u32) -> Receipt {
    let (index, match_id) = (record.index, record.match_id.as_deref());
    let numbered =
        (index.is_some() || match_id.is_some()).then(|| numbered_digest(record, index, match_id));
    let result = match (record.margin, record.winner()) {
        (Some(margin), _) => (margin + 64) as u8,
        (None, Some(Color::Black)) => 129,
        (None, Some(Color::White)) => 130,
        (None, None) => 131,
    };
    let is_match_game = index.is_some() && match_id.is_some();
    Receipt::new(
        identity(record, record.date.as_deref(), None, None),
        numbered.unwrap_or(0),
        is_match_game,
        result,
        plies,
    )
}

/// What a version 2 book stored for the first such game.
pub(super) fn numbered_digest(record: &Record, index: Option<u64>, match_id: Option<&str>) -> u64 {
    version_2_digest(identity(record, record.date.as_deref(), index, match_id), 0)
}

/// What a version 2 book stored for a game after `repeat` others with the same identity.
fn version_2_digest(identity: u64, repeat: u64) -> u64 {
    derive_seed(identity, repeat) | 1
}

/// Books store this, so it must be the same in every release.
fn identity(
    record: &Record,
    date: Option<&str>,
    index: Option<u64>,
    match_id: Option<&str>,
) -> u64 {
    let (start, moves) = (record.game.start().to_string(), record.game.transcript());
    let index = index.map(|index| index.to_string()).unwrap_or_default();
    let optional = [record.event.as_deref(), date, match_id];
    let parts = [&*record.black, &record.white, &start, &moves, &index].into_iter();
    let parts = parts.chain(optional.map(Option::unwrap_or_default));
    digest(parts.flat_map(|part| part.bytes().chain([0])))
}
