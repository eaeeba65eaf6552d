//! Makes the weights and the opening book from nothing but the engine's own play.
//!
//! Each round plays games with the last round's weights and fits new ones to them. The first
//! round's weights are all 0, so at first only the solver's labels near the end mean anything;
//! every round carries that knowledge further back towards the opening.

mod book;
mod fit;
mod floats;
mod folder;
mod games;
mod held_out;
mod least_squares;
mod network;
mod phase;
mod probcut;
mod quantize;
mod recipe;
mod selfplay;
mod v1;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub(crate) use self::book::{BOOK_FILE, build_book};
use self::folder::invalid;
pub(crate) use self::folder::{Folder, TrainError};
use self::games::Step;
use self::held_out::HeldOutError;
pub(crate) use self::recipe::Recipe;
use self::selfplay::SelfPlay;
use crate::board::Cpu;
use crate::board::kernel::with_kernel;
use crate::eval::Weights;
use crate::search::Search;
use crate::shard::Shard;

pub(crate) const WEIGHTS_FILE: &str = "weights.bin";

/// A fit uses the games of this many rounds; older ones were played and labelled too badly.
const REMEMBERED_ROUNDS: u32 = 3;

pub(crate) enum Progress {
    /// Part of a job is done.
    Step {
        job: &'static str,
        done: usize,
        total: usize,
    },
    /// A round's weights are saved.
    Round {
        round: u32,
        games: usize,
        errors: Vec<HeldOutError>,
    },
}

impl Progress {
    fn step(job: &'static str, done: usize, total: usize) -> Self {
        Self::Step { job, done, total }
    }
}

struct Fitted {
    weights: Weights,
    errors: Vec<HeldOutError>,
}

/// A run of training. It works on rayon's current pool, whose size does not change the result.
pub(crate) struct Training<'a> {
    pub folder: &'a Folder,
    pub recipe: Recipe,
    pub cpu: Cpu,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Training<'_> {
    /// Does whatever the folder still lacks, up to [`WEIGHTS_FILE`].
    pub fn run(&self) -> Result<(), TrainError> {
        self.folder.begin(self.recipe)?;
        while let Some(round) = self.open_round()? {
            self.finish(round)?;
        }
        Ok(())
    }

    /// Plays a shard's games of the first round that has no weights, and gives that round. The shard
    /// that ends last also fits the weights.
    pub fn run_shard(&self, shard: Shard) -> Result<Option<u32>, TrainError> {
        self.folder.begin(self.recipe)?;
        let Some(round) = self.open_round()? else {
            return Ok(None);
        };
        self.play(round, Some(shard))?;
        let mut batches = 0..self.recipe.batches(round).len();
        if batches.all(|batch| self.folder.has(&games_file(round, batch)))
            && let Some(_alone) = self.folder.lock_fit()?
            && !self.folder.has(&self.weights_file(round))
        {
            self.finish(round)?;
        }
        Ok(Some(round))
    }

    fn weights_file(&self, round: u32) -> String {
        match self.recipe.rounds - round {
            0 => WEIGHTS_FILE.into(),
            _ => format!("weights-{round:02}.bin"),
        }
    }

    /// The first round that has no weights. Those before it must have sound ones.
    fn open_round(&self) -> Result<Option<u32>, TrainError> {
        for round in 1..=self.recipe.rounds {
            if !self.folder.has(&self.weights_file(round)) {
                return Ok(Some(round));
            }
            self.weights(round)?;
        }
        Ok(None)
    }

    /// What a round has fitted, with which the next one plays.
    fn weights(&self, round: u32) -> Result<Weights, TrainError> {
        let path = self.folder.file(&self.weights_file(round));
        match (round, self.recipe.effort) {
            (0, None) => Ok(Weights::build_v1(|_| {})),
            (0, Some(_)) => Ok(Weights::build_v2(|_| {})),
            _ => Weights::load(&path).map_err(|error| invalid(&path, error)),
        }
    }

    fn finish(&self, round: u32) -> Result<(), TrainError> {
        let (mut files, mut games) = (Vec::new(), 0);
        for remembered in round.saturating_sub(REMEMBERED_ROUNDS) + 1..=round {
            self.play(remembered, None)?;
            let batches = self.recipe.batches(remembered);
            files.extend((0..batches.len()).map(|batch| games_file(remembered, batch)));
            games += batches.iter().sum::<usize>();
        }
        let Fitted { weights, errors } = match self.recipe.effort {
            Some(effort) => self.fit(round, &files, effort.exact_empties)?,
            None => self.fit_v1(round, &files)?,
        };
        self.folder
            .write(&self.weights_file(round), weights.bytes())?;
        self.folder.remove(&fit::checkpoint_file(round))?;
        (self.progress)(Progress::Round {
            round,
            games,
            errors,
        });
        Ok(())
    }

    fn search(&self, weights: &Weights) -> Search {
        Search::new(self.cpu, 1, 16, weights.clone())
    }

    /// Plays those of a round's games that are missing.
    fn play(&self, round: u32, shard: Option<Shard>) -> Result<(), TrainError> {
        let mut batches: Vec<_> = self.recipe.batches(round).into_iter().enumerate().collect();
        batches.retain(|&(batch, _)| {
            shard.is_none_or(|shard| shard.holds(batch as u64))
                && !self.folder.has(&games_file(round, batch))
        });
        let weights = self.weights(round - 1)?;
        let (done, total) = (
            AtomicUsize::new(0),
            batches.iter().map(|(_, games)| games).sum(),
        );
        batches
            .into_iter()
            .par_bridge()
            .try_for_each(|(batch, games)| {
                let steps = self.play_batch(&weights, round, batch, games);
                self.folder
                    .write_checked(&games_file(round, batch), bytemuck::cast_slice(&steps))?;
                let done = done.fetch_add(games, Ordering::Relaxed) + games;
                (self.progress)(Progress::step("self-play", done, total));
                Ok(())
            })
    }

    fn play_batch(&self, weights: &Weights, round: u32, batch: usize, games: usize) -> Vec<Step> {
        let (mut search, mut random) = (
            self.search(weights),
            self.recipe.random(round, batch as u64),
        );
        let Some(effort) = self.recipe.effort else {
            return v1::play(&mut search, &mut random, games);
        };
        let eval = weights.patterns();
        with_kernel!(self.cpu, |kernel| SelfPlay {
            kernel,
            search,
            eval,
            effort,
            random
        }
        .play(games))
    }
}

fn games_file(round: u32, batch: usize) -> String {
    format!("games-{round:02}-{batch:05}.bin")
}
