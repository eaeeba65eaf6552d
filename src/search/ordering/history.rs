//! The history heuristic. The same move, turning the same discs, changes the static value by about
//! the same amount all over the tree, so that change can be predicted without evaluating.

use crate::board::{Discs, Square};

const BITS: u32 = 12;

pub(crate) struct History {
    /// Indexed by a hash of the move. Each slot holds 16 more bits of the hash, and the move's
    /// gain.
    by_move: Box<[[i16; 2]; 1 << BITS]>,
    /// By side and square, for moves that have not been seen.
    by_square: [[i16; 64]; 2],
    /// Decides which moves share a slot.
    pub salt: u64,
    used: bool,
}

impl History {
    pub fn new() -> Self {
        Self {
            by_move: bytemuck::zeroed_box(),
            by_square: [[0; 64]; 2],
            salt: 0,
            used: false,
        }
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.used) {
            self.by_move.fill([0; 2]);
            self.by_square = [[0; 64]; 2];
        }
    }

    /// Returns the side, the slot and its tag. Passes are so rare that the number of empty squares
    /// stands for the side.
    #[inline(always)]
    fn place(&self, discs: Discs, square: Square, flips: u64) -> (usize, usize, i16) {
        let side = discs.empties() as usize % 2;
        let key = flips ^ (flips >> 29) ^ ((2 * square.index() + side) as u64) << 40;
        let hash = (key ^ self.salt).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (
            side,
            (hash >> (64 - BITS)) as usize,
            (hash >> 36) as i16 | 1,
        )
    }

    /// A move's gain, in the evaluation's units.
    #[inline(always)]
    pub fn expected_gain(&self, discs: Discs, square: Square, flips: u64) -> i32 {
        let (side, slot, tag) = self.place(discs, square, flips);
        let [stored, gain] = self.by_move[slot];
        let average = self.by_square[side][square.index()];
        std::hint::select_unpredictable(stored == tag, gain, average).into()
    }

    /// Moves the averages towards `gain`.
    #[inline(always)]
    pub fn learn(&mut self, discs: Discs, square: Square, flips: u64, gain: i32, rate: i32) {
        let (side, slot, tag) = self.place(discs, square, flips);
        let towards = |old: i16, rate: i32| old + ((gain - i32::from(old)) * rate / 64) as i16;
        let [stored, old] = self.by_move[slot];
        let new = std::hint::select_unpredictable(stored == tag, towards(old, rate), gain as i16);
        self.by_move[slot] = [tag, new];
        let average = &mut self.by_square[side][square.index()];
        *average = towards(*average, 8);
        self.used = true;
    }
}
