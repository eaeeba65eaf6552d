//! How to start an engine, and why that can fail.

use std::path::{self, Path, PathBuf};
use std::process::Command;

use super::clients::PlayerLimits;
use super::process::Process;
use super::spec::EngineCommand;
use super::timeouts::Timeouts;
use super::traffic::TrafficLog;
use crate::protocol::Transcript;
use crate::search::Stop;
use crate::util::system::command_line;

/// How to start an engine.
#[derive(Clone, Debug)]
pub(crate) struct LaunchOptions {
    pub command: EngineCommand,
    /// Its working folder, from which a relative path to the program is taken too.
    pub folder: Option<PathBuf>,
    /// Commands in its own dialect, sent after the greeting.
    pub setup: Vec<String>,
    pub timeouts: Timeouts,
    /// The limits of its games, so that it can get ready before its clock starts.
    pub limits: PlayerLimits,
    /// Gets every line to and from it.
    pub log: Option<Transcript>,
}

impl LaunchOptions {
    pub fn new(command: EngineCommand) -> Self {
        Self {
            command,
            folder: None,
            setup: Vec::new(),
            timeouts: Timeouts::default(),
            limits: PlayerLimits::default(),
            log: None,
        }
    }

    pub(super) fn spawn(&self, stop: &Stop) -> Result<Process, String> {
        let folder = self.folder.as_deref().map(existing_folder).transpose()?;
        let words: Vec<_> = [&self.command.program]
            .into_iter()
            .chain(&self.command.arguments)
            .cloned()
            .collect();
        let (program, arguments) = command_line::locate(&words, folder.as_deref());
        let mut command = Command::new(program);
        command.args(arguments);
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        let traffic = TrafficLog::new(self.log.clone());
        Process::spawn(command, traffic, stop).map_err(|error| format!("{}: {error}", words[0]))
    }
}

/// Returns an absolute path, and not the canonical one, which many Windows programs cannot use.
fn existing_folder(folder: &Path) -> Result<PathBuf, String> {
    // The dot stands in for an empty path.
    let found = path::absolute(folder.join(".")).and_then(|found| found.metadata().map(|_| found));
    found.map_err(|error| format!("folder {}: {error}", folder.display()))
}

/// An engine that cannot be started.
#[derive(Debug, thiserror::Error)]
#[error("cannot start {name}: {cause}{}", indented_tail(last_lines))]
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

/// Formats the end of a transcript, to follow a message.
pub(crate) fn indented_tail(last_lines: &[String]) -> String {
    let shown = &last_lines[last_lines.len().saturating_sub(6)..];
    shown.iter().map(|line| format!("\n    {line}")).collect()
}
