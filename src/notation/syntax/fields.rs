//! The fields that accompany a game's moves, under whatever name a tag, a column, a key or a label
//! gives them.

use super::fen::parse_fen;
use super::moves::{Movetext, holds_moves};
use super::result::{StatedResult, parse_margin, parse_side, parse_termination};
use crate::board::{Color, Position};
use crate::notation::clock::TimeControl;
use crate::notation::{Problem, Record, Warnings, to_ascii};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Index,
    Name(Color),
    Start,
    /// The side to move, where the board does not have it.
    Turn,
    Moves,
    /// The move that was played in a position.
    Played,
    Result,
    /// A result, unless it is a bare number, which could be of many things.
    Score,
    Margin,
    Winner,
    Discs(Color),
    Termination,
    Cause,
    /// The number of moves at the start that the players were given.
    Imposed,
    Event,
    Date,
    Comment,
    /// One side's clock, or both sides' if it is `None`.
    Clock(Option<Color>),
    /// One of a record's further facts, under the name of its tag in PGN.
    Tag(&'static str),
}

impl Field {
    /// Letter case, spaces and punctuation do not matter.
    pub fn named(name: &str) -> Option<Self> {
        let name = plain(name);
        Some(match name.as_str() {
            "index" => Self::Index,
            "pb" | "player1" | "p1" | "spieler1" | "joueur1" => Self::Name(Color::Black),
            "pw" | "player2" | "p2" | "spieler2" | "joueur2" => Self::Name(Color::White),
            "start" | "position" | "board" | "startposition" | "startpos" | "fen" | "obf"
            | "盤面" => Self::Start,
            "turn" | "side" | "sidetomove" | "tomove" | "手番" => Self::Turn,
            "moves" | "movelist" | "gamemoves" | "transcript" | "sequence" | "movesequence"
            | "kifu" | "棋譜" | "手順" | "棋谱" | "zugfolge" | "züge" | "coups" | "mosse"
            | "jugadas" | "zetten" => Self::Moves,
            "move" | "played" => Self::Played,
            "score" | "finalscore" => Self::Score,
            "cause" => Self::Cause,
            "imposed" => Self::Imposed,
            "result" | "outcome" | "結果" | "ergebnis" | "résultat" | "resultat" | "risultato"
            | "resultado" | "uitslag" => Self::Result,
            "margin" | "石差" => Self::Margin,
            "winner" | "勝者" | "sieger" | "gewinner" | "vainqueur" => Self::Winner,
            "termination" => Self::Termination,
            "event" | "tournament" | "tournamentname" | "大会" | "大会名" | "turnier"
            | "tournoi" => Self::Event,
            "date" | "year" | "日付" | "日時" | "datum" => Self::Date,
            "round" => Self::Tag("Round"),
            "site" => Self::Tag("Site"),
            "comment" | "comments" | "note" | "notes" | "remark" | "コメント" | "備考"
            | "kommentar" => Self::Comment,
            "timecontrol" | "clock" | "tc" => Self::Clock(None),
            _ => return Self::of_a_side(&name),
        })
    }

    /// As in `black`, `white_player_name`, `Player (Black)` or `blackScore`.
    fn of_a_side(name: &str) -> Option<Self> {
        let side = |words: &[&str]| {
            let rest = words
                .iter()
                .fold(name.to_owned(), |rest, word| rest.replace(word, ""));
            // A lone letter could be anything.
            parse_side(&rest).filter(|_| rest.len() > 1)
        };
        let named = side(&["player", "name", "spieler", "joueur"]).map(Self::Name);
        let named = named.or_else(|| {
            side(&["score", "discs", "disks", "count", "stones", "石数"]).map(Self::Discs)
        });
        named.or_else(|| Some(Self::Clock(Some(side(&["timecontrol", "clock"])?))))
    }
}

fn plain(name: &str) -> String {
    to_ascii(name)
        .to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}

/// Whether a name that is no [`Field`]'s may yet stand for players, moves or a result.
pub(crate) fn may_name_game_data(name: &str) -> bool {
    let name = plain(name);
    let telling = [
        "black", "white", "player", "name", "result", "winner", "opponent", "moves",
    ];
    telling.iter().any(|word| name.contains(word)) && !is_harmless(&name)
}

/// Whether a name surely stands for something that a record has no place for.
pub(crate) fn is_harmless(name: &str) -> bool {
    let name = plain(name);
    let harmless = ["elo", "rating", "rank", "time", "theor", "count", "url"];
    harmless.iter().any(|word| name.contains(word)) || name.ends_with("id")
}

/// The fields of one record.
#[derive(Default)]
pub(crate) struct RecordFields {
    pub record: Record,
    pub start: Option<String>,
    turn: Option<String>,
    pub moves: Option<String>,
    pub stated: StatedResult,
    winner: Option<String>,
    discs: [Option<i32>; 2],
    imposed: Option<usize>,
    /// The line of the first field, once there is one.
    pub line: Option<u64>,
}

impl RecordFields {
    pub fn set(&mut self, field: Field, value: &str, warnings: &mut Warnings) {
        let (record, text) = (&mut self.record, value.trim());
        self.line.get_or_insert(warnings.line);
        if matches!(text, "" | "?") {
            return;
        }
        let is_number = text.parse::<f64>().is_ok();
        // A spreadsheet may add a decimal point.
        let count = || text.trim_end_matches(".0").parse::<u64>().ok();
        let taken = match field {
            Field::Index => count().map(|index| record.index = Some(index)),
            Field::Imposed => count().map(|moves| self.imposed = Some(moves as usize)),
            Field::Name(Color::Black) => fill(&mut record.black, value),
            Field::Name(Color::White) => fill(&mut record.white, value),
            Field::Event => fill(record.event.get_or_insert_default(), value),
            Field::Date => fill(record.date.get_or_insert_default(), value),
            Field::Winner => fill(self.winner.get_or_insert_default(), text),
            Field::Comment => return record.add_comment(text),
            Field::Tag(name) => fill(record.tags.entry(name.into()).or_default(), value),
            Field::Cause => fill(record.cause.get_or_insert_default(), value),
            Field::Turn => fill(self.turn.get_or_insert_default(), text),
            // The number of moves, or of a board in a team match.
            Field::Moves | Field::Start if text.len() < 4 && is_number => return,
            Field::Start => fill(self.start.get_or_insert_default(), text),
            Field::Played if !holds_moves(&to_ascii(text)) => {
                text.parse().ok().map(|mv| record.played = Some(mv))
            }
            Field::Moves | Field::Played => fill(self.moves.get_or_insert_default(), text),
            Field::Score if is_number => {
                return warnings.add(
                    "a score that is a bare number is left out; call it `margin` if it is Black's",
                );
            }
            // No game ends with a margin of one.
            Field::Result if matches!(text, "1" | "-1") => {
                fill(self.winner.get_or_insert_default(), text)
            }
            Field::Result | Field::Score => {
                return self.state(StatedResult::read(text, warnings), warnings);
            }
            Field::Margin => parse_margin(&to_ascii(text))
                .map(|margin| self.state(StatedResult::by(margin), warnings)),
            Field::Discs(side) => {
                parse_margin(text).map(|discs| self.discs[side as usize] = Some(discs))
            }
            Field::Termination => parse_termination(text).map(|it| self.stated.termination = it),
            Field::Clock(_) if text == "-" => return,
            Field::Clock(side) => TimeControl::parse(text).map(|clock| match side {
                Some(side) => record.clocks[side as usize] = Some(clock),
                None => record.clocks = record.clocks.map(|own| own.or(Some(clock))),
            }),
        };
        if taken.is_none() {
            warnings.left_out(
                text,
                "it does not fit its field, or the field has a value already",
            );
        }
    }

    /// Takes one of PGN's tags. One that names no field is kept as it is.
    pub fn set_tag(&mut self, name: &str, value: &str, warnings: &mut Warnings) {
        if let Some(field) = Field::named(name) {
            return self.set(field, value, warnings);
        }
        // `SetUp` only says that there is a `FEN`.
        if matches!(value.trim(), "" | "?") || name == "SetUp" {
            return;
        }
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_name || fill(self.record.tags.entry(name.into()).or_default(), value).is_none() {
            warnings.left_out(
                value,
                "its tag has a value already, or a name that is not one word",
            );
        }
    }

    /// Takes a result, of which a record may state several.
    pub fn state(&mut self, stated: StatedResult, warnings: &mut Warnings) {
        if let (Some(first), Some(second)) = (self.stated.margin, stated.margin)
            && first != second
        {
            warnings.add(format!(
                "the margin is given as {first} and as {second}; the first is kept"
            ));
        }
        self.stated = self.stated.or(stated);
    }

    /// Sets a result that takes precedence over any other.
    pub fn overrule(&mut self, stated: StatedResult, warnings: &mut Warnings) {
        let other = std::mem::replace(&mut self.stated, stated);
        self.state(other, warnings);
    }

    /// Whether it has a value for a field that a game has only once.
    pub fn has(&self, field: Field) -> bool {
        match field {
            Field::Name(Color::Black) => !self.record.black.is_empty(),
            Field::Name(Color::White) => !self.record.white.is_empty(),
            Field::Event => self.record.event.is_some(),
            Field::Date => self.record.date.is_some(),
            _ => false,
        }
    }

    pub fn has_game(&self) -> bool {
        self.moves.is_some() || self.start.is_some()
    }

    pub fn start(&self) -> Result<Position, Problem> {
        let Some(board) = self.start.as_deref() else {
            return Ok(Position::START);
        };
        // A position in OBF ends in a semicolon.
        let board = board.trim_end_matches([';', ' ']);
        match &self.turn {
            Some(turn) => parse_fen(board).or_else(|_| parse_fen(&format!("{board} {turn}"))),
            None => parse_fen(board),
        }
    }

    /// Plays the moves that a field has given.
    pub fn replay(&mut self, warnings: &mut Warnings) -> Result<Record, Problem> {
        let mut text = Movetext::default();
        text.line = warnings.line;
        text.feed_lines(self.moves.as_deref().unwrap_or_default())?;
        self.state(text.result.unwrap_or_default(), warnings);
        text.replay(self.start()?, warnings)
    }

    /// Adds the fields to a record that already has its moves and notes.
    pub fn complete(mut self, played: Record, warnings: &mut Warnings) -> Record {
        match self.discs {
            [Some(black), Some(white)] => self.state(StatedResult::by(black - white), warnings),
            [Some(black @ 0..), None] => self.state(StatedResult::by(2 * black - 64), warnings),
            [None, Some(white @ 0..)] => self.state(StatedResult::by(64 - 2 * white), warnings),
            _ => {}
        }
        if let Some(winner) = self.winner.take() {
            let won = |side| StatedResult::won(side, Default::default());
            let stated = match winner.as_str() {
                "black" => won(Color::Black),
                "white" => won(Color::White),
                "draw" => StatedResult::by(0),
                name if name == self.record.black => won(Color::Black),
                name if name == self.record.white => won(Color::White),
                "1" | "X" => won(Color::Black),
                "-1" | "2" | "O" => won(Color::White),
                other => StatedResult::read(other, warnings),
            };
            self.state(stated, warnings);
        }
        let mut record = Record {
            game: played.game,
            variations: played.variations,
            scores: played.scores,
            notes: played.notes,
            imposed: played.imposed,
            played: self.record.played.or(played.played),
            ..self.record
        };
        record.add_comment(&played.comment.unwrap_or_default());
        record.impose(self.imposed, warnings);
        self.stated.conclude(record, warnings)
    }
}

/// Stores a value, or returns `None` if a different one is already there.
fn fill(place: &mut String, value: &str) -> Option<()> {
    (place.is_empty() || place == value).then(|| value.clone_into(place))
}
