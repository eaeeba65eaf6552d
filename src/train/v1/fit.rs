//! Fits weights to games by stochastic gradient descent, and measures them on games held out.

use std::ops::RangeInclusive;

use super::network::Network;
use super::selfplay::LABELLING;
use crate::board::kernel::Kernel;
use crate::eval::Weights;
use crate::random::Random;
use crate::train::games::{Sample, Step};
use crate::train::held_out::{self, HeldOutError};

/// Every position with this many empty squares is trained on, and a third of the others: openings
/// repeat, and the last few moves are solved and not evaluated.
const IMPORTANT: RangeInclusive<u32> = 6..=40;
/// How often each row is seen is counted on one sample in this many.
const COUNTED: usize = 16;
/// Progress is reported in this many parts.
pub(super) const PARTS: usize = 100;

pub(super) fn fit(
    kernel: impl Kernel,
    steps: &[Step],
    epochs: usize,
    random: &mut Random,
    progress: &dyn Fn(usize),
) -> (Weights, Vec<HeldOutError>) {
    let (mut training, held_out) = gather(kernel, steps, random);
    random.shuffle(&mut training);
    let mut network = Network::new(kernel, random);
    let boards = training.iter().step_by(COUNTED).map(|sample| sample.discs);
    kernel.enter(
        #[inline(always)]
        || network.set_rates(boards, COUNTED as u32),
    );
    let total = epochs * training.len();
    let mut samples = training.iter().cycle().take(total).enumerate();
    for part in 1..=PARTS {
        kernel.enter(
            #[inline(always)]
            || {
                // Each sample waits a turn, while its rows arrive in the cache.
                let mut waiting = None;
                for (n, sample) in samples.by_ref().take(total.div_ceil(PARTS)) {
                    if let Some((active, label)) =
                        waiting.replace((network.active(sample.discs), sample.label))
                    {
                        network.learn(&active, label, 1.0 - n as f32 / total as f32);
                    }
                }
            },
        );
        progress(part);
    }
    let weights = network.weights();
    let errors = held_out::errors(&weights, &held_out);
    (weights, errors)
}

/// The samples to train on, and those held out.
fn gather(kernel: impl Kernel, steps: &[Step], random: &mut Random) -> (Vec<Sample>, Vec<Sample>) {
    let (mut training, mut held_out, mut samples) = (Vec::new(), Vec::new(), Vec::new());
    for (n, game) in steps.split_inclusive(Step::ends_game).enumerate() {
        kernel.enter(
            #[inline(always)]
            || LABELLING.apply(kernel, game, &mut samples),
        );
        samples
            .retain(|sample| IMPORTANT.contains(&sample.discs.empties()) || random.below(3) == 0);
        let set = if n % held_out::EVERY == 0 {
            &mut held_out
        } else {
            &mut training
        };
        set.append(&mut samples);
    }
    (training, held_out)
}
