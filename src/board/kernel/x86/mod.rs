//! The kernels for x86-64, with AVX2 and with AVX-512.

/// Defines methods that apply one instruction to the lanes of two vectors.
macro_rules! lanewise {
    ($($method:ident => $instruction:ident),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: a vector is made only from its kernel's token, which proves the CPU features.
            Self(unsafe { $instruction(self.0, other.0) })
        }
    )*};
}

pub(super) mod avx2;
pub(super) mod avx512;
mod batch;
mod u64x4;
mod u64x8;
mod vector;
