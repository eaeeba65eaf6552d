//! Games and boards as people type, paste and export them.

use reversi::Position;

use crate::common::{END, PASS, WIPE, run};
use crate::{converted, fields, only_game, rewritten};

const GGS_START: &str =
    "[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]";

#[test]
fn one_game_may_be_wrapped_commented_and_labelled() {
    for text in [
        "1. f5 d6 # opening\n2. c3 d3",
        "[Event \"x\"]\n1. f5 d6 # opening\n2. c3 d3",
        "1. f5 d6 2. c3\nd3",
        "f5\nd6\nc3\nd3",
        "f5d6c\n3d3",
        "f5 d6 {the\nperpendicular} c3 d3",
        "f5 d6\n// why not\nc3 d3",
        "f5 d6\nA usual start.\nc3 d3",
        "Games\n--------\nf5d6c3d3",
        "Zugfolge: f5d6c3d3",
        "棋譜：ｆ５ｄ６ｃ３ｄ３",
        "https://example.org/board?moves=f5d6c3d3",
        "f5 → d6 → c3 -> d3",
        "“f5–d6—c3‐d3”",
        "F 5 D 6 C 3 D 3",
        "Black: f5\nWhite: d6\nBlack: c3\nWhite: d3",
        "Move 1: f5\nMove 2: d6\nMove 3: c3\nMove 4: d3",
        "no,black,white\n1,f5,d6\n2,c3,d3",
    ] {
        assert_eq!(only_game(text)["moves"], "f5d6c3d3", "{text}");
    }
    assert_eq!(
        only_game("1. f5 d6 2. c3\nd3 3. c4 f4")["moves"],
        "f5d6c3d3c4f4"
    );
}

#[test]
fn wrapped_games_stay_apart() {
    let text = "Game 1\nf5 d6\nc3 d3\n\nGame 2\nf5\nf6\n\ne6 f4\nc3\n";
    assert_eq!(rewritten(text, "text"), "f5d6c3d3\nf5f6\ne6f4c3\n");
}

#[test]
fn what_is_left_out_is_named_with_its_line() {
    for (text, moves, line, named) in [
        ("f5 d6 and then c3 d3", "f5d6", 1, "and then c3 d3"),
        ("\nf5 d6 (c3 d3)", "f5d6", 2, "c3 d3"),
        ("f5d6c3\nd3", "f5d6c3", 1, "line 2"),
        ("Ann beat Bob\nf5d6", "f5d6", 1, "Ann beat Bob"),
        ("f5d6\n\nBlack: Ann", "f5d6", 3, "names"),
        ("[Player \"Ann\"]\n1. f5 *", "f5", 1, "Player"),
        ("[Black \"Ann\"]\n[Result \"Ann\"]\n1. f5 *", "f5", 2, "Ann"),
        (r#"{"moves":"f5","opponent":"Ann"}"#, "f5", 1, "opponent"),
        ("(;GM[2];B[fe](;W[df])(;W[aa]))", "f5d6", 1, "variation"),
        ("[Black \"Ann\"]\n1. f5 d6 (a1) *", "f5d6", 1, "a1"),
        (&format!("{WIPE} 20-44"), WIPE, 1, "-24"),
        (&format!("{END}; a1 a2"), "", 1, "a1 a2"),
    ] {
        let (games, warnings) = converted(text);
        assert_eq!(games[0]["moves"], moves, "{text}");
        let is_named = warnings.contains(named) && warnings.contains(": warning: ");
        assert!(
            is_named && warnings.contains(&format!("stdin, line {line}")),
            "{text}: {warnings}"
        );
    }
}

#[test]
fn a_garbled_first_line_is_an_error() {
    let outcome = run(&["convert", "-", "--to", "text"], "f55d6\nf5d6");
    assert_eq!((outcome.code, &*outcome.stdout), (Some(1), "f5d6\n"));
    assert!(outcome.stderr.contains("line 1"), "{outcome:?}");
}

#[test]
fn names_are_read_however_they_are_given() {
    for text in [
        r#"{"Black":"Ann","White":"Bob","moves":"f5d6"}"#,
        "[\n  {\n    \"players\": [\"Ann\", \"Bob\"],\n    \"moves\": [\"f5\", \"d6\"]\n  }\n]\n",
        "[Black “Ann”]\n[White 'Bob']\n1. f5 d6",
        "Black: Ann\nWhite: Bob\nMoves: f5d6",
        "黒：Ann　白：Bob\nf5d6",
        "Ann vs Bob\nf5d6",
        "Ann vs. Bob: f5 d6",
    ] {
        assert_eq!(
            fields(&only_game(text), "black white moves"),
            "Ann Bob f5d6",
            "{text}"
        );
    }
}

#[test]
fn results_are_read_however_they_are_spelled() {
    for (text, expected) in [
        (
            "[Result \"1-0\"]\n[Termination \"Time forfeit\"]\n1. f5 d6",
            "timeout 64 null",
        ),
        ("[Result \"33–31\"]\n1. f5 d6", "unfinished 2 null"),
        ("[Result \"33 - 31\"]\n1. f5 d6", "unfinished 2 null"),
        ("[Result \"0-1\"]\n1. f5 d6", "unfinished null white"),
        ("f5 d6\nResult: 33:31", "unfinished 2 null"),
        ("f5 d6 White wins by 4", "unfinished -4 null"),
        ("Ann 33-31 Bob\nf5 d6", "unfinished 2 null"),
    ] {
        assert_eq!(
            fields(&only_game(text), "termination margin winner"),
            expected,
            "{text}"
        );
    }
}

#[test]
fn moves_after_a_position_are_played() {
    for rest in [" moves: a1 a2", "; moves a1 a2", " a1 a2", ";A1A2"] {
        let text = format!("{END}{rest}");
        assert_eq!(
            fields(&only_game(&text), "start moves"),
            format!("{END} a1a2")
        );
    }
    let solved = run(&["solve", "-", "--json"], format!("{END}; moves a1 a2")).success();
    assert!(solved.contains("\"empties\":12"), "{solved}");
}

#[test]
fn boards_are_read_in_their_frames() {
    let rows = GGS_START[3..].split(' ').take(8).zip(1..);
    let spaced = |row: &str| row.chars().flat_map(|c| [c, ' ']).collect::<String>();
    let diagram: String = rows
        .map(|(row, n)| format!("| {n} {}{n}\n", spaced(row)))
        .collect();
    let letters = "|   A B C D E F G H\n";
    for text in [
        GGS_START.to_owned(),
        GGS_START.replace(' ', "\n"),
        format!("{letters}{diagram}{letters}|\n|* to move\n"),
        format!("(;GM[Othello]TY[0]BO{GGS_START};)"),
    ] {
        assert_eq!(
            rewritten(&text, "text"),
            format!("{}\n", Position::START),
            "{text}"
        );
    }
}

#[test]
fn setboard_takes_what_the_reader_takes() {
    let start = Position::START.board().replace('X', "*");
    for text in [
        format!("{start} * F5D6C3"),
        format!("{start} X; moves: f5 d6 c3"),
        format!("{GGS_START} f5d6c3"),
        "start moves f5d6c3".into(),
        "f5d6c3".into(),
        "(;GM[Othello]B[F5]W[D6]B[C3];)".into(),
    ] {
        let replies = run(&[], format!("setboard {text}\nboard\n")).success();
        assert!(
            replies.starts_with("ok\n") && replies.contains(" history=f5d6c3 "),
            "{text}: {replies}"
        );
    }
    let replies = run(&[], format!("setboard {END}; a1 a2\n")).success();
    assert!(replies.starts_with("info warning \"a1 a2\""), "{replies}");
}

#[test]
fn othello_quests_json_is_read() {
    let game = |opening: &str, moves: &str| {
        let players = r#"[{"name":"Ann","oldR":1500},{"name":"Bob"}]"#;
        let text = format!(
            r#"{{"players":{players},"position":{{"startPos":"{opening}","moves":[{moves}]}}}}"#
        );
        fields(&only_game(text), "black white moves margin termination")
    };
    let resigned = r#"{"m":"c3","t":900},{"s":"LOSE:RESIGN"}"#;
    assert_eq!(game("f5d6", resigned), "Ann Bob f5d6c3 64 resign");
    let late = r#"{"m":"-"},{"m":"e3"},{"s":"LOSE:TIMEUP"}"#;
    assert_eq!(game(PASS, late), format!("Ann Bob {PASS}e3 -64 timeout"));
    assert_eq!(
        game("", r#"{"m":"f5"},{"s":"WIN:DISCONNECT"}"#),
        "Ann Bob f5 -64 crash"
    );
    assert_eq!(
        game(WIPE, r#"{"s":"SCORE:64"}"#),
        format!("Ann Bob {WIPE} 64 normal")
    );
}

#[test]
fn a_files_name_cannot_steer_the_terminal() {
    for command in ["convert", "solve", "analyze", "report"] {
        let message = run(&[command, "no\x1b[2Jfile"], "").stderr;
        assert!(message.contains(r"no\u{1b}[2Jfile"), "{message:?}");
    }
}

#[test]
fn whatever_stands_before_an_equals_sign_is_a_name() {
    let named = [
        ("Route 66", "F5F6E6"),
        ("D3 branch", "F5D6C3D3"),
        ("late(e3)", "F5D6C5F4E3"),
        ("Rose v Toth", "F5F6"),
        ("C4 E3 line", "C4 E3"),
        ("Draw", "F5F4"),
        ("f5", "D3"),
    ];
    let file = named.map(|(name, moves)| format!("{name} = {moves}\n"));
    let (games, warnings) = converted(file.concat());
    assert_eq!((games.len(), &*warnings), (named.len(), ""));
    for (game, (name, moves)) in games.iter().zip(named) {
        let moves = moves.to_lowercase().replace(' ', "");
        assert_eq!(fields(game, "comment moves"), format!("{name} {moves}"));
    }
    assert_eq!(only_game("Route 66: F5F6E6")["comment"], "Route 66");
    assert_eq!(only_game("f5 d6 {best = c3 d3}")["moves"], "f5d6");
}
