//! `upload`, `load` and `export`: game records, with no file named.

use std::io::Cursor;

use crate::board::Game;
use crate::notation::{Format, ReadError, Reader, Record};
use crate::protocol::common::{Code, Refusal};
use crate::protocol::io::Outbox;

/// A year of WTHOR takes a tenth of this.
const MAX_UPLOAD: usize = 4 << 20;
/// A file of nonsense has a fault on every line.
const MAX_WARNINGS: usize = 10;

#[derive(Default)]
pub(in crate::protocol) struct Records {
    upload: Vec<u8>,
    /// The one that was loaded last, whose names and notes are exported while the game is the same.
    loaded: Option<Record>,
}

impl Records {
    /// Adds to the upload or, with `None`, empties it. Gives its length.
    pub fn upload(&mut self, part: Option<Vec<u8>>) -> Result<usize, Refusal> {
        match part {
            Some(part) if self.upload.len() + part.len() > MAX_UPLOAD => {
                return Err(Refusal::new(
                    Code::Limit,
                    format!("the file is larger than {} MiB", MAX_UPLOAD >> 20),
                ));
            }
            Some(part) => self.upload.extend(part),
            None => self.upload = Vec::new(),
        }
        Ok(self.upload.len())
    }

    pub fn uploaded(&self) -> Result<Reader, Refusal> {
        Ok(Reader::new("the file", Cursor::new(self.upload.clone()))?)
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
                let fault = fault.to_string().replace(char::is_control, " ");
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

    pub fn export(&self, game: &Game, format: Format, out: &mut Outbox) {
        let record = match &self.loaded {
            Some(loaded) if loaded.game == *game => loaded.clone(),
            _ => Record::new("", "", game.clone()),
        };
        for line in (format.header().to_owned() + &record.to_text(format)).lines() {
            writeln!(out, "info {line}");
        }
    }
}
