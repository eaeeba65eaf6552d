//! A conversation with the real binary, a line at a time.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::common::{BINARY, run};

/// Only a hang takes this long, even on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Peer {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Peer {
    pub fn start(args: &[&str]) -> Self {
        Self::of(BINARY, args)
    }

    pub fn of(program: &str, args: &[&str]) -> Self {
        let mut command = Command::new(program);
        command
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            output
                .lines()
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        let input = child.stdin.take();
        Self {
            child,
            input,
            lines,
        }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, line: &str) {
        self.write(format!("{line}\n").as_bytes());
    }

    /// The next line; `None` once the program has closed its output.
    #[track_caller]
    pub fn line(&mut self) -> Option<String> {
        match self.lines.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => panic!("the engine does not answer"),
            line => line.ok(),
        }
    }

    /// The lines up to and including the first that is `last`.
    #[track_caller]
    pub fn until(&mut self, last: impl Fn(&str) -> bool) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| last(line)) {
            lines.push(self.line().expect("the engine has exited"));
        }
        lines
    }

    /// The line that ends the next native reply.
    #[track_caller]
    pub fn reply(&mut self) -> String {
        self.until(|line| !line.starts_with("info")).pop().unwrap()
    }

    #[track_caller]
    pub fn ask(&mut self, line: &str) -> String {
        self.send(line);
        self.reply()
    }

    /// A whole GTP reply, with its `=` or `?`.
    #[track_caller]
    pub fn gtp(&mut self, line: &str) -> String {
        self.send(line);
        self.until(str::is_empty).join("\n").trim_end().to_owned()
    }

    /// The text of a GTP reply that must be a success.
    #[track_caller]
    pub fn gtp_ok(&mut self, line: &str) -> String {
        let reply = self.gtp(line);
        let text = reply
            .strip_prefix('=')
            .unwrap_or_else(|| panic!("{line}: {reply}"));
        text.trim_start().to_owned()
    }

    /// Ends the input, and gives the remaining lines of a program that must then exit with 0.
    #[track_caller]
    pub fn finish(mut self) -> Vec<String> {
        self.input = None;
        let lines = std::iter::from_fn(|| self.line()).collect();
        assert_eq!(exit_code(&mut self.child), Some(0));
        lines
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Waits for a child that must exit by itself.
#[track_caller]
pub fn exit_code(child: &mut Child) -> Option<i32> {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait().unwrap() {
            return status.code();
        }
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    panic!("the engine does not exit");
}

/// The lines that a piped script gets, with nothing on stderr.
#[track_caller]
pub fn script(args: &[&str], input: impl AsRef<[u8]>) -> Vec<String> {
    let outcome = run(args, input);
    assert_eq!(outcome.stderr, "");
    outcome.success().lines().map(str::to_owned).collect()
}

/// The value of `key=value` in a line.
#[track_caller]
pub fn field<'a>(line: &'a str, key: &str) -> &'a str {
    let mut fields = line.split(' ').filter_map(|field| field.split_once('='));
    let found = fields.find(|&(name, _)| name == key);
    found.unwrap_or_else(|| panic!("no {key} in {line}")).1
}

/// A game after moves written in one word.
pub fn game_after(moves: &str) -> reversi::Game {
    let mut game = reversi::Game::new();
    let squares = (0..moves.len()).step_by(2).map(|at| &moves[at..at + 2]);
    game.play_all(squares.map(|mv| mv.parse().unwrap()))
        .unwrap();
    game
}
