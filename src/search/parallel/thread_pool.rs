//! Who helps whom. Each thread offers the split points on its own path, and a thread with nothing to
//! do joins the one with the most work below it.
//!
//! The threads are rayon's, but its work stealing is not used: a thread that waits for its helpers
//! would steal unrelated work there, and keep its own node waiting until that was done. Here it
//! joins only split points below its own (the "helpful master"), which can only bring its own end nearer.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::ThreadPool;

use super::split_point::{Seat, SplitPoint};

/// WebAssembly has none, so it searches on one and does not ponder.
pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// Looks at the offers before a thread lets another have its core.
const SPINS: u32 = 200;

/// On cache lines of its own, so that writing it does not slow the readers of its neighbours.
#[derive(Default)]
#[repr(align(128))]
struct Apart<T>(T);

/// The threads of one pass. Thread 0 leads.
#[derive(Default)]
pub(crate) struct Team {
    /// By thread: its open split points, from the root down.
    offers: Vec<Apart<Mutex<Vec<Arc<SplitPoint>>>>>,
    idle: Apart<AtomicUsize>,
    /// Counts the offers made while a thread was idle, which spares it the locks.
    news: Apart<AtomicU64>,
    /// Counts the cut-offs that have made some thread's work useless.
    cutoffs: Apart<AtomicU64>,
    finished: AtomicBool,
}

impl Team {
    /// Runs `lead` here, while each thread of the pool runs `help` with its number.
    pub fn run<R>(
        pool: Option<&ThreadPool>,
        lead: impl FnOnce(&Self) -> R,
        help: impl Fn(&Self, usize) + Sync,
    ) -> R {
        /// Releases the helpers however the pass ends.
        struct Finish<'a>(&'a Team);

        impl Drop for Finish<'_> {
            fn drop(&mut self) {
                self.0.finished.store(true, Relaxed);
            }
        }

        let mut team = Self::default();
        let Some(pool) = pool.filter(|_| HAS_THREADS) else {
            return lead(&team);
        };
        (team.offers).resize_with(pool.current_num_threads() + 1, Apart::default);
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| help(&team, thread.index() + 1));
            let _finish = Finish(&team);
            lead(&team)
        })
    }

    #[inline(always)]
    pub fn has_helpers(&self) -> bool {
        !self.offers.is_empty()
    }

    #[inline(always)]
    pub fn has_idle(&self) -> bool {
        self.idle.0.load(Relaxed) > 0
    }

    #[inline(always)]
    pub fn cutoffs(&self) -> u64 {
        self.cutoffs.0.load(std::sync::atomic::Ordering::Acquire)
    }

    pub fn announce_cutoff(&self) {
        self.cutoffs.0.fetch_add(1, SeqCst);
    }

    pub fn offer(&self, thread: usize, split: &Arc<SplitPoint>) {
        lock(&self.offers[thread].0).push(Arc::clone(split));
        if self.idle.0.load(SeqCst) > 0 {
            self.news.0.fetch_add(1, SeqCst);
        }
    }

    /// Takes back the thread's last offer. From then on its helpers can only get fewer.
    pub fn withdraw(&self, thread: usize) {
        lock(&self.offers[thread].0).pop();
    }

    /// Waits for a split point to help at. A thread that is `waiting` at one of its own takes only
    /// those below it, and gets `None` once its helpers are done; any other, once the pass is.
    pub fn next_job(&self, waiting: Option<&SplitPoint>) -> Option<Seat> {
        let done = || waiting.map_or_else(|| self.finished.load(Relaxed), SplitPoint::is_deserted);
        if done() {
            return None;
        }
        self.idle.0.fetch_add(1, SeqCst);
        let (mut seen, mut spins) = (None, 0);
        let job = loop {
            let news = Some(self.news.0.load(SeqCst));
            if std::mem::replace(&mut seen, news) != news
                && let Some(seat) = self.join_best(waiting)
            {
                break Some(seat);
            }
            if done() {
                break None;
            }
            if spins < SPINS {
                spins += 1;
                std::hint::spin_loop();
            } else {
                std::thread::yield_now();
            }
        };
        self.idle.0.fetch_sub(1, SeqCst);
        job
    }

    fn join_best(&self, below: Option<&SplitPoint>) -> Option<Seat> {
        let appeal = |split: &SplitPoint| {
            let allowed = below.is_none_or(|below| split.is_below(below));
            split.appeal().filter(|_| allowed)
        };
        loop {
            let best_of = |offers: &Mutex<Vec<Arc<SplitPoint>>>| {
                lock(offers).iter().filter_map(|split| appeal(split)).max()
            };
            let rated = (self.offers.iter()).filter_map(|it| Some((best_of(&it.0)?, &it.0)));
            let (_, offers) = rated.max_by_key(|&(appeal, _)| appeal)?;
            // A seat is taken under the lock, so never after the offer has been withdrawn.
            let offers = lock(offers);
            let rated = (offers.iter()).filter_map(|split| Some((appeal(split)?, split)));
            if let Some((_, split)) = rated.max_by_key(|&(appeal, _)| appeal) {
                return Some(Seat::at(split));
            }
        }
    }
}

/// The data is plain values, which a panic elsewhere cannot leave half written.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
