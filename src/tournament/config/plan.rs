//! A match that is ready to be played.

use super::entrant::{Entrant, enter};
use super::openings::{OpeningChoice, Openings};
use super::schedule::{Schedule, ScheduledGame};
use crate::engine::Level;
use crate::tournament::MatchError;
use crate::tournament::error::Cause;
use crate::tournament::run::options::RunOptions;
use crate::tournament::stats::Sprt;
use crate::tournament::store::build::Build;
use crate::tournament::store::manifest::Manifest;
use crate::tournament::store::results::Results;
use crate::util::random::derive_seed;
use crate::util::shard::Shard;

/// The independent uses of a match's seed.
const OPENINGS_STREAM: u64 = 0;
const PLAYERS_STREAM: u64 = 1;

/// Every setting of a match other than its players.
#[derive(Clone, Default)]
pub(crate) struct MatchOptions {
    /// The number of games for each pairing.
    pub games: u64,
    pub seed: u64,
    pub gauntlet: bool,
    /// The default depends on the players.
    pub openings: Option<OpeningChoice>,
    pub shuffle: bool,
    pub sprt: Option<Sprt>,
    pub shard: Option<Shard>,
    pub run_options: RunOptions,
}

pub(crate) struct Plan {
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) openings: Openings,
    pub(crate) options: MatchOptions,
}

impl Plan {
    /// Returns the plan, and its empty results.
    pub fn new(
        mut entrants: Vec<Entrant>,
        options: MatchOptions,
    ) -> Result<(Self, Results), MatchError> {
        Schedule::new(entrants.len(), options.gauntlet, options.games).ok_or(Cause::Size)?;
        enter(&mut entrants).map_err(Cause::SameName)?;
        let is_random = |entrant: &Entrant| entrant.level().is_some_and(Level::is_random);
        // Most bots play one game over and over from a given start.
        let games_vary = entrants.iter().any(is_random) && !entrants.iter().any(Entrant::is_bot);
        let choice = options.openings.clone().unwrap_or(match games_vary {
            true => OpeningChoice::Start,
            false => OpeningChoice::Balanced,
        });
        let seed = derive_seed(options.seed, OPENINGS_STREAM);
        let openings = Openings::new(&choice, seed, options.shuffle).map_err(Cause::from)?;
        let plan = Self {
            entrants,
            openings,
            options,
        };
        let results = Results::new(plan.manifest()).ok_or(Cause::Size)?;
        Ok((plan, results))
    }

    pub(crate) fn manifest(&self) -> Manifest {
        let margin = self.entrants.first().map(|first| first.timeouts.margin);
        Manifest {
            version: Manifest::VERSION,
            program: Build::this().program,
            builds: vec![Build::this()],
            seed: self.options.seed,
            games: self.options.games,
            split_rounds: Vec::new(),
            adjudicate: self.options.run_options.adjudicate,
            gauntlet: self.options.gauntlet,
            openings: self.openings.kind(),
            openings_fingerprint: self.openings.fingerprint(),
            staggered: self.entrants.len() > 2 && self.openings.are_several(),
            sprt: self.options.sprt,
            shard: self.options.shard.map(|shard| shard.to_string()),
            time_margin: margin.unwrap_or_default().as_millis() as u64,
            players: self.entrants.iter().map(Entrant::settings).collect(),
            digests: self.entrants.iter().map(Entrant::digests).collect(),
            mixed_players: Default::default(),
        }
    }

    pub(crate) fn includes(&self, scheduled: &ScheduledGame) -> bool {
        self.options
            .shard
            .is_none_or(|shard| scheduled.is_in(shard))
    }

    /// Black's and White's seeds in the game with this index.
    pub(crate) fn seeds(&self, index: u64) -> [u64; 2] {
        let stream = derive_seed(self.options.seed, PLAYERS_STREAM);
        [0, 1].map(|side| derive_seed(stream, 2 * index + side))
    }
}
