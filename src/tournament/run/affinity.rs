//! Pins each worker to its own cores. Threads and processes inherit them from the worker's thread.

/// The cores that this process may use, with those that share no physical core first.
pub(crate) struct Cores(Vec<usize>);

impl Cores {
    /// The list is empty where the system cannot pin a thread.
    pub fn available() -> Self {
        let mut cores = system::allowed();
        cores.sort_by_key(|&core| system::is_hyperthread(core));
        Self(cores)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Pins this thread to a worker's cores. If there are too few, workers share them.
    pub fn pin(&self, worker: usize, cores_per_worker: usize) {
        system::set_affinity(
            self.0
                .iter()
                .copied()
                .cycle()
                .skip(worker * cores_per_worker)
                .take(cores_per_worker),
        );
    }

    pub fn unpin(&self) {
        system::set_affinity(self.0.iter().copied());
    }
}

#[cfg(target_os = "linux")]
mod system {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    pub fn allowed() -> Vec<usize> {
        let set = sched_getaffinity(None).unwrap_or_default();
        (0..CpuSet::MAX_CPU)
            .filter(|&core| set.is_set(core))
            .collect()
    }

    pub fn is_hyperthread(core: usize) -> bool {
        let path = format!("/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list");
        let siblings = std::fs::read_to_string(path).unwrap_or_default();
        let first = siblings
            .split([',', '-', '\n'])
            .next()
            .and_then(|it| it.parse().ok());
        first.is_some_and(|first: usize| first != core)
    }

    pub fn set_affinity(cores: impl Iterator<Item = usize>) {
        let mut set = CpuSet::new();
        cores.for_each(|core| set.set(core));
        if let Err(error) = sched_setaffinity(None, &set) {
            log::warn!("cannot pin a thread: {error}");
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub fn allowed() -> Vec<usize> {
        Vec::new()
    }

    pub fn is_hyperthread(_: usize) -> bool {
        false
    }

    pub fn set_affinity(_: impl Iterator<Item = usize>) {}
}
