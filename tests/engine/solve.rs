use serde_json::{Value, json};

use crate::common::{END, PASS, WIPE, json_lines, run};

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
