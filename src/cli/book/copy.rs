use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;

use crate::book::{Table, edax};
use crate::bookmaking::{Desk, merge};
use crate::cli::interrupt::Interrupt;
use crate::cli::warn;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Reversi,
    Edax,
}

/// Write a book in our format or in Edax's
#[derive(clap::Args)]
pub(super) struct ConvertArgs {
    /// The book, ours of either version or Edax's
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
}

/// Join books into one: games add up, and of two scores the deeper search's stays
#[derive(clap::Args)]
pub(super) struct MergeArgs {
    /// The books, ours or Edax's
    #[arg(value_name = "FILE", required = true)]
    books: Vec<PathBuf>,
    /// The book to write, which may be one of them
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl ConvertArgs {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let desk = Desk::take(&self.out)?;
        let table = Table::load(&self.book)?;
        if let Kind::Reversi = self.to {
            return save(&desk, &table);
        }
        if table.entries().iter().all(|entry| entry.score().is_none()) {
            bail!(
                "{}: Edax's format holds only scores, and this book has none; `book build --level` adds them",
                self.book.display()
            );
        }
        let (mut left_out, _saving) = (edax::LeftOut::default(), Interrupt::catch()?);
        desk.write(|out| edax::write(&table, out).map(|it| left_out = it))?;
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
        let (desk, mut table) = (Desk::take(&self.out)?, Table::default());
        for path in &self.books {
            if let shared @ 1.. = merge(&mut table, &Table::load(path)?) {
                let path = path.display();
                warn(format_args!(
                    "warning: {path} has {shared} games of the books before it, so the larger count of each move stays"
                ));
            }
        }
        table.back_up();
        save(&desk, &table)
    }
}

fn save(desk: &Desk, table: &Table) -> anyhow::Result<ExitCode> {
    // So that a limit on the file's size is an error, and not a death that leaves half a draft.
    let _saving = Interrupt::catch()?;
    desk.save(table)?;
    report(table.positions().count())
}

fn report(positions: usize) -> anyhow::Result<ExitCode> {
    writeln!(io::stdout(), "Positions: {positions}.")?;
    Ok(ExitCode::SUCCESS)
}
