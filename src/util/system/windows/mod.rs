//! Windows: a thread for each pipe, and a job object for each engine.

mod calls;
mod pipes;

use std::io;
use std::os::windows::process::CommandExt;
use std::process::{self, Command, ExitStatus};
use std::time::Duration;

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use self::calls::Job;
#[cfg(feature = "cli")]
pub(crate) use self::calls::wait_for_stdout_to_close;
use self::pipes::Pipes;
use super::{Output, PipedChild, REAP_TIMEOUT, retry};

pub(crate) struct Child {
    engine: process::Child,
    job: Job,
    pipes: Pipes,
}

impl PipedChild for Child {
    /// It starts suspended, so that it can start nothing before it is in the job.
    fn spawn(mut command: Command) -> io::Result<Self> {
        let (job, pipes) = (Job::new()?, Pipes::attach(&mut command)?);
        command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED);
        let engine = command.spawn()?;
        let child = Self { engine, job, pipes };
        child.job.add(&child.engine)?;
        calls::resume(&child.engine)?;
        Ok(child)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pipes.write(bytes)
    }

    fn close_input(&mut self) {
        self.pipes.close_input();
    }

    fn read(&mut self, output: Output, buffer: &mut [u8]) -> io::Result<usize> {
        self.pipes.read(output, buffer)
    }

    fn wait(&mut self, time: Duration, writing: bool) -> [bool; 3] {
        self.pipes.wait(time, writing)
    }

    fn exit_status(&mut self, time: Duration) -> Option<ExitStatus> {
        retry(time, || self.engine.try_wait().ok().flatten())
    }

    fn was_interrupted(status: ExitStatus) -> bool {
        status.code() == Some(STATUS_CONTROL_C_EXIT)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.job.kill();
        let _ = self.engine.kill();
        self.exit_status(REAP_TIMEOUT);
    }
}

/// Windows has no limit that a match could reach, on this or on processes.
pub(crate) fn max_open_files() -> usize {
    usize::MAX
}

pub(crate) fn max_processes() -> usize {
    usize::MAX
}

/// Whether an error means that the system has run out of memory.
pub(crate) fn is_shortage(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::OutOfMemory
}

/// Has every process that this one starts die with it, even one that is not in its own job yet. It
/// concerns the whole process, so only the command line may use it.
pub(crate) struct Orphans;

#[cfg_attr(not(feature = "cli"), expect(dead_code))]
impl Orphans {
    pub fn adopt() -> Self {
        if let Err(error) = Job::new().and_then(Job::enter) {
            log::warn!("cannot enter a job object: {error}");
        }
        Self
    }
}
