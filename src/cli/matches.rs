//! `reversi match`. The file cannot have the name, which is a keyword.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::interrupt::Interrupt;
use super::players::PlayersArgs;
use super::settings::{PlayingArgs, up_to};
use super::{UsageError, warn};
use crate::tournament::{
    self, Entrant, Folder, Ledger, MOVETIMES, MatchError, Observer, OpeningChoice, Orphans, Plan,
    Schedule, Shard, Sprt, Summary, Terms, TimeControl, describe_forfeit, quoted,
};
use crate::{Record, Settings};

const DEFAULT_GAMES: u64 = 100;
/// So many that a test nearly always decides first.
const DEFAULT_SPRT_GAMES: u64 = 100_000;

/// Play a match or a tournament between levels and outside engines
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reversi match hard medium --games 400 --seed 1
  reversi match 8 'gtp:gtp-rhino -l 3' --tc 10+0.1 --out results
  reversi match --players engines.toml --gauntlet --sprt 0,10")]
pub(super) struct Args {
    /// Two or more of: a level, gtp:COMMAND, nboard:COMMAND or native:COMMAND
    #[arg(value_name = "PLAYER")]
    named: Vec<String>,
    /// Games for each pairing, with colours alternating [default: 100, or 100000 with --sprt]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=Schedule::MOST_GAMES))]
    games: Option<u64>,
    /// Save the games in this folder; the same command again resumes
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Games to play at once [default: as many as fill the cores]
    #[arg(long, value_name = "N", value_parser = up_to(Plan::MOST_BOARDS))]
    concurrency: Option<usize>,
    /// start, balanced, random:PLIES or a file; each is played with both colours [default: start
    /// if easy, medium or random plays, or else balanced]
    #[arg(long, value_name = "KIND")]
    openings: Option<OpeningChoice>,
    /// Take a file's openings in an order drawn from the seed, not in its own
    #[arg(long, requires = "openings")]
    shuffle: bool,
    /// A Fischer clock for each player, in seconds
    #[arg(long, value_name = "SECONDS[+INC]", conflicts_with = "movetime")]
    tc: Option<TimeControl>,
    /// The time for each move
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(MOVETIMES))]
    movetime: Option<u64>,
    /// Stop once the first player is shown to be ELO0 or ELO1 stronger; the error rates are 0.05,
    /// unless ALPHA,BETA follow
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The first player meets each of the others, and they do not meet
    #[arg(long)]
    gauntlet: bool,
    /// Play only part I of N, from 1; `reversi report` merges the parts
    #[arg(long, value_name = "I/N", requires = "seed")]
    shard: Option<Shard>,
    /// Print the summary as one object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    playing: PlayingArgs,
    #[command(flatten)]
    players: PlayersArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut settings = args.playing.settings()?;
    settings.threads = args.playing.search.threads.unwrap_or(1);
    let entrants = args.entrants(&settings)?;
    let folder = args.out.as_deref().map(Folder::lock).transpose()?;
    let seed = args.playing.seed.or_else(|| folder.as_ref()?.seed());
    let terms = args.terms(seed.unwrap_or(settings.seed));
    let (plan, mut ledger) = Plan::new(entrants, terms).map_err(classify)?;
    let mut journal = folder.map(|it| it.resume(&mut ledger)).transpose()?;

    let interrupt = Interrupt::catch()?;
    let (orphans, mut progress) = (Orphans::adopt(), Progress::new());
    let stop = &interrupt.stop;
    let played = tournament::run(&plan, &mut ledger, journal.as_mut(), &mut progress, stop);
    drop((orphans, progress));
    if interrupt.exit_code().is_some() {
        warn(match args.out {
            Some(_) => "interrupted; the same command resumes",
            None => "interrupted; with --out, a match can be resumed",
        });
    }
    played?;
    print_summary(&ledger.summary(args.shard), args.json)?;
    Ok(interrupt.exit_code().unwrap_or(ExitCode::SUCCESS))
}

impl Args {
    fn entrants(&self, settings: &Settings) -> anyhow::Result<Vec<Entrant>> {
        let weights = self.playing.search.weights.as_ref();
        let prepare = |entrant: &mut Entrant| {
            entrant.pace.clock = self.tc.map(|TimeControl(clock)| clock);
            entrant.pace.movetime = self.movetime.map(Duration::from_millis);
            // As an option, so that the folder records which weights they are.
            match weights.filter(|_| entrant.level().is_some()) {
                Some(path) => entrant.set("weights", &path.to_string_lossy(), Path::new("")),
                None => Ok(()),
            }
        };
        let entrants = self.players.entrants(&self.named, settings, &prepare)?;
        if entrants.len() < 2 {
            let example = "reversi match hard medium";
            return Err(UsageError(format!("name two or more players, as in `{example}`")).into());
        }
        Ok(entrants)
    }

    fn terms(&self, seed: u64) -> Terms {
        let default_games = self.sprt.map_or(DEFAULT_GAMES, |_| DEFAULT_SPRT_GAMES);
        Terms {
            games: self.games.unwrap_or(default_games),
            seed,
            gauntlet: self.gauntlet,
            openings: self.openings.clone(),
            shuffle: self.shuffle,
            sprt: self.sprt,
            shard: self.shard,
            concurrency: self.concurrency,
        }
    }
}

fn classify(error: MatchError) -> anyhow::Error {
    match error.is_wrong_call() {
        true => UsageError(error.to_string()).into(),
        false => error.into(),
    }
}

pub(super) fn print_summary(summary: &Summary, json: bool) -> anyhow::Result<()> {
    for warning in &summary.warnings {
        warn(format_args!("warning: {warning}"));
    }
    let text = match json {
        true => serde_json::to_string(summary)? + "\n",
        false => summary.to_string(),
    };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// The bar, which shows on a terminal only, and the forfeits as they happen.
struct Progress {
    bar: ProgressBar,
    refreshed: Option<Instant>,
    forfeits: u64,
}

impl Progress {
    /// After this many, forfeits are only counted.
    const FORFEITS_SHOWN: u64 = 10;
    const REFRESH: Duration = Duration::from_millis(100);

    fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} games, {eta} left  {msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        Self {
            bar: ProgressBar::no_length().with_style(style),
            refreshed: None,
            forfeits: 0,
        }
    }
}

impl Observer for Progress {
    fn begin(&mut self, done: u64, total: u64) {
        if done > 0 && !self.bar.is_hidden() {
            warn(format_args!("resuming after {done} of {total} games"));
        }
        self.bar.set_length(total);
        self.bar.set_position(done);
        self.bar.reset_eta();
    }

    fn game(&mut self, record: &Record, last_lines: &[String], ledger: &Ledger) {
        if let Some(forfeit) = describe_forfeit(record) {
            self.forfeits += 1;
            self.bar.suspend(|| match self.forfeits {
                1 => warn(format_args!("{forfeit}{}", quoted(last_lines))),
                ..=Self::FORFEITS_SHOWN => warn(forfeit),
                next if next == Self::FORFEITS_SHOWN + 1 => warn("further forfeits are not shown"),
                _ => {}
            });
        }
        self.bar.inc(1);
        if self.refreshed.is_none_or(|at| at.elapsed() > Self::REFRESH) {
            self.bar.set_message(ledger.running_score());
            self.refreshed = Some(Instant::now());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
