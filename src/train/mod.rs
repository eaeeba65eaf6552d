//! Makes the weights and the opening book from nothing but the engine's own play.
//!
//! Each round plays games with the last round's weights and learns from them. The first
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
mod uncertainty;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub(crate) use self::book::{BOOK_FILE, build_book};
use self::folder::invalid;
pub(crate) use self::folder::{Folder, TrainError};
use self::games::Step;
use self::held_out::HeldOutError;
pub(crate) use self::recipe::Recipe;
pub(crate) use self::selfplay::Effort;
use self::selfplay::SelfPlay;
use crate::board::Cpu;
use crate::board::kernel::with_kernel;
use crate::eval::Weights;
use crate::util::shard::Shard;

pub(crate) const WEIGHTS_FILE: &str = "weights.bin";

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
    /// The number of games that the weights were fitted to.
    games: usize,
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
        while let Some(round) = self.next_round()? {
            self.finish(round)?;
        }
        Ok(())
    }

    /// Plays a shard's games of the first round that has no weights, and gives that round. The shard
    /// that ends last also fits the weights.
    pub fn run_shard(&self, shard: Shard) -> Result<Option<u32>, TrainError> {
        self.folder.begin(self.recipe)?;
        let Some(round) = self.next_round()? else {
            return Ok(None);
        };
        self.play(round, Some(shard))?;
        if self
            .games_files(round)
            .iter()
            .all(|file| self.folder.has(file))
            && let Some(_alone) = self.folder.lock_fit()?
            && self.next_round()? == Some(round)
        {
            self.finish(round)?;
        }
        Ok(Some(round))
    }

    fn weights_file(&self, round: u32) -> String {
        match self.recipe.rounds - round {
            0 => WEIGHTS_FILE.into(),
            _ => self.folder.work_file(&format!("weights-{round:02}.bin")),
        }
    }

    /// The round to work on, if any is left. The weights that it starts from must be sound.
    fn next_round(&self) -> Result<Option<u32>, TrainError> {
        let rounds = 1..=self.recipe.rounds;
        let is_done = |round: &u32| self.folder.has(&self.weights_file(*round));
        let done = rounds.rev().find(is_done).unwrap_or(0);
        self.weights(done)?;
        Ok(Some(done + 1).filter(|&round| round <= self.recipe.rounds))
    }

    /// Loads the weights that a round fitted, with which the next round plays.
    fn weights(&self, round: u32) -> Result<Weights, TrainError> {
        let path = self.folder.file(&self.weights_file(round));
        match round {
            0 => Ok(Weights::build(|_| {})),
            _ => Weights::load(&path).map_err(|error| invalid(&path, error)),
        }
    }

    fn finish(&self, round: u32) -> Result<(), TrainError> {
        let Fitted {
            weights,
            games,
            errors,
        } = self.fit(round)?;
        self.folder
            .write(&self.weights_file(round), weights.bytes())?;
        self.delete_used_files(round)?;
        (self.progress)(Progress::Round {
            round,
            games,
            errors,
        });
        Ok(())
    }

    /// Deletes the files that are no longer needed. The previous round's weights stay, because a
    /// slow shard may still want them. An interruption may have left that round's games behind.
    fn delete_used_files(&self, round: u32) -> Result<(), TrainError> {
        let mut spent = self.games_files(round);
        if round > 1 {
            spent.extend(self.games_files(round - 1));
        }
        if round > 2 {
            spent.push(self.weights_file(round - 2));
        }
        if round == self.recipe.rounds {
            spent.push(self.checkpoint_file());
        }
        spent.iter().try_for_each(|name| self.folder.remove(name))
    }

    fn games_files(&self, round: u32) -> Vec<String> {
        let batches = 0..self.recipe.batches(round).len();
        batches.map(|batch| self.games_file(round, batch)).collect()
    }

    fn games_file(&self, round: u32, batch: usize) -> String {
        self.folder
            .work_file(&format!("games-{round:02}-{batch:05}.bin"))
    }

    /// Holds the network in floating point, and how far its training has come.
    fn checkpoint_file(&self) -> String {
        self.folder.work_file("fit.bin")
    }

    /// Plays those of a round's games that are missing.
    fn play(&self, round: u32, shard: Option<Shard>) -> Result<(), TrainError> {
        let mut batches: Vec<_> = self.recipe.batches(round).into_iter().enumerate().collect();
        batches.retain(|&(batch, _)| {
            shard.is_none_or(|shard| shard.holds(batch as u64))
                && !self.folder.has(&self.games_file(round, batch))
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
                    .write_checked(&self.games_file(round, batch), bytemuck::cast_slice(&steps))?;
                let done = done.fetch_add(games, Ordering::Relaxed) + games;
                (self.progress)(Progress::step("self-play", done, total));
                Ok(())
            })
    }

    fn play_batch(&self, weights: &Weights, round: u32, batch: usize, games: usize) -> Vec<Step> {
        let random = self.recipe.random(round, batch as u64);
        let effort = self.recipe.effort_in(round);
        let eval = weights.patterns();
        with_kernel!(self.cpu, |kernel| SelfPlay::new(
            kernel, eval, effort, random
        )
        .play(games))
    }
}
