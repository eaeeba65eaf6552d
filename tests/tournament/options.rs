//! Notes, growing, adjudication and the other ways to run a match.

use serde_json::{Value, json};

use crate::common::json_lines;
use crate::{Sandbox, finish, mock, moves, signal, stand_in, wait_until};

#[test]
fn notes_hold_what_each_kind_of_player_tells_and_survive_export() {
    let ntest = stand_in("nboard", "ntest");
    for (player, told) in [
        ("4", "depth ms nodes score"),
        ("'native:reversi --level 4'", "depth ms nodes score"),
        ("'ugi:reversi --level 4'", "depth ms nodes score"),
        ("'gtp:reversi --level 4'", "ms"),
        (&ntest, "depth ms nodes score"),
    ] {
        let sandbox = Sandbox::new();
        let flags = "--games 1 --openings random:10 --seed 1 --depth 4 --notes --out out";
        let summary = sandbox.json(&format!("match {player} 2 {flags}"));
        let game = &sandbox.games("out")[0];
        let notes = game["notes"].as_array().unwrap();
        assert_eq!(
            (&game["opening"], notes.len()),
            (&json!(10), moves(game).len() / 2 - 10)
        );
        let keys: Vec<_> = notes[0]
            .as_object()
            .unwrap()
            .keys()
            .map(String::as_str)
            .collect();
        assert_eq!(keys.join(" "), told, "{player}");
        assert!(summary["players"][0]["ms_per_move"].as_f64().unwrap() > 0.0);
        assert_eq!(sandbox.json("report out")["players"], summary["players"]);
        for format in ["ggf", "pgn", "sgf"] {
            sandbox.write(
                "copy",
                sandbox
                    .run(&format!("convert out/games.jsonl --to {format}"))
                    .success(),
            );
            let back = json_lines(&sandbox.run("convert copy --to jsonl").success());
            assert_eq!(back[0]["notes"], game["notes"], "{player} {format}");
        }
    }
}

#[test]
fn a_match_grows_into_the_one_that_was_long_from_the_start() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json("match 2 easy --games 10 --seed 1 --openings balanced --out whole");
    sandbox.json("match 2 easy --games 3 --seed 1 --openings balanced --out grown");
    assert_eq!(
        sandbox.json("match 2 easy --games 10 --openings balanced --out grown"),
        whole
    );
    assert_eq!(sandbox.games("grown"), sandbox.games("whole"));
    assert_eq!(sandbox.json("report grown --strict"), whole);
    sandbox.fails(
        "match 2 easy --games 4 --openings balanced --out grown",
        1,
        "games is 10, not 4",
    );
}

#[test]
fn a_tournament_that_ended_in_half_a_round_grows_and_keeps_its_games() {
    let (sandbox, mut before) = (Sandbox::new(), Vec::new());
    for games in [1, 3, 4, 7] {
        sandbox.json(&format!(
            "match random easy medium --games {games} --out out"
        ));
        let after = sandbox.games("out");
        assert!(after.starts_with(&before) && after.len() == 3 * games);
        assert_eq!(
            sandbox.json("report out --strict")["pairings"][2]["games"],
            games
        );
        before = after;
    }
}

#[test]
fn an_adjudicated_game_has_the_margin_of_perfect_play() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json("match 2 3 --games 4 --seed 1 --adjudicate 12 --out out");
    let solved = json_lines(&sandbox.run("solve out/games.jsonl --json").success());
    let mut sum = 0;
    for (game, solved) in json_lines(&sandbox.read("out/games.jsonl"))
        .iter()
        .zip(solved)
    {
        assert_eq!(
            (&game["termination"], &solved["empties"]),
            (&json!("adjudicated"), &json!(12))
        );
        let sign = if solved["position"].as_str().unwrap().ends_with('X') {
            1
        } else {
            -1
        };
        let margin = sign * solved["score"].as_i64().unwrap();
        assert_eq!(game["margin"], margin);
        sum += if game["black"] == "2" {
            margin
        } else {
            -margin
        };
    }
    assert_eq!(summary["pairings"][0]["mean_margin"], sum as f64 / 4.0);
    sandbox.fails(
        "match 2 3 --games 4 --out out",
        1,
        "adjudication is 12, not none",
    );
}

#[test]
fn options_for_all_reach_those_that_have_them_and_give_way_to_a_players_own() {
    let (sandbox, players) = (Sandbox::new(), format!("2 3 {}", mock("none")));
    sandbox.json(&format!(
        "match {players} --games 1 --nodes 500 --set 2:hash=2 --set all:hash=4 --out out"
    ));
    let stored: Value = serde_json::from_str(&sandbox.read("out/match.json")).unwrap();
    let term = |key| Value::from_iter((0..3).map(|player| stored["players"][player][key].clone()));
    assert_eq!(
        [term("hash"), term("nodes")],
        [json!(["4", "2", null]), json!(["500", "500", null])]
    );
    sandbox.fails("match 2 3 --set all:dir=here", 2, "only an external engine");
    sandbox.fails(
        &format!("match {players} --set all:hash=0"),
        2,
        "hash: the number must be from 1 to 65536",
    );
}

#[test]
fn a_restart_gives_each_game_a_process_and_the_log_has_every_line() {
    let sandbox = Sandbox::new();
    let flags = "--games 3 --concurrency 1 --restart --engine-log logs --set 2:name=../x";
    sandbox.json(&format!("match easy {} {flags}", mock("none pids")));
    assert_eq!(sandbox.read("pids").lines().count(), 3);
    let log = sandbox.read("logs/2-___x-board1.log");
    assert_eq!(log.matches("> quit").count(), 3);
    assert!(
        log.contains("# game 2, as white") && log.contains("< = none"),
        "{log}"
    );
    sandbox.fails(
        &format!("match easy {} --engine-log pids", mock("none")),
        1,
        "cannot write the log",
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux pins threads")]
fn with_affinity_each_engine_may_use_one_core() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "engine.sh",
        "grep Cpus_allowed_list /proc/self/status >> cores; exec reversi --level easy",
    );
    sandbox.json("match easy 'native:sh engine.sh' --games 4 --concurrency 2 --restart --affinity");
    let cores = sandbox.read("cores");
    let cores: Vec<_> = cores
        .lines()
        .map(|line| line.split_once('\t').unwrap().1)
        .collect();
    assert!(
        cores.len() >= 4 && cores.iter().all(|it| it.parse::<u32>().is_ok()),
        "{cores:?}"
    );
}

#[test]
fn a_stopped_test_shows_its_progress_and_misses_no_game() {
    let (sandbox, line) = (
        Sandbox::new(),
        "match 3 3 --set 2:nodes=200 --sprt 0,0.1 --sprt-model normalized --out out",
    );
    let child = sandbox.spawn(&format!("{line} --progress 0.001 --concurrency 1"));
    wait_until(|| sandbox.read("out/games.jsonl").lines().count() > 20);
    signal(&child, "TERM");
    let outcome = finish(child);
    assert_eq!(outcome.code, crate::signals::TERMINATED);
    assert!(
        outcome
            .stderr
            .lines()
            .any(|it| it.contains(", Elo ") && it.contains(", LLR ")),
        "{outcome:?}"
    );
    assert!(
        !outcome.stderr.contains("missing") && outcome.stdout.contains("normalized Elo"),
        "{outcome:?}"
    );
    assert_eq!(sandbox.json("report out")["missing"], 0);
    sandbox.fails("report out --strict", 1, "has not decided yet");
    sandbox.fails(
        &line.replace("normalized", "logistic"),
        1,
        "sprt model is \"normalized\"",
    );
}

#[test]
fn the_claim_has_a_finding_for_each_part_and_names_the_game_not_won() {
    let sandbox = Sandbox::new();
    sandbox.json("match hard medium --games 20 --seed 1 --out out");
    let mut games = sandbox.games("out");
    (games[6]["termination"], games[6]["margin"]) = (json!("resign"), json!(-64));
    sandbox.write(
        "out/games.jsonl",
        games
            .iter()
            .map(|game| format!("{game}\n"))
            .collect::<String>(),
    );
    let claim = &sandbox.json("report out")["claim"];
    assert_eq!(
        (&claim["holds"], &claim["every_time"]["indexes"]),
        (&json!(false), &json!([6]))
    );
    let text = sandbox.run("report out").success();
    assert!(
        text.contains("Every time: does not hold. Hard won 19 of 20 games; it did not win game 6."),
        "{text}"
    );
    assert!(
        text.contains("Usually by more than 40 discs: ") && text.contains("(95%: "),
        "{text}"
    );
}

#[test]
fn games_from_a_match_with_another_seed_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.json("match easy random --games 4 --seed 1 --out one");
    sandbox.json("match easy random --games 4 --seed 2 --out two");
    sandbox.write("one/games.jsonl", sandbox.read("two/games.jsonl"));
    sandbox.fails("report one --strict", 1, "is from another match");
    sandbox.fails(
        "match easy random --games 4 --out one",
        1,
        "is from another match",
    );
}

#[test]
fn thousands_of_players_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "players.toml",
        "[[player]]\nplayer = \"easy\"\n".repeat(4000),
    );
    sandbox.fails("match --players players.toml", 2, "2 to 100 players");
}

#[test]
fn analyze_takes_a_games_index_wherever_its_line_is() {
    let sandbox = Sandbox::new();
    sandbox.json("match easy random --games 3 --out out");
    let games = sandbox.games("out");
    sandbox.write(
        "games",
        games
            .iter()
            .rev()
            .map(|game| format!("{game}\n"))
            .collect::<String>(),
    );
    assert_eq!(
        sandbox.json("analyze games --index 0 -l 1 --threads 1"),
        sandbox.json("analyze games --game 3 -l 1 --threads 1")
    );
    sandbox.fails("analyze games --index 3", 1, "no game has the index 3");
}

#[test]
fn what_is_odd_in_a_file_of_openings_is_warned_of() {
    let sandbox = Sandbox::new();
    sandbox.write("openings.jsonl", r#"{"moves":"f5d6","variation":"c3d3c4"}"#);
    let outcome = sandbox.run("match easy random --games 2 --openings openings.jsonl");
    assert!(
        outcome.code == Some(0) && outcome.stderr.contains("variation"),
        "{outcome:?}"
    );
}
