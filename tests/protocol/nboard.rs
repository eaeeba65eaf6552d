//! The NBoard protocol, as NBoard speaks it.

use reversi::{Format, Game, Move, Record};

use crate::common::{END, PASS, WIPE};
use crate::peer::{Peer, game_after, script};

fn set_game(game: &Game) -> String {
    let ggf = Record::new("", "", game.clone()).to_text(Format::Ggf);
    format!("set game {}", ggf.trim_end())
}

fn ending() -> Game {
    Game::from_position(END.parse().unwrap())
}

/// The fields of the answer to `go`.
fn go(engine: &mut Peer) -> Vec<String> {
    engine.send("go");
    let answer = engine.until(|line| line.starts_with("=== ")).pop().unwrap();
    answer[4..].split('/').map(str::to_owned).collect()
}

/// The lines with this first word that a session's commands get, each without it.
fn lines_of(kind: &str, args: &[&str], commands: &str) -> Vec<String> {
    let lines = script(args, format!("nboard 2\n{commands}\n"));
    let wanted = |line: &String| Some(line.strip_prefix(kind)?.trim().to_owned());
    lines.iter().filter_map(wanted).collect()
}

#[test]
fn nboards_game_finishes_with_its_passes_sent() {
    let mut engine = Peer::start(&[]);
    let mut game = game_after(PASS);
    engine.send(&format!("nboard 2\n{}\nset depth 2", set_game(&game)));
    assert_eq!(engine.line().unwrap(), "set myname reversi");
    while game.margin().is_none() {
        let pong = format!("pong {}", game.plies().len());
        assert_eq!(engine.ask(&pong.replace("pong", "ping")), pong);
        let answer = go(&mut engine);
        let mv: Move = answer[0].parse().unwrap();
        assert_eq!(answer[0] == "PA", game.position().must_pass());
        let [score, seconds] = [1, 2].map(|n| answer[n].parse::<f32>().unwrap());
        assert!(score.abs() <= 64.0 && seconds >= 0.0);
        game.play(mv).unwrap();
        engine.send(&format!("move {}", answer.join("/")));
    }
    engine.send("analyze");
    let (plies, margin) = (game.plies().len(), game.margin().unwrap());
    assert_eq!(
        engine.line().unwrap(),
        format!("analysis {plies} {margin}.00")
    );
    engine.until(|line| line.starts_with("analysis 0 "));
    assert_eq!(engine.ask("learn"), "learned");
}

#[test]
fn go_does_not_play_its_move() {
    let answers = lines_of(
        "===",
        &[],
        &format!("{}\nset depth 20\ngo\ngo", set_game(&ending())),
    );
    assert_eq!(answers.len(), 2);
    assert!(
        answers.iter().all(|answer| answer.starts_with("A1/2.00/")),
        "{answers:?}"
    );
}

#[test]
fn exact_hints_are_marked_as_such() {
    let lines = lines_of(
        "search",
        &[],
        &format!("{}\nset depth 20\nhint 2", set_game(&ending())),
    );
    let [.., best, second] = &lines[..] else {
        panic!("{lines:?}");
    };
    assert!(
        best.starts_with("A1") && best.ends_with(" 2.00 0 100%"),
        "{best}"
    );
    assert!(
        second.starts_with("A6") && second.ends_with(" -16.00 0 100%"),
        "{second}"
    );
}

#[test]
fn hints_deepen_to_the_depth_set_and_are_in_discs_at_any_level() {
    for level in [
        &[][..],
        &["--level", "medium"],
        &["--level", "20"],
        &["--level", "max"],
    ] {
        let args = [level, &["--no-book"]].concat();
        let lines = lines_of("search", &args, "move F5\nset depth 4\nhint 2");
        let words: Vec<Vec<_>> = lines.iter().map(|line| line.split(' ').collect()).collect();
        assert!(words.len() > 2, "{level:?}: {lines:?}");
        assert_eq!(words.last().unwrap()[3], "4", "{level:?}");
        for words in words {
            game_after(&format!("f5{}", words[0]));
            assert!(words[1].contains('.') && words[1].parse::<f32>().unwrap().abs() < 20.0);
        }
    }
}

#[test]
fn a_level_chosen_by_the_user_outlasts_set_depth() {
    let commands = "set depth 12\ngo\nmove E6\ngo";
    let answers = lines_of("===", &["--level", "minmax"], commands);
    assert!(
        answers[0].starts_with("E6//") && answers[1].starts_with("F4//"),
        "{answers:?}"
    );
}

#[test]
fn analysis_counts_passes_and_is_from_blacks_side() {
    let mut game = ending();
    game.play("a6".parse().unwrap()).unwrap();
    let lines = lines_of(
        "analysis",
        &[],
        &format!("{}\nset depth 20\nanalyze", set_game(&game)),
    );
    assert_eq!(lines, ["1 -16.00", "0 2.00"]);
    let game = game_after(&format!("{PASS}e3"));
    let lines = lines_of(
        "analysis",
        &[],
        &format!("{}\nset depth 1\nanalyze", set_game(&game)),
    );
    let made: Vec<usize> = lines
        .iter()
        .map(|l| l.split(' ').next().unwrap().parse().unwrap())
        .collect();
    assert_eq!(made, (0..=10).rev().collect::<Vec<_>>());
}

#[test]
fn ping_ends_any_search_and_nothing_follows_the_pong() {
    for search in ["hint 3", "go", "analyze"] {
        let mut engine = Peer::start(&["--no-book"]);
        engine.send(&format!("nboard 2\nset depth 60\nmove F5\n{search}"));
        engine.line();
        engine.send("ping 7");
        engine.until(|line| line == "pong 7");
        assert_eq!(engine.finish(), [""; 0]);
    }
}

#[test]
fn go_keeps_to_the_clock_that_the_move_times_leave() {
    let mut engine = Peer::start(&["--no-book"]);
    let game = set_game(&game_after("f5d6"))
        .replace("TY[", "TI[10:00:00//02:00]TY[")
        .replace("B[F5]", "B[F5//35999.8]");
    engine.send(&format!("nboard 2\nset depth 60\n{game}"));
    let answer = go(&mut engine);
    engine.send(&format!("move {}\nset depth 1", answer[0]));
    let answer = go(&mut engine);
    engine.send(&format!("move {}//35999.9\nset depth 60", answer[0]));
    let answer = go(&mut engine);
    engine.send(&format!("move {}", answer[0]));
    assert_eq!(go(&mut engine).len(), 3);
}

#[test]
fn unknown_commands_get_silence_and_bad_ones_a_status() {
    let game = set_game(&game_after(WIPE));
    let input = format!(
        "nboard 2\nset contempt 100\nfly\n{game}\nset game (;GM[Chess];)\nmove A1\nanalyze\n"
    );
    let lines = script(&["--level", "1"], input);
    assert_eq!(lines[1], r#"status error: "Chess" is not Othello"#);
    assert_eq!(lines[2], "status error: the game is over");
    assert_eq!(lines[3], "analysis 9 64.00");
}

#[test]
fn quit_ends_a_running_hint() {
    let lines = crate::peer::script(
        &["--threads", "1"],
        "nboard 2\nset depth 60\nhint 1\nquit\n",
    );
    assert!(lines.last().unwrap().starts_with("nodestats "), "{lines:?}");
}
