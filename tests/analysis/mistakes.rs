//! `analyze --mistakes`, and reading its file back.

use reversi::{Game, Position, Symmetry};
use serde_json::{Value, json};

use crate::analyze;
use crate::common::sandbox::Sandbox;
use crate::common::{json_lines, run};

const SAMPLE: &str = include_str!("samples/mistakes-1.jsonl");

fn game_of(moves: &str) -> Game {
    let mut game = Game::new();
    let squares = (0..moves.len()).step_by(2).map(|at| &moves[at..at + 2]);
    game.play_all(squares.map(|mv| mv.parse().unwrap()))
        .unwrap();
    game
}

/// The reply to `mistakes` for a file, and the mistakes that it lists.
fn read_back(file: &[u8]) -> (String, Vec<Value>) {
    let commands = format!("upload {}\nmistakes", data_encoding::BASE64.encode(file));
    let replies = run(&[], commands).success();
    let listed = replies.lines().filter(|line| line.starts_with("info"));
    let listed =
        listed.map(|line| serde_json::from_str(line.splitn(4, ' ').last().unwrap()).unwrap());
    (replies.lines().last().unwrap().into(), listed.collect())
}

#[test]
fn a_mistake_in_three_orientations_and_two_move_orders_is_one_row() {
    let (line, transposed) = (game_of("f5f6e6f4g6g7"), game_of("e6f6f5f4g6g7"));
    assert_eq!(line.position(), transposed.position());
    let games = [
        line.clone(),
        transposed.transformed(Symmetry::HalfTurn),
        line.transformed(Symmetry::MirrorDiagonal),
    ];
    let as_white = games.map(|it| json!({"black": "Bo", "white": "Ann", "moves": it.transcript()}));
    let by_another = json!({"black": "Ann", "white": "Bo", "moves": line.transcript()});
    let imposed = json!({"white": "Ann", "moves": line.transcript(), "opening": 6});
    let file: String = (as_white.iter().chain([&by_another, &imposed]))
        .map(|it| format!("{it}\n"))
        .collect();
    let flags = ["--level", "4", "--player", "ann", "--mistakes", "--json"];
    let printed = analyze(&flags, &file).success();
    let rows = json_lines(&printed);

    let before = &line.transcript()[..10];
    let fields = ["position", "moves", "played", "count"].map(|field| &rows[0][field]);
    let position = game_of(before).position().to_string();
    assert_eq!(json!(fields), json!([position, before, "g7", 3]));
    assert_eq!(rows[0]["games"][2]["game"], 3);
    let reviews = crate::objects("4", &file);
    let loss = |it: &Value| it["loss"].as_f64().unwrap();
    let total: f64 = reviews[..3].iter().map(|it| loss(&it["moves"][5])).sum();
    assert!((loss(&rows[0]) - total).abs() < 0.01);
    assert_eq!(rows[0]["best"], reviews[0]["moves"][5]["best"]);
    assert!(rows.is_sorted_by(|a, b| loss(a) >= loss(b)));

    let text = analyze(&flags[..5], &file).success();
    assert!(
        text.contains("3  white  g7") && !text.contains("Bo"),
        "{text}"
    );
    assert_eq!(read_back(printed.as_bytes()).1.len(), rows.len());
}

#[test]
fn the_list_has_every_blunder_of_the_full_review_and_no_good_move() {
    let sandbox = Sandbox::new();
    sandbox.json("match medium easy --games 6 --seed 2 --out m");
    let analyze = |flags| {
        let line = format!("analyze m --level 2 --player medium --json {flags}");
        json_lines(&sandbox.run(&line).success())
    };
    let rows = analyze("--mistakes --threads 3");
    let mut blunders = 0;
    for game in analyze("") {
        for review in game["moves"].as_array().unwrap() {
            if game[review["color"].as_str().unwrap()] == "medium" && review["mark"] == "??" {
                let has_game = |it: &Value| it["game"] == game["game"];
                let is_it = |row: &Value| {
                    row["played"] == review["move"]
                        && row["games"].as_array().unwrap().iter().any(has_game)
                };
                assert!(rows.iter().any(is_it), "{review}");
                blunders += 1;
            }
        }
    }
    assert!(blunders > 3);
    for row in &rows {
        assert!(row["loss"].as_f64().unwrap() >= 2.0, "{row}");
        let position: Position = row["position"].as_str().unwrap().parse().unwrap();
        assert!(
            position
                .play(row["best"].as_str().unwrap().parse().unwrap())
                .is_ok()
        );
    }
    sandbox.fails("analyze m --mistakes", 2, "--player");
    sandbox.fails(
        "analyze m --mistakes --player easy --level hard",
        2,
        "counts discs",
    );
    sandbox.fails(
        "analyze m --mistakes --player nobody",
        1,
        "no game is among",
    );
}

#[test]
fn a_small_loss_that_the_deeper_search_refutes_is_not_listed() {
    let game = json!({"white": "Ann", "moves": "f5f6e6f4g6g7g5e7f7h4", "opening": 9}).to_string();
    let loss = &crate::objects("10", &game)[0]["moves"][9]["loss"];
    assert!((2.01..4.0).contains(&loss.as_f64().unwrap()), "{loss}");
    let listed = analyze(&["--player", "Ann", "--mistakes", "--json"], &game);
    assert_eq!(listed.success(), "");
}

#[test]
fn a_file_of_version_1_is_read_as_editors_and_shells_save_it() {
    let rows = json_lines(SAMPLE);
    let utf16 = ["\u{feff}", SAMPLE].concat();
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let array = serde_json::to_vec_pretty(&rows).unwrap();
    let retyped = SAMPLE.replace(r#""count":3"#, r#""count":3.0"#);
    for file in [
        SAMPLE.into(),
        SAMPLE.replace('\n', "\r\n\r\n").into(),
        utf16,
        array,
        retyped.into(),
    ] {
        let (reply, listed) = read_back(&file);
        assert_eq!(reply, format!("ok positions={}", rows.len()));
        for (mut row, listed) in rows.iter().cloned().zip(listed) {
            row.as_object_mut().unwrap().remove("games");
            assert_eq!(listed, row);
        }
    }
    assert_eq!(read_back(SAMPLE.repeat(2).as_bytes()).1[0]["count"], 6);
}

#[test]
fn a_bad_line_is_named_and_nothing_is_listed() {
    for (field, value, cause) in [
        ("version", json!(2), "version 2"),
        ("best", json!("a1"), "a1 turns no disc"),
        ("moves", json!("f5"), "do not lead to"),
        ("loss", json!(-1), "`loss`"),
        ("count", json!("many"), "many"),
    ] {
        let mut rows = json_lines(SAMPLE);
        rows[1][field] = value;
        let (reply, listed) = read_back(json!(rows).to_string().as_bytes());
        assert!(reply.starts_with("error syntax mistake 2: "), "{reply}");
        assert!(reply.contains(cause) && listed.is_empty(), "{reply}");
    }
    assert!(read_back(&SAMPLE.as_bytes()[..90]).0.contains("line 1"));
}
