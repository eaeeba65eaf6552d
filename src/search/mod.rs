//! Looks ahead: one search, generic over the kernels and the evaluations.

mod choice;
mod control;
mod endgame;
mod last_few;
mod limits;
mod midgame;
mod near_end;
mod ordering;
mod plan;
mod probcut;
mod root;
mod searcher;
mod split;
mod table;
#[cfg(test)]
mod tests;
mod variation;
mod window;

pub use choice::Choice;
pub use limits::{Clock, Clocks, Limits, Stop};
pub(crate) use plan::{Goal, Plan};
pub(crate) use probcut::Confidence;

use rayon::{ThreadPool, ThreadPoolBuilder};

use self::control::Control;
use self::searcher::Context;
use self::table::{NearTable, TableMemory};
use crate::board::kernel::with_kernel;
use crate::board::{Cpu, Move, Position};
use crate::eval::{Classic, Patterns, Weights};

/// The threads and tables that searches run on. They are made when first needed.
pub(crate) struct Search {
    cpu: Cpu,
    threads: usize,
    hash: usize,
    weights: Weights,
    pool: Option<ThreadPool>,
    table: Option<TableMemory>,
    near_tables: Vec<NearTable>,
}

impl Search {
    /// For a thread that searches. Stolen work nests on the thief's stack, so the usual is too little.
    pub const STACK: usize = 32 << 20;

    /// A search on `threads` threads, with a table of at most `hash` mebibytes.
    pub fn new(cpu: Cpu, threads: usize, hash: usize, weights: Weights) -> Self {
        Self {
            cpu,
            threads,
            hash,
            weights,
            pool: None,
            table: None,
            near_tables: Vec::new(),
        }
    }

    /// Drops all that earlier searches have learnt, so that the next one does not depend on them.
    pub fn forget(&mut self) {
        self.table = None;
        self.near_tables.clear();
    }

    /// The best moves, best first; none if the game is over. Of `limits`, the depth is
    /// the plan's business. However soon it is stopped, it finishes a search of one ply.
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
            let replies = self.run(passed, Plan { lines: 1, ..plan }, limits, &mut |_| {});
            return vec![Choice::pass_before(&replies)];
        }
        let control = Control::new(limits, position);
        let discs = position.discs();
        self.start_threads();
        self.near_tables.resize_with(self.threads, NearTable::new);
        let size = plan.goal.table_mebibytes(discs.empties()).min(self.hash);
        self.table.take_if(|table| table.mebibytes < size);
        let table = self
            .table
            .get_or_insert_with(|| TableMemory::new(size))
            .next_search();
        if size > 1 && !matches!(plan.goal, Goal::Classic(_)) {
            self.weights.make_resident();
        }

        let gradual = limits.infinite || limits.is_rationed();
        let (near_tables, control) = (&self.near_tables[..], &control);
        macro_rules! deepen_with {
            ($eval:expr, $confidence:expr) => {
                with_kernel!(self.cpu, |kernel| {
                    let context = Context {
                        kernel,
                        eval: $eval,
                        table,
                        near_tables,
                        control,
                        midgame_confidence: $confidence,
                        endgame_confidence: Confidence::CERTAIN,
                    };
                    root::deepen(context, discs, plan, gradual, progress)
                })
            };
        }
        let patterns = Patterns::new(&self.weights);
        let mut deepen = || match plan.goal {
            Goal::Classic(_) => deepen_with!(Classic, Confidence::CERTAIN),
            Goal::Trained(_, confidence) => deepen_with!(patterns, confidence),
            Goal::Solve(_) | Goal::Outcome => deepen_with!(patterns, Confidence::LOWEST),
        };
        match &self.pool {
            Some(pool) => split::lead(pool, deepen).unwrap_or_default(),
            None => deepen(),
        }
    }

    /// If the system refuses more threads, the search goes on with one.
    fn start_threads(&mut self) {
        if self.threads > 1 && self.pool.is_none() {
            let builder = ThreadPoolBuilder::new()
                .num_threads(self.threads)
                .stack_size(Self::STACK);
            match builder.build() {
                Ok(pool) => self.pool = Some(pool),
                Err(error) => {
                    log::warn!("searching on one thread: {error}");
                    self.threads = 1;
                }
            }
        }
    }
}
