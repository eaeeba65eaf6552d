use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::bail;

use super::settings::PlayingArgs;
use super::{UsageError, warn};
use crate::notation::{parse_game, parse_moves};
use crate::ui::tui;
use crate::ui::tui::{Appearance, Controller, Disc, DiscColor, Mode, Options, Session, Start};
use crate::util::output::{IfExists, Output};
use crate::{Game, Level};

/// Long enough to see what one's own move turned before the reply turns it back.
const SCREEN_DELAY_MS: u64 = 600;
/// A day: more than anyone waits, and far from overflowing a deadline.
const MAX_MS: u64 = 86_400_000;

/// Play a game in the terminal, against the computer or another person
///
/// The game takes the whole screen, and is saved after every move. When stdin or stdout is not a
/// terminal it prints the board and reads moves line by line.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reversi play --level medium             you are Black
  reversi play --white human              you are White, against hard
  reversi play --two-players --start empty
  reversi play --black 8 --white 'gtp:gtp-rhino -l 3'")]
pub(super) struct Args {
    /// The computer's level: easy, medium, hard, skill-1 to skill-20, 1 to 60 or max [default: hard]
    #[arg(long, short)]
    level: Option<Level>,
    /// Who plays Black: human, a level, bot:COMMAND, gtp:COMMAND, nboard:COMMAND, ugi:COMMAND or native:COMMAND
    #[arg(long, value_name = "PLAYER", value_parser = controller)]
    black: Option<Controller>,
    /// Who plays White. Name one side alone, and you play the computer
    #[arg(long, value_name = "PLAYER", value_parser = controller)]
    white: Option<Controller>,
    /// Two people at one keyboard
    #[arg(long, conflicts_with_all = ["level", "black", "white"])]
    two_players: bool,
    /// standard; empty, to place the first four discs; moves such as f5d6; or "BOARD SIDE"
    #[arg(long, default_value = "standard", value_parser = start, allow_hyphen_values = true)]
    start: Start,
    /// The most time that the computer gets for a move
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..=MAX_MS))]
    movetime: Option<u64>,
    /// The folder for saves and records [default: reversi in the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Add each finished game to this GGF file, which `reversi analyze` reads
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    #[command(flatten)]
    playing: PlayingArgs,
    #[command(flatten)]
    display: DisplayArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Display options")]
struct DisplayArgs {
    /// Print the board and read moves line by line
    #[arg(long)]
    plain: bool,
    /// The least time before the computer's move shows [default: 600; 0 in line mode]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(..=MAX_MS))]
    delay: Option<u64>,
    /// The character for Black's discs
    #[arg(long, value_name = "CHAR")]
    black_disc: Option<Disc>,
    /// The character for White's discs
    #[arg(long, value_name = "CHAR")]
    white_disc: Option<Disc>,
    /// The colour of Black's discs
    #[arg(long, value_name = "COLOR", ignore_case = true, alias = "black-colour")]
    black_color: Option<DiscColor>,
    /// The colour of White's discs
    #[arg(long, value_name = "COLOR", ignore_case = true, alias = "white-colour")]
    white_color: Option<DiscColor>,
}

fn controller(text: &str) -> anyhow::Result<Controller> {
    if text.eq_ignore_ascii_case("human") {
        return Ok(Controller::Human);
    }
    Ok(Controller::Program(text.parse()?))
}

fn start(text: &str) -> anyhow::Result<Start> {
    let text = text.trim();
    let position = match (text.to_ascii_lowercase().as_str(), parse_moves(text)) {
        ("empty", _) => return Ok(Start::Empty),
        ("standard", _) => return Ok(Start::STANDARD),
        (_, Ok(moves)) if !text.starts_with("--") => {
            let mut game = Game::new();
            game.play_all(moves)?;
            game.position()
        }
        // Too short for a board, and with the digits of squares.
        (_, Err(cause)) if text.len() < 64 && text.contains(char::is_numeric) => bail!(cause),
        _ => {
            let (game, warnings) = parse_game(text)?;
            warnings
                .iter()
                .for_each(|warning| warn(format_args!("warning: {warning}")));
            game.position()
        }
    };
    if position.is_over() {
        bail!("neither side can move there");
    }
    Ok(Start::From(position))
}

impl Args {
    fn mode(&self) -> Result<Mode, UsageError> {
        let computer = Controller::from(self.level.unwrap_or_default());
        // With `--level`, a side that nobody named is the computer's, whoever plays the other.
        let opposite = |controller: &Controller| match *controller == Controller::Human
            || self.level.is_some()
        {
            true => computer.clone(),
            false => Controller::Human,
        };
        let (black, white) = match (self.black.clone(), self.white.clone()) {
            _ if self.two_players => (Controller::Human, Controller::Human),
            (Some(_), Some(_)) if self.level.is_some() => {
                let problem = "--level has no side to play when --black and --white are both given";
                return Err(UsageError(problem.into()));
            }
            (Some(black), Some(white)) => (black, white),
            (Some(black), None) => (black.clone(), opposite(&black)),
            (None, Some(white)) => (opposite(&white), white),
            (None, None) => (Controller::Human, computer),
        };
        Ok(Mode { black, white })
    }

    /// A script that pipes moves in leaves the person's saves and records alone.
    fn folder(&self) -> Option<PathBuf> {
        if self.data_dir.is_some() || !io::stdin().is_terminal() {
            return self.data_dir.clone();
        }
        let folder = dirs::data_dir().map(|data| data.join("reversi"));
        if folder.is_none() {
            warn("there is no data folder, so nothing is saved; name one with --data-dir");
        }
        folder
    }
}

impl DisplayArgs {
    fn appearance(&self) -> Result<Appearance, UsageError> {
        let term = env::var("TERM").unwrap_or_default();
        let appearance = Appearance {
            discs: [self.black_disc.clone(), self.white_disc.clone()],
            colors: [self.black_color, self.white_color],
            colored: env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            blocks: term != "linux" && !term.starts_with("vt"),
        };
        let alike = || UsageError("both sides' discs would look the same".into());
        let legible = appearance.is_legible(self.is_full_screen());
        legible.then_some(appearance).ok_or_else(alike)
    }

    fn is_full_screen(&self) -> bool {
        let dumb = env::var_os("TERM").is_some_and(|term| term == "dumb");
        !self.plain && !dumb && io::stdin().is_terminal() && io::stdout().is_terminal()
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (mode, appearance) = (args.mode()?, args.display.appearance()?);
    let full_screen = args.display.is_full_screen();
    if let Some(path) = &args.export {
        Output::claim(path, &args.playing.inputs(), IfExists::Append)?;
    }
    let default_delay = if full_screen { SCREEN_DELAY_MS } else { 0 };
    let options = Options {
        start: args.start,
        settings: args.playing.settings()?,
        movetime: args.movetime.map(Duration::from_millis),
        delay: Duration::from_millis(args.display.delay.unwrap_or(default_delay)),
        folder: args.folder(),
        export: args.export.clone(),
    };
    let session = Session::open(mode, options)?;
    let warn = |warning: &str| warn(warning);
    if full_screen {
        tui::screen::run(session, &appearance, &warn)?;
    } else {
        tui::lines::run(
            session,
            &appearance,
            io::stdin().lock(),
            io::stdout(),
            &warn,
        )?;
    }
    Ok(ExitCode::SUCCESS)
}
