//! The page's charts, in SVG.

use std::fmt::Display;

use super::text::bar_label;

/// The edges of the plot, inside a picture of 520 by 220.
const LEFT: f64 = 48.0;
const RIGHT: f64 = 500.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 196.0;
/// The most that a character of a label takes.
const DIGIT_WIDTH: usize = 8;

/// `margin` is extra room on the left, for long labels.
fn svg(class: &str, margin: usize, contents: &str) -> String {
    let view = format!("{} 0 {} 220", -(margin as i64), 520 + margin);
    format!(r#"<svg class="chart {class}" viewBox="{view}" role="img">{contents}</svg>"#)
}

fn label(x: f64, y: f64, anchor: &str, text: impl Display) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#)
}

fn horizontal_line(class: &str, y: f64) -> String {
    format!(r#"<path class="{class}" d="M{LEFT} {y:.1}H{RIGHT}"/>"#)
}

/// Each bar is labelled with the margin at its far end.
pub(super) fn histogram(bars: &[([i32; 2], u64)]) -> String {
    let tallest = bars.iter().map(|&(_, games)| games).fold(1, u64::max);
    let step = (RIGHT - LEFT) / bars.len() as f64;
    let mut shapes = String::new();
    for (number, &(margins, games)) in bars.iter().enumerate() {
        let (x, width) = (LEFT + step * number as f64 + 1.0, step - 2.0);
        let height = (BOTTOM - TOP) * games as f64 / tallest as f64;
        let (y, middle, range) = (BOTTOM - height, x + width / 2.0, bar_label(margins));
        let (class, outer_margin) = match margins {
            [low @ ..0, _] => ("bad", low),
            [0, _] => ("faint", 0),
            [_, high] => ("good", high),
        };
        let place = format!(r#"x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}""#);
        let title = format!("<title>{range}: {games}</title>");
        shapes += &format!(r#"<rect class="{class}" {place}>{title}</rect>"#);
        shapes += &label(middle, BOTTOM + 16.0, "middle", outer_margin);
        // Longer numbers would run into each other.
        if games > 0 && (tallest < 10_000 || games == tallest) {
            shapes += &label(middle, y - 4.0, "middle", games);
        }
    }
    svg("histogram", 0, &(shapes + &horizontal_line("grid", BOTTOM)))
}

pub(in crate::tournament) struct Point {
    games: f64,
    value: f64,
    band: [f64; 2],
}

impl Point {
    pub fn new(pairs: u64, value: f64, band: Option<[f64; 2]>) -> Self {
        Self {
            games: 2.0 * pairs as f64,
            value,
            band: band.unwrap_or([-f64::INFINITY, f64::INFINITY]),
        }
    }

    fn finite_band(&self) -> impl Iterator<Item = f64> {
        self.band.into_iter().filter(|end| end.is_finite())
    }
}

/// A value against the games played.
pub(in crate::tournament) struct LineChart<'a> {
    class: &'a str,
    points: Vec<Point>,
    /// Values to draw a dashed line at.
    marks: &'a [f64],
    range: [f64; 2],
    games: f64,
}

impl<'a> LineChart<'a> {
    pub fn new(class: &'a str, points: Vec<Point>, marks: &'a [f64]) -> Self {
        // The first estimates swing widely, and would flatten the rest.
        let settled = &points[points.len() / 10..];
        let values = (settled.iter()).flat_map(|point| point.finite_band().chain([point.value]));
        let values = values.chain(marks.iter().copied());
        let [low, high] = values.fold([0.0, 0.0], |[low, high], x| [x.min(low), x.max(high)]);
        let padding = ((high - low) / 20.0).max(0.5);
        Self {
            class,
            games: points.last().map_or(0.0, |point| point.games),
            points,
            marks,
            range: [low - padding, high + padding],
        }
    }

    /// With this range, in place of one that fits the points.
    #[must_use]
    pub fn with_range(self, range: [f64; 2]) -> Self {
        Self { range, ..self }
    }

    fn x(&self, games: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * games / self.games
    }

    fn y(&self, value: f64) -> f64 {
        let [low, high] = self.range;
        BOTTOM - (BOTTOM - TOP) * (value.clamp(low, high) - low) / (high - low)
    }

    pub fn to_svg(&self) -> String {
        if self.games == 0.0 {
            let note = "Nothing to draw: no pair is complete, or one side has every point.";
            return format!(r#"<p class="faint">{note}</p>"#);
        }
        let mut shapes = String::new();
        for value in ticks(self.range) {
            shapes += &horizontal_line("grid", self.y(value));
            shapes += &label(LEFT - 6.0, self.y(value) + 4.0, "end", value);
        }
        for games in ticks([0.0, self.games]).filter(|games| games.fract() == 0.0) {
            shapes += &label(self.x(games), BOTTOM + 16.0, "middle", games);
        }
        for &mark in self.marks {
            shapes += &horizontal_line("mark", self.y(mark));
        }
        let at = |point: &Point, value| format!("{:.1},{:.1} ", self.x(point.games), self.y(value));
        if self.points.iter().any(|it| it.finite_band().count() > 0) {
            let lower = self.points.iter().map(|it| at(it, it.band[0]));
            let upper = self.points.iter().rev().map(|it| at(it, it.band[1]));
            let outline: String = lower.chain(upper).collect();
            shapes += &format!(r#"<polygon class="band" points="{outline}"/>"#);
        }
        let line: String = self.points.iter().map(|it| at(it, it.value)).collect();
        shapes += &format!(r#"<polyline class="line" points="{line}"/>"#);
        let widest = ticks(self.range).map(|tick| tick.to_string().len()).max();
        let margin = (widest.unwrap_or(0) * DIGIT_WIDTH).saturating_sub(LEFT as usize - 8);
        svg(self.class, margin, &shapes)
    }
}

/// At most seven round numbers in a range.
fn ticks([low, high]: [f64; 2]) -> impl Iterator<Item = f64> {
    // Dividing by a power of ten, and not multiplying by its inverse, leaves no stray digits.
    let scaled =
        |number: f64, power: i32| number * 10f64.powi(power.max(0)) / 10f64.powi(-power.min(0));
    let mut steps = (-13..16).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| (digit, power)));
    let (digit, power) = steps
        .find(|&(digit, power)| (high - low) / scaled(digit, power) <= 6.0)
        .unwrap_or((1.0, 16));
    let step = scaled(digit, power);
    ((low / step).ceil() as i64..=(high / step).floor() as i64)
        .map(move |tick| scaled(tick as f64 * digit, power))
}
