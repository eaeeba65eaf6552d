//! The native protocol, beyond what its manual shows.

use crate::common::{END, PASS, WIPE};
use crate::peer::{Peer, field, game_after, script};

#[test]
fn go_plays_a_whole_game_that_the_rules_confirm() {
    let mut engine = Peer::start(&["--level", "easy", "--seed", "5"]);
    let mut game = reversi::Game::new();
    while game.margin().is_none() {
        game.play(field(&engine.ask("go"), "move").parse().unwrap())
            .unwrap();
        assert_eq!(
            field(&engine.ask("board"), "board"),
            game.position().board()
        );
    }
    let margin = game.margin().unwrap().to_string();
    assert_eq!(field(&engine.ask("result"), "margin"), margin);
    assert!(engine.ask("go").starts_with("error over "));
}

#[test]
fn a_reported_seed_repeats_the_game_by_flag_or_by_command() {
    let game = "go\n".repeat(20) + "board\n";
    let first = script(&["--level", "random"], format!("set\n{game}"));
    let seed = field(&first[0], "seed");
    let by_flag = script(&["--level", "random", "--seed", seed], &game);
    let by_command = script(&[], format!("level random\nset seed {seed}\n{game}"));
    assert_eq!(by_flag.last(), first.last());
    assert_eq!(by_command.last(), first.last());
}

#[test]
fn the_way_a_script_was_saved_makes_no_difference() {
    let clean = script(&[], "play f5 d6\nundo white\nlevel easy\nboard\n");
    let saved =
        "\u{feff}# opening\r\n\r\n  PLAY\tF5   D6 \r\nUndo WHITE\r\nｌｅｖｅｌ EASY\r\nBoard";
    assert_eq!(script(&[], saved), clean);
}

#[test]
fn setboard_takes_a_pasted_line_of_obf() {
    let pasted = END.replace('X', "*").replace('-', ".").to_lowercase();
    let replies = script(&[], format!("setboard {pasted}; A1:+2; A6:-16;\nboard\n"));
    assert_eq!(field(&replies[1], "board"), &END[..64]);
}

#[test]
fn a_refused_command_has_its_code_and_changes_nothing() {
    let mut engine = Peer::start(&[]);
    engine.ask("play f5 d6");
    let state = |engine: &mut Peer| ["board", "set", "level"].map(|line| engine.ask(line));
    let before = state(&mut engine);
    for (line, code) in [
        ("frobnicate", "unknown"),
        ("play", "syntax"),
        ("play c3 z9", "syntax"),
        ("play c3 d3 a1 c4", "illegal"),
        ("play pass", "illegal"),
        ("setboard", "syntax"),
        ("setboard XXOO X", "board"),
        (&format!("setboard {}", &END[..64]), "board"),
        (&format!("setboard {} Z", &END[..64]), "board"),
        (&format!("setboard {END} moves a1 a1"), "illegal"),
        (&format!("setboard start moves {WIPE}a1"), "over"),
        ("setboard start f5", "syntax"),
        ("level 61", "syntax"),
        ("go depth", "syntax"),
        ("go depth -1", "syntax"),
        ("go depth 0", "limit"),
        ("go btime 100", "syntax"),
        ("hint 0", "limit"),
        ("hint many", "syntax"),
        ("undo 3", "empty"),
        ("set threads 0", "limit"),
        ("set hash 99999999999999999999", "limit"),
        ("set cpu z80", "syntax"),
        ("set colour blue", "syntax"),
        ("perft 99", "limit"),
        ("newgame now", "syntax"),
        ("quit now", "syntax"),
    ] {
        let reply = engine.ask(line);
        assert!(
            reply.starts_with(&format!("error {code} ")),
            "{line}: {reply}"
        );
        assert_eq!(state(&mut engine), before, "{line}");
    }
}

#[test]
fn hint_all_gives_every_move_its_exact_score_and_plays_nothing() {
    let lines = script(&[], format!("level 60\nsetboard {END}\nhint all\nboard\n"));
    let [.., reply, board] = &lines[..] else {
        panic!("{lines:?}");
    };
    let ranking = &lines[lines.len() - 9..][..7];
    let scored = |line: &String| format!("{} {}", field(line, "move"), field(line, "score"));
    let expected = [
        "a1 2", "a6 -16", "a7 -18", "b8 -20", "b7 -22", "b1 -26", "a2 -28",
    ];
    assert_eq!(ranking.iter().map(scored).collect::<Vec<_>>(), expected);
    assert_eq!(field(reply, "exact"), "true");
    assert_eq!(field(board, "board"), &END[..64]);
}

#[test]
fn hint_streams_legal_lines_of_play_as_it_deepens() {
    let mut engine = Peer::start(&["--level", "max", "--no-book"]);
    engine.ask("play f5d6c3");
    engine.send("hint 2 infinite");
    let lines = engine.until(|line| field(line, "depth").parse::<u32>().unwrap() >= 6);
    assert!(lines.len() > 2);
    for line in &lines {
        let moves = field(line, "pv").split(',').map(|mv| mv.parse().unwrap());
        game_after("f5d6c3").play_all(moves).unwrap();
        assert!(field(line, "pv").starts_with(field(line, "move")));
        let discs: f32 = field(line, "discs").parse().unwrap();
        assert!((discs - field(line, "score").parse::<f32>().unwrap()).abs() <= 0.51);
    }
    assert!(field(lines.last().unwrap(), "pv").contains(','));
    assert!(engine.ask("stop").starts_with("ok move="));
    assert_eq!(engine.reply(), "ok");
}

#[test]
fn stop_ends_every_search_before_it_and_none_after() {
    let mut engine = Peer::start(&["--no-book"]);
    engine.send("go depth 40\nsolve\nperft 18\nhint all infinite\nstop\nhint depth 3");
    for expected in ["ok move=", "ok move=", "error limit ", "ok move="] {
        let reply = engine.reply();
        assert!(reply.starts_with(expected), "{reply}");
        assert!(!reply.contains("exact=true"), "{reply}");
    }
    assert_eq!(engine.reply(), "ok");
    assert_eq!(field(&engine.reply(), "depth"), "3");
    assert_eq!(field(&engine.ask("board"), "history").len(), 2);
}

#[test]
fn quit_and_the_end_of_input_end_only_an_infinite_search() {
    for (ending, last) in [("", None), ("quit\nhello\n", Some("ok"))] {
        let mut engine = Peer::start(&[]);
        engine.write(format!("hint infinite\ngo depth 5\n{ending}").as_bytes());
        let mut replies = engine.finish();
        replies.retain(|line| !line.starts_with("info"));
        assert!(replies[0].starts_with("ok move="));
        assert_eq!(field(&replies[1], "depth"), "5");
        assert_eq!(replies[2..].first().map(String::as_str), last);
        assert!(replies.len() <= 3);
    }
}

#[test]
fn every_kind_of_limit_ends_a_search_that_would_take_years() {
    let mut engine = Peer::start(&["--level", "60", "--no-book"]);
    for limits in [
        "depth 2",
        "nodes 1000",
        "movetime 20",
        "btime 300 wtime 300 binc 5 winc 5",
        "btime -4 wtime -4",
    ] {
        assert!(
            engine.ask(&format!("go {limits}")).starts_with("ok move="),
            "{limits}"
        );
    }
}

#[test]
fn a_forced_pass_is_the_only_hint() {
    let lines = script(&[], format!("play {PASS}\nhint all\n"));
    assert!(lines.len() >= 3);
    assert!(lines[1..].iter().all(|line| field(line, "move") == "pass"));
}
