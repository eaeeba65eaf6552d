//! The board's files, which are inside the binary. No request reaches the disk.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

macro_rules! files {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_str!(concat!("../../../web/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = &files![
    "index.html",
    "board/analyse.js",
    "board/app.css",
    "board/book.js",
    "board/dom.js",
    "board/exchange.js",
    "board/icon.svg",
    "board/keys.js",
    "board/learn.js",
    "board/main.js",
    "board/play.js",
    "board/records.js",
    "board/review.js",
    "board/rules.js",
    "board/setup.js",
    "board/stage.js",
    "board/store.js",
    "board/thinker.js",
    "board/tree.js",
    "drawing/board.css",
    "drawing/board.js",
    "drawing/elements.js",
    "drawing/graph.js",
    "package/index.js",
];

/// Replaces the static site's back end, which runs WebAssembly, with the WebSocket one.
const BACK_END: (&str, &str) = (
    "board/back-end.js",
    include_str!("../../../web/board/back-end-gui.js"),
);

const POLICY: &str = "default-src 'self'; frame-ancestors 'none'";

pub(super) async fn respond(uri: Uri) -> Response {
    let wanted = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        path => path,
    };
    let Some(&(path, text)) = FILES
        .iter()
        .chain([&BACK_END])
        .find(|(path, _)| *path == wanted)
    else {
        return (StatusCode::NOT_FOUND, "There is no such page.\n").into_response();
    };
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, text).into_response()
}
