//! Serves the live page of a match.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;

use super::{Guard, serve_guarded};
use crate::tournament::{LiveMatch, Viewer};

/// The page holds its own script and style, and asks only this server for data.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; \
                      img-src data:; connect-src 'self'; frame-ancestors 'none'";

/// A page sends nothing but control frames.
const MAX_MESSAGE: usize = 1024;

/// Returns only on an error.
pub(crate) fn serve_match(listener: TcpListener, live: Arc<LiveMatch>) -> io::Result<()> {
    let routes = Router::new()
        .route("/", get(page))
        .route("/updates", get(open_updates));
    serve_guarded(listener, Guard::default(), routes.with_state(live))
}

async fn page(State(live): State<Arc<LiveMatch>>) -> impl IntoResponse {
    let headers = [
        (header::CONTENT_TYPE, "text/html; charset=utf-8"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, live.page())
}

async fn open_updates(
    State(live): State<Arc<LiveMatch>>,
    upgrade: WebSocketUpgrade,
) -> impl IntoResponse {
    let upgrade = upgrade
        .max_message_size(MAX_MESSAGE)
        .max_frame_size(MAX_MESSAGE);
    let viewer = Viewer::new(live);
    upgrade.on_upgrade(|socket| send_updates(socket, viewer))
}

async fn send_updates(mut socket: WebSocket, mut viewer: Viewer) {
    while !viewer.has_last_update {
        if socket
            .send(viewer.next_update().await.into())
            .await
            .is_err()
        {
            return;
        }
    }
    // The answer to a ping shows that the browser has everything before it.
    if socket.send(Message::Ping(Default::default())).await.is_ok() {
        socket.recv().await;
    }
    drop(viewer);
    // The page looks for another match only once this socket has closed.
    while let Some(Ok(_)) = socket.recv().await {}
}
