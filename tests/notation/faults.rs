//! Bad games and bad files.

use std::io::{self, Read};

use reversi::Reader;

use crate::common::{END, WIPE, run};
use crate::{GGF, PGN, SGF, read};

/// Puts a bad game between good ones, and gives its message.
#[track_caller]
fn fault_between(good: &str, bad: &str) -> String {
    let outcomes = read(format!("{good}\n{bad}\n{good}"));
    let (games, faults): (Vec<_>, Vec<_>) = outcomes.into_iter().partition(Result::is_ok);
    assert_eq!(
        (games.len(), faults.len()),
        (2 * read(good).len(), 1),
        "{faults:?}"
    );
    faults[0].clone().unwrap_err()
}

#[test]
fn convert_reports_a_bad_game_writes_the_others_and_exits_with_1() {
    let outcome = run(
        &["convert", "-", "missing.ggf", "--to", "text"],
        "f5d6\n\nf5d6a1\ne6\n",
    );
    assert_eq!((outcome.code, &*outcome.stdout), (Some(1), "f5d6\ne6\n"));
    let expected = "reversi: stdin, line 3, game 2: move 3 (a1): a1 turns no disc for black\n\
                    reversi: missing.ggf: ";
    assert!(outcome.stderr.starts_with(expected), "{outcome:?}");
    assert_eq!(run(&["convert", "-", "--to", "wthor"], "").code, Some(2));
}

#[test]
fn a_bad_game_names_its_cause_and_spares_its_neighbours() {
    let wrong_margin = format!(r#"{{"moves":"{WIPE}","margin":13}}"#);
    for (good, bad, cause) in [
        ("f5", "f5d6z9c3", "move 3: \"z9c3\" is not a move"),
        ("f5", "some words", "move 1: \"some\" is not a move"),
        (END, &END[..64], "side to move is missing"),
        (END, &END.replace('O', "0"), "ambiguous"),
        (END, &format!("{END}; H8:+2;"), "h8 turns no disc"),
        (GGF, "(;GM[Othello]B[F5]W[A1];)", "move 2 (a1)"),
        (GGF, "(;GM[Othello]B[F5]B[D6];)", "white is to move"),
        (GGF, "(;GM[Othello]B[F5]W[D", "cut short"),
        (
            GGF,
            "(;GM[Othello]TY[10];)",
            "\"10\" is not a supported board size",
        ),
        (GGF, "(;GM[Othello]TY[8a];)", "anti games"),
        (SGF, "(;GM[1]SZ[19];B[pd])", "Go"),
        (SGF, "(;GM[2];B[fe];W[zz])", "move 2: \"zz\""),
        (SGF, "(;GM[2];B[fe];AB[aa])", "middle of the game"),
        (PGN, "[Event \"x\"]\n1. F5 D6\n2. A1 *", "move 3 (a1)"),
        (PGN, "[Event \"x\"]\n1. F5 {D6", "never closed"),
        (PGN, "[Event \"x\"]\n[Black \"cut\n1. F5 *", "is not a tag"),
        ("f5", r#"{"moves":"f5","margin"#, "JSON"),
        ("f5", r#"{"version":2,"moves":[]}"#, "version 2"),
        ("f5", &wrong_margin, "the moves end in 64"),
    ] {
        let message = fault_between(good, bad);
        assert!(
            message.contains(cause) && message.contains(", game "),
            "{message}"
        );
    }
}

#[test]
fn a_slip_on_the_first_line_is_not_taken_for_a_title() {
    for first in ["z5d6c3", "f5d", "f5 z9", &format!("?{}", &END[1..])] {
        let outcomes = read(format!("{first}\nf5\n"));
        assert!(outcomes[0].is_err() && outcomes[1].is_ok(), "{first}");
    }
}

#[test]
fn input_past_a_limit_is_refused_and_reading_goes_on() {
    let words = "words ".repeat(200);
    for (good, bad, limit) in [
        ("f5", "f5".repeat(40_000), "64 KiB"),
        (
            SGF,
            format!("(;GM[2]{}", "(;C[]\n".repeat(2000)),
            "1000 deep",
        ),
        (
            SGF,
            format!("(;GM[2]C[{}])", (words.clone() + "\n").repeat(9000)),
            "8 MiB",
        ),
        (
            PGN,
            format!("[Event \"x\"]\n{}", format!("{{{words}}}\n").repeat(9000)),
            "8 MiB",
        ),
    ] {
        let message = fault_between(good, &bad);
        assert!(message.contains(limit), "{message}");
    }
}

#[test]
fn endless_input_gets_its_error_without_being_read_to_the_end() {
    for (start, filler) in [
        ("", 0),
        ("", b'x'),
        ("(;C[", b'x'),
        ("(;", b'('),
        ("[A \"b\"]\n", b'x'),
    ] {
        let input = start.as_bytes().chain(io::repeat(filler));
        assert!(Reader::new("f", input).unwrap().next().unwrap().is_err());
    }
}

#[test]
fn a_file_of_another_kind_gets_one_message() {
    for (file, cause) in [
        (b"\x1f\x8b\x08\x00....".to_vec(), "compressed"),
        (
            b"\x7fELF\x02\x01\x01\x00\nmore\n".to_vec(),
            "neither text nor",
        ),
        (
            "Dear all,\n".repeat(1000).into_bytes(),
            "no game or position",
        ),
        (b"[\n  {\n".to_vec(), "cut short"),
        (b"only a title\n".to_vec(), "no game or position"),
    ] {
        let [Err(message)] = &read(file)[..] else {
            panic!("{cause}");
        };
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(read("\n# nothing yet\n"), []);
}

#[test]
fn a_layout_that_is_not_read_gets_a_true_message() {
    let board = &crate::common::END[..64];
    for (text, message) in [
        (
            format!("study-1;{board};b;club night;"),
            "calls the side's column `turn`",
        ),
        (
            r#"{"moves":[19,18,26,20]}"#.into(),
            "no field holds its moves as squares",
        ),
    ] {
        let outcome = run(&["convert", "-"], text);
        assert!(
            outcome.code == Some(1) && outcome.stderr.contains(message),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_file_in_which_nothing_can_be_read_gets_a_few_messages() {
    for line in [
        "0x0000000810000000 0x0000001008000000\n",
        "{\"moves\":[19]}\n",
    ] {
        let outcome = run(&["convert", "-"], line.repeat(47_000));
        assert!(outcome.code == Some(1) && outcome.stderr.lines().count() < 15);
        assert!(
            outcome
                .stderr
                .contains("line 1001: none of the first 1000 records")
        );
    }
    let outcome = run(&["convert", "-"], "f5a1\n".repeat(50) + "f5d6");
    assert_eq!(
        (
            outcome.stdout.lines().count(),
            outcome.stderr.lines().count()
        ),
        (1, 50)
    );
}
