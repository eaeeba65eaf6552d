//! Files of games and positions, for the subcommands that read them.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::notation::parse_game;
use crate::notation::selection::{Selection, Verdict};
use crate::tournament::GAMES;
use crate::ui::cli::{UsageError, warn};
use crate::util::output::{is_file, is_stdout};
use crate::{Color, Encoding, Position, ReadError, Reader, Record};

/// How often one warning is shown, since a file may have the same fault in every game.
const REPEATS_SHOWN: u64 = 10;
const KINDS_COUNTED: usize = 100;
/// How many messages are shown for a file until one of its records can be read.
const LEADING_MESSAGES_SHOWN: usize = 10;
const PLAYERS_LISTED: usize = 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Input options")]
pub(crate) struct InputArgs {
    /// Only the games of a player whose name has these words; after =, it must have no others
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    player: Option<String>,
    /// Only the games in which that player had this colour: black or white
    #[arg(long, requires = "player", alias = "colour")]
    color: Option<Color>,
    /// Only the games of these years: YEAR, FIRST-LAST, FIRST- or -LAST
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true, value_parser = parse_years)]
    years: Option<RangeInclusive<u32>>,
    /// Only the games that pass through this position, by any move order and in any orientation
    #[arg(long, value_name = "MOVES|BOARD", allow_hyphen_values = true, value_parser = parse_reaches)]
    reaches: Option<Position>,
    /// The files' encoding, such as shift_jis, euc-jp or latin1 [default: detected]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

fn parse_name(text: &str) -> Result<String, &'static str> {
    let has_word = text.contains(|c: char| !c.is_whitespace() && !matches!(c, ',' | '='));
    has_word
        .then(|| text.to_owned())
        .ok_or("expected a player's name")
}

fn parse_years(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    parse_range(text, 9999).ok_or("expected a year, or a range such as 2010-2020")
}

/// `N`, `MIN-MAX`, `MIN-` or `-MAX`, for numbers up to `max`.
pub(crate) fn parse_range(text: &str, max: u32) -> Option<RangeInclusive<u32>> {
    let parts = ["..=", "..", "-", "–", ":", ","]
        .into_iter()
        .find_map(|mark| text.split_once(mark));
    let (first, last) = parts.unwrap_or((text, text));
    let end = |text: &str, open| match text.trim() {
        "" => Some(open),
        number => number.parse().ok(),
    };
    let (first, last) = (end(first, 0)?, end(last, max)?);
    (first <= last && last <= max && !text.trim().is_empty()).then_some(first..=last)
}

fn parse_reaches(text: &str) -> Result<Position, String> {
    let (game, warnings) = parse_game(text).map_err(|problem| problem.to_string())?;
    warnings.into_iter().next().map_or(Ok(game.position()), Err)
}

impl InputArgs {
    /// A match's folder stands for its file of games.
    pub fn records(&self, paths: &[PathBuf]) -> Result<Records, UsageError> {
        let file = |path: &PathBuf| match path.is_dir() {
            true => path.join(GAMES),
            false => path.clone(),
        };
        let paths: Vec<_> = paths.iter().map(file).collect();
        // It would read its own output for ever.
        if let Some(path) = paths.iter().find(|path| is_stdout(path)) {
            return Err(UsageError(format!(
                "{}: the output has been redirected to this input file; choose another",
                path.display()
            )));
        }
        Ok(Records {
            paths: paths.into_iter(),
            encoding: self.encoding,
            selection: self.selects().then(|| self.selection()),
            ..Records::default()
        })
    }

    pub fn selection(&self) -> Selection {
        let mut selection = Selection::default();
        if let Some(name) = &self.player {
            selection = selection.player(name, self.color);
        }
        if let Some(years) = &self.years {
            selection = selection.years(years.clone());
        }
        if let Some(position) = self.reaches {
            selection = selection.reaches(position);
        }
        selection
    }

    pub fn selects(&self) -> bool {
        self.player.is_some() || self.years.is_some() || self.reaches.is_some()
    }

    /// Whether a player's games are taken with either colour.
    pub fn mixes_colors(&self) -> bool {
        self.player.is_some() && self.color.is_none()
    }
}

/// The good records of several files. Errors and warnings go to stderr as they come.
#[derive(Default)]
pub(crate) struct Records {
    paths: std::vec::IntoIter<PathBuf>,
    encoding: Option<Encoding>,
    selection: Option<Selection>,
    /// Only the game of this number is wanted.
    only: Option<u64>,
    is_interactive: bool,
    reader: Option<Reader>,
    has_changed_file: bool,
    has_failed: bool,
    /// How often each warning has come.
    repeats: HashMap<String, u64>,
    /// The messages about the current file; `None` once it has had a good record.
    leading_messages: Option<Vec<String>>,
    /// The number of games of each player whose name matched.
    players: BTreeMap<String, u64>,
    /// The games that the selection has seen, that it has left out, and of those the undated ones.
    seen: u64,
    left_out: u64,
    undated: u64,
}

impl Records {
    /// Takes only the game of this number in each file, if one is given.
    pub fn only(self, only: Option<u64>) -> Self {
        Self { only, ..self }
    }

    /// For a subcommand that answers each record, for which a program on a pipe may be waiting.
    pub fn interactive(self) -> Self {
        Self {
            is_interactive: self.selection.is_none(),
            ..self
        }
    }

    /// Whether another file has been opened since this was last asked.
    pub fn has_changed_file(&mut self) -> bool {
        std::mem::take(&mut self.has_changed_file)
    }

    /// Whether the selection has left out any game.
    pub fn has_left_out(&self) -> bool {
        self.left_out > 0
    }

    /// Says what was left out and how many warnings were not shown, and gives the exit code.
    pub fn finish(mut self) -> ExitCode {
        self.end_file();
        for (cause, count) in &self.repeats {
            if let hidden @ 1.. = count.saturating_sub(REPEATS_SHOWN) {
                warn(format_args!("warning: {hidden} more times: {cause}"));
            }
        }
        if self.selection.is_some() {
            let Self { seen, left_out, .. } = self;
            let undated = match self.undated {
                0 => String::new(),
                undated => format!(", {undated} of them because they have no date with a year"),
            };
            warn(format_args!(
                "selected {} of {seen} games, and left out {left_out}{undated}",
                seen - left_out
            ));
        }
        if self.players.len() > 1 {
            let players = self.players.iter().take(PLAYERS_LISTED);
            let mut list: Vec<_> = players
                .map(|(name, games)| format!("{name} ({games})"))
                .collect();
            list.extend((self.players.len() > PLAYERS_LISTED).then(|| "and others".into()));
            warn(format_args!(
                "warning: --player matches {} players, whose games are all selected: {}. For one of them, give the whole name after =, as in --player '=NAME'",
                self.players.len(),
                list.join("; ")
            ));
        }
        ExitCode::from(u8::from(self.has_failed))
    }

    /// Prints a message about the current file. After the first few, it holds them back until a good
    /// record shows that this is a file of games at all.
    fn say(&mut self, message: String) {
        if self
            .leading_messages
            .as_ref()
            .is_none_or(|it| it.len() < LEADING_MESSAGES_SHOWN)
        {
            warn(&message);
        }
        if let Some(messages) = &mut self.leading_messages {
            messages.push(message);
        }
    }

    fn end_file(&mut self) {
        let messages = self.leading_messages.take().unwrap_or_default();
        // The last message may say why the reader gave up.
        if let Some([hidden @ .., last]) = messages.get(LEADING_MESSAGES_SHOWN..) {
            if !hidden.is_empty() {
                warn(format_args!(
                    "{} more messages are not shown, since nothing in the file can be read",
                    hidden.len()
                ));
            }
            warn(last);
        }
    }

    fn is_wanted(&self, game: Option<u64>) -> bool {
        self.only.is_none() || game.is_none() || game == self.only
    }

    fn is_selected(&mut self, record: &Record) -> bool {
        let verdict = self
            .selection
            .as_ref()
            .map_or(Verdict::Kept, |it| it.judge(record));
        self.seen += 1;
        self.left_out += u64::from(verdict != Verdict::Kept);
        self.undated += u64::from(verdict == Verdict::Undated);
        if let (Some(selection), Verdict::Kept) = (&self.selection, verdict) {
            for name in selection.players_in(record) {
                *self.players.entry(name.into()).or_default() += 1;
            }
        }
        verdict == Verdict::Kept
    }

    fn show(&mut self, warning: &ReadError) {
        let cause = warning.cause();
        let mut count = 1;
        if self.repeats.len() < KINDS_COUNTED || self.repeats.contains_key(&cause) {
            let seen = self.repeats.entry(cause.clone()).or_default();
            *seen += 1;
            count = *seen;
        }
        if count <= REPEATS_SHOWN {
            self.say(format!("{}: warning: {cause}", warning.place()));
        }
    }

    fn read(&mut self) -> Option<Result<Record, ReadError>> {
        loop {
            let mut reader = match self.reader.take() {
                Some(reader) => reader,
                None => {
                    self.end_file();
                    (self.has_changed_file, self.leading_messages) = (true, Some(Vec::new()));
                    let path = &self.paths.next()?;
                    let is_interactive = self.is_interactive && !is_file(path);
                    match Reader::open_with(path, self.encoding, is_interactive) {
                        Ok(reader) => reader,
                        Err(error) => return Some(Err(error)),
                    }
                }
            };
            let outcome = reader.next();
            if let Some(held) = self
                .leading_messages
                .take_if(|_| matches!(outcome, Some(Ok(_))))
            {
                held.iter().skip(LEADING_MESSAGES_SHOWN).for_each(warn);
            }
            for warning in reader.warnings() {
                if self.is_wanted(warning.place().game) {
                    self.show(warning);
                }
            }
            let Some(outcome) = outcome else { continue };
            let game = outcome
                .as_ref()
                .map_or_else(ReadError::place, |it| &it.place)
                .game;
            if game.is_none() || game != self.only {
                self.reader = Some(reader);
            }
            if self.is_wanted(game) {
                return Some(outcome);
            }
        }
    }
}

impl Iterator for Records {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        loop {
            match self.read()? {
                Ok(record) if self.is_selected(&record) => return Some(record),
                Ok(_) => {}
                Err(error) => {
                    self.say(error.to_string());
                    self.has_failed = true;
                }
            }
        }
    }
}
