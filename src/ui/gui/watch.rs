//! Serves the live page of a match.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;

use super::{Guard, serve_guarded};
use crate::tournament::LiveMatch;

/// The page holds its own script and style, and asks only this server for data.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
                      img-src data:; connect-src 'self'; frame-ancestors 'none'";

/// Returns only on an error.
pub(crate) fn serve_match(listener: TcpListener, live: Arc<LiveMatch>) -> io::Result<()> {
    let routes = Router::new()
        .route("/", get(page))
        .route("/state/{known}", get(state));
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

async fn state(State(live): State<Arc<LiveMatch>>, Path(known): Path<usize>) -> impl IntoResponse {
    let headers = [
        (header::CONTENT_TYPE, "application/json"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, live.to_json(known).to_string())
}
