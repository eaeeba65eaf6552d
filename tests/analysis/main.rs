//! `reversi analyze` through the real binary, and its page in a real browser.
#![cfg(feature = "cli")]

mod batches;
#[path = "../common/mod.rs"]
pub mod common;
mod mistakes;
mod page;
mod verdicts;

use common::{END, Outcome, PASS, WIPE, json_lines, run};
use serde_json::{Value, json};

/// A whole game, `minmax` against itself, which Black wins 42-22.
const GAME: &str = "e6f4f3f6f5d6c6e3c7c4c5g5c3g3d3g4h5h4e7d8f8h6f7e8c8c2d2c1e1b5b6d1a6f1f2d7h3g6e2a5a4a7a8b3b4g8h8b8a3a2a1g1b1b7h1h2h7b2g7g2";

fn analyze(args: &[&str], games: &str) -> Outcome {
    run(&[&["analyze", "-", "--threads", "1"], args].concat(), games)
}

fn objects(level: &str, games: &str) -> Vec<Value> {
    json_lines(&analyze(&["--json", "--level", level], games).success())
}

/// [`END`] and a move from it, in `games.jsonl`'s form.
fn from_end(moves: &str) -> String {
    let game = json!({"black": "Ann", "white": "Bo", "start": END, "moves": moves});
    format!("{game}\n")
}

#[test]
fn each_move_of_an_ending_gets_its_known_score_and_loss() {
    let known = [
        ("a1", 2),
        ("a6", -16),
        ("a7", -18),
        ("b8", -20),
        ("b7", -22),
        ("b1", -26),
        ("a2", -28),
    ];
    let games = objects("60", &known.map(|(mv, _)| from_end(mv)).concat());
    assert_eq!(games.len(), known.len());
    for (game, (mv, score)) in games.iter().zip(known) {
        let review = &game["moves"][0];
        let fields = [
            "move",
            "score",
            "best",
            "best_score",
            "loss",
            "exact",
            "unit",
        ];
        let found: Value = fields.iter().map(|&field| review[field].clone()).collect();
        assert_eq!(found, json!([mv, score, "a1", 2, 2 - score, true, "discs"]));
        assert_eq!(game["summary"]["black"]["discs_lost"], 2 - score);
        assert_eq!(game["summary"]["white"]["mean_loss"], Value::Null);
        assert_eq!(game["next"]["best_score"], -score);
        assert_eq!(game["start"], END);
    }
}

#[test]
fn exact_losses_account_for_the_final_margin() {
    let game = &objects("4", GAME)[0];
    let moves = game["moves"].as_array().unwrap();
    let for_black = |review: &Value, field: &str| {
        review[field].as_f64().unwrap()
            * if review["color"] == "black" {
                1.0
            } else {
                -1.0
            }
    };
    let ending = &moves[54..];
    assert!(ending.iter().all(|review| review["exact"] == true));
    let lost: f64 = ending.iter().map(|review| for_black(review, "loss")).sum();
    assert_eq!(for_black(&ending[0], "best_score") - lost, 20.0);

    for color in ["black", "white"] {
        let own = moves.iter().filter(|review| review["color"] == color);
        let losses: Vec<_> = own.map(|review| review["loss"].as_f64().unwrap()).collect();
        assert!(losses.iter().all(|&loss| loss >= 0.0));
        let summary = &game["summary"][color];
        assert_eq!(summary["moves"], losses.len());
        assert_eq!(
            summary["blunders"],
            losses.iter().filter(|&&loss| loss >= 10.0).count()
        );
        assert!(
            (summary["discs_lost"].as_f64().unwrap() - losses.iter().sum::<f64>()).abs() < 0.01
        );
    }
    assert_eq!((&game["margin"], &game["next"]), (&json!(20), &Value::Null));
}

#[test]
fn a_pass_is_not_reviewed_and_the_same_side_moves_again() {
    let games = objects("2", &format!("{PASS}e3\n{PASS}\n"));
    let moves = games[0]["moves"].as_array().unwrap();
    assert_eq!(moves.len(), 9);
    assert_eq!([&moves[7]["color"], &moves[8]["color"]], ["white"; 2]);
    assert_eq!(games[1]["next"]["color"], "white");
}

#[test]
fn the_text_has_the_moves_and_a_summary_for_each_player() {
    let text = analyze(&["--level", "60"], &(from_end("a6") + &from_end("a1"))).success();
    let words: Vec<_> = text.split_whitespace().collect();
    let text = words.join(" ");
    for part in [
        "Game 1: Ann against Bo, unfinished (level 60)",
        "1 black a6?? -16 a1 +2 18 ",
        "1 0 18.00 18.00 0 1 Ann 0 0 - - 0 0 Bo",
        "All 2 games Moves Best Discs lost Per move Mistakes Blunders Player 2 1 18.00 9.00 0 1 Ann",
    ] {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}

#[test]
fn a_position_alone_gets_its_best_move() {
    let text = analyze(&["--level", "60"], END).success();
    assert!(text.contains("Best for black now: a1 (+2)"), "{text}");
}

#[test]
fn a_level_that_scores_in_points_loses_no_discs() {
    let game = &objects("minmax", GAME)[0];
    for review in game["moves"].as_array().unwrap() {
        assert_eq!(
            (&review["unit"], &review["loss"]),
            (&json!("points"), &Value::Null)
        );
        assert_eq!(review["move"], review["best"]);
    }
    assert_eq!(game["summary"]["black"]["measured_moves"], 0);
    let text = analyze(&["--level", "minmax"], GAME).success();
    assert!(
        text.contains("leave out 60 moves scored in points"),
        "{text}"
    );
    assert_eq!(analyze(&["--level", "random"], GAME).code, Some(2));
}

#[test]
fn hard_measures_only_the_ending_that_it_solves() {
    let game = &objects("hard", GAME)[0];
    let moves = game["moves"].as_array().unwrap();
    assert_eq!(moves[0]["unit"], "points");
    assert!(moves[46..].iter().all(|review| review["exact"] == true));
    let measured =
        ["black", "white"].map(|color| game["summary"][color]["measured_moves"].as_u64());
    assert_eq!(measured.into_iter().sum::<Option<u64>>(), Some(14));
}

#[test]
fn a_bad_game_is_named_and_the_others_are_analysed() {
    let games = format!("f5d6\nf5a1\n{WIPE}\n");
    let outcome = analyze(&["--json", "--level", "1"], &games);
    assert_eq!(outcome.code, Some(1));
    assert!(
        outcome.stderr.contains("game 2: move 2 (a1)"),
        "{outcome:?}"
    );
    let numbers: Vec<_> = json_lines(&outcome.stdout)
        .iter()
        .map(|game| game["game"].clone())
        .collect();
    assert_eq!(numbers, [1, 3]);

    let third = analyze(&["--json", "--level", "1", "--game", "3"], &games).success();
    assert_eq!(json_lines(&third)[0]["margin"], 64);
    for (args, games) in [(&["--game", "4"][..], &games[..]), (&[], "")] {
        let outcome = analyze(args, games);
        assert_eq!(outcome.code, Some(1));
        assert!(outcome.stderr.contains("there is no game"), "{outcome:?}");
    }
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let game = json!({"black": "a\u{1b}[2Jb\n", "white": "c", "moves": "f5"});
    let text = analyze(&["--level", "1"], &game.to_string()).success();
    assert!(text.contains("[2Jb") && !text.contains('\x1b'), "{text}");
}

#[test]
fn a_page_that_cannot_be_written_is_refused_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path().join("games.txt");
    std::fs::write(&games, GAME).unwrap();
    for (page, code) in [(games.clone(), 2), (folder.path().join("no/page.html"), 1)] {
        let [games, page] = [&games, &page].map(|path| path.to_str().unwrap());
        let outcome = run(&["analyze", games, "--html", page], "");
        assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(code), ""));
        assert!(outcome.stderr.contains(page), "{outcome:?}");
    }
    assert_eq!(std::fs::read_to_string(games).unwrap(), GAME);
}
