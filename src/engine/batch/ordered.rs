//! Runs jobs on several threads, and delivers their results in order on the calling thread.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
// `parking_lot` keeps its waiting threads in a global table, which a forked child would inherit.
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use crate::search::{HAS_THREADS, Stop};

/// How far each thread may run ahead of the oldest unfinished job. This bounds the memory.
const JOBS_AHEAD: usize = 512;
/// How often the calling thread asks whether to stop while it has no result to deliver.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long results may gather. Waking the calling thread for each one would cost more than a
/// short job does.
const GATHER_TIME: Duration = Duration::from_millis(2);

/// Stops the run if its thread panics, since the other threads would wait for it for ever.
struct StopOnPanic<'a>(&'a Stop);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.stop();
        }
    }
}

/// Calls `work` with a thread's number, which is below `threads`, and each job. One thread at a
/// time waits for the next job, and that holds up no result.
///
/// Once the run is stopped, which a failure of `deliver` does too, no more results are delivered.
pub(super) fn map_in_order<Job, Output: Send, E>(
    threads: usize,
    stop: &Stop,
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(usize, Job) -> Output + Sync,
    mut deliver: impl FnMut(Output) -> Result<(), E>,
) -> Result<(), E> {
    let threads = threads.min(jobs.size_hint().1.unwrap_or(usize::MAX));
    let jobs = Mutex::new(jobs.fuse());
    let (taken, delivered) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let next_result = |thread: usize| {
        let mut jobs = jobs.lock().ok()?;
        while !stop.is_stopped()
            && taken.load(Relaxed) > delivered.load(Relaxed) + threads * JOBS_AHEAD
        {
            thread::sleep(GATHER_TIME);
        }
        let job = (!stop.is_stopped()).then(|| jobs.next())??;
        let index = taken.fetch_add(1, Relaxed);
        drop(jobs);
        let output = work(thread, job);
        // A job that was stopped may have been cut short.
        (!stop.is_stopped()).then_some((index, output))
    };
    let mut deliver = |output| {
        deliver(output).inspect_err(|_| stop.stop())?;
        delivered.fetch_add(1, Relaxed);
        Ok(())
    };
    if threads > 1 && HAS_THREADS {
        thread::scope(|scope| {
            let _guard = StopOnPanic(stop);
            let (sender, results) = mpsc::channel();
            for (number, sender) in vec![sender; threads].into_iter().enumerate() {
                let (next_result, caller) = (&next_result, thread::current());
                let work_through = move || {
                    let _guard = StopOnPanic(stop);
                    while next_result(number).is_some_and(|it| sender.send(it).is_ok()) {}
                    drop(sender);
                    caller.unpark();
                };
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, work_through) {
                    log::warn!("working on fewer threads: {error}");
                }
            }
            let mut early = BTreeMap::new();
            while !stop.is_stopped() {
                match results.recv_timeout(POLL_INTERVAL) {
                    Ok(first) => early.extend([first].into_iter().chain(results.try_iter())),
                    Err(RecvTimeoutError::Timeout) => continue,
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                while let Some(output) = early.remove(&delivered.load(Relaxed)) {
                    deliver(output)?;
                }
                if taken.load(Relaxed) > delivered.load(Relaxed) {
                    thread::park_timeout(GATHER_TIME);
                }
            }
            Ok(())
        })?;
    }
    // Jobs are left only if one thread is to do them all, or if the system refused every thread.
    std::iter::from_fn(|| next_result(0)).try_for_each(|(_, output)| deliver(output))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::random::derive_seed;

    #[test]
    fn results_come_in_order_and_the_threads_never_run_far_ahead() {
        for threads in 1..=5 {
            let (read, mut next) = (AtomicUsize::new(0), 0);
            let jobs = (0..20_000).inspect(|_| _ = read.fetch_add(1, Relaxed));
            let work = |_, job: usize| {
                if derive_seed(threads as u64, job as u64).is_multiple_of(4000) {
                    thread::sleep(Duration::from_millis(20));
                }
                job
            };
            let run = map_in_order(threads, &Stop::default(), jobs, work, |job| {
                assert_eq!(job, next);
                assert!(read.load(Relaxed) <= job + 1 + threads * JOBS_AHEAD);
                next += 1;
                Ok::<_, ()>(())
            });
            assert_eq!((run, next), (Ok(()), 20_000));
        }
    }

    #[test]
    fn a_failure_or_a_panic_ends_an_endless_run() {
        for threads in [1, 3] {
            let fail = |job| if job < 7 { Ok(()) } else { Err(job) };
            let run = map_in_order(threads, &Stop::default(), 0.., |_, job| job, fail);
            assert_eq!(run, Err(7));
            let work = |_, job| assert_ne!(job, 7);
            let run = || map_in_order(threads, &Stop::default(), 0.., work, Ok::<_, ()>);
            assert!(std::panic::catch_unwind(run).is_err());
        }
    }
}
