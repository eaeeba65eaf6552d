//! A score claims no more than is known.

use reversi::{Game, Position};

use crate::common::{END, json_lines, run};

const GAME: &str = "f5d6c3d3c4f4f6g5e6f7c6c5g3f3e3b4g6e2h4g4f2h3c2f1d2b3h2e1d1h6f8d7e8e7c7b6a6c1d8b7b5b8g2h7a3c8a8a4h5g8g1h1g7a7h8a5b2a1b1a2";

/// The last reply to some commands, without its time.
fn last_reply(level: &str, commands: &str) -> String {
    let replies = run(&["--level", level, "--no-book", "--threads", "1"], commands).success();
    let words = replies.lines().last().unwrap().split(' ');
    words
        .filter(|word| !word.starts_with("time="))
        .collect::<Vec<_>>()
        .join(" ")
}

fn positions(moves: &str) -> Vec<Position> {
    let mut game = Game::new();
    let after = moves.as_bytes().chunks(2).map(|name| {
        game.play(str::from_utf8(name).unwrap().parse().unwrap())
            .unwrap();
        game.position()
    });
    after.collect()
}

#[test]
fn a_position_whose_hash_key_was_0_is_solved() {
    let position = "XXOXXOXXOOOXOX--OOX-XXOX--OOOXOXXOO-XOXXOXXXXXXOXXO-O--O-OXOOXXX X";
    let solved = json_lines(&run(&["solve", "-", "--json"], position).success());
    assert_eq!(solved[0]["score"], 8);
}

#[test]
fn a_deeper_search_does_not_change_what_a_shallower_one_reports() {
    const PLAY: &str = "play f5d6c3d3c4f4f6f3e6e7d7g6";
    for (level, before, search) in [
        ("8", "hint all depth 14", "hint"),
        ("8", "hint all depth 14", "go"),
        ("max", "go nodes 200000\nundo", "hint depth 6"),
        ("12", "hint all", "hint level 4"),
        ("8", "play f8\nhint\nundo", "hint"),
    ] {
        let (alone, after) = (
            format!("{PLAY}\n{search}\n"),
            format!("{PLAY}\n{before}\n{search}\n"),
        );
        assert_eq!(
            last_reply(level, &after),
            last_reply(level, &alone),
            "{before}"
        );
    }
}

#[test]
fn cassios_scores_do_not_depend_on_the_order_of_the_positions() {
    let request = |it: &Position| {
        format!(
            "ENGINE-PROTOCOL midgame-search {} -64 64 8 73\n",
            it.to_string().replace(' ', "")
        )
    };
    let mut requests: Vec<_> = positions(&GAME[..48]).iter().map(request).collect();
    let results = |requests: &[String]| {
        let replies = run(&["--threads", "1"], requests.concat()).success();
        let results = replies
            .lines()
            .filter_map(|line| Some(line.split_once(", node")?.0.to_owned()));
        results.collect::<Vec<_>>()
    };
    let mut forwards = results(&requests);
    requests.reverse();
    forwards.reverse();
    assert_eq!((forwards.len(), forwards), (24, results(&requests)));
}

#[test]
fn a_selective_search_to_the_end_gives_no_percentage() {
    let reply = last_reply("13", &format!("play {}\nhint\n", &GAME[..72]));
    assert!(
        reply.contains(" depth=24 ")
            && reply.contains(" selectivity=2 ")
            && !reply.contains("confidence"),
        "{reply}"
    );
}

#[test]
fn a_review_does_not_mark_a_best_move() {
    let reply = last_reply("hard", &format!("play {}\nreview d8\n", &GAME[..76]));
    assert!(reply.contains(" mark= "), "{reply}");

    // A low level errs often, and its marks are confirmed by a level that solves from here.
    let ending = format!("{} moves {}", positions(GAME)[41], &GAME[84..]);
    let review = |level| {
        json_lines(&run(&["analyze", "-", "--json", "--level", level], &ending).success()).remove(0)
    };
    let (quick, perfect) = (review("1"), review("60"));
    for (quick, perfect) in quick["moves"]
        .as_array()
        .unwrap()
        .iter()
        .zip(perfect["moves"].as_array().unwrap())
    {
        assert!(
            quick["mark"] == "" || (quick["exact"] == true && quick["loss"] == perfect["loss"]),
            "{quick}"
        );
    }
    let reply = last_reply("hard", &format!("setboard {END}\nreview a6 level 1\n"));
    assert!(
        reply.contains("best=a1 best_discs=2.00 loss=18.00 mark=?? exact=true book=false"),
        "{reply}"
    );
}

#[test]
fn a_forfeit_is_no_label_for_a_position() {
    for (ending, label) in [
        (r#""margin":-64,"termination":"timeout""#, None),
        (r#""margin":-64"#, None),
        (r#""margin":-6,"termination":"adjudicated""#, Some(-6)),
    ] {
        let game = format!(r#"{{"start":"{END}","moves":"a1a2",{ending}}}"#);
        for command in [
            &["convert", "-", "--positions"][..],
            &["solve", "-", "--json", "--empties", "14"],
        ] {
            assert_eq!(
                json_lines(&run(command, &game).success())[0]["margin"].as_i64(),
                label,
                "{game}"
            );
        }
    }
}
