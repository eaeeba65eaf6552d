//! `reversi check`.

use serde_json::Value;

use crate::{Sandbox, mock};

/// The exit code, and the checks that got this verdict.
fn checks(player: &str, verdict: &str) -> (Option<i32>, Vec<String>) {
    let outcome = Sandbox::new().run(&format!("check {player} --json"));
    let findings: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let findings = findings["checks"].as_array().unwrap().iter();
    let matching = findings.filter(|finding| finding["verdict"] == verdict);
    let names = matching.map(|finding| finding["check"].as_str().unwrap().to_owned());
    (outcome.code, names.collect())
}

#[test]
fn our_engine_passes_every_check_in_every_dialect() {
    for player in [
        "medium",
        "'gtp:reversi --level easy'",
        "'nboard:reversi --level easy'",
        "'ugi:reversi --level easy'",
    ] {
        let (code, passed) = checks(player, "ok");
        assert_eq!((code, passed.len()), (Some(0), 12), "{player}: {passed:?}");
    }
}

#[test]
fn an_engine_that_knows_no_passes_fails_on_them() {
    let (code, failed) = checks(&mock("no-passes"), "fail");
    assert_eq!(code, Some(1));
    for check in ["opponent's pass", "own pass", "repeated passes"] {
        assert!(failed.iter().any(|name| name == check), "{failed:?}");
    }
    assert!(!failed.iter().any(|name| name == "start"));
}

#[test]
fn what_loses_no_game_is_only_noted() {
    let text = Sandbox::new()
        .run(&format!("check {}", mock("none")))
        .success();
    let noted = text.lines().filter(|line| line.starts_with("note"));
    assert_eq!(noted.count(), 3, "{text}");
    assert!(text.contains("not +64: the empty squares go to the winner"));
    assert!(text.contains("its openings must be given as moves"));
}

#[test]
fn an_engine_that_cannot_start_or_move_is_not_tried_further() {
    assert_eq!(
        checks("gtp:./absent", "fail"),
        (Some(1), vec!["start".into()])
    );
    let hanging = format!("{} --timeout 0.2 --start-timeout 30", mock("hangs"));
    assert_eq!(checks(&hanging, "skipped").1.len(), 10);
}
