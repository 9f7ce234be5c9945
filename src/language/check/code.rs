//! Checked code: names are indices, every expression has a type, and every `fn` and `rule` is inlined.

use std::sync::Arc;

use super::{DrawRule, Op, Query, Type};
use crate::diagnostic::Span;
use crate::platform::with_stack;

/// The index of a local in its frame.
pub(crate) type Slot = usize;

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    /// For code from a built-in rule, the user's call.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Int(i64),
    Bool(bool),
    Text(Arc<[char]>),
    Local(Slot),
    Constant(usize),
    Input(usize),
    Var(usize),
    /// The amount left.
    Budget(usize),
    Spent(usize),
    /// A group, or the only piece of one declared with `piece`: the type says which.
    Pieces(usize),
    Cost,
    Apply(Op, Vec<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Otherwise(Box<Expr>, Box<Expr>),
    /// An inlined `fn`: its arguments, then its body.
    Let(Vec<(Slot, Expr)>, Box<Expr>),
    Gather(Gathering, Vec<Clause>, Box<Expr>),
    /// The statements of an inlined `fn`. The last is a `Return`.
    Body(Vec<Statement>),
    Query(Box<Query>),
    /// Stands in for code with an error. It never runs.
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gathering {
    List,
    Set,
    /// Of pairs.
    Map,
    All,
    Any,
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
    For(Slot, Expr),
    If(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StatementKind {
    /// With the reason to show if it fails. That changes no answer, so no analysis looks at it.
    Require(Expr, Option<Expr>),
    Let(Slot, Expr),
    Assign(Place, Expr),
    Update(Box<Update>),
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    While(Expr, Vec<Statement>),
    For(Slot, Expr, Vec<Statement>),
    Break,
    Return(Expr),
    Spend(usize, Expr),
    Refill(usize, Option<Expr>),
    Remove(Expr),
    /// An inlined rule.
    Block(Vec<Statement>),
    /// A rule written in Rust.
    Host(super::host::HostCall),
    Print(Vec<Expr>),
    Draw(DrawRule, Vec<Expr>),
}

#[derive(Clone, Debug)]
pub(crate) enum Place {
    Local(Slot),
    Var(usize),
    Piece(Expr),
    Tile(Expr),
    Cost,
    Label,
}

/// A write to one element of a list or map, as in `table[r][c] += 1`.
#[derive(Clone, Debug)]
pub(crate) struct Update {
    pub whole: Holder,
    /// Of the whole, once it is written.
    pub ty: Type,
    /// Outermost first. There is at least one.
    pub keys: Vec<Expr>,
    /// What joins the old element and `value`, unless that replaces it.
    pub operator: Option<Op>,
    pub value: Expr,
    /// Of the element.
    pub span: Span,
}

impl Update {
    /// What is worked out after the keys. For `m[k] = a + b` on collections, that is `a` and `b`, since `a` may be
    /// the element itself, as in `(m[k] otherwise []) + [x]`.
    pub fn operands(&self) -> &[Expr] {
        match (&self.operator, &self.value.kind) {
            (None, ExprKind::Apply(Op::Add | Op::Subtract, operands)) if self.value.ty != Type::Int => operands,
            _ => std::slice::from_ref(&self.value),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    Local(Slot),
    Var(usize),
}

/// How a statement can make a move unavailable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Obstacle {
    Require,
    Budget(usize),
    /// A piece was put off the board.
    Edge,
}

impl Expr {
    /// Visits the expressions directly inside this one, in the order written.
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        use ExprKind as E;
        match &self.kind {
            E::Int(_) | E::Bool(_) | E::Text(_) | E::Local(_) | E::Constant(_) | E::Input(_) | E::Invalid => {}
            E::Var(_) | E::Budget(_) | E::Spent(_) | E::Pieces(_) | E::Cost => {}
            E::Apply(_, arguments) => {
                for argument in arguments {
                    visit(argument);
                }
            }
            E::And(a, b) | E::Or(a, b) | E::Otherwise(a, b) => {
                visit(a);
                visit(b);
            }
            E::If(condition, yes, no) => {
                visit(condition);
                visit(yes);
                visit(no);
            }
            E::Let(bindings, body) => {
                for (_, argument) in bindings {
                    visit(argument);
                }
                visit(body);
            }
            E::Gather(_, clauses, element) => {
                for Clause::For(_, expr) | Clause::If(expr) in clauses {
                    visit(expr);
                }
                visit(element);
            }
            E::Body(statements) => {
                for expr in expressions_in(statements) {
                    visit(expr);
                }
            }
            E::Query(query) => {
                for argument in query.arguments() {
                    visit(argument);
                }
            }
        }
    }

    /// If this adds to a local, takes from it or slices it, the operation and its other operands.
    pub fn as_change_to(&self, slot: Slot) -> Option<(Op, &[Self])> {
        let ExprKind::Apply(op @ (Op::Add | Op::Subtract | Op::Slice), operands) = &self.kind else { return None };
        matches!(operands[0].kind, ExprKind::Local(own) if own == slot).then(|| (*op, &operands[1..]))
    }

    /// The operands that say which tiles this looks for.
    pub fn tiles_sought(&self) -> &[Self] {
        let ExprKind::Apply(op, operands) = &self.kind else { return &[] };
        let is_tile = |position: usize| matches!(operands[position].kind, ExprKind::Apply(Op::TileAt, _));
        match op {
            Op::CellsShowing | Op::CellShowing | Op::Distances | Op::Flood => operands,
            Op::On => &operands[1..],
            Op::Equal | Op::In if is_tile(0) => &operands[1..],
            Op::Equal if is_tile(1) => &operands[..1],
            _ => &[],
        }
    }

    /// Visits this expression and everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        with_stack(|| self.for_each_child(|child| child.walk(visit)));
    }
}

/// The outermost expressions of some statements and of all inside them.
pub(crate) fn expressions_in(statements: &[Statement]) -> Vec<&Expr> {
    let mut all = Vec::new();
    for outer in statements {
        outer.walk(&mut |statement| all.extend(statement.expressions()));
    }
    all
}

impl Statement {
    /// The expressions of this statement itself, not those of its blocks.
    pub fn expressions(&self) -> Vec<&Expr> {
        use StatementKind as S;
        match &self.kind {
            S::Assign(Place::Piece(place) | Place::Tile(place), value) => vec![place, value],
            S::Assign(Place::Local(_) | Place::Var(_) | Place::Cost | Place::Label, value) => vec![value],
            S::Update(update) => update.keys.iter().chain([&update.value]).collect(),
            S::Require(expr, _) | S::Let(_, expr) | S::While(expr, _) | S::For(_, expr, _) => vec![expr],
            S::Return(expr) | S::Spend(_, expr) | S::Remove(expr) | S::Refill(_, Some(expr)) => vec![expr],
            S::If(branches, _) => branches.iter().map(|branch| &branch.0).collect(),
            S::Host(call) => call.arguments.iter().collect(),
            S::Print(values) | S::Draw(_, values) => values.iter().collect(),
            S::Break | S::Block(_) | S::Refill(_, None) => Vec::new(),
        }
    }

    /// Visits this statement and every statement inside it, in the order written.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        use StatementKind as S;
        visit(self);
        let mut walk_block = |block: &'a [Statement]| {
            for inner in block {
                with_stack(|| inner.walk(visit));
            }
        };
        match &self.kind {
            S::If(branches, otherwise) => {
                for (_, body) in branches {
                    walk_block(body);
                }
                walk_block(otherwise);
            }
            S::While(_, body) | S::For(_, _, body) | S::Block(body) => walk_block(body),
            S::Require(..) | S::Let(..) | S::Assign(..) | S::Update(_) | S::Break | S::Return(_) | S::Print(_) => {}
            S::Spend(..) | S::Refill(..) | S::Remove(_) | S::Host(_) | S::Draw(..) => {}
        }
    }

    pub fn walk_expressions<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.walk(&mut |statement| {
            for expr in statement.expressions() {
                expr.walk(visit);
            }
        });
    }
}
