//! Checks the manual against the product: the guides' commands are run, and every link is followed.

#![cfg(feature = "cli")]

pub mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::sandbox::{Sandbox, finish};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Whether `text` is what the guide shows, where `...` in `shown` stands for any text.
fn matches(shown: &str, text: &str) -> bool {
    let Some((start, rest)) = shown.split_once("...") else {
        return shown == text;
    };
    text.strip_prefix(start).is_some_and(|text| {
        (0..=text.len()).any(|at| text.get(at..).is_some_and(|tail| matches(rest, tail)))
    })
}

fn without_trailing_spaces(text: &str) -> String {
    let lines: Vec<_> = text.trim_end().lines().map(str::trim_end).collect();
    lines.join("\n")
}

/// Does what a reader of the guide would, in an empty folder. A block that follows "Save this as
/// `NAME`" is written to that file. The commands of a `console` block run in one shell, and must
/// succeed and print what the block shows.
fn follow(guide: &str) {
    let page = fs::read_to_string(format!("{ROOT}/docs/guide/{guide}.md")).unwrap();
    let sandbox = Sandbox::new();
    let mut blocks_run = 0;
    let parts: Vec<_> = page.split("```").collect();
    for pair in parts.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        if let Some((_, name)) = pair[0].split_once("Save this as `") {
            sandbox.write(name.split('`').next().unwrap(), block);
        } else if language == "console" {
            let commands = block.lines().filter_map(|line| line.strip_prefix("$ "));
            let script: Vec<_> = commands
                .map(|command| {
                    let quoted = shlex::try_quote(command).unwrap();
                    format!("printf '$ %s\\n' {quoted}\n{command} 2>&3")
                })
                .collect();
            let mut shell = sandbox.command("sh", "-ec");
            shell.arg(format!("exec 3>&1\n{}", script.join("\n")));
            let printed = finish(shell.spawn().unwrap()).success();
            let [shown, printed] = [block, &printed].map(without_trailing_spaces);
            // A line of `...` may also stand for no lines at all.
            assert!(
                matches(&shown.replace("\n...", "..."), &printed),
                "{guide} shows:\n{shown}\n\nbut the output is:\n{printed}"
            );
            blocks_run += 1;
        }
    }
    assert!(blocks_run >= 3, "{guide} has too few examples");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn a_reader_can_connect_a_gui() {
    follow("connect-a-gui");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn a_reader_can_script_the_engine() {
    follow("script-the-engine");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn a_reader_can_run_a_match() {
    follow("run-a-match");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn a_reader_can_review_games() {
    follow("review-games");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn a_reader_can_replace_edax() {
    follow("replace-edax");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn a_reader_can_write_a_bot() {
    follow("write-a-bot");
}

fn pages_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "md"))
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase();
    let kept = |c: &char| c.is_alphanumeric() || matches!(c, '-' | '_');
    words.replace(' ', "-").chars().filter(kept).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_that_exist() {
    let folders = ["", "docs/guide", "docs/reference", "docs/internals"];
    let mut broken = Vec::new();
    for page in folders
        .iter()
        .flat_map(|it| pages_in(&Path::new(ROOT).join(it)))
    {
        let text = fs::read_to_string(&page).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|it| it.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                _ => page.with_file_name(file),
            };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                headings.any(|heading| anchor(heading) == fragment)
            };
            if !target.exists() || !(fragment.is_empty() || has_heading()) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_packages_and_the_changelog_have_the_crate_s_version() {
    let version = env!("CARGO_PKG_VERSION");
    for (file, line) in [
        ("python/Cargo.toml", format!("\nversion = \"{version}\"")),
        (
            "web/package/package.json",
            format!("\"version\": \"{version}\""),
        ),
        ("CHANGELOG.md", format!("\n## {version}")),
    ] {
        let text = fs::read_to_string(Path::new(ROOT).join(file)).unwrap();
        assert!(text.contains(&line), "{file}");
    }
}
