//! Decides when a search must end: its share of the clock, its nodes and its stop signal.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use crate::board::Position;
use crate::search::{Clock, Limits, Stop, Tuning};
use crate::util::time::Instant;

/// Time that is left on the clock for delays outside the search, such as pipes, a GUI or a busy
/// machine.
const RESERVE: Duration = Duration::from_millis(200);
/// The most that is kept back from a time per move, for the same reason.
const MOVETIME_RESERVE: Duration = Duration::from_millis(20);
/// How much new memory the search may touch for each microsecond of its time. A virtual machine
/// hands out fresh pages at least twenty times as fast.
const BYTES_PER_MICROSECOND: u64 = 100;

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Budget {
    /// No new iteration is begun after this, unless the search is unstable.
    soft: Duration,
    /// The search is cut off here.
    hard: Duration,
}

impl Budget {
    const UNLIMITED: Self = Self::up_to(Duration::MAX);

    const fn up_to(time: Duration) -> Self {
        Self {
            soft: Duration::MAX,
            hard: time,
        }
    }

    fn for_movetime(time: Duration) -> Self {
        Self::up_to(time - (time / 20).min(MOVETIME_RESERVE))
    }

    fn for_clock(clock: Clock, empties: u32, tuning: &Tuning) -> Self {
        let usable = clock
            .remaining
            .saturating_sub(RESERVE)
            .max(clock.remaining / 20);
        let thinking_moves = empties.saturating_sub(tuning.clock_solved() as u32) / 2 + 2;
        let moves = thinking_moves
            .min(clock.moves_to_go.unwrap_or(u32::MAX))
            .max(1);
        let share = (usable / moves).saturating_add(clock.increment);
        let percent = |percent: i32| (share / 100).saturating_mul(percent as u32);
        // A depth takes about as long as all those before it, so the mean comes out near `share`.
        let hard = percent(tuning.clock_hard()).min(usable / 3 * 2);
        Self {
            soft: percent(tuning.clock_soft()).min(hard),
            hard,
        }
    }

    fn tighter(self, other: Self) -> Self {
        Self {
            soft: self.soft.min(other.soft),
            hard: self.hard.min(other.hard),
        }
    }
}

/// The limits of one search, shared by its threads.
pub(crate) struct SearchControl {
    started: Instant,
    budget: Budget,
    node_limit: u64,
    stop: Stop,
    nodes: Arc<AtomicU64>,
    ended: AtomicBool,
}

impl SearchControl {
    pub fn new(limits: &Limits, position: Position, tuning: &Tuning) -> Self {
        let clock = limits.clocks.map(|clocks| clocks.of(position.turn()));
        let by_clock =
            clock.map(|clock| Budget::for_clock(clock, position.discs().empties(), tuning));
        let budgets = [by_clock, limits.movetime.map(Budget::for_movetime)];
        Self {
            started: Instant::now(),
            budget: budgets
                .into_iter()
                .flatten()
                .fold(Budget::UNLIMITED, Budget::tighter),
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            stop: limits.stop.clone(),
            nodes: limits.counter.clone().unwrap_or_default(),
            ended: AtomicBool::new(false),
        }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn count(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    /// Whether a [`check`](Self::check) has found that the search must end.
    pub fn has_ended(&self) -> bool {
        self.ended.load(Relaxed)
    }

    /// Whether the search must end now. Once it says so, it always does.
    pub fn check(&self) -> bool {
        if self.stop.is_stopped()
            || self.nodes() >= self.node_limit
            || self.is_past(self.budget.hard)
        {
            self.ended.store(true, Relaxed);
        }
        self.has_ended()
    }

    /// Whether another iteration is worth beginning. On a clock, the move gets `percent` of its usual time.
    pub fn may_deepen(&self, percent: u32) -> bool {
        let soft = self.budget.soft.checked_mul(percent);
        !self.check() && !soft.is_some_and(|soft| self.is_past(soft / 100))
    }

    /// The most new memory that the search has time to touch, in bytes.
    pub fn affordable_bytes(&self) -> u64 {
        let micros = u64::try_from(self.budget.soft.min(self.budget.hard).as_micros());
        micros.map_or(u64::MAX, |micros| {
            micros.saturating_mul(BYTES_PER_MICROSECOND)
        })
    }

    fn is_past(&self, time: Duration) -> bool {
        time != Duration::MAX && self.started.elapsed() >= time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_game_of_worst_cases_leaves_time_on_the_clock() {
        for (millis, increment) in [
            (1, 0),
            (100, 0),
            (1000, 10),
            (1000, 5000),
            (u64::MAX, u64::MAX),
        ] {
            let mut clock = Clock::new(
                Duration::from_millis(millis),
                Duration::from_millis(increment),
            );
            for empties in (1..=60).rev() {
                let budget = Budget::for_clock(clock, empties, &Tuning::DEFAULT);
                assert!(
                    budget.soft <= budget.hard && budget.hard < clock.remaining,
                    "{clock:?}"
                );
                clock.remaining = (clock.remaining - budget.hard).saturating_add(clock.increment);
            }
        }
    }
}
