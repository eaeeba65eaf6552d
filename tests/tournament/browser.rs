//! Just enough WebDriver to open a page in Chromium, press keys and read the result.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

pub const END: &str = "\u{e010}";
pub const HOME: &str = "\u{e011}";
pub const LEFT: &str = "\u{e012}";
pub const RIGHT: &str = "\u{e014}";

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
    profile: tempfile::TempDir,
}

impl Browser {
    pub fn open(page: &Path) -> Self {
        let driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn();
        let mut browser = Self {
            driver: driver.unwrap(),
            port: 0,
            session: "/session".into(),
            profile: tempfile::tempdir().unwrap(),
        };
        let mut lines = BufReader::new(browser.driver.stdout.as_mut().unwrap()).lines();
        let port = lines.find_map(|line| {
            let line = line.unwrap();
            line.split_once("successfully on port ")?
                .1
                .trim_end_matches('.')
                .parse()
                .ok()
        });
        browser.port = port.expect("the driver names its port");
        let options = json!({"args": browser.flags()});
        let wanted = json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}});
        let session = browser.post("", &wanted);
        browser.session = format!("/session/{}", session["sessionId"].as_str().unwrap());
        browser.post(
            "/url",
            &json!({"url": format!("file://{}", page.display())}),
        );
        browser
    }

    fn flags(&self) -> Vec<String> {
        let flags = "--headless --disable-gpu --disable-quic --no-first-run \
            --disable-background-networking --disable-component-update --disable-sync";
        let mut flags: Vec<_> = flags.split(' ').map(str::to_owned).collect();
        flags.push(format!("--user-data-dir={}", self.profile.path().display()));
        if self.profile.path().metadata().unwrap().uid() == 0 {
            flags.push("--no-sandbox".into());
        }
        flags
    }

    pub fn press(&self, keys: &[&str]) {
        let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let strokes: Vec<_> = keys.iter().flat_map(stroke).collect();
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": strokes});
        self.post("/actions", &json!({"actions": [keyboard]}));
    }

    pub fn eval(&self, expression: &str) -> Value {
        let script = json!({"script": format!("return {expression}"), "args": []});
        self.post("/execute/sync", &script)
    }

    fn post(&self, path: &str, body: &Value) -> Value {
        let reply = self.request("POST", path, &body.to_string()).unwrap();
        assert!(reply["value"].get("error").is_none(), "{reply}");
        reply["value"].clone()
    }

    fn request(&self, method: &str, path: &str, body: &str) -> Option<Value> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).ok()?;
        stream
            .set_read_timeout(Some(Duration::from_secs(120)))
            .ok()?;
        let (session, length) = (&self.session, body.len());
        let head = format!("Host: 127.0.0.1\r\nContent-Length: {length}");
        let request = format!("{method} {session}{path} HTTP/1.1\r\n{head}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).ok()?;
        let mut reader = BufReader::new(stream);
        let lines = reader.by_ref().lines().map_while(Result::ok);
        lines.take_while(|line| !line.is_empty()).for_each(drop);
        serde_json::Deserializer::from_reader(reader)
            .into_iter()
            .next()?
            .ok()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.request("DELETE", "", "");
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
