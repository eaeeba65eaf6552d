//! Records as particular programs save them.

use crate::common::{END, WIPE, json_lines, run};
use crate::{converted, fields, only_game};

fn names(text: &str) -> Vec<String> {
    let (games, warnings) = converted(text);
    assert_eq!(warnings, "", "{text}");
    games
        .iter()
        .map(|game| fields(game, "black white moves"))
        .collect()
}

#[test]
fn labels_after_the_moves_belong_to_them() {
    for text in [
        "f5d6c3\nBlack: Ann\nWhite: Bob\n\nf5f6e6\nBlack: Cy\nWhite: Di",
        "f5d6c3\nBlack: Ann\nWhite: Bob\nf5f6e6\nBlack: Cy\nWhite: Di",
        "f5d6c3\nAnn vs Bob\n\nf5f6e6\nCy vs Di\n",
        "Black: Ann\nWhite: Bob\nf5d6c3\nBlack: Cy\nWhite: Di\nf5f6e6",
        "Black: Ann\nWhite: Bob\n\nf5d6c3\nBlack: Cy\nWhite: Di\n\nf5f6e6",
    ] {
        assert_eq!(names(text), ["Ann Bob f5d6c3", "Cy Di f5f6e6"], "{text}");
    }
    let (games, warnings) = converted("f5d6c3\nBlack: Ann\nf5f6e6");
    assert!(games.iter().all(|game| game["black"] == ""));
    assert!(
        warnings.contains("line 2") && warnings.contains("above or the one below"),
        "{warnings}"
    );
}

#[test]
fn othello_senseis_games_are_read() {
    let saved = |moves, black, white| {
        format!(
            "{moves}\nRound: 1\nBlack: Ann\nWhite: Bob\nYear: 2025\nBlack disks: {black}\nWhite disks: {white}\nNotes: "
        )
    };
    let shown = |text: String| fields(&only_game(text), "black white date margin");
    assert_eq!(shown(saved("f5d6c3", 20, 44)), "Ann Bob 2025 -24");
    assert_eq!(shown(saved(WIPE, 64, 0)), "Ann Bob 2025 64");
}

#[test]
fn a_best_move_beside_a_position_is_not_played() {
    for rest in [",21,A1,2", ",A1", "\tA1", " a1 +2"] {
        let (games, warnings) = converted(format!("{END}{rest}"));
        assert_eq!(
            fields(&games[0], "start moves"),
            format!("{END} "),
            "{rest}"
        );
        assert!(warnings.contains("only as a comment"), "{warnings}");
    }
}

#[test]
fn egaroucids_training_data_has_x_to_move() {
    let solved = json_lines(&run(&["solve", "-", "--json"], format!("{} 2", &END[..64])).success());
    assert_eq!(
        fields(&solved[0], "position move score"),
        format!("{END} a1 2")
    );
    assert_eq!(
        run(&["solve", "-"], format!("{} 1", &END[..64])).code,
        Some(1)
    );
}

#[test]
fn zebras_names_of_openings_are_comments() {
    let game = only_game("f5d6c3 A.B.C. line");
    assert_eq!(
        fields(&game, "moves notes"),
        r#"f5d6c3 [{"comment":"A.B.C. line"}]"#
    );
}

#[test]
fn othello_quests_message_is_read_with_its_times() {
    let text = r#"{"name":"g","args":[{"tcb":300000,"players":[{"name":"Ann"},{"name":"Bob"}],"position":{"moves":[{"m":"f5"},{"m":"d6","t":900}]}}]}"#;
    assert_eq!(
        fields(&only_game(text), "black white moves clock notes"),
        r#"Ann Bob f5d6 300 [{"ms":900}]"#
    );
}
