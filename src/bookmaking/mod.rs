//! Makes and changes opening books: from games, by search, and from other books.

mod games;
mod grow;
mod openings;

pub(crate) use games::Counter;
pub(crate) use grow::{Grower, Searched};
pub(crate) use openings::Wanted;

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use crate::atomic;
use crate::book::{BookError, Flaw, Table, blocks, is_edax};
use crate::lock::Lock;
use crate::notation::Record;
use crate::search::Stop;

/// The plies of a game that go into a book, unless the user says otherwise.
pub(crate) const USUAL_PLIES: u32 = 30;

/// A book's file, which nobody else may change meanwhile.
pub(crate) struct Desk {
    path: PathBuf,
    _lock: Lock,
}

impl Desk {
    pub fn take(path: &Path) -> Result<Self, BookError> {
        let lock = Lock::alone(&beside(path, "lock")).map_err(Flaw::from);
        let lock = lock.and_then(|lock| {
            lock.ok_or_else(|| Flaw::Whole("another process is changing this book".into()))
        });
        Ok(Self {
            _lock: lock.map_err(|flaw| flaw.of(path.display()))?,
            path: path.to_owned(),
        })
    }

    /// The book that is there, to be changed and saved in our format.
    pub fn book(&self) -> Result<Table, BookError> {
        if is_edax(&self.path) {
            let advice = "this is Edax's book, which cannot hold games; `reversi book convert` makes a copy that can";
            return Err(Flaw::Whole(advice.into()).of(self.path.display()));
        }
        match self.path.exists() {
            true => Table::load(&self.path),
            false => Ok(Table::default()),
        }
    }

    pub fn save(&self, table: &Table) -> Result<(), BookError> {
        self.write(|out| blocks::write(table, out))
    }

    /// If this fails, or is killed, the file is as it was.
    pub fn write(
        &self,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), BookError> {
        let written = atomic::replace(&self.path, &beside(&self.path, "part"), fill);
        written.map_err(|cause| {
            Flaw::Whole(format!("cannot write: {cause}. The file is as it was"))
                .of(self.path.display())
        })
    }

    /// Counts one game, and scores the positions of its opening.
    pub fn learn(&self, record: &Record, grower: &Grower) -> Result<(), BookError> {
        let mut table = self.book()?;
        let mut counter = Counter::new(USUAL_PLIES);
        counter.count(&table, record);
        let met = counter.finish(&mut table);
        for wave in grower.unscored(&table, Some(&met)).chunks(grower.wave) {
            grower.score(&mut table, wave, &Stop::default());
        }
        table.back_up();
        self.save(&table)
    }
}

fn beside(path: &Path, extension: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{extension}"));
    name.into()
}

/// Adds one book to another, and gives the number of games that both had counted. If there are any,
/// each move keeps the larger of its two counts, and otherwise their sum.
pub(crate) fn merge(table: &mut Table, other: &Table) -> usize {
    let shared = other
        .receipts()
        .iter()
        .filter(|it| !table.at(it.discs()).is_empty())
        .count();
    table.add(
        other.entries(),
        if shared > 0 {
            u32::max
        } else {
            u32::saturating_add
        },
    );
    shared
}
