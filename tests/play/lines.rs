use crate::common::{BINARY, END, Outcome, PASS, WIPE, json_lines, run};
use crate::{assert_has, squares, table_game};

fn play(args: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    run(&[&["play"], args].concat(), input)
}

fn typed(moves: &str) -> String {
    squares(moves).map(|square| format!("{square}\n")).collect()
}

#[test]
fn any_pairing_of_the_table_players_opens_alike_and_ends_42_22() {
    let levels = ["minmax", "negamax", "alphabeta"];
    for black in levels {
        for white in levels {
            let out = play(&["--black", black, "--white", white], "").success();
            assert_has(&out, &["Black won 42-22", "Moves: e6f4f3f6f5d6"]);
        }
    }
}

#[test]
fn the_board_is_printed_and_the_computer_answers() {
    let out = play(&["--level", "minmax"], "e6\n").success();
    let after_the_reply = "\
  a b c d e f g h
1 . . . . . . . .
2 . . . . . . . .
3 . . * * * * * .
4 . . . O O O . .
5 . . . X X . . .
6 . . . . X . . .
7 . . . . . . . .
8 . . . . . . . .
Black (X) 3, White (O) 3
";
    assert_has(
        &out,
        &["You played e6.", "Minmax played f4.", after_the_reply],
    );
    assert!(!out.contains('\x1b'));
}

#[test]
fn q_and_exit_leave_at_once() {
    for word in ["q", "exit", "QUIT"] {
        let out = play(&[], format!("{word}\nd3\n")).success();
        assert!(!out.contains("played"), "{out}");
    }
}

#[test]
fn a_wrong_move_lists_the_legal_ones_and_changes_nothing() {
    let long = vec![b'x'; 1 << 20];
    let wrong: [&[u8]; 8] = [
        b"a1",
        b"d4",
        b"z9",
        b"pass",
        b"d3c3",
        b"\xff\xfe",
        b"\x1b[2J",
        &long,
    ];
    let input = [&wrong.join(&b'\n')[..], b"\nd3\n"].concat();
    let out = play(&["--two-players"], input).success();
    assert_eq!(
        out.matches("Legal moves: d3 c4 f5 e6\n").count(),
        wrong.len()
    );
    assert_has(
        &out,
        &[
            "a1 turns no disc",
            "d4 is already taken",
            "Black played d3.",
        ],
    );
    assert!(!out.contains('\x1b'));
}

#[test]
fn moves_are_read_as_people_type_them() {
    let out = play(&["--two-players"], "\u{feff}F5\r\n\r\n  d6 \r\nｃ３").success();
    assert_has(
        &out,
        &["Black played f5.", "White played d6.", "Black played c3."],
    );
    assert!(!out.contains("Not played"), "{out}");
}

#[test]
fn a_forced_pass_is_announced() {
    let out = play(&["--two-players"], typed(PASS) + "e3\n").success();
    assert_has(&out, &["Black had no move and passed.", "White played e3."]);
}

#[test]
fn a_wipe_out_wins_the_empty_squares() {
    let out = play(&["--black", "human", "--white", "human"], typed(WIPE)).success();
    assert_has(&out, &["Black won 13-0, a margin of 64.", WIPE]);
}

#[test]
fn naming_one_side_leaves_the_other_to_the_person_or_the_computer() {
    let title = |args: &[&str]| play(args, "").success();
    assert_has(
        &title(&["--white", "human"]),
        &["You against Hard", "White (O) to move"],
    );
    assert_has(
        &title(&["--black", "easy"]),
        &["You against Easy", "White (O) to move"],
    );
    assert_has(
        &title(&["--white", "easy"]),
        &["You against Easy", "Black (X) to move"],
    );
    assert_has(
        &title(&["--black", "easy", "-l", "random"]),
        &["Easy against Random", "Game over"],
    );
}

#[test]
fn the_same_seed_gives_the_same_game() {
    let game = |seed| {
        let args = [
            "--black", "easy", "--white", "easy", "--start", "empty", "--seed", seed,
        ];
        let out = play(&args, "").success();
        out.split_once('\n').unwrap().1.to_owned()
    };
    assert_eq!(game("5"), game("5"));
    assert_ne!(game("5"), game("6"));
}

#[test]
fn a_hint_does_not_come_from_the_opponents_level() {
    let out = play(&["--level", "random", "--start", END], "hint\n").success();
    assert_has(&out, &["Hint: a1 (+2 with perfect play)."]);
}

#[test]
fn a_game_starts_from_moves_or_a_pasted_board() {
    let out = play(&["--two-players", "--start", PASS], "a8\n").success();
    assert_has(
        &out,
        &["Black had no move and passed.", "Legal moves: e3 f6"],
    );
    let pasted = END.replace('-', ".").replace('X', "*");
    let out = play(&["--two-players", "--start", &pasted], "h8\n").success();
    assert_has(&out, &["Legal moves: a1 b1 a2 a6 a7 b7 b8\n"]);
}

#[test]
fn an_empty_board_is_filled_from_the_centre_and_exports_with_its_start() {
    let args = ["--two-players", "--start", "empty"];
    let out = play(&args, "c4\nd4\nd5\ne4\ne5\na1\n").success();
    assert_has(
        &out,
        &["Legal moves: d4 e4 d5 e5\n", "Legal moves: c6 d6 e6 f6\n"],
    );

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.ggf");
    let file = file.to_str().unwrap();
    let args = ["--two-players", "--start", "empty", "--export", file];
    // The shortest wipe-out, mirrored from left to right, as its first four discs are.
    play(&args, typed("e5e4d4d5e3f3g3e2d1e6e7d3c4")).success();
    let records = json_lines(&run(&["convert", file], "").success());
    let empties = "-".repeat(27);
    assert_eq!(
        records[0]["start"],
        format!("{empties}XO------OX{empties} X")
    );
    assert_eq!(records[0]["margin"], 64);
}

#[test]
fn exported_games_are_added_to_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.ggf");
    let file = file.to_str().unwrap();
    play(&["--two-players", "--export", file], typed(WIPE)).success();
    play(
        &["--black", "minmax", "--white", "negamax", "--export", file],
        "",
    )
    .success();
    let records = json_lines(&run(&["convert", file], "").success());
    assert_eq!(records[0]["moves"], WIPE);
    assert_eq!(records[1]["moves"], table_game().transcript());
    assert_eq!(records[1]["white"], "negamax");
}

#[test]
fn discs_take_any_character_and_colour() {
    let out = play(&["--black-disc", "黒", "--white-disc", "*"], "").success();
    assert_has(&out, &["  a  b  c  d ", "4 .  .  +  *  黒 .  .  .\n"]);

    let painted = |no_color| {
        let mut command = std::process::Command::new(BINARY);
        command.args(["play", "--black-color", "Red", "--white-color", "grey"]);
        let output = command.env("NO_COLOR", no_color).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert_has(&painted(""), &["4 . . * \x1b[90mO\x1b[0m \x1b[31mX\x1b[0m"]);
    assert_has(&painted("1"), &["4 . . * O X"]);
}

#[test]
fn a_wrong_call_names_its_cause() {
    let calls: [(&[&str], &str); 8] = [
        (&["--black", "nobody"], "not a level"),
        (&["--start", "f5a1"], "move 2 (a1)"),
        (&["--start", "f5 z9"], "z9"),
        (&["--start", WIPE], "neither side can move"),
        (&["--black-disc", "ab"], "one visible character"),
        (&["--black-disc", "O"], "look the same"),
        (&["--white-color", "teal"], "magenta"),
        (
            &["--black", "human", "--white", "easy", "-l", "hard"],
            "--level",
        ),
    ];
    for (args, cause) in calls {
        let outcome = play(args, "");
        assert_eq!(outcome.code, Some(2), "{outcome:?}");
        assert_has(&outcome.stderr, &[cause]);
    }
}
