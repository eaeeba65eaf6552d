//! Files of games and positions, for the subcommands that read them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use super::warn;
use crate::{Encoding, ReadError, Reader, Record};

/// A file that one program wrote may have the same fault in every game.
const REPEATS_SHOWN: u64 = 10;
const KINDS_COUNTED: usize = 100;

#[derive(clap::Args)]
pub(super) struct InputArgs {
    /// The files' encoding, such as shift_jis, euc-jp or latin1 [default: detected]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

/// The good records of several files. Errors and warnings go to stderr as they come.
pub(super) struct Records<'a> {
    paths: std::slice::Iter<'a, PathBuf>,
    encoding: Option<Encoding>,
    /// Only the game of this number is wanted.
    only: Option<u64>,
    reader: Option<Reader>,
    has_failed: bool,
    /// How often each warning has come.
    repeats: HashMap<String, u64>,
}

impl InputArgs {
    pub fn records<'a>(&self, paths: &'a [PathBuf], only: Option<u64>) -> Records<'a> {
        Records {
            paths: paths.iter(),
            encoding: self.encoding,
            only,
            reader: None,
            has_failed: false,
            repeats: HashMap::new(),
        }
    }
}

impl Records<'_> {
    /// Says how many warnings were not shown, and gives the exit code.
    pub fn finish(self) -> ExitCode {
        for (cause, count) in self
            .repeats
            .iter()
            .filter(|(_, count)| **count > REPEATS_SHOWN)
        {
            warn(format_args!(
                "warning: {} more times: {cause}",
                count - REPEATS_SHOWN
            ));
        }
        ExitCode::from(u8::from(self.has_failed))
    }

    fn is_wanted(only: Option<u64>, game: Option<u64>) -> bool {
        only.is_none() || game.is_none() || game == only
    }

    fn read(&mut self) -> Option<Result<Record, ReadError>> {
        loop {
            let reader = match &mut self.reader {
                Some(reader) => reader,
                None => match Reader::open_as(self.paths.next()?, self.encoding) {
                    Ok(reader) => self.reader.insert(reader),
                    Err(error) => return Some(Err(error)),
                },
            };
            let outcome = reader.next();
            for warning in reader
                .warnings()
                .iter()
                .filter(|it| Self::is_wanted(self.only, it.place().game))
            {
                let cause = warning.cause();
                let is_counted =
                    self.repeats.len() < KINDS_COUNTED || self.repeats.contains_key(&cause);
                let count = is_counted.then(|| {
                    *self
                        .repeats
                        .entry(cause.clone())
                        .and_modify(|it| *it += 1)
                        .or_insert(1)
                });
                if count <= Some(REPEATS_SHOWN) {
                    warn(format_args!("{}: warning: {cause}", warning.place()));
                }
            }
            let place = outcome
                .as_ref()
                .map(|it| it.as_ref().map_or_else(ReadError::place, |it| &it.place));
            let game = place.and_then(|place| place.game);
            if outcome.is_none() || (game.is_some() && game == self.only) {
                self.reader = None;
            }
            if outcome.is_some() && Self::is_wanted(self.only, game) {
                return outcome;
            }
        }
    }
}

impl Iterator for Records<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        loop {
            match self.read()? {
                Ok(record) => return Some(record),
                Err(error) => {
                    warn(error);
                    self.has_failed = true;
                }
            }
        }
    }
}
