//! A checked `input` block.

use super::Expr;
use super::program::TileRules;
use crate::diagnostic::Span;
use crate::platform::with_stack;

#[derive(Debug)]
pub(crate) struct InputBlock {
    pub cases: Option<(Cases, Span)>,
    pub ignore: Vec<String>,
    /// Where `ignore others` stands.
    pub ignore_others: Option<Span>,
    pub lines: Vec<Vec<InputItem>>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Cases {
    Counted(Option<Expr>),
    UntilWords(String),
    UntilEnd,
}

#[derive(Debug)]
pub(crate) struct InputItem {
    pub kind: InputKind,
    pub span: Span,
}

/// `input` indexes `Program::inputs`.
#[derive(Debug)]
pub(crate) enum InputKind {
    Int {
        input: usize,
        allowed: Option<Expr>,
    },
    Word {
        input: usize,
        allowed: Expr,
    },
    Text {
        input: usize,
        length: Option<Expr>,
        characters: Option<Expr>,
    },
    Line {
        input: usize,
    },
    Cell {
        input: usize,
        tiles: Option<Expr>,
    },
    /// The board, if there is no `input`. Each side of `size` is an int or a range.
    Grid {
        input: Option<usize>,
        fenced: bool,
        size: Option<Box<(Expr, Expr)>>,
        tiles: Box<TileRules>,
    },
    /// `collected` pairs each input of the block with the list that it is added to.
    Repeat {
        extent: Extent,
        lines: Vec<Vec<InputItem>>,
        collected: Vec<(usize, usize)>,
    },
    Require {
        condition: Expr,
        reason: Option<Expr>,
    },
}

/// How far the rounds of a `repeat` go.
#[derive(Debug)]
pub(crate) enum Extent {
    Counted(Expr),
    /// To a blank line, the end, or the end of a list.
    Open,
    /// Over what `line` would read.
    Line,
    /// To the end of the line of the int, word or cell before it.
    SameLine,
}

impl Extent {
    pub fn count(&self) -> Option<&Expr> {
        if let Self::Counted(count) = self { Some(count) } else { None }
    }

    pub fn is_line(&self) -> bool {
        matches!(self, Self::Line | Self::SameLine)
    }
}

impl InputBlock {
    /// The clauses of the board, if the block reads it.
    pub fn board_tiles(&self) -> Option<&TileRules> {
        self.lines.iter().flatten().find_map(|item| match &item.kind {
            InputKind::Grid { input: None, tiles, .. } => Some(&**tiles),
            _ => None,
        })
    }
}

impl InputKind {
    pub fn reads_nothing(&self) -> bool {
        matches!(self, Self::Require { .. })
    }

    /// Whether this is `NAME: line`.
    pub fn is_line(&self) -> bool {
        matches!(self, Self::Line { .. })
    }

    /// Whether the end of a line ends it.
    pub fn ends_with_line(&self) -> bool {
        self.is_line() || matches!(self, Self::Repeat { extent, .. } if extent.is_line())
    }
}

/// The first item that `test` accepts, however deep in `repeat`s.
pub(crate) fn find_item(lines: &[Vec<InputItem>], test: fn(&InputKind) -> bool) -> Option<&InputItem> {
    lines.iter().flatten().find_map(|item| match &item.kind {
        kind if test(kind) => Some(item),
        InputKind::Repeat { lines, .. } => with_stack(|| find_item(lines, test)),
        _ => None,
    })
}
