//! The `bot:` protocol, `--bots`, and tournaments in which some players do not work.

use serde_json::Value;

use crate::common::PYTHON;
use crate::{Sandbox, finish, mock, moves};

const STARTERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bots");

/// A bot in Python that runs `body` for each line, whose parts are in `words`.
pub fn bot(body: &str) -> String {
    format!("import sys\nfor line in sys.stdin:\n    words = line.split()\n    {body}\n")
}

pub const FIRST_MOVE: &str = "print(words[3], flush=True)";
const NO_FLUSH: &str = "import io; kept = io.StringIO(); print(words[3], file=kept)";

fn standing<'a>(summary: &'a Value, name: &str) -> &'a Value {
    let mut players = summary["players"].as_array().unwrap().iter();
    players.find(|player| player["name"] == name).unwrap()
}

#[track_caller]
fn plays_and_passes_the_check(sandbox: &Sandbox, player: &str) {
    let summary = sandbox.json(&format!("match \"{player}\" random --games 10"));
    assert_eq!(summary["players"][0]["forfeits"], 0, "{summary}");
    let check = sandbox.json(&format!("check \"{player}\""));
    let mut checks = check["checks"].as_array().unwrap().iter();
    assert!(checks.all(|it| it["verdict"] == "ok"), "{check}");
    assert_eq!(check["warnings"], serde_json::json!([]));
}

#[test]
fn the_python_starter_plays() {
    plays_and_passes_the_check(
        &Sandbox::new(),
        &format!("bot:'{}/starter.py'", STARTERS.replace('\\', "/")),
    );
}

#[test]
#[ignore = "needs Node and a C compiler"]
fn the_other_starters_play() {
    let sandbox = Sandbox::new();
    let flags = format!("-Wall -Wextra -Werror -o starter '{STARTERS}/starter.c'");
    finish(sandbox.command("cc", &flags).spawn().unwrap()).success();
    plays_and_passes_the_check(&sandbox, "bot:./starter");
    plays_and_passes_the_check(&sandbox, &format!("bot:'{STARTERS}/starter.js'"));
}

#[test]
fn a_bot_is_sent_only_positions_in_which_it_can_move_and_then_the_end_of_its_input() {
    let sandbox = Sandbox::new();
    let logs = bot(&format!("open('lines', 'a').write(line); {FIRST_MOVE}"));
    sandbox.write("logs.py", logs + "open('lines', 'a').write('end')\n");
    sandbox.json("match bot:logs.py hard --games 4 --concurrency 1");
    let log = sandbox.read("lines");
    let start =
        "---------------------------OX------XO--------------------------- X 1000 d3 c4 f5 e6";
    assert_eq!(log.lines().next(), Some(start));
    for line in log.strip_suffix("end").unwrap().lines() {
        let position: reversi::Position = line[..66].parse().unwrap();
        let legal: Vec<_> = position
            .legal_moves()
            .iter()
            .map(|it| it.to_string())
            .collect();
        assert!(!legal.is_empty());
        assert_eq!(line[66..], format!(" 1000 {}", legal.join(" ")));
    }
}

#[test]
fn a_bot_that_loads_slowly_and_uses_all_that_it_is_given_keeps_to_its_clock() {
    let sandbox = Sandbox::new();
    let thinks = bot(&format!("time.sleep(int(words[2]) / 1000); {FIRST_MOVE}"));
    sandbox.write("slow.py", format!("import time\ntime.sleep(2.5)\n{thinks}"));
    let summary = sandbox.json("match bot:slow.py random --games 1 --tc 1 --time-margin 1000");
    assert_eq!(summary["players"][0]["forfeits"], 0, "{summary}");
}

#[test]
fn in_a_class_each_fault_stays_with_its_owner_and_is_named_once() {
    let sandbox = Sandbox::new();
    for number in 1..=17 {
        let choice = format!("print(words[3 + {number} % (len(words) - 3)], flush=True)");
        sandbox.write(&format!("class/pupil {number}.py"), bot(&choice));
    }
    sandbox.write("class/typo.py", "def choose(:\n");
    sandbox.write("class/silent.py", bot(NO_FLUSH));
    sandbox.write("class/cheat.py", bot("print('d4', flush=True)"));
    sandbox.write("class/README.md", "Put your bot here.");
    sandbox.write("class/.hidden.py", "");
    let line = "match --bots class --games 2 --seed 1 --start-timeout 4 --out out";
    let outcome = sandbox.run(line);
    let stderr = outcome.stderr.clone();
    for message in [
        "cannot start typo",
        "silent never answers",
        "does not flush",
        "cheat forfeits (illegal)",
        "README.md",
    ] {
        assert_eq!(stderr.matches(message).count(), 1, "{message}: {stderr}");
    }
    let text = outcome.success();
    assert!(
        text.lines().all(|line| line.chars().count() <= 80),
        "{text}"
    );
    assert!(
        text.lines().nth(2).unwrap().starts_with("Player "),
        "{text}"
    );
    assert_eq!(sandbox.run("report out").success(), text);

    let summary = sandbox.json("report out");
    assert_eq!(summary["games"], 380);
    for (name, cause) in [
        ("typo", "SyntaxError"),
        ("silent", "flush"),
        ("cheat", "d4"),
    ] {
        let recorded = standing(&summary, name)["forfeit_cause"].as_str().unwrap();
        assert!(recorded.contains(cause), "{recorded}");
    }
    assert_eq!(standing(&summary, "pupil 3")["forfeits"], 0);
    let games = sandbox.games("out");
    let openings = games.iter().map(|game| &moves(game)[..16]);
    assert_eq!(
        openings.collect::<std::collections::HashSet<_>>().len(),
        190
    );
}

#[test]
fn two_players_fail_at_once_and_so_does_a_tournament_with_nobody_to_play() {
    let sandbox = Sandbox::new();
    sandbox.write("silent.py", bot(NO_FLUSH));
    sandbox.write("chatty.py", bot("print('thinking', flush=True)"));
    sandbox.write("unended.py", bot("print(words[3], end='', flush=True)"));
    for (players, message) in [
        ("bot:silent.py easy", "does not flush"),
        ("bot:unended.py easy", "no newline"),
        ("bot:chatty.py easy", "`thinking`, which is not a square"),
        ("bot:absent.py bot:./absent easy", "absent"),
        (
            &format!("{} easy --timeout 0.1", mock("hangs")),
            "never answers",
        ),
    ] {
        sandbox.fails(&format!("match {players} --start-timeout 2"), 1, message);
    }
    sandbox.fails("match --bots nowhere", 1, "nowhere");
}

#[test]
fn an_engine_that_greets_but_never_moves_drops_out() {
    let sandbox = Sandbox::new();
    let engine = mock("hangs pids");
    let flags = "--games 50 --timeout 0.3 --start-timeout 30 --concurrency 1";
    let summary = sandbox.json(&format!("match easy random {engine} {flags}"));
    assert_eq!(summary["players"][2]["forfeits"], 100);
    assert_eq!(sandbox.read("pids").lines().count(), 3);
}

#[test]
fn bots_that_share_a_name_keep_their_extensions_and_run_in_their_folder() {
    let sandbox = Sandbox::new();
    let reads_its_file = format!("open('data.txt')\n{}", bot(FIRST_MOVE));
    for name in ["a.py", "a.v2.py", "b.py", "b.js", "data.txt"] {
        sandbox.write(&format!("class/{name}"), &reads_its_file);
    }
    let summary = sandbox.json(&format!("match 'bot:{PYTHON} -c 0' --bots class --games 1"));
    let players = summary["players"].as_array().unwrap();
    let names: Vec<_> = players[1..].iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["a", "a.v2", "b.js", "b.py"]);
    assert_eq!(standing(&summary, "a")["forfeits"], 0);
}

#[test]
fn repeated_warnings_are_folded() {
    let outcome =
        Sandbox::new().run("match 1 2 3 minmax negamax --openings start --games 10 --no-book");
    assert_eq!(outcome.stderr.lines().count(), 1, "{outcome:?}");
    assert!(
        outcome.stderr.contains("as in 9 other pairings"),
        "{outcome:?}"
    );
}
