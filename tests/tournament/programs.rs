//! A result belongs to the programs that played it.

use std::fs;

use crate::bots::{FIRST_MOVE, bot};
use crate::common::PYTHON;
use crate::{HERE, Sandbox, finish, mock, wait_until};

const LAST_MOVE: &str = "print(words[-1], flush=True)";

#[test]
#[cfg(unix)]
fn a_rebuilt_engine_is_refused_by_name_until_its_games_are_redone() {
    let sandbox = Sandbox::new();
    let engine = |level| format!("#!/bin/sh\nexec reversi --protocol gtp --level {level}\n");
    sandbox.write_program("new", &engine("hard"));
    sandbox.write_program("old", &engine("random"));
    let line = "match gtp:./new gtp:./old --sprt 0,200 --out test";
    let first = sandbox.json(line);
    assert_eq!(first["pairings"][0]["decision"], "h1");
    let games = sandbox.read("test/games.jsonl");

    // The same contents under a new date are the same program.
    sandbox.write_program("new", &engine("hard"));
    sandbox.warns(line, "no game was played");
    sandbox.write_program("new", &engine("random"));
    for message in ["./new has changed", "a new --out", "--redo gtp:./new"] {
        sandbox.fails(line, 1, message);
    }
    sandbox.fails(
        &format!("{line} --redo newer"),
        2,
        "which are gtp:./new, gtp:./old",
    );
    assert_eq!(sandbox.read("test/games.jsonl"), games);

    sandbox.write_program("new", "#!/bin/sh\n");
    let redo = format!("{line} --redo gtp:./new");
    sandbox.fails(&redo, 1, "cannot start gtp:./new");
    assert_eq!(sandbox.read("test/games.jsonl"), games);

    sandbox.write_program(
        "new",
        "#!/bin/sh\nexec reversi --protocol gtp --level random --seed 1\n",
    );
    sandbox.warns(&redo, "aside in test/set-aside/1");
    assert_ne!(sandbox.read("test/games.jsonl"), games);
    assert_eq!(sandbox.json("report test/set-aside/1"), first);
    sandbox.warns(line, "no game was played");
    sandbox.warns(&redo, "aside in test/set-aside/2");
}

#[test]
fn a_repaired_bot_plays_again_and_the_others_games_stay() {
    let sandbox = Sandbox::new();
    sandbox.write("class/ada.py", bot(FIRST_MOVE));
    sandbox.write("class/ben.py", "def choose(:\n");
    let line = "match hard --bots class --games 2 --seed 1 --out out";
    assert_eq!(sandbox.json(line)["players"][2]["forfeits"], 4);
    let before = sandbox.games("out");
    sandbox.write("class/ben.py", bot(LAST_MOVE));
    sandbox.fails(line, 1, "./ben.py has changed");
    sandbox.fails(&format!("{line} --redo ada"), 1, "--redo ben");

    let redone = sandbox.json(&format!("{line} --redo ben"));
    assert_eq!(redone["players"][2]["forfeits"], 0);
    assert_eq!(sandbox.games("out")[..2], before[..2]);
    assert_eq!(sandbox.games("out/set-aside/1"), before[2..]);
    assert!(
        sandbox
            .read("out/set-aside/1/forfeits/2.log")
            .contains("SyntaxError")
    );
    assert!(!sandbox.path("out/forfeits/2.log").exists());
    assert_eq!(
        redone,
        sandbox.json(&line.replace("--out out", "--out fresh"))
    );
    assert_eq!(sandbox.games("out"), sandbox.games("fresh"));
}

#[test]
fn an_interpreters_script_counts_and_its_other_files_do_not() {
    let sandbox = Sandbox::new();
    let script = fs::read_to_string(format!("{HERE}/engine.py")).unwrap();
    sandbox.write("engine.py", &script);
    // The engine adds to the file `pids` whenever it starts.
    sandbox.write("pids", "");
    let line = format!("match easy 'gtp:{PYTHON} -S engine.py none pids' --out out --games");
    sandbox.json(&format!("{line} 2"));
    sandbox.json(&format!("{line} 4"));
    sandbox.write("engine.py", script + "\n");
    sandbox.fails(&format!("{line} 6"), 1, "engine.py has changed");
}

#[test]
fn a_tuning_refuses_a_changed_engine() {
    let sandbox = Sandbox::new();
    let script = fs::read_to_string(format!("{HERE}/engine.py")).unwrap();
    sandbox.write("engine.py", &script);
    let line = format!(
        "tune 'gtp:{PYTHON} -S engine.py none' --param x=8,7,9 --send 'name {{value}}' --games 4 --out out"
    );
    sandbox.json(&line);
    sandbox.warns(&line, "no game was played");
    sandbox.write("engine.py", script + "\n");
    sandbox.fails(&line, 1, "engine.py has changed");
}

#[test]
fn a_program_that_changes_or_goes_during_a_match_is_not_started_again() {
    for [from, to] in [["next.py", "bot.py"], ["bot.py", "moved.py"]] {
        let sandbox = Sandbox::new();
        // It says when it has been read, so that the change cannot come between its start and that.
        let waits = "import os, time\nwhile os.path.exists('gate'):\n    open('waiting', 'w').close()\n    time.sleep(0.01)\n";
        sandbox.write("bot.py", waits.to_owned() + &bot(FIRST_MOVE));
        sandbox.write("next.py", bot(LAST_MOVE));
        sandbox.write("gate", "");
        let runner = sandbox
            .spawn("match bot:bot.py easy --restart --concurrency 1 --start-timeout 60 --out out");
        wait_until(|| sandbox.path("waiting").exists());
        fs::rename(sandbox.path(from), sandbox.path(to)).unwrap();
        fs::remove_file(sandbox.path("gate")).unwrap();
        let outcome = finish(runner);
        assert_eq!(outcome.code, Some(1));
        for message in ["bot.py has been changed or removed", "its games are kept"] {
            assert!(outcome.stderr.contains(message), "{outcome:?}");
        }
        let summary = sandbox.json("report out");
        assert_eq!(
            [&summary["games"], &summary["players"][0]["forfeits"]],
            [1, 0]
        );
    }
}

#[test]
fn a_pool_counts_the_games_of_both_builds() {
    let sandbox = Sandbox::new();
    for (out, choice) in [("v1", FIRST_MOVE), ("v2", LAST_MOVE)] {
        sandbox.write("bot.py", bot(choice));
        sandbox.json(&format!(
            "match bot:bot.py easy --games 4 --seed 1 --out {out}"
        ));
    }
    assert_eq!(sandbox.json("report --pool v1 v2 v1")["games"], 8);
}

#[test]
fn a_late_bot_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("class/ada.py", bot(FIRST_MOVE));
    let line = "match easy --bots class --games 2 --out out";
    sandbox.json(line);
    sandbox.write("class/late.py", bot(FIRST_MOVE));
    sandbox.fails(line, 1, "\"late\" is not among them");
}

#[test]
fn a_report_warns_of_folders_in_which_a_player_was_another_program() {
    let sandbox = Sandbox::new();
    for (part, choice) in [(1, FIRST_MOVE), (2, LAST_MOVE)] {
        sandbox.write("bot.py", bot(choice));
        sandbox.json(&format!(
            "match bot:bot.py easy --games 4 --seed 1 --shard {part}/2 --out {part}"
        ));
    }
    sandbox.json("match bot:bot.py random --games 2 --out 3");
    for folders in ["1 2", "--pool 1 3"] {
        sandbox.warns(
            &format!("report {folders}"),
            "\"bot:bot.py\" was not the same program",
        );
    }
    assert_eq!(
        sandbox
            .run("report --pool 2 3")
            .stderr
            .matches("same program")
            .count(),
        0
    );
}

#[test]
fn a_changed_program_is_accepted_where_it_has_no_games() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", bot(FIRST_MOVE));
    let line = format!("match bot:bot.py {} --games 2 --out out", mock("none"));
    sandbox.json(&line);
    sandbox.write("out/games.jsonl", "");
    sandbox.write("bot.py", bot(LAST_MOVE));
    assert_eq!(sandbox.json(&line)["games"], 2);
    sandbox.warns(&line, "no game was played");
}
