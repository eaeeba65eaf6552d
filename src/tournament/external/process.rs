//! An engine's process as a [`Link`]: every wait has a deadline, and no output can fill memory.

use std::io::{self, ErrorKind};
use std::process::{Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use super::clients::{Link, excerpt};
use super::traffic::TrafficLog;
use crate::engine::Fault;
use crate::search::Stop;
use crate::util::stopwatch::Stopwatch;
use crate::util::system::{Child, Output, PipedChild};

const KIB: usize = 1024;
const MIB: usize = KIB * KIB;
/// The longest line that an engine may send.
const MAX_LINE_BYTES: usize = 64 * KIB;
/// The most that an engine may write while it works on one move, on stdout and on stderr.
const MAX_OUTPUT_BYTES: [usize; 2] = [16 * MIB, 256 * MIB];
/// How long a wait may go without a look at the stop signal and at the process.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long an engine that has closed its pipes gets to show its exit status.
const EXIT_STATUS_WAIT: Duration = Duration::from_millis(250);
/// How long to wait for a dead engine's last output, since its child may keep the pipes open.
const FINAL_OUTPUT_WAIT: Duration = Duration::from_secs(1);

pub(super) struct Process {
    child: Child,
    stdout: Stream,
    stderr: Stream,
    traffic: TrafficLog,
    has_flooded: bool,
    last_command: String,
    /// What messages call its commands, if quoting them would not help.
    command_name: Option<&'static str>,
    has_written: bool,
    stopwatch: Stopwatch,
    allowed: Duration,
    /// Either signal ends a wait. The first is the match's, and the second is the current move's.
    stops: [Stop; 2],
}

impl Process {
    pub fn spawn(command: Command, traffic: TrafficLog, stop: &Stop) -> io::Result<Self> {
        Ok(Self {
            child: Child::spawn(command)?,
            stdout: Stream::new(Output::Stdout),
            stderr: Stream::new(Output::Stderr),
            traffic,
            has_flooded: false,
            last_command: String::new(),
            command_name: None,
            has_written: false,
            stopwatch: Stopwatch::start(),
            allowed: Duration::ZERO,
            stops: [stop.clone(), Stop::default()],
        })
    }

    /// Starts the time and the output limits for the next exchanges.
    pub fn reset_limits(&mut self, time: Duration, stop: &Stop) {
        (self.stopwatch, self.allowed, self.stops[1]) = (Stopwatch::start(), time, stop.clone());
        (self.stdout.received, self.stderr.received) = (0, 0);
    }

    /// Whether it has written more than the limits allow.
    pub fn has_flooded(&self) -> bool {
        self.has_flooded
    }

    /// The last lines in both directions, oldest first.
    pub fn last_lines(&mut self) -> Vec<String> {
        if self.child.exit_status(Duration::ZERO).is_some() {
            self.read_final_output(|process| process.stderr.has_ended);
        }
        self.read_stderr();
        for (mark, rest) in [('<', self.stdout.unread()), ('!', self.stderr.unread())] {
            let rest = String::from_utf8_lossy(rest);
            (rest.lines().take(5)).for_each(|line| self.traffic.add(mark, line));
        }
        self.traffic.take_last()
    }

    /// Asks the engine to leave, and says whether it did in time. Dropping it does not wait.
    pub fn quit(&mut self, command: Option<&str>, time: Duration) -> bool {
        self.reset_limits(time, &Stop::default());
        self.child.expect_exit();
        if let Some(command) = command {
            let _ = self.send(command);
        }
        self.child.close_input();
        while self.receive().is_ok() {}
        let left = time.saturating_sub(self.stopwatch.read());
        self.child.exit_status(left).is_some()
    }

    /// Waits until there is something to read or, if `writing`, room to write.
    fn wait(&mut self, writing: bool) -> Result<(), Fault> {
        let left = self.allowed.saturating_sub(self.stopwatch.read());
        let [stdout, stderr, stdin] = self.child.wait(left.min(POLL_INTERVAL), writing);
        if stdout {
            self.stdout.fill(&mut self.child);
        }
        if stderr {
            self.read_stderr();
        }
        let received = [self.stdout.received, self.stderr.received];
        if let Some((_, limit)) = (received.iter().zip(MAX_OUTPUT_BYTES)).find(|(n, max)| *n > max)
        {
            return Err(self.flood_fault(&format!("over {} MiB", limit / MIB)));
        }
        // A child of the engine may keep the pipes open after the engine itself has died.
        if !(stdout || stderr || stdin) && self.child.exit_status(Duration::ZERO).is_some() {
            self.read_final_output(|it| it.stdout.has_ended || it.stdout.unread().contains(&b'\n'));
            if !self.stdout.unread().contains(&b'\n') {
                return Err(self.exit_fault());
            }
        }
        Ok(())
    }

    /// Where threads read the pipes, what an engine wrote may still be on its way after its death.
    fn read_final_output(&mut self, is_enough: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !is_enough(self) && started.elapsed() < FINAL_OUTPUT_WAIT {
            self.child.wait(POLL_INTERVAL, false);
            if self.stdout.unread().len() <= MAX_LINE_BYTES {
                self.stdout.fill(&mut self.child);
            }
            self.read_stderr();
        }
    }

    fn read_stderr(&mut self) {
        self.stderr.fill(&mut self.child);
        while let Some(line) = self.stderr.line() {
            self.traffic.add('!', &line);
        }
        if self.stderr.unread().len() > MAX_LINE_BYTES {
            self.stderr.buffer.clear();
            self.stderr.consumed = 0;
        }
    }

    fn check_time(&mut self, failure: &str) -> Result<(), Fault> {
        if self.stopwatch.read() <= self.allowed && !self.stops.iter().any(Stop::is_stopped) {
            return Ok(());
        }
        let (command, time) = (self.last_command(), self.allowed.as_secs_f64());
        let hint = match (self.has_written, self.stdout.unread().is_empty()) {
            (_, false) => "; its last line has no newline at the end",
            (false, _) => "; it has written nothing, so it probably does not flush its output",
            (true, _) => "",
        };
        Err(Fault::Timeout(format!(
            "{failure} {command} within {time:.3} s{hint}"
        )))
    }

    fn last_command(&self) -> String {
        let quoted = || format!("`{}`", excerpt(&self.last_command));
        self.command_name.map_or_else(quoted, str::to_owned)
    }

    fn flood_fault(&mut self, amount: &str) -> Fault {
        self.has_flooded = true;
        let command = self.last_command();
        Fault::Crash(format!("flooded its output after {command}: {amount}"))
    }

    fn exit_fault(&mut self) -> Fault {
        let status = self.child.exit_status(EXIT_STATUS_WAIT);
        let how = status.map_or("closed its pipes".to_owned(), describe);
        // A scheduler ends a job by signalling all of its processes. Waiting here lets the runner's
        // own signal arrive, so that the interrupted game is not counted as a forfeit.
        if status.is_some_and(Child::was_interrupted) {
            thread::sleep(EXIT_STATUS_WAIT);
        }
        Fault::Crash(format!("{how} at {}", self.last_command()))
    }
}

impl Link for Process {
    fn name_commands(&mut self, name: &'static str) {
        self.command_name = Some(name);
    }

    fn send(&mut self, line: &str) -> Result<(), Fault> {
        self.traffic.add('>', line);
        line.clone_into(&mut self.last_command);
        let bytes = format!("{line}\n").into_bytes();
        let mut rest = bytes.as_slice();
        while !rest.is_empty() {
            match self.child.write(rest) {
                Ok(written) => rest = &rest[written..],
                Err(error) if is_temporary(&error) => {
                    self.check_time("did not read")?;
                    self.wait(true)?;
                }
                _ => return Err(self.exit_fault()),
            }
        }
        Ok(())
    }

    fn take_unread(&mut self) -> Vec<String> {
        // The bound keeps an engine that writes without end from holding this up.
        while self.stdout.unread().len() <= MAX_LINE_BYTES && self.stdout.fill(&mut self.child) {}
        let lines = self.stdout.take_all();
        lines.iter().for_each(|line| self.traffic.add('<', line));
        lines
    }

    fn has_line_within(&mut self, time: Duration) -> bool {
        let end = self.stopwatch.read() + time;
        while !self.stdout.unread().contains(&b'\n') {
            let is_over = self.stopwatch.read() >= end || self.stdout.has_ended;
            if is_over || self.check_time("").and_then(|()| self.wait(false)).is_err() {
                return false;
            }
        }
        true
    }

    fn receive(&mut self) -> Result<String, Fault> {
        loop {
            if let Some(line) = self.stdout.line() {
                self.traffic.add('<', &line);
                self.has_written = true;
                return Ok(line);
            }
            if self.stdout.unread().len() > MAX_LINE_BYTES {
                return Err(self.flood_fault(&format!("a line over {} KiB", MAX_LINE_BYTES / KIB)));
            }
            if self.stdout.has_ended {
                return Err(self.exit_fault());
            }
            self.check_time("did not answer")?;
            self.wait(false)?;
        }
    }
}

/// One of an engine's outputs, cut into lines.
struct Stream {
    source: Output,
    has_ended: bool,
    buffer: Vec<u8>,
    /// How much of the buffer has been given out.
    consumed: usize,
    /// Bytes since the limits were last started.
    received: usize,
}

impl Stream {
    fn new(source: Output) -> Self {
        Self {
            source,
            has_ended: false,
            buffer: Vec::new(),
            consumed: 0,
            received: 0,
        }
    }

    fn unread(&self) -> &[u8] {
        &self.buffer[self.consumed..]
    }

    /// Reads what is there without waiting, and says whether there was anything.
    fn fill(&mut self, child: &mut Child) -> bool {
        self.buffer.drain(..std::mem::take(&mut self.consumed));
        let mut chunk = [0; 16 * KIB];
        match child.read(self.source, &mut chunk) {
            Ok(count @ 1..) => {
                self.buffer.extend_from_slice(&chunk[..count]);
                self.received += count;
                return true;
            }
            Err(error) if is_temporary(&error) => {}
            _ => self.has_ended = true,
        }
        false
    }

    /// The lines that have not been given out, even an unfinished one.
    fn take_all(&mut self) -> Vec<String> {
        if self.unread().last().is_some_and(|&byte| byte != b'\n') {
            self.buffer.push(b'\n');
        }
        std::iter::from_fn(|| self.line()).collect()
    }

    fn line(&mut self) -> Option<String> {
        let length = self.unread().iter().position(|&byte| byte == b'\n')?;
        let line = String::from_utf8_lossy(&self.unread()[..length]);
        let line = line.trim_start_matches('\u{feff}').trim().to_owned();
        self.consumed += length + 1;
        Some(line)
    }
}

fn is_temporary(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

fn describe(status: ExitStatus) -> String {
    match status.code() {
        // Windows reports a crash as a code with its top bit set, which is best shown in
        // hexadecimal.
        Some(code @ 0..) => format!("exited with code {code}"),
        _ => format!("died ({status})"),
    }
}
