//! Opening books: the moves that are known in a position, and the files that hold them.

pub(crate) mod build;
mod entry;
mod error;
pub(crate) mod formats;
mod names;
mod receipt;
mod table;

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

pub(crate) use self::entry::Entry;
pub use self::error::BookError;
pub(crate) use self::error::BookProblem;
use self::formats::blocks::{self, Blocks, Header};
use self::formats::{edax, text};
pub use self::names::opening_name;
pub(crate) use self::names::{last_opening_name, opening_moves};
pub(crate) use self::receipt::Receipt;
pub(crate) use self::table::{SCORED_MOVES, Table};
use crate::board::{Move, Position};
use crate::eval::DISC;

#[cfg(not(all(feature = "worker", target_family = "wasm")))]
const BUILT_IN: &str = include_str!("book.txt");
/// A first move on the web needs no book, so there the host supplies the built-in one later.
#[cfg(all(feature = "worker", target_family = "wasm"))]
pub(crate) static FETCHED: std::sync::OnceLock<Book> = std::sync::OnceLock::new();
/// A file of ours up to this size is read and checked whole, in a few tens of milliseconds.
const MAX_BYTES_IN_MEMORY: u64 = 16 << 20;
/// The limit for a book in the text format. Real ones are at most a twentieth of this.
const MAX_TEXT_BYTES: u64 = 256 << 20;

/// An opening book: ours of any version, or Edax's. The default is the built-in one; clones share.
///
/// ```
/// let moves = reversi::Book::default().moves(reversi::Position::START)?;
/// assert_eq!(moves.len(), 4);
/// assert!(moves.iter().all(|it| it.score == moves[0].score));
/// # Ok::<(), reversi::BookError>(())
/// ```
#[derive(Clone)]
pub struct Book(Arc<Shared>);

struct Shared {
    name: String,
    path: Option<PathBuf>,
    header: Header,
    entries: Entries,
}

enum Entries {
    InMemory(Table),
    OnDisk(Mutex<Blocks<File>>),
}

/// What a [`Book`] knows of a move, for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// The move's score in discs, if it has been searched.
    pub score: Option<f32>,
    /// The games in which it, or a mirror image of it, was played.
    pub games: u32,
    /// Those that have a result, of which `wins` and `draws` are a part.
    pub results: u32,
    /// Those that its side won.
    pub wins: u32,
    /// Those that were drawn.
    pub draws: u32,
}

impl Book {
    /// Opens a file. A large one of ours stays on disk, and each part is checked as it is read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, BookError> {
        let path = path.as_ref();
        let open = || {
            let mut file = BufReader::new(File::open(path)?);
            if file.get_ref().metadata()?.len() <= MAX_BYTES_IN_MEMORY
                || !file.fill_buf()?.starts_with(&blocks::MAGIC)
            {
                return read(file).map(in_memory);
            }
            let blocks = Blocks::open(file.into_inner())?;
            Ok((blocks.header, Entries::OnDisk(Mutex::new(blocks))))
        };
        let (header, entries) = open().map_err(|problem| problem.of(path.display()))?;
        let (name, path) = (path.display().to_string(), Some(path.to_owned()));
        Ok(Self(Arc::new(Shared {
            name,
            path,
            header,
            entries,
        })))
    }

    /// Takes the contents of a file. Errors call it by this name.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, BookError> {
        Ok(Self::of(
            name,
            read(Cursor::new(bytes)).map_err(|problem| problem.of(name))?,
        ))
    }

    fn of(name: &str, table: Table) -> Self {
        let ((header, entries), name) = (in_memory(table), name.to_owned());
        Self(Arc::new(Shared {
            name,
            path: None,
            header,
            entries,
        }))
    }

    /// How many positions it has. Mirror images and transpositions are one.
    pub fn positions(&self) -> usize {
        self.0.header.positions as usize
    }

    /// A position's moves, by score and then by games. It fails only on a damaged part of a large file.
    pub fn moves(&self, position: Position) -> Result<Vec<BookMove>, BookError> {
        let mut moves = self.stored_moves(position)?;
        // A book that stays on disk has not had its passes checked.
        if let (Ok(passed), [pass]) = (position.play(Move::Pass), &mut moves[..])
            && let Some(reply) = self.stored_moves(passed)?.first().and_then(|it| it.score)
        {
            pass.score = Some(0.0 - reply);
        }
        Ok(moves)
    }

    fn stored_moves(&self, position: Position) -> Result<Vec<BookMove>, BookError> {
        let discs = position.discs().canonical();
        Ok(match &self.0.entries {
            Entries::InMemory(table) => moves_among(table.at(discs), position),
            Entries::OnDisk(blocks) => {
                let found = blocks.lock().find(discs);
                moves_among(
                    &found.map_err(|problem| problem.of(&self.0.name))?,
                    position,
                )
            }
        })
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// Tells one book from another, whatever its format.
    #[cfg(feature = "matches")]
    pub(crate) fn fingerprint(&self) -> u32 {
        self.0.header.contents
    }

    #[cfg(feature = "matches")]
    pub(crate) fn built_in_checksum() -> u32 {
        crc32fast::hash(BUILT_IN.as_bytes())
    }
}

fn in_memory(table: Table) -> (Header, Entries) {
    (Header::of(&table), Entries::InMemory(table))
}

fn read(mut input: impl BufRead + Seek) -> Result<Table, BookProblem> {
    match input.fill_buf()? {
        start if start.starts_with(&blocks::MAGIC) => Blocks::open(input)?.read_all(),
        start if start.starts_with(&edax::MAGIC) => edax::read(input),
        start if start.starts_with(b"DICUORAGE") => Err(BookProblem::Whole(
            "this is a book in Egaroucid's own format, which cannot be read. Have Egaroucid export it in Edax's format".into(),
        )),
        start => {
            // Only its start is needed to refuse a file of another kind.
            let is_text = start
                .to_ascii_lowercase()
                .windows(text::HEADER.len())
                .any(|it| it == text::HEADER.as_bytes());
            let mut bytes = Vec::new();
            input
                .take(if is_text { MAX_TEXT_BYTES } else { 0 })
                .read_to_end(&mut bytes)?;
            match bytes.len() as u64 {
                MAX_TEXT_BYTES => Err(BookProblem::at(MAX_TEXT_BYTES, "the book is too long for version 1")),
                _ => text::read(&String::from_utf8_lossy(&bytes)),
            }
        }
    }
}

impl Table {
    pub fn load(path: &Path) -> Result<Self, BookError> {
        let loaded = File::open(path)
            .map_err(BookProblem::from)
            .and_then(|file| read(BufReader::with_capacity(1 << 16, file)));
        loaded.map_err(|problem| problem.of(path.display()))
    }

    pub fn moves(&self, position: Position) -> Vec<BookMove> {
        moves_among(self.at(position.discs().canonical()), position)
    }
}

/// Whether a file is one of Edax's, which could not hold all that we would add to it.
pub(crate) fn is_edax(path: &Path) -> bool {
    let mut start = [0; 8];
    File::open(path)
        .and_then(|mut file| file.read_exact(&mut start))
        .is_ok()
        && start == edax::MAGIC
}

/// The legal moves that a position's entries stand for.
fn moves_among(entries: &[Entry], position: Position) -> Vec<BookMove> {
    let legal = position
        .legal_moves()
        .iter()
        .map(Move::from)
        .chain(position.must_pass().then_some(Move::Pass));
    let by_first_image: Vec<_> = entries
        .iter()
        .filter_map(|it| Some((Entry::of(it.discs(), it.mv()?).code, it)))
        .collect();
    let known = |mv: Move| {
        let code = Entry::of(position.discs(), mv).code;
        let alike = || {
            by_first_image
                .iter()
                .filter(move |&&(first, _)| first == code)
                .map(|&(_, entry)| entry)
        };
        let entry = alike().next()?;
        let score = alike()
            .filter_map(Entry::score)
            .max()
            .map(|score| score as f32 / DISC as f32);
        Some(BookMove {
            mv,
            score,
            games: entry.games,
            results: entry.games - entry.games_without_result(entries),
            wins: entry.wins,
            draws: entry.draws,
        })
    };
    let mut moves: Vec<_> = legal
        .filter(|_| !entries.is_empty())
        .filter_map(known)
        .collect();
    let value = |it: &BookMove| it.score.unwrap_or(f32::MIN);
    moves.sort_by(|a, b| value(b).total_cmp(&value(a)).then(b.games.cmp(&a.games)));
    moves
}

impl Default for Book {
    #[cfg(not(all(feature = "worker", target_family = "wasm")))]
    fn default() -> Self {
        static BOOK: std::sync::LazyLock<Book> =
            std::sync::LazyLock::new(|| Book::built_in(BUILT_IN).expect("the tests read it"));
        BOOK.clone()
    }

    #[cfg(all(feature = "worker", target_family = "wasm"))]
    fn default() -> Self {
        FETCHED
            .get()
            .expect("the worker asks for the book first")
            .clone()
    }
}

impl Book {
    /// Reads the text of the built-in book.
    pub(crate) fn built_in(text: &str) -> Option<Self> {
        Some(Self::of("the built-in book", text::read(text).ok()?))
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Book({:?})", self.0.name)
    }
}
