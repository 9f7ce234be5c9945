//! Finds the places that a goal asks for, as far as its shape shows them.

use crate::language::board::{Board, IntervalSet, Point};
use crate::language::check::{Expr, ExprKind, Gathering, Op, Type};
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
}

pub(super) fn destinations(instance: &Instance, board: &Board) -> Vec<Destination> {
    let mut finder = Finder { instance, board, found: Vec::new() };
    if let Some(goal) = &instance.program.goal {
        finder.condition(goal);
    }
    finder.found
}

struct Finder<'a> {
    instance: &'a Instance,
    board: &'a Board,
    found: Vec<Destination>,
}

impl Finder<'_> {
    /// Looks only into the parts whose truth helps the goal.
    fn condition(&mut self, expr: &Expr) {
        with_stack(|| match &expr.kind {
            ExprKind::And(a, b) | ExprKind::Or(a, b) | ExprKind::Otherwise(a, b) => {
                self.condition(a);
                self.condition(b);
            }
            ExprKind::Let(_, body) | ExprKind::Gather(Gathering::All | Gathering::Any, _, body) => self.condition(body),
            ExprKind::Apply(op, arguments) => match (op, &arguments[..]) {
                (Op::On, [who, tiles]) if subject(who).is_some() => self.tiles(who, tiles),
                (Op::Equal | Op::In, [tile, tiles])
                    if let Some(who) = operand(tile, Op::TileAt)
                        && subject(who).is_some() =>
                {
                    self.tiles(who, tiles)
                }
                (Op::In, [who, cells])
                    if let Some(tiles) = operand(cells, Op::CellsShowing)
                        && subject(who).is_some() =>
                {
                    self.tiles(who, tiles)
                }
                (Op::Covers, [cell, _]) | (Op::In, [cell, Expr { kind: ExprKind::Apply(Op::Covered, _), .. }]) => {
                    self.cells(None, cell);
                }
                (Op::Equal | Op::In, [a, b]) if subject(a).or(subject(b)).is_some() => {
                    self.cells(subject(a), b);
                    self.cells(subject(b), a);
                }
                _ => {}
            },
            _ => {}
        });
    }

    fn tiles(&mut self, who: &Expr, tiles: &Expr) {
        let Some(tiles) = self.constant(tiles).map(|tiles| IntervalSet::of(&tiles)) else { return };
        let cells = self.board.tiles.find(&tiles);
        self.found.push(Destination { subject: subject(who), tiles: Some(tiles), cells, first: Point::default() });
    }

    fn cells(&mut self, subject: Option<Subject>, places: &Expr) {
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
        if let Some(first) = points.first().and_then(|first| first.point().ok()) {
            self.found.push(Destination { subject, tiles: None, cells, first });
        }
    }

    /// The value of an expression that is the same in every state.
    fn constant(&self, expr: &Expr) -> Option<Value> {
        let reads = expr.reads();
        if reads.state(&self.instance.program.effects) || !reads.locals.is_empty() {
            return None;
        }
        Evaluator::new(self.instance).value(expr).ok()
    }
}

/// The argument of `op`, if `expr` applies it.
fn operand(expr: &Expr, op: Op) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Apply(applied, arguments) if *applied == op => arguments.first(),
        _ => None,
    }
}

fn subject(expr: &Expr) -> Option<Subject> {
    match (&expr.kind, &expr.ty) {
        (_, Type::Piece(group)) => Some(Subject::Group(*group)),
        (ExprKind::Var(var), Type::Cell) => Some(Subject::Var(*var)),
        _ => subject(operand(expr, Op::CellOf)?),
    }
}
