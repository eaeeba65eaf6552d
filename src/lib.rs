//! A Reversi (Othello) engine, solver and match runner.
//!
//! | To | Use |
//! | --- | --- |
//! | Follow the rules | [`Position`], and [`Game`] for a position with its history |
//! | Search or solve a position | [`Engine`], at a [`Level`] and within [`Limits`] |
//! | Search many positions on all cores | [`Batch`] |
//! | Try an idea for a player | [`Player`] |
//! | Measure it against the levels | [`Match`] |
//! | Look up openings | [`Book`] and [`opening_name`] |
//! | Review a game | [`Analyst`] |
//! | Plug it into a GUI | [`serve`] |
//! | Read and write game records | [`Reader`] and [`Record`] |
//!
//! The library returns typed errors, and never prints or exits.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | none | The rules, notation, search, levels, analysis and dialects. It builds for WebAssembly. |
//! | `matches` | `Match`, and external engines |
//! | `cli`, the default | That, and the binary |
//! | `serde` | `Serialize` and `Deserialize` for squares, moves, positions, games, levels and choices |
//!
//! # The rules
//!
//! `a1` is the top left square. A *margin* is Black's discs minus White's, with the empty squares
//! going to the winner, and a *score* is the same thing seen by the side to move.
//!
//! ```
//! use reversi::{Color, Game};
//!
//! let mut game = Game::new();
//! game.play("f5".parse()?)?;
//! let position = game.position();
//! assert_eq!(position.legal_moves().to_string(), "f4,d6,f6");
//! assert_eq!(position.squares(Color::White).to_string(), "d4");
//! assert_eq!(position.count(Color::Black), 4);
//! println!("{}", position.diagram());
//!
//! game.undo(1)?;
//! assert_eq!(game, Game::new());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Solving an ending
//!
//! ```
//! use reversi::{Engine, Game, Level, Score, Settings, Stop};
//!
//! let ending = "--XOOOOX-OOOOOX-XOXOOOX-XOOXXOXXOOOOXOX--OOXOXX---OXXXX---OOOOO- X";
//! let mut engine = Engine::new(Level::Hard, Settings::default());
//! *engine.game_mut() = Game::from_position(ending.parse()?);
//! let best = engine.solve(&Stop::default())?;
//! assert_eq!(best.mv.to_string(), "a1");
//! assert_eq!(best.score, Some(Score::Exact(2)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # A player of your own
//!
//! A name and a way to choose a move make a [`Player`]. The same type then plays matches and
//! answers GUIs.
//!
//! ```
//! use reversi::{Choice, Engine, Fault, Game, Level, Limits, Player, Settings};
//!
//! /// Turns as many discs as it can.
//! struct Greedy;
//!
//! impl Player for Greedy {
//!     fn name(&self) -> String {
//!         "greedy".into()
//!     }
//!
//!     fn choose(&mut self, game: &Game, _: &Limits) -> Result<Choice, Fault> {
//!         let position = game.position();
//!         let moves = position.legal_moves().iter();
//!         let best = moves.max_by_key(|&square| position.flips(square).len());
//!         best.map(Choice::from).ok_or(Fault::Resign)
//!     }
//! }
//!
//! # #[cfg(feature = "matches")] {
//! let summary = reversi::Match::new().player(|| Greedy).level(Level::Easy).games(10).run()?;
//! assert_eq!(summary.pairings[0].games, 10);
//! # }
//!
//! // For a real GUI, pass `stdin()` and `stdout()`.
//! let engine = Engine::with_player(Box::new(Greedy), Settings::default());
//! let mut replies = Vec::new();
//! reversi::serve(engine, None, "genmove black\n".as_bytes(), &mut replies)?;
//! assert_eq!(replies, b"= E6\n\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod book;
mod engine;
mod eval;
#[cfg(feature = "cli")]
mod ggs;
mod notation;
mod protocol;
mod search;
#[cfg(feature = "serde")]
mod serde_impls;
#[cfg(test)]
mod testing;
#[cfg(feature = "matches")]
mod tournament;
#[cfg(feature = "cli")]
mod train;
#[cfg(feature = "cli")]
mod ui;
mod util;

pub use board::{
    Bitboard, Color, Cpu, CpuError, Game, IllegalMove, Move, MoveListError, NothingToUndo, Outcome,
    ParseError, Ply, Position, Score, Square, Squares, Symmetry,
};
pub use book::{Book, BookError, BookMove, opening_name};
pub use engine::analysis::{Accuracy, Analysis, Analyst, Best, Review};
pub use engine::{
    Background, Batch, Engine, EngineError, Fault, Level, Pending, Player, Settings, SettingsError,
};
pub use eval::{Weights, WeightsError};
pub use notation::{
    Encoding, Extractor, Format, Place, ReadError, Reader, Record, Sample, Selection, Termination,
};
pub use protocol::{Dialect, Session, serve};
pub use search::{Choice, Clock, Clocks, Limits, Proof, Stop};
#[cfg(feature = "matches")]
pub use tournament::{
    Contender, Decision, Lockstep, Match, MatchError, Pairing, Rater, Rating, RatingGame, Summary,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use ui::cli::run_command_line;
pub use util::time::set_clock;
