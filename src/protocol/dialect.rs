use std::str::FromStr;

use crate::board::ParseError;

/// A protocol in which a GUI or a script talks to an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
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
    /// Edax's plain console. It speaks first, so it is never detected. Its commands that name
    /// a file work only in the `reversi` binary.
    Edax,
}

impl FromStr for Dialect {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let all = [
            Self::Native,
            Self::Gtp,
            Self::Nboard,
            Self::Cassio,
            Self::Ugi,
            Self::Edax,
        ];
        all.into_iter()
            .find(|dialect| dialect.to_string().eq_ignore_ascii_case(text))
            .ok_or_else(|| {
                ParseError::new(
                    text,
                    "a protocol (native, gtp, nboard, cassio, ugi or edax)",
                )
            })
    }
}
