//! Turns a fitted network into the small integers of a weights file.

use std::array::from_fn;

use super::phase::{Phase, Row};
use crate::eval::Weights;
use crate::eval::v2::{CLASSES, ROW_LIMIT, SQUARE_DIVISOR, WIDTH};

/// Below the first scale a layer's weights could overflow, and above the last they lose their digits.
const SCALES: [f32; 12] = [
    64., 80., 100., 125., 160., 200., 250., 320., 400., 500., 640., 800.,
];

/// From the classes' rows and then the counts', with how often each is `seen`.
pub(super) fn weights(rows: &[Row], seen: &[u32], phases: &[Phase]) -> Weights {
    let (classes, counts) = rows.split_at(CLASSES);
    let scales = scales(classes, seen);
    let scaled =
        |row: &Row| -> [f32; WIDTH] { from_fn(|n| (row.as_flattened()[n] * scales[n]).round()) };
    Weights::build_v2(|file| {
        for (bytes, row) in file.classes.iter_mut().zip(classes) {
            *bytes = scaled(row).map(|value| (value as i8).clamp(-ROW_LIMIT, ROW_LIMIT));
        }
        for (words, row) in file.head.counts.iter_mut().zip(counts) {
            *words = bytemuck::cast(scaled(row).map(|value| value as i16));
        }
        for (layer, phase) in file.head.layers.iter_mut().zip(phases) {
            *layer = phase.layer([scales, scales.map(|scale| scale * scale / SQUARE_DIVISOR)]);
        }
    })
}

/// For each place in a row, the scale at which rounding and clipping together lose the least.
fn scales(rows: &[Row], seen: &[u32]) -> [f32; WIDTH] {
    let mut losses = [[0.0_f64; WIDTH]; SCALES.len()];
    for (row, &seen) in rows.iter().zip(seen).filter(|(_, seen)| **seen > 0) {
        for (losses, scale) in losses.iter_mut().zip(SCALES) {
            for (loss, value) in losses.iter_mut().zip(row.as_flattened()) {
                let clipped = (value.abs() - f32::from(ROW_LIMIT) / scale).max(0.0);
                let rounded = 1.0 / (12.0 * scale * scale);
                *loss += f64::from(seen) * f64::from(clipped * clipped + rounded);
            }
        }
    }
    from_fn(|n| {
        let best = losses
            .iter()
            .zip(SCALES)
            .min_by(|a, b| a.0[n].total_cmp(&b.0[n]));
        best.map_or(SCALES[0], |(_, scale)| scale)
    })
}
