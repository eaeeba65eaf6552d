//! A book's file while it is being changed.

use std::path::Path;

use super::{Counter, Grower, USUAL_PLIES};
use crate::book::{BookError, Flaw, Table, blocks, is_edax};
use crate::lock::Lock;
use crate::notation::Record;
use crate::output::{IfExists, Output, follow_links};
use crate::search::Stop;

/// No other process may change the file meanwhile.
pub(crate) struct BookFile {
    output: Output,
    _lock: Lock,
}

impl BookFile {
    pub fn lock(output: Output) -> Result<Self, BookError> {
        let lock = follow_links(output.path()).and_then(|path| {
            let mut name = path.into_os_string();
            name.push(".lock");
            Lock::alone(Path::new(&name))
        });
        let busy = || Flaw::Whole("another process is changing this book".into());
        let lock = lock
            .map_err(Flaw::from)
            .and_then(|lock| lock.ok_or_else(busy));
        Ok(Self {
            _lock: lock.map_err(|flaw| flaw.of(output.path().display()))?,
            output,
        })
    }

    /// Locks a book that is to be added to, and reads it. It is empty if there is no file yet.
    pub fn open(path: &Path) -> Result<(Self, Table), BookError> {
        if is_edax(path) {
            let advice = "this is Edax's book, which cannot hold games; `reversi book convert` makes a copy that can";
            return Err(Flaw::Whole(advice.into()).of(path.display()));
        }
        let file = Self::lock(Output::claim(path, &[], IfExists::Replace)?)?;
        let table = match path.metadata().is_ok_and(|it| it.len() > 0) {
            true => Table::load(path)?,
            false => Table::default(),
        };
        Ok((file, table))
    }

    pub fn output(&self) -> &Output {
        &self.output
    }

    pub fn save(&self, table: &Table) -> Result<(), BookError> {
        Ok(self.output.write(|out| blocks::write(table, out))?)
    }

    /// Counts one game into a book, and scores the positions of its opening.
    pub fn learn(path: &Path, record: &Record, grower: &Grower) -> Result<(), BookError> {
        let (file, mut table) = Self::open(path)?;
        let mut counter = Counter::new(&table, USUAL_PLIES);
        counter.count(&table, record);
        let met = counter.finish(&mut table);
        for wave in grower.unscored(&table, Some(&met)).chunks(grower.wave) {
            grower.score(&mut table, wave, &Stop::default());
        }
        table.back_up();
        file.save(&table)
    }
}
