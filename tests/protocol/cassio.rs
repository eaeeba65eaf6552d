//! Cassio's protocol.

use reversi::Position;

use crate::common::END;
use crate::peer::{Peer, script};

fn board(position: &str) -> String {
    position.replace(' ', "")
}

fn session(commands: &[&str]) -> Vec<String> {
    script(
        &[],
        commands
            .iter()
            .map(|it| format!("ENGINE-PROTOCOL {it}\n"))
            .collect::<String>(),
    )
}

/// A result line's parts, from its move to its line of play.
fn finding(command: &str, position: &str, limits: &str) -> Vec<String> {
    let lines = session(&[&format!("{command} {} {limits}", board(position))]);
    assert_eq!(lines[1..], ["ready.", "bye bye."]);
    let parts: Vec<_> = lines[0].split(", ").map(str::to_owned).collect();
    assert!(
        parts[0] == board(position)
            && parts[6].starts_with("node ")
            && parts[7].starts_with("time ")
    );
    parts[1..6].to_vec()
}

#[test]
fn each_command_gets_its_reply_and_some_get_none() {
    let lines = session(&[
        "init",
        "get-version",
        "empty-hash",
        "feed-hash x",
        "new-position",
        "nonsense",
        "quit",
    ]);
    let version = concat!("version: reversi ", env!("CARGO_PKG_VERSION"));
    let error = "ERROR: \"nonsense\" is not a command";
    assert_eq!(
        lines,
        [
            "ready.", version, "ready.", "ready.", error, "ready.", "bye bye."
        ]
    );
    assert_eq!(
        script(&[], "\nENGINE-PROTOCOL init\n"),
        ["ready.", "ready.", "bye bye."]
    );
    assert_eq!(script(&["-cassio"], "\n"), ["ready.", "bye bye."]);
}

#[test]
fn a_solve_gives_bounds_for_the_side_to_move_in_any_window() {
    let exact = finding("endgame-search", END, "-64 64 100");
    assert_eq!(
        exact[1..4],
        ["depth 14", "@100%", "B+2.00 <= v <= B+2.00"]
            .map(|it| it.replace("14", &END.matches('-').count().to_string()))
    );
    for (window, bounds) in [
        ("-1 1", "B+2.00 <= v <= B+64.00"),
        ("1 3", "B+2.00 <= v <= B+2.00"),
        ("2 3", "B-64.00 <= v <= B+2.00"),
        ("-20.5 -9.5", "B-8.00 <= v <= B+64.00"),
        ("10 64", "B-64.00 <= v <= B+10.00"),
    ] {
        assert_eq!(
            finding("endgame-search", END, &format!("{window} 100"))[3],
            bounds,
            "{window}"
        );
    }
}

#[test]
fn whites_moves_and_passes_are_in_lower_case() {
    let must_pass = format!("XO{} O", "-".repeat(62));
    let found = finding("endgame-search", &must_pass, "-64 64 100");
    assert_eq!(
        [&found[0], &found[3], &found[4]],
        ["move pa", "W-64.00 <= v <= W-64.00", "paC1"]
    );
    let found = finding(
        "midgame-search",
        &Position::START.to_string(),
        "-64 64 6 73",
    );
    assert_eq!(found[1..3], ["depth 6", "@73%"]);
}

#[test]
fn a_search_answers_questions_and_a_stop_drops_what_was_queued_for_one_ready() {
    let endless = format!(
        "ENGINE-PROTOCOL endgame-search {} -64 64 100",
        board(&Position::START.to_string())
    );
    let mut engine = Peer::start(&["--threads", "1"]);
    engine.send(&endless);
    engine.send("ENGINE-PROTOCOL get-version");
    engine.send("");
    assert_eq!(engine.line().unwrap(), "ok.");
    engine.send("ENGINE-PROTOCOL get-search-infos");
    assert!(engine.line().unwrap().starts_with("node "));
    for line in [
        &endless,
        "ENGINE-PROTOCOL stop",
        "ENGINE-PROTOCOL get-search-infos",
        &endless,
        "ENGINE-PROTOCOL quit",
    ] {
        engine.send(line);
    }
    assert_eq!(engine.finish(), ["ready.", "ready.", "bye bye."]);
}

#[test]
fn numbers_that_are_left_over_are_ignored_and_a_finished_game_has_no_move() {
    let found = finding("endgame-search", END, "-64 64 14 100");
    assert_eq!([&found[0], &found[3]], ["move A1", "B+2.00 <= v <= B+2.00"]);
    let over = format!("XX{} O", "-".repeat(62));
    assert_eq!(finding("endgame-search", &over, "-64 64 100")[0], "move --");
}
