//! Searches many positions on all cores, for `solve`, `analyze`, books and the Python package.

mod ordered;

use std::num::NonZero;
use std::thread;

use parking_lot::{Mutex, MutexGuard};

use self::ordered::map_in_order;
use super::player::solves;
use super::{Engine, Level, Settings};
use crate::board::{Game, Position};
use crate::search::Stop;
use crate::util::memory::table_budget;

/// A solve may take all the threads from this many empty squares. A shorter one gains little, and
/// on one thread it always gives the same line of play.
const SHARED_EMPTIES: u32 = 21;
/// Such a solve keeps to one thread if this many jobs wait for each thread, since those keep the
/// other cores busy. The number doubles with each further empty square, as the solve's time does.
const BUSY_BACKLOG: usize = 4;

/// Engines of one level that work through a batch of jobs, and deliver the results in order.
///
/// Each search has one thread and starts from an empty table, so its result depends neither on the
/// threads nor on the other jobs. The exception is a long exact solve with too few jobs behind it
/// to fill the cores: it takes all the threads, which can change its choice among equal moves.
///
/// ```
/// use reversi::{Batch, Engine, Position, Score, Settings, Stop};
///
/// let ending: Position = "--XOOOOX-OOOOOX-XOXOOOX-XOOXXOXXOOOOXOX--OOXOXX---OXXXX---OOOOO- X".parse()?;
/// let (stop, mut scores) = (Stop::default(), Vec::new());
/// let jobs = [(ending, ()), (ending.play("a1".parse()?)?, ())];
/// let solve = |engine: &mut Engine, ()| engine.solve(&stop);
/// Batch::solver(Settings::default()).search(jobs, &stop, solve, |best| {
///     best.map(|best| scores.push(best.score))
/// })?;
/// assert_eq!(scores, [Some(Score::Exact(2)), Some(Score::Exact(-2))]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Batch {
    level: Level,
    settings: Settings,
    /// The mebibytes that the threads' tables may take together.
    memory: usize,
    may_share: bool,
    /// Each thread's engine, which is made when it is first needed and kept for the next batch.
    engines: Vec<Mutex<Option<Engine>>>,
}

/// A job as a thread receives it.
enum Task<Job, Output> {
    Search(Position, Job),
    /// All the threads have done it together.
    Done(Output),
}

impl Batch {
    /// Makes a runner with [`Settings::threads`] threads, each with a table of [`Settings::hash`].
    pub fn new(level: Level, settings: Settings) -> Self {
        let threads = settings.threads.clamp(1, Settings::MAX_THREADS);
        Self {
            level,
            settings,
            memory: table_budget(),
            may_share: true,
            engines: (0..threads).map(|_| Mutex::default()).collect(),
        }
    }

    /// Makes a runner for exact solves. Their scores do not depend on the size of a table, so the
    /// threads divide [`Settings::hash`] between them.
    pub fn solver(settings: Settings) -> Self {
        Self {
            memory: settings.hash.min(table_budget()),
            ..Self::new(Level::Max, settings)
        }
    }

    /// Keeps even a long solve on one thread, so that its move never depends on the threads.
    #[must_use]
    pub fn unshared(mut self) -> Self {
        self.may_share = false;
        self
    }

    /// One thread for each core. Unlike a single search, a batch gains from any number of them.
    pub fn default_threads() -> usize {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        cores.min(Settings::MAX_THREADS)
    }

    /// The mebibytes for a [`solver`](Self::solver) with this many threads. Solves are long, so
    /// they get more than an engine does by default.
    pub fn default_solver_hash(threads: usize) -> usize {
        threads.saturating_mul(32).clamp(512, Settings::MAX_HASH)
    }

    /// Calls `work` for each job, with an engine that stands at the job's position. `deliver` gets
    /// each result on the calling thread, as soon as all the earlier ones have been delivered.
    ///
    /// Jobs are read only a little ahead of the results, and the iterator may block. The lower
    /// bound of its `size_hint` is taken as the number of jobs that are waiting.
    ///
    /// Once `stop` is given, no more results are delivered. If `deliver` fails, `stop` is given and
    /// the error is returned. Pass `stop` to the searches too, so that they end at once.
    pub fn search<Job, Output: Send, E>(
        &self,
        jobs: impl IntoIterator<Item = (Position, Job), IntoIter: Send>,
        stop: &Stop,
        work: impl Fn(&mut Engine, Job) -> Output + Sync,
        deliver: impl FnMut(Output) -> Result<(), E>,
    ) -> Result<(), E> {
        let work_at = |engine: &mut Engine, position, job| {
            engine.set_game(Game::from_position(position));
            work(engine, job)
        };
        let mut shared_engine = None;
        // A shared solve runs inside the iterator, so that no thread can take another job meanwhile.
        let tasks = WithBacklog(jobs.into_iter()).map(|((position, job), backlog)| {
            if !self.should_share(position, backlog) {
                shared_engine = None;
                return Task::Search(position, job);
            }
            // This waits for the jobs that are running, and frees their tables.
            (0..self.engines.len()).for_each(|thread| *self.engine(thread) = None);
            let make = || Engine::new(self.level, self.settings.clone());
            Task::Done(work_at(
                shared_engine.get_or_insert_with(make),
                position,
                job,
            ))
        });
        let finish = |thread, task| match task {
            Task::Done(output) => output,
            Task::Search(position, job) => {
                let mut engine = self.engine(thread);
                work_at(
                    engine.get_or_insert_with(|| self.new_engine()),
                    position,
                    job,
                )
            }
        };
        map_in_order(self.engines.len(), stop, tasks, finish, deliver)
    }

    /// Runs jobs that need no engine on this many threads, under the rules of [`search`](Self::search).
    pub fn map<Job, Output: Send, E>(
        threads: usize,
        jobs: impl IntoIterator<Item = Job, IntoIter: Send>,
        stop: &Stop,
        work: impl Fn(Job) -> Output + Sync,
        deliver: impl FnMut(Output) -> Result<(), E>,
    ) -> Result<(), E> {
        let threads = threads.clamp(1, Settings::MAX_THREADS);
        map_in_order(threads, stop, jobs.into_iter(), |_, job| work(job), deliver)
    }

    fn should_share(&self, position: Position, backlog: usize) -> bool {
        let (threads, empties) = (self.engines.len(), position.discs().empties());
        self.may_share
            && threads > 1
            && empties >= SHARED_EMPTIES
            && solves(self.level, empties)
            && (backlog as u64 >> (empties - SHARED_EMPTIES)) < (BUSY_BACKLOG * threads) as u64
    }

    fn engine(&self, thread: usize) -> MutexGuard<'_, Option<Engine>> {
        self.engines[thread].lock()
    }

    fn new_engine(&self) -> Engine {
        let mut settings = self.settings.single_threaded();
        settings.hash = settings.hash.min(self.memory / self.engines.len());
        Engine::new(self.level, settings)
    }
}

/// Gives each item with the number of those that are known to follow it.
struct WithBacklog<I>(I);

impl<I: Iterator> Iterator for WithBacklog<I> {
    type Item = (I::Item, usize);

    fn next(&mut self) -> Option<Self::Item> {
        Some((self.0.next()?, self.0.size_hint().0))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}
