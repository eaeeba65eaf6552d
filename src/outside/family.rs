//! Makes sure that an engine, and whatever it starts, ends when we are done with it or die.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::{
    Pid, Signal, WaitOptions, getpgrp, getpid, kill_process, kill_process_group, waitpgid, waitpid,
};

/// Leads the engine's process group and waits on a pipe from us. However we end, `kill -9`
/// included, the pipe closes and it kills the group, and any that the engine has made its own.
const GUARD: &str = r#"trap '' HUP INT TERM; read -r engine; read -r _
[ -n "$engine" ] && kill -s KILL -- "-$engine"; kill -s KILL 0"#;

/// How long killed processes get to disappear.
const REAPING_TIME: Duration = Duration::from_secs(2);

/// An engine's process and its descendants. Dropping it kills them all.
pub(super) struct Family {
    engine: Child,
    guard: Child,
}

impl Family {
    /// In a group of its own, the engine does not see the terminal's Ctrl-C and die into a forfeit.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let mut guard = Command::new("/bin/sh")
            .args(["-c", GUARD])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let group = Pid::from_child(&guard).as_raw_nonzero().get();
        let engine = command.process_group(group).spawn();
        let engine = engine.inspect_err(|_| drop(guard.wait()))?;
        let mut family = Self { engine, guard };
        if let Some(pipe) = &mut family.guard.stdin {
            writeln!(pipe, "{}", family.engine.id())?;
        }
        Ok(family)
    }

    pub fn engine(&mut self) -> &mut Child {
        &mut self.engine
    }

    /// How the engine ended, if it does within this time.
    pub fn exit_status(&mut self, time: Duration) -> Option<ExitStatus> {
        retry(time, || self.engine.try_wait().ok().flatten())
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let groups = [&self.engine, &self.guard].map(Pid::from_child);
        if self.exit_status(Duration::ZERO).is_none() {
            kill_descendants(groups[0]);
            let _ = self.engine.kill();
        }
        for group in groups {
            let _ = kill_process_group(group, Signal::KILL);
        }
        self.exit_status(REAPING_TIME);
        let _ = self.guard.wait();
        // While `Orphans` is in force, the rest of the group become our children as they die.
        retry(REAPING_TIME, || {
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

impl Orphans {
    pub fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
        let inherited = Self::children().collect();
        Self { inherited }
    }

    fn children() -> impl Iterator<Item = Pid> {
        let (parent, own_group) = (getpid(), getpgrp());
        let children = processes().filter(move |process| process.parent == parent);
        children.filter_map(move |child| (child.group != own_group).then_some(child.id))
    }
}

impl Drop for Orphans {
    fn drop(&mut self) {
        // Each death hands us that process's children, so go on until none is left.
        retry(REAPING_TIME, || {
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

/// Reaches those that have left the engine's group, where the system lists its processes.
fn kill_descendants(ancestor: Pid) {
    let mut others: Vec<_> = processes().collect();
    let mut parents = vec![ancestor];
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.parent == parent) {
            let _ = kill_process(child.id, Signal::KILL);
            parents.push(child.id);
        }
    }
}

struct Listed {
    id: Pid,
    parent: Pid,
    group: Pid,
}

/// The processes in Linux's `/proc`; none elsewhere.
fn processes() -> impl Iterator<Item = Listed> {
    let pid = |text: &str| Pid::from_raw(text.parse().ok().filter(|&id| id > 0)?);
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(move |entry| {
        let id = pid(entry.file_name().to_str()?)?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The program's name, in brackets, may hold anything; its state comes next.
        let stat = String::from_utf8_lossy(&stat);
        let mut fields = stat.rsplit_once(')')?.1.split_whitespace().skip(1);
        let (parent, group) = (pid(fields.next()?)?, pid(fields.next()?)?);
        Some(Listed { id, parent, group })
    })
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
