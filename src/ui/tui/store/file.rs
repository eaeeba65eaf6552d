//! A versioned JSON file that is replaced whole or not at all, and never destroyed unread.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::util::output;

const VERSION: u64 = 1;
/// Far more than any save needs. A longer file is cut here, and so counts as damaged.
const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub(in crate::ui::tui) enum StoreError {
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    #[error("{} is from a newer reversi (format {}, not {VERSION}) and is left as it is", .0.display(), .1)]
    Newer(PathBuf, u64),
    #[error("too many games of this mode are open")]
    NoFreeSlot,
}

/// Names the file in an error.
pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> StoreError {
    move |cause| StoreError::Io(path.into(), cause)
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u64,
    #[serde(flatten)]
    content: T,
}

/// Reads the file and makes sense of it with `check`. One that fails either step is renamed, with
/// a line in `warnings`, and then counts as missing.
pub(super) fn read<T: DeserializeOwned, U>(
    path: &Path,
    check: impl FnOnce(T) -> Result<U, String>,
    warnings: &mut Vec<String>,
) -> Result<Option<U>, StoreError> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(at(path))?,
    };
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let checked = match serde_json::from_slice(json) {
        Ok(Versioned::<serde_json::Value> { version, content }) => match version {
            VERSION => serde_json::from_value(content)
                .map_err(|cause| cause.to_string())
                .and_then(check),
            0 => Err("there is no format 0".into()),
            newer => return Err(StoreError::Newer(path.into(), newer)),
        },
        Err(cause) => Err(cause.to_string()),
    };
    if let Err(cause) = &checked {
        let kept = set_aside(path).map_err(at(path))?;
        let cause: String = cause.chars().take(80).collect();
        warnings.push(format!(
            "A damaged file was set aside as {} ({cause}).",
            kept.display()
        ));
    }
    Ok(checked.ok())
}

/// The caller holds the file's lock, so nobody else picks the same new name.
fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let kept = path.with_extension(format!("damaged-{number}"));
        if !fs::exists(&kept)? {
            return fs::rename(path, &kept).map(|()| kept);
        }
        number += 1;
    }
}

pub(super) fn write(path: &Path, content: impl Serialize) -> Result<(), StoreError> {
    let version = VERSION;
    output::replace(path, |file| {
        serde_json::to_writer_pretty(&mut *file, &Versioned { version, content })?;
        writeln!(file)
    })
    .map_err(at(path))
}

pub(super) fn remove(path: &Path) -> Result<(), StoreError> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(at(path)),
    }
}
