//! Decides which requests to make and which to accept. Its commands are for the Othello service.

use std::time::Instant;

use super::message::{Id, Stakes, Terms};
use super::terms::{has_random_start, is_playable};
use super::{Backoff, Challenge, Error, Options};

/// An opponent who has refused this many requests in a row is not asked again.
const MAX_REFUSALS: u32 = 3;

pub(super) struct Lobby<'a> {
    options: &'a Options,
    supports_positions: bool,
    /// When to look for a match next.
    due: Option<Instant>,
    backoff: Backoff,
    /// Our request to the challenge's opponent, while it is open.
    asked: Option<Id>,
    /// A request that we have accepted, until its match starts.
    accepted: Option<Id>,
    refusals: u32,
    has_said_waiting: bool,
}

impl<'a> Lobby<'a> {
    pub fn new(options: &'a Options, supports_positions: bool) -> Self {
        Self {
            options,
            supports_positions,
            due: Some(Instant::now()),
            backoff: Backoff::default(),
            asked: None,
            accepted: None,
            refusals: 0,
            has_said_waiting: false,
        }
    }

    /// Starts afresh, since a login or the start of a match cancels all requests.
    pub fn reset(&mut self) {
        *self = Self::new(self.options, self.supports_positions);
    }

    fn challenge(&self) -> Option<&'a Challenge> {
        let challenge = self.options.challenge.as_ref();
        challenge.filter(|_| self.refusals < MAX_REFUSALS)
    }

    fn is_challenged(&self, name: &str) -> bool {
        self.challenge().is_some_and(|it| it.opponent.is(name))
    }

    /// Why we would not play this match even with nothing else to do.
    fn objection(&self, terms: &Terms) -> Option<&'static str> {
        let opponent = terms.opponent_of(&self.options.login).unwrap_or_default();
        let mut accepted = self.options.accept.iter();
        let is_named = accepted.any(|name| name.is(opponent) || name.is("anyone"));
        if !is_named && !self.is_challenged(opponent) {
            Some("--accept does not name that player")
        } else if !is_playable(&terms.game_type) {
            Some("komi, anti and boards other than 8x8 are not supported")
        } else if has_random_start(&terms.game_type) && !self.supports_positions {
            Some("the player cannot start from a random position")
        } else if terms.stakes != Stakes::Unrated && !self.options.rated {
            Some("a rated match needs --rated")
        } else {
            None
        }
    }

    /// The command that looks for a match, if it is time for one. Stored matches come first.
    pub fn seek(&mut self) -> Option<String> {
        let is_waiting = self.asked.or(self.accepted).is_some();
        self.due
            .filter(|&due| !is_waiting && due <= Instant::now())?;
        let next_try = Instant::now() + self.backoff.next_delay();
        self.due = self.challenge().map(|_| next_try);
        match self.options.rated {
            true => Some("stored".into()),
            false => self.ask(),
        }
    }

    /// The requests to make, given the list of our stored matches.
    pub fn resume(&self, mut stored: Vec<Terms>) -> Vec<String> {
        stored.retain(|terms| self.objection(terms).is_none());
        let mut names = stored.iter().flat_map(|terms| &terms.players);
        let new_match = self
            .ask()
            .filter(|_| !names.any(|it| self.is_challenged(it)));
        let resumed = stored.iter().map(|terms| format!("ask {}", terms.id));
        resumed.chain(new_match).collect()
    }

    fn ask(&self) -> Option<String> {
        let Challenge {
            opponent,
            game_type,
            clock,
        } = self.challenge()?;
        // A name such as `10` would be read as the opponent's clock, unless that is given.
        Some(match opponent.0.starts_with(char::is_alphabetic) {
            true => format!("ask {game_type} {clock} {opponent}"),
            false => format!("ask {game_type} {clock} {clock} {opponent}"),
        })
    }

    /// Returns our answer, if the request is to us.
    pub fn on_request(&mut self, terms: &Terms, clock: &str, is_free: bool) -> Option<String> {
        let Options { login, say, .. } = self.options;
        let (id, [asker, asked]) = (terms.id, &terms.players);
        let what = format!("{} at {clock}, {}", terms.game_type, terms.stakes);
        if login.is(asker) {
            self.asked = self.asked.or(self.is_challenged(asked).then_some(id));
            say(&format!("request {id} to {asked}: {what}"));
            return None;
        } else if !login.is(asked) {
            return None;
        }
        let is_busy = !is_free || self.accepted.is_some();
        let objection = self.objection(terms);
        let heading = format!("request {id} from {asker}: {what}");
        if let Some(reason) = objection.or(is_busy.then_some("another match comes first")) {
            say(&format!("{heading}; declined, since {reason}"));
            return Some(format!("decline {id}"));
        }
        self.accepted = Some(id);
        say(&format!("{heading}; accepted"));
        Some(format!("accept {id}"))
    }

    pub fn on_withdrawal(&mut self, id: Id) -> Result<(), Error> {
        self.accepted.take_if(|accepted| *accepted == id);
        if self.asked.take_if(|asked| *asked == id).is_none() {
            return Ok(());
        }
        (self.options.say)(&format!("request {id} was not accepted"));
        self.on_refusal()
    }

    /// The request will be made again, so this says only once that it has to wait.
    pub fn on_unavailable(&mut self, text: &str) {
        if !std::mem::replace(&mut self.has_said_waiting, true) {
            let reason = text.trim_start_matches("/os: ERR ");
            (self.options.say)(&format!(
                "waiting for a player who is away or busy (the server says: {reason})"
            ));
        }
    }

    /// Fails if that was the last hope of a match.
    pub fn on_refusal(&mut self) -> Result<(), Error> {
        let Some(Challenge { opponent, .. }) = self.challenge() else {
            return Ok(());
        };
        self.refusals += 1;
        self.due = Some(Instant::now() + self.backoff.next_delay());
        let (options, error) = (
            self.options,
            Error::Declined(opponent.clone(), self.refusals),
        );
        if self.refusals < MAX_REFUSALS {
            Ok(())
        } else if !options.accept.is_empty() || options.tournament.is_some() {
            (options.warn)(&error.to_string());
            Ok(())
        } else {
            Err(error)
        }
    }
}
