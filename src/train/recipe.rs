//! All that decides the weights.

use std::fmt;
use std::ops::RangeInclusive;

use super::selfplay::Effort;
use crate::random::{Random, derive_seed};

/// Games in one file: a few seconds' work, which is the most that an interruption loses.
const BATCH: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Recipe {
    pub seed: u64,
    /// Over all rounds. Each round plays twice as many as the one before.
    pub games: usize,
    pub rounds: u32,
    /// `None` in a version 1 folder, whose games and network are of another kind.
    #[serde(flatten)]
    pub effort: Option<Effort>,
}

impl Recipe {
    pub const MAX_GAMES: usize = 100_000_000;
    pub const MAX_ROUNDS: u32 = 20;
    pub const DEPTHS: RangeInclusive<u32> = 1..=20;
    pub const EXACT_EMPTIES: RangeInclusive<u32> = 9..=24;
    /// For the time that they take, many quick games teach more than fewer and better ones.
    pub const USUAL_EFFORT: Effort = Effort {
        depth: 4,
        exact_empties: 12,
    };

    pub fn usual(seed: u64) -> Self {
        Self {
            seed,
            games: 16_000_000,
            rounds: 11,
            effort: Some(Self::USUAL_EFFORT),
        }
    }

    pub(super) fn is_in_range(self) -> bool {
        (1..=Self::MAX_GAMES).contains(&self.games)
            && (1..=Self::MAX_ROUNDS).contains(&self.rounds)
            && self.effort.is_none_or(|effort| {
                Self::DEPTHS.contains(&effort.depth)
                    && Self::EXACT_EMPTIES.contains(&effort.exact_empties)
            })
    }

    /// The number of games in each of a round's batches. Rounds count from 1.
    pub(super) fn batches(self, round: u32) -> Vec<usize> {
        let until = |round: u32| {
            if round == 0 {
                0
            } else {
                self.games >> (self.rounds - round)
            }
        };
        let games = (until(round) - until(round - 1)).max(1);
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
        write!(f, "--seed {seed} --games {games} --rounds {rounds}")?;
        effort.map_or(Ok(()), |it| {
            write!(f, " --depth {} --exact {}", it.depth, it.exact_empties)
        })
    }
}
