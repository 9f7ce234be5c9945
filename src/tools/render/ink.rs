//! Lines of styled text, in which a user's text can do nothing but show.

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::printable;
use crate::language::value::Rgb;

/// What a piece of text stands for, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ink {
    Plain,
    Faint,
    Strong,
    Wall,
    Goal,
    Good,
    Bad,
    /// Each number has a colour of its own, until they run out.
    Hue(usize),
    Chosen(usize),
    Cursor,
    Painted {
        front: Rgb,
        back: Option<Rgb>,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Line(Vec<(String, Ink)>);

impl Line {
    pub fn new(text: impl AsRef<str>, ink: Ink) -> Self {
        Self::default().with(text, ink)
    }

    pub fn plain(text: impl AsRef<str>) -> Self {
        Self::new(text, Ink::Plain)
    }

    pub fn with(mut self, text: impl AsRef<str>, ink: Ink) -> Self {
        self.push(text, ink);
        self
    }

    pub fn push(&mut self, text: impl AsRef<str>, ink: Ink) {
        let text = printable(text.as_ref()).replace(['\n', '\t'], " ");
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.1 == ink => last.0.push_str(&text),
            _ => self.0.push((text, ink)),
        }
    }

    pub fn then(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }

    pub fn indented(self) -> Self {
        Self::plain("  ").then(self)
    }

    pub fn padded(self, width: usize) -> Self {
        let padding = " ".repeat(width.saturating_sub(self.width()));
        self.with(padding, Ink::Plain)
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|span| span.0.width()).sum()
    }

    pub fn spans(&self) -> &[(String, Ink)] {
        &self.0
    }

    /// Without colour or trailing spaces.
    pub fn text(&self) -> String {
        self.0.iter().map(|span| span.0.as_str()).collect::<String>().trim_end().to_owned()
    }

    fn painted(&self, paint: fn(&str, Ink) -> String) -> String {
        self.0.iter().map(|(text, ink)| paint(text, *ink)).collect::<String>().trim_end().to_owned()
    }
}

/// The room that a drawing has, in columns and lines, and whether it may use colour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Look {
    /// Wraps text in what gives it an ink's colour.
    pub paint: Option<fn(&str, Ink) -> String>,
    pub width: usize,
    pub height: usize,
}

impl Look {
    /// For output that goes to a file or a pipe.
    pub const PLAIN: Self = Self { paint: None, width: 120, height: 70 };

    pub fn text(self, lines: &[Line]) -> String {
        lines.iter().map(|line| self.paint.map_or_else(|| line.text(), |paint| line.painted(paint)) + "\n").collect()
    }

    /// The room that is left once lines are indented.
    pub fn indented(self) -> Self {
        Self { width: self.width.saturating_sub(2), ..self }
    }
}

/// Fills lines with `items`, none of which is ever split.
pub(crate) fn flow(items: impl IntoIterator<Item = Line>, separator: &str, width: usize) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for item in items {
        let joined = match lines.pop_if(|last| last.width() + separator.width() + item.width() <= width) {
            Some(last) => last.with(separator, Ink::Plain).then(item),
            None => item,
        };
        lines.push(joined);
    }
    lines
}

pub(crate) fn wrapped(text: &str, width: usize) -> Vec<Line> {
    flow(text.split(' ').map(Line::plain), " ", width)
}

/// With a full stop, unless it ends in a user's text that has its own.
pub(crate) fn sentence(text: &str) -> String {
    if text.ends_with(['.', '!', '?', '…']) { text.to_owned() } else { format!("{text}.") }
}

/// An item of a list. Its text is `width` wide, without the dash.
pub(crate) fn bulleted(text: &str, width: usize) -> Vec<Line> {
    let lines = wrapped(text, width).into_iter().enumerate();
    lines.map(|(number, line)| Line::plain(if number == 0 { "- " } else { "  " }).then(line)).collect()
}

/// Puts as many panels next to one another as fit, and the rest below.
pub(crate) fn side_by_side(panels: Vec<Vec<Line>>, width: usize) -> Vec<Line> {
    const GUTTER: usize = 4;
    let pitch = panels.iter().flatten().map(Line::width).max().unwrap_or(0) + GUTTER;
    let mut lines = Vec::new();
    for shelf in panels.chunks(((width + GUTTER) / pitch).max(1)) {
        if !lines.is_empty() {
            lines.push(Line::default());
        }
        for row in 0..shelf.iter().map(Vec::len).max().unwrap_or(0) {
            let parts = shelf.iter().enumerate().filter_map(|(place, panel)| Some((place, panel.get(row)?.clone())));
            lines.push(parts.fold(Line::default(), |line, (place, part)| line.padded(place * pitch).then(part)));
        }
    }
    lines
}
