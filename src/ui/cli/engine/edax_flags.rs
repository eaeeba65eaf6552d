//! Takes Edax's flags off the command line, so that the binary can be run in Edax's place.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::edax_console::HOST;
use crate::Dialect;
use crate::engine::player::switch;
use crate::protocol::edax::EdaxOption;
use crate::ui::cli::UsageError;

/// The file of options that Edax reads from the current folder.
const OPTION_FILE: &str = "edax.ini";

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
    Option(EdaxOption),
    /// A job that we do not do in Edax's place, with what to do instead.
    Unsupported(&'static str),
}

impl EdaxFlags {
    /// Removes Edax's flags from `args`, if it stands in for Edax: by its name, by `--protocol edax`,
    /// or by one of Edax's flags with a single dash. A flag with two dashes could be a guess at one
    /// of ours. Otherwise it returns `None`, and changes nothing.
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
        let (mut flags, mut warnings, mut ours, mut index) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        while let Some(word) = words.get(index) {
            if let Some((flag, length)) = parse_flag(word, args.get(index + 1), &mut warnings) {
                wants_edax |= !word.starts_with("--");
                flags.push((word.to_string(), flag));
                index += length;
            } else {
                ours.push(args[index].clone());
                index += 1;
            }
        }
        if !wants_edax {
            return Ok(None);
        }
        // Our parser would take such a word for several flags of one letter.
        let is_unknown = |word: &&OsString| {
            let name = word.to_str().and_then(|word| word.strip_prefix('-'));
            name.is_some_and(|it| {
                it.starts_with(char::is_alphabetic) && !matches!(it, "h" | "help" | "V")
            })
        };
        if let Some(word) = ours.iter().find(is_unknown) {
            let word = word.display();
            return Err(UsageError(format!(
                "{word} is not one of Edax's flags, or lacks its value"
            )));
        }
        *args = ours;
        warnings.iter().for_each(|warning| HOST.warn(warning));
        Self::collect(flags).map(Some)
    }

    fn collect(flags: Vec<(String, Flag)>) -> Result<Self, UsageError> {
        let mut all = Self {
            dialect: Dialect::Edax,
            options: Vec::new(),
            problems: None,
            shows_version: false,
        };
        if Path::new(OPTION_FILE).is_file() {
            all.options = EdaxOption::File(OPTION_FILE.into()).with_files_read(&HOST);
        }
        for (word, flag) in flags {
            match flag {
                Flag::Dialect(dialect) => all.dialect = dialect,
                Flag::Version => all.shows_version = true,
                Flag::Solve(path) => all.problems = Some(path),
                Flag::Option(option) => all.options.extend(option.with_files_read(&HOST)),
                Flag::Unsupported(advice) => {
                    return Err(UsageError(format!(
                        "Edax's flag {word} is not supported; {advice}"
                    )));
                }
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
fn parse_flag(
    word: &str,
    next: Option<&OsString>,
    warnings: &mut Vec<String>,
) -> Option<(Flag, usize)> {
    // Our own `--cpu` takes a value.
    let name = word
        .strip_prefix('-')
        .filter(|_| word != "--cpu")?
        .trim_start_matches('-');
    if let Some(option) = EdaxOption::without_value(name) {
        return Some((Flag::Option(option), 1));
    }
    let value = next.map(|value| value.to_string_lossy());
    Some(match name {
        "edax" | "gtp" | "nboard" | "cassio" => (Flag::Dialect(name.parse().ok()?), 1),
        "v" | "version" if word != "--version" => (Flag::Version, 1),
        "solve" => (Flag::Solve(next?.into()), 2),
        "o" | "option-file" => (Flag::Option(EdaxOption::File(next?.into())), 2),
        "xboard" | "ggs" => (
            Flag::Unsupported("use -gtp, -nboard, -cassio or the console"),
            1,
        ),
        "bench" | "test" => (Flag::Unsupported("use `reversi bench`"), 1),
        "wtest" => (Flag::Unsupported("use `reversi solve`"), 1),
        "count" => (Flag::Unsupported("use `reversi perft`"), 1),
        // Our own `--ponder` takes no value, and our `-h` asks for help.
        "ponder" if word == "--ponder" && switch(value.as_ref()?).is_err() => return None,
        "h" if value.as_ref()?.parse::<i64>().is_err() => return None,
        _ => (Flag::Option(EdaxOption::parse(name, &value?, warnings)?), 2),
    })
}
