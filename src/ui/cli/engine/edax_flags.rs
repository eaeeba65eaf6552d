//! Takes Edax's flags off the command line, so that the binary can be run in Edax's place.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::Dialect;
use crate::engine::player::switch;
use crate::protocol::edax::{EdaxOption, read_option_file};
use crate::ui::cli::UsageError;

/// The file of options that Edax reads from the current folder.
const OPTION_FILE: &str = "edax.ini";
/// The flags that both programs have. They do not show that the caller wants Edax.
const SHARED_FLAGS: [&str; 3] = ["--level", "--book-file", "--ponder"];

pub(crate) struct EdaxFlags {
    pub dialect: Dialect,
    /// The options from files and flags, in the order in which they apply.
    pub options: Vec<EdaxOption>,
    /// The file of `-solve`.
    pub problems: Option<PathBuf>,
    pub shows_version: bool,
}

enum Flag {
    Dialect(Dialect),
    Version,
    Solve(PathBuf),
    OptionFile(PathBuf),
    Option(Result<EdaxOption, String>),
}

impl EdaxFlags {
    /// Removes Edax's flags from `args`, if the program's name or its flags show that it stands in
    /// for Edax. Otherwise it returns `None`, and changes nothing.
    pub fn take(args: &mut Vec<OsString>) -> Result<Option<Self>, UsageError> {
        let words: Vec<_> = args.iter().map(|arg| arg.to_string_lossy()).collect();
        if words.get(1).is_some_and(|first| !first.starts_with('-')) {
            return Ok(None);
        }
        let line = words.join("=").to_ascii_lowercase();
        let mut wants_edax = match line.contains("=--protocol=") {
            true => line.contains("=--protocol=edax"),
            false => args.first().is_some_and(|it| is_named_edax(it.as_ref())),
        };
        let (mut flags, mut ours, mut index) = (Vec::new(), Vec::new(), 0);
        while let Some(word) = words.get(index) {
            if let Some((flag, length)) = parse_flag(word, args.get(index + 1)) {
                wants_edax |= !SHARED_FLAGS.contains(&&**word);
                flags.push(flag);
                index += length;
            } else {
                ours.push(args[index].clone());
                index += 1;
            }
        }
        if !wants_edax {
            return Ok(None);
        }
        *args = ours;
        Self::collect(flags).map(Some).map_err(UsageError)
    }

    fn collect(flags: Vec<Flag>) -> Result<Self, String> {
        let mut all = Self {
            dialect: Dialect::Edax,
            options: Vec::new(),
            problems: None,
            shows_version: false,
        };
        if Path::new(OPTION_FILE).is_file() {
            all.options = read_option_file(OPTION_FILE.as_ref())?;
        }
        for flag in flags {
            match flag {
                Flag::Dialect(dialect) => all.dialect = dialect,
                Flag::Version => all.shows_version = true,
                Flag::Solve(path) => all.problems = Some(path),
                Flag::OptionFile(path) => all.options.extend(read_option_file(&path)?),
                Flag::Option(option) => all.options.push(option?),
            }
        }
        Ok(all)
    }
}

fn is_named_edax(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    name.to_ascii_lowercase().contains("edax")
}

/// Reads one of Edax's flags, and says how many words it takes up.
fn parse_flag(word: &str, next: Option<&OsString>) -> Option<(Flag, usize)> {
    // Our own `--cpu` takes a value.
    let name = word
        .strip_prefix('-')
        .filter(|_| word != "--cpu")?
        .trim_start_matches('-');
    if let Some(option) = EdaxOption::without_value(name) {
        return Some((Flag::Option(Ok(option)), 1));
    }
    let value = next.map(|value| value.to_string_lossy());
    Some(match name {
        "edax" | "gtp" | "nboard" | "cassio" => (Flag::Dialect(name.parse().ok()?), 1),
        "v" | "version" if word != "--version" => (Flag::Version, 1),
        "solve" => (Flag::Solve(next?.into()), 2),
        "o" | "option-file" => (Flag::OptionFile(next?.into()), 2),
        // Our own `--ponder` takes no value, and our `-h` asks for help.
        "ponder" if word == "--ponder" && switch(value.as_ref()?).is_err() => return None,
        "h" if value.as_ref()?.parse::<u32>().is_err() => return None,
        _ => {
            let option = EdaxOption::parse(name, &value?)?;
            let option = option.map_err(|error| format!("{word}: {error}"));
            (Flag::Option(option), 2)
        }
    })
}
