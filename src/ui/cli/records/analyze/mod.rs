mod json;
mod mistakes;
mod page;
mod summary;
mod text;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::SyncSender;

use anyhow::bail;
use indicatif::{ProgressBar, ProgressStyle};

use self::mistakes::{mistakes_in, print_mistakes};
use self::page::Games;
use self::summary::{Summary, print_summaries};
use self::text::print_game;
use super::input::{InputArgs, Records};
use super::read_ahead::ReadAhead;
use crate::engine::analysis::{Analysis, Analyst, DEFAULT_LEVEL};
use crate::engine::practice::{Mistake, merge};
use crate::notation::formats::wthor::name_file;
use crate::ui::cli::interrupt::Interrupt;
use crate::ui::cli::page::PageArgs;
use crate::ui::cli::settings::{BookArgs, SettingsArgs, batch_threads_help};
use crate::ui::cli::{UsageError, warn};
use crate::util::output::Output;
use crate::{Level, Record, Selection, Stop};

/// Score each move of each game, and show the best move and the discs lost
#[derive(clap::Args)]
#[command(mut_arg("threads", batch_threads_help))]
#[command(mut_arg("hash", |hash| hash.help("The most memory for each thread's transposition table [default: 64]")))]
pub(crate) struct Args {
    /// Games or positions in any format that `convert` reads; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The level that scores the moves. 1 to 60 and max score in discs, and the others mostly in
    /// points
    #[arg(long, short, default_value_t = DEFAULT_LEVEL)]
    level: Level,
    /// Only each file's Nth game, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Only the game with this index, as a match and its report number them
    #[arg(long, value_name = "N", conflicts_with = "game")]
    index: Option<u64>,
    /// List the positions in which --player lost the most discs over all the games, in place of
    /// each game's review
    #[arg(long, requires = "player", conflicts_with_all = ["all", "html"])]
    mistakes: bool,
    /// Print a line of JSON for each game, or with --mistakes for each position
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
    if args.mistakes && !args.level.is_trained() {
        return Err(
            UsageError("--mistakes counts discs; use a level from 1 to 60, or max".into()).into(),
        );
    }
    let settings = args.book.applied_to(args.settings.batch_settings()?)?;
    let analyst = Analyst::new(args.level, settings)
        .keeping_scores(args.all)
        .only_for(args.mistakes.then(|| args.input.selection()));
    let records = args
        .input
        .records(&args.files)?
        .only(args.game)
        .interactive();
    let mut output = Printer::new(args)?;
    // Otherwise each game is printed when it is done, and a signal loses nothing.
    let prints_at_end = output.page.is_some() || args.mistakes;
    let interrupt = prints_at_end.then(Interrupt::catch).transpose()?;
    let stop = (interrupt.as_ref()).map_or_else(Stop::default, |it| it.stop.clone());
    let (index, files) = (args.index, args.files.len());
    let mut games = ReadAhead::spawn(&stop, move |sender| read(records, index, files, &sender))?;

    let style = ProgressStyle::with_template("game {msg} {bar:30} move {pos} of {len}")?;
    let bar = ProgressBar::no_length().with_style(style);
    let show = |so_far: &Analysis| {
        if so_far.moves.is_empty() {
            bar.set_length(so_far.record.game.squares().count() as u64);
            bar.set_message(text::game_number(&so_far.record).to_string());
        }
        let empties = so_far.record.game.start().empty_squares().len();
        let reached = so_far.moves.last().map_or(0, |it| empties + 1 - it.empties);
        bar.set_position(reached as u64);
    };
    let add = |analysis| anyhow::Ok(bar.suspend(|| output.add(analysis))?);
    let analyzed = analyst.analyze_all(&mut games, &stop, show, add);
    bar.finish_and_clear();
    let Some(records) = games.finish() else {
        let (games, what) = (output.games, if args.mistakes { "list" } else { "page" });
        match args.mistakes && games > 0 {
            true => output.finish()?,
            false => output.write_page()?,
        }
        let Some(code) = interrupt.and_then(|it| it.exit_code()) else {
            return analyzed.map(|()| ExitCode::FAILURE);
        };
        warn(match games {
            0 => format!("interrupted before any game was done, so no {what} was written"),
            games => format!("interrupted; the {what} has the games that were done: {games}"),
        });
        return Ok(code);
    };
    let has_left_out = records.has_left_out();
    let code = records.finish();
    let names: Vec<_> = args.files.iter().map(|it| it.to_string_lossy()).collect();
    let names = names.join(", ");
    match (args.game, args.index) {
        _ if output.games > 0 => output.finish()?,
        _ if code != ExitCode::SUCCESS => {}
        _ if has_left_out => bail!("{names}: no game is among those selected"),
        (_, Some(index)) => bail!("{names}: no game has the index {index}"),
        (Some(game), _) => bail!("{names}: there is no game {game}"),
        _ => bail!("{names}: there is no game"),
    }
    Ok(code)
}

/// Sends the games to analyse. With an index, those are the first such game of each file.
fn read(
    mut records: Records,
    index: Option<u64>,
    files: usize,
    sender: &SyncSender<Record>,
) -> Records {
    let mut wanted = index.map_or(usize::MAX, |_| files);
    while wanted > 0
        && let Some(record) = records.next()
    {
        if index.is_none() || (record.index == index && records.has_changed_file()) {
            wanted = sender.send(record).map_or(0, |()| wanted - 1);
        }
    }
    records
}

struct Printer<'a> {
    args: &'a Args,
    games: u64,
    selection: Selection,
    /// Each player's summary over all of the games.
    totals: Vec<Summary>,
    mistakes: Vec<Mistake>,
    /// The file for the page, if one is wanted, and the games so far.
    page: Option<(Output, Games)>,
}

impl<'a> Printer<'a> {
    fn new(args: &'a Args) -> anyhow::Result<Self> {
        let mut inputs = [args.book.inputs(), args.settings.inputs()].concat();
        // A WTHOR database is read together with the name files in its folder.
        for file in &args.files {
            let names = ["jou", "trn"].map(|extension| name_file(file.parent()?, extension));
            inputs.extend(names.into_iter().flatten().chain([file.clone()]));
        }
        let page = args.page.claim(&inputs)?;
        Ok(Self {
            args,
            games: 0,
            selection: args.input.selection(),
            totals: Vec::new(),
            mistakes: Vec::new(),
            page: page.map(|output| (output, Games::default())),
        })
    }

    fn add(&mut self, analysis: Analysis) -> io::Result<()> {
        let out = &mut io::stdout().lock();
        let summaries = Summary::of_both(&analysis, &self.selection);
        let printed = if self.args.mistakes {
            self.mistakes.extend(mistakes_in(&analysis));
            Ok(())
        } else if self.args.json {
            let mut json = analysis.to_json();
            json["file"] = (*analysis.record.place.file).into();
            writeln!(out, "{json}")
        } else {
            print_game(
                out,
                &analysis,
                &summaries,
                self.games == 0,
                self.args.files.len() > 1,
            )
        };
        self.games += 1;
        for summary in summaries {
            // With `--mistakes`, none of the other players' moves are reviewed.
            if summary.is_selected() || !self.args.mistakes {
                summary.add_to(&mut self.totals);
            }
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

    fn write_page(&self) -> anyhow::Result<()> {
        if let Some((output, games)) = self.page.as_ref().filter(|_| self.games > 0) {
            output.write(|file| file.write_all(games.to_html().as_bytes()))?;
        }
        Ok(())
    }

    fn finish(self) -> anyhow::Result<()> {
        self.write_page()?;
        let (out, mistakes) = (&mut io::stdout().lock(), merge(self.mistakes));
        let any_moves = self.totals.iter().any(|total| total.whole().moves > 0);
        if self.args.json {
            for mistake in &mistakes {
                writeln!(out, "{}", mistake.to_json())?;
            }
        } else if self.args.mistakes {
            writeln!(out, "Games: {} (level {})", self.games, self.args.level)?;
            print_summaries(out, &self.totals)?;
            print_mistakes(out, &mistakes)?;
        } else if self.games > 1 && any_moves {
            writeln!(out, "\nAll {} games", self.games)?;
            print_summaries(out, &self.totals)?;
        }
        Ok(())
    }
}
