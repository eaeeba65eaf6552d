//! Patterns of legal moves: where each side may play, in each part of the board.
//!
//! Any change to the parts changes the meaning of a weights file, and so needs a new architecture.

use super::features::TURNS;
use crate::board::kernel::{Kernel, Scalar};
use crate::board::{Discs, Squares};

/// The six squares nearest to a1, and the six in the middle of the top edge's two rows.
const PARTS: [u64; 2] = [0x0001_0307, 0x3c18];
/// For each part, the symmetry that leaves it in place; see [`Discs::transformed`].
const MIRRORS: [usize; 2] = [4, 1];
/// For each part and quarter: a factor that packs its six squares into a product's top six bits, in
/// some order. They were found by trial.
const PACKERS: [[u64; 4]; 2] = [
    [
        0x2004_1000_0000_0200,
        0x0041_0900_0000_0000,
        0x1049,
        0x8000_0000_0020_4012,
    ],
    [
        0x080d_0000_0000_0000,
        0x0001_0100_2842_0000,
        0x2084,
        0x0040_0208_4010_0000,
    ],
];

/// The rows of one part in one quarter: a bit for each side and square.
const PART_ROWS: usize = 1 << 12;
const QUADRANT_ROWS: usize = 1 << 11;
pub(crate) const ROWS: usize = 8 * PART_ROWS + QUADRANT_ROWS;

/// Rotates squares of the first quarter into each of the four quarters.
const fn turned(squares: u64) -> [u64; 4] {
    let (mut all, mut quarter) = ([0; 4], 0);
    while quarter < 4 {
        let board = Discs {
            own: squares,
            opp: 0,
        };
        all[quarter] = board.transformed(TURNS[quarter]).own;
        quarter += 1;
    }
    all
}

/// For each part and quarter: its squares, and its packer.
static READERS: [[u64; 2]; 8] = {
    let (mut readers, mut n) = ([[0; 2]; 8], 0);
    while n < 8 {
        readers[n] = [turned(PARTS[n / 4])[n % 4], PACKERS[n / 4][n % 4]];
        n += 1;
    }
    readers
};

#[inline(always)]
fn part_row(kernel: impl Kernel, part: usize, quarter: usize, [own, opp]: [u64; 2]) -> usize {
    let [squares, packer] = kernel.table(&READERS)[4 * part + quarter];
    let pack = |moves: u64| ((moves & squares).wrapping_mul(packer) >> 58) as usize;
    (4 * part + quarter) * PART_ROWS + (pack(own) << 6 | pack(opp))
}

/// Each quarter's rows, by both sides' moves: its corner's, its edge's, and one for how many of its
/// empty squares are open to whom.
#[inline(always)]
pub(crate) fn rows(
    kernel: impl Kernel,
    discs: Discs,
    moves @ [own, opp]: [u64; 2],
) -> [[usize; 3]; 4] {
    let sets = [
        (own & opp, 3, 0),
        (opp & !own, 3, 2),
        (own & !opp, 3, 4),
        (discs.empty(), 15, 6),
    ];
    let first = 8 * PART_ROWS + discs.empties() as usize % 2 * (QUADRANT_ROWS / 2);
    let (counts, mut rows) = (kernel.quadrant_counts(sets), [[0; 3]; 4]);
    for (quarter, rows) in rows.iter_mut().enumerate() {
        let quadrant = first + counts[quarter] as usize % (QUADRANT_ROWS / 2);
        *rows = [
            part_row(kernel, 0, quarter, moves),
            part_row(kernel, 1, quarter, moves),
            quadrant,
        ];
    }
    rows
}

/// For each row, the lowest one that must equal it by symmetry.
pub(crate) fn mirror_classes() -> Vec<u32> {
    let mut classes: Vec<_> = (0..ROWS as u32).collect();
    for (part, squares) in PARTS.into_iter().enumerate() {
        let subset = |bits: usize| {
            let chosen = Squares(squares)
                .enumerate()
                .filter(|(n, _)| bits >> n & 1 == 1);
            chosen.map(|(_, square)| square.bit()).sum()
        };
        let subsets: [u64; 64] = std::array::from_fn(subset);
        for (own, opp) in subsets
            .into_iter()
            .flat_map(|own| subsets.map(|opp| (own, opp)))
        {
            let row = |quarter, symmetry| {
                let moves = Discs { own, opp }.transformed(symmetry);
                part_row(Scalar, part, quarter, [moves.own, moves.opp])
            };
            let lowest = row(0, 0).min(row(0, MIRRORS[part]));
            for (quarter, turn) in TURNS.into_iter().enumerate() {
                classes[row(quarter, turn)] = lowest as u32;
            }
        }
    }
    classes
}

/// Where each kind of row begins.
pub(crate) const OFFSETS: [usize; 3] = [0, 4 * PART_ROWS, 8 * PART_ROWS];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_packer_tells_all_sets_of_moves_apart() {
        for (part, quarter) in (0..8).map(|n| (n / 4, n % 4)) {
            let squares = turned(PARTS[part])[quarter];
            let subsets =
                std::iter::successors(Some(squares), |&set| Some(set.checked_sub(1)? & squares));
            let rows: std::collections::HashSet<_> = subsets
                .map(|own| part_row(Scalar, part, quarter, [own, 0]))
                .collect();
            assert_eq!(rows.len(), 64);
        }
    }
}
