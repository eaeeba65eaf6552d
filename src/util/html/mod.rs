//! What every HTML page shares: the frame, the style, the board viewer and safe quoting.

use serde::Serialize;

const STYLE: &str = concat!(
    include_str!("../../../web/drawing/board.css"),
    include_str!("page.css")
);
/// The modules that a page's own may import.
const MODULES: [&str; 4] = [
    include_str!("../../../web/drawing/elements.js"),
    include_str!("../../../web/drawing/board.js"),
    include_str!("../../../web/drawing/graph.js"),
    include_str!("viewer.js"),
];

/// Modules as one plain script, which a page can hold. Each import must be on one line.
fn bundle(own: &str) -> String {
    let lines = MODULES.into_iter().chain([own]).flat_map(str::lines);
    let kept = lines.filter(|line| !line.starts_with("import "));
    kept.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"])
        .collect()
}

/// How every page begins, up to its title.
const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
"#;
/// What stands between a page's body and its data.
const BEFORE_DATA: &str = r#"</main>
<script type="application/json" id="data">"#;

/// Whether a file is one of our pages, which can be made again.
pub(crate) fn is_own_page(contents: &[u8]) -> bool {
    contents.starts_with(HEAD.as_bytes()) && String::from_utf8_lossy(contents).contains(BEFORE_DATA)
}

/// Makes text safe to put in an element or in a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    let text = text.replace('>', "&gt;").replace('"', "&quot;");
    text.replace('\'', "&#39;")
}

/// Builds a page that needs no other file. `title` is plain text, and `body` is markup in which
/// users' text has gone through [`escape`]. The module `script` gets `data` from `pageData`.
pub(crate) fn page(title: &str, body: &str, data: &impl Serialize, script: &str) -> String {
    let (title, script) = (escape(title), bundle(script));
    let data = serde_json::to_string(data).expect("a page's data has only strings as keys");
    // In JSON `<` occurs only inside strings, where an escape keeps `</script>` from being seen.
    let data = data.replace('<', "\\u003c");
    format!(
        r#"{HEAD}<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<main>
{body}
{BEFORE_DATA}{data}</script>
<script>
"use strict";
{script}</script>
</body>
</html>
"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_cannot_open_or_close_an_element() {
        let name = "</script><b a='1' c=\"2\">&";
        let html = page(name, &escape(name), &[name], "");
        assert!(!html.contains("<b a"));
        assert!(html.contains("&lt;/script&gt;&lt;b a=&#39;1&#39; c=&quot;2&quot;&gt;&amp;"));
    }
}
