use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use serde_json::json;

use crate::ui::cli::records::input::InputArgs;
use crate::ui::cli::settings::SettingsArgs;
use crate::ui::cli::warn;
use crate::{Choice, Engine, Game, Level, Limits, Outcome, Place, Position, Proof, Record, Score};

/// Solves are long, so they get a larger table than the engine's default.
pub(super) const DEFAULT_HASH: usize = 512;
/// A solve that takes longer than this shows its iterations on a terminal.
const QUIET_TIME: Duration = Duration::from_millis(100);

/// Find the score of positions with perfect play
///
/// Scores are final margins for the side to move. 20 empty squares take a moment, and each one
/// more takes two to three times as long.
#[derive(clap::Args)]
#[command(mut_arg("hash", |hash| hash.help("The most memory for the transposition table [default: 512]")))]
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
    seconds: f64,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut settings = args.search.settings()?;
    settings.hash = args.search.hash.unwrap_or(DEFAULT_HASH);
    let mut engine = Engine::new(Level::Max, settings);
    let mut out = io::stdout().lock();
    let (mut solved, mut skipped, mut nodes, mut seconds) = (0, 0, 0, 0.0);
    let mut records = args.input.records(&args.files)?.interactive();
    for record in &mut records {
        let Some(position) = args.position_in(&record.game) else {
            skipped += 1;
            continue;
        };
        let solution = args.solve(&mut engine, position, &record.place);
        solved += 1;
        nodes += solution.nodes;
        seconds += solution.seconds;
        if args.json {
            let estimate = engine.settings().weights.evaluate(position);
            writeln!(out, "{}", args.json(&record, position, &solution, estimate))?;
        } else {
            if solved == 1 {
                writeln!(
                    out,
                    "   # empties move score          nodes   seconds  line"
                )?;
            }
            write!(
                out,
                "{}",
                args.text(record.place.game.unwrap_or(solved), position, &solution)
            )?;
        }
    }
    if !args.json && solved > 1 {
        let speed = nodes as f64 / seconds.max(1e-9) / 1e6;
        writeln!(
            out,
            "{:<23} {nodes:>14} {seconds:9.3}  {speed:.1} million nodes a second",
            "total"
        )?;
    }
    if let Some(empties) = args.empties.filter(|_| skipped > 0) {
        warn(format_args!(
            "skipped {skipped} that never had {empties} empty squares"
        ));
    }
    Ok(records.finish())
}

impl Args {
    fn position_in(&self, game: &Game) -> Option<Position> {
        let Some(empties) = self.empties else {
            return Some(game.position());
        };
        game.positions()
            .rfind(|position| position.empty_squares().len() == usize::from(empties))
    }

    fn solve(&self, engine: &mut Engine, position: Position, place: &Place) -> Solution {
        let proof = if self.wld {
            Proof::Winner
        } else {
            Proof::Margin
        };
        let count = if self.all { usize::MAX } else { 1 };
        // Each position starts afresh, so its figures do not depend on the lines above it.
        engine.set_game(Game::from_position(position));
        let started = Instant::now();
        let status = ProgressBar::new_spinner();
        let mut show = |choices: &[Choice]| {
            if let Some(best) = choices.first().filter(|_| started.elapsed() > QUIET_TIME) {
                let selectivity = (best.selectivity)
                    .map_or(String::new(), |steps| format!(", selectivity {steps}"));
                let (empties, depth, score) =
                    (position.discs().empties(), best.depth, self.score(best));
                status.set_message(format!(
                    "{place}, {empties} empties: {} {score:+} from depth {depth}{selectivity}",
                    best.mv
                ));
            }
        };
        let choices = engine.prove(proof, count, &Limits::default(), &mut show);
        // A level fails only when the game is over.
        let choices = choices.unwrap_or_default();
        status.finish_and_clear();
        let ended = self.shown(position.margin() * position.turn().sign());
        Solution {
            score: choices.first().map_or(ended, |best| self.score(best)),
            nodes: choices.first().map_or(0, |best| best.nodes),
            seconds: started.elapsed().as_secs_f64(),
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
            "seconds": solution.seconds,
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
            seconds,
        } = solution;
        let empties = position.empty_squares().len();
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
