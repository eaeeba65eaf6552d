//! `hint` and `analyze`, whose scores NBoard takes to be in discs.

use crate::board::Score;
use crate::engine::{Engine, EngineError, Level};
use crate::notation::formats::ggf::spell;
use crate::protocol::common::Hint;
use crate::protocol::io::Outbox;
use crate::search::{Choice, Limits};
use crate::util::time::Instant;

/// The level that scores in place of a player that counts in points, if the GUI has set no depth.
const FALLBACK_DEPTH: u8 = 8;

/// Scores positions with the engine's player or, where that does not count in discs, with a
/// trained level in its place.
#[derive(Default)]
pub(super) struct Analyst {
    /// The depth that the GUI has set.
    pub depth: Option<u8>,
    fallback: Option<Engine>,
}

impl Analyst {
    /// Streams the best `count` moves.
    pub fn hint(
        &mut self,
        engine: &mut Engine,
        count: usize,
        limits: &Limits,
        out: &mut Outbox,
    ) -> Result<(), EngineError> {
        let started = Instant::now();
        let show = |out: &mut Outbox, choices: &[Choice]| {
            if let Some(best) = choices.first().filter(|_| in_discs(choices)) {
                choices.iter().for_each(|choice| say_line(out, choice));
                say_nodes(out, best, started);
            }
        };
        let hint = Hint::best(count, limits.clone());
        if !in_discs(&out.stream_hint(engine, &hint, show)?) {
            out.stream_hint(self.fallback(engine), &hint, show)?;
        }
        Ok(())
    }

    /// Scores each position of the game, from the end backwards as the protocol asks. The
    /// scores are Black's, as NBoard's graph draws them.
    pub fn analyze(&mut self, engine: &mut Engine, limits: &Limits, out: &mut Outbox) {
        let game = engine.game().clone();
        for made in (0..=game.plies().len()).rev() {
            engine.game_mut().truncate(made);
            let score = self.blacks_score(engine, limits);
            // An interrupted search would put a shallow guess in the graph.
            if limits.stop.is_stopped() || !out.send() {
                break;
            }
            if let Some(score) = score {
                writeln!(out, "analysis {made} {score:.2}");
                out.send();
            }
        }
        *engine.game_mut() = game;
    }

    fn blacks_score(&mut self, engine: &mut Engine, limits: &Limits) -> Option<f32> {
        if let Some(margin) = engine.game().margin() {
            return Some(margin as f32);
        }
        let best = |engine: &mut Engine| discs(engine.hint(1, limits, &mut |_| {}).ok()?.first()?);
        let score = best(engine).or_else(|| best(self.fallback(engine)))?;
        // Adding zero turns -0 into 0.
        Some(score * engine.game().position().turn().sign() as f32 + 0.0)
    }

    fn fallback(&mut self, engine: &Engine) -> &mut Engine {
        let level = Level::Trained(self.depth.unwrap_or(FALLBACK_DEPTH));
        let new = || Engine::new(level, engine.settings().clone());
        let fallback = self.fallback.get_or_insert_with(new);
        fallback.set_level(level);
        fallback.game_mut().clone_from(engine.game());
        fallback
    }
}

pub(super) fn discs(choice: &Choice) -> Option<f32> {
    choice.score.and_then(Score::discs)
}

fn in_discs(choices: &[Choice]) -> bool {
    choices.iter().all(|choice| discs(choice).is_some())
}

/// Adds a `search` or `book` line, if the choice has a score in discs.
pub(super) fn say_line(out: &mut Outbox, choice: &Choice) {
    let Some(score) = discs(choice) else { return };
    let source = if choice.from_book { "book" } else { "search" };
    let line: String = choice.pv.iter().map(|&mv| spell(mv)).collect();
    let depth = match choice.is_exact() {
        true => "100%".into(),
        false => choice.depth.to_string(),
    };
    writeln!(out, "{source} {line} {score:.2} 0 {depth}");
}

pub(super) fn say_nodes(out: &mut Outbox, choice: &Choice, started: Instant) {
    let seconds = started.elapsed().as_secs_f64();
    writeln!(out, "nodestats {} {seconds:.3}", choice.nodes);
}
