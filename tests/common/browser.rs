//! Opens a page in headless Chromium.

use std::fs;
use std::process::Command;

use serde_json::Value;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --window-size=1200,900 --dump-dom";

/// Runs `script` as the body of a function after the page's own script, and gives what it returns.
pub fn evaluate(html: &str, script: &str) -> Value {
    // The answer is hex, so that the dump's own escapes cannot change it.
    let probe = format!(
        r#"<script type="module">
        let answer;
        try {{ answer = {{ value: (() => {{ {script} }})() }}; }} catch (e) {{ answer = {{ error: e.stack }}; }}
        const bytes = [...new TextEncoder().encode(JSON.stringify(answer))];
        document.body.dataset.answer = bytes.map((b) => b.toString(16).padStart(2, "0")).join("");
        </script>"#
    );
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    fs::write(&page, format!("{html}{probe}")).unwrap();

    let mut chromium = Command::new("chromium");
    chromium.args(FLAGS.split_whitespace());
    chromium.arg(format!(
        "--user-data-dir={}",
        folder.path().join("profile").display()
    ));
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&fs::metadata(&page).unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    let output = chromium.arg(&page).output().expect("chromium");

    let dump = String::from_utf8_lossy(&output.stdout);
    let hex = dump
        .split("data-answer=\"")
        .nth(1)
        .and_then(|rest| rest.split('"').next());
    let hex =
        hex.unwrap_or_else(|| panic!("no answer: {}", String::from_utf8_lossy(&output.stderr)));
    let bytes = (0..hex.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
    let answer: Value = serde_json::from_slice(&bytes.collect::<Vec<_>>()).unwrap();
    assert_eq!(answer["error"], Value::Null);
    answer["value"].clone()
}
