//! Sizes, colours, and text that is safe in XML.

use crate::diagnostic::printable;

/// The side of a cell, before the board is scaled.
pub(super) const CELL: f64 = 40.0;

/// Colours that stay apart for people who confuse red and green.
pub(super) const HUES: [&str; 8] =
    ["#1971c2", "#e8590c", "#9c36b5", "#0c8599", "#c2255c", "#846358", "#b08900", "#5f3dc4"];

pub(super) const STYLE: &str = "\
text { font-family: ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace; text-anchor: middle; fill: #495057 }
.line, .note { font-size: 14px; text-anchor: start; white-space: pre; fill: #212529 }
.title { font-weight: bold }
.note { fill: #868e96 }
.tile { stroke: #fff; stroke-width: 4; stroke-linejoin: round; paint-order: stroke; font-weight: bold }
.floor { fill: #f1f5f9 }
.wall { fill: #475569 }
.goal { fill: #b2f2bb }
.reached { fill: #a5d8ff }
.nearest { fill: #ffc9c9 }
.grid { stroke: #fff; stroke-width: 1.5; fill: none }
.fence { stroke: #334155; stroke-width: 5; stroke-linecap: round; fill: none }
.way, .jump { stroke: currentColor; stroke-linecap: round; stroke-linejoin: round; fill: none; opacity: .6 }
.jump { stroke-dasharray: 1 9 }
.solid { fill: currentColor }
.body { fill: currentColor; stroke: currentColor; stroke-width: 6; stroke-linejoin: round }
.stop { fill: #fff; stroke: currentColor; stroke-width: 2 }
.member { fill: currentColor; opacity: .25 }
.name { fill: #fff; font-weight: bold }
.number { fill: currentColor; font-weight: bold }
";

pub(super) fn hue_class(hue: usize) -> String {
    format!("hue{}", hue % HUES.len())
}

/// XML has no way to write control characters, or these two that are not characters at all.
pub(super) fn escaped(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Text centred on a point, at `size` or as much smaller as it takes to fit a cell.
pub(super) fn label(text: &str, (x, y): (f64, f64), size: f64, class: &str) -> String {
    let size = size.min((1.4 * CELL / unicode_width::UnicodeWidthStr::width(text).max(1) as f64).floor());

    format!(
        r#"<text class="{class}" x="{x}" y="{}" font-size="{size}">{}</text>"#,
        y + (0.35 * size).round(),
        escaped(text)
    )
}
