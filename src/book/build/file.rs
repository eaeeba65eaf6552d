//! A book's file while it is being changed.

use std::path::Path;

use crate::book::formats::blocks;
use crate::book::{BookError, BookProblem, Table, is_edax};
use crate::util::lock::Lock;
use crate::util::output::{IfExists, Output, follow_links};

/// No other process may change the file meanwhile.
pub(crate) struct BookFile {
    pub output: Output,
    _lock: Lock,
}

impl BookFile {
    pub fn lock(output: Output) -> Result<Self, BookError> {
        let lock = follow_links(output.path()).and_then(|path| {
            let mut name = path.into_os_string();
            name.push(".lock");
            Lock::alone(Path::new(&name))
        });
        let busy = || BookProblem::Whole("another process is changing this book".into());
        let lock = lock
            .map_err(BookProblem::from)
            .and_then(|lock| lock.ok_or_else(busy));
        Ok(Self {
            _lock: lock.map_err(|problem| problem.of(output.path().display()))?,
            output,
        })
    }

    /// Locks a book that is to be added to, and reads it. It is empty if there is no file yet.
    pub fn open(path: &Path) -> Result<(Self, Table), BookError> {
        if is_edax(path) {
            let advice = "this is Edax's book, which cannot hold games; `reversi book convert` makes a copy that can";
            return Err(BookProblem::Whole(advice.into()).of(path.display()));
        }
        let file = Self::lock(Output::claim(path, &[], IfExists::Replace)?)?;
        let table = match path.metadata().is_ok_and(|it| it.len() > 0) {
            true => Table::load(path)?,
            false => Table::default(),
        };
        Ok((file, table))
    }

    pub fn save(&self, table: &Table) -> Result<(), BookError> {
        Ok(self.output.write(|out| blocks::write(table, out))?)
    }
}
