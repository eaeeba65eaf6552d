//! Assigns threads to split points. Each thread offers the split points on its own path, and an
//! idle thread joins the one with the most work below it.
//!
//! The threads are rayon's, but its work stealing is not used. A thread that waits for its helpers
//! would steal unrelated work, and keep its own node waiting until that was done. Here it joins
//! only split points below its own (the "helpful master" concept), which always brings its own node
//! closer to its end.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use crossbeam_utils::CachePadded;

#[cfg(feature = "simulate")]
use super::simulation::Simulation;
use super::split_point::SplitPoint;

/// WebAssembly has no threads, so it searches on one and does not ponder.
pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// How many times an idle thread looks for work before it yields its core.
const SPINS: u32 = 200;
/// How many times it then yields before it sleeps. Waking a thread is slow, so a short wait should
/// end before then.
const YIELDS: u32 = 100;

/// The threads of one iteration. Thread 0 leads.
#[derive(Default)]
pub(crate) struct ThreadPool {
    /// By thread: its open split points, from the root down.
    offers: Vec<CachePadded<Mutex<Vec<Arc<SplitPoint>>>>>,
    idle: CachePadded<AtomicUsize>,
    /// Counts the calls of [`Self::wake_idle`] while a thread was idle, so that it need not take locks
    /// to see that nothing is new.
    events: CachePadded<AtomicU64>,
    /// How many of the idle threads are asleep.
    sleepers: Mutex<usize>,
    wakeup: Condvar,
    /// Counts the cut-offs that have made some thread's work useless.
    cutoffs: CachePadded<AtomicU64>,
    finished: AtomicBool,
    #[cfg(feature = "simulate")]
    pub simulation: Simulation,
}

impl ThreadPool {
    /// Runs `lead` on this thread, while each of the `helpers` runs `help` with its thread number.
    pub fn run<R>(
        helpers: Option<&rayon::ThreadPool>,
        lead: impl FnOnce(&Self) -> R,
        help: impl Fn(&Self, usize) + Sync,
    ) -> R {
        /// Releases the helpers however the iteration ends.
        struct Finish<'a>(&'a ThreadPool);

        impl Drop for Finish<'_> {
            fn drop(&mut self) {
                self.0.finished.store(true, SeqCst);
                self.0.wake_idle();
            }
        }

        let mut pool = Self::default();
        let Some(helpers) = helpers.filter(|_| HAS_THREADS) else {
            return lead(&pool);
        };
        let threads = helpers.current_num_threads() + 1;
        pool.offers.resize_with(threads, CachePadded::default);
        #[cfg(feature = "simulate")]
        let pool = Self {
            simulation: Simulation::new(threads),
            ..pool
        };
        helpers.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, helper| {
                let thread = helper.index() + 1;
                #[cfg(feature = "simulate")]
                let _core = pool.simulation.start(thread);
                help(&pool, thread);
            });
            #[cfg(feature = "simulate")]
            let _core = pool.simulation.start(0);
            let _finish = Finish(&pool);
            lead(&pool)
        })
    }

    #[inline(always)]
    pub fn has_helpers(&self) -> bool {
        !self.offers.is_empty()
    }

    #[inline(always)]
    pub fn helpers(&self) -> usize {
        self.offers.len().saturating_sub(1)
    }

    #[inline(always)]
    pub fn cutoffs(&self) -> u64 {
        self.cutoffs.load(std::sync::atomic::Ordering::Acquire)
    }

    pub fn announce_cutoff(&self) {
        self.cutoffs.fetch_add(1, SeqCst);
    }

    pub fn offer(&self, thread: usize, split: &Arc<SplitPoint>) {
        lock(&self.offers[thread]).push(Arc::clone(split));
        self.wake_idle();
    }

    /// Tells the idle threads that there is a new offer, or that what they wait for may be done.
    fn wake_idle(&self) {
        if self.idle.load(SeqCst) > 0 {
            self.events.fetch_add(1, SeqCst);
            #[cfg(feature = "simulate")]
            self.simulation.wake_idle();
            if *lock(&self.sleepers) > 0 {
                self.wakeup.notify_all();
            }
        }
    }

    /// Sleeps until the count of events is no longer `seen`.
    fn sleep(&self, seen: u64) {
        let mut sleepers = lock(&self.sleepers);
        *sleepers += 1;
        let woken = (self.wakeup).wait_while(sleepers, |_| self.events.load(SeqCst) == seen);
        *woken.unwrap_or_else(PoisonError::into_inner) -= 1;
    }

    /// Withdraws the thread's last offer. No more helpers can join it after this.
    pub fn withdraw(&self, thread: usize) {
        lock(&self.offers[thread]).pop();
    }

    /// Waits for a split point to help at. A thread that is `waiting` at one of its own joins only
    /// those below it, and gets `None` once its helpers are done. Any other thread gets `None` when
    /// the iteration is over.
    pub fn next_job(&self, waiting: Option<&SplitPoint>) -> Option<Membership<'_>> {
        let done =
            || waiting.map_or_else(|| self.finished.load(SeqCst), SplitPoint::has_no_helpers);
        if done() {
            return None;
        }
        self.idle.fetch_add(1, SeqCst);
        let (mut seen, mut attempts) = (None, 0);
        let job = loop {
            let events = self.events.load(SeqCst);
            if seen.replace(events) != Some(events)
                && let Some(seat) = self.join_best(waiting)
            {
                break Some(seat);
            }
            if done() {
                break None;
            }
            #[cfg(feature = "simulate")]
            self.simulation.idle();
            attempts += 1;
            if attempts <= SPINS {
                std::hint::spin_loop();
            } else if attempts <= SPINS + YIELDS {
                std::thread::yield_now();
            } else {
                self.sleep(events);
            }
        };
        self.idle.fetch_sub(1, SeqCst);
        job
    }

    fn join_best(&self, below: Option<&SplitPoint>) -> Option<Membership<'_>> {
        let priority = |split: &SplitPoint| {
            let allowed = below.is_none_or(|below| split.is_below(below));
            split.priority().filter(|_| allowed)
        };
        loop {
            let best_of = |offers: &Mutex<Vec<Arc<SplitPoint>>>| {
                lock(offers)
                    .iter()
                    .filter_map(|split| priority(split))
                    .max()
            };
            let rated = (self.offers.iter()).filter_map(|it| Some((best_of(it)?, it)));
            let (_, offers) = rated.max_by_key(|&(priority, _)| priority)?;
            // A thread joins under the lock, so it cannot join after the offer has been withdrawn.
            let offers = lock(offers);
            let rated = (offers.iter()).filter_map(|split| Some((priority(split)?, split)));
            if let Some((_, split)) = rated.max_by_key(|&(priority, _)| priority) {
                split.helpers.fetch_add(1, Relaxed);
                let split = Arc::clone(split);
                return Some(Membership { split, pool: self });
            }
        }
    }
}

/// Counts a helper as working at a split point, until this is dropped.
pub(crate) struct Membership<'a> {
    pub split: Arc<SplitPoint>,
    pool: &'a ThreadPool,
}

impl Drop for Membership<'_> {
    fn drop(&mut self) {
        if self.split.helpers.fetch_sub(1, SeqCst) == 1 {
            self.pool.wake_idle();
        }
    }
}

/// Locks a mutex and ignores poisoning. The data is plain values, which a panic cannot leave half
/// written. The search does not use `parking_lot`, whose global list of sleeping threads would be
/// wrong in a child of `fork`, and Python programs fork while an engine's helpers sleep.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
