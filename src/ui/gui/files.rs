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
    "board/analyse/book.js",
    "board/analyse/exchange.js",
    "board/analyse/game-list.js",
    "board/analyse/links.js",
    "board/analyse/move-list.js",
    "board/analyse/page.js",
    "board/analyse/review.js",
    "board/analyse/scores.js",
    "board/analyse/tree.js",
    "board/app.css",
    "board/common/dom.js",
    "board/common/files.js",
    "board/common/keys.js",
    "board/common/library.js",
    "board/common/notices.js",
    "board/common/opponents.js",
    "board/common/ratings.js",
    "board/common/router.js",
    "board/common/rules.js",
    "board/common/stage.js",
    "board/common/store.js",
    "board/common/thinker.js",
    "board/icon.svg",
    "board/learn.js",
    "board/main.js",
    "board/play/game.js",
    "board/play/page.js",
    "board/play/records.js",
    "board/play/view.js",
    "board/setup.js",
    "drawing/board.css",
    "drawing/board.js",
    "drawing/elements.js",
    "drawing/graph.js",
    "package/commands.js",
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
