//! The table of each player's figures, for one game or for all of them.

use std::io::{self, Write};

use super::text::{SIDES, player};
use crate::engine::analysis::{Accuracy, Analysis, PHASES};
use crate::notation::Selection;

pub(super) struct Summary {
    name: String,
    /// Whether `--player` names this player.
    is_selected: bool,
    phases: [Accuracy; PHASES.len()],
}

impl Summary {
    pub fn of_both(analysis: &Analysis, selection: &Selection) -> [Self; 2] {
        SIDES.map(|color| Self {
            name: player(analysis, color),
            is_selected: selection.has_side(&analysis.record, color),
            phases: analysis.accuracy_by_phase(color),
        })
    }

    pub fn is_selected(&self) -> bool {
        self.is_selected
    }

    /// Adds it to its player's total. The totals are in the order of their names.
    pub fn add_to(self, totals: &mut Vec<Self>) {
        match totals.binary_search_by(|it| it.name.cmp(&self.name)) {
            Ok(at) => {
                totals[at].is_selected |= self.is_selected;
                for (total, phase) in totals[at].phases.iter_mut().zip(self.phases) {
                    *total = total.plus(phase);
                }
            }
            Err(at) => totals.insert(at, self),
        }
    }

    pub fn whole(&self) -> Accuracy {
        (self.phases.into_iter()).fold(Accuracy::default(), Accuracy::plus)
    }
}

/// The selected player comes first, with a row for each phase of the game.
pub(super) fn print_summaries(out: &mut impl Write, rows: &[Summary]) -> io::Result<()> {
    writeln!(
        out,
        "\nMoves   Best  Discs lost  Per move  Mistakes  Blunders  Player"
    )?;
    for row in rows.iter().filter(|it| it.is_selected) {
        print_row(out, &row.name, row.whole())?;
        for (phase, figures) in PHASES.iter().zip(row.phases) {
            print_row(out, &format!("  {phase}"), figures)?;
        }
    }
    for row in rows.iter().filter(|it| !it.is_selected) {
        print_row(out, &row.name, row.whole())?;
    }
    let wholes = rows.iter().map(Summary::whole);
    let unmeasured: u64 = wholes.map(|it| it.moves - it.measured_moves).sum();
    if unmeasured > 0 {
        writeln!(
            out,
            "Losses leave out {unmeasured} moves scored in points; levels 1 to 60 score all in discs."
        )?;
    }
    Ok(())
}

fn print_row(out: &mut impl Write, name: &str, it: Accuracy) -> io::Result<()> {
    let losses = [it.mean_loss().map(|_| it.discs_lost), it.mean_loss()];
    let [lost, mean] = losses.map(|loss| loss.map_or("-".into(), |loss| format!("{loss:.2}")));
    writeln!(
        out,
        "{:5}  {:5}  {lost:>10}  {mean:>8}  {:8}  {:8}  {name}",
        it.moves, it.best_moves, it.mistakes, it.blunders
    )
}
