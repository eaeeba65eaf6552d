//! The games that a match still lacks.

use super::forfeits::describe_forfeit;
use super::game::{GameSpec, PlayedGame};
use super::observer::Observer;
use super::roster::Roster;
use super::scheduler::{GameSource, SaveJob, Scheduler};
use crate::search::Stop;
use crate::tournament::config::plan::Plan;
use crate::tournament::config::schedule::ScheduledGame;
use crate::tournament::error::{Cause, MatchError};
use crate::tournament::store::journal::Journal;
use crate::tournament::store::results::Results;

struct MatchGames<'a> {
    plan: &'a Plan,
    results: &'a mut Results,
    journal: Option<&'a mut Journal>,
    /// The games that have not been considered yet.
    upcoming: Box<dyn Iterator<Item = ScheduledGame> + Send>,
    done: u64,
    total: u64,
}

/// Plays the games that `results` lacks, until they are done or `stop` fires.
pub(crate) fn play_match(
    plan: &Plan,
    results: &mut Results,
    journal: Option<&mut Journal>,
    observer: &mut dyn Observer,
    stop: &Stop,
) -> Result<(), MatchError> {
    let (mut done, mut left) = (0, 0);
    for scheduled in results.schedule.games().filter(|it| plan.includes(it)) {
        done += u64::from(results.has_game(scheduled.index));
        left += u64::from(results.needs(&scheduled));
    }
    let openings =
        results.schedule.rounds() + results.manifest.opening_offset(results.pairings.len() - 1);
    let scheduler = Scheduler {
        entrants: &plan.entrants,
        options: &plan.options.run_options,
        max_games: left,
        needs_positions: plan.openings.needs_positions(openings),
        tolerates_dropouts: plan.entrants.len() > 2,
    };
    (plan.openings.warnings.iter()).for_each(|warning| observer.warn(warning.clone()));
    let upcoming = Box::new(results.schedule.clone().into_playing_order());
    let mut games = MatchGames {
        plan,
        results,
        journal,
        upcoming,
        done,
        total: done + left,
    };
    scheduler.run(&mut games, observer, stop)?;
    // A decided test drops the games past its last pair, so that its result is the same at any
    // concurrency.
    if games.results.drop_games_after_decision()
        && let Some(journal) = games.journal
    {
        journal.keep_only(games.results).map_err(Cause::from)?;
    }
    Ok(())
}

impl<'a> GameSource<'a> for MatchGames<'a> {
    fn begin(&mut self, _: &Roster, observer: &mut dyn Observer) -> Result<(), Cause> {
        if self.done < self.total {
            self.results.manifest.add_players_of(&self.plan.manifest());
        }
        if let Some(journal) = &mut self.journal
            && let Some(note) = journal.begin(self.results)?
        {
            observer.note(note);
        }
        observer.begin(self.done, self.total);
        Ok(())
    }

    fn next_game(&mut self) -> Option<GameSpec<'a>> {
        let (plan, results) = (self.plan, &self.results);
        let scheduled = self
            .upcoming
            .find(|it| plan.includes(it) && results.needs(it))?;
        let number = results.manifest.opening_number(&scheduled);
        let log = self.journal.as_ref().and_then(|it| it.openings.clone());
        let opening = move || match (&log, plan.openings.game(number)) {
            (Some(log), generated) => Ok(log.lock().get_or_insert(number, generated)?),
            (None, generated) => Ok(generated),
        };
        Some(GameSpec {
            index: scheduled.index,
            players: scheduled.players,
            seeds: plan.seeds(scheduled.index),
            opening: Box::new(opening),
            set_up: None,
        })
    }

    fn take_result(&mut self, played: &mut PlayedGame) -> Result<(), Cause> {
        let record = &mut played.record;
        if let Some(journal) = &mut self.journal {
            if let Some(headline) = describe_forfeit(record) {
                let text = format!("{headline}\n{}\n", played.last_lines.join("\n"));
                journal.save_forfeit(played.index, &text)?;
            }
            record.match_id = Some(self.results.id.clone());
            journal.append(record)?;
        }
        let entered = self.results.add(record);
        debug_assert_eq!(entered, Ok(true), "the game came from the schedule");
        if let Some(log) = self.journal.as_ref().and_then(|it| it.openings.as_ref())
            && let Some(scheduled) = self.results.schedule.game(played.index)
            && let opening = self.results.manifest.opening_number(&scheduled)
            && !self.results.needs_opening(opening)
        {
            log.lock().release(opening);
        }
        self.done += 1;
        if let Some(spectator) = &self.plan.options.run_options.spectator {
            spectator.game(record);
        }
        Ok(())
    }

    fn is_decided(&self) -> bool {
        self.results.is_decided()
    }

    fn show(&self, observer: &mut dyn Observer) {
        if let Some(spectator) = &self.plan.options.run_options.spectator {
            spectator.results(self.results, [self.done, self.total]);
        }
        observer.tick(&|| self.results.running_score());
    }

    fn save_job(&mut self) -> Option<SaveJob> {
        Some(Box::new(self.journal.as_mut()?.sync_job()))
    }
}
