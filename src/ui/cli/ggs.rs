use std::env::{self, VarError};
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::interrupt::Interrupt;
use super::settings::PlayingArgs;
use super::tournament::players::PlayersArgs;
use super::{UsageError, warn};
use crate::ggs::{
    self, Address, Archive, Challenge, ClockSetting, GameType, Login, Options, Password,
};
use crate::notation::printable;
use crate::tournament::external::launch::GGS_PASSWORD;
use crate::util::random::fresh_seed;
use crate::util::system::Orphans;

/// Play on a Generic Game Server (GGS)
#[derive(clap::Args)]
#[command(after_help = "\
The password is read from GGS_PASSWORD, or else from a prompt. GGS sends it unencrypted, so use one
that you use nowhere else. With neither --accept nor --ask, only tournament games are played.

Examples:
  reversi ggs --server localhost:5000 --login alpha --accept anyone --out games.jsonl
  reversi ggs bot:starter.py --server localhost:5000 --login beta --ask alpha --matches 1")]
#[command(mut_args(adapt_match_flag))]
pub(crate) struct Args {
    /// Any PLAYER of `reversi match`
    #[arg(value_name = "PLAYER", default_value = "max")]
    player: String,
    /// The server to connect to
    #[arg(long, value_name = "HOST:PORT")]
    server: Address,
    /// Your name on the server
    #[arg(long, value_name = "NAME")]
    login: Login,
    /// Accept requests from these players, or from `anyone`
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    accept: Vec<Login>,
    /// Ask this player for one match after another, and accept that player's requests
    #[arg(long, value_name = "NAME")]
    ask: Option<Login>,
    /// The type of match to ask for: 8 is one game, 8b and 8w choose your colour, s8 is two games at
    /// once with the colours swapped, and s8r14 starts those from 14 random discs
    #[arg(
        long = "type",
        value_name = "TYPE",
        default_value = "s8r14",
        requires = "ask"
    )]
    game_type: GameType,
    /// The clock to ask for, as INITIAL/INCREMENT/EXTENSION in minutes and seconds
    #[arg(long, default_value = "05:00//02:00", requires = "ask")]
    clock: ClockSetting,
    /// Join the tournament with this number
    #[arg(long, value_name = "TOURNAMENT")]
    join: Option<u32>,
    /// Play rated matches, and resume those that were broken off. It needs a registered login
    #[arg(long)]
    rated: bool,
    /// Exit after this many finished matches
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    matches: Option<u64>,
    /// Add each finished match's games to this JSON Lines file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    playing: PlayingArgs,
    #[command(flatten)]
    players: PlayersArgs,
}

/// Refuses the flags of `match` that concern the clock, which the server keeps, and rewords those
/// whose help speaks of a match.
fn adapt_match_flag(flag: clap::Arg) -> clap::Arg {
    match flag.get_id().as_str() {
        "tc" | "timeout" | "time_margin" => flag.hide(true).conflicts_with("server"),
        "file" => flag.help("A TOML file of players, one of which PLAYER may name"),
        "threads" => flag.help("Threads for each search [default: one for each core, up to 16]"),
        "start_timeout" => {
            flag.help("How long an engine may take to start or to begin a game [default: 10]")
        }
        _ => flag,
    }
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (named, settings) = ([args.player.clone()], args.playing.settings()?);
    let mut entrants = (args.players).entrants(&named, None, &settings, &|_| Ok(()))?;
    let entrant = entrants.swap_remove(0);
    if entrant.limits.clock.is_some() {
        return Err(
            UsageError("tc: the server keeps the clock; ask for one with --clock".into()).into(),
        );
    }
    if (args.ask.as_ref()).is_some_and(|name| name.is(&args.login.to_string())) {
        return Err(UsageError("--ask names your own login".into()).into());
    }
    let claim = |path: &PathBuf| Archive::claim(path, &args.playing.inputs());
    let options = Options {
        server: args.server.clone(),
        login: args.login.clone(),
        accept: args.accept.clone(),
        challenge: args.ask.clone().map(|opponent| Challenge {
            opponent,
            game_type: args.game_type.clone(),
            clock: args.clock.clone(),
        }),
        tournament: args.join,
        rated: args.rated,
        matches: args.matches,
        archive: args.out.as_ref().map(claim).transpose()?,
        seed: args.playing.seed.unwrap_or_else(fresh_seed),
        // A closed output must not cost the games in play.
        say: |line| drop(writeln!(io::stdout(), "{}", printable(line))),
        warn: |line| warn(printable(line)),
    };
    let password = read_password(&args.login)?;
    let (interrupt, _orphans) = (Interrupt::catch()?, Orphans::adopt());
    ggs::play(&options, password, &entrant, &interrupt.stop)?;
    Ok(interrupt.exit_code().unwrap_or(ExitCode::SUCCESS))
}

fn read_password(login: &Login) -> anyhow::Result<Password> {
    let text = match env::var(GGS_PASSWORD) {
        Ok(text) => Ok(text),
        Err(VarError::NotUnicode(_)) => Err("the password is not UTF-8"),
        Err(VarError::NotPresent) if io::stdin().is_terminal() && io::stderr().is_terminal() => {
            let prompt = format!("Password for {login} (sent unencrypted): ");
            Ok(rpassword::prompt_password(prompt)?)
        }
        Err(VarError::NotPresent) => Err("it is not set, and there is no terminal for a prompt"),
    };
    let advise = |cause| UsageError(format!("{GGS_PASSWORD}: {cause}"));
    Ok(text.and_then(Password::new).map_err(advise)?)
}
