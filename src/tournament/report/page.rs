//! A match as one HTML page.

use std::collections::HashMap;

use super::chart::{self, LineChart, Point};
use super::game_list::GameList;
use super::standings::Table;
use super::text::unbounded_ends;
use crate::tournament::stats::pairing::Pairing;
use crate::tournament::stats::summary::Summary;
use crate::tournament::stats::{Pentanomial, Sprt, elo};
use crate::tournament::store::results::{Outcome, PairingResults, Results};
use crate::util::html::{escape, page};

/// With more pairings than this, which is ten players', they get a table and no charts.
const MAX_CHARTED_PAIRINGS: usize = 45;
/// About as many points as a chart has room for.
const MAX_POINTS: usize = 250;

/// Returns the summary of a match, and the page that shows it.
pub(crate) fn html_report(results: Results, game_list: &GameList) -> (Summary, String) {
    let pairings = results.schedule.pairings().iter().zip(&results.pairings);
    let histories: HashMap<_, _> = pairings
        .filter(|(_, games)| !games.outcomes.is_empty())
        .take(MAX_CHARTED_PAIRINGS)
        .map(|(&players, games)| (players, history(games)))
        .collect();
    let summary = results.summary(None);
    let title = match &summary.pairings[..] {
        [only] => only.title(),
        _ => format!("A tournament of {} players", summary.players.len()),
    };
    let mut body = format!("<h1>{}</h1>\n{}", escape(&title), overview(&summary));
    body += "<h2>Games</h2>\n";
    let shown = game_list.count();
    if shown < summary.games {
        let note = format!("The first {shown} games; --html-games sets how many.");
        body += &paragraph("faint", &note);
    }
    body += include_str!("games.html");
    if summary.pairings.len() > MAX_CHARTED_PAIRINGS {
        body += &table("Pairings", "pairings", &summary.overview());
    } else {
        for pairing in &summary.pairings {
            let history = histories.get(&pairing.players).map_or(&[][..], |it| it);
            body += &pairing_section(pairing, history, summary.sprt);
        }
    }
    let players = summary
        .ranking()
        .into_iter()
        .map(|(_, player)| &*summary.players[player].name);
    let html = page(
        &title,
        &body,
        &game_list.page_data(players.collect()),
        Some("report.js"),
    );
    (summary, html)
}

/// The count of pairs as it stood at even steps through a pairing, and at its end.
fn history(entry: &PairingResults) -> Vec<Pentanomial> {
    let total = entry.pairs().count();
    let step = total.div_ceil(MAX_POINTS).max(1);
    let mut counted = Pentanomial::default();
    let points = (1..).zip(entry.pairs()).filter_map(|(number, pair)| {
        counted.add(pair.map(Outcome::half_points));
        (number % step == 0 || number == total).then_some(counted)
    });
    points.collect()
}

/// The part of the page above the games: the headline, any warnings, and the tables of players.
fn overview(summary: &Summary) -> String {
    let mut html = paragraph("faint", &summary.headline());
    html.extend(summary.builds_note().map(|note| paragraph("faint", &note)));
    for (holds, finding) in summary.claim.iter().flat_map(|claim| claim.findings()) {
        html += &paragraph(if holds { "claim good" } else { "claim bad" }, &finding);
    }
    html.extend(summary.warnings.iter().map(|text| paragraph("bad", text)));
    html += &table("Crosstable", "crosstable", &summary.crosstable());
    let legend = "Each cell gives the wins, draws and losses of its row against its column, and leads to their games.";
    let note = summary.ratings_note().unwrap_or_default();
    html += &paragraph("faint", &format!("{legend} {note}"));
    html.extend(
        summary
            .forfeit_notes()
            .iter()
            .map(|note| paragraph("bad", note)),
    );
    if let Some(times) = summary.time_table() {
        html += &table("Time used", "times", &times);
    }
    html
}

fn pairing_section(pairing: &Pairing, history: &[Pentanomial], sprt: Option<Sprt>) -> String {
    let mut html = format!("<h2>{}</h2>\n", escape(&pairing.title()));
    html += r#"<div class="columns"><div><table class="facts">"#;
    for (label, text) in pairing.facts() {
        let text = escape(&text);
        html += &format!(r#"<tr><th class="left">{label}</th><td class="left">{text}</td></tr>"#);
    }
    html += "</table></div><div><h3>Games by margin</h3>";
    html += &chart::histogram(&pairing.bars());
    html += r#"</div></div><div class="columns"><div>"#;
    html += "<h3>Elo as the games went by, with its 95% interval</h3>";
    let points = history.iter().filter_map(|pairs| {
        let band = pairs.elo_interval().map(unbounded_ends);
        Some(Point::new(pairs.pairs(), elo(pairs.score())?, band))
    });
    html += &LineChart::new("elo", points.collect(), &[0.0]).to_svg();
    html += "</div><div>";
    if let Some(sprt) = sprt {
        html += "<h3>LLR as the games went by, with the bounds of the test</h3>";
        let point = |pairs: &Pentanomial| Point::new(pairs.pairs(), sprt.llr(pairs), None);
        let points = history.iter().map(point).collect();
        html += &LineChart::new("llr", points, &sprt.bounds()).to_svg();
    }
    html + "</div></div>\n"
}

fn paragraph(class: &str, text: &str) -> String {
    format!("<p class=\"{class}\">{}</p>\n", escape(text))
}

fn table(heading: &str, id: &str, rows: &Table) -> String {
    let region = format!(r#"<div class="scroll" tabindex="0" role="region" aria-label="{id}">"#);
    let mut html = format!(r#"<h2>{heading}</h2>{region}<table id="{id}">"#);
    for (number, row) in rows.iter().enumerate() {
        let tag = if number == 0 { "th" } else { "td" };
        html += "<tr>";
        for (column, cell) in row.iter().enumerate() {
            let class = if column == 0 { r#" class="left""# } else { "" };
            html += &format!("<{tag}{class}>{}</{tag}>", escape(cell));
        }
        html += "</tr>\n";
    }
    html + "</table></div>\n"
}
