//! The manuals' exchanges, run against the binary.

use crate::common::{BINARY, run};
use crate::peer::{Peer, field, script};

const PROTOCOL: &str = include_str!("../../protocol.md");
const GUIS: &str = include_str!("../../docs/reference/gui-protocols.md");

/// The lines of each `session` block.
fn exchanges(page: &str) -> Vec<Vec<&str>> {
    let blocks = page.split("```session\n").skip(1);
    let lines = blocks.map(|block| block.lines().take_while(|&line| line != "```").collect());
    lines.collect()
}

/// A line without the values that depend on the machine, the run or the release.
fn steady(line: &str) -> String {
    let searched = line.contains(" time=");
    let words = line
        .trim_end()
        .split(' ')
        .map(|word| match word.split_once('=') {
            Some((key @ ("version" | "cpu" | "threads" | "seed" | "time"), _)) => key,
            Some(("nodes", _)) if searched => "nodes",
            // Equally good lines of play may differ after their first move.
            Some(("pv", _)) => word.split(',').next().unwrap(),
            _ => word,
        });
    words.collect::<Vec<_>>().join(" ")
}

/// Whether the lines received are those printed, where `...` stands for any `info` lines.
fn agrees(printed: &[String], received: &[String]) -> bool {
    match (printed, received) {
        ([dots, rest @ ..], [first, later @ ..]) if dots == "..." => {
            agrees(rest, received) || (first.starts_with("info") && agrees(printed, later))
        }
        ([expected, rest @ ..], [first, later @ ..]) => expected == first && agrees(rest, later),
        _ => printed.is_empty() && received.is_empty(),
    }
}

fn check(page: &str, at_least: usize) {
    let exchanges = exchanges(page);
    assert!(exchanges.len() >= at_least);
    for exchange in exchanges {
        let (mut input, mut printed) = (String::new(), Vec::new());
        for line in &exchange {
            match line.split_at(line.len().min(2)) {
                ("> ", command) => input.extend([command, "\n"]),
                ("< " | "<", reply) => printed.push(steady(reply)),
                _ => panic!("neither a command nor a reply: {line}"),
            }
        }
        let received = script(&[], &input);
        let steadied: Vec<_> = received.iter().map(|line| steady(line)).collect();
        assert!(
            agrees(&printed, &steadied),
            "{exchange:#?}\ngot {received:#?}"
        );
    }
}

#[test]
fn every_exchange_in_the_protocol_manual_is_what_the_binary_says() {
    check(PROTOCOL, 10);
}

#[test]
fn every_exchange_in_the_gui_manual_is_what_the_binary_says() {
    check(GUIS, 2);
}

#[test]
fn every_command_in_help_is_shown_in_an_exchange() {
    let help = script(&[], "help\n");
    let names = help.iter().filter_map(|line| line.split(' ').nth(1));
    let names: Vec<_> = names.filter(|&name| name != "LIMITS").collect();
    assert_eq!(names.len(), 36);
    let shown = exchanges(PROTOCOL).concat();
    for name in names {
        let sends_it = |line: &&str| line.split(' ').take(2).eq([">", name]);
        assert!(shown.iter().any(sends_it), "{name}");
    }
}

#[test]
fn every_gtp_command_is_in_the_gui_manual() {
    for name in Peer::start(&[]).gtp_ok("list_commands").lines() {
        assert!(GUIS.contains(&format!("`{name}")), "{name}");
    }
}

#[test]
fn the_example_client_plays_a_whole_game() {
    let client = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/pipe_client.py");
    let lines = Peer::of(crate::common::PYTHON, &[client, BINARY, "--level", "easy"]).finish();
    let [.., moves, result] = &lines[..] else {
        panic!("{lines:?}");
    };
    let replayed = run(&[], format!("play {moves}\nresult\n")).success();
    let margin = field(replayed.lines().last().unwrap(), "margin");
    assert_eq!(field(result, "margin"), margin);
}
