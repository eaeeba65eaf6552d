//! A value to be tuned, as the user writes it: `NAME=START,MIN,MAX`.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Param {
    pub name: String,
    start: f64,
    pub range: [f64; 2],
    /// Whether all three were written without a point, so that the engine gets whole numbers.
    is_integer: bool,
}

impl Param {
    /// Its starting value, scaled so that its range runs from 0 to 1.
    pub(super) fn start_theta(&self) -> f64 {
        (self.start - self.range[0]) / self.width()
    }

    fn width(&self) -> f64 {
        self.range[1] - self.range[0]
    }

    /// The smallest change of theta that an engine could notice.
    pub(super) fn resolution(&self) -> f64 {
        f64::from(self.is_integer) / self.width()
    }

    /// The value for a theta, without rounding.
    pub(super) fn at(&self, theta: f64) -> f64 {
        self.range[0] + theta * self.width()
    }

    /// The value to give an engine. A whole one is rounded down after `dither` is added: a half for
    /// the nearest, or a random fraction for one that is right on average.
    pub(super) fn value(&self, theta: f64, dither: f64) -> serde_json::Number {
        let (value, [min, max]) = (self.at(theta), self.range);
        let scale = 10_f64.powi(5 - self.width().log10().floor() as i32);
        let real = (!self.is_integer).then(|| ((value * scale).round() / scale).clamp(min, max));
        (real.and_then(serde_json::Number::from_f64))
            .unwrap_or_else(|| ((value + dither).floor().clamp(min, max) as i64).into())
    }
}

impl FromStr for Param {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "expected NAME=START,MIN,MAX, such as margin=80,0,100";
        let (name, numbers) = text.rsplit_once('=').ok_or(FORM)?;
        let read = |word: &str| word.trim().parse().ok().filter(|it: &f64| it.abs() <= 1e15);
        let read: Option<Vec<_>> = numbers.split(',').map(read).collect();
        let Some(&[start, min, max]) = read.as_deref() else {
            return Err(FORM);
        };
        if name.trim().is_empty() || name.contains(char::is_control) {
            return Err("NAME must not be empty, nor hold a control character");
        }
        if max - min < 1e-12 || !(min..=max).contains(&start) {
            return Err("MIN must be below MAX, and START from MIN to MAX");
        }
        Ok(Self {
            name: name.trim().to_owned(),
            start,
            range: [min, max],
            is_integer: !numbers.contains(['.', 'e', 'E']),
        })
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, start, [min, max]) = (&self.name, self.start, self.range);
        match self.is_integer {
            true => write!(f, "{name}={start},{min},{max}"),
            false => write!(f, "{name}={start:?},{min:?},{max:?}"),
        }
    }
}
