//! Simulates a core for each thread, so that scaling can be measured on any machine.
//!
//! This is a discrete-event simulation whose unit of time is the node. Each thread has a clock, and
//! only the thread whose clock is furthest behind runs. A search then counts the time that has
//! passed in place of its nodes, and gives the same count on every run. That shows idle threads and
//! wasted work, but not contention for locks or memory, so real cores do worse.

use parking_lot::{Condvar, Mutex, MutexGuard};

/// The time that an idle thread takes to notice new work, which stands for some five microseconds.
const WAKING: u64 = 50;
/// The time that it takes to tell the idle threads of it.
const SIGNALLING: u64 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Core {
    /// It can run, and its clock shows this time.
    At(u64),
    Idle,
    Finished,
}

#[derive(Default)]
struct State {
    cores: Vec<Core>,
    running: usize,
    now: u64,
    /// How much of `now` has been passed on to the search.
    reported: u64,
}

/// The cores of one iteration. With the default, which has none, time is the same as nodes.
#[derive(Default)]
pub(crate) struct Simulation {
    state: Mutex<State>,
    turns: Vec<Condvar>,
}

impl Simulation {
    pub fn new(threads: usize) -> Self {
        Self {
            state: Mutex::new(State {
                cores: vec![Core::At(0); threads],
                ..State::default()
            }),
            turns: (0..threads).map(|_| Condvar::new()).collect(),
        }
    }

    /// Waits for the thread's first turn. It has its core until the result is dropped.
    pub fn start(&self, thread: usize) -> impl Drop {
        struct Finish<'a>(&'a Simulation);

        impl Drop for Finish<'_> {
            fn drop(&mut self) {
                self.0.hand_over(&mut self.0.state.lock(), Core::Finished);
            }
        }

        self.turns[thread].wait_while(&mut self.state.lock(), |state| state.running != thread);
        Finish(self)
    }

    /// Advances the running thread's clock, and lets the others catch up. Returns the time that has
    /// passed since any thread last called this.
    pub fn spend(&self, nodes: u64) -> u64 {
        if self.turns.is_empty() {
            return nodes;
        }
        let mut state = self.state.lock();
        let later = Core::At(state.now + nodes);
        self.hand_over(&mut state, later);
        let now = state.now;
        now - std::mem::replace(&mut state.reported, now)
    }

    /// Pauses the running thread until another calls [`Self::wake_idle`].
    pub fn idle(&self) {
        self.hand_over(&mut self.state.lock(), Core::Idle);
    }

    pub fn wake_idle(&self) {
        let mut state = self.state.lock();
        let now = state.now;
        for core in state.cores.iter_mut().filter(|core| **core == Core::Idle) {
            *core = Core::At(now + WAKING);
        }
        self.hand_over(&mut state, Core::At(now + SIGNALLING));
    }

    /// Gives the running thread's `core` a new state, and returns when it is that thread's turn again.
    fn hand_over(&self, state: &mut MutexGuard<State>, core: Core) {
        let thread = state.running;
        state.cores[thread] = core;
        let ready = (state.cores.iter().enumerate()).filter_map(|(index, core)| match core {
            Core::At(time) => Some((*time, index)),
            Core::Idle | Core::Finished => None,
        });
        if let Some(next) = ready.min() {
            (state.now, state.running) = next;
            self.turns[state.running].notify_one();
        }
        if core != Core::Finished {
            self.turns[thread].wait_while(state, |state| state.running != thread);
        }
    }
}
