//! What the trained evaluation looks at: 64 patterns of squares, and a few counts.
//!
//! The method is Michael Buro's, from Logistello: the discs on a pattern's squares, read as a
//! number in base 3, pick one weight from a table that the pattern's reflections share. Any change
//! here changes the meaning of a weights file, and so needs a new version of that format.

use crate::board::lines::{odd_quadrants, sideways, vertically};
use crate::board::{Bitboard, Discs, Square, Squares};

/// The symmetries that take a shape round the board; see [`Discs::transformed`].
const TURNS: &[usize] = &[0, 5, 3, 6];
const TURNS_AND_MIRRORS: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 7];

/// Each shape's squares, and where else it lies.
const SHAPES: [(&str, &[usize]); 15] = [
    ("a1 b1 c1 d1 e1 f1 g1 h1 b2 g2", TURNS),
    ("a1 b1 c1 d1 e1 a2 b2 c2 d2 e2", TURNS_AND_MIRRORS),
    ("a1 b1 c1 d1 a2 b2 c2 a3 b3 a4", TURNS),
    ("a1 c1 d1 e1 f1 h1 c2 d2 e2 f2", TURNS),
    ("a1 b1 c1 d1 e1 a2 a3 a4 a5 b2", TURNS),
    ("a1 b2 c3 d4 e5 f6 g7 h8 b1 a2", TURNS),
    ("a1 b1 c1 a2 b2 c2 a3 b3 c3", TURNS),
    ("b2 c2 d2 b3 c3 d3 b4 c4 d4", TURNS),
    ("b1 c2 d3 e4 f5 g6 h7 a1 h8", TURNS),
    ("c1 d2 e3 f4 g5 h6 b1 h7", TURNS),
    ("d1 e2 f3 g4 h5 c1 h6 g2", TURNS),
    ("a2 b2 c2 d2 e2 f2 g2 h2", TURNS),
    ("a3 b3 c3 d3 e3 f3 g3 h3", TURNS),
    ("a4 b4 c4 d4 e4 f4 g4 h4", TURNS),
    ("c2 d2 e2 f2 c3 d3 e3 f3", TURNS),
];

pub(crate) const PATTERNS: usize = 64;

const fn cells(shape: &str) -> usize {
    shape.len().div_ceil(3)
}

const fn cell(shape: &str, n: usize) -> Square {
    let name = shape.as_bytes();
    Square::wrapping((name[3 * n] - b'a' + 8 * (name[3 * n + 1] - b'1')) as usize)
}

struct Layout {
    /// By square: its place value in each pattern, or 0.
    places: [Indexes; 64],
    /// By pattern: its highest index, at which every square is the mover's.
    full: Indexes,
    /// By pattern: where its shape's table starts.
    offsets: [usize; PATTERNS],
    size: usize,
}

const fn layout() -> Layout {
    let mut layout = Layout {
        places: [Indexes([0; PATTERNS]); 64],
        full: Indexes([0; PATTERNS]),
        offsets: [0; PATTERNS],
        size: 0,
    };
    let (mut shape, mut pattern) = (0, 0);
    while shape < SHAPES.len() {
        let (squares, symmetries) = SHAPES[shape];
        let states = 3_u16.pow(cells(squares) as u32);
        let mut n = 0;
        while n < symmetries.len() * cells(squares) {
            let (copy, digit) = (n / cells(squares), n % cells(squares));
            let square = cell(squares, digit).transformed(symmetries[copy]);
            layout.places[square.index()].0[pattern + copy] = 3_u16.pow(digit as u32);
            layout.full.0[pattern + copy] = states - 1;
            layout.offsets[pattern + copy] = layout.size;
            n += 1;
        }
        layout.size += states as usize;
        pattern += symmetries.len();
        shape += 1;
    }
    assert!(pattern == PATTERNS);
    layout
}

static PLACES: [Indexes; 64] = layout().places;
const FULL: Indexes = layout().full;
pub(crate) const OFFSETS: [usize; PATTERNS] = layout().offsets;
/// The weights in all the shapes' tables, for one phase of the game.
pub(crate) const PATTERN_WEIGHTS: usize = layout().size;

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

    #[inline(always)]
    fn sum(squares: u64) -> Self {
        let mut sum = Self([0; PATTERNS]);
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

/// For each pattern weight, the lowest one that must equal it because its shape is symmetric.
pub(crate) fn mirror_classes() -> Vec<u32> {
    let mut classes = Vec::with_capacity(PATTERN_WEIGHTS);
    for (shape, _) in SHAPES {
        let squares: Vec<_> = (0..cells(shape)).map(|n| cell(shape, n)).collect();
        let digit_order = |symmetry| -> Option<Vec<usize>> {
            let digit = |square: &Square| {
                squares
                    .iter()
                    .position(|&s| s == square.transformed(symmetry))
            };
            squares.iter().map(digit).collect()
        };
        let orders: Vec<_> = (0..8).filter_map(digit_order).collect();
        let offset = classes.len() as u32;
        classes.extend((0..3_u32.pow(squares.len() as u32)).map(|index| {
            let reorder = |order: &Vec<usize>| {
                let digits = order.iter().map(|&n| index / 3_u32.pow(n as u32) % 3);
                digits.rev().fold(0, |number, digit| number * 3 + digit)
            };
            offset + orders.iter().map(reorder).min().unwrap_or(index)
        }));
    }
    classes
}

pub(crate) const COUNTS: usize = 4;
/// The values that one count can take.
const COUNT_RANGE: usize = 64;
/// The weights of all the counts, for one number of empty squares.
pub(crate) const COUNT_WEIGHTS: usize = COUNTS * COUNT_RANGE;

/// What no pattern can see, as indexes into the counts' weights.
#[inline(always)]
pub(crate) fn counts(discs: Discs, [own_moves, opp_moves]: [u64; 2]) -> [usize; COUNTS] {
    let count = |squares: u64, most: u32| squares.count_ones().min(most) as usize;
    let mobility = |moves: u64| count(moves, 20) * 3 + count(moves & Bitboard::CORNERS.bits(), 2);
    let empty = discs.empty();
    let odd = odd_quadrants(empty);
    // An empty square on its own: whoever can play there gets a move that gives nothing away.
    let holes = empty & !(sideways(empty) | vertically(empty | sideways(empty)));
    let (own_holes, opp_holes) = (holes & own_moves, holes & opp_moves);
    let shared = own_holes & opp_holes;
    let mut counts = [
        mobility(own_moves),
        mobility(opp_moves),
        count(own_moves & odd, 7) * 8 + count(opp_moves & odd, 7),
        count(own_holes ^ shared, 3) * 16 + count(opp_holes ^ shared, 3) * 4 + count(shared, 3),
    ];
    for (n, count) in counts.iter_mut().enumerate() {
        *count = *count % COUNT_RANGE + n * COUNT_RANGE;
    }
    counts
}
