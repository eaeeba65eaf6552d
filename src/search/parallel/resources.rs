//! The helper threads and the tables, which are kept from one search to the next.

use std::sync::Mutex;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::thread_pool::HAS_THREADS;
use crate::board::kernel::has_memory_to_spare;
use crate::eval::ProbCutModel;
use crate::search::Tuning;
use crate::search::searcher::Local;
use crate::search::table::TableMemory;

pub(in crate::search) struct Resources {
    /// The helper threads. The caller's own thread is the main one.
    pub pool: Option<ThreadPool>,
    /// One for each thread.
    pub locals: Vec<Mutex<Local>>,
    pub table: TableMemory,
    /// The furthest `Goal::horizon` of the searches whose entries the table holds.
    pub horizon: Option<i32>,
}

impl Resources {
    /// Uses fewer threads and a smaller table if the system refuses what was asked for.
    pub fn new(threads: usize, hash: usize, model: ProbCutModel, tuning: &Tuning) -> Self {
        let pool = helpers(threads);
        Self {
            locals: locals(pool.as_ref(), model, tuning),
            pool,
            table: TableMemory::new(hash),
            horizon: None,
        }
    }
}

pub(crate) fn helpers(threads: usize) -> Option<ThreadPool> {
    /// The memory for a thread's stack and its own tables.
    const THREAD_BYTES: usize = 4 << 20;
    if !HAS_THREADS || threads <= 1 {
        return None;
    }
    if !has_memory_to_spare(threads * THREAD_BYTES) {
        log::warn!("searching on one thread, because memory is short");
        return None;
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads - 1).build();
    pool.inspect_err(|error| log::warn!("searching on one thread: {error}"))
        .ok()
}

pub(in crate::search) fn locals(
    pool: Option<&ThreadPool>,
    model: ProbCutModel,
    tuning: &Tuning,
) -> Vec<Mutex<Local>> {
    let helpers = pool.map_or(0, ThreadPool::current_num_threads);
    (0..=helpers)
        .map(|_| Mutex::new(Local::new(model, tuning)))
        .collect()
}
