//! Finds the bots in a folder.

use std::path::Path;
use std::{fs, io};

use crate::tournament::external::interpreter_for;
use crate::util::system::command_line;

pub(crate) struct BotFile {
    /// The file's name without its extension, unless another bot would have the same.
    pub name: String,
    /// Its PLAYER, for a process that runs in the folder.
    pub player: String,
}

/// Returns the bots in the order of their names, and the files that cannot be run. Hidden files
/// and folders are neither.
pub(crate) fn find_bots(folder: &Path) -> io::Result<(Vec<BotFile>, Vec<String>)> {
    let (mut programs, mut others) = (Vec::new(), Vec::new());
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (
            entry.file_name().to_string_lossy().into_owned(),
            entry.path(),
        );
        if name.starts_with('.') || path.is_dir() {
            continue;
        }
        match interpreter_for(&name).is_some() || is_executable(&path) {
            // A command and a match's folder hold only text, so such a bot could not be run.
            true if entry.file_name().to_str().is_none() => {
                let name = entry.file_name();
                return Err(io::Error::other(format!(
                    "the name of {name:?} is not UTF-8; rename the file"
                )));
            }
            true => programs.push(name),
            false => others.push(name),
        }
    }
    programs.sort();
    others.sort();
    let stem = |file: &str| file.rsplit_once('.').map_or(file, |it| it.0).to_owned();
    let bots = programs.iter().map(|file| {
        let is_shared = programs
            .iter()
            .any(|it| it != file && stem(it) == stem(file));
        let name = if is_shared { file.clone() } else { stem(file) };
        BotFile {
            name: name.replace(char::is_control, " "),
            player: format!("bot:{}", command_line::quote(&format!("./{file}"))),
        }
    });
    Ok((bots.collect(), others))
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

#[cfg(windows)]
fn is_executable(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["exe", "bat", "cmd"]
        .iter()
        .any(|it| extension.eq_ignore_ascii_case(it))
}
