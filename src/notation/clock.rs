//! Clocks and times, as records hold them.

use std::time::Duration;

/// The longest time, a year. A longer one is cut to this, so that it can always be added to the
/// present.
pub(crate) const MAX_TIME: Duration = Duration::from_secs(365 * 24 * 3600);

/// A side's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TimeControl {
    pub main: Duration,
    pub increment: Duration,
    /// What the Generic Game Server gives a side that has used up its main time.
    pub grace: Duration,
}

impl TimeControl {
    /// Reads the main time, the increment and the grace time, of which the last two are optional.
    /// GUIs write an untimed game with a main time of zero.
    pub fn from_parts<'a>(parts: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut parts = parts.map(parse_time);
        Some(Self {
            main: parts.next()?.filter(|main| !main.is_zero())?,
            increment: parts.next().flatten().unwrap_or_default(),
            grace: parts.next().flatten().unwrap_or_default(),
        })
    }

    /// `SECONDS[+INCREMENT[+GRACE]]`, the first two as in PGN.
    pub(super) fn parse(text: &str) -> Option<Self> {
        Self::from_parts(text.split('+'))
    }

    pub(super) fn spelled(self) -> String {
        let [main, increment, grace] = [self.main, self.increment, self.grace].map(seconds);
        match (self.increment.is_zero(), self.grace.is_zero()) {
            (_, false) => format!("{main}+{increment}+{grace}"),
            (false, true) => format!("{main}+{increment}"),
            (true, true) => main.to_string(),
        }
    }

    /// Formats the clocks as `[common, black, white]`: only the first if both sides have the same
    /// clock, and otherwise only the other two.
    pub(super) fn spelled_for_both([black, white]: [Option<Self>; 2]) -> [Option<String>; 3] {
        let clocks = if black == white {
            [black, None, None]
        } else {
            [None, black, white]
        };
        clocks.map(|clock| clock.map(Self::spelled))
    }

    /// Accounts for one move, whose time may be unknown.
    pub fn spend(&mut self, time: Option<Duration>) {
        if let Some(time) = time {
            self.main = self
                .main
                .saturating_sub(time)
                .saturating_add(self.increment);
        }
    }
}

/// Parses `[[HOURS:]MINUTES:]SECONDS`, and ignores any options after a comma.
pub(crate) fn parse_time(text: &str) -> Option<Duration> {
    let mut parts = text.split(',').next()?.split(':');
    let add = |total: f64, part: &str| Some(total * 60.0 + part.trim().parse::<f64>().ok()?);
    from_seconds(parts.try_fold(0.0, add)?)
}

/// Rounds to the microsecond, so that a time reads back as it was written.
pub(super) fn from_seconds(seconds: f64) -> Option<Duration> {
    (seconds >= 0.0).then(|| Duration::from_micros((seconds * 1e6).round() as u64).min(MAX_TIME))
}

pub(super) fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}
