//! One reader for every format.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use super::source::{Input, Source};
use super::tree::{self, Tree};
use super::wthor::{self, Database};
use super::{Place, Problem, ReadError, Record, ggf, jsonl, pgn, sgf, text};

/// A file with more lines than this before its first record is not a file of games.
const MAX_TITLE_LINES: u32 = 20;

/// The games and positions of a file, one at a time, in memory that does not grow with the file.
///
/// The format is detected from the content: move lists, positions and OBF, GGF, SGF, PGN, WTHOR or
/// `games.jsonl`. Every game is replayed by the rules. A bad one is an error, and the games after
/// it still follow.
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
    /// `None` once nothing more can be read.
    content: Option<Content>,
}

enum Content {
    Text(Text),
    Wthor(Database),
}

impl Reader {
    /// Opens a file, or standard input for `-`. A WTHOR database takes its names from the `.JOU`
    /// and `.TRN` files beside it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Self::new("stdin", io::stdin());
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| file_error(&name, error.into()))?;
        Self::with_folder(&name, Box::new(file), path.parent())
    }

    /// Reads from anything. Errors call it by this name.
    pub fn new(name: &str, input: impl Read + Send + 'static) -> Result<Self, ReadError> {
        Self::with_folder(name, Box::new(input), None)
    }

    fn with_folder(name: &str, input: Input, folder: Option<&Path>) -> Result<Self, ReadError> {
        let content = detect(input, folder).map_err(|problem| file_error(name, problem))?;
        Ok(Self {
            file: name.into(),
            games: 0,
            content: Some(content),
        })
    }
}

fn file_error(name: &str, problem: Problem) -> ReadError {
    let place = Place {
        file: name.into(),
        ..Place::default()
    };
    ReadError { place, problem }
}

fn detect(mut input: Input, folder: Option<&Path>) -> Result<Content, Problem> {
    let mut head = Vec::new();
    input.by_ref().take(4).read_to_end(&mut head)?;
    let input = Box::new(Cursor::new(head.clone()).chain(input));
    match head[..] {
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4] | [b'B', b'Z', b'h', _] | [0xfd, b'7', ..] => {
            Err(Problem::syntax("the file is compressed; unpack it first"))
        }
        _ if wthor::starts(&head) => Database::open(input, folder).map(Content::Wthor),
        _ => Ok(Content::Text(Text::new(Source::new(&head, input)))),
    }
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (outcome, line) = match self.content.as_mut()? {
            Content::Wthor(database) => (database.read(), None),
            Content::Text(text) => (text.read(), Some(text.line)),
        };
        let mut place = Place {
            file: self.file.clone(),
            line,
            game: None,
        };
        let record = match outcome {
            Ok(Some(record)) if !matches!(record, Err(Problem::Io(_))) => record,
            Ok(None) => {
                self.content = None;
                return None;
            }
            Ok(Some(fatal)) => {
                self.content = None;
                fatal
            }
            Err(problem) => {
                self.content = None;
                return Some(Err(ReadError { place, problem }));
            }
        };
        self.games += 1;
        place.game = Some(self.games);
        Some(match record {
            Ok(record) => Ok(Record { place, ..record }),
            Err(problem) => Err(ReadError { place, problem }),
        })
    }
}

/// A record or what is wrong with it, `None` at the end, or what is wrong with the whole file.
pub(super) type Outcome = Result<Option<Result<Record, Problem>>, Problem>;

/// A text file. Each record's first line tells its format, so joined files may mix formats.
struct Text {
    source: Source,
    /// The line on which the latest record starts.
    line: u64,
    /// Lines of words so far, while no record has come.
    titles: Option<u32>,
    /// Whether the lines belong to a GGF or SGF game that was refused before its end.
    in_refused_tree: bool,
}

impl Text {
    fn new(source: Source) -> Self {
        Self {
            source,
            line: 1,
            titles: Some(0),
            in_refused_tree: false,
        }
    }

    fn read(&mut self) -> Outcome {
        while let Some(piece) = self.source.peek()? {
            let (binary, opens_tree) = (piece.contains(&0), tree::opening(piece).is_some());
            let opens_game = tree::opens_game(piece);
            self.line = self.source.line();
            if binary && self.titles.is_some() {
                return Err(Problem::syntax(
                    "the file is neither text nor a WTHOR database",
                ));
            }
            self.in_refused_tree &= !opens_game;
            let record = if self.in_refused_tree {
                self.source.finish_piece();
                None
            } else if opens_tree {
                Some(self.read_tree())
            } else {
                self.read_line().transpose()
            };
            if record.is_some() {
                self.titles = None;
                return Ok(record);
            }
            if self.titles > Some(MAX_TITLE_LINES) {
                break;
            }
        }
        match self.titles {
            Some(1..) => Err(Problem::syntax(
                "no game or position was found: expected move lists, boards, OBF, GGF, SGF, PGN, \
                 WTHOR or games.jsonl",
            )),
            _ => Ok(None),
        }
    }

    fn read_tree(&mut self) -> Result<Record, Problem> {
        let tree = Tree::read(&mut self.source);
        self.in_refused_tree = matches!(tree, Err(Problem::Limit(_)));
        match tree? {
            tree if tree.is_ggf() => ggf::record(&tree),
            tree => sgf::record(&tree),
        }
    }

    /// The record that starts on this line, if one does.
    fn read_line(&mut self) -> Result<Option<Record>, Problem> {
        let line = self.source.peek_line()?.unwrap_or_default();
        if pgn::is_tag_line(&line) {
            return pgn::read(&mut self.source).map(Some);
        }
        self.source.finish_piece();
        if text::is_filler(&line) {
            return Ok(None);
        }
        if line.starts_with('{') {
            return jsonl::parse(&line).map(Some);
        }
        if let Some(titles) = &mut self.titles
            && text::is_title(&line)
        {
            *titles += 1;
            return Ok(None);
        }
        text::read(&line, &mut self.source).map(Some)
    }
}
