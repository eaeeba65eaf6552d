//! Holds this system's kernels to what every other system gives.

use reversi::{Cpu, Game, Level, Limits, Score, Stop};

use crate::{engine, random_game};

fn on(cpu: Cpu, level: Level) -> reversi::Engine {
    let mut engine = engine(level, 1);
    let mut settings = engine.settings().clone();
    settings.cpu = cpu;
    engine.configure(settings).unwrap();
    engine
}

#[test]
fn the_named_levels_play_the_games_that_they_play_on_x86_64() {
    for line in include_str!("self-play.txt").lines() {
        let (level, moves) = line.split_once(' ').unwrap();
        for cpu in Cpu::available() {
            let mut engine = on(cpu, level.parse().unwrap());
            while engine.go(&Limits::default()).is_ok() {}
            assert_eq!(engine.game().transcript(), moves, "{level} on {cpu}");
        }
    }
}

#[test]
fn every_kernel_searches_and_solves_the_same_tree() {
    let ending = "--XOOOOX-OOOOOX-XOXOOOX-XOOXXOXXOOOOXOX--OOXOXX---OXXXX---OOOOO- X";
    let results = |cpu| {
        let mut engine = on(cpu, Level::Trained(10));
        engine.set_game(random_game(1, 20));
        let chosen = engine.choose(&Limits::default()).unwrap();
        engine.set_game(Game::from_position(ending.parse().unwrap()));
        [chosen, engine.solve(&Stop::default()).unwrap()]
    };
    let all: Vec<_> = Cpu::available().into_iter().map(results).collect();
    assert_eq!(all[0][1].score, Some(Score::Exact(2)));
    assert!(all.iter().all(|results| *results == all[0]));
}
