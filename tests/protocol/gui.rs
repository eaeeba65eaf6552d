//! `reversi gui` as a server. The board itself is tested in a browser, by `web/test`.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use tungstenite::{Message, WebSocket};

use crate::common::run;
use crate::peer::{Peer, field};

struct Gui {
    _process: Peer,
    address: String,
}

impl Gui {
    fn start(flags: &[&str]) -> Self {
        let mut process = Peer::start(&[&["gui", "--no-open", "--port", "0"], flags].concat());
        let url = process.line().unwrap();
        let port = url
            .strip_prefix("http://127.0.0.1:")
            .unwrap()
            .trim_end_matches('/');
        let address = format!("127.0.0.1:{port}");
        Self {
            _process: process,
            address,
        }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(60)))
            .unwrap();
        stream
    }

    fn status(&self, path: &str, headers: &str) -> u16 {
        let (mut stream, mut start) = (self.connect(), [0; 12]);
        let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==";
        write!(
            stream,
            "GET {path} HTTP/1.1\r\n{headers}\r\n{upgrade}\r\n\r\n"
        )
        .unwrap();
        stream.read_exact(&mut start).unwrap();
        str::from_utf8(&start[9..]).unwrap().parse().unwrap()
    }

    fn session(&self) -> Option<WebSocket<TcpStream>> {
        let opened = tungstenite::client(format!("ws://{}/engine", self.address), self.connect());
        opened.ok().map(|(socket, _)| socket)
    }
}

fn ask(socket: &mut WebSocket<TcpStream>, line: &str) -> String {
    socket.send(line.into()).unwrap();
    socket.read().unwrap().to_string()
}

#[test]
fn other_hosts_and_origins_are_refused_unless_a_flag_names_them() {
    let gui = Gui::start(&[
        "--allow-origin",
        "http://Friend.test:5173/",
        "--allow-host",
        "proxy.test",
    ]);
    let own = &gui.address;
    for (headers, allowed) in [
        (format!("Host: {own}"), true),
        (format!("Host: {own}\r\nOrigin: http://{own}"), true),
        (
            format!("Host: {own}\r\nOrigin: http://friend.test:5173"),
            true,
        ),
        (
            "Host: proxy.test\r\nOrigin: https://proxy.test".into(),
            true,
        ),
        (format!("Host: {own}\r\nOrigin: http://friend.test"), false),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:1"), false),
        (format!("Host: {own}\r\nOrigin: null"), false),
        (
            "Host: localhost.other.test\r\nOrigin: http://localhost.other.test".into(),
            false,
        ),
    ] {
        let statuses = ["/", "/engine"].map(|path| gui.status(path, &headers));
        assert_eq!(
            statuses,
            if allowed { [200, 101] } else { [403; 2] },
            "{headers}"
        );
    }
    for path in ["/../Cargo.toml", "/board/../../Cargo.toml", "/package.json"] {
        assert_eq!(gui.status(path, "Host: localhost"), 404);
    }
}

#[test]
fn each_socket_has_a_game_of_its_own_within_the_servers_limits() {
    let gui = Gui::start(&["--hash", "8", "--threads", "1"]);
    let [mut first, mut second] = [(); 2].map(|()| gui.session().unwrap());
    assert_eq!(ask(&mut first, "play f5"), "ok");
    assert_eq!(field(&ask(&mut second, "board"), "history"), "");
    for line in ["set hash 9", "set threads 2", &"x".repeat(70_000)] {
        assert!(ask(&mut first, line).starts_with("error limit "));
    }
    assert_eq!(ask(&mut first, "set hash 8"), "ok");
    let _ = first.send("x".repeat(200_000).into());
    assert!(matches!(first.read(), Ok(Message::Close(_)) | Err(_)));
    assert_eq!(ask(&mut second, "quit"), "ok");
}

#[test]
fn a_socket_that_closes_ends_its_searches_and_frees_its_place() {
    let gui = Gui::start(&["--sessions", "1", "--threads", "1"]);
    let mut only = gui.session().unwrap();
    ["solve", "perft 20"]
        .into_iter()
        .for_each(|line| only.send(line.into()).unwrap());
    assert_eq!(gui.status("/engine", "Host: localhost"), 503);
    drop(only);
    let started = Instant::now();
    while gui.session().is_none() {
        assert!(started.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_close_is_answered() {
    let gui = Gui::start(&[]);
    let mut socket = gui.session().unwrap();
    socket.close(None).unwrap();
    assert!(matches!(socket.read(), Ok(Message::Close(_))));
}

#[test]
fn a_second_gui_points_to_the_first_and_another_program_on_the_port_is_an_error() {
    let start = |address: &str| {
        run(
            &["gui", "--no-open", "--port", &address["127.0.0.1:".len()..]],
            "",
        )
    };
    let gui = Gui::start(&[]);
    let second = start(&gui.address);
    assert!(second.stderr.contains("already running"), "{second:?}");
    assert_eq!(second.success(), format!("http://{}/\n", gui.address));
    let port = &gui.address["127.0.0.1:".len()..];
    for flag in ["--no-book", "--allow-origin=http://localhost:1"] {
        let refused = run(&["gui", "--no-open", "--port", port, flag], "");
        assert!(
            refused.code == Some(1) && refused.stderr.contains("Stop it"),
            "{refused:?}"
        );
    }

    let other = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let refused = start(&other.local_addr().unwrap().to_string());
    assert_eq!((refused.code, &*refused.stdout), (Some(1), ""));
    assert!(
        refused.stderr.contains("another program") && refused.stderr.contains("--port"),
        "{refused:?}"
    );
}
