//! Tuples, and the patterns that take them apart.

use super::expectation::{decay, mismatch};
use super::scope::Entity;
use super::{Checker, Expr, ExprKind, Op, Site, Slot, Statement, StatementKind, Type, apply, unknown};
use crate::diagnostic::{Code, Problem, Span, count};
use crate::language::syntax::ast::{self, Name, Pattern};

impl Checker {
    pub(super) fn tuple(&mut self, sources: &[ast::Expr], span: Span) -> Expr {
        let parts: Vec<Expr> = sources.iter().map(|source| self.value(source)).collect();
        // The types in a `fn` may become known later.
        let may_wait = self.context.generic || self.context.site == Site::Body;
        match &parts[..] {
            [row, col] if row.ty == Type::Int && col.ty == Type::Int => apply(Op::Cell, parts, Type::Cell, span),
            [row, col] if row.ty.fits(&Type::Int) && col.ty.fits(&Type::Int) => {
                apply(Op::Tuple, parts, if may_wait { Type::Unknown } else { Type::Cell }, span)
            }
            _ => {
                let ty = Type::Tuple(parts.iter().map(|part| part.ty.clone()).collect());
                apply(Op::Tuple, parts, ty, span)
            }
        }
    }

    /// `whole[index]`, for a tuple, a cell or a direction with `parts` parts.
    pub(super) fn indexed_part(&mut self, whole: Expr, parts: usize, index: &Expr, span: Span) -> Expr {
        let last = parts - 1;
        match index.kind {
            ExprKind::Int(position) if (0..=last as i64).contains(&position) => part(whole, position as usize, span),
            ExprKind::Invalid => unknown(span),
            ExprKind::Int(position) => {
                let problem = Problem::at(Code::OutOfRange, index.span, format!("there is no part {position}"));
                let problem = problem.label(whole.span, format!("this is {}", whole.ty.described()));
                self.invalid(problem.help(format!("its parts are numbered 0 to {last}")))
            }
            _ => {
                let message = format!("the index of {} must be a number that is written out", whole.ty.described());
                let help = format!("write one of 0 to {last}; to choose while running, keep the values in a list");
                self.invalid(Problem::at(Code::Type, index.span, message).help(help))
            }
        }
    }

    /// Each name of `pattern`, with the part of `whole` that it stands for.
    fn take_apart<'p>(&mut self, pattern: &'p Pattern, whole: Expr, found: &mut Vec<(&'p Name, Expr)>) {
        let (parts, span) = match pattern {
            Pattern::Name(name) if name.text == "_" => return,
            Pattern::Name(name) => return found.push((name, whole)),
            Pattern::Parts(parts, span) => (parts, self.inlining.blame(*span)),
        };
        let mut whole = decay(whole);
        match whole.ty.parts() {
            _ if whole.ty == Type::Unknown => {}
            Some(own) if own.len() == parts.len() => {}
            Some(own) => {
                let message =
                    format!("this pattern has {}, but its value has {}", count(parts.len(), "part"), own.len());
                let problem =
                    Problem::at(Code::Type, span, message).saying(format!("it is given {}", whole.ty.described()));
                whole = self.invalid(problem.help("name every part, with `_` for one that is not needed"));
            }
            None => {
                let help = match whole.ty {
                    Type::List(_) => "a list is indexed: `let (a, b) = (xs[0], xs[1])`",
                    _ => "bind one name; a loop over a map gives its keys, and `m[key]` their values",
                };
                let value = Expr { span, ..whole };
                whole = self.invalid(mismatch(&value, "a pattern", "a tuple, a cell or a direction").help(help));
            }
        }
        for (position, inner) in parts.iter().enumerate() {
            self.take_apart(inner, part(whole.clone(), position, span), found);
        }
    }

    fn parts_of<'p>(&mut self, pattern: &'p Pattern, whole: Expr) -> Vec<(&'p Name, Expr)> {
        let mut found = Vec::new();
        self.take_apart(pattern, whole, &mut found);
        found
    }

    /// Declares a parameter or a loop variable. A pattern's names read the one slot that holds the whole value.
    pub(super) fn bind_pattern(&mut self, pattern: &Pattern, ty: Type, must_use: bool) -> Slot {
        let span = match pattern {
            Pattern::Name(name) => return self.bind(name, ty, must_use),
            Pattern::Parts(_, span) => *span,
        };
        let slot = self.new_slot();
        for (name, part) in self.parts_of(pattern, Expr { kind: ExprKind::Local(slot), ty, span }) {
            self.declare(name, Entity::Part(part), must_use);
        }
        slot
    }

    /// A `let` in a block: one statement for the value, and one for each name of a pattern.
    pub(super) fn declare_locals(&mut self, pattern: &Pattern, source: &ast::Expr, span: Span) -> Vec<Statement> {
        self.check_floor_division(source);
        let value = self.value(source);
        let mut lets = Vec::new();
        let named = match pattern {
            Pattern::Name(name) => vec![(name, value)],
            Pattern::Parts(..) => {
                let slot = self.new_slot();
                let whole = Expr { kind: ExprKind::Local(slot), ty: value.ty.clone(), span: value.span };
                lets.push(StatementKind::Let(slot, value));
                self.parts_of(pattern, whole)
            }
        };
        for (name, value) in named {
            let slot = self.new_slot();
            let ty = self.local_types.at_declaration(name.span, &value.ty);
            self.declare(name, Entity::Local { slot, ty, assignable: true }, true);
            lets.push(StatementKind::Let(slot, value));
        }
        lets.into_iter().map(|kind| Statement { kind, span }).collect()
    }

    /// The names of a top-level `let`, with their values. A pattern's whole value becomes a constant with no name.
    pub(super) fn constant_parts<'p>(&mut self, pattern: &'p Pattern, value: Expr) -> Vec<(&'p Name, Expr)> {
        let span = match pattern {
            Pattern::Name(name) => return vec![(name, value)],
            Pattern::Parts(_, span) => *span,
        };
        let (name, ty) = (Name { text: self.program.sources.text(span).to_owned(), span }, value.ty.clone());
        let whole = Expr { kind: ExprKind::Constant(self.program.add_constant(name, value)), ty, span };
        self.parts_of(pattern, whole)
    }
}

fn part(whole: Expr, position: usize, span: Span) -> Expr {
    match &whole.ty {
        _ if matches!(whole.kind, ExprKind::Invalid) => unknown(span),
        Type::Cell | Type::Direction => apply([Op::Row, Op::Col][position], vec![whole], Type::Int, span),
        other => {
            let ty = other.parts().map_or(Type::Unknown, |parts| parts[position].clone());
            let position = Expr { kind: ExprKind::Int(position as i64), ty: Type::Int, span };
            apply(Op::Part, vec![whole, position], ty, span)
        }
    }
}
