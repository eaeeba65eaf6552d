//! The TOML file of players.

use crate::{HERE, Sandbox, mock};

#[test]
fn a_file_of_version_1_gives_names_options_and_time_controls() {
    let sandbox = Sandbox::new();
    let sample = std::fs::read_to_string(format!("{HERE}/samples/players-1.toml")).unwrap();
    sandbox.write(
        "club/players.toml",
        format!("\u{feff}{}", sample.replace('\n', "\r\n")),
    );
    sandbox.write("club/work/.keep", "");
    let flags = "--players club/players.toml --games 1 --movetime 9000 --concurrency 1";
    let summary = sandbox.json(&format!("match {flags}"));
    let names = [0, 1, 2].map(|player| &summary["players"][player]["name"]);
    assert_eq!(names, ["outside", "shallow", "easy"]);
    let log = sandbox.read("club/work/log.txt");
    for line in ["level hard", "set threads 1", "go depth 2 btime 30000"] {
        assert!(log.contains(line), "{line}: {log}");
    }
    assert!(!log.contains("movetime"));
    let chosen = sandbox.json(&format!("match shallow random {flags}"));
    assert_eq!(chosen["players"].as_array().unwrap().len(), 2);
}

#[test]
fn an_engine_runs_in_the_folder_of_its_file() {
    let sandbox = Sandbox::new();
    let file = format!(
        "[[player]]\nplayer = {}\nsetup = 'write here'",
        mock("none")
    );
    sandbox.write("club/players.toml", file);
    sandbox.json("match random --players club/players.toml --games 1");
    assert_eq!(sandbox.read("club/here"), "written\n");
}

#[test]
fn a_bad_file_is_refused_with_the_line_and_the_cause() {
    let sandbox = Sandbox::new();
    for (rest, message) in [
        (
            "player = 'easy'\ndepht = 3",
            "line 3: \"depht\" is not an option",
        ),
        (
            "player = 'easy'\n\ndepth = 99",
            "line 4: depth: \"99\" is not",
        ),
        ("player = 'easy'\nname = \"a\\u001b\"", "line 3: name"),
        ("player = 'easy'\ntc = 1\nmovetime = 5", "not both"),
        ("player = 'easy'\ndir = '.'", "only an external engine"),
        (
            "player = '3'\nweights = 'absent.bin'",
            "line 3: weights: absent.bin",
        ),
        ("player = 'uci:x'", "line 2"),
        ("name = 'x'", "needs one `player`"),
        ("player = easy", "line 2"),
    ] {
        sandbox.write("p.toml", format!("[[player]]\n{rest}\n"));
        sandbox.fails("match easy --players p.toml", 1, message);
    }
    for (contents, message) in [
        (b"version = 2\n[engines]".to_vec(), "version 2"),
        (vec![], "no [[player]]"),
        (vec![0xc3; 9], "not UTF-8 text"),
        (vec![b' '; 2 << 20], "larger than 1 MiB"),
    ] {
        sandbox.write("p.toml", contents);
        sandbox.fails("match easy --players p.toml", 1, message);
    }
}
