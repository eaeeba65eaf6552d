//! No command destroys a file.

use crate::common::sandbox::Sandbox;

const PGN: &str = "[Black \"Ann\"]\n[White \"Bob\"]\n1. f5 d6 2. c3 *\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("g.pgn", PGN);
    sandbox.write("other.txt", "f5f6e6\n");
    sandbox.write("mine.html", "<!DOCTYPE html>\n<p>My own page");
    for line in [
        "match easy random --games 2 --seed 1 --out m",
        "tune 'native:reversi --level easy' --param hash=8,1,16 --games 2 --openings start --out t",
        "train --out run --games 2 --depth 1 --exact 9",
        "train --out run --book 2 --book-level 1",
        "book build --out b.book --from g.pgn --level 1",
        "book build --out c.book --from other.txt --level 1",
        "book build --out x.book --level 1 --positions 40",
        "book convert x.book --to edax --out e.dat",
    ] {
        sandbox.run(line).success();
    }
    sandbox
}

#[test]
fn inputs_and_the_data_of_folders_are_never_written_to() {
    let sandbox = sandbox();
    std::fs::hard_link(sandbox.path("b.book"), sandbox.path("linked")).unwrap();
    let (input, data) = ("reads that file", "data file");
    for (line, file, cause) in [
        ("report m --html m/games.jsonl", "m/games.jsonl", data),
        ("report m --html t/../m/match.json", "m/match.json", data),
        ("analyze g.pgn --html t/pairs.jsonl", "t/pairs.jsonl", data),
        (
            "book convert x.book --out run/weights.bin",
            "run/weights.bin",
            data,
        ),
        (
            "book openings x.book --count 5 --level 2 --out x.book",
            "x.book",
            input,
        ),
        (
            "book convert b.book --to edax --out ./b.book",
            "b.book",
            input,
        ),
        (
            "book convert b.book --to edax --out linked",
            "linked",
            input,
        ),
        ("book merge e.dat b.book --out e.dat", "e.dat", input),
        (
            "analyze g.pgn --book-file b.book --html b.book",
            "b.book",
            input,
        ),
        ("analyze g.pgn --html g.pgn", "g.pgn", input),
    ] {
        let before = sandbox.bytes(file);
        sandbox.fails(line, 2, cause);
        sandbox.fails(&format!("{line} --force"), 2, cause);
        assert!(sandbox.bytes(file) == before, "{line}");
    }
    for (line, file, cause) in [
        ("--log b.book --book-file b.book", "b.book", input),
        ("--log c.book", "c.book", "other data"),
        ("--log g.pgn", "g.pgn", "other data"),
        ("--log m/games.jsonl", "m/games.jsonl", data),
        ("play --export c.book", "c.book", "other data"),
        ("book learn run/book.txt g.pgn", "run/book.txt", data),
    ] {
        let before = sandbox.bytes(file);
        let outcome = sandbox.run(line);
        assert!(
            outcome.code != Some(0) && outcome.stderr.contains(cause),
            "{line}: {outcome:?}"
        );
        assert!(sandbox.bytes(file) == before, "{line}");
    }

    for (line, file) in [
        ("book merge b.book c.book --out x.book", "x.book"),
        ("book convert b.book --out other.txt", "other.txt"),
        ("book openings --count 2 --level 1 --out g.pgn", "g.pgn"),
        ("report m --html mine.html", "mine.html"),
    ] {
        let before = sandbox.bytes(file);
        sandbox.fails(line, 2, "--force");
        assert!(sandbox.bytes(file) == before, "{line}");
        sandbox.run(&format!("{line} --force")).success();
        assert!(sandbox.bytes(file) != before, "{line}");
    }
    for line in [
        "report m --html mine.html",
        "report m --html m/report.html",
        "man --out man",
        "--log log",
    ] {
        sandbox.run(line).success();
        sandbox.run(line).success();
    }
}

#[test]
fn a_new_folder_does_not_take_over_files_that_have_its_names() {
    let sandbox = Sandbox::new();
    sandbox.write("openings.txt", "f5d6");
    sandbox.write("tune.html", "mine");
    sandbox.fails("match 1 2 --games 2 --out .", 1, "openings.txt");
    sandbox.fails(
        "tune native:reversi --param hash=8,1,16 --games 2 --out .",
        1,
        "tune.html",
    );
    assert_eq!(
        [sandbox.read("openings.txt"), sandbox.read("tune.html")],
        ["f5d6", "mine"]
    );
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;
    use crate::common::Outcome;
    use crate::common::sandbox::finish;

    fn shell(sandbox: &Sandbox, script: &str) -> Outcome {
        finish(sandbox.command("sh", "-c").arg(script).spawn().unwrap())
    }

    #[test]
    fn a_file_is_saved_through_its_link_and_keeps_its_permissions() {
        let sandbox = Sandbox::new();
        symlink("real.book", sandbox.path("link.book")).unwrap();
        sandbox
            .run("book build --out link.book --level 1 --positions 2")
            .success();
        fs::set_permissions(sandbox.path("real.book"), Permissions::from_mode(0o600)).unwrap();
        sandbox
            .run("book build --out link.book --level 1 --positions 3")
            .success();
        assert!(sandbox.path("link.book").is_symlink());
        assert_eq!(sandbox.json("book show real.book")["positions"], 3);
        assert_eq!(
            sandbox
                .path("real.book")
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            0o600
        );
    }

    #[test]
    fn redirections_are_seen_through_and_devices_are_written_to() {
        let sandbox = Sandbox::new();
        sandbox.write("g.pgn", PGN);
        for script in [
            "reversi convert g.pgn >> g.pgn",
            "reversi analyze - --html g.pgn --force < g.pgn",
        ] {
            assert_eq!(shell(&sandbox, script).code, Some(2), "{script}");
            assert_eq!(sandbox.read("g.pgn"), PGN);
        }
        let listed = sandbox
            .run("book openings --count 2 --level 1 --out /dev/stdout")
            .success();
        assert_eq!(listed.lines().count(), 2);
    }

    #[test]
    fn a_full_disk_leaves_the_old_file_whole_and_gives_a_message() {
        let sandbox = Sandbox::new();
        sandbox.run("match easy random --games 2 --out m").success();
        sandbox.run("report m --html page.html").success();
        sandbox.write("list", "f5d6\n");
        let limited = |line: &str| shell(&sandbox, &format!("ulimit -f 1; exec reversi {line}"));
        for (line, file) in [
            ("report m --html page.html", "page.html"),
            (
                "book openings --count 200 --level 1 --out list --force",
                "list",
            ),
            ("train --out run --games 100 --depth 1 --exact 9", "list"),
        ] {
            let (before, outcome) = (sandbox.bytes(file), limited(line));
            assert!(
                outcome.code == Some(1) && outcome.stderr.contains("cannot write"),
                "{outcome:?}"
            );
            assert!(sandbox.bytes(file) == before, "{line}");
        }
        let outcome = limited("match easy 'gtp:reversi --level easy' --games 2 --engine-log logs");
        assert!(
            outcome.code == Some(0) && outcome.stderr.contains("The log is incomplete"),
            "{outcome:?}"
        );
        let names = fs::read_dir(sandbox.path(""))
            .unwrap()
            .map(|it| it.unwrap().file_name());
        assert_eq!(
            names
                .filter(|name| name.to_string_lossy().ends_with(".part"))
                .count(),
            0
        );
    }
}
