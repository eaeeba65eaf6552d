//! What Edax's clients count on, since they never read standard error.

use crate::common::sandbox::Sandbox;
use crate::common::{END, run};
use crate::peer::script;

/// A quiet console's output, without its prompts and blank lines.
fn replies(commands: &str) -> Vec<String> {
    let output = run(&["-q", "-l", "8"], commands).success();
    let lines = output.lines().filter(|line| !matches!(*line, "" | ">"));
    lines.map(|line| line.trim().to_owned()).collect()
}

#[test]
fn the_work_before_quit_or_exit_is_finished() {
    let sandbox = Sandbox::new();
    sandbox.write("end.obf", format!("{END}; A1:+2;\n").repeat(3));
    let file = sandbox.path("end.obf");
    for word in ["quit", "exit"] {
        // The first search outlasts the moment that other dialects grant after `quit`.
        let slow = "book off\nlevel 60\nmove-time 1.5\nhint 1\nmove-time 600";
        let commands = format!(
            "{slow}\nsetboard {END}\nhint 1\nverbose 1\nsolve {}\n{word}\n",
            file.display()
        );
        let lines = replies(&commands);
        assert!(lines[1].starts_with("14   +02"), "{lines:?}");
        assert_eq!(
            lines
                .iter()
                .filter(|it| it.contains("|   14   +02"))
                .count(),
            3
        );
    }
    let stopped = replies(&format!(
        "level 60\nbook off\nhint\nsolve {}\nstop\n",
        file.display()
    ));
    assert!(
        stopped.last().unwrap().contains("totals are incomplete"),
        "{stopped:?}"
    );
}

#[test]
fn setboard_ignores_what_follows_the_side() {
    let board = &END[..64];
    for text in [
        format!("{END};"),
        format!("{END}; A1:+2; B1:-26;"),
        format!("{board}X O"),
        board.into(),
    ] {
        assert_eq!(
            replies(&format!("setboard {text}\ngo\n")),
            ["Edax plays A1"],
            "{text}"
        );
    }
}

#[test]
fn a_bad_value_is_clamped_or_skipped() {
    for (flag, value, warning) in [
        ("-n", "0", "set to 1"),
        ("-h", "8", "set to 10"),
        ("-l", "61", "set to 60"),
        ("-l", "-3", "set to 0"),
        ("-width", "300", "set to 250"),
        ("-l", "many", "is ignored"),
        ("-search-log-file", "log", "does not support"),
    ] {
        let outcome = run(&["-q", flag, value], "go\n");
        assert!(outcome.stderr.contains(warning), "{outcome:?}");
        assert!(outcome.success().contains("Edax plays F5"));
    }
    assert!(
        run(&["-gtp", "-l", "61"], "reversi-level\n")
            .success()
            .starts_with("= 60\n")
    );
    assert_eq!(replies("hint 0\nhint many\n").len(), 2);
}

#[test]
fn solve_skips_a_bad_line() {
    let sandbox = Sandbox::new();
    sandbox.write("some.obf", format!("{END};\n{};\n{END};\n", &END[9..]));
    let outcome = sandbox.run("-solve some.obf");
    assert!(outcome.stderr.contains("some.obf, line 2"), "{outcome:?}");
    assert_eq!(outcome.success().matches("|   14   +02").count(), 2);
}

#[test]
fn edaxs_gtp_loads_a_game_and_draws_its_own_diagram() {
    let sandbox = Sandbox::new();
    sandbox.write("a game.sgf", "(;GM[2];B[f5];W[d6];B[c3])");
    let load = format!("loadsgf {}", sandbox.path("a game.sgf").display());
    let lines = script(
        &["-gtp"],
        format!("{load} 3\nundo\nshowboard\n{load}\nplay w d3\nloadsgf none\n"),
    );
    assert_eq!(
        lines[4..14],
        [
            "=   A B C D E F G H",
            "1 - - - - - - - - 1",
            "2 - - - - - - - - 2 O to move",
            "3 - - - - - - - - 3",
            "4 - - - O * . - - 4 O: discs =  1    moves =  3",
            "5 - - - * * * - - 5 *: discs =  4    moves =  3",
            "6 - - - . - . - - 6  empties = 59      ply =  2",
            "7 - - - - - - - - 7",
            "8 - - - - - - - - 8",
            "  A B C D E F G H",
        ]
    );
    assert!(
        lines[17] == "= " && lines[19].starts_with("? cannot load file"),
        "{lines:?}"
    );
    assert_eq!(script(&["--protocol", "gtp"], load)[0], "? unknown command");
}

#[test]
fn openings_can_be_played_forced_and_named() {
    assert_eq!(
        replies("opening\nplay Tiger\nopening\nf4\n"),
        ["?", "tiger", "You play F4"]
    );
    assert_eq!(replies("force f5f4\nf5\ngo\n")[1], "Edax plays F4");
    assert_eq!(replies("force parallel\nd3\ngo\n")[1], "Edax plays E3");
}

#[test]
fn the_board_can_be_turned_and_mirrored() {
    for (command, corner) in [
        ("vmirror", "A8"),
        ("hmirror", "H1"),
        ("rotate", "A8"),
        ("rotate 180", "H8"),
        ("rotate -90", "H1"),
    ] {
        let lines = replies(&format!(
            "setboard {END}\na1\nundo\n{command}\nredo\nundo\ngo\n"
        ));
        assert_eq!(lines[1], format!("Edax plays {corner}"));
    }
}

#[test]
fn what_is_not_supported_says_so() {
    assert_eq!(
        replies("xboard\n"),
        ["This console does not support `xboard`."]
    );
    for (flags, message) in [
        (&["-xboard"][..], "-xboard is not supported"),
        (&["-bench", "10"], "use `reversi bench`"),
        (&["-q", "-levle", "3"], "-levle is not one of Edax's flags"),
    ] {
        let outcome = run(flags, "");
        assert!(
            outcome.code == Some(2) && outcome.stderr.contains(message),
            "{outcome:?}"
        );
    }
}
