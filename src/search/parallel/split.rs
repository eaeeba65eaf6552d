//! Searches a node's moves, on several threads where that pays.
//!
//! The first move is searched alone ("young brothers wait"). The node then becomes a split point,
//! from which its owner and any helpers take the other moves in order. At a node that is expected
//! to need all of its moves, the others do not wait.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};

use super::speculation::Speculation;
use super::split_point::{SplitPoint, Task};
use super::thread_pool::{Membership, lock};
use crate::board::kernel::Kernel;
use crate::eval::Evaluation;
use crate::search::ordering::move_list::{Candidate, MoveList};
use crate::search::searcher::{Node, Searcher};
use crate::search::window::NodeType::{All, Cut};
use crate::search::window::{Best, Window};

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// Improves on `best` with the moves of `list`, best first, until one reaches `window.beta`.
    /// `searched` counts the moves that went before them.
    #[inline(always)]
    pub fn search_moves(
        &mut self,
        node: &Node<E>,
        task: Task,
        list: &mut MoveList,
        window: Window,
        (mut best, mut searched): (Best, u32),
    ) -> Best {
        while best.value < window.beta && !self.aborted {
            if self.pool.has_helpers() && list.len() > 1 && self.should_split(task, searched) {
                return self.search_together(node, task, list.sorted(), window, (best, searched));
            }
            let Some(candidate) = list.take_best() else {
                break;
            };
            let window = window.raised(best.value);
            let speculation = match searched == 0 && self.shares_at_once(task) && list.len() > 0 {
                true => self.speculate_on_siblings(node, task, list.sorted(), window),
                false => Speculation::default(),
            };
            let value = self.search_move(node, task, candidate, searched, window);
            self.call_off(speculation);
            best.offer(candidate.square, value);
            searched += 1;
        }
        best
    }

    /// Searches one move, and returns its value for the mover. `searched` counts the moves before
    /// it.
    #[inline(always)]
    fn search_move(
        &mut self,
        node: &Node<E>,
        task: Task,
        candidate: Candidate,
        searched: u32,
        window: Window,
    ) -> i32 {
        match task {
            Task::FullWidth(depth) => {
                self.full_width_move(node, candidate, searched, window, depth)
            }
            Task::Selective(depth, kind) => {
                self.selective_move(node, kind, candidate, searched, window, depth)
            }
            Task::Endgame(..) => self.endgame_move(node, candidate, window.alpha),
            Task::Root => {
                self.root_move(node, searched as usize);
                window.alpha
            }
            Task::RootGuess => {
                self.root_guess(node, searched as usize);
                window.alpha
            }
        }
    }

    /// The size of a task, in plies above the smallest that is worth handing to another thread.
    #[inline(always)]
    fn size(&self, task: Task) -> i32 {
        let tuning = self.context.tuning;
        match task {
            Task::FullWidth(depth) => depth as i32 - tuning.split_full_width(),
            Task::Selective(depth, _) => depth as i32 - tuning.split_selective(),
            Task::Endgame(empties, _) => empties as i32 - tuning.split_endgame(),
            Task::Root | Task::RootGuess => i32::MAX,
        }
    }

    /// Whether to offer the remaining moves.
    #[inline(always)]
    fn should_split(&self, task: Task, searched: u32) -> bool {
        let wait = match task {
            Task::Selective(_, All) | Task::Endgame(_, All) if self.shares_at_once(task) => 0,
            // In a solve, the second move of a cut node is still likely to end it.
            Task::Endgame(_, Cut) => 2,
            _ => 1,
        };
        searched >= wait && self.size(task) >= 0
    }

    /// Whether other threads may begin on a node's later moves before its first is done. The node
    /// must then list them all before it searches any.
    #[inline(always)]
    pub fn shares_at_once(&self, task: Task) -> bool {
        self.pool.has_helpers()
            && self.size(task) >= 0
            && match task {
                Task::Selective(_, All) => true,
                Task::Endgame(_, All) => self.can_afford(self.context.tuning.penalty_solve()),
                _ => self.sibling_penalty(task).is_some(),
            }
    }

    /// The penalty on the priority of this thread's work, if that is speculative.
    #[inline(always)]
    pub(super) fn penalty(&self) -> i32 {
        self.split.as_ref().map_or(0, |split| split.penalty)
    }

    /// A split point below this thread's work, for the `moves` that follow `searched` others.
    pub(super) fn split_point(
        &self,
        node: &Node<E>,
        task: Task,
        moves: &[Candidate],
        window: Window,
        searched: u32,
    ) -> SplitPoint {
        let tuning = self.context.tuning;
        let (max_helpers, risk) = match task {
            Task::Selective(_, Cut) => (usize::MAX, tuning.split_selective_risk()),
            Task::Endgame(_, Cut) => (tuning.split_helpers() as usize, tuning.split_endgame_risk()),
            Task::FullWidth(_) => (tuning.split_helpers() as usize, 0),
            _ => (usize::MAX, 0),
        };
        SplitPoint {
            parent: self.split.clone(),
            discs: node.discs,
            task,
            window,
            moves: moves.to_vec(),
            searched,
            size: self.size(task) - risk,
            penalty: self.penalty(),
            max_helpers,
            next: AtomicUsize::new(0),
            helpers: AtomicUsize::new(0),
            best: Mutex::new(Best::NONE),
            refuted: AtomicBool::new(false),
        }
    }

    pub(super) fn offer(&mut self, split: SplitPoint) -> Arc<SplitPoint> {
        let split = Arc::new(split);
        self.synchronize();
        self.pool.offer(self.thread, &split);
        split
    }

    #[inline(never)]
    pub fn search_together(
        &mut self,
        node: &Node<E>,
        task: Task,
        moves: &[Candidate],
        window: Window,
        (best, searched): (Best, u32),
    ) -> Best {
        let split = self.offer(SplitPoint {
            // The owner searches the first move.
            next: AtomicUsize::new(1),
            best: Mutex::new(best),
            ..self.split_point(node, task, moves, window, searched)
        });
        self.work_at(&split, node, 0);
        self.pool.withdraw(self.thread);
        self.help(Some(&split));
        // Whatever ended a move early, other than a cut-off here, ends this search too.
        self.aborted = false;
        self.poll();
        *lock(&split.best)
    }

    /// Helps other threads until the iteration is over or, if this thread is `waiting` at a split
    /// point, until that one is finished.
    pub fn help(&mut self, waiting: Option<&SplitPoint>) {
        while let Some(Membership { split, .. }) = &self.pool.next_job(waiting) {
            let node = self.context.kernel.enter(
                #[inline(always)]
                || Node::new(split.discs),
            );
            self.work_at(split, &node, split.next.fetch_add(1, Relaxed));
            self.report_nodes();
        }
    }

    /// Searches the move at `index`, and then each that nobody has taken.
    fn work_at(&mut self, split: &Arc<SplitPoint>, node: &Node<E>, mut index: usize) {
        let outer = self.split.replace(Arc::clone(split));
        self.aborted = false;
        while let Some(&candidate) = split.moves.get(index) {
            let window = split.window.raised(lock(&split.best).value);
            if window.alpha >= window.beta || split.cutoff_occurred() {
                break;
            }
            let searched = split.searched + index as u32;
            let value = self.context.kernel.enter(
                #[inline(always)]
                || self.search_move(node, split.task, candidate, searched, window),
            );
            self.synchronize();
            if self.aborted {
                // The search is over, or the node is: no thread need begin another move.
                split.next.store(split.moves.len(), Relaxed);
                break;
            }
            lock(&split.best).offer(candidate.square, value);
            if value >= window.beta {
                self.cut_off(split);
                break;
            }
            index = split.next.fetch_add(1, Relaxed);
        }
        self.split = outer;
    }

    /// Tells the threads at and below a split point to stop.
    pub(super) fn cut_off(&self, split: &SplitPoint) {
        split.refuted.store(true, SeqCst);
        if !split.has_no_helpers() {
            self.pool.announce_cutoff();
        }
    }
}
