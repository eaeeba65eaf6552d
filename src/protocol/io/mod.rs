//! Reading commands, writing replies, and logging both.

mod inbox;
mod outbox;
mod request;
mod transcript;

pub(crate) use self::inbox::Inbox;
pub(crate) use self::outbox::Outbox;
pub(crate) use self::request::{MAX_LINE, Request, Urgency, cleaned, split_word};
pub(crate) use self::transcript::Transcript;
