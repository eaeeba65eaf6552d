use crate::common::{json_lines, run};

#[test]
fn perft_gives_the_published_count() {
    let counted = json_lines(&run(&["perft", "9", "--json"], "").success());
    assert_eq!(counted[0]["nodes"], 3_005_288);
    assert!(
        run(&["perft", "6", "--cpu", "scalar"], "")
            .success()
            .contains(" 8200 nodes")
    );
}

#[test]
fn a_kernel_that_cannot_run_is_a_wrong_call() {
    let available: Vec<_> = reversi::Cpu::available()
        .iter()
        .map(ToString::to_string)
        .collect();
    for name in ["scalar", "avx2", "avx512", "neon"] {
        let outcome = run(&["--cpu", name], "hello\n");
        if available.iter().any(|kernel| kernel == name) {
            assert!(outcome.success().contains(&format!("cpu={name}")));
        } else {
            assert_eq!(outcome.code, Some(2));
            assert!(
                outcome.stderr.contains(name) && outcome.stderr.contains("kernel"),
                "{outcome:?}"
            );
        }
    }
}

#[test]
fn bench_measures_every_kernel_on_the_same_tree() {
    let report =
        json_lines(&run(&["bench", "--runs", "1", "--threads", "2", "--json"], "").success())
            .remove(0);
    let rows = report["rows"].as_array().unwrap().iter();
    let (alone, together): (Vec<_>, Vec<_>) = rows
        .filter(|row| row["workload"] == "hard, depth 10")
        .partition(|row| row["threads"] == 1);
    assert_eq!(
        (alone.len(), together.len()),
        (reversi::Cpu::available().len(), 1)
    );
    assert!(report["signature"].as_u64().unwrap() > 100_000);
    assert!(alone.iter().all(|row| row["nodes"] == report["signature"]));

    // A change to the search or the weights must change `SIGNATURE` in src/search/mod.rs to match.
    let summary = run(&["match", "1", "1", "--games", "1", "--json"], "").success();
    assert_eq!(
        json_lines(&summary)[0]["builds"][0]["search"],
        report["trained_signature"].to_string()
    );
}
