use crate::board::{Move, Outcome, Score, Square};

/// A move, with what the player knows about it. A bare [`Square`] converts into one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub mv: Move,
    /// The move's score for the side that plays it, if the player has an opinion.
    pub score: Option<Score>,
    /// Plies searched. A search to the end of the game gives the number of empty squares.
    pub depth: u32,
    /// 100 if the score is proven, or if only the winner was asked for and that is proven. An
    /// estimate has no confidence.
    pub confidence: Option<u8>,
    /// For a selective search to the end of the game: how much it left out, from 1 to 5.
    pub selectivity: Option<u8>,
    /// Positions visited by the whole search so far.
    pub nodes: u64,
    /// The expected line of play, starting with the move.
    pub pv: Vec<Move>,
    /// Whether the move came from the opening book.
    pub from_book: bool,
}

impl Choice {
    /// A move with nothing known about it.
    pub fn new(mv: Move) -> Self {
        Self {
            mv,
            score: None,
            depth: 0,
            confidence: None,
            selectivity: None,
            nodes: 0,
            pv: vec![mv],
            from_book: false,
        }
    }

    /// The same choice with a score.
    #[must_use]
    pub fn with_score(mut self, score: Score) -> Self {
        self.score = Some(score);
        self
    }

    /// Returns a forced pass, whose score is the negation of the best reply's.
    pub(crate) fn pass_before(replies: &[Self]) -> Self {
        let Some(mut choice) = replies.first().cloned() else {
            return Self::new(Move::Pass);
        };
        choice.mv = Move::Pass;
        choice.pv.insert(0, Move::Pass);
        choice.score = choice.score.map(|score| -score);
        choice
    }

    /// How the game ends for the side that plays it, if that is proven.
    pub fn outcome(&self) -> Option<Outcome> {
        let proven = self.is_exact() || self.confidence == Some(100);
        let discs = self.score?.discs().filter(|_| proven)?;
        Some(Outcome::of(discs as i32))
    }

    /// Whether the score is the proven final margin.
    pub fn is_exact(&self) -> bool {
        self.score.is_some_and(Score::is_exact)
    }
}

impl From<Square> for Choice {
    fn from(square: Square) -> Self {
        Self::new(square.into())
    }
}
