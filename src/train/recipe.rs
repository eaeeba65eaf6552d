//! The settings of a training run. The same recipe always makes the same weights.

use std::fmt;
use std::ops::RangeInclusive;

use super::selfplay::Effort;
use crate::util::random::{Random, derive_seed};

/// Games in one file: a few seconds' work, which is the most that an interruption loses.
const BATCH: usize = 2000;
const FIRST_ROUND: usize = 250;
/// Early in training, many quick games teach more than fewer and better ones. For this many games,
/// or the first half of a shorter run, the effort is at most this.
const EARLY_EFFORT: (usize, Effort) = (
    1_000_000,
    Effort {
        depth: 3,
        exact_empties: 11,
    },
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Recipe {
    pub seed: u64,
    /// The number of games over all rounds.
    pub games: usize,
    pub rounds: u32,
    #[serde(flatten)]
    pub effort: Effort,
}

impl Recipe {
    pub const MAX_GAMES: usize = 1_000_000_000;
    pub const MAX_ROUNDS: u32 = 10_000;
    pub const DEFAULT_GAMES: usize = 2_256_250;
    pub const DEPTHS: RangeInclusive<u32> = 1..=12;
    pub const EXACT_EMPTIES: RangeInclusive<u32> = 9..=16;
    pub const DEFAULT_EFFORT: Effort = Effort {
        depth: 5,
        exact_empties: 13,
    };

    /// Makes the default recipe for a number of games. Each round has about 500 games more than the
    /// last. Runs of 250 games times a square number have the same rounds, and so begin in the same
    /// way.
    pub fn new(seed: u64, games: usize) -> Self {
        Self {
            seed,
            games,
            rounds: (games / FIRST_ROUND).isqrt().max(1) as u32,
            effort: Self::DEFAULT_EFFORT,
        }
    }

    pub(super) fn is_in_range(self) -> bool {
        (1..=Self::MAX_GAMES).contains(&self.games)
            && (1..=Self::MAX_ROUNDS).contains(&self.rounds)
            && Self::DEPTHS.contains(&self.effort.depth)
            && Self::EXACT_EMPTIES.contains(&self.effort.exact_empties)
    }

    /// The games up to the end of a round. Rounds count from 1, and grow by a constant number of games.
    pub(super) fn games_until(self, round: u32) -> usize {
        let squared = |rounds: u32| u64::from(rounds).pow(2);
        (self.games as u64 * squared(round) / squared(self.rounds)) as usize
    }

    /// How deeply a round's games are searched.
    pub(super) fn effort_in(self, round: u32) -> Effort {
        let (games, early) = EARLY_EFFORT;
        if self.games_until(round) > games.min(self.games / 2) {
            return self.effort;
        }
        Effort {
            depth: self.effort.depth.min(early.depth),
            exact_empties: self.effort.exact_empties.min(early.exact_empties),
        }
    }

    /// The number of games in each of a round's batches.
    pub(super) fn batches(self, round: u32) -> Vec<usize> {
        let games = (self.games_until(round) - self.games_until(round - 1)).max(1);
        (0..games)
            .step_by(BATCH)
            .map(|start| BATCH.min(games - start))
            .collect()
    }

    pub(super) fn random(self, round: u32, batch: u64) -> Random {
        Random::new(derive_seed(derive_seed(self.seed, round.into()), batch))
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            seed,
            games,
            rounds,
            effort,
        } = self;
        let Effort {
            depth,
            exact_empties,
        } = effort;
        write!(
            f,
            "--seed {seed} --games {games} --rounds {rounds} --depth {depth} --exact {exact_empties}"
        )
    }
}
