//! CSV and its like.

use crate::common::run;
use crate::{converted, fields, only_game, rewritten};

#[test]
fn any_separator_header_and_order_will_do() {
    for text in [
        "black,white,moves\nAnn,Bob,f5d6c3",
        "Moves;White;Black\r\nf5d6c3;Bob;Ann\r\n",
        "id\tblack_player\twhite_player\tgame\n\tAnn\tBob\tF5 D6 C3",
        "sep=,\n\"Black\", \"White\", \"Transcript\"\n\"Ann\", \"Bob\", \"f5,d6,\nc3\"\n,,\n",
        "| Black | White | Moves |\n| --- | :-: | --- |\n| Ann | Bob | f5d6c3 |",
        "black,white,moves\nAnn,Bob,f5,d6,c3",
        "black,white,m1,m2,m3,m4\nAnn,Bob,f5,d6,c3,",
        "#,黒,白,棋譜\n1,Ann,Bob,f5d6c3",
        "moves,black,white,transcript\n3,Ann,Bob,f5d6c3",
    ] {
        assert_eq!(
            fields(&only_game(text), "black white moves"),
            "Ann Bob f5d6c3",
            "{text}"
        );
    }
}

#[test]
fn a_missing_header_or_an_unknown_column_is_reported_once() {
    let (games, warnings) = converted("Ann,Bob,33-31,f5d6\nCy,Di,20-44,f5f6\n");
    assert_eq!(
        fields(&games[1], "black comment moves"),
        " Cy Di 20-44 f5f6"
    );
    assert!(
        warnings.contains("no header") && warnings.lines().count() == 1,
        "{warnings}"
    );
    let (games, warnings) = converted("who,line\nAnn,f5d6\nBob,f5f6\n");
    assert_eq!(games.len(), 2);
    assert!(
        warnings.contains("\"who\"") && warnings.lines().count() == 1,
        "{warnings}"
    );
}

#[test]
fn a_bad_row_spares_the_others() {
    let table = "black,moves\nAnn,f5a1\nBob,oops\n\"Cy,f5\nDi,f5d6,more\nEd,f5f6\n";
    let outcome = run(&["convert", "-", "--to", "text"], table);
    assert_eq!((outcome.code, &*outcome.stdout), (Some(1), "f5f6\n"));
    assert!(
        (2..=5).all(|line| outcome.stderr.contains(&format!("line {line},"))),
        "{outcome:?}"
    );
}

#[test]
fn a_name_stays_text_in_a_spreadsheet() {
    let game = r#"{"black":"=1+2","white":"@a,\"b\"","moves":"f5","event":"-x"}"#;
    let table = rewritten(game, "csv");
    assert!(
        table.ends_with("\n0,'=1+2,\"'@a,\"\"b\"\"\",,f5,,,unfinished,,'-x,,,,,\n"),
        "{table}"
    );
    assert_eq!(only_game(&table), only_game(game));
    assert_eq!(converted(table.repeat(2)).0.len(), 2);
}

#[test]
fn a_row_without_a_game_is_left_out_with_a_warning() {
    let (games, warnings) = converted("black,white,moves,margin\nAnn,Bob,f5d6c3,2\nTotal,,,2");
    assert_eq!(games.len(), 1);
    assert!(
        warnings.contains("line 3") && warnings.contains("no moves"),
        "{warnings}"
    );
}

#[test]
fn a_quoted_cell_is_read_as_it_was_written() {
    let game = crate::only_game("moves, comment\nf5d6, \"he said, \"\"good\"\"\"");
    assert_eq!(game["comment"], "he said, \"good\"");
}

#[test]
fn a_row_may_start_with_a_position_in_obf() {
    let end = crate::common::END;
    for header in ["obf,visits,score", "node,visits,value"] {
        let (games, _) = crate::converted(format!("{header}\n{end};,12,2\n{end};,5,2"));
        assert_eq!(games.len(), 2);
        assert_eq!(fields(&games[0], "start comment"), format!("{end} null"));
        let scored = run(
            &["convert", "-", "--to", "obf"],
            format!("{header}\n{end}; A1:+2;,12,2"),
        );
        assert_eq!(scored.success(), format!("{end}; A1:+2;\n"));
    }
}

#[test]
fn the_common_names_for_a_comment_are_known() {
    for name in ["Comment", "comments", "Note", "notes", "Remark"] {
        assert_eq!(
            only_game(format!("moves,{name}\nf5,good"))["comment"],
            "good"
        );
    }
}
