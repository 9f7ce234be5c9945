//! Finds the places that a goal asks for, as far as its shape shows them.

use crate::language::board::{Board, IntervalSet, Point};
use crate::language::check::{Access, Clause, Expr, ExprKind, Gathering, Op, Slot, Statement, StatementKind, Type};
use crate::language::eval::{Evaluator, Instance, Value};
use crate::platform::with_stack;

/// Something that has a place on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Group(usize),
    Var(usize),
}

pub(crate) struct Destination {
    /// Who should get there, if the goal says so plainly.
    pub subject: Option<Subject>,
    /// If the goal asks for tiles rather than cells.
    pub tiles: Option<IntervalSet>,
    /// Ascending. Tiles are looked for on the board as drawn.
    pub cells: Vec<usize>,
    /// If the goal asks for cells, the first of them, even if it is off the board.
    pub first: Point,
    /// Whether the goal cannot be met unless each piece of the subject is on one of the cells.
    pub needs_every_piece: bool,
    /// Whether it cannot be met unless each of the cells has one of its pieces.
    pub needs_every_cell: bool,
}

pub(super) fn destinations(instance: &Instance, board: &Board) -> Vec<Destination> {
    let mut finder = Finder { instance, board, locals: Vec::new(), is_needed: true, found: Vec::new() };
    if let Some(goal) = &instance.program.goal {
        finder.condition(goal);
    }
    finder.found
}

struct Finder<'a> {
    instance: &'a Instance,
    board: &'a Board,
    /// Those in scope, the innermost last.
    locals: Vec<(Slot, Local<'a>)>,
    /// Whether the goal fails if the condition in hand does.
    is_needed: bool,
    found: Vec<Destination>,
}

#[derive(Clone)]
enum Local<'a> {
    Constant(Value),
    /// It stands for an expression that reads no local.
    Alias(&'a Expr),
    /// It takes each of some values, and the condition must hold for all.
    Each(&'a Expr),
    Unknown,
}

impl<'a> Finder<'a> {
    /// Looks only into the parts whose truth helps the goal.
    fn condition(&mut self, expr: &'a Expr) {
        let (locals, was_needed) = (self.locals.len(), self.is_needed);
        with_stack(|| match &expr.kind {
            ExprKind::And(a, b) | ExprKind::Or(a, b) | ExprKind::Otherwise(a, b) => {
                self.is_needed &= matches!(expr.kind, ExprKind::And(..));
                self.condition(a);
                self.condition(b);
            }
            ExprKind::Let(bindings, body) => {
                for (slot, argument) in bindings {
                    self.bind(*slot, argument);
                }
                self.condition(body);
            }
            ExprKind::Body(statements) => self.body(statements),
            ExprKind::Gather(gathering @ (Gathering::All | Gathering::Any), clauses, body) => {
                self.is_needed &= *gathering == Gathering::All && clauses.len() == 1;
                for clause in clauses {
                    if let Clause::For(slot, values) = clause {
                        self.locals.push((*slot, Local::Each(values)));
                    }
                }
                self.condition(body);
            }
            ExprKind::Apply(op, arguments) => self.test(*op, arguments),
            _ => {}
        });
        self.locals.truncate(locals);
        self.is_needed = was_needed;
    }

    /// The statements of a `fn`.
    fn body(&mut self, statements: &'a [Statement]) {
        let mut assigned = Vec::new();
        for statement in statements {
            assigned.extend(Access::of([statement]).writes.locals);
        }
        for statement in statements {
            match &statement.kind {
                StatementKind::Let(slot, _) if assigned.contains(slot) => self.locals.push((*slot, Local::Unknown)),
                StatementKind::Let(slot, value) => self.bind(*slot, value),
                StatementKind::Return(result) => self.condition(result),
                _ => self.guard(statement),
            }
        }
    }

    /// `if not TEST { return false }`, perhaps as all that a `for` does. An early `true` makes what follows optional.
    fn guard(&mut self, statement: &'a Statement) {
        let refuses = |body: &[Statement]| {
            matches!(body, [Statement { kind: StatementKind::Return(Expr { kind: ExprKind::Bool(false), .. }), .. }])
        };
        match &statement.kind {
            StatementKind::If(branches, _)
                if let [(test, body), ..] = &branches[..]
                    && refuses(body)
                    && let Some(wanted) = operand(test, Op::Not) =>
            {
                self.condition(wanted);
            }
            StatementKind::For(slot, values, body) if let [only] = &body[..] => {
                let mut leaves = false;
                only.walk(&mut |inner| leaves |= matches!(inner.kind, StatementKind::Break));
                self.is_needed &= !leaves;
                self.locals.push((*slot, Local::Each(values)));
                with_stack(|| self.guard(only));
                self.locals.pop();
            }
            _ => {}
        }
        statement.walk(&mut |inner| {
            if let StatementKind::Return(result) = &inner.kind {
                self.is_needed &= matches!(result.kind, ExprKind::Bool(false));
            }
        });
    }

    fn bind(&mut self, slot: Slot, value: &'a Expr) {
        let local = match self.constant(value) {
            Some(constant) => Local::Constant(constant),
            None if value.free_locals().is_empty() => Local::Alias(value),
            None => Local::Unknown,
        };
        self.locals.push((slot, local));
    }

    fn local(&self, expr: &Expr) -> Option<&Local<'a>> {
        let ExprKind::Local(slot) = expr.kind else { return None };
        self.locals.iter().rev().find(|(own, _)| *own == slot).map(|(_, local)| local)
    }

    fn test(&mut self, op: Op, arguments: &'a [Expr]) {
        match (op, arguments) {
            (Op::On, [who, tiles]) if self.subject(who).is_some() || is_in_a_list(who) => self.tiles(who, tiles),
            (Op::Equal | Op::In, [tile, tiles])
                if let Some(who) = operand(tile, Op::TileAt)
                    && self.subject(who).is_some() =>
            {
                self.tiles(who, tiles);
            }
            (Op::In, [who, cells])
                if let Some(tiles) = operand(cells, Op::CellsShowing)
                    && self.subject(who).is_some() =>
            {
                self.tiles(who, tiles);
            }
            (Op::Covers, [cell, pieces])
            | (Op::In, [cell, pieces @ Expr { kind: ExprKind::Apply(Op::Covered, _), .. }]) => {
                let cells = if let Some(Local::Each(values)) = self.local(cell) { values } else { cell };
                self.cells(self.group(pieces), cells, false, true);
            }
            (Op::Equal | Op::In, [a, b]) if self.subject(a).or(self.subject(b)).is_some() => {
                self.cells(self.subject(a), b, self.is_each(a), false);
                self.cells(self.subject(b), a, self.is_each(b), false);
            }
            (Op::Equal, [size, Expr { kind: ExprKind::Int(0), .. }])
                if let Some(Expr { kind: ExprKind::Apply(Op::Subtract, sets), .. }) = operand(size, Op::Len) =>
            {
                self.cells_of_group(&sets[0], &sets[1], true, false);
                self.cells_of_group(&sets[1], &sets[0], false, true);
            }
            (Op::Equal, [a, b]) => {
                self.cells_of_group(a, b, true, true);
                self.cells_of_group(b, a, true, true);
            }
            _ => {}
        }
    }

    fn tiles(&mut self, who: &Expr, tiles: &Expr) {
        let Some(tiles) = self.constant(tiles).map(|tiles| IntervalSet::of(&tiles)) else { return };
        self.found.push(Destination {
            subject: self.subject(who),
            cells: self.board.tiles.find(&tiles),
            tiles: Some(tiles),
            first: Point::default(),
            needs_every_piece: self.is_needed && self.is_each(who),
            needs_every_cell: false,
        });
    }

    fn cells_of_group(&mut self, pieces: &Expr, places: &Expr, every_piece: bool, every_cell: bool) {
        if let Some(group) = self.group(pieces) {
            self.cells(Some(group), places, every_piece, every_cell);
        }
    }

    fn cells(&mut self, subject: Option<Subject>, places: &Expr, every_piece: bool, every_cell: bool) {
        if places.ty != Type::Cell && !places.ty.holds(&Type::Cell) {
            return;
        }
        let points = match self.constant(places) {
            Some(cell @ Value::Cell(_)) => vec![cell],
            Some(cells) => cells.items().collect(),
            None => return,
        };
        let mut cells: Vec<usize> =
            points.iter().filter_map(|cell| self.board.frame.index(cell.point().ok()?)).collect();
        cells.sort_unstable();
        cells.dedup();
        if let Some(first) = points.first().and_then(|first| first.point().ok()) {
            let (needs_every_piece, needs_every_cell) = (self.is_needed && every_piece, self.is_needed && every_cell);
            self.found.push(Destination { subject, tiles: None, cells, first, needs_every_piece, needs_every_cell });
        }
    }

    /// The value of an expression that is the same in every state.
    fn constant(&self, expr: &Expr) -> Option<Value> {
        let reads = expr.reads();
        if reads.state(&self.instance.program.effects) {
            return None;
        }
        let mut evaluator = Evaluator::new(self.instance);
        for slot in reads.locals {
            let Local::Constant(value) = &self.locals.iter().rev().find(|(own, _)| *own == slot)?.1 else {
                return None;
            };
            evaluator.bind(slot, value.clone());
        }
        evaluator.value(expr).ok()
    }

    fn subject(&self, expr: &Expr) -> Option<Subject> {
        match (&expr.kind, &expr.ty, self.local(expr)) {
            (_, Type::Piece(group), _) => Some(Subject::Group(*group)),
            (ExprKind::Var(var), Type::Cell, _) => Some(Subject::Var(*var)),
            (.., Some(Local::Alias(value))) => self.subject(value),
            _ => self.subject(operand(expr, Op::CellOf)?),
        }
    }

    /// Whether `who` stands for each piece of its group in turn.
    fn is_each(&self, who: &Expr) -> bool {
        matches!(
            self.local(operand(who, Op::CellOf).unwrap_or(who)),
            Some(Local::Each(Expr { ty: Type::Group(_), .. }))
        )
    }

    /// The group of one-cell pieces whose cells `expr` is.
    fn group(&self, expr: &Expr) -> Option<Subject> {
        match (&expr.kind, self.local(expr)) {
            (ExprKind::Pieces(group), _) if !self.instance.program.groups[*group].shaped => {
                Some(Subject::Group(*group))
            }
            (ExprKind::Apply(Op::CellsOf | Op::Covered | Op::ToSet | Op::ToList | Op::Sorted, whole), _) => {
                self.group(&whole[0])
            }
            (_, Some(Local::Alias(value))) => self.group(value),
            _ => None,
        }
    }
}

/// The argument of `op`, if `expr` applies it.
fn operand(expr: &Expr, op: Op) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Apply(applied, arguments) if *applied == op => arguments.first(),
        _ => None,
    }
}

/// As a snake's head is, in `snake[0]`.
fn is_in_a_list(cell: &Expr) -> bool {
    operand(cell, Op::Index).is_some_and(|list| matches!(list.kind, ExprKind::Var(_)))
}
