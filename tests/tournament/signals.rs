//! Interrupts a runner as each system does.

use std::process::{Child, Command};

/// What `KILL` leaves as the exit code.
pub const KILLED: Option<i32> = if cfg!(windows) { Some(9) } else { None };
pub const TERMINATED: Option<i32> = Some(if cfg!(windows) { 130 } else { 143 });

/// Windows sends Ctrl-C to all that share a console, so each runner gets a hidden one of its own.
pub fn prepare(command: &mut Command) -> &mut Command {
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0x0800_0000);
    command
}

/// Sends `INT`, `TERM` or `KILL`. Windows has Ctrl-C for the first two.
pub fn signal(child: &Child, name: &str) {
    let id = child.id();
    let script = match name {
        "KILL" => format!("import os; os.kill({id}, 9)"),
        _ if cfg!(windows) => format!(
            "from ctypes import windll; it = windll.kernel32; it.FreeConsole(); assert it.AttachConsole({id}); \
             it.SetConsoleCtrlHandler(None, True); assert it.GenerateConsoleCtrlEvent(0, 0)"
        ),
        _ => format!("import os, signal; os.kill({id}, signal.SIG{name})"),
    };
    let sent = Command::new(crate::common::PYTHON)
        .args(["-S", "-c", &script])
        .output()
        .unwrap();
    assert!(sent.status.success(), "{sent:?}");
}
