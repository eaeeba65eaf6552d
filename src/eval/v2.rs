//! The evaluation of weights files of versions 2 and 3.
//!
//! Each pattern of discs, and each [pattern of moves](super::mobility_patterns), picks a row of 32 numbers. The
//! rows are added up over the whole board, and also round each corner, where the positive sums are
//! squared: that multiplies the patterns there with each other. A small layer for the phase of the
//! game turns the 64 results into discs. Version 3 adds their [uncertainty](super::uncertainty).

use super::features::{CORNER_PATTERNS, COUNT_ROWS, Indexes, OFFSETS, QUARTER_PATTERNS, counts};
use super::{Estimate, Header, ProbCutModel, UncertaintyModel, features, mobility_patterns};
use crate::board::Discs;
use crate::board::kernel::{Bytes, Kernel, LANES, Pages, Words};

/// A file names its architecture, so that another of the same version can follow.
pub(crate) const ARCHITECTURE: &str = "patterns64-access12-w32-squared-u16-p16";

/// The numbers in a row.
pub(crate) const WIDTH: usize = 32;
/// No number in a row is further from 0, so that four of them add up within a byte.
#[cfg(any(test, feature = "cli"))]
pub(crate) const ROW_LIMIT: i8 = 31;
/// What the squares round the corners are divided by.
#[cfg(feature = "cli")]
pub(crate) const SQUARE_DIVISOR: f32 = 32.0;
#[cfg(any(test, feature = "cli"))]
pub(crate) const UNITS: usize = LANES;
/// There is a layer for each eight moves of the game, with the empty squares odd and even.
pub(crate) const PHASES: usize = 16;

/// The rows that a quarter of the board picks: first its corner's, and then its edge's.
pub(crate) const QUARTER_ROWS: usize = QUARTER_PATTERNS + 3;
pub(crate) const CORNER_ROWS: usize = CORNER_PATTERNS + 2;
/// The patterns' rows come first, and then those of the moves.
const MOBILITY_OFFSET: usize = features::ROWS;
const ROWS: usize = MOBILITY_OFFSET + mobility_patterns::ROWS;
/// A file holds one row for each class of rows that are equal by symmetry.
pub(crate) const CLASSES: usize = 274_171;

pub(crate) type Layer = super::layer::Layer<{ WIDTH + 1 }, 1, 14>;
type Sums = [Words; 2];
/// What the last layer reads: the sums over the board, and then the squares round the corners.
pub(crate) type Inputs = [i16; 2 * WIDTH];

#[inline(always)]
pub(crate) const fn phase(empties: u32) -> usize {
    (empties as usize / 8 * 2 + empties as usize % 2) % PHASES
}

/// A file of version 3, byte for byte. One of version 2 ends before `uncertainty`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct File {
    header: Header,
    /// [`ARCHITECTURE`], and then zeros.
    pub(super) architecture: [u8; 64],
    pub model: ProbCutModel,
    pub head: Head,
    pub classes: [Bytes; CLASSES],
    pub uncertainty: UncertaintyModel,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Head {
    pub layers: [Layer; PHASES],
    pub counts: [Sums; COUNT_ROWS],
}

/// A file's tables, unpacked so that each row has its own copy of its class's numbers.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Tables {
    head: Head,
    uncertainty: UncertaintyModel,
    rows: [Bytes; ROWS],
}

/// For each row, the number of its class. The classes are in the order of their first rows.
pub(crate) fn classes() -> Vec<u32> {
    let mut classes = features::mirror_classes();
    classes.extend(
        (mobility_patterns::mirror_classes().iter()).map(|row| row + MOBILITY_OFFSET as u32),
    );
    let mut count = 0;
    for row in 0..classes.len() {
        let lowest = classes[row] as usize;
        classes[row] = if lowest == row {
            count
        } else {
            classes[lowest]
        };
        count += u32::from(lowest == row);
    }
    classes
}

/// The first row of each table, in order.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) fn table_starts() -> impl Iterator<Item = usize> {
    // The first two patterns share theirs.
    OFFSETS
        .into_iter()
        .skip(1)
        .chain(mobility_patterns::OFFSETS.map(|offset| MOBILITY_OFFSET + offset))
}

/// Returns the rows that one quarter of the board picks, each as the start of a table and an index
/// into it.
#[inline(always)]
pub(crate) fn quarter_rows(
    mobility: &[[usize; 3]; 4],
    indexes: &Indexes,
    quarter: usize,
) -> [[usize; 2]; QUARTER_ROWS] {
    let [corner, edge, quadrant] = mobility[quarter];
    let mut rows = [[MOBILITY_OFFSET, edge]; QUARTER_ROWS];
    (rows[CORNER_PATTERNS][1], rows[CORNER_PATTERNS + 1][1]) = (corner, quadrant);
    for (n, offset) in OFFSETS.into_iter().enumerate() {
        let place = if n < CORNER_PATTERNS { n } else { n + 2 };
        rows[place] = [offset, indexes.0[quarter * QUARTER_PATTERNS + n].into()];
    }
    rows
}

impl File {
    /// Unpacks the file into the bytes of a [`Tables`].
    pub(super) fn unpack(&self) -> Pages<u8> {
        let mut bytes = Pages::essential(size_of::<Tables>());
        let tables: &mut Tables = bytemuck::from_bytes_mut(&mut bytes);
        bytemuck::bytes_of_mut(&mut tables.head).copy_from_slice(bytemuck::bytes_of(&self.head));
        tables.uncertainty = self.uncertainty;
        for (row, class) in tables.rows.iter_mut().zip(classes()) {
            *row = self.classes[class as usize];
        }
        bytes
    }
}

impl Tables {
    /// The value of a board on which the side to move has a move.
    #[inline(always)]
    pub(super) fn value(
        &self,
        kernel: impl Kernel,
        discs: Discs,
        moves: [u64; 2],
        indexes: &Indexes,
    ) -> Estimate {
        let inputs = self.inputs(kernel, discs, moves, indexes);
        // Forcing the inputs into memory lets each pair be broadcast to a vector by the load
        // itself.
        let inputs = std::hint::black_box(&inputs);
        let (pairs, phase) = (inputs.as_chunks().0, phase(discs.empties()));
        Estimate {
            value: self.head.layers[phase].value(kernel, pairs),
            uncertainty: self.uncertainty.predict(phase, inputs),
        }
    }

    #[inline(always)]
    pub fn inputs(
        &self,
        kernel: impl Kernel,
        discs: Discs,
        moves: [u64; 2],
        indexes: &Indexes,
    ) -> Inputs {
        let mobility = mobility_patterns::rows(kernel, discs, moves);
        let quarters = [
            self.quarter(kernel, quarter_rows(&mobility, indexes, 0)),
            self.quarter(kernel, quarter_rows(&mobility, indexes, 1)),
            self.quarter(kernel, quarter_rows(&mobility, indexes, 2)),
            self.quarter(kernel, quarter_rows(&mobility, indexes, 3)),
        ];
        let [mut total, mut squares] = [[[0; LANES]; 2]; 2];
        for (quarter, [corner, edge]) in quarters.into_iter().enumerate() {
            let own = add(kernel, corner, edge);
            let [low, high] = add(kernel, own, quarters[(quarter + 3) % 4][1]);
            total = add(kernel, total, own);
            squares = add(
                kernel,
                squares,
                [kernel.square_words(low), kernel.square_words(high)],
            );
        }
        for index in counts(discs, moves) {
            total = add(kernel, total, self.head.counts[index]);
        }
        bytemuck::cast([total, squares])
    }

    /// The sums of a corner's rows and of an edge's.
    #[inline(always)]
    fn quarter(&self, kernel: impl Kernel, rows: [[usize; 2]; QUARTER_ROWS]) -> [Sums; 2] {
        let corner = add(
            kernel,
            self.sum(kernel, &rows[..4]),
            self.sum(kernel, &rows[4..8]),
        );
        [
            add(kernel, corner, self.sum(kernel, &rows[8..CORNER_ROWS])),
            add(
                kernel,
                self.sum(kernel, &rows[CORNER_ROWS..16]),
                self.sum(kernel, &rows[16..]),
            ),
        ]
    }

    /// Adds up to four rows.
    #[inline(always)]
    fn sum(&self, kernel: impl Kernel, rows: &[[usize; 2]]) -> Sums {
        let mut sum = [0; WIDTH];
        for &[start, place] in rows {
            sum = kernel.add_bytes(sum, kernel.table(&self.rows[start..])[place]);
        }
        let [low, high]: [[i8; LANES]; 2] = bytemuck::cast(sum);
        [kernel.widen(&low), kernel.widen(&high)]
    }
}

#[inline(always)]
fn add(kernel: impl Kernel, a: Sums, b: Sums) -> Sums {
    [kernel.add_words(a[0], b[0]), kernel.add_words(a[1], b[1])]
}
