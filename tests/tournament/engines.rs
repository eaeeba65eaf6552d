//! Sound engines in every dialect.

use serde_json::Value;

use crate::common::{END, PASS};
use crate::{Sandbox, mock, moves};

#[track_caller]
fn assert_no_forfeit(summary: &Value, games: u64) {
    assert_eq!(summary["games"], games);
    for player in summary["players"].as_array().unwrap() {
        assert_eq!(player["forfeits"], 0, "{summary}");
    }
}

/// Openings with a pass at their end, with one inside, and from a set-up position.
fn awkward_openings(sandbox: &Sandbox) {
    sandbox.write("book.txt", format!("{PASS}\n{PASS}e3\n{END}\n"));
}

#[test]
fn a_level_plays_the_same_games_behind_each_dialect() {
    let sandbox = Sandbox::new();
    awkward_openings(&sandbox);
    let play = |player: &str, flags: &str, out: &str| {
        let flags = format!("--games 6 --seed 1 --openings book.txt {flags} --out {out}");
        assert_no_forfeit(
            &sandbox.json(&format!("match '{player}' random {flags}")),
            6,
        );
        let games = sandbox.games(out);
        games.iter().map(moves).collect::<Vec<_>>().join(" ")
    };
    let expected = play("minmax", "", "inside");
    for dialect in ["native", "gtp", "nboard"] {
        for (number, time) in ["", "--tc 60+0.5", "--movetime 9000"].iter().enumerate() {
            let player = format!("{dialect}:reversi --level minmax");
            let played = play(&player, time, &format!("{dialect}{number}"));
            assert_eq!(played, expected, "{dialect} {time}");
        }
    }
}

#[test]
fn each_dialect_is_told_the_limits() {
    let sandbox = Sandbox::new();
    for (dialect, flags, expected) in [
        (
            "native",
            "--tc 60+0.5 --depth 3",
            "go depth 3 btime 60000 wtime 60000 binc 500 winc 500",
        ),
        ("native", "--movetime 9000", "go movetime 9000"),
        ("gtp", "--tc 60.5+1", "time_left black 60.5 0"),
        ("gtp", "--movetime 9000", "time_settings 0 9 1"),
        ("nboard", "--tc 90+2", "TI[01:30/00:02/00:00]"),
        ("nboard", "--depth 2", "set depth 2"),
    ] {
        let player = format!("'{dialect}:reversi --level easy --log log.txt'");
        sandbox.json(&format!("match {player} random --games 1 {flags}"));
        assert!(sandbox.read("log.txt").contains(expected), "{expected}");
    }
}

#[test]
fn gtp_engines_get_passes_as_they_want_them_and_keep_their_process() {
    for flaw in ["none", "wants-passes", "chatty"] {
        let sandbox = Sandbox::new();
        let late = format!("{PASS}e3");
        sandbox.write("book.txt", format!("{PASS}\n{late}\n"));
        let engine = mock(&format!("{flaw} pids"));
        let flags = "--games 4 --openings book.txt --concurrency 1 --tc 600";
        assert_no_forfeit(&sandbox.json(&format!("match {engine} random {flags}")), 4);
        assert_eq!(sandbox.read("pids").lines().count(), 1);
    }
}

#[test]
fn positions_for_an_engine_that_cannot_take_them_are_refused_at_once() {
    let sandbox = Sandbox::new();
    awkward_openings(&sandbox);
    let line = format!("match {} random --openings book.txt", mock("none"));
    sandbox.fails(&line, 1, "cannot start from a position");
}

#[test]
fn a_command_never_reaches_a_shell() {
    let sandbox = Sandbox::new();
    let player = "'native:reversi --level easy --log \"$HOME; a b\"'";
    sandbox.json(&format!("match {player} random --games 1"));
    assert!(sandbox.read("$HOME; a b").contains("hello"));
}

#[test]
#[ignore = "needs gtp-rhino"]
fn gtp_rhino_plays_a_match_and_passes_its_check() {
    const RHINO: &str = "/usr/games/gtp-rhino";
    let (sandbox, rhino) = (Sandbox::new(), format!("'gtp:{RHINO} -l 1'"));
    awkward_openings(&sandbox);
    for flags in ["--tc 60+1", "--openings book.txt"] {
        let summary = sandbox.json(&format!("match {rhino} medium --games 12 {flags}"));
        assert_no_forfeit(&summary, 12);
    }
    assert_eq!(sandbox.json(&format!("check {rhino}"))["ok"], true);
}
