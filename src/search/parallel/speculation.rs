//! Gives idle threads work that will probably be needed, while a node's first move is searched.
//!
//! A selective tree is mostly chains of first moves, so split points alone keep few threads busy.
//! A speculation is a split point that its owner neither works at nor waits for. Its results only go
//! into the table, where the real search finds them, so a wrong guess costs nothing but time.

use std::sync::Arc;

use super::split_point::{SplitPoint, Task};
use crate::board::kernel::Kernel;
use crate::eval::Evaluation;
use crate::search::ordering::move_list::Candidate;
use crate::search::plan::Iteration;
use crate::search::searcher::{Node, Searcher};
use crate::search::window::{INFINITY, NodeType, Window};

/// Work that is on offer until it is passed to [`Searcher::call_off`]. The last one offered must be
/// the first called off.
#[must_use]
#[derive(Default)]
pub(crate) struct Speculation(Option<Arc<SplitPoint>>);

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// The penalty on the priority of a selective node's later moves, if they are worth speculating on.
    #[inline(always)]
    pub(super) fn sibling_penalty(&self, task: Task) -> Option<i32> {
        let penalty = match task {
            Task::Selective(_, NodeType::Pv) => self.context.tuning.penalty_pv(),
            Task::Selective(_, NodeType::Cut) => self.context.tuning.penalty_cut(),
            _ => return None,
        };
        self.can_afford(penalty).then_some(penalty)
    }

    /// The more threads there are, the less likely the work that some of them can be spared for.
    #[inline(always)]
    pub(super) fn can_afford(&self, penalty: i32) -> bool {
        self.penalty() + penalty
            <= self.context.tuning.penalty_per_helper() * self.pool.helpers() as i32
    }

    /// Offers a node's later `moves`. Its first is expected to score in the middle of the window.
    #[inline(never)]
    pub(super) fn speculate_on_siblings(
        &mut self,
        node: &Node<E>,
        task: Task,
        moves: &[Candidate],
        window: Window,
    ) -> Speculation {
        let is_bounded = window.alpha > -INFINITY && window.beta < INFINITY;
        let Some(penalty) = self.sibling_penalty(task).filter(|_| is_bounded) else {
            return Speculation::default();
        };
        let guess = Window::above(window.alpha + (window.beta - window.alpha) / 2);
        self.speculate(self.split_point(node, task, moves, guess, 1), penalty)
    }

    /// Offers the root's `moves` after the first, to be tested against the last iteration's values.
    pub fn speculate_on_root(&mut self, node: &Node<E>, moves: &[Candidate]) -> Speculation {
        let tuning = self.context.tuning;
        let (like, penalty) = match self.context.root.iteration {
            Iteration::FullWidth(_) => return Speculation::default(),
            Iteration::Selective(depth) => {
                (Task::Selective(depth, NodeType::Pv), tuning.penalty_pv())
            }
            Iteration::Exact | Iteration::Within(_) => {
                let task = Task::Endgame(node.discs.empties(), NodeType::Pv);
                (task, tuning.penalty_solve())
            }
        };
        // It is as much work as a PV node of the same depth.
        let mut split = self.split_point(node, like, &moves[1..], Window::ALL, 1);
        split.task = Task::RootGuess;
        self.speculate(split, penalty)
    }

    /// Offers the first of the root's `moves` at the next iteration's depth, much as Lazy SMP does.
    pub fn speculate_on_depth(&mut self, node: &Node<E>, moves: &[Candidate]) -> Speculation {
        let (root, tuning) = (self.context.root, self.context.tuning);
        let Some(Iteration::Selective(depth)) = root.next_iteration else {
            return Speculation::default();
        };
        let (guess, width) = (root.order[0].value, 2 * tuning.aspiration());
        let window = Window::new(guess - width, guess + width);
        let task = Task::Selective(depth, NodeType::Pv);
        let split = self.split_point(node, task, &moves[..1], window, 0);
        self.speculate(split, tuning.penalty_depth())
    }

    fn speculate(&mut self, mut split: SplitPoint, penalty: i32) -> Speculation {
        if !self.can_afford(penalty) {
            return Speculation::default();
        }
        split.penalty += penalty;
        Speculation(Some(self.offer(split)))
    }

    /// Withdraws the work, and tells those who have begun on it to stop.
    #[inline(always)]
    pub fn call_off(&mut self, speculation: Speculation) {
        if let Some(split) = speculation.0 {
            self.synchronize();
            self.pool.withdraw(self.thread);
            self.cut_off(&split);
        }
    }
}
