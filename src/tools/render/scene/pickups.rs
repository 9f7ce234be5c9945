//! Finds the tiles that can be collected, from the moves that note them in a var.

use foldhash::HashMap;

use super::Scene;
use super::ground::Ground;
use super::mentions::{fixed_value, tiles_sought};
use crate::language::board::{IntervalSet, tile_char};
use crate::language::check::{Expr, ExprKind, Op, Place, Statement, StatementKind, Type};
use crate::language::eval::{Domain, State, Value};
use crate::platform::with_stack;

/// A cell counts as collected while a var, or its holding some element, is not as at the start.
pub(in super::super) struct Pickup {
    pub var: usize,
    element: Option<Value>,
    at_start: bool,
}

impl Pickup {
    fn new(start: &State, var: usize, element: Option<Value>) -> Self {
        let mut pickup = Self { var, element, at_start: false };
        pickup.at_start = pickup.holds(start);
        pickup
    }

    fn holds(&self, state: &State) -> bool {
        state.vars.get(self.var).is_some_and(|value| match &self.element {
            Some(element) => value.contains(element),
            None => *value == Value::Bool(true),
        })
    }

    pub fn is_taken(&self, state: &State) -> bool {
        self.holds(state) != self.at_start
    }
}

/// By cell.
pub(super) fn pickups(scene: &Scene<'_>, ground: &Ground<'_>, start: &State) -> HashMap<usize, Pickup> {
    let mut finder = Finder { scene, ground, start, found: HashMap::default() };
    if start.vars.is_empty() {
        return finder.found;
    }
    for crowd in &scene.crowds {
        let cells = scene.members(start, crowd.var).filter(|cell| crowd.tiles.contains(ground.board.tiles.get(*cell)));
        finder.add_cells(crowd.var, cells.filter(|cell| !ground.is_bare(*cell)).collect());
    }
    let program = scene.model.program();
    for definition in &program.moves {
        finder.block(definition.statements(), None);
    }
    finder.block(&program.after, None);
    finder.found
}

struct Finder<'a> {
    scene: &'a Scene<'a>,
    ground: &'a Ground<'a>,
    start: &'a State,
    found: HashMap<usize, Pickup>,
}

impl Finder<'_> {
    /// `guard` is the nearest test on the way here that names cells, as `me on "K"` does.
    fn block<'c>(&mut self, statements: impl IntoIterator<Item = &'c Statement>, mut guard: Option<&'c Expr>) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Require(condition, _) => guard = self.place_test(condition).or(guard),
                StatementKind::Assign(Place::Var(var), value) => self.assignment(*var, value, guard),
                StatementKind::If(branches, otherwise) => {
                    for (condition, body) in branches {
                        let inner = self.place_test(condition).or(guard);
                        with_stack(|| self.block(body, inner));
                    }
                    with_stack(|| self.block(otherwise, None));
                }
                StatementKind::While(_, body) | StatementKind::For(_, _, body) | StatementKind::Block(body) => {
                    with_stack(|| self.block(body, guard));
                }
                _ => {}
            }
        }
    }

    fn place_test<'c>(&self, condition: &'c Expr) -> Option<&'c Expr> {
        with_stack(|| match &condition.kind {
            ExprKind::And(a, b) => self.place_test(a).or_else(|| self.place_test(b)),
            ExprKind::Let(_, body) => self.place_test(body),
            ExprKind::Apply(Op::On | Op::Equal | Op::In, _) => self.cells_passing(condition).map(|_| condition),
            _ => None,
        })
    }

    fn cells_passing(&self, test: &Expr) -> Option<Vec<usize>> {
        let (instance, board) = (self.scene.model.instance(), self.ground.board);
        if let Some(tiles) = tiles_sought(instance, test).first() {
            return Some(board.tiles.find(tiles));
        }
        let ExprKind::Apply(_, operands) = &test.kind else { return None };
        let places = fixed_value(instance, operands.get(1).filter(|_| operands[0].ty == Type::Cell)?)?;
        let places = if let Value::Cell(_) = places { vec![places] } else { places.items().collect() };
        Some(places.iter().filter_map(|cell| board.frame.index(cell.point().ok()?)).collect())
    }

    fn assignment(&mut self, var: usize, value: &Expr, guard: Option<&Expr>) {
        let (domain, at_start) = (&self.scene.model.schema().vars[var], &self.start.vars[var]);
        let guarded = |guard: Option<&Expr>| self.cells_passing(guard?);
        match (&value.kind, at_start) {
            (ExprKind::Bool(after), Value::Bool(before)) if after != before => self.add_flag(var, guarded(guard)),
            (ExprKind::Or(a, b), Value::Bool(false)) if matches!(a.kind, ExprKind::Var(own) if own == var) => {
                self.add_flag(var, guarded(self.place_test(b)));
            }
            (ExprKind::Apply(op @ (Op::Add | Op::Subtract), _), Value::Set(_))
                if (*op == Op::Add) == (at_start.len() == 0) =>
            {
                let cells =
                    guarded(guard).or_else(|| self.cells_of_domain(&domain.elements, value)).unwrap_or_default();
                match domain.elements {
                    _ if cells.iter().any(|cell| self.ground.is_bare(*cell)) => {}
                    _ if value.ty.holds(&Type::Cell) => self.add_cells(var, cells),
                    ref elements if reads_a_tile(value) => self.add_tiles(var, elements, cells),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    /// For a set that lists what it may hold.
    fn cells_of_domain(&self, elements: &Domain, value: &Expr) -> Option<Vec<usize>> {
        let (board, Domain::Values(values)) = (self.ground.board, elements) else { return None };
        if value.ty.holds(&Type::Cell) {
            return Some(values.iter().filter_map(|cell| board.frame.index(cell.point().ok()?)).collect());
        }
        Some(board.tiles.find(&values.iter().filter_map(Value::tile_code).collect::<IntervalSet>()))
    }

    /// Of several cells, a bool cannot say which was taken.
    fn add_flag(&mut self, var: usize, cells: Option<Vec<usize>>) {
        if let Some(&[cell]) = cells.as_deref()
            && !self.ground.is_bare(cell)
            && self.is_of_use(var)
        {
            self.add(cell, var, None);
        }
    }

    /// Tells a key from a trap, which sets a bool in just the same way: some rule wants the change, or one asks about it
    /// and none is against it.
    fn is_of_use(&self, var: usize) -> bool {
        let (program, mut wanted) = (self.scene.model.program(), Vec::new());
        let mut is_asked = false;
        for outer in program.move_statements() {
            outer.walk(&mut |statement| match &statement.kind {
                StatementKind::Require(condition, _) => values_wanted(condition, var, true, &mut wanted),
                StatementKind::Assign(Place::Var(own), _) if *own == var => {}
                _ => is_asked |= statement.expressions().iter().any(|expr| expr.reads().vars.contains(&var)),
            });
        }
        if let Some(goal) = &program.goal {
            values_wanted(goal, var, true, &mut wanted);
        }
        let changed = self.start.vars[var] == Value::Bool(false);
        wanted.contains(&changed) || (is_asked && wanted.is_empty())
    }

    fn add_cells(&mut self, var: usize, cells: Vec<usize>) {
        for cell in cells {
            self.add(cell, var, Some(Value::Cell(self.ground.board.frame.point(cell))));
        }
    }

    /// A key `a` may be kept as the `A` of its door.
    fn add_tiles(&mut self, var: usize, elements: &Domain, cells: Vec<usize>) {
        let board = self.ground.board;
        for cell in cells {
            let code = board.tiles.get(cell);
            let cased = [tile_char(code).to_ascii_uppercase(), tile_char(code).to_ascii_lowercase()];
            let spellings =
                [code].into_iter().chain(cased.map(|tile| tile as i64).into_iter().filter(|_| !board.numbers));
            if let Some(element) =
                spellings.map(|tile| board.tile_value(tile)).find(|tile| elements.code(tile).is_some())
            {
                self.add(cell, var, Some(element));
            }
        }
    }

    fn add(&mut self, cell: usize, var: usize, element: Option<Value>) {
        self.found.entry(cell).or_insert_with(|| Pickup::new(self.start, var, element));
    }
}

/// Directly, or perhaps through a local.
fn reads_a_tile(value: &Expr) -> bool {
    let reads = value.reads();
    reads.tiles || !reads.locals.is_empty()
}

/// Adds the values of a bool var that help `condition` to come out as `truth`.
fn values_wanted(condition: &Expr, var: usize, truth: bool, wanted: &mut Vec<bool>) {
    match &condition.kind {
        ExprKind::Var(own) if *own == var => wanted.push(truth),
        kind => {
            let truth = truth != matches!(kind, ExprKind::Apply(Op::Not, _));
            with_stack(|| condition.for_each_child(|part| values_wanted(part, var, truth, wanted)));
        }
    }
}
