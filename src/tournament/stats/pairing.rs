//! The figures for the games between two players.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Decision;

/// A win by more than this many discs is a big one.
pub(crate) const BIG_WIN_MARGIN: i32 = 40;

/// The games between two players, as the first sees them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    /// The first player's name.
    pub first: String,
    /// The second player's name.
    pub second: String,
    /// Games played.
    pub games: u64,
    /// Games won, forfeits included.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost, forfeits included.
    pub losses: u64,
    /// The mean margin in discs of the games that were played out.
    pub mean_margin: Option<f64>,
    /// Their median margin.
    pub median_margin: Option<f64>,
    /// Games won by more than 40 discs.
    pub wins_over_40: u64,
    /// The difference in Elo; `None` when one side took every point.
    pub elo: Option<f64>,
    pub(crate) score: Option<f64>,
    /// The 95% interval of `elo`; `None` if every pair of games ended alike. An end is `None` if
    /// the games set no limit on that side.
    pub elo_interval: Option<[Option<f64>; 2]>,
    /// The likelihood of superiority: the chance that the first player is the stronger one.
    pub los: Option<f64>,
    pub(crate) pentanomial: [u64; 5],
    pub(crate) pair_margin: Option<f64>,
    pub(crate) pair_margin_interval: Option<[f64; 2]>,
    pub(crate) share_over_40: Option<f64>,
    pub(crate) share_over_40_interval: Option<[f64; 2]>,
    pub(crate) distinct_games: u64,
    pub(crate) first_forfeits: Forfeits,
    pub(crate) second_forfeits: Forfeits,
    /// Each margin that occurred, with its number of games.
    pub(crate) histogram: Vec<(i32, u64)>,
    #[serde(flatten)]
    pub(crate) test: Option<TestResult>,
    /// The two players' places in the list.
    #[serde(skip)]
    pub(crate) players: [usize; 2],
}

impl Pairing {
    /// What the match's [test](crate::tournament::Match::sprt) has decided, if it has.
    pub fn decision(&self) -> Option<Decision> {
        self.test.as_ref()?.decision
    }

    /// That test's log-likelihood ratio.
    pub fn llr(&self) -> Option<f64> {
        self.test.as_ref().map(|test| test.llr)
    }

    /// The points of the first and of the second player.
    pub(crate) fn points(&self) -> [f64; 2] {
        [self.wins, self.losses].map(|won| won as f64 + self.draws as f64 / 2.0)
    }
}

/// How many games were forfeited in each way.
pub(crate) type Forfeits = BTreeMap<&'static str, u64>;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct TestResult {
    pub llr: f64,
    pub llr_bounds: [f64; 2],
    pub decision: Option<Decision>,
    /// The pairs behind `llr`.
    pub llr_pairs: u64,
}
