//! Finds the cells that moves and start blocks can write to, and those that they can add to a set, so that a state holds only those.
//!
//! A cell is pinned down by being a constant, or by a test such as `me on "k"` on the way to the assignment.

use std::collections::HashMap;

use crate::language::board::{Board, IntervalSet};
use crate::language::check::{Access, Expr, ExprKind, Op, Place, Slot, Statement, StatementKind, Type};
use crate::language::eval::{Evaluator, Instance, Value};
use crate::platform::with_stack;

/// Some cells, or `None` for any.
type Cells = Option<Vec<usize>>;

/// Each is ascending.
pub(super) struct Changeable {
    pub written: Cells,
    /// For each var that is a set of cells.
    pub added: Vec<Cells>,
}

/// Expressions with the same term have the same value.
#[derive(Clone, PartialEq)]
enum Term {
    /// A local, a var or the pieces' positions, as last assigned.
    Version(usize),
    Fixed(Value),
    Pieces(usize),
    Apply(Op, Vec<Term>),
}

/// What a cell is known to be.
#[derive(Clone)]
enum Known {
    /// A cell that showed one of these, as drawn or as written.
    Showing(IntervalSet),
    Among(Value),
}

struct Narrowing<'a> {
    instance: &'a Instance,
    versions: usize,
    locals: HashMap<Slot, Term>,
    vars: Vec<usize>,
    positions: usize,
    facts: Vec<(Term, Known)>,
    written: Option<Vec<Known>>,
    added: Vec<Option<Vec<Known>>>,
}

/// Longer expressions are not compared.
const TERM_DEPTH: usize = 6;

impl Changeable {
    pub fn new(instance: &Instance) -> Self {
        let program = &instance.program;
        let added: Vec<_> = program.vars.iter().map(|var| (var.ty == Type::Cell.set()).then(Vec::new)).collect();
        let could_help = program.effects.writes_board || added.iter().any(Option::is_some);
        let Some(board) = instance.board().ok().filter(|_| could_help) else {
            return Self { written: None, added: vec![None; added.len()] };
        };
        let mut narrowing = Narrowing {
            instance,
            versions: added.len(),
            locals: HashMap::new(),
            vars: (1..=added.len()).collect(),
            positions: 0,
            facts: Vec::new(),
            written: Some(Vec::new()),
            added,
        };
        for definition in &program.moves {
            narrowing.block(&definition.guards);
            for parameter in &definition.parameters {
                narrowing.bind_loop(parameter.slot, &parameter.values);
                narrowing.block(&parameter.guards);
            }
            narrowing.block(&definition.body);
            narrowing.facts.clear();
        }
        narrowing.block(&program.after);
        for block in program.start_blocks() {
            // Nothing is known of the locals around a `from:`.
            narrowing.locals.clear();
            narrowing.facts.clear();
            narrowing.block(block);
        }
        // A cell that shows a tile only by being written is among the written ones already.
        let written = narrowing.written.and_then(|known| cells(board, known, Some(&[])));
        let added = narrowing.added.into_iter().map(|known| cells(board, known?, written.as_deref())).collect();
        Self { written, added }
    }
}

/// Any of the `written` cells may show any tile.
fn cells(board: &Board, known: Vec<Known>, written: Option<&[usize]>) -> Cells {
    let mut cells = Vec::new();
    for known in known {
        match known {
            Known::Showing(tiles) => cells.extend(board.tiles.find(&tiles).iter().chain(written?)),
            Known::Among(values) => {
                cells.extend(values.items().filter_map(|cell| board.frame.index(cell.point().ok()?)))
            }
        }
    }
    cells.sort_unstable();
    cells.dedup();
    Some(cells)
}

impl Narrowing<'_> {
    fn fresh(&mut self) -> usize {
        self.versions += 1;
        self.versions
    }

    /// The value of an expression that is the same in every move.
    fn fixed(&self, expr: &Expr) -> Option<Value> {
        let reads = expr.reads();
        if reads.state(&self.instance.program.effects) {
            return None;
        }
        let mut evaluator = Evaluator::new(self.instance);
        for slot in reads.locals {
            let Some(Term::Fixed(value)) = self.locals.get(&slot) else { return None };
            evaluator.bind(slot, value.clone());
        }
        evaluator.value(expr).ok()
    }

    fn term(&mut self, expr: &Expr, depth: usize) -> Term {
        match &expr.kind {
            ExprKind::Local(slot) if let Some(term) = self.locals.get(slot) => term.clone(),
            ExprKind::Var(var) => Term::Version(self.vars[*var]),
            ExprKind::Pieces(group) => Term::Pieces(*group),
            ExprKind::Constant(_) | ExprKind::Input(_) | ExprKind::Int(_) | ExprKind::Text(_)
                if let Some(value) = self.fixed(expr) =>
            {
                Term::Fixed(value)
            }
            ExprKind::Apply(
                op @ (Op::CellOf
                | Op::Add
                | Op::Subtract
                | Op::Multiply
                | Op::Negate
                | Op::Turn
                | Op::Cell
                | Op::Index
                | Op::Part),
                arguments,
            ) if depth > 0 => {
                let position = (*op == Op::CellOf).then_some(Term::Version(self.positions));
                Term::Apply(
                    *op,
                    arguments.iter().map(|argument| self.term(argument, depth - 1)).chain(position).collect(),
                )
            }
            _ => Term::Version(self.fresh()),
        }
    }

    fn cell_term(&mut self, cell: &Expr) -> Term {
        let term = self.term(cell, TERM_DEPTH);
        if let Type::Piece(_) = cell.ty {
            Term::Apply(Op::CellOf, vec![term, Term::Version(self.positions)])
        } else {
            term
        }
    }

    fn assume(&mut self, condition: &Expr) {
        let (op, subject, other) = match &condition.kind {
            ExprKind::And(a, b) => {
                with_stack(|| self.assume(a));
                return with_stack(|| self.assume(b));
            }
            ExprKind::Otherwise(first, second) if matches!(second.kind, ExprKind::Bool(false)) => {
                return self.assume(first);
            }
            ExprKind::Apply(op @ (Op::On | Op::In | Op::Equal), arguments) => (*op, &arguments[0], &arguments[1]),
            _ => return,
        };
        let (cell, known) = match (&subject.kind, op) {
            (_, Op::On) => (subject, self.fixed(other).map(|tiles| Known::Showing(IntervalSet::of(&tiles)))),
            (ExprKind::Apply(Op::TileAt, cell), _) => {
                (&cell[0], self.fixed(other).map(|tiles| Known::Showing(IntervalSet::of(&tiles))))
            }
            _ if subject.ty == Type::Cell => (subject, self.known(other)),
            _ => return,
        };
        let term = self.cell_term(cell);
        self.learn(term, known);
    }

    fn learn(&mut self, term: Term, known: Option<Known>) {
        if let Some(known) = known {
            self.facts.push((term, known));
        }
    }

    /// What a cell is, or what all the cells of a collection are.
    fn known(&mut self, cells: &Expr) -> Option<Known> {
        match &cells.kind {
            ExprKind::Apply(Op::CellsShowing | Op::CellShowing, tiles) => {
                Some(Known::Showing(IntervalSet::of(&self.fixed(&tiles[0])?)))
            }
            _ if let Some(value) = self.fixed(cells) => {
                Some(Known::Among(if cells.ty == Type::Cell { Value::list(vec![value]) } else { value }))
            }
            _ => {
                let term = self.cell_term(cells);
                self.facts.iter().rev().find(|fact| fact.0 == term).map(|fact| fact.1.clone())
            }
        }
    }

    fn bind_loop(&mut self, slot: Slot, values: &Expr) {
        let known = if values.ty.holds(&Type::Cell) { self.known(values) } else { None };
        let term = Term::Version(self.fresh());
        self.bind(slot, term, known);
    }

    fn bind(&mut self, slot: Slot, term: Term, known: Option<Known>) {
        self.learn(term.clone(), known);
        self.locals.insert(slot, term);
    }

    fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            with_stack(|| self.statement(statement));
        }
    }

    /// Forgets afterwards what `branch` proves, since it may not be taken.
    fn tentatively(&mut self, branch: impl FnOnce(&mut Self)) {
        let facts = self.facts.len();
        branch(self);
        self.facts.truncate(facts);
    }

    fn statement(&mut self, statement: &Statement) {
        use StatementKind as S;
        match &statement.kind {
            S::Require(condition, _) => self.assume(condition),
            S::Block(body) => self.block(body),
            S::Let(slot, value) => {
                let known = if value.ty == Type::Cell { self.known(value) } else { None };
                let term = self.term(value, TERM_DEPTH);
                self.bind(*slot, term, known);
            }
            S::If(branches, otherwise) => {
                for (condition, body) in branches {
                    self.tentatively(|this| {
                        this.assume(condition);
                        this.block(body);
                    });
                }
                self.tentatively(|this| this.block(otherwise));
            }
            S::While(condition, body) => self.tentatively(|this| {
                this.forget(statement);
                this.assume(condition);
                this.block(body);
            }),
            S::For(slot, values, body) => self.tentatively(|this| {
                this.forget(statement);
                this.bind_loop(*slot, values);
                this.block(body);
            }),
            S::Assign(place, value) => {
                self.assignment(place, value);
                self.forget(statement);
            }
            S::Host(_) => {
                let writes = Access::of([statement]).writes;
                if writes.tiles {
                    self.written = None;
                }
                for var in &writes.vars {
                    self.added[*var] = None;
                }
                self.forget(statement);
            }
            // Only a var that is itself a set is narrowed, and a set has no element to write.
            S::Update(_) => self.forget(statement),
            S::Return(_) | S::Remove(_) | S::Spend(..) | S::Refill(..) | S::Break | S::Print(_) | S::Draw(..) => {
                self.forget(statement)
            }
        }
    }

    fn assignment(&mut self, place: &Place, value: &Expr) {
        match place {
            Place::Tile(cell) => {
                let new = self.known(cell);
                self.written = self.written.take().zip(new).map(|(all, new)| [all, vec![new]].concat());
            }
            Place::Var(var) => {
                let all = self.added[*var].take();
                self.added[*var] = all.and_then(|all| Some([all, self.additions(*var, value)?].concat()));
            }
            Place::Local(_) | Place::Piece(_) | Place::Cost | Place::Label => {}
        }
    }

    /// The cells that assigning `value` can add to `var`.
    fn additions(&mut self, var: usize, value: &Expr) -> Option<Vec<Known>> {
        match &value.kind {
            ExprKind::Var(own) if *own == var => Some(Vec::new()),
            ExprKind::Apply(Op::Subtract, parts) if value.ty != Type::Cell => {
                with_stack(|| self.additions(var, &parts[0]))
            }
            ExprKind::Apply(Op::Add | Op::Set, parts) if value.ty != Type::Cell => Some(
                parts
                    .iter()
                    .map(|part| with_stack(|| self.additions(var, part)))
                    .collect::<Option<Vec<Vec<Known>>>>()?
                    .concat(),
            ),
            _ => self.known(value).map(|known| vec![known]),
        }
    }

    /// Gives what `statement` writes a new version, of which nothing is known.
    fn forget(&mut self, statement: &Statement) {
        let writes = Access::of([statement]).writes;
        for slot in &writes.locals {
            let version = self.fresh();
            self.locals.insert(*slot, Term::Version(version));
        }
        for var in &writes.vars {
            self.vars[*var] = self.fresh();
        }
        if !writes.moved.is_empty() || !writes.removed.is_empty() {
            self.positions = self.fresh();
        }
    }
}
