//! An analysis as JSON, for `--json` and for the page's script alike.

use serde_json::{Value, json};

use crate::board::{Color, Move, Position, Score};
use crate::engine::analysis::{Accuracy, Analysis, Best, PHASES, Review};

impl Analysis {
    pub(crate) fn to_json(&self) -> Value {
        let record = &self.record;
        let moves: Value = (1..).zip(&self.moves).map(review).collect();
        let mut object = json!({
            "version": 1,
            "game": record.place.game,
            "black": record.black,
            "white": record.white,
            "margin": record.margin,
            "termination": record.termination.name(),
            "level": self.level.to_string(),
            "moves": moves,
            "next": self.next.as_ref().map(best),
            "summary": {"black": self.side(Color::Black), "white": self.side(Color::White)},
        });
        if record.game.start() != Position::START {
            object["start"] = record.game.start().to_string().into();
        }
        if let Some(winner) = record.named_winner {
            object["winner"] = winner.to_string().into();
        }
        if let Some(name) = self.opening() {
            object["opening"] = name.into();
        }
        if let Some(game) = record.game_field() {
            object["game"] = game.clone();
        }
        if let Some(played) = record.played {
            object["played"] = played.to_string().into();
        }
        object
    }

    fn side(&self, color: Color) -> Value {
        let mut object = accuracy(self.accuracy(color));
        for (phase, figures) in PHASES.iter().zip(self.accuracy_by_phase(color)) {
            object[phase] = accuracy(figures);
        }
        object
    }
}

fn accuracy(summary: Accuracy) -> Value {
    json!({
        "moves": summary.moves,
        "best_moves": summary.best_moves,
        "measured_moves": summary.measured_moves,
        "discs_lost": number(summary.discs_lost),
        "mean_loss": summary.mean_loss().map(number),
        "mistakes": summary.mistakes,
        "blunders": summary.blunders,
    })
}

fn best(best: &Best) -> Value {
    let mut object = json!({
        "color": best.color.to_string(),
        "best": best.mv.to_string(),
        "best_score": number(best.score.value()),
        "best_unit": unit(best.score),
        "exact": best.score.is_exact(),
        "pv": best.line.iter().map(ToString::to_string).collect::<Value>(),
    });
    if !best.scores.is_empty() {
        let scored = |&(mv, score): &(Move, Score)| json!({"move": mv.to_string(), "score": number(score.value()), "unit": unit(score)});
        object["scores"] = best.scores.iter().map(scored).collect();
    }
    object
}

fn review((place, review): (u32, &Review)) -> Value {
    let mut object = best(&review.best);
    object["number"] = place.into();
    object["move"] = review.mv.to_string().into();
    object["score"] = number(review.score.value());
    object["unit"] = unit(review.score).into();
    object["loss"] = review.loss().map(number).into();
    object["book"] = review.in_book.into();
    object["mark"] = review.mark().into();
    object["changes_result"] = review.changes_result().into();
    object["imposed"] = review.is_imposed.into();
    object["exact"] = review.is_exact().into();
    object
}

fn unit(score: Score) -> &'static str {
    score.discs().map_or("points", |_| "discs")
}

/// To two decimals, and an integer where it is whole.
fn number(value: impl Into<f64>) -> Value {
    let rounded = (value.into() * 100.0).round() / 100.0;
    if rounded.fract() == 0.0 {
        (rounded as i64).into()
    } else {
        rounded.into()
    }
}
