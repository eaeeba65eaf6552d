//! What the trained evaluation looks at: 64 patterns of squares, and a few counts.
//!
//! The method is Michael Buro's, from Logistello: the discs on a pattern's squares, read as a
//! number in base 3, pick one row from a table that the pattern's rotations share. Any change here
//! changes the meaning of a weights file, and so needs a new architecture.

use crate::board::lines::{odd_quadrants, sideways, vertically};
use crate::board::{Bitboard, Discs, Square, Squares};

/// The symmetries that take a1 to each corner, clockwise; see [`Discs::transformed`].
pub(super) const TURNS: [usize; 4] = [0, 6, 3, 5];
/// The symmetry that swaps rows for columns.
const TRANSPOSE: usize = 4;

/// The shapes round the a1 corner and then along the top edge. The first is used twice, the second
/// time transposed; each of the others is its own mirror image.
const SHAPES: [&str; QUARTER_PATTERNS - 1] = [
    "a1 b1 c1 d1 e1 a2 b2 c2 d2 e2",
    "a1 b1 c1 d1 a2 b2 c2 a3 b3 a4",
    "a1 b1 c1 d1 e1 a2 a3 a4 a5 b2",
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "b2 c2 d2 b3 c3 d3 b4 c4 d4",
    "a1 b2 c3 d4 e5 f6 g7 h8 b1 a2",
    "g1 f2 e3 d4 c5 b6 a7 h1 a8",
    "f1 e2 d3 c4 b5 a6 g1 a7",
    "e1 d2 c3 b4 a5 f1 a6 b2",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "c2 d2 e2 f2 c3 d3 e3 f3",
    "a1 c1 d1 e1 f1 h1 c2 d2 e2 f2",
    "a1 b1 c1 d1 e1 f1 g1 h1 b2 g2",
];

/// The patterns of one corner and the edge clockwise from it.
pub(crate) const QUARTER_PATTERNS: usize = 16;
/// How many of those belong to the corner.
pub(crate) const CORNER_PATTERNS: usize = 10;
pub(crate) const PATTERNS: usize = 4 * QUARTER_PATTERNS;

const fn cells(shape: &str) -> usize {
    shape.len().div_ceil(3)
}

const fn cell(shape: &str, n: usize) -> Square {
    let name = shape.as_bytes();
    Square::wrapping((name[3 * n] - b'a' + 8 * (name[3 * n + 1] - b'1')) as usize)
}

const fn states(shape: &str) -> usize {
    3_usize.pow(cells(shape) as u32)
}

const fn shape_of(pattern: usize) -> &'static str {
    SHAPES[(pattern % QUARTER_PATTERNS).saturating_sub(1)]
}

/// For each pattern of a quarter, the row at which its shape's table starts.
pub(crate) const OFFSETS: [usize; QUARTER_PATTERNS] = {
    let mut offsets = [0; QUARTER_PATTERNS];
    let mut pattern = 2;
    while pattern < QUARTER_PATTERNS {
        offsets[pattern] = offsets[pattern - 1] + states(shape_of(pattern - 1));
        pattern += 1;
    }
    offsets
};

/// The rows of all the tables.
pub(crate) const ROWS: usize =
    OFFSETS[QUARTER_PATTERNS - 1] + states(shape_of(QUARTER_PATTERNS - 1));
/// The number of rows with enough padding that no 16-bit index needs a bounds check.
pub(super) const ADDRESSABLE_ROWS: usize =
    (OFFSETS[QUARTER_PATTERNS - 1] + (1 << 16)).next_multiple_of(4);

/// For each square, its place value in each pattern, or 0 if it is not in the pattern. A last row
/// of zeros stands for no square.
static PLACES: [Indexes; 65] = {
    let mut places = [Indexes([0; PATTERNS]); 65];
    let mut pattern = 0;
    while pattern < PATTERNS {
        let mirror = if pattern % QUARTER_PATTERNS == 1 {
            TRANSPOSE
        } else {
            0
        };
        let mut digit = 0;
        while digit < cells(shape_of(pattern)) {
            let square = cell(shape_of(pattern), digit).image(mirror);
            let square = square.image(TURNS[pattern / QUARTER_PATTERNS]);
            places[square.index()].0[pattern] = 3_u16.pow(digit as u32);
            digit += 1;
        }
        pattern += 1;
    }
    places
};

/// For each pattern, its highest index, at which every square is the mover's.
const FULL: Indexes = {
    let mut full = Indexes([0; PATTERNS]);
    let mut pattern = 0;
    while pattern < PATTERNS {
        full.0[pattern] = states(shape_of(pattern)) as u16 - 1;
        pattern += 1;
    }
    full
};

/// Each pattern's index: a digit is 0 for the opponent's disc, 1 for none and 2 for the mover's.
/// The loops over it compile to a few vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Indexes(pub [u16; PATTERNS]);

impl Indexes {
    #[inline(always)]
    pub fn new(discs: Discs) -> Self {
        let (own, empty) = (Self::sum(discs.own), Self::sum(discs.empty()));
        own.add(&own).add(&empty)
    }

    /// The indexes for the next side to move.
    #[inline(always)]
    pub fn after(&self, square: Square, flips: u64) -> Self {
        let turned = Self::sum(flips);
        let placed = self.add(&PLACES[square.index()]);
        placed.add(&turned).add(&turned).passed()
    }

    #[inline(always)]
    pub fn passed(&self) -> Self {
        let mut passed = FULL;
        for n in 0..PATTERNS {
            passed.0[n] = passed.0[n].wrapping_sub(self.0[n]);
        }
        passed
    }

    /// Adds up the place values of these squares.
    #[inline(always)]
    fn sum(mut squares: u64) -> Self {
        let mut sum = Self([0; PATTERNS]);
        // The first four squares are added without a branch. Few moves turn more discs than that, so
        // the second loop is rarely entered and its branch is well predicted.
        for _ in 0..4 {
            sum = sum.add(&PLACES[squares.trailing_zeros() as usize]);
            squares &= squares.wrapping_sub(1);
        }
        for square in Squares(squares) {
            sum = sum.add(&PLACES[square.index()]);
        }
        sum
    }

    #[inline(always)]
    fn add(mut self, other: &Self) -> Self {
        for n in 0..PATTERNS {
            self.0[n] = self.0[n].wrapping_add(other.0[n]);
        }
        self
    }
}

/// For each row of the tables, the lowest one that must equal it because its shape is symmetric.
pub(crate) fn mirror_classes() -> Vec<u32> {
    let mut classes = Vec::new();
    for shape in SHAPES {
        let squares: Vec<_> = (0..cells(shape)).map(|n| cell(shape, n)).collect();
        let digit_order = |symmetry| -> Option<Vec<usize>> {
            let digit = |square: &Square| squares.iter().position(|&s| s == square.image(symmetry));
            squares.iter().map(digit).collect()
        };
        let first = classes.len();
        classes.extend(first as u32..(first + states(shape)) as u32);
        for order in (1..8).filter_map(digit_order) {
            // The image of each index, built up a digit at a time.
            let mut images = Vec::with_capacity(states(shape));
            images.push(first as u32);
            for digit in 0..cells(shape) {
                let place = order.iter().position(|&n| n == digit).unwrap_or(digit);
                let known = images.len();
                for value in [1, 2].map(|value| value * 3_u32.pow(place as u32)) {
                    images.extend_from_within(..known);
                    let added = images.len() - known;
                    images[added..].iter_mut().for_each(|image| *image += value);
                }
            }
            for (class, image) in classes[first..].iter_mut().zip(images) {
                *class = image.min(*class);
            }
        }
    }
    classes
}

pub(crate) const COUNTS: usize = 5;
/// The values that one count can take.
const COUNT_RANGE: usize = 64;
/// Each count has one table for an even number of empty squares, and one for an odd number.
pub(crate) const COUNT_ROWS: usize = 2 * COUNTS * COUNT_RANGE;

/// Returns the rows for the features that no pattern can see: the empty squares, each side's
/// mobility, parity, and isolated empty squares.
#[inline(always)]
pub(crate) fn counts(discs: Discs, [own_moves, opp_moves]: [u64; 2]) -> [usize; COUNTS] {
    let count = |squares: u64, max: u32| squares.count_ones().min(max) as usize;
    let mobility = |moves: u64| count(moves, 20) * 3 + count(moves & Bitboard::CORNERS.bits(), 2);
    let empty = discs.empty();
    let odd = odd_quadrants(empty);
    // An empty square on its own: whoever can play there gets a move that gives nothing away.
    let holes = empty & !(sideways(empty) | vertically(empty | sideways(empty)));
    let (own_holes, opp_holes) = (holes & own_moves, holes & opp_moves);
    let shared = own_holes & opp_holes;
    let mut counts = [
        discs.empties() as usize,
        mobility(own_moves),
        mobility(opp_moves),
        count(own_moves & odd, 7) * 8 + count(opp_moves & odd, 7),
        count(own_holes ^ shared, 3) * 16 + count(opp_holes ^ shared, 3) * 4 + count(shared, 3),
    ];
    for (n, count) in counts.iter_mut().enumerate() {
        *count = *count % COUNT_RANGE + (2 * n + discs.empties() as usize % 2) * COUNT_RANGE;
    }
    counts
}
