//! The early opening: the sides take turns to fill the four centre squares of an empty board, Black
//! first, and nothing is turned until they are full.

use super::{Bitboard, Color, Discs, IllegalMove, Position, Square};

/// d4, e4, d5 and e5.
const CENTRE: Bitboard = Bitboard::from_bits(0x0000_0018_1800_0000);

/// Why a disc cannot go on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ImpossibleCentre {
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("the first four discs go on the centre squares")]
    OffCentre,
}

impl Position {
    pub(crate) const EMPTY: Self = Self::of(Discs { own: 0, opp: 0 }, Color::Black);

    pub(crate) fn free_centre(self) -> Bitboard {
        CENTRE & self.empty_squares()
    }

    pub(crate) fn place_in_centre(self, square: Square) -> Result<Self, ImpossibleCentre> {
        match self.at(square) {
            _ if !CENTRE.contains(square) => Err(ImpossibleCentre::OffCentre),
            Some(_) => Err(IllegalMove::Occupied(square).into()),
            None => Ok(Self::of(self.discs().after(square, 0), !self.turn())),
        }
    }
}
