//! The French federation's WTHOR databases.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::WINDOWS_1252;

use crate::board::{Game, Square};
use crate::notation::input::source::{Input, Outcome};
use crate::notation::record::replay;
use crate::notation::{Problem, Record, Termination};

const HEADER: usize = 16;
const GAME: usize = 68;
/// The widths of a name in the `.JOU` and `.TRN` files.
const PLAYER_NAME: usize = 20;
const TOURNAMENT_NAME: usize = 26;
/// A longer player's name is cut to this, since a zero byte ends it.
pub(crate) const NAME_LETTERS: usize = PLAYER_NAME - 1;

/// Whether a file starts with a century, as no text does.
pub(crate) fn starts(head: &[u8]) -> bool {
    matches!(head, [19..=21, ..])
}

/// Where the names of a database's players and tournaments come from.
pub(crate) enum NameFiles<'a> {
    In(&'a Path),
    /// The contents of the `.JOU` and the `.TRN` file, either of which may be empty.
    Given([Vec<u8>; 2]),
}

impl NameFiles<'_> {
    pub const NONE: Self = Self::Given([Vec::new(), Vec::new()]);
}

pub(crate) struct Database {
    input: BufReader<Input>,
    promised: u32,
    read: u64,
    year: u16,
    players: Names,
    tournaments: Names,
}

impl Database {
    /// Reads the header and the names.
    pub fn open(input: Input, names: NameFiles) -> Result<Self, Problem> {
        let mut input = BufReader::new(input);
        let header: [u8; HEADER] = read_whole(&mut input, "its WTHOR header")?;
        let promised = u32::from_le_bytes([header[4], header[5], header[6], header[7]]);
        if header[13] == 1 {
            return Err(Problem::syntax("WTHOR files of puzzles are not supported"));
        }
        if promised == 0 && number(&header, 8) > 0 {
            let message = "this WTHOR file holds names; give a .wtb file that lies beside it";
            return Err(Problem::syntax(message));
        }
        if header[12] != 0 {
            super::ggf::check_size(&header[12].to_string())?;
        }
        let [players, tournaments] = match names {
            NameFiles::In(folder) => [
                read_name_file(folder, "jou")?,
                read_name_file(folder, "trn")?,
            ],
            NameFiles::Given(contents) => contents,
        };
        Ok(Self {
            input,
            promised,
            read: 0,
            year: number(&header, 10),
            players: Names {
                bytes: players,
                width: PLAYER_NAME,
            },
            tournaments: Names {
                bytes: tournaments,
                width: TOURNAMENT_NAME,
            },
        })
    }

    pub fn read(&mut self) -> Outcome {
        if self.input.fill_buf()?.is_empty() {
            let (read, promised) = (self.read, self.promised);
            if read < promised.into() {
                return Err(Problem::Syntax(format!(
                    "the file ends after {read} of the {promised} games that its header gives"
                )));
            }
            return Ok(None);
        }
        self.read += 1;
        let bytes = read_whole(&mut self.input, format_args!("game {}", self.read))?;
        Ok(Some(self.record(&bytes)))
    }

    fn record(&self, bytes: &[u8; GAME]) -> Result<Record, Problem> {
        let mut game = Game::new();
        let codes = &bytes[8..];
        let played = codes
            .iter()
            .rposition(|&code| code != 0)
            .map_or(0, |last| last + 1);
        game.reserve(played);
        for (number, &code) in (1..).zip(&codes[..played]) {
            let from_one = |digit: u8| usize::from(digit).wrapping_sub(1);
            let square =
                Square::new(from_one(code % 10), from_one(code / 10)).ok_or_else(|| {
                    Problem::not(&code.to_string(), "a square from 11 to 88").at_move(number)
                })?;
            replay(&mut game, number, None, square.into())?;
        }
        let player = |offset| {
            let index = number(bytes, offset);
            self.players
                .get(index)
                .unwrap_or_else(|| format!("player {index}"))
        };
        let record = Record {
            black: player(2),
            white: player(4),
            event: self.tournaments.get(number(bytes, 0)),
            date: (self.year > 0).then(|| self.year.to_string()),
            game,
            ..Record::default()
        };
        let margin = (bytes[6] <= 64).then(|| 2 * i32::from(bytes[6]) - 64);
        Ok(record.with_result(Termination::Normal, margin))
    }
}

fn number(bytes: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([bytes[offset], bytes[offset + 1]])
}

fn read_whole<const N: usize>(
    input: &mut impl Read,
    part: impl std::fmt::Display,
) -> Result<[u8; N], Problem> {
    let mut bytes = [0; N];
    match input.read_exact(&mut bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(Problem::Syntax(
            format!("the file ends in the middle of {part}"),
        )),
        outcome => Ok(outcome.map(|()| bytes)?),
    }
}

/// The file of players' names (`jou`) or of tournaments' (`trn`) in a folder, if it has one.
pub(crate) fn name_file(folder: &Path, extension: &str) -> Option<PathBuf> {
    let wanted = ["wthor", "wth"].map(|stem| format!("{stem}.{extension}"));
    // The folder of a bare file name is empty, which `read_dir` does not take for this one.
    let entries = fs::read_dir(folder.join(".")).ok()?.flatten();
    let ranked = entries.filter_map(|entry| {
        let is_named = |name| entry.file_name().eq_ignore_ascii_case(name);
        Some((wanted.iter().position(is_named)?, entry.path()))
    });
    ranked.min().map(|(_, path)| path)
}

fn read_name_file(folder: &Path, extension: &str) -> Result<Vec<u8>, Problem> {
    /// A game cannot refer to names past this.
    const MAX_BYTES: usize = HEADER + (TOURNAMENT_NAME << 16);
    let mut bytes = Vec::new();
    if let Some(path) = name_file(folder, extension) {
        File::open(&path)
            .and_then(|file| file.take(MAX_BYTES as u64).read_to_end(&mut bytes))
            .map_err(|error| Problem::Syntax(format!("{}: {error}", path.display())))?;
    }
    Ok(bytes)
}

/// A name file: empty if there is none.
struct Names {
    bytes: Vec<u8>,
    width: usize,
}

impl Names {
    fn get(&self, index: u16) -> Option<String> {
        let start = HEADER + usize::from(index) * self.width;
        let padded = self.bytes.get(start..start + self.width)?;
        let name = padded.split(|&byte| byte == 0).next()?;
        Some(
            WINDOWS_1252
                .decode_without_bom_handling(name)
                .0
                .trim()
                .to_owned(),
        )
        .filter(|name| !name.is_empty())
    }
}
