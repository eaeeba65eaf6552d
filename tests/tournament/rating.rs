//! `reversi rate`, and the scale that it uses.

use serde_json::Value;

use crate::bots::{FIRST_MOVE, bot};
use crate::{Sandbox, moves};

fn scale() -> Value {
    serde_json::from_str(include_str!("../../src/tournament/rating/scale.json")).unwrap()
}

/// `scripts/ladder.py` plays the same games when it measures the scale.
#[test]
fn the_levels_play_as_they_did_when_the_scale_was_measured() {
    let sandbox = Sandbox::new();
    let skills: String = (1..=20).map(|skill| format!("skill-{skill} ")).collect();
    let flags = "--gauntlet --games 2 --seed 1 --openings balanced --out out";
    sandbox.json(&format!("match medium {skills} 6 {flags}"));
    let all_moves: String = sandbox.games("out").iter().map(moves).collect();
    assert_eq!(
        crc32fast::hash(all_moves.as_bytes()),
        scale()["checksum"],
        "the levels' play has changed, so run scripts/ladder.py"
    );
}

#[test]
fn the_web_board_and_the_manual_show_the_same_ratings() {
    let web = include_str!("../../web/board/common/ratings.js");
    let object = web.split_once("RATINGS = ").unwrap().1.trim_end();
    let ratings: Value = serde_json::from_str(object.trim_end_matches(';')).unwrap();
    assert_eq!(ratings, scale()["ratings"]);
    let manual = include_str!("../../docs/reference/rating.md");
    for (level, elo) in ratings.as_object().unwrap() {
        assert!(
            manual.contains(&format!("| `{level}` | {elo} |")),
            "{level} is {elo}"
        );
    }
}

#[test]
fn a_level_is_rated_near_its_place_on_the_scale_at_any_concurrency() {
    let sandbox = Sandbox::new();
    let rate = |seed| sandbox.json(&format!("rate medium --seed {seed}"));
    let ratings: Vec<_> = (1..=9).map(rate).collect();
    let on_scale = scale()["ratings"]["medium"].as_i64().unwrap();
    let (mut covered, mut sum) = (0, 0);
    for rating in &ratings {
        let [low, elo, high] = ["low", "elo", "high"].map(|key| rating[key].as_i64().unwrap());
        assert!(elo - low <= 60 && high - elo <= 60, "{rating}");
        covered += usize::from((low..=high).contains(&on_scale));
        sum += elo;
    }
    // Chance moves the mean of nine by under 20, and the scale's own value is uncertain by about 10.
    assert!(
        covered >= 8 && (sum / 9 - on_scale).abs() <= 30,
        "{ratings:?}"
    );
    assert_eq!(ratings[0]["scale"], scale()["version"]);
    assert_eq!(
        sandbox.json("rate medium --seed 1 --concurrency 5"),
        ratings[0]
    );
    assert_eq!(sandbox.json("rate random --seed 1")["nearest"], "random");
}

#[test]
fn a_bot_gets_a_rating_or_a_bound_or_the_reason_why_not() {
    let sandbox = Sandbox::new();
    sandbox.write("first.py", bot(FIRST_MOVE));
    sandbox.write("cheat.py", bot("print('d4', flush=True)"));
    sandbox.write("typo.py", "def choose(:\n");
    assert_eq!(sandbox.json("rate bot:first.py --games 21")["games"], 21);
    let cheat = sandbox.json("rate bot:cheat.py --games 24");
    assert!(
        cheat["low"].is_null() && cheat["elo"].is_null() && cheat["high"].is_i64(),
        "{cheat}"
    );
    sandbox.warns("rate bot:cheat.py --games 2", "forfeited 2 of 2 games");
    sandbox.fails("rate bot:typo.py", 1, "SyntaxError");
    sandbox.fails("rate nobody", 2, "nobody");
}

#[test]
fn a_bound_names_no_nearest_level() {
    let sandbox = Sandbox::new();
    let line = "rate easy --games 3 --seed 687973144";
    let text = sandbox.run(line).success();
    assert!(
        text.starts_with("easy: at most 934 Elo after 3 games.\n"),
        "{text}"
    );
    assert_eq!(sandbox.json(line)["nearest"], Value::Null);
}
