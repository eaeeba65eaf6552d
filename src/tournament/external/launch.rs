//! How to start an engine, and why that can fail.

use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::clients::{Client, PlayerLimits, bot, gtp, native, nboard, ugi};
use super::process::Process;
use super::program::ProgramFile;
use super::spec::{EngineCommand, Protocol};
use super::timeouts::Timeouts;
use super::traffic::TrafficLog;
use crate::engine::Fault;
use crate::protocol::Transcript;
use crate::search::Stop;
use crate::util::system::{command_line, is_shortage};

/// The variable that holds the password for `reversi ggs`, which no engine inherits.
pub(crate) const GGS_PASSWORD: &str = "GGS_PASSWORD";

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
    /// The files that it runs. It is not started once one of them has changed.
    pub files: Vec<ProgramFile>,
    /// Clones share this.
    pub bot_habits: Arc<bot::Habits>,
}

/// Why a program was not run.
#[derive(Clone)]
pub(super) struct SpawnError {
    pub cause: String,
    /// Whether the system has run out of processes, files or memory.
    pub is_shortage: bool,
}

impl From<String> for SpawnError {
    fn from(cause: String) -> Self {
        Self {
            cause,
            is_shortage: false,
        }
    }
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
            files: Vec::new(),
            bot_habits: Arc::default(),
        }
    }

    pub(super) fn client(&self) -> Box<dyn Client> {
        // Edax, Egaroucid and GRhino agree on these flags.
        let names_level =
            |word: &String| matches!(word.split('=').next(), Some("-l" | "-level" | "--level"));
        let has_level = self.command.arguments.iter().any(names_level);
        match self.command.protocol {
            Protocol::Bot => Box::new(bot::BotClient::new(
                self.limits,
                self.timeouts.timeout,
                self.bot_habits.clone(),
            )),
            Protocol::Gtp => Box::new(gtp::GtpClient::new(has_level)),
            Protocol::Nboard => Box::new(nboard::NboardClient::new(has_level)),
            Protocol::Native => Box::<native::NativeClient>::default(),
            Protocol::Ugi => Box::<ugi::UgiClient>::default(),
        }
    }

    pub(super) fn spawn(&self, stop: &Stop) -> Result<Process, SpawnError> {
        if let Some(file) = self.files.iter().find(|file| file.has_changed()) {
            return Err(format!(
                "{} has been changed or removed since the run began",
                file.word
            )
            .into());
        }
        let folder = self.folder.as_deref().map(existing_folder).transpose()?;
        let words = self.command.words();
        let (program, arguments) = command_line::locate(&words, folder.as_deref());
        let mut command = Command::new(program);
        command.args(arguments).env_remove(GGS_PASSWORD);
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        let traffic = TrafficLog::new(self.log.clone());
        Process::spawn(command, traffic, stop).map_err(|error| {
            let is_shortage = is_shortage(&error);
            let exists = self.files.iter().any(|file| file.word == words[0]);
            let advice = match error.kind() {
                _ if is_shortage => ". The program is not at fault: raise the system's limits (ulimit -n and -u)",
                ErrorKind::NotFound if exists => ". The file exists, so check its #! line, which must not end as lines do on Windows",
                _ => "",
            };
            let cause = format!("{}: {error}{advice}", words[0]);
            SpawnError { cause, is_shortage }
        })
    }
}

/// Returns an absolute path, and not the canonical one, which many Windows programs cannot use.
fn existing_folder(folder: &Path) -> Result<PathBuf, String> {
    // The dot stands in for an empty path.
    let found = path::absolute(folder.join(".")).and_then(|found| found.metadata().map(|_| found));
    found.map_err(|error| format!("folder {}: {error}", folder.display()))
}

/// An engine that cannot be started, or that never answers.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: {cause}{}", self.headline(), indented_tail(last_lines))]
pub(crate) struct StartError {
    pub name: String,
    pub cause: Fault,
    pub last_lines: Vec<String>,
}

impl StartError {
    fn headline(&self) -> String {
        match self.cause {
            Fault::Timeout(_) => format!("{} never answers", self.name),
            _ => format!("cannot start {}", self.name),
        }
    }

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

/// The last line on standard error that names an error, as an interpreter's last words do.
pub(crate) fn error_line(last_lines: &[String]) -> Option<&str> {
    let mut stderr = last_lines.iter().filter_map(|line| line.strip_prefix("! "));
    stderr.rfind(|line| {
        ["Error:", "error:", "Exception"]
            .iter()
            .any(|word| line.contains(word))
    })
}
