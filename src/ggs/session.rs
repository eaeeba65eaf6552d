//! Acts on each input: it keeps the matches in play, and sends their moves.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::time::{Duration, Instant};

use super::connection::Connection;
use super::lobby::Lobby;
use super::message::{GameId, Id, Malformed, Message, Stakes, Terms};
use super::seat::{Answer, Seats};
use super::snapshot::Snapshot;
use super::table::{Table, read_record};
use super::terms::{has_random_start, is_playable};
use super::{Error, Input, Options};
use crate::board::Color;
use crate::engine::Fault;
use crate::notation::Record;
use crate::util::random::derive_seed;

/// We agree to one match at a time, but tournament directors start theirs without asking.
const MAX_MATCHES: usize = 4;
/// A player that has failed in this many matches in a row would only go on losing rating.
const MAX_FAILURES: u32 = 3;
/// The least time between two requests to be shown the games again.
const RESYNC_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Session<'scope, 'env> {
    options: &'env Options,
    connection: Option<Connection>,
    lobby: Lobby<'env>,
    seats: Seats<'scope, 'env>,
    matches: BTreeMap<Id, Match>,
    /// The games of tournament matches that went on without us when the connection was lost.
    left_running: BTreeMap<Id, Vec<Record>>,
    games_started: u64,
    matches_finished: u64,
    failures: u32,
    has_entered_tournament: bool,
    has_reported_flaw: bool,
    /// Whether a message that was skipped may have been about a game in play.
    needs_resync: bool,
    next_resync: Instant,
    /// It ends the session once no match is in play.
    error: Option<Error>,
}

struct Match {
    stakes: Stakes,
    tables: BTreeMap<GameId, Table>,
}

impl<'scope, 'env> Session<'scope, 'env> {
    pub fn new(options: &'env Options, seats: Seats<'scope, 'env>) -> Result<Self, Error> {
        if let Some(game_type) = options.challenge.as_ref().map(|it| it.game_type.clone())
            && has_random_start(&game_type.0)
            && !seats.supports_positions
        {
            return Err(Error::NeedsUsualStart(seats.player_name(), game_type));
        }
        Ok(Self {
            options,
            connection: None,
            lobby: Lobby::new(options, seats.supports_positions),
            seats,
            matches: BTreeMap::new(),
            left_running: BTreeMap::new(),
            games_started: 0,
            matches_finished: 0,
            failures: 0,
            has_entered_tournament: false,
            has_reported_flaw: false,
            needs_resync: false,
            next_resync: Instant::now(),
            error: None,
        })
    }

    pub fn is_over(&self) -> bool {
        let has_enough = (self.options.matches).is_some_and(|it| self.matches_finished >= it);
        self.matches.is_empty() && (has_enough || self.error.is_some())
    }

    pub fn leave(mut self) -> Result<(), Error> {
        self.send("quit");
        self.abandon_matches();
        self.error.map_or(Ok(()), Err)
    }

    pub fn act_on_timers(&mut self) {
        let Some(connection) = &mut self.connection else {
            return;
        };
        connection.keep_alive();
        if self.needs_resync && self.next_resync <= Instant::now() {
            (self.needs_resync, self.next_resync) = (false, Instant::now() + RESYNC_INTERVAL);
            let commands = self.matches.keys().map(|id| format!("moves {id}"));
            self.tell(commands.collect::<Vec<_>>());
        }
        if self.matches.is_empty() {
            let command = self.lobby.seek();
            self.tell(command);
        }
    }

    pub fn handle(&mut self, input: Input) {
        let Options { server, warn, .. } = self.options;
        match input {
            Input::LoggedIn(connection) => self.greet(connection),
            Input::Message(message, text) => {
                if let Err(cause) = message.and_then(|message| self.obey(message, &text)) {
                    warn(&format!("skipped a message, since {cause}: {text}"));
                    self.needs_resync = true;
                }
            }
            Input::Lost(cause, delay) => {
                self.connection = None;
                let seconds = delay.as_secs();
                warn(&format!("{server}: {cause}; trying again in {seconds} s"));
                self.abandon_matches();
            }
            Input::Failed(error) => self.fail(Err(error)),
            Input::Answer(answer) => self.play(answer),
        }
    }

    fn fail(&mut self, outcome: Result<(), Error>) {
        match (outcome, &self.error) {
            (Ok(()), _) => {}
            (Err(error), None) => self.error = Some(error),
            (Err(error), Some(_)) => error.to_string().lines().for_each(self.options.warn),
        }
    }

    fn send(&mut self, command: &str) {
        if let Some(connection) = &mut self.connection {
            connection.send(command);
        }
    }

    /// Sends commands to the Othello service.
    fn tell(&mut self, commands: impl IntoIterator<Item = String>) {
        for command in commands {
            self.send(&format!("tell /os {command}"));
        }
    }

    /// The server remembers a registered player's settings, so this sets all that we rely on.
    fn greet(&mut self, connection: Connection) {
        let options = self.options;
        (options.say)(&format!(
            "logged in to {} as {}",
            options.server, options.login
        ));
        self.connection = Some(connection);
        self.lobby.reset();
        self.send("verbose -news -faq -help -ack");
        self.send("vt100 -");
        let rated = if options.rated { "rated +" } else { "rated -" };
        let is_open = !options.accept.is_empty() || options.challenge.is_some();
        let open = if is_open { "open 1" } else { "open 0" };
        if !is_open && options.tournament.is_none() {
            (options.say)("waiting for tournament games only; for others, give --accept or --ask");
        }
        // An `aform` with no formula stops the server from accepting requests in our name.
        self.tell(["vt100 -", "client -", "trust -", "aform", rated, open].map(String::from));
        let commands = self.left_running.keys().map(|id| format!("moves {id}"));
        self.tell(commands.collect::<Vec<_>>());
        if let Some(number) = options.tournament.filter(|_| !self.has_entered_tournament) {
            self.send(&format!("tell /td join {number}"));
        }
    }

    fn obey(&mut self, message: Message, text: &str) -> Result<(), Malformed> {
        let options = self.options;
        let Options {
            login, say, warn, ..
        } = options;
        match message {
            Message::Request(terms, clock) => {
                let answer = (self.lobby).on_request(&terms, &clock, self.matches.is_empty());
                self.tell(answer);
            }
            Message::Withdrawn(id) => {
                let outcome = self.lobby.on_withdrawal(id);
                self.fail(outcome);
            }
            Message::Unavailable if self.matches.is_empty() => self.lobby.on_unavailable(text),
            Message::RequestRefused | Message::RatedMismatch => {
                warn(match (message, options.rated) {
                    (Message::RequestRefused, _) => text,
                    (_, true) => "the opponent plays only unrated matches; leave out --rated",
                    (_, false) => "the opponent plays only rated matches; add --rated",
                });
                let outcome = self.lobby.on_refusal();
                self.fail(outcome);
            }
            Message::Stored(stored) if self.matches.is_empty() => {
                self.tell(self.lobby.resume(stored))
            }
            Message::MatchStarted(terms) if terms.opponent_of(login).is_some() => {
                self.open_match(terms.id, terms.stakes)?;
                if !is_playable(&terms.game_type) {
                    let Terms { id, game_type, .. } = terms;
                    warn(&format!(
                        "resigning match {id}, whose type {game_type} is not supported"
                    ));
                    self.tell([format!("resign {id}")]);
                }
            }
            Message::Join(id, snapshot) => self.join(id, &snapshot)?,
            Message::Update(id, snapshot) => match self.table(id) {
                Some(table) => {
                    table.update(&snapshot)?;
                    let pass = table.take_turn();
                    self.tell(pass);
                }
                None if snapshot.sides.iter().any(|side| login.is(&side.name)) => {
                    self.open_match(id.of_match, Stakes::Tournament)?;
                    return Err(Malformed("its game has not started"));
                }
                None => {}
            },
            Message::Timeout {
                game,
                player,
                is_fatal,
            } => {
                if let Some(table) = self.table(game) {
                    table.has_fatal_timeout |= is_fatal;
                    let time = if is_fatal {
                        "all its time"
                    } else {
                        "its initial time"
                    };
                    say(&format!("game {game}: {player} has used up {time}"));
                }
            }
            Message::GameEnded(id, player, score) => {
                if let Some(table) = self.table(id) {
                    table.score = Some(if login.is(&player) { score } else { -score });
                }
            }
            Message::MatchEnded(terms, score) => self.end_match(&terms, score),
            Message::NoSuchMatch(id) => {
                let in_play = self.close_match(id).map(|it| it.records());
                if let Some(records) = in_play.or_else(|| self.left_running.remove(&id)) {
                    self.save_without_result(id, &records);
                }
            }
            Message::NotRegistered if options.rated => {
                self.fail(Err(Error::NotRegistered(login.clone())))
            }
            Message::Entered => {
                self.has_entered_tournament = true;
                say(text);
            }
            Message::EntriesClosed => {
                self.has_entered_tournament = true;
                say(
                    "the tournament takes no new entry; if this login has entered before, its games will start by themselves",
                );
            }
            Message::EntryRefused => {
                let refusal = |number| Err(Error::CannotJoin(number, text.into()));
                self.fail(options.tournament.map_or(Ok(()), refusal));
            }
            Message::Complaint => warn(text),
            Message::Text => say(&format!("> {text}")),
            Message::Stored(_) | Message::MatchStarted(_) | Message::Unavailable => {}
            Message::NotRegistered | Message::NoService | Message::Noise => {}
        }
        Ok(())
    }

    fn table(&mut self, id: GameId) -> Option<&mut Table> {
        self.matches.get_mut(&id.of_match)?.tables.get_mut(&id)
    }

    /// Adds a match, unless it is in play already.
    fn open_match(&mut self, id: Id, stakes: Stakes) -> Result<(), Malformed> {
        let is_full = self.matches.len() >= MAX_MATCHES;
        if let Entry::Vacant(entry) = self.matches.entry(id) {
            if is_full {
                return Err(Malformed("too many matches are in play"));
            }
            let tables = BTreeMap::new();
            entry.insert(Match { stakes, tables });
            self.lobby.reset();
        }
        Ok(())
    }

    fn close_match(&mut self, id: Id) -> Option<Match> {
        let closed = self.matches.remove(&id)?;
        for table in closed.tables.values() {
            self.seats.give_back(table.seat.clone());
        }
        Some(closed)
    }

    /// Says what becomes of the matches in play now that we are not connected.
    fn abandon_matches(&mut self) {
        while let Some(&id) = self.matches.keys().next()
            && let Some(abandoned) = self.close_match(id)
        {
            let fate = match abandoned.stakes {
                Stakes::Unrated => {
                    self.save(&abandoned.records());
                    "is unrated, so the server discards it"
                }
                Stakes::Rated | Stakes::Stored => {
                    "is stored by the server, and resumes when both players are logged in again"
                }
                Stakes::Tournament => {
                    self.left_running.insert(id, abandoned.records());
                    "is in a tournament, so its clocks keep running; it resumes at the next login, if there is time left"
                }
            };
            (self.options.warn)(&format!("match {id} {fate}"));
        }
    }

    fn save(&mut self, records: &[Record]) {
        let archive = self.options.archive.as_ref();
        self.fail(archive.map_or(Ok(()), |it| it.add(records)));
    }

    /// Keeps what we saw of a match whose end we missed.
    fn save_without_result(&mut self, id: Id, records: &[Record]) {
        (self.options.warn)(&format!(
            "match {id} has ended unseen, so only the server has its last moves and its result"
        ));
        self.save(records);
        self.matches_finished += 1;
    }

    fn join(&mut self, id: GameId, snapshot: &Snapshot) -> Result<(), Malformed> {
        // The server gives the number of a match that has ended to the next one.
        let is_shown = |it: &Record| {
            let mut names = snapshot.sides.iter().map(|side| &side.name);
            it.game.start() == snapshot.start
                && names.all(|name| [&it.black, &it.white].contains(&name))
        };
        let left = self.left_running.remove(&id.of_match);
        if let Some(records) = left.filter(|it| !it.iter().all(is_shown)) {
            self.save_without_result(id.of_match, &records);
        }
        let is_ours = |color: &Color| self.options.login.is(&snapshot.sides[*color as usize].name);
        let Some(color) = [Color::Black, Color::White].into_iter().find(is_ours) else {
            return Ok(());
        };
        // Only a tournament's games come with no announcement, when we log in again.
        self.open_match(id.of_match, Stakes::Tournament)?;
        let record = read_record(snapshot)?;
        if self.table(id).is_none() {
            let resumed = match record.game.plies().len() {
                0 => String::new(),
                plies => format!(", resumed at move {}", plies + 1),
            };
            let (black, white) = (&record.black, &record.white);
            (self.options.say)(&format!(
                "game {id}: {black} (Black) against {white}{resumed}"
            ));
            let seat = match self.seats.take() {
                Ok(seat) => seat,
                Err(error) => {
                    self.fail(Err(error));
                    return Ok(());
                }
            };
            let seed = derive_seed(self.options.seed, self.games_started);
            self.games_started += 1;
            let table = Table::new(id, record.clone(), color, seat, seed);
            (self.matches.entry(id.of_match)).and_modify(|it| drop(it.tables.insert(id, table)));
        }
        let pass = self.table(id).and_then(|table| {
            table.rejoin(record, snapshot);
            table.take_turn()
        });
        self.tell(pass);
        Ok(())
    }

    fn play(&mut self, answer: Answer) {
        let (id, name, warn) = (
            answer.question.id,
            self.seats.player_name(),
            self.options.warn,
        );
        if let Some(flaw) = answer.flaw.filter(|_| !self.has_reported_flaw) {
            self.has_reported_flaw = true;
            warn(&format!("{name} {flaw}"));
        }
        let is_wanted = !answer.question.stop.is_stopped();
        let Some(table) = self.table(id).filter(|_| is_wanted) else {
            return;
        };
        if let Err(fault) = &answer.choice {
            warn(&format!("resigning match {}: {name}: {fault}", id.of_match));
        }
        let command = table.answer(answer.choice);
        self.tell([command.unwrap_or_else(|| format!("resign {}", id.of_match))]);
    }

    /// Saves the games only now, because a resignation or a disconnection can still change a synchro
    /// game that has ended.
    fn end_match(&mut self, terms: &Terms, score: Option<f64>) {
        let Options { login, say, .. } = self.options;
        let (id, Some(opponent)) = (terms.id, terms.opponent_of(login)) else {
            return;
        };
        let Some(mut ended) = self.close_match(id) else {
            return;
        };
        let Some(score) = score else {
            let fate = match ended.stakes {
                Stakes::Rated | Stakes::Stored => ", and resumes if the server has stored it",
                Stakes::Unrated | Stakes::Tournament => {
                    self.save(&ended.records());
                    ""
                }
            };
            return say(&format!(
                "match {id} against {opponent} was broken off{fate}"
            ));
        };
        let score = if login.is(&terms.players[0]) {
            score
        } else {
            0.0 - score
        };
        ended.infer_score(
            score,
            if terms.game_type.starts_with('s') {
                2
            } else {
                1
            },
        );
        let mut records = Vec::new();
        for (game, table) in &ended.tables {
            let record = table.finished_record();
            let margin = record
                .margin
                .map_or("?".into(), |margin| format!("{margin:+}"));
            let (black, white, how) = (&record.black, &record.white, record.termination);
            say(&format!(
                "game {game}: {black} {margin} against {white} ({how})"
            ));
            records.push(record);
        }
        self.save(&records);
        say(&format!("match {id}: {login} {score:+} against {opponent}"));
        self.matches_finished += 1;
        let mut faults = ended.tables.values().filter_map(|it| it.fault.as_ref());
        let has_failed = faults.any(|fault| *fault != Fault::Resign);
        self.failures = if has_failed { self.failures + 1 } else { 0 };
        if self.failures == MAX_FAILURES {
            self.fail(Err(Error::KeepsFailing(
                self.seats.player_name(),
                MAX_FAILURES,
            )));
        }
    }
}

impl Match {
    /// The games that have begun, as far as they have got.
    fn records(&self) -> Vec<Record> {
        let records = self.tables.values().map(Table::finished_record);
        records.filter(|it| !it.game.plies().is_empty()).collect()
    }

    /// A match's score is the mean of its games' scores, so it gives the score of one game that had no
    /// message of its own: a plain game, or a synchro game that ended before we logged in.
    fn infer_score(&mut self, mean: f64, games: usize) {
        let known: Vec<_> = self.tables.values().filter_map(|it| it.score).collect();
        let missing = (mean * games as f64).round() as i32 - known.iter().sum::<i32>();
        let unscored = self.tables.values_mut().find(|it| it.score.is_none());
        if let Some(table) = unscored.filter(|_| known.len() + 1 == games && missing.abs() <= 64) {
            table.score = Some(missing);
        }
    }
}
