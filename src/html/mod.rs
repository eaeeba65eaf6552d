//! What every HTML page shares: the frame, the style, the board viewer and safe quoting.

use std::fmt::{self, Write};

use serde::Serialize;

const STYLE: &str = include_str!("page.css");
/// Defines `boardViewer`; its first comment says how to call it.
const VIEWER: &str = include_str!("viewer.js");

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
    /// What `script` finds in the constant `data`.
    pub data: &'a D,
    /// Runs once the body, `data` and `boardViewer` are there.
    pub script: &'a str,
}

impl<D: Serialize> Page<'_, D> {
    pub fn render(&self) -> Result<String, serde_json::Error> {
        // In JSON `<` occurs only inside strings, where the escape keeps `</script>` from being seen.
        let data = serde_json::to_string(self.data)?.replace('<', "\\u003c");
        let (title, body, script) = (Text(self.title), self.body, self.script);
        Ok(format!(
            r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<main>
{body}
</main>
<script type="application/json" id="data">{data}</script>
<script>
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
{VIEWER}
{script}</script>
</body>
</html>
"#
        ))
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
        let html = page.render().unwrap();
        assert!(!html.contains("<b a"));
        assert!(html.contains("&lt;/script&gt;&lt;b a=&#39;1&#39; c=&quot;2&quot;&gt;&amp;"));
    }
}
