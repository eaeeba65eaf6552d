use std::io::{self, Write};
use std::process::ExitCode;

use super::games::entrants;
use super::players::PlayersArgs;
use super::progress::Progress;
use crate::Rater;
use crate::tournament::{MAX_WORKERS, RunOptions, rate};
use crate::ui::cli::interrupt::Interrupt;
use crate::ui::cli::settings::{PlayingArgs, up_to};
use crate::ui::cli::warn;
use crate::util::random::fresh_seed;
use crate::util::system::Orphans;

/// Give a player an Elo rating, on a fixed scale on which `random` is 0
///
/// It plays against the skill levels that are nearest to its rating so far. Time controls and other
/// limits apply only to the player.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reversi rate bot:mybot.py
  reversi rate 'gtp:gtp-rhino -l 3' --games 400 --json")]
pub(crate) struct Args {
    /// A level, bot:COMMAND, gtp:COMMAND, nboard:COMMAND, ugi:COMMAND or native:COMMAND
    #[arg(value_name = "PLAYER")]
    player: String,
    /// The games to play [default: until the 95% interval is within 60 Elo either way]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=Rater::MAX_GAMES))]
    games: Option<u64>,
    /// Games to play at once [default: as many as fill the cores]
    #[arg(long, value_name = "N", value_parser = up_to(MAX_WORKERS))]
    concurrency: Option<usize>,
    /// Print the rating as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    playing: PlayingArgs,
    #[command(flatten)]
    players: PlayersArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let named = std::slice::from_ref(&args.player);
    let player = entrants(named, None, &args.playing, &args.players)?.swap_remove(0);
    let (name, seed) = (player.name(), args.playing.seed.unwrap_or_else(fresh_seed));
    let options = RunOptions {
        concurrency: args.concurrency,
        ..RunOptions::default()
    };
    let (interrupt, orphans) = (Interrupt::catch()?, Orphans::adopt());
    let (rater, mut progress) = (Rater::new(seed, args.games), Progress::open_ended());
    let rating = rate(player, rater, &options, &mut progress, &interrupt.stop);
    let forfeits = progress.forfeits;
    drop((orphans, progress));
    let rating = rating?;
    if forfeits > 0 {
        let games = rating.games;
        warn(format_args!(
            "warning: it forfeited {forfeits} of {games} games, which count as losses"
        ));
    }
    if let Some(code) = interrupt.exit_code() {
        warn("interrupted");
        if rating.games == 0 {
            return Ok(code);
        }
    }
    let mut out = io::stdout();
    if args.json {
        let mut object = serde_json::to_value(&rating)?;
        object["player"] = name.into();
        (object["seed"], object["forfeits"]) = (seed.into(), forfeits.into());
        writeln!(out, "{object}")?;
    } else {
        writeln!(out, "{name}: {rating}.")?;
        writeln!(
            out,
            "On this scale (version {}), random is 0. The seed was {seed}.",
            rating.scale
        )?;
    }
    Ok(interrupt.exit_code().unwrap_or(ExitCode::SUCCESS))
}
