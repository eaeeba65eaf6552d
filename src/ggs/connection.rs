//! Logs in, cuts what the server sends into messages, and logs in again when the connection is lost.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::sync::mpsc::SyncSender;
use std::thread;
use std::time::{Duration, Instant};

use super::message::{Malformed, Message};
use super::{Address, Backoff, Error, Input, Login, Options, Password};

/// For connecting, for logging in, and for a write.
const TIMEOUT: Duration = Duration::from_secs(20);
/// After this long without a command we send an empty one, which the server answers.
const KEEP_ALIVE: Duration = Duration::from_secs(20);
/// So a connection that has been silent for this long is dead.
const MAX_SILENCE: Duration = Duration::from_secs(60);
/// Once a connection has lasted this long, the delays between tries start again from the shortest.
const STABLE: Duration = Duration::from_secs(60);
/// The longest message that we need, a whole game with two boards, has about 5 KiB.
const MAX_MESSAGE_BYTES: usize = 64 * 1024;
const MAX_EXCERPT_CHARS: usize = 300;

/// The end of a connection that commands are written to.
pub(super) struct Connection {
    stream: TcpStream,
    last_command: Instant,
}

impl Connection {
    /// If the write fails, the connection is closed, and the reading thread reports it as lost.
    pub fn send(&mut self, command: &str) {
        log::debug!("to GGS: {command}");
        self.last_command = Instant::now();
        if write_line(&self.stream, command).is_err() {
            let _ = self.stream.shutdown(Shutdown::Both);
        }
    }

    pub fn keep_alive(&mut self) {
        if self.last_command.elapsed() > KEEP_ALIVE {
            self.send("");
        }
    }
}

fn write_line(mut stream: &TcpStream, line: &str) -> io::Result<()> {
    stream.write_all(format!("{line}\n").as_bytes())
}

/// Starts the thread that reads from the server. It is not joined, since it may be waiting for the
/// network; it ends when nobody takes its inputs any more.
pub(super) fn maintain(
    options: &Options,
    password: Password,
    inputs: SyncSender<Input>,
) -> io::Result<()> {
    let account = Account {
        server: options.server.clone(),
        login: options.login.clone(),
        password,
    };
    let reading = thread::Builder::new().spawn(move || {
        if let Some(error) = account.stay_logged_in(&inputs) {
            let _ = inputs.send(Input::Failed(error));
        }
    });
    reading.map(drop)
}

struct Account {
    server: Address,
    login: Login,
    password: Password,
}

impl Account {
    /// Returns why it gave up, or `None` if the session has ended. Only a server that we have been
    /// logged in to is tried again, since any other is probably a mistyped address.
    fn stay_logged_in(&self, inputs: &SyncSender<Input>) -> Option<Error> {
        let (mut backoff, mut has_logged_in) = (Backoff::default(), false);
        loop {
            let cause = match self.log_in() {
                Ok(Ok((connection, mut reader))) => {
                    let since = Instant::now();
                    has_logged_in = true;
                    inputs.send(Input::LoggedIn(connection)).ok()?;
                    let cause = loop {
                        match self.next_message(&mut reader) {
                            Ok(message) => inputs.send(message).ok()?,
                            Err(cause) => break cause,
                        }
                    };
                    if since.elapsed() > STABLE {
                        backoff = Backoff::default();
                    }
                    cause
                }
                Ok(Err(refusal)) => return Some(refusal),
                Err(cause) if has_logged_in => cause,
                Err(cause) => return Some(Error::Unreachable(self.server.clone(), cause)),
            };
            let delay = backoff.next_delay();
            inputs.send(Input::Lost(cause, delay)).ok()?;
            thread::sleep(delay);
        }
    }

    fn connect(&self) -> io::Result<TcpStream> {
        let mut stream = Err(io::Error::other("the host has no address"));
        for address in self.server.0.to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, TIMEOUT));
        }
        stream
    }

    /// The inner error is the server's refusal.
    fn log_in(&self) -> io::Result<Result<(Connection, BufReader<TcpStream>), Error>> {
        let stream = self.connect()?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(TIMEOUT))?;
        stream.set_read_timeout(Some(TIMEOUT))?;
        let (mut reader, started) = (BufReader::new(stream.try_clone()?), Instant::now());
        let steps = [
            (": Enter login", Some(&self.login.0)),
            (": Enter your password", Some(&self.password.0)),
            ("READY", None),
        ];
        for (prompt, answer) in steps {
            loop {
                let line = read_line(&mut reader)?;
                if let Some(reason) = line.strip_prefix(": ERR ") {
                    let reason = excerpt(&self.masked(reason));
                    return Ok(Err(Error::LoginRefused(self.login.clone(), reason)));
                } else if line.starts_with(prompt) || (answer.is_none() && ends_message(&line)) {
                    break;
                } else if started.elapsed() > TIMEOUT {
                    return Err(io::Error::other("it does not answer as GGS does"));
                }
            }
            answer.map_or(Ok(()), |answer| write_line(&stream, answer))?;
        }
        reader.get_ref().set_read_timeout(Some(MAX_SILENCE))?;
        let connection = Connection {
            stream,
            last_command: Instant::now(),
        };
        Ok(Ok((connection, reader)))
    }

    fn next_message(&self, reader: &mut impl BufRead) -> io::Result<Input> {
        let (mut text, mut at_line_start) = (String::new(), true);
        loop {
            let line = read_line(reader)?;
            let is_end = at_line_start && ends_message(&line);
            at_line_start = line.ends_with('\n');
            if is_end && !text.is_empty() {
                break;
            }
            let is_blank = is_end || (text.is_empty() && line.trim().is_empty());
            if !is_blank && text.len() < MAX_MESSAGE_BYTES {
                // A player's settings can make the server ring the terminal's bell.
                text += &line.replace('\x07', "");
            }
        }
        let message = match text.len() < MAX_MESSAGE_BYTES {
            true => Message::parse(&text),
            false => Err(Malformed("it is longer than 64 KiB")),
        };
        // Only the server itself, which has no name, knows the password. Masking it in chat would
        // tell a reader which ordinary word it is.
        let excerpt = match text.starts_with(':') {
            true => excerpt(&self.masked(&text)),
            false => excerpt(&text),
        };
        log::debug!("from GGS: {excerpt:?}");
        match message {
            // The service forgets our games and settings when it stops, as if we had left.
            Ok(Message::NoService) => Err(io::Error::other("its Othello service is not running")),
            _ => Ok(Input::Message(message, excerpt)),
        }
    }

    /// The text without the password, which the server might quote.
    fn masked(&self, text: &str) -> String {
        text.replace(&self.password.0, "***")
    }
}

/// The start of a text, on one line.
fn excerpt(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match words.char_indices().nth(MAX_EXCERPT_CHARS) {
        Some((end, _)) => format!("{}...", &words[..end]),
        None => words,
    }
}

/// The server says `ALERT` when it is short of resources.
fn ends_message(line: &str) -> bool {
    matches!(line.trim_end(), "READY" | "ALERT")
}

/// Reads a line with its ending, or the next piece of a very long one.
fn read_line(reader: &mut impl BufRead) -> io::Result<String> {
    let mut line = Vec::new();
    let mut limited = reader.take(MAX_MESSAGE_BYTES as u64);
    match limited.read_until(b'\n', &mut line) {
        Ok(0) => Err(io::Error::other("the server closed the connection")),
        Ok(_) => Ok(String::from_utf8_lossy(&line).into_owned()),
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
            Err(io::Error::other("the server does not answer"))
        }
        Err(error) => Err(error),
    }
}
