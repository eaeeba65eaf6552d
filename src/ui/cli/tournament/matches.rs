//! `reversi match`. The file cannot have the name, which is a keyword.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::games::{GamesArgs, classify};
use super::watch;
use crate::tournament::{
    Folder, GAMES, Journal, LiveMatch, MatchOptions, OPEN_ENDED_GAMES, Plan, Schedule, Sprt,
    SprtModel, Summary, play_match,
};
use crate::ui::cli::interrupt::Interrupt;
use crate::ui::cli::{UsageError, warn};
use crate::util::shard::Shard;
use crate::util::system::Orphans;

const DEFAULT_GAMES: u64 = 100;

/// Play a match or a tournament between levels and external engines
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reversi match hard medium --games 400 --seed 1
  reversi match 8 'gtp:gtp-rhino -l 3' --tc 10+0.1 --out results
  reversi match --bots class --games 2 --watch
  reversi match --players engines.toml --gauntlet --sprt 0,10")]
pub(crate) struct Args {
    /// Two or more of: a level, bot:COMMAND, gtp:COMMAND, nboard:COMMAND, ugi:COMMAND or native:COMMAND
    #[arg(value_name = "PLAYER")]
    named: Vec<String>,
    /// Enter each file in this folder as a bot, named after the file
    #[arg(long, value_name = "DIR")]
    bots: Option<PathBuf>,
    /// Serve a live page of the match on this machine [default port: 8065, or any if that is taken]
    #[arg(long, value_name = "PORT", value_parser = watch::parse_port)]
    watch: Option<Option<u16>>,
    /// Show each move on the live page for at least this long. It charges no clock
    #[arg(long, value_name = "MS", requires = "watch")]
    #[arg(value_parser = clap::value_parser!(u64).range(0..=60_000))]
    pace: Option<u64>,
    /// Games for each pairing, with colours alternating [default: 100, or 100000 with --sprt]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=Schedule::MAX_GAMES))]
    games: Option<u64>,
    /// Save the games in this folder. Run the same command to resume, or raise --games to go on
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Set this player's games aside, inside the folder, and play them again. Repeat the flag for
    /// more players
    #[arg(long, value_name = "PLAYER", requires = "out")]
    redo: Vec<String>,
    /// Record each move's time, score, depth and nodes
    #[arg(long)]
    notes: bool,
    /// Play until it is clear whether the first player's lead is ELO0 or ELO1 Elo, such as 0,10.
    /// Add ,ALPHA,BETA for error rates other than 0.05
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The kind of Elo that --sprt is in [default: logistic]
    #[arg(long, value_name = "MODEL", requires = "sprt", ignore_case = true, value_parser = model_parser())]
    sprt_model: Option<SprtModel>,
    /// Play only the first player against each of the others
    #[arg(long)]
    gauntlet: bool,
    /// Play only part I of N, from 1; `reversi report` merges the parts
    #[arg(long, value_name = "I/N", requires = "seed")]
    shard: Option<Shard>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: GamesArgs,
}

fn model_parser() -> impl TypedValueParser<Value = SprtModel> {
    PossibleValuesParser::new(["logistic", "normalized"]).map(|name| {
        match name.eq_ignore_ascii_case("logistic") {
            true => SprtModel::Logistic,
            false => SprtModel::Normalized,
        }
    })
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut entrants = args.running.entrants(&args.named, args.bots.as_deref())?;
    if entrants.len() < 2 {
        let example = "reversi match hard medium";
        return Err(UsageError(format!("name two or more players, as in `{example}`")).into());
    }
    let listener = args.watch.map(watch::listen).transpose()?;
    let folder = args.out.as_deref().map(Folder::lock).transpose()?;
    folder
        .iter()
        .for_each(|folder| folder.keep_names(&mut entrants));
    let options = args.options(folder.as_ref().and_then(Folder::seed));
    let (mut plan, mut results) = Plan::new(entrants, options).map_err(classify)?;
    let redo = args.redo.iter().map(|player| name_of(player, &plan));
    let redo = redo.collect::<Result<Vec<_>, _>>()?;
    let journal = folder.map(|folder| Journal::resume(folder, &mut results, &redo));
    let mut journal = journal.transpose()?;
    let mut live = None;
    if let Some(listener) = listener {
        let is_paced = !plan.options.run_options.pace.is_zero();
        let file = args.out.as_ref().map(|folder| folder.join(GAMES));
        let live = live.insert(Arc::new(LiveMatch::new(
            &results,
            file.as_deref(),
            args.shard,
            is_paced,
        )));
        watch::serve(listener, live.clone(), args.out.as_deref(), &results)?;
        plan.options.run_options.spectator = Some(live.clone());
    }

    let interrupt = Interrupt::catch()?;
    let (orphans, mut progress) = (Orphans::adopt(), args.running.progress());
    progress.has_many_players = plan.entrants.len() > 2;
    let stop = &interrupt.stop;
    let played = play_match(&plan, &mut results, journal.as_mut(), &mut progress, stop);
    let has_begun = progress.has_begun();
    let shown = std::mem::take(&mut progress.warnings);
    drop((orphans, progress, journal));
    let interruption = interrupt.exit_code();
    if interruption.is_some() {
        warn(match args.out {
            Some(_) if !redo.is_empty() => "interrupted; the same command without --redo resumes",
            Some(_) => "interrupted; the same command resumes",
            None => "interrupted; with --out, a match can be resumed",
        });
    }
    if let Some(live) = &live {
        live.finish(&results, interruption.is_none() && played.is_ok());
    }
    if played.is_err() && has_begun && args.out.is_some() {
        warn(
            "the match has stopped, and its games are kept. Once the cause below is mended, the same command resumes; after a change to a player, add --redo with its name",
        );
    }
    played?;
    let printed = print_summary(results.summary(args.shard), shown, args.json);
    if let Some(code) = interruption {
        // After a hang-up there is no terminal to print on.
        return Ok(code);
    }
    printed?;
    if live.is_some() {
        watch::serve_on(stop);
    }
    Ok(ExitCode::SUCCESS)
}

/// The name in the results of a player that `--redo` gives by that name or by its PLAYER.
fn name_of(player: &str, plan: &Plan) -> Result<String, UsageError> {
    let names: Vec<_> = plan.entrants.iter().map(|it| it.name()).collect();
    if names.iter().any(|name| name == player) {
        return Ok(player.to_owned());
    }
    let described: Vec<_> = (plan.entrants.iter())
        .filter(|it| it.description() == player)
        .collect();
    match described[..] {
        [entrant] => Ok(entrant.name()),
        _ => Err(UsageError(format!(
            "--redo {player}: name one of the players, which are {}",
            names.join(", ")
        ))),
    }
}

impl Args {
    fn options(&self, stored_seed: Option<u64>) -> MatchOptions {
        let default_games = self.sprt.map_or(DEFAULT_GAMES, |_| OPEN_ENDED_GAMES);
        let mut options = self
            .running
            .options(self.games.unwrap_or(default_games), stored_seed);
        let model = self.sprt_model.unwrap_or_default();
        options.sprt = self.sprt.map(|sprt| Sprt { model, ..sprt });
        (options.gauntlet, options.shard, options.run_options.notes) =
            (self.gauntlet, self.shard, self.notes);
        options.run_options.pace = Duration::from_millis(self.pace.unwrap_or(0));
        options
    }
}

/// The warnings that have been `shown` already go only into the JSON.
pub(crate) fn print_summary(
    mut summary: Summary,
    shown: Vec<String>,
    json: bool,
) -> anyhow::Result<()> {
    for warning in &summary.warnings {
        warn(format_args!("warning: {warning}"));
    }
    summary.warnings.extend(shown);
    let text = match json {
        true => serde_json::to_string(&summary)? + "\n",
        false => summary.to_string(),
    };
    Ok(io::stdout().write_all(text.as_bytes())?)
}
