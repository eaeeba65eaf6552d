//! A library user's player, served in each dialect.

use reversi::{Choice, Engine, Fault, Game, Limits, Player, Settings};

/// Plays the last legal move, and resigns when it is told to search one ply.
struct Last;

impl Player for Last {
    fn name(&self) -> String {
        "last\nmove".into()
    }

    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, Fault> {
        let last = game.position().legal_moves().iter().next_back();
        let played = last.filter(|_| limits.depth != Some(1));
        played.map(Choice::from).ok_or(Fault::Resign)
    }
}

fn served(input: &'static str) -> String {
    let engine = Engine::with_player(Box::new(Last), Settings::default());
    let mut output = Vec::new();
    reversi::serve(engine, None, input.as_bytes(), &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

#[test]
fn it_plays_under_its_own_name_in_every_dialect() {
    let native = served("hello\ngo\n");
    assert!(native.starts_with("ok name=last_move ") && native.contains("\nok move=e6 "));
    assert_eq!(served("name\ngenmove b\n"), "= last_move\n\n= E6\n\n");
    let nboard = served("nboard 2\nset depth 5\ngo\n");
    assert!(nboard.starts_with("set myname last_move\n") && nboard.contains("\n=== E6//"));
}

#[test]
fn it_is_given_the_depth_and_its_failure_is_reported() {
    assert_eq!(served("go depth 1\n"), "error player resigned\n");
    assert!(served("nboard 2\nset depth 1\ngo\n").ends_with("status error: resigned\n"));
}
