//! [`Vectors`] with AVX2 and AVX-512. The compiler does not find these forms reliably by itself.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::Avx2;
use super::avx512::Avx512;
use super::vector::{FLOORS, Floats, LANES, Layer, Vectors, Words};

/// Sixteen words fill a 256-bit vector, so both kernels treat them alike.
macro_rules! word_methods {
    () => {
        #[inline(always)]
        fn widen(self, bytes: &[i8; LANES]) -> Words {
            // SAFETY: `self` exists, so the CPU has AVX2.
            cast(unsafe { _mm256_cvtepi8_epi16(cast(*bytes)) })
        }

        #[inline(always)]
        fn add_words(self, a: Words, b: Words) -> Words {
            // SAFETY: `self` exists, so the CPU has AVX2.
            cast(unsafe { _mm256_add_epi16(cast(a), cast(b)) })
        }

        #[inline(always)]
        fn rectify_words(self, words: Words) -> Words {
            // SAFETY: `self` exists, so the CPU has AVX2.
            cast(unsafe { _mm256_max_epi16(cast(words), _mm256_setzero_si256()) })
        }
    };
}

/// Methods that apply one instruction to each of the registers that hold a pair of [`Floats`].
macro_rules! float_methods {
    ($registers:ty: $($method:ident => $instruction:ident),*) => {$(
        #[inline(always)]
        fn $method(self, a: Floats, b: Floats) -> Floats {
            let (mut a, b): ($registers, $registers) = (cast(a), cast(b));
            for n in 0..a.len() {
                // SAFETY: `self` exists, so the CPU has the instructions for registers of this size.
                a[n] = unsafe { $instruction(a[n], b[n]) };
            }
            cast(a)
        }
    )*};
}

impl Vectors for Avx2 {
    word_methods!();
    float_methods!([__m256; 2]: add => _mm256_add_ps, mul => _mm256_mul_ps, max => _mm256_max_ps, min => _mm256_min_ps);

    #[inline(always)]
    fn where_above(self, a: Floats, b: Floats, values: Floats) -> Floats {
        let [a, b, mut values]: [[__m256; 2]; 3] = cast([a, b, values]);
        for n in 0..2 {
            // SAFETY: `self` exists, so the CPU has AVX.
            values[n] =
                unsafe { _mm256_and_ps(_mm256_cmp_ps::<_CMP_GT_OQ>(a[n], b[n]), values[n]) };
        }
        cast(values)
    }

    #[inline(always)]
    fn layer_output(self, layer: &Layer, inputs: &[[i16; 2]; LANES]) -> i32 {
        let mut units: [__m256i; 4] = cast(layer.biases);
        let floors: [__m256i; 2] = cast(FLOORS);
        // SAFETY: `self` exists, so the CPU has AVX2.
        let balances: [i32; 8] = cast(unsafe {
            for (weights, pair) in layer.weights.iter().zip(inputs) {
                let (weights, pair): ([__m256i; 4], _) =
                    (cast(*weights), _mm256_set1_epi32(cast(*pair)));
                for n in 0..4 {
                    units[n] = _mm256_add_epi32(units[n], _mm256_madd_epi16(pair, weights[n]));
                }
            }
            let zero = _mm256_setzero_si256();
            let plus = _mm256_add_epi32(
                _mm256_max_epi32(units[0], floors[0]),
                _mm256_max_epi32(units[1], floors[1]),
            );
            let minus = _mm256_add_epi32(
                _mm256_max_epi32(units[2], zero),
                _mm256_max_epi32(units[3], zero),
            );
            _mm256_sub_epi32(plus, minus)
        });
        balances.into_iter().fold(0, i32::wrapping_add)
    }
}

impl Vectors for Avx512 {
    word_methods!();
    float_methods!([__m512; 1]: add => _mm512_add_ps, mul => _mm512_mul_ps, max => _mm512_max_ps, min => _mm512_min_ps);

    #[inline(always)]
    fn where_above(self, a: Floats, b: Floats, values: Floats) -> Floats {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        cast(unsafe {
            _mm512_maskz_mov_ps(
                _mm512_cmp_ps_mask::<_CMP_GT_OQ>(cast(a), cast(b)),
                cast(values),
            )
        })
    }

    #[inline(always)]
    fn layer_output(self, layer: &Layer, inputs: &[[i16; 2]; LANES]) -> i32 {
        let mut units: [__m512i; 2] = cast(layer.biases);
        // SAFETY: `self` exists, so the CPU has AVX-512 F and BW.
        unsafe {
            for (weights, pair) in layer.weights.iter().zip(inputs) {
                let (weights, pair): ([__m512i; 2], _) =
                    (cast(*weights), _mm512_set1_epi32(cast(*pair)));
                for n in 0..2 {
                    units[n] = _mm512_add_epi32(units[n], _mm512_madd_epi16(pair, weights[n]));
                }
            }
            let plus = _mm512_max_epi32(units[0], cast(FLOORS));
            _mm512_reduce_add_epi32(_mm512_sub_epi32(
                plus,
                _mm512_max_epi32(units[1], _mm512_setzero_si512()),
            ))
        }
    }
}
