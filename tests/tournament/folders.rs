//! Nothing is lost, and nothing is mixed.

use std::fs;

use crate::bots::{FIRST_MOVE, bot};
use crate::common::PYTHON;
use crate::signals::{KILLED, TERMINATED};
use crate::{HERE, Sandbox, finish, mock, moves, signal, wait_until};

const SHORT: &str = "match easy random --games 10 --seed 1 --out out";

/// Easy, which stalls in its fourth game for as long as there is a file `gate`.
const GATED: &str = r#"
import os, subprocess, sys, time
engine, games = subprocess.Popen(["reversi", "--level", "easy"], stdin=subprocess.PIPE, bufsize=0), 0
for line in sys.stdin:
    games += line.strip() == "newgame"
    time.sleep(600 if games == 4 and os.path.exists("gate") else 0)
    engine.stdin.write(line.encode())
"#;

#[test]
fn a_match_that_is_interrupted_and_killed_resumes_to_the_same_games() {
    let sandbox = Sandbox::new();
    sandbox.write("gated.py", GATED);
    sandbox.write("gate", "");
    let line = format!(
        "match medium 'native:{PYTHON} -S gated.py' --games 30 --concurrency 2 --start-timeout 600"
    );
    let saved = || sandbox.read("out/games.jsonl").lines().count();
    for (name, code) in [("INT", Some(130)), ("KILL", KILLED), ("TERM", TERMINATED)] {
        let (before, runner) = (saved(), sandbox.spawn(&format!("{line} --out out")));
        wait_until(|| saved() > before + 1);
        signal(&runner, name);
        assert_eq!(finish(runner).code, code);
    }
    fs::remove_file(sandbox.path("gate")).unwrap();
    let resumed = sandbox.json(&format!("{line} --out out"));
    let unbroken = format!("{line} --seed {} --out whole", resumed["seed"]);
    assert_eq!(resumed, sandbox.json(&unbroken));
    assert_eq!(sandbox.games("out"), sandbox.games("whole"));
}

#[test]
fn a_last_line_torn_anywhere_is_played_again() {
    let sandbox = Sandbox::new();
    sandbox.json(SHORT);
    let (games, text) = (sandbox.games("out"), sandbox.read("out/games.jsonl"));
    let last = text.trim_end().rfind('\n').unwrap();
    for length in [
        0,
        1,
        300,
        last,
        last + 1,
        last + 9,
        text.len() - 2,
        text.len() - 1,
    ] {
        for tail in ["", "\n"]
            .into_iter()
            .take(if length == 300 { 2 } else { 1 })
        {
            sandbox.write("out/games.jsonl", format!("{}{tail}", &text[..length]));
            sandbox.json(SHORT);
            assert_eq!(sandbox.games("out"), games, "cut at {length}");
        }
    }
}

#[test]
fn a_damaged_line_stops_a_resumption_and_is_left_out_of_a_report() {
    let sandbox = Sandbox::new();
    sandbox.json(SHORT);
    let text = sandbox.read("out/games.jsonl");
    for (damaged, message) in [
        (text.replacen('\n', "\nnonsense\n", 1), "line 2: not a game"),
        (text.replace('\n', "\r"), "line 1: not a game"),
        (text.replacen("easy", "hard", 1), "line 1: game"),
        (text.replace("\"index\":9", "\"index\":10"), "no game 10"),
    ] {
        sandbox.write("out/games.jsonl", &damaged);
        sandbox.fails(SHORT, 1, message);
        sandbox.fails("report out", 1, message);
        assert!(sandbox.run("report out").stdout.contains("easy against"));
        assert_eq!(sandbox.read("out/games.jsonl"), damaged);
    }
}

#[test]
fn other_settings_are_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.json(SHORT);
    let games = sandbox.read("out/games.jsonl");
    for (from, to, message) in [
        ("--seed 1", "--seed 2", "seed is 1, not 2"),
        ("10", "8", "games is 10, not 8"),
        ("random", "medium", "player 2 is \"random\", not \"medium\""),
        (
            "--out",
            "--tc 5 --out",
            "player 1's tc is none, not \"5+0\"",
        ),
        (
            "--out",
            "--openings random:2 --out",
            "openings is \"start\"",
        ),
        ("--out", "--shard 1/2 --out", "shard is none"),
    ] {
        sandbox.fails(&SHORT.replace(from, to), 1, message);
    }
    sandbox.json(&format!("{SHORT} --concurrency 3"));
    assert_eq!(sandbox.read("out/games.jsonl"), games);
}

#[test]
fn a_changed_file_of_openings_is_another_match() {
    let sandbox = Sandbox::new();
    let line = format!("{SHORT} --openings book.txt");
    sandbox.write("book.txt", "f5d6\n");
    sandbox.json(&line);
    sandbox.write("book.txt", "f5f6\n");
    sandbox.fails(&line, 1, "openings fingerprint");
}

#[test]
fn weights_are_known_by_their_contents() {
    let sandbox = Sandbox::new();
    let weights = fs::read(format!("{HERE}/../../src/eval/weights.bin")).unwrap();
    sandbox.write("a.bin", &weights);
    sandbox.write("b.bin", &weights);
    let line = "match 1 1 --games 2 --out out";
    sandbox.json(&format!("{line} --set 2:weights=a.bin"));
    sandbox.json(&format!("{line} --set 2:weights=b.bin"));
    sandbox.fails(line, 1, "player 2's weights");
    sandbox.fails(&format!("{line} --weights a.bin"), 1, "player 1's weights");
}

#[test]
fn a_second_runner_is_refused() {
    let sandbox = Sandbox::new();
    let line = format!("match easy {} --out out", mock("hangs"));
    let first = sandbox.spawn(&line);
    wait_until(|| sandbox.path("out/games.jsonl").exists());
    sandbox.fails(&line, 1, "another runner");
    signal(&first, "INT");
    assert_eq!(finish(first).code, Some(130));
    assert_eq!(sandbox.read("out/games.jsonl"), "");
}

#[test]
fn games_from_elsewhere_are_never_added_to() {
    let sandbox = Sandbox::new();
    sandbox.write("out/games.jsonl", "{\"moves\":\"f5\"}\n");
    sandbox.fails(SHORT, 1, "no match.json");
    sandbox.fails("report out", 1, "not a match's folder");
}

#[test]
#[cfg_attr(windows, ignore = "needs ulimit")]
fn a_file_that_cannot_grow_is_a_clear_error_and_resumes() {
    let sandbox = Sandbox::new();
    let line = "match easy random --games 100 --seed 1 --out out";
    let limited = format!("-c 'ulimit -f 8; exec reversi {line}'");
    let outcome = finish(sandbox.command("sh", &limited).spawn().unwrap());
    assert_eq!(outcome.code, Some(1));
    assert!(outcome.stderr.contains("games.jsonl: cannot write"));
    assert!((1..100).contains(&sandbox.games("out").len()));
    assert_eq!(sandbox.json(line)["games"], 100);
}

#[test]
fn a_folder_of_version_1_is_read_and_resumed_and_a_newer_one_refused() {
    let sandbox = Sandbox::new();
    let sample =
        |name: &str| fs::read_to_string(format!("{HERE}/samples/folder-1/{name}")).unwrap();
    sandbox.write("out/match.json", sample("match.json"));
    let games = sample("games.jsonl").replace('\n', "\r\n\r\n");
    sandbox.write("out/games.jsonl", format!("\u{feff}{games}"));
    let summary = sandbox.json("report out");
    assert_eq!([&summary["games"], &summary["missing"]], [3, 1]);
    let resumed = sandbox.json("match easy random --games 4 --out out");
    assert_eq!([&resumed["games"], &resumed["seed"]], [4, 7]);
    let newer = sample("match.json").replace("\"version\": 1", "\"version\": 5");
    sandbox.write("out/match.json", newer);
    sandbox.fails("report out", 1, "version 5");
}

fn openings(sandbox: &Sandbox) -> Vec<String> {
    let games = sandbox.games("out");
    games
        .iter()
        .map(|game| moves(game)[..16].to_owned())
        .collect()
}

#[test]
fn in_a_version_1_folder_a_game_takes_its_partners_opening_or_a_new_one() {
    let sandbox = Sandbox::with_sample("folder-1-balanced");
    let stored = sandbox.games("out");
    let last_only = sandbox
        .read("out/games.jsonl")
        .lines()
        .last()
        .unwrap()
        .to_owned();
    let resumed = sandbox.json("match hard minmax --games 4 --out out");
    assert_eq!([&resumed["games"], &resumed["missing"]], [4, 0]);
    assert_eq!(sandbox.games("out")[..3], stored);
    assert_eq!(openings(&sandbox)[3], "f5f6d3c3f7d2c4e3");

    let sandbox = Sandbox::with_sample("folder-1-balanced");
    sandbox.write("out/games.jsonl", last_only);
    sandbox.json("match hard minmax --games 4 --out out");
    let openings = openings(&sandbox);
    assert!(openings[0] == openings[1] && openings[1] != openings[2] && openings[2] == openings[3]);
}

#[test]
fn a_folder_that_another_build_began_resumes_with_a_warning_and_says_so_in_its_report() {
    for folder in ["folder-1-balanced", "folder-2"] {
        let sandbox = Sandbox::with_sample(folder);
        let resumed = sandbox.run("match hard minmax --games 4 --out out");
        assert!(
            resumed.stderr.contains("warning: another release"),
            "{resumed:?}"
        );
        let report = sandbox.run("report out --html page.html").success();
        for text in [report, sandbox.read("page.html")] {
            assert!(text.contains("Played by reversi 0.1.0 (search"), "{text}");
            assert!(text.contains("), and by reversi"), "{text}");
        }
        assert_eq!(
            sandbox.json("report out")["builds"]
                .as_array()
                .unwrap()
                .len(),
            2
        );
    }
}

#[test]
fn a_folder_plays_the_openings_that_it_keeps() {
    let line = "match hard minmax --games 4 --out out";
    let sandbox = Sandbox::with_sample("folder-2");
    sandbox.write("out/games.jsonl", "");
    sandbox.write(
        "out/openings.txt",
        "\u{feff}1 F5D6C3D3C4F4F6F3\r\n\r\n0 f5f6",
    );
    sandbox.json(line);
    let played = openings(&sandbox);
    assert_eq!(played[2..], ["f5d6c3d3c4f4f6f3"; 2]);
    assert!(
        sandbox
            .read("out/openings.txt")
            .ends_with(&format!("\n0 {}\n", played[0]))
    );

    sandbox.write("out/openings.txt", "0 f5d6\n1 f5f5\n");
    sandbox.fails(line, 1, "openings.txt, line 2");
}

/// The games as the samples have them, whose lines do not say how long the opening was.
fn games_without_opening(sandbox: &Sandbox) -> Vec<serde_json::Value> {
    let mut games = sandbox.games("out");
    for game in &mut games {
        game.as_object_mut().unwrap().remove("opening");
    }
    games
}

#[test]
fn a_tournament_resumes_with_shared_or_staggered_openings_as_it_began() {
    for (folder, distinct) in [("folder-2-tournament", 2), ("folder-3", 4)] {
        let sandbox = Sandbox::with_sample(folder);
        let stored = sandbox.games("out");
        sandbox.write("out/games.jsonl", format!("{}\n", stored[0]));
        sandbox.json("match minmax negamax alphabeta --games 4 --out out");
        assert_eq!(games_without_opening(&sandbox)[..6], stored);
        let openings: std::collections::HashSet<_> = openings(&sandbox).into_iter().collect();
        assert_eq!(openings.len(), distinct);
        // The folder is now of the latest version, and still has the same match.
        assert!(sandbox.read("out/match.json").contains("\"version\": 4"));
        sandbox.warns(
            "match minmax negamax alphabeta --games 4 --out out",
            "no game was played",
        );
    }
}

/// The sample is the whole of a match that the last release with version 3 played. There, the level
/// gave way to the bot of its name.
#[test]
fn a_half_done_version_3_folder_resumes_to_the_games_that_its_release_played() {
    let sandbox = Sandbox::with_sample("folder-3-bots");
    let whole = sandbox.games("out");
    sandbox.keep_first_half("out/games.jsonl");
    sandbox.write("class/easy.py", bot(FIRST_MOVE));
    sandbox.write("class/last.py", bot("print(words[-1], flush=True)"));
    let line = "match easy medium --bots class --games 3 --out out";
    sandbox.json(line);
    assert_eq!(games_without_opening(&sandbox), whole);
    sandbox.write("class/last.py", bot(FIRST_MOVE));
    sandbox.fails(line, 1, "./last.py has changed");
}

#[test]
#[cfg(unix)]
fn a_version_4_folder_resumes_with_the_program_that_began_it() {
    let sandbox = Sandbox::with_sample("folder-4");
    let whole = sandbox.games("out");
    sandbox.keep_first_half("out/games.jsonl");
    let line = "match native:./engine random --games 4 --out out";
    sandbox.write_program("engine", "#!/bin/sh\nexec reversi --level hard\n");
    sandbox.fails(line, 1, "./engine has changed");
    sandbox.write_program("engine", "#!/bin/sh\nexec reversi --level easy\n");
    sandbox.json(line);
    assert_eq!(sandbox.games("out"), whole);
}
