//! What every HTML page shares: the frame, the style, the board viewer and safe quoting.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};
use serde::Serialize;

/// The views that these pages share with the web board.
pub(crate) static VIEWS: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/views");
static PAGES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/pages");
const STYLE: &str = concat!(
    include_str!("../../../web/views/style.css"),
    include_str!("../../../web/pages/style.css")
);

/// Runs a module of `web/pages`. An import map holds every module as a data URL, so that the page
/// needs no other file.
fn scripts(main: &str) -> String {
    let mut imports = BTreeMap::new();
    for (name, folder) in [("pages", &PAGES), ("views", &VIEWS)] {
        for file in folder
            .files()
            .filter(|it| it.path().extension().is_some_and(|it| it == "js"))
        {
            let source = data_encoding::BASE64.encode(file.contents());
            imports.insert(
                format!("#{name}/{}", file.path().display()),
                format!("data:text/javascript;base64,{source}"),
            );
        }
    }
    let map = serde_json::json!({ "imports": imports });
    format!(
        "<script type=\"importmap\">{map}</script>\n<script type=\"module\">import \"#pages/{main}\";</script>\n"
    )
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
/// users' text has gone through [`escape`]. `module` names a file of `web/pages`, which gets
/// `data` from `pageData`.
pub(crate) fn page(title: &str, body: &str, data: &impl Serialize, module: Option<&str>) -> String {
    let (title, scripts) = (escape(title), module.map(scripts).unwrap_or_default());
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
{scripts}</body>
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
        let html = page(name, &escape(name), &[name], None);
        assert!(!html.contains("<b a"));
        assert!(html.contains("&lt;/script&gt;&lt;b a=&#39;1&#39; c=&quot;2&quot;&gt;&amp;"));
    }
}
