//! `index`, `select` and `accuracy`, on which the web board's lists and reviews rest.

use serde_json::{Value, json};

use crate::common::{END, PASS, json_lines, run};
use crate::peer::{field, game_after, script};

fn index(name: &str, file: &str) -> String {
    let parts = file
        .as_bytes()
        .chunks(30_000)
        .map(|part| format!("upload {}\n", data_encoding::BASE64.encode(part)));
    format!("upload\n{}index {name}\n", parts.collect::<String>())
}

fn records(replies: &[String]) -> Vec<Value> {
    let texts = replies
        .iter()
        .filter_map(|line| Some(line.split_once(" record ")?.1));
    texts
        .map(|text| serde_json::from_str(text).unwrap())
        .collect()
}

#[test]
fn select_finds_the_games_that_convert_does() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    run(
        &[
            "match", "easy", "random", "medium", "--games", "60", "--seed", "1", "--out", out,
        ],
        "",
    )
    .success();
    let games = run(&["convert", out], "").success()
        + &json!({"black": "easy", "moves": PASS, "index": 0}).to_string();
    let first = json_lines(&games)[0]["moves"].as_str().unwrap().to_owned();
    for moves in ["", "f5", "d3c5", &first[..8], &first[..60], &first, PASS] {
        let position = game_after(moves).position().to_string();
        for player in [
            &[][..],
            &["--player", "EASY"],
            &["--color", "white", "--player", "medium"],
        ] {
            let expected = run(
                &[&["convert", "-", "--reaches", &position], player].concat(),
                &games,
            )
            .success();
            let select = format!(
                "select a first 1000 reaches {position} {}\n",
                player.join(" ").replace("--", "")
            );
            let replies = script(&[], index("a", &games) + &select);
            assert_eq!(records(&replies), json_lines(&expected), "{select}");
        }
    }
}

#[test]
fn a_name_is_one_players_and_may_be_unfinished_only_if_nobody_has_it() {
    let games = [["Ann Lee", "Bob Kay"], ["Zoé Leeman", "Ann Kay"]]
        .map(|[black, white]| json!({"black": black, "white": white, "moves": "f5"}).to_string());
    let set_up = index("a", &games[0]) + &index("b", &games[1]);
    for (name, sides) in [
        ("lee", &["black"][..]),
        ("le", &["black", "black"]),
        ("ann kay", &["white"]),
        ("lee kay", &[]),
        ("zoe", &["black"]),
    ] {
        let replies = script(&[], format!("{set_up}select a,b player {name}\n"));
        let found: Vec<_> = replies
            .iter()
            .filter(|line| line.contains(" record "))
            .map(|line| field(line, "side"))
            .collect();
        assert_eq!(found, sides, "{name}");
    }
}

#[test]
fn an_index_is_replaced_by_the_next_of_its_name_and_dropped_by_an_empty_one() {
    let steps = [index("a", "f5\n\nf5a1\n"), index("a", END), index("a", "")];
    let replies = script(
        &[],
        steps.map(|step| step + "select a,A first 0\n").concat() + "select a color black\n",
    );
    let counts: Vec<_> = replies
        .iter()
        .filter(|line| line.contains("found="))
        .collect();
    assert_eq!(
        counts,
        [
            "ok games=2 unreadable=1 found=2",
            "ok games=1 unreadable=0 found=1",
            "ok games=0 unreadable=0 found=0"
        ]
    );
    assert!(replies.last().unwrap().starts_with("error syntax"));
}

#[test]
fn accuracy_sums_up_as_analyze_does() {
    let analysis = &json_lines(
        &run(
            &["analyze", "-", "--level", "4", "--json"],
            crate::common::WIPE,
        )
        .success(),
    )[0];
    let own = analysis["moves"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["color"] == "white");
    let words = own.map(|it| {
        ["move", "score", "best", "best_score"]
            .map(|key| it[key].to_string().replace('"', ""))
            .join(":")
    });
    let reply = script(
        &[],
        format!(
            "accuracy {}\naccuracy f5:nan:f5:0\n",
            words.collect::<Vec<_>>().join(" ")
        ),
    );
    for key in [
        "moves",
        "best_moves",
        "discs_lost",
        "mean_loss",
        "mistakes",
        "blunders",
    ] {
        assert_eq!(
            field(&reply[0], key).parse().ok(),
            analysis["summary"]["white"][key].as_f64(),
            "{key}"
        );
    }
    assert!(reply[1].starts_with("error syntax"), "{reply:?}");
}
