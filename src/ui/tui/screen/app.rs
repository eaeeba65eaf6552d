//! What the screen shows beyond the game itself, and what each action does to it.

use std::mem;
use std::time::{Duration, Instant};

use crate::board::{Bitboard, Color, Square};
use crate::engine::{Level, Pending};
use crate::search::Choice;
use crate::ui::tui::{Controller, Mode, Session};

/// What a key or a click asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// Move the cursor by columns and rows.
    Step(isize, isize),
    /// Move the cursor to the next legal move, or to the one before.
    Jump {
        forward: bool,
    },
    Click(Square),
    /// Place a disc at the cursor, or start the next game.
    Confirm,
    ToggleDots,
    Hint,
    Undo,
    NewGame,
    NextMode,
    SwapColors,
    Export,
    Quit,
    /// Any other key, which answers no to a question.
    Dismiss,
}

/// How long turned discs are shown on edge.
const FLIP_TIME: Duration = Duration::from_millis(130);
/// The cursor starts on d3, which is legal from the standard start.
const FIRST_CURSOR: Square = Square::wrapping(19);

/// What the game waits for, other than a person.
enum Waiting {
    Nothing,
    /// The computer's move, which is held back until this time.
    Reply(Pending<Choice>, Instant),
    Hint(Pending<Choice>),
    /// The computer gave no move, and Enter asks it again.
    Retry,
}

pub(super) struct App {
    pub session: Session,
    /// The other modes visited, kept whole so that a game survives even where saving fails.
    other_sessions: Vec<Session>,
    /// The opponents that the L key cycles through.
    opponents: Vec<Controller>,
    /// The person's colour against the computer.
    color: Color,
    waiting: Waiting,
    /// Whether the last key was a first N.
    confirming: bool,
    flipping_until: Option<Instant>,
    pub cursor: Square,
    pub dots: bool,
    pub hint: Option<Square>,
    /// What has happened since a person last did something.
    pub notices: Vec<String>,
    /// Every warning so far.
    pub warnings: Vec<String>,
}

impl App {
    pub fn new(session: Session) -> Self {
        let color = session.mode().you().unwrap_or(Color::Black);
        let mut opponents = [Level::Easy, Level::Medium, Level::Hard]
            .map(Controller::from)
            .to_vec();
        opponents.push(Controller::Human);
        let chosen = session.mode().controller(!color);
        if !opponents.contains(chosen) {
            opponents.push(chosen.clone());
        }
        Self {
            cursor: session
                .live_game()
                .legal_moves()
                .iter()
                .next()
                .unwrap_or(FIRST_CURSOR),
            session,
            other_sessions: Vec::new(),
            opponents,
            color,
            waiting: Waiting::Nothing,
            confirming: false,
            flipping_until: None,
            dots: true,
            hint: None,
            notices: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Whether the picture may change without a key.
    pub fn is_busy(&self) -> bool {
        matches!(self.waiting, Waiting::Reply(..) | Waiting::Hint(_))
            || self.flipping_until.is_some()
    }

    /// The discs that are on edge just now.
    pub fn flipping(&self) -> Bitboard {
        let last = self
            .flipping_until
            .and(self.session.live_game().turns().last());
        last.map_or(Bitboard::EMPTY, |turn| turn.flips)
    }

    /// What the game waits for, or how it ended.
    pub fn status(&self) -> String {
        let mode = self.session.mode();
        let Some(turn) = self.session.turn() else {
            let result_text = self.session.result_text().unwrap_or_default();
            return format!("{result_text} Enter starts the next game.");
        };
        let subject = mode.subject(turn);
        let task = match self.session.live_game().game() {
            Some(_) => "",
            None => ": place a disc in the centre",
        };
        match self.waiting {
            Waiting::Retry => format!("{subject} gave no move. Enter asks again."),
            Waiting::Hint(_) => "Looking for a hint...".into(),
            _ if !mode.is_human(turn) => format!("{subject} is thinking..."),
            _ if mode.you().is_some() => format!("Your move{task}."),
            _ => format!("{subject} to move{task}."),
        }
    }

    /// Does what needs no key, and says whether the picture changed.
    pub fn advance(&mut self) -> bool {
        let now = Instant::now();
        let landed = self.flipping_until.take_if(|until| *until <= now).is_some();
        let answered = self.take_answer(now);
        if matches!(self.waiting, Waiting::Nothing)
            && let Some(search) = self.session.think()
        {
            self.waiting = Waiting::Reply(search, now + self.session.options().delay);
        }
        self.collect_messages();
        landed || answered
    }

    fn take_answer(&mut self, now: Instant) -> bool {
        let answer = match &self.waiting {
            Waiting::Reply(search, due) if *due <= now => search.wait(Duration::ZERO),
            Waiting::Hint(search) => search.wait(Duration::ZERO),
            _ => None,
        };
        let Some(answer) = answer else { return false };
        if let Waiting::Hint(_) = mem::replace(&mut self.waiting, Waiting::Nothing) {
            self.hint = self.session.report_hint(answer);
            self.cursor = self.hint.unwrap_or(self.cursor);
            return true;
        }
        if !self.session.mode().has_human() {
            self.notices.clear();
        }
        match self.session.reply(answer) {
            Ok(_) => self.flipping_until = Some(now + FLIP_TIME),
            Err(fault) => {
                self.session.warnings.push(format!("{fault}."));
                self.waiting = Waiting::Retry;
            }
        }
        true
    }

    fn collect_messages(&mut self) {
        for warning in &self.session.warnings {
            add_once(&mut self.warnings, warning.clone());
        }
        let warnings = self.session.warnings.drain(..);
        for sentence in warnings.chain(self.session.messages.drain(..)) {
            add_once(&mut self.notices, sentence);
        }
    }

    pub fn act(&mut self, action: Action) {
        let confirmed = mem::take(&mut self.confirming);
        let only_looking = matches!(
            action,
            Action::Step(..) | Action::Jump { .. } | Action::ToggleDots
        );
        if confirmed || !only_looking {
            self.notices.clear();
        }
        match action {
            Action::Step(columns, rows) => self.step(columns, rows),
            Action::Jump { forward } => self.jump(forward),
            Action::Click(square) => {
                self.cursor = square;
                self.place();
            }
            Action::Confirm if self.session.turn().is_none() => self.new_game(true),
            Action::Confirm if matches!(self.waiting, Waiting::Retry) => self.forget(),
            Action::Confirm => self.place(),
            Action::ToggleDots => self.dots = !self.dots,
            Action::Hint => {
                if let Some(search) = self.session.hint() {
                    self.waiting = Waiting::Hint(search);
                }
            }
            Action::Undo => {
                if let Some(square) = self.session.undo() {
                    self.cursor = square;
                    self.forget();
                }
            }
            Action::NewGame => self.new_game(confirmed),
            Action::NextMode => self.next_mode(),
            Action::SwapColors => self.swap_colors(),
            Action::Export => self.session.export(),
            Action::Dismiss | Action::Quit => {}
        }
    }

    /// Drops whatever belonged to the last position, a search included.
    fn forget(&mut self) {
        self.waiting = Waiting::Nothing;
        self.flipping_until = None;
        self.hint = None;
    }

    fn step(&mut self, columns: isize, rows: isize) {
        let column = self.cursor.column().saturating_add_signed(columns);
        let row = self.cursor.row().saturating_add_signed(rows);
        self.cursor = Square::new(column, row).unwrap_or(self.cursor);
    }

    fn jump(&mut self, forward: bool) {
        let mut legal = self.session.live_game().legal_moves().iter();
        let next = match forward {
            true => legal.clone().find(|&s| s > self.cursor).or(legal.next()),
            false => legal
                .clone()
                .rfind(|&s| s < self.cursor)
                .or(legal.next_back()),
        };
        self.cursor = next.unwrap_or(self.cursor);
    }

    fn place(&mut self) {
        if !self.session.waits_for_human() {
            return;
        }
        match self.session.play(self.cursor) {
            Ok(()) => {
                self.forget();
                self.flipping_until = Some(Instant::now() + FLIP_TIME);
            }
            Err(cause) => self.notices.push(format!("Not there: {cause}.")),
        }
    }

    fn new_game(&mut self, confirmed: bool) {
        if let Some(cost) = self.session.abandon_warning().filter(|_| !confirmed) {
            self.notices
                .push(format!("{cost} Press N again to start another."));
            self.confirming = true;
            return;
        }
        self.forget();
        self.session.new_game();
    }

    fn next_mode(&mut self) {
        let current = self.session.mode().controller(!self.color);
        let index = self
            .opponents
            .iter()
            .position(|controller| controller == current);
        let next = index.map_or(0, |index| (index + 1) % self.opponents.len());
        self.switch(Mode::against(self.opponents[next].clone(), self.color));
    }

    fn swap_colors(&mut self) {
        let Mode { black, white } = self.session.mode().clone();
        self.switch(Mode {
            black: white,
            white: black,
        });
    }

    fn switch(&mut self, mode: Mode) {
        if mode == *self.session.mode() {
            return;
        }
        let next = match self.other_sessions.iter().position(|s| *s.mode() == mode) {
            Some(index) => Ok(self.other_sessions.swap_remove(index)),
            None => Session::open(mode, self.session.options().clone()),
        };
        match next {
            Ok(next) => {
                self.forget();
                self.other_sessions
                    .push(mem::replace(&mut self.session, next));
                self.session.refresh_record();
                self.color = self.session.mode().you().unwrap_or(self.color);
            }
            Err(cause) => self.session.warnings.push(format!("{cause}.")),
        }
    }
}

fn add_once(sentences: &mut Vec<String>, sentence: String) {
    if !sentences.contains(&sentence) {
        sentences.push(sentence);
    }
}
