//! Fixed workloads for measuring speed. Their positions come from seeded games of `medium`, so
//! they are the same on every machine and with any weights.

use std::time::Instant;

use crate::board::{Color, Move, Position};
use crate::game::Game;
use crate::player::{Level, Player, Settings};
use crate::search::Limits;

/// A level's move in each of some positions.
pub(crate) struct Workload {
    pub name: &'static str,
    level: Level,
    depth: u32,
    /// A position for each number of empty squares.
    empties: &'static [u32],
}

/// The first is the one whose nodes make the signature.
pub(crate) const WORKLOADS: [Workload; 3] = [
    Workload {
        name: "hard, depth 10",
        level: Level::Hard,
        depth: 10,
        empties: &[48, 46, 44, 42, 40, 38, 36, 34, 32, 30, 28, 26],
    },
    Workload {
        name: "trained, depth 16",
        level: Level::Max,
        depth: 16,
        empties: &[46, 44, 42, 40, 38, 36, 34, 32],
    },
    Workload {
        name: "solve, 20 empties",
        level: Level::Max,
        depth: 60,
        empties: &[20; 4],
    },
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    pub nodes: u64,
    pub seconds: f64,
}

impl Workload {
    pub fn positions(&self) -> Vec<Game> {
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
    pub fn run(&self, positions: &[Game], settings: &Settings) -> Timing {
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
