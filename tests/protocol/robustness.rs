//! Input and output that go wrong.

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use reversi::{Dialect, Engine, Level, Settings};

use crate::common::{BINARY, END, PASS};
use crate::mutate::Mutator;
use crate::peer::{Peer, exit_code, field, script};

/// The most memory that a process has held, in MiB.
fn peak_memory(process: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM"));
    let kibibytes = line.unwrap().split_whitespace().nth(1).unwrap();
    kibibytes.parse::<u64>().unwrap() >> 10
}

#[test]
fn bytes_that_are_not_text_get_one_printable_error() {
    let lines = script(&[], b"\xff\xfe\x00\x1b[2J\rx\nplay f5 \xc3\x28\nboard\n");
    assert!(lines[0].starts_with("error unknown "), "{lines:?}");
    assert!(lines[1].starts_with("error syntax "), "{lines:?}");
    assert_eq!(field(&lines[2], "history"), "");
    assert!(!lines.concat().contains(char::is_control));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn a_line_of_100_mb_is_refused_without_being_held() {
    let mut engine = Peer::start(&[]);
    engine.ask("play f5");
    let megabyte = vec![b'x'; 1_000_000];
    (0..100).for_each(|_| engine.write(&megabyte));
    assert!(engine.ask("").starts_with("error limit "));
    assert_eq!(field(&engine.ask("board"), "history"), "f5");
    assert!(peak_memory(engine.id()) < 32);
}

#[test]
fn the_limit_on_a_line_is_64_kib_exactly() {
    for end in ["\n", "\r\n"] {
        let padded = |length: usize| format!("moves{}{end}", " ".repeat(length - 5));
        let input = [65_536, 65_537, 65_538, 65_539, 5].map(padded).concat();
        let lines = script(&[], input);
        let kinds: Vec<_> = lines.iter().map(|line| &line[..2]).collect();
        assert_eq!(kinds, ["ok", "er", "er", "er", "ok"]);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn a_flood_behind_an_infinite_search_neither_hangs_nor_fills_memory() {
    let mut engine = Peer::start(&["--hash", "1"]);
    engine.send("hint infinite");
    let line = format!("play {}", "z".repeat(60_000));
    (0..1000).for_each(|_| engine.send(&line));
    assert!(engine.reply().starts_with("ok move="));
    (0..1000).for_each(|_| assert!(engine.reply().starts_with("error syntax ")));
    assert!(peak_memory(engine.id()) < 48);
}

#[test]
fn a_closed_output_ends_the_process_quietly_even_in_a_search() {
    for commands in ["show\n", "hint infinite\n", "solve\n"] {
        let mut command = Command::new(BINARY);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        drop(child.stdout.take());
        // The engine may have gone already, and our end stays open either way.
        let _ = input.write_all(commands.repeat(100).as_bytes());
        assert_eq!(exit_code(&mut child), Some(0), "{commands}");
        let mut stderr = String::new();
        child.stderr.unwrap().read_to_string(&mut stderr).unwrap();
        assert_eq!(stderr, "");
    }
}

/// The replies to 3,000 damaged copies of some commands, and the lines that they were made of.
fn fuzz(dialect: Dialect, commands: &[&str], last: &str) -> (Vec<Vec<u8>>, String) {
    let mut mutator = Mutator::new(2);
    let mut lines = Vec::new();
    for _ in 0..3000 {
        let command = commands[mutator.below(commands.len())].as_bytes();
        let mut line = match mutator.below(3) {
            0 => command.to_vec(),
            _ => mutator.damage(command),
        };
        line.retain(|&byte| byte != b'\n');
        lines.push(line);
    }
    lines.push(last.into());
    let engine = Engine::new(Level::Easy, Settings::default());
    let (input, mut output) = (std::io::Cursor::new(lines.join(&b'\n')), Vec::new());
    reversi::serve(engine, Some(dialect), input, &mut output).unwrap();
    (lines, String::from_utf8(output).unwrap())
}

#[test]
fn every_damaged_native_command_gets_exactly_one_answer() {
    let (board, pass) = (
        format!("setboard {END} moves a1"),
        format!("play {PASS} pass"),
    );
    let commands = [
        &board,
        &pass,
        "newgame",
        "play 1. F5, D6",
        "undo 2",
        "undo black",
        "hint all depth 2",
        "go btime 100 wtime 100 binc 1 winc 1",
        "go movetime 5 nodes 9",
        "set seed 4",
        "result",
        "set book off",
        "show",
        "board",
        "moves",
        "stop",
    ];
    let (lines, output) = fuzz(Dialect::Native, &commands, "hello");
    let is_command = |line: &&Vec<u8>| {
        let text = String::from_utf8_lossy(line);
        !text.trim().is_empty() && !text.trim().starts_with('#')
    };
    let answers: Vec<_> = output
        .lines()
        .filter(|line| !line.starts_with("info "))
        .collect();
    assert_eq!(answers.len(), lines.iter().filter(is_command).count());
    assert!(
        answers
            .iter()
            .all(|line| line.starts_with("ok") || line.starts_with("error "))
    );
    assert!(answers.last().unwrap().starts_with("ok name=reversi"));
}

#[test]
fn damaged_gtp_commands_get_well_formed_replies() {
    let board = format!("grhino-setup_board {END}");
    let commands = [
        &board,
        "clear_board",
        "7 play black f5",
        "play w pass",
        "genmove b",
        "genmove white",
        "undo",
        "time_settings 10 5 2",
        "time_left b 3.5 1",
        "final_score",
        "showboard",
        "boardsize 8",
        "gogui-rules_board",
        "reversi-hint 2",
        "reversi-draw_scores",
    ];
    let (_, output) = fuzz(Dialect::Gtp, &commands, "99 name");
    assert!(output.ends_with("=99 reversi\n\n"));
    for reply in output.split_terminator("\n\n") {
        assert!(reply.starts_with(['=', '?']), "{reply}");
    }
}

#[test]
fn damaged_nboard_commands_get_only_lines_that_nboard_knows() {
    let start = "(;GM[Othello]TI[01:00/2/0]TY[8]BO[8 ---------------------------O*------*O\
                 --------------------------- *]B[F5//1.5]W[D6/0.5/2];)";
    let game = format!("set game {start}");
    let commands = [
        &game,
        "move C3/1.0/0.2",
        "move PA",
        "go",
        "ping 3",
        "learn",
        "set depth 2",
    ];
    let (_, output) = fuzz(Dialect::Nboard, &commands, "ping 99");
    assert!(output.ends_with("pong 99\n"));
    for line in output.lines() {
        let known = ["===", "pong", "status", "nodestats", "learned"];
        assert!(known.contains(&line.split(' ').next().unwrap()), "{line}");
    }
}
