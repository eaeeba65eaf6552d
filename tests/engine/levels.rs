use std::collections::HashSet;
use std::time::Duration;

use reversi::{Cpu, Engine, Game, Level, Limits, Score, Settings};
use serde_json::Value;

use crate::common::{END, PASS, json_lines, run};

fn pairing(args: &[&str]) -> Value {
    let output = run(&[&["match", "--json", "--seed", "1"], args].concat(), "").success();
    serde_json::from_str::<Value>(&output).unwrap()["pairings"][0].take()
}

/// The first player's points, in percent.
fn percent(pairing: &Value) -> f64 {
    let count = |key: &str| pairing[key].as_f64().unwrap();
    100.0 * (count("wins") + count("draws") / 2.0) / count("games")
}

fn engine(level: Level, seed: u64, change: impl FnOnce(&mut Settings)) -> Engine {
    let mut settings = Settings::default();
    (settings.seed, settings.threads) = (seed, 1);
    change(&mut settings);
    Engine::new(level, settings)
}

/// Each move of a game against itself, with its score.
fn self_play(mut engine: Engine) -> Vec<String> {
    let moves = std::iter::from_fn(|| engine.go(&Limits::default()).ok());
    moves
        .map(|choice| format!("{} {:?}", choice.mv, choice.score))
        .collect()
}

#[test]
fn the_named_levels_play_alike_on_any_kernel_and_threads() {
    for level in [Level::Easy, Level::Medium, Level::Hard] {
        let expected = self_play(engine(level, 7, |_| {}));
        for (cpu, threads) in Cpu::available().into_iter().zip([2, 1, 4]) {
            let setup = |settings: &mut Settings| (settings.cpu, settings.threads) = (cpu, threads);
            assert_eq!(
                self_play(engine(level, 7, setup)),
                expected,
                "{level} on {cpu}"
            );
        }
    }
}

/// People store seeds and results, so these games must be the same in every release.
#[test]
fn a_seed_gives_the_games_that_it_always_gave() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    run(
        &[
            "match", "hard", "medium", "easy", "random", "--games", "2", "--seed", "1", "--out",
            out,
        ],
        "",
    )
    .success();
    let moves = |text: &str| {
        let mut games: Vec<_> = json_lines(text)
            .iter()
            .map(|game| (game["index"].as_u64(), game["moves"].to_string()))
            .collect();
        games.sort();
        games
    };
    let played = std::fs::read_to_string(folder.path().join("games.jsonl")).unwrap();
    assert_eq!(
        moves(&played),
        moves(include_str!("samples/named-levels.jsonl"))
    );
}

#[test]
fn the_ladder_runs_from_below_easy_to_above_hard_in_varied_games() {
    for [stronger, weaker] in [
        ["easy", "skill-1"],
        ["skill-7", "skill-4"],
        ["skill-14", "skill-11"],
        ["skill-19", "hard"],
    ] {
        let games = if weaker == "hard" { "20" } else { "200" };
        let pairing = pairing(&[stronger, weaker, "--games", games]);
        assert!(percent(&pairing) > 50.0, "{pairing}");
        assert_eq!(pairing["distinct_games"], pairing["games"]);
    }
}

#[test]
fn medium_beats_easy() {
    assert!(percent(&pairing(&["medium", "easy", "--games", "400"])) >= 90.0);
}

#[test]
fn medium_holds_its_own_against_two_plies_without_noise() {
    let mut two_plies = Limits::default();
    two_plies.depth = Some(2);
    let mut wins = 0;
    for seed in 0..400 {
        let mut engines = [
            engine(Level::Medium, seed, |_| {}),
            engine(Level::Hard, seed, |_| {}),
        ];
        let medium_sign = if seed % 2 == 0 { 1 } else { -1 };
        let mut game = Game::new();
        while game.margin().is_none() {
            let position = game.position();
            let mover = &mut engines[usize::from(position.turn().sign() != medium_sign)];
            *mover.game_mut() = game.clone();
            // Hard at two plies would solve the ending, so there its moves are valued by Medium's
            // own search, whose hints have no noise.
            let choice = match position.empty_squares().len() {
                ..=14 if position.turn().sign() != medium_sign => {
                    *engines[0].game_mut() = game.clone();
                    engines[0]
                        .hint(1, &two_plies, &mut |_| {})
                        .unwrap()
                        .remove(0)
                }
                _ => mover.choose(&two_plies).unwrap(),
            };
            game.play(choice.mv).unwrap();
        }
        wins += u32::from(game.margin().unwrap() * medium_sign > 0);
    }
    println!("medium won {wins} of 400");
    assert!(wins >= 140);
}

#[test]
fn hard_is_perfect_from_fourteen_empties_and_not_before() {
    let mut hard = engine(Level::Hard, 1, |_| {});
    while let Ok(choice) = hard.choose(&Limits::default()) {
        let empties = hard.game().position().empty_squares().len();
        assert_eq!(
            (choice.is_exact(), choice.depth as usize),
            if empties <= 14 {
                (true, empties)
            } else {
                (false, 7)
            }
        );
        hard.game_mut().play(choice.mv).unwrap();
    }
}

#[test]
fn a_deeper_level_beats_a_shallower_one_and_hard() {
    assert!(percent(&pairing(&["4", "2", "--games", "60"])) > 60.0);
    assert!(percent(&pairing(&["6", "hard", "--games", "20"])) > 75.0);
}

#[test]
fn the_book_varies_with_the_seed_and_can_be_turned_off() {
    let opening = |seed, book| {
        let mut engine = engine(Level::Trained(2), seed, |settings| settings.book = book);
        let from_book = (0..6)
            .filter(|_| engine.go(&Limits::default()).unwrap().from_book)
            .count();
        assert_eq!(from_book, if book { 6 } else { 0 });
        engine.game().transcript()
    };
    assert_eq!(opening(1, true), opening(1, true));
    assert!(
        (0..20)
            .map(|seed| opening(seed, true))
            .collect::<HashSet<_>>()
            .len()
            >= 8
    );
    assert_eq!(opening(1, false), opening(2, false));
}

#[test]
fn the_seed_varies_only_the_timed_searches_of_max() {
    let nodes = |level, seed, movetime| {
        let mut engine = engine(level, seed, |settings| settings.book = false);
        let moves = "f5 d6 c3 d3 c4 f4 c5 b3 c2 b4 e3 e6 c6 f6".split(' ');
        engine
            .game_mut()
            .play_all(moves.map(|mv| mv.parse().unwrap()))
            .unwrap();
        let mut limits = Limits::default();
        (limits.depth, limits.movetime) = (Some(20), movetime);
        engine.go(&limits).unwrap().nodes
    };
    let ample = Some(Duration::from_secs(600));
    assert_eq!(nodes(Level::Max, 1, ample), nodes(Level::Max, 1, ample));
    assert_ne!(nodes(Level::Max, 1, ample), nodes(Level::Max, 2, ample));
    assert_eq!(nodes(Level::Max, 1, None), nodes(Level::Max, 2, None));
    let numbered = Level::Trained(20);
    assert_eq!(nodes(numbered, 1, ample), nodes(numbered, 2, ample));
}

#[test]
fn pondering_leaves_less_to_search_and_the_same_exact_answer() {
    let reply_nodes = |ponder| {
        let mut engine = engine(Level::Trained(60), 1, |settings| settings.ponder = ponder);
        *engine.game_mut() = Game::from_position(END.parse().unwrap());
        let mut one_ply = Limits::default();
        one_ply.depth = Some(1);
        engine.go(&one_ply).unwrap();
        std::thread::sleep(Duration::from_millis(if ponder { 1000 } else { 0 }));
        let reply = engine.go(&Limits::default()).unwrap();
        assert!(matches!(reply.score, Some(Score::Exact(_))));
        (reply.score, reply.nodes)
    };
    let (with, without) = (reply_nodes(true), reply_nodes(false));
    assert_eq!(with.0, without.0);
    assert!(with.1 < without.1 / 2, "{with:?} {without:?}");
}

#[test]
fn changing_the_level_does_not_repeat_the_games() {
    let mut engine = engine(Level::Medium, 5, |_| {});
    let opening = |_| {
        engine.new_game();
        engine.set_level(Level::Random);
        (0..6).for_each(|_| drop(engine.go(&Limits::default())));
        engine.set_level(Level::Medium);
        engine.game().transcript()
    };
    assert_eq!((0..5).map(opening).collect::<HashSet<_>>().len(), 5);
}

fn last_reply(level: &str, commands: &str) -> String {
    let replies = run(&["--level", level, "--threads", "1", "--no-book"], commands).success();
    let words = replies.lines().last().unwrap().split(' ');
    words
        .filter(|word| !word.starts_with("time="))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_deep_hint_does_not_strengthen_the_level() {
    let hinted = last_reply("4", "play f5d6c3d3c4\nhint all depth 9\ngo\n");
    assert_eq!(hinted, last_reply("4", "play f5d6c3d3c4\ngo\n"));
}

#[test]
fn a_forced_pass_is_scored_to_the_depth_asked_for() {
    let reply = last_reply("max", &format!("play {PASS}\ngo depth 12\n"));
    assert!(
        reply.contains("move=pass") && reply.contains("depth=12"),
        "{reply}"
    );
}
