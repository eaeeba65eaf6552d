//! How to start an engine, and why that can fail.

use std::path::PathBuf;
use std::process::Command;

use super::process::Process;
use super::spec::EngineCommand;
use super::timeouts::Timeouts;
use super::traffic::Traffic;
use crate::protocol::Transcript;
use crate::protocol::client::Pace;
use crate::search::Stop;

/// How to start an engine.
#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub command: EngineCommand,
    /// Its working folder, from which a relative path to the program is taken too.
    pub folder: Option<PathBuf>,
    /// Commands in its own dialect, sent after the greeting.
    pub setup: Vec<String>,
    pub timeouts: Timeouts,
    /// What its games will be played under, so that it can get ready before its clock starts.
    pub pace: Pace,
    /// Gets every line to and from it.
    pub log: Option<Transcript>,
}

impl Launch {
    pub fn new(command: EngineCommand) -> Self {
        Self {
            command,
            folder: None,
            setup: Vec::new(),
            timeouts: Timeouts::default(),
            pace: Pace::default(),
            log: None,
        }
    }

    pub(super) fn spawn(&self, stop: &Stop) -> Result<Process, String> {
        let program = PathBuf::from(&self.command.program);
        let mut command = Command::new(&program);
        if let Some(folder) = &self.folder {
            let found = folder.canonicalize();
            let found = found.map_err(|error| format!("folder {}: {error}", folder.display()))?;
            if program.components().count() > 1 {
                command = Command::new(found.join(&program));
            }
            command.current_dir(found);
        }
        command.args(&self.command.arguments);
        let traffic = Traffic::new(self.log.clone());
        Process::spawn(command, traffic, stop)
            .map_err(|error| format!("{}: {error}", program.display()))
    }
}

/// An engine that cannot be started.
#[derive(Debug, thiserror::Error)]
#[error("cannot start {name}: {cause}{}", quoted(last_lines))]
pub(crate) struct StartError {
    pub name: String,
    pub cause: String,
    pub last_lines: Vec<String>,
}

impl StartError {
    pub fn named(self, name: &str) -> Self {
        let name = name.to_owned();
        Self { name, ..self }
    }
}

/// The end of a transcript, to follow a message.
pub(crate) fn quoted(last_lines: &[String]) -> String {
    let shown = &last_lines[last_lines.len().saturating_sub(6)..];
    shown.iter().map(|line| format!("\n    {line}")).collect()
}
