//! `reversi tune`.

use serde_json::json;

use crate::{Sandbox, finish, signal, stand_in, wait_until};

fn tune(flags: &str) -> String {
    format!(
        "tune {} --openings random:4 {flags}",
        stand_in("gtp", "tunable")
    )
}

#[test]
fn an_option_moves_from_80_to_near_its_best_value_of_30() {
    let sandbox = Sandbox::new();
    let result = sandbox.json(&tune("--param x=80,0,100 --games 1500 --seed 1 --out out"));
    assert!(
        (20..=40).contains(&result["params"]["x"].as_i64().unwrap()),
        "{result}"
    );
    assert_eq!(
        sandbox.read("out/tune.html").matches("<polyline").count(),
        1
    );
}

#[test]
fn a_killed_run_ends_as_a_whole_one_does_at_any_concurrency() {
    let sandbox = Sandbox::new();
    let line = |rest| {
        tune(&format!(
            "--param x=80.0,0,100 --send 'option {{name}} is {{value}}' --games 300 {rest}"
        ))
    };
    let whole = sandbox.json(&line("--seed 2 --out whole --concurrency 1"));
    let child = sandbox.spawn(&line("--seed 2 --out cut --concurrency 3"));
    wait_until(|| sandbox.read("cut/pairs.jsonl").lines().count() > 20);
    signal(&child, "KILL");
    finish(child);
    sandbox.write(
        "cut/pairs.jsonl",
        sandbox.read("cut/pairs.jsonl") + r#"{"pair":1"#,
    );
    assert_eq!(sandbox.json(&line("--out cut --concurrency 3")), whole);
    assert!(whole["params"]["x"].is_f64());
    sandbox.fails(&line("--out cut --depth 3 --seed 3"), 1, "seed is 2, not 3");
    sandbox.write("cut/pairs.jsonl", sandbox.read("cut/pairs.jsonl").repeat(2));
    sandbox.fails(&line("--out cut"), 1, "pairs.jsonl, line 151: pair");
}

#[test]
fn a_version_1_folder_resumes() {
    let sandbox = Sandbox::with_sample("tuning-1");
    let before = sandbox.read("out/pairs.jsonl");
    let result = sandbox.json("tune 'native:reversi --level easy' --param hash=8,1,16 --games 8 --openings start --out out");
    assert_eq!([&result["games"], &result["seed"]], [&json!(8), &json!(5)]);
    let after = sandbox.read("out/pairs.jsonl");
    assert!(
        after.starts_with(&before) && (before.lines().count(), after.lines().count()) == (2, 4)
    );
}

/// Each sample is the whole of a run, by the last release that wrote its version.
#[test]
#[cfg(unix)]
fn a_half_done_folder_resumes_to_the_pairs_that_its_release_played() {
    for sample in ["tuning-1-whole", "tuning-2"] {
        let sandbox = Sandbox::with_sample(sample);
        let pairs = || {
            let mut pairs = crate::common::json_lines(&sandbox.read("out/pairs.jsonl"));
            pairs.sort_by_key(|it| it["pair"].as_u64());
            pairs
        };
        let whole = pairs();
        sandbox.keep_first_half("out/pairs.jsonl");
        sandbox.write_program("engine", "#!/bin/sh\nexec reversi --level easy\n");
        let line = "tune native:./engine --param hash=8,1,16 --games 40 --openings start --out out";
        sandbox.json(line);
        assert_eq!(pairs(), whole);
        sandbox.write_program("engine", "#!/bin/sh\nexec reversi --level hard\n");
        sandbox.fails(line, 1, "./engine has changed");
    }
}

#[test]
fn what_cannot_be_tuned_is_refused_before_the_folder_is_begun() {
    let sandbox = Sandbox::new();
    for (flags, code, message) in [
        ("--param y=1,0,2", 1, "refused `set y 0`"),
        ("--param x=3,0,2", 2, "START from MIN to MAX"),
        ("--param x=1,0,nan", 2, "NAME=START,MIN,MAX"),
        ("--param x=1,0,2 --param x=1,0,3", 2, "given twice"),
        ("--param x=1,0,2 --send 'set x'", 2, "{value}"),
    ] {
        sandbox.fails(
            &tune(&format!("{flags} --games 2 --out out")),
            code,
            message,
        );
    }
    sandbox.fails(
        "tune 4 --param x=1,0,2 --games 2 --out out",
        2,
        "a level has no value",
    );
    assert_eq!(sandbox.read("out/tune.json"), "");
}

#[test]
fn forfeits_are_counted_in_the_result_and_the_page_and_after_resuming() {
    let sandbox = Sandbox::new();
    let line = format!(
        "tune {} --param x=8,7,9 --send 'name {{value}}' --games 4 --openings start --out out",
        crate::mock("illegal")
    );
    for _ in 0..2 {
        assert_eq!(sandbox.json(&line)["forfeits"], 4);
        assert!(
            sandbox
                .read("out/tune.html")
                .contains("Forfeits ended 4 of the games")
        );
    }
}
