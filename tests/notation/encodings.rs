//! Text that is not in UTF-8.

use encoding_rs::{EUC_JP, Encoding, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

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
    let japanese = [
        "高梨",
        "末國 誠",
        "たかなし",
        "タカナシ",
        "村上健",
        "栗田誠矢",
        "為則英司",
    ];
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
    for declaration in ["CA[Shift_JIS]", ""] {
        let text = format!("(;GM[2]{declaration};B[fe];W[df]C[可能];B[cc])");
        let game = detected(&text, SHIFT_JIS);
        assert_eq!(
            fields(&game, "moves notes"),
            r#"f5d6c3 [{"comment":"可能"},{}]"#
        );
    }
}

#[test]
fn full_width_moves_are_no_title() {
    for encoding in [SHIFT_JIS, EUC_JP] {
        let (games, _) = converted(encoded("ｆ５ｄ６\nf5f6", encoding));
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
