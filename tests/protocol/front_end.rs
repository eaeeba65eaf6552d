//! What a front end needs of the native protocol.

use crate::common::{END, PASS};
use crate::mutate::Mutator;
use crate::peer::{Peer, field, game_after, script};

#[test]
fn with_info_on_each_pass_has_the_fields_of_the_answer() {
    let keys = |line: &str| -> Vec<String> {
        line.split(' ')
            .filter_map(|word| Some(word.split_once('=')?.0.into()))
            .collect()
    };
    let lines = script(&["--level", "6", "--no-book"], "go\nset info true\ngo\n");
    assert!(
        lines[0].starts_with("ok move=") && lines.len() > 4,
        "{lines:?}"
    );
    let (answer, passes) = lines[2..].split_last().unwrap();
    assert!(
        passes
            .iter()
            .all(|pass| pass.starts_with("info ") && keys(pass) == keys(answer))
    );
    assert_eq!(field(answer, "pv").split(',').count(), 6);
}

#[test]
fn flips_are_the_squares_that_changed_colour() {
    let mut engine = Peer::start(&["--level", "random", "--seed", "5"]);
    let mut before = engine.ask("board");
    while let reply = engine.ask("go")
        && reply.starts_with("ok")
    {
        let after = engine.ask("board");
        let cells = field(&before, "board")
            .bytes()
            .zip(field(&after, "board").bytes());
        let changed = reversi::Square::all()
            .zip(cells)
            .filter(|&(_, (old, new))| old != b'-' && old != new);
        let changed: reversi::Bitboard = changed.map(|(square, _)| square).collect();
        assert_eq!(field(&reply, "flips"), changed.to_string());
        assert!(changed.is_empty() || field(&after, "flips") == changed.to_string());
        before = after;
    }
}

#[test]
fn undo_and_redo_walk_a_game_both_ways_from_either_start() {
    let mut random = Mutator::new(1);
    for start in ["empty".to_owned(), format!("start moves {PASS}e3")] {
        let mut engine = Peer::start(&["--level", "random"]);
        engine.ask(&format!("setboard {start}"));
        while engine.ask("go").starts_with("ok") {}
        let mut boards = vec![engine.ask("board")];
        while engine.ask("undo").starts_with("ok") {
            boards.insert(0, engine.ask("board"));
        }
        let mut at = 0;
        for _ in 0..200 {
            let to = random.below(boards.len());
            let (command, key) = if to < at {
                ("undo", "undone")
            } else {
                ("redo", "redone")
            };
            let discs = to.abs_diff(std::mem::replace(&mut at, to));
            assert_eq!(
                engine.ask(&format!("{command} {discs}")),
                format!("ok {key}={discs}")
            );
            assert_eq!(engine.ask("board"), boards[at]);
        }
        assert!(
            engine
                .ask(&format!("redo {}", boards.len() - at))
                .starts_with("error empty ")
        );
    }
}

#[test]
fn any_new_move_or_game_clears_what_was_undone_and_a_refused_one_does_not() {
    for (command, reply) in [
        ("go", "error"),
        ("play f6", "error"),
        ("newgame", "error"),
        ("load \"f5\"", "error"),
        ("play a1", "ok"),
    ] {
        let lines = script(&[], format!("play f5d6\nundo\n{command}\nredo\n"));
        assert!(lines[3].starts_with(reply), "{command}: {lines:?}");
    }
}

#[test]
fn a_judge_leaves_the_opponents_game_as_it_was() {
    for level in ["medium", "skill-8", "hard"] {
        let game = |hint: &str| {
            let flags = [
                "--level",
                level,
                "--seed",
                "3",
                "--threads",
                "1",
                "--no-book",
            ];
            script(&flags, format!("{hint}go\n").repeat(30) + "board\n").pop()
        };
        assert_eq!(game("hint all level 5\n"), game(""), "{level}");
    }
}

#[test]
fn chosen_moves_must_be_legal() {
    let lines = script(
        &[],
        format!("setboard {END}\nhint moves a1,h8\nhint moves\nhint moves a9\nhint moves pass\n"),
    );
    let codes: Vec<_> = lines[1..]
        .iter()
        .map(|line| line.split(' ').nth(1).unwrap())
        .collect();
    assert_eq!(codes, ["illegal", "syntax", "syntax", "illegal"]);
}

#[test]
fn a_solve_that_meets_its_limit_claims_no_outcome() {
    let lines = script(&[], "solve wld nodes 2000\nsolve movetime 20\n");
    assert!(
        lines
            .iter()
            .all(|line| field(line, "exact") == "false" && !line.contains("outcome"))
    );
}

#[test]
fn a_game_comes_back_from_every_format_with_its_names_as_written() {
    let mut engine = Peer::start(&[]);
    let record =
        serde_json::json!({"black": "「高梨」", "white": "Ann", "moves": format!("{PASS}e3")});
    let load = |text: &str| format!("load {}", serde_json::Value::from(text));
    for format in ["jsonl", "text", "ggf", "sgf", "pgn", "csv"] {
        assert_eq!(engine.ask(&load(&record.to_string())), "ok games=1");
        engine.send(&format!("export {format}"));
        let lines = engine.until(|line| line.starts_with("ok"));
        let text: Vec<_> = lines
            .iter()
            .filter_map(|line| line.strip_prefix("info "))
            .collect();
        assert!(
            format == "text" || text.concat().contains("「高梨」"),
            "{text:?}"
        );
        engine.ask("newgame");
        assert_eq!(engine.ask(&load(&text.join("\n"))), "ok games=1");
        assert_eq!(
            field(&engine.ask("board"), "board"),
            game_after(&format!("{PASS}e3")).position().board()
        );
    }
}

#[test]
fn a_bad_record_changes_nothing_and_a_bad_later_game_is_told_of() {
    let lines = script(
        &[],
        "play d3\nload \"f5 a1\"\nload f5\nload \"\"\nload \"f5\" game 2\nupload ?\nboard\nload \"f5\\nf5 a1\"\n",
    );
    assert!(
        lines[1].starts_with("error illegal the record, line 1, game 1: move 2"),
        "{lines:?}"
    );
    assert!(lines[2..6].iter().all(|line| line.starts_with("error ")));
    assert_eq!(field(&lines[6], "history"), "d3");
    assert!(
        lines[7].starts_with("info warning the record, line 2, game 2") && lines[8] == "ok games=2"
    );
}

#[test]
fn an_upload_has_a_limit() {
    let lines = script(&[], format!("upload {}\n", "A".repeat(64_000)).repeat(88));
    assert_eq!(lines[86], "ok bytes=4176000");
    assert!(lines[87].starts_with("error limit "));
}

#[test]
fn cancel_ends_every_go_without_a_move() {
    let mut engine = crate::peer::Peer::start(&["--level", "max", "--no-book"]);
    engine.ask("set info true");
    engine.ask("play f5");
    engine.send("go infinite");
    engine.line();
    engine.write(b"go\nhint infinite\ncancel\nundo\ngo depth 2\n");
    for start in [
        "error cancelled",
        "error cancelled",
        "ok move=",
        "ok",
        "ok undone=1",
        "ok move=",
    ] {
        let reply = engine.reply();
        assert!(reply.starts_with(start), "{start}: {reply}");
    }
    assert_eq!(field(&engine.ask("board"), "history").len(), 2);
    assert_eq!(engine.ask("cancel"), "ok");
}

#[test]
fn a_resignation_ends_the_game_until_it_is_taken_back() {
    let mut engine = crate::peer::Peer::start(&[]);
    let over = |winner, margin| {
        format!("ok state=over winner={winner} black=3 white=3 margin={margin} termination=resign")
    };
    for (command, reply) in [
        ("play f5d6", "ok"),
        ("resign", "ok"),
        ("result", &over("white", -64)),
        ("moves", "ok moves="),
        ("play c3", "error over the game is over"),
        ("go", "error over the game is over"),
        ("resign white", "error over the game is over"),
        ("undo 4", "error empty there are too few moves to take back"),
        ("result", &over("white", -64)),
        ("undo", "ok undone=0"),
        ("result", "ok state=playing turn=black black=3 white=3"),
        ("resign white", "ok"),
        ("undo black", "ok undone=2"),
        ("redo 4", "error empty there are too few moves to redo"),
        ("redo 2", "ok redone=2"),
        ("redo", "ok redone=0"),
        ("result", &over("black", 64)),
        ("export text", "ok lost=result"),
        ("newgame", "ok"),
        ("moves", "ok moves=d3,c4,f5,e6"),
    ] {
        assert_eq!(engine.ask(command), reply, "{command}");
    }
    let exported = script(&[], "load \"Ann vs Bob\\nf5\"\nresign\nexport sgf\n");
    assert!(
        exported[2].contains("PB[Ann]PW[Bob]RE[B+R]"),
        "{exported:?}"
    );
}

#[test]
fn board_lists_the_legal_moves() {
    for (setup, legal) in [
        ("newgame".to_owned(), "d3,c4,f5,e6"),
        (format!("play {}", crate::common::PASS), "pass"),
        (format!("play {}", crate::common::WIPE), ""),
        ("setboard empty moves d4".into(), "e4,d5,e5"),
        ("resign".into(), ""),
    ] {
        assert_eq!(
            field(&script(&[], format!("{setup}\nboard\n"))[1], "legal"),
            legal
        );
    }
}

#[test]
fn a_move_to_review_or_score_implies_a_forced_pass() {
    let pass = crate::common::PASS;
    let lines = script(
        &[],
        format!("play {pass}\nreview e3 level 2\nhint moves f6 depth 1\nmoves\n"),
    );
    let replies: Vec<_> = lines
        .iter()
        .filter(|line| !line.starts_with("info"))
        .collect();
    assert_eq!(
        [field(replies[1], "move"), field(replies[2], "move")],
        ["e3", "f6"]
    );
    assert_eq!(replies[3], "ok moves=pass");
}

#[test]
fn no_text_in_a_record_can_end_a_line() {
    let mut chance = crate::mutate::Mutator::new(1);
    let mut games: Vec<_> = (0..150)
        .map(|_| crate::trees::random_tree(3, &mut chance))
        .collect();
    games.push(serde_json::json!({"moves": "f5", "comment": "one\rok\r."}));
    let mut commands = Vec::new();
    for game in games.iter().map(ToString::to_string) {
        commands.push(format!("load {}", serde_json::Value::from(&*game)));
        commands.push("upload".into());
        commands.push(format!(
            "upload {}",
            data_encoding::BASE64.encode(game.as_bytes())
        ));
        commands.push("games".into());
        for format in ["jsonl", "text", "ggf", "sgf", "pgn", "csv"] {
            commands.extend([format!("export {format}"), format!("convert {format}")]);
        }
    }
    let output = crate::common::run(&[], commands.join("\n")).success();
    // These are the line ends of Python's `splitlines`, which has the most.
    let lines = output.split_terminator([
        '\n', '\r', '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}',
    ]);
    let replies: Vec<_> = lines.filter(|line| !line.starts_with("info ")).collect();
    assert_eq!(
        replies
            .iter()
            .find(|it| **it != "ok" && !it.starts_with("ok ")),
        None
    );
    assert_eq!(replies.len(), commands.len());
}
