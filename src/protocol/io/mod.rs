//! Reading commands, writing replies, and logging both.

pub(crate) mod inbox;
pub(crate) mod outbox;
pub(crate) mod request;
pub(crate) mod transcript;
