//! Proves that having more of a budget is never worse, which lets a search skip poorer states.
//!
//! Only a whitelist of uses is accepted. Each function gives the place of the first use that is not on it.

use std::collections::HashMap;

use crate::diagnostic::Span;
use crate::language::check::{
    Clause, Expr, ExprKind, Gathering, Op, Place, Program, Slot, Statement, StatementKind, Type,
};
use crate::platform::with_stack;

/// What more of the budget does to an int, or to a bool, where `true` is more than `false`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Polarity {
    Same,
    Rises,
    Falls,
}

use Polarity::{Falls, Rises, Same};

type Proof<T> = Result<T, Span>;

impl Polarity {
    fn flipped(self) -> Self {
        match self {
            Same => Same,
            Rises => Falls,
            Falls => Rises,
        }
    }

    fn with(self, other: Self, span: Span) -> Proof<Self> {
        match (self, other) {
            (Same, either) | (either, Same) => Ok(either),
            _ if self == other => Ok(self),
            _ => Err(span),
        }
    }
}

pub(crate) fn objection_in_moves(program: &Program, budget: usize) -> Option<Span> {
    let check = || -> Proof<()> {
        for definition in &program.moves {
            let mut analysis = Prover::new(budget);
            analysis.block(&definition.guards)?;
            for parameter in &definition.parameters {
                analysis.bind_loop(parameter.slot, &parameter.values)?;
                analysis.block(&parameter.guards)?;
            }
            analysis.block(&definition.body)?;
        }
        Prover::new(budget).block(&program.after)
    };
    check().err()
}

/// More must never make `condition` false, nor change `subject`.
pub(crate) fn objection_in_condition(condition: Option<&Expr>, subject: Option<&Expr>, budget: usize) -> Option<Span> {
    let in_subject = || subject.and_then(|subject| Prover::new(budget).unaffected(subject).err());
    condition.and_then(|condition| Prover::new(budget).helped(condition).err()).or_else(in_subject)
}

struct Prover {
    budget: usize,
    locals: HashMap<Slot, Polarity>,
    /// Whether an `otherwise` would catch what is missing here.
    caught: bool,
    /// That of the `return`s so far of the `fn` being looked at.
    returned: Polarity,
}

impl Prover {
    fn new(budget: usize) -> Self {
        Self { budget, locals: HashMap::new(), caught: false, returned: Same }
    }

    fn block(&mut self, statements: &[Statement]) -> Proof<()> {
        for statement in statements {
            with_stack(|| self.statement(statement))?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Proof<()> {
        match &statement.kind {
            StatementKind::Require(condition, _) => self.helped(condition),
            // Which `return` is reached does not depend on the budget.
            StatementKind::Return(value) => {
                self.returned = self.polarity(value)?.with(self.returned, value.span)?;
                Ok(())
            }
            StatementKind::Let(slot, value) => self.bind(*slot, value),
            StatementKind::Assign(Place::Label, _) => Ok(()),
            StatementKind::If(branches, otherwise) => {
                for (condition, body) in branches {
                    self.unaffected(condition)?;
                    self.block(body)?;
                }
                self.block(otherwise)
            }
            StatementKind::While(condition, body) => self.unaffected(condition).and_then(|()| self.block(body)),
            StatementKind::For(slot, values, body) => self.bind_loop(*slot, values).and_then(|()| self.block(body)),
            StatementKind::Block(body) => self.block(body),
            // Nothing is known of what Rust code does with a budget.
            StatementKind::Host(call) => self.all_unaffected(&call.arguments).map_err(|_| statement.span),
            StatementKind::Assign(..)
            | StatementKind::Update(_)
            | StatementKind::Spend(..)
            | StatementKind::Refill(..)
            | StatementKind::Remove(_)
            | StatementKind::Break
            | StatementKind::Draw(..)
            | StatementKind::Print(_) => self.all_unaffected(statement.expressions()),
        }
    }

    fn bind(&mut self, slot: Slot, value: &Expr) -> Proof<()> {
        let polarity = self.polarity(value)?;
        self.locals.insert(slot, polarity);
        Ok(())
    }

    fn bind_loop(&mut self, slot: Slot, values: &Expr) -> Proof<()> {
        self.unaffected(values)?;
        self.locals.insert(slot, Same);
        Ok(())
    }

    fn helped(&mut self, condition: &Expr) -> Proof<()> {
        Rises.with(self.polarity(condition)?, condition.span).map(drop)
    }

    fn unaffected(&mut self, expr: &Expr) -> Proof<()> {
        if self.polarity(expr)? == Same { Ok(()) } else { Err(expr.span) }
    }

    fn all_unaffected<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Proof<()> {
        for expr in exprs {
            self.unaffected(expr)?;
        }
        Ok(())
    }

    fn all<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>, span: Span) -> Proof<Polarity> {
        exprs.into_iter().try_fold(Same, |so_far, expr| so_far.with(self.polarity(expr)?, span))
    }

    /// Where the budget decides whether more is worked out, it also decides whether that is found missing.
    fn deciding(&mut self, expr: &Expr) -> Proof<Polarity> {
        if self.caught { self.unaffected(expr).map(|()| Same) } else { self.polarity(expr) }
    }

    fn polarity(&mut self, expr: &Expr) -> Proof<Polarity> {
        let span = expr.span;
        with_stack(|| match &expr.kind {
            ExprKind::Budget(budget) if *budget == self.budget => Ok(Rises),
            ExprKind::Spent(budget) if *budget == self.budget => Ok(Falls),
            ExprKind::Local(slot) => Ok(self.locals.get(slot).copied().unwrap_or(Same)),
            ExprKind::And(a, b) | ExprKind::Or(a, b) => self.deciding(a)?.with(self.polarity(b)?, span),
            ExprKind::If(condition, yes, no) => self.unaffected(condition).and_then(|()| self.all([&**yes, no], span)),
            ExprKind::Otherwise(first, second) => {
                let caught = std::mem::replace(&mut self.caught, true);
                let first = self.polarity(first);
                self.caught = caught;
                first?.with(self.polarity(second)?, span)
            }
            ExprKind::Let(bindings, body) => {
                for (slot, value) in bindings {
                    self.bind(*slot, value)?;
                }
                self.polarity(body)
            }
            ExprKind::Gather(gathering, clauses, element) => {
                for clause in clauses {
                    match clause {
                        Clause::For(slot, values) => self.bind_loop(*slot, values)?,
                        Clause::If(condition) => self.unaffected(condition)?,
                    }
                }
                if matches!(gathering, Gathering::All | Gathering::Any) {
                    self.deciding(element)
                } else {
                    self.unaffected(element).map(|()| Same)
                }
            }
            ExprKind::Body(statements) => {
                let outer = std::mem::replace(&mut self.returned, Same);
                self.block(statements)?;
                Ok(std::mem::replace(&mut self.returned, outer))
            }
            ExprKind::Apply(op, arguments) => self.operation(*op, arguments, span),
            ExprKind::Int(_)
            | ExprKind::Bool(_)
            | ExprKind::Text(_)
            | ExprKind::Constant(_)
            | ExprKind::Input(_)
            | ExprKind::Var(_)
            | ExprKind::Budget(_)
            | ExprKind::Spent(_)
            | ExprKind::Pieces(_)
            | ExprKind::Cost
            | ExprKind::Invalid => Ok(Same),
            ExprKind::Query(query) => self.all_unaffected(query.arguments()).map(|()| Same),
        })
    }

    fn operation(&mut self, op: Op, arguments: &[Expr], span: Span) -> Proof<Polarity> {
        let on_ints = arguments.iter().all(|argument| argument.ty == Type::Int);
        match (op, arguments) {
            (Op::Not, [a]) => Ok(self.polarity(a)?.flipped()),
            (Op::Negate, [a]) if on_ints => Ok(self.polarity(a)?.flipped()),
            (Op::Add, _) if on_ints => self.all(arguments, span),
            (Op::Subtract | Op::Greater | Op::GreaterEqual, [a, b]) | (Op::Less | Op::LessEqual, [b, a]) if on_ints => {
                self.polarity(a)?.with(self.polarity(b)?.flipped(), span)
            }
            (Op::Multiply | Op::Divide, [a, Expr { kind: ExprKind::Int(1..), .. }])
            | (Op::Multiply, [Expr { kind: ExprKind::Int(1..), .. }, a])
                if on_ints =>
            {
                self.polarity(a)
            }
            (Op::Min | Op::Max | Op::Sum, [Expr { kind: ExprKind::Apply(Op::List, items), ty, .. }])
                if *ty == Type::Int.list() =>
            {
                self.all(items, span)
            }
            // Any other operation is allowed only on what the budget does not affect.
            _ => self.all_unaffected(arguments).map(|()| Same).map_err(|_| span),
        }
    }
}
