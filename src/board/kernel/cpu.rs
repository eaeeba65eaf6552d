use std::fmt;
use std::str::FromStr;

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
use super::Scalar;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use super::neon::Neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use super::simd128::Simd128;
#[cfg(target_arch = "x86_64")]
use super::x86::avx2::Avx2;
#[cfg(target_arch = "x86_64")]
use super::x86::avx512::Avx512;

/// A kernel that this CPU can run: `scalar`, `avx2`, `avx512`, `neon` or `simd128`. The default is the fastest.
///
/// ```
/// let scalar: reversi::Cpu = "scalar".parse()?;
/// assert_eq!(reversi::Cpu::available()[0], scalar);
/// # Ok::<(), reversi::CpuError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(pub(crate) Token);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    /// A WebAssembly module with vectors does without, so that it holds the search only once.
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    Scalar(Scalar),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon(Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(Simd128),
}

/// Evaluates an expression that is generic over kernels with the one that a [`Cpu`] holds.
macro_rules! with_kernel {
    ($cpu:expr, |$kernel:ident| $body:expr) => {
        match $cpu.0 {
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            $crate::board::kernel::Token::Scalar($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::board::kernel::Token::Avx2($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::board::kernel::Token::Avx512($kernel) => $body,
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            $crate::board::kernel::Token::Neon($kernel) => $body,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::board::kernel::Token::Simd128($kernel) => $body,
        }
    };
}
pub(crate) use with_kernel;

/// A kernel that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CpuError {
    /// There is no kernel of that name.
    #[error("the kernels are auto, scalar, avx2, avx512, neon and simd128")]
    Unknown,
    /// The kernel needs instructions that this CPU lacks.
    #[error("this CPU lacks the instructions for {0}; its best kernel is {best}", best = Cpu::default())]
    Unsupported(String),
}

impl Cpu {
    /// The kernels that run here, slowest first.
    pub fn available() -> Vec<Self> {
        let tokens = [
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            Some(Token::Scalar(Scalar)),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Token::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Token::Avx512),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(Token::Neon(Neon)),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Some(Token::Simd128(Simd128)),
        ];
        tokens.into_iter().flatten().map(Self).collect()
    }
}

impl Default for Cpu {
    fn default() -> Self {
        let fastest = Self::available().pop();
        fastest.expect("every target has a kernel that needs no detection")
    }
}

impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            Token::Scalar(_) => "scalar",
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => "avx512",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Token::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Token::Simd128(_) => "simd128",
        })
    }
}

impl FromStr for Cpu {
    type Err = CpuError;

    /// Reads a kernel's name, or `auto` for the fastest.
    fn from_str(text: &str) -> Result<Self, CpuError> {
        let name = text.to_ascii_lowercase();
        match name.as_str() {
            "auto" => Ok(Self::default()),
            "scalar" | "avx2" | "avx512" | "neon" | "simd128" => Self::available()
                .into_iter()
                .find(|cpu| cpu.to_string() == name)
                .ok_or(CpuError::Unsupported(name)),
            _ => Err(CpuError::Unknown),
        }
    }
}
