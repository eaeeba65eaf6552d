//! A PLAYER as the user writes it: a level, or a dialect and a command.

use std::fmt;
use std::str::FromStr;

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

impl EngineCommand {
    pub fn words(&self) -> Vec<String> {
        [&self.program]
            .into_iter()
            .chain(&self.arguments)
            .cloned()
            .collect()
    }
}

/// The dialects in which an engine can be made to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    Bot,
    Gtp,
    Nboard,
    Native,
    Ugi,
}

/// The program that runs a script with this name, if it is in a language that we know.
pub(crate) fn interpreter_for(file: &str) -> Option<&'static str> {
    match file.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "py" if cfg!(windows) => Some("python"),
        "py" => Some("python3"),
        "js" | "mjs" | "cjs" => Some("node"),
        _ => None,
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum SpecError {
    #[error("{0}, nor bot:COMMAND, gtp:COMMAND, nboard:COMMAND, ugi:COMMAND or native:COMMAND")]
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
            "bot" => Protocol::Bot,
            "gtp" => Protocol::Gtp,
            "nboard" => Protocol::Nboard,
            "native" => Protocol::Native,
            "ugi" => Protocol::Ugi,
            _ => return text.parse().map(Self::Level).map_err(SpecError::Unknown),
        };
        let words = command_line::split(command).ok_or_else(|| SpecError::Quote(text.into()))?;
        let interpreter = words.first().and_then(|program| interpreter_for(program));
        let interpreter = interpreter.filter(|_| protocol == Protocol::Bot);
        let mut words = interpreter.map(str::to_owned).into_iter().chain(words);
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
