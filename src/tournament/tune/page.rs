//! A tuning as one HTML page, with the course of each value.

use super::spsa::Spsa;
use super::{Param, TuneResult};
use crate::tournament::report::chart::{LineChart, Point};
use crate::util::html::{escape, page};

pub(super) fn to_html(outcome: &TuneResult, params: &[Param], spsa: &Spsa) -> String {
    let title = format!("Tuning {}", outcome.player);
    let (heading, headline) = (escape(&title), escape(&outcome.headline()));
    let legend = "Each chart has the games along the bottom, and a dashed line at the estimate.";
    let mut body = format!(r#"<h1>{heading}</h1><p class="faint">{headline}. {legend}</p>"#);
    body += r#"<div class="columns">"#;
    for (number, (param, theta)) in params.iter().zip(spsa.estimate()).enumerate() {
        let (name, [min, max]) = (escape(&param.name), param.range);
        let [start, value] = [param.start_theta(), theta].map(|theta| param.value(theta, 0.5));
        let history = spsa.history.iter();
        let points = history.map(|(pairs, all)| Point::new(*pairs, param.at(all[number]), None));
        let marks = [param.at(theta)];
        let chart = LineChart::new("value", points.collect(), &marks);
        let chart = chart.with_range(param.range).to_svg();
        let range = format!(r#"<span class="faint">(from {start}, in {min} to {max})</span>"#);
        body += &format!("<div><h3>{name}: {value} {range}</h3>\n{chart}</div>\n");
    }
    page(&title, &(body + "</div>"), &(), None)
}
