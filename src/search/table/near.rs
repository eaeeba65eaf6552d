//! One thread's table for the end of the game, small enough to stay in its own cache.

use super::Key;
use crate::board::kernel::prefetch;

const BITS: u32 = 14;

/// It holds only exact bounds, so it never goes stale.
pub(in crate::search) struct NearTable {
    /// A check and its data.
    slots: Box<[[u64; 2]; 1 << BITS]>,
    used: bool,
}

/// What a [`NearTable`] knows of a board.
#[derive(Clone, Copy)]
pub(in crate::search) struct NearEntry {
    pub lower: i32,
    pub upper: i32,
    /// The bit of the best move, or 0.
    pub best: u64,
}

impl NearTable {
    pub fn new() -> Self {
        Self {
            slots: bytemuck::zeroed_box(),
            used: false,
        }
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.used) {
            self.slots.fill([0; 2]);
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(&self.slots[key.index(BITS)]);
    }

    #[inline(always)]
    pub fn probe(&self, key: Key) -> NearEntry {
        let [check, data] = self.slots[key.index(BITS)];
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
        if check == key.check { known } else { unknown }
    }

    #[inline(always)]
    pub fn store(&mut self, key: Key, entry: NearEntry) {
        let best = entry.best.trailing_zeros() as u8;
        let data = u64::from_le_bytes([entry.lower as u8, entry.upper as u8, best, 0, 0, 0, 0, 0]);
        self.slots[key.index(BITS)] = [key.check, data];
        self.used = true;
    }
}
