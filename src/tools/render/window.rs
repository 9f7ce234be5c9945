//! The part of a board that a drawing has room for.

use std::ops::Range;

use crate::language::board::Frame;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Window {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
    pub frame: Frame,
}

impl Window {
    /// At most `rows` by `cols` cells: the first of `focus`, and as much as can be of the rest.
    pub fn around(frame: Frame, focus: &[usize], rows: usize, cols: usize) -> Self {
        let rows = span(focus.iter().map(|cell| cell / frame.cols), frame.rows, rows);
        Self { rows, cols: span(focus.iter().map(|cell| cell % frame.cols), frame.cols, cols), frame }
    }

    /// The same, but of these rows only.
    pub fn within(frame: Frame, rows: Range<usize>, focus: &[usize], most_rows: usize, cols: usize) -> Self {
        let wanted = focus.iter().map(|cell| cell / frame.cols).filter(|row| rows.contains(row));
        let shown = span(wanted.map(|row| row - rows.start), rows.len(), most_rows);
        Self { rows: rows.start + shown.start..rows.start + shown.end, ..Self::around(frame, focus, 1, cols) }
    }

    pub fn len(&self) -> usize {
        self.rows.len() * self.cols.len()
    }

    pub fn is_whole(&self) -> bool {
        self.len() == self.frame.cells()
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.rows.clone().flat_map(move |row| self.cols.clone().map(move |col| row * self.frame.cols + col))
    }

    pub fn contains(&self, cell: usize) -> bool {
        self.rows.contains(&(cell / self.frame.cols)) && self.cols.contains(&(cell % self.frame.cols))
    }

    /// Says which part this is, unless it is all of the board.
    pub fn note(&self) -> Option<String> {
        let Frame { rows, cols, origin, .. } = self.frame;
        let range =
            |range: &Range<usize>| format!("{}..{}", range.start as i64 + origin, range.end as i64 - 1 + origin);
        let (shown_rows, shown_cols) = (range(&self.rows), range(&self.cols));
        (!self.is_whole()).then(|| format!("cut to fit: rows {shown_rows}, columns {shown_cols} of {rows} by {cols}"))
    }
}

/// At most `most` of `0..size`.
pub(super) fn span(wanted: impl Iterator<Item = usize> + Clone, size: usize, most: usize) -> Range<usize> {
    let length = most.clamp(1, size);
    let first = wanted.clone().next().unwrap_or(0);
    let middle = (wanted.clone().min().unwrap_or(0) + wanted.max().unwrap_or(0)).div_ceil(2);
    let margin = ((length - 1) / 2).min(2);
    let start = middle.saturating_sub(length / 2);
    let start =
        start.clamp((first + margin + 1).saturating_sub(length), first.saturating_sub(margin)).min(size - length);
    start..start + length
}
