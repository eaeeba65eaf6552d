//! What the user gives for the server. Each is checked here, so that it is one word in a command.

use std::fmt;
use std::str::FromStr;

use crate::notation::clock::parse_time;

/// Defines a word that passes a test, with the message for one that does not.
macro_rules! checked_word {
    ($(#[$doc:meta])* $name:ident, $is_valid:expr, $expected:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub(crate) struct $name(pub(super) String);

        impl FromStr for $name {
            type Err = &'static str;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $is_valid(text).then(|| Self(text.into())).ok_or($expected)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

checked_word!(
    /// A server's host and port.
    Address,
    is_address,
    "expected HOST:PORT, such as localhost:5000"
);
checked_word!(
    /// A player's name on the server.
    Login,
    is_login,
    "a login is 2 to 8 ASCII characters, with no space, comma, \\ or $, and does not start with . or _"
);
checked_word!(
    /// A type of match that we play.
    GameType,
    can_be_asked_for,
    "expected 8, 8b or 8w for one game, s8 for a synchro match, or s8r4 to s8r48 for one from a random position"
);
checked_word!(
    /// A clock, as a request spells it.
    ClockSetting,
    is_clock,
    "expected INITIAL[/INCREMENT[/EXTENSION]] with each time as MM:SS, such as 05:00//02:00"
);

impl Login {
    pub fn is(&self, name: &str) -> bool {
        self.0 == name
    }
}

/// It has neither `Debug` nor `Display`, so that it cannot get into a message.
pub(crate) struct Password(pub(super) String);

impl Password {
    pub fn new(text: String) -> Result<Self, &'static str> {
        match text {
            _ if text.is_empty() => Err("the password is empty"),
            _ if text.contains(char::is_control) => {
                Err("the password holds a line break or another control character")
            }
            _ => Ok(Self(text)),
        }
    }
}

fn is_address(text: &str) -> bool {
    let parts = text.rsplit_once(':');
    parts.is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok())
}

/// The server reads a comma as a list, a backslash as a line break and `$` as a variable.
fn is_login(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_graphic() && !",\\$".contains(c);
    (2..=8).contains(&text.len()) && text.chars().all(is_plain) && !text.starts_with(['.', '_'])
}

fn is_number(text: &str) -> bool {
    (1..=6).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a type has the usual board and rules, unlike `8k` (komi), `8a` (anti) or `88` (an octagon).
pub(super) fn is_playable(game_type: &str) -> bool {
    let board = game_type.strip_prefix('s').unwrap_or(game_type);
    match board.strip_prefix("8r") {
        Some(discs) => is_number(discs) && matches!(discs.parse(), Ok(4..=48)),
        None => matches!(board, "8" | "8b" | "8w"),
    }
}

/// The server refuses a request for a single game from a random position.
fn can_be_asked_for(game_type: &str) -> bool {
    is_playable(game_type) && !game_type.starts_with("8r")
}

pub(super) fn has_random_start(game_type: &str) -> bool {
    game_type.contains('r')
}

/// A time may be followed by a rule, as in `01:00,N10`.
fn is_clock(text: &str) -> bool {
    let is_part = |part: &str| {
        let (time, rule) = part.split_once(',').unwrap_or((part, "1"));
        let is_below_60 = |field: &str| matches!(field.parse(), Ok(0..60));
        let is_time = time.split(':').count() <= 3
            && time.split(':').all(is_number)
            && time.split(':').skip(1).all(is_below_60);
        part.is_empty() || (is_time && is_number(rule.strip_prefix('N').unwrap_or(rule)))
    };
    let initial = text.split('/').next().and_then(parse_time);
    initial.is_some_and(|time| !time.is_zero())
        && text.split('/').count() <= 3
        && text.split('/').all(is_part)
}
