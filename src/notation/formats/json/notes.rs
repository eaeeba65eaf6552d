//! The notes on a game's moves, as JSON holds them: one for each disc after the opening.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::board::Move;
use crate::notation::clock::from_seconds;
use crate::notation::note::{append, parse_glyph};
use crate::notation::{Decimal, Note, Problem, Record};

#[derive(Serialize)]
pub(crate) struct Notes {
    /// The discs before the first note.
    pub opening: usize,
    pub notes: Vec<DiscNote>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct DiscNote {
    #[serde(skip_serializing_if = "Option::is_none")]
    ms: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ms_left: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// The note on the pass before this disc.
    #[serde(skip_serializing_if = "Option::is_none")]
    pass: Option<Box<DiscNote>>,
}

impl Notes {
    pub fn of(record: &Record) -> Self {
        let (mut opening, mut notes, mut pass) = (0, Vec::new(), None);
        for (number, ply) in record.game.plies().iter().enumerate() {
            let note = Some(record.note(number)).filter(|note| **note != Note::EMPTY);
            match ply.mv {
                Move::Pass => pass = note.map(|note| Box::new(DiscNote::of(note))),
                _ if notes.is_empty() && note.is_none() && pass.is_none() => opening += 1,
                _ => notes.push(DiscNote {
                    pass: pass.take(),
                    ..note.map(DiscNote::of).unwrap_or_default()
                }),
            }
        }
        notes.extend(pass.map(|pass| DiscNote {
            pass: Some(pass),
            ..DiscNote::default()
        }));
        if notes.is_empty() {
            opening = record.imposed_moves();
        }
        Self { opening, notes }
    }

    /// Adds the notes to a record that already has its moves.
    pub fn annotate(self, record: &mut Record) -> Result<(), Problem> {
        record.notes.get_or_insert_default();
        let plies = record.game.plies().iter().enumerate();
        let discs = plies
            .filter(|(_, ply)| ply.mv != Move::Pass)
            .map(|(number, _)| number);
        let mut discs = discs.skip(self.opening).collect::<Vec<_>>().into_iter();
        for mut note in self.notes {
            let (ply, pass) = (discs.next(), note.pass.take());
            let note = note.into_note();
            match (ply, pass) {
                (Some(ply), pass) => {
                    pass.into_iter()
                        .for_each(|it| record.annotate_ply(ply.saturating_sub(1), it.into_note()));
                    record.annotate_ply(ply, note);
                }
                (None, Some(pass)) if record.game.play(Move::Pass).is_ok() => {
                    record.annotate(pass.into_note())
                }
                (None, _) => return Err(Problem::syntax("there are more notes than moves")),
            }
        }
        Ok(())
    }
}

impl DiscNote {
    fn of(note: &Note) -> Self {
        let number = |value: f64| match value.fract() {
            0.0 => Some((value as i64).into()),
            _ => Number::from_f64(value),
        };
        let millis = |time: Duration| number(time.as_micros() as f64 / 1e3);
        Self {
            ms: note.time.and_then(millis),
            score: note.score.and_then(|score| number(score.value())),
            depth: note.depth.map(Number::from),
            nodes: note.nodes.map(Number::from),
            ms_left: note.left.and_then(millis),
            comment: note.comment.clone(),
            mark: Some(note.marks()).filter(|marks| !marks.is_empty()),
            name: note.name.clone(),
            pass: None,
        }
    }

    fn into_note(self) -> Note {
        let time = |millis: Number| from_seconds(millis.as_f64()? / 1e3);
        let whole = |number: Number| number.as_u64().or(number.as_f64().map(|it| it as u64));
        let mut note = Note {
            score: self.score.and_then(|score| Decimal::new(score.as_f64()?)),
            depth: self.depth.and_then(|depth| whole(depth)?.try_into().ok()),
            time: self.ms.and_then(time),
            left: self.ms_left.and_then(time),
            nodes: self.nodes.and_then(whole),
            comment: self.comment,
            nags: Vec::new(),
            name: self.name,
        };
        for word in self.mark.iter().flat_map(|marks| marks.split_whitespace()) {
            match parse_glyph(word) {
                Some(nag) => note.add_nag(nag),
                None => append(&mut note.comment, word),
            }
        }
        note
    }
}
