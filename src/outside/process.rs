//! An engine's process as a [`Link`]: every wait has a deadline, and no output can fill memory.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Signal;

use super::family::Family;
use super::traffic::Traffic;
use crate::player::Fault;
use crate::protocol::client::{Link, excerpt};
use crate::search::Stop;

const KIB: usize = 1024;
const MIB: usize = KIB * KIB;
/// The longest line that an engine may send.
const LINE_LIMIT: usize = 64 * KIB;
/// The most that an engine may write while it works on one move, on stdout and on stderr.
const OUTPUT_LIMITS: [usize; 2] = [16 * MIB, 256 * MIB];
/// How long a wait may go without a look at the stop signal and at the process.
const SLICE: Duration = Duration::from_millis(20);
/// How long an engine that has closed its pipes gets to show its exit status.
const DYING_TIME: Duration = Duration::from_millis(250);

pub(super) struct Process {
    family: Family,
    input: Option<ChildStdin>,
    output: Stream<ChildStdout>,
    errors: Stream<ChildStderr>,
    traffic: Traffic,
    has_flooded: bool,
    last_command: String,
    started: Instant,
    allowed: Duration,
    /// Either ends a wait: the first stays for good, and the second comes with the time allowed.
    stops: [Stop; 2],
}

impl Process {
    pub fn spawn(mut command: Command, traffic: Traffic, stop: &Stop) -> io::Result<Self> {
        let piped = Stdio::piped;
        command.stdin(piped()).stdout(piped()).stderr(piped());
        let mut family = Family::spawn(command)?;
        let engine = family.engine();
        Ok(Self {
            input: non_blocking(engine.stdin.take())?,
            output: Stream::new(non_blocking(engine.stdout.take())?),
            errors: Stream::new(non_blocking(engine.stderr.take())?),
            family,
            traffic,
            has_flooded: false,
            last_command: String::new(),
            started: Instant::now(),
            allowed: Duration::ZERO,
            stops: [stop.clone(), Stop::default()],
        })
    }

    /// Starts the time and the output limits for the next exchanges.
    pub fn allow(&mut self, time: Duration, stop: &Stop) {
        (self.started, self.allowed, self.stops[1]) = (Instant::now(), time, stop.clone());
        (self.output.received, self.errors.received) = (0, 0);
    }

    /// Whether it has written more than the limits allow.
    pub fn has_flooded(&self) -> bool {
        self.has_flooded
    }

    /// The last lines in both directions, oldest first.
    pub fn last_lines(&mut self) -> Vec<String> {
        self.read_errors();
        for (mark, rest) in [('<', self.output.unread()), ('!', self.errors.unread())] {
            let rest = String::from_utf8_lossy(rest);
            (rest.lines().take(5)).for_each(|line| self.traffic.add(mark, line));
        }
        self.traffic.take_last()
    }

    /// Asks the engine to leave, and says whether it did in time. Dropping it does not wait.
    pub fn quit(&mut self, time: Duration) -> bool {
        self.allow(time, &Stop::default());
        let _ = self.send("quit");
        self.input = None;
        while self.receive().is_ok() {}
        let left = time.saturating_sub(self.started.elapsed());
        self.family.exit_status(left).is_some()
    }

    /// Waits until there is something to read or, if `writing`, room to write.
    fn wait(&mut self, writing: bool) -> Result<(), Fault> {
        let left = self.allowed.saturating_sub(self.started.elapsed());
        let [output, errors, input] = self.ready(left.min(SLICE), writing);
        if output {
            self.output.fill();
        }
        if errors {
            self.read_errors();
        }
        let received = [self.output.received, self.errors.received];
        if let Some((_, limit)) = (received.iter().zip(OUTPUT_LIMITS)).find(|(n, max)| *n > max) {
            return Err(self.flood(&format!("over {} MiB", limit / MIB)));
        }
        // A child of the engine may keep the pipes open after the engine itself has died.
        if !(output || errors || input) && self.family.exit_status(Duration::ZERO).is_some() {
            self.output.fill();
            if !self.output.unread().contains(&b'\n') {
                return Err(self.death());
            }
        }
        Ok(())
    }

    fn ready(&self, time: Duration, writing: bool) -> [bool; 3] {
        let input = self.input.as_ref().filter(|_| writing);
        let pipes = [
            (self.output.pipe.as_ref().map(AsFd::as_fd), PollFlags::IN),
            (self.errors.pipe.as_ref().map(AsFd::as_fd), PollFlags::IN),
            (input.map(AsFd::as_fd), PollFlags::OUT),
        ];
        let open = pipes.iter();
        let open = open.filter_map(|&(fd, flags)| Some(PollFd::from_borrowed_fd(fd?, flags)));
        let mut open: Vec<_> = open.collect();
        // The one error to expect is a signal, after which nothing is ready and the caller retries.
        let _ = poll(
            &mut open,
            Some(&Timespec::try_from(time).unwrap_or_default()),
        );
        let mut results = open.iter().map(|fd| !fd.revents().is_empty());
        pipes.map(|(fd, _)| fd.is_some() && results.next() == Some(true))
    }

    fn read_errors(&mut self) {
        self.errors.fill();
        while let Some(line) = self.errors.line() {
            self.traffic.add('!', &line);
        }
        if self.errors.unread().len() > LINE_LIMIT {
            self.errors.buffer.clear();
            self.errors.taken = 0;
        }
    }

    fn check_time(&self, failure: &str) -> Result<(), Fault> {
        if self.started.elapsed() <= self.allowed && !self.stops.iter().any(Stop::is_stopped) {
            return Ok(());
        }
        let (command, time) = (excerpt(&self.last_command), self.allowed.as_secs_f64());
        let cause = format!("{failure} `{command}` within {time:.3} s");
        Err(Fault::Timeout(cause))
    }

    fn flood(&mut self, amount: &str) -> Fault {
        self.has_flooded = true;
        let command = excerpt(&self.last_command);
        Fault::Crash(format!("flooded its output after `{command}`: {amount}"))
    }

    fn death(&mut self) -> Fault {
        let status = self.family.exit_status(DYING_TIME);
        let how = status.map_or("closed its pipes".to_owned(), describe);
        // A scheduler ends a job by signalling all of its processes. The runner's own signal is
        // then on its way, and a game that it interrupts is no forfeit.
        if status.and_then(|status| status.signal()) == Some(Signal::TERM.as_raw()) {
            thread::sleep(DYING_TIME);
        }
        Fault::Crash(format!("{how} at `{}`", excerpt(&self.last_command)))
    }
}

impl Link for Process {
    fn send(&mut self, line: &str) -> Result<(), Fault> {
        self.traffic.add('>', line);
        line.clone_into(&mut self.last_command);
        let bytes = format!("{line}\n").into_bytes();
        let mut rest = bytes.as_slice();
        while !rest.is_empty() {
            match self.input.as_mut().map(|input| input.write(rest)) {
                Some(Ok(written)) => rest = &rest[written..],
                Some(Err(error)) if is_temporary(&error) => {
                    self.check_time("did not read")?;
                    self.wait(true)?;
                }
                _ => return Err(self.death()),
            }
        }
        Ok(())
    }

    fn receive(&mut self) -> Result<String, Fault> {
        loop {
            if let Some(line) = self.output.line() {
                self.traffic.add('<', &line);
                return Ok(line);
            }
            if self.output.unread().len() > LINE_LIMIT {
                return Err(self.flood(&format!("a line over {} KiB", LINE_LIMIT / KIB)));
            }
            if self.output.pipe.is_none() {
                return Err(self.death());
            }
            self.check_time("did not answer")?;
            self.wait(false)?;
        }
    }
}

/// One of an engine's outputs, cut into lines.
struct Stream<P> {
    /// `None` once it has ended.
    pipe: Option<P>,
    buffer: Vec<u8>,
    /// How much of the buffer has been given out.
    taken: usize,
    /// Bytes since the limits were last started.
    received: usize,
}

impl<P: Read> Stream<P> {
    fn new(pipe: Option<P>) -> Self {
        Self {
            pipe,
            buffer: Vec::new(),
            taken: 0,
            received: 0,
        }
    }

    fn unread(&self) -> &[u8] {
        &self.buffer[self.taken..]
    }

    fn fill(&mut self) {
        let Some(pipe) = &mut self.pipe else { return };
        self.buffer.drain(..std::mem::take(&mut self.taken));
        let mut chunk = [0; 16 * KIB];
        match pipe.read(&mut chunk) {
            Ok(count @ 1..) => {
                self.buffer.extend_from_slice(&chunk[..count]);
                self.received += count;
            }
            Err(error) if is_temporary(&error) => {}
            _ => self.pipe = None,
        }
    }

    fn line(&mut self) -> Option<String> {
        let length = self.unread().iter().position(|&byte| byte == b'\n')?;
        let line = String::from_utf8_lossy(&self.unread()[..length]);
        let line = line.trim_start_matches('\u{feff}').trim().to_owned();
        self.taken += length + 1;
        Some(line)
    }
}

fn non_blocking<P: AsFd>(pipe: Option<P>) -> io::Result<Option<P>> {
    if let Some(pipe) = &pipe {
        rustix::io::ioctl_fionbio(pipe, true)?;
    }
    Ok(pipe)
}

fn is_temporary(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

fn describe(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => format!("exited with code {code}"),
        None => format!("died ({status})"),
    }
}
