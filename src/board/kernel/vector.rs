//! The vector arithmetic of the trained evaluation and of its training.
//!
//! The methods' own bodies are the reference. A kernel's versions give the same bits: integers
//! wrap, and floats are rounded once for each operation, lane by lane.

use std::array::from_fn;

/// The numbers in a vector.
pub(crate) const LANES: usize = 16;

pub(crate) type Bytes = [i8; 2 * LANES];
pub(crate) type Words = [i16; LANES];
pub(crate) type Ints = [i32; LANES];
pub(crate) type Floats = [f32; LANES];

/// The weights of two inputs, for each of 16 sums.
pub(crate) type Pairs = [[i16; 2]; LANES];

/// Pairs of inputs with their weights.
pub(crate) trait Terms<'a>: Iterator<Item = (&'a [i16; 2], &'a Pairs)> {}

impl<'a, T: Iterator<Item = (&'a [i16; 2], &'a Pairs)>> Terms<'a> for T {}

#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) trait Vectors: Copy {
    /// The same table. Where a load cannot hold a large offset, a kernel has its address worked out once.
    #[inline(always)]
    fn table<T>(self, rows: &[T]) -> &[T] {
        rows
    }

    #[inline(always)]
    fn add_bytes(self, a: Bytes, b: Bytes) -> Bytes {
        from_fn(|n| a[n].wrapping_add(b[n]))
    }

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

    /// A 32nd of each square, rounded, after the words have been clamped to `0..=511`.
    #[inline(always)]
    fn square_words(self, words: Words) -> Words {
        from_fn(|n| ((i32::from(words[n].clamp(0, 511)).pow(2) + 16) >> 5) as i16)
    }

    /// Adds to each sum the dot products of the inputs and its own weights.
    #[inline(always)]
    fn add_products<'a>(self, mut sums: Ints, terms: impl Terms<'a>) -> Ints {
        for (pair, weights) in terms {
            let product = |n: usize, k: usize| i32::from(pair[k]) * i32::from(weights[n][k]);
            sums = from_fn(|n| sums[n].wrapping_add(product(n, 0).wrapping_add(product(n, 1))));
        }
        sums
    }

    /// The sum of `plus`, each at least its floor, less that of `minus`, each at least 0.
    #[inline(always)]
    fn balance(self, plus: Ints, floors: Ints, minus: Ints) -> i32 {
        let lane = |n: usize| plus[n].max(floors[n]).wrapping_sub(minus[n].max(0));
        (0..LANES).map(lane).fold(0, i32::wrapping_add)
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
