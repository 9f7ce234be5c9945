//! Checks that an expression is of the kind its place needs.

use super::{Checker, Expr, Op, Type, apply, unknown};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::syntax::ast;

/// A piece or a group as a plain value.
pub(super) fn decay(expr: Expr) -> Expr {
    let span = expr.span;
    match expr.ty {
        Type::Piece(_) => apply(Op::CellOf, vec![expr], Type::Cell, span),
        Type::Group(_) => apply(Op::CellsOf, vec![expr], Type::Cell.list(), span),
        _ => expr,
    }
}

pub(super) fn mismatch(expr: &Expr, what: &str, wanted: &str) -> Problem {
    let found = expr.ty.described();
    Problem::at(Code::Type, expr.span, format!("{what} needs {wanted}, not {found}")).saying(format!("this is {found}"))
}

pub(super) fn conversion_hint(found: &Type, wanted: &Type) -> Option<&'static str> {
    Some(match (found, wanted) {
        (Type::Int, Type::Bool) => "compare it, as in `n > 0`",
        (Type::Bool, Type::Int) => "write `if condition then 1 else 0`",
        (Type::List(_) | Type::Set(_), Type::Bool) => "use `any(…)`, `all(…)` or `len(…) > 0`",
        (Type::Text, Type::Int) => "`number(t)` gives the int that a text spells",
        (Type::Text, Type::Cell) => "`cell(\"S\")` finds the cell that shows a tile, and `c on \"S\"` tests one",
        (Type::Cell, Type::Text) => "`board[c]` is the tile of a cell, and `c on \"S\"` tests it",
        (Type::Text, Type::Direction) => "`arrow(t)` gives the direction of a tile such as \"U\" or \"^\"",
        (Type::Cell, Type::Direction) => "`(row, col)` is a cell; a direction is `right`, or `dir(drow, dcol)`",
        (Type::Direction, Type::Cell) => "add the direction to a cell, as in `me + d`",
        (Type::Tuple(_), Type::Cell) => "only two ints in brackets are a cell",
        (_, Type::Text) => "interpolate it, as in \"{x}\"",
        (Type::List(_), Type::Set(_)) => "`set(xs)` makes a set of a list",
        (Type::Set(_), Type::List(_)) => "`list(xs)` makes a list of a set",
        _ => return None,
    })
}

impl Checker {
    pub(super) fn value(&mut self, source: &ast::Expr) -> Expr {
        decay(self.expression(source))
    }

    pub(super) fn typed(&mut self, source: &ast::Expr, wanted: &Type, what: &str) -> Expr {
        let expr = self.value(source);
        self.expect(expr, wanted, what)
    }

    pub(super) fn expect(&mut self, expr: Expr, wanted: &Type, what: &str) -> Expr {
        if expr.ty.fits(wanted) {
            return expr;
        }
        let help = conversion_hint(&expr.ty, wanted)
            .map_or_else(|| format!("write {} here", wanted.described()), str::to_owned);
        self.invalid(mismatch(&expr, what, &wanted.described()).help(help))
    }

    pub(super) fn printable(&mut self, source: &ast::Expr) -> Expr {
        let expr = self.value(source);
        self.expect_printable(expr)
    }

    pub(super) fn expect_printable(&mut self, expr: Expr) -> Expr {
        if expr.ty.is_printable() {
            return expr;
        }
        let problem = Problem::at(Code::Type, expr.span, "a map has no printed form")
            .saying(format!("this is {}", expr.ty.described()));
        self.invalid(problem.help("print one entry with `m[key]`, or all of them with `values(m)`"))
    }

    /// Something to loop over, and the type of its elements.
    pub(super) fn iterable(&mut self, source: &ast::Expr, what: &str) -> (Expr, Type) {
        let expr = self.expression(source);
        match expr.ty.element() {
            Some(element) => (expr, element),
            None => {
                let help = match expr.ty {
                    Type::Int => "a range is written `1..n`",
                    Type::Tuple(_) => "a list stands in `[ ]`; a tuple is taken apart with `let (a, b) = t`",
                    _ => "one value goes in a list: `[x]`",
                };
                (self.invalid(mismatch(&expr, what, "a list, set, text, map or group").help(help)), Type::Unknown)
            }
        }
    }

    pub(super) fn check_set_element(&mut self, ty: &Type, span: Span) {
        if !ty.is_ordered() {
            let problem = Problem::at(Code::Type, span, format!("a set cannot hold {}", ty.described()));
            self.report(problem.help(
                "a set holds ints, bools, texts, cells, directions, and lists or tuples of those; `list(xs)` converts a set",
            ));
        }
    }

    /// The type of the board's tiles. Reports that `what` needs a board, if there is none.
    pub(super) fn tile_type(&mut self, what: &str, span: Span) -> Type {
        if self.tile.is_none() && !self.context.generic {
            self.report(Problem::at(Code::NoBoard, span, format!("{what} needs a board, and this spec has none")));
        }
        self.tile.clone().unwrap_or(Type::Unknown)
    }

    pub(super) fn tiles(&mut self, source: &ast::Expr, what: &str) -> Expr {
        let expr = self.value(source);
        let tile = self.tile_type(what, expr.span);
        self.expect_tiles(expr, &tile, what)
    }

    pub(super) fn expect_tiles(&mut self, expr: Expr, tile: &Type, what: &str) -> Expr {
        if is_tiles(&expr.ty, tile) { expr } else { self.invalid(not_tiles(&expr, tile, what, "tiles")) }
    }

    /// Tiles, a cell, or a collection of cells.
    pub(super) fn places(&mut self, source: &ast::Expr, what: &str) -> Expr {
        let expr = self.value(source);
        let tile = self.tile_type(what, expr.span);
        self.expect_places(expr, &tile, what)
    }

    pub(super) fn expect_places(&mut self, expr: Expr, tile: &Type, what: &str) -> Expr {
        if is_places(&expr.ty, tile) {
            return expr;
        }
        self.report(not_tiles(&expr, tile, what, "tiles or cells"));
        unknown(expr.span)
    }
}

pub(super) fn is_tiles(ty: &Type, tile: &Type) -> bool {
    (ty.fits(&Type::Text) && tile.fits(&Type::Text))
        || ((*ty == Type::Int || ty.holds(&Type::Int)) && tile.fits(&Type::Int))
}

pub(super) fn is_places(ty: &Type, tile: &Type) -> bool {
    is_tiles(ty, tile) || *ty == Type::Cell || ty.holds(&Type::Cell)
}

pub(super) fn not_tiles(expr: &Expr, tile: &Type, what: &str, wanted: &str) -> Problem {
    let help = match (tile, &expr.ty) {
        (Type::Int, _) => "this is a number board: its tiles are written `1`, `[1, 2]` or `0..9`",
        (_, Type::Int) => {
            "the tiles of a character board are texts, such as \"1\"; `board numbers` and `of 0..9` make number boards"
        }
        (_, Type::Cell) => "compare cells with `==`",
        (_, ty) if ty.holds(&Type::Cell) => "test a collection of cells with `in`",
        _ => "tiles are written as one text, such as \"#\" or \"abc\"",
    };
    mismatch(expr, what, wanted).help(help)
}
