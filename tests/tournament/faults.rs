//! The referee against engines that misbehave.

use std::fs::{self, File};

use serde_json::Value;

use crate::common::{BINARY, PYTHON};
use crate::{Sandbox, finish, mock, signal, wait_until};

/// The engine loses both games of a match that ends by itself.
#[track_caller]
fn forfeits(flaw: &str, flags: &str, termination: &str, cause: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let engine = mock(&format!("{flaw} pids"));
    let line =
        format!("match random {engine} --games 2 --seed 1 --out out --concurrency 1 {flags}");
    let pairing = &sandbox.json(&line)["pairings"][0];
    assert_eq!(pairing["wins"], 2);
    assert_eq!(pairing["second_forfeits"][termination], 2, "{pairing}");
    assert_eq!(
        [&pairing["mean_margin"], &pairing["elo"]],
        [&Value::Null; 2]
    );
    assert_eq!(pairing["wins_over_40"], 0);
    for game in sandbox.games("out") {
        assert_eq!(game["termination"], termination);
        let recorded = game["cause"].as_str().unwrap_or_default();
        assert!(recorded.contains(cause), "{game}");
    }
    assert_eq!(survivors(&sandbox), [""; 0]);
    sandbox
}

/// The processes that the engines noted and that still run.
fn survivors(sandbox: &Sandbox) -> Vec<String> {
    let runs = |id: &&str| {
        let held = File::open(sandbox.path(&format!("pids.{id}"))).unwrap();
        held.try_lock_shared().is_err()
    };
    let ids = sandbox.read("pids");
    ids.lines().filter(runs).map(str::to_owned).collect()
}

#[test]
fn a_crash_forfeits_saves_the_last_lines_and_restarts() {
    let sandbox = forfeits("crash", "", "crash", "exited with code 3 at `genmove");
    let log = sandbox.read("out/forfeits/1.log");
    assert!(log.contains("> genmove black\n! my last words"), "{log}");
    assert_eq!(sandbox.read("pids").lines().count(), 2);
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "a dead engine's daemon cannot be found")]
fn a_crash_is_seen_although_children_hold_the_pipes() {
    forfeits("crash-with-children", "", "crash", "exited with code 3");
}

#[test]
fn a_hang_forfeits_with_a_clock_or_without() {
    for flags in [
        "--timeout 0.3 --start-timeout 30",
        "--tc 0.2",
        "--movetime 200",
    ] {
        forfeits("hangs", flags, "timeout", "within 0.");
    }
}

#[test]
fn an_engine_that_never_reads_forfeits() {
    forfeits(
        "deaf",
        "--start-timeout 0.3",
        "timeout",
        "`protocol_version`",
    );
}

#[test]
fn an_engine_that_answers_without_reading_cannot_block_the_runner() {
    let sandbox = Sandbox::new();
    let (engine, setup) = (mock("blind").replace('\\', "/"), "x".repeat(200_000));
    sandbox.write(
        "blind.toml",
        format!("[[player]]\nplayer = {engine}\nsetup = ['{setup}']"),
    );
    sandbox.json("match random --players blind.toml --games 1 --start-timeout 3 --out out");
    let cause = sandbox.games("out")[0]["cause"].to_string();
    assert!(cause.contains("did not read `xxx"), "{cause}");
}

#[test]
fn a_flood_forfeits() {
    forfeits("floods", "", "crash", "flooded its output");
    forfeits("endless-line", "", "crash", "a line over 64 KiB");
}

#[test]
fn a_wrong_move_or_a_refusal_of_a_right_one_forfeits() {
    forfeits("illegal", "", "illegal", "d4 is already taken");
    forfeits("passes", "", "illegal", "cannot pass");
    forfeits("babbles", "", "illegal", "` [2Jz9`, which is no move");
    let line = format!("match random {} --games 1", mock("refuses"));
    Sandbox::new().warns(&line, "forfeits (illegal): refused `play black");
}

#[test]
fn a_clock_runs_down_over_the_moves() {
    // A move takes 0.2 s. With the margin, the second is allowed about 0.3 s and the third 0.1 s.
    let sandbox = forfeits("slow", "--tc 0.39+0.01", "timeout", "` within 0.");
    let games = sandbox.read("out/games.jsonl");
    for side in ["black", "white"] {
        let cause = format!("did not answer `genmove {side}` within 0.");
        assert!(games.contains(&cause), "{games}");
    }
}

#[test]
fn an_engine_that_resigns_is_not_restarted() {
    let sandbox = forfeits("resign", "", "resign", "");
    assert_eq!(sandbox.read("pids").lines().count(), 1);
}

#[test]
fn an_engine_that_cannot_start_fails_the_match_and_claims_no_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("fails.py", "import sys; sys.exit('no weights')");
    for (player, message) in [
        ("gtp:./absent", "cannot start gtp:./absent: ./absent"),
        (&format!("'nboard:{PYTHON} -S fails.py'"), "! no weights"),
        ("native:reversi --set 2:dir=absent", "folder absent"),
        ("native:reversi --set 2:setup=dance", "refused `dance`"),
    ] {
        sandbox.fails(&format!("match easy {player} --out out"), 1, message);
    }
    assert_eq!(sandbox.json("match easy random --out out")["games"], 100);
}

#[test]
#[cfg(unix)]
fn a_program_that_is_gone_at_a_restart_stops_the_match_and_forfeits_nothing_more() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("/bin/sh", sandbox.path("sh")).unwrap();
    sandbox.write("once.sh", "rm sh; read -r _; echo ok; read -r _");
    let line = "match random 'native:./sh once.sh' --concurrency 1 --out out";
    sandbox.fails(line, 1, "cannot start native:./sh once.sh");
    assert_eq!(sandbox.games("out").len(), 1);
}

#[test]
fn nothing_outlives_a_match_that_ends() {
    let sandbox = Sandbox::new();
    sandbox.json(&format!("match random {} --games 1", mock("stays pids")));
    assert_eq!(sandbox.read("pids").lines().count(), 3);
    assert_eq!(survivors(&sandbox), [""; 0]);
}

#[test]
fn nothing_outlives_a_runner_that_is_interrupted_or_killed() {
    for (name, flaw, processes) in [
        ("INT", "hangs-with-children", 3),
        ("TERM", "hangs-with-children", 3),
        // Only Windows has a way to end a process that has left its group.
        (
            "KILL",
            if cfg!(windows) {
                "hangs-with-children"
            } else {
                "hangs-with-child"
            },
            2 + usize::from(cfg!(windows)),
        ),
    ] {
        let sandbox = Sandbox::new();
        let engine = mock(&format!("{flaw} pids"));
        let runner = sandbox.spawn(&format!("match random {engine} --games 1"));
        wait_until(|| survivors(&sandbox).len() == processes);
        signal(&runner, name);
        finish(runner);
        wait_until(|| survivors(&sandbox).is_empty());
    }
}

#[test]
#[cfg(unix)]
fn a_closed_terminal_ends_detached_children_too_and_nohup_keeps_the_match_going() {
    for (wrapper, code) in [("env", 129), ("nohup", 143)] {
        let sandbox = Sandbox::new();
        let line = format!(
            "reversi match random {} --games 1",
            mock("hangs-with-children pids")
        );
        let mut runner = sandbox.command(wrapper, &line).spawn().unwrap();
        wait_until(|| survivors(&sandbox).len() == 3);
        signal(&runner, "HUP");
        if wrapper == "nohup" {
            std::thread::sleep(std::time::Duration::from_millis(500));
            assert_eq!(
                (runner.try_wait().unwrap(), survivors(&sandbox).len()),
                (None, 3)
            );
            signal(&runner, "TERM");
        }
        assert_eq!(finish(runner).code, Some(code));
        assert_eq!(survivors(&sandbox), [""; 0]);
    }
}

#[test]
fn an_engine_plays_from_a_path_with_spaces_written_as_this_system_has_it() {
    let sandbox = Sandbox::new();
    let folder = sandbox.path("Program Files").join("the engine");
    let program = folder.join(format!("edax{}", std::env::consts::EXE_SUFFIX));
    fs::create_dir_all(&folder).unwrap();
    fs::copy(BINARY, &program).unwrap();
    let program = program.display();
    let mut commands = vec![format!("\"{program}\""), format!("'{program}'")];
    if cfg!(windows) {
        commands.extend([program.to_string(), r"Program Files\the engine\edax".into()]);
    }
    for command in commands {
        let mut runner = sandbox.command(BINARY, "match random --games 2 --json");
        let runner = runner.arg(format!("gtp:{command} --level easy")).spawn();
        let summary: Value = serde_json::from_str(&finish(runner.unwrap()).success()).unwrap();
        assert_eq!(
            [&summary["games"], &summary["players"][1]["forfeits"]],
            [2, 0]
        );
    }
}
