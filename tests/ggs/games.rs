//! Playing games, and saving them.

use reversi::Color::{Black, White};

use crate::common::{END, PASS, PYTHON, WIPE};
use crate::server::{Board, Server};

/// A server whose client is a bot. Before each answer, the bot runs `action`, which can use the
/// request's `words`.
fn with_bot(action: &str, args: &str) -> Server {
    let mut server = Server::new();
    let script = format!(
        "import os, sys, time\nfor line in sys.stdin:\n    words = line.split()\n    {action}\n    print(words[3], flush=True)\n"
    );
    server.sandbox.write("bot.py", script);
    server
        .start(&format!("'bot:{PYTHON} -S bot.py' {args}"))
        .log_in();
    server
}

#[test]
fn a_plain_game_is_played_with_scores_and_saved_as_the_server_saw_it() {
    let mut server = Server::with_client("2 --no-book --accept beta --matches 1");
    let mut board = Board::new(".1", White, "");
    server.begin("8", 'U', &[&board]);
    server.step(&mut board);
    let sent = server.step(&mut board);
    let score: f64 = sent.split('/').nth(1).unwrap().parse().unwrap();
    let result = server.play_out(&mut board);
    server.end("8", &format!("{result:+}.00"));

    let printed = server.outcome().success();
    assert!(
        printed.contains("game .1: beta (Black) against alpha\n"),
        "{printed}"
    );
    assert!(
        printed.ends_with(&format!("match .1: alpha {:+} against beta\n", -result)),
        "{printed}"
    );
    let [game] = &server.saved()[..] else {
        panic!("{:?}", server.saved())
    };
    assert_eq!([&game["black"], &game["white"]], ["beta", "alpha"]);
    assert_eq!(game["moves"], board.game.transcript());
    assert_eq!(game["margin"], result);
    assert_eq!(game["termination"], "normal");
    assert_eq!(game["clock"], "300+0+120");
    assert_eq!(game["tags"]["WhiteElo"], "950.5");
    assert_eq!(
        [&game["notes"][0]["score"], &game["notes"][1]["score"]],
        [1.5, score]
    );
    let converted = server.sandbox.run("convert games.jsonl --to ggf");
    assert_eq!(converted.stderr, "");
    assert!(converted.success().contains("PB[beta]PW[alpha]"));
}

#[test]
fn a_forced_pass_is_sent() {
    let mut server = Server::with_client("easy");
    let mut board = Board::new(".1", Black, PASS);
    server.begin("8", 'T', &[&board]);
    assert!(server.step(&mut board).starts_with("PA/"));
}

#[test]
fn both_games_of_a_synchro_match_are_saved_with_their_start_and_their_own_result() {
    let mut server = Server::with_client("max --accept beta --matches 1");
    let mut boards =
        [(".1.0", White), (".1.1", Black)].map(|(id, color)| Board::starting_at(id, color, END));
    server.begin("s8r48", 'R', &boards.each_ref());
    while boards.iter().any(|board| board.game.margin().is_none()) {
        // As on the real server, the opponent's move is held back until the client has moved.
        boards.sort_by_key(|board| board.game.position().turn() != board.client);
        for board in boards.iter_mut().filter(|it| it.game.margin().is_none()) {
            server.step(board);
            if board.game.margin().is_some() {
                let (id, score) = (board.id, board.score_of_beta());
                server.say(&format!("/os: end {id} ( beta vs. alpha ) {score:+}.00 "));
            }
        }
    }
    boards.sort_by_key(|board| board.id);
    let mean = (boards[0].score_of_beta() + boards[1].score_of_beta()) / 2;
    server.end("s8r48", &format!("{mean:+}.00"));
    server.outcome().success();
    assert_eq!(server.saved().len(), 2);
    for (game, board) in server.saved().iter().zip(&boards) {
        assert_eq!(game["start"], END);
        assert_eq!(game["moves"], board.game.transcript());
        assert_eq!(game["margin"], board.game.margin().unwrap());
        assert_eq!(game["termination"], "normal");
    }
}

#[test]
fn a_long_think_in_one_game_does_not_hold_up_the_other() {
    let mut server = with_bot("if words[1] == 'O': time.sleep(600)", "--matches 1");
    let mut boards = [
        Board::new(".1.0", White, "f5"),
        Board::new(".1.1", Black, ""),
    ];
    server.begin("s8", 'T', &boards.each_ref());
    server.step(&mut boards[1]);
    server.say("/os: fatal-timeout .1.0 alpha (O)");
    server.say("/os: end .1.0 ( beta vs. alpha ) +64.00");
    server.say("/os: end .1.1 ( beta vs. alpha ) -64.00");
    server.end("s8", "+0.00");
    server.outcome().success();
    let saved = server.saved();
    assert_eq!(
        [&saved[0]["termination"], &saved[1]["termination"]],
        ["timeout", "resign"]
    );
    assert_eq!([&saved[0]["margin"], &saved[1]["margin"]], [64, 64]);
}

#[test]
fn a_bot_plays_a_game_and_is_not_given_the_password() {
    let mut server = with_bot("assert 'GGS_PASSWORD' not in os.environ", "--matches 1");
    let mut board = Board::new(".1", Black, "");
    server.begin("8", 'T', &[&board]);
    let result = server.play_out(&mut board);
    server.end("8", &format!("{result:+}.00"));
    server.outcome().success();
    assert_eq!(server.saved()[0]["margin"], -result);
}

/// A bot is told its share of the time that it is offered, which is a 32nd of it at the start.
#[test]
fn the_player_is_offered_the_clock_less_a_reserve_and_only_an_increment_that_is_certain() {
    let action = "with open('told', 'w') as file: file.write(words[2])";
    let mut server = with_bot(action, "");
    for (clock, milliseconds) in [
        ("00:40,0:0//02:00,0:0", "993"),
        ("00:40,0:0/00:02,0:1/02:00,0:0", "2993"),
        ("00:40,0:0/00:02,N0:1/02:00,0:0", "993"),
        ("00:40,0:0/00:02,0:10/02:00,0:0", "993"),
        ("00:05,0:0//02:00,0:0", "3"),
        ("-00:50,0:0//02:00,0:0", "3"),
    ] {
        let mut board = Board {
            clock,
            ..Board::new(".1", Black, "")
        };
        server.begin("8", 'T', &[&board]);
        server.step(&mut board);
        assert_eq!(server.sandbox.read("told"), milliseconds, "{clock}");
        server.end("8", "aborted");
    }
}

#[test]
fn a_bot_that_fails_resigns_and_is_withdrawn_after_three_matches() {
    let mut server = with_bot("if words[1] == 'O': words[3] = 'a1'", "--accept beta");
    for _ in 0..3 {
        server.begin("8", 'R', &[&Board::new(".1", White, "f5")]);
        server.expect("tell /os resign .1");
        server.end("8", "+64.00");
    }
    let outcome = server.outcome();
    assert_eq!(outcome.code, Some(1));
    assert!(
        outcome.stderr.contains("has failed in 3 matches in a row"),
        "{outcome:?}"
    );
    assert_eq!(server.count_heard("tell /os play"), 0);
    let game = &server.saved()[2];
    assert_eq!(game["termination"], "illegal");
    assert!(game["cause"].as_str().unwrap().starts_with("played a1"));
}

#[test]
fn a_win_on_the_board_after_the_initial_time_is_saved_as_the_servers_loss() {
    let mut server = Server::with_client("easy --matches 1");
    server.begin("8", 'T', &[&Board::new(".1", Black, WIPE)]);
    server.say("/os: timeout .1 alpha (*)");
    server.end("8", "+2.00");
    assert!(
        server
            .outcome()
            .success()
            .contains("alpha has used up its initial time")
    );
    assert_eq!(server.saved()[0]["margin"], -2);
    assert_eq!(server.saved()[0]["termination"], "timeout");
}

#[test]
fn a_synchro_game_that_has_ended_is_saved_once_and_only_when_its_match_ends() {
    let mut server = Server::with_client("easy --rated --accept beta --matches 1");
    let boards = [
        Board::new(".1.0", Black, WIPE),
        Board::new(".1.1", White, ""),
    ];
    server.begin("s8", 'R', &boards.each_ref());
    server.say("/os: end .1.0 ( beta vs. alpha ) +2.00");
    server.end("s8", "beta left");
    server.begin("s8", 'R', &boards.each_ref());
    server.say("/os: fatal-timeout .1.1 beta (*)");
    server.say("/os: end .1.1 ( beta vs. alpha ) -64.00");
    server.end("s8", "-31.00");
    server.outcome().success();
    let margins: Vec<_> = server
        .saved()
        .iter()
        .map(|it| it["margin"].clone())
        .collect();
    assert_eq!(margins, [-2, -64]);
}

#[test]
fn a_second_run_adds_to_the_file_even_if_its_last_newline_is_missing() {
    let mut server = Server::new();
    for _ in 0..2 {
        server.start("easy --matches 1").log_in();
        server.begin("8", 'T', &[&Board::new(".1", Black, WIPE)]);
        server.end("8", "-64.00");
        server.outcome().success();
        let text = server.sandbox.read("games.jsonl");
        server.sandbox.write("games.jsonl", text.trim_end());
    }
    assert_eq!(server.saved().len(), 2);
}

#[test]
fn games_that_cannot_be_saved_are_printed() {
    let mut server = Server::with_client("easy");
    std::fs::remove_file(server.sandbox.path("games.jsonl")).unwrap();
    std::fs::create_dir(server.sandbox.path("games.jsonl")).unwrap();
    server.begin("8", 'T', &[&Board::new(".1", Black, WIPE)]);
    server.end("8", "-64.00");
    let outcome = server.outcome();
    assert_eq!(outcome.code, Some(1));
    assert!(
        outcome.stderr.contains(&format!(r#""moves":"{WIPE}""#)),
        "{outcome:?}"
    );
}

#[test]
fn ctrl_c_while_a_bot_thinks_does_not_resign() {
    let mut server = with_bot("if words[1] == 'O': time.sleep(600)", "--rated");
    let boards = [".1.0", ".1.1"].map(|id| Board::new(id, White, "f5"));
    server.begin("s8", 'R', &boards.each_ref());
    server.catch_up();
    let outcome = server.interrupt();
    assert!(outcome.stderr.contains("match .1 is stored"), "{outcome:?}");
    assert!(!outcome.stderr.contains("resigning"), "{outcome:?}");
}
