//! Multi-ProbCut (Buro): a shallow search that lands far outside the window stands for a deep one.

use super::searcher::{Node, Searcher};
use super::window::Window;
use crate::board::kernel::Kernel;
use crate::eval::{DISC, Evaluation, Spread};

/// How sure a search must be before it leaves a line out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Confidence(u8);

impl Confidence {
    pub const LOWEST: Self = Self(0);
    /// Nothing is left out.
    pub const CERTAIN: Self = Self(5);

    /// Each step in percent, and the tenths of a standard deviation that hold that share of a
    /// normal distribution.
    const STEPS: [(u8, i32); 6] = [(73, 11), (87, 15), (95, 20), (98, 24), (99, 28), (100, 0)];

    /// This many steps below certainty, if there are so many.
    pub fn below_certain(steps: u32) -> Option<Self> {
        Self::CERTAIN
            .0
            .checked_sub(steps.try_into().ok()?)
            .map(Self)
    }

    pub fn percent(self) -> u8 {
        Self::STEPS[usize::from(self.0)].0
    }

    #[inline(always)]
    pub(super) fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub(super) fn bits(self) -> u8 {
        self.0
    }

    #[inline(always)]
    fn margin(self, spread: i32) -> i32 {
        spread * Self::STEPS[usize::from(self.0)].1 / 10
    }
}

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// A bound on the value at `depth`, if a shallow search makes it likely enough.
    #[inline(always)]
    pub fn midgame_probcut(&mut self, node: &Node<E>, window: Window, depth: u32) -> Option<i32> {
        let confidence = self.context.midgame_confidence;
        if confidence == Confidence::CERTAIN || depth < 3 || !window.is_null() {
            return None;
        }
        let spread = self.context.eval.spreads()?.midgame;
        // About half the depth, and of the same parity, since the side that moves last is flattered.
        let shallow = depth / 4 * 2 + depth % 2;
        let terms = |shallow| Spread::midgame_terms(node.discs.empties(), shallow, depth);
        let margins = [0, shallow].map(|depth| confidence.margin(spread.at(terms(depth))));
        let estimate = self.evaluate(node);
        let above = self.probcut(node, estimate, window, shallow, margins)?;
        Some(if above { window.beta } else { window.alpha })
    }

    /// Whether the exact score is likely to be above `alpha`, if a shallow search can tell.
    #[inline(always)]
    pub fn endgame_probcut(&mut self, node: &Node<E>, estimate: i32, alpha: i32) -> Option<bool> {
        let confidence = self.context.endgame_confidence;
        if confidence == Confidence::CERTAIN {
            return None;
        }
        let spread = self.context.eval.spreads()?.endgame;
        let empties = node.discs.empties();
        let shallow = (empties - 8) / 5 * 2 + empties % 2;
        let terms = |shallow| Spread::endgame_terms(empties, shallow);
        let margins = [0, shallow].map(|depth| confidence.margin(spread.at(terms(depth))));
        // Scores are even, so the question is on which side of an odd number this one lies.
        let boundary = (alpha | 1) * DISC;
        self.probcut(
            node,
            estimate,
            Window::new(boundary, boundary),
            shallow,
            margins,
        )
    }

    /// Whether the node is well above the window or well below it. The margins are for the static
    /// `estimate` and for the search at depth `shallow`, which is tried only where it has a chance.
    #[inline(always)]
    fn probcut(
        &mut self,
        node: &Node<E>,
        estimate: i32,
        window: Window,
        shallow: u32,
        [static_margin, margin]: [i32; 2],
    ) -> Option<bool> {
        let slack = margin / 4;
        if estimate >= window.beta + static_margin {
            return Some(true);
        }
        if estimate <= window.alpha - static_margin {
            return Some(false);
        }
        if estimate >= window.beta + slack {
            let bound = window.beta + margin;
            return (self.midgame(node, Window::above(bound - 1), shallow) >= bound)
                .then_some(true);
        }
        if estimate <= window.alpha - slack {
            let bound = window.alpha - margin;
            return (self.midgame(node, Window::above(bound), shallow) <= bound).then_some(false);
        }
        None
    }
}
