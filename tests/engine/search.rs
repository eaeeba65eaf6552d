//! What the trained levels see, and what their answers depend on.

use std::collections::HashMap;

use reversi::{Game, Position};

use crate::common::{json_lines, run};

/// White wins by 64 in three plies with g1, which the evaluation takes for a blunder.
const TRAP: &str = "f5f4e3f6d3c3c4c5d6f3e6c6f2";

/// The fields of each reply that has a move, but for the time.
fn answers(flags: &str, commands: &str) -> Vec<HashMap<String, String>> {
    let flags: Vec<_> = flags
        .split(' ')
        .chain(["--threads", "1", "--no-book"])
        .collect();
    let fields = |line: &str| {
        let pairs = line.split(' ').filter_map(|word| word.split_once('='));
        let kept = pairs.filter(|(key, _)| *key != "time");
        kept.map(|(key, value)| (key.into(), value.into()))
            .collect()
    };
    let replies = run(&flags, commands).success();
    assert!(!replies.contains("error"), "{replies}");
    replies
        .lines()
        .filter(|line| line.starts_with("ok move="))
        .map(fields)
        .collect()
}

/// The first game of the named levels' sample, up to each of these lengths.
fn beginnings(lengths: impl Iterator<Item = usize>) -> Vec<String> {
    let games = json_lines(include_str!("samples/named-levels.jsonl"));
    let moves = games[0]["moves"].as_str().unwrap();
    lengths.map(|plies| moves[..2 * plies].to_owned()).collect()
}

fn position_after(moves: &str) -> Position {
    let mut game = Game::new();
    for square in moves.as_bytes().chunks(2) {
        game.play(str::from_utf8(square).unwrap().parse().unwrap())
            .unwrap();
    }
    game.position()
}

#[test]
fn every_level_from_3_takes_a_wipe_out_in_three_plies() {
    for level in ["3", "4", "12", "20", "60", "max"] {
        let answer = answers(&format!("--level {level}"), &format!("play {TRAP}\ngo\n")).remove(0);
        let found = ["move", "score", "exact"].map(|key| answer[key].as_str());
        assert_eq!(found, ["g1", "64", "true"], "level {level}");
    }
}

#[test]
fn a_hint_scores_the_move_that_allows_a_wipe_out_as_one() {
    let (before, blunder) = TRAP.split_at(TRAP.len() - 2);
    let replies = run(&["--level", "8"], format!("play {before}\nhint all\n")).success();
    let line = format!("move={blunder} score=-64 pv={blunder},g1,");
    assert!(replies.contains(&line), "{replies}");
}

#[test]
fn go_gives_the_whole_line() {
    for (level, least) in [("hard", 7), ("10", 9)] {
        for moves in beginnings([10, 25, 47].into_iter()) {
            let answer =
                answers(&format!("--level {level}"), &format!("play {moves}\ngo\n")).remove(0);
            let line: Vec<_> = answer["pv"].split(',').collect();
            let play = |at: Position, mv: &&str| at.play(mv.parse().unwrap()).unwrap();
            let end = line.iter().fold(position_after(&moves), play);
            assert!(
                end.is_over() || (line.len() >= least && answer["exact"] == "false"),
                "{answer:?}"
            );
        }
    }
}

#[test]
fn a_position_that_is_set_up_gets_the_same_answer_whatever_came_before() {
    let mut commands: Vec<_> = (beginnings(20..44).iter())
        .map(|moves| format!("setboard start moves {moves}\ngo\n"))
        .collect();
    let forwards = answers("--level 8", &commands.concat());
    commands.reverse();
    let mut backwards = answers("--level 8", &commands.concat());
    backwards.reverse();
    assert_eq!(forwards, backwards);
}

#[test]
fn a_distant_win_by_64_takes_few_nodes() {
    let routs = [
        "------------------XXXX--XXXXXXX-OOXXXXX-XXXOX---XXOXOX---OOOOOOO O",
        "--OXXXX--XOOOX-XXXOOOXX--XOXOXX---XXXXXX--XXXX------------------ X",
    ];
    let solved = run(
        &["solve", "-", "--json", "--threads", "1"],
        routs.join("\n"),
    )
    .success();
    for (line, score) in json_lines(&solved).iter().zip([64, -64]) {
        assert_eq!(line["score"], score);
        assert!(line["nodes"].as_u64().unwrap() < 2_000_000, "{line}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux enforces this limit")]
fn a_search_makes_do_with_the_memory_that_it_is_allowed() {
    // What fits depends on where the system happens to put each mapping, so there are many tries.
    let long = ["", "--hash 4096", "--threads 16"].map(|flags| (flags, 300_000));
    for (flags, nodes) in long.into_iter().chain([("", 1000); 60]) {
        let script = format!(
            "ulimit -v 100000; printf 'play f5\\ngo nodes {nodes}\\n' | \"$0\" --level max {flags}"
        );
        let mut shell = std::process::Command::new("sh");
        let output = shell
            .args(["-c", &script, crate::common::BINARY])
            .output()
            .unwrap();
        let replies = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success() && replies.contains("ok move="),
            "{flags}: {output:?}"
        );
    }
}
