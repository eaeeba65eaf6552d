//! The transposition table that all threads share, without locks.
//!
//! An entry is two words: its data, and its key XORed with its data. One torn by two writers then
//! matches no key, so it reads as absent (the method of Hyatt and Mann).

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Confidence;
use super::window::{Best, INFINITY, Window};
use crate::board::kernel::{Pages, prefetch};
use crate::board::{Discs, Square};

/// Four entries, which fill one cache line.
type Bucket = [[AtomicU64; 2]; 4];

/// A board's identity. The bits that pick a bucket are mixed apart from those that are stored, so
/// two boards in one bucket still differ in about 64 bits.
#[derive(Clone, Copy)]
pub(super) struct Key {
    check: u64,
    place: u64,
}

impl Key {
    #[inline(always)]
    pub fn new(discs: Discs, salt: u64) -> Self {
        let product = u128::from(discs.own ^ salt) * u128::from(discs.opp ^ 0xe703_7ed1_a0b4_28db);
        let (high, low) = ((product >> 64) as u64, product as u64);
        Self {
            check: high ^ low,
            place: high.wrapping_add(low).wrapping_mul(0xd6e8_feb8_6659_fd93),
        }
    }

    /// An index below `len`.
    #[inline(always)]
    fn index(self, len: usize) -> usize {
        ((u128::from(self.place) * len as u128) >> 64) as usize
    }
}

/// How thorough a search was.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Draft {
    pub depth: u32,
    pub confidence: Confidence,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    lower: i16,
    upper: i16,
    depth: u8,
    /// The confidence in the low three bits, and above them the logarithm of the nodes searched.
    effort: u8,
    /// A square's index, or 64 for none.
    best: u8,
    age: u8,
}

impl Entry {
    #[inline(always)]
    pub fn lower(self) -> i32 {
        self.lower.into()
    }

    #[inline(always)]
    pub fn upper(self) -> i32 {
        self.upper.into()
    }

    #[inline(always)]
    pub fn draft(self) -> Draft {
        Draft {
            depth: self.depth.into(),
            confidence: Confidence::from_bits(self.effort & 7),
        }
    }

    /// The move that did best, if it is one of these.
    #[inline(always)]
    pub fn best_among(self, moves: u64) -> Option<Square> {
        let square = Square::wrapping(self.best.into());
        (self.best < 64 && moves & square.bit() != 0).then_some(square)
    }

    /// The value, if the bounds answer a search of this window.
    #[inline(always)]
    pub fn settles(self, window: Window) -> Option<i32> {
        if self.lower() >= window.beta || self.lower == self.upper {
            return Some(self.lower());
        }
        (self.upper() <= window.alpha).then_some(self.upper())
    }
}

/// Owns a [`Table`] between searches.
pub(super) struct TableMemory {
    words: Pages<AtomicU64>,
    pub mebibytes: usize,
    age: u8,
}

impl TableMemory {
    /// Of this size, or of as much of it as the system grants.
    pub fn new(mebibytes: usize) -> Self {
        const WORDS_PER_MEBIBYTE: usize = 1 << 17;
        let mut sizes =
            std::iter::successors(Some(mebibytes), |size| (*size > 1).then_some(size / 2));
        let granted = sizes.find_map(|size| Pages::new(size.checked_mul(WORDS_PER_MEBIBYTE)?));
        Self {
            words: granted.unwrap_or_else(|| Pages::essential(WORDS_PER_MEBIBYTE)),
            mebibytes,
            age: 0,
        }
    }

    /// The table for a new search, in which what earlier ones stored is the first to be replaced.
    pub fn next_search(&mut self) -> Table<'_> {
        self.age = self.age.wrapping_add(1);
        Table {
            buckets: self.words.as_chunks().0.as_chunks().0,
            age: self.age,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    buckets: &'a [Bucket],
    age: u8,
}

impl Table<'_> {
    #[inline(always)]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.buckets[key.index(self.buckets.len())]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(&self.bucket(key)[0]);
    }

    #[inline(always)]
    pub fn probe(&self, key: Key) -> Option<Entry> {
        let mut found = 0;
        for [check, data] in self.bucket(key) {
            let data = data.load(Relaxed);
            let matches = check.load(Relaxed) ^ data == key.check;
            found = std::hint::select_unpredictable(matches, data, found);
        }
        (found != 0).then(|| bytemuck::cast(found))
    }

    /// Records what a search of `window` found at a cost of `nodes`. It takes the place of the same
    /// board, or else of the entry that is oldest and then cheapest to search again.
    #[inline(always)]
    pub fn store(&self, key: Key, draft: Draft, window: Window, best: Best, nodes: u64) {
        let failed_low = best.value <= window.alpha;
        let mut new = Entry {
            lower: if failed_low { -INFINITY } else { best.value } as i16,
            upper: if best.value >= window.beta {
                INFINITY
            } else {
                best.value
            } as i16,
            depth: draft.depth as u8,
            effort: ((nodes | 1).ilog2().min(31) as u8) << 3 | draft.confidence.bits(),
            best: best
                .square
                .filter(|_| !failed_low)
                .map_or(64, |square| square.index() as u8),
            age: self.age,
        };
        let bucket = self.bucket(key);
        let mut victim = u32::MAX;
        for (n, [check, data]) in (0..).zip(bucket) {
            let data = data.load(Relaxed);
            let old: Entry = bytemuck::cast(data);
            if check.load(Relaxed) ^ data == key.check {
                new = merged(old, new);
                victim = n;
                break;
            }
            let worth = u32::from(old.age == self.age) << 8 | u32::from(old.effort);
            victim = victim.min(worth << 2 | n);
        }
        let [check, data] = &bucket[victim as usize % 4];
        let word: u64 = bytemuck::cast(new);
        check.store(key.check ^ word, Relaxed);
        data.store(word, Relaxed);
    }
}

/// What is known after two searches of one board.
#[inline(always)]
fn merged(old: Entry, mut new: Entry) -> Entry {
    if old.depth > new.depth && old.age == new.age {
        return old;
    }
    // Selective searches can contradict each other, and then the later one is believed.
    if old.draft() == new.draft() && old.lower.max(new.lower) <= old.upper.min(new.upper) {
        if old.lower > new.lower {
            (new.lower, new.best) = (old.lower, old.best);
        }
        new.upper = new.upper.min(old.upper);
    }
    if new.best == 64 {
        new.best = old.best;
    }
    new.effort = (new.effort & 7) | (new.effort.max(old.effort) & !7);
    new
}

/// One thread's table for the last dozen empty squares, small enough to stay in its own cache.
/// It holds only exact bounds, so it never goes stale.
pub(super) struct NearTable(Box<[[AtomicU64; 2]; Self::ENTRIES]>);

/// What a [`NearTable`] knows of a board.
#[derive(Clone, Copy)]
pub(super) struct NearEntry {
    pub lower: i32,
    pub upper: i32,
    /// The bit of the best move, or 0.
    pub best: u64,
}

impl NearTable {
    const ENTRIES: usize = 1 << 14;

    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    fn slot(&self, key: Key) -> &[AtomicU64; 2] {
        &self.0[key.index(Self::ENTRIES)]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(self.slot(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: Key) -> NearEntry {
        let [check, data] = self.slot(key);
        let data = data.load(Relaxed);
        let matches = check.load(Relaxed) ^ data == key.check;
        let [lower, upper, best, ..] = data.to_le_bytes();
        let known = NearEntry {
            lower: (lower as i8).into(),
            upper: (upper as i8).into(),
            best: 1_u64.unbounded_shl(best.into()),
        };
        let unknown = NearEntry {
            lower: -64,
            upper: 64,
            best: 0,
        };
        if matches { known } else { unknown }
    }

    #[inline(always)]
    pub fn store(&self, key: Key, entry: NearEntry) {
        let best = entry.best.trailing_zeros() as u8;
        let word = u64::from_le_bytes([entry.lower as u8, entry.upper as u8, best, 0, 0, 0, 0, 0]);
        let [check, data] = self.slot(key);
        check.store(key.check ^ word, Relaxed);
        data.store(word, Relaxed);
    }
}
