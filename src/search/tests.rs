//! Holds the search, on every kernel and on several threads, to minimax and to plain alpha-beta.

use super::{Choice, Goal, Limits, Plan, Search, Variations};
use crate::board::kernel::Scalar;
use crate::board::{Color, Cpu, Move, Position, Score, Square};
use crate::eval::{Classic, DISC, Evaluation, Weights};
use crate::testing::{alpha_beta, exact, minimax, positions};
use crate::util::random::Random;

fn searches() -> Vec<Search> {
    let setups = Cpu::available()
        .into_iter()
        .map(|cpu| (cpu, 1))
        .chain([(Cpu::default(), 3)]);
    setups
        .map(|(cpu, threads)| Search::new(cpu, threads, 4, Weights::default()))
        .collect()
}

fn run(search: &mut Search, position: Position, goal: Goal, lines: usize) -> Vec<Choice> {
    let plan = Plan {
        lines,
        variations: Variations::EveryIteration,
        ..Plan::best(goal)
    };
    search.run(position, plan, &Limits::default(), &mut |_| {})
}

fn scored(choices: &[Choice]) -> Vec<(Move, Score)> {
    choices
        .iter()
        .map(|choice| (choice.mv, choice.score.unwrap()))
        .collect()
}

/// Every move with its score, best first and then by square.
fn ranked(position: Position, score: impl Fn(Position) -> Score) -> Vec<(Move, Score)> {
    let moves = position.legal_moves().iter().map(Move::from);
    let mut moves: Vec<_> = moves
        .map(|mv| (mv, -score(position.play(mv).unwrap())))
        .collect();
    moves.sort_by(|a, b| b.1.value().total_cmp(&a.1.value()));
    moves
}

fn check(searches: &mut [Search], position: Position, goal: Goal, expected: &[(Move, Score)]) {
    for search in searches {
        for lines in [1, 2, 64] {
            let found = scored(&run(search, position, goal, lines));
            assert_eq!(found, expected[..lines.min(expected.len())], "{position}");
        }
    }
}

#[test]
fn the_classic_search_is_minimax() {
    let mut searches = searches();
    let leaf = |position: Position| Classic.evaluate(Scalar, position.discs(), &());
    for (empties, depth) in [(56, 6), (45, 4), (30, 3), (20, 5), (12, 7), (8, 6)] {
        for position in positions(empties, 1).take(4) {
            let expected = ranked(position, |child| {
                Score::Points(minimax(child, depth - 1, &leaf))
            });
            check(&mut searches, position, Goal::Classic(depth), &expected);
        }
    }
}

#[test]
fn the_trained_search_is_minimax_when_it_is_certain() {
    let (mut searches, weights) = (searches(), Weights::default());
    let leaf = |position| (weights.evaluate(position) * DISC as f32) as i32;
    for (empties, depth) in [(50, 4), (30, 3), (12, 6)] {
        for position in positions(empties, 2).take(4) {
            let value = |child| minimax(child, depth - 1, &leaf) as f32 / DISC as f32;
            let expected = ranked(position, |child| Score::Discs(value(child)));
            check(&mut searches, position, Goal::Minimax(depth), &expected);
        }
    }
}

#[test]
fn the_solver_is_minimax() {
    let mut searches = searches();
    for empties in 1..=11 {
        for position in positions(empties, 3).take(if empties <= 8 { 150 } else { 4 }) {
            let expected = ranked(position, |child| Score::Exact(exact(child)));
            check(&mut searches, position, Goal::EXACT, &expected);
        }
    }
}

/// These endings are long enough for the tables, the ordering by evaluation and the split points.
#[test]
fn the_solver_agrees_with_plain_alpha_beta() {
    let mut searches = searches();
    for (empties, count) in [(9, 200), (11, 100), (13, 40), (14, 20), (15, 8), (16, 3)] {
        for position in positions(empties, 5).take(count) {
            let score = alpha_beta(position, -64, 64);
            for search in &mut searches {
                let best = run(search, position, Goal::EXACT, 1).remove(0);
                assert_eq!(best.score, Some(Score::Exact(score)), "{position}");
                let child = position.play(best.mv).unwrap();
                assert_eq!(alpha_beta(child, -score, 1 - score), -score, "{position}");
            }
        }
    }
}

/// Too deep for plain minimax, so the reference is the midgame search taken to the end.
#[test]
fn longer_solves_agree_with_the_midgame_search_and_their_own_lines() {
    let mut searches = searches();
    for position in [13, 14, 15, 16]
        .into_iter()
        .flat_map(|empties| positions(empties, 4).take(2))
    {
        let goal = Goal::Minimax(position.discs().empties());
        let reference = run(&mut searches[0], position, goal, 1).remove(0);
        let score = reference.score.unwrap().value() as i32;
        for search in &mut searches {
            search.forget();
            let outcome = run(search, position, Goal::OUTCOME, 1)[0].score.unwrap();
            assert_eq!(
                (outcome.value() as i32).signum(),
                score.signum(),
                "{position}"
            );
            let best = run(search, position, Goal::EXACT, 1).remove(0);
            assert_eq!(
                (best.mv, best.score),
                (reference.mv, Some(Score::Exact(score))),
                "{position}"
            );
            let end = best
                .pv
                .iter()
                .fold(position, |at, &mv| at.play(mv).unwrap());
            assert!(end.is_over(), "{position}: {:?}", best.pv);
            assert_eq!(end.margin() * position.turn().sign(), score);
        }
    }
}

/// Long enough for selective passes and splits. The scores are Zebra's.
#[test]
fn selective_passes_leave_the_exact_score_exact() {
    #[rustfmt::skip]
    let endings = [
        ("--XX-----OXX-X---XXXXXXOOOOOXXO-OOOXXOXXOOOOOOXX--OOOO-X-OOOOO-- X", 2),
        ("---OOX----OOXX---OOOXXX-XXOOXXXX-XOXOXXXXXXOXOXX-XXXOOO---X-OOO- X", -24),
        ("--OXO---X--XOO--X-XXOOO-XXXXXXO-XOOXOX-OXOOOOOO-XXOOOO----OOOOO- O", -8),
        ("---OOOO---OOOO-O-XOOXOOO-XXXXOOO--XOXOOO-XXXXOOO--XOOXX----OXXX- O", -16),
        ("---O--------OX--OOOXXOOOOOXOXOO-OXXXXOOOOXXXXXXXOOXXXX----XXXX-- X", 16),
    ];
    for threads in [1, 3] {
        let mut search = Search::new(Cpu::default(), threads, 4, Weights::default());
        for (board, score) in endings {
            let position = board.parse().unwrap();
            let outcome = run(&mut search, position, Goal::OUTCOME, 1)[0]
                .score
                .unwrap();
            assert_eq!(
                (outcome.value() as i32).signum(),
                i32::signum(score),
                "{board}"
            );
            let best = run(&mut search, position, Goal::EXACT, 1).remove(0);
            assert_eq!(best.score, Some(Score::Exact(score)), "{board}");
        }
    }
}

#[test]
fn a_search_cut_off_at_any_point_answers_and_leaves_the_table_sound() {
    let position = positions(17, 5).next().unwrap();
    let plan = Plan::best(Goal::EXACT);
    for mut search in searches() {
        let whole = run(&mut search, position, Goal::EXACT, 1);
        search.forget();
        for nodes in [0, 1, 3000, 10_000, 30_000, 60_000, 100_000] {
            let limits = Limits {
                nodes: Some(nodes),
                ..Limits::default()
            };
            let best = search.run(position, plan, &limits, &mut |_| {}).remove(0);
            assert!(position.play(best.mv).is_ok());
            assert!(!best.is_exact() || best.score == whole[0].score);
        }
        assert_eq!(
            scored(&run(&mut search, position, Goal::EXACT, 1)),
            scored(&whole)
        );
    }
}

#[test]
fn boards_that_no_game_reaches_are_searched_too() {
    let crowded_with_moves = "---------OOOOOO--OXOOXO--OOOOOO--OOOOOO--OXOOXO--OOOOOO--------- X";
    let nearly_bare = "XO-------------------------------------------------------------- X";
    for board in [crowded_with_moves, nearly_bare] {
        let position: Position = board.parse().unwrap();
        for mut search in searches() {
            for goal in [Goal::Classic(5), Goal::Selective(8)] {
                assert_eq!(
                    run(&mut search, position, goal, 64).len(),
                    position.legal_moves().len()
                );
            }
        }
    }
    let wiped_out = run(
        &mut searches()[0],
        nearly_bare.parse().unwrap(),
        Goal::EXACT,
        1,
    );
    assert_eq!(wiped_out[0].score, Some(Score::Exact(64)));
}

#[test]
fn a_search_cut_off_at_its_very_end_keeps_its_move() {
    let mut search = Search::new(Cpu::default(), 1, 4, Weights::default());
    let mut within = |position, nodes| {
        search.forget();
        let limits = Limits {
            nodes: Some(nodes),
            ..Limits::default()
        };
        let plan = Plan::best(Goal::Selective(6));
        search.run(position, plan, &limits, &mut |_| {}).remove(0)
    };
    for position in positions(40, 6).take(150) {
        let whole = within(position, u64::MAX);
        assert_eq!(within(position, whole.nodes).mv, whole.mv, "{position}");
    }
}

/// Whether the side that `attacks` takes the last disc within so many discs played.
fn wipes_out(position: Position, attacker: Color, plies: u32, passes: bool) -> bool {
    if position.is_over() || plies == 0 {
        return position.count(!attacker) == 0;
    }
    if let Ok(passed) = position.play(Move::Pass) {
        return passes && wipes_out(passed, attacker, plies, passes);
    }
    let mut moves = position.legal_moves().iter();
    let wins = |square: Square| {
        wipes_out(
            position.play(square.into()).unwrap(),
            attacker,
            plies - 1,
            passes,
        )
    };
    if position.turn() == attacker {
        moves.any(wins)
    } else {
        moves.all(wins)
    }
}

/// From games in which Black mostly turns all the discs that it can, and White as few.
fn lopsided_positions() -> Vec<Position> {
    let mut random = Random::new(7);
    let mut found = Vec::new();
    for mut position in positions(54, 7).take(900) {
        while position.discs().empties() > 42 && !position.legal_moves().is_empty() {
            found.extend((position.count(Color::White) <= 4).then_some(position));
            let greed =
                |&square: &Square| position.flips(square).len() as i32 * position.turn().sign();
            let square = match random.below(4) {
                0 => random.pick(position.legal_moves()),
                _ => position.legal_moves().iter().max_by_key(greed),
            };
            position = position.play(square.unwrap().into()).unwrap();
        }
    }
    found
}

#[test]
fn the_quickest_wipe_out_is_played_and_none_is_allowed_needlessly() {
    let mut search = Search::new(Cpu::default(), 1, 4, Weights::default());
    let plan = Plan {
        variations: Variations::AtEnd,
        wipe_out_plies: 5,
        ..Plan::best(Goal::Selective(5))
    };
    let (mut won, mut avoided) = (0, 0);
    for position in lopsided_positions() {
        let (us, after) = (position.turn(), |mv| position.play(mv).unwrap());
        let best = search
            .run(position, plan, &Limits::default(), &mut |_| {})
            .remove(0);
        // One that needs no pass comes first.
        let mut ways = [false, true]
            .into_iter()
            .flat_map(|passes| (1..=5).zip([passes; 5]));
        if let Some((plies, passes)) = ways.find(|way| wipes_out(position, us, way.0, way.1)) {
            assert!(
                wipes_out(after(best.mv), us, plies - 1, passes),
                "{position}"
            );
            assert_eq!(best.score, Some(Score::Exact(64)), "{position}");
            let end = (best.pv.iter()).fold(position, |at, &mv| at.play(mv).unwrap());
            assert_eq!(end.count(!us), 0, "{position}: {:?}", best.pv);
            won += 1;
        }
        let is_safe = |mv: Move| !wipes_out(after(mv), !us, 3, true);
        let safe = position
            .legal_moves()
            .iter()
            .filter(|&square| is_safe(square.into()))
            .count();
        assert!(safe == 0 || is_safe(best.mv), "{position}");
        avoided += usize::from((1..position.legal_moves().len()).contains(&safe));
    }
    assert!(won >= 20 && avoided >= 20, "{won} {avoided}");
}

/// The reference has several lines, which rules out the search for wins by 64.
#[test]
fn lopsided_endings_get_the_scores_that_the_plain_solver_finds() {
    let weights = Weights::default();
    let mut search = Search::new(Cpu::default(), 1, 4, weights.clone());
    let lopsided = positions(17, 8).filter(|&position| weights.evaluate(position).abs() > 60.0);
    let mut max_scores = 0;
    for position in lopsided.take(64) {
        search.forget();
        let best = run(&mut search, position, Goal::EXACT, 1).remove(0);
        search.forget();
        let reference = run(&mut search, position, Goal::EXACT, 2).remove(0);
        assert_eq!(
            (best.mv, best.score),
            (reference.mv, reference.score),
            "{position}"
        );
        max_scores += usize::from(best.score.unwrap().value().abs() == 64.0);
    }
    assert!(max_scores >= 3, "{max_scores}");
}

#[test]
fn a_selective_search_with_depth_to_spare_is_exact_on_any_number_of_threads() {
    for threads in [1, 2, 7, 16] {
        let mut search = Search::new(Cpu::default(), threads, 4, Weights::default());
        for position in positions(15, 9).take(8) {
            search.forget();
            let selective = run(&mut search, position, Goal::Selective(100), 1).remove(0);
            let exact = run(&mut search, position, Goal::EXACT, 1).remove(0);
            let values = [selective, exact].map(|choice| choice.score.unwrap().value());
            assert_eq!(values[0], values[1], "{position}");
        }
    }
}

/// Sixteen threads can afford every kind of speculation.
#[test]
fn speculation_changes_no_exact_score() {
    let search = |threads| Search::new(Cpu::default(), threads, 4, Weights::default());
    let (mut alone, mut many) = (search(1), search(16));
    let goals = [(Goal::EXACT, 1), (Goal::EXACT, 3), (Goal::OUTCOME, 1)];
    for (position, (goal, lines)) in positions(19, 4).zip(goals.repeat(2)) {
        assert_eq!(
            scored(&run(&mut many, position, goal, lines)),
            scored(&run(&mut alone, position, goal, lines)),
            "{position}"
        );
    }
}
