//! The evaluation's second output: how far from the truth its value is likely to be.

use std::array::from_fn;
use std::ops::RangeInclusive;

use super::v2::{Inputs, PHASES};

/// How much less reliable a static value is than ProbCut's model expects, which knows only the
/// empty squares and the score. It is the natural logarithm of the ratio of the errors, in
/// [steps](Self::STEP), so 0 is an ordinary position and a calm one is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Uncertainty(i8);

impl Uncertainty {
    pub const STEP: f32 = 0.1;
    /// The number of different values, which fit in four bits.
    pub const COUNT: usize = 16;
    const RANGE: RangeInclusive<i32> = -8..=7;

    /// The four bits that stand for it.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    #[inline(always)]
    pub fn from_index(index: usize) -> Self {
        Self((index << 4) as i8 >> 4)
    }

    pub fn logarithm(self) -> f32 {
        f32::from(self.0) * Self::STEP
    }
}

/// A static value, for the side to move, with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Estimate {
    pub value: i32,
    pub uncertainty: Uncertainty,
}

impl Estimate {
    /// A value with the uncertainty of an ordinary position.
    #[inline(always)]
    pub fn plain(value: i32) -> Self {
        let uncertainty = Uncertainty::default();
        Self { value, uncertainty }
    }
}

/// The value for the other side.
impl std::ops::Neg for Estimate {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        let value = -self.value;
        Self { value, ..self }
    }
}

/// For each phase of the game, a linear function of the last layer's inputs. All zeros make every
/// position an ordinary one.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct UncertaintyModel {
    weights: [Inputs; PHASES],
    biases: [i32; PHASES],
}

impl UncertaintyModel {
    /// The fractional bits that a sum has beyond a step.
    const BITS: u32 = 14;

    /// From each phase's weights and bias, in natural logarithms.
    #[cfg_attr(not(any(test, feature = "cli")), expect(dead_code))]
    pub fn new(weight: impl Fn(usize, usize) -> f32, bias: impl Fn(usize) -> f32) -> Self {
        let scaled = |x: f32| (x / Uncertainty::STEP * (1 << Self::BITS) as f32).round();
        Self {
            weights: from_fn(|phase| from_fn(|input| scaled(weight(phase, input)) as i16)),
            // Adding half a step makes the shift round to the nearest.
            biases: from_fn(|phase| scaled(bias(phase) + Uncertainty::STEP / 2.0) as i32),
        }
    }

    /// The compiler turns this loop into the caller's vector instructions.
    #[inline(always)]
    pub fn predict(&self, phase: usize, inputs: &Inputs) -> Uncertainty {
        let products = (inputs.iter().zip(&self.weights[phase]))
            .map(|(&input, &weight)| i32::from(input) * i32::from(weight));
        let steps = products.fold(self.biases[phase], i32::wrapping_add) >> Self::BITS;
        Uncertainty(steps.clamp(*Uncertainty::RANGE.start(), *Uncertainty::RANGE.end()) as i8)
    }
}
