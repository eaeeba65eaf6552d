//! The calls to Windows that the standard library lacks.
#![allow(unsafe_code)]

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Child;
use std::time::Duration;
use std::{io, ptr, thread};

use windows_sys::Wdk::Storage::FileSystem::{
    FILE_PIPE_CONNECTED_STATE, FILE_PIPE_LOCAL_INFORMATION, FilePipeLocalInformation,
    NtQueryInformationFile,
};
use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::IO::IO_STATUS_BLOCK;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

/// Processes and all that they start. The system kills them when this is closed, however that comes.
pub(super) struct Job(OwnedHandle);

impl Job {
    /// A process that crashes in it ends at once, with no dialog to click away.
    pub fn new() -> io::Result<Self> {
        // SAFETY: both arguments are optional, and the handle is new.
        let job = Self(unsafe { own(CreateJobObjectW(ptr::null(), ptr::null())) }?);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (
            JobObjectExtendedLimitInformation,
            size_of_val(&limits) as u32,
        );
        // SAFETY: the handle is open, and `limits` is of that class and size.
        check(unsafe {
            SetInformationJobObject(
                job.0.as_raw_handle(),
                class,
                ptr::from_ref(&limits).cast(),
                size,
            )
        })?;
        Ok(job)
    }

    pub fn add(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open while they are borrowed.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle()) })
    }

    /// Adds this process. Closing the job would then kill it, so that is left to its end.
    pub fn enter(self) -> io::Result<()> {
        // SAFETY: the job's handle is open, and the process's own always is.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), GetCurrentProcess()) })?;
        std::mem::forget(self);
        Ok(())
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

/// Starts a process that was created suspended. The standard library does not give its thread.
pub(super) fn resume(child: &Child) -> io::Result<()> {
    // SAFETY: it takes no pointer, and the handle is new.
    let threads = unsafe { own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) }?;
    let mut entry = THREADENTRY32 {
        dwSize: size_of::<THREADENTRY32>() as u32,
        ..THREADENTRY32::default()
    };
    // SAFETY: the handle is open, and `entry` states its own size.
    let mut found = unsafe { Thread32First(threads.as_raw_handle(), &raw mut entry) };
    let mut outcome = Err(io::Error::other("its thread cannot be found"));
    while found != 0 {
        if entry.th32OwnerProcessID == child.id() {
            // SAFETY: it takes no pointer, and the handle is new.
            let thread = unsafe { own(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID)) }?;
            // SAFETY: the handle is open.
            outcome = check((unsafe { ResumeThread(thread.as_raw_handle()) } != u32::MAX).into());
        }
        // SAFETY: as for the first.
        found = unsafe { Thread32Next(threads.as_raw_handle(), &raw mut entry) };
    }
    outcome
}

/// Blocks until the reader of stdout has gone. Returns `false` if stdout is not a pipe.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) fn wait_for_stdout_to_close() -> bool {
    loop {
        let (mut status, mut pipe) = (
            IO_STATUS_BLOCK::default(),
            FILE_PIPE_LOCAL_INFORMATION::default(),
        );
        let (class, size) = (FilePipeLocalInformation, size_of_val(&pipe) as u32);
        // SAFETY: the standard output is never closed, and `pipe` is of that class and size.
        let code = unsafe {
            NtQueryInformationFile(
                io::stdout().as_raw_handle(),
                &raw mut status,
                (&raw mut pipe).cast(),
                size,
                class,
            )
        };
        if code != 0 || pipe.NamedPipeState != FILE_PIPE_CONNECTED_STATE {
            return code == 0;
        }
        thread::sleep(Duration::from_millis(200));
    }
}

/// # Safety
///
/// The handle must come straight from the call that made it, so that nothing else closes it.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: it is open, and the caller gives it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(success: i32) -> io::Result<()> {
    (success != 0)
        .then_some(())
        .ok_or_else(io::Error::last_os_error)
}
