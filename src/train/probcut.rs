//! Fits the model behind Multi-ProbCut's margins to the search as it is, on positions like those
//! that it meets.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::least_squares::LeastSquares;
use super::{Progress, Training};
use crate::board::Position;
use crate::eval::{DISC, ProbCutModel, Weights};
use crate::search::{Choice, Comparison, Goal, Limits, Plan, Search, Tuning, dot};
use crate::util::random::Random;

/// One position is measured for this many games of the run, within the bounds below. With fewer
/// positions, the model would be worse than the default one.
const GAMES_PER_POSITION: usize = 1000;
const POSITIONS: RangeInclusive<usize> = 100..=6000;
const NODES: u64 = 100_000;
/// One position in this many is searched that many times as long.
const DEEP: usize = 16;

impl Training<'_> {
    /// Adds the models that the search prunes by, if the run is long enough to deserve them.
    pub(super) fn calibrated(&self, weights: Weights) -> Weights {
        let Some(model) = self.fit_probcut(&weights) else {
            return weights;
        };
        let weights = weights.changed(|file| file.model = model);
        let uncertainty = self.fit_uncertainty(&weights);
        weights.changed(|file| file.uncertainty = uncertainty)
    }

    fn fit_probcut(&self, weights: &Weights) -> Option<ProbCutModel> {
        let positions = (self.recipe.games / GAMES_PER_POSITION).min(*POSITIONS.end());
        let done = AtomicUsize::new(0);
        let one = |search: &mut Search, index: usize| {
            let done = done.fetch_add(1, Ordering::Relaxed);
            (self.progress)(Progress::step("ProbCut", done, positions));
            let length = if index.is_multiple_of(DEEP) {
                DEEP as u64
            } else {
                1
            };
            measure(
                search,
                weights,
                &mut self.recipe.random(0, index as u64),
                length * NODES,
            )
        };
        POSITIONS.contains(&positions).then(|| {
            let measured = (0..positions)
                .into_par_iter()
                .map_init(|| Search::new(self.cpu, 1, 16, weights.clone()), one);
            fit_differences(&comparisons(&measured.flatten().collect::<Vec<_>>()))
        })
    }
}

/// A position's values in discs, as the search has them inside, at each depth from 0.
struct Measurement {
    empties: u32,
    by_depth: Vec<f32>,
}

/// A position from inside a search: one from a game, then a line in which one side tries any move
/// and the other answers with its best. Some games have many errors, and so are lopsided.
fn draw_position(search: &mut Search, random: &mut Random) -> Option<Position> {
    let (length, tail) = (4 + random.below(42), random.below(9));
    let (errors, side) = ([1, 1, 3, 15][random.below(4)], random.below(2));
    let mut position = Position::START;
    for ply in 0..length + tail {
        position = position.after_forced_pass();
        let explores = match ply < length {
            true => ply < 4 || random.below(100) < errors,
            false => ply % 2 == side,
        };
        let mv = match explores {
            true => random.pick(position.legal_moves())?.into(),
            false => {
                let plan = Plan::best(Goal::Selective(4));
                (search
                    .run(position, plan, &Limits::default(), &mut |_| {})
                    .pop()?)
                .mv
            }
        };
        position = position.play(mv).ok()?;
    }
    (!position.legal_moves().is_empty() && position.discs().empties() >= 10).then_some(position)
}

/// Draws a position, and deepens on it for so many `nodes`.
fn measure(
    search: &mut Search,
    weights: &Weights,
    random: &mut Random,
    nodes: u64,
) -> Option<Measurement> {
    search.forget();
    let position = draw_position(search, random)?;
    let empties = position.discs().empties();
    let to_end = Tuning::DEFAULT.depth_to_end(empties);
    let tempo = Tuning::DEFAULT.tempo() as f32 / DISC as f32;
    let mut by_depth = vec![weights.evaluate(position) + tempo];
    let mut note = |choices: &[Choice]| {
        let tempo = if by_depth.len() < to_end as usize {
            tempo
        } else {
            0.0
        };
        by_depth.extend(choices[0].score.map(|score| score.value() + tempo));
    };
    let limits = Limits {
        nodes: Some(nodes),
        ..Limits::default()
    };
    search.forget();
    search.run(
        position,
        Plan::best(Goal::Selective(to_end)),
        &limits,
        &mut note,
    );
    Some(Measurement { empties, by_depth })
}

/// Lists every pair of depths for each position, with the deep value minus the shallow one.
fn comparisons(measurements: &[Measurement]) -> Vec<(Comparison, f32)> {
    let mut all = Vec::new();
    for Measurement { empties, by_depth } in measurements {
        for (deep, deep_value) in (0..).zip(by_depth) {
            // ProbCut never searches more than about half as deep, but the table keeps any depth.
            for (shallow, &value) in (0..deep).zip(by_depth) {
                let comparison = Comparison {
                    empties: *empties,
                    shallow,
                    deep,
                    ends: deep >= Tuning::DEFAULT.depth_to_end(*empties),
                    value,
                };
                all.push((comparison, deep_value - value));
            }
        }
    }
    all
}

/// Fits the mean by least squares, and the spread to the mean absolute deviation, which outliers
/// sway less than the squares.
fn fit_differences(differences: &[(Comparison, f32)]) -> ProbCutModel {
    /// A normal distribution's standard deviation over its mean distance.
    const NORMAL: f32 = 1.2533;
    let mut fit = LeastSquares::new();
    for (comparison, difference) in differences {
        fit.add(comparison.mean_terms(), f64::from(*difference), 1.0);
    }
    let (mean, mut start) = (fit.solve(), [0.0; _]);
    start[0] = 1.0;
    let distances = differences.iter().map(|(comparison, difference)| {
        let distance = NORMAL * (difference - dot(mean, comparison.mean_terms())).abs();
        (comparison.spread_terms(), distance)
    });
    let spread = fit_spread(distances, start, 30);
    ProbCutModel { mean, spread }
}

/// Improves coefficients that give the logarithm of the mean distance from its terms, by so many
/// `steps` of Fisher scoring.
pub(super) fn fit_spread<const N: usize>(
    distances: impl Iterator<Item = ([f32; N], f32)> + Clone,
    mut spread: [f32; N],
    steps: usize,
) -> [f32; N] {
    for _ in 0..steps {
        let mut fit = LeastSquares::new();
        for (terms, distance) in distances.clone() {
            let logarithm = dot(spread, terms);
            let target = logarithm + distance / libm::expf(logarithm) - 1.0;
            fit.add(terms, target.into(), 1.0);
        }
        spread = fit.solve();
    }
    spread
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_a_known_model() {
        let (truth, mut random) = (ProbCutModel::DEFAULT, Random::new(1));
        let mut differences = Vec::new();
        for _ in 0..2000 {
            let shallow = random.below(10) as u32;
            let comparison = Comparison {
                empties: 12 + random.below(44) as u32,
                shallow,
                deep: shallow + 1 + random.below(10) as u32,
                ends: random.below(5) == 0,
                value: random.below(101) as f32 - 50.0,
            };
            let mean = dot(truth.mean, comparison.mean_terms());
            let distance = dot(truth.spread, comparison.spread_terms()).exp() / 1.2533;
            differences.extend([mean - distance, mean + distance].map(|it| (comparison, it)));
        }
        let ProbCutModel { mean, spread } = fit_differences(&differences);
        let pairs = mean
            .iter()
            .chain(&spread)
            .zip(truth.mean.iter().chain(&truth.spread));
        pairs.for_each(|(found, known)| assert!((found - known).abs() < 0.01, "{found} {known}"));
    }
}
