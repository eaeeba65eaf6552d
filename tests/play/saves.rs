use std::fs;
use std::path::Path;
use std::thread;

use reversi::Color;
use tempfile::tempdir;

use crate::common::{Outcome, run};
use crate::{assert_has, record, table_moves};

const MINMAX: &[&str] = &["--level", "minmax"];
const RESUMED: &str = "Your saved game is resumed.";

fn play(folder: &Path, args: &[&str], input: &str) -> Outcome {
    let common = ["play", "--data-dir", folder.to_str().unwrap()];
    let outcome = run(&[&common, args].concat(), input);
    assert_eq!(outcome.code, Some(0), "{outcome:?}");
    outcome
}

fn win(folder: &Path) -> Outcome {
    play(folder, MINMAX, &table_moves(Color::Black))
}

#[test]
fn wins_build_a_streak_and_a_loss_ends_it() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    assert_has(
        &win(folder).stdout,
        &["You won 42-22", "best margin yet", "streak 1."],
    );
    assert!(!win(folder).stdout.contains("best margin yet"));
    assert_eq!(record(folder, "minmax"), Some([20, 2, 2, 0]));
    play(folder, &["--black", "minmax"], &table_moves(Color::White));
    assert_eq!(record(folder, "minmax"), Some([20, 0, 2, 1]));
    assert_eq!(record(folder, "hard"), None);
}

#[test]
fn leaving_a_game_takes_two_commands_in_a_row_and_counts_as_a_loss() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    win(folder);
    play(folder, MINMAX, "new\ne6\nnew\nboard\nnew\n");
    // The computer's first move alone is not a game in progress.
    play(folder, &["--black", "minmax"], "new\nnew\n");
    assert_eq!(record(folder, "minmax"), Some([20, 1, 1, 0]));
    play(folder, MINMAX, "new\nnew\n");
    assert_eq!(record(folder, "minmax"), Some([20, 0, 1, 1]));
    assert!(!play(folder, MINMAX, "").stdout.contains(RESUMED));
}

#[test]
fn a_game_with_an_undo_or_a_hint_is_not_ranked_even_after_a_restart() {
    for help in ["d3\nundo\n", "hint\n"] {
        let folder = tempdir().unwrap();
        play(folder.path(), MINMAX, help);
        assert_has(&win(folder.path()).stdout, &["You won 42-22", "not ranked"]);
        assert_eq!(record(folder.path(), "minmax"), None);
        win(folder.path());
        assert_eq!(record(folder.path(), "minmax"), Some([20, 1, 1, 0]));
    }
}

#[test]
fn a_game_from_a_set_up_position_is_not_ranked() {
    let folder = tempdir().unwrap();
    let rest = &table_moves(Color::Black)[3..];
    let out = play(folder.path(), &["-l", "minmax", "--start", "e6f4"], rest).stdout;
    assert_has(&out, &["You won 42-22", "not ranked"]);
    assert_eq!(record(folder.path(), "minmax"), None);
}

#[test]
fn each_mode_keeps_its_own_game() {
    let folder = tempdir().unwrap();
    let modes: [(&[&str], &str); 7] = [
        (MINMAX, "e6"),
        (&["--level", "negamax"], "d3"),
        (&["--black", "minmax"], "f4"),
        (&["--two-players"], "c4"),
        (&["--two-players", "--start", "empty"], "d4"),
        (&["--two-players", "--start", "f5"], "d6"),
        (&["--two-players", "--start", "d3"], "c3"),
    ];
    for (mode, square) in modes {
        assert!(!play(folder.path(), mode, square).stdout.contains(RESUMED));
    }
    for (mode, square) in modes {
        let out = play(folder.path(), mode, "undo").stdout;
        assert_has(&out, &[RESUMED, &format!("Took back {square}.")]);
    }
}

#[test]
fn games_that_end_together_are_all_counted() {
    let folder = tempdir().unwrap();
    let games = ["minmax", "negamax", "alphabeta"].map(|level| {
        let folder = folder.path().to_owned();
        thread::spawn(move || {
            play(&folder, &["-l", level], &"e6\nnew\nnew\n".repeat(10));
            level
        })
    });
    for level in games.map(|game| game.join().unwrap()) {
        assert_eq!(record(folder.path(), level), Some([0, 0, 0, 10]));
    }
}

/// A copy of the sample data folder of a format version.
pub fn sample(version: &str) -> tempfile::TempDir {
    let folder = tempdir().unwrap();
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/play/saves");
    for file in fs::read_dir(samples.join(version)).unwrap().flatten() {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn version_1_saves_open_even_as_an_editor_leaves_them() {
    let folder = sample("v1");
    let save = folder.path().join("medium-as-black.json");
    let edited = fs::read_to_string(&save).unwrap().replace('\n', "\r\n");
    fs::write(&save, format!("\u{feff}{edited}")).unwrap();
    let outcome = play(folder.path(), &["-l", "medium"], "new\nnew\nd3\nnew\nnew\n");
    assert_has(&outcome.stdout, &[RESUMED, "Black (X) 3, White (O) 3"]);
    assert_eq!(outcome.stderr, "");
    assert_eq!(record(folder.path(), "medium"), Some([14, 0, 5, 3]));
}

#[test]
fn a_damaged_file_is_set_aside_and_never_overwritten() {
    let illegal = br#"{"version":1,"start":"standard","moves":["a1"],"assisted":false}"#;
    let damage: [&[u8]; 5] = [
        b"",
        b"{\"version\":1,\"mov",
        b"\xff\x00\x1b[2J",
        b"[]",
        illegal,
    ];
    for name in ["minmax-as-black", "records"] {
        let folder = tempdir().unwrap();
        for bytes in damage {
            fs::write(folder.path().join(format!("{name}.json")), bytes).unwrap();
            let outcome = win(folder.path());
            assert_has(&outcome.stderr, &["set aside", &format!("{name}.damaged-")]);
            assert_has(&outcome.stdout, &["You won"]);
        }
        for (number, bytes) in (1..).zip(damage) {
            let kept = folder.path().join(format!("{name}.damaged-{number}"));
            assert_eq!(fs::read(kept).unwrap(), bytes);
        }
    }
}

#[test]
fn a_file_from_a_newer_version_is_left_as_it_is() {
    let folder = tempdir().unwrap();
    let newer = r#"{"version":2,"shape":"unknown"}"#;
    let files = ["minmax-as-black.json", "records.json"].map(|name| folder.path().join(name));
    for file in &files {
        fs::write(file, newer).unwrap();
    }
    let warnings = win(folder.path()).stderr;
    for file in &files {
        assert_has(
            &warnings,
            &[&format!("{} is from a newer reversi", file.display())],
        );
        assert_eq!(fs::read_to_string(file).unwrap(), newer);
    }
}

#[test]
fn a_folder_that_cannot_be_used_is_reported_and_the_game_goes_on() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let outcome = win(file.path());
    assert_has(
        &outcome.stderr,
        &["will not be saved", file.path().to_str().unwrap()],
    );
    assert_has(&outcome.stdout, &["You won"]);
}
