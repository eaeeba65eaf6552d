//! The memory limit of a container. Linux grants an allocation beyond it, and then kills the
//! process when the memory is used, so the limit has to be looked up.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

/// The mebibytes that the program needs apart from its tables, mostly for the weights.
const PROGRAM_SIZE: u64 = 48;

/// The mebibytes that transposition tables may take. Half of the free memory is left for the
/// caller, which may be Python.
pub(crate) fn table_budget() -> usize {
    static BUDGET: LazyLock<Option<usize>> = LazyLock::new(|| {
        let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
        budget_within(Path::new("/sys/fs/cgroup"), &groups)
    });
    (cfg!(target_os = "linux").then(|| *BUDGET).flatten()).unwrap_or(usize::MAX)
}

/// `groups` has a line such as `0::/a/b` for cgroup v2, or `4:memory:/a/b` for v1. The limit of any
/// ancestor applies too, and a container may see its own group as the root.
fn budget_within(mount: &Path, groups: &str) -> Option<usize> {
    let files = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, name) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|it| it == "memory") => {
                (mount.join(controllers), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        Some((Path::new(group).ancestors()).map(move |group| root.join(group).join(name)))
    });
    let read = |file| fs::read_to_string(file).ok()?.trim().parse::<u64>().ok();
    let mebibytes = files.flatten().filter_map(read).min()? >> 20;
    usize::try_from((mebibytes.saturating_sub(PROGRAM_SIZE) / 2).max(1)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_fit_the_tightest_limit_of_a_group_and_its_ancestors() {
        let mount = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        let budget = |groups| budget_within(mount.path(), groups);
        write("pod/job/memory.max", "max\n");
        assert_eq!(budget("0::/pod/job\n"), None);
        write("pod/memory.max", "268435456\n");
        write("memory.max", "1073741824\n");
        assert_eq!(budget("0::/pod/job\n"), Some(104));
        assert_eq!(budget("0::/\n"), Some(488));
        write("memory/memory.limit_in_bytes", "33554432\n");
        assert_eq!(budget("5:cpu:/\n4:memory:/docker/unseen\n"), Some(1));
    }
}
