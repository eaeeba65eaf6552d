use super::Bits;
use crate::board::Discs;

/// Says how late to try a move. It has no branches and no tables, so that a kernel can price several
/// moves at once.
pub(crate) trait Cost: Copy {
    /// From the square played, the discs of the side that is then to move and of the other, and the
    /// replies. It must be below 4095.
    fn of<B: Bits>(self, bit: B, discs: [B; 2], replies: B) -> B;
}

/// The boards after up to 16 moves, to be visited in order of cost.
pub(crate) struct Children {
    pub(super) bits: [u64; 16],
    pub(super) flips: [u64; 16],
    pub(super) replies: [u64; 16],
    /// A child's cost above its index, in any order; `u16::MAX` where there is no child.
    pub(super) keys: [u16; 16],
}

/// A move and the board after it.
#[derive(Clone, Copy)]
pub(crate) struct Child {
    /// The square played.
    pub bit: u64,
    pub discs: Discs,
    /// The moves of the side that is now to move.
    pub replies: u64,
}

impl Child {
    #[inline(always)]
    pub fn cost(self, cost: impl Cost) -> u64 {
        cost.of(self.bit, [self.discs.own, self.discs.opp], self.replies)
    }

    #[inline(always)]
    pub(super) fn new(parent: Discs, bit: u64, flips: u64, replies: u64) -> Self {
        let discs = Discs {
            own: parent.opp ^ flips,
            opp: parent.own | flips | bit,
        };
        Self {
            bit,
            discs,
            replies,
        }
    }
}

impl Children {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            bits: [0; 16],
            flips: [0; 16],
            replies: [0; 16],
            keys: [u16::MAX; 16],
        }
    }

    #[inline(always)]
    pub(super) fn key(cost: u64, index: usize) -> u16 {
        (cost << 4 | index as u64) as u16
    }

    /// The cheapest child that has not been visited, of which there must be one. `cursor` starts at
    /// 0. Moving it, and not striking the child out, keeps the keys in a register.
    #[inline(always)]
    pub fn next(&self, parent: Discs, cursor: &mut u16) -> Child {
        let mut least = u16::MAX;
        for key in self.keys {
            least = least.min(key.wrapping_sub(*cursor));
        }
        let key = least.wrapping_add(*cursor);
        *cursor = key.wrapping_add(1);
        self.get(parent, key.into())
    }

    /// The child at this place, modulo 16, in the order of the squares.
    #[inline(always)]
    pub fn get(&self, parent: Discs, index: usize) -> Child {
        let index = index % 16;
        Child::new(
            parent,
            self.bits[index],
            self.flips[index],
            self.replies[index],
        )
    }
}
