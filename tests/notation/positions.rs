//! Positions as a data set.

use crate::common::sandbox::Sandbox;
use crate::common::{END, json_lines, run};
use crate::fields;

fn positions(games: &str, flags: &[&str]) -> String {
    run(&[&["convert", "-", "--positions"], flags].concat(), games).success()
}

#[test]
fn each_position_has_its_move_and_the_final_margin() {
    let games = format!("{END} moves a1 a2 b1 34-30");
    let lines = json_lines(&positions(&games, &[]));
    assert_eq!(lines.len(), 3);
    assert_eq!(
        fields(&lines[0], "position empties move margin"),
        format!("{END} 14 a1 4")
    );
    let table = positions(&games, &["--to", "csv", "--empties", "14"]);
    assert_eq!(
        table,
        format!("game,position,empties,move,margin\n0,{END},14,a1,4\n")
    );
    assert!(positions(&games, &["--to", "obf", "--empties", "13-13"]).ends_with(" O; A2:-4;\n"));
}

#[test]
fn repeats_and_mirror_images_can_be_dropped() {
    let games = "f5d6c3\ne6f4c3\nf5f6e6\n";
    assert_eq!(positions(games, &[]).lines().count(), 9);
    assert_eq!(positions(games, &["--unique"]).lines().count(), 4);
}

#[test]
fn solve_and_analyze_take_them_in_every_form() {
    for format in ["jsonl", "csv", "obf"] {
        let data = positions(&format!("{END} moves a6"), &["--to", format]);
        let solved = run(&["solve", "-", "--json"], &data);
        assert_eq!(solved.stderr, "");
        assert_eq!(
            fields(&json_lines(&solved.success())[0], "move score played"),
            "a1 2 a6"
        );
        let analysis = &json_lines(&run(&["analyze", "-", "--json", "--all"], &data).success())[0];
        assert_eq!(analysis["played"], "a6");
        assert_eq!(
            fields(&analysis["next"]["scores"][1], "move score"),
            "a6 -16"
        );
    }
}

#[test]
fn a_senseless_request_is_refused() {
    for flags in [
        &["--to", "sgf"][..],
        &["--empties", "30-20"],
        &["--empties", "65"],
    ] {
        assert_eq!(
            run(&[&["convert", "-", "--positions"], flags].concat(), "f5").code,
            Some(2)
        );
    }
}

#[test]
fn the_games_of_several_files_get_different_numbers() {
    let sandbox = Sandbox::new();
    let games = "{\"index\":0,\"moves\":\"f5d6\"}\n{\"index\":1,\"moves\":\"f5f6\"}\n";
    sandbox.write("games", games);
    sandbox.write("joined", games.repeat(2));
    sandbox.write("positions", positions(games, &[]));
    for files in ["games games", "joined", "positions positions"] {
        let output = sandbox.run(&format!("convert {files} --positions"));
        let lines = json_lines(&output.success());
        let numbers: Vec<_> = lines.iter().map(|line| &line["game"]).collect();
        assert_eq!(numbers, [0, 0, 1, 1, 2, 2, 3, 3], "{files}");
    }
}
