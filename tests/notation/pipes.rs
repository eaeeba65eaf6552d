//! Games that come through a pipe, from a program that may be waiting for its answer.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::common::{BINARY, END, WIPE, json_lines, run};

fn spawn(args: &[&str]) -> Child {
    let mut command = Command::new(BINARY);
    command
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    command.spawn().unwrap()
}

#[test]
fn a_pause_does_not_end_a_game() {
    let mut child = spawn(&["convert", "-", "--to", "text"]);
    for part in ["f5 d6 c3 d3 c4\n", "f4 c5\n"] {
        write!(child.stdin.as_mut().unwrap(), "{part}").unwrap();
        sleep(Duration::from_millis(300));
    }
    assert_eq!(
        child.wait_with_output().unwrap().stdout,
        b"f5d6c3d3c4f4c5\n"
    );
}

#[test]
fn a_program_gets_its_answer_after_a_blank_line_a_finished_game_or_a_whole_record() {
    let mut child = spawn(&["analyze", "-", "--json", "--level", "1"]);
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for text in [
        "f5d6\n",
        "f5\nd6\n",
        WIPE,
        &format!("{WIPE}\r\nBlack: Ann\r"),
        END,
        r#"{"black":"Zoë","moves":"f5"}"#,
        "(;GM[Othello]B[F5];)",
        "[Black \"Ann\"]\n\n1. f5 *",
        "[Black \"Ann\"]\n\n1. f5\n",
        "black,moves\nAnn,f5d6",
    ] {
        writeln!(child.stdin.as_mut().unwrap(), "{text}").unwrap();
        assert!(answers.next().unwrap().unwrap().contains("\"best\""));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn labels_after_a_finished_game_are_its_own_and_never_the_next_one_s() {
    let args = ["analyze", "-", "--json", "--level", "1"];
    let games = json_lines(&run(&args, format!("{WIPE}\nBlack: Ann\n\nf5d6\n")).success());
    assert_eq!([&games[0]["black"], &games[1]["black"]], ["Ann", ""]);

    // These come too late, since the game has been answered.
    let mut child = spawn(&args);
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for text in [WIPE, "Black: Ann\n\nf5d6\n"] {
        writeln!(child.stdin.as_mut().unwrap(), "{text}").unwrap();
        assert!(!answers.next().unwrap().unwrap().contains("Ann"));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn moves_below_a_position_are_refused_with_a_way_that_works() {
    let outcome = run(&["convert", "-"], format!("{END}\na1 a2\n"));
    assert!(
        outcome.code == Some(1) && outcome.stderr.contains("put them on its line"),
        "{outcome:?}"
    );
}
