//! Whom the client plays: requests in both directions, and tournaments.

use reversi::Color::{Black, White};

use crate::common::END;
use crate::server::{Board, Server};

/// Sends request .5 and withdraws it, and returns whether it was accepted.
fn is_accepted(server: &mut Server, asker: &str, terms: &str) -> bool {
    let request = format!(".5 1720.0 {asker:8} 05:00//02:00 {terms} 1720.0 alpha");
    let before = server.count_heard("tell /os accept .5");
    let declined = server.count_heard("tell /os decline .5");
    server.say(&format!("/os: + {request}"));
    server.say(&format!("/os: - {request}"));
    server.catch_up();
    let accepted = server.count_heard("tell /os accept .5") - before;
    assert_eq!(
        server.count_heard("tell /os decline .5") - declined,
        1 - accepted
    );
    accepted == 1
}

#[test]
fn only_the_players_who_were_named_are_accepted() {
    let mut server = Server::with_client("easy --accept beta,gamma");
    for (asker, expected) in [
        ("beta", true),
        ("gamma", true),
        ("delta", false),
        ("Beta", false),
    ] {
        assert_eq!(is_accepted(&mut server, asker, "8 U"), expected, "{asker}");
    }
    let printed = server.interrupt().stdout;
    let line =
        "request .5 from delta: 8 at 05:00//02:00, unrated; declined, since --accept does not";
    assert!(printed.contains(line), "{printed}");
}

#[test]
fn komi_anti_other_boards_and_unwanted_rated_matches_are_declined() {
    let mut server = Server::with_client("easy --accept anyone");
    for terms in ["8 U", "8b U", "8w U", "s8 U", "s8r14 U"] {
        assert!(is_accepted(&mut server, "delta", terms), "{terms}");
    }
    for terms in [
        "8k U", "8a U", "8kr16 U", "s8r14a U", "10 U", "88 U", "s88r14 U", "8 R", "8 S",
    ] {
        assert!(!is_accepted(&mut server, "delta", terms), "{terms}");
    }
}

#[test]
fn a_request_with_two_clocks_shows_both() {
    let mut server = Server::with_client("easy");
    server.say("/os: + .5 1720.0 beta 05:00//02:00 8 U 1720.0 alpha 00:10//02:00");
    server.catch_up();
    let printed = server.interrupt().stdout;
    assert!(
        printed.contains("05:00//02:00 (00:10//02:00 for alpha)"),
        "{printed}"
    );
}

#[test]
fn a_request_during_a_match_is_declined() {
    let mut server = Server::with_client("easy --accept anyone");
    server.begin("8", 'U', &[&Board::new(".1", White, "")]);
    assert!(!is_accepted(&mut server, "delta", "8 U"));
    server.end("8", "aborted");
    assert!(is_accepted(&mut server, "delta", "8 U"));
}

#[test]
fn it_asks_again_after_each_match_and_while_the_opponent_is_away() {
    let mut server =
        Server::with_client("easy --ask beta --type 8w --clock 01:00/00:02 --matches 2");
    assert_eq!(server.expect("tell /os ask "), "8w 01:00/00:02 beta");
    server.say("/os: ERR user 'beta' not found.");
    server.say("/os: ERR user 'beta' not found.");
    for _ in 0..2 {
        server.expect("tell /os ask 8w");
        server.begin("8w", 'U', &[&Board::new(".1", White, "")]);
        server.end("8w", "-64.00");
    }
    let printed = server.outcome().success();
    assert_eq!(printed.matches("waiting for a player").count(), 1);
    assert_eq!(server.saved().len(), 2);
}

#[test]
fn it_gives_up_on_an_opponent_who_refuses_three_times() {
    let mut server = Server::with_client("easy --ask beta");
    server.expect("tell /os ask s8r14 05:00//02:00 beta");
    server.say("/os: ERR your request doesn't fit the opponent's formula.");
    for sign in ['+', '-', '+', '-'] {
        server.say(&format!(
            "/os: {sign} .5 1720.0 alpha 05:00//02:00 s8r14 U 1720.0 beta"
        ));
    }
    let outcome = server.outcome();
    assert_eq!(outcome.code, Some(1));
    assert!(
        outcome
            .stderr
            .contains("beta has not accepted any of the last 3"),
        "{outcome:?}"
    );
}

#[test]
fn it_explains_that_the_opponent_plays_no_rated_matches() {
    let mut server = Server::with_client("easy --rated --ask beta");
    server.say("/os: ERR rated variable mismatch.");
    server.catch_up();
    assert!(server.interrupt().stderr.contains("leave out --rated"));
}

#[test]
fn a_guest_cannot_play_rated_matches() {
    let mut server = Server::with_client("easy --rated --accept beta");
    server.say("/os: ERR you are not registered.");
    let outcome = server.outcome();
    assert_eq!(outcome.code, Some(1));
    assert!(
        outcome.stderr.contains("alpha is not registered"),
        "{outcome:?}"
    );
}

#[test]
fn a_tournament_game_is_played_without_a_request_and_goes_on_after_a_new_login() {
    let mut server = Server::with_client("easy --join 7 --matches 1");
    server.expect("tell /td join 7");
    server.say("/td: join: alpha joins tournament 7");
    assert!(!is_accepted(&mut server, "beta", "8 U"));
    let mut board = Board::starting_at(".1", Black, END);
    server.begin("8", 'T', &[&board]);
    server.step(&mut board);
    server.cut();
    server.log_in();
    server.say(&board.join());
    let result = server.play_out(&mut board);
    server.end("8", &format!("{result:+}.00"));
    let outcome = server.outcome();
    assert!(
        outcome.stderr.contains("its clocks keep running"),
        "{outcome:?}"
    );
    outcome.success();
    assert_eq!(server.count_heard("tell /os open 0"), 2);
    assert_eq!(server.count_heard("tell /td join"), 1);
    assert_eq!(server.saved()[0]["moves"], board.game.transcript());
}

#[test]
fn a_tournament_that_does_not_exist_is_an_error_but_one_that_has_started_is_not() {
    let mut server = Server::with_client("easy --join 7");
    server.say("/td: ERR 2: join: can't issue command after tournament starts");
    server.catch_up();
    server.say("/td: ERR 9: join: tournament id does not exist");
    let outcome = server.outcome();
    assert_eq!(outcome.code, Some(1));
    assert!(
        outcome
            .stderr
            .contains("cannot join tournament 7: /td: ERR 9"),
        "{outcome:?}"
    );
}

#[test]
fn a_tournament_game_with_komi_is_resigned() {
    let mut server = Server::with_client("easy --matches 1");
    server.begin("8k", 'T', &[]);
    server.expect("tell /os resign .1");
    server.end("8k", "+64.50");
    server.outcome().success();
    assert_eq!(server.saved().len(), 0);
}
