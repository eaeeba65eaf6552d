//! ProbCut's statistical model of how a deep search's value differs from a shallow one's, and the
//! pruning margins that follow from it. The arithmetic gives the same bits on every machine.

use std::array::from_fn;

use crate::eval::{DISC, ProbCutModel, Uncertainty};
use crate::search::tuning::{Tuning, WHOLE, by_stage};

/// A shallow search of a position and a deep one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison {
    pub empties: u32,
    pub shallow: u32,
    pub deep: u32,
    /// Whether the deep one follows its main lines to the end, where depth has no parity.
    pub ends: bool,
    /// The shallow value, in discs.
    pub value: f32,
}

impl Comparison {
    /// The regression terms for the mean difference. A search favours the side that moves last, and
    /// a lead tends to grow.
    pub fn mean_terms(self) -> [f32; 3] {
        let odd = |depth: u32| (depth % 2) as f32;
        let parity = if self.ends { 0.5 } else { odd(self.deep) } - odd(self.shallow);
        let information =
            (1.0 - 1.0 / (1.0 + self.gap()).sqrt()) / (1.0 + self.shallow as f32).sqrt();
        [
            parity,
            parity * self.stage(),
            information * self.value / 32.0,
        ]
    }

    /// The regression terms for the logarithm of the standard deviation. Each further ply changes
    /// the value less than the one before. The two terms that depend on the value come last.
    pub fn spread_terms(self) -> [f32; 9] {
        let (stage, gap, lead) = (self.stage(), self.gap(), self.value.abs() / 32.0);
        [
            1.0,
            stage,
            stage * stage,
            (self.shallow as f32).sqrt(),
            1.0 / gap.sqrt(),
            gap % 2.0 / gap,
            f32::from(self.ends),
            lead,
            lead * lead,
        ]
    }

    fn stage(self) -> f32 {
        self.empties as f32 / 32.0
    }

    fn gap(self) -> f32 {
        self.deep.saturating_sub(self.shallow).max(1) as f32
    }
}

pub(crate) fn dot<const N: usize>(weights: [f32; N], terms: [f32; N]) -> f32 {
    weights.iter().zip(terms).map(|(a, b)| a * b).sum()
}

/// How far above the bound, and how far below it, a shallow value must lie.
#[derive(Clone, Copy)]
pub(crate) struct Margin {
    pub high: i32,
    pub low: i32,
}

/// What a [`Margin`] is made of before the position's uncertainty is known.
#[derive(Clone, Copy)]
pub(crate) struct Spread {
    high: i32,
    low: i32,
    mean: i32,
}

/// The cached margins for one pair of depths and number of empty squares, for a bound of 0.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Cell {
    /// The empty squares and the two depths.
    tag: u32,
    high: i16,
    low: i16,
    mean: i16,
    /// What the mean gains for each 1,024 of the bound.
    slope: i16,
}

const CELL_BITS: u32 = 10;
const RANKS: usize = 32;

/// One thread's margins. A search needs few of them, so each is worked out when it is first used.
pub(crate) struct Margins {
    model: ProbCutModel,
    cells: Box<[Cell; 1 << CELL_BITS]>,
    /// The factor on the standard deviation, in 256ths, for each size of bound in discs.
    by_lead: [i32; 65],
    /// The factor on the standard deviation, in 256ths, for each uncertainty.
    by_uncertainty: [i32; Uncertainty::COUNT],
    /// The factor on a late move's shortfall, in 256ths, for each uncertainty.
    trust: [i32; Uncertainty::COUNT],
    logarithms: [i32; RANKS],
}

impl Margins {
    pub fn new(model: ProbCutModel, tuning: &Tuning) -> Self {
        let [.., linear, square] = model.spread;
        let widening = |discs: usize| {
            let lead = discs as f32 / 32.0;
            (256.0 * libm::expf(linear * lead + square * lead * lead).min(8.0)) as i32
        };
        let powers = |hundredths: i32| {
            from_fn(|index| {
                let logarithm = Uncertainty::from_index(index).logarithm();
                (256.0 * libm::expf(logarithm * hundredths as f32 / 100.0)) as i32
            })
        };
        Self {
            model,
            by_uncertainty: powers(tuning.margin_uncertainty()),
            trust: powers(-tuning.lmr_uncertainty()),
            cells: bytemuck::zeroed_box(),
            by_lead: from_fn(widening),
            logarithms: from_fn(|n| (256.0 * libm::logf(n.max(1) as f32)) as i32),
        }
    }

    #[inline(always)]
    pub fn at(
        &mut self,
        tuning: &Tuning,
        empties: u32,
        [shallow, deep]: [u32; 2],
        bound: i32,
    ) -> Spread {
        let tag = Cell::tag(empties, [shallow, deep]);
        let cell = &mut self.cells[(tag.wrapping_mul(0x9e37_79b1) >> (32 - CELL_BITS)) as usize];
        if cell.tag != tag {
            *cell = Cell::new(&self.model, tuning, empties, [shallow, deep]);
        }
        let widening = self.by_lead[((bound.unsigned_abs() / DISC as u32) as usize).min(64)];
        let mean = i32::from(cell.mean) + ((i32::from(cell.slope) * bound) >> 10);
        Spread {
            high: (i32::from(cell.high) * widening) >> 8,
            low: (i32::from(cell.low) * widening) >> 8,
            mean,
        }
    }

    #[inline(always)]
    pub fn margin(&self, Spread { high, low, mean }: Spread, uncertainty: Uncertainty) -> Margin {
        let factor = self.by_uncertainty[uncertainty.index()];
        Margin {
            high: ((high * factor) >> 8) - mean,
            low: ((low * factor) >> 8) + mean,
        }
    }

    /// Scales a move's shortfall below alpha, so that an uncertain static value counts for less.
    #[inline(always)]
    pub fn trusted(&self, deficit: i32, uncertainty: Uncertainty) -> i32 {
        (deficit * self.trust[uncertainty.index()]) >> 8
    }

    /// The product of two numbers' natural logarithms, in 256ths.
    #[inline(always)]
    pub fn log_product(&self, a: u32, b: u32) -> i32 {
        let log = |n: u32| self.logarithms[(n as usize).min(RANKS - 1)];
        (log(a) * log(b)) >> 8
    }
}

impl Cell {
    #[inline(always)]
    fn tag(empties: u32, [shallow, deep]: [u32; 2]) -> u32 {
        empties << 16 | shallow << 8 | deep
    }

    /// The confidence rises with the number of plies that a cut would save. A wrong cut is
    /// therefore corrected by some later iteration, and a search becomes more reliable with its
    /// level or its time.
    #[cold]
    fn new(model: &ProbCutModel, tuning: &Tuning, empties: u32, [shallow, deep]: [u32; 2]) -> Self {
        let to_end = tuning.depth_to_end(empties);
        let comparison = |value| Comparison {
            empties,
            shallow,
            deep: deep.min(to_end),
            ends: deep >= to_end,
            value,
        };
        let spread = libm::expf(dot(model.spread, comparison(0.0).spread_terms()));
        let mean = |value| dot(model.mean, comparison(value).mean_terms());
        let [high, low] = match shallow {
            0 => [
                [tuning.static_high_base(), tuning.static_high_gap()],
                [tuning.static_low_base(), tuning.static_low_gap()],
            ],
            _ => [
                [tuning.high_base(), tuning.high_gap()],
                [tuning.low_base(), tuning.low_gap()],
            ],
        };
        let margin = |[base, by_gap]: [i32; 2]| {
            let deviations = (base + by_gap * (deep - shallow) as i32) as f32 / 100.0;
            let stage = if shallow == 0 {
                tuning.static_stage()
            } else {
                tuning.probcut_stage()
            };
            let deviations = deviations * by_stage(stage, empties) as f32 / WHOLE as f32;
            (deviations * spread * DISC as f32) as i16
        };
        Self {
            tag: Self::tag(empties, [shallow, deep]),
            high: margin(high),
            low: margin(low),
            mean: (mean(0.0) * DISC as f32) as i16,
            slope: (mean(1024.0) - mean(0.0)) as i16,
        }
    }
}
