//! All that decides the weights.

use std::fmt;
use std::ops::RangeInclusive;

use super::selfplay::Effort;
use crate::random::{Random, derive_seed};

/// Games in one file: a few seconds' work, which is the most that an interruption loses.
const BATCH: usize = 2000;
const FIRST_ROUND: usize = 250;
/// Young weights learn more from many quick games than from fewer and better ones. Until so many games, or
/// half of a shorter run, the effort is at most this.
const YOUTH: (usize, Effort) = (
    1_000_000,
    Effort {
        depth: 3,
        exact_empties: 11,
    },
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Recipe {
    pub seed: u64,
    /// Over all rounds.
    pub games: usize,
    pub rounds: u32,
    /// `None` in a version 1 folder, whose games and network are of another kind.
    #[serde(flatten)]
    pub effort: Option<Effort>,
}

impl Recipe {
    pub const MAX_GAMES: usize = 1_000_000_000;
    pub const MAX_ROUNDS: u32 = 10_000;
    pub const USUAL_GAMES: usize = 16_900_000;
    pub const DEPTHS: RangeInclusive<u32> = 1..=12;
    pub const EXACT_EMPTIES: RangeInclusive<u32> = 9..=16;
    pub const USUAL_EFFORT: Effort = Effort {
        depth: 5,
        exact_empties: 13,
    };

    /// Each round has about 500 games more than the last. Runs of 250 games times a square have the same
    /// rounds, and so begin in the same way.
    pub fn usual(seed: u64, games: usize) -> Self {
        Self {
            seed,
            games,
            rounds: (games / FIRST_ROUND).isqrt().max(1) as u32,
            effort: Some(Self::USUAL_EFFORT),
        }
    }

    pub(super) fn is_in_range(self) -> bool {
        let most_rounds = self.effort.map_or(20, |_| Self::MAX_ROUNDS);
        (1..=Self::MAX_GAMES).contains(&self.games)
            && (1..=most_rounds).contains(&self.rounds)
            && self.effort.is_none_or(|effort| {
                Self::DEPTHS.contains(&effort.depth)
                    && Self::EXACT_EMPTIES.contains(&effort.exact_empties)
            })
    }

    /// The games up to the end of a round. Rounds count from 1, and grow by a constant number of games,
    /// or in version 1 double.
    pub(super) fn games_until(self, round: u32) -> usize {
        let squared = |rounds: u32| u64::from(rounds).pow(2);
        match (round, self.effort) {
            (0, _) => 0,
            (_, None) => self.games >> (self.rounds - round),
            (_, Some(_)) => (self.games as u64 * squared(round) / squared(self.rounds)) as usize,
        }
    }

    /// How hard a round's games are thought about.
    pub(super) fn effort_in(self, round: u32) -> Option<Effort> {
        let (games, most) = YOUTH;
        self.effort.map(
            |effort| match self.games_until(round) <= games.min(self.games / 2) {
                true => Effort {
                    depth: effort.depth.min(most.depth),
                    exact_empties: effort.exact_empties.min(most.exact_empties),
                },
                false => effort,
            },
        )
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
        write!(f, "--seed {seed} --games {games} --rounds {rounds}")?;
        effort.map_or(Ok(()), |it| {
            write!(f, " --depth {} --exact {}", it.depth, it.exact_empties)
        })
    }
}
