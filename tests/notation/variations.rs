//! Variations, which SGF, PGN and JSON carry and the other formats leave out.

use serde_json::{Value, json};

use crate::common::run;
use crate::mutate::Mutator;
use crate::trees::random_tree;
use crate::{converted, only_game, rewritten};

fn lines(game: &Value) -> Vec<&str> {
    let variations = game["variations"].as_array().into_iter().flatten();
    let all = [game].into_iter().chain(variations);
    all.map(|line| line["moves"].as_str().unwrap()).collect()
}

#[test]
fn nested_variations_are_read_with_their_comments() {
    for text in [
        "(;GM[2];B[fe](;W[df];B[cc])(;W[ff]C[diagonal](;B[ef])(;B[cd])))",
        "[Event \"?\"]\n1. f5 d6 (1... f6 {diagonal}\n2. e6 (2. c4)) 2. c3 *",
        "[Event \"?\"]\n1. f5 d6 (f6 ; diagonal\ne6 (c4)) c3 *",
    ] {
        let game = only_game(text);
        assert_eq!(lines(&game), ["f5d6c3", "f5f6e6", "f5f6c4"], "{text}");
        assert_eq!(game["variations"][0]["notes"][0]["comment"], "diagonal");
    }
}

#[test]
fn a_format_without_variations_says_that_it_leaves_them_out() {
    for format in ["ggf", "csv", "text"] {
        let game = r#"{"moves":"f5d6","variations":[{"moves":"f5f6"}]}"#;
        let outcome = run(&["convert", "-", "--to", format], game);
        assert!(
            outcome.stderr.contains("no place for a variation"),
            "{outcome:?}"
        );
    }
}

#[test]
fn bad_variations_are_named_and_endless_ones_refused() {
    let nested = format!(
        "[Event \"?\"]\nf5 {}{} *",
        "(d3 ".repeat(9000),
        ")".repeat(9000)
    );
    let many = format!("(;GM[2]{})", "(;B[fe])".repeat(6000));
    for (text, message) in [
        (
            r#"{"moves":"f5","variations":[{"moves":"a1"}]}"#,
            "variation 1: move 1 (a1)",
        ),
        (&nested, "nested more than 128 deep"),
        (&many, "more than 5000 variations"),
    ] {
        let outcome = run(&["convert", "-"], text);
        assert!(
            outcome.code == Some(1) && outcome.stderr.contains(message),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_comment_before_a_variation_stays_with_it() {
    let expected = json!([{"moves": "f5d6", "comment": "Better is"}]);
    for text in [
        "[Event \"?\"]\n1. f5 f6 ({Better is} 1... d6) 2. e6 *",
        "1. f5 f6 ({Better is} 1... d6) 2. e6 *",
        "(;GM[2];B[f5](;W[f6])(;C[Better is];W[d6]))",
        r#"{"moves":"f5f6","variations":[{"moves":"f5d6","comment":"Better is"}]}"#,
    ] {
        for format in ["jsonl", "sgf", "pgn"] {
            let game = only_game(rewritten(text, format));
            assert_eq!(
                (&game["variations"], game.get("notes")),
                (&expected, None),
                "{text}"
            );
        }
    }
}

#[test]
fn a_variation_in_json_is_read_as_the_main_line_is() {
    let expected = json!([{"moves": "d3c5", "opening": 1, "notes": [{"comment": "safer"}]}]);
    for line in [
        r#"{"moves":"d3c5","opening":1.0,"notes":[{"comment":"safer"}]}"#,
        r#"{"moves":["D3","C5"],"opening":"1","notes":[{"comment":"safer"}]}"#,
        r#"{"moves":"1. d3 c5 {safer}"}"#,
    ] {
        let game = only_game(format!(r#"{{"moves":"d3c3","variations":[{line}]}}"#));
        assert_eq!(game["variations"], expected, "{line}");
    }
    let (games, warnings) = converted(
        r#"{"moves":"d3","variations":[{"moves":"f5","by":"Ann","variations":[{"moves":"c4"}]}]}"#,
    );
    assert_eq!(lines(&games[0]), ["d3", "f5", "c4"]);
    assert!(warnings.contains("field \"by\" is left out"), "{warnings}");
}

#[test]
fn a_variation_never_becomes_the_players_game() {
    for main_line in ["", "f5"] {
        let game = json!({"black": "Ann", "moves": main_line, "variations": [{"moves": "f5d6"}]});
        for format in ["sgf", "pgn"] {
            let read = only_game(rewritten(&game.to_string(), format));
            assert_eq!(lines(&read), [main_line, "f5d6"], "{format}");
        }
    }
}

/// Converts games from JSON to each format that has variations and back, and compares them. Nesting
/// may change the order of the variations.
fn check_round_trip(json: &str) {
    let read = |text: &str| {
        let (mut games, warnings) = converted(text);
        assert_eq!(warnings, "");
        for lines in games
            .iter_mut()
            .filter_map(|it| it["variations"].as_array_mut())
        {
            lines.sort_by_cached_key(Value::to_string);
        }
        games
    };
    let expected = read(json);
    for format in ["jsonl", "sgf", "pgn"] {
        let found = read(&rewritten(json, format));
        assert_eq!(found.len(), expected.len(), "{format}");
        for (found, expected) in found.iter().zip(&expected) {
            assert!(found == expected, "{format}:\n{found}\n{expected}");
        }
    }
}

#[test]
fn random_trees_come_back_equal_from_json_sgf_and_pgn() {
    let mut chance = Mutator::new(1);
    let trees = (0..400).map(|number| random_tree(number % 12, &mut chance).to_string() + "\n");
    check_round_trip(&trees.collect::<String>());
}

#[test]
fn a_tree_with_the_most_variations_comes_back_equal() {
    let json = random_tree(5000, &mut Mutator::new(2)).to_string();
    assert!(rewritten(&json, "sgf").len() > 1 << 20);
    check_round_trip(&json);
}

#[test]
fn the_deepest_tree_comes_back_equal() {
    let moves = "d3c3b3b2b1a1c4c1c2d2d1e1a2a3f5e2f1g1f2e3b5b4a5a4c5a6f4f3g3g2h2h1h3h4g4c6g5h5b6c7d6e6f6g6h6h7a7b7a8d7e7f7g7g8b8c8d8e8f8h8";
    let lines = (2..=moves.len())
        .step_by(2)
        .map(|end| json!({"moves": &moves[..end]}));
    check_round_trip(&json!({"moves": "", "variations": Vec::from_iter(lines)}).to_string());
}

#[test]
fn text_of_any_length_is_read_back_or_not_written() {
    let long = "a long comment ".repeat(10_000) + "ends";
    let game = json!({"moves": "f5", "event": long, "comment": long}).to_string();
    check_round_trip(&game);
    assert_eq!(only_game(rewritten(&game, "csv")), only_game(&game));
    for (format, comment) in [("sgf", "]".repeat(5 << 20)), ("csv", "a\n".repeat(300))] {
        let games = format!("{}\nf5f6", json!({"moves": "f5", "comment": comment}));
        let outcome = run(&["convert", "-", "--to", format], games);
        assert!(outcome.code == Some(1) && outcome.stderr.contains("could not be read back"));
        assert_eq!(only_game(outcome.stdout)["moves"], "f5f6");
    }
}

/// Long lines are read in pieces of 64 KiB, and a piece may start with anything.
#[test]
fn a_game_is_read_wherever_its_line_is_cut() {
    for (before, after) in [
        (
            r#"{"moves":"f5","comment":""#,
            r#"","variations":[{"moves":"d3"}]}"#,
        ),
        ("(;GM[2]C[", "(;GM[2\\]](;B[f5])(;B[d3]))"),
    ] {
        let games = (0..after.len()).map(|back| {
            format!(
                "{before}{}{after}\n",
                "x".repeat(65_536 - before.len() - back)
            )
        });
        let (games, warnings) = converted(games.collect::<String>());
        assert_eq!((games.len(), &*warnings), (after.len(), ""));
        assert!(games.iter().all(|game| lines(game) == ["f5", "d3"]));
    }
}
