//! The dialects in which programs talk to an engine. Each only translates.

mod cassio;
pub(crate) mod client;
mod dialect;
pub(crate) mod gtp;
mod identity;
mod inbox;
pub(crate) mod native;
pub(crate) mod nboard;
mod outbox;
mod session;
mod transcript;
pub(crate) mod ugi;

pub use dialect::Dialect;
pub(crate) use session::Session;
pub use session::serve;
pub(crate) use transcript::Transcript;
