//! [`Vectors`] with AVX2 and AVX-512. The compiler does not find these forms reliably by itself.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::Avx2;
use super::avx512::Avx512;
use crate::board::kernel::vector::{Bytes, Floats, Ints, LANES, Terms, Vectors, Words};

/// Sixteen words fill a 256-bit vector, so both kernels treat them alike.
macro_rules! word_methods {
    () => {
        #[inline(always)]
        fn add_bytes(self, a: Bytes, b: Bytes) -> Bytes {
            // SAFETY: `self` exists, so the CPU has AVX2.
            cast(unsafe { _mm256_add_epi8(cast(a), cast(b)) })
        }

        #[inline(always)]
        fn square_words(self, words: Words) -> Words {
            let rectified = cast(self.rectify_words(words));
            // SAFETY: `self` exists, so the CPU has AVX2.
            cast(unsafe {
                let scaled =
                    _mm256_slli_epi16::<5>(_mm256_min_epi16(rectified, _mm256_set1_epi16(511)));
                _mm256_mulhrs_epi16(scaled, scaled)
            })
        }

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
    fn add_products<'a>(self, sums: Ints, terms: impl Terms<'a>) -> Ints {
        let mut sums: [__m256i; 2] = cast(sums);
        for (&pair, &weights) in terms {
            for (sum, weights) in sums.iter_mut().zip(cast::<_, [__m256i; 2]>(weights)) {
                // SAFETY: `self` exists, so the CPU has AVX2.
                *sum = unsafe {
                    _mm256_add_epi32(
                        *sum,
                        _mm256_madd_epi16(_mm256_set1_epi32(cast(pair)), weights),
                    )
                };
            }
        }
        cast(sums)
    }

    #[inline(always)]
    fn balance(self, plus: Ints, floors: Ints, minus: Ints) -> i32 {
        let [plus, floors, minus]: [[__m256i; 2]; 3] = cast([plus, floors, minus]);
        // SAFETY: `self` exists, so the CPU has AVX2.
        let balances: [i32; 8] = cast(unsafe {
            let zero = _mm256_setzero_si256();
            _mm256_sub_epi32(
                _mm256_add_epi32(
                    _mm256_max_epi32(plus[0], floors[0]),
                    _mm256_max_epi32(plus[1], floors[1]),
                ),
                _mm256_add_epi32(
                    _mm256_max_epi32(minus[0], zero),
                    _mm256_max_epi32(minus[1], zero),
                ),
            )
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
    fn add_products<'a>(self, sums: Ints, terms: impl Terms<'a>) -> Ints {
        let mut sums = cast(sums);
        for (&pair, &weights) in terms {
            // SAFETY: `self` exists, so the CPU has AVX-512 F and BW.
            sums = unsafe {
                _mm512_add_epi32(
                    sums,
                    _mm512_madd_epi16(_mm512_set1_epi32(cast(pair)), cast(weights)),
                )
            };
        }
        cast(sums)
    }

    #[inline(always)]
    fn balance(self, plus: Ints, floors: Ints, minus: Ints) -> i32 {
        // SAFETY: `self` exists, so the CPU has AVX-512 F.
        unsafe {
            _mm512_reduce_add_epi32(_mm512_sub_epi32(
                _mm512_max_epi32(cast(plus), cast(floors)),
                _mm512_max_epi32(cast(minus), _mm512_setzero_si512()),
            ))
        }
    }
}
