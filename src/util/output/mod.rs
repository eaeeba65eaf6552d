//! Output files. A command claims each file that the user names before it starts its work, and the
//! claim is refused if writing there would lose anything.

mod write;

use std::fs::{self, File};
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

pub(crate) use self::write::*;
use self::write::{folder_of, is_stream, temp_file_for};

/// The folders that our commands fill: what they are called, the file by which one is known, and its
/// other data files. A name that starts with `*` stands for all names with that ending.
const DATA_FOLDERS: [(&str, &str, &[&str]); 3] = [
    ("match", "match.json", &["games.jsonl", "openings.txt"]),
    ("tuning", "tune.json", &["pairs.jsonl"]),
    ("training", "training.json", &["book.txt", "*.bin"]),
];

/// What may happen to a file that exists already, and is not empty.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) enum IfExists {
    Refuse,
    /// The user has asked for it, or the command keeps all that the file holds.
    Replace,
    /// It is replaced if this test of its contents shows that we generated it.
    ReplaceOwn(fn(&[u8]) -> bool),
    /// Lines of text are added to it.
    Append,
}

impl IfExists {
    /// For a command that has the flag `--force`.
    #[must_use]
    #[cfg(feature = "cli")]
    pub fn unless_forced(self, force: bool) -> Self {
        if force { Self::Replace } else { self }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub(crate) struct OutputError {
    pub path: PathBuf,
    pub cause: Cause,
}

impl OutputError {
    /// Whether the file is one that must not be written, as opposed to one that cannot be.
    #[cfg(feature = "cli")]
    pub fn is_refusal(&self) -> bool {
        !matches!(self.cause, Cause::Io(_))
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("this command reads that file, and will not write to it; choose another")]
    IsInput,
    #[error("this is a data file of a {0} folder, and will not be written to; choose another")]
    IsFolderData(&'static str),
    #[error(
        "the file exists, and its contents would be lost; choose another, or add --force to replace it"
    )]
    Exists,
    #[error("the file holds other data, which added lines would ruin; choose another")]
    HoldsOtherData,
    #[error("cannot write: {0}. Nothing was changed")]
    Io(#[from] io::Error),
}

/// A file that a command may write.
pub(crate) struct Output(PathBuf);

impl Output {
    /// Checks that the file can be written, and that nothing would be lost. `inputs` are the files
    /// that the command reads, where `-` is standard input.
    pub fn claim(
        path: &Path,
        inputs: &[PathBuf],
        if_exists: IfExists,
    ) -> Result<Self, OutputError> {
        let output = Self(path.to_owned());
        match check(path, inputs, if_exists) {
            Ok(()) => Ok(output),
            Err(cause) => Err(output.error(cause)),
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// If this fails, or the process is killed, the file is as it was.
    pub fn write(
        &self,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), OutputError> {
        replace(&self.0, fill).map_err(|cause| self.error(cause.into()))
    }

    fn error(&self, cause: Cause) -> OutputError {
        OutputError {
            path: self.0.clone(),
            cause,
        }
    }
}

fn check(path: &Path, inputs: &[PathBuf], if_exists: IfExists) -> Result<(), Cause> {
    if is_stream(path) {
        return Ok(());
    }
    if inputs.iter().any(|input| is_same_file(path, input)) {
        return Err(Cause::IsInput);
    }
    let target = follow_links(path)?;
    if let Some(kind) = data_folder_of(&target) {
        return Err(Cause::IsFolderData(kind));
    }
    let has_contents = fs::metadata(&target).is_ok_and(|it| it.is_file() && it.len() > 0);
    match if_exists {
        IfExists::Append if has_contents && !is_plain_text(&target)? => Err(Cause::HoldsOtherData),
        IfExists::Append => Ok(append(&target, b"")?),
        IfExists::Refuse if has_contents => Err(Cause::Exists),
        IfExists::ReplaceOwn(is_own) if has_contents && !is_own(&fs::read(&target)?) => {
            Err(Cause::Exists)
        }
        _ => Ok(temp_file_for(&target).map(drop)?),
    }
}

/// Whether two paths lead to one file, by whatever links. `-` is standard input.
pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    file_at(first).is_some_and(|first| Some(first) == file_at(second))
}

/// Whether standard output has been redirected to this file.
#[cfg(feature = "cli")]
pub(crate) fn is_stdout(path: &Path) -> bool {
    file_at(path).is_some_and(|file| Handle::stdout().is_ok_and(|stdout| stdout == file))
}

/// Whether it is a regular file, as opposed to a pipe or a terminal. `-` is standard input.
#[cfg(feature = "cli")]
pub(crate) fn is_file(path: &Path) -> bool {
    file_at(path).is_some()
}

/// Only regular files count: opening a named pipe would wait for its other end.
fn file_at(path: &Path) -> Option<Handle> {
    let handle = match path == Path::new("-") {
        true => Handle::stdin().ok(),
        false => path.is_file().then(|| Handle::from_path(path).ok())?,
    };
    handle.filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file()))
}

/// The kind of folder that the file is a data file of, whether it exists yet or not.
fn data_folder_of(file: &Path) -> Option<&'static str> {
    // Some file systems ignore letter case.
    let name = file.file_name()?.to_string_lossy().to_lowercase();
    let folder = folder_of(file).canonicalize().ok()?;
    if folder.ends_with("forfeits") && folder.with_file_name("match.json").exists() {
        return Some("match");
    }
    let matches = |pattern: &&str| match pattern.strip_prefix('*') {
        Some(ending) => name.ends_with(ending),
        None => name == *pattern,
    };
    let mut kinds = DATA_FOLDERS.into_iter();
    let found = kinds.find(|(_, settings, others)| {
        (matches(settings) || others.iter().any(matches)) && folder.join(settings).exists()
    });
    found.map(|(kind, ..)| kind)
}

/// Whether a file is plain text. Books, weights, WTHOR databases and UTF-16 all have zero bytes near
/// their start, except for a version 1 book.
fn is_plain_text(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(4096).read_to_end(&mut start)?;
    Ok(!start.contains(&0) && !start.starts_with(b"reversi book"))
}
