//! Searches a node's moves, on several threads where that pays.
//!
//! The first move is searched alone ("young brothers wait"). The rest are then offered to rayon: a
//! thread with nothing to do steals the oldest offer, which is the one nearest the root, and an
//! offer that nobody takes costs next to nothing.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::{ThreadPool, Yield};

use super::ordering::{Candidate, MoveList};
use super::searcher::Searcher;
use super::window::{Best, Window};
use crate::board::kernel::Kernel;
use crate::eval::Evaluation;

/// A node whose moves are being shared out.
pub(super) struct Split<'a> {
    parent: Option<&'a Split<'a>>,
    refuted: AtomicBool,
}

impl Split<'_> {
    /// Whether a cut-off here or nearer the root has made this work useless.
    pub fn is_moot(&self) -> bool {
        std::iter::successors(Some(self), |split| split.parent)
            .any(|split| split.refuted.load(Relaxed))
    }
}

/// Does the task with this index, and says whether that makes the others needless.
type Task<'t, K, E> = dyn Fn(&mut Searcher<'_, K, E>, usize) -> bool + Sync + 't;

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// Improves on `best` with the moves of `list`, best first, until one reaches `window.beta`.
    /// `search` is told whether its move is the node's first.
    #[inline(always)]
    pub fn search_moves(
        &mut self,
        list: &mut MoveList,
        window: Window,
        mut best: Best,
        worth_sharing: bool,
        search: impl Fn(&mut Searcher<'_, K, E>, Candidate, Window, bool) -> i32 + Sync,
    ) -> Best {
        let share = worth_sharing && self.threads() > 1;
        while best.value < window.beta && !self.aborted {
            let first = best.square.is_none();
            if share && !first && list.len() > 1 {
                return self.search_together(list.sorted(), window, best, &search);
            }
            let Some(candidate) = list.take_best() else {
                break;
            };
            let value = search(self, candidate, window.raised(best.value), first);
            best.offer(candidate.square, value);
        }
        best
    }

    #[inline(never)]
    fn search_together(
        &mut self,
        moves: &[Candidate],
        window: Window,
        best: Best,
        search: &(impl Fn(&mut Searcher<'_, K, E>, Candidate, Window, bool) -> i32 + Sync),
    ) -> Best {
        let best = Mutex::new(best);
        self.share_out(moves.len(), &|searcher, index| {
            let window = window.raised(lock(&best).value);
            if window.alpha >= window.beta {
                return true;
            }
            let value = searcher.context.kernel.enter(
                #[inline(always)]
                || search(searcher, moves[index], window, false),
            );
            if searcher.aborted {
                return false;
            }
            lock(&best).offer(moves[index].square, value);
            value >= window.beta
        });
        *lock(&best)
    }

    /// Runs tasks `0..count`, which begin in that order, on as many threads as are free.
    pub fn share_out(&mut self, count: usize, task: &Task<'_, K, E>) {
        let split = Split {
            parent: self.split,
            refuted: AtomicBool::new(false),
        };
        let (next, nodes) = (AtomicUsize::new(0), AtomicU64::new(0));
        let context = self.context;
        let work = || {
            let mut searcher = Searcher::new(context, Some(&split));
            while !searcher.aborted && !split.is_moot() {
                let index = next.fetch_add(1, Relaxed);
                if index >= count {
                    break;
                }
                if task(&mut searcher, index) {
                    split.refuted.store(true, Relaxed);
                }
            }
            searcher.report_nodes();
            nodes.fetch_add(searcher.nodes, Relaxed);
        };
        recruit(self.threads().min(count), &work, &|| {
            next.load(Relaxed) < count
        });
        self.credit(nodes.into_inner());
        // Whatever ended a task early, other than a cut-off here, ends this searcher too.
        self.poll();
    }
}

/// Runs `work` here, and offers it to one more thread, which in turn offers it to the next.
fn recruit(workers: usize, work: &(dyn Fn() + Sync), work_left: &(dyn Fn() -> bool + Sync)) {
    if workers <= 1 {
        return work();
    }
    rayon::join(work, || {
        if work_left() {
            recruit(workers - 1, work, work_left);
        }
    });
}

/// Runs `search` on one of the pool's threads, while the others keep looking for offers. Left to
/// rayon they would sleep between offers, and waking takes longer than many a split lasts.
pub(super) fn lead<R: Send>(pool: &ThreadPool, search: impl FnOnce() -> R + Send) -> Option<R> {
    /// Releases the helpers however the search ends.
    struct Finished<'a>(&'a AtomicBool);

    impl Drop for Finished<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }

    let search = Mutex::new(Some(search));
    let (arrived, finished) = (AtomicUsize::new(0), AtomicBool::new(false));
    let results = pool.broadcast(|thread| {
        // The last to arrive leads. Were offers made sooner, a thread could take one and then come
        // to this loop while it waits inside that offer, which would never end.
        if arrived.fetch_add(1, Relaxed) + 1 == thread.num_threads() {
            let (_finished, search) = (Finished(&finished), lock(&search).take());
            return search.map(|search| search());
        }
        while !finished.load(Relaxed) {
            if rayon::yield_now() != Some(Yield::Executed) {
                std::thread::yield_now();
            }
        }
        None
    });
    results.into_iter().flatten().next()
}

/// The data is plain values, which a panic elsewhere cannot leave half written.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
