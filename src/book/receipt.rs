//! The record that a book keeps of each game that it has counted, so that none is counted twice.

use super::entry::{Entry, NO_MOVE};

/// A receipt takes the place of an [`Entry`] in a file, and sorts after every position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Receipt {
    /// All bits set, which leaves no room on a board for the discs in `digest`.
    marker: u64,
    /// A digest of the game's players, start, moves, event and date. In a receipt from a version 2
    /// book it also covers the game's number and match, and how many such games came before it.
    pub digest: u64,
    kind: u8,
    /// Black's margin plus 64, or a code from 129 up for a game that has none.
    pub result: u8,
    unused: [u8; 2],
    /// How far into the game the book has counted.
    pub plies: u32,
    /// The digest that version 2 would give a game with a number or a match; otherwise 0.
    pub numbered_digest: u64,
}

const FROM_VERSION_2: u8 = NO_MOVE;
const GAME: u8 = 66;
const MATCH_GAME: u8 = 67;

impl Receipt {
    pub fn new(
        digest: u64,
        numbered_digest: u64,
        is_match_game: bool,
        result: u8,
        plies: u32,
    ) -> Self {
        Self {
            marker: u64::MAX,
            digest,
            kind: if is_match_game { MATCH_GAME } else { GAME },
            result,
            unused: [0; 2],
            plies,
            numbered_digest,
        }
    }

    /// The receipt that a file's entry stands for, if it is no move.
    pub(super) fn in_place_of(entry: Entry) -> Option<Self> {
        let receipt: Self = bytemuck::cast(entry);
        (receipt.marker == u64::MAX && receipt.digest != 0).then_some(receipt)
    }

    /// Such a receipt has no result, and no `numbered_digest`.
    pub fn is_from_version_2(&self) -> bool {
        self.kind == FROM_VERSION_2
    }

    /// Whether `numbered_digest` tells it from every other game, even one with the same moves.
    pub fn is_match_game(&self) -> bool {
        self.kind == MATCH_GAME
    }
}
