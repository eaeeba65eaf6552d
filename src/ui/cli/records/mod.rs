//! The subcommands that read game records.

pub(crate) mod analyze;
pub(crate) mod convert;
pub(crate) mod input;
