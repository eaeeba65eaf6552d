//! The web board's server: its files, and a session of the native protocol on each WebSocket.
//! The live page of a match is served in the same way.

mod files;
mod guard;
mod socket;
mod watch;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::sync::Semaphore;

pub(crate) use self::guard::Guard;
pub(crate) use self::watch::serve_match;
use crate::engine::Engine;

pub(crate) struct Host {
    /// A permit for each session that may be open.
    pub sessions: Arc<Semaphore>,
    /// Makes a session's engine, whose threads and table are also the most that it may set.
    pub engine: Box<dyn Fn() -> Engine + Send + Sync>,
}

/// Returns only on an error.
pub(crate) fn serve(listener: TcpListener, guard: Guard, host: Host) -> io::Result<()> {
    let routes = Router::new()
        .route("/engine", get(open_session))
        .fallback(get(files::respond));
    serve_guarded(listener, guard, routes.with_state(Arc::new(host)))
}

fn serve_guarded(listener: TcpListener, guard: Guard, routes: Router) -> io::Result<()> {
    let routes = routes.layer(middleware::from_fn_with_state(
        Arc::new(guard),
        check_request,
    ));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        // Replies are short, and each is waited for.
        let listener =
            axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, routes).await
    })
}

async fn check_request(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    match guard.check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(cause) => (StatusCode::FORBIDDEN, cause).into_response(),
    }
}

async fn open_session(State(host): State<Arc<Host>>, upgrade: WebSocketUpgrade) -> Response {
    let Ok(permit) = Arc::clone(&host.sessions).try_acquire_owned() else {
        return (
            StatusCode::SERVICE_UNAVAILABLE,
            "Too many sessions are open; --sessions allows more.\n",
        )
            .into_response();
    };
    let upgrade = upgrade
        .max_message_size(socket::MAX_MESSAGE)
        .max_frame_size(socket::MAX_MESSAGE);
    upgrade.on_upgrade(move |socket| socket::run_session(socket, (host.engine)(), permit))
}
