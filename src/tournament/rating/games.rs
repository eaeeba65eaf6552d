//! The games that a [`Rater`] asks for.

use super::scale::SCALE;
use super::{Rater, Rating, RatingGame};
use crate::board::Color;
use crate::engine::Settings;
use crate::search::Stop;
use crate::tournament::MatchError;
use crate::tournament::config::entrant::{Entrant, enter};
use crate::tournament::error::Cause;
use crate::tournament::external::PlayerSpec;
use crate::tournament::run::game::{GameSpec, PlayedGame};
use crate::tournament::run::observer::Observer;
use crate::tournament::run::options::RunOptions;
use crate::tournament::run::scheduler::{GameSource, Scheduler};

struct RatingGames {
    rater: Rater,
    batch: Vec<RatingGame>,
    /// The index of the batch's first game.
    first_index: u64,
    next_index: u64,
}

/// Rates a player, or gives its rating so far if `stop` fires.
pub(crate) fn rate(
    player: Entrant,
    rater: Rater,
    options: &RunOptions,
    observer: &mut dyn Observer,
    stop: &Stop,
) -> Result<Rating, MatchError> {
    let settings = Settings::default().single_threaded();
    let opponents = SCALE
        .ladder
        .iter()
        .map(|rung| Entrant::new(PlayerSpec::Level(rung.level), &settings));
    let mut entrants: Vec<_> = [player].into_iter().chain(opponents).collect();
    enter(&mut entrants).map_err(Cause::SameName)?;
    let scheduler = Scheduler {
        entrants: &entrants,
        options,
        max_games: Rater::BATCH_GAMES,
        needs_positions: false,
        tolerates_dropouts: false,
    };
    let mut games = RatingGames {
        rater,
        batch: Vec::new(),
        first_index: 0,
        next_index: 0,
    };
    scheduler.run(&mut games, observer, stop)?;
    Ok(games.rater.rating())
}

impl GameSource<'static> for RatingGames {
    fn next_game(&mut self) -> Option<GameSpec<'static>> {
        // Waiting for the whole batch makes the rating the same at any concurrency.
        if self.rater.games() == self.first_index + self.batch.len() as u64 {
            self.batch = self.rater.next_games()?;
            self.first_index = self.next_index;
        }
        let index = self.next_index;
        let game = self.batch.get((index - self.first_index) as usize)?.clone();
        self.next_index += 1;
        let (mut players, mut seeds) = ([0, 1 + game.rung], [game.own_seed(), game.seed]);
        if game.color == Color::White {
            players.reverse();
            seeds.reverse();
        }
        let opening = Box::new(move || Ok(game.opening.clone()));
        Some(GameSpec {
            index,
            players,
            seeds,
            opening,
            set_up: None,
        })
    }

    fn take_result(&mut self, played: &mut PlayedGame) -> Result<(), Cause> {
        let game = &self.batch[(played.index - self.first_index) as usize];
        self.rater
            .record(game, played.record.margin.unwrap_or_default());
        Ok(())
    }

    fn show(&self, observer: &mut dyn Observer) {
        observer.tick(&|| match self.rater.games() {
            0 => "playing the first games".into(),
            _ => self.rater.rating().to_string(),
        });
    }
}
