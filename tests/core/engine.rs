use std::sync::atomic::{AtomicU32, Ordering};

use reversi::{
    Choice, Engine, EngineError, Level, Limits, Move, Outcome, Proof, Session, Settings, Stop,
};

use crate::{engine, random_game};

fn at(level: Level, plies: usize) -> Engine {
    let mut engine = engine(level, 1);
    engine.set_game(random_game(3, plies));
    engine
}

fn change(engine: &mut Engine, change: fn(&mut Settings)) {
    let mut settings = engine.settings().clone();
    change(&mut settings);
    engine.configure(settings).unwrap();
}

#[test]
fn a_setting_keeps_the_table_unless_it_bears_on_it() {
    let mut engine = at(Level::Trained(10), 20);
    let nodes = |engine: &mut Engine| engine.choose(&Limits::default()).unwrap().nodes;
    let fresh = nodes(&mut engine);
    for keeps in [
        |it: &mut Settings| it.book = true,
        |it: &mut Settings| it.threads = 2,
    ] {
        change(&mut engine, keeps);
        assert!(nodes(&mut engine) < fresh / 2);
    }
    change(&mut engine, |it| (it.threads, it.seed) = (1, 2));
    assert_eq!(nodes(&mut engine), fresh);
    change(&mut engine, |it| it.hash = 32);
    assert!(nodes(&mut engine) > fresh / 2);
}

#[test]
fn a_setting_starts_chance_again() {
    let mut engine = engine(Level::Random, 1);
    let moves =
        |engine: &mut Engine| [(); 20].map(|()| engine.choose(&Limits::default()).unwrap().mv);
    let first = moves(&mut engine);
    assert_ne!(moves(&mut engine), first);
    change(&mut engine, |it| it.hash = 2);
    assert_eq!(moves(&mut engine), first);
}

#[test]
fn the_winner_is_that_of_the_margin_and_is_not_claimed_short_of_a_proof() {
    let prove = |engine: &mut Engine, proof, limits: &Limits| {
        engine
            .prove(proof, 1, limits, &mut |_| {})
            .unwrap()
            .remove(0)
    };
    let (open, mut few_nodes) = (Limits::default(), Limits::default());
    few_nodes.nodes = Some(5000);
    for seed in 0..20 {
        let mut engine = engine(Level::Easy, 1);
        engine.set_game(random_game(seed, 48));
        let margin = prove(&mut engine, Proof::Margin, &open)
            .score
            .unwrap()
            .value();
        let winner = prove(&mut engine, Proof::Winner, &open);
        assert_eq!(winner.outcome(), Some(Outcome::of(margin as i32)));
    }
    let estimate = prove(&mut at(Level::Max, 20), Proof::Winner, &few_nodes);
    assert!(estimate.outcome().is_none() && estimate.nodes < 20_000);
}

#[test]
fn a_move_shows_each_depth_on_its_way() {
    let mut depths = Vec::new();
    let mut note = |best: &[Choice]| depths.push((best[0].depth, best[0].pv.len()));
    at(Level::Hard, 10)
        .go_with_progress(&Limits::default(), &mut note)
        .unwrap();
    assert_eq!(depths, [(1, 1), (3, 3), (5, 5), (7, 7)]);
}

#[test]
fn any_judge_scores_the_chosen_moves_as_it_would_by_itself() {
    let levels = [Level::Easy, Level::Minmax, Level::Hard, Level::Trained(1)];
    let scores =
        |ranked: Vec<Choice>| -> Vec<_> { ranked.iter().map(|it| (it.mv, it.score)).collect() };
    for judge in levels {
        let all = at(judge, 10).hint(64, &Limits::default(), &mut |_| {});
        let worst = scores(all.unwrap()).split_off(3);
        let mut limits = Limits::default();
        limits.moves = Some(
            worst
                .iter()
                .filter_map(|(mv, _): &(Move, _)| mv.square())
                .collect(),
        );
        for player in levels.into_iter().chain([Level::Max]) {
            let ranked = at(player, 10).hint_by(judge, 64, &limits, &mut |_| {});
            assert_eq!(scores(ranked.unwrap()), worst, "{judge} for {player}");
        }
        limits.moves = Some(reversi::Bitboard::EMPTY);
        assert_eq!(
            at(judge, 10).hint(1, &limits, &mut |_| {}),
            Err(EngineError::NoSuchMove)
        );
    }
}

#[test]
fn a_session_needs_no_thread_to_stop_a_search() {
    let mut session = Session::new(engine(Level::Max, 1), None);
    let looks = AtomicU32::new(0);
    let stop = Stop::when(move || looks.fetch_add(1, Ordering::Relaxed) > 20);
    let mut output = Vec::new();
    let goes_on = ["# a comment", "go infinite", "quit"]
        .map(|line| session.answer(line, &stop, &mut output).unwrap());
    assert_eq!(goes_on, [true, true, false]);
    let output = String::from_utf8(output).unwrap();
    assert!(
        output.starts_with("ok move=") && output.ends_with("\nok\n"),
        "{output}"
    );
}
