//! `match --watch` from the command line. The page itself is tested in `web/test/watch.test.js`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use crate::Sandbox;
use crate::common::BINARY;

#[test]
fn on_a_terminal_the_page_stays_up_after_the_match_until_ctrl_c() {
    let sandbox = Sandbox::new();
    let line = "match easy random --games 4 --out out";
    let terminal = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(BINARY);
    command.args(line.split(' ').chain(["--watch", "0"]));
    command.cwd(sandbox.path(""));
    let mut runner = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);
    let mut lines = BufReader::new(terminal.master.try_clone_reader().unwrap())
        .lines()
        .map(Result::unwrap);
    let address = lines.find_map(|line| {
        Some(
            line.split_once("http://")?
                .1
                .trim_end_matches('/')
                .to_owned(),
        )
    });
    assert!(lines.any(|line| line.contains("until Ctrl-C")));

    let mut stream = TcpStream::connect(address.unwrap()).unwrap();
    stream
        .write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        .unwrap();
    let mut page = String::new();
    stream.read_to_string(&mut page).unwrap();
    assert!(page.contains("<title>easy against random</title>"));
    // The folder is free for another run meanwhile.
    sandbox.warns(line, "no game was played");

    let mut keys = terminal.master.take_writer().unwrap();
    keys.write_all(b"\x03").unwrap();
    assert_eq!(runner.wait().unwrap().exit_code(), 0);
}

#[test]
fn a_pace_charges_no_clock_and_changes_no_game() {
    let sandbox = Sandbox::new();
    let line = "match easy medium --games 2 --seed 1 --tc 0.3 --concurrency 2 --out";
    sandbox.json(&format!("{line} plain"));
    let started = std::time::Instant::now();
    sandbox.json(&format!("{line} paced --watch 0 --pace 20"));
    let moves = crate::moves(&sandbox.games("paced")[0]).len() as u128 / 2;
    assert!(started.elapsed().as_millis() >= 20 * moves);
    assert_eq!(sandbox.games("paced"), sandbox.games("plain"));
    sandbox.fails("match easy medium --pace 20", 2, "--watch");
}
