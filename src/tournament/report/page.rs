//! A match as one HTML page.

use std::fmt;

use super::chart::{self, LineChart, Point};
use super::game_list::GameList;
use super::text::Table;
use crate::tournament::stats::{Pentanomial, Sprt, elo};
use crate::tournament::stats::{pairing::Pairing, summary::Summary};
use crate::tournament::store::results::{Outcome, PairingResults, Results};
use crate::util::html::{Page, Text};

/// With more pairings than this, which is ten players', they get a table and no charts.
const MAX_CHARTED_PAIRINGS: usize = 45;
/// About as many points as a chart has room for.
const MAX_POINTS: usize = 250;

/// The summary of a match, and the page that shows it.
pub(crate) fn html_report(
    results: Results,
    game_list: &GameList,
) -> std::io::Result<(Summary, Vec<u8>)> {
    let pairings = results.schedule.pairings().iter().zip(&results.pairings);
    let begun = pairings
        .filter(|(_, pairing_results)| !pairing_results.outcomes.is_empty())
        .take(MAX_CHARTED_PAIRINGS);
    let histories: Vec<_> = begun
        .map(|(&players, pairing_results)| (players, history(pairing_results)))
        .collect();
    let summary = results.summary(None);
    let title = match &summary.pairings[..] {
        [only] => only.title(),
        _ => format!("A tournament of {} players", summary.players.len()),
    };
    let body = Body {
        title: &title,
        summary: &summary,
        histories: &histories,
        shown: game_list.count(),
    };
    let page = Page {
        title: &title,
        body: &body.to_string(),
        data: game_list,
        script: concat!(include_str!("graph.js"), include_str!("games.js")),
    };
    let mut html = Vec::new();
    page.write(&mut html)?;
    Ok((summary, html))
}

/// The count of pairs as it stood at even steps through a pairing, and at its end.
fn history(pairing_results: &PairingResults) -> Vec<Pentanomial> {
    let total = pairing_results.pairs().count();
    let step = total.div_ceil(MAX_POINTS).max(1);
    let mut counted = Pentanomial::default();
    let points = (1..)
        .zip(pairing_results.pairs())
        .filter_map(|(number, pair)| {
            counted.add(pair.map(Outcome::half_points));
            (number % step == 0 || number == total).then_some(counted)
        });
    points.collect()
}

struct Body<'a> {
    title: &'a str,
    summary: &'a Summary,
    histories: &'a [([usize; 2], Vec<Pentanomial>)],
    /// How many games the page holds.
    shown: u64,
}

impl fmt::Display for Body<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let summary = self.summary;
        writeln!(f, "<h1>{}</h1>", Text(self.title))?;
        paragraph(f, "faint", &summary.headline())?;
        (summary.builds_note().iter()).try_for_each(|note| paragraph(f, "faint", note))?;
        for (holds, finding) in summary.claim.iter().flat_map(|claim| claim.findings()) {
            paragraph(f, if holds { "claim good" } else { "claim bad" }, &finding)?;
        }
        (summary.warnings.iter()).try_for_each(|warning| paragraph(f, "bad", warning))?;
        writeln!(f, "<h2>Crosstable</h2>")?;
        write_table(f, "crosstable", &summary.crosstable())?;
        let legend = "Each cell gives the wins, draws and losses of its row against its column.";
        let note = summary.ratings_note().unwrap_or_default();
        paragraph(f, "faint", &format!("{legend} {note}"))?;
        if let Some(table) = summary.time_table() {
            writeln!(f, "<h2>Time used</h2>")?;
            write_table(f, "times", &table)?;
        }
        self.write_games(f)?;
        if summary.pairings.len() > MAX_CHARTED_PAIRINGS {
            writeln!(f, "<h2>Pairings</h2>")?;
            return write_table(f, "pairings", &summary.overview());
        }
        summary.pairings.iter().try_for_each(|pairing| {
            let history = self
                .histories
                .iter()
                .find(|(players, _)| *players == pairing.players);
            write_pairing(
                f,
                pairing,
                history.map_or(&[], |(_, history)| history),
                summary.sprt,
            )
        })
    }
}

impl Body<'_> {
    fn write_games(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "<h2>Games</h2>")?;
        if self.shown < self.summary.games {
            let note = format!(
                "The first {} games; --html-games sets how many.",
                self.shown
            );
            paragraph(f, "faint", &note)?;
        }
        f.write_str(include_str!("games.html"))
    }
}

fn write_pairing(
    f: &mut fmt::Formatter<'_>,
    pairing: &Pairing,
    history: &[Pentanomial],
    sprt: Option<Sprt>,
) -> fmt::Result {
    writeln!(f, "<h2>{}</h2>", Text(pairing.title()))?;
    f.write_str("<div class=\"columns\"><div><table class=\"facts\">")?;
    for (label, text) in pairing.facts() {
        let text = Text(text);
        writeln!(
            f,
            r#"<tr><th class="left">{label}</th><td class="left">{text}</td></tr>"#
        )?;
    }
    f.write_str("</table></div><div><h3>Games by margin</h3>")?;
    chart::histogram(f, &pairing.bars())?;
    f.write_str("</div></div><div class=\"columns\"><div>")?;
    f.write_str("<h3>Elo as the games went by, with its 95% interval</h3>")?;
    let points = history.iter().filter_map(|pairs| {
        let band = pairs
            .elo_interval()
            .map(|[low, high]| [low.unwrap_or(-f64::INFINITY), high.unwrap_or(f64::INFINITY)]);
        Some(Point::new(pairs.pairs(), elo(pairs.score())?, band))
    });
    LineChart::new("elo", points.collect(), &[0.0]).write(f)?;
    f.write_str("</div><div>")?;
    if let Some(sprt) = sprt {
        f.write_str("<h3>LLR as the games went by, with the bounds of the test</h3>")?;
        let points = history
            .iter()
            .map(|it| Point::new(it.pairs(), sprt.llr(it), None));
        LineChart::new("llr", points.collect(), &sprt.bounds()).write(f)?;
    }
    f.write_str("</div></div>\n")
}

fn paragraph(f: &mut fmt::Formatter<'_>, class: &str, text: &str) -> fmt::Result {
    writeln!(f, r#"<p class="{class}">{}</p>"#, Text(text))
}

fn write_table(f: &mut fmt::Formatter<'_>, id: &str, table: &Table) -> fmt::Result {
    write!(
        f,
        r#"<div class="scroll" tabindex="0" role="region" aria-label="{id}"><table id="{id}">"#
    )?;
    for (number, row) in table.iter().enumerate() {
        let tag = if number == 0 { "th" } else { "td" };
        f.write_str("<tr>")?;
        for (column, cell) in row.iter().enumerate() {
            let class = if column == 0 { r#" class="left""# } else { "" };
            write!(f, "<{tag}{class}>{}</{tag}>", Text(cell))?;
        }
        f.write_str("</tr>\n")?;
    }
    f.write_str("</table></div>\n")
}
