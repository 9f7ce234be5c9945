//! Sizes, and text that is safe in XML.

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::printable;
use crate::language::value::Rgb;

/// The side of a cell, before the board is scaled.
pub(super) const CELL: f64 = 40.0;

pub(super) type Pixel = (f64, f64);

/// XML has no way to write control characters, or these two that are not characters at all.
pub(super) fn escaped(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Whether the text is a small picture, such as `♛`.
pub(super) fn is_symbol(text: &str) -> bool {
    (1..=2).contains(&text.width()) && text.chars().all(|c| !c.is_ascii() && !c.is_alphanumeric())
}

/// Whether it also brings its own colours, and needs no ground.
pub(super) fn is_emoji(text: &str) -> bool {
    text.width() == 2 && is_symbol(text)
}

/// Text centred on a point, at `size` or as much smaller as it takes to fit a cell.
pub(super) fn label(text: &str, at: Pixel, size: f64, class: &str) -> String {
    centred(text, at, size, &format!(r#"class="{class}""#))
}

/// The same for the text of a cell or a piece, in a colour of its own.
pub(super) fn coloured_label(text: &str, at: Pixel, colour: Rgb) -> String {
    centred(text, at, if is_symbol(text) { 26.0 } else { 18.0 }, &format!(r#"class="name" fill="{colour}""#))
}

fn centred(text: &str, (x, y): Pixel, size: f64, attributes: &str) -> String {
    let size = size.min((1.4 * CELL / text.width().max(1) as f64).floor());
    format!(
        r#"<text {attributes} x="{x}" y="{}" font-size="{size}">{}</text>"#,
        y + (0.35 * size).round(),
        escaped(text)
    )
}

/// Nothing, if there is no `outline`.
pub(super) fn path(attributes: &str, outline: &str) -> String {
    if outline.is_empty() { String::new() } else { format!(r#"<path {attributes} d="{outline}"/>"#) }
}

/// Sets what `currentColor` is inside.
pub(super) fn tinted(colour: Rgb, markup: &str) -> String {
    format!(r#"<g color="{colour}">{markup}</g>"#)
}

/// The point that is `ahead` along `toward` from `from`, and `aside` to the right of that line.
pub(super) fn offset(from: Pixel, toward: Pixel, ahead: f64, aside: f64) -> Pixel {
    let length = toward.0.hypot(toward.1).max(f64::EPSILON);
    let (dx, dy) = (toward.0 / length, toward.1 / length);
    ((from.0 + dx * ahead - dy * aside).round() + 0.0, (from.1 + dy * ahead + dx * aside).round() + 0.0)
}

/// The outline of a triangle that points along `toward`, from its base to its tip.
pub(super) fn triangle(from: Pixel, toward: Pixel, (base, tip): (f64, f64), half_width: f64) -> String {
    let [a, b, c] =
        [(tip, 0.0), (base, half_width), (base, -half_width)].map(|(ahead, aside)| offset(from, toward, ahead, aside));
    format!("M{} {}L{} {}L{} {}z", a.0, a.1, b.0, b.1, c.0, c.1)
}
