//! Dates, which SGF writes with dashes and PGN with dots.

/// A date that starts with its year, as SGF has it: `2023-05-07`, or `2023-05` if the day is unknown.
pub(crate) fn with_dashes(date: &str) -> String {
    if date == "????.??.??" {
        return String::new();
    }
    split(date).map_or(date.into(), |(parts, rest)| parts.join("-") + rest)
}

/// The same date as PGN has it: `2023.05.07`, or `2023.05.??`.
pub(crate) fn with_dots(date: &str) -> String {
    let Some((mut parts, rest)) = split(date) else {
        return date.into();
    };
    parts.resize(3, "??".into());
    parts.join(".") + rest
}

/// The year and, as far as they are known, the month and the day. After a whole date may come more
/// text, such as a time.
fn split(date: &str) -> Option<(Vec<String>, &str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (mut parts, mut rest) = (Vec::new(), date);
    for (separators, digits) in [("", 4..=4), (".-/", 1..=2), (".-/", 1..=2)] {
        let text = rest.trim_start_matches(|c| separators.contains(c));
        let (part, after) = text.split_at(text.find(|c| !is_digit(c)).unwrap_or(text.len()));
        if !digits.contains(&part.len()) {
            let is_unknown = rest.trim_start_matches(['.', '?']).is_empty();
            return (is_unknown && !parts.is_empty()).then_some((parts, ""));
        }
        parts.push(format!("{part:0>2}"));
        rest = after;
    }
    Some((parts, rest))
}
