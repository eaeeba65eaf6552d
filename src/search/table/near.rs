//! One thread's table for the end of the game, small enough to stay in its own cache.

use super::Key;
use crate::board::Discs;
use crate::board::kernel::prefetch;

const BITS: u32 = 14;

/// The table holds only proven bounds, so its entries never go stale.
pub(crate) struct NearTable {
    /// The mover's discs, the opponent's, and what is known of them. With the whole board stored, no
    /// other can be mistaken for it. An unused slot holds the empty board, which is never looked up.
    slots: Box<[[u64; 3]; 1 << BITS]>,
    used: bool,
}

#[inline(always)]
fn index(discs: Discs) -> usize {
    Key::new(discs, 0).index(BITS)
}

/// What a [`NearTable`] knows of a board.
#[derive(Clone, Copy)]
pub(crate) struct NearEntry {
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
            self.slots.fill([0; 3]);
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, discs: Discs) {
        prefetch(&self.slots[index(discs)]);
    }

    #[inline(always)]
    pub fn probe(&self, discs: Discs) -> NearEntry {
        let [own, opp, data] = self.slots[index(discs)];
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
        if (own ^ discs.own) | (opp ^ discs.opp) == 0 {
            known
        } else {
            unknown
        }
    }

    #[inline(always)]
    pub fn store(&mut self, discs: Discs, entry: NearEntry) {
        let best = entry.best.trailing_zeros() as u8;
        let data = u64::from_le_bytes([entry.lower as u8, entry.upper as u8, best, 0, 0, 0, 0, 0]);
        self.slots[index(discs)] = [discs.own, discs.opp, data];
        self.used = true;
    }
}
