use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use crate::notation::parse_game;
use crate::ui::cli::{UsageError, warn};
use crate::{Book, BookMove, Game, opening_name};

/// List a book's moves in a position, for the side to move
#[derive(clap::Args)]
pub(super) struct Args {
    /// The book, ours or Edax's
    #[arg(value_name = "FILE")]
    book: PathBuf,
    /// The moves that lead there, or a board [default: the start]
    #[arg(value_name = "MOVES")]
    moves: Vec<String>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let (game, warnings) = match self.moves.join(" ").trim() {
            "" => (Game::new(), Vec::new()),
            text => parse_game(text).map_err(|problem| UsageError(problem.to_string()))?,
        };
        warnings
            .iter()
            .for_each(|warning| warn(format_args!("warning: {warning}")));
        let (book, position) = (Book::open(&self.book)?, game.position());
        let (moves, name) = (book.moves(position)?, opening_name(position));
        let mut out = io::stdout().lock();
        if self.json {
            let object = |it: &BookMove| {
                let count = |count: u32| (it.results > 0).then_some(count);
                json!({"move": it.mv.to_string(), "score": it.score, "games": (it.games > 0).then_some(it.games), "results": count(it.results), "wins": count(it.wins), "draws": count(it.draws)})
            };
            let moves: Vec<_> = moves.iter().map(object).collect();
            writeln!(
                out,
                "{}",
                json!({"moves": moves, "turn": position.turn().to_string(), "opening": name, "positions": book.positions()})
            )?;
            return Ok(ExitCode::SUCCESS);
        }
        let name = name
            .map(|name| format!(" Opening: {name}."))
            .unwrap_or_default();
        writeln!(
            out,
            "{}\n\nTo move: {}.{name} Positions in the book: {}.",
            position.diagram(),
            position.turn(),
            book.positions()
        )?;
        if moves.is_empty() {
            writeln!(out, "The book has no move here.")?;
            return Ok(ExitCode::SUCCESS);
        }
        writeln!(out, "\nMove   Score    Games     Won   Drawn")?;
        for known in moves {
            let score = known.score.map_or("-".into(), |it| format!("{it:+.2}"));
            let share = |count| match known.results {
                0 => "-".into(),
                results => format!("{:.1}%", 100.0 * f64::from(count) / f64::from(results)),
            };
            let games = Some(known.games)
                .filter(|&it| it > 0)
                .map_or("-".into(), |it| it.to_string());
            let (won, drawn) = (share(known.wins), share(known.draws));
            let mv = known.mv;
            writeln!(out, "{mv:4} {score:>7} {games:>8} {won:>7} {drawn:>7}")?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
