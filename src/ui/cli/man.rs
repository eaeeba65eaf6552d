use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use anyhow::Context;
use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, UsageError};
use crate::util::output::{IfExists, Output, OutputError};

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
    /// Replace files of those names even if they are not pages that this program wrote
    #[arg(long, requires = "out")]
    force: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    if let Some(folder) = &args.out {
        fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        let if_exists = IfExists::ReplaceOwn(is_own_page).unless_forced(args.force);
        for (output, page) in claim_pages(&command, folder, if_exists)? {
            output.write(|file| page.render(file))?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(topic) = &args.topic {
        let unknown = || UsageError(format!("there is no subcommand {topic:?}"));
        command = command.find_subcommand(topic).ok_or_else(unknown)?.clone();
    }
    Man::new(command).render(&mut io::stdout().lock())?;
    Ok(ExitCode::SUCCESS)
}

/// The page of a command and those of its subcommands, each with its file.
fn claim_pages(
    command: &clap::Command,
    folder: &Path,
    if_exists: IfExists,
) -> Result<Vec<(Output, Man)>, OutputError> {
    let page = Man::new(command.clone());
    let mut pages = vec![(
        Output::claim(&folder.join(page.get_filename()), &[], if_exists)?,
        page,
    )];
    for subcommand in command.get_subcommands() {
        pages.extend(claim_pages(subcommand, folder, if_exists)?);
    }
    Ok(pages)
}

fn is_own_page(contents: &[u8]) -> bool {
    String::from_utf8_lossy(contents).contains("\n.TH reversi")
}
