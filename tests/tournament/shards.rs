//! A match in parts, and `report`.

use serde_json::json;

use crate::Sandbox;

fn play_shards(sandbox: &Sandbox, line: &str) {
    for part in 1..=3 {
        let summary = sandbox.json(&format!("{line} --shard {part}/3 --out s{part}"));
        assert_eq!(summary["missing"], 0);
    }
}

#[test]
fn shards_merge_into_the_unsplit_match() {
    let sandbox = Sandbox::new();
    let line = "match easy 1 minmax --games 9 --seed 4 --openings balanced";
    play_shards(&sandbox, line);
    let whole = sandbox.json(&format!("{line} --out whole"));
    assert_eq!(sandbox.json("report s3 s1 s2 --strict"), whole);
    let mut games = ["s1", "s2", "s3"].map(|it| sandbox.games(it)).concat();
    games.sort_by_key(|game| game["index"].as_u64());
    assert_eq!(games, sandbox.games("whole"));
}

#[test]
fn merged_shards_reach_the_unsplit_decision() {
    let sandbox = Sandbox::new();
    let line = "match medium random --games 120 --seed 1 --sprt 0,50";
    play_shards(&sandbox, line);
    let [merged, whole] = ["report s1 s2 s3", line].map(|line| sandbox.json(line));
    assert_eq!(merged["pairings"][0]["decision"], "h1");
    assert_eq!(merged["pairings"][0]["llr"], whole["pairings"][0]["llr"]);
}

#[test]
fn missing_and_duplicate_games_are_reported() {
    let sandbox = Sandbox::new();
    play_shards(&sandbox, "match easy random --games 12 --seed 1");
    let summary = sandbox.json("report s1 s3 s3");
    assert_eq!(summary["games"], 8);
    assert_eq!(summary["missing_ranges"], json!([[2, 3], [8, 9]]));
    assert_eq!(summary["duplicate_ranges"], json!([[4, 5], [10, 11]]));
    sandbox.fails("report s1 s3 --strict", 1, "4 games missing: 2-3, 8-9");
    sandbox.fails(
        "report s1 s2 s3 s3 --strict",
        1,
        "4 games found in duplicate",
    );
}

#[test]
fn folders_of_different_matches_are_not_merged() {
    let sandbox = Sandbox::new();
    sandbox.json("match easy random --games 2 --seed 1 --out a");
    sandbox.json("match easy random --games 2 --seed 2 --out b");
    sandbox.fails("report a b", 1, "seed is 2, not 1");
}
