//! Lines of the native protocol, as typed commands.

use super::indexes::Select;
use super::practice::Generated;
use super::records::UploadCommand;
use crate::board::{Color, Game, Move, ParseError, Score};
use crate::engine::Level;
use crate::engine::analysis::{Accuracy, DEFAULT_LEVEL, Review};
use crate::engine::player::{Setting, switch};
use crate::engine::practice::ENDGAME_EMPTIES;
use crate::notation::index::Query;
use crate::notation::{Format, parse_game, parse_moves, parse_position};
use crate::protocol::common::{Code, Hint, Refusal, count, number, parse_hint, parse_limits};
use crate::protocol::io::{Request, Urgency, split_word};
use crate::search::{Limits, Proof};

/// Deeper counts would take years, and soon overflow.
const MAX_PERFT: u64 = 20;
const MAX_INDEX_NAME: usize = 64;
/// How many games `select` lists by default, and at most.
const SELECTED_GAMES: [u64; 2] = [100, 100_000];

/// Each command's name, arguments and purpose.
#[rustfmt::skip]
pub(super) const COMMANDS: [(&str, &str, &str); 36] = [
    ("hello", "", "name, version, kernel, threads and seed"),
    ("help", "", "this list"),
    ("newgame", "", "start again, with the same level and options"),
    ("setboard", "start|empty|BOARD SIDE [moves MOVES]", "set up a position"),
    ("generate", "opening|endgame EMPTIES", "start from a balanced opening, or an endgame that is hard to win"),
    ("play", "MOVES", "play all of the moves, or none"),
    ("level", "[NAME]", "show or change the level"),
    ("go", "[LIMITS]", "choose a move and play it"),
    ("hint", "[N|all] [moves M,M] [level L] [LIMITS]", "score the best moves"),
    ("solve", "[wld] [LIMITS]", "find the perfect move and the final margin"),
    ("review", "MOVE [level L] [exact]", "compare a move with the best one"),
    ("accuracy", "[MOVE:DISCS:BEST:BEST_DISCS[:exact] ...]", "sum up one player's reviewed moves"),
    ("eval", "", "the evaluation with no search"),
    ("book", "", "the opening book's moves, and the opening's name"),
    ("stop", "", "end the searches sent so far"),
    ("cancel", "", "end them, and have go play nothing"),
    ("resign", "[black|white]", "give up the game"),
    ("undo", "[N|black|white]", "take back discs"),
    ("redo", "[N]", "play them again"),
    ("moves", "", "list the legal moves"),
    ("board", "", "the position, its legal moves and the moves so far"),
    ("history", "", "the moves with their passes, and the last named opening"),
    ("keys", "", "name the position and those after it, in any orientation"),
    ("show", "", "draw the board"),
    ("result", "", "the disc counts, and the winner at the end"),
    ("load", "\"TEXT\"|upload [game N]", "take a game from a record in any format"),
    ("upload", "[BASE64|players|tournaments]", "add bytes to the upload, or drop them"),
    ("games", "[BOARD SIDE]", "list the upload's games, or those that reach a position"),
    ("index", "NAME", "keep the upload's games for searching"),
    ("select", "NAME,NAME [first N] [reaches BOARD SIDE] [color C] [player TEXT]", "find games in those indexes"),
    ("mistakes", "", "merge and list the upload's mistakes"),
    ("convert", "FORMAT", "write the upload's games in another format"),
    ("export", "FORMAT", "write the game as jsonl, text, ggf, sgf, pgn or csv"),
    ("set", "[NAME VALUE]", "show or change the options"),
    ("perft", "N", "count the lines of play N plies long"),
    ("quit", "", "finish the commands sent so far, and exit"),
];
pub(super) const LIMITS: &str =
    "depth N, nodes N, movetime MS, btime MS wtime MS [binc MS winc MS], infinite";

pub(in crate::protocol) enum Command {
    Hello,
    Help,
    NewGame,
    /// The game, and any warnings from parsing it.
    SetBoard((Game, Vec<String>)),
    SetEmptyBoard(Vec<Move>),
    Generate(Generated),
    Play(Vec<Move>),
    Level(Option<Level>),
    Go(Limits),
    Hint(Hint),
    Solve(Proof, Limits),
    /// The move, its judge, and whether a proof is asked for.
    Review(Move, Level, bool),
    Accuracy(Accuracy),
    Eval,
    Book,
    /// The side that gives up, if it is not the one to move.
    Resign(Option<Color>),
    Undo(usize),
    UndoColor(Color),
    Redo(usize),
    Moves,
    Board,
    History,
    Keys,
    Show,
    Result,
    /// The text to read, or `None` for the upload, and the number of the game in it.
    Load(Option<String>, u64),
    Upload(UploadCommand),
    Export(Format),
    Set(Option<Setting>),
    SetInfo(bool),
    Perft(u32),
    /// `stop`, `cancel` or `quit`. They acted on arrival, so only pondering is left to end.
    Acknowledge,
}

pub(in crate::protocol) fn urgency(line: &str) -> Urgency {
    match line {
        _ if line.is_empty() || line.starts_with('#') => Urgency::Ignored,
        _ if line.eq_ignore_ascii_case("stop") => Urgency::Interrupts,
        _ if line.eq_ignore_ascii_case("cancel") => Urgency::Cancels,
        _ if line.eq_ignore_ascii_case("quit") => Urgency::Quits,
        _ => Urgency::Queued,
    }
}

pub(in crate::protocol) fn parse(line: &str, request: &Request) -> Result<Command, Refusal> {
    let (name, rest) = split_word(line);
    let words: Vec<_> = rest.split_whitespace().collect();
    Ok(match (name.as_str(), &words[..]) {
        ("hello", []) => Command::Hello,
        ("help", []) => Command::Help,
        ("newgame", []) => Command::NewGame,
        ("setboard", [empty]) if is(empty, "empty") => Command::SetEmptyBoard(Vec::new()),
        ("setboard", [empty, moves, list @ ..]) if is(empty, "empty") && is(moves, "moves") => {
            Command::SetEmptyBoard(parse_moves(&list.join(" "))?)
        }
        ("setboard", [_, ..]) => Command::SetBoard(parse_game(rest)?),
        ("generate", [kind]) if is(kind, "opening") => Command::Generate(Generated::Opening),
        ("generate", [kind, empties]) if is(kind, "endgame") => Command::Generate(
            Generated::Endgame(number(empties, ENDGAME_EMPTIES)? as usize),
        ),
        ("play", _) => match parse_moves(rest)? {
            moves if moves.is_empty() => return Err(usage_error(&name)),
            moves => Command::Play(moves),
        },
        ("level", []) => Command::Level(None),
        ("level", [level]) => Command::Level(Some(level.parse()?)),
        ("go", _) => Command::Go(parse_limits(&words, request)?),
        ("hint", _) => Command::Hint(parse_hint(&words, request)?),
        ("solve", [wld, limits @ ..]) if is(wld, "wld") => {
            Command::Solve(Proof::Winner, parse_limits(limits, request)?)
        }
        ("solve", _) => Command::Solve(Proof::Margin, parse_limits(&words, request)?),
        ("review", [mv, judge @ .., exact]) if is(exact, "exact") => {
            Command::Review(mv.parse()?, parse_judge(judge)?, true)
        }
        ("review", [mv, judge @ ..]) => Command::Review(mv.parse()?, parse_judge(judge)?, false),
        ("book", []) => Command::Book,
        ("eval", []) => Command::Eval,
        ("resign", []) => Command::Resign(None),
        ("resign", [side]) => Command::Resign(Some(side.parse()?)),
        ("undo", []) => Command::Undo(1),
        ("undo", [what]) => match what.parse() {
            Ok(color) => Command::UndoColor(color),
            Err(_) => Command::Undo(count(what, 0)?),
        },
        ("redo", []) => Command::Redo(1),
        ("redo", [discs]) => Command::Redo(count(discs, 0)?),
        ("moves", []) => Command::Moves,
        ("board", []) => Command::Board,
        ("history", []) => Command::History,
        ("keys", []) => Command::Keys,
        ("show", []) => Command::Show,
        ("result", []) => Command::Result,
        ("load", [_, ..]) => parse_load(rest)?,
        ("upload", []) => Command::Upload(UploadCommand::Clear),
        ("upload", [kind]) if is(kind, "players") => Command::Upload(UploadCommand::Names(0)),
        ("upload", [kind]) if is(kind, "tournaments") => Command::Upload(UploadCommand::Names(1)),
        ("upload", [part]) => {
            let invalid =
                |cause| Refusal::new(Code::Syntax, format!("this is not base64: {cause}"));
            let bytes = data_encoding::BASE64.decode(part.as_bytes());
            Command::Upload(UploadCommand::Add(bytes.map_err(invalid)?))
        }
        ("games", []) => Command::Upload(UploadCommand::Games(None)),
        ("games", _) => Command::Upload(UploadCommand::Games(Some(parse_position(rest)?))),
        ("mistakes", []) => Command::Upload(UploadCommand::Mistakes),
        ("index", [name]) if name.len() <= MAX_INDEX_NAME && !name.contains(',') => {
            Command::Upload(UploadCommand::Index(name.to_lowercase()))
        }
        ("select", [indexes, conditions @ ..]) => {
            Command::Upload(UploadCommand::Select(parse_select(indexes, conditions)?))
        }
        ("accuracy", _) => {
            let add = |sum: Accuracy, word: &&str| {
                Ok::<_, Refusal>(sum.plus(Accuracy::of(&parse_review(word)?)))
            };
            Command::Accuracy(words.iter().try_fold(Accuracy::default(), add)?)
        }
        ("convert", [name]) => Command::Upload(UploadCommand::Convert(parse_format(name)?)),
        ("export", [name]) => Command::Export(parse_format(name)?),
        ("set", [info, value]) if is(info, "info") => Command::SetInfo(switch(value)?),
        ("set", []) => Command::Set(None),
        ("set", [name, value]) => Command::Set(Some(Setting::parse(name, value)?)),
        ("perft", [depth]) => Command::Perft(number(depth, 0..=MAX_PERFT)? as u32),
        ("stop" | "cancel" | "quit", []) => Command::Acknowledge,
        _ => return Err(usage_error(&name)),
    })
}

fn is(word: &str, expected: &str) -> bool {
    word.eq_ignore_ascii_case(expected)
}

fn parse_format(name: &str) -> Result<Format, ParseError> {
    let expected = "a format (jsonl, text, ggf, sgf, pgn or csv)";
    Format::named(name).ok_or_else(|| ParseError::new(name, expected))
}

fn parse_select(indexes: &str, mut words: &[&str]) -> Result<Select, Refusal> {
    let (mut query, mut first) = (Query::default(), SELECTED_GAMES[0]);
    loop {
        words = match words {
            [word, games, rest @ ..] if is(word, "first") => {
                first = number(games, 0..=SELECTED_GAMES[1])?;
                rest
            }
            [word, board, side, rest @ ..] if is(word, "reaches") => {
                query.reaches = Some(parse_position(&format!("{board} {side}"))?);
                rest
            }
            [word, color, rest @ ..] if is(word, "color") => {
                query.color = Some(color.parse()?);
                rest
            }
            [word, name @ ..] if is(word, "player") && !name.is_empty() => {
                query.player = Some(name.join(" "));
                &[]
            }
            [] if query.color.is_none() || query.player.is_some() => break,
            _ => return Err(usage_error("select")),
        };
    }
    let mut seen = std::collections::HashSet::new();
    let names = indexes.split(',').map(str::to_lowercase);
    let indexes = names.filter(|name| seen.insert(name.clone())).collect();
    Ok(Select {
        indexes,
        query,
        first: first as usize,
    })
}

fn parse_judge(words: &[&str]) -> Result<Level, Refusal> {
    match words {
        [] => Ok(DEFAULT_LEVEL),
        [word, level] if is(word, "level") => match level.parse::<Level>()? {
            judge if judge.is_trained() => Ok(judge),
            _ => Err(ParseError::new(level, "a level that can review (1 to 60, or max)").into()),
        },
        _ => Err(usage_error("review")),
    }
}

/// Reads the figures that `review` gave for a move.
fn parse_review(word: &str) -> Result<Review, Refusal> {
    let parts: Vec<_> = word.split(':').collect();
    let ([mv, discs, best, best_discs] | [mv, discs, best, best_discs, "exact"]) = parts[..] else {
        return Err(usage_error("accuracy"));
    };
    let score = |text: &str| match text.parse::<f32>() {
        Ok(discs @ -64.0..=64.0) if parts.len() == 5 => Ok(Score::Exact(discs as i32)),
        Ok(discs @ -1000.0..=1000.0) => Ok(Score::Discs(discs)),
        _ => Err(ParseError::new(text, "a score in discs")),
    };
    Ok(Review::from_scores(
        (mv.parse()?, score(discs)?),
        (best.parse()?, score(best_discs)?),
    ))
}

fn parse_load(arguments: &str) -> Result<Command, Refusal> {
    let (text, rest) = match split_word(arguments) {
        (word, rest) if word == "upload" => (None, rest),
        _ => {
            let mut strings = serde_json::Deserializer::from_str(arguments).into_iter::<String>();
            let text = strings.next().ok_or_else(|| usage_error("load"))?;
            let text = text.map_err(|cause| {
                Refusal::new(Code::Syntax, format!("TEXT must be a JSON string: {cause}"))
            })?;
            (Some(text), &arguments[strings.byte_offset()..])
        }
    };
    match split_word(rest) {
        (word, "") if word.is_empty() => Ok(Command::Load(text, 1)),
        (word, game) if word == "game" => Ok(Command::Load(text, number(game, 1..=u64::MAX)?)),
        _ => Err(usage_error("load")),
    }
}

fn usage_error(name: &str) -> Refusal {
    match COMMANDS.iter().find(|(known, ..)| *known == name) {
        Some((_, "", _)) => Refusal::new(Code::Syntax, format!("{name} takes no arguments")),
        Some((_, usage, _)) => Refusal::new(Code::Syntax, format!("expected: {name} {usage}")),
        None => Refusal::new(Code::Unknown, ParseError::new(name, "a command; try help")),
    }
}
