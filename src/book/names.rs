//! The names that players give to openings.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::board::{Discs, Game, Position};

const OPENINGS: [(&str, &str); 52] = [
    ("f5d6", "Perpendicular"),
    ("f5d6c3d3c4", "Tiger"),
    ("f5d6c3d3c4b3", "Aubrey"),
    ("f5d6c3d3c4f4c5b3c2", "Rose-Bill"),
    ("f5d6c3d3c4f4c5b3c2e6", "Tamenori"),
    ("f5d6c3d3c4f4e3", "Brightwell"),
    ("f5d6c3d3c4f4e6", "Leader's Tiger"),
    ("f5d6c3d3c4f4f6", "Stephenson"),
    ("f5d6c3d3c4f4f6b4", "Kung"),
    ("f5d6c3d3c4f4f6f3", "Comp'Oth"),
    ("f5d6c3d3c4f4f6g5", "No-Kung"),
    ("f5d6c4d3c5", "Cat"),
    ("f5d6c4d3e6", "Italian"),
    ("f5d6c4g5", "No-Cat"),
    ("f5d6c4g5c6", "Swallow"),
    ("f5d6c5f4d3", "Horse"),
    ("f5d6c5f4e3c6d3f3", "Ralle"),
    ("f5d6c5f4e3c6d3f6e6d7", "Rose"),
    ("f5d6c5f4e3c6d3f6e6d7e7", "Greenberg"),
    ("f5d6c5f4e3c6d3f6e6d7g3c4", "Rose-Birth"),
    ("f5d6c5f4e3c6d3f6e6d7g4", "Flat"),
    ("f5d6c5f4e3c6d3f6e6d7g4c4", "Rotating Flat"),
    ("f5d6c5f4e3c6d7", "Bhagat"),
    ("f5d6c5f4e3c6e6", "Inoue"),
    ("f5d6c5f4e3c6e6f6", "Iago"),
    ("f5d6c5f4e3c6f3", "Shaman"),
    ("f5d6c5f4e3d3", "Mimura"),
    ("f5f4", "Parallel"),
    ("f5f6", "Diagonal"),
    ("f5f6c4f4", "Semi-Wing"),
    ("f5f6d3f4", "Wing"),
    ("f5f6e6f4c3", "Buffalo"),
    ("f5f6e6f4c3c4", "Hokuriku Buffalo"),
    ("f5f6e6f4c3d7f3", "Maruoka Buffalo"),
    ("f5f6e6f4e3", "Cow"),
    ("f5f6e6f4e3c5c4", "Rose-v-Toth"),
    ("f5f6e6f4e3c5c4d3c3", "Landau"),
    ("f5f6e6f4e3c5c4d3f3e2", "Maruoka"),
    ("f5f6e6f4e3c5c4e7", "Tanida"),
    ("f5f6e6f4e3c5c4e7b5e2", "Sailboat"),
    ("f5f6e6f4e3c5c4e7g4", "Aircraft"),
    ("f5f6e6f4e3c5g5", "Bat"),
    ("f5f6e6f4e3d6", "Chimney"),
    ("f5f6e6f4g3", "Rocket"),
    ("f5f6e6f4g3f3g4", "Hamilton"),
    ("f5f6e6f4g4", "Raccoon Dog"),
    ("f5f6e6f4g5", "Heath"),
    ("f5f6e6f4g5d6", "Heath-Chimney"),
    ("f5f6e6f4g5e7d7", "Iwasaki"),
    ("f5f6e6f4g5e7e3", "Heath-Bat"),
    ("f5f6e6f4g6", "Snake"),
    ("f5f6e6f4g7", "X-square"),
];

/// The name of the opening that ends in this position, by any order of moves and in any orientation.
///
/// ```
/// let mut game = reversi::Game::new();
/// for mv in ["c4", "e3", "f6", "e6", "f5"] {
///     game.play(mv.parse()?)?;
/// }
/// assert_eq!(reversi::opening_name(game.position()), Some("Tiger"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn opening_name(position: Position) -> Option<&'static str> {
    NAMES.get(&position.discs().canonical()).copied()
}

/// The name of the last named opening that a game went through.
pub(crate) fn last_opening_name(game: &Game) -> Option<&'static str> {
    game.positions().rev().find_map(opening_name)
}

/// The moves of the opening with this name, in any letter case.
pub(crate) fn opening_moves(name: &str) -> Option<&'static str> {
    let mut openings = OPENINGS.into_iter();
    openings.find_map(|(moves, known)| known.eq_ignore_ascii_case(name).then_some(moves))
}

static NAMES: LazyLock<HashMap<Discs, &str>> = LazyLock::new(|| {
    let reached = |moves: &str| {
        let mut squares = (0..moves.len())
            .step_by(2)
            .map(|at| moves[at..at + 2].parse().ok());
        squares.try_fold(Position::START, |position, mv| position.play(mv?).ok())
    };
    OPENINGS
        .iter()
        .filter_map(|&(moves, name)| Some((reached(moves)?.discs().canonical(), name)))
        .collect()
});

#[cfg(test)]
mod tests {
    #[test]
    fn every_opening_is_legal_and_a_position_of_its_own() {
        assert_eq!(super::NAMES.len(), super::OPENINGS.len());
    }
}
