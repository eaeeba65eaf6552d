//! The files that make up an external player, so that a change to them is noticed.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::LaunchOptions;
use crate::util::random::digest;
use crate::util::system::command_line;

/// Programs that run the first file among their arguments. A version may follow the name. Other
/// programs' arguments are left alone, since they may be logs or books that change as they play.
const INTERPRETERS: &str = "awk bash bun dash deno dotnet elixir env escript groovy guile java julia kotlin lua \
    luajit mono nice node nodejs ocaml perl php poetry powershell pwsh py pypy python qjs racket rscript ruby \
    runghc sbcl scala sh stdbuf swipl taskset tclsh timeout ts-node tsx uv wasmtime wine zsh";

/// The digest of each file, by the word that names it in the player's command.
pub(crate) type Digests = BTreeMap<String, String>;

/// A player's program or script, as it was when the run began.
#[derive(Clone, Debug)]
pub(crate) struct ProgramFile {
    /// The word that names it in the command.
    pub word: String,
    pub path: PathBuf,
    pub digest: String,
    modified: Option<SystemTime>,
}

impl ProgramFile {
    /// A file that is gone has changed too.
    pub fn has_changed(&self) -> bool {
        modified(&self.path) != self.modified
            && digest_of(&self.path).is_none_or(|it| it != self.digest)
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|it| it.modified()).ok()
}

fn digest_of(path: &Path) -> Option<String> {
    Some(format!("{:016x}", digest(fs::read(path).ok()?)))
}

impl LaunchOptions {
    /// Finds the program and, under an interpreter, its script. Many players may share a file, so
    /// `known` keeps the digests.
    pub fn find_files(&mut self, known: &mut HashMap<PathBuf, Option<String>>) {
        let (words, folder) = (self.command.words(), self.folder.as_deref());
        let (program, arguments) = command_line::locate(&words, folder);
        let name = program
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let is_interpreter = INTERPRETERS.split_whitespace().any(|it| it == name);
        let in_folder = |word| (word, folder.unwrap_or(Path::new(".")).join(word));
        let script = arguments
            .iter()
            .map(in_folder)
            .find(|(_, path)| is_interpreter && path.is_file());
        let program = which::which(&program).ok().map(|path| (&words[0], path));
        let read = |(word, path): (&String, PathBuf)| {
            let modified = modified(&path);
            let digest = known
                .entry(path.clone())
                .or_insert_with(|| digest_of(&path))
                .clone()?;
            Some(ProgramFile {
                word: word.clone(),
                path,
                digest,
                modified,
            })
        };
        self.files = program.into_iter().chain(script).filter_map(read).collect();
    }
}

/// The files that differ between two runs of one player.
pub(crate) fn changed_files<'a>(old: &'a Digests, new: &'a Digests) -> Vec<&'a str> {
    let gone = old.keys().filter(|file| !new.contains_key(*file));
    let changed = new.keys().filter(|file| old.get(*file) != new.get(*file));
    gone.chain(changed).map(String::as_str).collect()
}
