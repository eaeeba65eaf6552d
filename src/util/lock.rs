//! Keeps other processes out of a folder or a file.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// A lock on a file that holds nothing. It ends when it is dropped, or with the process.
pub(crate) struct Lock(File);

impl Lock {
    /// Takes an exclusive lock, or returns `None` if another process holds the file.
    pub fn alone(path: &Path) -> io::Result<Option<Self>> {
        Self::try_with(path, File::try_lock)
    }

    /// Takes a shared lock, or returns `None` if another process holds an exclusive one.
    #[cfg(feature = "cli")]
    pub fn shared(path: &Path) -> io::Result<Option<Self>> {
        Self::try_with(path, File::try_lock_shared)
    }

    /// Waits for an exclusive lock.
    #[cfg(feature = "cli")]
    pub fn wait(path: &Path) -> io::Result<Self> {
        let lock = Self::open(path)?;
        lock.0
            .lock()
            .unwrap_or_else(|cause| warn_unlocked(path, &cause));
        Ok(lock)
    }

    /// Windows cannot lock a file that is open only for appending.
    fn open(path: &Path) -> io::Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        options.open(path).map(Self)
    }

    fn try_with(
        path: &Path,
        take: fn(&File) -> Result<(), TryLockError>,
    ) -> io::Result<Option<Self>> {
        let lock = Self::open(path)?;
        match take(&lock.0) {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(cause)) => warn_unlocked(path, &cause),
        }
        Ok(Some(lock))
    }
}

/// Some network file systems have no locks, which is no reason not to work.
fn warn_unlocked(path: &Path, cause: &io::Error) {
    log::warn!("cannot lock {}: {cause}", path.display());
}
