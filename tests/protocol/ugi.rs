//! UGI.

use crate::common::{PASS, WIPE};
use crate::peer::{Peer, script};

fn position(moves: &str) -> String {
    let squares: Vec<_> = (0..moves.len())
        .step_by(2)
        .map(|at| &moves[at..at + 2])
        .collect();
    format!("position startpos moves {}", squares.join(" "))
}

/// The lines after the greeting.
fn session(commands: &str) -> Vec<String> {
    let lines = script(&[], format!("ugi\n{commands}\n"));
    lines
        .into_iter()
        .skip_while(|line| line != "ugiok")
        .skip(1)
        .collect()
}

#[test]
fn the_engine_referees_through_queries_with_passes_in_any_spelling() {
    let queries = "query p1turn\nquery gameover\nquery result";
    let answers = |position: String| {
        session(&format!("{position}\n{queries}"))
            .join(" ")
            .replace("response ", "")
    };
    assert_eq!(answers(position(PASS)), "true false none");
    for pass in ["0000", "pass", "PA"] {
        assert_eq!(
            answers(format!("{} {pass}", position(PASS))),
            "false false none"
        );
    }
    assert_eq!(answers(position(WIPE)), "false true p1win");
    assert_eq!(
        answers("position fen 8/8/8/8/8/8/8/Pp6 w - - 0 1 moves c1".into()),
        "true true p2win"
    );
}

#[test]
fn go_plays_nothing_and_its_answer_has_two_words() {
    let lines = session(
        "setoption name Level value 4\nposition startpos\ngo p1time 9000 p2time 9000 p1inc 0 p2inc 0 depth 2\nquery p1turn",
    );
    assert!(lines[0].starts_with("info depth 2 score cp "), "{lines:?}");
    assert_eq!(
        (lines[1].split(' ').count(), lines[2].as_str()),
        (2, "response true")
    );
    assert_eq!(
        session(&format!("{}\ngo depth 1", position(PASS)))
            .last()
            .unwrap(),
        "bestmove 0000"
    );
}

#[test]
fn a_bad_command_is_named_and_changes_nothing() {
    let lines = session(
        "position startpos moves f5\nposition startpos moves f5 d6 a1\nsetoption name hash value 0\nquery p1turn",
    );
    assert!(
        lines[0].starts_with("info string error: ") && lines[0].contains("a1"),
        "{lines:?}"
    );
    assert!(lines[1].starts_with("info string error: "), "{lines:?}");
    assert_eq!(lines[2], "response false");
}

#[test]
fn the_same_position_again_keeps_the_table() {
    let lines = session(&format!(
        "setoption name threads value 1\nsetoption name level value max\n{}",
        format!("{}\ngo depth 14\n", position("f5f6e6f4")).repeat(2)
    ));
    let nodes = |line: &String| {
        line.split(' ')
            .skip_while(|&it| it != "nodes")
            .nth(1)?
            .parse::<u64>()
            .ok()
    };
    let nodes: Vec<_> = lines.iter().filter_map(nodes).collect();
    assert!(2 * nodes[1] < nodes[0], "{nodes:?}");
}

#[test]
fn isready_is_answered_during_a_search_that_stop_then_ends() {
    let mut engine = Peer::start(&["--threads", "1"]);
    engine.send("ugi\ngo infinite\nisready");
    assert_eq!(
        engine
            .until(|line| line == "readyok")
            .iter()
            .filter(|it| it.starts_with("bestmove"))
            .count(),
        0
    );
    engine.send("stop");
    assert!(engine.finish().last().unwrap().starts_with("bestmove "));
}

#[test]
fn an_opening_may_be_a_list_of_moves_and_ownbook_switches_the_book() {
    for opening in ["f5d6c3", "F5 D6 C3", "f5 moves d6 c3"] {
        let lines = session(&format!("position fen {opening}\nquery p1turn"));
        assert_eq!(lines, ["response false"]);
    }
    let searches = |value| {
        let set = format!("setoption name level value 2\nsetoption name OwnBook value {value}");
        session(&format!("{set}\ngo"))[0].starts_with("info depth 2 ")
    };
    assert_eq!([searches(true), searches(false)], [false, true]);
}
