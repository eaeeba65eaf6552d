//! `match`, `report` and `check`, through the real binary, and the library's `Match`.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

#[cfg(unix)]
mod browser;
mod check;
mod engines;
mod faults;
mod folders;
mod levels;
mod library;
mod options;
#[cfg(unix)]
mod page;
mod players;
mod pools;
#[cfg(unix)]
mod scripts;
mod shards;
mod signals;
mod time;
mod tuning;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use common::{BINARY, Outcome, PYTHON};
use serde_json::Value;
use signals::signal;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tournament");

/// A temporary folder in which to run the binary.
struct Sandbox(tempfile::TempDir);

impl Sandbox {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Empty if the file is not there.
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The line is split as a shell would. `reversi` in it is the binary under test.
    fn command(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut folders = vec![Path::new(BINARY).parent().unwrap().to_owned()];
        folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
        let mut command = Command::new(program.as_ref());
        command.args(shlex::split(line).unwrap());
        command.env("PATH", std::env::join_paths(folders).unwrap());
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// For a run that is to be signalled.
    fn spawn(&self, line: &str) -> Child {
        signals::prepare(&mut self.command(BINARY, line))
            .spawn()
            .unwrap()
    }

    fn run(&self, line: &str) -> Outcome {
        finish(self.command(BINARY, line).spawn().unwrap())
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).success()).unwrap()
    }

    /// Asserts the exit code, and that the message holds some text.
    #[track_caller]
    fn fails(&self, line: &str, code: i32, message: &str) {
        let outcome = self.run(line);
        assert_eq!(outcome.code, Some(code), "{line}: {outcome:?}");
        assert!(outcome.stderr.contains(message), "{line}: {outcome:?}");
    }

    /// A folder's games, by index.
    fn games(&self, folder: &str) -> Vec<Value> {
        let mut games = common::json_lines(&self.read(&format!("{folder}/games.jsonl")));
        games.sort_by_key(|game| game["index"].as_u64());
        games
    }
}

fn finish(child: Child) -> Outcome {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        code: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "never came");
        sleep(Duration::from_millis(5));
    }
}

/// The PLAYER for `engine.py` with these arguments, quoted as one word.
fn mock(arguments: &str) -> String {
    format!("\"gtp:{PYTHON} -S '{HERE}/engine.py' {arguments}\"")
}

/// The same for `stand_in.py`.
fn stand_in(protocol: &str, arguments: &str) -> String {
    format!("\"{protocol}:{PYTHON} -BS '{HERE}/stand_in.py' {arguments}\"")
}

fn moves(game: &Value) -> &str {
    game["moves"].as_str().unwrap()
}
