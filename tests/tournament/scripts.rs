//! The scripts that drive matches.

use crate::common::{BINARY, Outcome};
use crate::{Sandbox, finish};

fn script(sandbox: &Sandbox, name: &str, line: &str, variables: &[(&str, &str)]) -> Outcome {
    let path = format!("{}/scripts/{name}", env!("CARGO_MANIFEST_DIR"));
    let mut command = sandbox.command(path, line);
    command
        .env("REVERSI", BINARY)
        .envs(variables.iter().copied());
    finish(command.spawn().unwrap())
}

#[test]
fn the_claim_script_fails_when_the_claim_does() {
    let sandbox = Sandbox::new();
    // Games that are all but over when Hard takes them up cannot all be won.
    let outcome = script(&sandbox, "claim.sh", "--games 4 --openings random:56", &[]);
    assert_eq!(outcome.code, Some(1), "{outcome:?}");
    assert!(outcome.stdout.contains("does not hold"));
}

#[test]
fn the_comparison_checks_the_scores_that_another_solver_prints() {
    let sandbox = Sandbox::new();
    let engines = r#"'file:reversi solve {file}' 'file:sed "s/.*/ +63 /" {file}' file:true"#;
    let line = format!("{engines} --empties 9-11 --first 3 --cpu scalar --reversi '{BINARY}'");
    let report = script(&sandbox, "compare.py", &line, &[]).success();
    let notes = report
        .lines()
        .skip(3)
        .map(|row| row.rsplit_once(" (").unwrap().1);
    assert_eq!(
        notes.collect::<Vec<_>>(),
        [
            "3 of 3 scores agree)",
            "0 of 3 scores agree)",
            "answers not checked)"
        ]
    );
    assert!(report.contains("noise  file:true"), "{report}");
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_runs_the_shards_and_merges_them() {
    let sandbox = Sandbox::new();
    let line = "'native:reversi --level easy' random --games 10 --seed 1 --set '2:name=a {} $b'";
    let merged = script(
        &sandbox,
        "shards-parallel.sh",
        &format!("3 'o ut' {line}"),
        &[],
    );
    assert_eq!(
        merged.success(),
        sandbox.run(&format!("match {line}")).success()
    );
}

#[test]
fn a_task_of_a_slurm_array_plays_its_shard() {
    let sandbox = Sandbox::new();
    for task in ["1", "2"] {
        let variables = [("SLURM_ARRAY_TASK_ID", task), ("SLURM_CPUS_PER_TASK", "1")];
        let line = "--task 2 out easy random --games 4 --seed 1";
        script(&sandbox, "shards-slurm.sh", line, &variables).success();
    }
    assert_eq!(sandbox.json("report out/1 out/2 --strict")["games"], 4);
}

#[test]
#[ignore = "needs GNU parallel"]
fn both_scripts_train_round_by_round() {
    let (sandbox, recipe) = (Sandbox::new(), "train --seed 1 --games 20 --rounds 2");
    for task in ["1", "2"] {
        let line = format!("--task 2 out {recipe}");
        script(
            &sandbox,
            "shards-slurm.sh",
            &line,
            &[("SLURM_ARRAY_TASK_ID", task)],
        )
        .success();
    }
    assert!(
        sandbox.path("out/weights-01.bin").exists() && !sandbox.path("out/weights.bin").exists()
    );
    let report = script(
        &sandbox,
        "shards-parallel.sh",
        &format!("2 out {recipe}"),
        &[],
    )
    .success();
    assert!(report.ends_with("Finished: out/weights.bin\n"), "{report}");
}
