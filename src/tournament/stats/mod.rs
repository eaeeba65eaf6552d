//! The formulas behind a summary. `docs/reference/statistics.md` states them.

pub(crate) mod claim;
mod elo;
mod histogram;
pub(crate) mod pairing;
mod ratings;
mod sprt;
pub(crate) mod summary;

pub(crate) use self::elo::{Pentanomial, elo, expected_score};
pub(crate) use self::histogram::{Histogram, wilson_interval};
#[cfg(feature = "cli")]
pub(crate) use self::ratings::player_groups;
pub(crate) use self::ratings::{HeadToHead, connect_players, ratings};
pub use self::sprt::Decision;
pub(crate) use self::sprt::{Sprt, SprtModel};

/// A normal variable lies within this many standard deviations of its mean 95 times in 100.
const Z_95: f64 = 1.959_963_984_540_054;

/// The 95% interval of an estimate with this standard error.
fn interval(estimate: f64, error: f64) -> [f64; 2] {
    [estimate - Z_95 * error, estimate + Z_95 * error]
}

#[cfg(test)]
#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}
