//! Takes a goal apart, through its `fn`s, into parts that can be measured.

use super::culprit::{final_return, returns};
use super::score::Score;
use crate::diagnostic::{Result, Span};
use crate::language::check::{Clause, Expr, ExprKind, Gathering, Op, Slot, Statement, StatementKind, Type};
use crate::language::eval::{Evaluator, Fault, State};
use crate::platform::with_stack;

/// The goal holds if all its parts do.
#[derive(Default)]
pub(super) struct Goal<'a> {
    pub parts: Vec<Part<'a>>,
    steps: Vec<Step<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub span: Span,
    pub form: Form<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    /// `all(…)`, or `not any(…)`, whose element must be false.
    Each {
        clauses: &'a [Clause],
        element: &'a Expr,
        wanted: bool,
    },
    /// A `for` of a `fn`, no round of which may `return false`.
    Loop {
        slot: Slot,
        values: &'a Expr,
        body: &'a [Statement],
    },
    /// Any other statement that may `return false`.
    Guard(&'a Statement),
    Empty(&'a Expr),
    /// `items - others` is empty.
    Subset {
        items: &'a Expr,
        others: &'a Expr,
    },
    /// Two sets, or two lists.
    Same {
        actual: &'a Expr,
        wanted: &'a Expr,
    },
    /// Two ints.
    Compare {
        op: Op,
        actual: &'a Expr,
        wanted: &'a Expr,
    },
    Plain(&'a Expr),
}

/// The steps of a `fn` come before its parts. If one has no value, those up to `end` are skipped.
enum Step<'a> {
    Bind { slot: Slot, value: &'a Expr, end: usize },
    Run { statement: &'a Statement, end: usize },
    Measure(usize),
}

impl<'a> Goal<'a> {
    pub fn new(goal: &'a Expr, is_constant: &dyn Fn(&Expr) -> bool) -> Self {
        let mut whole = Self::default();
        whole.add(goal, is_constant);
        whole
    }

    fn add(&mut self, expr: &'a Expr, is_constant: &dyn Fn(&Expr) -> bool) {
        let first = self.steps.len();
        with_stack(|| match &expr.kind {
            ExprKind::And(a, b) => {
                self.add(a, is_constant);
                self.add(b, is_constant);
            }
            ExprKind::Let(bindings, body) => {
                self.steps.extend(bindings.iter().map(|(slot, value)| Step::Bind { slot: *slot, value, end: 0 }));
                self.add(body, is_constant);
                self.end_scope(first);
            }
            ExprKind::Body(statements)
                if let Some((before, result)) = final_return(statements)
                    && before.iter().flat_map(returns).all(|early| matches!(early.kind, ExprKind::Bool(false))) =>
            {
                for statement in before {
                    self.add_statement(statement);
                }
                self.add(result, is_constant);
                self.end_scope(first);
            }
            ExprKind::Bool(true) => {}
            _ => self.add_part(expr.span, form_of(expr, is_constant)),
        });
    }

    fn add_statement(&mut self, statement: &'a Statement) {
        match &statement.kind {
            _ if returns(statement).is_empty() => self.steps.push(Step::Run { statement, end: 0 }),
            StatementKind::For(slot, values, body) => {
                self.add_part(statement.span, Form::Loop { slot: *slot, values, body });
            }
            _ => self.add_part(statement.span, Form::Guard(statement)),
        }
    }

    fn add_part(&mut self, span: Span, form: Form<'a>) {
        self.steps.push(Step::Measure(self.parts.len()));
        self.parts.push(Part { span, form });
    }

    fn end_scope(&mut self, first: usize) {
        let last = self.steps.len();
        for step in &mut self.steps[first..] {
            if let Step::Bind { end: end @ 0, .. } | Step::Run { end: end @ 0, .. } = step {
                *end = last;
            }
        }
    }

    /// One for each part. A part may have no value where an earlier one is false, and is then as far off as can be.
    /// `None` if it takes too many loop rounds.
    pub fn scores(&self, evaluator: &mut Evaluator<'_>, state: &State) -> Result<Option<Vec<Score>>> {
        evaluator.state.clone_from(state);
        let mut scores = vec![Score { shortfall: u64::MAX, ..Score::default() }; self.parts.len()];
        let mut next = 0;
        while let Some(step) = self.steps.get(next) {
            next += 1;
            let (outcome, end) = match *step {
                Step::Bind { slot, value, end } => {
                    (evaluator.value(value).map(|value| evaluator.bind(slot, value)), end)
                }
                Step::Run { statement, end } => (evaluator.statement(statement).map(drop), end),
                Step::Measure(part) => (self.parts[part].form.score(evaluator).map(|score| scores[part] = score), next),
            };
            match outcome {
                Ok(()) => {}
                Err(Fault::Error(problem)) if problem.code.is_limit() => return Err(problem),
                Err(Fault::Error(problem)) if problem.code.is_exhaustion() => return Ok(None),
                Err(_) => next = end,
            }
        }
        Ok(Some(scores))
    }
}

fn form_of<'a>(expr: &'a Expr, is_constant: &dyn Fn(&Expr) -> bool) -> Form<'a> {
    let (op, a, b) = match &expr.kind {
        ExprKind::Gather(Gathering::All, clauses, element) => return Form::Each { clauses, element, wanted: true },
        ExprKind::Apply(op, operands) => match (op, &operands[..]) {
            (Op::Not, [Expr { kind: ExprKind::Gather(Gathering::Any, clauses, element), .. }]) => {
                return Form::Each { clauses, element, wanted: false };
            }
            (_, [a, b]) => (*op, a, b),
            _ => return Form::Plain(expr),
        },
        _ => return Form::Plain(expr),
    };
    let (op, actual, wanted) = if is_constant(a) && !is_constant(b) { (mirrored(op), b, a) } else { (op, a, b) };
    match (op, &actual.kind, &wanted.kind, &actual.ty) {
        (Op::Equal, ExprKind::Apply(Op::Len | Op::Count, whole), ExprKind::Int(0), _) => emptiness(&whole[0]),
        (Op::Equal, _, ExprKind::Apply(Op::Set | Op::List, none), _) if none.is_empty() => emptiness(actual),
        (Op::Equal, .., Type::Set(_) | Type::List(_)) => Form::Same { actual, wanted },
        (Op::Equal | Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual, .., Type::Int) => {
            Form::Compare { op, actual, wanted }
        }
        _ => Form::Plain(expr),
    }
}

fn mirrored(op: Op) -> Op {
    match op {
        Op::Less => Op::Greater,
        Op::LessEqual => Op::GreaterEqual,
        Op::Greater => Op::Less,
        Op::GreaterEqual => Op::LessEqual,
        _ => op,
    }
}

fn emptiness(whole: &Expr) -> Form<'_> {
    match &whole.kind {
        ExprKind::Apply(Op::Subtract, sets) if matches!(sets[1].ty, Type::Set(_)) && sets[1].ty == whole.ty => {
            Form::Subset { items: &sets[0], others: &sets[1] }
        }
        _ => Form::Empty(whole),
    }
}

/// The variable and the values of the `for` among some clauses, if there is just one.
pub(super) fn only_loop(clauses: &[Clause]) -> Option<(Slot, &Expr)> {
    match clauses {
        [Clause::For(slot, values), rest @ ..] if rest.iter().all(|clause| matches!(clause, Clause::If(_))) => {
            Some((*slot, values))
        }
        _ => None,
    }
}
