//! What differs between operating systems: child processes, and how a command is written.

pub(crate) mod command_line;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{io, thread};

#[cfg(unix)]
pub(crate) use self::unix::*;
#[cfg(windows)]
pub(crate) use self::windows::*;

/// How long killed processes get to disappear.
const REAP_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub(crate) enum Output {
    Stdout,
    Stderr,
}

/// A program on three pipes, none of which blocks. It does not see the terminal's Ctrl-C. It ends,
/// with all that it has started, when it is dropped or this process dies.
pub(crate) trait PipedChild: Sized {
    fn spawn(command: Command) -> io::Result<Self>;

    /// Takes some of the bytes, or fails with `WouldBlock`.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize>;

    /// Tells it that there is no more to read.
    fn close_input(&mut self);

    /// Called before it is asked to leave.
    fn expect_exit(&mut self) {}

    /// Gives some bytes, none at the end, or fails with `WouldBlock`.
    fn read(&mut self, output: Output, buffer: &mut [u8]) -> io::Result<usize>;

    /// Waits until stdout or stderr can be read or, if `writing`, stdin can be written. Returns
    /// which of the three are ready. An output that has ended is ready until its end is read.
    fn wait(&mut self, time: Duration, writing: bool) -> [bool; 3];

    /// How it ended, if it does within this time.
    fn exit_status(&mut self, time: Duration) -> Option<ExitStatus>;

    /// Whether it ended as programs do when the user or a scheduler stops a whole job.
    fn was_interrupted(status: ExitStatus) -> bool;
}

/// Tries at least once, and until there is an answer or the time is up.
fn retry<T>(time: Duration, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        let answer = attempt();
        if answer.is_some() || started.elapsed() >= time {
            return answer;
        }
        thread::sleep(Duration::from_millis(1));
    }
}
