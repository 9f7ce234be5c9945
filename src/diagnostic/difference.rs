//! Compares what a spec printed with what it should have.

use super::shorten;

/// The first line at which two outputs differ, ignoring trailing spaces and trailing blank lines.
pub(crate) fn difference(expected: &str, found: &str) -> Option<String> {
    let [expected, found] =
        [expected, found].map(|text| text.trim_end().lines().map(str::trim_end).collect::<Vec<&str>>());
    let line = (0..expected.len().max(found.len())).find(|line| expected.get(*line) != found.get(*line))?;
    let same = expected
        .get(line)
        .zip(found.get(line))
        .map_or(0, |(a, b)| a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count());
    let shown = |lines: &[&str]| match lines.get(line) {
        Some(text) if same > 60 => format!("…{}", shorten(&text.chars().skip(same - 20).collect::<String>(), 100)),
        Some(text) => shorten(text, 100),
        None => "(no more lines)".to_owned(),
    };
    Some(format!("line {} differs\n  expected: {}\n  found:    {}", line + 1, shown(&expected), shown(&found)))
}
