//! The server's messages. Only its services are understood: what a player says is always text.

use std::fmt;
use std::str::FromStr;

use super::snapshot::Snapshot;
use super::terms::is_playable;

/// Why a message was skipped.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Malformed(pub &'static str);

/// The number of a request, a match or a stored match, which is written `.7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Id(u32);

/// A plain game has its match's id, and those of a synchro match are `.7.0` and `.7.1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GameId {
    pub of_match: Id,
    suffix: &'static str,
}

/// What a match counts for.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Stakes {
    Unrated,
    Rated,
    /// A rated match that was broken off.
    Stored,
    Tournament,
}

/// What a request, a match and a stored match have in common.
pub(super) struct Terms {
    pub id: Id,
    /// The asker comes first. In a request to everyone, the second is `*`.
    pub players: [String; 2],
    pub game_type: String,
    pub stakes: Stakes,
}

pub(super) enum Message {
    /// A request, with its clock or clocks as text.
    Request(Terms, String),
    /// A request has been accepted, declined or cancelled.
    Withdrawn(Id),
    Stored(Vec<Terms>),
    MatchStarted(Terms),
    /// A game with all its moves.
    Join(GameId, Snapshot),
    /// A game with its latest move.
    Update(GameId, Snapshot),
    Timeout {
        game: GameId,
        player: String,
        is_fatal: bool,
    },
    /// One game of a synchro match has ended, with this score for this player.
    GameEnded(GameId, String, i32),
    /// The score is the first player's. A match that was broken off has none.
    MatchEnded(Terms, Option<f64>),
    NoSuchMatch(Id),
    NotRegistered,
    NoService,
    /// A request is refused for a reason that waiting will not change.
    RequestRefused,
    /// The same, because only one of the two players plays rated matches.
    RatedMismatch,
    /// A request is refused because a player is away or busy.
    Unavailable,
    /// The director has entered us in a tournament.
    Entered,
    /// It is too late to enter, or we have done so before.
    EntriesClosed,
    EntryRefused,
    /// Any other complaint about a command.
    Complaint,
    /// Something to show and not to act on.
    Text,
    /// Something of no interest, such as the news at login.
    Noise,
}

impl Message {
    pub fn parse(text: &str) -> Result<Self, Malformed> {
        let first_line = text.lines().next().unwrap_or_default();
        let (sender, said) = first_line.split_once(": ").unwrap_or(("", ""));
        let says_any = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
        let is_error = said.split(' ').take(2).any(|word| word == "ERR");
        Ok(match sender {
            "" if said.starts_with("ERR user '/os' not found") => Self::NoService,
            "" if said.starts_with("ERR user '/td' not found") => Self::EntryRefused,
            "" if is_error => Self::Complaint,
            "" => Self::Noise,
            "/td" if !said.contains("join: ") => Self::Text,
            "/td" if !is_error => Self::Entered,
            // An entrant that logs in again is told that it is too late to join.
            "/td" if says_any(&["already", "after tournament starts", "closed"]) => {
                Self::EntriesClosed
            }
            "/td" => Self::EntryRefused,
            "/os" if is_error && said.contains("you are not registered") => Self::NotRegistered,
            "/os" if is_error && said.contains("rated variable mismatch") => Self::RatedMismatch,
            "/os" if is_error && says_any(&["no opponent present", "open value"]) => {
                Self::Unavailable
            }
            "/os" if is_error && says_any(&["mismatch", "formula", "ignoring", "too many"]) => {
                Self::RequestRefused
            }
            "/os" => {
                let words: Vec<_> = said.split_whitespace().collect();
                let body = text.lines().skip(1).filter_map(|it| it.strip_prefix('|'));
                Self::from_service(&words, body, is_error)?
            }
            _ => Self::Text,
        })
    }

    fn from_service<'a>(
        words: &[&str],
        body: impl Iterator<Item = &'a str>,
        is_error: bool,
    ) -> Result<Self, Malformed> {
        Ok(match *words {
            ["ERR", "match", id, "not", "found."] => {
                Self::NoSuchMatch(id.trim_matches('\'').parse::<GameId>()?.of_match)
            }
            ["ERR", "user", _, "not", "found."] => Self::Unavailable,
            ["error", ..] => Self::Complaint,
            _ if is_error => Self::Complaint,
            ["+", "match", id, _, first, _, second, game_type, stakes] => {
                Self::MatchStarted(Terms::new(id, [first, second], game_type, stakes)?)
            }
            [
                "-",
                "match",
                id,
                _,
                first,
                _,
                second,
                game_type,
                stakes,
                ref result @ ..,
            ] => {
                let score = match result {
                    [_, "left", ..] | ["aborted", ..] => None,
                    _ => Some(parse_score(result.first().unwrap_or(&""), game_type)?),
                };
                Self::MatchEnded(Terms::new(id, [first, second], game_type, stakes)?, score)
            }
            [
                "+",
                id,
                _,
                first,
                clock,
                game_type,
                stakes,
                _,
                second,
                ref rest @ ..,
            ] => {
                let terms = Terms::new(id, [first, second], game_type, stakes)?;
                let clocks = match rest.first().filter(|word| !word.starts_with('.')) {
                    Some(other) => format!("{clock} ({other} for {second})"),
                    None => clock.into(),
                };
                Self::Request(terms, clocks)
            }
            ["-", id, _, _, _, _, _, _, _, ..] => Self::Withdrawn(id.parse()?),
            ["stored", _, _] => Self::Stored(body.filter_map(Terms::stored).collect()),
            ["join" | "update", _, game_type, _] if !is_playable(game_type) => Self::Noise,
            ["join", id, _, _] => Self::Join(id.parse()?, Snapshot::parse(body)?),
            ["update", id, _, _] => Self::Update(id.parse()?, Snapshot::parse(body)?),
            [kind @ ("timeout" | "fatal-timeout"), id, player, _] => Self::Timeout {
                game: id.parse()?,
                player: player.into(),
                is_fatal: kind != "timeout",
            },
            ["end", _, .., "left" | "aborted"] | ["rating_update", ..] | ["+", _, "stored"] => {
                Self::Noise
            }
            ["end", id, "(", first, "vs.", _, ")", score] => {
                let score = parse_score(score, "8")?.round() as i32;
                Self::GameEnded(id.parse()?, first.into(), score)
            }
            ["+" | "-" | "join" | "update" | "end", ..] => {
                return Err(Malformed("its first line has too few or too many words"));
            }
            _ => Self::Text,
        })
    }
}

/// A larger board or a komi can give a score above 64.
fn parse_score(text: &str, game_type: &str) -> Result<f64, Malformed> {
    let is_possible = |score: &f64| score.abs() <= 64.0 || !is_playable(game_type);
    let score = text.parse().ok().filter(is_possible);
    score.ok_or(Malformed("its score is not a number from -64 to 64"))
}

impl Terms {
    fn new(id: &str, players: [&str; 2], game_type: &str, stakes: &str) -> Result<Self, Malformed> {
        Ok(Self {
            id: id.parse()?,
            players: players.map(String::from),
            game_type: game_type.into(),
            stakes: match stakes {
                "U" => Stakes::Unrated,
                "R" => Stakes::Rated,
                "S" => Stakes::Stored,
                "T" => Stakes::Tournament,
                _ => return Err(Malformed("it is marked none of U, R, S and T")),
            },
        })
    }

    /// Reads a line such as `.7 02 Jan 2027 11:12:26 alpha beta 8b:l`.
    fn stored(line: &str) -> Option<Self> {
        let [id, .., first, second, game_type] = line.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Self::new(id, [first, second], game_type.split(':').next()?, "S").ok()
    }

    /// The other player, if this is one of the two.
    pub fn opponent_of(&self, player: &super::Login) -> Option<&str> {
        let own = self.players.iter().position(|name| player.is(name))?;
        Some(&self.players[1 - own])
    }
}

impl FromStr for Id {
    type Err = Malformed;

    fn from_str(text: &str) -> Result<Self, Malformed> {
        let number = text.strip_prefix('.').and_then(|it| it.parse().ok());
        number.map(Self).ok_or(Malformed("its id is not a number"))
    }
}

impl FromStr for GameId {
    type Err = Malformed;

    fn from_str(text: &str) -> Result<Self, Malformed> {
        let with_suffix = |suffix| {
            let of_match = text.strip_suffix(suffix)?.parse().ok()?;
            Some(Self { of_match, suffix })
        };
        let id = ["", ".0", ".1"].into_iter().find_map(with_suffix);
        id.ok_or(Malformed("its id is not a game's"))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ".{}", self.0)
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.of_match, self.suffix)
    }
}
