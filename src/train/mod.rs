//! Makes the weights and the opening book from nothing but the engine's own play.
//!
//! Each round plays games with the last round's weights and fits new ones to them. The first
//! round's weights are all 0, so at first only the solver's labels near the end mean anything;
//! every round carries that knowledge further back towards the opening.

mod book;
mod calibrate;
mod fit;
mod folder;
mod least_squares;
mod network;
#[cfg(feature = "tune")]
pub(crate) mod probcut;
mod selfplay;

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub(crate) use self::book::{BOOK_FILE, build_book};
pub(crate) use self::fit::HeldOutError;
pub(crate) use self::folder::Folder;
use self::folder::invalid;
use self::selfplay::Step;
use crate::board::Cpu;
use crate::board::kernel::{Scalar, with_kernel};
use crate::eval::{Spreads, Weights};
use crate::random::{Random, derive_seed};
use crate::search::Search;

pub(crate) const WEIGHTS_FILE: &str = "weights.bin";

/// Games in one file: a few seconds' work, which is the most that an interruption loses.
const BATCH: usize = 2000;
/// A fit uses the games of this many rounds; older ones were played and labelled too badly.
const REMEMBERED_ROUNDS: u32 = 3;
/// Passes over the games in the last round; the others make one.
const LAST_EPOCHS: usize = 3;
/// ProbCut is fitted on one position for this many games.
const GAMES_PER_MEASUREMENT: usize = 1500;
const FEWEST_MEASUREMENTS: usize = 12;

/// All that decides the weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Recipe {
    pub seed: u64,
    /// Over all rounds. Each round plays twice as many as the one before.
    pub games: usize,
    pub rounds: u32,
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub(crate) struct TrainError {
    path: PathBuf,
    cause: String,
}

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

impl Recipe {
    pub const MAX_GAMES: usize = 100_000_000;
    pub const MAX_ROUNDS: u32 = 20;

    /// The number of games in each of a round's batches. Rounds count from 1.
    fn batches(self, round: u32) -> Vec<usize> {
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

    fn random(self, round: u32, batch: u64) -> Random {
        Random::new(derive_seed(derive_seed(self.seed, round.into()), batch))
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "--seed {} --games {} --rounds {}",
            self.seed, self.games, self.rounds
        )
    }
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
        // The weights that each round plays with.
        let mut weights = vec![Weights::build(|_| {})];
        for round in 1..=self.recipe.rounds {
            let name = match self.recipe.rounds - round {
                0 => WEIGHTS_FILE.into(),
                _ => format!("weights-{round:02}.bin"),
            };
            let path = self.folder.file(&name);
            weights.push(if path.exists() {
                Weights::load(&path).map_err(|error| invalid(&path, error))?
            } else {
                self.round(round, &weights, &name)?
            });
        }
        Ok(())
    }

    fn round(&self, round: u32, earlier: &[Weights], name: &str) -> Result<Weights, TrainError> {
        let mut steps = Vec::new();
        for remembered in round.saturating_sub(REMEMBERED_ROUNDS) + 1..=round {
            self.play(remembered, &earlier[remembered as usize - 1])?;
            for batch in 0..self.recipe.batches(remembered).len() {
                self.folder
                    .read_games(&games_file(remembered, batch), &mut steps)?;
            }
        }
        let last = round == self.recipe.rounds;
        let epochs = if last { LAST_EPOCHS } else { 1 };
        let mut random = self.recipe.random(round, u64::MAX);
        let report = |done| (self.progress)(Progress::step("fitting", done, fit::PARTS));
        let (mut weights, errors) = with_kernel!(self.cpu, |kernel| fit::fit(
            kernel,
            &steps,
            epochs,
            &mut random,
            &report
        ));
        if last {
            weights = weights.with_spreads(self.calibrate(&weights, &steps, &mut random));
        }
        self.folder.write(name, weights.bytes())?;
        let games = steps.iter().filter(|step| step.ends_game()).count();
        (self.progress)(Progress::Round {
            round,
            games,
            errors,
        });
        Ok(weights)
    }

    fn search(&self, weights: &Weights) -> Search {
        Search::new(self.cpu, 1, 16, weights.clone())
    }

    fn play(&self, round: u32, weights: &Weights) -> Result<(), TrainError> {
        let batches = self.recipe.batches(round);
        let (done, total) = (AtomicUsize::new(0), batches.iter().sum());
        batches
            .iter()
            .enumerate()
            .par_bridge()
            .try_for_each(|(batch, &games)| {
                let name = games_file(round, batch);
                if !self.folder.file(&name).exists() {
                    let mut random = self.recipe.random(round, batch as u64);
                    let steps = selfplay::play(&mut self.search(weights), &mut random, games);
                    self.folder.write_games(&name, &steps)?;
                }
                let done = done.fetch_add(games, Ordering::Relaxed) + games;
                (self.progress)(Progress::step("self-play", done, total));
                Ok(())
            })
    }

    /// Fits ProbCut's model for the finished tables, on a position from each of the latest games.
    fn calibrate(&self, weights: &Weights, steps: &[Step], random: &mut Random) -> Spreads {
        let mut samples = Vec::new();
        let pick = |game| {
            selfplay::label(Scalar, game, &mut samples);
            samples.retain(calibrate::is_typical);
            // The later of two draws: the endgame has a model of its own to fit.
            let draw = random.below(samples.len()).max(random.below(samples.len()));
            samples.get(draw).copied()
        };
        let wanted = (self.recipe.games / GAMES_PER_MEASUREMENT).max(FEWEST_MEASUREMENTS);
        let games = steps.split_inclusive(Step::ends_game).rev();
        let chosen: Vec<_> = games.filter_map(pick).take(wanted).collect();
        let done = AtomicUsize::new(0);
        let measure = |search: &mut Search, sample| {
            let done = done.fetch_add(1, Ordering::Relaxed);
            (self.progress)(Progress::step("ProbCut", done, chosen.len()));
            calibrate::measure(
                search,
                weights,
                sample,
                calibrate::Reach::for_games(self.recipe.games),
            )
        };
        let measured = chosen.par_iter().map_init(|| self.search(weights), measure);
        calibrate::fit_spreads(&measured.flatten().collect::<Vec<_>>())
    }
}

fn games_file(round: u32, batch: usize) -> String {
    format!("games-{round:02}-{batch:05}.bin")
}
