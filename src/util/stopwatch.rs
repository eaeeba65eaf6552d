//! Measures time, less any during which this process was suspended.

use std::time::{Duration, Instant};

/// The most that is counted between two readings. It is well under the default margin of a clock.
const MAX_STEP: Duration = Duration::from_millis(50);

/// It must be read at least every 20 ms. A much longer gap then means that the reader could not
/// run, as after Ctrl-Z, in a paused virtual machine, or in a closed laptop.
pub(crate) struct Stopwatch {
    last_reading: Instant,
    counted: Duration,
    /// The time that it has left out.
    pub suspended: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self {
            last_reading: Instant::now(),
            counted: Duration::ZERO,
            suspended: Duration::ZERO,
        }
    }

    /// The time since the start.
    pub fn read(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_reading, now);
        self.counted += gap.min(MAX_STEP);
        self.suspended += gap.saturating_sub(MAX_STEP);
        self.counted
    }
}
