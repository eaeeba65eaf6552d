//! WTHOR databases, made here byte by byte.

use std::fs;

use serde_json::json;

use crate::common::{PASS, WIPE, json_lines, run};
use crate::read;

/// A database of 2024 in which player 1 meets player 0: the moves, and Black's recorded discs.
pub fn database(games: &[(&str, u8)]) -> Vec<u8> {
    let mut bytes = vec![
        20,
        25,
        1,
        31,
        games.len() as u8,
        0,
        0,
        0,
        0,
        0,
        0xe8,
        7,
        8,
        0,
        22,
        0,
    ];
    for (moves, discs) in games {
        let end = bytes.len() + 68;
        bytes.extend([0, 0, 1, 0, 0, 0, *discs, *discs]);
        let code = |square: &[u8]| 10 * (square[1] - b'0') + square[0] - b'a' + 1;
        bytes.extend(moves.as_bytes().chunks(2).map(code));
        bytes.resize(end, 0);
    }
    bytes
}

fn names(names: &[&[u8]], width: usize) -> Vec<u8> {
    let mut bytes = vec![
        20,
        25,
        1,
        31,
        0,
        0,
        0,
        0,
        names.len() as u8,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
    ];
    for name in names {
        bytes.extend(name.iter().chain([0].iter().cycle()).take(width));
    }
    bytes
}

#[test]
fn names_come_from_the_files_beside_the_database() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("WTH_2024.wtb");
    let stopped = format!("{PASS}e3");
    fs::write(&path, database(&[(WIPE, 64), (&stopped, 20)])).unwrap();
    let convert = || json_lines(&run(&["convert", path.to_str().unwrap()], "").success());
    assert_eq!(convert()[0]["black"], "player 1");

    fs::write(
        folder.path().join("wthor.jou"),
        names(&[b"Ann", b"Zo\xeb"], 20),
    )
    .unwrap();
    fs::write(folder.path().join("WTH.TRN"), names(&[b"Open"], 26)).unwrap();
    let games = convert();
    assert_eq!(
        (&games[0]["margin"], &games[0]["termination"]),
        (&json!(64), &json!("normal"))
    );
    let expected = json!({
        "index": 1, "black": "Zoë", "white": "Ann", "moves": stopped, "margin": -24,
        "termination": "unfinished", "event": "Open", "date": "2024",
    });
    assert_eq!(games[1], expected);
}

#[test]
fn a_bad_game_spares_the_next() {
    let outcomes = read(database(&[("f5a1", 32), ("f5a9", 32), (WIPE, 64)]));
    let messages = outcomes
        .iter()
        .map(|outcome| outcome.clone().err().unwrap_or_default());
    let expected = [
        "f, game 1: move 2 (a1): a1 turns no disc for white",
        "f, game 2: move 2: \"91\" is not a square from 11 to 88",
        "",
    ];
    assert_eq!(messages.collect::<Vec<_>>(), expected);
}

#[test]
fn a_cut_or_foreign_database_is_named_for_what_it_is() {
    let whole = database(&[(WIPE, 64), (WIPE, 64)]);
    let changed = |at: usize, byte| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    for (bytes, games, cause) in [
        (whole[..10].to_vec(), 0, "header"),
        (whole[..84].to_vec(), 1, "after 1 of the 2 games"),
        (whole[..100].to_vec(), 1, "middle of game 2"),
        (changed(12, 10), 0, "board size"),
        (changed(13, 1), 0, "puzzles"),
        (names(&[b"Ann"], 20), 0, "holds names"),
    ] {
        let outcomes = read(bytes);
        assert_eq!(outcomes.len(), games + 1, "{cause}");
        assert!(
            outcomes[games].as_ref().unwrap_err().contains(cause),
            "{outcomes:?}"
        );
    }
}
