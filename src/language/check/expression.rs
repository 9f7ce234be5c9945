//! Names, literals, collections, indexing and fields.

use super::builtins::{self, Kind};
use super::expectation::{decay, mismatch};
use super::scope::Entity;
use super::{Checker, Expr, ExprKind, Op, Site, Type, apply, unknown};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::syntax::ast::{self, Name};
use crate::language::value::too_many_parts;
use crate::limits;

impl Checker {
    /// Pieces and groups stay what they are; `value` makes them cells.
    pub(super) fn expression(&mut self, source: &ast::Expr) -> Expr {
        let span = self.inlining.blame(source.span);
        let expr = self.counted(span, |checker| checker.expression_at(source, span)).unwrap_or_else(|| unknown(span));
        self.record_expression(source, &expr.ty);
        if expr.ty.depth() > limits::NESTING {
            let message = format!("this list is over the nesting limit of {} levels", limits::NESTING);
            return self.invalid(Problem::at(Code::TooLarge, span, message));
        }
        if expr.ty.size() > limits::TYPE_SIZE {
            return self.invalid(too_many_parts().or_at(span));
        }
        expr
    }

    fn expression_at(&mut self, source: &ast::Expr, span: Span) -> Expr {
        use ast::ExprKind as A;
        match &source.kind {
            A::Int(value) => Expr { kind: ExprKind::Int(*value), ty: Type::Int, span },
            A::Bool(value) => Expr { kind: ExprKind::Bool(*value), ty: Type::Bool, span },
            A::Text(text) => {
                self.inlining.count_text(text);
                Expr { kind: ExprKind::Text(text.chars().collect()), ty: Type::Text, span }
            }
            A::Interpolation(parts) => {
                apply(Op::Concat, parts.iter().map(|part| self.printable(part)).collect(), Type::Text, span)
            }
            A::Name(name) => self.name(name, span),
            A::Tuple(parts) => self.tuple(parts, span),
            A::Body(statements) => self.body(statements, span),
            // Whatever is not a query has refused its `from:`.
            A::Block(_) => unknown(span),
            A::Collection(collection, elements) => self.collection(*collection, elements.iter(), span),
            A::Comprehension(collection, element, clauses) => self.comprehension(*collection, element, clauses, span),
            A::Negate(operand) => self.negation(operand, span),
            A::Not(operand) => apply(Op::Not, vec![self.typed(operand, &Type::Bool, "`not`")], Type::Bool, span),
            A::Binary(operator, left, right) => {
                let left = self.expression(left);
                let right = self.expression(right);
                self.binary(*operator, left, right, span)
            }
            A::If(condition, yes, no) => {
                let condition = self.typed(condition, &Type::Bool, "`if`");
                let yes = self.value(yes);
                let no = self.value(no);
                let (yes, no, ty) = self.alternatives(yes, no, "`then` and `else`");
                Expr { kind: ExprKind::If(condition.into(), yes.into(), no.into()), ty, span }
            }
            A::Call(name, arguments) => self.call(name, arguments, span),
            A::Index(base, index) => self.index(base, index, span),
            A::Field(base, field) => self.field(base, field, span),
        }
    }

    fn name(&mut self, name: &str, span: Span) -> Expr {
        let entity = self.resolve(name, span);
        if matches!(entity, Entity::Pieces(_) | Entity::Budget(_) | Entity::Var(_)) {
            self.check_state(name, span);
        }
        let program = &self.program;
        let (kind, ty) = match entity {
            Entity::Constant(index) => (ExprKind::Constant(index), program.constants[index].value.ty.clone()),
            Entity::Input(index) => (ExprKind::Input(index), program.inputs[index].1.clone()),
            Entity::Pieces(group) if program.groups[group].single => (ExprKind::Pieces(group), Type::Piece(group)),
            Entity::Pieces(group) => (ExprKind::Pieces(group), Type::Group(group)),
            Entity::Budget(index) => (ExprKind::Budget(index), Type::Int),
            Entity::Var(index) => (ExprKind::Var(index), program.vars[index].ty.clone()),
            Entity::Local { slot, ty, .. } => (ExprKind::Local(slot), ty),
            Entity::Part(part) => (part.kind, part.ty),
            Entity::Unknown => return unknown(span),
            Entity::Definition(definition) => return self.not_a_value(name, &definition.signature(), span),
            Entity::Builtin(row) => match row.kind {
                Kind::Value(op, gives) => {
                    return self.builtin_result(row, op, Vec::new(), (gives, Type::Unknown), span);
                }
                Kind::Cost if self.context.has_cost => (ExprKind::Cost, Type::Int),
                Kind::Cost if self.context.site == Site::Start => {
                    let problem =
                        Problem::at(Code::Misplaced, span, "only a move has a `cost`, and a start is no move");
                    return self
                        .invalid(problem.help("every route starts at 0: add what its start costs to the answer"));
                }
                Kind::Cost => {
                    let problem = Problem::at(Code::Misplaced, span, "only a move has a `cost`");
                    return self.invalid(problem.help("`shortest()` gives the least cost of a route"));
                }
                Kind::Label => {
                    let problem = Problem::at(Code::Misplaced, span, "`label` can be set with `=`, but not read");
                    return self.invalid(problem.help("build the text in a local, and assign that"));
                }
                Kind::Query(kind) if !kind.has_subject() => return self.not_a_value(name, &format!("{name}()"), span),
                Kind::Function(..)
                | Kind::Spread(..)
                | Kind::Draw(..)
                | Kind::Query(_)
                | Kind::Board
                | Kind::Spent
                | Kind::Spend
                | Kind::Refill
                | Kind::Remove => return self.not_a_value(name, row.signature, span),
            },
        };
        Expr { kind, ty, span }
    }

    fn not_a_value(&mut self, name: &str, usage: &str, span: Span) -> Expr {
        self.invalid(
            Problem::at(Code::Type, span, format!("`{name}` is not a value on its own"))
                .help(format!("write `{usage}`")),
        )
    }

    pub(super) fn check_state(&mut self, name: &str, span: Span) {
        if !self.context.state {
            let message = format!("`{name}` reads the state, and there is none in {}", self.context.what);
            let help = self
                .context
                .queries
                .then(|| format!("ask a query, such as `seen({name})` for every value that it can take"));
            self.report(Problem::at(Code::NoState, span, message).maybe_help(help));
        }
    }

    fn negation(&mut self, operand: &ast::Expr, span: Span) -> Expr {
        let operand = self.value(operand);
        match operand.ty.clone() {
            ty @ (Type::Int | Type::Direction | Type::Unknown) => apply(Op::Negate, vec![operand], ty, span),
            _ => self.invalid(
                mismatch(&operand, "`-`", "an int or a direction").help("a condition is turned around with `not`"),
            ),
        }
    }

    /// Whether this is the built-in `board`, not a name that hides it.
    pub(super) fn is_board(&mut self, source: &ast::Expr) -> bool {
        let ast::ExprKind::Name(name) = &source.kind else { return false };
        self.scopes.find(name).is_none() && builtins::kind_of(name) == Some(Kind::Board)
    }

    fn index(&mut self, base: &ast::Expr, index: &ast::Expr, span: Span) -> Expr {
        if self.is_board(base) {
            let cell = self.value(index);
            if cell.ty == Type::Int {
                return self.invalid(mismatch(&cell, "`board[…]`", "a cell").help("write `board[(row, col)]`"));
            }
            let cell = self.expect(cell, &Type::Cell, "`board[…]`");
            return apply(Op::TileAt, vec![cell], self.tile_type("`board[…]`", span), span);
        }
        let base = self.expression(base);
        let mut index = self.value(index);
        let is_sequence = matches!(base.ty, Type::List(_) | Type::Text | Type::Group(_) | Type::Unknown);
        if let (true, ExprKind::Apply(Op::Range, ends)) = (is_sequence, &mut index.kind) {
            let whole = decay(base);
            let ty = whole.ty.clone();
            return apply(Op::Slice, std::iter::once(whole).chain(ends.drain(..)).collect(), ty, span);
        }
        let (key, ty) = match &base.ty {
            Type::Piece(group) | Type::Group(group) => return self.member(*group, base, index, span),
            Type::List(_) | Type::Text if index.ty == Type::Int.list() => {
                let help = "for a part of it, write the two ends here: `xs[a..b]`";
                return self.invalid(mismatch(&index, "this index", "an int").help(help));
            }
            Type::List(element) => (Type::Int, Type::clone(element)),
            Type::Text => (Type::Int, Type::Text),
            Type::Map(key, value) => (Type::clone(key), Type::clone(value)),
            Type::Unknown if matches!(base.kind, ExprKind::Invalid) => return unknown(span),
            Type::Unknown => (Type::Unknown, Type::Unknown),
            whole if let Some(parts) = whole.parts().map(<[Type]>::len) => {
                return self.indexed_part(base, parts, &index, span);
            }
            other => {
                let help = match other {
                    Type::Set(_) => "a set has no positions: index `list(xs)`, or test with `in`",
                    _ => "only a list, text, tuple, map or group can be indexed",
                };
                return self.invalid(mismatch(&base, "`[…]`", "a list, text, tuple, map or group").help(help));
            }
        };
        let index = self.expect(index, &key, "this index");
        apply(Op::Index, vec![base, index], ty, span)
    }

    /// A piece of a group, by cell or by name. By position, the group is the list of its cells.
    fn member(&mut self, group: usize, pieces: Expr, key: Expr, span: Span) -> Expr {
        let named = self.program.groups[group].named;
        match key.ty {
            Type::Unknown => unknown(span),
            Type::Cell => apply(Op::PieceAt, vec![pieces, key], Type::Piece(group), span),
            _ if named && self.tile.as_ref() == Some(&key.ty) => {
                apply(Op::PieceNamed, vec![pieces, key], Type::Piece(group), span)
            }
            Type::Int => {
                apply(Op::Index, vec![apply(Op::CellsOf, vec![pieces], Type::Cell.list(), span), key], Type::Cell, span)
            }
            _ => self.invalid(
                mismatch(&key, "this group", "a cell").help("only a group declared `named` can be indexed by name"),
            ),
        }
    }

    fn field(&mut self, base: &ast::Expr, field: &Name, span: Span) -> Expr {
        let base = decay(self.expression(base));
        let op = match field.text.as_str() {
            "row" => Op::Row,
            "col" => Op::Col,
            other => {
                let help = match other {
                    "x" | "c" | "column" | "cols" => "did you mean `.col`?".to_owned(),
                    "y" | "r" | "rows" => "did you mean `.row`?".to_owned(),
                    "first" | "second" => "the parts of a tuple are `t[0]`, `t[1]` and so on".to_owned(),
                    "length" | "size" | "len" => "write `len(xs)`".to_owned(),
                    _ => "cells and directions have `.row` and `.col`; everything else is a call, as in `name(p)`"
                        .to_owned(),
                };
                let span = self.inlining.blame(field.span);
                return self
                    .invalid(Problem::at(Code::UnknownName, span, format!("there is no field `.{other}`")).help(help));
            }
        };
        if !matches!(base.ty, Type::Cell | Type::Direction | Type::Unknown) {
            let what = format!("`.{}`", field.text);
            let is_tuple = matches!(base.ty, Type::Tuple(_));
            let help = if is_tuple {
                "the parts of a tuple are `t[0]`, `t[1]` and so on"
            } else {
                "pick one cell or piece first"
            };
            return self.invalid(mismatch(&base, &what, "a cell or a direction").help(help));
        }
        apply(op, vec![base], Type::Int, span)
    }
}
