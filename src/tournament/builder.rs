//! Matches from a program of your own.

use std::fmt;
use std::time::Duration;

use super::entrant::Entrant;
use super::plan::{Plan, Terms};
use super::{MatchError, Summary, runner};
use crate::outside::PlayerSpec;
use crate::player::{Level, Player, Settings};
use crate::protocol::client::Pace;
use crate::random::fresh_seed;
use crate::search::{Clock, Stop};

/// A round robin between levels and players of your own, as `reversi match` plays it.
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
    pace: Pace,
    terms: Terms,
}

impl Match {
    /// A match with no players yet, of 100 games for each pairing, with a seed drawn afresh.
    pub fn new() -> Self {
        let terms = Terms {
            games: 100,
            seed: fresh_seed(),
            ..Terms::default()
        };
        Self {
            entrants: Vec::new(),
            pace: Pace::default(),
            terms,
        }
    }

    /// Enters a player of your own. Games run in parallel, so `make` is called for each board.
    pub fn player<P: Player + 'static>(
        mut self,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        self.entrants.push(Entrant::own(move || Box::new(make())));
        self
    }

    /// Enters a level, which searches on one thread.
    pub fn level(mut self, level: Level) -> Self {
        let settings = Settings {
            threads: 1,
            ..Settings::default()
        };
        let entrant = Entrant::new(PlayerSpec::Level(level), &settings);
        self.entrants.push(entrant);
        self
    }

    /// Sets the number of games for each pairing. Colours alternate.
    pub fn games(mut self, games: u64) -> Self {
        self.terms.games = games;
        self
    }

    /// Sets the seed of the openings, and of what each player gets in [`Player::new_game`].
    pub fn seed(mut self, seed: u64) -> Self {
        self.terms.seed = seed;
        self
    }

    /// Sets how many games run at once. The default is one for each core.
    pub fn concurrency(mut self, boards: usize) -> Self {
        self.terms.conduct.concurrency = Some(boards);
        self
    }

    /// Gives every player a Fischer clock.
    pub fn clock(mut self, time: Duration, increment: Duration) -> Self {
        self.pace.clock = Some(Clock::new(time, increment));
        self
    }

    /// Gives every player this long for each move.
    pub fn movetime(mut self, time: Duration) -> Self {
        self.pace.movetime = Some(time);
        self
    }

    /// Plays the match. It fails with fewer than two players, or with no games.
    pub fn run(&self) -> Result<Summary, MatchError> {
        let mut entrants = self.entrants.clone();
        entrants.iter_mut().for_each(|it| it.pace = self.pace);
        let (plan, mut ledger) = Plan::new(entrants, self.terms.clone())?;
        runner::run(&plan, &mut ledger, None, &mut (), &Stop::default())?;
        Ok(ledger.summary(None))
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
            .field("games", &self.terms.games)
            .field("seed", &self.terms.seed)
            .finish_non_exhaustive()
    }
}
