//! One thread's transposition table for the end of the game.
//!
//! Each number of empty squares has a region of its own, and one more empty square doubles its
//! size. The many entries from the very end then stay in the CPU's cache, and cannot displace the
//! few that took long to find.

use super::Key;
use crate::board::Discs;
use crate::board::kernel::prefetch;
use crate::util::random::derive_seed;

/// The region for `n` empty squares has `1 << (n + EXTRA_BITS)` slots, and starts at that index.
const EXTRA_BITS: u32 = 3;
/// Boards with more empty squares than this share the largest region.
const MAX_EMPTIES: u32 = 12;
const SLOTS: usize = 2 << (MAX_EMPTIES + EXTRA_BITS);

/// The table holds only proven bounds, so its entries never go stale.
pub(crate) struct NearTable {
    /// A slot holds a [`NearKey`]'s two words, with a bound in the low byte of the second. Scores
    /// are even, which leaves their lowest bit to say that the bound is a lower one.
    slots: Box<[[u64; 2]; SLOTS]>,
    /// The salt is mixed into every key, so changing it empties the table.
    salt: u64,
}

/// Where a board belongs in a [`NearTable`]. The mover's discs and the hash together determine the
/// opponent's discs, so no two boards have the same key.
#[derive(Clone, Copy)]
pub(crate) struct NearKey {
    index: usize,
    /// The mover's discs, XORed with the salt.
    own: u64,
    /// The hash without its top byte, which is part of the index.
    rest: u64,
}

impl NearTable {
    pub fn new() -> Self {
        Self {
            slots: bytemuck::zeroed_box(),
            salt: 0,
        }
    }

    pub fn clear(&mut self) {
        self.salt = derive_seed(self.salt, 1);
    }

    /// Returns the key of a board. The board must have at least five empty squares, so that its index
    /// holds eight bits of the hash or more.
    #[inline(always)]
    pub fn key(&self, discs: Discs) -> NearKey {
        let hash = Key::new(discs, 0).place;
        let bits = discs.empties().min(MAX_EMPTIES) + EXTRA_BITS;
        NearKey {
            // The leading 1 selects the region, and the top `bits` of the hash select the slot.
            index: ((1 << 63 | hash >> 1) >> (63 - bits)) as usize % SLOTS,
            own: discs.own ^ self.salt,
            rest: hash << 8,
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: NearKey) {
        prefetch(&self.slots[key.index]);
    }

    /// The stored bound, if it tells whether the score is above `alpha`.
    #[inline(always)]
    pub fn probe(&self, key: NearKey, alpha: i32) -> Option<i32> {
        let [own, word] = self.slots[key.index];
        let bound = i32::from(word as i8 & !1);
        let wanted = key.rest | u64::from(bound > alpha);
        ((own ^ key.own) | ((word & !0xfe) ^ wanted) == 0).then_some(bound)
    }

    /// Records the `bound` that a search for a score above `alpha` has returned.
    #[inline(always)]
    pub fn store(&mut self, key: NearKey, alpha: i32, bound: i32) {
        let word = key.rest | u64::from(bound as u8) | u64::from(bound > alpha);
        self.slots[key.index] = [key.own, word];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::positions;

    #[test]
    fn a_bound_answers_only_the_searches_that_it_settles_until_the_table_is_cleared() {
        let mut table = NearTable::new();
        let boards = (5..=16).flat_map(|empties| positions(empties, 1).take(5));
        for (position, bound) in boards.zip((-64..=64).step_by(2)) {
            let key = table.key(position.discs());
            for is_lower in [false, true] {
                table.store(key, bound - i32::from(is_lower), bound);
                for alpha in -65..=64 {
                    let expected = ((bound > alpha) == is_lower).then_some(bound);
                    assert_eq!(table.probe(key, alpha), expected);
                    assert_eq!(
                        table.probe(table.key(position.discs().passed()), alpha),
                        None
                    );
                }
            }
            table.clear();
            assert_eq!(table.probe(table.key(position.discs()), -65), None);
        }
    }
}
