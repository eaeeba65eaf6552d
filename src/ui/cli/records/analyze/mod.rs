mod json;
mod page;
mod text;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use indicatif::{ProgressBar, ProgressStyle};

use self::page::Games;
use self::text::{SIDES, player, print_game, print_summaries};
use super::input::InputArgs;
use crate::engine::analysis::{Accuracy, Analysis, Analyst, DEFAULT_LEVEL};
use crate::notation::formats::wthor::name_file;
use crate::ui::cli::UsageError;
use crate::ui::cli::page::PageArgs;
use crate::ui::cli::settings::{BookArgs, SettingsArgs};
use crate::util::output::Output;
use crate::{Level, Record};

/// Score each move of each game, and show the best move and the discs lost
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Games or positions in any format that `convert` reads; - is stdin
    file: PathBuf,
    /// The level that scores the moves. 1 to 60 and max score in discs, and the others mostly in
    /// points
    #[arg(long, short, default_value_t = DEFAULT_LEVEL)]
    level: Level,
    /// Only the file's Nth game, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Only the game with this index, as a match and its report number them
    #[arg(long, value_name = "N", conflicts_with = "game")]
    index: Option<u64>,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    /// With --json, also give the score of every legal move
    #[arg(long, requires = "json")]
    all: bool,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    book: BookArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if args.level == Level::Random {
        return Err(UsageError("level random cannot score moves; try --level 10".into()).into());
    }
    let mut analyst = Analyst::new(args.level, args.book.applied_to(args.settings.settings()?)?)
        .keeping_scores(args.all);
    let mut records = args
        .input
        .records(std::slice::from_ref(&args.file))?
        .only(args.game)
        .interactive();
    let mut output = Printer::new(args)?;
    let wanted = (&mut records).filter(|record| args.index.is_none() || record.index == args.index);
    for record in wanted.take(args.index.map_or(usize::MAX, |_| 1)) {
        output.add(with_progress(&mut analyst, record)?)?;
    }
    let has_left_out = records.has_left_out();
    let code = records.finish();
    match (args.game, args.index) {
        _ if output.games > 0 => output.finish()?,
        _ if code != ExitCode::SUCCESS => {}
        _ if has_left_out => bail!(
            "{}: no game in it is among those selected",
            args.file.display()
        ),
        (_, Some(index)) => bail!("{}: no game has the index {index}", args.file.display()),
        (Some(game), _) => bail!("{}: there is no game {game}", args.file.display()),
        _ => bail!("{}: there is no game in it", args.file.display()),
    }
    Ok(code)
}

fn with_progress(analyst: &mut Analyst, record: Record) -> anyhow::Result<Analysis> {
    let style = ProgressStyle::with_template("game {msg} {bar:30} move {pos} of {len}")?;
    let bar = ProgressBar::new(record.game.squares().count() as u64).with_style(style);
    bar.set_message(text::game_number(&record).to_string());
    let analysis = analyst.analyze(record, |_| bar.inc(1));
    bar.finish_and_clear();
    Ok(analysis?)
}

struct Printer<'a> {
    args: &'a Args,
    games: u64,
    /// Each player's summary over all of the games.
    totals: BTreeMap<String, Accuracy>,
    /// The file for the page, if one is wanted, and the games so far.
    page: Option<(Output, Games)>,
}

impl<'a> Printer<'a> {
    fn new(args: &'a Args) -> anyhow::Result<Self> {
        let mut inputs = [args.book.inputs(), args.settings.inputs()].concat();
        // A WTHOR database is read together with the name files in its folder.
        let names = ["jou", "trn"].map(|extension| name_file(args.file.parent()?, extension));
        inputs.extend(names.into_iter().flatten().chain([args.file.clone()]));
        let page = args.page.claim(&inputs)?;
        Ok(Self {
            args,
            games: 0,
            totals: BTreeMap::new(),
            page: page.map(|output| (output, Games::default())),
        })
    }

    fn add(&mut self, analysis: Analysis) -> io::Result<()> {
        let out = &mut io::stdout().lock();
        let printed = if self.args.json {
            writeln!(out, "{}", analysis.to_json())
        } else {
            print_game(out, &analysis, self.games == 0)
        };
        self.games += 1;
        for color in SIDES {
            let total = self.totals.entry(player(&analysis, color)).or_default();
            *total = total.plus(analysis.accuracy(color));
        }
        let Some((_, games)) = &mut self.page else {
            return printed;
        };
        games.add(&analysis)?;
        // The page is still wanted when a reader such as `head` has seen enough of the text.
        printed.or_else(|e| {
            (e.kind() == io::ErrorKind::BrokenPipe)
                .then_some(())
                .ok_or(e)
        })
    }

    fn finish(self) -> anyhow::Result<()> {
        if let Some((output, games)) = &self.page {
            output.write(|file| file.write_all(games.to_html().as_bytes()))?;
        }
        let any_moves = self.totals.values().any(|total| total.moves > 0);
        if self.games > 1 && any_moves && !self.args.json {
            let out = &mut io::stdout().lock();
            writeln!(out, "\nAll {} games", self.games)?;
            print_summaries(out, self.totals.into_iter().collect())?;
        }
        Ok(())
    }
}
