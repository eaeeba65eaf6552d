//! The commands behind the web board's Practice tab.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use reversi::{Color, Move, Position, Symmetry};

use crate::peer::{Peer, field, game_after, script};

/// Whether the side to move can end at least `margin` discs ahead. It uses only the rules.
fn reaches(position: Position, margin: i32) -> bool {
    if position.is_over() {
        let sign = if position.turn() == Color::Black {
            1
        } else {
            -1
        };
        return sign * position.margin() >= margin;
    }
    let moves = position.legal_moves().iter().map(Move::from);
    let next = moves
        .chain([Move::Pass])
        .filter_map(|mv| position.play(mv).ok());
    let mut next: Vec<_> = next.collect();
    next.sort_by_cached_key(|it| it.legal_moves().len());
    next.into_iter().any(|it| !reaches(it, 1 - margin))
}

/// Generates an endgame, and checks the engine's verdict on each of its moves.
fn check_endgame(engine: &mut Peer, empties: usize) -> (Position, Duration) {
    let started = Instant::now();
    let reply = engine.ask(&format!("generate endgame {empties}"));
    let (time, position) = (
        started.elapsed(),
        game_after(field(&reply, "history")).position(),
    );
    assert_eq!(position.board(), field(&reply, "board"));
    assert_eq!(position.empty_squares().len(), empties);
    let mut wins = 0;
    for square in position.legal_moves() {
        let is_win = !reaches(position.play(square.into()).unwrap(), 0);
        let review = engine.ask(&format!("review {square}"));
        assert_eq!(
            field(&review, "changes_result") == "false",
            is_win,
            "{position} {square}"
        );
        wins += usize::from(is_win);
    }
    assert!(
        wins > 0 && 2 * wins < position.legal_moves().len(),
        "{position}"
    );
    (position, time)
}

#[test]
fn two_hundred_endgames_are_distinct_and_a_plain_solver_agrees_with_every_verdict() {
    let mut engine = Peer::start(&["--seed", "1", "--threads", "1"]);
    let (positions, mut times): (Vec<_>, Vec<_>) =
        (0..200).map(|_| check_endgame(&mut engine, 14)).unzip();
    let distinct: HashSet<_> = positions.iter().map(|it| it.canonical().0).collect();
    assert_eq!(distinct.len(), 200);
    times.sort();
    println!(
        "the median took {:?}, and the slowest {:?}",
        times[100], times[199]
    );
    assert!(times[190] < Duration::from_secs(1));
    (4..14).for_each(|empties| _ = check_endgame(&mut engine, empties));
}

#[test]
fn a_seed_repeats_what_is_generated_and_a_refusal_changes_nothing() {
    let commands =
        "generate opening\ngenerate opening\ngenerate endgame 8\ngenerate endgame 21\nboard\n";
    let replies = script(&["--seed", "5"], commands);
    assert_eq!(replies, script(&["--seed", "5"], commands));
    assert_ne!(replies[0], replies[1]);
    assert!(replies[3].starts_with("error limit") && replies[4] == replies[2]);
    let stopped = script(
        &[],
        "play f5\ngo infinite\ngenerate endgame 20\ncancel\nboard\n",
    );
    assert!(stopped[2].starts_with("error limit"), "{stopped:?}");
    assert_eq!(field(&stopped[4], "history"), "f5");
}

#[test]
fn generated_openings_have_eight_moves_and_are_about_even() {
    let mut engine = Peer::start(&["--seed", "1", "--threads", "1"]);
    let leads = (0..20).map(|_| {
        assert_eq!(field(&engine.ask("generate opening"), "history").len(), 16);
        let reply = engine.ask("hint level 6");
        field(&reply, "discs").parse::<f32>().unwrap().abs()
    });
    assert!(leads.sum::<f32>() < 20.0 * 3.0);
}

#[test]
fn a_key_names_a_position_in_every_orientation_and_in_every_release() {
    let position = game_after("f5d6c3").position();
    let mut engine = Peer::start(&[]);
    for symmetry in Symmetry::ALL {
        engine.ask(&format!("setboard {}", position.transformed(symmetry)));
        assert_eq!(
            engine.ask("keys"),
            "ok key=00000000080800000000041830000000 turn=white"
        );
    }
}
