//! Times and time controls, as users write them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::board::ParseError;
use crate::search::Clock;

/// The longest time that can be asked for anywhere, in seconds: about eleven days.
const MAX_SECONDS: f64 = 1e6;

/// A time of at least a millisecond, written in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seconds(pub Duration);

/// A Fischer clock, written `SECONDS[+INCREMENT]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeControl(pub Clock);

fn parse_seconds(text: &str, min: f64) -> Option<Duration> {
    let seconds = text.trim().parse().ok()?;
    ((min..=MAX_SECONDS).contains(&seconds)).then(|| Duration::from_secs_f64(f64::abs(seconds)))
}

impl FromStr for Seconds {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let time = parse_seconds(text, 0.001).map(Self);
        time.ok_or_else(|| ParseError::new(text, "a number of seconds from 0.001 to 1000000"))
    }
}

impl FromStr for TimeControl {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (main, increment) = text.split_once('+').unwrap_or((text, "0"));
        let times = parse_seconds(main, 0.001).zip(parse_seconds(increment, 0.0));
        let expected = "SECONDS or SECONDS+INCREMENT, such as 10+0.1, with SECONDS above 0";
        let (main, increment) = times.ok_or_else(|| ParseError::new(text, expected))?;
        Ok(Self(Clock::new(main, increment)))
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [main, increment] = [self.0.remaining, self.0.increment].map(|time| time.as_secs_f64());
        write!(f, "{main}+{increment}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_control_is_seconds_with_an_optional_increment() {
        let read = |text: &str| text.parse::<TimeControl>().ok().map(|tc| tc.to_string());
        assert_eq!(read("10").as_deref(), Some("10+0"));
        assert_eq!(read(" 1.5 + 0.01").as_deref(), Some("1.5+0.01"));
        for invalid in ["", "0", "-1", "1+", "1+-1", "nan", "inf", "1e99", "40/60"] {
            assert_eq!(read(invalid), None, "{invalid}");
        }
    }
}
