//! Logging in, losing the connection, and leaving.

use reversi::Color::{Black, White};

use crate::common::sandbox::finish;
use crate::server::{Board, PASSWORD, Server};

#[test]
fn a_rated_game_is_resumed_after_the_connection_is_cut() {
    let mut server = Server::with_client("easy --rated --ask beta --type 8 --matches 1");
    let mut board = Board::new(".1", Black, "");
    server.begin("8", 'R', &[&board]);
    for _ in 0..10 {
        server.step(&mut board);
    }
    server.cut();
    server.log_in();
    server.expect("tell /os stored");
    server.say("/os: stored 2 alpha\n.8 02 Jan 2027 11:12:20 alpha    delta    8:l\n.9 02 Jan 2027 11:12:26 beta     alpha    8:l");
    server.expect("tell /os ask .9");
    server.begin("8", 'R', &[&board]);
    let result = server.play_out(&mut board);
    server.end("8", &format!("{result:+}.00"));
    let outcome = server.outcome();
    assert!(
        outcome.stderr.contains("match .1 is stored by the server"),
        "{outcome:?}"
    );
    assert!(outcome.success().contains("resumed at move 11"));
    // It neither asked the player who was not named, nor asked for a new match.
    assert_eq!(server.count_heard("tell /os ask"), 1);
    assert_eq!(server.saved().len(), 1);
    assert_eq!(server.saved()[0]["moves"], board.game.transcript());
}

#[test]
fn a_tournament_game_is_saved_once_whether_it_resumes_or_ends_during_a_lost_connection() {
    for resumes in [true, false] {
        let mut server = Server::with_client("easy --matches 1");
        let mut board = Board::new(".1", Black, "");
        server.begin("8", 'T', &[&board]);
        for _ in 0..9 {
            server.step(&mut board);
        }
        server.catch_up();
        server.cut();
        server.log_in();
        server.expect("tell /os moves .1");
        if resumes {
            server.say(&board.join());
            let result = server.play_out(&mut board);
            server.end("8", &format!("{result:+}.00"));
        } else {
            server.say("/os: ERR match '.1' not found.");
        }
        assert_eq!(server.outcome().stderr.contains("ended unseen"), !resumes);
        let saved = server.saved();
        assert_eq!(saved.len(), 1);
        assert_eq!(saved[0]["moves"], board.game.transcript());
        assert_eq!(saved[0]["termination"] == "unfinished", !resumes);
    }
}

#[test]
fn the_delay_between_logins_grows_and_a_refusal_ends_them() {
    let mut server = Server::with_client("easy");
    server.say(": ERR user '/os' not found.");
    server.ask_for_password();
    server.cut();
    server.ask_for_password();
    server.write(": ERR Password is incorrect.\r\n");
    let outcome = server.outcome();
    assert_eq!(outcome.code, Some(1));
    for part in [
        "service is not running; trying again in 1 s",
        "again in 2 s",
        "refused the login alpha",
    ] {
        assert!(outcome.stderr.contains(part), "{outcome:?}");
    }
}

#[test]
fn a_refused_login_is_not_retried_and_the_password_is_in_no_message_or_log() {
    let mut server = Server::new();
    let mut command = server.command("easy");
    command.env("RUST_LOG", "trace");
    server.spawn(command).log_in();
    server.say(&format!(": ERR command '{PASSWORD}' not recognized."));
    server.catch_up();
    server.cut();
    server.ask_for_password();
    server.write(format!(
        ": ERR {PASSWORD} is incorrect.\r\n: Enter login\r\n"
    ));
    let outcome = server.outcome();
    assert_eq!(outcome.code, Some(1));
    assert!(
        outcome.stderr.contains("to GGS: tell /os open"),
        "{outcome:?}"
    );
    assert!(
        outcome.stderr.contains("login alpha: *** is incorrect."),
        "{outcome:?}"
    );
    assert!(!format!("{outcome:?}").contains(PASSWORD), "{outcome:?}");
}

#[test]
fn a_first_login_that_fails_is_an_error() {
    let mut server = Server::new();
    server.start("easy").ask_for_password();
    server.cut();
    let outcome = server.outcome();
    assert_eq!(outcome.code, Some(1));
    assert!(
        outcome.stderr.contains("cannot log in to 127.0.0.1:"),
        "{outcome:?}"
    );
}

#[test]
fn ctrl_c_stops_the_search_and_says_what_becomes_of_the_match() {
    for (stakes, fate) in [
        ('U', "discards it"),
        ('R', "is stored"),
        ('T', "clocks keep running"),
    ] {
        let mut server = Server::with_client("max --no-book --threads 1 --accept beta");
        let board = Board {
            clock: "99:00:00",
            ..Board::new(".1", White, "f5")
        };
        server.begin("8", stakes, &[&board]);
        server.catch_up();
        let outcome = server.interrupt();
        assert_eq!(outcome.code, Some(130));
        assert!(outcome.stderr.contains(fate), "{outcome:?}");
        // The others will be saved when they have been resumed and finished.
        assert_eq!(server.saved().len(), usize::from(stakes == 'U'));
    }
}

#[test]
fn a_second_client_with_the_same_login_is_refused_before_it_connects() {
    let mut server = Server::with_client("easy");
    let second = finish(server.command("easy").spawn().unwrap());
    assert_eq!(second.code, Some(1));
    assert!(
        second.stderr.contains("a second login would disconnect it"),
        "{second:?}"
    );
    server.catch_up();
}

#[test]
#[ignore = "waits 20 seconds"]
fn an_idle_client_sends_an_empty_line_to_keep_its_connection() {
    let mut server = Server::with_client("easy");
    server.catch_up();
    assert_eq!(server.expect(""), "");
    server.catch_up();
}
