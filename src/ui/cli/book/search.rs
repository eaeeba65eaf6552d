//! What the `book` subcommands that search have in common.

pub(super) fn level_parser() -> clap::builder::RangedI64ValueParser<u8> {
    clap::value_parser!(u8).range(1..=60)
}
