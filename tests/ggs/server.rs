//! A server that says what a test tells it to. The client is always `alpha`, and plays `beta`.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

use reversi::{Color, Game, Move, Position};
use serde_json::Value;

use crate::common::sandbox::{Sandbox, finish};
use crate::common::{BINARY, Outcome, json_lines};
use crate::signals;

pub const PASSWORD: &str = "open sesame";
/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Server {
    pub sandbox: Sandbox,
    listener: TcpListener,
    client: Option<Child>,
    connection: Option<BufReader<TcpStream>>,
    /// Every line that has been read from the client.
    pub heard: Vec<String>,
}

impl Server {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self {
            sandbox: Sandbox::new(),
            listener,
            client: None,
            connection: None,
            heard: Vec::new(),
        }
    }

    /// A server with a client that has these arguments, and has logged in.
    pub fn with_client(args: &str) -> Self {
        let mut server = Self::new();
        server.start(args).log_in();
        server
    }

    pub fn command(&self, args: &str) -> Command {
        let address = self.listener.local_addr().unwrap();
        let line = format!("ggs {args} --server {address} --login alpha");
        let mut command = self.sandbox.command(BINARY, &line);
        command.env("GGS_PASSWORD", PASSWORD);
        command.envs(["TMPDIR", "TMP"].map(|name| (name, self.sandbox.path(""))));
        signals::prepare(&mut command);
        command
    }

    pub fn start(&mut self, args: &str) -> &mut Self {
        self.spawn(self.command(&format!("{args} --out games.jsonl")))
    }

    pub fn spawn(&mut self, mut command: Command) -> &mut Self {
        self.client = Some(command.spawn().unwrap());
        self
    }

    /// Takes the client's next connection, up to its password.
    pub fn ask_for_password(&mut self) {
        let started = Instant::now();
        let stream = loop {
            match self.listener.accept() {
                Ok((stream, _)) => break stream,
                Err(_) if started.elapsed() < PATIENCE => thread::sleep(Duration::from_millis(5)),
                Err(error) => panic!("the client does not connect: {error}"),
            }
        };
        stream.set_nonblocking(false).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        self.connection = Some(BufReader::new(stream));
        self.write("Welcome\r\n: Enter login (yours, or one you'd like to use).\r\n");
        assert_eq!(self.expect(""), "alpha");
        self.write(": Enter your password.\r\n");
        assert_eq!(self.expect(""), PASSWORD);
    }

    pub fn log_in(&mut self) {
        self.ask_for_password();
        self.write("READY\r\n");
        self.expect("tell /os open");
    }

    pub fn cut(&mut self) {
        self.connection = None;
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        let stream = self.connection.as_mut().unwrap().get_mut();
        stream.write_all(bytes.as_ref()).unwrap();
    }

    /// Sends a message, which starts with its sender.
    pub fn say(&mut self, text: &str) {
        self.write(framed(text));
    }

    /// Reads up to a line with this start, and returns the rest of it.
    #[track_caller]
    pub fn expect(&mut self, start: &str) -> String {
        loop {
            let mut line = String::new();
            let read = self.connection.as_mut().unwrap().read_line(&mut line);
            assert!(
                matches!(read, Ok(1..)),
                "no `{start}` after {:?}",
                self.heard
            );
            self.heard.push(line.trim_end().into());
            if let Some(rest) = line.trim_end().strip_prefix(start) {
                return rest.into();
            }
        }
    }

    /// Waits until the client has dealt with all that it has been sent.
    pub fn catch_up(&mut self) {
        self.say("/os: + .63 1720.0 nobody 05:00//02:00 8k U 1720.0 alpha");
        self.expect("tell /os decline .63");
    }

    pub fn count_heard(&self, start: &str) -> usize {
        self.heard.iter().filter(|it| it.starts_with(start)).count()
    }

    /// Announces match .1, and shows its games.
    pub fn begin(&mut self, game_type: &str, stakes: char, boards: &[&Board]) {
        self.say(&format!(
            "/os: + match .1 1720 beta 1720 alpha {game_type} {stakes}"
        ));
        boards.iter().for_each(|board| self.say(&board.join()));
    }

    /// Ends match .1. A score is beta's.
    pub fn end(&mut self, game_type: &str, result: &str) {
        self.say(&format!(
            "/os: - match .1 1720 beta 1720 alpha {game_type} R {result} .9"
        ));
    }

    /// Plays one move: the client's if it is its turn, and otherwise the first legal one. Returns the
    /// move as it was sent.
    pub fn step(&mut self, board: &mut Board) -> String {
        let position = board.game.position();
        let sent = match position.legal_moves().iter().next() {
            _ if position.turn() == board.client => {
                self.expect(&format!("tell /os play {} ", board.id))
            }
            Some(square) => format!("{square}/1.50/0.25"),
            None => "pass".into(),
        };
        self.say(&board.play(&sent));
        sent
    }

    /// Plays to the end, and returns beta's score on the board.
    pub fn play_out(&mut self, board: &mut Board) -> i32 {
        while board.game.margin().is_none() {
            self.step(board);
        }
        board.score_of_beta()
    }

    pub fn interrupt(&mut self) -> Outcome {
        signals::signal(self.client.as_ref().unwrap(), "INT");
        self.outcome()
    }

    pub fn outcome(&mut self) -> Outcome {
        let started = Instant::now();
        while self.client.as_mut().unwrap().try_wait().unwrap().is_none() {
            assert!(started.elapsed() < PATIENCE, "the client does not exit");
            thread::sleep(Duration::from_millis(5));
        }
        finish(self.client.take().unwrap())
    }

    pub fn saved(&self) -> Vec<Value> {
        json_lines(&self.sandbox.read("games.jsonl"))
    }
}

/// A client that a failed test left behind would try to log in for ever.
impl Drop for Server {
    fn drop(&mut self) {
        if let Some(client) = &mut self.client {
            let _ = client.kill().and_then(|()| client.wait());
        }
    }
}

pub fn framed(text: &str) -> String {
    format!("\r\n{}\r\nREADY\r\n", text.replace('\n', "\r\n|"))
}

/// A game on the server.
#[derive(Clone)]
pub struct Board {
    pub id: &'static str,
    pub client: Color,
    pub game: Game,
    /// The time that both sides have left.
    pub clock: &'static str,
}

impl Board {
    /// A game after these moves.
    pub fn new(id: &'static str, client: Color, moves: &str) -> Self {
        let mut game = Game::new();
        for start in (0..moves.len()).step_by(2) {
            game.play(moves[start..start + 2].parse().unwrap()).unwrap();
        }
        let clock = "05:00,0:0//02:00,0:0";
        Self {
            id,
            client,
            game,
            clock,
        }
    }

    pub fn starting_at(id: &'static str, client: Color, position: &str) -> Self {
        Self {
            game: Game::from_position(position.parse().unwrap()),
            ..Self::new(id, client, "")
        }
    }

    pub fn score_of_beta(&self) -> i32 {
        let margin = self.game.margin().unwrap();
        if self.client == Color::Black {
            -margin
        } else {
            margin
        }
    }

    pub fn join(&self) -> String {
        let plies = self.game.plies();
        let mut text = format!("/os: join {} 8 K?\n{} move(s)\n", self.id, plies.len());
        text += &match plies {
            [] => "  0: PASS\n".into(),
            _ => self.picture(self.game.start(), "05:00//02:00") + "\n",
        };
        for (number, ply) in (1..).zip(plies) {
            text += &format!("{number:3}: {}//0.10\n", ply.mv);
        }
        text + &self.picture(self.game.position(), self.clock)
    }

    /// Plays a move that must be legal, and returns its update.
    pub fn play(&mut self, sent: &str) -> String {
        let mv: Move = sent.split('/').next().unwrap().parse().unwrap();
        assert!(self.game.position().play(mv).is_ok(), "{sent} is illegal");
        self.game.play(mv).unwrap();
        let (number, picture) = (
            self.game.plies().len(),
            self.picture(self.game.position(), self.clock),
        );
        format!(
            "/os: update {} 8 K?\n{number:3}: {sent}\n{picture}",
            self.id
        )
    }

    fn picture(&self, position: Position, clock: &str) -> String {
        let [black, white] = match self.client {
            Color::Black => ["alpha", "beta"],
            Color::White => ["beta", "alpha"],
        };
        let letters = "   A B C D E F G H\n";
        let mut text =
            format!("{black:8} (1720.0 *) {clock}\n{white:8} ( 950.5 O) {clock}\n\n{letters}");
        let cells = position.to_string().replace('X', "*");
        for row in 1..=8 {
            let spaced: String = cells[8 * row - 8..8 * row]
                .chars()
                .flat_map(|c| [c, ' '])
                .collect();
            text += &format!(" {row} {spaced}{row} \n");
        }
        format!("{text}{letters}\n{} to move", &cells[65..])
    }
}
