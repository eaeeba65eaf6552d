//! One conversation, from its first command to its last.

use std::io::{self, Read, Write};

use super::detect::foreign_protocol;
use super::io::{Inbox, MAX_LINE, Outbox, Request, Urgency, cleaned};
use super::{Dialect, Transcript, cassio, edax, gtp, native, nboard, ugi};
use crate::engine::Engine;
use crate::search::Stop;

/// Answers a GUI or a script until it quits, its input ends or its output closes.
///
/// With no dialect given, the first command picks it. The input is read on a thread of its own,
/// so that a command can end a search through [`Limits::stop`](crate::Limits::stop). To serve a
/// [`Player`](crate::Player) of your own, pass [`Engine::with_player`], `stdin()` and `stdout()`.
/// Where there are no threads, use a [`Session`].
///
/// ```
/// use reversi::{Engine, Level, Settings};
///
/// let engine = Engine::new(Level::Minmax, Settings::default());
/// let mut replies = Vec::new();
/// reversi::serve(engine, None, "genmove black\n".as_bytes(), &mut replies)?;
/// assert_eq!(replies, b"= E6\n\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve(
    engine: Engine,
    dialect: Option<Dialect>,
    input: impl Read + Send + 'static,
    mut output: impl Write + Send,
) -> io::Result<()> {
    Session::new(engine, dialect).run(input, &mut output)
}

/// An engine that answers one line at a time, for a host that does the reading itself.
///
/// ```
/// use reversi::{Engine, Level, Session, Settings, Stop};
///
/// let mut session = Session::new(Engine::new(Level::Easy, Settings::default()), None);
/// let mut reply = Vec::new();
/// session.answer("moves", &Stop::default(), &mut reply)?;
/// assert_eq!(reply, b"ok moves=d3,c4,f5,e6\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Session {
    engine: Engine,
    dialect: Option<Dialect>,
    transcript: Option<Transcript>,
    has_begun: bool,
    /// Ends every search, now and later.
    disconnect: Stop,
    native: native::server::Server,
    gtp: gtp::server::Server,
    nboard: nboard::server::Server,
    cassio: cassio::server::Server,
    edax: edax::Server,
}

impl Session {
    /// With no dialect given, the first command picks it.
    pub fn new(engine: Engine, dialect: Option<Dialect>) -> Self {
        Self {
            engine,
            dialect,
            transcript: None,
            has_begun: false,
            disconnect: Stop::default(),
            native: native::server::Server::default(),
            gtp: gtp::server::Server::default(),
            nboard: nboard::server::Server::default(),
            cassio: cassio::server::Server::default(),
            edax: edax::Server::default(),
        }
    }

    /// Carries out one line, and writes and flushes the reply as it comes. `stop` ends its search.
    /// Says whether the session goes on, which it does not after `quit`.
    pub fn answer(
        &mut self,
        line: &str,
        stop: &Stop,
        output: &mut (dyn Write + Send),
    ) -> io::Result<bool> {
        let line = (line.len() <= MAX_LINE).then(|| cleaned(line));
        let text = line.as_deref().unwrap_or("?");
        let dialect = self.dialect.unwrap_or_else(|| Dialect::detect(text));
        let urgency = dialect.urgency(text);
        if urgency == Urgency::Ignored {
            return Ok(true);
        }
        let request = Request::alone(dialect, line, urgency, stop);
        let mut out = Outbox::new(output, None);
        let goes_on =
            self.execute(&request, &Inbox::default(), &mut out) && urgency != Urgency::Quits;
        if !goes_on {
            self.say_goodbye(&mut out);
        }
        out.close().map(|()| goes_on)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn log_to(&mut self, transcript: Transcript) {
        self.transcript = Some(transcript);
    }

    /// Continues from a console that has been set up with Edax's flags. If the client asks for GTP
    /// in Edax's words, it `has_edaxs_gtp`.
    #[cfg(feature = "cli")]
    pub(crate) fn use_console(&mut self, console: edax::Server, has_edaxs_gtp: bool) {
        if has_edaxs_gtp {
            self.gtp.edax_host = Some(console.host);
        }
        self.edax = console;
    }

    /// Lets NBoard's depth setting pick the level, for a user who chose none.
    #[cfg(feature = "cli")]
    pub(crate) fn let_gui_pick_level(&mut self) {
        self.nboard.depth_picks_level = true;
    }

    /// A session whose client may not raise the threads or memory, and may disconnect at any time.
    #[cfg(feature = "cli")]
    pub(crate) fn for_remote_client(engine: Engine, disconnect: Stop) -> Self {
        Self {
            native: native::server::Server::capped_at(engine.settings()),
            disconnect,
            ..Self::new(engine, Some(Dialect::Native))
        }
    }

    /// Does what [`serve`] says.
    pub(crate) fn run(
        mut self,
        input: impl Read + Send + 'static,
        output: &mut (dyn Write + Send),
    ) -> io::Result<()> {
        let inbox = Inbox::open(
            input,
            self.dialect,
            self.transcript.clone(),
            &self.disconnect,
        )?;
        let mut out = Outbox::new(output, self.transcript.take());
        while let Some(request) = inbox.next()? {
            if !self.execute(&request, &inbox, &mut out) {
                break;
            }
        }
        self.say_goodbye(&mut out);
        out.close()
    }

    /// Answers a request, and returns whether the client is still there.
    fn execute(&mut self, request: &Request, inbox: &Inbox, out: &mut Outbox) -> bool {
        let opening = request.line.as_deref().filter(|_| !self.has_begun);
        if let Some(name) = opening.and_then(foreign_protocol) {
            writeln!(
                out,
                "error unknown this Reversi engine does not speak {name}; it speaks GTP, \
                 NBoard, UGI, Cassio's protocol and its own native protocol"
            );
            out.send();
            return false;
        }
        (self.has_begun, self.dialect) = (true, Some(request.dialect));
        let engine = &mut self.engine;
        self.edax.end_prompt(out);
        match request.dialect {
            Dialect::Native => self.native.answer(engine, request, out),
            Dialect::Gtp => self.gtp.answer(engine, request, out),
            Dialect::Nboard => self.nboard.answer(engine, request, out),
            Dialect::Cassio => self.cassio.answer(engine, request, inbox, out),
            Dialect::Ugi => ugi::server::answer(engine, request, inbox, out),
            Dialect::Edax => self.edax.answer(engine, request, out),
        }
        out.send()
    }

    fn say_goodbye(&mut self, out: &mut Outbox) {
        self.edax.end_prompt(out);
        if self.dialect == Some(Dialect::Cassio) {
            out.say("bye bye.");
        }
        out.send();
    }
}
