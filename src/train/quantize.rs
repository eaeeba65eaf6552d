//! Turns a fitted network into the small integers of a weights file.

use std::array::from_fn;

use super::phase::{Phase, Row};
use crate::eval::Weights;
use crate::eval::v2::{CLASSES, ROW_LIMIT, SQUARE_DIVISOR, WIDTH};

/// A file's rows hold their values multiplied by this.
const SCALE: f32 = 64.0;
/// The largest number that a pattern's row can hold.
pub(super) const LIMIT: f32 = ROW_LIMIT as f32 / SCALE;

/// `rows` holds the rows of the pattern classes, and then those of the counts.
pub(super) fn weights(rows: &[Row], phases: &[Phase]) -> Weights {
    let (classes, counts) = rows.split_at(CLASSES);
    let rounded = |value: f32| (value * SCALE + 0.5_f32.copysign(value)) as i16;
    let scaled = |row: &Row| -> [i16; WIDTH] { from_fn(|n| rounded(row.as_flattened()[n])) };
    Weights::build(|file| {
        for (bytes, row) in file.classes.iter_mut().zip(classes) {
            *bytes = scaled(row).map(|value| value as i8);
        }
        for (words, row) in file.head.counts.iter_mut().zip(counts) {
            *words = bytemuck::cast(scaled(row));
        }
        for (layer, phase) in file.head.layers.iter_mut().zip(phases) {
            *layer = phase.layer([SCALE, SCALE * SCALE / SQUARE_DIVISOR]);
        }
    })
}
