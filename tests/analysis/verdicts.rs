//! Moves that change the result, proofs that last, and moves that nobody chose.

use serde_json::{Value, json};

use crate::common::sandbox::Sandbox;
use crate::common::{json_lines, run};
use crate::{analyze, objects};

fn reviews(game: &Value) -> &[Value] {
    game["moves"].as_array().unwrap()
}

#[test]
fn a_move_that_changes_the_result_is_marked_and_no_estimate_follows_a_proof() {
    let sandbox = Sandbox::new();
    sandbox.json("match medium medium --games 16 --seed 1 --out m");
    let games = json_lines(&sandbox.run("analyze m --level 2 --json").success());
    let (mut small_changes, mut early_proofs) = (0, 0);
    for game in &games {
        // Level 2 solves from 4 empty squares, and its confirming search from 20.
        let ending = reviews(game).get(40..).unwrap_or_default();
        let proven = ending.iter().skip_while(|it| it["exact"] == false);
        assert!(proven.clone().all(|it| it["exact"] == true), "{game}");
        early_proofs += usize::from(proven.count() > 8);
        for review in reviews(game) {
            let sign = |field: &str| review[field].as_f64().unwrap().partial_cmp(&0.0);
            let changes = review["exact"] == true && sign("score") < sign("best_score");
            assert_eq!(review["changes_result"], changes, "{review}");
            let is_large = review["loss"].as_f64().unwrap() >= 4.0;
            assert_eq!(review["mark"] != "", changes || is_large, "{review}");
            small_changes += usize::from(changes && !is_large);
        }
    }
    assert!(early_proofs > 4, "{early_proofs} {small_changes}");
}

#[test]
fn a_win_that_is_thrown_away_by_two_discs_is_a_mistake() {
    let game = json!({"start": "XXXXXXX--XXOOOOOXXXXXOOOOOXOOOOOOOXXOOOO-OXXXOXO-OOOOXOO--OOXXXO X", "moves": "a8"}).to_string();
    let game = &objects("10", &game)[0];
    let fields = ["best_score", "score", "mark", "changes_result"];
    let found = fields.map(|field| game["moves"][0][field].clone());
    assert_eq!(json!(found), json!([2, 0, "?", true]));
    assert_eq!(game["summary"]["black"]["endgame"]["mistakes"], 1);
}

#[test]
fn imposed_moves_have_no_mark_and_are_not_in_the_summary() {
    let moves = "f5f6e6f4g6g7g5e7f7h4";
    let (timed, comment) = (json!({"ms": 5}), json!({"comment": "hm"}));
    for (mut line, imposed) in [
        (json!({}), 0),
        (json!({"opening": 8}), 8),
        (json!({"opening": 8, "notes": [timed, timed]}), 8),
        (json!({"opening": 8, "notes": [{}, comment]}), 8),
        (json!({"opening": 8, "notes": [comment], "imposed": 8}), 8),
        // This is how a game with a single comment is written.
        (json!({"opening": 8, "notes": [comment]}), 0),
    ] {
        line["moves"] = moves.into();
        let converted = run(&["convert", "-", "--to", "jsonl"], line.to_string()).success();
        for game in objects("2", &format!("{line}\n{converted}")) {
            let given = reviews(&game).iter().filter(|it| it["imposed"] == true);
            assert_eq!(given.count(), imposed, "{line} {converted}");
            assert_eq!(game["moves"][5]["mark"] == "", imposed > 0, "{line}");
            assert_eq!(game["summary"]["white"]["moves"], 5 - imposed / 2);
        }
    }
    let too_long = analyze(&["--level", "1"], r#"{"moves":"f5","opening":8}"#);
    assert!(too_long.stderr.contains("longer than the game"));
}

#[test]
fn the_selected_player_leads_the_summary_with_a_row_for_each_phase() {
    let game = json!({"black": "Ann", "white": "Zoe", "moves": crate::GAME});
    let text = analyze(
        &["--level", "1", "--player", "zoe"],
        &format!("{game}\n{game}"),
    )
    .success();
    let rows = text.split("All 2 games").nth(1).unwrap().trim().lines();
    let ends = rows.skip(1).map(|row| {
        let words: Vec<_> = row.split_whitespace().collect();
        (words[0].parse::<u32>().unwrap(), words[6])
    });
    let (moves, names): (Vec<u32>, Vec<_>) = ends.unzip();
    assert_eq!(names, ["Zoe", "opening", "midgame", "endgame", "Ann"]);
    assert_eq!((moves[1], moves[1..4].iter().sum::<u32>()), (20, moves[0]));
}
