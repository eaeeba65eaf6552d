use std::fmt;
use std::str::FromStr;

use super::parse_error::ParseError;

/// One of several parts of some work, written `I/N` with `I` from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    part: u64,
    parts: u64,
}

impl Shard {
    /// Whether the piece of work with this number is its own.
    pub fn holds(self, number: u64) -> bool {
        number % self.parts + 1 == self.part
    }
}

impl FromStr for Shard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let numbers = text.split_once('/').and_then(|(part, parts)| {
            let (part, parts) = (part.trim().parse().ok()?, parts.trim().parse().ok()?);
            (1..=parts).contains(&part).then_some(Self { part, parts })
        });
        numbers.ok_or_else(|| ParseError::new(text, "I/N with I from 1 to N, such as 2/8"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
    }
}
