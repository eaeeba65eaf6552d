//! Fixed workloads for measuring speed. Their positions come from seeded games of `medium`, so
//! they are the same on every machine and with any weights.

use std::time::Instant;

use super::player::{Level, Player, Settings};
use crate::board::{Color, Cpu, Game, Move, Position};
use crate::search::Limits;

/// A level's move in each of some positions.
pub(crate) struct Workload {
    pub name: &'static str,
    level: Level,
    depth: u32,
    /// A position for each number of empty squares.
    empties: &'static [u32],
}

/// The first workload's nodes are the frozen search's signature, and the others' the trained one's.
pub(crate) const WORKLOADS: [Workload; 3] = [
    Workload {
        name: "hard, depth 10",
        level: Level::Hard,
        depth: 10,
        empties: &[
            46, 44, 42, 41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 28,
        ],
    },
    Workload {
        name: "trained, depth 20",
        level: Level::Max,
        depth: 20,
        empties: &[48, 46, 44, 42, 40, 38],
    },
    Workload {
        name: "solve, 20 empties",
        level: Level::Max,
        depth: 60,
        empties: &[20; 3],
    },
];

#[derive(Clone, Copy, Debug)]
struct Timing {
    pub nodes: u64,
    pub seconds: f64,
}

impl Workload {
    fn positions(&self) -> Vec<Game> {
        let mut medium = Level::Medium.player(&Settings::default());
        let mut seeds = 0..;
        let mut reach = |&empties: &u32| loop {
            let mut game = Game::new();
            medium.new_game(seeds.next()?).ok()?;
            while game.position().discs().empties() > empties
                && step(&mut game, medium.as_mut()).is_some()
            {}
            if game.position().legal_moves().len() > 1 {
                return Some(game);
            }
        };
        self.empties.iter().filter_map(&mut reach).collect()
    }

    /// Searches each of `positions` from an empty table.
    fn run(&self, positions: &[Game], settings: &Settings) -> Timing {
        let limits = Limits {
            depth: Some(self.depth),
            ..Limits::default()
        };
        let mut player = self.level.player(settings);
        let started = Instant::now();
        let search = |game| {
            player.new_game(0).ok()?;
            player.choose(game, &limits).ok()
        };
        let nodes = positions
            .iter()
            .filter_map(search)
            .map(|choice| choice.nodes)
            .sum();
        let seconds = started.elapsed().as_secs_f64();
        Timing { nodes, seconds }
    }
}

#[derive(serde::Serialize)]
pub(crate) struct Row {
    pub workload: &'static str,
    pub cpu: String,
    pub threads: usize,
    pub nodes: u64,
    pub seconds: f64,
    pub nodes_per_second: f64,
    /// The speed-up in time over the scalar kernel or, with several threads, over one thread.
    pub speedup: f64,
}

/// Times every kernel on one thread, and then the fastest on more threads. The runs are
/// interleaved, so that noise does not fall on one row alone.
pub(crate) fn measure(workload: &Workload, settings: &Settings, runs: usize) -> Vec<Row> {
    let mut setups: Vec<_> = Cpu::available()
        .into_iter()
        .take_while(|&cpu| cpu != settings.cpu)
        .map(|cpu| (cpu, 1))
        .collect();
    let one_thread = setups.len();
    let doubling = std::iter::successors(Some(1), |&n| {
        (n < settings.threads).then(|| settings.threads.min(2 * n))
    });
    setups.extend(doubling.map(|threads| (settings.cpu, threads)));

    let positions = workload.positions();
    let time = |&(cpu, threads): &(Cpu, usize)| {
        workload.run(
            &positions,
            &Settings {
                cpu,
                threads,
                ..settings.clone()
            },
        )
    };
    let mut best: Vec<_> = setups.iter().map(time).collect();
    for _ in 1..runs {
        for (best, timing) in best.iter_mut().zip(setups.iter().map(time)) {
            if timing.seconds < best.seconds {
                *best = timing;
            }
        }
    }
    let row = |(&(cpu, threads), timing): (&(Cpu, usize), &Timing)| Row {
        workload: workload.name,
        cpu: cpu.to_string(),
        threads,
        nodes: timing.nodes,
        seconds: timing.seconds,
        nodes_per_second: timing.nodes as f64 / timing.seconds,
        speedup: best[if threads == 1 { 0 } else { one_thread }].seconds / timing.seconds,
    };
    setups.iter().zip(&best).map(row).collect()
}

/// The mean seconds for a game of Hard against Medium.
pub(crate) fn seconds_per_game(games: u32, settings: &Settings) -> f64 {
    let mut players = [Level::Hard, Level::Medium].map(|level| level.player(settings));
    let started = Instant::now();
    for seed in 0..games {
        players.reverse();
        for player in &mut players {
            // A level cannot fail.
            let _ = player.new_game(seed.into());
        }
        let mut game = Game::new();
        let side = |position: Position| usize::from(position.turn() == Color::White);
        while let mover = &mut players[side(game.position())]
            && step(&mut game, mover.as_mut()).is_some()
        {}
    }
    started.elapsed().as_secs_f64() / f64::from(games)
}

/// Plays one ply, unless the game is over.
fn step(game: &mut Game, player: &mut dyn Player) -> Option<()> {
    let mv = match game.position().legal_moves().len() {
        0 => Move::Pass,
        _ => player.choose(game, &Limits::default()).ok()?.mv,
    };
    game.play(mv).ok()
}
