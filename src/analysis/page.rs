//! Analyses as one self-contained page, which its script fills in from their JSON.

use serde_json::Value;

use super::Analysis;
use crate::html::{Page, Text};

/// The page for the analyses of a file with this name.
pub(crate) fn page(file: &str, analyses: &[Analysis]) -> Result<String, serde_json::Error> {
    let title = format!("Analysis of {file}");
    let body = format!("<h1>{}</h1>\n{}", Text(&title), include_str!("page.html"));
    let page = Page {
        title: &title,
        body: &body,
        data: &analyses.iter().map(Analysis::to_json).collect::<Value>(),
        script: include_str!("page.js"),
    };
    page.render()
}
