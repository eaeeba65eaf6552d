//! Nothing is lost, and nothing is mixed.

use std::fs;

use crate::{HERE, Sandbox, finish, mock, signal, wait_until};

const SHORT: &str = "match easy random --games 10 --seed 1 --out out";

/// Easy, which stalls in its fourth game for as long as there is a file `gate`.
const GATED: &str = r#"while read -r line; do
    [ "$line" = newgame ] && games=$((games + 1))
    [ "$games" = 4 ] && [ -e gate ] && sleep 600
    echo "$line"
done | reversi --level easy"#;

#[test]
fn a_match_that_is_interrupted_and_killed_resumes_to_the_same_games() {
    let sandbox = Sandbox::new();
    sandbox.write("gated.sh", GATED);
    sandbox.write("gate", "");
    let line = "match medium 'native:sh gated.sh' --games 30 --concurrency 2 --start-timeout 600";
    let saved = || sandbox.read("out/games.jsonl").lines().count();
    for (name, code) in [("INT", Some(130)), ("KILL", None), ("TERM", Some(143))] {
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
        ("10", "12", "games is 10, not 12"),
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
    let newer = sample("match.json").replace("\"version\": 1", "\"version\": 2");
    sandbox.write("out/match.json", newer);
    sandbox.fails("report out", 1, "version 2");
}

/// The openings follow from the built-in weights, so this is what holds a change of those to them.
#[test]
fn a_stored_folder_with_balanced_openings_resumes() {
    let sandbox = Sandbox::new();
    for name in ["match.json", "games.jsonl"] {
        let sample = fs::read(format!("{HERE}/samples/folder-1-balanced/{name}")).unwrap();
        sandbox.write(&format!("out/{name}"), sample);
    }
    let resumed = sandbox.json("match hard minmax --games 4 --out out");
    assert_eq!(resumed["games"], 4);
    assert_eq!(resumed["openings"], "balanced");
}
