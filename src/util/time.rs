//! The time, also on bare WebAssembly, where only the host knows it.

use std::sync::OnceLock;
use std::time::Duration;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) use hosted::Instant;

static HOST_CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();

/// Gives searches a clock on `wasm32-unknown-unknown`, which has none. `now` tells the time since
/// any fixed moment, as JavaScript's `performance.now` does.
///
/// Without one, a search there reckons its time from its nodes, at eight million a second. Other
/// systems use their own clock, and only the first call counts.
pub fn set_clock(now: fn() -> Duration) {
    HOST_CLOCK.get_or_init(|| now);
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod hosted {
    use std::sync::atomic::{AtomicU64, Ordering};
    use std::time::Duration;

    /// A search looks at the time every 2,048 nodes.
    const MICROS_PER_READING: u64 = 256;

    #[derive(Clone, Copy)]
    pub(crate) struct Instant(Duration);

    impl Instant {
        pub fn now() -> Self {
            static ESTIMATED_MICROS: AtomicU64 = AtomicU64::new(0);
            let estimated = || {
                Duration::from_micros(
                    ESTIMATED_MICROS.fetch_add(MICROS_PER_READING, Ordering::Relaxed),
                )
            };
            Self(super::HOST_CLOCK.get().map_or_else(estimated, |now| now()))
        }

        pub fn elapsed(&self) -> Duration {
            Self::now().0.saturating_sub(self.0)
        }
    }
}
