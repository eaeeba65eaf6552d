//! The flags that say how games are run, for `match` and `tune`.

use std::path::{Path, PathBuf};

use super::players::PlayersArgs;
use super::progress::Progress;
use crate::tournament::{
    EngineLog, Entrant, MAX_WORKERS, MatchError, MatchOptions, OpeningChoice, RunOptions, Seconds,
};
use crate::ui::cli::settings::{PlayingArgs, up_to};
use crate::ui::cli::{UsageError, warn};
use crate::util::random::fresh_seed;

#[derive(clap::Args)]
pub(crate) struct GamesArgs {
    /// Games to play at once [default: as many as fill the cores]
    #[arg(long, value_name = "N", value_parser = up_to(MAX_WORKERS))]
    concurrency: Option<usize>,
    /// start, balanced, random:PLIES or a file; each is played with both colours [default: start
    /// if easy, medium or random plays and no bot does, or else balanced]
    #[arg(long, value_name = "KIND")]
    openings: Option<OpeningChoice>,
    /// Take a file's openings in an order drawn from the seed, not in its own
    #[arg(long, requires = "openings")]
    shuffle: bool,
    /// End each game at this many empty squares, with the result of perfect play
    #[arg(long, value_name = "EMPTIES", value_parser = clap::value_parser!(u32).range(1..=30))]
    adjudicate: Option<u32>,
    /// Print the score on stderr this often, even if it is not a terminal
    #[arg(long, value_name = "SECONDS")]
    progress: Option<Seconds>,
    /// Pin each concurrent game, with its engines, to its own cores (Linux)
    #[arg(long)]
    affinity: bool,
    /// Start the external engines afresh for each game
    #[arg(long)]
    restart: bool,
    /// Add every line to and from each external engine to a file in this folder
    #[arg(long, value_name = "DIR")]
    engine_log: Option<PathBuf>,
    #[command(flatten)]
    playing: PlayingArgs,
    #[command(flatten)]
    players: PlayersArgs,
}

impl GamesArgs {
    pub fn entrants(&self, named: &[String], bots: Option<&Path>) -> anyhow::Result<Vec<Entrant>> {
        entrants(named, bots, &self.playing, &self.players)
    }

    /// `stored_seed` is that of the folder to be resumed.
    pub fn options(&self, games: u64, stored_seed: Option<u64>) -> MatchOptions {
        MatchOptions {
            games,
            seed: self.playing.seed.or(stored_seed).unwrap_or_else(fresh_seed),
            openings: self.openings.clone(),
            shuffle: self.shuffle,
            run_options: RunOptions {
                concurrency: self.concurrency,
                adjudicate: self.adjudicate,
                restart: self.restart,
                affinity: self.affinity,
                engine_log: self.engine_log.clone().map(|folder| EngineLog {
                    folder,
                    warn: |text| warn(text),
                }),
                ..RunOptions::default()
            },
            ..MatchOptions::default()
        }
    }

    pub fn progress(&self) -> Progress {
        Progress::new(self.progress.map(|Seconds(every)| every))
    }
}

/// The players of a match, in which each level searches on one thread by default.
pub(super) fn entrants(
    named: &[String],
    bots: Option<&Path>,
    playing: &PlayingArgs,
    players: &PlayersArgs,
) -> anyhow::Result<Vec<Entrant>> {
    let mut settings = playing.settings()?;
    settings.threads = playing.search.threads.unwrap_or(1);
    let weights = playing.search.weights.as_ref();
    // As an option, so that the folder records which weights they are.
    let prepare = |entrant: &mut Entrant| match weights.filter(|_| entrant.level().is_some()) {
        Some(path) => entrant
            .set("weights", &path.to_string_lossy(), Path::new(""))
            .map_err(|it| it.to_string()),
        None => Ok(()),
    };
    players.entrants(named, bots, &settings, &prepare)
}

pub(crate) fn classify(error: MatchError) -> anyhow::Error {
    match error.is_usage_error() {
        true => UsageError(error.to_string()).into(),
        false => error.into(),
    }
}
