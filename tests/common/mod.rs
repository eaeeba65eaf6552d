//! Runs the real binary for the integration tests.

pub mod browser;
#[cfg(feature = "cli")]
pub mod sandbox;

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

/// The path of the binary under test.
pub const BINARY: &str = env!("CARGO_BIN_EXE_reversi");
/// The command that starts Python 3, in which the mock engines are written.
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// After these moves Black must pass, and White then has e3 and f6.
pub const PASS: &str = "d3c3b3b2f5a3a1c1";
/// The shortest kind of game: Black takes every disc.
pub const WIPE: &str = "d3c3b3d2e1d6d7e3f4";
/// An ending in which a1 wins by 2 and every other move loses.
pub const END: &str = "--XOOOOX-OOOOOX-XOXOOOX-XOOXXOXXOOOOXOX--OOXOXX---OXXXX---OOOOO- X";

/// How a run of the binary ended.
#[derive(Debug)]
pub struct Outcome {
    /// The exit code, unless a signal ended it.
    pub code: Option<i32>,
    /// What it wrote to standard output.
    pub stdout: String,
    /// What it wrote to standard error.
    pub stderr: String,
}

impl Outcome {
    /// The standard output of a run that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }
}

/// Runs the binary to its end with these arguments and this input.
pub fn run(args: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    let mut child = Command::new(BINARY)
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let input = input.as_ref();
    let output = thread::scope(|scope| {
        // The binary may rightly exit before it has read everything.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    Outcome {
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// The JSON value on each line of some output.
pub fn json_lines(text: &str) -> Vec<serde_json::Value> {
    let parse = |line| serde_json::from_str(line).unwrap_or_else(|e| panic!("{line}: {e}"));
    text.lines().map(parse).collect()
}
