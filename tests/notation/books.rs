//! What a book takes from a file of games.

use serde_json::{Value, json};

use crate::common::sandbox::Sandbox;
use crate::{fields, rewritten};

fn replies(sandbox: &Sandbox, moves: &str) -> Vec<String> {
    let shown = sandbox.json(&format!("book show b {moves}"));
    let row = |it: &Value| fields(it, "move games wins draws");
    shown["moves"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_repertoire_makes_a_book_with_no_results() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "lines",
        "[Event \"?\"]\n1. f5 d6 (1... f6 2. e6 f4) 2. c3 *",
    );
    for _ in 0..2 {
        sandbox.json("book build --out b --from lines");
        assert_eq!(
            replies(&sandbox, "f5"),
            ["d6 1 null null", "f6 null null null"]
        );
    }
    assert!(!sandbox.run("book show b f5").success().contains('%'));
    let book = sandbox.path("b");
    let flags = ["--level", "easy", "--book-file", book.to_str().unwrap()];
    let played = crate::common::run(&flags, "play f5\nbook\nplay f6\ngo\ngo\n").success();
    assert!(
        played.contains("info move=d6 games=1\ninfo move=f6\n"),
        "{played}"
    );
    assert_eq!(played.matches("book=true").count(), 2, "{played}");

    sandbox.write("game", "[Result \"0-1\"]\n1. f5 d6 (1... f4) 0-1");
    sandbox.json("book build --out b --from game");
    assert_eq!(replies(&sandbox, "f5")[0], "d6 2 1 0");
}

#[test]
fn a_game_is_counted_once_however_its_date_is_spelled() {
    for date in ["2023.05.07", "2023-05-07", "2023.??.??"] {
        let (sandbox, game) = (Sandbox::new(), json!({"moves": "f5d6", "date": date}));
        for format in ["jsonl", "sgf", "pgn"] {
            sandbox.write("game", rewritten(&game.to_string(), format));
            assert_eq!(sandbox.json("book build --out b --from game")["games"], 1);
        }
    }
}

#[test]
fn a_book_is_replaced_while_it_is_open_and_at_a_long_path() {
    let (sandbox, folder) = (Sandbox::new(), "folder/".repeat(40));
    let command = format!("book build --out {folder}b --from {folder}game");
    sandbox.write(&format!("{folder}game"), "f5d6");
    sandbox.json(&command);
    let _open = std::fs::File::open(sandbox.path(&format!("{folder}b"))).unwrap();
    sandbox.write(&format!("{folder}game"), "f5f6");
    assert_eq!(sandbox.json(&command)["games"], 2);
}
