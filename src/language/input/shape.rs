//! How the brackets and lines of an input group its values, and how an `input` block does.

use super::cursor::InputCursor;
use crate::diagnostic::{Code, Problem, count};
use crate::language::board::{Fragment, is_separator};
use crate::language::check::input_block::Extent;
use crate::language::check::program::{InputItem, InputKind};

/// The items that read something.
pub(super) fn reading_items(lines: &[Vec<InputItem>]) -> impl Iterator<Item = &InputKind> {
    lines.iter().flatten().map(|item| &item.kind).filter(|kind| !kind.reads_nothing())
}

/// The `line` or `repeat line` with which reading these items begins.
pub(super) fn leading_line(lines: &[Vec<InputItem>]) -> Option<&InputKind> {
    match reading_items(lines).next()? {
        first if first.ends_with_line() => Some(first),
        InputKind::Repeat { lines, .. } => leading_line(lines),
        _ => None,
    }
}

pub(super) fn begins_with_line(lines: &[Vec<InputItem>]) -> bool {
    leading_line(lines).is_some_and(InputKind::is_line)
}

/// Whether the last thing that these items read is a `NAME: line`.
pub(super) fn closes_with_line(lines: &[Vec<InputItem>]) -> bool {
    match reading_items(lines).last() {
        Some(InputKind::Repeat { lines, .. }) => closes_with_line(lines),
        last => last.is_some_and(InputKind::is_line),
    }
}

/// Whether the first item takes a whole list, if one is next.
pub(super) fn begins_with_list(lines: &[Vec<InputItem>]) -> bool {
    match reading_items(lines).next() {
        Some(InputKind::Repeat { extent: Extent::Counted(_), lines, .. }) => begins_with_list(lines),
        first => matches!(first, Some(InputKind::Repeat { extent: Extent::Open, .. } | InputKind::Grid { .. })),
    }
}

/// Whether another round or case of these items is next. An empty list is one, if it can be read.
pub(super) fn has_more(cursor: &InputCursor<'_>, lines: &[Vec<InputItem>]) -> bool {
    if let Some(first) = leading_line(lines) {
        let mut ahead = cursor.clone();
        if !first.is_line() {
            ahead.skip_closers();
        }
        return ahead.has_filled_line();
    }
    let takes_empty_list = matches!(reading_items(lines).next(), Some(InputKind::Repeat { extent: Extent::Open, .. }));
    (takes_empty_list && cursor.at_list().is_some()) || !cursor.is_finished()
}

/// The most levels of brackets that the first item, and the rounds within it, could have.
pub(super) fn depth_of_first(lines: &[Vec<InputItem>]) -> usize {
    reading_items(lines).next().map_or(0, depth_of)
}

fn depth_of(item: &InputKind) -> usize {
    match item {
        InputKind::Int { .. } | InputKind::Word { .. } | InputKind::Text { .. } | InputKind::Require { .. } => 0,
        InputKind::Line { .. } => 0,
        InputKind::Cell { .. } => 1,
        InputKind::Grid { .. } => 2,
        InputKind::Repeat { lines, .. } => {
            let is_group = reading_items(lines).count() > 1;
            1 + usize::from(is_group) + reading_items(lines).map(depth_of).max().unwrap_or(0)
        }
    }
}

/// The outermost level of a list.
#[derive(Default)]
pub(super) struct ListShape {
    pub lists: usize,
    pub words: usize,
    /// The most levels of brackets, its own included.
    pub depth: usize,
}

impl ListShape {
    pub fn of(mut inside: InputCursor<'_>) -> Self {
        let mut shape = Self { depth: 1, ..Self::default() };
        let mut depth = 1;
        while let Some(token) = inside.token() {
            match token {
                InputToken::Open => {
                    shape.lists += usize::from(depth == 1);
                    depth += 1;
                    shape.depth = shape.depth.max(depth);
                }
                InputToken::Close => depth = (depth - 1).max(1),
                InputToken::Word(_) => shape.words += usize::from(depth == 1),
            }
        }
        shape
    }
}

pub(super) enum InputToken<'a> {
    Open,
    Close,
    Word(Fragment<'a>),
}

/// The ints and words in a round of a `repeat`, if they are always as many.
fn round_width(lines: &[Vec<InputItem>]) -> Option<usize> {
    let width = |item: &InputKind| match item {
        InputKind::Cell { .. } => Some(2),
        InputKind::Line { .. } | InputKind::Grid { .. } | InputKind::Repeat { .. } => None,
        InputKind::Int { .. } | InputKind::Word { .. } | InputKind::Text { .. } | InputKind::Require { .. } => Some(1),
    };
    reading_items(lines).map(width).sum()
}

/// A warning if what a `repeat` has `taken` stands in other groups than its rounds.
pub(super) fn regrouped(taken: InputCursor<'_>, lines: &[Vec<InputItem>], is_list: bool) -> Option<Problem> {
    let width = round_width(lines).filter(|width| *width > 1 || is_list)?;
    let has_cell = reading_items(lines).any(|item| matches!(item, InputKind::Cell { .. }));
    let text = taken.remainder();
    let start = text.text.trim_ascii_start().as_bytes();
    let start = &start[..start.len().min(256)];
    let (group, size, kind) = if start.iter().any(|byte| matches!(byte, b'[' | b'{' | b'(')) {
        let (group, size) = odd_group(taken, width, has_cell)?;
        (group, size, "these brackets hold")
    } else if start.contains(&b'\n') && !start.iter().any(|byte| matches!(byte, b'"' | b'\'')) {
        let (line, size) = odd_line(text, width)?;
        (line, size, "each line holds")
    } else {
        return None;
    };
    let message = format!("{kind} {}, but a round of the `repeat` reads {width}", count(size, "value"));
    let help = "give the `repeat` an item for each value of a group, or an inner `repeat`; or regroup the input";
    Some(Problem::at(Code::SuspectInput, group.span, message).help(help))
}

/// The first innermost brackets that are not a round, and their number of values, if all values stand in such brackets.
fn odd_group(mut cursor: InputCursor<'_>, width: usize, has_cell: bool) -> Option<(Fragment<'_>, usize)> {
    let mut groups = 0;
    let mut depth = 0usize;
    let mut open: Option<(usize, usize)> = None;
    let mut odd = None;
    while let Some(token) = cursor.token() {
        match token {
            InputToken::Open if open.is_some_and(|(_, size)| size > 0) => return None,
            InputToken::Open => {
                depth += 1;
                open = Some((cursor.position() - 1, 0));
            }
            InputToken::Word(_) => open.as_mut()?.1 += 1,
            InputToken::Close => {
                depth = depth.saturating_sub(1);
                let Some((start, size)) = open.take() else { continue };
                groups += 1;
                // Far enough in, they may be the parts of a round that has brackets of its own.
                let is_part = (has_cell && size == 2) || (depth > 1 && size < width);
                if size != width && !is_part && odd.is_none() {
                    odd = Some((cursor.between(start, cursor.position()), size));
                }
            }
        }
    }
    // A counted `repeat` stops before the last bracket.
    odd.filter(|_| groups + usize::from(open.is_some()) > 1)
}

/// The first line and its number of values, if all lines have as many and rounds would straddle them.
fn odd_line(text: Fragment<'_>, width: usize) -> Option<(Fragment<'_>, usize)> {
    let mut lines = text.text.lines().filter(|line| !line.chars().all(is_separator)).map(|line| text.slice(line));
    let first = lines.next()?;
    let size = first.words().count();
    let straddles = size % width != 0 && !width.is_multiple_of(size);
    (straddles && lines.all(|line| line.words().count() == size)).then_some((first, size))
}
