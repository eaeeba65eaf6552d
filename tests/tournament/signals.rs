//! Interrupts a runner as each system does.

use std::process::{Child, Command};

/// What `KILL` leaves as the exit code.
pub const KILLED: Option<i32> = if cfg!(windows) { Some(9) } else { None };
pub const TERMINATED: Option<i32> = Some(if cfg!(windows) { 130 } else { 143 });

/// Windows sends Ctrl-Break to a whole group of processes, so each runner leads its own.
pub fn prepare(command: &mut Command) {
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0x200);
    let _ = command;
}

/// Sends `INT`, `TERM` or `KILL`. Windows has Ctrl-Break for the first two.
pub fn signal(child: &Child, name: &str) {
    let number = match name {
        "KILL" => "9".to_owned(),
        _ if cfg!(windows) => "signal.CTRL_BREAK_EVENT".to_owned(),
        _ => format!("signal.SIG{name}"),
    };
    let script = format!("import os, signal; os.kill({}, {number})", child.id());
    let sent = Command::new(crate::common::PYTHON)
        .args(["-S", "-c", &script])
        .status();
    assert!(sent.unwrap().success());
}
