//! Splits and quotes commands by the rules of this operating system.

use std::path::{Path, PathBuf};

/// Splits a command into words. Returns `None` if a quote is never closed.
pub(crate) fn split(command: &str) -> Option<Vec<String>> {
    match cfg!(windows) {
        true => split_as_windows(command),
        false => shlex::split(command),
    }
}

/// Quotes a word so that [`split`] and the system's shell read it back unchanged.
pub(crate) fn quote(word: &str) -> String {
    match cfg!(windows) {
        true => quote_as_windows(word),
        false => shlex::try_quote(word).map(String::from).unwrap_or_default(),
    }
}

/// The program that these words name, and its arguments. A relative path is taken from `folder`.
pub(crate) fn locate<'a>(words: &'a [String], folder: Option<&Path>) -> (PathBuf, &'a [String]) {
    let folder = folder.unwrap_or(Path::new("."));
    let found = cfg!(windows).then(|| locate_as_windows(words, folder));
    found
        .flatten()
        .unwrap_or_else(|| match Path::new(&words[0]) {
            path if path.components().count() > 1 => (folder.join(path), &words[1..]),
            name => (name.to_owned(), &words[1..]),
        })
}

/// Windows looks in the working folder before the search path, and takes a path with spaces and no
/// quotes to end at the first word that makes it a program.
fn locate_as_windows<'a>(words: &'a [String], folder: &Path) -> Option<(PathBuf, &'a [String])> {
    /// No real path has more words than this.
    const MAX_WORDS: usize = 16;
    (1..=words.len().min(MAX_WORDS)).find_map(|count| {
        let name = words[..count].join(" ");
        let names =
            [".exe", ".bat", ".cmd"].map(|end| match name.to_ascii_lowercase().ends_with(end) {
                true => folder.join(&name),
                false => folder.join(name.clone() + end),
            });
        Some((
            names.into_iter().find(|path| path.is_file())?,
            &words[count..],
        ))
    })
}

/// By the rules of Windows programs, where backslashes count only before a double quote. A word may
/// be in single quotes too, since PowerShell and `cmd` make it hard to pass double ones.
fn split_as_windows(command: &str) -> Option<Vec<String>> {
    let (mut words, mut rest) = (Vec::new(), command.trim_start());
    while !rest.is_empty() {
        let mut word = String::new();
        if let Some(quoted) = rest.strip_prefix('\'') {
            let (text, after) = quoted.split_once('\'')?;
            (word, rest) = (text.to_owned(), after);
        }
        let (mut is_quoted, mut backslashes) = (false, 0);
        while let Some(c) = rest
            .chars()
            .next()
            .filter(|c| is_quoted || !c.is_whitespace())
        {
            rest = &rest[c.len_utf8()..];
            if c == '"' {
                word.truncate(word.len() - usize::div_ceil(backslashes, 2));
            }
            match c == '"' && backslashes % 2 == 0 {
                true => is_quoted = !is_quoted,
                false => word.push(c),
            }
            backslashes = if c == '\\' { backslashes + 1 } else { 0 };
        }
        if is_quoted {
            return None;
        }
        words.push(word);
        rest = rest.trim_start();
    }
    Some(words)
}

fn quote_as_windows(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || r"\/:._-+".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    let escaped = |part: &str| part.to_owned() + &part[part.trim_end_matches('\\').len()..];
    let parts: Vec<_> = word.split('"').map(escaped).collect();
    format!("\"{}\"", parts.join("\\\""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::random::Random;

    #[test]
    fn a_windows_command_keeps_its_backslashes() {
        for (command, words) in [
            (r"C:\edax\edax.exe -gtp", &[r"C:\edax\edax.exe", "-gtp"][..]),
            (
                r#" "C:\My Games\e.exe"  -l 3 "#,
                &[r"C:\My Games\e.exe", "-l", "3"],
            ),
            (
                r"'C:\My Games\' \\host\O'Neil",
                &[r"C:\My Games\", r"\\host\O'Neil"],
            ),
            (
                r#"--book="a b\\" \"c "" #d"#,
                &[r"--book=a b\", "\"c", "", "#d"],
            ),
        ] {
            assert_eq!(split_as_windows(command).unwrap(), words);
        }
        assert_eq!([r#""a b"#, "'a b"].map(split_as_windows), [None, None]);
    }

    #[test]
    fn a_quoted_word_splits_into_itself() {
        let mut random = Random::new(1);
        for _ in 0..2000 {
            let letters = (0..random.below(7))
                .map(|_| ['a', 'é', ' ', '\\', '"', '\'', '&'][random.below(7)]);
            let word: String = letters.collect();
            assert_eq!(
                split_as_windows(&quote_as_windows(&word)).unwrap(),
                [&*word]
            );
            assert_eq!(split(&quote(&word)).unwrap(), [word]);
        }
    }
}
