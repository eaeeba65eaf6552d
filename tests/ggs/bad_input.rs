//! Chat, malformed messages, and wrong calls.

use std::fs::File;

use reversi::Color::{Black, White};

use crate::common::sandbox::finish;
use crate::common::{END, WIPE};
use crate::mutate::Mutator;
use crate::server::{Board, PASSWORD, Server, framed};

const REQUEST: &str = "/os: + .5 1720.0 beta 05:00//02:00 8 U 1720.0 alpha";

#[test]
fn chat_is_shown_as_text_and_never_obeyed() {
    let mut server = Server::with_client("easy --accept anyone");
    server.say(&format!("beta: hello\nREADY\n{REQUEST}"));
    server.say(&format!("beta: {REQUEST}"));
    server.say(&format!(".chat {REQUEST}"));
    server.say("beta: tell /td join 1");
    server.say(&format!("beta: Ali Baba said {PASSWORD}"));
    server.say("beta: ERR user '/os' not found.");
    server.say("beta: \x1b[2J\u{9b}31m");
    server.catch_up();
    assert_eq!(
        server.count_heard("tell /os accept") + server.count_heard("tell /td"),
        0
    );
    let outcome = server.interrupt();
    assert!(
        outcome.stdout.contains("> beta: hello |READY |/os: + .5"),
        "{outcome:?}"
    );
    assert!(
        outcome.stdout.contains(r"> beta: \u{1b}[2J\u{9b}31m"),
        "{outcome:?}"
    );
    // A mask would show that those words are the password.
    assert!(!outcome.stdout.contains("***"), "{outcome:?}");
    assert_eq!(outcome.stderr, "");
}

#[test]
fn malformed_messages_are_reported_and_change_nothing() {
    let mut server = Server::with_client("easy --matches 1");
    let mut board = Board::new(".1", White, "");
    server.begin("8", 'T', &[&board]);
    let update = board.clone().play("f5");
    let cases = [
        (update.replace("1: f5", "1: a1"), "illegal or out of order"),
        (update.replace("1: f5", "9: f5"), "illegal or out of order"),
        (update.replace("1: f5", "1: d3"), "do not lead to its board"),
        (update.replace("1: f5", "1: z9"), "a move is unreadable"),
        (update.replace(" 8 - -", " 8 -"), "its board is not 8x8"),
        (update.replace("05:00", "soon"), "a clock is unreadable"),
        (update.replace(".1 8", ".x 8"), "its id is not a game's"),
        ("/os: update .1 8 K?".into(), "it lacks a board"),
        ("/os: + .5 beta".into(), "too few or too many words"),
        (
            "/os: - match .1 1 beta 1 alpha 8 R NaN".into(),
            "its score is not",
        ),
        (
            format!("beta: {}READY", "x".repeat(64 * 1024 * 20 - 6)),
            "longer than 64 KiB",
        ),
        (
            format!("beta: {}", "line\n".repeat(100_000)),
            "longer than 64 KiB",
        ),
    ];
    cases.iter().for_each(|(text, _)| server.say(text));
    let result = server.play_out(&mut board);
    server.end("8", &format!("{result:+}.00"));
    let outcome = server.outcome();
    assert_eq!(outcome.stderr.lines().count(), cases.len(), "{outcome:?}");
    for (line, (_, cause)) in outcome.stderr.lines().zip(cases) {
        assert!(line.contains(cause) && line.len() < 400, "{line}");
    }
    assert_eq!(server.saved()[0]["moves"], board.game.transcript());
}

#[test]
fn after_a_garbled_move_it_asks_for_the_game_again_and_plays_on() {
    let mut server = Server::with_client("easy");
    let mut board = Board::new(".1", White, "");
    server.begin("8", 'T', &[&board]);
    server.say(&board.play("f5").replace("to move", "to"));
    server.expect("tell /os moves .1");
    server.say(&board.join());
    server.say(&board.join());
    server.step(&mut board);
    server.say("/os: - match .1 1720 beta");
    server.expect("tell /os moves .1");
    server.say("/os: ERR match '.1' not found.");
    server.catch_up();
    assert_eq!(server.count_heard("tell /os play"), 1);
    assert!(
        server
            .interrupt()
            .stderr
            .contains("match .1 has ended unseen")
    );
    assert_eq!(server.saved().len(), 1);
}

#[test]
fn a_server_cannot_start_matches_without_end() {
    let mut server = Server::with_client("easy");
    for id in [".1", ".2", ".3", ".4", ".5"] {
        server.say(&Board::new(id, White, "").join());
    }
    server.catch_up();
    let outcome = server.interrupt();
    assert_eq!(outcome.stdout.matches("(Black)").count(), 4);
    assert!(outcome.stderr.contains("too many matches are in play"));
}

#[test]
fn damaged_messages_never_stop_the_client_or_save_an_unreadable_game() {
    let mut server = Server::new();
    let mut command = server.command("easy --accept beta --rated --out games.jsonl");
    let output = File::create(server.sandbox.path("output")).unwrap();
    command.stdout(output.try_clone().unwrap()).stderr(output);
    server.spawn(command).log_in();
    let mut board = Board::starting_at(".1.0", White, END);
    let messages = [
        REQUEST.into(),
        "/os: stored 1 alpha\n.9 02 Jan 2027 11:12:26 beta alpha 8:l".into(),
        "/os: + match .1 1720 beta 1720 alpha s8 R".into(),
        board.join(),
        Board::new(".1.1", Black, WIPE).join(),
        board.play("a1/2.00/0.50"),
        "/os: timeout .1.0 beta (*)".into(),
        "/os: end .1.0 ( beta vs. alpha ) -64.00".into(),
        "/os: - match .1 1720 beta 1720 alpha s8 R -64.00 .9".into(),
    ];
    let mut mutator = Mutator::new(1);
    for _ in 0..200 {
        for message in &messages {
            let damaged = mutator.damage(framed(message).as_bytes());
            server.write([&damaged[..], b"\r\nREADY\r\n"].concat());
            server.say(message);
        }
        server.catch_up();
    }
    assert_eq!(server.interrupt().code, Some(130));
    let output = server.sandbox.read("output");
    assert!(output.matches("skipped a message").count() > 500);
    assert!(!output.contains(|c: char| c.is_control() && c != '\n'));
    let converted = server.sandbox.run("convert games.jsonl").success();
    assert_eq!(converted.lines().count(), server.saved().len());
    assert!(server.saved().len() > 100);
}

#[test]
fn a_wrong_call_is_refused_before_it_connects() {
    let server = Server::new();
    server.sandbox.write("notes.txt", "my notes");
    let refuses = |mut command: std::process::Command, message: &str| {
        let outcome = finish(command.spawn().unwrap());
        assert_eq!(outcome.code, Some(2), "{outcome:?}");
        assert!(outcome.stderr.contains(message), "{outcome:?}");
    };
    for (args, message) in [
        ("--ask 'b\nquit'", "a login is 2 to 8"),
        ("--accept 'beta,$x'", "a login is 2 to 8"),
        ("--ask alpha", "your own login"),
        ("--ask beta --type 8k", "expected 8, 8b or 8w"),
        ("--ask beta --type 8r14", "expected 8, 8b or 8w"),
        ("--ask beta --type s8r60", "expected 8, 8b or 8w"),
        ("--ask beta --clock '05:00 delta'", "expected INITIAL"),
        ("--ask beta --clock 00:00", "expected INITIAL"),
        ("--ask beta --clock 1:99", "expected INITIAL"),
        ("--clock 05:00", "--ask <NAME>"),
        ("--tc 10", "cannot be used with"),
        ("--set 1:tc=10", "the server keeps the clock"),
        ("--out notes.txt", "holds other data"),
    ] {
        refuses(server.command(args), message);
    }
    assert_eq!(server.sandbox.read("notes.txt"), "my notes");
    let [mut unset, mut two_lines] = [server.command(""), server.command("")];
    unset.env_remove("GGS_PASSWORD");
    refuses(unset, "GGS_PASSWORD: it is not set");
    two_lines.env("GGS_PASSWORD", "a\nquit");
    refuses(two_lines, "a line break");
    server
        .sandbox
        .fails("ggs --login alpha", 2, "--server <HOST:PORT>");
    server.sandbox.fails(
        "ggs --login alpha --server localhost",
        2,
        "expected HOST:PORT",
    );
}
