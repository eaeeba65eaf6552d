//! Writes a file so that it is either changed as asked or left as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Linux gives up after this many symbolic links, too.
const MAX_LINKS: usize = 40;

/// Replaces a file's contents. It fills a temporary file beside it, syncs that and renames it. A
/// symbolic link is followed, and the file keeps its permissions.
pub(crate) fn replace(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<()> {
    let write = |file| {
        let mut file = BufWriter::new(file);
        fill(&mut file)?;
        Ok::<_, io::Error>(file.into_inner()?)
    };
    if is_stream(path) {
        return write(File::options().append(true).open(path)?).map(drop);
    }
    let target = follow_links(path)?;
    let (file, mut temp_file) = temp_file_for(&target)?.into_parts();
    write(file)?.sync_all()?;
    // On Windows, `persist` fails if the target is open or its path is long, and `rename` does not.
    fs::rename(&temp_file, &target)?;
    temp_file.disable_cleanup(true);
    Ok(())
}

/// Whether it is a device or a pipe, such as `/dev/stdout`, which has no contents to replace.
pub(super) fn is_stream(path: &Path) -> bool {
    let is_special = fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir());
    is_special || path.starts_with("/dev/fd") || path == Path::new("/dev/stdout")
}

/// An empty file beside `target`, which is deleted when it is dropped.
pub(super) fn temp_file_for(target: &Path) -> io::Result<tempfile::NamedTempFile> {
    // Renaming could replace even a read-only file, so this asks for the right to write it.
    let old = match File::options().write(true).open(target) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        opened => Some(opened?.metadata()?),
    };
    let mut builder = tempfile::Builder::new();
    builder.prefix(".reversi-").suffix(".part");
    let temp_file = builder.make_in(folder_of(target), |path| File::create_new(path))?;
    if let Some(old) = old {
        // Only root may give a file to another user, so this may fail.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(temp_file.as_file(), Some(old.uid()), Some(old.gid()));
        }
        temp_file.as_file().set_permissions(old.permissions())?;
    }
    Ok(temp_file)
}

/// The file that a path leads to, which need not exist yet.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}

/// Adds all of some bytes to a file or, if that fails, none of them.
pub(crate) fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().create(true).append(true).open(path)?;
    let length = file.metadata()?.len();
    file.write_all(bytes).inspect_err(|_| {
        let _ = truncate(path, length);
    })
}

/// Takes back what was appended past `length`. Windows cannot truncate a file through a handle that
/// is open only for appending, so this opens one of its own.
pub(crate) fn truncate(path: &Path, length: u64) -> io::Result<()> {
    File::options().write(true).open(path)?.set_len(length)
}
