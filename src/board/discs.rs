use super::Square;

/// A board without colours, seen by the side to move: what the search works on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Discs {
    pub own: u64,
    pub opp: u64,
}

impl Discs {
    #[inline(always)]
    pub const fn empty(self) -> u64 {
        !(self.own | self.opp)
    }

    #[inline(always)]
    pub const fn empties(self) -> u32 {
        self.empty().count_ones()
    }

    /// The same board with the other side to move.
    #[inline(always)]
    pub const fn passed(self) -> Self {
        Self {
            own: self.opp,
            opp: self.own,
        }
    }

    /// The board after a move whose flips are known.
    #[inline(always)]
    pub const fn after(self, square: Square, flips: u64) -> Self {
        Self {
            own: self.opp ^ flips,
            opp: self.own ^ flips ^ square.bit(),
        }
    }

    /// The score if the game ended here, with the empty squares going to the winner.
    #[inline(always)]
    pub const fn final_score(self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.opp.count_ones() as i32;
        lead + lead.signum() * self.empties() as i32
    }

    /// The board under one of its eight symmetries; 0 leaves it as it is.
    pub const fn transformed(self, symmetry: usize) -> Self {
        Self {
            own: transform(self.own, symmetry),
            opp: transform(self.opp, symmetry),
        }
    }

    /// The canonical form, which a board shares with its reflections and rotations.
    pub fn canonical(self) -> Self {
        (1..8).fold(self, |least, n| least.min(self.transformed(n)))
    }
}

/// Bit 0 of `symmetry` mirrors the columns, bit 1 the rows, and bit 2 then swaps rows for columns.
const fn transform(mut bits: u64, symmetry: usize) -> u64 {
    const fn exchange(bits: u64, low: u64, distance: u32) -> u64 {
        let differ = (bits ^ (bits >> distance)) & low;
        bits ^ differ ^ (differ << distance)
    }
    if symmetry & 1 != 0 {
        bits = bits.reverse_bits().swap_bytes();
    }
    if symmetry & 2 != 0 {
        bits = bits.swap_bytes();
    }
    if symmetry & 4 != 0 {
        bits = exchange(bits, 0x00aa_00aa_00aa_00aa, 7);
        bits = exchange(bits, 0x0000_cccc_0000_cccc, 14);
        bits = exchange(bits, 0x0000_0000_f0f0_f0f0, 28);
    }
    bits
}

impl Square {
    /// Where [`Discs::transformed`] takes this square.
    pub(crate) const fn image(self, symmetry: usize) -> Self {
        Self::wrapping(transform(self.bit(), symmetry).trailing_zeros() as usize)
    }
}
