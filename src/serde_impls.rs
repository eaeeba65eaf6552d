//! The `serde` feature. A type is written as the text that it prints as, and a game is checked by
//! the rules when it is read.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::board::{Bitboard, Color, Game, Move, Position, Square};
use crate::engine::Level;

macro_rules! as_text {
    ($($kind:ty),*) => {$(
        impl Serialize for $kind {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $kind {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(Error::custom)
            }
        }
    )*};
}

as_text!(Square, Move, Color, Position, Level);

/// A list of squares, since JavaScript cannot hold the 64 bits in a number.
impl Serialize for Bitboard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Bitboard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<Square>::deserialize(deserializer)?
            .into_iter()
            .collect())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Game")]
struct Listed {
    #[serde(default)]
    start: Position,
    moves: Vec<Move>,
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (start, moves) = (
            self.start(),
            self.plies().iter().map(|ply| ply.mv).collect(),
        );
        Listed { start, moves }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Listed { start, moves } = Listed::deserialize(deserializer)?;
        let mut game = Self::from_position(start);
        game.play_all(moves).map_err(Error::custom)?;
        Ok(game)
    }
}
