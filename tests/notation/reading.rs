//! Good files, however they were saved.

use reversi::{Format, Position, Termination};

use crate::common::{END, PASS, WIPE, json_lines, run};
use crate::{GGF, GOGUI, JSONL_V1, OBF, PGN, SAMPLES, SGF, TEXT, read, records};

#[test]
fn every_format_gives_the_same_two_games() {
    for (sample, names, second_result) in [
        (TEXT, ["", ""], (None, Termination::Unfinished)),
        (GGF, ["Zoë", r"back\"], (Some(-12), Termination::Resign)),
        (SGF, ["Zoë", "a ] b"], (Some(-64), Termination::Resign)),
        (
            PGN,
            ["Zoë", "the \"Rook\""],
            (Some(-12), Termination::Unfinished),
        ),
    ] {
        let [first, second] = &records(sample)[..] else {
            panic!("{sample}");
        };
        assert_eq!(first.game.transcript(), WIPE);
        assert_eq!(
            (first.margin, first.termination),
            (Some(64), Termination::Normal)
        );
        assert_eq!([&first.black, &first.white], names);
        assert_eq!(second.game.transcript(), format!("{PASS}e3"));
        assert_eq!((second.margin, second.termination), second_result);
    }
}

#[test]
fn positions_keep_their_scores_and_may_take_eight_lines() {
    let written: Vec<_> = records(OBF)
        .iter()
        .map(|r| r.to_text(Format::Text))
        .collect();
    assert_eq!(
        written,
        [format!("{END}; A1:+2; A6:-16;\n"), format!("{END}\n")]
    );
    let start = Position::START.board();
    let rows: String = (0..8)
        .map(|row| format!("{}\n", &start[row * 8..][..8]))
        .collect();
    assert_eq!(records(rows + "X\n")[0].game.start(), Position::START);
}

#[test]
fn goguis_records_are_turned_the_right_way_up() {
    let saved = &records(GOGUI)[0];
    assert!(saved.game.transcript().starts_with("f5d6c7d7"));
    assert_eq!(saved.margin, Some(-34));
    let set_up = &records("(;SZ[8]AB[dd][ee]AW[de][ed];B[fd];W[dc])")[0];
    assert_eq!(set_up.game.start(), Position::START);
    assert_eq!(set_up.game.transcript(), "f5d6");
}

#[test]
fn a_game_that_quarry_saved_ends_as_quarry_said() {
    let saved = &records(include_str!("samples/quarry.sgf"))[0];
    assert_eq!((&*saved.white, saved.game.margin()), ("GRhino", Some(34)));
}

#[test]
fn edaxs_fen_is_read_and_written() {
    let tag = "[FEN \"8/8/8/3pP3/3Pp3/8/8/p7 w - - 0 1\"]";
    let record = &records(format!("{tag}\n*\n"))[0];
    let expected = format!("X{} O", &Position::START.board()[1..]);
    assert_eq!(record.game.start().to_string(), expected);
    assert!(record.to_text(Format::Pgn).contains(tag));
}

#[test]
fn version_1_of_games_jsonl_converts_to_itself() {
    assert_eq!(
        run(&["convert", "-", "--to", "jsonl"], JSONL_V1).success(),
        JSONL_V1
    );
}

#[test]
fn numbers_that_a_data_tool_has_respelled_are_read() {
    let respelled = JSONL_V1.replace(":64,", ":64.0,").replace(":1,", ":\"1\",");
    assert_eq!(
        records(format!("```json\n{respelled}```\n")),
        records(JSONL_V1)
    );
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    };
    // A comment over several lines keeps the blank ones, or has a space for each.
    let content = |bytes: Vec<u8>| {
        let shown = format!("{:?}", records(bytes));
        shown.replace(" \\t\\n\\n", "\\n").replace("  ", " ")
    };
    for sample in SAMPLES {
        let marked = format!("\u{feff}{sample}");
        let variants: [Vec<u8>; 11] = [
            sample.replace('\n', "\r\n").into(),
            sample.replace('\n', "\r").into(),
            // A blank line ends a plain list of moves.
            sample
                .replace('\n', if sample == TEXT { " \t\n" } else { " \t\n\n" })
                .into(),
            sample.trim_end().into(),
            format!("Club games, 2024 (round 1)\n==========\n\n{sample}").into(),
            format!("F5 openings played by Bob\n{sample}").into(),
            format!("{sample}\x1a").into(),
            sample.chars().map(|c| c as u8).collect(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            marked.into(),
        ];
        for (n, variant) in variants.into_iter().enumerate() {
            assert_eq!(
                content(variant),
                content(sample.into()),
                "variant {n} of {sample}"
            );
        }
    }
}

#[test]
fn letter_case_makes_no_difference_to_the_games() {
    let games = |text: &str| -> Vec<_> {
        let records = records(text).into_iter();
        records.map(|r| (r.game, r.margin, r.termination)).collect()
    };
    // JSON has no `NULL`.
    for sample in SAMPLES.into_iter().filter(|&sample| sample != JSONL_V1) {
        assert_eq!(games(&sample.to_lowercase()), games(sample), "{sample}");
        assert_eq!(games(&sample.to_uppercase()), games(sample), "{sample}");
    }
}

#[test]
fn joined_files_may_mix_formats() {
    let each: Vec<_> = SAMPLES.into_iter().flat_map(records).collect();
    assert_eq!(records(SAMPLES.join("\u{feff}")), each);
}

#[test]
fn a_numbered_list_of_games_is_not_one_game() {
    let games = records("1. f5d6c3\n2. f5f6e6\n3. e6f4\n");
    let moves: Vec<_> = games
        .iter()
        .map(|record| record.game.transcript())
        .collect();
    assert_eq!(moves, ["f5d6c3", "f5f6e6", "e6f4"]);
}

#[test]
fn a_collection_may_be_one_endless_line() {
    // Each padding puts another byte of a game at the end of the reader's buffer.
    let game = "1 (;GM[2];B[fe]) ";
    for padding in 0..game.len() {
        let line = " ".repeat(padding) + &game.repeat(4000);
        assert_eq!(records(line), vec![records(game).remove(0); 4000]);
    }
}

#[test]
fn a_record_knows_its_place() {
    let places = read(PGN)
        .into_iter()
        .map(|record| record.unwrap().place.to_string());
    assert_eq!(
        places.collect::<Vec<_>>(),
        ["f, line 1, game 1", "f, line 13, game 2"]
    );
}

#[test]
fn convert_numbers_the_games_of_several_files_through() {
    let file = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/notation/samples/games.sgf"
    );
    let games = json_lines(&run(&["convert", file, "-"], TEXT).success());
    let indexes: Vec<_> = games.iter().map(|game| game["index"].clone()).collect();
    assert_eq!(indexes, [0, 1, 2, 3]);
}
