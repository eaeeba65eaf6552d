//! Variations, which SGF, PGN and JSON carry and the other formats leave out.

use std::collections::BTreeSet;

use reversi::{Game, Move};
use serde_json::{Value, json};

use crate::common::run;
use crate::mutate::Mutator;
use crate::{only_game, rewritten};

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
        (&nested, "nested more than 64 deep"),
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
fn random_trees_read_back_from_sgf_and_pgn() {
    let mut random = Mutator::new(1);
    for _ in 0..30 {
        let mut games = vec![Game::new()];
        for _ in 0..2 + random.below(12) {
            let mut game = games[random.below(games.len())].clone();
            game.truncate(random.below(70));
            for _ in 0..=random.below(70) {
                game.play(Move::Pass).ok();
                let moves: Vec<_> = game.position().legal_moves().iter().collect();
                if !moves.is_empty() {
                    game.play(moves[random.below(moves.len())].into()).unwrap();
                }
            }
            games.push(game);
        }
        let all: Vec<_> = games[1..].iter().map(Game::transcript).collect();
        let variations: Vec<_> = all[1..].iter().map(|it| json!({"moves": it})).collect();
        let game = json!({"moves": all[0], "variations": variations});
        // A line that another continues adds nothing to the tree.
        let leaves = |game: &Value| -> BTreeSet<String> {
            let all = lines(game);
            let is_leaf =
                |line: &&&str| !all.iter().any(|it| it != *line && it.starts_with(**line));
            all.iter()
                .filter(is_leaf)
                .map(|it| it.to_string())
                .collect()
        };
        for format in ["sgf", "pgn"] {
            let read = only_game(rewritten(&game.to_string(), format));
            assert_eq!(
                (&read["moves"], leaves(&read)),
                (&game["moves"], leaves(&game)),
                "{format}"
            );
        }
    }
}
