//! A checked `input` block.

use super::Expr;
use super::program::TileRules;
use crate::diagnostic::Span;

#[derive(Debug)]
pub(crate) struct InputBlock {
    pub cases: Option<(Cases, Span)>,
    pub ignore: Vec<String>,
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
        count: Option<Expr>,
        lines: Vec<Vec<InputItem>>,
        collected: Vec<(usize, usize)>,
    },
    Require(Expr),
}
