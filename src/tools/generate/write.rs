//! Lays cases out as text, line for line as the `input` block is.

use super::block::{DatumId, Lines, Outline};
use super::draft::{Datum, Draft};
use super::grid::DraftGrid;
use crate::diagnostic::Span;
use crate::language::board::{Fragment, Frame, Side};
use crate::language::check::input_block::Extent;
use crate::language::check::program::{Cases, InputKind};
use crate::language::check::{Expr, Type};
use crate::platform::with_stack;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    /// Words with spaces between, and a board as its rows.
    #[default]
    Judge,
    /// A JSON value on each line.
    Json,
}

pub(super) fn write<'d>(
    outline: &Outline<'_>,
    drafts: impl ExactSizeIterator<Item = &'d Draft>,
    format: Format,
) -> String {
    let mut output = InputText::default();
    if let Some((Cases::Counted(_), _)) = &outline.block.cases {
        output.line(&drafts.len().to_string());
    }
    for draft in drafts {
        output.case(outline, draft, format);
    }
    if let Some((Cases::UntilWords(closing), _)) = &outline.block.cases {
        output.line(&closing_line(closing, format));
    }
    output.text
}

/// The `cases until` whose closing words this case begins with, if any.
pub(super) fn is_taken_for_the_end(outline: &Outline<'_>, draft: &Draft) -> Option<Span> {
    let Some((Cases::UntilWords(closing), span)) = &outline.block.cases else { return None };
    let mut output = InputText::default();
    output.case(outline, draft, Format::Judge);
    let words = |text| Fragment { text, span: *span }.words().map(|word| word.text);
    let closing: Vec<&str> = words(closing).collect();
    words(&output.text).take(closing.len()).eq(closing).then_some(*span)
}

fn closing_line(closing: &str, format: Format) -> String {
    if format == Format::Judge {
        return closing.to_owned();
    }
    let are_ints = closing.split_whitespace().all(|word| word.parse::<i64>().is_ok());
    one_value(closing.split_whitespace().map(|word| if are_ints { word.to_owned() } else { quoted(word) }).collect())
}

#[derive(Default)]
struct InputText {
    text: String,
    /// Whether the last item runs on to a blank line.
    is_open: bool,
}

impl InputText {
    fn case(&mut self, outline: &Outline<'_>, draft: &Draft, format: Format) {
        CaseWriter { outline, draft, format, taken: vec![0; outline.items.len()], output: self }.lines(&outline.lines);
    }

    fn line(&mut self, line: &str) {
        if std::mem::take(&mut self.is_open) {
            self.text.push('\n');
        }
        self.text.extend([line, "\n"]);
    }
}

struct CaseWriter<'w, 'a> {
    outline: &'w Outline<'a>,
    draft: &'w Draft,
    format: Format,
    /// For each item, how many of its values are written.
    taken: Vec<usize>,
    output: &'w mut InputText,
}

impl<'w> CaseWriter<'w, '_> {
    fn take(&mut self, item: usize) -> &'w Datum {
        self.taken[item] += 1;
        self.draft.get(DatumId { item, nth: self.taken[item] - 1 })
    }

    fn lines(&mut self, lines: &Lines) {
        for line in lines {
            let mut words = Vec::new();
            for item in line {
                self.item(*item, &mut words);
            }
            self.end_line(&mut words);
        }
    }

    fn end_line(&mut self, words: &mut Vec<String>) {
        let words = std::mem::take(words);
        if !words.is_empty() {
            self.output.line(&if self.format == Format::Json { one_value(words) } else { words.join(" ") });
        }
    }

    /// Adds to the `words` of the line, or ends it and writes lines of its own.
    fn item(&mut self, item: usize, words: &mut Vec<String>) {
        let own = &self.outline.items[item];
        let takes_lines = self.format == Format::Judge || self.needs_lines(item);
        match &own.source.kind {
            InputKind::Require { .. } => {}
            InputKind::Line { .. } => {
                self.add_words(item, words);
                self.end_line(words);
            }
            InputKind::Repeat { extent, .. } if extent.is_line() => {
                if matches!(extent, Extent::Line) {
                    self.end_line(words);
                }
                self.add_words(item, words);
                self.end_line(words);
            }
            InputKind::Int { .. } | InputKind::Word { .. } | InputKind::Text { .. } | InputKind::Cell { .. } => {
                if let Some(word) = self.value(item) {
                    words.push(word);
                }
            }
            InputKind::Grid { fenced, size, .. } if takes_lines => {
                self.end_line(words);
                self.rows(item, *fenced, size.as_deref());
            }
            InputKind::Repeat { extent, .. } if takes_lines => {
                self.end_line(words);
                let Datum::Rounds(rounds, _) = self.take(item) else { return };
                for _ in 0..*rounds {
                    with_stack(|| self.lines(&own.lines));
                }
                self.output.is_open |= matches!(extent, Extent::Open);
            }
            InputKind::Grid { .. } | InputKind::Repeat { .. } => {
                self.end_line(words);
                let value = self.value(item);
                self.output.line(&value.unwrap_or_default());
            }
        }
    }

    fn rows(&mut self, item: usize, fenced: bool, size: Option<&(Expr, Expr)>) {
        let Datum::Grid(grid) = self.take(item) else { return };
        let rows = if fenced { fenced_rows(grid, self.outline.program.wrap) } else { plain_rows(grid) };
        for row in rows {
            self.output.line(&row);
        }
        let is_sized = size.is_some_and(|(rows, cols)| rows.ty == Type::Int && cols.ty == Type::Int);
        self.output.is_open = fenced || !is_sized;
    }

    /// Whether it cannot be read back from one line of JSON.
    fn needs_lines(&self, item: usize) -> bool {
        let own = &self.outline.items[item];
        matches!(own.source.kind, InputKind::Grid { fenced: true, .. })
            || own.source.kind.ends_with_line()
            || own.lines.iter().flatten().any(|inner| self.needs_lines(*inner))
    }

    /// Adds all of an item to the `words` of one line.
    fn add_words(&mut self, item: usize, words: &mut Vec<String>) {
        let own = &self.outline.items[item];
        if self.format == Format::Json || !matches!(own.source.kind, InputKind::Repeat { .. }) {
            return words.extend(self.value(item));
        }
        let Datum::Rounds(rounds, _) = self.take(item) else { return };
        for _ in 0..*rounds {
            for inner in own.lines.iter().flatten() {
                with_stack(|| self.add_words(*inner, words));
            }
        }
    }

    /// An item that fits on a line.
    fn value(&mut self, item: usize) -> Option<String> {
        let own = &self.outline.items[item];
        let is_json = self.format == Format::Json;
        let is_line = own.source.kind.is_line();
        let needs_quotes = |word: &str| is_json || (!is_line && word.contains(char::is_whitespace));
        let word = |word: &str| if needs_quotes(word) { quoted(word) } else { word.to_owned() };
        Some(match self.take(item) {
            Datum::Blank => return None,
            Datum::Int(int) => int.to_string(),
            Datum::Word(_, text) => word(text),
            Datum::Cell(cell) if is_json => format!("[{}, {}]", cell.row, cell.col),
            Datum::Cell(cell) => format!("{} {}", cell.row, cell.col),
            Datum::Grid(text) if is_line || matches!(own.source.kind, InputKind::Text { .. }) => {
                word(&characters(&text.tiles))
            }
            Datum::Grid(grid) => listed_rows(grid),
            Datum::Rounds(rounds, _) => list((0..*rounds).map(|_| with_stack(|| self.round(&own.lines)))),
        })
    }

    /// One round of a `repeat`, as one value.
    fn round(&mut self, lines: &Lines) -> String {
        let mut values = Vec::new();
        for item in lines.iter().flatten() {
            if let Some(value) = self.value(*item) {
                values.push(value);
            }
        }
        one_value(values)
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn list(values: impl Iterator<Item = String>) -> String {
    format!("[{}]", values.collect::<Vec<String>>().join(", "))
}

fn one_value(mut values: Vec<String>) -> String {
    if values.len() == 1 { values.remove(0) } else { list(values.into_iter()) }
}

fn characters(tiles: &[i64]) -> String {
    tiles.iter().filter_map(|tile| char::from_u32(*tile as u32)).collect()
}

fn plain_rows(grid: &DraftGrid) -> Vec<String> {
    let numbers = |row: &[i64]| row.iter().map(i64::to_string).collect::<Vec<String>>().join(" ");
    grid.tiles
        .chunks(grid.frame.cols)
        .map(|row| if grid.palette.numbers { numbers(row) } else { characters(row) })
        .collect()
}

fn listed_rows(grid: &DraftGrid) -> String {
    let rows = grid.tiles.chunks(grid.frame.cols);
    if grid.palette.numbers {
        list(rows.map(|row| list(row.iter().map(i64::to_string))))
    } else if grid.palette.allowed.contains('\\' as i64) {
        // An escape in a whole row would be read as two tiles.
        list(rows.map(|row| list(row.chunks(1).map(|tile| quoted(&characters(tile))))))
    } else {
        list(rows.map(|row| quoted(&characters(row))))
    }
}

fn fenced_rows(grid: &DraftGrid, wrap: bool) -> Vec<String> {
    let Frame { rows, cols, .. } = grid.frame;
    let fences = grid.drawn_fences(wrap);
    let posts = |row: usize, side: Side| {
        let rails = (row * cols..).take(cols).map(|cell| if fences.get(cell, side) { "+---" } else { "+   " });
        rails.chain(["+"]).collect::<String>()
    };
    let bar = |cell: usize, side: Side| if fences.get(cell, side) { '|' } else { ' ' };
    let mut lines = vec![posts(0, Side::Up)];
    for row in 0..rows {
        let mut line = bar(row * cols, Side::Left).to_string();
        for cell in (row * cols..).take(cols) {
            let tile = characters(&grid.tiles[cell..=cell]).replace('.', " ");
            line += &format!(" {tile} {}", bar(cell, Side::Right));
        }
        lines.push(line);
        lines.push(posts(row, Side::Down));
    }
    lines
}
