//! One game as people play it: the first four discs may be theirs to place, and a forced pass
//! plays itself.

use std::fmt;

use crate::board::{Bitboard, Color, Game, ImpossibleCentre, Move, Position, Square};

/// How each game begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// The sides take turns to fill the centre, Black first, and nothing is turned until it is full.
    Empty,
    From(Position),
}

impl Start {
    pub const STANDARD: Self = Self::From(Position::START);

    /// Whether the position is the user's own, which could give either side any advantage.
    pub(super) fn is_set_up(self) -> bool {
        self != Self::Empty && self != Self::STANDARD
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => f.write_str("empty"),
            Self::From(Position::START) => f.write_str("standard"),
            Self::From(position) => position.fmt(f),
        }
    }
}

/// A disc that was put down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn {
    pub color: Color,
    pub square: Square,
    pub flips: Bitboard,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LiveGame {
    start: Start,
    turns: Vec<Turn>,
    /// `None` until the centre of an empty board is full.
    game: Option<Game>,
    /// Whether an undo or a hint was used.
    pub assisted: bool,
}

impl LiveGame {
    pub fn new(start: Start) -> Self {
        let game = match start {
            Start::Empty => None,
            Start::From(position) => Some(Game::from_position(position)),
        };
        let mut live_game = Self {
            start,
            turns: Vec::new(),
            game,
            assisted: false,
        };
        live_game.pass_if_forced();
        live_game
    }

    pub fn start(&self) -> Start {
        self.start
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// The game under the usual rules, once there is one.
    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    pub fn position(&self) -> Position {
        self.game()
            .map_or_else(|| self.placed_so_far(), Game::position)
    }

    fn placed_so_far(&self) -> Position {
        let place = |position: Position, turn: &Turn| position.place_in_centre(turn.square);
        let placed = self.turns.iter().try_fold(Position::EMPTY, place);
        placed.expect("each was placed by the rules")
    }

    /// Where the side to move may play: nowhere only after the end.
    pub fn legal_moves(&self) -> Bitboard {
        match self.game() {
            Some(game) => game.position().legal_moves(),
            None => self.position().free_centre(),
        }
    }

    /// Black's margin, after the end.
    pub fn margin(&self) -> Option<i32> {
        self.game()?.margin()
    }

    /// The side that has just had to pass.
    pub fn passed(&self) -> Option<Color> {
        let last = self.game()?.plies().last()?;
        (last.mv == Move::Pass).then(|| last.before.turn())
    }

    pub fn play(&mut self, square: Square) -> Result<(), ImpossibleCentre> {
        let before = self.position();
        let flips = match &mut self.game {
            Some(game) => game.play(square.into()).map(|()| before.flips(square))?,
            None => before.place_in_centre(square).map(|_| Bitboard::EMPTY)?,
        };
        self.turns.push(Turn {
            color: before.turn(),
            square,
            flips,
        });
        if self.game.is_none() && self.placed_so_far().free_centre().is_empty() {
            self.game = Some(Game::from_position(self.placed_so_far()));
        }
        self.pass_if_forced();
        Ok(())
    }

    fn pass_if_forced(&mut self) {
        if let Some(game) = &mut self.game {
            // The rules refuse a pass that is not forced.
            game.play(Move::Pass).ok();
        }
    }

    /// Goes back to before the last disc of a side that `counts`, and gives that disc's square.
    pub fn undo(&mut self, counts: impl Fn(Color) -> bool) -> Option<Square> {
        let index = self.turns.iter().rposition(|turn| counts(turn.color))?;
        let turns = std::mem::replace(self, Self::new(self.start)).turns;
        for turn in &turns[..index] {
            self.play(turn.square).expect("it was legal the first time");
        }
        self.assisted = true;
        Some(turns[index].square)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::random::Random;

    fn live_game(start: Start, moves: &str) -> LiveGame {
        let mut live_game = LiveGame::new(start);
        for square in moves.split(' ') {
            live_game.play(square.parse().unwrap()).unwrap();
        }
        live_game
    }

    #[test]
    fn placing_the_centre_crosswise_gives_the_standard_start() {
        let placed = live_game(Start::Empty, "d5 d4 e4 e5");
        assert_eq!(placed.game(), Some(&Game::new()));
    }

    #[test]
    fn placing_keeps_to_the_free_centre_squares() {
        let mut placing = live_game(Start::Empty, "d4");
        assert_eq!(placing.margin(), None);
        assert_eq!(placing.legal_moves().to_string(), "e4,d5,e5");
        assert_eq!(
            placing.play("c4".parse().unwrap()),
            Err(ImpossibleCentre::OffCentre)
        );
        assert!(placing.play("d4".parse().unwrap()).is_err());
        assert_eq!(placing, live_game(Start::Empty, "d4"));
    }

    #[test]
    fn a_forced_pass_plays_itself() {
        let played = live_game(Start::STANDARD, "d3 c3 b3 b2 f5 a3 a1 c1");
        assert_eq!(played.passed(), Some(Color::Black));
        assert_eq!(played.legal_moves().to_string(), "e3,f6");
    }

    #[test]
    fn undo_retraces_any_game_to_its_start() {
        let mut random = Random::new(1);
        for start in [Start::Empty, Start::STANDARD].repeat(20) {
            let mut played = LiveGame::new(start);
            played.assisted = true;
            let mut earlier = Vec::new();
            while let Some(square) = random.pick(played.legal_moves()) {
                earlier.push((played.clone(), square));
                played.play(square).unwrap();
            }
            assert!(played.margin().is_some());
            for (before, square) in earlier.into_iter().rev() {
                assert_eq!(played.undo(|_| true), Some(square));
                assert_eq!(played, before);
            }
            assert_eq!(played.undo(|_| true), None);
        }
    }
}
