use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::bail;
use indicatif::ProgressBar;

use super::search::level_parser;
use crate::board::Discs;
use crate::book::Table;
use crate::book::build::{BookFile, DEFAULT_LEVEL, DEFAULT_PLIES, GameCounter};
use crate::engine::book_search::BookSearcher;
use crate::ui::cli::interrupt::Interrupt;
use crate::ui::cli::records::input::InputArgs;
use crate::ui::cli::settings::{SettingsArgs, batch_threads_help, up_to};
use crate::ui::cli::{UsageError, warn};
use crate::{Game, Stop};

const DEFAULT_POSITIONS: usize = 1000;
/// How often the book is saved. A kill loses at most this, and the batch in progress.
const SAVE_EVERY: Duration = Duration::from_secs(10);

/// Build a book from games, by search, or both; the same command resumes or extends it
#[derive(clap::Args)]
pub(super) struct BuildArgs {
    /// The book
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Count these games, in any format or a match's folder
    #[arg(long, value_name = "GAMES", num_args = 1..)]
    from: Vec<PathBuf>,
    /// How many positions to score, starting with the most played [default: 1000; with --from and
    /// --level, every position in the games]
    #[arg(long, value_name = "N", value_parser = up_to(1_000_000_000))]
    positions: Option<usize>,
    /// The seed that breaks ties between equally likely positions
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    work: WorkArgs,
}

/// Add games to a book, and score only their positions; `build --level` scores the whole book
#[derive(clap::Args)]
pub(super) struct LearnArgs {
    /// The book
    #[arg(value_name = "FILE")]
    book: PathBuf,
    /// Games in any format, or a match's folder
    #[arg(value_name = "GAMES", required = true)]
    games: Vec<PathBuf>,
    #[command(flatten)]
    work: WorkArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("threads", batch_threads_help))]
struct WorkArgs {
    /// How many moves deep the book goes [default: 30 for games, and no limit for search]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=60))]
    plies: Option<u32>,
    /// The level that scores the moves. Positions that a lower level scored are searched again
    /// [default: 18; with --from alone, nothing is scored]
    #[arg(long, value_name = "L", value_parser = level_parser())]
    level: Option<u8>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    search: SettingsArgs,
}

impl BuildArgs {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        if self.from.is_empty() && self.work.input.selects() {
            bail!(UsageError(
                "there are no games to select from; name them with --from".into()
            ));
        }
        let mut job = Job::begin(&self.out, &self.work)?;
        job.count(&self.from)?;
        if self.from.is_empty() || self.work.level.is_some() || self.positions.is_some() {
            let wanted = self
                .positions
                .or(self.from.is_empty().then_some(DEFAULT_POSITIONS));
            let mut played = job.searcher.unscored(&job.table, None);
            played
                .truncate(wanted.map_or(usize::MAX, |wanted| wanted.saturating_sub(job.scored())));
            job.score_all(&played)?;
            job.grow(wanted.unwrap_or(0), self.seed)?;
        }
        job.end()
    }
}

impl LearnArgs {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let mut job = Job::begin(&self.book, &self.work)?;
        let met = job.count(&self.games)?;
        job.score_all(&job.searcher.unscored(&job.table, Some(&met)))?;
        job.end()
    }
}

/// A book that is being worked on.
struct Job<'a> {
    args: &'a WorkArgs,
    file: BookFile,
    table: Table,
    counter: GameCounter,
    searcher: BookSearcher,
    interrupt: Interrupt,
    saved: Instant,
    /// Whether every game could be read.
    code: ExitCode,
}

impl<'a> Job<'a> {
    fn begin(path: &Path, args: &'a WorkArgs) -> anyhow::Result<Self> {
        let (settings, (file, table)) = (args.search.batch_settings()?, BookFile::open(path)?);
        let mut searcher = BookSearcher::new(args.level.unwrap_or(DEFAULT_LEVEL), &settings);
        searcher.min_level = args.level.unwrap_or(0);
        Ok(Self {
            args,
            file,
            counter: GameCounter::new(&table, args.plies.unwrap_or(DEFAULT_PLIES)),
            table,
            searcher,
            interrupt: Interrupt::catch()?,
            saved: Instant::now(),
            code: ExitCode::SUCCESS,
        })
    }

    fn stop(&self) -> Stop {
        self.interrupt.stop.clone()
    }

    /// Counts the games into the book, and returns their positions.
    fn count(&mut self, paths: &[PathBuf]) -> anyhow::Result<Vec<Discs>> {
        let (mut records, stop) = (self.args.input.records(paths)?, self.stop());
        while let Some(record) = records.next().filter(|_| !stop.is_stopped()) {
            if records.has_changed_file() {
                self.counter.next_file();
            }
            self.counter.count(&self.table, &record);
        }
        self.code = records.finish();
        if !paths.is_empty() && self.counter.new_games + self.counter.known_games == 0 {
            bail!("there is no such game in those files, so the book is as it was");
        }
        if self.args.input.mixes_colors() {
            warn(
                "note: the book has both sides' moves of these games. With --color, the player's own can be told from the opponents'",
            );
        }
        Ok(self.counter.finish(&mut self.table))
    }

    fn scored(&self) -> usize {
        self.table.scored_positions(self.searcher.min_level).count()
    }

    /// Each batch costs a pass over the book, so a large book has large batches.
    fn batch_size(&self) -> usize {
        self.searcher
            .batch_size
            .max(self.table.entries().len() / 200)
    }

    fn score_all(&mut self, games: &[Game]) -> anyhow::Result<()> {
        let (bar, stop) = (ProgressBar::new(games.len() as u64), self.stop());
        for batch in games
            .chunks(self.batch_size())
            .take_while(|_| !stop.is_stopped())
        {
            bar.inc(self.searcher.score(&mut self.table, batch, &stop).len() as u64);
            self.save_if_due()?;
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn grow(&mut self, wanted: usize, seed: u64) -> anyhow::Result<()> {
        let (bar, stop) = (ProgressBar::new(wanted as u64), self.stop());
        while let scored = self.scored()
            && scored < wanted
            && !stop.is_stopped()
        {
            bar.set_position(scored as u64);
            self.table.back_up();
            let (count, plies) = (
                self.batch_size().min(wanted - scored),
                self.args.plies.unwrap_or(u32::MAX),
            );
            let batch = self.searcher.frontier(&self.table, count, plies, seed);
            if self
                .searcher
                .score(&mut self.table, &batch, &stop)
                .is_empty()
            {
                break;
            }
            self.save_if_due()?;
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn save_if_due(&mut self) -> anyhow::Result<()> {
        match self.saved.elapsed() < SAVE_EVERY {
            true => Ok(()),
            false => self.save(),
        }
    }

    fn save(&mut self) -> anyhow::Result<()> {
        self.table.back_up();
        self.file.save(&self.table)?;
        self.saved = Instant::now();
        Ok(())
    }

    fn end(mut self) -> anyhow::Result<ExitCode> {
        self.save()?;
        let (positions, scored) = (
            self.table.positions().count(),
            self.table.scored_positions(0).count(),
        );
        let (games, added) = (self.table.receipts().len(), self.counter.new_games);
        let report = match self.args.json {
            true => serde_json::json!({"positions": positions, "scored": scored, "games": games, "new_games": added}).to_string(),
            false => format!("Positions: {positions}, of which {scored} have scores. Games: {games}, of which {added} are new."),
        };
        writeln!(io::stdout(), "{report}")?;
        if self.interrupt.exit_code().is_some() {
            warn("interrupted; the same command resumes");
        }
        Ok(self.interrupt.exit_code().unwrap_or(self.code))
    }
}
