//! Holds the search, on every kernel and on several threads, to minimax with no pruning.

use super::{Choice, Confidence, Goal, Limits, Plan, Search};
use crate::board::kernel::Scalar;
use crate::board::{Cpu, Move, Position, Score};
use crate::eval::{Classic, DISC, Evaluation, Weights};
use crate::testing::{exact, minimax, positions};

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
        goal,
        lines,
        full_lines: true,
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
            check(
                &mut searches,
                position,
                Goal::Trained(depth, Confidence::CERTAIN),
                &expected,
            );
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

/// Too deep for plain minimax, so the reference is the midgame search taken to the end.
#[test]
fn longer_solves_agree_with_the_midgame_search_and_their_own_lines() {
    let mut searches = searches();
    for position in [13, 14, 15, 16]
        .into_iter()
        .flat_map(|empties| positions(empties, 4).take(2))
    {
        let goal = Goal::Trained(position.discs().empties(), Confidence::CERTAIN);
        let reference = run(&mut searches[0], position, goal, 1).remove(0);
        let score = reference.score.unwrap().value() as i32;
        for search in &mut searches {
            search.forget();
            let outcome = run(search, position, Goal::Outcome, 1)[0].score.unwrap();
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
            let outcome = run(&mut search, position, Goal::Outcome, 1)[0]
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
            for goal in [Goal::Classic(5), Goal::Trained(8, Confidence::LOWEST)] {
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
        let plan = Plan::best(Goal::Trained(6, Confidence::LOWEST));
        search.run(position, plan, &limits, &mut |_| {}).remove(0)
    };
    for position in positions(40, 6).take(150) {
        let whole = within(position, u64::MAX);
        assert_eq!(within(position, whole.nodes).mv, whole.mv, "{position}");
    }
}
