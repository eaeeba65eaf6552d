use super::{Bitboard, Discs, Move, Position, Square};

/// One of the eight ways to turn or mirror the board.
///
/// ```
/// use reversi::{Position, Symmetry};
///
/// let (f5, d3) = (Position::START.play("f5".parse()?)?, Position::START.play("d3".parse()?)?);
/// assert_eq!(f5.transformed(Symmetry::MirrorAntidiagonal), d3);
/// assert_eq!(f5.canonical().0, d3.canonical().0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Symmetry {
    /// Leaves the board as it is.
    #[default]
    Identity,
    /// Swaps `a1` and `h1`.
    MirrorColumns,
    /// Swaps `a1` and `a8`.
    MirrorRows,
    /// Swaps `a1` and `h8`, and `h1` and `a8`.
    HalfTurn,
    /// Swaps `h1` and `a8`, and leaves `a1`.
    MirrorDiagonal,
    /// Takes `a1` to `a8`.
    TurnLeft,
    /// Takes `a1` to `h1`.
    TurnRight,
    /// Swaps `a1` and `h8`, and leaves `h1`.
    MirrorAntidiagonal,
}

impl Symmetry {
    /// All eight, the identity first.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::MirrorColumns,
        Self::MirrorRows,
        Self::HalfTurn,
        Self::MirrorDiagonal,
        Self::TurnLeft,
        Self::TurnRight,
        Self::MirrorAntidiagonal,
    ];

    /// The one that undoes it.
    #[must_use]
    pub const fn inverse(self) -> Self {
        match self {
            Self::TurnLeft => Self::TurnRight,
            Self::TurnRight => Self::TurnLeft,
            other => other,
        }
    }
}

impl Square {
    /// Where a symmetry takes it.
    #[must_use]
    pub const fn transformed(self, symmetry: Symmetry) -> Self {
        self.image(symmetry as usize)
    }
}

impl Move {
    /// The same move on the transformed board.
    #[must_use]
    pub const fn transformed(self, symmetry: Symmetry) -> Self {
        match self {
            Self::Place(square) => Self::Place(square.transformed(symmetry)),
            Self::Pass => Self::Pass,
        }
    }
}

impl Bitboard {
    /// Where a symmetry takes its squares.
    #[must_use]
    pub const fn transformed(self, symmetry: Symmetry) -> Self {
        let (own, opp) = (self.bits(), 0);
        Self::from_bits(Discs { own, opp }.transformed(symmetry as usize).own)
    }
}

impl Position {
    /// The board under a symmetry, with the same side to move.
    #[must_use]
    pub fn transformed(self, symmetry: Symmetry) -> Self {
        Self::of(self.discs().transformed(symmetry as usize), self.turn())
    }

    /// The one form that it shares with its mirror images and rotations, and a symmetry that takes
    /// it there.
    pub fn canonical(self) -> (Self, Symmetry) {
        let images = Symmetry::ALL.map(|symmetry| (self.transformed(symmetry), symmetry));
        let least = images.into_iter().min_by_key(|(image, _)| image.discs());
        least.unwrap_or((self, Symmetry::Identity))
    }
}
