use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use indicatif::ProgressBar;

use super::search::level_parser;
use crate::book::Table;
use crate::engine::book_search::openings::OpeningRequest;
use crate::engine::player::setting::discs;
use crate::ui::cli::settings::{SettingsArgs, batch_threads_help, up_to};
use crate::ui::cli::warn;
use crate::util::output::{IfExists, Output};

/// List balanced openings for `match --openings`. No two lead to the same position
#[derive(clap::Args)]
#[command(mut_arg("threads", batch_threads_help))]
pub(super) struct Args {
    /// Take them from this book [default: from random lines]
    #[arg(value_name = "FILE")]
    book: Option<PathBuf>,
    /// The number of openings
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = up_to(10_000_000))]
    count: usize,
    /// The number of moves in each opening
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = up_to(50))]
    plies: usize,
    /// The most by which either side may lead
    #[arg(long, value_name = "DISCS", default_value = "2", value_parser = discs)]
    balance: f32,
    /// The level that judges a line for which the book has no score
    #[arg(long, value_name = "L", default_value_t = 12, value_parser = level_parser())]
    level: u8,
    /// The seed that picks the lines and their order
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The file to write [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace the --out file if it exists
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    search: SettingsArgs,
}

impl Args {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let inputs = [self.book.as_slice(), &self.search.inputs()].concat();
        let claim = |path: &PathBuf| {
            Output::claim(path, &inputs, IfExists::Refuse.unless_forced(self.force))
        };
        let output = self.out.as_ref().map(claim).transpose()?;
        let mut settings = self.search.batch_settings()?;
        settings.seed = self.seed;
        let (count, plies, balance, level) = (self.count, self.plies, self.balance, self.level);
        let wanted = OpeningRequest {
            count,
            plies,
            balance,
            level,
            settings,
        };
        let bar = ProgressBar::new(count as u64);
        bar.tick();
        let progress = |found| bar.inc(found as u64);
        let games = match &self.book {
            // Every position up to that depth is looked up, so even a large book is read whole.
            Some(path) => wanted.in_book(&Table::load(path)?, &progress),
            None => wanted.among_random_lines(&progress),
        };
        bar.finish_and_clear();
        match games.len() {
            0 => bail!("no line of {plies} moves is within {balance} discs of even"),
            found if found < count => {
                warn(format_args!("warning: only {found} such lines were found"))
            }
            _ => {}
        }
        let text: String = games.iter().map(|game| game.transcript() + "\n").collect();
        match output {
            Some(output) => output.write(|file| file.write_all(text.as_bytes()))?,
            None => io::stdout().write_all(text.as_bytes())?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
