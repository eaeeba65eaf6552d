//! The transposition table that all threads share, without locks.
//!
//! An entry is two words: its data, and its key XORed with its data. An entry that two writers have
//! torn matches no key, so it reads as absent (the method of Hyatt and Mann).

mod evaluations;
mod memory;
mod near;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

pub(super) use self::evaluations::EvalCache;
pub(super) use self::memory::TableMemory;
pub(super) use self::near::NearTable;
use super::window::{Best, INFINITY, Window};
use crate::board::kernel::prefetch;
use crate::board::{Discs, Square};

/// Four entries, which fill one cache line.
type Bucket = [[AtomicU64; 2]; 4];

/// The table grows by segments of 64 KiB.
type Segment = [Bucket; 1 << SEGMENT_BITS];
const SEGMENT_BITS: u32 = 10;

/// Arbitrary odd numbers, with about half of their bits set.
const OWN_FACTOR: u64 = 0xd6e8_feb8_6659_fd93;
const OPP_FACTOR: u64 = 0xe703_7ed1_a0b4_28db;

/// A board's hash key. `check` is stored in the entry and picks the segment, so that an entry can
/// move when the table grows. `place` is mixed separately and picks the bucket, which makes 74 bits
/// in all.
#[derive(Clone, Copy)]
pub(super) struct Key {
    check: u64,
    place: u64,
}

impl Key {
    /// Each side's discs are multiplied by a constant of their own. If they were multiplied with each
    /// other, some values of one side would give every board the same key.
    #[inline(always)]
    pub fn new(discs: Discs, salt: u64) -> Self {
        let (own, opp) = (discs.own ^ salt, discs.opp);
        let (own_low, opp_low) = (own.wrapping_mul(OWN_FACTOR), opp.wrapping_mul(OPP_FACTOR));
        Self {
            check: (high_product(own, OWN_FACTOR) ^ own_low)
                .wrapping_add(high_product(opp, OPP_FACTOR) ^ opp_low),
            place: own_low.wrapping_add(opp_low),
        }
    }

    /// The key for the selective search and the solver, which use each other's entries. A
    /// full-width search has a salt for each evaluation, and so has entries of its own.
    #[inline(always)]
    pub fn trained(discs: Discs) -> Self {
        Self::new(discs, 0xa076_1d64_78bd_642f)
    }

    /// An index of this many bits.
    #[inline(always)]
    fn index(self, bits: u32) -> usize {
        (self.place >> (64 - bits)) as usize
    }
}

/// Which of `segments` holds the entry with this check. With more segments it is never an earlier one.
#[inline(always)]
fn segment_of(check: u64, segments: usize) -> usize {
    high_product(check, segments as u64) as usize
}

/// The upper half of a product. WebAssembly has no instruction for it, and would call a function.
#[inline(always)]
fn high_product(a: u64, b: u64) -> u64 {
    if !cfg!(target_family = "wasm") {
        return ((u128::from(a) * u128::from(b)) >> 64) as u64;
    }
    let halves = |number: u64| (number >> 32, number & 0xffff_ffff);
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    let (carry, middle) = halves(a_high * b_low + ((a_low * b_low) >> 32));
    a_high * b_high + carry + ((a_low * b_high + middle) >> 32)
}

/// The depth of an entry whose bounds are proven.
pub(super) const SOLVED: u32 = u8::MAX as u32;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Entry {
    lower: i16,
    upper: i16,
    depth: u8,
    /// The logarithm of the nodes searched.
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
    pub fn depth(self) -> u32 {
        self.depth.into()
    }

    /// The move that did best, if it is one of these.
    #[inline(always)]
    pub fn best_among(self, moves: u64) -> Option<Square> {
        let square = Square::wrapping(self.best.into());
        (self.best < 64 && moves & square.bit() != 0).then_some(square)
    }

    /// The value, if the bounds answer a search of this window.
    #[inline(always)]
    pub fn cutoff(self, window: Window) -> Option<i32> {
        if self.lower() >= window.beta || self.lower == self.upper {
            return Some(self.lower());
        }
        (self.upper() <= window.alpha).then_some(self.upper())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    segments: &'a [Segment],
    age: u8,
}

impl Table<'_> {
    #[inline(always)]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.segments[segment_of(key.check, self.segments.len())][key.index(SEGMENT_BITS)]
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

    /// Records the result of a search of `window` that took `nodes` nodes. It replaces an entry for
    /// the same board, or else the entry that is oldest and then cheapest to search again.
    #[inline(always)]
    pub fn store(&self, key: Key, depth: u32, window: Window, best: Best, nodes: u64) {
        let failed_low = best.value <= window.alpha;
        let mut new = Entry {
            lower: if failed_low { -INFINITY } else { best.value } as i16,
            upper: if best.value >= window.beta {
                INFINITY
            } else {
                best.value
            } as i16,
            depth: depth as u8,
            effort: (nodes | 1).ilog2() as u8,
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

/// Combines the entries from two searches of the same board.
#[inline(always)]
fn merged(old: Entry, mut new: Entry) -> Entry {
    // Even an earlier search's deeper entry stays, or the first iterations of each search would
    // overwrite what the previous one proved.
    if old.depth > new.depth {
        return Entry {
            age: new.age,
            ..old
        };
    }
    // Selective searches can contradict each other, and then the later one is believed.
    if old.depth == new.depth && old.lower.max(new.lower) <= old.upper.min(new.upper) {
        if old.lower > new.lower {
            (new.lower, new.best) = (old.lower, old.best);
        }
        new.upper = new.upper.min(old.upper);
    }
    if new.best == 64 {
        new.best = old.best;
    }
    new.effort = new.effort.max(old.effort);
    new
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::util::random::derive_seed;

    #[test]
    fn no_discs_of_one_side_hide_those_of_the_other() {
        const SALT: u64 = 0xa076_1d64_78bd_642f;
        let special = [0, 1, 1 << 63, SALT, SALT ^ 1, OWN_FACTOR, OPP_FACTOR];
        for fixed in special.into_iter().flat_map(|bits| [bits, !bits]) {
            let others: HashSet<_> = (0..1000).map(|n| derive_seed(1, n) & !fixed).collect();
            for swapped in [false, true] {
                let check = |&opp| {
                    let discs = Discs { own: fixed, opp };
                    Key::new(if swapped { discs.passed() } else { discs }, SALT).check
                };
                assert_eq!(
                    others.iter().map(check).collect::<HashSet<_>>().len(),
                    others.len()
                );
            }
        }
    }
}
