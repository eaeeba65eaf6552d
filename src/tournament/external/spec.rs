//! A PLAYER as the user writes it: a level, or a dialect and a command.

use std::fmt;
use std::str::FromStr;

use super::clients::{self, Client};
use crate::engine::Level;
use crate::util::system::command_line;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PlayerSpec {
    Level(Level),
    Engine(EngineCommand),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EngineCommand {
    pub protocol: Protocol,
    pub program: String,
    pub arguments: Vec<String>,
    written: String,
}

/// The dialects in which an engine can be made to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    Gtp,
    Nboard,
    Native,
    Ugi,
}

impl EngineCommand {
    pub(super) fn client(&self) -> Box<dyn Client> {
        // Edax, Egaroucid and GRhino agree on these flags.
        let names_level =
            |word: &String| matches!(word.split('=').next(), Some("-l" | "-level" | "--level"));
        let has_level = self.arguments.iter().any(names_level);
        match self.protocol {
            Protocol::Gtp => Box::new(clients::gtp::GtpClient::new(has_level)),
            Protocol::Nboard => Box::new(clients::nboard::NboardClient::new(has_level)),
            Protocol::Native => Box::<clients::native::NativeClient>::default(),
            Protocol::Ugi => Box::<clients::ugi::UgiClient>::default(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum SpecError {
    #[error("{0}, nor gtp:COMMAND, nboard:COMMAND, ugi:COMMAND or native:COMMAND")]
    Unknown(crate::board::ParseError),
    #[error("{0:?} has a quote that is never closed")]
    Quote(String),
    #[error("{0:?} names no command")]
    Empty(String),
}

impl FromStr for PlayerSpec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let text = text.trim();
        let (prefix, command) = text.split_once(':').unwrap_or_default();
        let protocol = match prefix.trim().to_ascii_lowercase().as_str() {
            "gtp" => Protocol::Gtp,
            "nboard" => Protocol::Nboard,
            "native" => Protocol::Native,
            "ugi" => Protocol::Ugi,
            _ => return text.parse().map(Self::Level).map_err(SpecError::Unknown),
        };
        let words = command_line::split(command).ok_or_else(|| SpecError::Quote(text.into()))?;
        let mut words = words.into_iter();
        Ok(Self::Engine(EngineCommand {
            protocol,
            program: words.next().ok_or_else(|| SpecError::Empty(text.into()))?,
            arguments: words.collect(),
            written: text.to_owned(),
        }))
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level(level) => level.fmt(f),
            Self::Engine(command) => command.fmt(f),
        }
    }
}

impl fmt::Display for EngineCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.written)
    }
}
