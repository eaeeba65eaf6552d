//! The list that `--mistakes` prints.

use std::io::{self, Write};

use crate::board::Position;
use crate::engine::analysis::Analysis;
use crate::engine::practice::Mistake;

/// A season has hundreds, which would push the worst off the screen.
const ROWS_SHOWN: usize = 20;

/// The reviewed moves that were clearly worse than the best.
pub(super) fn mistakes_in(analysis: &Analysis) -> Vec<Mistake> {
    let record = &analysis.record;
    let mistakes = (analysis.moves.iter()).filter(|it| !it.is_imposed && !it.is_good());
    let mistakes = mistakes.filter_map(|review| {
        let (mut line, mut plies) = (record.game.clone(), record.game.plies().iter());
        line.truncate(plies.position(|ply| ply.mv == review.mv)?);
        Some(Mistake {
            line,
            played: review.mv,
            best: review.best.mv,
            loss: review.loss()?.into(),
            count: 1,
            games: vec![record.place.clone()],
        })
    });
    mistakes.collect()
}

pub(super) fn print_mistakes(out: &mut impl Write, mistakes: &[Mistake]) -> io::Result<()> {
    if mistakes.is_empty() {
        return writeln!(out, "\nThe player made no mistakes.");
    }
    writeln!(out, "\n   Lost  Times  Side   Played  Best  After")?;
    for it in mistakes.iter().take(ROWS_SHOWN) {
        let after = match (it.line.start(), it.line.transcript()) {
            (Position::START, moves) if !moves.is_empty() => moves,
            _ => it.position().to_string(),
        };
        let (loss, count, side) = (it.loss, it.count, it.position().turn());
        let (played, best) = (it.played, it.best);
        writeln!(
            out,
            "{loss:7.2}  {count:5}  {side}  {played:6}  {best:4}  {after}"
        )?;
    }
    if mistakes.len() > ROWS_SHOWN {
        let all = mistakes.len();
        writeln!(
            out,
            "These are the worst {ROWS_SHOWN} of {all} positions; --json lists them all."
        )?;
    }
    Ok(())
}
