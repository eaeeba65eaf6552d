//! A summary in words and tables. The terminal and the HTML page show the same ones.

use std::fmt::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::standings::Table;
use crate::notation::printable;
use crate::tournament::stats::pairing::{BIG_WIN_MARGIN, Forfeits, Pairing};
use crate::tournament::stats::summary::{Summary, games_text};
use crate::tournament::stats::{Decision, SprtModel};
use crate::tournament::store::build::Build;

/// With more pairings than this, each gets a line of a table and no histogram.
const MAX_DETAILED_PAIRINGS: usize = 3;
/// In a round robin with more pairings than this, their table would push the standings off the screen.
const MAX_LISTED_PAIRINGS: usize = 15;
const LINE_WIDTH: usize = 80;
/// Discs to a bar of the histogram; it divides [`BIG_WIN_MARGIN`], so that big wins have their own bars.
const BAR_DISCS: i32 = 8;
const BAR_WIDTH: u64 = 40;

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        (self.builds_note().iter()).try_for_each(|note| writeln!(f, "{note}"))?;
        if self.is_rated() {
            let crosstable = self.crosstable();
            match column_widths(&crosstable)
                .iter()
                .map(|width| width + 2)
                .sum::<usize>()
                - 2
            {
                ..=LINE_WIDTH => write_table(f, &crosstable)?,
                _ => write_table(f, &self.standings())?,
            }
            (self.ratings_note().iter()).try_for_each(|note| writeln!(f, "{note}"))?;
            (self.forfeit_notes().iter()).try_for_each(|note| write_paragraph(f, note))?;
        }
        if self.pairings.len() <= MAX_DETAILED_PAIRINGS {
            (self.pairings.iter()).try_for_each(|pairing| write_pairing(f, pairing))?;
        } else if self.pairings.len() <= MAX_LISTED_PAIRINGS.max(self.players.len())
            || self.sprt.is_some()
        {
            write_table(f, &self.overview())?;
        } else {
            writeln!(
                f,
                "\nEach pairing's results are in --json, and in the page of `report --html`."
            )?;
        }
        (self.time_table().iter()).try_for_each(|table| write_table(f, table))?;
        if let Some(claim) = &self.claim {
            writeln!(f)?;
            (claim.findings().iter()).try_for_each(|(_, finding)| writeln!(f, "{finding}"))?;
        }
        Ok(())
    }
}

impl Summary {
    /// The table of each player's time, if the games have notes.
    pub(crate) fn time_table(&self) -> Option<Table> {
        let heading = [
            "Time used",
            "Moves",
            "ms a move",
            "Longest",
            "Mean depth",
            "Nodes a second",
        ];
        let optional = |figure: Option<f64>, decimals| {
            figure.map_or("-".into(), |it| format!("{it:.decimals$}"))
        };
        let rows = self.players.iter().filter_map(|player| {
            let stats = player.move_stats?;
            Some(vec![
                printable(&player.name),
                stats.moves.to_string(),
                format!("{:.2}", stats.ms_per_move),
                format!("{:.2}", stats.longest_ms),
                optional(stats.mean_depth, 1),
                optional(stats.nodes_per_second, 0),
            ])
        });
        let table: Table = [heading.map(str::to_owned).to_vec()]
            .into_iter()
            .chain(rows)
            .collect();
        (table.len() > 1).then_some(table)
    }

    pub(crate) fn headline(&self) -> String {
        if let Some(matches) = self.matches {
            let (games, distinct) = (games_text(self.games), self.distinct_games);
            let ending = if matches == 1 { "" } else { "es" };
            return format!("{games} pooled from {matches} match{ending}, {distinct} distinct");
        }
        let openings = match self.openings.as_str() {
            "start" => "the standard start".to_owned(),
            "balanced" => "balanced openings".to_owned(),
            kind => match kind.strip_prefix("random:") {
                Some(plies) => format!("random openings of {plies} plies"),
                None => format!("the openings of a {}", printable(kind)),
            },
        };
        let shard = self.shard.as_deref().map(printable);
        let shard = shard.map_or(String::new(), |shard| format!(", shard {shard}"));
        let normalized = self
            .sprt
            .is_some_and(|sprt| sprt.model == SprtModel::Normalized);
        let model = if normalized {
            ", SPRT in normalized Elo"
        } else {
            ""
        };
        let (games, distinct, seed) = (games_text(self.games), self.distinct_games, self.seed);
        format!("{games} from {openings}, {distinct} distinct, seed {seed}{shard}{model}")
    }

    /// Names the builds that played, unless this one played alone.
    pub(crate) fn builds_note(&self) -> Option<String> {
        let names: Vec<_> = self.builds.iter().map(Build::to_string).collect();
        let note = format!("Played by {}", printable(&names.join(", and by ")));
        (self.builds != [Build::this()]).then_some(note)
    }

    pub(crate) fn overview(&self) -> Table {
        let heading = ["Pairing", "W-D-L", "Elo (95%)", "Margin", "Over 40"];
        let mut heading = heading.map(str::to_owned).to_vec();
        heading.extend(self.sprt.map(|_| "SPRT".to_owned()));
        let rows = self.pairings.iter().map(|pairing| {
            let mut row = vec![
                pairing.title(),
                self.head_to_head(pairing.players[0], pairing.players[1]),
                pairing.elo_text(),
                signed(pairing.mean_margin),
                pairing.wins_over_40.to_string(),
            ];
            row.extend(pairing.test_text());
            row
        });
        [heading].into_iter().chain(rows).collect()
    }
}

impl Pairing {
    pub(crate) fn title(&self) -> String {
        printable(&format!("{} against {}", self.first, self.second))
    }

    /// Each figure that there are games for, with its label.
    pub(crate) fn facts(&self) -> Vec<(&'static str, String)> {
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        let (wins, draws, losses) = (self.wins, self.draws, self.losses);
        let score = self.score.map(percent);
        let result =
            score.map(|score| format!("{wins} won, {draws} drawn, {losses} lost ({score})"));
        let margins = self
            .mean_margin
            .map(|mean| format!("mean {mean:+.1}, median {}", signed(self.median_margin)));
        let pair_margin = self.pair_margin.zip(self.pair_margin_interval);
        let pair_margin = pair_margin
            .map(|(mean, [low, high])| format!("{mean:+.1} a game (95%: {low:+.1} to {high:+.1})"));
        let big = self.share_over_40.zip(self.share_over_40_interval);
        let big = big.map(|(share, interval)| {
            let (games, [low, high]) = (games_text(self.wins_over_40), interval.map(percent));
            format!("{games}, {} (95%: {low} to {high})", percent(share))
        });
        let pairs = self.pentanomial.map(|pairs| pairs.to_string()).join(", ");
        let pairs = self.los.map(|_| format!("{pairs} (0, ½, 1, 1½, 2 points)"));
        let facts = [
            ("Result", result.or(Some("no games yet".into()))),
            ("Forfeits", self.forfeits_text()),
            ("Margin", margins),
            ("Margin by pairs", pair_margin),
            ("Won by over 40", big),
            ("Elo", self.score.map(|_| self.elo_text())),
            ("Superiority", self.los.map(|los| percent(los) + " likely")),
            ("Pair results", pairs),
            ("SPRT", self.test_text()),
        ];
        let known = |(label, text): (_, Option<_>)| Some((label, text?));
        facts.into_iter().filter_map(known).collect()
    }

    fn elo_text(&self) -> String {
        match (self.elo, self.elo_interval) {
            (None, _) if self.games > 0 => "unbounded".into(),
            (elo, None) => signed(elo),
            (elo, Some(interval)) => {
                let [low, high] = unbounded_ends(interval);
                format!("{} (95%: {low:+.1} to {high:+.1})", signed(elo))
            }
        }
    }

    fn test_text(&self) -> Option<String> {
        let test = self.test.as_ref()?;
        let verdict = match test.decision {
            Some(Decision::H0) => "H0 accepted",
            Some(Decision::H1) => "H1 accepted",
            None => "undecided",
        };
        let (llr, pairs, [lower, upper]) = (test.llr, test.llr_pairs, test.llr_bounds);
        Some(format!(
            "{verdict} after {pairs} pairs: LLR {llr:+.2} (bounds {lower:+.2}, {upper:+.2})"
        ))
    }

    fn forfeits_text(&self) -> Option<String> {
        let side = |name: &str, forfeits: &Forfeits| {
            let kinds = forfeits.iter().map(|(kind, n)| format!("{n} {kind}"));
            let kinds = kinds.collect::<Vec<_>>().join(", ");
            (!forfeits.is_empty()).then(|| format!("{}: {kinds}", printable(name)))
        };
        let sides = [
            side(&self.first, &self.first_forfeits),
            side(&self.second, &self.second_forfeits),
        ];
        let sides = sides.into_iter().flatten();
        sides.reduce(|first, second| format!("{first}; {second}"))
    }

    /// Every bar from the worst loss to the best win: its lowest and highest margin, and its games.
    pub(crate) fn bars(&self) -> Vec<([i32; 2], u64)> {
        let bar = |bar: i32| {
            let far = bar * BAR_DISCS;
            let near = far - bar.signum() * (BAR_DISCS - 1);
            let (low, high) = (near.min(far), near.max(far));
            let inside =
                (self.histogram.iter()).filter(|(margin, _)| (low..=high).contains(margin));
            ([low, high], inside.map(|(_, games)| games).sum())
        };
        (-64 / BAR_DISCS..=64 / BAR_DISCS).map(bar).collect()
    }
}

pub(crate) fn bar_label([low, high]: [i32; 2]) -> String {
    match low {
        0 => "0".into(),
        _ => format!("{low:+} to {high:+}"),
    }
}

fn write_pairing(f: &mut fmt::Formatter<'_>, pairing: &Pairing) -> fmt::Result {
    writeln!(f, "\n{}", pairing.title())?;
    for (label, text) in pairing.facts() {
        writeln!(f, "  {label:<16} {text}")?;
    }
    let bars = pairing.bars();
    let used = |(_, games): &(_, u64)| *games > 0;
    let (Some(first), Some(last)) = (bars.iter().position(used), bars.iter().rposition(used))
    else {
        return Ok(());
    };
    let tallest = bars.iter().map(|&(_, games)| games).max().unwrap_or(1);
    writeln!(f)?;
    for &(margins, games) in &bars[first..=last] {
        let bar = "#".repeat((games * BAR_WIDTH).div_ceil(tallest) as usize);
        let line = format!("  {:>10} {games:>7} {bar}", bar_label(margins));
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

/// Writes a blank line, and then the text, broken at spaces so that it fits.
fn write_paragraph(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    let mut column = LINE_WIDTH;
    for word in text.split_whitespace() {
        column += 1 + word.width();
        if column > LINE_WIDTH {
            column = word.width();
            write!(f, "\n{word}")?;
        } else {
            write!(f, " {word}")?;
        }
    }
    writeln!(f)
}

fn column_widths(table: &Table) -> Vec<usize> {
    let width = |column: usize| table.iter().map(|row| row[column].width()).max();
    (0..table[0].len()).filter_map(width).collect()
}

fn write_table(f: &mut fmt::Formatter<'_>, table: &Table) -> fmt::Result {
    let widths = column_widths(table);
    for row in table {
        f.write_char('\n')?;
        for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
            let padding = " ".repeat(width - cell.width());
            match column {
                0 => write!(f, "{cell}{padding}")?,
                _ => write!(f, "  {padding}{cell}")?,
            }
        }
    }
    writeln!(f)
}

pub(super) fn unbounded_ends([low, high]: [Option<f64>; 2]) -> [f64; 2] {
    [low.unwrap_or(-f64::INFINITY), high.unwrap_or(f64::INFINITY)]
}

fn signed(number: Option<f64>) -> String {
    number.map_or("-".into(), |number| format!("{number:+.1}"))
}

const _: () = assert!(BIG_WIN_MARGIN % BAR_DISCS == 0);
