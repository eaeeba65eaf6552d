use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};

use super::{level_parser, use_threads};
use crate::Book;
use crate::bookmaking::Wanted;
use crate::cli::settings::{SettingsArgs, up_to};
use crate::cli::warn;
use crate::player::discs;

/// List balanced openings for `match --openings`, each to a position of its own
#[derive(clap::Args)]
pub(super) struct Args {
    /// Take them from this book [default: from random lines]
    #[arg(value_name = "FILE")]
    book: Option<PathBuf>,
    /// How many
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = up_to(10_000_000))]
    count: usize,
    /// The moves in each
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = up_to(50))]
    plies: usize,
    /// The most by which either side may lead
    #[arg(long, value_name = "DISCS", default_value = "2", value_parser = discs)]
    balance: f32,
    /// The level that judges a line for which the book has no score
    #[arg(long, value_name = "L", default_value_t = 12, value_parser = level_parser())]
    level: u8,
    /// Picks the lines and their order
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The file to write [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    search: SettingsArgs,
}

impl Args {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let mut settings = self.search.settings()?;
        settings.seed = self.seed;
        use_threads(settings.threads)?;
        let &Self {
            count,
            plies,
            balance,
            level,
            ..
        } = self;
        let wanted = Wanted {
            count,
            plies,
            balance,
            level,
            settings,
        };
        let games = match &self.book {
            Some(path) => wanted.in_book(&Book::open(path)?)?,
            None => wanted.by_search(),
        };
        match games.len() {
            0 => bail!("no line of {plies} moves is within {balance} discs of even"),
            found if found < count => {
                warn(format_args!("warning: only {found} such lines were found"))
            }
            _ => {}
        }
        let text: String = games.iter().map(|game| game.transcript() + "\n").collect();
        match &self.out {
            Some(path) => std::fs::write(path, text).with_context(|| path.display().to_string())?,
            None => io::stdout().write_all(text.as_bytes())?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
