//! A book counts every game exactly once.

use std::collections::BTreeSet;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use reversi::{Book, Game, Position};
use serde_json::json;

use crate::common::sandbox::Sandbox;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/samples");
const PLIES: usize = 4;

/// The games, wins and draws of the first move.
fn counts(sandbox: &Sandbox, book: &str) -> [u32; 3] {
    let first = Book::open(sandbox.path(book))
        .unwrap()
        .moves(Position::START)
        .unwrap()[0];
    [first.games, first.wins, first.draws]
}

fn convert(sandbox: &Sandbox, from: &str, format: &str) -> String {
    let name = format!("converted.{format}");
    sandbox.write(
        &name,
        sandbox
            .run(&format!("convert {from} --to {format}"))
            .success(),
    );
    name
}

#[test]
fn a_game_is_known_again_in_any_format_and_in_a_file_that_is_named_twice() {
    let sandbox = Sandbox::new();
    let game =
        "[Event \"Club\"]\n[Date \"1980\"]\n[Black \"Ann\"]\n[White \"Bob\"]\n1. f5 d6 40-24\n\n";
    sandbox.write("games.pgn", game.repeat(2));
    sandbox
        .run("match hard hard --games 4 --openings start --seed 1 --out m")
        .success();
    for (source, book, games) in [("games.pgn", "a", 2), ("m/games.jsonl", "b", 4)] {
        sandbox
            .run(&format!("book build --out {book} --from {source} {source}"))
            .success();
        for format in ["jsonl", "csv", "pgn", "ggf", "sgf"] {
            let file = convert(&sandbox, source, format);
            let report = sandbox.json(&format!("book build --out {book} --from {file}"));
            assert_eq!(report["new_games"], 0, "{source} as {format}");
        }
        assert_eq!(counts(&sandbox, book)[0], games);
    }
    // Another match that plays the very same games.
    sandbox
        .run("match hard hard --games 4 --openings start --seed 2 --out n")
        .success();
    sandbox.run("book build --out b --from n").success();
    assert_eq!(counts(&sandbox, "b")[0], 8);
}

#[test]
fn the_same_moves_with_another_result_are_another_game() {
    let sandbox = Sandbox::new();
    for result in ["40-24", "10-54", "40-24"] {
        sandbox.write("game", format!("f5d6c3d3c4 {result}"));
        sandbox.run("book build --out b --from game").success();
    }
    assert_eq!(counts(&sandbox, "b"), [2, 1, 0]);
}

#[test]
fn nboard_learns_the_players_and_the_result() {
    let sandbox = Sandbox::new();
    sandbox
        .run("book build --out b --level 1 --positions 1")
        .success();
    let learn = |black| format!("set game (;GM[Othello]PB[{black}]PW[Bob]RE[+10]B[F5];)\nlearn\n");
    let input = format!("nboard 2\n{}{}{}", learn("Ann"), learn("Cy"), learn("Ann"));
    crate::common::run(&["--book-file", sandbox.path("b").to_str().unwrap()], input).success();
    assert_eq!(counts(&sandbox, "b"), [2, 2, 0]);
}

#[test]
fn a_stored_book_does_not_count_its_games_again() {
    for version in [2, 3] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "b",
            std::fs::read(format!("{SAMPLES}/book-{version}.bin")).unwrap(),
        );
        sandbox.write("games", crate::books::GAMES);
        sandbox.run("book build --out fresh --from games").success();
        sandbox.run("book merge b fresh --out merged").success();
        assert_eq!(counts(&sandbox, "merged"), [3, 1, 1]);

        // The second game was lost by Black, and this one is won.
        sandbox.write(
            "other",
            crate::books::GAMES
                .lines()
                .nth(1)
                .unwrap()
                .replace("-2", "2"),
        );
        let converted = convert(&sandbox, "games", "csv");
        for (file, new_games) in [("other", 1), (&converted, 0), ("games", 0)] {
            let report = sandbox.json(&format!("book build --out b --from {file}"));
            assert_eq!(
                report["new_games"], new_games,
                "{file} in version {version}"
            );
        }
        assert_eq!(counts(&sandbox, "b"), [4, 2, 1]);
    }
}

#[test]
fn a_merge_that_would_miscount_is_refused_with_a_way_that_works() {
    let sandbox = Sandbox::new();
    for (name, game) in [("shared", "f5d6c3"), ("one", "f5f6"), ("two", "f5f4")] {
        sandbox.write(name, game);
    }
    sandbox
        .run("book build --out a --from shared one")
        .success();
    sandbox
        .run("book build --out b --from shared two")
        .success();
    sandbox.fails(
        "book merge a b --out both",
        1,
        "book build --out BOOK --from GAMES",
    );
    assert!(!sandbox.path("both").exists());
    sandbox
        .run("book build --out a --from shared two")
        .success();
    sandbox.run("book merge b a --out both").success();
    assert_eq!(counts(&sandbox, "both")[0], 3);
}

/// Few names, results and moves, so that many games are nearly alike.
fn random_games(random: &mut ChaCha8Rng) -> Vec<String> {
    let mut below = |bound: usize| random.next_u32() as usize % bound;
    let mut games = BTreeSet::new();
    while games.len() < 12 {
        let mut game = Game::new();
        for _ in 0..PLIES {
            let square = game.position().legal_moves().iter().nth(below(2)).unwrap();
            game.play(square.into()).unwrap();
        }
        let (black, margin) = (["Ann", "Bob"][below(2)], [-2, 0, 2][below(3)]);
        games.insert(
            json!({"black": black, "moves": game.transcript(), "margin": margin}).to_string(),
        );
    }
    games.into_iter().collect()
}

/// The counts of every move that has been played, by its line.
fn all_counts(book: &Book, game: &Game) -> Vec<(String, [u32; 3])> {
    let played = book
        .moves(game.position())
        .unwrap()
        .into_iter()
        .filter(|it| it.games > 0);
    let mut all = Vec::new();
    for known in played {
        let mut next = game.clone();
        next.play(known.mv).unwrap();
        all.push((next.transcript(), [known.games, known.wins, known.draws]));
        all.extend(all_counts(book, &next));
    }
    all.sort();
    all
}

#[test]
fn any_order_of_building_learning_and_merging_counts_as_one_build_does() {
    let (mut merges, mut refusals) = (0, 0);
    for seed in 0..8 {
        let (sandbox, mut random) = (Sandbox::new(), ChaCha8Rng::seed_from_u64(seed));
        let games = random_games(&mut random);
        let mut below = |bound: usize| random.next_u32() as usize % bound;
        let write = |name, set: &BTreeSet<usize>| {
            sandbox.write(
                name,
                set.iter()
                    .map(|&it| format!("{}\n", games[it]))
                    .collect::<String>(),
            )
        };
        let mut held: [BTreeSet<usize>; 3] = Default::default();
        for step in 0..12 {
            let (book, other) = (if step < 3 { step } else { below(3) }, below(3));
            if step < 3 || below(2) == 0 {
                let some = (0..1 + below(3)).map(|_| below(games.len())).collect();
                write("some", &some);
                let file = convert(&sandbox, "some", ["jsonl", "csv", "pgn"][below(3)]);
                let line = [
                    format!("book build --out {book} --from {file}"),
                    format!("book learn {book} {file} --level 1"),
                ];
                sandbox.run(&line[below(2)]).success();
                held[book].extend(some);
            } else {
                let (own, others) = (&held[book], held[other].clone());
                let is_exact =
                    own.is_disjoint(&others) || own.is_subset(&others) || others.is_subset(own);
                let line = format!("book merge {other} {book} --out {book}");
                if is_exact {
                    sandbox.run(&line).success();
                    held[book].extend(others);
                    merges += 1;
                } else {
                    sandbox.fails(&line, 1, "nothing was written");
                    refusals += 1;
                }
            }
            write("all", &held[book]);
            let whole = format!("whole-{step}");
            sandbox
                .run(&format!("book build --out {whole} --from all"))
                .success();
            let counts =
                |name: &str| all_counts(&Book::open(sandbox.path(name)).unwrap(), &Game::new());
            assert_eq!(
                counts(&book.to_string()),
                counts(&whole),
                "seed {seed}, step {step}"
            );
        }
    }
    assert!(merges > 5 && refusals > 5, "{merges} {refusals}");
}
