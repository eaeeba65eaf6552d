//! A user's own player in a `Match`.

use std::time::Duration;

use reversi::{Choice, Decision, Fault, Game, Level, Limits, Match, Move, Player, Stop};

#[derive(Clone, Copy)]
enum Flawed {
    Panics,
    Passes,
    ThinksUntilStopped,
}

impl Player for Flawed {
    fn name(&self) -> String {
        "flawed".into()
    }

    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, Fault> {
        match self {
            Self::Panics => panic!("on purpose"),
            Self::Passes => return Ok(Choice::new(Move::Pass)),
            Self::ThinksUntilStopped => crate::wait_until(|| limits.stop.is_stopped()),
        }
        Ok(game.position().legal_moves().iter().next().unwrap().into())
    }
}

#[test]
fn a_player_in_this_process_forfeits_like_any_other() {
    for (player, cause) in [
        (Flawed::Panics, "flawed: 1 crash"),
        (Flawed::Passes, "flawed: 1 illegal"),
        (Flawed::ThinksUntilStopped, "flawed: 1 timeout"),
    ] {
        let games = Match::new()
            .player(move || player)
            .level(Level::Easy)
            .games(1);
        let summary = games.movetime(Duration::from_millis(400)).run().unwrap();
        assert_eq!(summary.pairings[0].losses, 1);
        assert!(summary.to_string().contains(cause), "{summary}");
    }
}

#[test]
fn the_library_and_the_command_line_play_the_same_match() {
    let games = Match::new().level(Level::Easy).level(Level::Random);
    let summary = games.games(10).seed(9).run().unwrap();
    let printed = crate::Sandbox::new().run("match easy random --games 10 --seed 9");
    assert_eq!(summary.to_string(), printed.success());
}

#[test]
fn a_match_needs_two_players() {
    let error = Match::new().level(Level::Easy).run().unwrap_err();
    assert!(error.to_string().contains("2 to 100 players"));
}

#[test]
fn an_outside_engine_plays_the_openings_given_and_each_game_is_shown() {
    let mut opening = Game::new();
    opening
        .play_all(["f5", "f6"].map(|mv| mv.parse().unwrap()))
        .unwrap();
    let engine = format!("gtp:'{}' --level minmax", crate::common::BINARY);
    let games = Match::new().engine(&engine).option("name", "outsider");
    let games = games.level(Level::Random).openings([opening]).games(4);
    let mut records = Vec::new();
    let summary = games
        .run_with(|record| records.push(record.clone()))
        .unwrap();
    let won = |record: &&reversi::Record| {
        record
            .winner()
            .is_some_and(|side| (side == reversi::Color::Black) == (record.black == "outsider"))
    };
    assert_eq!(records.len(), 4);
    assert_eq!(
        records.iter().filter(won).count() as u64,
        summary.pairings[0].wins
    );
    assert!(
        records
            .iter()
            .all(|it| it.game.transcript().starts_with("f5f6") && it.game.position().is_over())
    );
}

#[test]
fn a_test_ends_when_it_is_decided_and_leaves_the_callers_signal_alone() {
    let (stop, games) = (
        Stop::default(),
        Match::new().level(Level::Medium).level(Level::Random),
    );
    let summary = games
        .sprt(0.0, 50.0)
        .games(10_000)
        .stop(stop.clone())
        .run()
        .unwrap();
    assert_eq!(summary.pairings[0].decision(), Some(Decision::H1));
    assert!(summary.games < 1000 && summary.pairings[0].llr() > Some(2.9) && !stop.is_stopped());
}

#[test]
fn a_cancelled_match_sums_up_the_games_so_far() {
    let (stop, games) = (
        Stop::default(),
        Match::new().level(Level::Easy).level(Level::Random),
    );
    let games = games.games(100_000).concurrency(1).stop(stop.clone());
    let summary = games.run_with(|record| {
        if record.index == Some(4) {
            stop.stop();
        }
    });
    assert_eq!(summary.unwrap().games, 5);
}

#[test]
fn what_cannot_be_used_is_named_when_the_match_is_run() {
    let two = || Match::new().level(Level::Easy).level(Level::Easy);
    for (games, cause) in [
        (two().engine("gtq:edax"), "gtq:edax"),
        (
            Match::new().level(Level::Easy).engine("gtp:./absent"),
            "cannot start",
        ),
        (two().option("depth", "0"), "player 2: depth"),
        (two().sprt(5.0, 0.0), "ELO0 must be below"),
        (two().openings([]), "one opening or more"),
    ] {
        let error = games.run().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
