//! Matches between levels: the games, the openings and the figures.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::common::{END, WIPE, run};
use crate::{Sandbox, moves};

#[test]
fn the_summary_agrees_with_the_saved_games() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json("match easy random --games 101 --seed 1 --out out");
    let games = sandbox.games("out");
    let mut margins = Vec::new();
    for (index, game) in games.iter().enumerate() {
        assert_eq!(game["index"], index);
        assert_eq!(game["black"], ["easy", "random"][index % 2]);
        assert_eq!(game["termination"], "normal");
        margins.push(game["margin"].as_i64().unwrap() * [1, -1][index % 2]);
    }
    let mut pentanomial = [0; 5];
    for pair in margins.chunks_exact(2) {
        pentanomial[(2 + pair[0].signum() + pair[1].signum()) as usize] += 1;
    }
    margins.sort_unstable();
    let count = |keep: fn(i64) -> bool| margins.iter().filter(|&&margin| keep(margin)).count();
    let (wins, draws, losses) = (count(|m| m > 0), count(|m| m == 0), count(|m| m < 0));
    let expected = json!({
        "first": "easy", "second": "random", "games": 101,
        "wins": wins, "draws": draws, "losses": losses, "wins_over_40": count(|m| m > 40),
        "median_margin": margins[50] as f64, "pentanomial": pentanomial,
    });
    let pairing = &summary["pairings"][0];
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&pairing[key], value, "{key}");
    }
    let near = |key: &str, value: f64| (pairing[key].as_f64().unwrap() - value).abs() < 1e-9;
    let odds = (2 * wins + draws) as f64 / (2 * losses + draws) as f64;
    assert!(near(
        "mean_margin",
        margins.iter().sum::<i64>() as f64 / 101.0
    ));
    assert!(near("elo", 400.0 * odds.log10()));
    assert_eq!(summary["openings"], "start");
    assert_eq!(summary, sandbox.json("report out"));
}

#[test]
fn a_seed_gives_the_same_games_at_any_concurrency() {
    let sandbox = Sandbox::new();
    let play = |flags: &str, out: &str| {
        sandbox.json(&format!(
            "match 2 medium minmax --games 6 {flags} --out {out}"
        ));
        sandbox.games(out)
    };
    let games = play("--seed 1 --concurrency 1", "a");
    assert_eq!(games, play("--seed 1 --concurrency 5", "b"));
    assert_ne!(games, play("--seed 2", "c"));
}

#[test]
fn the_claim_gets_a_verdict_whichever_level_comes_first() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json("match medium hard --games 4 --seed 1 --out out");
    assert_eq!(summary["claim"]["wins"], summary["pairings"][0]["losses"]);
    let holds = summary["claim"]["holds"].as_bool().unwrap();
    let verdict = if holds { "holds" } else { "does not hold" };
    let text = sandbox.run("report out").success();
    assert!(text.ends_with(&format!("40+\" {verdict}.\n")), "{text}");
    for other in ["--depth 1", "--seed 1 --shard 1/2"] {
        let summary = sandbox.json(&format!("match hard medium --games 2 {other}"));
        assert_eq!(summary["claim"], Value::Null);
    }
}

#[test]
fn players_without_chance_get_balanced_openings_in_pairs() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json("match minmax 1 --games 20 --seed 3 --out out");
    assert_eq!(summary["openings"], "balanced");
    let games = sandbox.games("out");
    let openings: Vec<_> = games.iter().map(|game| &moves(game)[..16]).collect();
    assert!(openings.chunks(2).all(|pair| pair[0] == pair[1]));
    assert_eq!(openings.iter().collect::<HashSet<_>>().len(), 10);
}

#[test]
fn a_deeper_search_finds_balanced_openings_more_even_than_random_ones() {
    let sandbox = Sandbox::new();
    let total_lead = |openings: &str, out: &str| -> f32 {
        let flags = format!("--games 80 --seed 1 --openings {openings} --out {out}");
        sandbox.json(&format!("match random random {flags}"));
        let games = sandbox.games(out);
        let ask = |game| format!("setboard start moves {}\ngo\n", &moves(game)[..16]);
        let script: String = games.iter().step_by(2).map(ask).collect();
        let replies = run(&["--level=7", "--threads=1", "--no-book"], script).success();
        let scores = replies
            .split(' ')
            .filter_map(|it| it.strip_prefix("score="));
        scores.map(|it| it.parse::<f32>().unwrap().abs()).sum()
    };
    let (balanced, random) = (total_lead("balanced", "a"), total_lead("random:8", "b"));
    assert!(balanced < 0.7 * random, "{balanced} {random}");
}

#[test]
fn games_that_repeat_are_warned_of() {
    let outcome = Sandbox::new().run("match minmax negamax --games 10 --openings start");
    assert!(outcome.stderr.contains("games repeat (1 distinct of 10)"));
    assert!(outcome.success().contains("1 distinct"));
}

#[test]
fn a_file_of_openings_is_played_in_order_and_starts_again() {
    let sandbox = Sandbox::new();
    sandbox.write("book.txt", format!("\u{feff}F5 D6 C3\r\n\r\n{END}\r\n"));
    sandbox.json("match random random --games 6 --openings book.txt --out out");
    let games = sandbox.games("out");
    for (index, game) in games.iter().enumerate() {
        assert_eq!(game["start"].as_str(), (index / 2 == 1).then_some(END));
        assert_eq!(moves(game).starts_with("f5d6c3"), index / 2 != 1);
    }
    assert_eq!(games[0]["white"], "random-2");
}

#[test]
fn a_bad_file_of_openings_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (contents, message) in [
        ("f5d6\nf5a1\n", "book.txt, line 2"),
        (WIPE, "already over"),
        ("", "book.txt"),
    ] {
        sandbox.write("book.txt", contents);
        sandbox.fails("match easy easy --openings book.txt", 1, message);
    }
}

#[test]
fn random_openings_have_the_length_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.json("match random easy --games 4 --seed 1 --openings random:20 --out out");
    let games = sandbox.games("out");
    assert_eq!(moves(&games[0])[..40], moves(&games[1])[..40]);
    assert_ne!(moves(&games[0]), moves(&games[1]));
    assert_ne!(moves(&games[1])[..40], moves(&games[2])[..40]);
}

#[test]
fn a_round_robin_rates_its_players_and_a_gauntlet_has_fewer_pairings() {
    let sandbox = Sandbox::new();
    let line = "match random medium easy --games 60 --seed 1";
    let summary = sandbox.json(line);
    let [random, medium, easy] = [0, 1, 2].map(|n| summary["players"][n]["rating"].as_f64());
    assert!(medium > easy && easy > random && random.is_some());
    assert_eq!(summary["games"], 180);
    assert!(sandbox.run(line).success().contains("\n1. medium "));
    assert_eq!(sandbox.json(&format!("{line} --gauntlet"))["games"], 120);
}

#[test]
fn the_sequential_test_stops_at_the_same_game_at_any_concurrency() {
    let sandbox = Sandbox::new();
    let line = "match medium random --sprt 0,30 --seed 1";
    let alone = sandbox.json(&format!("{line} --concurrency 1 --out a"));
    assert_eq!(alone["pairings"][0]["decision"], "h1");
    assert!(alone["pairings"][0]["llr"].as_f64() > Some(2.94));
    assert_eq!(alone["games"], sandbox.games("a").len());
    for _resumed in [false, true] {
        let crowded = sandbox.json(&format!("{line} --concurrency 16 --out b"));
        assert_eq!((&crowded, sandbox.games("b")), (&alone, sandbox.games("a")));
    }
    let reversed = sandbox.json("match random medium --sprt -10,20 --seed 1");
    assert_eq!(reversed["pairings"][0]["decision"], "h0");
    let short = sandbox.json(&format!("{line} --games 4"));
    assert_eq!(short["pairings"][0].get("decision"), Some(&Value::Null));
}

#[test]
fn a_wrong_call_exits_with_2_and_says_why() {
    let sandbox = Sandbox::new();
    for (flags, message) in [
        ("", "two or more players"),
        ("hrad", "not a level"),
        ("gtp:", "names no command"),
        ("\"gtp:a 'b\"", "never closed"),
        ("easy --games 0", "--games"),
        ("easy easy --games 100000000", "games in all"),
        ("easy --tc 0", "SECONDS+INCREMENT"),
        ("easy --tc 1 --movetime 5", "cannot be used with"),
        ("easy --sprt 5,0", "ELO0 must be below"),
        ("easy --sprt nan,1", "ELO0 must be below"),
        ("easy --shard 0/2 --seed 1", "I from 1 to N"),
        ("easy --shard 1/2", "--seed"),
        ("easy --openings random:61", "random:PLIES"),
        ("easy --set 3:depth=1", "no such player"),
        ("easy --set 1:colour=red", "not an option"),
        (
            "easy --set 1:name=a --set 2:name=a",
            "two players are named",
        ),
        ("gtp:x --set 2:depth=1", "no such limit"),
    ] {
        sandbox.fails(&format!("match easy {flags}"), 2, message);
    }
}
