//! Learns from a round's games by stochastic gradient descent, going on from the last round's network.
//! The games are streamed, a chunk of files at a time, so its memory does not grow with their number.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::games::{Labelling, Sample, Step};
use super::network::Network;
use super::{Fitted, Progress, TrainError, Training, held_out};
use crate::board::kernel::{Kernel, with_kernel};
use crate::util::random::{Random, derive_seed};

/// The files whose positions are shuffled together: about 200 MB of samples.
const CHUNK: usize = if cfg!(test) { 1 } else { 100 };
/// Samples in one step.
const BATCH: usize = 512;
/// The learning rate rises to its full value over this many games.
const WARM_UP: f32 = 4500.0;
/// The learning rate falls to zero over this last share of the run.
const COOL_DOWN: f32 = 0.4;
/// Every position with this many empty squares is trained on, and a third of the others: openings
/// repeat, and the last few moves are solved and not evaluated.
const IMPORTANT: RangeInclusive<u32> = 9..=44;

struct Fit<'a, K> {
    training: &'a Training<'a>,
    kernel: K,
    labelling: Labelling,
    round: u32,
}

impl Training<'_> {
    pub(super) fn fit(&self, round: u32) -> Result<Fitted, TrainError> {
        self.play(round, None)?;
        let labelling = Labelling {
            exact_empties: self.recipe.effort_in(round).exact_empties,
            td_lambda: 0.6,
            error_correlation: 0.4,
        };
        let mut fitted = with_kernel!(self.cpu, |kernel| Fit {
            training: self,
            kernel,
            labelling,
            round
        }
        .run())?;
        if round == self.recipe.rounds {
            fitted.weights = self.calibrated(fitted.weights);
        }
        Ok(fitted)
    }
}

impl<K: Kernel> Fit<'_, K> {
    fn run(&self) -> Result<Fitted, TrainError> {
        let Training {
            folder,
            recipe,
            progress,
            ..
        } = self.training;
        let (files, batches) = (
            self.training.games_files(self.round),
            recipe.batches(self.round),
        );
        let chunks: Vec<_> = files.chunks(CHUNK).collect();
        let games_before = |chunk: usize| {
            recipe.games_until(self.round - 1) + batches.iter().take(chunk * CHUNK).sum::<usize>()
        };
        let mut network = Network::new(self.kernel, &mut recipe.random(0, u64::MAX));
        for chunk in self.resume(&mut network)?..chunks.len() {
            progress(Progress::step("fitting", chunk, chunks.len()));
            let samples = self.samples(chunks[chunk], chunk, false)?;
            let (start, end) = (games_before(chunk), games_before(chunk + 1));
            network.update_rates(&samples);
            for (done, batch) in (0..).step_by(BATCH).zip(samples.chunks(BATCH)) {
                let games =
                    start as f32 + (end - start) as f32 * done as f32 / samples.len() as f32;
                let left = (1.0 - games / recipe.games as f32) / COOL_DOWN;
                network.learn(batch, (0.1 + games / WARM_UP).min(left).clamp(0.0, 1.0));
            }
            let place = [self.round, chunk as u32 + 1];
            let checkpoint = [network.state(), bytemuck::bytes_of(&place)].concat();
            folder.write_checked(&self.training.checkpoint_file(), &checkpoint)?;
        }
        let weights = network.weights();
        let errors = held_out::errors(&weights, &self.samples(chunks[0], 0, true)?);
        let games = games_before(chunks.len());
        Ok(Fitted {
            weights,
            games,
            errors,
        })
    }

    /// Loads the checkpoint, and returns how many of this round's chunks are done.
    fn resume(&self, network: &mut Network<K>) -> Result<usize, TrainError> {
        let file = self.training.checkpoint_file();
        if self.round == 1 && !self.training.folder.has(&file) {
            return Ok(0);
        }
        let advice =
            "this fit is damaged or from another round, and the run cannot go on without it";
        self.training.folder.read_checked(&file, advice, |bytes| {
            let (state, place) = bytes.split_last_chunk::<8>()?;
            let [round, chunks]: [u32; 2] = bytemuck::cast(*place);
            (state.len() == network.state().len())
                .then(|| network.state().copy_from_slice(state))?;
            match self.round.checked_sub(round)? {
                0 => Some(chunks as usize),
                1 => Some(0),
                _ => None,
            }
        })
    }

    /// Reads either the training samples or the held-out samples of some files, shuffled with a
    /// seed that depends on `chunk`.
    fn samples(
        &self,
        files: &[String],
        chunk: usize,
        held_out: bool,
    ) -> Result<Vec<Sample>, TrainError> {
        let seed = derive_seed(
            derive_seed(!self.training.recipe.seed, self.round.into()),
            chunk as u64,
        );
        let of_file = |(number, file): (usize, &String)| {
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

    use super::*;
    use crate::train::selfplay::Effort;
    use crate::train::{Folder, Recipe, WEIGHTS_FILE};

    #[test]
    fn a_fit_goes_on_from_its_checkpoint_to_the_same_weights() {
        let effort = Effort {
            depth: 1,
            exact_empties: 9,
        };
        let recipe = Recipe {
            rounds: 2,
            effort,
            ..Recipe::new(1, 2800)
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
        assert!(catch_unwind(AssertUnwindSafe(|| run(broken.path(), Some(1)))).is_err());
        let (chunks, weights) = run(broken.path(), None);
        assert_eq!(chunks, [1]);
        assert!(weights == run(whole.path(), None).1);
    }
}
