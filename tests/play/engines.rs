//! Outside engines at the board.

use reversi::Position;
use tempfile::tempdir;

use crate::common::{BINARY, run};
use crate::window::Window;
use crate::{assert_has, game};

/// A GTP engine that agrees to everything, and runs this command when it is asked for a move.
fn gtp_engine(on_genmove: &str) -> String {
    let script = format!(
        r#"while read -r c _; do case $c in genmove) {on_genmove};; quit) exit;; *) printf "=\n\n";; esac; done"#
    );
    format!("gtp:sh -c '{script}'")
}

#[test]
fn two_outside_engines_can_be_watched() {
    for (black, white) in [("gtp", "nboard"), ("native", "gtp")] {
        let [black, white] =
            [black, white].map(|dialect| format!("{dialect}:'{BINARY}' --level minmax"));
        let out = run(&["play", "--black", &black, "--white", &white], "").success();
        assert_has(&out, &["reversi against reversi", "Black won 42-22"]);
    }
}

#[test]
fn a_bot_is_named_after_its_script_and_not_its_interpreter() {
    let folder = tempdir().unwrap();
    let script = folder.path().join("first.py");
    let source = "import sys\nfor line in sys.stdin: print(line.split()[3], flush=True)\n";
    std::fs::write(&script, source).unwrap();
    let bot = format!("bot:'{}'", script.display());
    let out = run(&["play", "--black", &bot, "--white", "minmax"], "").success();
    assert_has(&out, &["first.py against Minmax"]);
}

#[test]
fn an_outside_engine_follows_an_undo_and_a_restart() {
    let folder = tempdir().unwrap();
    let engine = format!("gtp:'{BINARY}' --level minmax");
    let args = [
        "play",
        "--white",
        &engine,
        "--data-dir",
        folder.path().to_str().unwrap(),
    ];
    assert_has(
        &run(&args, "d3\nundo\ne6\n").success(),
        &["reversi played f4."],
    );
    assert_has(
        &run(&args, "f3\n").success(),
        &["resumed", "reversi played f6."],
    );
}

#[test]
fn an_engine_that_fails_ends_line_mode_with_the_cause() {
    let engines = [
        ("gtp:/no/such/engine".to_owned(), "cannot start"),
        (gtp_engine("exit 3"), "exited with code 3"),
        (gtp_engine(r#"printf "= a1\n\n""#), "a1 turns no disc"),
    ];
    for (engine, cause) in engines {
        let outcome = run(&["play", "--black", &engine], "");
        assert_eq!(outcome.code, Some(1), "{outcome:?}");
        assert_has(&outcome.stderr, &[cause]);
    }
}

#[test]
fn an_engine_that_crashed_can_be_asked_again() {
    let folder = tempdir().unwrap();
    let engine = gtp_engine(r#"mkdir tried 2>&- && exit 3; printf "= d6\n\n""#);
    let mut window = Window::open(folder.path(), &["--white", &engine]);
    window
        .click("f5")
        .see("sh gave no move. Enter asks again. sh: exited with code 3");
    window.press("\r").see_board(game("f5d6").position()).quit();
}

#[test]
fn an_engine_that_hangs_freezes_neither_undo_nor_quit() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(folder.path(), &["--white", &gtp_engine("sleep 600")]);
    window.click("f5").see("sh is thinking");
    window.press("u").see_board(Position::START);
    window.click("d3").see("sh is thinking").quit();
}
