//! A game's variations. A record keeps each one as a whole line of play from the game's start, and
//! the formats that nest them are written from a tree of those lines.

use super::{Note, Problem, Record};
use crate::board::{Game, Move, Ply};

/// The most variations in one game. Each is a whole line in memory.
const MAX_VARIATIONS: usize = 5000;

impl Record {
    /// A record of some moves and nothing else, to add notes to.
    pub(super) fn line(game: Game) -> Self {
        Self::new("", "", game)
    }

    pub(super) fn add_variation(&mut self, line: Self) -> Result<(), Problem> {
        if self.variations.len() == MAX_VARIATIONS {
            let message = format!("the game has more than {MAX_VARIATIONS} variations");
            return Err(Problem::Limit(message));
        }
        self.variations.push(line);
        Ok(())
    }

    /// The first plies of the game and of its variations, each with the tree that follows it.
    pub(super) fn move_tree(&self) -> Vec<Node> {
        let mut roots = Vec::new();
        for (number, line) in [self].into_iter().chain(&self.variations).enumerate() {
            let (mut siblings, plies) = (&mut roots, line.game.plies());
            let last_disc = plies.iter().rposition(|ply| ply.mv != Move::Pass);
            for (at, &ply) in plies.iter().enumerate() {
                // A line that goes on past the game's end repeats its last move, or else it would
                // be read back as part of the game.
                let goes_on = Some(at) < last_disc;
                let is_shared = |node: &Node| node.ply == ply && !(node.ends_game && goes_on);
                let index = siblings.iter().position(is_shared).unwrap_or_else(|| {
                    siblings.push(Node {
                        ply,
                        note: Note::EMPTY,
                        ends_game: number == 0 && !goes_on,
                        children: Vec::new(),
                    });
                    siblings.len() - 1
                });
                siblings[index].note.add(line.note(at).clone());
                siblings = &mut siblings[index].children;
            }
        }
        roots
    }
}

/// A ply in a tree of moves. Its first child continues its line, and the others are variations.
pub(super) struct Node {
    pub ply: Ply,
    pub note: Note,
    ends_game: bool,
    pub children: Vec<Node>,
}
