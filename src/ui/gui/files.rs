//! The board's files, which are inside the binary. No request reaches the disk.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use crate::util::html::VIEWS;

static BOARD: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/board");
static PACKAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/package");
const PAGE: &str = include_str!("../../../web/index.html");

/// The hash is that of the page's import map, which is its only inline script.
const POLICY: &str = "default-src 'self'; script-src 'self' 'sha256-iV5FhvgyIODd1uNUU8GroNViY4VkVZicvdjEXg7zNDE='; frame-ancestors 'none'";

fn contents(path: &str) -> Option<&'static [u8]> {
    let (folder, name) = match path.split_once('/') {
        None => return (path == "index.html").then_some(PAGE.as_bytes()),
        // The static site's back end runs WebAssembly, and this one opens a WebSocket.
        Some(("board", "back-end.js")) => (&BOARD, "back-end-gui.js"),
        Some(("board", name)) => (&BOARD, name),
        Some(("package", name)) => (&PACKAGE, name),
        Some(("views", name)) => (&VIEWS, name),
        Some(_) => return None,
    };
    Some(folder.get_file(name)?.contents())
}

pub(super) async fn respond(uri: Uri) -> Response {
    let path = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        path => path,
    };
    let Some(contents) = contents(path) else {
        return (StatusCode::NOT_FOUND, "There is no such page.\n").into_response();
    };
    let kind = mime_guess::from_path(path)
        .first_raw()
        .unwrap_or("text/plain");
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, contents).into_response()
}
