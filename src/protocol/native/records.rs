//! The commands on game records, none of which names a file.

use std::collections::BTreeSet;
use std::io::Cursor;

use super::indexes::{Indexes, Select};
use crate::board::{Color, Game, Position};
use crate::engine::practice::{key, merge, read_mistakes};
use crate::notation::formats::wthor::NameFiles;
use crate::notation::{Format, ReadError, Reader, Record, Termination, is_line_end_or_control};
use crate::protocol::common::{Code, Refusal};
use crate::protocol::io::Outbox;

/// A year of WTHOR takes a tenth of this.
const MAX_UPLOAD: usize = 4 << 20;
/// A file of nonsense has a fault on every line.
const MAX_WARNINGS: usize = 10;
/// The most games that `games` lists and `convert` writes, and the most faults that `games` lists.
const MAX_GAMES: u64 = 100_000;
const MAX_FAULTS: u64 = 1000;

/// A command that concerns only the upload and the indexes, and not the engine.
pub(in crate::protocol) enum UploadCommand {
    Clear,
    Add(Vec<u8>),
    /// Takes the bytes so far as WTHOR's names of players (0) or of tournaments (1).
    Names(usize),
    /// Lists the games, or only those that reach a position.
    Games(Option<Position>),
    Convert(Format),
    Mistakes,
    /// Keeps the games under this name.
    Index(String),
    Select(Select),
}

#[derive(Default)]
pub(in crate::protocol) struct Records {
    upload: Vec<u8>,
    /// The names of players and of tournaments, for an upload of a WTHOR database.
    names: [Vec<u8>; 2],
    /// The one that was loaded last, whose names and notes are exported while the game is the same.
    loaded: Option<Record>,
    indexes: Indexes,
}

impl Records {
    /// Runs a command, and returns the fields of its `ok` line.
    pub fn run(&mut self, command: UploadCommand, out: &mut Outbox) -> Result<String, Refusal> {
        match command {
            UploadCommand::Clear => (self.upload, self.names) = Default::default(),
            UploadCommand::Add(part) if self.upload.len() + part.len() > MAX_UPLOAD => {
                let message = format!("the file is larger than {} MiB", MAX_UPLOAD >> 20);
                return Err(Refusal::new(Code::Limit, message));
            }
            UploadCommand::Add(part) => self.upload.extend(part),
            UploadCommand::Names(kind) => self.names[kind] = std::mem::take(&mut self.upload),
            UploadCommand::Games(position) => return self.list(position, out),
            UploadCommand::Index(name) => return self.indexes.add(name, self.uploaded()?, out),
            UploadCommand::Select(select) => return Ok(self.indexes.select(&select, out)),
            UploadCommand::Convert(format) => return self.convert(format, out),
            UploadCommand::Mistakes => return self.list_mistakes(out),
        }
        Ok(format!("bytes={}", self.upload.len()))
    }

    pub fn uploaded(&self) -> Result<Reader, Refusal> {
        let input = Box::new(Cursor::new(self.upload.clone()));
        Ok(Reader::with_names(
            "the file",
            input,
            NameFiles::Given(self.names.clone()),
        )?)
    }

    /// Lists each game as JSON. A bad game is listed with its fault, and does not hide the others.
    fn list(&self, reached: Option<Position>, out: &mut Outbox) -> Result<String, Refusal> {
        let reached = reached.map(|position| position.discs().canonical());
        let mut reader = self.uploaded()?;
        let (mut lines, mut games, mut faults) = (String::new(), 0, 0);
        loop {
            let record = reader.next();
            let errors = record
                .iter()
                .filter_map(|it| it.as_ref().err())
                .map(|it| ("error", it));
            for (kind, fault) in reader
                .warnings()
                .iter()
                .map(|it| ("warning", it))
                .chain(errors)
            {
                faults += 1;
                if faults <= MAX_FAULTS && reached.is_none() {
                    let number = fault.place().game.unwrap_or(0);
                    let text = fault.to_string().replace(is_line_end_or_control, " ");
                    lines += &format!("info game={number} {kind} {text}\n");
                }
            }
            let Some(record) = record else { break };
            games = count_game(games)?;
            if let Ok(record) = record
                && reached.is_none_or(|discs| record.game.reaches(discs))
            {
                let text = record.to_text(Format::Jsonl);
                lines += &framed(&format!("game={games} record {text}"), Format::Jsonl);
            }
        }
        write!(out, "{lines}");
        Ok(format!("games={games} faults={faults}"))
    }

    fn list_mistakes(&self, out: &mut Outbox) -> Result<String, Refusal> {
        let mistakes = merge(read_mistakes(&self.upload)?);
        for mistake in &mistakes {
            let (key, json) = (key(mistake.position()), mistake.to_json());
            writeln!(out, "info key={key} mistake {json}");
        }
        Ok(format!("positions={}", mistakes.len()))
    }

    /// Writes all of the games in a format, or none if one of them is bad.
    fn convert(&self, format: Format, out: &mut Outbox) -> Result<String, Refusal> {
        let (mut text, mut games, mut lost) = (format.header().to_owned(), 0, BTreeSet::new());
        for record in self.uploaded()? {
            let record = record?;
            games = count_game(games)?;
            text += &record.to_readable_text(format)?;
            lost.extend(keywords_lost(&record, format));
        }
        write!(out, "{}", framed(&text, format));
        Ok(format!(
            "games={games} lost={}",
            Vec::from_iter(lost).join(",")
        ))
    }

    /// The game with this number, and how many games there are.
    pub fn load(
        &mut self,
        mut reader: Reader,
        number: u64,
        out: &mut Outbox,
    ) -> Result<(&Record, u64), Refusal> {
        let (mut games, mut wanted, mut faults) = (0, None, 0);
        let mut warn = |fault: &ReadError| {
            faults += 1;
            if faults <= MAX_WARNINGS {
                let fault = fault.to_string().replace(is_line_end_or_control, " ");
                writeln!(out, "info warning {fault}");
            }
        };
        while let Some(record) = reader.next() {
            games += 1;
            reader.warnings().iter().for_each(&mut warn);
            match record {
                record if games == number => wanted = Some(record?),
                Err(fault) => warn(&fault),
                Ok(_) => {}
            }
        }
        reader.warnings().iter().for_each(&mut warn);
        if faults > MAX_WARNINGS {
            writeln!(out, "info warning {} more faults", faults - MAX_WARNINGS);
        }
        let record = wanted.ok_or_else(|| match games {
            0 => Refusal::new(Code::Syntax, "the record holds no game"),
            _ => Refusal::new(Code::Limit, format!("the record ends at game {games}")),
        })?;
        Ok((self.loaded.insert(record), games))
    }

    /// Writes the game, and returns the fields of the `ok` line.
    pub fn export(
        &self,
        game: &Game,
        resigned: Option<Color>,
        format: Format,
        out: &mut Outbox,
    ) -> Result<String, Refusal> {
        let mut record = match &self.loaded {
            Some(loaded) if loaded.game == *game => loaded.clone(),
            _ => Record::new("", "", game.clone()),
        };
        if let Some(loser) = resigned {
            (record.named_winner, record.cause) = (None, None);
            record = record.forfeited(loser, Termination::Resign);
        }
        let text = format.header().to_owned() + &record.to_readable_text(format)?;
        write!(out, "{}", framed(&text, format));
        Ok(
            match Vec::from_iter(keywords_lost(&record, format)).join(",") {
                lost if lost.is_empty() => lost,
                lost => format!("lost={lost}"),
            },
        )
    }
}

fn keywords_lost(record: &Record, format: Format) -> BTreeSet<&'static str> {
    let lost = record.lost_in(format).into_iter();
    lost.map(|(keyword, _)| keyword).collect()
}

/// Text as `info` lines. Clients disagree on which characters end a line, so of all those only our
/// own line feeds are left.
pub(super) fn framed(text: &str, format: Format) -> String {
    let mut lines = String::new();
    for line in text.lines().flat_map(|line| line.split('\r')) {
        lines += "info ";
        for c in line.chars() {
            match c {
                _ if c == '\t' || !is_line_end_or_control(c) => lines.push(c),
                _ if format == Format::Jsonl => lines += &format!("\\u{:04x}", u32::from(c)),
                _ => lines.push(' '),
            }
        }
        lines.push('\n');
    }
    lines
}

pub(super) fn count_game(games: u64) -> Result<u64, Refusal> {
    let refusal = || {
        Refusal::new(
            Code::Limit,
            format!("the file has more than {MAX_GAMES} games"),
        )
    };
    (games < MAX_GAMES).then_some(games + 1).ok_or_else(refusal)
}
