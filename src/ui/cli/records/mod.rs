//! The subcommands that read game records.

pub(crate) mod analyze;
pub(crate) mod convert;
mod data_set;
pub(crate) mod input;
pub(super) mod read_ahead;
