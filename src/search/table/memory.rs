//! The memory behind a table. All of it is reserved at once, which is free, and taken into use as
//! the work grows. So a short search has a table that stays in the cache and is soon cleared, and
//! the first touch of a page, which is slow, never comes at a moment that the clock cannot afford.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{Segment, Table, segment_of};
use crate::board::kernel::Pages;
use crate::util::memory::table_budget;

const SEGMENT_WORDS: usize = size_of::<Segment>() / size_of::<AtomicU64>();
const SEGMENTS_PER_MEBIBYTE: usize = (1 << 20) / size_of::<Segment>();

/// Owns a [`Table`] between iterations and searches.
pub(in crate::search) struct TableMemory {
    words: Pages<AtomicU64>,
    /// The segments in use. The others may hold anything.
    used: usize,
    age: u8,
}

impl TableMemory {
    /// Reserves this much memory, or as much of it as the system grants and a container allows.
    pub fn new(mebibytes: usize) -> Self {
        let wanted = (mebibytes.min(table_budget())).saturating_mul(SEGMENTS_PER_MEBIBYTE);
        let mut sizes = std::iter::successors(Some(wanted), |size| (*size > 1).then_some(size / 2));
        let granted = sizes.find_map(|size| Pages::sparse(size.checked_mul(SEGMENT_WORDS)?));
        let words = granted.unwrap_or_else(|| Pages::essential(SEGMENT_WORDS));
        let kibibytes = size_of_val(&*words) >> 10;
        if kibibytes >> 10 < mebibytes {
            log::warn!("memory is short: the table has {kibibytes} KiB, not {mebibytes} MiB");
        }
        Self {
            words,
            used: 1,
            age: 0,
        }
    }

    fn segments(&self) -> &[Segment] {
        self.words.as_chunks().0.as_chunks().0.as_chunks().0
    }

    pub fn table(&self) -> Table<'_> {
        Table {
            segments: &self.segments()[..self.used],
            age: self.age,
        }
    }

    /// Ages the stored entries, so that they are the first to be replaced.
    pub fn begin_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    /// Empties the table, and shrinks it to its first segment.
    pub fn clear(&mut self) {
        self.wipe(0);
        (self.used, self.age) = (1, 0);
    }

    fn wipe(&mut self, segment: usize) {
        let words = &mut self.words[segment * SEGMENT_WORDS..][..SEGMENT_WORDS];
        words.fill_with(AtomicU64::default);
    }

    /// Takes `bytes` into use and keeps the entries, unless that is too small a step to be worth
    /// moving them for. If `must_end` interrupts it, some entries are lost.
    pub fn grow(&mut self, bytes: u64, must_end: impl Fn() -> bool) {
        let room = self.segments().len();
        let wanted = (bytes / size_of::<Segment>() as u64).min(room as u64) as usize;
        if wanted < room.min(2 * self.used) || self.used == room {
            return;
        }
        for segment in self.used..wanted {
            if must_end() {
                return;
            }
            self.wipe(segment);
        }
        let old = std::mem::replace(&mut self.used, wanted);
        // Segments are moved from the top down, so that an entry moves only to a segment that has
        // already been emptied.
        for segment in (0..old).rev().take_while(|_| !must_end()) {
            self.move_out(segment);
        }
    }

    fn move_out(&self, segment: usize) {
        let segments = self.table().segments;
        for (index, bucket) in segments[segment].iter().enumerate() {
            for [check, data] in bucket {
                let (stored, word) = (check.load(Relaxed), data.load(Relaxed));
                if word == 0 {
                    continue;
                }
                check.store(0, Relaxed);
                data.store(0, Relaxed);
                let home = &segments[segment_of(stored ^ word, segments.len())][index];
                if let Some([check, data]) = home.iter().find(|[_, data]| data.load(Relaxed) == 0) {
                    check.store(stored, Relaxed);
                    data.store(word, Relaxed);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::table::Key;
    use crate::search::window::{Best, Window};
    use crate::testing::positions;

    #[test]
    fn entries_survive_growth_and_not_clearing() {
        let keys: Vec<_> = (positions(30, 1).take(200))
            .map(|position| Key::new(position.discs(), 1))
            .collect();
        let mut memory = TableMemory::new(3);
        memory.begin_search();
        for (value, &key) in (0..).zip(&keys) {
            let best = Best::without_move(value);
            memory.table().store(key, 5, Window::ALL, best, 1);
        }
        for bytes in [200_000, 1 << 20, u64::MAX] {
            let before = memory.used;
            memory.grow(bytes, || false);
            assert!(memory.used > before);
            for (value, &key) in (0..).zip(&keys) {
                assert_eq!(memory.table().probe(key).map(|it| it.lower()), Some(value));
            }
        }
        memory.clear();
        memory.grow(u64::MAX, || false);
        assert!(keys.iter().all(|&key| memory.table().probe(key).is_none()));
    }
}
