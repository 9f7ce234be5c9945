//! A tile is one character, but an emoji is often typed with a selector after it.

use super::{Checker, Expr, ExprKind, Op, Type, apply};
use crate::diagnostic::{Span, is_selector};

impl Checker {
    /// The tile that `expr` names, if it is a literal or a constant that holds one character and its selector.
    pub(super) fn without_selector(&self, expr: &Expr) -> Option<Expr> {
        let written = match expr.kind {
            ExprKind::Constant(constant) => &self.program.constants[constant].value,
            _ => expr,
        };
        let ExprKind::Text(text) = &written.kind else { return None };
        let (tile, selectors) = text.split_first().filter(|_| self.tile == Some(Type::Text))?;
        (!selectors.is_empty() && selectors.iter().all(|c| is_selector(*c))).then(|| Expr {
            kind: ExprKind::Text([*tile].into()),
            ty: Type::Text,
            span: expr.span,
        })
    }

    /// `left == right`, where such an emoji equals its tile too.
    pub(super) fn equality(&self, left: Expr, right: Expr, span: Span) -> Expr {
        let (subject, emoji, tile) = match (self.without_selector(&left), self.without_selector(&right)) {
            (None, Some(tile)) => (left, right, tile),
            (Some(tile), None) => (right, left, tile),
            _ => return apply(Op::Equal, vec![left, right], Type::Bool, span),
        };
        if matches!(subject.kind, ExprKind::Apply(Op::TileAt, _)) {
            return apply(Op::Equal, vec![subject, tile], Type::Bool, span);
        }
        let spellings = apply(Op::List, vec![tile, emoji], Type::Text.list(), span);
        apply(Op::In, vec![subject, spellings], Type::Bool, span)
    }

    /// Adds their tiles to a written list or set of such emoji.
    pub(super) fn add_tiles(&self, collection: &mut Expr) {
        if let ExprKind::Apply(Op::List | Op::Set, elements) = &mut collection.kind {
            let tiles: Vec<Expr> = elements.iter().filter_map(|element| self.without_selector(element)).collect();
            elements.extend(tiles);
        }
    }
}
