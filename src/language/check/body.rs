//! The statements of a `fn`, and the types of its locals.
//!
//! A local that starts as an empty collection learns its type from what is put in it, perhaps below where it is read.
//! So such a body is checked on trial until nothing more is learnt, and then for good.

use std::collections::HashMap;

use super::operator::two_types;
use super::{Checker, Context, Expr, ExprKind, Site, StatementKind, Type, unknown};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::syntax::ast;

/// A type that is deeper than this and still not known, as with `xs = [xs]`, is left open.
const DEEPEST_OPEN: usize = 6;
/// A trial passes a type on by at least one local.
const MOST_TRIALS: usize = 64;

/// What is known of the locals of one body, by the place of their names.
#[derive(Clone, Default, PartialEq)]
pub(super) struct LocalTypes {
    learnt: HashMap<Span, Type>,
    has_open: bool,
    /// Whether the unknown side of an `otherwise` or a sum is taken to be like the other.
    pub guessing: bool,
}

impl LocalTypes {
    pub fn at_declaration(&mut self, name: Span, first: &Type) -> Type {
        let ty = self.learnt.get(&name).and_then(|learnt| learnt.unify(first)).unwrap_or_else(|| first.clone());
        self.has_open |= ty.is_open();
        ty
    }

    pub fn learn(&mut self, name: Span, ty: &Type) {
        self.learnt.insert(name, ty.clone());
    }
}

impl Checker {
    pub(super) fn body(&mut self, sources: &[ast::Statement], span: Span) -> Expr {
        if !matches!(sources.last(), Some(ast::Statement { kind: ast::StatementKind::Return(..), .. })) {
            let place = sources.last().map_or(span, |last| last.span);
            let problem = Problem::at(Code::Misplaced, place, "the last statement of a `fn` must be a `return`");
            let help = match sources.last().map(|last| &last.kind) {
                Some(ast::StatementKind::If(..)) => "put the last case after the `if`: `if c { return a }; return b`",
                _ => "end with `return VALUE`; statements that change the state go in a `rule`",
            };
            self.report(problem.help(help));
        }
        let outer = (std::mem::take(&mut self.local_types), self.returned.take());
        let call = (span, self.inlining.argument_types().to_vec());
        let body = self.within(Context { site: Site::Body, ..self.context }, |checker| {
            if let Some(settled) = checker.settled_bodies.get(&call) {
                checker.local_types = settled.clone();
            } else if let Some(body) = checker.settle_types(sources, span) {
                return body;
            }
            checker.settled_bodies.insert(call, checker.local_types.clone());
            checker.check_body(sources, span)
        });
        (self.local_types, self.returned) = outer;
        body
    }

    /// Leaves the types in `local_types`. Gives the body if they were all known from the start.
    fn settle_types(&mut self, sources: &[ast::Statement], span: Span) -> Option<Expr> {
        let (problems, query_starts) = (self.problems.len(), self.program.query_starts.len());
        for trial in 0..MOST_TRIALS {
            self.local_types.has_open = false;
            let before = self.local_types.learnt.clone();
            let body = self.check_body(sources, span);
            if (trial == 0 && !self.local_types.has_open) || self.context.generic || self.inlining.is_exhausted() {
                return Some(body);
            }
            for problem in self.problems.drain(problems..) {
                self.reported.remove(&(problem.code, problem.span()));
            }
            self.program.query_starts.truncate(query_starts);
            let types = &mut self.local_types;
            let is_stuck = types.learnt == before;
            let is_endless = types.learnt.values().any(|ty| ty.is_open() && ty.depth() > DEEPEST_OPEN);
            if !types.has_open || is_endless || (is_stuck && types.guessing) {
                break;
            }
            types.guessing |= is_stuck;
        }
        self.local_types.guessing = false;
        None
    }

    fn check_body(&mut self, sources: &[ast::Statement], span: Span) -> Expr {
        let statements = self.block(sources);
        match self.returned.take() {
            Some(returned) => Expr { kind: ExprKind::Body(statements), ty: returned.ty, span },
            None => unknown(span),
        }
    }

    pub(super) fn return_value(&mut self, source: &ast::Expr) -> StatementKind {
        self.check_floor_division(source);
        let value = self.value(source);
        let mut returned = self.returned.take().unwrap_or_else(|| unknown(value.span));
        match returned.ty.unify(&value.ty) {
            Some(both) => returned.ty = both,
            None => {
                let problem = two_types(&value, &returned, "this `fn` returns two different types".to_owned());
                self.report(problem.help("give every `return` one type; \"{x}\" makes a text of a value"));
            }
        }
        self.returned = Some(returned);
        StatementKind::Return(value)
    }
}
