//! The recipe of version 1 folders. Nothing here may change, so that a run that an earlier release
//! began ends in the weights that it would have given.

mod calibrate;
mod fit;
mod network;
mod selfplay;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub(super) use self::selfplay::play;
use super::games::Step;
use super::{Fitted, Progress, TrainError, Training};
use crate::board::kernel::{Scalar, with_kernel};
use crate::eval::Weights;
use crate::eval::v1::{Spreads, Tables};
use crate::random::Random;
use crate::search::Search;

/// A fit uses the games of this many rounds; older ones were played and labelled too badly.
const REMEMBERED_ROUNDS: u32 = 3;
/// Passes over the games in the last round; the others make one.
const LAST_EPOCHS: usize = 3;
/// ProbCut is fitted on one position for this many games.
const GAMES_PER_MEASUREMENT: usize = 1500;
const FEWEST_MEASUREMENTS: usize = 12;

impl Training<'_> {
    pub(super) fn fit_v1(&self, round: u32) -> Result<Fitted, TrainError> {
        let (mut steps, mut games) = (Vec::new(), 0);
        for remembered in round.saturating_sub(REMEMBERED_ROUNDS) + 1..=round {
            self.play(remembered, None)?;
            for file in self.games_files(remembered) {
                steps.extend(self.folder.read_games(&file)?);
            }
            games += self.recipe.batches(remembered).iter().sum::<usize>();
        }
        let last = round == self.recipe.rounds;
        let epochs = if last { LAST_EPOCHS } else { 1 };
        let mut random = self.recipe.random(round, u64::MAX);
        let report = |done| (self.progress)(Progress::step("fitting", done, fit::PARTS));
        let (mut weights, errors) = with_kernel!(self.cpu, |kernel| {
            fit::fit(kernel, &steps, epochs, &mut random, &report)
        });
        if last {
            let spreads = self.spreads(&weights, &steps, &mut random);
            weights = weights.amended(|tables: &mut Tables| tables.spreads = spreads);
        }
        Ok(Fitted {
            weights,
            games,
            errors,
        })
    }

    /// Fits ProbCut's model for the finished tables, on a position from each of the latest games.
    fn spreads(&self, weights: &Weights, steps: &[Step], random: &mut Random) -> Spreads {
        let mut samples = Vec::new();
        let pick = |game| {
            selfplay::LABELLING.apply(Scalar, game, &mut samples);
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
