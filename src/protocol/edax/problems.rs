//! `-solve FILE`: searches each position of a file, and checks the result against the file's scores.

use std::path::Path;
use std::time::Duration;

use super::Host;
use super::table::{HEADER, RULE, clock, hint_in_discs, search_row, speed, spell, whole_discs};
use crate::board::{Color, Move, Score};
use crate::engine::Engine;
use crate::notation::Record;
use crate::protocol::io::Outbox;
use crate::search::{Choice, Limits, Stop};
use crate::util::time::Instant;

/// The columns that a position's number takes.
const NUMBER_WIDTH: usize = 4;

pub(super) struct Layout {
    pub verbose: bool,
    pub width: usize,
    /// Whether `-solve` asked for the table. Edax then draws its rules one column shorter.
    pub is_flag: bool,
}

/// What has been searched so far, and how far it was from the file's scores.
#[derive(Default)]
struct Totals {
    positions: u32,
    nodes: u64,
    time: Duration,
    wrong_moves: u32,
    wrong_scores: u32,
    /// In discs, as is `move_error`.
    score_error: i32,
    move_error: i32,
}

/// Prints a row for each position if `verbose`, and then the totals. As in Edax, a bad line is
/// skipped, unless the file has nothing else.
pub(super) fn solve(
    engine: &mut Engine,
    host: &Host,
    path: &Path,
    Layout {
        verbose,
        width,
        is_flag,
    }: Layout,
    stop: &Stop,
    out: &mut Outbox,
) -> Result<(), String> {
    let (mut problems, mut faults) = (Vec::new(), Vec::new());
    for record in (host.open_records)(path)? {
        match record {
            Ok(record) => problems.push(record),
            Err(fault) => faults.push(fault.to_string()),
        }
    }
    if problems.is_empty() && !faults.is_empty() {
        return Err(faults.swap_remove(0));
    }
    faults.iter().for_each(|fault| host.warn(fault));
    let rule = format!("---+{}", &RULE[..RULE.len() - usize::from(is_flag)]);
    if verbose {
        writeln!(out, " # |{HEADER}\n{rule}");
    }
    let (game, cpu_time) = (engine.game().clone(), (host.cpu_time)());
    let (mut totals, mut all_exact) = (Totals::default(), true);
    for problem in &problems {
        if stop.is_stopped() || !out.send() {
            break;
        }
        let (best, time) = search(engine, problem, stop);
        let turn = problem.game.position().turn();
        let row = search_row(&best, turn, time, width.saturating_sub(NUMBER_WIDTH));
        let mismatch = totals.add(problem, &best, time);
        all_exact &= best.is_exact();
        if verbose {
            writeln!(out, "{:3}|{row}{mismatch}", totals.positions);
        } else if best.is_exact() && !mismatch.is_empty() {
            writeln!(out, "{row}{mismatch}");
        }
    }
    engine.set_game(game);
    if verbose {
        out.say(rule);
    }
    out.say(totals.effort(path, (host.cpu_time)().saturating_sub(cpu_time)));
    if stop.is_stopped() {
        let (searched, all) = (totals.positions, problems.len());
        writeln!(
            out,
            "Stopped at position {searched} of {all}, so these totals are incomplete."
        );
    }
    if (verbose || all_exact) && totals.wrong_moves + totals.wrong_scores > 0 {
        out.say(totals.errors());
    }
    Ok(())
}

fn search(engine: &mut Engine, problem: &Record, stop: &Stop) -> (Choice, Duration) {
    engine.set_game(problem.game.clone());
    let (position, started) = (problem.game.position(), Instant::now());
    let ranked = hint_in_discs(engine, 1, &Limits::until(stop));
    let best = ranked.ok().and_then(|ranked| ranked.into_iter().next());
    let margin = Score::Exact(position.margin() * position.turn().sign());
    let game_over = || Choice::new(Move::Pass).with_score(margin);
    (best.unwrap_or_else(game_over), started.elapsed())
}

impl Totals {
    /// Counts a result, and returns what to add to its row if the file disagrees with it.
    fn add(&mut self, problem: &Record, found: &Choice, time: Duration) -> String {
        self.positions += 1;
        self.nodes += found.nodes;
        self.time += time;
        let Some(best) = problem.scores.iter().map(|&(_, score)| score).max() else {
            return String::new();
        };
        let score = whole_discs(found);
        self.score_error += (best - score).abs();
        let Some(&(_, true_score)) = problem.scores.iter().find(|&&(mv, _)| mv == found.mv) else {
            return String::new();
        };
        self.wrong_moves += u32::from(true_score < best);
        self.wrong_scores += u32::from(true_score != score);
        self.move_error += best - true_score;
        if true_score < best {
            let best_moves = problem.scores.iter().filter(|&&(_, score)| score == best);
            let mut names: String = best_moves.map(|&(mv, _)| spell(mv) + " ").collect();
            if problem.game.position().turn() == Color::White {
                names.make_ascii_lowercase();
            }
            let error = best - true_score;
            format!(" Erroneous move: {names}expected, with score {best:+}, error = {error:+}")
        } else if score != best {
            format!(" Erroneous score: {best:+} expected")
        } else {
            String::new()
        }
    }

    fn effort(&self, path: &Path, cpu_time: Duration) -> String {
        let speed = speed(self.nodes, self.time.max(Duration::from_millis(1))).unwrap_or(0);
        format!(
            "{:.30}: {} nodes in {} (cpu = {}) ({speed:8} nodes/s).",
            path.to_string_lossy(),
            self.nodes,
            clock(self.time),
            clock(cpu_time),
        )
    }

    fn errors(&self) -> String {
        let mean = |discs| f64::from(discs) / f64::from(self.positions);
        format!(
            "{} positions; {} erroneous move; {} erroneous score; \
             mean absolute score error = {:.3}; mean absolute move error = {:.3}",
            self.positions,
            self.wrong_moves,
            self.wrong_scores,
            mean(self.score_error),
            mean(self.move_error),
        )
    }
}
