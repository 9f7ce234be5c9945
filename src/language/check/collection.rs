//! Lists, sets and maps that are written out, and comprehensions.

use super::expectation::mismatch;
use super::{Checker, Clause, Expr, ExprKind, Gathering, Op, Type, apply};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::syntax::ast::{self, CollectionKind};
use crate::limits;

impl Checker {
    pub(super) fn collection<'a>(
        &mut self,
        collection: CollectionKind,
        sources: impl Iterator<Item = &'a ast::Expr>,
        span: Span,
    ) -> Expr {
        let mut element = Type::Unknown;
        let mut elements: Vec<Expr> = Vec::new();
        for source in sources {
            let expr = self.element(collection, source);
            match element.unify(&expr.ty) {
                Some(both) => element = both,
                None => self.report(unlike_the_others(collection, &expr, &element)),
            }
            elements.push(expr);
        }
        let op = match collection {
            CollectionKind::Set => Op::Set,
            CollectionKind::Map => Op::Map,
            CollectionKind::List | CollectionKind::Bare => Op::List,
        };
        apply(op, elements, self.collection_type(collection, element, span), span)
    }

    pub(super) fn comprehension(
        &mut self,
        collection: CollectionKind,
        element: &ast::Expr,
        sources: &[ast::Clause],
        span: Span,
    ) -> Expr {
        if sources.len() > limits::NESTING {
            let message = format!("this is over the nesting limit of {} clauses", limits::NESTING);
            return self.invalid(Problem::at(Code::TooLarge, span, message));
        }
        let (clauses, element) = self.scoped(|checker| {
            let clause = |source: &ast::Clause| match source {
                ast::Clause::For(pattern, values) => {
                    let (values, ty) = checker.iterable(values, "`for`");
                    Clause::For(checker.bind_pattern(pattern, ty, false), values)
                }
                ast::Clause::If(condition) => Clause::If(checker.typed(condition, &Type::Bool, "`if`")),
            };
            (sources.iter().map(clause).collect(), checker.element(collection, element))
        });
        let gathering = match collection {
            CollectionKind::Set => Gathering::Set,
            CollectionKind::Map => Gathering::Map,
            CollectionKind::List | CollectionKind::Bare => Gathering::List,
        };
        let ty = self.collection_type(collection, element.ty.clone(), element.span);
        Expr { kind: ExprKind::Gather(gathering, clauses, element.into()), ty, span }
    }

    /// An entry of a map has the type of a tuple, even with two ints.
    fn element(&mut self, collection: CollectionKind, source: &ast::Expr) -> Expr {
        let mut element = self.value(source);
        if let (CollectionKind::Map, ExprKind::Apply(_, parts)) = (collection, &element.kind) {
            element.ty = Type::Tuple(parts.iter().map(|part| part.ty.clone()).collect());
        }
        element
    }

    fn collection_type(&mut self, collection: CollectionKind, element: Type, span: Span) -> Type {
        match (collection, element.parts()) {
            (CollectionKind::List | CollectionKind::Bare, _) => element.list(),
            (CollectionKind::Set, _) => {
                self.check_set_element(&element, span);
                element.set()
            }
            (CollectionKind::Map, Some([key, value])) => {
                self.check_key(key, span);
                Type::map(key.clone(), value.clone())
            }
            (CollectionKind::Map, _) => Type::map(Type::Unknown, Type::Unknown),
        }
    }

    pub(super) fn check_key(&mut self, key: &Type, span: Span) {
        if !key.is_ordered() {
            let problem = Problem::at(Code::Type, span, format!("{} cannot be the key of a map", key.described()));
            self.report(problem.help("keys have an order, which sets and maps lack; `list(xs)` converts a set"));
        }
    }
}

fn unlike_the_others(collection: CollectionKind, element: &Expr, others: &Type) -> Problem {
    if let (CollectionKind::Map, ExprKind::Apply(_, entry), Some([key, value])) =
        (collection, &element.kind, others.parts())
    {
        let (part, what, wanted) =
            if entry[0].ty.fits(key) { (&entry[1], "value", value) } else { (&entry[0], "key", key) };
        return mismatch(part, &format!("like those before it, this {what}"), &wanted.described())
            .help("all keys have one type, and so have all values");
    }
    mismatch(element, "like those before it, this element", &others.described())
        .help("all elements have one type; values of several types go in a tuple, as in `(1, \"a\")`")
}
