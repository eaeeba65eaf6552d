//! `report --pool`.

use serde_json::json;

use crate::Sandbox;

#[test]
fn a_pool_adds_up_the_games_of_each_two_names_in_either_order() {
    let sandbox = Sandbox::new();
    let first = sandbox.json("match easy random --games 21 --seed 1 --out a");
    let second = sandbox.json("match random easy --games 30 --seed 2 --out b");
    for shard in 1..=2 {
        sandbox.json(&format!(
            "match medium easy --games 40 --seed 3 --shard {shard}/2 --out c{shard}"
        ));
    }
    let pool = sandbox.json("report --pool a b c1 c2 --strict");
    let count =
        |summary: &serde_json::Value, key: &str| summary["pairings"][0][key].as_u64().unwrap();
    assert_eq!(
        [&pool["matches"], &pool["games"], &pool["warnings"]],
        [&json!(3), &json!(91), &json!([])]
    );
    assert_eq!(
        count(&pool, "wins"),
        count(&first, "wins") + count(&second, "losses")
    );
    let pairs = pool["pairings"][0]["pentanomial"].as_array().unwrap();
    assert_eq!(pairs.iter().filter_map(|it| it.as_u64()).sum::<u64>(), 25);
    let rating = |player: usize| pool["players"][player]["rating"].as_f64().unwrap();
    assert!(rating(2) > rating(0) && rating(0) > rating(1), "{pool}");

    assert_eq!(sandbox.json("report --pool a b a")["games"], 51);
    sandbox.fails("report --pool a b a --strict", 1, "21 in duplicate");
    sandbox.fails("report a b", 1, "--pool");
}

#[test]
fn a_pool_warns_of_names_with_two_meanings_and_of_players_that_no_games_link() {
    let sandbox = Sandbox::new();
    sandbox.json("match easy random --games 10 --out a");
    sandbox.json("match medium minmax --games 10 --out b");
    sandbox.json("match medium random --set 1:name=easy --games 10 --out c");
    sandbox.warns(
        "report --pool a b",
        r#"no games link "medium", "minmax" to "easy""#,
    );
    sandbox.warns("report --pool a c", r#""easy" has other limits or options"#);
}
