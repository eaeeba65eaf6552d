//! Turns a list of moves, with its comments and variations, into a record.

use super::escape::unescape;
use super::moves::Movetext;
use crate::board::Game;
use crate::notation::error::quoted;
use crate::notation::{Note, Problem, Record, Warnings, record};

/// The deepest nesting of variations, which allows for one at every move and every pass.
const MAX_DEPTH: usize = 128;

/// Plays a line's moves after those of `game`, and then its variations, each of which replaces the
/// move before it, or the first move if there is none. One that cannot be played is kept as a comment.
pub(super) fn replay(
    mut text: Movetext,
    game: Game,
    depth: usize,
    warnings: &mut Warnings,
) -> Result<Record, Problem> {
    text.report_warnings(warnings);
    if depth > 0
        && text
            .result
            .is_some_and(|result| result != Default::default())
    {
        warnings.add("the result of a variation is left out");
    }
    let mut variations = std::mem::take(&mut text.variations);
    if variations.is_empty() {
        return play_moves(text, game, |_| {});
    }
    if depth == MAX_DEPTH {
        return Err(Problem::Limit(format!(
            "variations are nested more than {MAX_DEPTH} deep"
        )));
    }
    let mut lengths = vec![game.plies().len()];
    let mut record = play_moves(text, game, |game| lengths.push(game.plies().len()))?;
    // The latest branch comes first, as in SGF, so that a tree reads the same from both formats.
    variations.sort_by_key(|&(moves_before, _)| std::cmp::Reverse(moves_before.max(1)));
    for (moves_before, written) in variations {
        let (mut game, mut text) = (record.game.clone(), Movetext::pgn());
        game.truncate(lengths[moves_before.saturating_sub(1)]);
        text.line = warnings.line;
        let line = text.feed_lines(&written);
        match line.and_then(|()| replay(text, game, depth + 1, warnings)) {
            Ok(line) => record.add_variation(line)?,
            Err(problem @ Problem::Limit(_)) => return Err(problem),
            Err(problem) => {
                let comment = format!("({})", written.replace('\n', " "));
                warnings.add(format!(
                    "the moves in {} are kept only as a comment: {problem}",
                    quoted(&comment)
                ));
                match lengths[moves_before]
                    .checked_sub(1)
                    .filter(|_| moves_before > 0)
                {
                    Some(ply) => record.annotate_ply(ply, Note::parse(&comment, false)),
                    None => record.add_comment(&comment),
                }
            }
        }
    }
    Ok(record)
}

/// Plays the moves with their notes, and shows the game to `on_move` after each.
fn play_moves(
    text: Movetext,
    game: Game,
    mut on_move: impl FnMut(&Game),
) -> Result<Record, Problem> {
    text.check_closed()?;
    let mut line = Record::line(game);
    line.game.reserve(text.moves.len());
    let mut comments = text.comments.iter().peekable();
    let mut nags = text.nags.iter().peekable();
    for number in 0..=text.moves.len() {
        if number > 0 {
            record::replay(&mut line.game, number, None, text.moves[number - 1])?;
            on_move(&line.game);
        }
        while let Some((_, comment)) = comments.next_if(|(after, _)| *after == number) {
            let comment = if text.is_pgn {
                unescape(comment)
            } else {
                comment.into()
            };
            match number {
                0 => line.add_comment(&comment),
                _ => line.annotate(Note::parse(&comment, text.is_pgn)),
            }
        }
        while let Some(&(_, nag)) = nags.next_if(|(after, _)| *after == number) {
            let mut note = Note::EMPTY;
            note.add_nag(nag);
            line.annotate(note);
        }
    }
    Ok(line)
}
