//! Linear least squares for up to a few hundred terms.

/// The normal equations of a fit with `N` terms.
pub(super) struct LeastSquares<const N: usize> {
    /// Each row, with its right-hand side.
    rows: [([f64; N], f64); N],
}

impl<const N: usize> LeastSquares<N> {
    /// Keeps the system solvable when a term is unused or there is little data.
    const RIDGE: f64 = 1e-3;

    pub fn new() -> Self {
        Self {
            rows: [([0.0; N], 0.0); N],
        }
    }

    pub fn add(&mut self, terms: [f32; N], target: f64, weight: f64) {
        let terms = terms.map(f64::from);
        for ((row, side), factor) in self.rows.iter_mut().zip(terms) {
            for (cell, term) in row.iter_mut().zip(terms) {
                *cell += weight * factor * term;
            }
            *side += weight * factor * target;
        }
    }

    /// By Gauss-Jordan elimination.
    pub fn solve(self) -> [f32; N] {
        let mut rows = self.rows;
        for (n, (row, _)) in rows.iter_mut().enumerate() {
            row[n] += Self::RIDGE;
        }
        for n in 0..N {
            let (row, side) = rows[n];
            let pivot = (row.map(|cell| cell / row[n]), side / row[n]);
            for (row, side) in &mut rows {
                *side -= row[n] * pivot.1;
                *row = std::array::from_fn(|column| row[column] - row[n] * pivot.0[column]);
            }
            rows[n] = pivot;
        }
        rows.map(|(_, side)| side as f32)
    }
}
