//! The types of binary operators.

use super::expectation::{conversion_hint, decay, mismatch};
use super::{Checker, Expr, ExprKind, Op, Type, apply};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::syntax::ast::Operator;

impl Checker {
    pub(super) fn binary(&mut self, operator: Operator, left: Expr, right: Expr, span: Span) -> Expr {
        let negated = |expr: Expr| apply(Op::Not, vec![expr], Type::Bool, span);
        let left = decay(left);
        // `in` looks among the pieces of a group, not among their first cells.
        let right = if matches!(operator, Operator::In | Operator::NotIn) { right } else { decay(right) };
        match operator {
            Operator::Otherwise => {
                let (left, right, ty) = self.alternatives(left, right, "the two sides of `otherwise`");
                Expr { kind: ExprKind::Otherwise(left.into(), right.into()), ty, span }
            }
            Operator::And | Operator::Or => {
                let what = if operator == Operator::And { "`and`" } else { "`or`" };
                let [left, right] = [left, right].map(|side| Box::new(self.expect(side, &Type::Bool, what)));
                let kind =
                    if operator == Operator::And { ExprKind::And(left, right) } else { ExprKind::Or(left, right) };
                Expr { kind, ty: Type::Bool, span }
            }
            Operator::Equal => self.comparison(Op::Equal, left, right, span),
            Operator::NotEqual => negated(self.comparison(Op::Equal, left, right, span)),
            Operator::Less => self.comparison(Op::Less, left, right, span),
            Operator::LessEqual => self.comparison(Op::LessEqual, left, right, span),
            Operator::Greater => self.comparison(Op::Greater, left, right, span),
            Operator::GreaterEqual => self.comparison(Op::GreaterEqual, left, right, span),
            Operator::On => self.tile_test(left, right, span),
            Operator::NotOn => negated(self.tile_test(left, right, span)),
            Operator::Range => {
                let ends = [left, right].map(|end| self.expect(end, &Type::Int, "`..`"));
                apply(Op::Range, ends.into(), Type::Int.list(), span)
            }
            Operator::Add => self.arithmetic(Op::Add, "+", left, right, span),
            Operator::Subtract => self.arithmetic(Op::Subtract, "-", left, right, span),
            Operator::Multiply => self.arithmetic(Op::Multiply, "*", left, right, span),
            Operator::Divide => self.arithmetic(Op::Divide, "/", left, right, span),
            Operator::Remainder => self.arithmetic(Op::Remainder, "%", left, right, span),
            Operator::In => self.membership(left, right, span),
            Operator::NotIn => negated(self.membership(left, right, span)),
        }
    }

    /// Two values of which one is taken. A text on one side turns the other into its printed form.
    pub(super) fn alternatives(&mut self, first: Expr, second: Expr, what: &str) -> (Expr, Expr, Type) {
        if let Some(ty) = first.ty.unify(&second.ty) {
            // What an unknown side turns out to be may still make this a text.
            let open = ty != Type::Text
                && !self.local_types.guessing
                && (first.ty == Type::Unknown || second.ty == Type::Unknown);
            return (first, second, if open { Type::Unknown } else { ty });
        }
        if first.ty == Type::Text || second.ty == Type::Text {
            let [first, second] = [first, second].map(|side| match side.ty {
                Type::Text => side,
                _ => {
                    let span = side.span;
                    apply(Op::Concat, vec![self.expect_printable(side)], Type::Text, span)
                }
            });
            return (first, second, Type::Text);
        }
        self.report(
            two_types(&first, &second, format!("{what} have different types"))
                .help("give both one type, or make one a text"),
        );
        (first, second, Type::Unknown)
    }

    fn comparison(&mut self, op: Op, left: Expr, right: Expr, span: Span) -> Expr {
        match left.ty.unify(&right.ty) {
            None => {
                let message = format!("cannot compare {} with {}", left.ty.described(), right.ty.described());
                let help = conversion_hint(&left.ty, &right.ty).unwrap_or("both sides of a comparison have one type");
                self.report(two_types(&left, &right, message).help(help));
            }
            Some(ty) if op != Op::Equal && !ty.is_ordered() => {
                let problem = Problem::at(Code::Type, span, format!("{} has no order", ty.described()));
                self.report(problem.help("compare `len(…)`s, or test for a subset with `a - b == {}`"));
            }
            Some(_) if op == Op::Equal => return self.equality(left, right, span),
            Some(_) => {}
        }
        apply(op, vec![left, right], Type::Bool, span)
    }

    fn tile_test(&mut self, cell: Expr, tiles: Expr, span: Span) -> Expr {
        let tile = self.tile_type("`on`", span);
        let cell = match cell.ty {
            Type::List(_) | Type::Set(_) => self.invalid(
                mismatch(&cell, "`on`", "one cell").help("test each one, as in `all(b on \".\" for b in boxes)`"),
            ),
            Type::Text => {
                self.invalid(mismatch(&cell, "`on`", "a cell").help("test a tile with `in`, as in `t in \"abc\"`"))
            }
            _ => self.expect(cell, &Type::Cell, "`on`"),
        };
        let tiles = self.expect_tiles(tiles, &tile, "`on`");
        // A removed piece is on nothing, rather than missing.
        let subject = match cell.kind {
            ExprKind::Apply(Op::CellOf, mut piece) => piece.remove(0),
            _ => cell,
        };
        apply(Op::On, vec![subject, tiles], Type::Bool, span)
    }

    fn membership(&mut self, element: Expr, mut collection: Expr, span: Span) -> Expr {
        if let ExprKind::Apply(Op::Covered, pieces) = &mut collection.kind {
            collection = Expr { span: collection.span, ..pieces.remove(0) };
        }
        self.add_tiles(&mut collection);
        let (op, wanted) = match collection.ty.element() {
            Some(Type::Piece(_)) => (Op::Covers, Type::Cell),
            Some(wanted) => (Op::In, wanted),
            None => {
                let has_parts = collection.ty.parts().is_some();
                let help = if has_parts { "a list stands in `[ ]`" } else { "compare single values with `==`" };
                return self.invalid(mismatch(&collection, "`in`", "a list, set, text, map or group").help(help));
            }
        };
        if !element.ty.fits(&wanted) {
            let message = format!("cannot look for {} in {}", element.ty.described(), collection.ty.described());
            let help = match (&element.ty, &collection.ty) {
                (Type::Cell, Type::Text) => "to test the tile of a cell, write `on`",
                _ => conversion_hint(&element.ty, &wanted).unwrap_or("look for a value of the collection's own type"),
            };
            self.report(two_types(&element, &collection, message).help(help));
        }
        apply(op, vec![element, collection], Type::Bool, span)
    }

    fn arithmetic(&mut self, op: Op, symbol: &str, left: Expr, right: Expr, span: Span) -> Expr {
        let guess = |ty: &Type| if self.local_types.guessing && *ty == Type::Unknown { Type::Int } else { ty.clone() };
        let guessed = arithmetic_type(op, &guess(&left.ty), &guess(&right.ty)).filter(|ty| *ty == Type::Int);
        if let Some(ty) = guessed.or_else(|| arithmetic_type(op, &left.ty, &right.ty)) {
            if let Type::Set(element) = &ty {
                self.check_set_element(element, span);
            }
            return apply(op, vec![left, right], ty, span);
        }
        let help = match (&left.ty, &right.ty) {
            (Type::Cell, Type::Cell) => "`(row, col)` is a cell: add a direction, such as `right` or `dir(0, 1)`",
            (Type::Cell, Type::Int) => "add a direction, such as `right * n`",
            (Type::Direction, Type::Cell) => "the cell comes first: `cell + d`",
            (Type::Int, Type::Text | Type::List(_)) if op == Op::Multiply => "the count comes second: `xs * n`",
            (Type::Map(..), _) if op == Op::Subtract => "leave a key out with `{k: m[k] for k in m if k != key}`",
            (Type::Map(..), _) => "in a local, `m[key] = value` adds to a map",
            (Type::Tuple(_), _) => "take a tuple apart with `let (a, b) = t`, and build a new one",
            (Type::Text, Type::Int) | (Type::Int, Type::Text) => {
                "interpolate with \"{n}\", or read a digit with `number(t)`"
            }
            (Type::List(_), _) if op == Op::Add => "`+` joins two lists: write `xs + [x]`",
            (Type::Text, Type::Text) => "texts are joined with `+`; `code(t)` gives a tile's code point",
            (Type::List(_), _) => "filter a list with `[x for x in xs if …]`, or use a set",
            (Type::Bool, _) | (_, Type::Bool) => "write `if condition then 1 else 0`",
            _ => "arithmetic is for ints, directions, and a cell with a direction",
        };
        let message = format!("`{symbol}` does not work on {} and {}", left.ty.described(), right.ty.described());
        self.invalid(two_types(&left, &right, message).help(help))
    }
}

fn arithmetic_type(op: Op, left: &Type, right: &Type) -> Option<Type> {
    match (op, left, right) {
        (_, Type::Unknown, _) | (_, _, Type::Unknown) => Some(Type::Unknown),
        (_, Type::Int, Type::Int) => Some(Type::Int),
        (Op::Add | Op::Subtract, Type::Cell | Type::Direction, Type::Direction) => Some(left.clone()),
        (Op::Subtract, Type::Cell, Type::Cell) => Some(Type::Direction),
        (Op::Multiply, Type::Direction, Type::Int) | (Op::Multiply, Type::Int, Type::Direction) => {
            Some(Type::Direction)
        }
        (Op::Multiply, Type::Text | Type::List(_), Type::Int) => Some(left.clone()),
        (Op::Add, Type::Text | Type::List(_), _) | (Op::Add | Op::Subtract, Type::Set(_), Type::Set(_)) => {
            left.unify(right)
        }
        (Op::Add | Op::Subtract, Type::Set(element), _) => element.unify(right).map(Type::set),
        _ => None,
    }
}

pub(super) fn two_types(left: &Expr, right: &Expr, message: String) -> Problem {
    Problem::at(Code::Type, left.span, message).saying(left.ty.described()).label(right.span, right.ty.described())
}
