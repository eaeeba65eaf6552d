//! One conversation, from its first command to its last.

use std::io::{self, Read, Write};

use super::dialect::foreign_protocol;
use super::inbox::Inbox;
use super::outbox::Outbox;
use super::{Dialect, Transcript, cassio, gtp, native, nboard, ugi};
use crate::engine::Engine;

/// Answers a GUI or a script until it quits, its input ends or its output closes.
///
/// With no dialect given, the first command picks it. The input is read on a thread of its own,
/// so that a command can end a search through [`Limits::stop`](crate::Limits::stop). To serve a
/// [`Player`](crate::Player) of your own, pass [`Engine::with_player`], `stdin()` and `stdout()`.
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
    let session = Session {
        engine,
        dialect,
        transcript: None,
        gui_picks_level: false,
    };
    session.run(input, &mut output)
}

/// [`serve`], with the options of the command line.
pub(crate) struct Session {
    pub engine: Engine,
    pub dialect: Option<Dialect>,
    pub transcript: Option<Transcript>,
    /// Whether the user chose no level, so that NBoard's depth setting may.
    pub gui_picks_level: bool,
}

impl Session {
    pub fn run(
        mut self,
        input: impl Read + Send + 'static,
        output: &mut (dyn Write + Send),
    ) -> io::Result<()> {
        let inbox = Inbox::open(input, self.dialect, self.transcript.clone())?;
        let mut out = Outbox::new(output, self.transcript);
        let mut gtp = gtp::server::Server::default();
        let mut nboard = nboard::server::Server::new(self.gui_picks_level);
        let (mut cassio, mut is_first) = (cassio::server::Server::default(), true);
        while let Some(request) = inbox.next()? {
            let opening = request.line.as_deref().filter(|_| is_first);
            if let Some(name) = opening.and_then(foreign_protocol) {
                out.say(format_args!(
                    "error unknown this Reversi engine does not speak {name}; it speaks GTP, \
                     NBoard, UGI, Cassio's protocol and its own native protocol"
                ));
                out.send();
                break;
            }
            (is_first, self.dialect) = (false, Some(request.dialect));
            match request.dialect {
                Dialect::Native => native::server::answer(&mut self.engine, &request, &mut out),
                Dialect::Gtp => gtp.answer(&mut self.engine, &request, &mut out),
                Dialect::Nboard => nboard.answer(&mut self.engine, &request, &mut out),
                Dialect::Cassio => cassio.answer(&mut self.engine, &request, &inbox, &mut out),
                Dialect::Ugi => ugi::server::answer(&mut self.engine, &request, &inbox, &mut out),
            }
            if !out.send() {
                break;
            }
        }
        if self.dialect == Some(Dialect::Cassio) {
            cassio::server::Server::take_leave(&mut out);
            out.send();
        }
        out.close()
    }
}
