use std::fs;
use std::path::Path;

use reversi::{Weights, WeightsError};

use crate::common::{END, Outcome, json_lines, run};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/samples");

fn train(folder: &Path, flags: &str) -> Outcome {
    let args = ["train", "--json", "--out", folder.to_str().unwrap()];
    run(
        &[&args[..], &flags.split_whitespace().collect::<Vec<_>>()].concat(),
        "",
    )
}

#[test]
fn a_broken_off_run_ends_in_the_weights_of_a_whole_one() {
    let (whole, broken) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let report =
        json_lines(&train(whole.path(), "--seed 3 --games 600 --rounds 2 --threads 1").success());
    let error = report[2]["phases"][0]["held_out_error"].as_f64().unwrap();
    assert!(0.0 < error && error < 10.0, "{error}");

    // One shard of one does a round and stops.
    train(broken.path(), "--seed 3 --games 600 --rounds 2 --shard 1/1").success();
    let fit = fs::read(broken.path().join("fit.bin")).unwrap();
    fs::write(broken.path().join("fit.bin"), &fit[1..]).unwrap();
    let refused = train(broken.path(), "");
    assert!(
        refused.stderr.contains("fit.bin: this fit is damaged"),
        "{refused:?}"
    );
    fs::write(broken.path().join("fit.bin"), fit).unwrap();
    fs::write(broken.path().join("weights.bin.part"), "torn").unwrap();
    train(broken.path(), "--threads 2 --cpu scalar").success();
    let weights = whole.path().join("weights.bin");
    assert!(fs::read(&weights).unwrap() == fs::read(broken.path().join("weights.bin")).unwrap());

    let solve = |flags: &[&str]| {
        json_lines(&run(&[&["solve", "-", "--json"], flags].concat(), END).success()).remove(0)
    };
    let (trained, built_in) = (solve(&["--weights", weights.to_str().unwrap()]), solve(&[]));
    assert_eq!(trained["score"], 2);
    assert_ne!(trained["estimate"], built_in["estimate"]);
}

#[test]
fn a_run_keeps_only_its_recipe_and_its_last_weights() {
    let folder = tempfile::tempdir().unwrap();
    let report = json_lines(&train(folder.path(), "--games 2300 --depth 1 --exact 9").success());
    let games: Vec<_> = report[1..4].iter().map(|round| &round["games"]).collect();
    assert_eq!(games, [255, 1022, 2300]);
    let names = fs::read_dir(folder.path())
        .unwrap()
        .map(|it| it.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| !name.starts_with('.')).collect();
    names.sort();
    assert_eq!(names, ["training.json", "weights-02.bin", "weights.bin"]);
}

fn sample_folder(version: u32) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(format!("{SAMPLES}/training-{version}"))
        .unwrap()
        .flatten()
    {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

#[test]
fn shards_in_one_folder_end_in_the_weights_of_a_whole_run() {
    const RECIPE: &str = "--seed 4 --games 4100 --rounds 2 --depth 1 --exact 9 --threads 1";
    let (whole, shared) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let weights = |folder: &Path| fs::read(folder.join("weights.bin")).ok();
    assert_eq!(train(shared.path(), "--shard 1/2").code, Some(2));
    std::thread::scope(|scope| {
        scope.spawn(|| train(whole.path(), RECIPE).success());
        for _round in 1..=2 {
            assert!(weights(shared.path()).is_none());
            let shard =
                |part| train(shared.path(), &format!("{RECIPE} --shard {part}/2")).success();
            let first = scope.spawn(move || shard(1));
            shard(2);
            first.join().unwrap();
        }
    });
    assert!(weights(whole.path()).is_some() && weights(whole.path()) == weights(shared.path()));
}

fn files_in(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    paths
        .map(|path| (path.clone(), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn an_unfinished_version_1_folder_keeps_its_files_and_goes_on_with_todays_trainer() {
    let folder = sample_folder(1);
    let recipe = r#"{"version":1,"seed":1,"games":40,"rounds":3}"#;
    fs::write(folder.path().join("training.json"), recipe).unwrap();
    fs::write(folder.path().join("weights-01.bin"), sample_weights(1)).unwrap();
    let before = files_in(folder.path());
    let resumed = train(folder.path(), "--seed 1 --games 40 --rounds 3");
    assert!(resumed.stderr.contains("version 1 trainer"), "{resumed:?}");
    assert_eq!(json_lines(&resumed.success())[3]["games"], 40);
    let after = files_in(folder.path());
    assert!(before.iter().all(|file| after.contains(file)));

    let fresh = tempfile::tempdir().unwrap();
    train(fresh.path(), "--seed 1 --games 40 --rounds 3").success();
    let weights = |folder: &Path| fs::read(folder.join("weights.bin")).unwrap();
    assert!(weights(folder.path()) == weights(fresh.path()));
}

#[test]
fn a_finished_folder_of_either_version_is_left_as_it_is() {
    for version in [1, 2] {
        let folder = sample_folder(version);
        fs::write(folder.path().join("weights.bin"), sample_weights(version)).unwrap();
        let before = files_in(folder.path());
        let outcome = train(folder.path(), "");
        assert_eq!(outcome.stderr, "");
        assert!(json_lines(&outcome.success())[1]["file"].is_string());
        let after = files_in(folder.path());
        assert!(before.iter().all(|file| after.contains(file)));
    }
}

#[test]
fn other_settings_damaged_games_and_later_versions_are_refused() {
    let refused = train(sample_folder(1).path(), "--games 41");
    assert_eq!(refused.code, Some(1));
    assert!(
        refused.stderr.contains("--games 40") && refused.stderr.contains("--games 41"),
        "{refused:?}"
    );

    let folder = sample_folder(2);
    fs::write(folder.path().join("games-01-00000.bin"), "1234567").unwrap();
    assert!(
        train(folder.path(), "")
            .stderr
            .contains("games-01-00000.bin: these games are damaged")
    );
    fs::write(folder.path().join("training.json"), r#"{"version":3}"#).unwrap();
    assert!(train(folder.path(), "").stderr.contains("its version is 3"));
}

#[test]
fn a_version_2_folder_resumes_and_keeps_its_recipe() {
    let folder = sample_folder(2);
    assert!(
        train(folder.path(), "--depth 5")
            .stderr
            .contains("begun with --seed 1 --games 40 --rounds 1 --depth 4")
    );
    let report = json_lines(&train(folder.path(), "").success());
    assert_eq!(
        (&report[0]["exact_empties"], &report[1]["games"]),
        (&12.into(), &40.into())
    );
}

#[test]
fn a_version_1_book_grows_as_an_unbroken_one_would() {
    let folder = sample_folder(1);
    let book = |folder: &Path| fs::read_to_string(folder.join("book.txt")).unwrap();
    let before = book(folder.path());
    train(folder.path(), "--book 9 --book-level 4").success();
    assert!(book(folder.path()).starts_with(&before));
    assert_eq!(book(folder.path()).lines().count(), 10);

    let (stepped, whole) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (folder, size) in [(&stepped, 4), (&stepped, 12), (&whole, 12)] {
        train(
            folder.path(),
            &format!("--book {size} --book-level 6 --threads 1"),
        )
        .success();
    }
    assert_eq!(book(stepped.path()), book(whole.path()));
    assert!(
        train(whole.path(), "--book 13 --book-level 2")
            .stderr
            .contains("begun with level 6")
    );
}

#[test]
fn a_book_begun_with_the_previous_built_in_weights_is_extended() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.txt");
    let begun_with = |weights| format!("reversi book 1\n# level 4, weights {weights}\n- d3:17\n");
    fs::write(&path, begun_with("dd06cbf1")).unwrap();
    for size in [3, 5] {
        train(folder.path(), &format!("--book {size} --book-level 4")).success();
    }
    assert!(
        fs::read_to_string(&path)
            .unwrap()
            .starts_with(&begun_with("dd06cbf1"))
    );
    assert_eq!(reversi::Book::open(&path).unwrap().positions(), 5);

    fs::write(&path, begun_with("12345678")).unwrap();
    let refused = train(folder.path(), "--book 3 --book-level 4");
    assert!(refused.stderr.contains("weights 12345678"), "{refused:?}");
}

/// A weights file, kept as `OFFSET HEX` lines because all but a few of its bytes are 0.
fn sample_weights(version: u32) -> Vec<u8> {
    let text = fs::read_to_string(format!("{SAMPLES}/weights-{version}.txt")).unwrap();
    let mut bytes = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let (offset, hex) = line.split_once(' ').unwrap();
        bytes.resize(offset.parse().unwrap(), 0);
        bytes.extend(
            (0..hex.len())
                .step_by(2)
                .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()),
        );
    }
    bytes
}

fn load(bytes: &[u8]) -> Result<Weights, WeightsError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Weights::load(&file)
}

#[test]
fn weights_of_each_version_mean_what_they_always_meant() {
    for (version, value) in [(1, 19.375), (2, 17.625), (3, 17.625)] {
        let weights = load(&sample_weights(version)).unwrap();
        assert_eq!(weights.evaluate(END.parse().unwrap()), value);
    }
}

#[test]
fn the_built_in_weights_are_a_whole_file() {
    let loaded =
        Weights::load(concat!(env!("CARGO_MANIFEST_DIR"), "/src/eval/weights.bin")).unwrap();
    let position = END.parse().unwrap();
    assert_eq!(
        loaded.evaluate(position),
        Weights::default().evaluate(position)
    );
}

#[test]
fn weights_that_are_not_whole_are_refused_by_cause() {
    for good in [1, 2, 3].map(sample_weights) {
        let changed = |at: usize| {
            let mut bytes = good.clone();
            bytes[at] = 4;
            Weights::from_bytes(&bytes)
        };
        assert!(matches!(changed(0), Err(WeightsError::NotWeights)));
        assert!(matches!(changed(8), Err(WeightsError::Version(4))));
        assert!(matches!(changed(100_000), Err(WeightsError::Damaged)));
        assert_eq!(
            matches!(changed(20), Err(WeightsError::Architecture(_))),
            good[8] >= 2
        );
        for length in [10, 40, good.len() - 1] {
            assert!(matches!(load(&good[..length]), Err(WeightsError::Damaged)));
        }
        assert!(matches!(
            load(&[&good[..], b"\n"].concat()),
            Err(WeightsError::Damaged)
        ));
    }
    let missing = run(&["--weights", "no-such-file"], "");
    assert!(
        missing.code == Some(1) && missing.stderr.contains("no-such-file"),
        "{missing:?}"
    );
}

#[test]
fn a_folder_with_other_weights_or_wild_settings_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("weights.bin"), "mine").unwrap();
    let refused = train(folder.path(), "--games 2 --rounds 1");
    assert!(
        refused.code == Some(1) && refused.stderr.contains("weights.bin"),
        "{refused:?}"
    );
    for rounds in [0, 70_000] {
        let recipe = format!(r#"{{"version":1,"seed":1,"games":2,"rounds":{rounds}}}"#);
        fs::write(folder.path().join("training.json"), recipe).unwrap();
        assert!(train(folder.path(), "").stderr.contains("out of range"));
    }
}
