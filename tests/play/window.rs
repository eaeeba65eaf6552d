//! The binary in a pseudo-terminal, with a terminal emulator to read its screen.

use std::io::{Read, Write};
use std::num::NonZero;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use reversi::{Position, Square};
use vt100::Color::Idx;

use crate::common::BINARY;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Window {
    pub child: Box<dyn Child + Send + Sync>,
    pty: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    modes_before: String,
}

impl Window {
    /// Runs `reversi play` at 80x24, with this as the home, current and data folder.
    pub fn open(folder: &Path, args: &[&str]) -> Self {
        let args = [&["--data-dir", "."], args].concat();
        Self::with_env(folder, &args, &[])
    }

    pub fn with_env(folder: &Path, args: &[&str], env: &[(&str, &str)]) -> Self {
        let mut command = CommandBuilder::new(BINARY);
        command.args([&["play", "--delay", "0"], args].concat());
        command.cwd(folder);
        command.env_remove("NO_COLOR");
        command.env_remove("XDG_DATA_HOME");
        command.env("HOME", folder);
        command.env("TERM", "xterm-256color");
        env.iter()
            .for_each(|(name, value)| command.env(name, value));

        let pty = native_pty_system().openpty(size(80, 24)).unwrap();
        let modes_before = format!("{:?}", pty.master.get_termios());
        let mut reader = pty.master.try_clone_reader().unwrap();
        let child = pty.slave.spawn_command(command).unwrap();
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            let mut chunk = [0; 1 << 14];
            while let Ok(count @ 1..) = reader.read(&mut chunk) {
                sender.send(chunk[..count].to_vec()).ok();
            }
        });
        Self {
            child,
            keyboard: pty.master.take_writer().unwrap(),
            pty: pty.master,
            output,
            emulator: vt100::Parser::new(positive(24), positive(80), 0),
            modes_before,
        }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.emulator.screen()
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn click(&mut self, square: &str) -> &mut Self {
        let square = square.parse().unwrap();
        self.until(|window| window.locate(square).is_some());
        let (row, column) = self.locate(square).unwrap();
        let place = format!("\x1b[<0;{};{}", column + 1, row + 1);
        self.press(&format!("{place}M{place}m"))
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.emulator
            .screen_mut()
            .set_size(positive(rows), positive(columns));
        self.pty.resize(size(columns, rows)).unwrap();
        self
    }

    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !done(self) {
            match (self.output).recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) => self.emulator.process(&bytes),
                Err(cause) => panic!("{cause}; the screen is:\n{}", self.screen().contents()),
            }
        }
        self
    }

    /// Waits for a text, in which a space stands for any run of blanks.
    #[track_caller]
    pub fn see(&mut self, text: &str) -> &mut Self {
        self.until(|window| {
            let contents = window.screen().contents();
            let words: Vec<_> = contents.split_whitespace().collect();
            words.join(" ").contains(text)
        })
    }

    #[track_caller]
    pub fn see_board(&mut self, position: Position) -> &mut Self {
        let board = position.board();
        self.until(|window| Square::all().map(|s| window.disc(s)).eq(board.chars()))
    }

    /// The row and column of a square's middle, found by the board's labels as a person would.
    fn locate(&self, square: Square) -> Option<(u16, u16)> {
        let (letter, digit) = (('a'..).nth(square.column())?, ('1'..).nth(square.row())?);
        let rows: Vec<_> = self.screen().rows(0, 46).collect();
        let is_letters = |row: &&String| row.replace(' ', "") == "abcdefgh";
        let column = rows.iter().find(is_letters)?.find(letter)?;
        let row = rows.iter().position(|row| row.trim().starts_with(digit))?;
        Some((row as u16, column as u16))
    }

    /// The character in a square's middle, and its colour.
    pub fn middle(&self, square: Square) -> Option<(&str, vt100::Color)> {
        let (row, column) = self.locate(square)?;
        let cell = self.screen().cell(row, column)?;
        Some((cell.contents(), cell.fgcolor()))
    }

    /// `X`, `O` or `-`, whether discs are drawn or printed.
    fn disc(&self, square: Square) -> char {
        let Some((row, column)) = self.locate(square) else {
            return '?';
        };
        let cell = |column| self.screen().cell(row, column).unwrap();
        let (middle, side) = (cell(column), cell(column + 1));
        match (middle.contents(), side.contents(), side.fgcolor()) {
            ("X", ..) | (_, "▆" | "▖", Idx(16)) => 'X',
            ("O", ..) | (_, "▆" | "▖", Idx(231)) => 'O',
            _ => '-',
        }
    }

    /// Waits for a clean exit that leaves the terminal as it was found.
    #[track_caller]
    pub fn ends_restored(&mut self) -> &mut Self {
        loop {
            match self.output.recv_timeout(PATIENCE) {
                Ok(bytes) => self.emulator.process(&bytes),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("the game did not exit"),
            }
        }
        let screen = self.emulator.screen();
        assert!(!screen.alternate_screen(), "{}", screen.contents());
        assert!(!screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.pty.get_termios()), self.modes_before);
        assert!(
            self.child.wait().unwrap().success(),
            "{}",
            screen.contents()
        );
        self
    }

    #[track_caller]
    pub fn quit(&mut self) -> &mut Self {
        self.press("q").ends_restored()
    }

    /// Ends the game with no chance to tidy up.
    pub fn crash(&mut self) {
        self.signal("KILL").child.wait().unwrap();
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        let kill = format!("kill -s {name} {}", self.child.process_id().unwrap());
        let sent = std::process::Command::new("sh")
            .args(["-c", &kill])
            .status();
        assert!(sent.unwrap().success());
        self
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.child.kill().ok();
        }
    }
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize {
        rows,
        cols,
        ..PtySize::default()
    }
}

fn positive(count: u16) -> NonZero<u16> {
    NonZero::new(count).unwrap()
}
