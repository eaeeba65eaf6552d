//! The kernels for x86-64, with AVX2 and with AVX-512.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
#[cfg(target_arch = "x86_64")]
pub(crate) mod lanes;
#[cfg(target_arch = "x86_64")]
pub(crate) mod u64x4;
#[cfg(target_arch = "x86_64")]
pub(crate) mod u64x8;
#[cfg(target_arch = "x86_64")]
pub(crate) mod vector;
