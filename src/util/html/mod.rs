//! What every HTML page shares: the frame, the style, the board viewer and safe quoting.

use std::fmt::{self, Write as _};
use std::io::{self, BufWriter, Write as _};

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

/// Shows a value as text, in an element or in a quoted attribute.
pub(crate) struct Text<T>(pub T);

impl<T: fmt::Display> fmt::Display for Text<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            c => f.write_char(c),
        })
    }
}

/// One page that needs no other file.
pub(crate) struct Page<'a, D> {
    /// Plain text.
    pub title: &'a str,
    /// Markup, in which users' text has gone through [`Text`].
    pub body: &'a str,
    /// What `script` gets from `pageData`.
    pub data: &'a D,
    /// A module, which runs once the body is there.
    pub script: &'a str,
}

impl<D: Serialize> Page<'_, D> {
    pub fn write(&self, out: impl io::Write) -> io::Result<()> {
        let (title, body, script) = (Text(self.title), self.body, bundle(self.script));
        let mut out = BufWriter::new(out);
        write!(
            out,
            r#"{HEAD}<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<main>
{body}
{BEFORE_DATA}"#
        )?;
        serde_json::to_writer(ScriptEscaper(&mut out), self.data)?;
        write!(
            out,
            r#"</script>
<script>
"use strict";
{script}</script>
</body>
</html>
"#
        )?;
        out.flush()
    }
}

/// In JSON `<` occurs only inside strings, where an escape keeps `</script>` from being seen.
struct ScriptEscaper<W>(W);

impl<W: io::Write> io::Write for ScriptEscaper<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match bytes.iter().position(|&byte| byte == b'<') {
            Some(0) => self.0.write_all(b"\\u003c").map(|()| 1),
            plain => self.0.write(&bytes[..plain.unwrap_or(bytes.len())]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_cannot_open_or_close_an_element() {
        let name = "</script><b a='1' c=\"2\">&";
        let page = Page {
            title: name,
            body: &Text(name).to_string(),
            data: &[name],
            script: "",
        };
        let mut html = Vec::new();
        page.write(&mut html).unwrap();
        let html = String::from_utf8(html).unwrap();
        assert!(!html.contains("<b a"));
        assert!(html.contains("&lt;/script&gt;&lt;b a=&#39;1&#39; c=&quot;2&quot;&gt;&amp;"));
    }
}
