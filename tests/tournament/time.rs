//! What engines as strict as NTest and Edax make of the limits that a match sends.

use crate::{Sandbox, mock, stand_in};

/// The depth or level, and the seconds, that the engine saw at each move of a game without forfeit.
#[track_caller]
fn limits_seen(engine: &str, flags: &str) -> Vec<(u32, f64)> {
    let sandbox = Sandbox::new();
    let summary = sandbox.json(&format!("match 1 {engine} --games 1 --seed 1 {flags}"));
    assert_eq!(summary["players"][1]["forfeits"], 0, "{summary}");
    let read = |(depth, time): (&str, &str)| (depth.parse().unwrap(), time.parse().unwrap());
    let seen: Vec<_> = sandbox
        .read("seen")
        .lines()
        .map(|line| read(line.split_once(' ').unwrap()))
        .collect();
    assert!(seen.len() > 5, "{seen:?}");
    seen
}

#[test]
fn an_nboard_engine_gets_a_depth_unless_its_user_has_given_one() {
    let ntest = stand_in("nboard", "ntest seen");
    for (flags, depth) in [
        ("", 12),
        ("--depth 3", 3),
        ("--set '2:setup=set depth 5'", 5),
        ("--tc 60", 60),
    ] {
        assert!(
            limits_seen(&ntest, flags)
                .iter()
                .all(|seen| seen.0 == depth),
            "{flags}"
        );
    }
    // This one has a level and still asks for a depth.
    assert_eq!(
        limits_seen(&stand_in("nboard", "ntest seen -l 3"), "")[0].0,
        12
    );
}

#[test]
fn an_nboard_clock_is_right_to_the_millisecond_and_set_up_costs_none_of_it() {
    let ntest = stand_in("nboard", "ntest seen");
    for (millis, seconds) in [(900, 0.9), (2500, 2.5)] {
        let seen = limits_seen(&ntest, &format!("--movetime {millis}"));
        assert!(seen.iter().all(|seen| seen.1 == seconds), "{seen:?}");
    }
    for (increment, flags) in [(0.25, "--tc 8.5+0.25"), (2.0, "--tc 8.5+2")] {
        let seen = limits_seen(&ntest, flags);
        assert_eq!(seen[0].1, 8.5);
        let gains: Vec<_> = seen.windows(2).map(|pair| pair[1].1 - pair[0].1).collect();
        assert!(
            gains.iter().all(|&gain| gain < increment + 0.002),
            "{seen:?}"
        );
        assert!(gains.iter().any(|&gain| gain > increment - 0.1), "{seen:?}");
    }
}

#[test]
fn edax_gets_its_whole_time_and_keeps_a_level_that_it_was_given() {
    let (free, held) = (
        stand_in("gtp", "edax seen"),
        stand_in("gtp", "edax seen -l 6"),
    );
    for (engine, flags, expected) in [
        (&free, "--movetime 2000", (60, 2.0)),
        (&held, "--movetime 2000", (6, 2.0)),
        (&free, "--tc 30", (60, 30.0)),
        (&held, "--tc 30", (6, 30.0)),
    ] {
        assert_eq!(limits_seen(engine, flags)[0], expected, "{engine} {flags}");
    }
}

#[test]
fn a_match_warns_once_of_an_engine_that_uses_its_time_badly() {
    let warnings = |engine: &str, flags: &str| {
        let outcome = Sandbox::new().run(&format!("match 1 {engine} --games 2 --json {flags}"));
        let summary: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
        let warnings: Vec<String> = serde_json::from_value(summary["warnings"].clone()).unwrap();
        warnings
            .iter()
            .for_each(|it| assert_eq!(outcome.stderr.matches(it).count(), 1));
        warnings.join("\n")
    };
    let slow = warnings(&stand_in("nboard", "ntest-without-clock"), "--tc 1");
    assert!(
        slow.contains("ignores its clock") && slow.contains("ntest x m1"),
        "{slow}"
    );
    let quick = warnings("'native:reversi --level easy'", "--tc 600");
    assert!(
        quick.contains("uses only 0% of its time: its own level"),
        "{quick}"
    );
    assert!(warnings(&mock("none"), "--tc 600").contains("refuses GTP's time commands"));
    assert_eq!(
        warnings("'native:reversi --level easy'", "--tc 600 --depth 2"),
        ""
    );
}

#[test]
fn the_check_fails_an_engine_that_would_lose_a_match_on_time() {
    let engine = stand_in("nboard", "ntest-without-clock");
    let outcome = Sandbox::new().run(&format!("check {engine} --tc 1"));
    assert_eq!(outcome.code, Some(1));
    assert!(
        outcome.stdout.contains("FAIL  clock") && outcome.stdout.contains("ntest x m1"),
        "{outcome:?}"
    );
}
