//! A book keeps its deepest scores, and takes other programs' books as they write them.

use serde_json::Value;

use crate::common::PASS;
use crate::common::sandbox::Sandbox;

fn moves(sandbox: &Sandbox, book_and_line: &str) -> Vec<Value> {
    sandbox.json(&format!("book show {book_and_line}"))["moves"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn a_merge_keeps_the_deep_scores_and_the_deep_best_moves() {
    let sandbox = Sandbox::new();
    sandbox
        .run("book build --out deep --level 10 --positions 20")
        .success();
    sandbox
        .run("book build --out wide --level 1 --positions 1000")
        .success();
    sandbox.run("book merge wide deep --out both").success();
    let (mut lines, mut compared) = (vec![String::new()], 0);
    while let Some(line) = lines.pop() {
        let (deep, both) = (
            moves(&sandbox, &format!("deep {line}")),
            moves(&sandbox, &format!("both {line}")),
        );
        assert_eq!(both[..deep.len()], deep, "after {line}");
        compared += usize::from(!deep.is_empty());
        let replies = deep.iter().take(if line.is_empty() { 1 } else { 3 });
        lines.extend(replies.map(|it| format!("{line}{}", it["move"].as_str().unwrap())));
    }
    assert!(compared >= 20, "{compared}");
}

#[test]
fn a_higher_level_scores_the_positions_again_and_a_lower_one_does_not() {
    let sandbox = Sandbox::new();
    let build = |book, level| {
        let report = sandbox.json(&format!(
            "book build --out {book} --level {level} --positions 1"
        ));
        assert_eq!(report["positions"], 1);
        moves(&sandbox, book)
    };
    let (shallow, deep) = (build("b", 1), build("deep", 8));
    assert_ne!(shallow, deep);
    assert_eq!([build("b", 8), build("b", 2)], [deep.clone(), deep]);
}

/// Calls `change` with each position of a book in Edax's format.
fn with_each_position(mut book: Vec<u8>, change: impl Fn(&mut [u8])) -> Vec<u8> {
    let mut start = 42;
    while start < book.len() {
        let end = start + 42 + 2 * usize::from(book[start + 38]);
        change(&mut book[start..end]);
        start = end;
    }
    book
}

#[test]
fn egaroucids_unknown_level_and_its_passes_are_read() {
    let sandbox = Sandbox::new();
    sandbox.write("game", format!("{PASS}e3"));
    sandbox
        .run("book build --out ours --from game --level 2")
        .success();
    sandbox
        .run("book convert ours --to edax --out edax")
        .success();
    let as_egaroucid = with_each_position(sandbox.bytes("edax"), |position| {
        position[39] = 255;
        if position[41] == 64 {
            let score = -(position[40] as i8);
            position[40] = score as u8;
            position[32..34].copy_from_slice(&i16::from(score).to_le_bytes());
        }
    });
    sandbox.write("egaroucid", as_egaroucid);
    sandbox.run("book convert egaroucid --out copy").success();
    sandbox
        .run("book build --out copy --level 1 --from game")
        .success();
    let pass = moves(&sandbox, &format!("edax {PASS}"))[0]["score"].clone();
    assert_ne!(pass, 0.0);
    for book in ["egaroucid", "copy"] {
        assert_eq!(
            moves(&sandbox, &format!("{book} {PASS}"))[0]["score"],
            pass,
            "{book}"
        );
    }
}

#[test]
fn egaroucids_own_format_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("book.egbk3", b"DICUORAGE\x03\0\0\0\0");
    sandbox.fails(
        "book show book.egbk3",
        1,
        "Have Egaroucid export it in Edax's format",
    );
}
