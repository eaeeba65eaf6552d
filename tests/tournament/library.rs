//! A user's own player in a `Match`.

use std::time::Duration;

use reversi::{Choice, Fault, Game, Level, Limits, Match, Move, Player};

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
