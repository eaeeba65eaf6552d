//! A Reversi (Othello) engine, solver and match runner.

mod board;
mod cli;
mod engine;
mod eval;
mod game;
mod html;
mod notation;
mod player;
mod protocol;
mod random;
mod search;
mod tournament;
mod train;
mod tui;

pub use board::{
    Bitboard, Color, Cpu, CpuError, IllegalMove, Move, ParseError, Position, Score, Square, Squares,
};
#[doc(hidden)]
pub use cli::run_command_line;
pub use engine::{Engine, EngineError};
pub use eval::{Weights, WeightsError};
pub use game::{Game, MoveListError, NothingToUndo, Ply};
pub use notation::{Format, Place, ReadError, Reader, Record, Termination};
pub use player::{Fault, Level, Player, Settings, SettingsError};
pub use protocol::{Dialect, serve};
pub use search::{Choice, Clock, Clocks, Limits, Stop};
pub use tournament::{Match, MatchError, Pairing, Summary};
