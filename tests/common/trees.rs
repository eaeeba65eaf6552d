//! Seeded games with variations, notes and awkward text, for the property tests.

use reversi::{Game, Move};
use serde_json::{Value, json};

use crate::mutate::Mutator;

/// What one format or another gives a meaning to.
#[rustfmt::skip]
const PIECES: [&str; 50] = [
    "{", "}", "(", ")", "[", "]", ";", "\\", "\"", "'", ",", ", \"", "\n", "\r", "\r\n", "\n\n", "\t",
    " ", "\0", "\x0b", "\x1b[2J", "\u{85}", "\u{2028}", "\u{feff}", "\u{a0}", "｝", "（", "”", "黒",
    "👩\u{200d}💻", "❤\u{fe0f}", "f5 d6", "ok", "word", "1-0", "*", "%", "#", "$1", "!", "=", "&#10;",
    "+1.50/12", "nag=1", "[%clk 0:00:01]", "\n[Event \"x\"]\n", "\n(;GM[2]", "CA[GB2312",
    "\"moves\":", "\n{\"moves\":\"f5\"}\n",
];

fn text(chance: &mut Mutator) -> String {
    let pieces = 0..=chance.below(5);
    pieces.map(|_| PIECES[chance.below(PIECES.len())]).collect()
}

fn note(chance: &mut Mutator) -> Value {
    const MARKS: [&str; 8] = ["!", "?", "!!", "??", "!?", "?!", "$14", "! ?! $255"];
    let mut note = json!({});
    for _ in 0..chance.below(6).saturating_sub(3) {
        match chance.below(5) {
            0 => note["mark"] = MARKS[chance.below(MARKS.len())].into(),
            1 => note["score"] = (chance.below(512) as f64 / 4.0 - 64.0).into(),
            2 => note["ms"] = chance.below(5000).into(),
            _ => note["comment"] = text(chance).into(),
        }
    }
    note
}

/// Goes on from a random point of a line, and has notes from there on or, now and then, from sooner.
fn branch(from: &Game, chance: &mut Mutator) -> (Game, Value) {
    let mut game = from.clone();
    game.truncate(chance.below(70));
    let opening = game.squares().count().saturating_sub(chance.below(8) / 6);
    for _ in 0..chance.below(70) {
        let position = game.position();
        let position = position.play(Move::Pass).unwrap_or(position);
        let moves: Vec<_> = position.legal_moves().iter().collect();
        if !moves.is_empty() {
            game.play(moves[chance.below(moves.len())].into()).unwrap();
        }
    }
    let (mut notes, mut has_passed) = (Vec::new(), false);
    for ply in game.plies() {
        if ply.mv != Move::Pass {
            notes.push(note(chance));
        }
        if has_passed && chance.below(2) == 0 {
            notes.last_mut().unwrap()["pass"] = json!({"comment": text(chance) + "!"});
        }
        has_passed = ply.mv == Move::Pass;
    }
    let mut line = json!({"moves": game.transcript()});
    if notes[opening..]
        .iter()
        .any(|note| note.get("mark").is_some())
    {
        (line["opening"], line["notes"]) = (opening.into(), notes[opening..].into());
    }
    if chance.below(3) == 0 {
        line["comment"] = text(chance).into();
    }
    (game, line)
}

/// A game in JSON with this many variations, at most.
pub fn random_tree(variations: usize, chance: &mut Mutator) -> Value {
    let (main_line, mut tree) = branch(&Game::new(), chance);
    let (mut games, mut lines) = (vec![main_line], Vec::new());
    for _ in 0..variations {
        let (game, line) = branch(&games[chance.below(games.len())], chance);
        games.push(game);
        lines.push(line);
    }
    tree["variations"] = lines.into();
    for name in ["black", "white", "event"] {
        // A name of nothing but spaces stands for an unknown one.
        tree[name] = Some(text(chance)).filter(|it| !it.trim().is_empty()).into();
    }
    tree["tags"] = json!({"Site": text(chance) + "x", "Round": "3"});
    tree
}
