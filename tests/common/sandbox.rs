//! A temporary folder in which to run the binary.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use super::{BINARY, Outcome};

/// A folder that is deleted when this is dropped.
pub struct Sandbox(pub tempfile::TempDir);

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    /// Makes an empty folder.
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The path of a file in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and makes the folders that lead to it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Reads a text file. A missing file reads as empty.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Reads a file that must exist.
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Prepares a command in the folder. The line is split as a shell would, and `reversi` on the
    /// `PATH` is the binary under test.
    pub fn command(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut folders = vec![Path::new(BINARY).parent().unwrap().to_owned()];
        folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
        let mut command = Command::new(program.as_ref());
        command.args(shlex::split(line).unwrap());
        command.env("PATH", std::env::join_paths(folders).unwrap());
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs the binary with these arguments.
    pub fn run(&self, line: &str) -> Outcome {
        finish(self.command(BINARY, line).spawn().unwrap())
    }

    /// Runs the binary with `--json` added, and parses its output.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).success()).unwrap()
    }

    /// Asserts that the command succeeds, and that its warnings hold some text.
    #[track_caller]
    pub fn warns(&self, line: &str, message: &str) {
        self.ends_with(line, 0, message);
    }

    /// Asserts that the command fails with this exit code, and that its message holds some text.
    #[track_caller]
    pub fn fails(&self, line: &str, code: i32, message: &str) {
        assert_ne!(code, 0, "a failure needs an exit code other than 0");
        self.ends_with(line, code, message);
    }

    #[track_caller]
    fn ends_with(&self, line: &str, code: i32, message: &str) {
        assert!(message.len() > 2, "{message:?} would match any message");
        let outcome = self.run(line);
        assert_eq!(outcome.code, Some(code), "{line}: {outcome:?}");
        assert!(outcome.stderr.contains(message), "{line}: {outcome:?}");
    }
}

/// Waits for a process to end, and collects its output.
pub fn finish(child: Child) -> Outcome {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        code: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}
