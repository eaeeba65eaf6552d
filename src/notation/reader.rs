//! One reader for every format.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use super::formats::plain::position_line::PositionLine;
use super::formats::text_file::TextFile;
use super::formats::wthor;
use super::formats::wthor::{Database, NameFiles};
use super::input::encoding::decoded;
use super::input::source::{Input, Outcome, Source};
use super::syntax::fields::RecordFields;
use super::syntax::moves::{Movetext, holds_moves};
use super::syntax::position::{after_word, starts_board, without_frame};
use super::{Encoding, Place, Problem, ReadError, Record, Warnings};
use crate::board::Game;

/// A file that starts with this many bad records is taken for some other kind of file.
const MAX_LEADING_FAULTS: u64 = 1000;

/// The games and positions of a file, one at a time, in memory that does not grow with the file.
///
/// The format is detected from the content: move lists, positions and OBF, tables, GGF, SGF, PGN,
/// JSON or WTHOR. Every game is replayed by the rules. A bad one is an error, and the games after
/// it still follow, unless the first thousand are all bad. See also [`warnings`](Self::warnings).
///
/// ```
/// use reversi::{Format, Reader};
///
/// let mut games = Reader::new("example", "1. F5 D6 2. C3\nf5 a1\n".as_bytes())?;
/// assert_eq!(games.next().unwrap()?.to_text(Format::Text), "f5d6c3\n");
/// assert_eq!(
///     games.next().unwrap().unwrap_err().to_string(),
///     "example, line 2, game 2: move 2 (a1): a1 turns no disc for white",
/// );
/// # Ok::<(), reversi::ReadError>(())
/// ```
pub struct Reader {
    file: Arc<str>,
    games: u64,
    has_good_record: bool,
    /// `None` after a fault of the whole file.
    content: Option<Content>,
    warnings: Vec<ReadError>,
}

enum Content {
    Text(Box<TextFile>),
    /// Boxed, so that a program that reads only text is linked without it.
    Wthor(Box<dyn FnMut() -> Outcome + Send>),
}

impl Reader {
    /// Opens a file, or standard input for `-`. A WTHOR database takes its names from the `.JOU`
    /// and `.TRN` files beside it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::open_as(path.as_ref(), None)
    }

    /// As [`open`](Self::open), for text in an encoding that is not to be detected.
    pub fn open_as(path: &Path, encoding: Option<Encoding>) -> Result<Self, ReadError> {
        Self::open_with(path, encoding, false)
    }

    /// If the input `is_interactive`, a finished game is given without waiting for the line after it.
    pub(crate) fn open_with(
        path: &Path,
        encoding: Option<Encoding>,
        is_interactive: bool,
    ) -> Result<Self, ReadError> {
        if path == Path::new("-") {
            return Self::start(
                "stdin",
                detect(
                    Box::new(io::stdin()),
                    NameFiles::NONE,
                    encoding,
                    is_interactive,
                ),
            );
        }
        let name = path.display().to_string();
        let names = path.parent().map_or(NameFiles::NONE, NameFiles::In);
        let file = File::open(path).map_err(|error| file_error(&name, error.into()))?;
        Self::start(
            &name,
            detect(Box::new(file), names, encoding, is_interactive),
        )
    }

    /// Reads from anything. Errors call it by this name.
    pub fn new(name: &str, input: impl Read + Send + 'static) -> Result<Self, ReadError> {
        Self::with_names(name, Box::new(input), NameFiles::NONE)
    }

    pub(crate) fn with_names(
        name: &str,
        input: Input,
        names: NameFiles,
    ) -> Result<Self, ReadError> {
        Self::start(name, detect(input, names, None, false))
    }

    pub(crate) fn of_text(name: &str, text: &str) -> Result<Self, ReadError> {
        Self::start(
            name,
            Ok(Content::Text(Box::new(TextFile::new(Source::of_text(
                text,
            ))))),
        )
    }

    fn start(name: &str, content: Result<Content, Problem>) -> Result<Self, ReadError> {
        Ok(Self {
            file: name.into(),
            games: 0,
            has_good_record: false,
            content: Some(content.map_err(|problem| file_error(name, problem))?),
            warnings: Vec::new(),
        })
    }

    /// What the latest call of `next` left out or guessed at, if it may have been a move, a name or
    /// a result. The call that finds the end of the file may have some too.
    pub fn warnings(&self) -> &[ReadError] {
        &self.warnings
    }
}

fn file_error(name: &str, problem: Problem) -> ReadError {
    let place = Place {
        file: name.into(),
        ..Place::default()
    };
    ReadError { place, problem }
}

fn detect(
    mut input: Input,
    names: NameFiles,
    encoding: Option<Encoding>,
    is_interactive: bool,
) -> Result<Content, Problem> {
    let mut head = Vec::new();
    input.by_ref().take(4).read_to_end(&mut head)?;
    let input = Box::new(Cursor::new(head.clone()).chain(input));
    match head[..] {
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4] | [b'B', b'Z', b'h', _] | [0xfd, b'7', ..] => {
            Err(Problem::syntax("the file is compressed; unpack it first"))
        }
        _ if wthor::starts(&head) => {
            let mut database = Database::open(input, names)?;
            Ok(Content::Wthor(Box::new(move || database.read())))
        }
        [b'D', b'I', b'C', b'U'] | [b'X', b'A', b'D', b'E'] | [b'R', b'V', b'B', b'O'] => {
            Err(Problem::syntax(
                "this is an opening book, not a file of games; `reversi book show` reads books",
            ))
        }
        _ => {
            let marked = encoding_rs::Encoding::for_bom(&head).map(|(it, _)| Encoding(it));
            let mut source = Source::new(decoded(input, encoding.or(marked)));
            source.is_interactive = is_interactive;
            Ok(Content::Text(Box::new(TextFile::new(source))))
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.warnings.clear();
        let (outcome, line, warnings) = match self.content.as_mut()? {
            Content::Wthor(read) => (read(), None, Vec::new()),
            Content::Text(text) => (
                text.read(),
                Some(text.line),
                std::mem::take(&mut text.source.warnings.list),
            ),
        };
        let game = matches!(outcome, Ok(Some(_))).then_some(self.games + 1);
        self.warnings
            .extend(warnings.into_iter().map(|(line, message)| ReadError {
                place: Place {
                    file: self.file.clone(),
                    line: Some(line),
                    game,
                },
                problem: Problem::Syntax(message),
            }));
        let mut place = Place {
            file: self.file.clone(),
            line,
            game: None,
        };
        let record = match outcome {
            Err(problem) | Ok(Some(Err(problem @ Problem::Io(_)))) => {
                self.content = None;
                return Some(Err(ReadError { place, problem }));
            }
            Ok(record) => record?,
        };
        self.has_good_record |= record.is_ok();
        if !self.has_good_record && self.games == MAX_LEADING_FAULTS {
            self.content = None;
            let problem = Problem::Syntax(format!(
                "none of the first {MAX_LEADING_FAULTS} records can be read, so the rest of the file is left out"
            ));
            return Some(Err(ReadError { place, problem }));
        }
        self.games += 1;
        place.game = Some(self.games);
        Some(match record {
            Ok(record) => Ok(Record { place, ..record }),
            Err(problem) => Err(ReadError { place, problem }),
        })
    }
}

/// Reads one position, or one game, as a command gives it. With it come any warnings.
pub(crate) fn parse_game(text: &str) -> Result<(Game, Vec<String>), Problem> {
    if after_word(text, "start").is_some_and(|rest| !Movetext::scan(rest).0.moves.is_empty()) {
        return Err(Problem::syntax("put `moves` between `start` and the moves"));
    }
    let mut warnings = Warnings::default();
    // The scores of an OBF line do not matter here, so they are not checked.
    let as_position = PositionLine::parse(&without_frame(text), &mut warnings).and_then(|line| {
        let mut facts = RecordFields::default();
        (facts.start, facts.moves) = (Some(line.record.game.start().to_string()), line.moves);
        facts.replay(&mut warnings)
    });
    let record = match as_position {
        Err(problem) if !starts_board(text) && after_word(text, "start").is_none() => {
            let mut file = TextFile::new(Source::of_text(text));
            let (first, second) = (file.read(), file.read());
            warnings = file.source.warnings;
            match (first, second) {
                (Ok(Some(Ok(record))), Ok(None)) => record,
                (Ok(Some(Ok(_))), _) => return Err(Problem::syntax("more follows the first game")),
                (Ok(Some(Err(cause))), _) if text.starts_with(['(', '{']) || holds_moves(text) => {
                    return Err(cause);
                }
                _ => return Err(problem),
            }
        }
        record => record?,
    };
    Ok((
        record.game,
        warnings
            .list
            .into_iter()
            .map(|(_, message)| message)
            .collect(),
    ))
}
