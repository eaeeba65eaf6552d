use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::RangedI64ValueParser;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::Settings;
use crate::train::{
    BOOK_FILE, Effort, Folder, Progress, Recipe, Training, WEIGHTS_FILE, build_book,
};
use crate::ui::cli::settings::{SettingsArgs, up_to};
use crate::ui::cli::{UsageError, warn};
use crate::util::random::fresh_seed;
use crate::util::shard::Shard;

/// Make the evaluation's weights, or an opening book, from self-play
///
/// Run the same command again to resume. The weights depend only on the seed and the other training
/// flags, and not on the machine, the threads or the shards.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder for the games and the result
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Games over all rounds [default: 2256250, or what the folder was begun with]
    #[arg(long, value_name = "N", value_parser = up_to(Recipe::MAX_GAMES))]
    games: Option<usize>,
    /// Rounds of self-play and fitting [default: the square root of --games / 250]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Recipe::MAX_ROUNDS)))]
    rounds: Option<u32>,
    /// The plies of each search in a game's second half [default: 5]
    #[arg(long, value_name = "N", value_parser = within(Recipe::DEPTHS))]
    depth: Option<u32>,
    /// Solve the games from this many empty squares [default: 13]
    #[arg(long, value_name = "EMPTIES", value_parser = within(Recipe::EXACT_EMPTIES))]
    exact: Option<u32>,
    /// Play only this part of the next round's games; the last part to end fits the round
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The seed of all random choices [default: a new random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Make a book of this many positions, and no weights
    #[arg(long, value_name = "N", value_parser = up_to(100_000), conflicts_with_all = ["games", "rounds", "depth", "exact", "shard", "seed"])]
    book: Option<usize>,
    /// The level that searches the book's positions
    #[arg(long, value_name = "N", default_value_t = 22, requires = "book", value_parser = clap::value_parser!(u8).range(1..=40))]
    book_level: u8,
    /// Print a line of JSON for each round, and one for the result
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SettingsArgs,
}

fn within(range: RangeInclusive<u32>) -> RangedI64ValueParser<u32> {
    RangedI64ValueParser::new().range(i64::from(*range.start())..=i64::from(*range.end()))
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if args.book.is_none() && (args.search.weights.is_some() || args.search.hash.is_some()) {
        return Err(UsageError("--weights and --hash apply only with --book".into()).into());
    }
    let settings = args.search.settings()?;
    let folder = Folder::open(&args.out, args.shard)?;
    let style = ProgressStyle::with_template("{msg:10} {wide_bar} {human_pos}/{human_len} {eta}")?;
    let bar = ProgressBar::new(0).with_style(style);
    let progress = |event| show(event, &bar, args.json);
    let result = match args.book {
        Some(positions) => {
            build_book(&folder, positions, args.book_level, &settings, &progress)?;
            folder.file(BOOK_FILE)
        }
        None => {
            let round = train(args, &folder, &settings, &progress)?;
            if let Some((shard, round)) =
                args.shard.zip(round).filter(|_| !folder.has(WEIGHTS_FILE))
            {
                bar.finish_and_clear();
                say(&match args.json {
                    true => json!({"shard": shard.to_string(), "round": round}).to_string(),
                    false => format!(
                        "Shard {shard} has played its games of round {round}. Run all the shards again for the next."
                    ),
                });
                return Ok(ExitCode::SUCCESS);
            }
            folder.file(WEIGHTS_FILE)
        }
    };
    bar.finish_and_clear();
    if args.json {
        writeln!(
            io::stdout(),
            "{}",
            json!({"file": result.to_string_lossy()})
        )?;
    } else {
        writeln!(io::stdout(), "Finished: {}", result.display())?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Gives the round that a shard worked on.
fn train(
    args: &Args,
    folder: &Folder,
    settings: &Settings,
    progress: &(dyn Fn(Progress) + Sync),
) -> anyhow::Result<Option<u32>> {
    let begun = folder.recipe();
    if args.shard.is_some() && args.seed.is_none() && begun.is_none() {
        return Err(UsageError("--shard needs --seed, so that the shards agree".into()).into());
    }
    let defaults = begun.unwrap_or(Recipe::new(
        fresh_seed(),
        args.games.unwrap_or(Recipe::DEFAULT_GAMES),
    ));
    let recipe = Recipe {
        seed: args.seed.unwrap_or(defaults.seed),
        games: args.games.unwrap_or(defaults.games),
        rounds: args.rounds.unwrap_or(defaults.rounds),
        effort: Effort {
            depth: args.depth.unwrap_or(defaults.effort.depth),
            exact_empties: args.exact.unwrap_or(defaults.effort.exact_empties),
        },
    };
    if folder.is_version_1() && !folder.has(WEIGHTS_FILE) && begun == Some(recipe) {
        warn(format_args!(
            "{} was begun with the version 1 trainer, which this release no longer has. Its files are \
             kept, and today's trainer plays the run's games from the start",
            args.out.display()
        ));
    }
    say(&if args.json {
        json!(recipe).to_string()
    } else {
        format!("Training with {recipe}")
    });
    let training = Training {
        folder,
        recipe,
        cpu: settings.cpu,
        progress,
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(settings.threads)
        .build()?;
    Ok(pool.install(|| match args.shard {
        Some(shard) => training.run_shard(shard),
        None => training.run().map(|()| None),
    })?)
}

fn show(event: Progress, bar: &ProgressBar, json: bool) {
    match event {
        Progress::Step { job, done, total } => {
            if bar.message() != job {
                bar.reset();
                bar.set_message(job);
            }
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
        Progress::Round {
            round,
            games,
            errors,
        } => {
            let text = if json {
                json!({"round": round, "games": games, "phases": errors}).to_string()
            } else {
                let phases = errors
                    .iter()
                    .map(|phase| format!(" {}:{:.2}", phase.empties[0], phase.held_out_error));
                format!(
                    "Round {round}, fitted to {games} games. Held-out error in discs, by empties from:\n {}",
                    phases.collect::<String>()
                )
            };
            bar.suspend(|| say(&text));
        }
    }
}

/// An hour of training should not end because nobody reads its report.
fn say(text: &str) {
    if let Err(error) = writeln!(io::stdout(), "{text}") {
        log::warn!("cannot report: {error}");
    }
}
