use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar};
use serde_json::json;

use crate::ui::cli::records::input::InputArgs;
use crate::ui::cli::records::read_ahead::ReadAhead;
use crate::ui::cli::settings::{SettingsArgs, batch_threads_help};
use crate::ui::cli::warn;
use crate::{
    Batch, Choice, Engine, Game, Limits, Outcome, Place, Position, Proof, Record, Score, Stop,
};

/// A solve that takes longer than this shows its iterations on a terminal.
const QUIET_TIME: Duration = Duration::from_millis(100);

/// Find the score of positions with perfect play
///
/// Scores are final margins for the side to move. 20 empty squares take a moment, and each one
/// more takes two to three times as long.
#[derive(clap::Args)]
#[command(mut_arg("hash", |hash| hash.help("The most memory for the transposition tables of all threads [default: 512, or 32 for each thread if that is more]")))]
#[command(mut_arg("threads", batch_threads_help))]
pub(crate) struct Args {
    /// A board and the side to move on each line, or games in any format; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Find only whether it is a win (+1), a draw (0) or a loss (-1), which is faster
    #[arg(long)]
    wld: bool,
    /// Score every move, and not only the best
    #[arg(long)]
    all: bool,
    /// Solve each game at this many empty squares, and skip the games that end sooner
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=64))]
    empties: Option<u8>,
    /// Print a line of JSON for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    search: SettingsArgs,
}

struct Solution {
    /// Best first; none if the game is over.
    choices: Vec<Choice>,
    score: i32,
    nodes: u64,
    time: Range<Instant>,
}

impl Solution {
    fn seconds(&self) -> f64 {
        (self.time.end - self.time.start).as_secs_f64()
    }
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut settings = args.search.batch_settings()?;
    settings.hash = (args.search.hash).unwrap_or(Batch::default_solver_hash(settings.threads));
    let (stop, status) = (Stop::default(), MultiProgress::new());
    let (mut records, empties) = (args.input.records(&args.files)?.interactive(), args.empties);
    let mut positions = ReadAhead::spawn(&stop, move |sender| {
        let mut skipped = 0;
        for record in &mut records {
            match position_in(&record.game, empties) {
                Some(position) if sender.send((position, record)).is_err() => break,
                Some(_) => {}
                None => skipped += 1,
            }
        }
        (records, skipped)
    })?;
    let solve = |engine: &mut Engine, record: Record| {
        let position = engine.game().position();
        let solution = args.solve(engine, &record.place, &stop, &status);
        let text = if args.json {
            let estimate = engine.settings().weights.evaluate(position);
            format!("{}\n", args.json(&record, position, &solution, estimate))
        } else {
            args.text(record.place.game.unwrap_or_default(), position, &solution)
        };
        (text, solution.nodes, solution.time)
    };
    let mut out = io::stdout().lock();
    let (mut solved, mut nodes, mut busy) = (0, 0, BusyTime::default());
    Batch::solver(settings).search(&mut positions, &stop, solve, |(text, searched, time)| {
        (solved, nodes) = (solved + 1, nodes + searched);
        busy.add(time);
        status.suspend(|| {
            if solved == 1 && !args.json {
                writeln!(
                    out,
                    "   # empties move score          nodes   seconds  line"
                )?;
            }
            out.write_all(text.as_bytes())
        })
    })?;
    if !args.json && solved > 1 {
        let seconds = busy.total.as_secs_f64();
        let speed = nodes as f64 / seconds.max(1e-9) / 1e6;
        writeln!(
            out,
            "{:<23} {nodes:>14} {seconds:9.3}  {speed:.1} million nodes a second",
            "total"
        )?;
    }
    let Some((records, skipped)) = positions.finish() else {
        return Ok(ExitCode::FAILURE);
    };
    if let Some(empties) = empties.filter(|_| skipped > 0) {
        warn(format_args!(
            "skipped {skipped} that never had {empties} empty squares"
        ));
    }
    Ok(records.finish())
}

/// The time during which any search was running. Searches overlap, so their sum would be more.
#[derive(Default)]
struct BusyTime {
    total: Duration,
    until: Option<Instant>,
}

impl BusyTime {
    /// Adds a search. They must come in the order in which they began.
    fn add(&mut self, time: Range<Instant>) {
        let start = self.until.map_or(time.start, |until| until.max(time.start));
        self.total += time.end.saturating_duration_since(start);
        self.until = self.until.max(Some(time.end));
    }
}

fn position_in(game: &Game, empties: Option<u8>) -> Option<Position> {
    let Some(empties) = empties else {
        return Some(game.position());
    };
    game.positions()
        .rfind(|position| position.empty_squares().len() == usize::from(empties))
}

impl Args {
    fn solve(
        &self,
        engine: &mut Engine,
        place: &Place,
        stop: &Stop,
        status: &MultiProgress,
    ) -> Solution {
        let proof = if self.wld {
            Proof::Winner
        } else {
            Proof::Margin
        };
        let count = if self.all { usize::MAX } else { 1 };
        let (position, started, mut spinner) = (engine.game().position(), Instant::now(), None);
        let mut show = |choices: &[Choice]| {
            if let Some(best) = choices.first().filter(|_| started.elapsed() > QUIET_TIME) {
                let selectivity = (best.selectivity)
                    .map_or(String::new(), |steps| format!(", selectivity {steps}"));
                let (empties, depth, score) =
                    (position.discs().empties(), best.depth, self.score(best));
                let spinner = spinner.get_or_insert_with(|| status.add(ProgressBar::new_spinner()));
                spinner.set_message(format!(
                    "{place}, {empties} empties: {} {score:+} from depth {depth}{selectivity}",
                    best.mv
                ));
            }
        };
        let choices = engine.prove(proof, count, &Limits::until(stop), &mut show);
        // A level fails only when the game is over.
        let choices = choices.unwrap_or_default();
        spinner.inspect(ProgressBar::finish_and_clear);
        let ended = self.shown(position.margin() * position.turn().sign());
        Solution {
            score: choices.first().map_or(ended, |best| self.score(best)),
            nodes: choices.first().map_or(0, |best| best.nodes),
            time: started..Instant::now(),
            choices,
        }
    }

    fn score(&self, choice: &Choice) -> i32 {
        self.shown(choice.score.map_or(0.0, Score::value) as i32)
    }

    fn shown(&self, score: i32) -> i32 {
        if self.wld { score.signum() } else { score }
    }

    fn json(
        &self,
        record: &Record,
        position: Position,
        solution: &Solution,
        estimate: f32,
    ) -> serde_json::Value {
        let best = solution.choices.first();
        let mut object = json!({
            "file": &*record.place.file,
            "number": record.place.game,
            "position": position.to_string(),
            "empties": position.empty_squares().len(),
            "move": best.map(|best| best.mv.to_string()),
            "score": solution.score,
            "exact": !self.wld,
            "outcome": Outcome::of(solution.score).to_string(),
            "estimate": estimate,
            "pv": best.map(line).unwrap_or_default(),
            "nodes": solution.nodes,
            "seconds": solution.seconds(),
        });
        if let Some(game) = record.game_field() {
            object["game"] = game.clone();
        }
        let mut later = record
            .game
            .plies()
            .iter()
            .filter(|ply| ply.before == position);
        if let Some(played) = later.next().map(|ply| ply.mv).or(record.played) {
            object["played"] = played.to_string().into();
            object["margin"] = record.label().into();
        }
        if self.all {
            let scored = |choice: &Choice| json!({"move": choice.mv.to_string(), "score": self.score(choice), "pv": line(choice)});
            object["moves"] = solution.choices.iter().map(scored).collect();
        }
        object
    }

    fn text(&self, number: u64, position: Position, solution: &Solution) -> String {
        let Solution {
            choices,
            score,
            nodes,
            ..
        } = solution;
        let (empties, seconds) = (position.empty_squares().len(), solution.seconds());
        let (mv, pv) = match choices.first() {
            Some(best) => (best.mv.to_string(), line(best).join(" ")),
            None => ("-".into(), "the game is over".into()),
        };
        let mut text =
            format!("{number:4} {empties:7} {mv:>4} {score:+5} {nodes:14} {seconds:9.3}  {pv}\n");
        for choice in choices.iter().skip(1) {
            let (mv, score, pv) = (choice.mv, self.score(choice), line(choice).join(" "));
            text += &format!("{mv:>17} {score:+5} {:25} {pv}\n", "");
        }
        text
    }
}

fn line(choice: &Choice) -> Vec<String> {
    choice.pv.iter().map(ToString::to_string).collect()
}
