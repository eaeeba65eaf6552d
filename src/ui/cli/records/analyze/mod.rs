mod json;
mod page;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use indicatif::{ProgressBar, ProgressStyle};

use self::page::Games;
use super::input::InputArgs;
use crate::engine::analysis::{Accuracy, Analysis, Analyst, DEFAULT_LEVEL, Review};
use crate::notation::files_read_for;
use crate::ui::cli::UsageError;
use crate::ui::cli::page::PageArgs;
use crate::ui::cli::settings::{BookArgs, SettingsArgs};
use crate::util::output::Output;
use crate::{Color, Level, Record, Termination};

const SIDES: [Color; 2] = [Color::Black, Color::White];

/// Score each move of each game, and show the best move and the discs lost
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Games or positions in any format that `convert` reads; - is stdin
    file: PathBuf,
    /// Who judges. 1 to 60 and max score in discs, the named levels mostly in points
    #[arg(long, short, default_value_t = DEFAULT_LEVEL)]
    level: Level,
    /// Only the file's Nth game, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Only the game with this index, as a match and its report number them
    #[arg(long, value_name = "N", conflicts_with = "game")]
    index: Option<u64>,
    /// Print an object for each game, one a line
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
        return Err(UsageError("level random has no opinion of a move".into()).into());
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
    bar.set_message(record.place.game.unwrap_or_default().to_string());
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
        let inputs = [
            files_read_for(&args.file),
            args.book.inputs(),
            args.settings.inputs(),
        ];
        let page = args.page.claim(&inputs.concat())?;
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
            output.write(|file| games.write(file))?;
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

/// A name that is safe to print on a terminal, or the side's if the record has none.
fn player(analysis: &Analysis, color: Color) -> String {
    match (analysis.name(color), color) {
        ("", Color::Black) => "Black".into(),
        ("", Color::White) => "White".into(),
        (name, _) => name.replace(char::is_control, "\u{fffd}"),
    }
}

fn print_game(out: &mut impl Write, analysis: &Analysis, first: bool) -> io::Result<()> {
    let [black, white] = SIDES.map(|color| player(analysis, color));
    let record = &analysis.record;
    let (number, level) = (record.place.game.unwrap_or_default(), analysis.level);
    let gap = if first { "" } else { "\n" };
    writeln!(
        out,
        "{gap}Game {number}: {black} against {white}, {} (level {level})",
        result(record)
    )?;
    if let Some(name) = analysis.opening() {
        writeln!(out, "Opening: {name}")?;
    }
    if !analysis.moves.is_empty() {
        print_moves(out, &analysis.moves)?;
        let rows = SIDES.map(|color| (player(analysis, color), analysis.accuracy(color)));
        print_summaries(out, rows.into())?;
    }
    if let Some(next) = &analysis.next {
        writeln!(
            out,
            "\nBest for {} now: {} ({})",
            next.color, next.mv, next.score
        )?;
    }
    Ok(())
}

fn result(record: &Record) -> String {
    let outcome = match (record.winner(), record.margin) {
        (Some(winner), Some(margin)) => Some(format!("{winner} won by {}", margin.abs())),
        (Some(winner), None) => Some(format!("{winner} won")),
        (None, margin) => margin.map(|_| "drawn".into()),
    };
    let unusual = Some(record.termination).filter(|&how| how != Termination::Normal);
    let notes = outcome
        .into_iter()
        .chain(unusual.map(|how| how.to_string()));
    notes.collect::<Vec<_>>().join(", ")
}

fn print_moves(out: &mut impl Write, moves: &[Review]) -> io::Result<()> {
    let scores = moves.iter().flat_map(|mv| [mv.score, mv.best.score]);
    let width = scores.map(|s| s.to_string().len()).fold(6, usize::max);
    writeln!(
        out,
        "\nNo.  Side   Move  {0:>width$}  Best  {0:>width$}    Lost",
        "Score"
    )?;
    for (number, review) in (1..).zip(moves) {
        let Review {
            mv,
            score,
            best,
            in_book,
        } = review;
        let note = if *in_book { "  book" } else { "" };
        let played = format!("{mv}{}", review.mark());
        let decimals = if review.is_exact() { 0 } else { 2 };
        let loss = review
            .loss()
            .map_or("-".into(), |loss| format!("{loss:.decimals$}"));
        writeln!(
            out,
            "{number:3}  {}  {played:4}  {score:>width$}  {:4}  {:>width$}  {loss:>6}{note}",
            best.color, best.mv, best.score
        )?;
    }
    Ok(())
}

fn print_summaries(out: &mut impl Write, rows: Vec<(String, Accuracy)>) -> io::Result<()> {
    writeln!(
        out,
        "\nMoves   Best  Discs lost  Per move  Mistakes  Blunders  Player"
    )?;
    for (name, summary) in &rows {
        let losses = [
            summary.mean_loss().map(|_| summary.discs_lost),
            summary.mean_loss(),
        ];
        let [lost, mean] = losses.map(|loss| loss.map_or("-".into(), |loss| format!("{loss:.2}")));
        writeln!(
            out,
            "{:5}  {:5}  {lost:>10}  {mean:>8}  {:8}  {:8}  {name}",
            summary.moves, summary.best_moves, summary.mistakes, summary.blunders
        )?;
    }
    let unmeasured: u64 = rows.iter().map(|(_, s)| s.moves - s.measured_moves).sum();
    if unmeasured > 0 {
        writeln!(
            out,
            "Losses leave out {unmeasured} moves scored in points; levels 1 to 60 score all in discs."
        )?;
    }
    Ok(())
}
