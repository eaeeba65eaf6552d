//! How many games and engines run at once, within the cores and the system's limits.

use std::num::NonZero;
use std::thread;

use super::options::RunOptions;
use crate::tournament::config::entrant::Entrant;
use crate::util::system::{max_open_files, max_processes};

pub(crate) const MAX_WORKERS: usize = 1024;
/// The files that are kept for the folder, the live page and its viewers.
const RESERVED_FILES: usize = 64;
/// An engine's three pipes, its guard's pipe and its log.
const FILES_PER_ENGINE: usize = 5;
/// What a worker has open besides, while it starts an engine.
const FILES_PER_WORKER: usize = 6;
/// The engine, its guard, and room for their threads and for the user's other programs.
const PROCESSES_PER_ENGINE: usize = 8;

pub(super) struct Capacity {
    pub workers: usize,
    pub cores_per_worker: usize,
    /// The most external engines that are alive at once.
    pub engines: usize,
    /// Why the concurrency is not what was asked for, or is unfair.
    pub warning: Option<String>,
}

impl Capacity {
    /// `max_games` is the most games that the run could use at once.
    pub fn new(entrants: &[Entrant], options: &RunOptions, max_games: u64) -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let cores_per_worker = entrants.iter().map(Entrant::cores).fold(1, usize::max);
        let filling = (cores / cores_per_worker).max(1);
        let wanted = options.concurrency.unwrap_or(filling).clamp(1, MAX_WORKERS);
        let wanted = max_games.min(wanted as u64) as usize;

        let externals = entrants.iter().filter(|it| it.is_external()).count();
        let files = max_open_files() - RESERVED_FILES.min(max_open_files() / 4);
        let processes = max_processes() / PROCESSES_PER_ENGINE;
        let allowed = (files / (2 * FILES_PER_ENGINE + FILES_PER_WORKER)).min(processes / 2);
        let workers = match externals {
            0 => wanted,
            _ => wanted.min(allowed.max(1)),
        };
        let by_files = files.saturating_sub(workers * FILES_PER_WORKER) / FILES_PER_ENGINE;
        // Beyond this many, idle engines would take memory and save few starts.
        let useful = 2 * externals + 4 * workers;

        let is_timed = entrants.iter().any(|it| it.limits.is_timed());
        let warning = if workers < wanted {
            Some(format!(
                "the limits on open files and processes (ulimit -n and -u) allow a concurrency of {workers}, not {wanted}"
            ))
        } else {
            (is_timed && workers > filling).then(|| {
                format!(
                    "{workers} games share {cores} cores, so the players get less out of their time and may lose on it; lower --concurrency"
                )
            })
        };
        Self {
            workers,
            cores_per_worker,
            engines: by_files.min(processes).min(useful),
            warning,
        }
    }
}
