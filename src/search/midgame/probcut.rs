//! Multi-ProbCut (Buro): if a shallow search lands far outside the window, the deep search is
//! skipped.
//!
//! The shallow value may be the static evaluation, a table entry, or the result of a new search.
//! Every window here is a null window.

use super::margins::Margin;
use super::selective::WIPE_OUT;
use crate::board::kernel::Kernel;
use crate::eval::{Estimate, Evaluation, Uncertainty};
use crate::search::searcher::{Node, Searcher};
use crate::search::table::Entry;
use crate::search::window::{NodeType, Window};

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// The margin for a search to the first of `depths` to stand in for one to the second.
    #[inline(always)]
    fn margin(
        &mut self,
        node: &Node<E>,
        depths: [u32; 2],
        window: Window,
        uncertainty: Uncertainty,
    ) -> Margin {
        let (tuning, empties) = (self.context.tuning, node.discs.empties());
        let spread = self.margins.at(tuning, empties, depths, window.beta);
        self.margins.margin(spread, uncertainty)
    }

    /// A likely bound on the deep value, if the shallow one lies within `lower..=upper`.
    #[inline(always)]
    fn beyond(&self, margin: Margin, [lower, upper]: [i32; 2], window: Window) -> Option<i32> {
        let kept = self.context.tuning.cut_return();
        if lower - margin.high >= window.beta {
            return Some((lower - margin.high.max(0) * kept / 100).max(window.beta));
        }
        (upper + margin.low <= window.alpha)
            .then(|| (upper + margin.low.max(0) * kept / 100).min(window.alpha))
    }

    #[inline(always)]
    pub fn static_cut(
        &mut self,
        node: &Node<E>,
        Estimate { value, uncertainty }: Estimate,
        window: Window,
        depth: u32,
    ) -> Option<i32> {
        let margin = self.margin(node, [0, depth], window, uncertainty);
        self.beyond(margin, [value; 2], window)
    }

    #[inline(always)]
    pub fn table_cut(
        &mut self,
        node: &Node<E>,
        entry: Entry,
        uncertainty: Uncertainty,
        window: Window,
        depth: u32,
    ) -> Option<i32> {
        let shallow = entry.depth();
        if shallow >= depth {
            return entry.cutoff(window);
        }
        let margin = self.margin(node, [shallow, depth], window, uncertainty);
        self.beyond(margin, [entry.lower(), entry.upper()], window)
    }

    /// A bound on the value at `depth`, if the static value or a shallow search makes it likely enough.
    #[inline(always)]
    pub fn midgame_probcut(
        &mut self,
        node: &Node<E>,
        Estimate { value, uncertainty }: Estimate,
        entry: Option<Entry>,
        window: Window,
        depth: u32,
    ) -> Option<i32> {
        let tuning = self.context.tuning;
        // Any search knows better than the evaluation.
        let guess = entry.map_or(value, |it| value.max(it.lower()).min(it.upper()));
        let estimate = Estimate {
            value: guess,
            uncertainty,
        };
        if let Some(value) = self.static_cut(node, estimate, window, depth) {
            return Some(value);
        }
        if (depth as i32) < tuning.probcut_depth() {
            return None;
        }
        let shallow =
            (depth as i32 * tuning.probcut_ratio() / 100).clamp(1, depth as i32 - 1) as u32;
        let margin = self.margin(node, [shallow, depth], window, uncertainty);
        let value =
            self.shallow_test(node, guess, window, shallow, margin, tuning.probcut_slack())?;
        self.beyond(margin, [value; 2], window)
    }

    /// Returns a bound on the value at depth `shallow` that clears the margin, if there is one. It
    /// searches only if `guess` already clears `slack` percent of the margin.
    #[inline(always)]
    fn shallow_test(
        &mut self,
        node: &Node<E>,
        guess: i32,
        window: Window,
        shallow: u32,
        margin: Margin,
        slack: i32,
    ) -> Option<i32> {
        let (high, low) = (
            window.beta + margin.high.max(0),
            window.alpha - margin.low.max(0),
        );
        if guess >= window.beta + margin.high * slack / 100 && high < WIPE_OUT {
            let value = self.selective(node, NodeType::Cut, Window::above(high - 1), shallow);
            if value >= high {
                return Some(value);
            }
        } else if guess <= window.alpha - margin.low * slack / 100 && low > -WIPE_OUT {
            let value = self.selective(node, NodeType::All, Window::above(low), shallow);
            if value <= low {
                return Some(value);
            }
        }
        None
    }
}
