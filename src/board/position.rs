use std::fmt;
use std::str::FromStr;

use super::kernel::{Kernel, Scalar};
use super::{Bitboard, Color, Discs, Move, ParseError, Square};

/// The discs on the board and the side to move.
///
/// A side that must pass still has the turn, until it plays [`Move::Pass`].
///
/// ```
/// use reversi::{Color, Position};
///
/// let position = Position::START.play("f5".parse()?)?;
/// assert_eq!(position.turn(), Color::White);
/// assert_eq!(position.count(Color::Black), 4);
/// assert_eq!(position.to_string().parse::<Position>()?, position);
/// println!("{}", position.diagram());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    discs: Discs,
    turn: Color,
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// Neither side can move.
    #[error("the game is over")]
    GameOver,
    /// The square holds a disc.
    #[error("{0} is already taken")]
    Occupied(Square),
    /// A disc of this colour there would turn nothing.
    #[error("{0} turns no disc for {1}")]
    NoFlips(Square, Color),
    /// The side tried to pass but has a move.
    #[error("{0} has a move and cannot pass")]
    CannotPass(Color),
}

impl Position {
    /// The standard start: White on d4 and e5, Black on d5 and e4, Black to move.
    pub const START: Self = Self {
        discs: Discs {
            own: 0x0000_0008_1000_0000,
            opp: 0x0000_0010_0800_0000,
        },
        turn: Color::Black,
    };

    /// Any position, reachable or not; `None` if a square is in both sets.
    pub fn new(black: Bitboard, white: Bitboard, turn: Color) -> Option<Self> {
        let discs = Discs {
            own: black.bits(),
            opp: white.bits(),
        };
        let turn_is_black = Self {
            discs,
            turn: Color::Black,
        };
        (black & white)
            .is_empty()
            .then(|| turn_is_black.with_turn(turn))
    }

    /// The same discs with this side to move.
    pub fn with_turn(self, turn: Color) -> Self {
        if turn == self.turn {
            return self;
        }
        Self {
            discs: self.discs.passed(),
            turn,
        }
    }

    /// The side to move.
    pub const fn turn(self) -> Color {
        self.turn
    }

    /// The squares that a side holds.
    pub fn squares(self, color: Color) -> Bitboard {
        Bitboard::from_bits(self.with_turn(color).discs.own)
    }

    /// The squares without a disc.
    pub const fn empty_squares(self) -> Bitboard {
        Bitboard::from_bits(self.discs.empty())
    }

    /// How many discs a side has on the board.
    pub fn count(self, color: Color) -> usize {
        self.squares(color).len()
    }

    /// The disc on a square.
    pub fn at(self, square: Square) -> Option<Color> {
        [Color::Black, Color::White]
            .into_iter()
            .find(|&color| self.squares(color).contains(square))
    }

    /// Where the side to move may place a disc.
    pub fn legal_moves(self) -> Bitboard {
        Bitboard::from_bits(Scalar.moves(self.discs))
    }

    /// The discs that a move on this square would turn; empty if the move is illegal.
    pub fn flips(self, square: Square) -> Bitboard {
        if !self.empty_squares().contains(square) {
            return Bitboard::EMPTY;
        }
        Bitboard::from_bits(Scalar.flips(self.discs, square))
    }

    /// Whether the side to move has no move while the other side has one.
    pub fn must_pass(self) -> bool {
        Scalar.moves(self.discs) == 0 && Scalar.moves(self.discs.passed()) != 0
    }

    /// Whether neither side can move.
    pub fn is_over(self) -> bool {
        Scalar.moves(self.discs) == 0 && Scalar.moves(self.discs.passed()) == 0
    }

    /// Black's discs minus White's, with the empty squares going to the side that leads.
    pub const fn margin(self) -> i32 {
        self.discs.final_score() * self.turn.sign()
    }

    /// The position after a move by the side to move.
    pub fn play(self, mv: Move) -> Result<Self, IllegalMove> {
        let discs = match mv {
            Move::Place(square) => {
                let flips = self.flips(square);
                (!flips.is_empty()).then(|| self.discs.after(square, flips.bits()))
            }
            Move::Pass => self.must_pass().then(|| self.discs.passed()),
        };
        let turn = !self.turn;
        discs
            .map(|discs| Self { discs, turn })
            .ok_or_else(|| self.objection(mv))
    }

    /// The position in which somebody has a choice, which is after any forced pass.
    pub(crate) fn after_forced_pass(self) -> Self {
        self.play(Move::Pass).unwrap_or(self)
    }

    fn objection(self, mv: Move) -> IllegalMove {
        match mv {
            _ if self.is_over() => IllegalMove::GameOver,
            Move::Pass => IllegalMove::CannotPass(self.turn),
            Move::Place(square) if self.at(square).is_some() => IllegalMove::Occupied(square),
            Move::Place(square) => IllegalMove::NoFlips(square, self.turn),
        }
    }

    /// The 64 squares from `a1` to `h8`: `X` for Black, `O` for White and `-` for empty.
    pub fn board(self) -> String {
        Square::all()
            .map(|square| self.at(square).map_or('-', Color::symbol))
            .collect()
    }

    /// Nine lines to print: the columns' letters, then the rows, with `*` on the legal moves.
    pub fn diagram(self) -> String {
        let legal = self.legal_moves();
        let mut text = String::from("  a b c d e f g h");
        for square in Square::all() {
            if square.column() == 0 {
                text += &format!("\n{}", square.row() + 1);
            }
            let blank = if legal.contains(square) { '*' } else { '.' };
            text.extend([' ', self.at(square).map_or(blank, Color::symbol)]);
        }
        text
    }

    pub(crate) const fn of(discs: Discs, turn: Color) -> Self {
        Self { discs, turn }
    }

    pub(crate) const fn discs(self) -> Discs {
        self.discs
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::START
    }
}

impl fmt::Display for Position {
    /// The [board](Self::board), a space, and `X` or `O` for the side to move.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.board(), self.turn.symbol())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Position {
    type Err = ParseError;

    /// Reads what `Display` writes, in any letter case.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let invalid = || ParseError::new(text, "64 of X, O and -, then the side to move");
        let (board, side) = text.trim().split_once(' ').ok_or_else(invalid)?;
        let holding = |symbol: u8| -> Bitboard {
            let cells = Square::all().zip(board.bytes());
            cells
                .filter_map(|(square, cell)| cell.eq_ignore_ascii_case(&symbol).then_some(square))
                .collect()
        };
        let (black, white) = (holding(b'X'), holding(b'O'));
        if board.len() != 64 || (black | white | holding(b'-')).len() != 64 {
            return Err(invalid());
        }
        Self::new(black, white, side.trim().parse()?).ok_or_else(invalid)
    }
}
