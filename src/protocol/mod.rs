//! The dialects in which programs talk to an engine. Each only translates.

mod cassio;
pub(crate) mod common;
mod detect;
mod dialect;
pub(crate) mod edax;
pub(crate) mod gtp;
pub(crate) mod io;
pub(crate) mod native;
pub(crate) mod nboard;
mod session;
pub(crate) mod ugi;
#[cfg(all(
    any(feature = "worker", feature = "worker-files"),
    target_family = "wasm"
))]
mod worker;

pub use self::dialect::Dialect;
pub(crate) use self::io::Transcript;
pub use self::session::{Session, serve};
