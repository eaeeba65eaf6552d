//! What a search has found, as `key=value` fields.

use std::fmt::Write;
use std::time::Duration;

use crate::board::{Move, Score};
use crate::protocol::io::Outbox;
use crate::search::Choice;

/// The fields with which `go`, `hint` and `solve` end.
pub(crate) fn search_fields(choice: &Choice, time: Duration) -> String {
    format!(
        "move={} score={} depth={} nodes={} time={} exact={}{} pv={}",
        choice.mv,
        whole_score(choice),
        choice.depth,
        choice.nodes,
        time.as_millis(),
        choice.is_exact(),
        optional_fields(choice),
        pv_field(&choice.pv),
    )
}

/// Adds an `info` line for each move of a ranking.
pub(crate) fn say_ranking(out: &mut Outbox, choices: &[Choice], time: Duration) {
    for (rank, choice) in (1..).zip(choices) {
        writeln!(
            out,
            "info rank={rank} move={} score={} pv={} depth={} exact={}{} of={} nodes={} time={}",
            choice.mv,
            whole_score(choice),
            pv_field(&choice.pv),
            choice.depth,
            choice.is_exact(),
            optional_fields(choice),
            choices.len(),
            choice.nodes,
            time.as_millis(),
        );
    }
}

fn whole_score(choice: &Choice) -> i32 {
    match choice.score {
        Some(Score::Exact(score) | Score::Points(score)) => score,
        Some(Score::Discs(discs)) => discs.round() as i32,
        None => 0,
    }
}

/// The fields that only some choices have, each after a space.
fn optional_fields(choice: &Choice) -> String {
    let mut fields = match choice.score {
        Some(Score::Exact(_)) => String::new(),
        Some(Score::Discs(discs)) => format!(" discs={discs:.2}"),
        Some(Score::Points(_)) | None => " unit=points".into(),
    };
    if let Some(percent) = choice.confidence.filter(|_| !choice.is_exact()) {
        let _ = write!(fields, " confidence={percent}");
    }
    if let Some(steps) = choice.selectivity {
        let _ = write!(fields, " selectivity={steps}");
    }
    if choice.from_book {
        fields.push_str(" book=true");
    }
    fields
}

pub(crate) fn pv_field(line: &[Move]) -> String {
    let moves: Vec<_> = line.iter().map(Move::to_string).collect();
    moves.join(",")
}
