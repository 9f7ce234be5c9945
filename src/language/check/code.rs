//! Checked code: names are indices, every expression has a type, and every `fn` and `rule` is inlined.

use std::sync::Arc;

use super::Type;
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
    Query(Box<Query>),
    /// Stands in for code with an error. It never runs.
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gathering {
    List,
    Set,
    All,
    Any,
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
    For(Slot, Expr),
    If(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum QueryKind {
    Reachable,
    Shortest,
    Longest,
    Route,
    Ways,
    Costs,
    Seen,
    Along,
    States,
}

#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub kind: QueryKind,
    pub subject: Option<Expr>,
    pub to: Option<Expr>,
    pub exactly: Option<Expr>,
    pub within: Option<Expr>,
    pub best: Option<Expr>,
    pub modulus: Option<Expr>,
}

impl Query {
    pub fn plain(kind: QueryKind) -> Self {
        Self { kind, subject: None, to: None, exactly: None, within: None, best: None, modulus: None }
    }

    pub fn uses_goal(&self) -> bool {
        self.to.is_none() && !matches!(self.kind, QueryKind::Costs | QueryKind::Seen | QueryKind::States)
    }
}

/// An operation on values that are all worked out first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum Op {
    Negate, Not, Add, Subtract, Multiply, Divide, Remainder,
    Equal, Less, LessEqual, Greater, GreaterEqual, In,
    Range, List, Set, Index, /** A list with one element replaced. */ Replace, /** Printed forms, joined. */ Concat,
    Cell, Direction, Row, Col, Turn, Arrow, Letter, Manhattan,
    Abs, Sign, Gcd, Lcm, Min, Max, Len, Sum, All, Any,
    ToList, ToSet, Sorted, Reversed, Position, Values, Join, Lower, Upper, CodePoint, Number,
    // The board as drawn
    Case, Rows, Cols, TopLeft, BottomRight, AllCells, Inside, Fence, Distances,
    // The board of the moment
    TileAt, On, CellsShowing, CellShowing, Tiles, Open,
    // Pieces
    /** A piece as a value. */ CellOf, /** A group as a value. */ CellsOf,
    Covered, Covers, PieceAt, PieceNamed, Count, Present, Free, Fits, CanStep, Width, Height, Name,
}

impl Op {
    pub fn reads_tiles(self) -> bool {
        matches!(self, Self::TileAt | Self::On | Self::CellsShowing | Self::CellShowing | Self::Tiles)
            || (self.reads_walls() && self != Self::Distances)
    }

    pub fn reads_walls(self) -> bool {
        matches!(self, Self::Open | Self::Distances) || self.reads_every_piece()
    }

    pub fn reads_every_piece(self) -> bool {
        matches!(self, Self::Free | Self::Fits | Self::CanStep)
    }

    pub fn needs_board(self) -> bool {
        self.reads_tiles()
            || matches!(self, Self::Rows | Self::Cols | Self::TopLeft | Self::BottomRight | Self::AllCells)
            || matches!(self, Self::Inside | Self::Fence | Self::Distances)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StatementKind {
    Require(Expr),
    Let(Slot, Expr),
    Assign(Place, Expr),
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    While(Expr, Vec<Statement>),
    For(Slot, Expr, Vec<Statement>),
    Break,
    Spend(usize, Expr),
    Refill(usize, Option<Expr>),
    Remove(Expr),
    /// An inlined rule.
    Block(Vec<Statement>),
    /// A rule written in Rust.
    Host(super::host::HostCall),
    Print(Vec<Expr>),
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

impl Expr {
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        match &self.kind {
            ExprKind::Apply(_, arguments) => arguments.iter().for_each(visit),
            ExprKind::And(a, b) | ExprKind::Or(a, b) | ExprKind::Otherwise(a, b) => {
                [&**a, b].into_iter().for_each(visit)
            }
            ExprKind::If(a, b, c) => [&**a, b, c].into_iter().for_each(visit),
            ExprKind::Let(bindings, body) => bindings.iter().map(|binding| &binding.1).chain([&**body]).for_each(visit),
            ExprKind::Gather(_, clauses, element) => {
                clauses.iter().for_each(|(Clause::For(_, expr) | Clause::If(expr))| visit(expr));
                visit(element);
            }
            ExprKind::Query(query) => {
                let Query { subject, to, exactly, within, best, modulus, .. } = &**query;
                [subject, to, exactly, within, best, modulus].into_iter().flatten().for_each(visit);
            }
            _ => {}
        }
    }

    /// Visits this expression and everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        with_stack(|| self.for_each_child(|child| child.walk(visit)));
    }

    pub fn contains(&self, mut test: impl FnMut(&Expr) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |expr| found |= test(expr));
        found
    }

    /// The locals that this reads and does not bind itself. Slots are handed out like a stack, so what it binds lies
    /// above all of those.
    pub fn free_locals(&self) -> Vec<Slot> {
        let (mut read, mut bound) = (Vec::new(), Slot::MAX);
        self.walk(&mut |expr| match &expr.kind {
            ExprKind::Local(slot) => read.push(*slot),
            ExprKind::Let(bindings, _) => bindings.iter().for_each(|binding| bound = bound.min(binding.0)),
            ExprKind::Gather(_, clauses, _) => {
                if let Some(Clause::For(slot, _)) = clauses.first() {
                    bound = bound.min(*slot);
                }
            }
            _ => {}
        });
        read.retain(|slot| *slot < bound);
        read.sort_unstable();
        read.dedup();
        read
    }
}

impl Statement {
    /// The expressions of this statement itself, not those of its blocks.
    pub fn expressions(&self) -> Vec<&Expr> {
        use StatementKind as S;
        match &self.kind {
            S::Assign(Place::Piece(place) | Place::Tile(place), value) => vec![place, value],
            S::Require(expr) | S::Let(_, expr) | S::Assign(_, expr) | S::While(expr, _) | S::For(_, expr, _) => {
                vec![expr]
            }
            S::Spend(_, expr) | S::Remove(expr) | S::Refill(_, Some(expr)) => vec![expr],
            S::If(branches, _) => branches.iter().map(|branch| &branch.0).collect(),
            S::Host(call) => call.arguments.iter().collect(),
            S::Print(values) => values.iter().collect(),
            S::Break | S::Block(_) | S::Refill(_, None) => Vec::new(),
        }
    }

    /// Visits this statement and every statement inside it, in the order written.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        visit(self);
        let mut block = |block: &'a [Statement]| with_stack(|| block.iter().for_each(|inner| inner.walk(visit)));
        match &self.kind {
            StatementKind::If(branches, otherwise) => {
                branches.iter().for_each(|branch| block(&branch.1));
                block(otherwise);
            }
            StatementKind::While(_, body) | StatementKind::For(_, _, body) | StatementKind::Block(body) => block(body),
            _ => {}
        }
    }

    pub fn walk_expressions<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.walk(&mut |statement| statement.expressions().into_iter().for_each(|expr| expr.walk(visit)));
    }
}
