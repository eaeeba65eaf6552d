//! The vector arithmetic of the trained evaluation and of its training.
//!
//! The methods' own bodies are the reference. A kernel's versions give the same bits: integers
//! wrap, and floats are rounded once for each operation, lane by lane.

use std::array::from_fn;

/// The numbers in a vector.
pub(crate) const LANES: usize = 16;

pub(crate) type Words = [i16; LANES];
pub(crate) type Floats = [f32; LANES];

/// A layer of 32 units over 32 inputs. The first 16 units count for, and the others against.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Layer {
    /// By pair of inputs, then by unit, then by input within the pair.
    pub weights: [[[i16; 2]; 2 * LANES]; LANES],
    pub biases: [i32; 2 * LANES],
}

/// No unit's output goes below 0, except the first's, which is linear.
pub(super) const FLOORS: [i32; LANES] = {
    let mut floors = [0; LANES];
    floors[0] = i32::MIN;
    floors
};

pub(crate) trait Vectors: Copy {
    #[inline(always)]
    fn widen(self, bytes: &[i8; LANES]) -> Words {
        from_fn(|n| bytes[n].into())
    }

    #[inline(always)]
    fn add_words(self, a: Words, b: Words) -> Words {
        from_fn(|n| a[n].wrapping_add(b[n]))
    }

    #[inline(always)]
    fn rectify_words(self, words: Words) -> Words {
        from_fn(|n| words[n].max(0))
    }

    /// The outputs of the units that count for, less those of the units that count against.
    #[inline(always)]
    fn layer_output(self, layer: &Layer, inputs: &[[i16; 2]; LANES]) -> i32 {
        let mut units = layer.biases;
        for (weights, [a, b]) in layer.weights.iter().zip(inputs) {
            for (unit, [x, y]) in units.iter_mut().zip(weights) {
                let (first, second) =
                    (i32::from(*a) * i32::from(*x), i32::from(*b) * i32::from(*y));
                *unit = unit.wrapping_add(first.wrapping_add(second));
            }
        }
        let balance = |n: usize| {
            units[n]
                .max(FLOORS[n])
                .wrapping_sub(units[LANES + n].max(0))
        };
        (0..LANES).map(balance).fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn add(self, a: Floats, b: Floats) -> Floats {
        from_fn(|n| a[n] + b[n])
    }

    #[inline(always)]
    fn mul(self, a: Floats, b: Floats) -> Floats {
        from_fn(|n| a[n] * b[n])
    }

    #[inline(always)]
    fn max(self, a: Floats, b: Floats) -> Floats {
        from_fn(|n| if a[n] > b[n] { a[n] } else { b[n] })
    }

    #[inline(always)]
    fn min(self, a: Floats, b: Floats) -> Floats {
        from_fn(|n| if a[n] < b[n] { a[n] } else { b[n] })
    }

    /// `values` where `a` is above `b`, and 0 elsewhere.
    #[inline(always)]
    fn where_above(self, a: Floats, b: Floats, values: Floats) -> Floats {
        from_fn(|n| if a[n] > b[n] { values[n] } else { 0.0 })
    }

    /// `sum + factor * vector`, rounded twice.
    #[inline(always)]
    fn add_scaled(self, sum: Floats, factor: f32, vector: Floats) -> Floats {
        self.add(sum, self.mul([factor; LANES], vector))
    }
}

impl Vectors for super::Scalar {}
