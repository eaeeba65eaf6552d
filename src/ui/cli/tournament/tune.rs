use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::games::{GamesArgs, classify};
use crate::search::Tuned;
use crate::tournament::tune::{PAGE, Param, TuneFolder, TuneJob};
use crate::tournament::{Entrant, Schedule};
use crate::ui::cli::interrupt::Interrupt;
use crate::ui::cli::{UsageError, warn};
use crate::util::system::Orphans;

const MAX_PARAMS: usize = 1000;

/// Tune a player's options by games against itself (SPSA)
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  reversi tune 'gtp:./engine' --param margin=80,0,100 --param weight=0.5,0.0,2.0 \\
      --games 6000 --movetime 10 --out tuning")]
pub(crate) struct Args {
    /// gtp:COMMAND, nboard:COMMAND, ugi:COMMAND, native:COMMAND or a level
    #[arg(value_name = "PLAYER")]
    player: String,
    /// An option to tune, with its starting value and range. Whole numbers stay whole. Repeat the
    /// flag for more options
    #[arg(long = "param", value_name = "NAME=START,MIN,MAX", required = true)]
    params: Vec<Param>,
    /// Games in all, which are played in pairs
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=Schedule::MAX_GAMES))]
    games: u64,
    /// The folder for the results and the page; the same command again resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The command that sets a value [default: 'set {name} {value}', or UGI's setoption]
    #[arg(long, value_name = "TEMPLATE", value_parser = parse_template)]
    send: Option<String>,
    /// Scale the step size: down for values that are nearly right, and up for ones that hardly move
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = parse_rate)]
    rate: f64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: GamesArgs,
}

fn parse_template(text: &str) -> Result<String, &'static str> {
    let is_valid = text.contains("{value}") && !text.contains(char::is_control);
    is_valid
        .then(|| text.to_owned())
        .ok_or("expected one line with {value} in it, such as 'set {name} {value}'")
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    let rate = text
        .parse()
        .ok()
        .filter(|rate| (0.001..=100.0).contains(rate));
    rate.ok_or("expected a number from 0.001 to 100")
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let entrant = args
        .running
        .entrants(std::slice::from_ref(&args.player), None)?
        .swap_remove(0);
    args.check(&entrant).map_err(UsageError)?;
    let store = TuneFolder::lock(&args.out)?;
    let job = TuneJob {
        entrant,
        params: args.params.clone(),
        template: args.send.clone(),
        rate: args.rate,
        options: args.running.options(args.games, store.seed()),
    };
    let interrupt = Interrupt::catch()?;
    let (orphans, mut progress) = (Orphans::adopt(), args.running.progress());
    let outcome = job.run(store, &mut progress, &interrupt.stop);
    drop((orphans, progress));
    if interrupt.exit_code().is_some() {
        warn("interrupted; the same command resumes");
    }
    let (outcome, mut out) = (outcome.map_err(classify)?, io::stdout().lock());
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&outcome)?)?;
    } else {
        writeln!(
            out,
            "{}. The page is {}\n",
            outcome.headline(),
            args.out.join(PAGE).display()
        )?;
        (outcome.params.iter()).try_for_each(|(name, value)| writeln!(out, "{name}={value}"))?;
    }
    Ok(interrupt.exit_code().unwrap_or(ExitCode::SUCCESS))
}

impl Args {
    fn check(&self, entrant: &Entrant) -> Result<(), String> {
        let mut names = HashSet::new();
        if let Some(twice) = self.params.iter().find(|param| !names.insert(&param.name)) {
            return Err(format!("--param {} is given twice", twice.name));
        }
        let is_unknown =
            |param: &&Param| entrant.level().is_some() && Tuned::parse(&param.name, "").is_none();
        if let Some(param) = self.params.iter().find(is_unknown) {
            return Err(format!(
                "a level has no value {:?} to tune; a build with `--features tune` lists its values in reply to `set`",
                param.name
            ));
        }
        match &self.send {
            _ if names.len() > MAX_PARAMS => {
                Err(format!("--param may come up to {MAX_PARAMS} times"))
            }
            Some(_) if entrant.level().is_some() => Err("--send is for an external engine".into()),
            Some(template) if names.len() > 1 && !template.contains("{name}") => {
                Err("with several --param, --send needs {name} in it".into())
            }
            _ => Ok(()),
        }
    }
}
