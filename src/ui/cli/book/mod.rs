//! `reversi book`.

mod build;
mod copy;
mod openings;
mod search;
mod show;

use std::process::ExitCode;

/// Build, study, convert and merge opening books
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reversi book build --out games.book --from WTH_*.wtb
  reversi book build --out games.book --level 18 --positions 5000
  reversi book show games.book f5d6c3
  reversi --level max --book-file games.book")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(build::BuildArgs),
    Learn(build::LearnArgs),
    Show(show::Args),
    Convert(copy::ConvertArgs),
    Merge(copy::MergeArgs),
    Openings(openings::Args),
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match &args.command {
        Command::Build(args) => args.run(),
        Command::Learn(args) => args.run(),
        Command::Show(args) => args.run(),
        Command::Convert(args) => args.run(),
        Command::Merge(args) => args.run(),
        Command::Openings(args) => args.run(),
    }
}
