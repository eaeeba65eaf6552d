//! Results, in all the ways that files state them.

use crate::board::Color;
use crate::notation::record::FORFEIT_MARGIN;
use crate::notation::{Record, Termination, Warnings, to_ascii};

/// What a file says about how a game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct StatedResult {
    pub termination: Termination,
    pub margin: Option<i32>,
    pub winner: Option<Color>,
}

impl StatedResult {
    pub fn by(margin: i32) -> Self {
        Self {
            margin: Some(margin),
            ..Self::default()
        }
    }

    pub fn won(winner: Color, termination: Termination) -> Self {
        Self {
            termination,
            margin: None,
            winner: Some(winner),
        }
    }

    /// `33-31`, `1-0`, `1/2-1/2`, `+4`, `B+4`, `W+R`, `black wins on time`, `draw`, `*` and the like.
    pub fn parse(text: &str) -> Option<Self> {
        let text = to_ascii(text).trim().to_lowercase().replace('½', "1/2");
        let joined = text.replace(' ', "");
        match joined.as_str() {
            "" | "?" | "*" | "-" | "void" | "unknown" | "unfinished" => {
                return Some(Self::default());
            }
            "1/2-1/2" | "1/2" | "0.5-0.5" | "draw" | "drawn" | "tie" | "remis" | "引き分け"
            | "引分" => {
                return Some(Self::by(0));
            }
            "1-0" | "1:0" => return Some(Self::won(Color::Black, Termination::Unfinished)),
            "0-1" | "0:1" => return Some(Self::won(Color::White, Termination::Unfinished)),
            _ => {}
        }
        let margin = parse_counts(&joined).map(|[black, white]| black - white);
        margin
            .or_else(|| parse_margin(&joined))
            .map(Self::by)
            .or_else(|| Self::parse_words(&text))
    }

    fn parse_words(text: &str) -> Option<Self> {
        const FILLER: [&str; 10] = [
            "wins", "won", "win", "by", "on", "with", "disc", "discs", "points", "勝ち",
        ];
        let words = text
            .split([' ', '+', ',', '(', ')'])
            .map(|word| word.trim_end_matches(['.', '!']));
        let mut words = words.filter(|word| !word.is_empty() && !FILLER.contains(word));
        let side = parse_side(words.next()?)?;
        let how = words.collect::<Vec<_>>().join(" ");
        Some(match how.as_str() {
            "" => Self::won(side, Termination::Unfinished),
            "resigns" | "resigned" => Self::won(!side, Termination::Resign),
            "r" | "resign" | "resignation" => Self::won(side, Termination::Resign),
            "t" | "time" | "timeout" => Self::won(side, Termination::Timeout),
            "f" | "forfeit" => Self::won(side, Termination::Illegal),
            discs => {
                let counted = parse_counts(&discs.replace(' ', "")).map(|[a, b]| (a - b).abs());
                Self::by(side.sign() * counted.or_else(|| parse_margin(discs))?)
            }
        })
    }

    /// As [`parse`](Self::parse), with a warning for what is no result.
    pub fn read(text: &str, warnings: &mut Warnings) -> Self {
        Self::parse(text).unwrap_or_else(|| {
            warnings.left_out(text, "it is not a result such as 33-31, 1-0 or B+2");
            Self::default()
        })
    }

    /// Fills in from `other` what this does not say.
    pub fn or(self, other: Self) -> Self {
        let declared = Some(self.termination).filter(|it| it.is_declared());
        Self {
            termination: declared.unwrap_or(other.termination),
            margin: self.margin.or(other.margin),
            winner: self.winner.or(other.winner),
        }
    }

    /// A forfeit with a winner and no score is won by every square.
    pub fn full_margin(self) -> Option<i32> {
        let forfeit = self.winner.filter(|_| self.termination.is_forfeit());
        self.margin
            .or(forfeit.map(|winner| winner.sign() * FORFEIT_MARGIN))
    }

    /// Gives a record this result, or that of its moves if they are played out.
    pub fn conclude(self, record: Record, warnings: &mut Warnings) -> Record {
        let mut record = record.with_result(self.termination, self.full_margin());
        record.named_winner = self.winner.filter(|_| record.margin.is_none());
        let end = record.game.position();
        // Some programs give the empty squares to nobody.
        let discs = end.count(Color::Black) as i32 - end.count(Color::White) as i32;
        let other_margin = self
            .margin
            .filter(|&margin| Some(margin) != record.margin && margin != discs);
        let other_winner = self
            .winner
            .filter(|&winner| Some(winner) != record.winner());
        let stated = other_margin.map(|margin| format!("a margin of {margin}"));
        let stated = stated.or(other_winner.map(|winner| format!("a win for {winner}")));
        if let (Some(stated), Some(margin)) = (stated, record.margin) {
            warnings.add(format!(
                "the result is given as {stated}, but the margin is {margin}"
            ));
        }
        record
    }
}

/// Black's and White's discs, as in `33-31`.
pub(crate) fn parse_counts(text: &str) -> Option<[i32; 2]> {
    let (black, white) = text.split_once(['-', ':', '対'])?;
    let count = |text: &str| {
        text.trim()
            .parse::<u8>()
            .ok()
            .filter(|_| !text.starts_with('+'))
            .map(i32::from)
    };
    Some([count(black)?, count(white)?]).filter(|counts| counts.iter().all(|&count| count <= 64))
}

/// A margin as files write it, such as `+4.000`, to the nearest disc.
pub(crate) fn parse_margin(text: &str) -> Option<i32> {
    let margin: f32 = text.trim().parse().ok()?;
    (margin.abs() <= 64.0).then(|| margin.round() as i32)
}

/// A side, in lower case and in the languages of the larger federations.
pub(crate) fn parse_side(word: &str) -> Option<Color> {
    match word {
        "b" | "black" | "黒" | "黒番" | "黑" | "先手" | "schwarz" | "noir" | "noirs" | "nero"
        | "negro" | "negras" | "zwart" | "svart" | "흑" => Some(Color::Black),
        "w" | "white" | "白" | "白番" | "後手" | "weiß" | "weiss" | "blanc" | "blancs"
        | "bianco" | "blanco" | "blancas" | "wit" | "vit" | "백" => Some(Color::White),
        _ => None,
    }
}

/// Our own names, and the words of PGN and of chess programs.
pub(crate) fn parse_termination(text: &str) -> Option<Termination> {
    let text = text.to_lowercase();
    let kinds = [
        (Termination::Timeout, &["time", "時間切れ"][..]),
        (Termination::Resign, &["resign", "投了"]),
        (Termination::Illegal, &["illegal", "infraction", "forfeit"]),
        (
            Termination::Crash,
            &["crash", "abandon", "disconnect", "stall"],
        ),
        (Termination::Adjudicated, &["adjudic"]),
        (
            Termination::Unfinished,
            &["normal", "unfinished", "unterminated"],
        ),
    ];
    let mut kinds = kinds.into_iter();
    kinds.find_map(|(kind, signs)| signs.iter().any(|sign| text.contains(sign)).then_some(kind))
}
