//! Where each round's games begin. A round's opening depends on the seed and the round alone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Mutex, PoisonError};

use super::digest;
use crate::board::{Cpu, Discs, Move, ParseError, Position, Square};
use crate::eval::Weights;
use crate::game::Game;
use crate::notation::{Place, ReadError, Reader};
use crate::random::{Random, derive_seed};
use crate::search::{Confidence, Goal, Limits, Plan, Search};

/// The value of `--openings`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum OpeningChoice {
    Start,
    Balanced,
    Random(usize),
    File(PathBuf),
}

impl FromStr for OpeningChoice {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let lower = text.trim().to_ascii_lowercase();
        match lower.split_once(':').unwrap_or((&lower, "")) {
            ("start", "") => Ok(Self::Start),
            ("balanced", "") => Ok(Self::Balanced),
            ("random", plies) => match plies.trim().parse() {
                Ok(plies @ 0..=58) => Ok(Self::Random(plies)),
                _ => Err(ParseError::new(text, "random:PLIES, with PLIES up to 58")),
            },
            _ => Ok(Self::File(text.into())),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpeningsError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{0}: the game is already over, so it cannot be an opening")]
    Over(Place),
    #[error("{}: it holds no opening", .0.display())]
    Empty(PathBuf),
}

pub(crate) struct Openings {
    seed: u64,
    source: Source,
}

enum Source {
    Start,
    Random(usize),
    Balanced(Box<Mutex<Balancer>>),
    File { lines: Vec<Line>, shuffled: bool },
}

/// An opening, in a tenth of the memory that a [`Game`] takes.
struct Line {
    start: Position,
    squares: Box<[Square]>,
}

impl Line {
    fn of(game: &Game) -> Self {
        let (start, squares) = (game.start(), game.squares().collect());
        Self { start, squares }
    }

    fn game(&self) -> Game {
        let mut game = Game::from_position(self.start);
        let played = game.play_all(self.squares.iter().copied().map(Move::from));
        debug_assert!(played.is_ok(), "the line came from a game");
        game
    }
}

impl Openings {
    /// `shuffled` applies to a file, which is otherwise used in its own order.
    pub fn new(choice: &OpeningChoice, seed: u64, shuffled: bool) -> Result<Self, OpeningsError> {
        let source = match choice {
            OpeningChoice::Start => Source::Start,
            OpeningChoice::Random(plies) => Source::Random(*plies),
            OpeningChoice::Balanced => Source::Balanced(Box::new(Balancer::new(seed).into())),
            OpeningChoice::File(path) => {
                let mut lines = read_lines(path)?;
                if shuffled {
                    Random::new(seed).shuffle(&mut lines);
                }
                Source::File { lines, shuffled }
            }
        };
        Ok(Self { seed, source })
    }

    /// A file that runs out starts again.
    pub(super) fn game(&self, round: u64) -> Game {
        match &self.source {
            Source::Start => Game::new(),
            Source::Random(plies) => {
                random_game(&mut Random::new(derive_seed(self.seed, round)), *plies)
            }
            Source::Balanced(balancer) => {
                let mut balancer = balancer.lock().unwrap_or_else(PoisonError::into_inner);
                balancer.line(round as usize).game()
            }
            Source::File { lines, .. } => lines[round as usize % lines.len()].game(),
        }
    }

    /// What the summary and the folder call them.
    pub(super) fn kind(&self) -> String {
        match &self.source {
            Source::Start => "start".into(),
            Source::Random(plies) => format!("random:{plies}"),
            Source::Balanced(_) => "balanced".into(),
            Source::File { shuffled, .. } => {
                if *shuffled { "shuffled file" } else { "file" }.into()
            }
        }
    }

    /// Changes with the file's openings, or with the engine's judgement of balance.
    pub(super) fn fingerprint(&self) -> Option<String> {
        /// Enough candidates are judged for these that another evaluation will not agree on all.
        const SAMPLE: usize = 16;
        let rounds = match &self.source {
            Source::Start | Source::Random(_) => return None,
            Source::Balanced(_) => SAMPLE,
            Source::File { lines, .. } => lines.len(),
        };
        let games = (0..rounds as u64).map(|round| self.game(round));
        let bytes = games.flat_map(|game| super::game_digest(&game).to_le_bytes());
        Some(format!("{:016x}", digest(bytes)))
    }

    /// Whether any of these rounds starts from a position that was set up, not played to.
    pub(super) fn need_positions(&self, rounds: u64) -> bool {
        let Source::File { lines, .. } = &self.source else {
            return false;
        };
        (lines.iter().take(rounds as usize)).any(|line| line.start != Position::START)
    }
}

fn read_lines(path: &Path) -> Result<Vec<Line>, OpeningsError> {
    let mut lines = Vec::new();
    for record in Reader::open(path)? {
        let record = record?;
        if record.game.position().is_over() {
            return Err(OpeningsError::Over(record.place));
        }
        lines.push(Line::of(&record.game));
    }
    if lines.is_empty() {
        return Err(OpeningsError::Empty(path.to_owned()));
    }
    Ok(lines)
}

/// Places one random disc, after a pass if that is forced; `false` once the game is over.
pub(super) fn play_at_random(game: &mut Game, random: &mut Random) -> bool {
    let position = game.position();
    let mover = position.play(Move::Pass).unwrap_or(position);
    let square = random.pick(mover.legal_moves());
    square.is_some_and(|square| game.play(square.into()).is_ok())
}

/// A game of this many random discs that is not over yet.
fn random_game(random: &mut Random, plies: usize) -> Game {
    loop {
        let mut game = Game::new();
        if (0..plies).all(|_| play_at_random(&mut game, random)) && !game.position().is_over() {
            return game;
        }
    }
}

/// Draws random openings and keeps those that are new and about even. It makes them as they are
/// needed, since a match that a test stops early may be scheduled for a great many.
struct Balancer {
    judge: Search,
    random: Random,
    plies: usize,
    lines: Vec<Line>,
    seen: HashSet<Discs>,
}

impl Balancer {
    /// As in the XOT lists: varied enough, with the whole middle game still to come.
    const PLIES: usize = 8;
    /// Deep enough to see a gross mistake, at well under a millisecond for a candidate. It is full
    /// width, so a seed's openings depend on the built-in weights and not on the search's tuning.
    const JUDGE: Plan = Plan::best(Goal::Trained(4, Confidence::CERTAIN));
    /// The most, in discs, by which either side may lead.
    const TOLERANCE: f32 = 2.0;
    /// This many candidates in vain mean that few of this length are left.
    const PATIENCE: usize = 300;

    fn new(seed: u64) -> Self {
        Self {
            judge: Search::new(Cpu::default(), 1, 1, Weights::default()),
            random: Random::new(seed),
            plies: Self::PLIES,
            lines: Vec::new(),
            seen: HashSet::new(),
        }
    }

    fn line(&mut self, round: usize) -> &Line {
        while self.lines.len() <= round {
            match (0..Self::PATIENCE).find_map(|_| self.candidate()) {
                Some(line) => self.lines.push(line),
                None => self.plies = (self.plies + 1).min(30),
            }
        }
        &self.lines[round]
    }

    fn candidate(&mut self) -> Option<Line> {
        let game = random_game(&mut self.random, self.plies);
        let key = game.position().discs().canonical();
        if game.position().must_pass() || self.seen.contains(&key) {
            return None;
        }
        let mut best = self.judge.run(
            game.position(),
            Self::JUDGE,
            &Limits::default(),
            &mut |_| {},
        );
        let lead = best.pop()?.score?.discs()?;
        (lead.abs() <= Self::TOLERANCE && self.seen.insert(key)).then(|| Line::of(&game))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn balanced_openings_are_distinct_whatever_the_order_of_asking() {
        let [forwards, backwards] =
            [(); 2].map(|()| Openings::new(&OpeningChoice::Balanced, 5, false).unwrap());
        let last = backwards.game(99);
        let games: Vec<_> = (0..100).map(|round| forwards.game(round)).collect();
        assert_eq!(games[99], last);
        let keys = games.iter().map(|game| game.position().discs().canonical());
        assert_eq!(keys.collect::<HashSet<_>>().len(), 100);
    }
}
