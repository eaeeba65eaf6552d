//! Classifies a line on arrival: its dialect, and whether it can wait for its turn.

use super::io::{Urgency, split_word};
use super::{Dialect, cassio, gtp, native, nboard, ugi};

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
            Self::Edax => super::edax::command::urgency(line),
        }
    }

    /// Whether the engine writes something before the first command.
    pub(super) fn speaks_first(self) -> bool {
        self == Self::Edax
    }

    /// Whether this line leaves the dialect for another, as some commands of Edax's console do.
    pub(super) fn is_left_by(self, line: &str) -> bool {
        let name = split_word(line).0;
        self.speaks_first() && matches!(&*name, "nboard" | "engine-protocol" | "protocol_version")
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
