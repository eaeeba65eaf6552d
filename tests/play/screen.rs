use std::fs;

use reversi::{Color, Position, Square};
use tempfile::tempdir;
use vt100::Color::Idx;

use crate::common::{END, PASS, WIPE, json_lines, run};
use crate::window::Window;
use crate::{game, record, saves, squares, table_game};

const MINMAX: &[&str] = &["--level", "minmax"];
const TWO: &[&str] = &["--two-players"];

fn after(moves: &str) -> Position {
    game(moves).position()
}

/// Clicks Black's moves among these plies of the game that beats `minmax`.
fn click_through(window: &mut Window, plies: std::ops::Range<usize>) {
    for ply in table_game()
        .plies()
        .iter()
        .take(plies.end)
        .skip(plies.start)
    {
        if let (Color::Black, Some(square)) = (ply.before.turn(), ply.mv.square()) {
            window.see_board(ply.before).click(&square.to_string());
        }
    }
}

#[test]
fn a_whole_game_is_played_across_restarts_which_find_the_game_and_the_streak() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(folder.path(), MINMAX);
    window.see("You against Minmax").see("Streak 0");
    click_through(&mut window, 0..20);
    window.see_board(table_game().plies()[20].before).quit();

    let mut window = Window::open(folder.path(), MINMAX);
    window.see("Your saved game is resumed.");
    click_through(&mut window, 20..usize::MAX);
    window.see("You won 42-22, a margin of 20.").see("Streak 1");
    window.see("42 discs").see("22 discs");
    window.press("e").see("reversi analyze reversi-1.ggf");
    window.press("e").see("reversi analyze reversi-2.ggf");
    window.press("\r").see_board(Position::START);
    window
        .click("e6")
        .see_board(after("e6f4"))
        .see("Your move.");
    window.crash();

    let mut window = Window::open(folder.path(), MINMAX);
    window
        .see_board(after("e6f4"))
        .see("Best margin 20")
        .see("Streak 1")
        .quit();
    let exported = folder.path().join("reversi-1.ggf");
    let records = json_lines(&run(&["convert", exported.to_str().unwrap()], "").success());
    assert_eq!(records[0]["moves"], table_game().transcript());
}

#[test]
fn each_undo_key_takes_back_the_move_and_the_reply() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(folder.path(), MINMAX);
    window.click("e6").see_board(after("e6f4"));
    for key in ["z", "U", "\x7f", "\x08", "\x1a"] {
        window.click("f3").see_board(after("e6f4f3f6"));
        window.press(key).see_board(after("e6f4"));
    }
    window.see("Not ranked undo or hint").quit();
}

#[test]
fn arrows_and_wasd_move_and_enter_and_space_place() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(folder.path(), TWO);
    window
        .see("Black to move.")
        .press("\r")
        .see_board(after("d3"));
    window.press("a ").see_board(after("d3c3"));
    window
        .press("ssdwaaaaa\x1b[C\x1b[A\r")
        .see_board(after("d3c3b3"));
    window
        .press("\x1b[B\x1b[D\r")
        .see("a4 turns no disc for white");
    window.press("u").see_board(after("d3c3"));
    window.press("\t\r").see_board(after("d3c3c4")).quit();
}

#[test]
fn dots_mark_legal_moves_until_m_and_red_marks_the_last_disc() {
    let marked = |window: &Window, ink| -> String {
        let marked = Square::all().filter(|&square| window.middle(square) == Some(("▂", Idx(ink))));
        marked.map(|square| square.to_string()).collect()
    };
    let folder = tempdir().unwrap();
    let mut window = Window::open(folder.path(), TWO);
    window.until(|window| marked(window, 236) == "d3c4f5e6");
    window
        .click("f5")
        .until(|window| marked(window, 236) == "f4d6f6" && marked(window, 196) == "f5");
    window
        .press("m")
        .until(|window| marked(window, 236).is_empty());
    window
        .press("m")
        .until(|window| marked(window, 236) == "f4d6f6")
        .quit();
}

#[test]
fn a_pass_is_announced_and_space_starts_the_game_after_the_last() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(folder.path(), TWO);
    squares(PASS).for_each(|square| _ = window.click(square));
    window.see("White to move. Black had no move and passed.");
    window.press("nn").see_board(Position::START);
    squares(WIPE).for_each(|square| _ = window.click(square));
    window.see("Black won 13-0, a margin of 64.");
    window.press(" ").see_board(Position::START).quit();
}

#[test]
fn n_needs_a_second_press_and_then_counts_as_a_loss() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(folder.path(), MINMAX);
    window.click("e6").see_board(after("e6f4"));
    window.press("n").see("counts as a loss. Press N again");
    window.press("xnx").click("f3").see_board(after("e6f4f3f6"));
    assert_eq!(record(folder.path(), "minmax"), None);
    window
        .press("nn")
        .see_board(Position::START)
        .see("Won 0 of 1")
        .quit();
    assert_eq!(record(folder.path(), "minmax"), Some([0, 0, 0, 1]));
}

#[test]
fn a_hint_moves_the_cursor_to_the_best_move() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(folder.path(), &["--two-players", "--start", END]);
    window.see("Black to move.").press("sdh").see("Hint: a1");
    window.press("\r").see("last a1").quit();
}

#[test]
fn keys_work_while_the_computer_thinks() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(
        folder.path(),
        &["--level", "60", "--no-book", "--threads", "1"],
    );
    window.click("f5").see("Level 60 is thinking");
    window
        .press("u")
        .see_board(Position::START)
        .see("Your move.");
    window.click("d3").see("Level 60 is thinking").quit();
}

#[test]
fn l_and_c_change_the_mode_and_each_keeps_its_game() {
    let folder = saves::sample("v1");
    let mut window = Window::open(folder.path(), MINMAX);
    window.click("e6").see_board(after("e6f4"));
    window.press("c").see_board(after("e6")).see("Your move.");
    window
        .press("cl")
        .see("You against Easy")
        .see_board(Position::START);
    window
        .press("l")
        .see("You against Medium")
        .see_board(after("f5d6"));
    window.see("Best margin 14 Expert").see("Streak 3");
    window.press("ll").see("Two players");
    window
        .press("l")
        .see("You against Minmax")
        .see_board(after("e6f4"))
        .quit();
}

#[test]
fn the_computer_places_its_share_of_the_first_four_discs() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(folder.path(), &["-l", "easy", "--start", "empty"]);
    window
        .see("place a disc in the centre")
        .click("a1")
        .see("go on the centre squares");
    window.click("d4");
    window.until(|window| window.screen().contents().matches("1 disc,").count() == 2);
    window.press("\t\r");
    window.until(|window| window.screen().contents().matches("2 discs,").count() == 2);
    window.see("Your move.").quit();
}

#[test]
fn two_running_games_of_one_mode_keep_both_saves() {
    let folder = tempdir().unwrap();
    let open = |square| {
        let mut window = Window::open(folder.path(), TWO);
        window
            .see_board(Position::START)
            .click(square)
            .see("White to move.");
        window
    };
    let (mut first, mut second) = (open("f5"), open("c4"));
    second.quit();
    first.quit();
    let mut window = Window::open(folder.path(), TWO);
    window
        .see_board(after("f5"))
        .press("nn")
        .see_board(Position::START)
        .quit();
    Window::open(folder.path(), TWO)
        .see_board(after("c4"))
        .quit();
}

#[test]
fn a_damaged_save_is_reported_on_the_screen_and_after_it() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("two-players.json"), "{").unwrap();
    let mut window = Window::open(folder.path(), TWO);
    window
        .see("two-players.damaged-1")
        .quit()
        .see("two-players.damaged-1");
}

#[test]
fn the_terminal_is_restored_after_ctrl_c_and_signals() {
    let folder = tempdir().unwrap();
    let open = || Window::open(folder.path(), TWO);
    open().see("Black to move.").press("\x03").ends_restored();
    for signal in ["TERM", "INT", "HUP", "QUIT"] {
        open().see("Black to move.").signal(signal).ends_restored();
    }
}

#[test]
fn a_small_window_gets_a_message_until_it_grows() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(folder.path(), TWO);
    window.click("f5").see_board(after("f5"));
    window
        .resize(40, 10)
        .see("The window is too small: it is 40x10");
    window
        .resize(74, 22)
        .see("White to move.")
        .see_board(after("f5"));
    window.resize(200, 21).see("it is 200x21");
    window
        .resize(80, 50)
        .click("d6")
        .see_board(after("f5d6"))
        .quit();
}

#[test]
fn no_color_leaves_every_cell_uncoloured_and_the_game_playable() {
    let folder = tempdir().unwrap();
    let args = ["--two-players", "--black-color", "red"];
    let mut window = Window::with_env(folder.path(), &args, &[("NO_COLOR", "1")]);
    window
        .click("f5")
        .press("s")
        .see_board(after("f5"))
        .see("(X)")
        .see("[·]");
    for (row, column) in (0..24).flat_map(|row| (0..80).map(move |column| (row, column))) {
        let cell = window.screen().cell(row, column).unwrap();
        assert_eq!([cell.fgcolor(), cell.bgcolor()], [vt100::Color::Default; 2]);
    }
    window.quit();
}

#[test]
fn the_linux_console_gets_letters_for_discs() {
    let folder = tempdir().unwrap();
    let mut window = Window::with_env(folder.path(), TWO, &[("TERM", "linux")]);
    window.see("│ O │ X │").quit();
}

#[test]
fn discs_take_any_character_and_colour() {
    let folder = tempdir().unwrap();
    let args = [
        "--black-disc",
        "#",
        "--black-color",
        "blue",
        "--white-disc",
        "@",
    ];
    let mut window = Window::open(folder.path(), &args);
    window.until(|window| window.middle("e4".parse().unwrap()) == Some(("#", Idx(20))));
    window.until(|window| window.middle("e5".parse().unwrap()) == Some(("@", Idx(231))));
    window.quit();
}

#[test]
#[cfg(target_os = "linux")]
fn a_person_in_line_mode_saves_to_the_platforms_folder_and_a_script_does_not() {
    let home = tempdir().unwrap();
    let mut script = std::process::Command::new(crate::common::BINARY);
    script
        .arg("play")
        .env("HOME", home.path())
        .env_remove("XDG_DATA_HOME");
    assert!(script.output().unwrap().status.success());
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 0);

    let mut window = Window::with_env(home.path(), &["--plain", "--two-players"], &[]);
    window
        .see("Black (X) to move:")
        .press("f5\r")
        .see("White (O) to move:");
    assert!(!window.screen().alternate_screen());
    window.press("exit\r").ends_restored();
    assert!(
        home.path()
            .join(".local/share/reversi/two-players.json")
            .exists()
    );
}
