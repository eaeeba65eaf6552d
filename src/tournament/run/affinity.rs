//! Pins each worker to its own cores. Threads and processes inherit them from the worker's thread.

pub(super) struct Cores {
    /// The cores that this process may use, with those that share no physical core first. It is
    /// `None` without `--affinity`, and empty where the system cannot pin a thread.
    available: Option<Vec<usize>>,
    per_worker: usize,
}

impl Cores {
    pub fn new(pins: bool, per_worker: usize) -> Self {
        let mut available = pins.then(system::allowed);
        if let Some(cores) = &mut available {
            cores.sort_by_key(|&core| system::is_hyperthread(core));
        }
        Self {
            available,
            per_worker,
        }
    }

    /// Why `--affinity` cannot do what it is for.
    pub fn warning(&self, workers: usize) -> Option<String> {
        let wanted = workers * self.per_worker;
        match self.available.as_ref()?.len() {
            0 => Some("--affinity works only on Linux, and has no effect here".into()),
            cores => (cores < wanted).then(|| {
                format!("--affinity needs {wanted} cores and has {cores}, so workers share them")
            }),
        }
    }

    /// Pins this thread to a worker's cores. If there are too few, workers share them.
    pub fn pin(&self, worker: usize) {
        if let Some(cores) = &self.available {
            let from_own = cores.iter().copied().cycle().skip(worker * self.per_worker);
            system::set_affinity(from_own.take(self.per_worker));
        }
    }

    pub fn unpin(&self) {
        if let Some(cores) = &self.available {
            system::set_affinity(cores.iter().copied());
        }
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
