//! A tuning as one HTML page, with the course of each value.

use std::fmt;

use super::spsa::Spsa;
use super::{Param, TuneResult};
use crate::tournament::report::chart::{LineChart, Point};
use crate::util::html::{Page, Text};

pub(super) fn page(outcome: &TuneResult, params: &[Param], spsa: &Spsa) -> Vec<u8> {
    let title = format!("Tuning {}", outcome.player);
    let body = Body {
        title: &title,
        outcome,
        params,
        spsa,
    };
    let page = Page {
        title: &title,
        body: &body.to_string(),
        data: &(),
        script: "",
    };
    let mut html = Vec::new();
    page.write(&mut html).expect("a vector takes any bytes");
    html
}

struct Body<'a> {
    title: &'a str,
    outcome: &'a TuneResult,
    params: &'a [Param],
    spsa: &'a Spsa,
}

impl fmt::Display for Body<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "<h1>{}</h1>", Text(self.title))?;
        let legend =
            "Each chart has the games along the bottom, and a dashed line at the estimate.";
        writeln!(
            f,
            r#"<p class="faint">{}. {legend}</p><div class="columns">"#,
            Text(self.outcome.headline())
        )?;
        for (number, (param, theta)) in self.params.iter().zip(self.spsa.estimate()).enumerate() {
            let (name, [min, max]) = (Text(&param.name), param.range);
            let (start, value) = (
                param.value(param.start_theta(), 0.5),
                param.value(theta, 0.5),
            );
            writeln!(
                f,
                r#"<div><h3>{name}: {value} <span class="faint">(from {start}, in {min} to {max})</span></h3>"#
            )?;
            let points = self
                .spsa
                .history
                .iter()
                .map(|(pairs, thetas)| Point::new(*pairs, param.at(thetas[number]), None));
            LineChart::new("value", points.collect(), &[param.at(theta)])
                .with_range(param.range)
                .write(f)?;
            writeln!(f, "</div>")?;
        }
        writeln!(f, "</div>")
    }
}
