use std::fmt;
use std::str::FromStr;

use super::inbox::Urgency;
use super::{cassio, gtp, native, nboard, ugi};
use crate::board::ParseError;

/// A protocol in which a GUI or a script talks to an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// This project's own, described in `protocol.md`.
    Native,
    /// The Go Text Protocol, version 2, as Quarry and GoGui use it for Othello.
    Gtp,
    /// The NBoard protocol, version 2.
    Nboard,
    /// The engine protocol of the Cassio GUI, as Edax serves it.
    Cassio,
    /// The Universal Game Interface, as cutegames speaks it.
    Ugi,
}

impl Dialect {
    /// The dialect to which a session's first command belongs. What could be either is native.
    pub(super) fn detect(line: &str) -> Self {
        if nboard::command::opens_session(line) {
            Self::Nboard
        } else if cassio::command::opens_session(line) {
            Self::Cassio
        } else if ugi::command::opens_session(line) {
            Self::Ugi
        } else if gtp::command::opens_session(line) {
            Self::Gtp
        } else {
            Self::Native
        }
    }

    pub(super) fn urgency(self, line: &str) -> Urgency {
        match self {
            Self::Native => native::command::urgency(line),
            Self::Gtp => gtp::command::urgency(line),
            Self::Nboard => nboard::command::urgency(line),
            Self::Cassio => cassio::command::urgency(line),
            Self::Ugi => ugi::command::urgency(line),
        }
    }
}

/// The name of the protocol that a first command opens, if it is one that we do not speak.
pub(super) fn foreign_protocol(line: &str) -> Option<&'static str> {
    match split_word(line).0.as_str() {
        "uci" => Some("UCI"),
        "usi" => Some("USI"),
        "xboard" => Some("xboard"),
        _ => None,
    }
}

/// A line's first word in lower case, and the rest of it, trimmed.
pub(super) fn split_word(line: &str) -> (String, &str) {
    let line = line.trim();
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_lowercase(), rest.trim_start())
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Native => "native",
            Self::Gtp => "gtp",
            Self::Nboard => "nboard",
            Self::Cassio => "cassio",
            Self::Ugi => "ugi",
        })
    }
}

impl FromStr for Dialect {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        [
            Self::Native,
            Self::Gtp,
            Self::Nboard,
            Self::Cassio,
            Self::Ugi,
        ]
        .into_iter()
        .find(|dialect| dialect.to_string().eq_ignore_ascii_case(text))
        .ok_or_else(|| ParseError::new(text, "a protocol (native, gtp, nboard, cassio or ugi)"))
    }
}
