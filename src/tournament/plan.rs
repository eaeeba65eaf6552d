//! A match that is ready to be played.

use std::num::NonZero;
use std::thread;

use super::MatchError;
use super::build::Build;
use super::entrant::{Entrant, name_all};
use super::error::Cause;
use super::ledger::Ledger;
use super::manifest::Manifest;
use super::openings::{OpeningChoice, Openings};
use super::schedule::{Fixture, Shard};
use super::stats::Sprt;
use crate::board::Color;
use crate::player::Level;
use crate::random::derive_seed;

/// The independent uses of a match's seed.
const OPENINGS_STREAM: u64 = 0;
const PLAYERS_STREAM: u64 = 1;

/// All that is asked for besides the players.
#[derive(Clone, Debug, Default)]
pub(crate) struct Terms {
    /// For each pairing.
    pub games: u64,
    pub seed: u64,
    pub gauntlet: bool,
    /// The default depends on the players.
    pub openings: Option<OpeningChoice>,
    pub shuffle: bool,
    pub sprt: Option<Sprt>,
    pub shard: Option<Shard>,
    /// The default fills the cores.
    pub concurrency: Option<usize>,
}

pub(crate) struct Plan {
    pub(super) entrants: Vec<Entrant>,
    pub(super) openings: Openings,
    pub(super) terms: Terms,
}

impl Plan {
    pub const MOST_BOARDS: usize = 1024;

    /// The plan, with a ledger that is empty so far.
    pub fn new(mut entrants: Vec<Entrant>, terms: Terms) -> Result<(Self, Ledger), MatchError> {
        name_all(&mut entrants).map_err(Cause::SameName)?;
        let is_random = |entrant: &Entrant| entrant.level().is_some_and(Level::is_random);
        let games_vary = entrants.iter().any(is_random);
        let choice = terms.openings.clone().unwrap_or(match games_vary {
            true => OpeningChoice::Start,
            false => OpeningChoice::Balanced,
        });
        let seed = derive_seed(terms.seed, OPENINGS_STREAM);
        let openings = Openings::new(&choice, seed, terms.shuffle).map_err(Cause::from)?;
        let plan = Self {
            entrants,
            openings,
            terms,
        };
        let ledger = Ledger::new(plan.manifest()).ok_or(Cause::Size)?;
        Ok((plan, ledger))
    }

    fn manifest(&self) -> Manifest {
        let margin = self.entrants.first().map(|first| first.patience.margin);
        Manifest {
            version: Manifest::VERSION,
            program: Build::this().program,
            builds: vec![Build::this()],
            seed: self.terms.seed,
            games: self.terms.games,
            gauntlet: self.terms.gauntlet,
            openings: self.openings.kind(),
            openings_fingerprint: self.openings.fingerprint(),
            sprt: self.terms.sprt,
            shard: self.terms.shard.map(|shard| shard.to_string()),
            time_margin: margin.unwrap_or_default().as_millis() as u64,
            players: self.entrants.iter().map(Entrant::terms).collect(),
        }
    }

    /// How many games run at once.
    pub(super) fn boards(&self) -> usize {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let each = self.entrants.iter().map(Entrant::cores).max().unwrap_or(1);
        let boards = self.terms.concurrency.unwrap_or(cores / each.max(1));
        boards.clamp(1, Self::MOST_BOARDS)
    }

    pub(super) fn includes(&self, fixture: &Fixture) -> bool {
        self.terms.shard.is_none_or(|shard| shard.holds(fixture))
    }

    pub(super) fn seed(&self, fixture: &Fixture, color: Color) -> u64 {
        let stream = derive_seed(self.terms.seed, PLAYERS_STREAM);
        derive_seed(stream, 2 * fixture.index + color as u64)
    }
}
