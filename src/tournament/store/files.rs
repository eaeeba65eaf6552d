//! File operations that the folders of matches and of tuning runs share, and their error.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::util::lock::Lock;
use crate::util::output;

#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map_or(String::new(), |line| format!(", line {line}")))]
pub(crate) struct FileError {
    path: PathBuf,
    line: Option<u64>,
    cause: String,
}

impl FileError {
    pub(crate) fn at(self, line: Option<u64>) -> Self {
        Self { line, ..self }
    }
}

pub(crate) fn error(path: &Path, cause: impl Display) -> FileError {
    FileError {
        path: path.to_owned(),
        line: None,
        cause: cause.to_string(),
    }
}

/// Creates a folder, and locks it against other runners.
pub(crate) fn lock(path: &Path) -> Result<Lock, FileError> {
    let lock = fs::create_dir_all(path).and_then(|()| Lock::alone(&path.join(".lock")));
    let lock = lock.map_err(|cause| error(path, cause))?;
    lock.ok_or_else(|| error(path, "another runner is using this folder"))
}

/// A new run must not take over a file that happens to have the name of one of its own.
pub(crate) fn refuse_foreign_file(
    folder: &Path,
    name: &str,
    settings: &str,
) -> Result<(), FileError> {
    match length(&folder.join(name)) {
        0 => Ok(()),
        _ => Err(error(
            folder,
            format!("it has a {name} but no {settings}; choose another folder"),
        )),
    }
}

pub(crate) fn cannot_save(path: &Path, cause: &io::Error) -> FileError {
    let advice = "The games before it are safe, and the same command resumes";
    error(path, format!("cannot write: {cause}. {advice}"))
}

/// Writes a file so that it is either whole or as it was.
pub(crate) fn replace(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), FileError> {
    output::replace(path, fill).map_err(|cause| error(path, format!("cannot write: {cause}")))
}

pub(crate) fn replace_with_json(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    replace(path, |file| {
        writeln!(file, "{}", serde_json::to_string_pretty(value)?)
    })
}

pub(crate) fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

/// Reads a file of settings, which is in UTF-8 or, after a byte-order mark, UTF-16.
pub(crate) fn read_small_file(path: &Path) -> io::Result<String> {
    const LIMIT: u64 = 1 << 20;
    let mut bytes = Vec::new();
    File::open(path)?.take(LIMIT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LIMIT {
        return Err(io::Error::other("it is larger than 1 MiB"));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        _ => Err(io::Error::other("it is not UTF-8 text; save it as UTF-8")),
    }
}
