use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;

use crate::book::build::BookFile;
use crate::book::build::merge::{Overlap, merge};
use crate::book::formats::edax;
use crate::book::{Table, is_edax};
use crate::ui::cli::warn;
use crate::util::output::{IfExists, Output, is_same_file};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Reversi,
    Edax,
}

/// Write a book in our format or in Edax's
#[derive(clap::Args)]
pub(super) struct ConvertArgs {
    /// The book, ours of any version or Edax's
    #[arg(value_name = "FILE")]
    book: PathBuf,
    /// The format to write
    #[arg(
        long,
        value_name = "FORMAT",
        default_value = "reversi",
        ignore_case = true
    )]
    to: Kind,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the --out file if it exists
    #[arg(long)]
    force: bool,
}

/// Merge books into one. Their games are added up, and a deeper score replaces a shallower one
#[derive(clap::Args)]
pub(super) struct MergeArgs {
    /// The books, ours or Edax's
    #[arg(value_name = "FILE", required = true)]
    books: Vec<PathBuf>,
    /// The book to write, which may be one of them unless that is in Edax's format
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the --out file if it exists
    #[arg(long)]
    force: bool,
}

impl ConvertArgs {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let if_exists = IfExists::Refuse.unless_forced(self.force);
        let file = BookFile::lock(Output::claim(
            &self.out,
            std::slice::from_ref(&self.book),
            if_exists,
        )?)?;
        let table = Table::load(&self.book)?;
        if let Kind::Reversi = self.to {
            return save(&file, &table);
        }
        if table.entries().iter().all(|entry| entry.score().is_none()) {
            bail!(
                "{}: Edax's format holds only scores, and this book has none; `book build --level` adds them",
                self.book.display()
            );
        }
        let mut left_out = edax::writer::LeftOut::default();
        file.output
            .write(|out| edax::writer::write(&table, out).map(|it| left_out = it))?;
        for (count, what) in [
            (left_out.unscored_positions, "positions with no score"),
            (
                left_out.moves,
                "moves that have no score, or leave the book and are not the best that does",
            ),
            (table.receipts().len(), "games"),
        ] {
            if count > 0 {
                warn(format_args!(
                    "warning: Edax's format has no place for {what}: {count} are left out"
                ));
            }
        }
        report(table.positions().count() - left_out.unscored_positions)
    }
}

impl MergeArgs {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let is_added_to =
            !is_edax(&self.out) && self.books.iter().any(|book| is_same_file(book, &self.out));
        let file = BookFile::lock(match is_added_to {
            true => Output::claim(&self.out, &[], IfExists::Replace)?,
            false => Output::claim(
                &self.out,
                &self.books,
                IfExists::Refuse.unless_forced(self.force),
            )?,
        })?;
        let books = self
            .books
            .iter()
            .map(|path| Table::load(path).map(|book| (path, book)));
        let mut books = books.collect::<Result<Vec<_>, _>>()?;
        // A book that has all the games of two others can take both, though they overlap.
        books.sort_by_key(|(_, book)| Reverse(book.receipts().len()));
        let mut table = Table::default();
        for (path, book) in books {
            if let Err(Overlap { shared_games }) = merge(&mut table, &book) {
                bail!(
                    "{} shares {shared_games} of its games with the other books, and a merge would count them twice, so \
                     nothing was written. Add its games to one of the others with `reversi book build --out BOOK --from GAMES`, \
                     which counts each game once; merging the two then adds only the scores",
                    path.display()
                );
            }
        }
        table.back_up();
        save(&file, &table)
    }
}

fn save(file: &BookFile, table: &Table) -> anyhow::Result<ExitCode> {
    file.save(table)?;
    report(table.positions().count())
}

fn report(positions: usize) -> anyhow::Result<ExitCode> {
    writeln!(io::stdout(), "Positions: {positions}.")?;
    Ok(ExitCode::SUCCESS)
}
