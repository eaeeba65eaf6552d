//! One reader for every format.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use super::source::{Input, Source, decode};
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
    /// `None` after a fault of the whole file.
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

    /// The records of several files in turn. A file that cannot be opened gives one error.
    pub(crate) fn open_all(
        paths: &[impl AsRef<Path>],
    ) -> impl Iterator<Item = Result<Record, ReadError>> {
        paths.iter().flat_map(|path| {
            let (reader, error) = match Self::open(path) {
                Ok(reader) => (Some(reader), None),
                Err(error) => (None, Some(Err(error))),
            };
            error.into_iter().chain(reader.into_iter().flatten())
        })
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
            Err(problem) | Ok(Some(Err(problem @ Problem::Io(_)))) => {
                self.content = None;
                return Some(Err(ReadError { place, problem }));
            }
            Ok(record) => record?,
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
    /// After a game that was refused before its end: how to know the line that starts the next.
    resumes_at: Option<fn(&[u8]) -> bool>,
}

impl Text {
    fn new(source: Source) -> Self {
        Self {
            source,
            line: 1,
            titles: Some(0),
            resumes_at: None,
        }
    }

    fn read(&mut self) -> Outcome {
        while let Some(piece) = self.source.peek()? {
            let misfit = self.titles.and_then(|_| misfit(piece));
            let opens_tree = tree::opening(piece).is_some();
            self.resumes_at.take_if(|starts_game| starts_game(piece));
            self.line = self.source.line();
            if let Some(message) = misfit {
                return Err(Problem::syntax(message));
            }

            let record = if self.resumes_at.is_some() {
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
        if let Err(Problem::Limit(_)) = tree {
            self.resumes_at = Some(tree::opens_game);
        }
        match tree? {
            tree if tree.is_ggf() => ggf::record(&tree),
            tree => sgf::record(&tree),
        }
    }

    /// The record that starts on this line, if one does.
    fn read_line(&mut self) -> Result<Option<Record>, Problem> {
        let line = self.source.peek_line()?.unwrap_or_default();
        if pgn::is_tag_line(&line) {
            let record = pgn::read(&mut self.source);
            if let Err(Problem::Limit(_)) = record {
                self.resumes_at = Some(|line| pgn::is_tag_line(&decode(line)));
            }
            return record.map(Some);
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

/// Why a file with this line before its first record is of no use, where that is plain.
fn misfit(line: &[u8]) -> Option<&'static str> {
    match line.trim_ascii() {
        line if line.contains(&0) => {
            Some("the file has zero bytes, so it is neither text nor WTHOR")
        }
        b"[" | b"{" | [b'[', b'{', ..] => Some(
            "JSON must have one game on each line, as `jq -c` writes it, and no array around them",
        ),
        _ => None,
    }
}
