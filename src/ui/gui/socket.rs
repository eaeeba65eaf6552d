//! One WebSocket as the input and the output of a session, which runs on a thread of its own.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::time::timeout;

use crate::engine::Engine;
use crate::protocol::Session;
use crate::search::Stop;

/// Twice the protocol's longest line, so that one a little too long gets the protocol's own error.
pub(super) const MAX_MESSAGE: usize = 128 << 10;
/// The messages that may wait in each direction.
const BACKLOG: usize = 64;
/// A peer that keeps the engine waiting this long, with no room left, is dropped.
const STALL_TIME: Duration = Duration::from_secs(5);

pub(super) async fn run_session(
    mut socket: WebSocket,
    engine: Engine,
    permit: OwnedSemaphorePermit,
) {
    let ((commands, input), (output, mut replies)) =
        (mpsc::channel(BACKLOG), mpsc::channel(BACKLOG));
    let disconnect = Stop::default();
    let session = Session::for_remote_client(engine, disconnect.clone());
    let started = std::thread::Builder::new().spawn(move || {
        let mut output = Output(output);
        if let Err(error) = session.run(Input(input, VecDeque::new()), &mut output) {
            log::warn!("a session ended: {error}");
        }
        // Only now has its memory been given back.
        drop(permit);
    });
    let (code, reason) = match started {
        Ok(_) => relay(&mut socket, &commands, &mut replies).await,
        Err(_) => (close_code::ERROR, "cannot start a thread"),
    };
    disconnect.stop();
    drop((commands, replies));
    let reason = reason.into();
    let close = Message::Close(Some(CloseFrame { code, reason }));
    let closing = async {
        // If the peer closed first, sending fails, and it is reading that sends our answer.
        let _ = socket.send(close).await;
        while let Some(Ok(_)) = socket.recv().await {}
    };
    let _ = timeout(STALL_TIME, closing).await;
}

/// Gives the code and the reason with which to close.
async fn relay(
    socket: &mut WebSocket,
    commands: &mpsc::Sender<Vec<u8>>,
    replies: &mut mpsc::Receiver<String>,
) -> (u16, &'static str) {
    loop {
        tokio::select! {
            biased;
            reply = replies.recv() => {
                let Some(reply) = reply else {
                    return (close_code::NORMAL, "");
                };
                for line in reply.lines() {
                    if !matches!(timeout(STALL_TIME, socket.send(line.into())).await, Ok(Ok(()))) {
                        return (close_code::POLICY, "the replies are not being read");
                    }
                }
            }
            message = socket.recv() => match message {
                Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => {
                    let line = [&message.into_data()[..], b"\n"].concat();
                    // After `quit` nothing is read any more, which is no fault.
                    if timeout(STALL_TIME, commands.send(line)).await.is_err() {
                        return (close_code::POLICY, "too many commands are waiting");
                    }
                }
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                Some(Ok(Message::Close(_))) | None => return (close_code::NORMAL, ""),
                Some(Err(_)) => return (close_code::SIZE, "a message is malformed, or over 128 KiB"),
            },
        }
    }
}

/// The messages to come, and what is left of the last.
struct Input(mpsc::Receiver<Vec<u8>>, VecDeque<u8>);

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_empty() {
            self.1 = self.0.blocking_recv().unwrap_or_default().into();
        }
        self.1.read(buffer)
    }
}

/// A session writes whole lines.
struct Output(mpsc::Sender<String>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self
            .0
            .blocking_send(String::from_utf8_lossy(bytes).into_owned());
        sent.map(|()| bytes.len())
            .map_err(|_| ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
