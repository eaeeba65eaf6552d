//! Matches from a program of your own.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use super::config::entrant::Entrant;
use super::config::plan::{MatchOptions, Plan};
use super::error::Cause;
use super::external::PlayerSpec;
use super::external::clients::PlayerLimits;
use super::run::match_games::play_match;
use super::run::observer::Observer;
use super::{MatchError, OpeningChoice, Sprt, Summary};
use crate::board::Game;
use crate::engine::{Level, Player, Settings};
use crate::notation::Record;
use crate::search::{Clock, Stop};
use crate::util::random::fresh_seed;

/// A round robin between levels, external engines and players of your own, as `reversi match` plays it.
///
/// A player that panics, moves illegally or oversteps its time forfeits that game. With no time
/// control a move may take a minute. A thread cannot be killed, so a player that never returns,
/// even when [`Limits::stop`](crate::Limits::stop) is given, does hold up the match.
///
/// ```
/// use reversi::{Choice, Fault, Game, Level, Limits, Match, Player};
///
/// struct First;
///
/// impl Player for First {
///     fn name(&self) -> String {
///         "first".into()
///     }
///
///     fn choose(&mut self, game: &Game, _: &Limits) -> Result<Choice, Fault> {
///         let square = game.position().legal_moves().iter().next();
///         square.map(Choice::from).ok_or(Fault::Resign)
///     }
/// }
///
/// let summary = Match::new().player(|| First).level(Level::Medium).games(20).seed(1).run()?;
/// println!("{summary}");
/// assert!(summary.pairings[0].losses > summary.pairings[0].wins);
/// # Ok::<(), reversi::MatchError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Match {
    entrants: Vec<Entrant>,
    limits: PlayerLimits,
    /// The options that were set: the entrant's index, the key and the value.
    player_options: Vec<(Option<usize>, String, String)>,
    options: MatchOptions,
    stop: Stop,
    /// The first invalid setting, which `run` reports.
    first_error: Option<String>,
}

impl Match {
    /// A match with no players yet, of 100 games for each pairing, with a seed drawn afresh.
    pub fn new() -> Self {
        let options = MatchOptions {
            games: 100,
            seed: fresh_seed(),
            ..MatchOptions::default()
        };
        Self {
            entrants: Vec::new(),
            limits: PlayerLimits::default(),
            player_options: Vec::new(),
            options,
            stop: Stop::default(),
            first_error: None,
        }
    }

    /// Enters a player of your own. Games run in parallel, so `make` is called once for each game
    /// that it plays at the same time.
    pub fn player<P: Player + 'static>(
        mut self,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        self.entrants
            .push(Entrant::custom(move || Box::new(make())));
        self
    }

    /// Enters a level, which searches on one thread.
    pub fn level(mut self, level: Level) -> Self {
        let settings = Settings::default().single_threaded();
        let entrant = Entrant::new(PlayerSpec::Level(level), &settings);
        self.entrants.push(entrant);
        self
    }

    /// Enters an engine in another process, written as on the command line: `bot:COMMAND`, `gtp:COMMAND`,
    /// `nboard:COMMAND`, `ugi:COMMAND` or `native:COMMAND`. No process outlives the match.
    pub fn engine(mut self, player: &str) -> Self {
        match self.ok_or_remember(player.parse()) {
            Some(PlayerSpec::Level(level)) => return self.level(level),
            Some(spec) => self.entrants.push(Entrant::new(spec, &Settings::default())),
            None => {}
        }
        self
    }

    /// Sets an option of the player that was entered last, as `--set` does: `name`, `depth`,
    /// `nodes`, `tc`, `dir`, `setup`, `threads`, `weights` and the rest.
    pub fn option(mut self, key: &str, value: &str) -> Self {
        let player = self.entrants.len().checked_sub(1);
        self.player_options.push((player, key.into(), value.into()));
        self
    }

    /// Starts from these games in turn, each with both colours. The default is the standard start
    /// if a level plays by chance, and otherwise balanced openings drawn from the seed.
    pub fn openings(mut self, games: impl IntoIterator<Item = Game>) -> Self {
        self.options.openings = Some(OpeningChoice::Given(games.into_iter().collect()));
        self
    }

    /// Ends a pairing once its first player is shown to be `elo0` or `elo1` stronger, with error
    /// rates of 0.05; see [`Pairing::decision`](super::Pairing::decision). [`games`](Self::games)
    /// is then the most that it plays.
    pub fn sprt(mut self, elo0: f64, elo1: f64) -> Self {
        self.options.sprt = self.ok_or_remember(Sprt::new([elo0, elo1], Sprt::DEFAULT_RATES));
        self
    }

    /// Lets this signal cancel the match, whose summary is then that of the games so far.
    pub fn stop(mut self, stop: Stop) -> Self {
        self.stop = stop;
        self
    }

    fn ok_or_remember<T>(&mut self, outcome: Result<T, impl fmt::Display>) -> Option<T> {
        if let Err(cause) = &outcome {
            self.first_error.get_or_insert(cause.to_string());
        }
        outcome.ok()
    }

    /// Sets the number of games for each pairing. Colours alternate.
    pub fn games(mut self, games: u64) -> Self {
        self.options.games = games;
        self
    }

    /// Sets the seed of the openings, and of the seeds that players get in [`Player::new_game`].
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// Sets how many games run at once. The default is one for each core.
    pub fn concurrency(mut self, workers: usize) -> Self {
        self.options.run_options.concurrency = Some(workers);
        self
    }

    /// Gives every player a Fischer clock.
    pub fn clock(mut self, time: Duration, increment: Duration) -> Self {
        self.limits.clock = Some(Clock::new(time, increment));
        self
    }

    /// Gives every player this long for each move.
    pub fn movetime(mut self, time: Duration) -> Self {
        self.limits.movetime = Some(time);
        self
    }

    /// Plays the match. It fails with fewer than two players, with no games, or with an engine, an
    /// option, an opening or a test that cannot be used.
    pub fn run(&self) -> Result<Summary, MatchError> {
        self.run_with(|_| {})
    }

    /// Like [`run`](Self::run), but passes each game to `on_game` as it ends. Games run in
    /// parallel, so [`Record::index`] gives their order. A decided SPRT leaves the last few out of
    /// the summary.
    pub fn run_with(&self, on_game: impl FnMut(&Record) + Send) -> Result<Summary, MatchError> {
        if let Some(first_error) = &self.first_error {
            return Err(Cause::InvalidSetting(first_error.clone()).into());
        }
        let mut entrants = self.entrants.clone();
        entrants.iter_mut().for_each(|it| it.limits = self.limits);
        for (player, key, value) in &self.player_options {
            let player = player
                .ok_or_else(|| Cause::InvalidSetting(format!("{key}: enter a player first")))?;
            let set = entrants[player].set(key, value, Path::new(""));
            set.map_err(|cause| Cause::InvalidSetting(format!("player {}: {cause}", player + 1)))?;
        }
        let (plan, mut results) = Plan::new(entrants, self.options.clone())?;
        play_match(
            &plan,
            &mut results,
            None,
            &mut GameCallback(on_game),
            &self.stop,
        )?;
        Ok(results.summary(None))
    }
}

struct GameCallback<F>(F);

impl<F: FnMut(&Record) + Send> Observer for GameCallback<F> {
    fn game(&mut self, record: &Record, _: &[String]) {
        self.0(record);
    }
}

impl Default for Match {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.entrants.iter().map(Entrant::name).collect();
        f.debug_struct("Match")
            .field("players", &names)
            .field("games", &self.options.games)
            .field("seed", &self.options.seed)
            .finish_non_exhaustive()
    }
}
