//! Edax's console.

use std::io::{BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use reversi::{Engine, Game, Level, Limits, Move, Settings};

use crate::common::sandbox::{Sandbox, finish};
use crate::common::{BINARY, END, PASS, run};
use crate::peer::script;

/// A client that waits for each prompt, as the real ones do.
struct Console {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Console {
    fn start(sandbox: &Sandbox, program: impl AsRef<Path>, flags: &str) -> Self {
        let mut command = sandbox.command(program, flags);
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self { child, output }
    }

    /// Reads up to the next prompt, or to the end of the output.
    fn read(&mut self) -> String {
        let mut text = String::new();
        for byte in self.output.by_ref().bytes() {
            match byte.unwrap() {
                b'>' if text.is_empty() || text.ends_with('\n') => break,
                byte => text.push(byte.into()),
            }
        }
        text
    }

    fn ask(&mut self, line: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
        self.read()
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Hides what differs between engines: moves, numbers, the length of a line of play, and the discs.
fn masked(line: &str) -> String {
    if line.len() == 72 && line.get(45..46) == Some("|") {
        return format!("(row) {}", masked(&line[19..43])).trim_end().into();
    }
    let mask = |word: &str| match word.parse::<Move>() {
        Ok(_) => "MOVE".to_owned(),
        _ if word.contains(|c: char| c.is_ascii_digit()) => "N".to_owned(),
        _ => word.to_owned(),
    };
    let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut words: Vec<_> = line
        .replace("( ", "(")
        .split_whitespace()
        .map(mask)
        .collect();
    words.dedup();
    words.join(" ")
}

/// The script's commands, each followed by the masked lines of its reply. The usual diagram is
/// shortened to one line.
fn layout(program: &str, flags: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("problems.obf", format!("{END}; A1:+2;\n{END}; A1:+4;\n"));
    let mut console = Console::start(&sandbox, program, flags);
    let mask_all = |text: String| -> String { text.lines().map(|it| masked(it) + "\n").collect() };
    // Edax says here that it is making a new book.
    let first = console.read();
    let mut text = mask_all(first.rsplit("...done>\n").next().unwrap().to_owned());
    for line in include_str!("edax/script.txt").lines().chain(["quit"]) {
        text += &format!(">{line}\n{}", mask_all(console.ask(line)));
    }
    let edge = |side| format!("A B C D E F G H {side} A B C D E F G H\n");
    for turn in ["Black's turn (*)", "White's turn (O)"] {
        let discs = "(row) N discs N moves\n";
        let middle = format!("(row)\n(row) ply N empties)\n(row) {turn}\n(row)\n");
        let rows = format!("(row) N\n{discs}{middle}{discs}(row) N\n");
        let diagram = format!("{}{rows}{}", edge("BLACK"), edge("WHITE"));
        text = text.replace(&diagram, &format!("(diagram, {turn})\n"));
    }
    text
}

/// The expected layouts are those of Edax 4.6. To check them, set `EDAX` to a script that runs it.
#[test]
fn the_replies_have_the_lines_of_edaxs() {
    let program = std::env::var("EDAX").unwrap_or(BINARY.into());
    for (flags, expected) in [
        ("-n 1", include_str!("edax/layout.txt")),
        ("-q", include_str!("edax/layout-quiet.txt")),
    ] {
        let found = layout(&program, flags);
        assert!(found == expected, "with {flags}:\n{found}");
    }
}

#[test]
fn the_diagram_keeps_edaxs_columns() {
    let lines = script(&["-edax"], "f5\n");
    let last = &lines[lines.len() - 12..lines.len() - 2];
    assert_eq!(
        last[2..8],
        [
            "2 - - - - - - - - 2    4 discs   3 moves   2 |  |  |  |  |  |  |  |  | 2",
            "3 - - - - - - - - 3                        3 |  |  |  |  |  |  |  |  | 3",
            "4 - - - O * . - - 4  ply  2 (59 empties)   4 |  |  |  |()|##|  |  |  | 4",
            "5 - - - * * * - - 5    White's turn (O)    5 |  |  |  |##|()| 1|  |  | 5",
            "6 - - - . - . - - 6                        6 |  |  |  |  |  |  |  |  | 6",
            "7 - - - - - - - - 7    1 discs   3 moves   7 |  |  |  |  |  |  |  |  | 7",
        ]
    );
    assert_eq!(
        last[9],
        "  A B C D E F G H            WHITE            A  B  C  D  E  F  G  H"
    );
}

#[test]
fn a_client_plays_whole_games_with_passes_by_both_sides() {
    let sandbox = Sandbox::new();
    let name = format!("lEdax-x64{}", std::env::consts::EXE_SUFFIX);
    if std::fs::hard_link(BINARY, sandbox.path(&name)).is_err() {
        std::fs::copy(BINARY, sandbox.path(&name)).unwrap();
    }
    let mut native = sandbox.command(sandbox.path(&name), "--protocol native");
    assert_eq!(finish(native.spawn().unwrap()).success(), "");
    let mut console = Console::start(&sandbox, sandbox.path(&name), "--level 1");
    console.read();
    console.ask("verbose 0");
    let mut passes = [0, 0];
    for round in 0..40 {
        console.ask("init");
        // The client is by turns far weaker and far stronger, so that each side has to pass.
        let mut client = Engine::new(
            [Level::Easy, Level::Trained(4)][round / 2 % 2],
            Settings::default(),
        );
        let mut game = Game::new();
        while !game.position().is_over() {
            let is_ours = (game.plies().len() + round) % 2;

            let mv = if is_ours == 1 {
                let mv = client.choose(&Limits::default()).unwrap().mv;
                assert!(console.ask(&mv.to_string()).starts_with("\n\nYou play "));
                mv
            } else {
                let reply = console.ask("go");
                let name = reply.strip_prefix("\n\nEdax plays ").unwrap().trim_end();
                assert_eq!(name == "PS", game.position().must_pass());
                name.parse().unwrap()
            };
            passes[is_ours] += u32::from(mv == Move::Pass);
            game.position().play(mv).unwrap();
            game.play(mv).unwrap();
            client.game_mut().play(mv).unwrap();
        }
        assert_eq!(console.ask("go"), "\n\n*** Game Over ***\n");
    }
    assert!(passes[0] > 0 && passes[1] > 0, "{passes:?}");
}

#[test]
fn each_level_solves_from_as_many_empty_squares_as_edaxs() {
    let mut game = Game::new();
    while game.position().empty_squares().len() > 2 {
        let square = game.position().legal_moves().iter().next();
        game.play(square.map_or(Move::Pass, Move::from)).unwrap();
    }
    for (level, empties) in [(1, 2), (5, 10), (10, 20), (11, 21), (18, 21)] {
        let mut plies = game.plies().iter().filter(|ply| ply.mv != Move::Pass);
        let ply = plies.find(|ply| ply.before.empty_squares().len() == empties);
        let position = ply.map_or(game.position(), |ply| ply.before);
        let lines = script(&["-q"], format!("l {level}\nsetboard {position}\nhint\n"));
        let depth = lines[3].split_whitespace().next();
        assert_eq!(depth, Some(&*empties.to_string()), "{lines:?}");
    }
}

#[test]
fn a_hint_lists_the_books_moves_in_three_words_each() {
    let lines = script(&["-q"], "hint 2\nbook off\nl 2\nhint\n");
    for row in &lines[1..3] {
        let words: Vec<_> = row.split_whitespace().collect();
        assert_eq!((words[0], words.len()), ("book", 3), "{lines:?}");
    }
    assert!(lines[6].starts_with("    2   "), "{lines:?}");
}

#[test]
fn bad_input_gets_a_warning_and_a_new_prompt_and_changes_nothing() {
    let long = "x".repeat(100_000);
    for (line, warning) in [
        ("a1", "Unknown command/Illegal move: \"a1 \""),
        ("play f5 d6 a1", "a1"),
        ("setboard XXOO X", "the board ends after"),
        ("level strong", "is not a level"),
        ("move-time soon", "a time in seconds"),
        ("book-file nowhere.dat", "nowhere.dat"),
        ("solve nowhere.obf", "nowhere.obf"),
        ("load nowhere.txt", "nowhere.txt"),
        ("auto-swap on", "does not support Edax's option auto-swap"),
        (&long, "too long"),
    ] {
        let outcome = run(&["-q"], format!("{line}\ngo\n"));
        let stderr = &outcome.stderr;
        assert!(
            stderr.starts_with("\nWARNING: ") && stderr.contains(warning),
            "{stderr}"
        );
        assert_eq!(outcome.success(), ">\n>\n\nEdax plays F5\n>\n");
    }
    let lines = script(&["-q"], "book deviate 2 4\nbase convert a.txt b.ggf\n");
    assert!(lines[1].contains("`reversi book build`") && lines[3].contains("`reversi convert`"));
}

#[test]
fn stop_and_the_time_settings_end_a_search_that_would_take_for_ever() {
    let start = format!("play {}\n", &PASS[..6]);
    for (flags, commands) in [
        (&["-q", "-l", "60"][..], "mode 2\nstop\n"),
        (&["-q", "-l", "60", "-move-time", "0.05"], "go\n"),
        (&["-q", "-game-time", "1", "-l", "60"], "mode 2\n"),
    ] {
        let lines = script(flags, format!("{start}{commands}"));
        assert_eq!(lines.last().unwrap(), ">");
    }
    let flags = ["-gtp", "-l", "60", "-move-time", "0.05"];
    assert!(script(&flags, "genmove b\n")[0].starts_with("= "));
}

#[test]
fn only_edaxs_name_or_flags_choose_the_console() {
    for flags in [
        &["--protocol", "edax"][..],
        &[
            "--protocol=edax",
            "--seed",
            "1",
            "--ponder",
            "--cpu",
            "scalar",
        ],
        &["-l", "5"],
        &["-h", "20"],
        &[
            "--level",
            "5",
            "-q",
            "--eval-file",
            "none.dat",
            "--ponder",
            "off",
        ],
    ] {
        assert_eq!(script(flags, "").last().unwrap(), ">", "{flags:?}");
    }
    let ours = ["--level", "5", "--ponder", "--cpu", "scalar"];
    assert_eq!(script(&ours, "moves\n"), ["ok moves=d3,c4,f5,e6"]);
    assert!(script(&["-h"], "").join("\n").contains("Usage:"));
    for flags in [
        &["--depth", "5"][..],
        &["--protocol", "gtp", "--depth", "5"],
        &["--protocol", "native", "--name", "x"],
    ] {
        let outcome = run(flags, "");
        assert_eq!((outcome.code, &*outcome.stdout), (Some(2), ""), "{flags:?}");
    }
    assert!(
        run(&["-q", "-v"], "")
            .stderr
            .starts_with("reversi version ")
    );

    let flags = ["-gtp", "-n", "1", "-l", "3", "-book-usage", "off"];
    assert_eq!(script(&flags, "reversi-level\n")[0], "= 3");
    assert_eq!(script(&["-cassio", "-n-tasks", "2"], "\n")[0], "ready.");
    assert_eq!(script(&["-nboard", "-q"], "ping 1\n"), ["pong 1"]);
    assert_eq!(
        script(&["-q"], "protocol_version\nname\n"),
        [">", "= 2", "", "= reversi", ""]
    );
}

#[test]
fn options_come_from_edax_ini_and_a_missing_book_is_an_empty_one() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "edax.ini",
        "\u{feff}# Mine\r\nset level = 2\rverbose 0 # quiet\r\n",
    );
    let mut console = Console::start(&sandbox, BINARY, "-book-file data/book.dat");
    assert_eq!(console.read(), "");
    assert!(console.ask("hint").starts_with("\n    2   "));
    sandbox.write(
        "edax.ini",
        "level 2\nbook depth 40\no more.ini\no none.ini\n",
    );
    sandbox.write("more.ini", "level 3\nbook-usage off\no edax.ini\n");
    for warning in [
        "edax.ini:2: \"book\"",
        "edax.ini includes itself",
        "none.ini",
    ] {
        sandbox.warns("-q", warning);
    }
    let mut console = Console::start(&sandbox, BINARY, "-q");
    console.read();
    assert!(console.ask("hint").starts_with("\n    3   "));
}

#[test]
fn solve_prints_edaxs_table_and_checks_the_files_scores() {
    let sandbox = Sandbox::new();
    sandbox.write("two.obf", format!("{END}; A1:+2;\n{END}; A1:+2; A7:+6;\n"));
    let child = sandbox.command(BINARY, "-solve two.obf").spawn().unwrap();
    let output = finish(child).success();
    let lines: Vec<_> = output.lines().collect();
    assert!(
        lines[2].starts_with("  1|   14   +02 ") && lines[2].len() == 77,
        "{output}"
    );
    assert!(lines[3].ends_with("Erroneous move: A7 expected, with score +6, error = +4"));
    assert!(lines[6].starts_with("2 positions; 1 erroneous move; 0 erroneous score;"));
    sandbox.fails("-solve none.obf", 1, "none.obf");
}
