use reversi::{Bitboard, Choice, Color, Game, Level, Limits, Position, Score};
use serde_json::{from_value, json, to_value};

use crate::{engine, random_game};

#[test]
fn the_core_types_are_written_as_they_print() {
    type All = (Bitboard, Color, Level, Score, Position);
    let all = (
        Position::START.legal_moves(),
        Color::White,
        Level::Trained(9),
        Score::Exact(2),
        Position::START,
    );
    let written =
        json!([["d3", "c4", "f5", "e6"], "white", "9", {"exact": 2}, Position::START.to_string()]);
    assert_eq!(to_value(all).unwrap(), written);
    assert_eq!(from_value::<All>(written).unwrap(), all);
}

#[test]
fn games_and_choices_come_back_and_an_illegal_game_is_refused() {
    for game in (0..50).map(|seed| random_game(seed, 70)) {
        assert_eq!(from_value::<Game>(to_value(&game).unwrap()).unwrap(), game);
    }
    let choice = engine(Level::Trained(3), 1).go(&Limits::default()).unwrap();
    assert_eq!(
        from_value::<Choice>(to_value(&choice).unwrap()).unwrap(),
        choice
    );
    let error = from_value::<Game>(json!({"moves": ["f5", "a1"]})).unwrap_err();
    assert!(error.to_string().starts_with("move 2 (a1)"), "{error}");
}
