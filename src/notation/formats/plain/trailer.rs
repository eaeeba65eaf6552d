//! Labels that follow a game's moves with no blank line between, as Othello Sensei saves them.

use super::labels;
use crate::notation::input::source::{Line, Source};
use crate::notation::syntax::fields::{Field, RecordFields};
use crate::notation::syntax::moves::holds_moves;
use crate::notation::{Problem, to_ascii};

/// The most lines that are read ahead to see whose the labels are.
const MAX_LINES: usize = 100;

/// Each label's line, field and value.
type Labels = Vec<(u64, Field, String)>;

/// Reads the labels at the current line, if they belong to the game before
/// them and not to the next. `facts` is what is known of that game, and `had_labels` says whether
/// labels came before it. If the game `is_over`, it does not wait for a program to send more.
pub(crate) fn read(
    facts: &RecordFields,
    had_labels: bool,
    is_over: bool,
    source: &mut Source,
) -> Result<Labels, Problem> {
    source.is_record_whole = is_over;
    let labels = read_labels(facts, had_labels, source);
    source.is_record_whole = false;
    labels
}

fn read_labels(
    facts: &RecordFields,
    had_labels: bool,
    source: &mut Source,
) -> Result<Labels, Problem> {
    let (mut lines, mut found) = (Vec::new(), Vec::new());
    while let Some((number, line)) = source.look_ahead()?.filter(|_| lines.len() < MAX_LINES)
        && let Some(labels) = labels_in(&line)
    {
        source.finish_piece();
        found.extend(
            labels
                .into_iter()
                .map(|(field, value)| (number, field, value)),
        );
        lines.push((number, line));
    }
    let Some(&(first_line, _)) = lines.first() else {
        return Ok(found);
    };
    let is_followed = source.look_ahead()?.is_some();
    if found.iter().any(|&(_, field, _)| facts.has(field)) || (is_followed && had_labels) {
        source.put_back(lines);
        return Ok(Vec::new());
    }
    if is_followed && !paragraph_ends_in_label(source)? {
        let cause = "the labels here are left out: they could belong to the game above or the one below, so put a blank line between the games";
        source.warnings.add_at(first_line, cause);
        return Ok(Vec::new());
    }
    Ok(found)
}

fn labels_in(line: &str) -> Option<Vec<(Field, String)>> {
    let is_record = |(field, value): &(Field, String)| match field {
        Field::Comment => false,
        Field::Moves | Field::Start | Field::Played => true,
        _ => !labels::is_words(value),
    };
    let is_bare_list = holds_moves(&to_ascii(line)) && !line.contains([':', '：']);
    if is_bare_list || line.starts_with(['{', '(', '[']) {
        return None;
    }
    labels::facts(line).filter(|labels| !labels.iter().any(is_record))
}

/// Whether the lines from here to the next blank one end as a game with labels after it does.
fn paragraph_ends_in_label(source: &mut Source) -> Result<bool, Problem> {
    let mut lines: Vec<Line> = Vec::new();
    while let Some(line) = source.look_ahead()?.filter(|_| lines.len() < MAX_LINES) {
        source.finish_piece();
        lines.push(line);
    }
    let ends_in_label = lines.len() == MAX_LINES
        || lines
            .last()
            .is_some_and(|(_, line)| labels_in(line).is_some());
    source.put_back(lines);
    Ok(ends_in_label)
}
