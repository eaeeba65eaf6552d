//! Fits the evaluation's second output, which predicts the size of the error of its first.

use std::array::from_fn;

use rayon::prelude::*;

use super::Training;
use super::probcut::fit_spread;
use crate::board::kernel::{Kernel, with_kernel};
use crate::board::{Discs, Position, Squares};
use crate::eval::features::Indexes;
use crate::eval::v2::{Inputs, PHASES, WIDTH, phase};
use crate::eval::{DISC, Patterns, UncertaintyModel, Weights};
use crate::search::{Comparison, EvaluatedMove, QuickSearch, dot};
use crate::util::random::Random;

/// Each game gives about 50 positions.
const GAMES: u64 = 3000;
/// The static value is compared with a search of this many plies.
const DEPTH: u32 = 4;
/// Nearer to the end than this, the search solves.
const MIN_EMPTIES: u32 = 10;
/// The mean of the logarithm. With margins that fit each position, all can be a little narrower.
const MEAN: f32 = -0.08;
/// Brings the inputs to about the size of 1.
const INPUT_SCALE: f32 = 1.0 / 64.0;
const INPUTS: usize = 2 * WIDTH;

struct Sample {
    phase: usize,
    inputs: Inputs,
    /// The size of the static value's error, over the one that ProbCut's model expects.
    error: f32,
}

impl Training<'_> {
    pub(super) fn fit_uncertainty(&self, weights: &Weights) -> UncertaintyModel {
        let game = |number| {
            // The numbers from 0 up belong to ProbCut's positions.
            let mut random = self.recipe.random(0, u64::MAX / 2 + number);
            with_kernel!(self.cpu, |kernel| sample_game(kernel, weights, &mut random))
        };
        fit(&(0..GAMES)
            .into_par_iter()
            .flat_map_iter(game)
            .collect::<Vec<_>>())
    }
}

/// Plays a game with a few errors, and measures positions that are one or two random moves off its
/// line, as those inside a search are.
fn sample_game(kernel: impl Kernel, weights: &Weights, random: &mut Random) -> Vec<Sample> {
    let (Patterns::V2(tables), model) = (weights.patterns(), weights.model()) else {
        unreachable!("training makes no weights of version 1");
    };
    let mut search = QuickSearch::new(kernel, weights.patterns());
    let mut best = |discs: Discs, depth| -> EvaluatedMove {
        let indexes = Indexes::new(discs);
        kernel.enter(
            #[inline(always)]
            || {
                let moves = search.evaluated_moves(discs, &indexes, kernel.moves(discs));
                search.best(discs, &indexes, &moves, depth)
            },
        )
    };
    let stray = |discs: Discs, random: &mut Random| {
        Some(discs.play(kernel, random.pick(Squares(kernel.moves(discs)))?))
    };
    let (mut line, mut samples) = (Position::START.discs(), Vec::new());
    while line.empties() >= MIN_EMPTIES + 2 && kernel.moves(line) != 0 {
        let beside = (0..=random.below(2)).try_fold(line, |discs, _| stray(discs, random));
        if let Some(discs) = beside.filter(|&discs| kernel.moves(discs) != 0) {
            let value = weights.patterns().estimate(discs) as f32 / DISC as f32;
            let comparison = Comparison {
                empties: discs.empties(),
                shallow: 0,
                deep: DEPTH,
                ends: false,
                value,
            };
            let expected = value + dot(model.mean, comparison.mean_terms());
            let error = best(discs, DEPTH).value as f32 / DISC as f32 - expected;
            let moves = kernel.both_moves(discs);
            samples.push(Sample {
                phase: phase(discs.empties()),
                inputs: tables.inputs(kernel, discs, moves, &Indexes::new(discs)),
                error: error.abs() / libm::expf(dot(model.spread, comparison.spread_terms())),
            });
        }
        let errs = line.empties() > 54 || random.below(25) == 0;
        line = match stray(line, random).filter(|_| errs) {
            Some(discs) => discs,
            None => line.play(kernel, best(line, DEPTH - 1).square),
        };
    }
    samples
}

/// A number from -1 at the end of the game to about 1 at its start.
fn stage(phase: usize) -> f32 {
    (phase / 2) as f32 / 4.0 - 1.0
}

/// Each input has a weight that is linear in the stage. Each phase's mean is then taken out,
/// because the search's own parameters say how its margins depend on the empty squares.
fn fit(samples: &[Sample]) -> UncertaintyModel {
    const TERMS: usize = 2 * INPUTS + PHASES;
    let terms = |sample: &Sample| -> [f32; TERMS] {
        let input = |n: usize| f32::from(sample.inputs[n]) * INPUT_SCALE;
        from_fn(|n| match n / INPUTS {
            0 => input(n),
            1 => input(n - INPUTS) * stage(sample.phase),
            _ => f32::from(n - 2 * INPUTS == sample.phase),
        })
    };
    let observations = samples.iter().map(|it| (terms(it), it.error));
    let fitted = fit_spread(observations, [0.0; TERMS], 8);
    let weight = |phase, n: usize| (fitted[n] + fitted[INPUTS + n] * stage(phase)) * INPUT_SCALE;
    let bias = |phase| {
        let (mut sum, mut count) = (0.0, 0.0);
        for sample in samples.iter().filter(|it| it.phase == phase) {
            let weights = from_fn(|n| weight(phase, n));
            sum += f64::from(dot(weights, sample.inputs.map(f32::from)));
            count += 1.0;
        }
        MEAN - (sum / f64::max(count, 1.0)) as f32
    };
    UncertaintyModel::new(weight, bias)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::Scalar;

    #[test]
    fn the_fit_tells_calm_positions_from_sharp_ones_that_it_has_not_seen() {
        let (weights, mut random) = (Weights::default(), Random::new(1));
        let mut play = |games| -> Vec<_> {
            let game = |_| sample_game(Scalar, &weights, &mut random);
            (0..games).flat_map(game).collect()
        };
        let (model, mut unseen) = (fit(&play(100)), play(20));
        let predicted = |it: &Sample| model.predict(it.phase, &it.inputs).logarithm();
        unseen.sort_by(|a, b| predicted(a).total_cmp(&predicted(b)));
        let error = |part: &[Sample]| part.iter().map(|it| it.error).sum::<f32>();
        let quarter = unseen.len() / 4;
        let (calm, sharp) = (error(&unseen[..quarter]), error(&unseen[3 * quarter..]));
        assert!(sharp > 1.3 * calm, "{calm} {sharp}");
    }
}
