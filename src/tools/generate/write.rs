//! Lays cases out as text, line for line as the `input` block is.

use super::draft::{Datum, Draft, Slot};
use super::grid::Grid;
use super::plan::{Lines, Plan};
use crate::diagnostic::Span;
use crate::language::check::program::{Cases, InputKind};
use crate::language::check::{Expr, Type};
use crate::language::eval::{Instance, Line};
use crate::platform::with_stack;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    /// Words with spaces between, and a board as its rows.
    #[default]
    Judge,
    /// A JSON value on each line.
    Json,
}

pub(super) fn write<'d>(plan: &Plan<'_>, drafts: impl ExactSizeIterator<Item = &'d Draft>, format: Format) -> String {
    let mut page = Page::default();
    if let Some((Cases::Counted(_), _)) = &plan.block.cases {
        page.line(&drafts.len().to_string());
    }
    for draft in drafts {
        Writer { plan, draft, format, taken: vec![0; plan.items.len()], page: &mut page }.lines(&plan.lines);
    }
    if let Some((Cases::UntilWords(closing), _)) = &plan.block.cases {
        let ints: Option<Vec<i64>> = closing.split_whitespace().map(|word| word.parse().ok()).collect();
        let words = || {
            closing.split_whitespace().map(|word| if ints.is_some() { word.to_owned() } else { quoted(word) }).collect()
        };
        page.line(&if format == Format::Json { one_value(words()) } else { closing.clone() });
    }
    page.text
}

/// The `cases until` whose closing words this case begins with, if any.
pub(super) fn is_taken_for_the_end(plan: &Plan<'_>, draft: &Draft) -> Option<Span> {
    let Some((Cases::UntilWords(closing), span)) = &plan.block.cases else { return None };
    let mut page = Page::default();
    Writer { plan, draft, format: Format::Judge, taken: vec![0; plan.items.len()], page: &mut page }.lines(&plan.lines);
    let mut words = Line { text: &page.text, span: *span }.words();
    Line { text: closing, span: *span }
        .words()
        .all(|word| words.next().is_some_and(|own| own.text == word.text))
        .then_some(*span)
}

#[derive(Default)]
struct Page {
    text: String,
    /// Whether the last item runs on to a blank line.
    is_open: bool,
}

impl Page {
    fn line(&mut self, line: &str) {
        let blank = if std::mem::take(&mut self.is_open) { "\n" } else { "" };
        self.text.extend([blank, line, "\n"]);
    }
}

struct Writer<'w, 'a> {
    plan: &'w Plan<'a>,
    draft: &'w Draft,
    format: Format,
    /// For each item, how many of its values are written.
    taken: Vec<usize>,
    page: &'w mut Page,
}

impl<'w> Writer<'w, '_> {
    fn take(&mut self, item: usize) -> &'w Datum {
        self.taken[item] += 1;
        self.draft.get(Slot { item, nth: self.taken[item] - 1 })
    }

    fn lines(&mut self, lines: &Lines) {
        for line in lines {
            let mut words = Vec::new();
            line.iter().for_each(|item| self.item(*item, &mut words));
            self.end_line(&mut words);
        }
    }

    fn end_line(&mut self, words: &mut Vec<String>) {
        let words = std::mem::take(words);
        if !words.is_empty() {
            self.page.line(&if self.format == Format::Json { one_value(words) } else { words.join(" ") });
        }
    }

    /// Adds to the `words` of the line, or ends it and writes lines of its own.
    fn item(&mut self, item: usize, words: &mut Vec<String>) {
        let own = &self.plan.items[item];
        match (&own.source.kind, self.format) {
            (InputKind::Require(_), _) => {}
            (InputKind::Grid { fenced: true, .. }, _) | (InputKind::Grid { .. }, Format::Judge) => {
                self.end_line(words);
                let (Datum::Grid(grid), InputKind::Grid { fenced, size, .. }) = (self.take(item), &own.source.kind)
                else {
                    return;
                };
                let rows = if *fenced { fenced_rows(grid, self.plan.program.wrap) } else { plain_rows(grid) };
                rows.iter().for_each(|row| self.page.line(row));
                let is_int = |side: &Expr| side.ty == Type::Int;
                self.page.is_open = *fenced || !size.as_ref().is_some_and(|size| is_int(&size.0) && is_int(&size.1));
            }
            (InputKind::Repeat { count, .. }, format) if format == Format::Judge || self.holds_fences(item) => {
                self.end_line(words);
                let Datum::Rounds(rounds, _) = self.take(item) else { return };
                (0..*rounds).for_each(|_| with_stack(|| self.lines(&own.lines)));
                self.page.is_open |= count.is_none();
            }
            (InputKind::Grid { .. } | InputKind::Repeat { .. }, _) => {
                self.end_line(words);
                let value = self.value(item);
                self.page.line(&value.unwrap_or_default());
            }
            _ => words.extend(self.value(item)),
        }
    }

    fn holds_fences(&self, item: usize) -> bool {
        let own = &self.plan.items[item];
        matches!(own.source.kind, InputKind::Grid { fenced: true, .. })
            || own.lines.iter().flatten().any(|inner| self.holds_fences(*inner))
    }

    /// An item that fits on a line.
    fn value(&mut self, item: usize) -> Option<String> {
        let (own, is_json) = (&self.plan.items[item], self.format == Format::Json);
        let word =
            |word: &str| if is_json || word.contains(char::is_whitespace) { quoted(word) } else { word.to_owned() };
        Some(match self.take(item) {
            Datum::Blank => return None,
            Datum::Int(int) => int.to_string(),
            Datum::Word(_, text) => word(text),
            Datum::Cell(cell) if is_json => format!("[{}, {}]", cell.row, cell.col),
            Datum::Cell(cell) => format!("{} {}", cell.row, cell.col),
            Datum::Grid(text) if matches!(own.source.kind, InputKind::Text { .. }) => word(&characters(&text.tiles)),
            Datum::Grid(grid) => listed_rows(grid),
            Datum::Rounds(rounds, _) => {
                let mut round = |_| {
                    one_value(
                        own.lines.iter().flatten().filter_map(|inner| with_stack(|| self.value(*inner))).collect(),
                    )
                };
                list((0..*rounds).map(&mut round))
            }
        })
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

fn plain_rows(grid: &Grid) -> Vec<String> {
    let numbers = |row: &[i64]| row.iter().map(i64::to_string).collect::<Vec<String>>().join(" ");
    grid.tiles
        .chunks(grid.sides[1])
        .map(|row| if grid.palette.numbers { numbers(row) } else { characters(row) })
        .collect()
}

fn listed_rows(grid: &Grid) -> String {
    list(grid.tiles.chunks(grid.sides[1]).map(|row| match () {
        () if grid.palette.numbers => list(row.iter().map(i64::to_string)),
        // An escape in a whole row would be read as two tiles.
        () if grid.palette.allowed.contains('\\' as i64) => list(row.chunks(1).map(|tile| quoted(&characters(tile)))),
        () => quoted(&characters(row)),
    }))
}

fn fenced_rows(grid: &Grid, wrap: bool) -> Vec<String> {
    let [rows, cols] = grid.sides;
    let posts = |is_fenced: &dyn Fn(usize) -> bool| {
        (0..cols).map(|col| if is_fenced(col) { "+---" } else { "+   " }).chain(["+"]).collect::<String>()
    };
    let bar = |is_fenced: bool| if is_fenced { '|' } else { ' ' };
    let mut lines = vec![posts(&|col| grid.is_fenced_before(col, 0, wrap))];
    for first in (0..rows).map(|row| row * cols) {
        let cell = |cell: usize| {
            let tile = characters(&grid.tiles[cell..=cell]).replace('.', " ");
            format!(" {tile} {}", bar(grid.is_fenced(cell, 1, wrap)))
        };
        lines.push(format!(
            "{}{}",
            bar(grid.is_fenced_before(first, 1, wrap)),
            (first..first + cols).map(cell).collect::<String>()
        ));
        lines.push(posts(&|col| grid.is_fenced(first + col, 0, wrap)));
    }
    lines
}

/// Whether two instances hold the same input.
pub(super) fn is_same_input(a: &Instance, b: &Instance) -> bool {
    let same_board = match (a.board(), b.board()) {
        (Ok(a), Ok(b)) => {
            a.frame == b.frame
                && a.fences == b.fences
                && (0..a.tiles.len()).all(|cell| a.tiles.get(cell) == b.tiles.get(cell))
        }
        (a, b) => a.is_err() && b.is_err(),
    };
    same_board && a.inputs == b.inputs
}
