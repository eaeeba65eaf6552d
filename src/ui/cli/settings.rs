//! The flags that every searching subcommand shares.

use std::path::PathBuf;

use anyhow::Context;
use clap::builder::RangedU64ValueParser;

use crate::engine::player::setting::discs;
use crate::{Batch, Book, Cpu, Settings, Weights};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Search options")]
pub(super) struct SettingsArgs {
    /// Threads for each search [default: one for each core, up to 16; 1 in a match]
    #[arg(long, value_name = "N", value_parser = up_to(Settings::MAX_THREADS))]
    pub threads: Option<usize>,
    /// The most memory for the transposition table [default: 64]
    #[arg(long, value_name = "MIB", value_parser = up_to(Settings::MAX_HASH))]
    pub hash: Option<usize>,
    /// The CPU instructions to use: auto, scalar, avx2, avx512 or neon
    #[arg(long, value_name = "KERNEL", default_value = "auto")]
    pub cpu: Cpu,
    /// Weights from `reversi train`, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
}

/// The flags of subcommands in which a level plays games.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Search options")]
pub(super) struct PlayingArgs {
    /// The seed of all random choices [default: a new random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    book: BookArgs,
    /// How many discs worse than the best an opening move may be, for variety [default: 1]
    #[arg(long, value_name = "DISCS", value_parser = discs)]
    pub book_variety: Option<f32>,
    /// Let the levels 1 to 60 and max think on the opponent's time
    #[arg(long)]
    pub ponder: bool,
    #[command(flatten)]
    pub search: SettingsArgs,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Search options")]
pub(super) struct BookArgs {
    /// Use no opening book
    #[arg(long)]
    no_book: bool,
    /// An opening book, ours or Edax's, for every level to use in place of the built-in one
    #[arg(long, value_name = "FILE", conflicts_with = "no_book")]
    book_file: Option<PathBuf>,
}

impl BookArgs {
    /// The files that these flags read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.book_file.iter().cloned().collect()
    }

    pub fn applied_to(&self, settings: Settings) -> anyhow::Result<Settings> {
        Ok(Settings {
            book: !self.no_book,
            own_book: self.book_file.as_ref().map(Book::open).transpose()?,
            ..settings
        })
    }
}

/// Rewords `--threads` for a subcommand that searches a [`Batch`].
pub(super) fn batch_threads_help(threads: clap::Arg) -> clap::Arg {
    threads.help("Threads to work on [default: one for each core]")
}

/// Reads a number from 1 to `max`.
pub(super) fn up_to(max: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=max as u64)
}

impl SettingsArgs {
    /// The files that these flags read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.weights.iter().cloned().collect()
    }

    pub fn settings(&self) -> anyhow::Result<Settings> {
        let mut settings = Settings::default();
        settings.threads = self.threads.unwrap_or(settings.threads);
        settings.hash = self.hash.unwrap_or(settings.hash);
        settings.cpu = self.cpu;
        if let Some(path) = &self.weights {
            settings.weights = Weights::load(path).with_context(|| path.display().to_string())?;
        }
        Ok(settings)
    }

    /// The settings for a [`Batch`], whose default is every core.
    pub fn batch_settings(&self) -> anyhow::Result<Settings> {
        Ok(Settings {
            threads: self.threads.unwrap_or_else(Batch::default_threads),
            ..self.settings()?
        })
    }
}

impl PlayingArgs {
    /// The files that these flags read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        [self.book.inputs(), self.search.inputs()].concat()
    }

    pub fn settings(&self) -> anyhow::Result<Settings> {
        let mut settings = self.book.applied_to(self.search.settings()?)?;
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.book_variety = self.book_variety.unwrap_or(settings.book_variety);
        settings.ponder = self.ponder;
        Ok(settings)
    }
}
