//! Clocks, times, scores and comments on their way from one format to another.

use crate::common::{PASS, run};
use crate::{fields, only_game, rewritten};

const RICH: [&str; 4] = ["jsonl", "ggf", "sgf", "pgn"];

#[test]
fn ggf_keeps_its_clock_scores_and_times() {
    let game = "(;GM[Othello]TI[15:00]B[F5/1.5/12.3];)";
    let again = rewritten(game, "ggf");
    assert!(
        again.contains("TI[15:00/") && again.contains("B[F5/1.5/12.3]"),
        "{again}"
    );
    assert_eq!(
        fields(&only_game(game), "clock notes"),
        r#"900 [{"ms":12300,"score":1.5}]"#
    );
}

#[test]
fn sgf_keeps_its_comments() {
    assert!(rewritten("(;GM[2];B[fe]C[my note])", "sgf").contains(";B[fe]C[my note]"));
}

#[test]
fn annotations_pass_through_any_two_formats() {
    let notes = r#"[{"ms":0.25,"score":-1.25,"depth":9,"nodes":4711,"ms_left":59000,"comment":"a ] b } 黒"},
        {"comment":"then","pass":{"ms":3}}]"#;
    let clocks = r#""black_clock":"60+1","white_clock":"30+0+120""#;
    let text = format!(
        r#"{{"moves":"{PASS}e3",{clocks},"comment":"(;x;)","winner":"white","opening":7,"notes":{notes}}}"#
    );
    let game = only_game(&text);
    assert_eq!(game["notes"], notes.parse::<serde_json::Value>().unwrap());
    for (first, second) in RICH
        .into_iter()
        .flat_map(|first| RICH.map(|second| (first, second)))
    {
        let written = rewritten(&rewritten(&text, first), second);
        assert_eq!(only_game(&written), game, "{written}");
    }
}

#[test]
fn a_winner_without_a_margin_is_kept() {
    let game = "[Result \"0-1\"]\n1. f5 d6";
    assert!(rewritten(game, "pgn").ends_with("1. F5 D6 0-1\n\n"));
    assert_eq!(
        fields(&only_game(rewritten(game, "csv")), "winner margin"),
        "white null"
    );
}

/// NBoard throws on any other property, and on any other mark after a result.
#[test]
fn ggf_has_only_what_nboard_knows() {
    let known = "GM PC DT PB PW RE TI TB TW TY BO B W CO";
    for how in [
        "unfinished",
        "crash",
        "illegal",
        "timeout",
        "resign",
        "adjudicated",
    ] {
        let game = format!(r#"{{"moves":"f5","margin":64,"termination":"{how}"}}"#);
        let text = rewritten(&game, "ggf");
        for (name, value) in text[2..].split(']').filter_map(|it| it.split_once('[')) {
            assert!(known.split(' ').any(|it| it == name), "{text}");
            assert!(
                name != "RE" || ["+64.000", "+64.000:r", "+64.000:t"].contains(&value),
                "{text}"
            );
        }
        assert_eq!(only_game(text), only_game(game));
    }
}

#[test]
fn the_first_releases_ggf_still_reads() {
    for (result, expected) in [
        ("RE[+64.000:s]", "64 unfinished"),
        ("RE[-64.000:r]XT[crash]", "-64 crash"),
    ] {
        let game = only_game(format!("(;GM[Othello]{result}B[F5];)"));
        assert_eq!(fields(&game, "margin termination"), expected);
    }
}

#[test]
fn a_comment_that_looks_like_data_stays_text() {
    for comment in [
        "termination=crash",
        "winner=white",
        "[%clk 0:00:01]",
        "+1.50/12",
        "3s",
        "; n=5",
        "%3D",
    ] {
        let game = serde_json::json!({"moves": "f5", "comment": comment, "opening": 0, "notes": [{"comment": comment}]}).to_string();
        for format in RICH {
            let written = rewritten(&game, format);
            assert_eq!(only_game(&written), only_game(&game), "{written}");
        }
    }
}

#[test]
fn what_a_format_has_no_place_for_is_named() {
    let convert = |format| run(&["convert", "-", "--to", format], "Ann vs Bob\nf5 {good}");
    assert!(
        convert("csv")
            .stderr
            .contains("no place for a note on a move")
    );
    assert!(
        convert("text")
            .stderr
            .contains("no place for a player's name")
    );
    let refused = convert("obf");
    assert!(
        refused.code == Some(1)
            && refused.stdout.is_empty()
            && refused.stderr.contains("--positions")
    );
}

#[test]
fn marks_and_tags_are_kept_in_each_formats_own_way() {
    let pgn =
        "[Site \"Paris\"]\n[Round \"3\"]\n[BlackElo \"2100\"]\n1. f5! d6?? 2. c3 $4 d3 !? $14 *";
    let game = only_game(pgn);
    assert_eq!(
        fields(&game, "tags notes"),
        r#"{"BlackElo":"2100","Round":"3","Site":"Paris"} [{"mark":"!"},{"mark":"??"},{"mark":"??"},{"mark":"!? $14"}]"#
    );
    for (format, parts) in [
        ("pgn", ["[Site \"Paris\"]", "F5! D6??", "D3!? $14"]),
        (
            "sgf",
            [
                "PC[Paris]RO[3]BR[2100]",
                "B[fe]TE[1];W[df]BM[2]",
                "IT[]C[nag=14]",
            ],
        ),
    ] {
        let written = rewritten(pgn, format);
        assert!(parts.iter().all(|it| written.contains(it)), "{written}");
        assert_eq!(only_game(written), game);
    }
    let ggf = run(&["convert", "-", "--to", "ggf"], pgn);
    assert!(ggf.stderr.contains("the tag Site") && ggf.stderr.contains("the tag Round"));
    let game_from_ggf = only_game(ggf.stdout);
    assert_eq!(game_from_ggf["notes"], game["notes"]);
    assert_eq!(game_from_ggf["tags"]["BlackElo"], "2100");
}

#[test]
fn sgfs_other_properties_are_kept_or_named() {
    let sgf = "(;GM[2];B[fe]TE[2]N[the start];W[df]BM[1])";
    assert!(
        rewritten(&rewritten(sgf, "jsonl"), "sgf").contains("B[fe]TE[2]N[the start];W[df]BM[1]")
    );
    let pgn = run(&["convert", "-", "--to", "pgn"], sgf);
    assert!(
        pgn.stdout.contains("F5!! D6?") && pgn.stderr.contains("the name of a move"),
        "{pgn:?}"
    );
    let (_, warnings) = crate::converted("(;GM[2];B[fe](;W[df]TR[aa][bb])(;W[ff]GB[1]))");
    assert_eq!(warnings.lines().count(), 2);
    assert!(warnings.contains("TR is left out") && warnings.contains("GB is left out"));
}

#[test]
fn a_date_has_dashes_in_sgf_and_dots_in_pgn() {
    for (date, sgf, pgn) in [
        ("2023.05.07", "2023-05-07", "2023.05.07"),
        ("2023-05-07", "2023-05-07", "2023.05.07"),
        ("2023/5/7", "2023-05-07", "2023.05.07"),
        ("2023.05.??", "2023-05", "2023.05.??"),
        ("2023-05", "2023-05", "2023.05.??"),
        ("2023.??.??", "2023", "2023.??.??"),
        ("2023", "2023", "2023"),
        ("2023-2024", "2023-2024", "2023-2024"),
        ("07.05.2023", "07.05.2023", "07.05.2023"),
    ] {
        let game = format!(r#"{{"moves":"f5","date":"{date}"}}"#);
        assert!(
            rewritten(&game, "sgf").contains(&format!("DT[{sgf}]")),
            "{date}"
        );
        assert!(
            rewritten(&game, "pgn").contains(&format!("[Date \"{pgn}\"]")),
            "{date}"
        );
    }
}
