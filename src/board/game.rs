//! A position with its history.

use super::{Color, Discs, IllegalMove, Move, Position, Square, Symmetry};

/// A game from any starting position, with play and undo of any depth.
///
/// ```
/// use reversi::{Color, Game};
///
/// let mut game = Game::new();
/// game.play("f5".parse()?)?;
/// game.play("d6".parse()?)?;
/// assert_eq!(game.transcript(), "f5d6");
/// game.undo(1)?;
/// assert_eq!(game.position().turn(), Color::White);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    plies: Vec<Ply>,
    position: Position,
}

/// One turn of a game, a pass included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ply {
    /// The position in which the move was made; its side to move made it.
    pub before: Position,
    /// The move.
    pub mv: Move,
}

/// The first illegal move of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number} ({mv}): {cause}")]
#[non_exhaustive]
pub struct MoveListError {
    /// Its place in the list, from 1.
    pub number: usize,
    /// The move.
    pub mv: Move,
    /// What is wrong with it.
    pub cause: IllegalMove,
}

/// The game has too few moves for an undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there are too few moves to take back")]
#[non_exhaustive]
pub struct NothingToUndo;

impl Game {
    /// A game at the standard start.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same game on a turned or mirrored board. Half of the symmetries change its start.
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let transformed = |ply: &Ply| Ply {
            before: ply.before.transformed(symmetry),
            mv: ply.mv.transformed(symmetry),
        };
        Self {
            plies: self.plies.iter().map(transformed).collect(),
            position: self.position.transformed(symmetry),
        }
    }

    /// A game that starts from this position.
    pub fn from_position(position: Position) -> Self {
        let plies = Vec::new();
        Self { plies, position }
    }

    /// Makes room for this many more moves, and a few passes.
    pub(crate) fn reserve(&mut self, moves: usize) {
        self.plies.reserve(moves + 4);
    }

    /// Where the game began.
    pub fn start(&self) -> Position {
        self.plies.first().map_or(self.position, |ply| ply.before)
    }

    /// Where the game stands.
    pub fn position(&self) -> Position {
        self.position
    }

    /// Every turn so far, passes included.
    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// Every position of the game, from its start to where it stands.
    pub(crate) fn positions(&self) -> impl DoubleEndedIterator<Item = Position> {
        self.plies
            .iter()
            .map(|ply| ply.before)
            .chain([self.position])
    }

    /// Whether the game passes through a board, given in canonical form, in any orientation.
    pub(crate) fn reaches(&self, canonical: Discs) -> bool {
        let mut boards = self.positions().map(Position::discs);
        boards.any(|it| it.empties() == canonical.empties() && it.canonical() == canonical)
    }

    /// The squares played so far, in order.
    pub fn squares(&self) -> impl DoubleEndedIterator<Item = Square> {
        self.plies.iter().filter_map(|ply| ply.mv.square())
    }

    /// The moves in one word, passes left out: `f5d6c3`.
    pub fn transcript(&self) -> String {
        let mut text = Vec::with_capacity(2 * self.plies.len());
        for square in self.squares() {
            text.extend([b'a' + square.column() as u8, b'1' + square.row() as u8]);
        }
        String::from_utf8(text).expect("the names of squares are ASCII")
    }

    /// Black's final margin, once neither side can move.
    pub fn margin(&self) -> Option<i32> {
        self.position.is_over().then(|| self.position.margin())
    }

    /// Plays a move. A forced pass before it may be left out, and is then recorded too.
    /// An illegal move changes nothing.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        let mut before = self.position;
        let after = match before.play(mv) {
            Ok(after) => after,
            Err(cause) => {
                let passed = before.play(Move::Pass).map_err(|_| cause)?;
                let after = passed.play(mv)?;
                let mv = Move::Pass;
                self.plies.push(Ply { before, mv });
                before = passed;
                after
            }
        };
        self.plies.push(Ply { before, mv });
        self.position = after;
        Ok(())
    }

    /// Plays all of the moves, or none if one is illegal.
    pub fn play_all(&mut self, moves: impl IntoIterator<Item = Move>) -> Result<(), MoveListError> {
        let played = self.plies.len();
        for (number, mv) in (1..).zip(moves) {
            if let Err(cause) = self.play(mv) {
                self.truncate(played);
                return Err(MoveListError { number, mv, cause });
            }
        }
        Ok(())
    }

    /// Goes back to where the game stood after this many plies; a larger number changes nothing.
    pub fn truncate(&mut self, plies: usize) {
        if let Some(ply) = self.plies.get(plies) {
            self.position = ply.before;
            self.plies.truncate(plies);
        }
    }

    /// Takes back the last `discs` discs and the passes after them.
    pub fn undo(&mut self, discs: usize) -> Result<(), NothingToUndo> {
        if let Some(skipped) = discs.checked_sub(1) {
            let (index, _) = self.placements().nth(skipped).ok_or(NothingToUndo)?;
            self.truncate(index);
        }
        Ok(())
    }

    /// Goes back to before this side's last disc, and says how many discs that took off.
    pub fn undo_color(&mut self, color: Color) -> Result<usize, NothingToUndo> {
        let skipped = self.placements().position(|(_, mover)| mover == color);
        let discs = skipped.ok_or(NothingToUndo)? + 1;
        self.undo(discs).map(|()| discs)
    }

    /// The index and the mover of each ply that placed a disc, latest first.
    fn placements(&self) -> impl Iterator<Item = (usize, Color)> {
        let plies = self.plies.iter().enumerate().rev();
        plies
            .filter(|(_, ply)| ply.mv != Move::Pass)
            .map(|(index, ply)| (index, ply.before.turn()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After these moves Black must pass, and White then has e3 and f6.
    const PASS: &str = "d3 c3 b3 b2 f5 a3 a1 c1";

    fn moves(text: &str) -> impl Iterator<Item = Move> {
        text.split(' ').map(|mv| mv.parse().unwrap())
    }

    fn game(text: &str) -> Game {
        let mut game = Game::new();
        game.play_all(moves(text)).unwrap();
        game
    }

    #[test]
    fn a_forced_pass_may_be_written_or_left_out() {
        assert!(game(PASS).position().must_pass());
        assert_eq!(
            game(&format!("{PASS} e3")),
            game(&format!("{PASS} pass e3"))
        );
    }

    #[test]
    fn an_illegal_move_after_a_forced_pass_does_not_play_the_pass() {
        let mut played = game(PASS);
        assert!(played.play_all(moves("e3 h8")).is_err());
        assert!(played.play("h8".parse().unwrap()).is_err());
        assert_eq!(played, game(PASS));
    }

    #[test]
    fn undo_takes_back_the_pass_too() {
        let mut played = game(&format!("{PASS} pass"));
        played.undo(1).unwrap();
        assert_eq!(played, game("d3 c3 b3 b2 f5 a3 a1"));
        assert_eq!(played.undo(8), Err(NothingToUndo));
    }

    #[test]
    fn undo_of_a_colour_takes_back_every_reply() {
        let mut played = game(&format!("{PASS} e3"));
        assert_eq!(played.undo_color(Color::Black), Ok(3));
        assert_eq!(played, game("d3 c3 b3 b2 f5 a3"));
    }

    #[test]
    fn a_wipe_out_wins_the_empty_squares() {
        assert_eq!(game("d3 c3 b3 d2 e1 d6 d7 e3 f4").margin(), Some(64));
        assert_eq!(game(PASS).margin(), None);
    }
}
