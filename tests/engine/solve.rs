use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::common::sandbox::Sandbox;
use crate::common::{BINARY, END, PASS, WIPE, json_lines, run};

fn solve(flags: &[&str], input: &str) -> Vec<Value> {
    json_lines(&run(&[&["solve", "-", "--json"], flags].concat(), input).success())
}

fn moves(solution: &Value) -> String {
    let moves = solution["moves"].as_array().unwrap().iter();
    let scored: Vec<_> = moves
        .map(|mv| format!("{}:{}", mv["move"].as_str().unwrap(), mv["score"]))
        .collect();
    scored.join(" ")
}

#[test]
fn every_move_gets_its_exact_score() {
    let solved = solve(&["--all"], END).remove(0);
    assert_eq!(
        (&solved["move"], &solved["score"]),
        (&json!("a1"), &json!(2))
    );
    assert_eq!(
        moves(&solved),
        "a1:2 a6:-16 a7:-18 b8:-20 b7:-22 b1:-26 a2:-28"
    );
    assert!(solved["nodes"].as_u64().unwrap() > 0 && solved["seconds"].is_number());
}

#[test]
fn wld_gives_only_the_winner() {
    let solved = solve(&["--all", "--wld"], END).remove(0);
    assert_eq!(
        (&solved["outcome"], &solved["exact"]),
        (&json!("win"), &json!(false))
    );
    assert_eq!(moves(&solved), "a1:1 b1:-1 a2:-1 a6:-1 a7:-1 b7:-1 b8:-1");
}

#[test]
fn whatever_follows_a_semicolon_is_ignored() {
    let solved = solve(
        &[],
        &format!("\u{feff}{END}; a2:+64;\r\n\r\n{END};who knows: h9 {{\r\n"),
    );
    assert_eq!(
        solved.iter().map(|line| &line["score"]).collect::<Vec<_>>(),
        [2, 2]
    );
}

#[test]
fn a_forced_pass_and_a_finished_game_have_answers() {
    let must_pass = format!("OX{} X", "-".repeat(62));
    let solved = solve(&[], &format!("{must_pass}\n{WIPE}\n"));
    assert_eq!(
        (&solved[0]["pv"], &solved[0]["score"]),
        (&json!(["pass", "c1"]), &json!(-64))
    );
    assert_eq!(
        (&solved[1]["move"], &solved[1]["score"]),
        (&Value::Null, &json!(-64))
    );
}

#[test]
fn games_can_be_taken_at_a_number_of_empties() {
    let games = include_str!("samples/named-levels.jsonl");
    let solved = solve(&["--empties", "10"], games);
    assert!(solved.len() >= 6 && solved.iter().all(|line| line["empties"] == 10));
    assert!(solve(&["--empties", "10"], PASS).is_empty());
}

#[test]
fn a_bad_line_is_named_and_the_others_are_solved() {
    let outcome = run(&["solve", "-"], format!("{END}\n{}\n{END}\n", &END[1..]));
    assert_eq!(outcome.code, Some(1));
    assert!(outcome.stderr.contains("line 2"), "{outcome:?}");
    assert!(outcome.stdout.contains("\n   3      14"), "{outcome:?}");
    assert_eq!(outcome.stdout.matches("a1    +2").count(), 2, "{outcome:?}");
}

#[test]
fn a_positions_game_field_passes_through_solve_analyze_and_convert() {
    let files = [
        (
            format!("{{\"game\":17,\"position\":\"{END}\"}}"),
            serde_json::json!(17),
        ),
        (
            format!("game,position\nround 2,{END}\n"),
            serde_json::json!("round 2"),
        ),
    ];
    for (file, game) in files {
        for command in ["solve", "analyze", "convert"] {
            let printed = run(&[command, "-", "--json"], &file).success();
            assert_eq!(json_lines(&printed)[0]["game"], game, "{command}");
        }
    }
}

/// The positions with this many empty squares in some seeded games.
fn endings(empties: &str, games: u32) -> String {
    let sandbox = Sandbox::new();
    sandbox.json(&format!(
        "match 2 easy --games {games} --seed 1 --concurrency 1 --out m"
    ));
    let line = format!("convert m --positions --empties {empties} --to obf");
    sandbox.run(&line).success()
}

#[test]
fn short_solves_come_in_order_and_are_the_same_on_any_threads() {
    let positions = endings("1-16", 20);
    let solved = ["1", "2", "5"].map(|threads| {
        let mut lines = solve(&["--threads", threads], &positions);
        lines.iter_mut().for_each(|it| it["seconds"] = Value::Null);
        lines
    });
    assert_eq!(solved[0].len(), positions.lines().count());
    assert!((1..).zip(&solved[0]).all(|(n, it)| it["number"] == n));
    assert!(solved[0] == solved[1] && solved[0] == solved[2]);
}

#[test]
fn long_solves_among_short_ones_keep_their_places_and_scores() {
    let positions = endings("18-22", 2);
    let scores = ["1", "3"].map(|threads| {
        let lines = solve(&["--threads", threads], &positions);
        let fields = |it: &Value| [it["position"].clone(), it["score"].clone()];
        lines.iter().map(fields).collect::<Vec<_>>()
    });
    assert!(scores[0].len() == 10 && scores[0] == scores[1]);
}

#[test]
fn a_program_that_waits_gets_each_answer_and_may_leave_with_its_input_open() {
    let mut command = Command::new(BINARY);
    command.args(["solve", "-", "--json", "--threads", "4"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..3 {
        writeln!(input, "{END}").unwrap();
        assert_eq!(json_lines(&answers.next().unwrap().unwrap())[0]["score"], 2);
    }
    drop(answers);
    // A process that another test is starting may hold the pipe open for a moment.
    while child.try_wait().unwrap().is_none() && writeln!(input, "{END}").is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    assert!(child.wait().unwrap().success());
}
