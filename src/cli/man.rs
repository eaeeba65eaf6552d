use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

use anyhow::Context;
use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, UsageError};

/// Print a manual page, or write them all to a folder
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reversi man play | man -l -
  reversi man --out ~/.local/share/man/man1")]
pub(super) struct Args {
    /// The subcommand whose page to print [default: the main page]
    #[arg(value_name = "COMMAND")]
    topic: Option<String>,
    /// Write reversi.1, and a page for each subcommand, to this folder
    #[arg(long, value_name = "DIR", conflicts_with = "topic")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut command = Cli::command().disable_help_subcommand(true);
    if let Some(folder) = &args.out {
        fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(command, folder))
            .with_context(|| folder.display().to_string())?;
        return Ok(ExitCode::SUCCESS);
    }
    command.build();
    if let Some(topic) = &args.topic {
        let unknown = || UsageError(format!("there is no subcommand {topic:?}"));
        command = command.find_subcommand(topic).ok_or_else(unknown)?.clone();
    }
    Man::new(command).render(&mut io::stdout().lock())?;
    Ok(ExitCode::SUCCESS)
}
