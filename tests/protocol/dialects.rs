//! Picking the dialect, and the log.

use crate::common::run;
use crate::peer::script;

#[test]
fn the_first_command_picks_the_dialect() {
    for (first, reply) in [
        ("protocol_version", "= 2"),
        ("name", "= reversi"),
        ("version", "= "),
        ("list_commands", "= protocol_version"),
        ("known_command genmove", "= true"),
        ("boardsize 8", "= "),
        ("play B F5", "= "),
        ("1 quit", "=1 "),
        ("gogui-rules_game_id", "= Othello"),
        ("gogui-unheard_of", "? unknown command"),
        ("nboard 2", "set myname reversi"),
        ("hello", "ok name=reversi"),
        ("play f5 d6", "ok"),
        ("undo", "error empty"),
        ("quit", "ok"),
        ("12 monkeys", "error unknown"),
    ] {
        let lines = script(&[], format!("\u{feff}\r\n# a comment\n{first}\r\n"));
        assert!(lines[0].starts_with(reply), "{first}: {lines:?}");
    }
}

#[test]
fn the_dialect_stays_and_a_flag_can_fix_it() {
    assert!(script(&[], "hello\nname\n")[1].starts_with("error unknown"));
    assert_eq!(script(&[], "name\nhello\n")[2], "? unknown command");
    assert_eq!(script(&["--protocol", "gtp"], "quit\n"), ["= ", ""]);
    assert_eq!(script(&["--protocol", "nboard"], "ping 1\n"), ["pong 1"]);
    assert!(script(&["--protocol", "native"], "name\n")[0].starts_with("error unknown"));
    assert_eq!(run(&["--protocol", "uci"], "").code, Some(2));
}

#[test]
fn a_protocol_that_we_do_not_speak_gets_one_line_that_names_ours() {
    for (opening, name) in [
        ("uci\nisready\n", "UCI"),
        ("usi\n", "USI"),
        ("xboard\nprotover 2\n", "xboard"),
    ] {
        let lines = script(&[], opening);
        assert_eq!(lines.len(), 1, "{lines:?}");
        for word in [name, "GTP", "NBoard", "native"] {
            assert!(lines[0].contains(word), "{lines:?}");
        }
    }
}

#[test]
fn the_log_keeps_both_directions_of_every_start_with_times() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("engine.log");
    for input in ["name\n", "\x1b[2J\n"] {
        script(&["--log", path.to_str().unwrap()], input);
    }
    let log = std::fs::read_to_string(path).unwrap();
    let entries: Vec<_> = (log.lines())
        .map(|line| {
            let [time, _process, entry] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                panic!("{line}");
            };
            time.parse::<jiff::Timestamp>().unwrap();
            entry
        })
        .collect();
    assert_eq!(
        entries[..4],
        ["< name", "> = reversi", "> ", r"< \u{1b}[2J"]
    );
}

#[test]
fn a_log_that_cannot_be_opened_is_named() {
    let outcome = run(&["--log", "no/such/folder/log"], "hello\n");
    assert_eq!(outcome.code, Some(1));
    assert!(outcome.stderr.contains("no/such/folder/log"), "{outcome:?}");
}
