//! A player is charged only for what it did, at any concurrency and with any number of players.

use crate::Sandbox;
use crate::bots::{FIRST_MOVE, bot};
#[cfg(unix)]
use crate::{finish, signal, wait_until};

/// A bot that plays its first move, with this flaw, gets the games of one without it. Its owner is
/// warned once.
#[track_caller]
fn plays_as_a_clean_bot(body: &str, warning: &str) {
    let sandbox = Sandbox::new();
    let line = "match bot:bot.py easy --games 16 --seed 1 --concurrency";
    sandbox.write("bot.py", bot(FIRST_MOVE));
    sandbox.json(&format!("{line} 1 --out clean"));
    sandbox.write("bot.py", bot(body));
    for concurrency in [1, 2, 5] {
        let outcome = sandbox.run(&format!("{line} {concurrency} --out {concurrency}"));
        assert_eq!(outcome.stderr.lines().count(), 1, "{outcome:?}");
        assert!(outcome.stderr.contains(warning), "{outcome:?}");
        assert_eq!(
            sandbox.games(&concurrency.to_string()),
            sandbox.games("clean")
        );
    }
}

#[test]
fn a_line_after_the_last_move_does_not_reach_the_next_game() {
    let is_last = "(words[0].count('-') == 1)";
    for body in [
        format!("{FIRST_MOVE}; {is_last} and print('game over', flush=True)"),
        format!("print(words[3] + '\\n' + 'game over' * {is_last}, end='', flush=True)"),
    ] {
        plays_as_a_clean_bot(&body, "printed `game over`");
    }
}

#[test]
fn debugging_output_is_ignored_after_the_first_good_answer() {
    let body = format!("words[0].count('-') < 60 and print('thinking\\npass'); {FIRST_MOVE}");
    plays_as_a_clean_bot(&body, "printed `thinking`");

    let sandbox = Sandbox::new();
    sandbox.write("bot.py", bot(&body));
    let check = sandbox.run("check bot:bot.py").success();
    assert_eq!(check.matches("printed `thinking`").count(), 1, "{check}");
    sandbox.write(
        "bot.py",
        bot("print(words[3] + '!' * (words[0].count('-') < 60), flush=True)"),
    );
    sandbox.warns(
        "match bot:bot.py easy --games 1 --movetime 100",
        "!`, which is not a square",
    );
}

#[test]
fn a_second_square_is_named_and_never_played() {
    plays_as_a_clean_bot(
        "print(words[3] + '\\n' + words[-1], flush=True)",
        "The extra line `e6`",
    );

    // These arrive after the next request.
    let sandbox = Sandbox::new();
    let late = format!(
        "{FIRST_MOVE}; import time; time.sleep(0.003); words[0].count('-') % 5 or {FIRST_MOVE}"
    );
    sandbox.write("bot.py", bot(&late));
    let summary = sandbox.json("match bot:bot.py easy --games 4 --seed 1");
    assert_eq!(summary["players"][0]["forfeits"], 0);
    assert!(
        summary["warnings"].to_string().contains("The extra line"),
        "{summary}"
    );
}

#[test]
fn a_bot_that_exits_after_a_game_does_not_forfeit_the_next() {
    let body = format!("{FIRST_MOVE}; words[0].count('-') == 1 and sys.exit()");
    plays_as_a_clean_bot(&body, "was started again");
}

#[test]
fn a_silent_player_leaves_the_same_results_at_any_concurrency() {
    let sandbox = Sandbox::new();
    let (silent, cheat) = (crate::mock("hangs"), crate::mock("illegal"));
    let results = [1, 6].map(|concurrency| {
        let flags = format!(
            "--games 8 --seed 1 --timeout 0.5 --start-timeout 30 --concurrency {concurrency}"
        );
        sandbox.json(&format!(
            "match {silent} {cheat} easy {flags} --out {concurrency}"
        ));
        let games = sandbox.games(&concurrency.to_string()).into_iter();
        games
            .map(|it| ["moves", "margin", "termination"].map(|key| it[key].clone()))
            .collect::<Vec<_>>()
    });
    assert_eq!(results[0], results[1]);
    let between_them: Vec<_> = results[0].iter().step_by(6).map(|it| &it[2]).collect();
    assert_eq!(between_them, ["timeout"; 4]);
    assert!(
        results[0]
            .iter()
            .skip(1)
            .step_by(6)
            .all(|it| it[2] == "illegal")
    );
}

#[test]
#[cfg(unix)]
fn time_in_which_the_runner_is_suspended_is_on_nobodys_clock() {
    let slow = bot(&format!(
        "import time; time.sleep(0.02); open('moves', 'a').write('.'); {FIRST_MOVE}"
    ));
    for limit in [
        "--timeout 1.5 --start-timeout 30",
        "--movetime 1500",
        "--tc 2+0.1",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("slow.py", &slow);
        let line =
            format!("match bot:slow.py easy --games 2 --seed 1 --concurrency 2 {limit} --out");
        let runner = sandbox.spawn(&format!("{line} suspended"));
        wait_until(|| sandbox.read("moves").len() > 6);
        signal(&runner, "STOP");
        std::thread::sleep(std::time::Duration::from_millis(2500));
        signal(&runner, "CONT");
        finish(runner).success();
        sandbox.json(&format!("{line} unbroken"));
        assert!(
            sandbox
                .games("suspended")
                .iter()
                .all(|it| it["termination"] == "normal"),
            "{limit}"
        );
        assert_eq!(
            sandbox.games("suspended"),
            sandbox.games("unbroken"),
            "{limit}"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_hundred_bots_stay_within_the_limit_on_open_files() {
    let sandbox = Sandbox::new();
    for number in 0..100 {
        let script = "#!/bin/sh\nwhile read -r _ _ _ move _; do echo \"$move\"; done\n";
        sandbox.write_program(&format!("class/{number}"), script);
    }
    // Late openings keep the games short.
    let line = "match --bots class --openings random:56 --seed 1 --concurrency 16 --json";
    for (limit, flags, games) in [
        ("-Sn 1024", "--games 2", 9900),
        ("-n 128", "--games 2 --gauntlet --engine-log logs", 198),
    ] {
        let limited = format!("-c 'ulimit {limit}; exec reversi {line} {flags}'");
        let outcome = finish(sandbox.command("sh", &limited).spawn().unwrap());
        assert_eq!(
            outcome.stderr.contains("allow a concurrency of 6"),
            games == 198,
            "{outcome:?}"
        );
        let summary: serde_json::Value = serde_json::from_str(&outcome.success()).unwrap();
        assert_eq!(summary["games"], games);
        assert!(
            summary["players"]
                .as_array()
                .unwrap()
                .iter()
                .all(|it| it["forfeits"] == 0)
        );
    }
}

#[test]
fn a_bot_named_after_a_module_is_not_imported_in_its_place() {
    let sandbox = Sandbox::new();
    let seeded = bot("print(random.Random(line).choice(words[3:]), flush=True)");
    let imports = "import random\nfrom parts import helper\nassert __name__ == '__main__'\n";
    sandbox.write("class/ada.py", format!("{imports}{seeded}"));
    sandbox.write("class/parts/helper.py", "");
    let flags = "--games 4 --seed 1 --gauntlet --set 1:name=ada --out";
    sandbox.json(&format!("match bot:class/ada.py hard {flags} alone"));
    sandbox.write("class/random.py", bot(FIRST_MOVE));
    sandbox.json(&format!(
        "match bot:class/ada.py hard bot:class/random.py {flags} named"
    ));
    sandbox.json("match hard --bots class --games 4 --seed 1 --gauntlet --out folder");
    let first_pair = |folder| {
        let mut games: Vec<_> = sandbox.games(folder)[..2]
            .iter()
            .map(|it| it["moves"].to_string())
            .collect();
        games.sort();
        games
    };
    assert_eq!(first_pair("named"), first_pair("alone"));
    assert_eq!(first_pair("folder"), first_pair("alone"));
}

#[test]
fn a_bot_with_a_levels_name_gets_the_suffix() {
    let sandbox = Sandbox::new();
    sandbox.write("class/easy.py", bot("print('resign', flush=True)"));
    let summary = sandbox.json("match easy --bots class --games 2");
    let pairing = &summary["pairings"][0];
    assert_eq!([&pairing["first"], &pairing["second"]], ["easy", "easy-2"]);
    assert_eq!(pairing["second_forfeits"]["resign"], 2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_bot_whose_file_name_is_not_text_is_refused_by_name() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new();
    sandbox.write("class/ada.py", bot(FIRST_MOVE));
    let name = std::ffi::OsStr::from_bytes(b"caf\xe9.py");
    std::fs::write(sandbox.path("class").join(name), bot(FIRST_MOVE)).unwrap();
    sandbox.fails("match easy --bots class", 1, r#""caf\xE9.py" is not UTF-8"#);
}

#[test]
fn players_that_are_level_share_a_rank() {
    let text = Sandbox::new()
        .run("match minmax negamax alphabeta random --games 2 --openings start --seed 1")
        .success();
    let ranks: Vec<_> = text
        .lines()
        .skip(3)
        .take(4)
        .map(|line| &line[..2])
        .collect();
    assert_eq!(ranks, ["1.", "1.", "1.", "4."], "{text}");
}

#[test]
fn a_round_robin_is_played_in_rounds() {
    let sandbox = Sandbox::new();
    sandbox.json("match easy random medium minmax 1 2 --games 2 --concurrency 1 --out out");
    for round in crate::common::json_lines(&sandbox.read("out/games.jsonl")).chunks(3) {
        let players = round
            .iter()
            .flat_map(|game| [game["black"].as_str(), game["white"].as_str()]);
        assert_eq!(players.collect::<std::collections::HashSet<_>>().len(), 6);
    }
}
