//! Plays many games side by side, so that an agent such as a neural network is asked for many moves
//! in one call.

use std::convert::Infallible;

use super::config::entrant::Entrant;
use super::config::plan::{MatchOptions, Plan};
use super::error::Cause;
use super::external::PlayerSpec;
use super::{MatchError, OpeningChoice, Rater, Rating, Summary};
use crate::board::{Game, Move};
use crate::engine::{Batch, Level, Player, Settings};
use crate::notation::Record;
use crate::search::{Limits, Stop};

/// A player of games that run in [`Lockstep`].
pub enum Contender<'a> {
    /// A level, with the default settings. It searches each move on one thread, from an empty table.
    Level(Level),
    /// A name, and a function that chooses a move in each of several games. It runs on the calling
    /// thread, and is never asked to pass.
    Agent(String, Choose<'a>),
}

type Choose<'a> = Box<dyn FnMut(&[&Game]) -> Vec<Move> + 'a>;

/// Plays the games of a match or a rating for agents that choose many moves at once.
///
/// ```
/// use reversi::{Contender, Game, Level, Lockstep, Move, Stop};
///
/// let first_square = |game: &&Game| game.position().legal_moves().iter().next().map(Move::from);
/// let agent = Box::new(|games: &[&Game]| games.iter().filter_map(first_square).collect());
/// let players = [Contender::Agent("first".into(), agent), Contender::Level(Level::Medium)];
/// let summary = Lockstep::new(16, 2, Stop::default()).duel(players, 20, 1, |_| {})?;
/// assert!(summary.pairings[0].losses > summary.pairings[0].wins);
/// # Ok::<(), reversi::MatchError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Lockstep {
    width: usize,
    threads: usize,
    stop: Stop,
    settings: Settings,
}

/// A game in progress.
struct Table {
    /// The game's place in its schedule.
    index: usize,
    game: Game,
    /// Black and White.
    seats: [Seat; 2],
}

enum Seat {
    /// The contender with this number.
    Agent(usize),
    Level(Box<dyn Player>),
}

impl Lockstep {
    /// Makes a runner that gives an agent at most `width` games in one call, and has the levels
    /// search on `threads` threads. After `stop`, a result covers only the games that were finished.
    pub fn new(width: usize, threads: usize, stop: Stop) -> Self {
        Self {
            width: width.max(1),
            threads,
            stop,
            settings: Settings {
                search_pool: Some(Default::default()),
                ..Settings::default().single_threaded()
            },
        }
    }

    /// Plays a match with the openings, seeds and statistics of `reversi match --openings balanced`.
    /// `progress` gets the number of finished games. An agent's illegal move is an error.
    pub fn duel(
        &self,
        mut contenders: [Contender; 2],
        games: u64,
        seed: u64,
        mut progress: impl FnMut(u64),
    ) -> Result<Summary, MatchError> {
        let options = MatchOptions {
            games,
            seed,
            openings: Some(OpeningChoice::Balanced),
            ..MatchOptions::default()
        };
        let entrants = contenders.iter().map(|it| self.entrant(it)).collect();
        let (plan, mut results) = Plan::new(entrants, options)?;
        let schedule = results.schedule.clone();
        let (mut upcoming, mut tables, mut done) = (schedule.games(), Vec::new(), 0);
        while done < games && !self.stop.is_stopped() {
            // Each finished game is replaced at once, which keeps the agents' batches full.
            let room = self.width.max(self.threads) - tables.len();
            let starting: Vec<_> = upcoming.by_ref().take(room).collect();
            let Ok(()) = Batch::map(
                self.threads,
                &starting,
                &self.stop,
                |it| (it, plan.openings.game(it.round())),
                |(scheduled, game)| {
                    let (players, seeds) = (scheduled.players, plan.seeds(scheduled.index));
                    let seat = |side: usize| self.seat(&contenders, players[side], seeds[side]);
                    let (index, seats) = (scheduled.index as usize, [0, 1].map(seat));
                    tables.push(Table { index, game, seats });
                    Ok::<_, Infallible>(())
                },
            );
            for Table { index, game, .. } in self.play_round(&mut tables, &mut contenders)? {
                let scheduled = schedule.game(index as u64).expect("it was scheduled");
                let [black, white] = scheduled.players.map(|it| results.manifest.name(it));
                let mut record = Record::new(black, white, game);
                record.index = Some(scheduled.index);
                done += u64::from(results.add(&record) == Ok(true));
            }
            progress(done);
        }
        Ok(results.summary(None))
    }

    /// Plays the games that `rater` asks for. `progress` gets the number of finished games.
    pub fn rate(
        &self,
        contender: Contender,
        mut rater: Rater,
        mut progress: impl FnMut(u64),
    ) -> Result<Rating, MatchError> {
        let (mut contenders, mut done) = ([contender], 0);
        while !self.stop.is_stopped()
            && let Some(planned) = rater.next_games_for(self.width, self.threads, &self.stop)
        {
            let mut tables = Vec::with_capacity(planned.len());
            for (index, it) in planned.iter().enumerate() {
                let own = self.seat(&contenders, 0, it.own_seed());
                let mut seats = [own, self.level_seat(it.opponent, it.seed)];
                seats.rotate_left(it.color as usize);
                let game = it.opening.clone();
                tables.push(Table { index, game, seats });
            }
            while !tables.is_empty() && !self.stop.is_stopped() {
                for table in self.play_round(&mut tables, &mut contenders)? {
                    rater.record(&planned[table.index], table.game.position().margin());
                    done += 1;
                }
                progress(done);
            }
        }
        Ok(rater.rating())
    }

    /// Lets the levels move, and then each agent. Returns the games that have ended.
    fn play_round(
        &self,
        tables: &mut Vec<Table>,
        contenders: &mut [Contender],
    ) -> Result<Vec<Table>, MatchError> {
        let limits = Limits::until(&self.stop);
        let is_levels_turn = |table: &&mut Table| table.waits_for().is_none();
        let busy: Vec<_> = tables.iter_mut().filter(is_levels_turn).collect();
        let advance = |table: &mut Table| table.advance(&limits);
        let Ok(()) = Batch::map(self.threads, busy, &self.stop, advance, Ok::<_, Infallible>);
        for (number, contender) in contenders.iter_mut().enumerate() {
            let Contender::Agent(name, choose) = contender else {
                continue;
            };
            let is_its_turn = |table: &&mut Table| table.waits_for() == Some(number);
            let mut waiting: Vec<_> = tables.iter_mut().filter(is_its_turn).collect();
            for batch in (waiting.chunks_mut(self.width)).take_while(|_| !self.stop.is_stopped()) {
                let moves = choose(&batch.iter().map(|it| &it.game).collect::<Vec<_>>());
                if !self.stop.is_stopped() {
                    play_all(batch, &moves).map_err(|cause| Cause::Agent(name.clone(), cause))?;
                }
            }
        }
        // A search that was stopped may have played a poor move.
        let has_ended = |it: &mut Table| it.game.position().is_over() && !self.stop.is_stopped();
        Ok(tables.extract_if(.., has_ended).collect())
    }

    fn seat(&self, contenders: &[Contender], number: usize, seed: u64) -> Seat {
        match contenders[number] {
            Contender::Level(level) => self.level_seat(level, seed),
            Contender::Agent(..) => Seat::Agent(number),
        }
    }

    fn level_seat(&self, level: Level, seed: u64) -> Seat {
        let mut player = level.player(&self.settings);
        player.new_game(seed).expect("a level never fails");
        Seat::Level(player)
    }

    /// The contender as the statistics know it. They need only an agent's name.
    fn entrant(&self, contender: &Contender) -> Entrant {
        let (level, name) = match contender {
            Contender::Level(level) => (*level, None),
            Contender::Agent(name, _) => (Level::Random, Some(name.clone())),
        };
        let mut entrant = Entrant::new(PlayerSpec::Level(level), &self.settings);
        entrant.default_name = name;
        entrant
    }
}

fn play_all(tables: &mut [&mut Table], moves: &[Move]) -> Result<(), String> {
    if moves.len() != tables.len() {
        return Err(format!(
            "gave {} moves for {} games",
            moves.len(),
            tables.len()
        ));
    }
    tables.iter_mut().zip(moves).try_for_each(|(table, &mv)| {
        (table.game.play(mv)).map_err(|cause| format!("played {mv}, but {cause}"))
    })
}

impl Table {
    /// The agent that has a disc to place, if one has.
    fn waits_for(&self) -> Option<usize> {
        let position = self.game.position();
        match self.seats[position.turn() as usize] {
            Seat::Agent(number) if !position.legal_moves().is_empty() => Some(number),
            _ => None,
        }
    }

    /// Plays the levels' moves and any forced passes, until an agent has a move or the game ends.
    fn advance(&mut self, limits: &Limits) {
        while let position = self.game.position()
            && !position.is_over()
            && !limits.stop.is_stopped()
        {
            let mv = match &mut self.seats[position.turn() as usize] {
                _ if position.must_pass() => Move::Pass,
                Seat::Agent(_) => return,
                Seat::Level(player) => {
                    let choice = player.choose(&self.game, limits);
                    choice.expect("a level never fails").mv
                }
            };
            self.game.play(mv).expect("a level plays legal moves");
        }
    }
}
