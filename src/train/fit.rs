//! Fits weights to games by stochastic gradient descent. The games are streamed, a chunk of files at
//! a time, so its memory does not grow with their number.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::games::{Labelling, Sample, Step};
use super::network::Network;
use super::{Fitted, Progress, TrainError, Training, held_out};
use crate::board::kernel::{Kernel, with_kernel};
use crate::eval::v2;
use crate::random::{Random, derive_seed};

/// Passes over the games in the last round, and in the others.
const LAST_EPOCHS: usize = 4;
const EPOCHS: usize = 2;
/// The files whose positions are shuffled together: about 200 MB of samples.
const CHUNK: usize = 100;
/// Samples in one step.
const BATCH: usize = 512;
/// The steps grow to their full size over this many samples.
const WARM_UP: f32 = 200_000.0;
/// Every position with this many empty squares is trained on, and a third of the others: openings
/// repeat, and the last few moves are solved and not evaluated.
const IMPORTANT: RangeInclusive<u32> = 9..=40;
/// How often each row is seen is counted on one sample in this many.
const COUNTED: usize = 8;
/// The most that an interruption loses, but for the chunk under way.
const CHECKPOINT_TIME: Duration = Duration::from_secs(if cfg!(test) { 0 } else { 60 });

pub(super) fn checkpoint_file(round: u32) -> String {
    format!("fit-{round:02}.bin")
}

struct Fit<'a, K> {
    training: &'a Training<'a>,
    kernel: K,
    labelling: Labelling,
    round: u32,
}

impl Training<'_> {
    pub(super) fn fit(
        &self,
        round: u32,
        files: &[String],
        exact_empties: u32,
    ) -> Result<Fitted, TrainError> {
        let labelling = Labelling {
            exact_empties,
            hindsight: 0.9,
            kinship: 0.5,
        };
        let mut fitted = with_kernel!(self.cpu, |kernel| Fit {
            training: self,
            kernel,
            labelling,
            round
        }
        .run(files))?;
        if round == self.recipe.rounds
            && let Some(model) = self.calibrate(&fitted.weights)
        {
            fitted.weights = fitted
                .weights
                .amended(|file: &mut v2::File| file.model = model);
        }
        Ok(fitted)
    }
}

impl<K: Kernel> Fit<'_, K> {
    fn run(&self, files: &[String]) -> Result<Fitted, TrainError> {
        let Training {
            folder,
            recipe,
            progress,
            ..
        } = self.training;
        let mut random = recipe.random(self.round, u64::MAX);
        let epochs = if self.round == recipe.rounds {
            LAST_EPOCHS
        } else {
            EPOCHS
        };
        let mut order = Vec::new();
        for _ in 0..epochs {
            let mut files: Vec<_> = files.iter().collect();
            random.shuffle(&mut files);
            // Chunks of one size, so that each stands for the same share of the work.
            let count = files.len().div_ceil(CHUNK);
            let start = |chunk: usize| chunk * files.len() / count;
            order.extend((0..count).map(|chunk| files[start(chunk)..start(chunk + 1)].to_vec()));
        }
        let mut network = {
            let samples = self.samples(&order[0], 0, false)?;
            let boards = samples.iter().step_by(COUNTED).map(|sample| sample.discs);
            let weight = (COUNTED * order.len() / epochs) as f32;
            Network::new(self.kernel, &mut random, boards, weight)
        };
        let (name, mut saved) = (checkpoint_file(self.round), Instant::now());
        for chunk in self.resume(&name, &mut network)?..order.len() {
            progress(Progress::step("fitting", chunk, order.len()));
            let samples = self.samples(&order[chunk], chunk, false)?;
            for (done, batch) in (0..).step_by(BATCH).zip(samples.chunks(BATCH)) {
                let chunks_done = chunk as f32 + done as f32 / samples.len() as f32;
                let warmth = 0.1 + chunks_done * samples.len() as f32 / WARM_UP;
                network.learn(batch, warmth.min(1.0 - chunks_done / order.len() as f32));
            }
            if saved.elapsed() > CHECKPOINT_TIME {
                folder.write_checked(
                    &name,
                    &[network.state(), &(chunk as u64 + 1).to_le_bytes()[..]].concat(),
                )?;
                saved = Instant::now();
            }
        }
        let latest: Vec<_> = files.iter().rev().take(CHUNK).collect();
        let weights = network.weights();
        let errors = held_out::errors(&weights, &self.samples(&latest, 0, true)?);
        Ok(Fitted { weights, errors })
    }

    /// Takes up a checkpoint if there is one, and gives the chunks that are done.
    fn resume(&self, name: &str, network: &mut Network<K>) -> Result<usize, TrainError> {
        if !self.training.folder.has(name) {
            return Ok(0);
        }
        let advice = "this unfinished fit is damaged; delete the file to begin it again";
        self.training.folder.read_checked(name, advice, |bytes| {
            let (state, done) = bytes.split_last_chunk()?;
            (state.len() == network.state().len())
                .then(|| network.state().copy_from_slice(state))?;
            u64::from_le_bytes(*done).try_into().ok()
        })
    }

    /// The samples of some files to train on, or those held out, in an order that `chunk` picks.
    fn samples(
        &self,
        files: &[&String],
        chunk: usize,
        held_out: bool,
    ) -> Result<Vec<Sample>, TrainError> {
        let seed = derive_seed(
            derive_seed(!self.training.recipe.seed, self.round.into()),
            chunk as u64,
        );
        let of_file = |(number, file): (usize, &&String)| {
            let steps = self.training.folder.read_games(file)?;
            let mut random = Random::new(derive_seed(seed, number as u64));
            let (mut all, mut samples) = (Vec::new(), Vec::new());
            let games = steps.split_inclusive(Step::ends_game).enumerate();
            for (_, game) in games.filter(|(n, _)| (n % held_out::EVERY == 0) == held_out) {
                self.kernel.enter(
                    #[inline(always)]
                    || self.labelling.apply(self.kernel, game, &mut samples),
                );
                samples
                    .retain(|it| IMPORTANT.contains(&it.discs.empties()) || random.below(3) == 0);
                all.append(&mut samples);
            }
            Ok(all)
        };
        let parts: Result<Vec<_>, _> = files.par_iter().enumerate().map(of_file).collect();
        let mut samples = parts?.concat();
        Random::new(seed).shuffle(&mut samples);
        Ok(samples)
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::Mutex;

    use super::super::{Folder, Recipe, WEIGHTS_FILE};
    use super::*;

    #[test]
    fn a_fit_goes_on_from_its_checkpoint_to_the_same_weights() {
        let (games, rounds) = (60, 1);
        let recipe = Recipe {
            games,
            rounds,
            ..Recipe::usual(1)
        };
        // Gives the chunks that were fitted, and the weights.
        let run = |path: &std::path::Path, fatal_chunk| {
            let (folder, chunks) = (Folder::open(path, None).unwrap(), Mutex::new(Vec::new()));
            let progress = |event| {
                if let Progress::Step {
                    job: "fitting",
                    done,
                    ..
                } = event
                {
                    assert_ne!(Some(done), fatal_chunk, "the run is broken off");
                    chunks.lock().unwrap().push(done);
                }
            };
            let (cpu, progress) = (Default::default(), &progress);
            Training {
                folder: &folder,
                recipe,
                cpu,
                progress,
            }
            .run()
            .unwrap();
            (
                chunks.into_inner().unwrap(),
                std::fs::read(folder.file(WEIGHTS_FILE)).unwrap(),
            )
        };
        let (whole, broken) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        assert!(catch_unwind(AssertUnwindSafe(|| run(broken.path(), Some(2)))).is_err());
        let (chunks, weights) = run(broken.path(), None);
        assert_eq!(chunks, [2, 3]);
        assert!(weights == run(whole.path(), None).1);
    }
}
