//! Child processes on Unix: `poll` on the pipes, and a process group for each engine.

mod listing;
mod process_tree;

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Resource, Signal, getrlimit};

#[cfg(feature = "cli")]
pub(crate) use self::process_tree::Orphans;
use self::process_tree::ProcessTree;
use super::{Output, PipedChild};

pub(crate) struct Child {
    tree: ProcessTree,
    /// Each is `None` once it has ended.
    outputs: [Option<File>; 2],
    input: Option<File>,
}

impl PipedChild for Child {
    fn spawn(mut command: Command) -> io::Result<Self> {
        let piped = Stdio::piped;
        command.stdin(piped()).stdout(piped()).stderr(piped());
        let mut tree = ProcessTree::spawn(command)?;
        let engine = tree.engine();
        Ok(Self {
            outputs: [
                non_blocking(engine.stdout.take())?,
                non_blocking(engine.stderr.take())?,
            ],
            input: non_blocking(engine.stdin.take())?,
            tree,
        })
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.input
            .as_mut()
            .ok_or(ErrorKind::BrokenPipe)?
            .write(bytes)
    }

    fn close_input(&mut self) {
        self.input = None;
    }

    fn expect_exit(&mut self) {
        self.tree.remember_detached();
    }

    fn read(&mut self, output: Output, buffer: &mut [u8]) -> io::Result<usize> {
        let pipe = &mut self.outputs[output as usize];
        let count = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
        pipe.take_if(|_| count == 0);
        Ok(count)
    }

    fn wait(&mut self, time: Duration, writing: bool) -> [bool; 3] {
        let pipes = [
            (self.outputs[0].as_ref(), PollFlags::IN),
            (self.outputs[1].as_ref(), PollFlags::IN),
            (self.input.as_ref().filter(|_| writing), PollFlags::OUT),
        ];
        let open = pipes
            .iter()
            .filter_map(|&(pipe, flags)| Some(PollFd::new(pipe?, flags)));
        let mut open: Vec<_> = open.collect();
        // The one error to expect is a signal, after which nothing is ready and the caller retries.
        let _ = poll(
            &mut open,
            Some(&Timespec::try_from(time).unwrap_or_default()),
        );
        let mut results = open.iter().map(|fd| !fd.revents().is_empty());
        pipes.map(|(pipe, _)| pipe.is_some() && results.next() == Some(true))
    }

    fn exit_status(&mut self, time: Duration) -> Option<ExitStatus> {
        self.tree.exit_status(time)
    }

    fn was_interrupted(status: ExitStatus) -> bool {
        status.signal() == Some(Signal::TERM.as_raw())
    }
}

fn non_blocking(pipe: Option<impl Into<OwnedFd>>) -> io::Result<Option<File>> {
    let pipe = pipe.map(|pipe| File::from(pipe.into()));
    if let Some(pipe) = &pipe {
        rustix::io::ioctl_fionbio(pipe, true)?;
    }
    Ok(pipe)
}

/// Blocks until the reader of stdout has gone. Returns `false` if that cannot be detected.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) fn wait_for_stdout_to_close() -> bool {
    let stdout = io::stdout();
    let mut watched = [PollFd::from_borrowed_fd(stdout.as_fd(), PollFlags::empty())];
    rustix::io::retry_on_intr(|| poll(&mut watched, None)).is_ok()
        && (watched[0].revents()).intersects(PollFlags::ERR | PollFlags::HUP)
}

pub(crate) fn max_open_files() -> usize {
    soft_limit(Resource::Nofile)
}

pub(crate) fn max_processes() -> usize {
    soft_limit(Resource::Nproc)
}

fn soft_limit(resource: Resource) -> usize {
    let limit = getrlimit(resource)
        .current
        .and_then(|it| it.try_into().ok());
    limit.unwrap_or(usize::MAX)
}

/// Whether an error means that the system has run out of processes, files or memory.
pub(crate) fn is_shortage(error: &io::Error) -> bool {
    let shortages = [Errno::AGAIN, Errno::MFILE, Errno::NFILE, Errno::NOMEM];
    Errno::from_io_error(error).is_some_and(|it| shortages.contains(&it))
}

/// Whether this process ignores hang-ups, as it does under `nohup`.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
#[allow(unsafe_code)]
pub(crate) fn ignores_hang_ups() -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only writes the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
