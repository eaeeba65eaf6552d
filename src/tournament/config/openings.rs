//! Where games begin. The openings are numbered, and each depends on the seed and its number alone.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::board::{Game, Move, ParseError, Position, Square};
use crate::engine::balanced;
use crate::notation::{Place, ReadError, Reader};
use crate::tournament::digest;
use crate::util::random::{Random, derive_seed};

/// The name in `match.json` of the generated openings, which the folder also logs.
pub(crate) const BALANCED: &str = "balanced";

/// The value of `--openings`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum OpeningChoice {
    Start,
    Balanced,
    Random(usize),
    File(PathBuf),
    /// Games that a user of the library has passed in.
    Given(Vec<Game>),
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
    #[error("a match takes one opening or more, and none whose game is over")]
    Given,
    #[error(
        "XOT is a list of balanced openings of eight moves, by Matthias Berg and Borja Moreno, which does not \
         come with this program. Download it from https://berg.earthlingz.de/xot/ and name its file, as in \
         `--openings xot-large.txt --shuffle`. `--openings balanced` and `reversi book openings` make lines like it"
    )]
    Xot,
}

pub(crate) struct Openings {
    seed: u64,
    source: Source,
    /// The warnings from reading their file.
    pub warnings: Vec<String>,
}

enum Source {
    Start,
    Random(usize),
    Balanced,
    List {
        lines: Vec<CompactGame>,
        shuffled: bool,
    },
}

/// An opening, in a tenth of the memory that a [`Game`] takes.
pub(crate) struct CompactGame {
    start: Position,
    squares: Box<[Square]>,
}

impl CompactGame {
    pub fn of(game: &Game) -> Self {
        let (start, squares) = (game.start(), game.squares().collect());
        Self { start, squares }
    }

    pub fn game(&self) -> Game {
        let mut game = Game::from_position(self.start);
        let played = game.play_all(self.squares.iter().copied().map(Move::from));
        debug_assert!(played.is_ok(), "the line came from a game");
        game
    }
}

impl Openings {
    /// `shuffled` applies to a file, which is otherwise used in its own order.
    pub fn new(choice: &OpeningChoice, seed: u64, shuffled: bool) -> Result<Self, OpeningsError> {
        let mut warnings = Vec::new();
        let source = match choice {
            OpeningChoice::Start => Source::Start,
            OpeningChoice::Random(plies) => Source::Random(*plies),
            OpeningChoice::Balanced => Source::Balanced,
            OpeningChoice::Given(games) => {
                if games.is_empty() || games.iter().any(|game| game.position().is_over()) {
                    return Err(OpeningsError::Given);
                }
                let lines = games.iter().map(CompactGame::of).collect();
                Source::List { lines, shuffled }
            }
            OpeningChoice::File(path)
                if path.as_os_str().eq_ignore_ascii_case("xot") && !path.is_file() =>
            {
                return Err(OpeningsError::Xot);
            }
            OpeningChoice::File(path) => {
                let mut lines = read_lines(path, &mut warnings)?;
                if shuffled {
                    Random::new(seed).shuffle(&mut lines);
                }
                Source::List { lines, shuffled }
            }
        };
        Ok(Self {
            seed,
            source,
            warnings,
        })
    }

    /// Returns the opening with this number. A file that runs out starts again.
    pub(crate) fn game(&self, number: u64) -> Game {
        match &self.source {
            Source::Start => Game::new(),
            Source::Random(plies) => {
                random_game(&mut Random::new(derive_seed(self.seed, number)), *plies)
            }
            Source::Balanced => balanced::opening(self.seed, number),
            Source::List { lines, .. } => lines[number as usize % lines.len()].game(),
        }
    }

    pub(crate) fn are_several(&self) -> bool {
        match &self.source {
            Source::Start | Source::Random(0) => false,
            Source::List { lines, .. } => lines.len() > 1,
            Source::Random(_) | Source::Balanced => true,
        }
    }

    /// Their name in the summary and in `match.json`.
    pub(crate) fn kind(&self) -> String {
        match &self.source {
            Source::Start => "start".into(),
            Source::Random(plies) => format!("random:{plies}"),
            Source::Balanced => BALANCED.into(),
            Source::List { shuffled, .. } => {
                if *shuffled { "shuffled file" } else { "file" }.into()
            }
        }
    }

    /// A hash of the file's openings, by which a resumed match notices another file.
    pub(crate) fn fingerprint(&self) -> Option<String> {
        let Source::List { lines, .. } = &self.source else {
            return None;
        };
        let games = lines.iter().map(CompactGame::game);
        let bytes = games.flat_map(|game| crate::tournament::game_digest(&game).to_le_bytes());
        Some(format!("{:016x}", digest(bytes)))
    }

    /// Whether any of the first `count` starts from a position that was set up, not played to.
    pub(crate) fn needs_positions(&self, count: u64) -> bool {
        let Source::List { lines, .. } = &self.source else {
            return false;
        };
        (lines.iter().take(count as usize)).any(|line| line.start != Position::START)
    }
}

fn read_lines(path: &Path, warnings: &mut Vec<String>) -> Result<Vec<CompactGame>, OpeningsError> {
    const MAX_WARNINGS: usize = 10;
    let (mut lines, mut reader, mut count) = (Vec::new(), Reader::open(path)?, 0);
    loop {
        let record = reader.next().transpose()?;
        for warning in reader.warnings() {
            count += 1;
            warnings.extend((count <= MAX_WARNINGS).then(|| warning.to_string()));
        }
        let Some(record) = record else { break };
        if record.game.position().is_over() {
            return Err(OpeningsError::Over(record.place));
        }
        lines.push(CompactGame::of(&record.game));
    }
    if count > MAX_WARNINGS {
        warnings.push(format!(
            "{}: {} more warnings",
            path.display(),
            count - MAX_WARNINGS
        ));
    }
    if lines.is_empty() {
        return Err(OpeningsError::Empty(path.to_owned()));
    }
    Ok(lines)
}

/// Places one random disc, after a pass if that is forced; `false` once the game is over.
pub(crate) fn play_at_random(game: &mut Game, random: &mut Random) -> bool {
    let position = game.position();
    let mover = position.after_forced_pass();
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
