//! A page that grows downward, with lines of text and shelves of boards.

use super::board::Canvas;
use super::markup::escaped;
use crate::tools::render::palette::Tint;
use crate::tools::render::{Ink, Line, Look, wrapped};

pub(super) const MARGIN: f64 = 20.0;
pub(super) const LINE_HEIGHT: f64 = 22.0;
/// Of the monospaced font, at its size of 14.
const CHARACTER_WIDTH: f64 = 8.45;
/// Fences stand on the edge of a board, and reach this far beyond it.
const RIM: f64 = 3.0;
const GUTTER: f64 = 28.0;
/// Boards are scaled down to fit this, and those that do not fit beside one another go on below.
const WIDEST: f64 = 1_000.0;
const STYLE: &str = include_str!("style.css");

#[derive(Default)]
pub(super) struct Page {
    pub body: String,
    pub height: f64,
    width: f64,
    title: String,
}

/// A board with its heading, and the lines below it.
pub(super) struct Panel {
    pub heading: Option<Line>,
    pub canvas: Option<Canvas>,
    pub lines: Vec<Line>,
}

impl Page {
    pub fn titled(title: &str) -> Self {
        let mut page = Self { title: title.to_owned(), ..Self::default() };
        if !title.is_empty() {
            page.lines(&[Line::plain(title)], "line title");
            page.height += 8.0;
        }
        page
    }

    /// How much text fits without making the page much wider.
    pub fn room(&self) -> Look {
        Look { width: ((self.width / CHARACTER_WIDTH) as usize).max(40), ..Look::PLAIN }
    }

    /// Makes the page wide enough for `line`, and gives its markup.
    pub fn text(&mut self, line: &Line, class: &str, (x, y): (f64, f64)) -> String {
        self.width = self.width.max(x + line.width() as f64 * CHARACTER_WIDTH);
        let span = |(text, ink): &(String, Ink)| match *ink {
            Ink::Hue(hue) => format!(r#"<tspan fill="{}">{}</tspan>"#, Tint::Hue(hue).rgb(), escaped(text)),
            Ink::Painted { front, back } if back == Some(front) => format!(r#"<tspan fill="{front}">█</tspan>"#),
            Ink::Painted { front, back: Some(rim) } => {
                format!(r#"<tspan fill="{front}" stroke="{rim}">{}</tspan>"#, escaped(text))
            }
            Ink::Painted { front, back: None } => format!(r#"<tspan fill="{front}">{}</tspan>"#, escaped(text)),
            _ => escaped(text),
        };
        let spans: String = line.spans().iter().map(span).collect();
        format!(r#"<text class="{class}" x="{x}" y="{}" xml:space="preserve">{}</text>"#, y + 16.0, spans.trim_end())
    }

    pub fn lines(&mut self, lines: &[Line], class: &str) {
        self.height = self.lines_at(lines, class, (0.0, self.height));
    }

    /// Gives where they end.
    fn lines_at(&mut self, lines: &[Line], class: &str, (x, mut y): (f64, f64)) -> f64 {
        for line in lines {
            let markup = self.text(line, class, (x, y));
            self.body += &(markup + "\n");
            y += LINE_HEIGHT;
        }
        y
    }

    /// Sets the panels out in rows, none larger than `largest_scale`, and below them what their boards leave out.
    pub fn panels(&mut self, panels: &[Panel], largest_scale: f64) {
        let canvases = || panels.iter().flat_map(|panel| &panel.canvas);
        let (width, height) = canvases()
            .map(|canvas| canvas.geometry.size())
            .fold((0.0, 0.0), |a: (f64, f64), b| (a.0.max(b.0), a.1.max(b.1)));
        let scale = (WIDEST / (width.max(height) + 2.0 * RIM)).min(largest_scale);
        let (width, height) = (((width + 2.0 * RIM) * scale).ceil(), ((height + 2.0 * RIM) * scale).ceil());
        let texts = panels.iter().flat_map(|panel| panel.heading.iter().chain(&panel.lines));
        let pitch = texts.map(|line| (line.width() as f64 * CHARACTER_WIDTH).ceil()).fold(width, f64::max) + GUTTER;
        for shelf in panels.chunks((((WIDEST + GUTTER) / pitch) as usize).max(1)) {
            let top = self.height;
            for (place, panel) in shelf.iter().enumerate() {
                let x = place as f64 * pitch;
                let mut y = self.lines_at(panel.heading.as_slice(), "note", (x, top));
                if let Some(canvas) = &panel.canvas {
                    let placing = format!("translate({x} {y}) scale({scale:.5}) translate({RIM} {RIM})");
                    self.body += &format!("<g transform=\"{placing}\">\n{}</g>\n", canvas.markup);
                    self.width = self.width.max(x + width);
                    y += height;
                }
                self.height = (self.lines_at(&panel.lines, "line", (x, y)) + 10.0).max(self.height);
            }
        }
        let notes: indexmap::IndexSet<&String> = canvases().flat_map(|canvas| &canvas.notes).collect();
        self.lines(
            &notes.into_iter().flat_map(|note| wrapped(note, self.room().width.max(72))).collect::<Vec<Line>>(),
            "note",
        );
    }

    /// A file of its own, on white.
    pub fn finish(self) -> String {
        let backdrop = r##"<rect width="100%" height="100%" rx="10" fill="#fff"/>"##;
        self.document(STYLE, backdrop, MARGIN)
    }

    /// For a web page, whose theme it follows.
    #[cfg(feature = "playground")]
    pub fn finish_inline(mut self) -> String {
        const DARK_STYLE: &str = include_str!("dark.css");
        self.height -= 10.0;
        let dark = |condition: &str| DARK_STYLE.replace(".maze ", &format!("{condition} .maze "));
        let (unless_light, if_dark) = (dark(":root:not([data-theme=light])"), dark("[data-theme=dark]"));
        let own_root = DARK_STYLE.replace(".maze ", ".maze:root ");
        self.document(
            &format!("{STYLE}@media (prefers-color-scheme: dark) {{\n{unless_light}{own_root}}}\n{if_dark}"),
            "",
            0.0,
        )
    }

    fn document(self, style: &str, backdrop: &str, margin: f64) -> String {
        let (width, height) = ((self.width + 2.0 * margin).ceil(), self.height + 1.6 * margin);
        let title =
            if self.title.is_empty() { String::new() } else { format!("<title>{}</title>\n", escaped(&self.title)) };
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" class="maze" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">
{title}<style>
{style}</style>
{backdrop}
<g transform="translate({margin} {})">
{}</g>
</svg>
"##,
            0.8 * margin,
            self.body
        )
    }
}
