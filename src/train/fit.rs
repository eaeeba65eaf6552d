//! Fits the weights to labelled positions by stochastic gradient descent, a phase at a time.

use std::ops::RangeInclusive;

use super::selfplay::{Sample, Step, label};
use crate::board::kernel::Kernel;
use crate::eval::features::{
    COUNT_WEIGHTS, COUNTS, Indexes, OFFSETS, PATTERN_WEIGHTS, PATTERNS, counts, mirror_classes,
};
use crate::eval::{DISC, PHASES, Tables, phase};
use crate::random::Random;

fn env(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

/// One game in this many is never trained on, and measures the error.
const HELD_OUT: usize = 32;

/// A phase's mean absolute error in discs, on positions that it was not trained on.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct PhaseError {
    pub empties: RangeInclusive<u32>,
    pub held_out_error: f32,
}

/// A weight in discs, and the size of its steps.
#[derive(Clone, Copy, Default)]
struct Parameter {
    weight: f32,
    rate: f32,
}

/// The weights being fitted: one phase's patterns, then the counts for every number of empties.
struct Model<K> {
    kernel: K,
    classes: Vec<u32>,
    parameters: Vec<Parameter>,
}

type Active = [u32; PATTERNS + COUNTS];

/// Fits every phase, from the end of the game towards its start. Each begins from the weights of
/// the one after it, which stand in for the patterns that it seldom sees.
pub(super) fn fit(
    kernel: impl Kernel,
    steps: &[Step],
    random: &mut Random,
    progress: &mut dyn FnMut(usize),
) -> (Tables, Vec<PhaseError>) {
    let mut model = Model {
        kernel,
        classes: mirror_classes(),
        parameters: vec![Parameter::default(); PATTERN_WEIGHTS + 64 * COUNT_WEIGHTS],
    };
    let (mut tables, mut errors) = (Tables::default(), Vec::new());
    for current in 0..PHASES.min(env("PHASES", 99.0) as usize) {
        let mut members = (0..64).filter(|&empties| phase(empties) == current);
        let empties = members.next().unwrap_or(0)..=members.last().unwrap_or(0);
        let (mut training, held_out) = gather(kernel, steps, &empties);
        model.train(&mut training, random);
        model.export(current, &empties, &mut tables);
        let held_out_error = model.error(&held_out);
        errors.push(PhaseError {
            empties,
            held_out_error,
        });
        progress(current + 1);
    }
    (tables, errors)
}

/// The training samples for a phase, which overlap its neighbours', and its held-out ones.
fn gather(
    kernel: impl Kernel,
    steps: &[Step],
    empties: &RangeInclusive<u32>,
) -> (Vec<Sample>, Vec<Sample>) {
    let overlap = env("OVERLAP", 2.0) as u32;
    let widened = empties.start().saturating_sub(overlap)..=empties.end() + overlap;
    let (mut training, mut held_out, mut samples) = (Vec::new(), Vec::new(), Vec::new());
    let hindsight = super::selfplay::hindsight();
    for (n, game) in steps.split_inclusive(Step::ends_game).enumerate() {
        kernel.enter(
            #[inline(always)]
            || label(kernel, game, hindsight, &mut samples),
        );
        let (set, range) = if n % HELD_OUT == 0 {
            (&mut held_out, empties)
        } else {
            (&mut training, &widened)
        };
        set.extend(
            samples
                .iter()
                .filter(|sample| range.contains(&sample.discs.empties())),
        );
    }
    (training, held_out)
}

impl<K: Kernel> Model<K> {
    /// The parameters whose sum is a sample's value.
    fn active(&self, sample: &Sample) -> Active {
        self.kernel.enter(
            #[inline(always)]
            || {
                let mut active = [0; _];
                let indexes = Indexes::new(sample.discs);
                for n in 0..PATTERNS {
                    active[n] = self.classes[OFFSETS[n] + usize::from(indexes.0[n])];
                }
                let first = PATTERN_WEIGHTS + sample.discs.empties() as usize * COUNT_WEIGHTS;
                let counts = counts(sample.discs, self.kernel.both_moves(sample.discs));
                active[PATTERNS..].copy_from_slice(&counts.map(|index| (first + index) as u32));
                active
            },
        )
    }

    fn value(&self, active: &Active) -> f32 {
        let weight = |&index: &u32| self.parameters[index as usize].weight;
        active
            .chunks(10)
            .map(|part| part.iter().map(weight).sum::<f32>())
            .sum()
    }

    fn train(&mut self, samples: &mut [Sample], random: &mut Random) {
        random.shuffle(samples);
        self.set_rates(samples);
        let (epochs, rate, clip) = (
            env("EPOCHS", 2.0) as usize,
            env("RATE", 0.008),
            env("CLIP", 8.0),
        );
        let limit = f32::from(i8::MAX) / DISC as f32;
        let total = (epochs * samples.len()) as f32;
        for (n, sample) in samples
            .iter()
            .cycle()
            .take(epochs * samples.len())
            .enumerate()
        {
            let active = self.active(sample);
            let error = (sample.label - self.value(&active)).clamp(-clip, clip);
            let step = error * rate * (1.0 - n as f32 / total);
            for (k, index) in active.into_iter().enumerate() {
                let parameter = &mut self.parameters[index as usize];
                parameter.weight += step * parameter.rate;
                if k < PATTERNS {
                    parameter.weight = parameter.weight.clamp(-limit, limit);
                }
            }
        }
    }

    /// A weight that is seen often takes smaller steps, or it would never settle.
    fn set_rates(&mut self, samples: &[Sample]) {
        let mut seen = vec![0_u32; self.parameters.len()];
        let part = &samples[..samples.len() / 8];
        for sample in part {
            for index in self.active(sample) {
                seen[index as usize] += 8;
            }
        }
        let common = env("COMMON", 1000.0);
        for (parameter, seen) in self.parameters.iter_mut().zip(seen) {
            parameter.rate = (common / (common + seen as f32)).sqrt();
        }
    }

    fn error(&self, samples: &[Sample]) -> f32 {
        let miss =
            |sample: &Sample| f64::from((sample.label - self.value(&self.active(sample))).abs());
        (samples.iter().map(miss).sum::<f64>() / samples.len().max(1) as f64) as f32
    }

    fn export(&self, phase: usize, empties: &RangeInclusive<u32>, tables: &mut Tables) {
        let rounded = |index: usize| (self.parameters[index].weight * DISC as f32).round();
        for (weight, &class) in tables.patterns[phase * PATTERN_WEIGHTS..]
            .iter_mut()
            .zip(&self.classes)
        {
            *weight = rounded(class as usize) as i8;
        }
        for index in
            *empties.start() as usize * COUNT_WEIGHTS..(*empties.end() as usize + 1) * COUNT_WEIGHTS
        {
            tables.counts[index] = rounded(PATTERN_WEIGHTS + index) as i16;
        }
    }
}
