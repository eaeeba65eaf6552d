//! Lists the system's processes, to find those of an engine that have left its process group.

use std::fs;
use std::process::{Command, Stdio};

use rustix::process::Pid;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct ProcessInfo {
    pub id: Pid,
    pub parent: Pid,
    pub group: Pid,
}

impl ProcessInfo {
    fn read<'a>(fields: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let pid = |text: &str| Pid::from_raw(text.parse().ok().filter(|&id| id > 0)?);
        let mut ids = fields.into_iter().map(pid);
        Some(Self {
            id: ids.next()??,
            parent: ids.next()??,
            group: ids.next()??,
        })
    }
}

pub(super) fn processes() -> Vec<ProcessInfo> {
    match cfg!(target_os = "linux") {
        true => from_proc(),
        false => from_ps(),
    }
}

pub(super) fn descendants(ancestor: Pid) -> Vec<ProcessInfo> {
    let (mut others, mut found) = (processes(), Vec::new());
    let mut parents = vec![ancestor];
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.parent == parent) {
            parents.push(child.id);
            found.push(child);
        }
    }
    found
}

fn from_proc() -> Vec<ProcessInfo> {
    let read = |entry: fs::DirEntry| {
        let id = entry.file_name().into_string().ok()?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The program's name, in brackets, may hold anything; its state comes next.
        let stat = String::from_utf8_lossy(&stat);
        let fields = stat.rsplit_once(')')?.1.split_whitespace().skip(1);
        ProcessInfo::read([id.as_str()].into_iter().chain(fields))
    };
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(read).collect()
}

/// These options are POSIX's, so macOS and the BSDs all have them.
fn from_ps() -> Vec<ProcessInfo> {
    let mut ps = Command::new("/bin/ps");
    ps.args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="]);
    let listed = ps.stderr(Stdio::null()).output();
    let listed = listed.inspect_err(|error| log::warn!("cannot list the processes: {error}"));
    let text =
        String::from_utf8_lossy(&listed.map(|it| it.stdout).unwrap_or_default()).into_owned();
    text.lines()
        .filter_map(|line| ProcessInfo::read(line.split_whitespace()))
        .collect()
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::CommandExt;

    use super::*;

    #[test]
    #[ignore = "needs ps"]
    fn ps_and_this_systems_own_listing_both_find_a_child_in_another_group() {
        let mut child = Command::new("sleep")
            .arg("60")
            .process_group(0)
            .spawn()
            .unwrap();
        let (id, parent) = (Pid::from_child(&child), rustix::process::getpid());
        let lists = [from_ps(), descendants(parent)];
        child.kill().and_then(|()| child.wait()).unwrap();
        for list in lists {
            assert!(
                list.contains(&ProcessInfo {
                    id,
                    parent,
                    group: id
                }),
                "{list:?}"
            );
        }
    }
}
