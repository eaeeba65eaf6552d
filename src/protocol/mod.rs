//! The dialects in which programs talk to an engine. Each only translates.

mod cassio;
pub(crate) mod client;
mod detect;
mod dialect;
mod fields;
pub(crate) mod gtp;
mod identity;
mod inbox;
mod limits;
pub(crate) mod native;
pub(crate) mod nboard;
mod outbox;
mod refusal;
mod request;
mod session;
mod transcript;
pub(crate) mod ugi;
#[cfg(all(
    any(feature = "worker", feature = "worker-files"),
    target_family = "wasm"
))]
mod worker;

pub use dialect::Dialect;
pub use session::{Session, serve};
pub(crate) use transcript::Transcript;
