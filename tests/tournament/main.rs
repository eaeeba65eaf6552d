//! `match`, `report` and `check`, through the real binary, and the library's `Match`.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
pub mod common;

mod bots;
#[cfg(unix)]
mod browser;
mod check;
mod engines;
mod fairness;
mod faults;
mod folders;
mod levels;
mod library;
mod options;
#[cfg(unix)]
mod page;
mod players;
mod pools;
mod programs;
mod rating;
#[cfg(unix)]
mod scripts;
mod shards;
mod signals;
mod time;
mod tuning;
#[cfg(unix)]
mod watch;

use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use common::sandbox::{Sandbox, finish};
use common::{BINARY, PYTHON};
use serde_json::Value;
use signals::signal;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tournament");

impl Sandbox {
    /// For a run that is to be signalled.
    fn spawn(&self, line: &str) -> Child {
        signals::prepare(&mut self.command(BINARY, line))
            .spawn()
            .unwrap()
    }

    /// Writes a file that can be run. Another process writes it, since a child that another test
    /// forks could otherwise hold it open, which makes it busy.
    #[cfg(unix)]
    fn write_program(&self, name: &str, script: &str) {
        self.write(".script", script);
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        let install = self.command("install", &format!(".script {name}")).spawn();
        finish(install.unwrap()).success();
    }

    /// Copies the files of a stored sample into `out`.
    fn with_sample(folder: &str) -> Self {
        let sandbox = Self::new();
        for file in std::fs::read_dir(format!("{HERE}/samples/{folder}"))
            .unwrap()
            .flatten()
        {
            let name = format!("out/{}", file.file_name().display());
            sandbox.write(&name, std::fs::read(file.path()).unwrap());
        }
        sandbox
    }

    /// Drops the second half of a file's lines, as if its run had been interrupted.
    fn keep_first_half(&self, name: &str) {
        let text = self.read(name);
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        self.write(name, lines[..lines.len() / 2].concat());
    }

    /// A folder's games, by index.
    fn games(&self, folder: &str) -> Vec<Value> {
        let mut games = common::json_lines(&self.read(&format!("{folder}/games.jsonl")));
        games.sort_by_key(|game| game["index"].as_u64());
        games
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
