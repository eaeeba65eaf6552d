//! Makes sure that an engine, and whatever it starts, ends when we are done with it or die.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::process::{
    Pid, Signal, WaitOptions, getpgrp, getpid, kill_process, kill_process_group, waitpgid, waitpid,
};

use super::listing::{ProcessInfo, descendants, processes};
use crate::util::system::{REAP_TIMEOUT, retry};

/// Leads the engine's process group and waits on a pipe from us. However we end, `kill -9`
/// included, the pipe closes and it kills the group, and any that the engine has made its own.
const GUARD_SCRIPT: &str = r#"trap '' HUP INT TERM; read -r engine; read -r _
[ -n "$engine" ] && kill -s KILL -- "-$engine"; kill -s KILL 0"#;

/// An engine's process and its descendants. Dropping it kills them all.
pub(super) struct ProcessTree {
    engine: Child,
    guard: Child,
    /// Descendants that had left its group when it was asked to quit.
    detached: Vec<ProcessInfo>,
}

impl ProcessTree {
    /// In a group of its own, the engine does not see the terminal's Ctrl-C and die into a forfeit.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let mut guard = Command::new("/bin/sh")
            .args(["-c", GUARD_SCRIPT])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let group = Pid::from_child(&guard).as_raw_nonzero().get();
        let engine = command.process_group(group).spawn();
        let engine = engine.inspect_err(|_| drop(guard.wait()))?;
        let mut tree = Self {
            engine,
            guard,
            detached: Vec::new(),
        };
        if let Some(pipe) = &mut tree.guard.stdin {
            writeln!(pipe, "{}", tree.engine.id())?;
        }
        Ok(tree)
    }

    pub fn engine(&mut self) -> &mut Child {
        &mut self.engine
    }

    /// Notes the descendants outside its group, which cannot be identified once the engine exits.
    pub fn remember_detached(&mut self) {
        self.detached = descendants(Pid::from_child(&self.engine));
        self.detached
            .retain(|process| process.group != Pid::from_child(&self.guard));
    }

    /// How the engine ended, if it does within this time.
    pub fn exit_status(&mut self, time: Duration) -> Option<ExitStatus> {
        retry(time, || self.engine.try_wait().ok().flatten())
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        let groups = [&self.engine, &self.guard].map(Pid::from_child);
        let mut to_kill = Vec::new();
        if self.exit_status(Duration::ZERO).is_none() {
            to_kill = descendants(groups[0]);
            let _ = self.engine.kill();
        }
        if !self.detached.is_empty() {
            let is_detached = |it: &ProcessInfo| {
                self.detached
                    .iter()
                    .any(|known| (known.id, known.group) == (it.id, it.group))
            };
            to_kill.extend(processes().into_iter().filter(is_detached));
        }
        for process in to_kill {
            let _ = kill_process(process.id, Signal::KILL);
        }
        for group in groups {
            let _ = kill_process_group(group, Signal::KILL);
        }
        self.exit_status(REAP_TIMEOUT);
        let _ = self.guard.wait();
        // While `Orphans` is in force, the rest of the group become our children as they die.
        retry(REAP_TIMEOUT, || {
            loop {
                match waitpgid(groups[1], WaitOptions::NOHANG) {
                    Ok(Some(_)) => {}
                    Ok(None) => return None,
                    Err(_) => return Some(()),
                }
            }
        });
    }
}

/// On Linux, adopts what engines leave behind in other process groups, as a daemon is, and kills
/// it when dropped. It concerns the whole process, so only the command line may use it.
pub(crate) struct Orphans {
    /// Children that the shell gave us, as with `> >(tee log)`.
    inherited: Vec<Pid>,
}

#[cfg_attr(not(feature = "cli"), expect(dead_code))]
impl Orphans {
    pub fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
        let inherited = Self::children().collect();
        Self { inherited }
    }

    fn children() -> impl Iterator<Item = Pid> {
        let (parent, own_group) = (getpid(), getpgrp());
        let children = processes()
            .into_iter()
            .filter(move |process| process.parent == parent);
        children.filter_map(move |child| (child.group != own_group).then_some(child.id))
    }
}

impl Drop for Orphans {
    fn drop(&mut self) {
        // Each death hands us that process's children, so go on until none is left.
        retry(REAP_TIMEOUT, || {
            let mut left = 0;
            for orphan in Self::children().filter(|child| !self.inherited.contains(child)) {
                let _ = kill_process(orphan, Signal::KILL);
                let _ = waitpid(Some(orphan), WaitOptions::NOHANG);
                left += 1;
            }
            (left == 0).then_some(())
        });
    }
}
