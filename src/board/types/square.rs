use std::fmt;
use std::str::FromStr;

use crate::board::ParseError;

/// One of the 64 squares: `a1` is top left and `h8` bottom right.
///
/// ```
/// let square: reversi::Square = "F5".parse()?;
/// assert_eq!((square.column(), square.row()), (5, 4));
/// assert_eq!(square.to_string(), "f5");
/// # Ok::<(), reversi::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square in a column and a row, both counted from 0.
    pub const fn new(column: usize, row: usize) -> Option<Self> {
        if column < 8 && row < 8 {
            Some(Self::wrapping(row * 8 + column))
        } else {
            None
        }
    }

    /// The square with this index: `a1` is 0, `h1` is 7 and `h8` is 63.
    pub const fn from_index(index: usize) -> Option<Self> {
        Self::new(index % 8, index / 8)
    }

    #[inline(always)]
    pub(crate) const fn wrapping(index: usize) -> Self {
        Self((index % 64) as u8)
    }

    /// Every square, from `a1` to `h8` by rows.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..64).map(Self)
    }

    /// The index from 0 (`a1`) to 63 (`h8`).
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask lets the compiler drop bounds checks on tables of 64 entries.
        self.0 as usize & 63
    }

    /// The column, from 0 (`a`) to 7 (`h`).
    pub const fn column(self) -> usize {
        self.index() % 8
    }

    /// The row, from 0 (the top) to 7.
    pub const fn row(self) -> usize {
        self.index() / 8
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> u64 {
        1 << self.index()
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = [b'a' + self.column() as u8, b'1' + self.row() as u8];
        f.pad(str::from_utf8(&name).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Square {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match *text.as_bytes() {
            [column, row] => Self::new(
                column.to_ascii_lowercase().wrapping_sub(b'a').into(),
                row.wrapping_sub(b'1').into(),
            ),
            _ => None,
        }
        .ok_or_else(|| ParseError::new(text, "a square from a1 to h8"))
    }
}
