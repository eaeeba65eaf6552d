//! Writes a file so that it is either whole or as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;

/// Fills `draft`, waits for the disk, and then renames it to `path`. The caller holds a lock that
/// keeps others from writing the same draft.
pub(crate) fn replace(
    path: &Path,
    draft: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<()> {
    let written = File::create(draft).and_then(|file| {
        let mut file = BufWriter::new(file);
        fill(&mut file)?;
        file.into_inner()?.sync_all()?;
        fs::rename(draft, path)
    });
    written.inspect_err(|_| {
        let _ = fs::remove_file(draft);
    })
}

/// Takes back what was appended past `length`. Windows cannot cut a file through a handle that is
/// open only for appending, so this opens one of its own.
pub(crate) fn cut(path: &Path, length: u64) -> io::Result<()> {
    File::options().write(true).open(path)?.set_len(length)
}
