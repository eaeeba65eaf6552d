//! What the `book` subcommands that search have in common.

pub(super) fn level_parser() -> clap::builder::RangedI64ValueParser<u8> {
    clap::value_parser!(u8).range(1..=60)
}

/// Sets how many positions are searched in parallel.
pub(super) fn use_threads(threads: usize) -> anyhow::Result<()> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
    Ok(builder.build_global()?)
}
