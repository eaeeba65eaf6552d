//! The search. It is written once, and is generic over the CPU kernels and the evaluations.

mod choice;
mod endgame;
mod limits;
mod midgame;
mod ordering;
mod parallel;
mod plan;
mod root;
mod searcher;
mod table;
#[cfg(test)]
mod tests;
mod time;
mod tuning;
mod window;

pub use self::choice::Choice;
pub use self::limits::{Clock, Clocks, Limits, Proof, Stop};
#[cfg(feature = "cli")]
pub(crate) use self::midgame::{
    margins::{Comparison, dot},
    quick::{EvaluatedMove, QuickSearch},
};
use self::parallel::resources::{Resources, helpers, locals};
pub(crate) use self::parallel::thread_pool::HAS_THREADS;
use self::parallel::thread_pool::lock;
pub(crate) use self::plan::selectivity::Selectivity;
pub(crate) use self::plan::{Goal, Plan, Variations};
use self::root::deepening::Deepening;
use self::table::TableMemory;
use self::time::control::SearchControl;
pub(crate) use self::tuning::{Tuned, Tuning};
use crate::board::kernel::with_kernel;
use crate::board::{Cpu, Move, Position};
use crate::eval::Weights;

/// The node count that `reversi bench` prints for the trained search and the solver. A match folder
/// records it to tell builds apart, and a test checks that it is up to date.
#[cfg(feature = "matches")]
pub(crate) const SIGNATURE: u64 = 8_559_362;

/// Searches positions, and remembers what it has learnt from one to the next.
pub(crate) struct Search {
    cpu: Cpu,
    threads: usize,
    hash: usize,
    weights: Weights,
    tuning: Tuning,
    /// Made when first needed.
    resources: Option<Resources>,
}

impl Search {
    /// A search on `threads` threads, with a table of at most `hash` mebibytes.
    pub fn new(cpu: Cpu, threads: usize, hash: usize, weights: Weights) -> Self {
        Self {
            cpu,
            threads,
            hash,
            weights,
            tuning: Tuning::DEFAULT,
            resources: None,
        }
    }

    #[must_use]
    pub fn tuned(self, tuning: Tuning) -> Self {
        Self {
            tuning,
            resources: None,
            ..self
        }
    }

    /// Adopts the settings of `other`, and keeps the threads and tables that they do not affect.
    pub fn reconfigure(&mut self, other: Self) {
        let old = std::mem::replace(self, other);
        let Some(mut resources) = old.resources else {
            return;
        };
        if old.hash != self.hash {
            // The old table is freed first, so that both are never in memory together.
            drop(resources.table);
            resources.table = TableMemory::new(self.hash);
        }
        let values_differ =
            old.weights.checksum() != self.weights.checksum() || old.tuning != self.tuning;
        if values_differ {
            resources.table.clear();
        }
        if old.threads != self.threads {
            resources.pool = helpers(self.threads);
        }
        if values_differ || old.threads != self.threads {
            resources.locals = locals(resources.pool.as_ref(), self.weights.model(), &self.tuning);
        }
        self.resources = Some(resources);
    }

    /// Drops all that earlier searches have learnt, so that the next one does not depend on them.
    /// It takes microseconds, whatever the table's size.
    pub fn forget(&mut self) {
        if let Some(resources) = &mut self.resources {
            resources.table.clear();
            resources.horizon = None;
            resources
                .locals
                .iter()
                .for_each(|local| lock(local).clear());
        }
    }

    /// Returns the best moves, best first, or none if the game is over. The depth comes from
    /// `plan`, not from `limits`. However soon it is stopped, it finishes a search of one ply.
    pub fn run(
        &mut self,
        position: Position,
        plan: Plan,
        limits: &Limits,
        progress: &mut (dyn FnMut(&[Choice]) + Send),
    ) -> Vec<Choice> {
        if position.legal_moves().is_empty() {
            let Ok(passed) = position.play(Move::Pass) else {
                return Vec::new();
            };
            let replies = self.run(
                passed,
                Plan {
                    lines: 1,
                    squares: u64::MAX,
                    ..plan
                },
                limits,
                &mut |_| {},
            );
            return vec![Choice::pass_before(&replies)];
        }
        let control = SearchControl::new(limits, position, &self.tuning);
        // Entries from a deeper search would make this one deeper than the depth that it reports.
        let horizon = plan.goal.horizon(position.discs().empties());
        if (self.resources.as_ref()).is_some_and(|it| horizon.is_some() && it.horizon > horizon) {
            self.forget();
        }
        let resources = (self.resources).get_or_insert_with(|| {
            Resources::new(self.threads, self.hash, self.weights.model(), &self.tuning)
        });
        resources.table.begin_search();
        resources.horizon = resources.horizon.max(horizon);
        let gradual = limits.infinite || limits.limits_effort();
        with_kernel!(self.cpu, |kernel| {
            let deepening = Deepening {
                kernel,
                resources,
                weights: &self.weights,
                tuning: &self.tuning,
                control: &control,
                discs: position.discs(),
                plan,
            };
            deepening.run(gradual, progress)
        })
    }
}
