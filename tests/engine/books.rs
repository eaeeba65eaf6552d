//! `reversi book`, and the books that it makes in use.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::common::{BINARY, Outcome, PASS, json_lines, run};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/samples");
pub const GAMES: &str = r#"{"black": "Ann Lee", "date": "2001", "moves": "f5d6c3d3c4f4", "margin": 8, "termination": "resign"}
{"white": "Lee, Ann", "date": "2010-05-01", "moves": "f5d6c4d3c3f4", "margin": -2, "termination": "resign"}
{"black": "Bo", "date": "2020", "moves": "c4e3f6e6f5c5", "margin": 0, "termination": "adjudicated"}
"#;

struct Shelf(tempfile::TempDir);

impl Shelf {
    fn new() -> Self {
        let shelf = Self(tempfile::tempdir().unwrap());
        fs::write(shelf.path("games"), GAMES).unwrap();
        shelf
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    /// A word that starts with `@` is a file here, and a tilde stands for a space.
    fn run(&self, line: &str, input: &str) -> Outcome {
        let word = |word: &str| {
            word.strip_prefix('@')
                .map_or_else(|| word.replace('~', " "), |name| self.path(name))
        };
        let words: Vec<_> = line.split_whitespace().map(word).collect();
        run(&words.iter().map(String::as_str).collect::<Vec<_>>(), input)
    }

    #[track_caller]
    fn book(&self, line: &str) -> String {
        self.run(&format!("book {line}"), "").success()
    }

    #[track_caller]
    fn show(&self, line: &str) -> Value {
        json_lines(&self.book(&format!("show {line} --json"))).remove(0)
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }
}

fn counts(shown: &Value) -> Value {
    let first = &shown["moves"][0];
    json!([first["move"], first["games"], first["wins"], first["draws"]])
}

#[test]
fn transpositions_and_mirror_images_are_one_position_and_no_game_counts_twice() {
    let shelf = Shelf::new();
    for plies in [3, 30, 30] {
        shelf.book(&format!("build --out @b --from @games --plies {plies}"));
    }
    let tiger = shelf.show("@b f5d6c3d3c4");
    assert_eq!(
        (counts(&tiger), &tiger["opening"]),
        (json!(["f4", 3, 1, 1]), &json!("Tiger"))
    );
    assert_eq!(tiger["moves"][0]["score"], Value::Null);
    assert_eq!(counts(&shelf.show("@b c4e3f5e6f6")), json!(["c5", 3, 1, 1]));
    assert_eq!(counts(&shelf.show("@b f5d6")), json!(["c3", 2, 1, 1]));
    assert_eq!(counts(&shelf.show("@b")), json!(["d3", 3, 1, 1]));
}

#[test]
fn a_player_or_years_pick_games_and_books_of_other_games_add_up() {
    let shelf = Shelf::new();
    shelf.book("build --out @ann --from @games --player ann~lee");
    shelf.book("build --out @late --from @games --years 2011-");
    assert_eq!(
        [
            &shelf.show("@ann")["moves"][0]["games"],
            &shelf.show("@late")["moves"][0]["games"]
        ],
        [2, 1]
    );
    shelf.book("build --out @all --from @games");
    shelf.book("merge @ann @late --out @both");
    assert_eq!(shelf.bytes("both"), shelf.bytes("all"));
    shelf.book("merge @both @ann --out @both");
    assert_eq!(shelf.bytes("both"), shelf.bytes("all"));
    assert_eq!(
        shelf
            .run("book build --out @none --from @games --player Lea", "")
            .code,
        Some(1)
    );
}

#[test]
fn a_search_gives_the_same_book_on_any_threads_and_its_scores_are_backed_up() {
    let shelf = Shelf::new();
    shelf.book("build --out @one --level 3 --positions 60 --threads 1");
    for _ in 0..2 {
        assert!(
            shelf
                .book("build --out @two --level 3 --positions 60 --threads 3")
                .starts_with("Positions: 60,")
        );
    }
    assert_eq!(shelf.bytes("one"), shelf.bytes("two"));
    assert!(
        shelf
            .book("build --out @two --level 3 --positions 70")
            .starts_with("Positions: 70,")
    );
    let best = |moves: &str| {
        shelf.show(&format!("@two {moves}"))["moves"][0]["score"]
            .as_f64()
            .unwrap()
    };
    assert_eq!(best(""), -best("f5"));
}

#[test]
fn a_forced_line_is_followed_before_an_open_one_branches() {
    let shelf = Shelf::new();
    let text = "reversi book 1\n- f5:0\nf5 d6:0 f6:0\nf5f6 e6:0 c4:0 d3:0\n\
                f5d6 c3:0\nf5d6c3 d3:0\nf5d6c3d3 c4:0 c5:-160\n";
    fs::write(shelf.path("b"), text).unwrap();
    shelf.book("build --out @b --level 1 --positions 7");
    let is_known = |moves: &str| shelf.show(&format!("@b {moves}"))["moves"] != json!([]);
    assert!(is_known("f5d6c3d3c4") && !is_known("f5f6e6"));
}

#[test]
fn lines_run_through_passes_also_in_edaxs_format() {
    let shelf = Shelf::new();
    fs::write(shelf.path("pass"), format!("{PASS}e3")).unwrap();
    shelf.book("build --out @b --from @pass --level 2");
    shelf.book("convert @b --to edax --out @edax");
    shelf.book("convert @edax --to reversi --out @back");
    shelf.book("convert @back --to edax --out @again");
    assert_eq!(shelf.bytes("edax"), shelf.bytes("again"));
    for book in ["b", "edax", "back"] {
        let best = |moves: &str| shelf.show(&format!("@{book} {PASS} {moves}"))["moves"][0].clone();
        assert_eq!(best("")["move"], "pass");
        assert_eq!(
            best("")["score"].as_f64(),
            best("pass")["score"].as_f64().map(|score| -score)
        );
    }
    assert!(
        shelf
            .run("book learn @edax @games", "")
            .stderr
            .contains("book convert")
    );
}

#[test]
fn a_game_without_a_result_is_no_loss_and_changes_nothing_else() {
    let shelf = Shelf::new();
    let open_games = "f5d6c3d3c4f4\n\nf5d6c3d3c4b3\n";
    fs::write(shelf.path("open"), open_games).unwrap();
    shelf.book("build --out @b --from @games @open --level 2");
    shelf.book("build --out @part --from @open");
    shelf.book("merge @b @part --out @merged");
    for book in ["b", "merged"] {
        let first = &shelf.show(&format!("@{book}"))["moves"][0];
        assert_eq!(
            [&first["games"], &first["results"], &first["wins"]],
            [5, 3, 1]
        );
        let text = shelf.book(&format!("show @{book}"));
        assert!(text.contains("5   33.3%   33.3%"), "{text}");
    }
    let unfinished = &shelf.show("@part")["moves"][0];
    assert_eq!(unfinished["wins"], Value::Null);
    shelf.book("convert @b --to edax --out @edax");
    assert_eq!(
        shelf.show("@edax")["positions"],
        shelf.show("@b")["positions"]
    );
}

#[test]
fn a_book_of_each_version_opens() {
    let shelf = Shelf::new();
    for (sample, moves, expected) in [
        (
            "training-1/book.txt",
            "d3c3",
            json!({"move": "f5", "score": 3.5625, "games": null, "results": null, "wins": null, "draws": null}),
        ),
        (
            "book-4.bin",
            "f5",
            json!({"move": "d6", "score": null, "games": 2, "results": 1, "wins": 0, "draws": 0}),
        ),
        (
            "book-3.bin",
            "f5d6c3d3c4",
            json!({"move": "f4", "score": null, "games": 3, "results": 3, "wins": 1, "draws": 1}),
        ),
        (
            "book-2.bin",
            "f5d6c3d3c4",
            json!({"move": "f4", "score": null, "games": 3, "results": 3, "wins": 1, "draws": 1}),
        ),
    ] {
        fs::copy(Path::new(SAMPLES).join(sample), shelf.path("b")).unwrap();
        assert_eq!(shelf.show(&format!("@b {moves}"))["moves"][0], expected);
    }
    assert!(
        shelf
            .book("build --out @b --from @games")
            .ends_with("of which 0 are new.\n")
    );
}

#[test]
fn a_cut_damaged_or_foreign_file_is_refused_by_name_and_place() {
    let shelf = Shelf::new();
    shelf.book("build --out @ours --level 1 --positions 100");
    shelf.book("convert @ours --to edax --out @edax");
    let (ours, edax) = (shelf.bytes("ours"), shelf.bytes("edax"));
    let changed =
        |bytes: &[u8], at: usize| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat();
    let mut bad = vec![
        GAMES.into(),
        Vec::new(),
        [&edax[..81], &[61], &edax[82..]].concat(),
        changed(&edax, 38),
        [&edax[..], b"x"].concat(),
    ];
    bad.extend(
        (1..ours.len())
            .step_by(397)
            .flat_map(|at| [ours[..at].to_vec(), changed(&ours, at)]),
    );
    bad.extend((9..edax.len()).step_by(397).map(|at| edax[..at].to_vec()));
    for bytes in bad {
        let error = reversi::Book::from_bytes("bad", &bytes)
            .unwrap_err()
            .to_string();
        assert!(error.starts_with("bad, byte "), "{error}");
    }
    fs::write(shelf.path("bad"), changed(&ours, 5000)).unwrap();
    for line in [
        "book show @bad",
        "--book-file @bad",
        "book learn @bad @games",
    ] {
        let outcome = shelf.run(line, "");
        assert!(
            outcome.code == Some(1) && outcome.stderr.contains("bad, byte 4132: "),
            "{outcome:?}"
        );
    }
}

#[test]
fn damage_in_a_book_that_stays_on_disk_is_an_error_for_whoever_needs_that_part() {
    const HEADER: usize = 32;
    let shelf = Shelf::new();
    shelf
        .run(
            "match random random --games 11000 --seed 1 --out @match",
            "",
        )
        .success();
    shelf.book("build --out @b --from @match --plies 60");
    let mut bytes = shelf.bytes("b");
    bytes[HEADER..].fill(0);
    fs::write(shelf.path("b"), bytes).unwrap();
    let replies = shelf.run("--book-file @b", "book\ngo\n").success();
    assert_eq!(replies.matches("b, byte ").count(), 2, "{replies}");
    for line in ["book show @b", "analyze @games --level 1 --book-file @b"] {
        let outcome = shelf.run(line, "");
        assert!(
            outcome.code == Some(1) && outcome.stderr.contains("b, byte "),
            "{outcome:?}"
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs ulimit")]
fn a_full_disk_leaves_the_old_book_whole() {
    let shelf = Shelf::new();
    shelf.book("build --out @b --level 1 --positions 10");
    let before = shelf.bytes("b");
    let script = "ulimit -f 4; exec \"$0\" book build --out \"$1\" --level 1 --positions 200";
    let output = std::process::Command::new("sh")
        .args(["-c", script, BINARY, &shelf.path("b")])
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("cannot write"),
        "{output:?}"
    );
    assert_eq!(shelf.bytes("b"), before);
}

#[test]
fn a_trained_level_gives_nothing_away_for_variety_after_the_book() {
    let shelf = Shelf::new();
    fs::write(shelf.path("b"), "reversi book 1\nf5 d6:0\n").unwrap();
    let games = format!("newgame\nplay f5\n{}board\n", "go\n".repeat(12)).repeat(12);
    let line = "--level 3 --threads 1 --seed 1 --book-file @b --book-variety 1";
    let replies = shelf.run(line, &games).success();
    let boards: Vec<_> = replies
        .lines()
        .filter(|it| it.starts_with("ok board="))
        .collect();
    assert_eq!(boards, [boards[0]; 12]);
}

#[test]
fn any_level_plays_from_a_book_that_it_is_given_within_the_variety() {
    let shelf = Shelf::new();
    fs::write(
        shelf.path("b"),
        "reversi book 1\r\nf5 d6:16 f6:8 f4:-40\r\n",
    )
    .unwrap();
    for (variety, expected) in [
        ("0", &["d6"][..]),
        ("1", &["d6", "f6"]),
        ("4", &["d6", "f4", "f6"]),
    ] {
        let line = format!("--level easy --seed 1 --book-file @b --book-variety {variety}");
        let replies = shelf
            .run(&line, &"setboard start moves f5\ngo\n".repeat(40))
            .success();
        let mut moves: Vec<_> = replies
            .lines()
            .filter(|it| it.contains("book=true"))
            .map(|it| &it[8..10])
            .collect();
        assert_eq!(moves.len(), 40);
        moves.sort_unstable();
        moves.dedup();
        assert_eq!(moves, expected);
    }
}

#[test]
fn a_match_knows_its_book_by_the_contents_and_can_be_learnt_from() {
    let shelf = Shelf::new();
    shelf.book("build --out @b --from @games");
    let line = "match 1 random --games 4 --seed 1 --out @match --book-file @b";
    shelf.run(line, "").success();
    assert!(
        shelf
            .book("learn @b @match --level 2 --plies 8")
            .ends_with("Games: 7, of which 4 are new.\n")
    );
    assert!(shelf.show("@b f5d6c3d3c4")["moves"][0]["score"].is_number());
    assert!(shelf.run(line, "").stderr.contains("player 1's book_file"));
}

#[test]
fn nboard_learns_into_the_users_book_and_shows_it() {
    let shelf = Shelf::new();
    shelf.book("build --out @b --level 1 --positions 1");
    let replies = shelf
        .run(
            "--book-file @b",
            "nboard 2\nhint 1\nmove F5\nmove F4\nlearn\n",
        )
        .success();
    assert!(
        replies.contains("\nbook D3 ") && replies.ends_with("learned\n"),
        "{replies}"
    );
    let shown = shelf.show("@b f5");
    let learnt = shown["moves"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["move"] == "f4")
        .unwrap();
    assert!(learnt["games"] == 1 && learnt["score"].is_number());
}

#[test]
fn a_review_marks_book_moves_and_charges_only_for_unsound_ones() {
    let shelf = Shelf::new();
    let review = |book: &str| {
        fs::write(shelf.path("b"), format!("reversi book 1\n{book}")).unwrap();
        json_lines(
            &shelf
                .run("analyze - --json --level 6 --book-file @b", "f5f4")
                .success(),
        )
        .remove(0)
    };
    let (sound, unsound) = (review("f5 f4:0 d6:8"), review("f5 f4:0 d6:40"));
    assert_eq!(
        [
            &sound["moves"][0]["book"],
            &sound["moves"][1]["book"],
            &unsound["moves"][1]["book"]
        ],
        [false, true, true]
    );
    assert!(sound["moves"][1]["loss"] == 0 && unsound["moves"][1]["loss"].as_f64() > Some(1.0));
    assert_eq!(sound["opening"], "Parallel");
}

#[test]
fn openings_are_even_and_distinct_and_a_match_takes_them() {
    let shelf = Shelf::new();
    shelf.book("build --out @b --level 2 --positions 300");
    for source in ["", "@b"] {
        shelf.book(&format!(
            "openings {source} --count 12 --plies 6 --level 2 --balance 3 --out @list --force"
        ));
        let positions = reversi::Reader::open(shelf.path("list"))
            .unwrap()
            .map(|it| it.unwrap().game.position().canonical().0);
        assert_eq!(
            positions.collect::<std::collections::HashSet<_>>().len(),
            12
        );
        shelf
            .run("match 1 1 --games 4 --openings @list", "")
            .success();
    }
    shelf.book("openings --count 12 --level 2 --balance 1 --out @list --force");
    for game in json_lines(
        &shelf
            .run("analyze @list --json --level 2 --no-book", "")
            .success(),
    ) {
        assert!(game["next"]["best_score"].as_f64().unwrap().abs() <= 1.0);
    }
    assert!(
        shelf
            .run("match 1 1 --openings xot", "")
            .stderr
            .contains("XOT is a list")
    );
}
