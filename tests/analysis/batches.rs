//! Many games, several files, and any number of threads.

use reversi::{Analyst, Level, Reader, Settings};
use serde_json::json;

use crate::GAME;
use crate::common::sandbox::Sandbox;
use crate::common::{PASS, WIPE, json_lines};

#[test]
fn a_review_depends_neither_on_the_threads_nor_on_the_games_before_it() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", format!("{WIPE}\n{GAME}\n{PASS}\n"));
    let analyze = |flags| {
        let line = format!("analyze games.txt --level 6 --json --all {flags}");
        json_lines(&sandbox.run(&line).success())
    };
    let games = analyze("--threads 1");
    assert_eq!(analyze("--threads 3"), games);
    assert_eq!(analyze("--threads 2 --game 2"), games[1..2]);

    let mut records = Reader::open(sandbox.path("games.txt")).unwrap();
    let (mut analyst, mut shown) = (
        Analyst::new(Level::Trained(6), Settings::default()).keeping_scores(true),
        0,
    );
    let analysis = analyst.analyze(records.nth(1).unwrap().unwrap(), |_| shown += 1);
    assert_eq!(shown, 60);
    for (number, review) in analysis.unwrap().moves.iter().enumerate() {
        assert_eq!(
            games[1]["moves"][number]["best"],
            review.best.mv.to_string()
        );
    }
}

#[test]
fn several_files_are_reviewed_in_turn_and_each_game_names_its_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", format!("{WIPE}\n{PASS}\n"));
    sandbox.json("match easy random --games 2 --seed 1 --concurrency 1 --out m");
    let places = |flags: &str| {
        let outcome = sandbox.run(&format!("analyze --level 1 --json {flags}"));
        let games = json_lines(&outcome.stdout).into_iter();
        let places = games.map(|it| json!([it["file"].as_str().unwrap()[..1], it["game"]]));
        (outcome.code, places.collect::<serde_json::Value>())
    };
    let all = json!([["a", 1], ["a", 2], ["m", 1], ["m", 2]]);
    assert_eq!(places("a.txt m"), (Some(0), all.clone()));
    assert_eq!(places("a.txt absent m"), (Some(1), all));
    assert_eq!(places("a.txt m --game 2").1, json!([["a", 2], ["m", 2]]));
    assert_eq!(places("m a.txt m --index 1").1, json!([["m", 2], ["m", 2]]));

    let text = sandbox
        .run("analyze a.txt m --level 1 --html p.html")
        .success();
    assert!(text.contains("Game 2 of a.txt:") && text.contains("All 4 games"));
    assert!(
        sandbox
            .read("p.html")
            .contains("Analysis of a.txt, games.jsonl")
    );
    sandbox.fails("analyze m a.txt --html a.txt --force", 2, "a.txt");
}

#[cfg(unix)]
#[test]
fn an_interrupted_page_has_the_games_that_were_done() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    use crate::common::{BINARY, END};

    // The signal comes while it waits for input, and then during a search that would take years.
    for rest in [None, Some(json!({"black": "Slowcoach", "moves": "f5d6"}))] {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(BINARY, "analyze - --level 60 --json --html p.html");
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let game = json!({"black": "Annabel", "start": END, "moves": "a1"});
        writeln!(input, "{game}").unwrap();
        if let Some(game) = rest {
            writeln!(input, "{game}").unwrap();
        }
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(answers.next().unwrap().unwrap().contains("Annabel"));
        let script = format!("kill -INT {}", child.id());
        Command::new("sh").args(["-c", &script]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        let page = sandbox.read("p.html");
        assert!(page.contains("Annabel") && !page.contains("Slowcoach"));
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_list_of_mistakes_has_the_games_that_were_done() {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use crate::common::sandbox::finish;
    use crate::common::{BINARY, END};

    // Nothing shows when the first game is done, so the signal comes later and later until it is.
    let interrupted = |tenths: u64| {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(BINARY, "analyze - --player Ann --mistakes --json");
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let game = json!({"black": "Ann", "start": END, "moves": "a6"});
        writeln!(input, "{game}").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(100 * tenths));
        let script = format!("kill -INT {}", child.id());
        Command::new("sh").args(["-c", &script]).status().unwrap();
        finish(child)
    };
    let mut outcomes = [3, 10, 30, 100].into_iter().map(interrupted);
    let outcome = outcomes.find(|it| !it.stdout.is_empty()).unwrap();
    assert_eq!(outcome.code, Some(130));
    assert!(outcome.stdout.contains(r#""played":"a6""#), "{outcome:?}");
    assert!(outcome.stderr.contains("that were done: 1"), "{outcome:?}");
}

#[test]
fn a_match_s_opening_is_imposed_with_or_without_notes_and_in_every_format() {
    for notes in ["", "--notes"] {
        let sandbox = Sandbox::new();
        sandbox.json(&format!(
            "match easy easy --games 1 --seed 1 --openings random:6 --out m {notes}"
        ));
        for format in ["jsonl", "pgn", "sgf", "ggf", "csv"] {
            sandbox.write(
                format,
                sandbox.run(&format!("convert m --to {format}")).success(),
            );
            let review = sandbox.json(&format!("analyze {format} --level 1"));
            let moves = review["moves"].as_array().unwrap().iter();
            assert_eq!(
                moves.filter(|it| it["imposed"] == true).count(),
                6,
                "{format} {notes}"
            );
        }
        sandbox.warns("convert m --to text", "an imposed opening");
    }
}

#[test]
fn a_whole_name_leaves_out_the_players_whose_names_contain_it() {
    let sandbox = Sandbox::new();
    sandbox.write("games", "Black,White,Moves\nAnn Lee,Bo,f5d6\nann,Bo,f5f6\n");
    sandbox.warns("convert games --player Ann", "--player '=NAME'");
    assert_eq!(
        sandbox.json("analyze games --player =Ann --level 1")["black"],
        "ann"
    );
}
