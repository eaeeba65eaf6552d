//! Text that is not in UTF-8.

use encoding_rs::{EUC_JP, Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use crate::common::run;
use crate::{converted, fields};

fn encoded(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

/// The one game in a file, whose encoding is named in the only warning.
#[track_caller]
fn detected(text: &str, encoding: &'static Encoding) -> serde_json::Value {
    let (mut games, warnings) = converted(encoded(text, encoding));
    assert!(
        warnings.contains(encoding.name()) && warnings.lines().count() == 1,
        "{text}: {warnings}"
    );
    games.remove(0)
}

#[test]
fn names_are_detected_in_japanese_and_western_encodings() {
    let japanese = ["たかなし", "タカナシ", "高梨悠介さん"];
    let western = [
        "Zoë",
        "Müller",
        "François",
        "Éric",
        "Åke Öberg",
        "Gonçalves",
        "Größe",
    ];
    for (encoding, names) in [(SHIFT_JIS, &japanese[..]), (WINDOWS_1252, &western)] {
        for name in names {
            let game = detected(&format!("[Black \"{name}\"]\n1. f5 *"), encoding);
            assert_eq!(game["black"], *name, "{encoding:?}");
        }
    }
}

#[test]
fn a_backslash_inside_a_character_escapes_nothing() {
    let game = detected("(;GM[2]CA[Shift_JIS];B[fe];W[df]C[可能];B[cc])", SHIFT_JIS);
    assert_eq!(
        fields(&game, "moves notes"),
        r#"f5d6c3 [{"comment":"可能"},{}]"#
    );
}

#[test]
fn text_too_short_to_detect_gets_the_line_that_names_the_guess() {
    let file = encoded("[Black \"高梨\"]\n1. f5 *", SHIFT_JIS);
    assert!(
        converted(&file)
            .1
            .contains("name its encoding with --encoding")
    );
    let named = run(&["convert", "-", "--encoding", "shift_jis"], file);
    assert!(named.success().contains("高梨"));
}

#[test]
fn the_encoding_that_sgf_declares_is_used() {
    let mut joined = Vec::new();
    let games = [
        ("EUC-JP", EUC_JP, "高梨"),
        ("GB2312", GBK, "陆毛"),
        ("Shift_JIS", SHIFT_JIS, "健"),
    ];
    for (label, encoding, name) in games {
        for text in [
            format!("(;GM[2]CA[{label}]PB[{name}];B[fe])\n"),
            format!("(;GM[2]\nCA[{label}]\nPB[{name}]\n;B[fe])\n"),
        ] {
            assert_eq!(detected(&text, encoding)["black"], name, "{text}");
            joined.extend(encoded(&text, encoding));
        }
    }
    let (read, _) = converted(joined);
    let names: Vec<_> = read.iter().step_by(2).map(|game| &game["black"]).collect();
    assert_eq!(names, games.map(|(.., name)| name));
    let late = "(;GM[2]PB[高梨]\nCA[EUC-JP];B[fe])";
    assert_eq!(detected(late, EUC_JP)["black"], "高梨");
}

#[test]
fn full_width_moves_are_no_title() {
    for encoding in [SHIFT_JIS, EUC_JP] {
        let file = encoded("ｆ５ｄ６\nf5f6", encoding);
        let outcome = run(&["convert", "-", "--encoding", encoding.name()], file);
        let games = crate::common::json_lines(&outcome.success());
        assert_eq!(
            games.iter().map(|game| &game["moves"]).collect::<Vec<_>>(),
            ["f5d6", "f5f6"]
        );
    }
}

#[test]
fn the_encoding_can_be_named() {
    let file = encoded("[Black \"Иван\"]\n1. f5 *", WINDOWS_1251);
    assert!(
        run(&["convert", "-", "--encoding", "cp1251"], &file)
            .success()
            .contains("Иван")
    );
    assert_eq!(
        run(&["convert", "-", "--encoding", "runes"], "").code,
        Some(2)
    );
    assert!(
        run(&["convert", "-", "--encoding", "utf-8"], &file)
            .stderr
            .contains("cannot be decoded")
    );
}

#[test]
fn one_encoding_holds_for_the_whole_file() {
    let file = [
        &b"[Black \"Zo\xc3\xab\"]\n1. f5 *\n"[..],
        b"[Black \"Zo\xeb\"]\n1. f5 *",
    ]
    .concat();
    let (games, warnings) = converted(file);
    assert_eq!(
        [&games[0]["black"], &games[1]["black"]],
        ["Zoë", "Zo\u{fffd}"]
    );
    assert!(
        warnings.contains("line 3") && warnings.contains("cannot be decoded"),
        "{warnings}"
    );
}
