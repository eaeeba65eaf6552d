//! GTP, as Quarry, GoGui and GRhino speak it.

use reversi::{Color, Game, Move, Position, Square};

use crate::common::{END, PASS, WIPE};
use crate::peer::{Peer, field, game_after};

/// Sends a game's discs and leaves its passes out, as Quarry does.
fn engine_after(moves: &str) -> Peer {
    let mut engine = Peer::start(&["--protocol", "gtp", "--level", "medium"]);
    for ply in game_after(moves)
        .plies()
        .iter()
        .filter(|ply| ply.mv != Move::Pass)
    {
        engine.gtp_ok(&format!("play {} {}", ply.before.turn(), ply.mv));
    }
    engine
}

fn score(game: &Game) -> String {
    match game.margin().unwrap() {
        0 => "0".into(),
        margin @ 1.. => format!("B+{margin}"),
        margin => format!("W+{}", -margin),
    }
}

/// Referees a game with Quarry's commands, in Quarry's order.
fn quarry_game(players: &mut [Peer; 2]) -> Game {
    for player in players.iter_mut() {
        assert_eq!(player.gtp_ok("protocol_version"), "2");
        assert!(!player.gtp_ok("name").is_empty() && !player.gtp_ok("version").is_empty());
        assert!(
            player
                .gtp_ok("list_commands")
                .lines()
                .any(|name| name == "list_games")
        );
        assert_eq!(player.gtp_ok("list_games"), "Othello");
        for line in [
            "set_game Othello",
            "boardsize 8",
            "clear_board",
            "time_settings 10 0 0",
        ] {
            assert_eq!(player.gtp_ok(line), "");
        }
    }
    let mut game = Game::new();
    while game.margin().is_none() {
        let position = game.position();
        let side = if position.must_pass() {
            !position.turn()
        } else {
            position.turn()
        };
        players[side as usize].gtp_ok(&format!("time_left {side} 10 0"));
        let mv = players[side as usize].gtp_ok(&format!("genmove {side}"));
        game.play(mv.parse().unwrap()).unwrap();
        players[!side as usize].gtp_ok(&format!("play {side} {mv}"));
    }
    for player in players {
        assert_eq!(player.gtp_ok("final_score"), score(&game));
    }
    game
}

fn has_pass(game: &Game) -> bool {
    game.plies().iter().any(|ply| ply.mv == Move::Pass)
}

#[test]
fn quarrys_games_finish_with_the_passes_left_out() {
    let mut players =
        ["medium", "easy"].map(|level| Peer::start(&["--level", level, "--seed", "1"]));
    let games: Vec<_> = (0..6).map(|_| quarry_game(&mut players)).collect();
    assert!(games.iter().any(has_pass));
}

#[test]
#[ignore = "needs gtp-rhino"]
fn gtp_rhino_agrees_on_whole_games_with_either_colour() {
    const RHINO: &str = "/usr/games/gtp-rhino";
    let mut players = [
        Peer::start(&["--level", "easy"]),
        Peer::of(RHINO, &["-l", "1"]),
    ];
    for _ in 0..4 {
        quarry_game(&mut players);
        players.reverse();
    }
}

/// The position that GoGui would draw: its first line is row 8.
fn drawn_by_gogui(ruler: &mut Peer) -> Position {
    let board = ruler.gtp_ok("gogui-rules_board").replace('.', "-");
    let turn = ruler.gtp_ok("gogui-rules_side_to_move");
    let text = format!("{} {turn}", board.lines().rev().collect::<String>());
    text.parse().unwrap()
}

#[test]
fn goguis_ruler_follows_a_game_with_written_passes() {
    let mut ruler = Peer::start(&[]);
    assert_eq!(ruler.gtp_ok("gogui-rules_game_id"), "Othello");
    assert_eq!(ruler.gtp_ok("gogui-rules_board_size"), "8");
    let mut player = engine_after("");
    player.gtp_ok("komi 6.5");
    let mut script = game_after(PASS).plies().to_vec().into_iter();
    let mut game = Game::new();
    while game.margin().is_none() {
        let position = game.position();
        assert_eq!(drawn_by_gogui(&mut ruler), position);
        let legal = ruler.gtp_ok("gogui-rules_legal_moves");
        let squares: Vec<_> = position
            .legal_moves()
            .iter()
            .map(|s: Square| s.to_string())
            .collect();
        let expected = squares.join(" ").to_uppercase();
        assert_eq!(
            legal,
            if position.must_pass() {
                "pass"
            } else {
                &expected
            }
        );
        let side = if position.turn() == Color::Black {
            "B"
        } else {
            "W"
        };
        let mv = match script.next() {
            Some(ply) => player.gtp_ok(&format!("play {side} {}", ply.mv)) + &ply.mv.to_string(),
            None => player.gtp_ok(&format!("genmove {}", side.to_lowercase())),
        };
        game.play(mv.parse().unwrap()).unwrap();
        let play = format!("play {side} {}", mv.to_uppercase());
        ruler.gtp_ok(&play);
        // GoGui sends its ruler the latest move again, and relies on a refusal.
        assert_eq!(ruler.gtp(&play), "? illegal move");
    }
    assert!(has_pass(&game));
    assert_eq!(ruler.gtp_ok("gogui-rules_legal_moves"), "");
    let counts = format!("Black has {} discs", game.position().count(Color::Black));
    assert!(ruler.gtp_ok("gogui-rules_final_result").contains(&counts));
    assert_eq!(player.gtp_ok("final_score"), score(&game));
}

#[test]
fn undo_takes_back_a_pass_only_if_the_gui_sent_it() {
    let stuck = game_after(PASS).position();
    let mut engine = engine_after(PASS);
    engine.gtp_ok("play white e3");
    engine.gtp_ok("undo");
    assert_eq!(drawn_by_gogui(&mut engine), stuck);
    for line in ["play black pass", "play white e3", "undo"] {
        engine.gtp_ok(line);
    }
    assert_eq!(drawn_by_gogui(&mut engine), stuck.with_turn(Color::White));
    (0..9).for_each(|_| assert_eq!(engine.gtp("undo"), "="));
    assert_eq!(engine.gtp("undo"), "? cannot undo");
}

#[test]
fn after_the_end_both_sides_may_pass() {
    let mut engine = engine_after(WIPE);
    assert_eq!(engine.gtp_ok("genmove white"), "pass");
    engine.gtp_ok("play black pass");
    for _ in 0..3 {
        assert_eq!(engine.gtp_ok("final_score"), "B+64");
        engine.gtp_ok("undo");
    }
    assert_eq!(engine.gtp("final_score"), "? cannot score");
}

#[test]
fn refusals_and_reg_genmove_leave_the_board_alone() {
    let mut engine = engine_after(PASS);
    assert!(["E3", "F6"].contains(&&*engine.gtp_ok("reg_genmove white")));
    for (line, reply) in [
        ("reg_genmove black", "= pass"),
        ("play black e3", "? illegal move"),
        ("play white pass", "? illegal move"),
        ("12 play white a8", "?12 illegal move"),
        ("play white j9", "? syntax error"),
        ("play e3", "? syntax error"),
        ("boardsize 19", "? unacceptable size"),
        ("set_game Go", "? unsupported game"),
        ("time_left black soon 0", "? syntax error"),
        ("3\tknown_command\x07 fly # comment", "=3 false"),
        (&"x".repeat(70_000), "? line too long"),
    ] {
        assert_eq!(engine.gtp(line), reply);
        assert_eq!(drawn_by_gogui(&mut engine), game_after(PASS).position());
    }
    assert_eq!(engine_after("").gtp("genmove white"), "? black is to move");
}

#[test]
fn every_listed_command_is_understood() {
    let mut engine = engine_after("");
    for name in engine
        .gtp_ok("list_commands")
        .lines()
        .filter(|&name| name != "quit")
    {
        assert_eq!(engine.gtp_ok(&format!("known_command {name}")), "true");
        assert_ne!(engine.gtp(name), "? unknown command");
    }
    for entry in engine.gtp_ok("gogui-analyze_commands").lines() {
        let command = entry.rsplit('/').next().unwrap().replace("%s", "easy");
        assert_ne!(engine.gtp_ok(&command), "");
    }
}

#[test]
fn the_clock_or_an_interrupt_ends_a_search_that_would_take_years() {
    let mut engine = Peer::start(&["--level", "60", "--no-book"]);
    engine.send("genmove b\n# interrupt");
    assert_eq!(engine.until(str::is_empty)[0].len(), "= D3".len());
    engine.gtp_ok("time_settings 1 0 0");
    engine.gtp_ok("genmove w");
    engine.gtp_ok("time_settings 0 3600 1");
    engine.gtp_ok("time_left b 0.05 1");
    engine.gtp_ok("genmove b");
}

#[test]
fn a_hint_streams_until_the_next_command() {
    let mut engine = Peer::start(&[]);
    engine.send("4 reversi-hint 2 infinite");
    assert_eq!(engine.line().unwrap(), "=4 ");
    engine.until(|line| field(line, "depth") == "3");
    engine.send("5 name");
    engine.until(str::is_empty);
    assert_eq!(engine.line().unwrap(), "=5 reversi");
}

#[test]
fn gogui_is_given_scores_and_lines_to_draw() {
    let mut engine = Peer::start(&[]);
    engine.gtp_ok(&format!("grhino-setup_board {END}"));
    let scores = engine.gtp_ok("reversi-draw_scores");
    assert!(
        scores.starts_with("COLOR green A1\nLABEL A1 +2\nLABEL A6 -16\n"),
        "{scores}"
    );
    assert!(
        engine
            .gtp_ok("reversi-draw_line")
            .starts_with("VAR b A1 w ")
    );
}
