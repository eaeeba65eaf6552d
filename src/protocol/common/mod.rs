//! What the servers of several dialects share.

pub(crate) mod fields;
pub(crate) mod identity;
pub(crate) mod limits;
pub(crate) mod refusal;
