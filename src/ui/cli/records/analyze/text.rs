//! Prints an analysis as tables of text.

use std::io::{self, Write};

use super::summary::{Summary, print_summaries};
use crate::engine::analysis::{Analysis, Review};
use crate::notation::printable;
use crate::{Color, Record, Termination};

pub(super) const SIDES: [Color; 2] = [Color::Black, Color::White];

/// A name that is safe to print on a terminal, or the side's if the record has none.
pub(super) fn player(analysis: &Analysis, color: Color) -> String {
    match (analysis.record.name(color), color) {
        ("", Color::Black) => "Black".into(),
        ("", Color::White) => "White".into(),
        (name, _) => name.replace(char::is_control, "\u{fffd}"),
    }
}

/// A match's game keeps the number that its report gives it. Any other has its place in the file.
pub(super) fn game_number(record: &Record) -> u64 {
    let index = record.index.filter(|_| record.match_id.is_some());
    index.or(record.place.game).unwrap_or_default()
}

pub(super) fn print_game(
    out: &mut impl Write,
    analysis: &Analysis,
    summaries: &[Summary],
    first: bool,
    names_file: bool,
) -> io::Result<()> {
    let [black, white] = SIDES.map(|color| player(analysis, color));
    let record = &analysis.record;
    let (number, level) = (game_number(record), analysis.level);
    let gap = if first { "" } else { "\n" };
    let file = match names_file {
        true => format!(" of {}", printable(&record.place.file)),
        false => String::new(),
    };
    writeln!(
        out,
        "{gap}Game {number}{file}: {black} against {white}, {} (level {level})",
        result(record)
    )?;
    if let Some(name) = analysis.opening() {
        writeln!(out, "Opening: {name}")?;
    }
    if !analysis.moves.is_empty() {
        print_moves(out, &analysis.moves)?;
        print_summaries(out, summaries)?;
    }
    if let Some(next) = &analysis.next {
        writeln!(
            out,
            "\nBest for {} now: {} ({})",
            next.color, next.mv, next.score
        )?;
    }
    Ok(())
}

fn result(record: &Record) -> String {
    let outcome = match (record.winner(), record.margin) {
        (Some(winner), Some(margin)) => Some(format!("{winner} won by {}", margin.abs())),
        (Some(winner), None) => Some(format!("{winner} won")),
        (None, margin) => margin.map(|_| "drawn".into()),
    };
    let unusual = Some(record.termination).filter(|&how| how != Termination::Normal);
    let notes = outcome
        .into_iter()
        .chain(unusual.map(|how| how.to_string()));
    notes.collect::<Vec<_>>().join(", ")
}

fn print_moves(out: &mut impl Write, moves: &[Review]) -> io::Result<()> {
    let scores = moves.iter().flat_map(|mv| [mv.score, mv.best.score]);
    let width = scores.map(|s| s.to_string().len()).fold(6, usize::max);
    writeln!(
        out,
        "\nNo.  Side   Move  {0:>width$}  Best  {0:>width$}    Lost",
        "Score"
    )?;
    for (number, review) in (1..).zip(moves) {
        let (mv, score, best) = (review.mv, review.score, &review.best);
        let note = match review {
            _ if review.is_imposed => "  imposed",
            _ if review.changes_result() => "  changes the result",
            _ if review.in_book => "  book",
            _ => "",
        };
        let played = format!("{mv}{}", review.mark());
        let decimals = if review.is_exact() { 0 } else { 2 };
        let loss = review
            .loss()
            .map_or("-".into(), |loss| format!("{loss:.decimals$}"));
        writeln!(
            out,
            "{number:3}  {}  {played:4}  {score:>width$}  {:4}  {:>width$}  {loss:>6}{note}",
            best.color, best.mv, best.score
        )?;
    }
    Ok(())
}
