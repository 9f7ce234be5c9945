//! Finds the cells that moves can write to, and those that they can add to a set, so that a state holds only those.
//!
//! A cell is pinned down by being a constant, or by a test such as `me on "k"` on the way to the assignment.

use std::collections::HashMap;

use crate::language::check::{Expr, ExprKind, Op, Place, Slot, Statement, StatementKind, Type};
use crate::language::eval::{Evaluator, Instance, TileSet, Value};
use crate::platform::with_stack;

/// Some cells, or `None` for any.
type Cells = Option<Vec<usize>>;

/// Each is ascending.
pub(super) struct Reach {
    pub written: Cells,
    /// For each var that is a set of cells.
    pub added: Vec<Cells>,
}

/// Expressions with the same key have the same value.
#[derive(Clone, PartialEq)]
enum Key {
    /// A local, a var or the pieces' positions, as last assigned.
    Version(usize),
    Fixed(Value),
    Pieces(usize),
    Apply(Op, Vec<Key>),
}

/// What a cell is known to be.
#[derive(Clone)]
enum Known {
    /// A cell that showed one of these, as drawn or as written.
    Showing(TileSet),
    Among(Value),
}

struct Analysis<'a> {
    instance: &'a Instance,
    versions: usize,
    locals: HashMap<Slot, Key>,
    vars: Vec<usize>,
    positions: usize,
    facts: Vec<(Key, Known)>,
    written: Option<Vec<Known>>,
    added: Vec<Option<Vec<Known>>>,
}

/// Longer expressions are not compared.
const KEY_DEPTH: usize = 6;

impl Reach {
    pub fn new(instance: &Instance) -> Self {
        let program = &instance.program;
        let added: Vec<_> = program.vars.iter().map(|var| (var.ty == Type::Cell.set()).then(Vec::new)).collect();
        let (Ok(board), true) = (instance.board(), program.effects.writes_board || added.iter().any(Option::is_some))
        else {
            return Self { written: None, added: vec![None; added.len()] };
        };
        let vars = (1..=added.len()).collect();
        let mut analysis = Analysis {
            instance,
            versions: added.len(),
            locals: HashMap::new(),
            vars,
            positions: 0,
            facts: Vec::new(),
            written: Some(Vec::new()),
            added,
        };
        for definition in &program.moves {
            analysis.block(&definition.guards, true);
            for parameter in &definition.parameters {
                analysis.bind_loop(parameter.slot, &parameter.values);
                analysis.block(&parameter.guards, true);
            }
            analysis.block(&definition.body, true);
            analysis.facts.clear();
        }
        analysis.block(&program.after, false);
        let cells = |known: Vec<Known>, written: &Cells| -> Cells {
            let mut cells = Vec::new();
            for known in known {
                match known {
                    Known::Showing(tiles) => cells.extend(board.tiles.find(&tiles).iter().chain(written.as_ref()?)),
                    Known::Among(values) => {
                        cells.extend(values.items().filter_map(|cell| board.frame.index(cell.point().ok()?)))
                    }
                }
            }
            cells.sort_unstable();
            cells.dedup();
            Some(cells)
        };
        // A cell that shows a tile only by being written is among the written ones already.
        let written = analysis.written.and_then(|known| cells(known, &Some(Vec::new())));
        Self { added: analysis.added.into_iter().map(|known| cells(known?, &written)).collect(), written }
    }
}

impl Analysis<'_> {
    fn fresh(&mut self) -> usize {
        self.versions += 1;
        self.versions
    }

    /// The value of an expression that is the same in every move.
    fn fixed(&self, expr: &Expr) -> Option<Value> {
        let varies = expr.contains(|inner| match inner.kind {
            ExprKind::Var(_) | ExprKind::Budget(_) | ExprKind::Spent(_) | ExprKind::Pieces(_) | ExprKind::Cost => true,
            ExprKind::Apply(op, _) => {
                op.reads_every_piece() || (op.reads_tiles() && self.instance.program.effects.writes_board)
            }
            _ => false,
        });
        let mut evaluator = Some(Evaluator::new(self.instance)).filter(|_| !varies)?;
        for slot in expr.free_locals() {
            let Some(Key::Fixed(value)) = self.locals.get(&slot) else { return None };
            evaluator.bind(slot, value.clone());
        }
        evaluator.value(expr).ok()
    }

    fn key(&mut self, expr: &Expr, depth: usize) -> Key {
        match &expr.kind {
            ExprKind::Local(slot) if let Some(key) = self.locals.get(slot) => key.clone(),
            ExprKind::Var(var) => Key::Version(self.vars[*var]),
            ExprKind::Pieces(group) => Key::Pieces(*group),
            ExprKind::Constant(_) | ExprKind::Input(_) | ExprKind::Int(_) | ExprKind::Text(_)
                if let Some(value) = self.fixed(expr) =>
            {
                Key::Fixed(value)
            }
            ExprKind::Apply(
                op
                @ (Op::CellOf | Op::Add | Op::Subtract | Op::Multiply | Op::Negate | Op::Turn | Op::Cell | Op::Index),
                arguments,
            ) if depth > 0 => {
                let position = (*op == Op::CellOf).then_some(Key::Version(self.positions));
                Key::Apply(
                    *op,
                    arguments.iter().map(|argument| self.key(argument, depth - 1)).chain(position).collect(),
                )
            }
            _ => Key::Version(self.fresh()),
        }
    }

    fn cell_key(&mut self, cell: &Expr) -> Key {
        let key = self.key(cell, KEY_DEPTH);
        if let Type::Piece(_) = cell.ty { Key::Apply(Op::CellOf, vec![key, Key::Version(self.positions)]) } else { key }
    }

    fn assume(&mut self, condition: &Expr) {
        let (op, subject, other) = match &condition.kind {
            ExprKind::And(a, b) => return with_stack(|| [a, b].into_iter().for_each(|part| self.assume(part))),
            ExprKind::Otherwise(first, second) if matches!(second.kind, ExprKind::Bool(false)) => {
                return self.assume(first);
            }
            ExprKind::Apply(op @ (Op::On | Op::In | Op::Equal), arguments) => (*op, &arguments[0], &arguments[1]),
            _ => return,
        };
        let (cell, known) = match (&subject.kind, op) {
            (_, Op::On) => (subject, self.fixed(other).map(|tiles| Known::Showing(TileSet::of(&tiles)))),
            (ExprKind::Apply(Op::TileAt, cell), _) => {
                (&cell[0], self.fixed(other).map(|tiles| Known::Showing(TileSet::of(&tiles))))
            }
            _ if subject.ty == Type::Cell => (subject, self.known(other)),
            _ => return,
        };
        let key = self.cell_key(cell);
        self.facts.extend(known.map(|known| (key, known)));
    }

    /// What a cell is, or what all the cells of a collection are.
    fn known(&mut self, cells: &Expr) -> Option<Known> {
        match &cells.kind {
            ExprKind::Apply(Op::CellsShowing | Op::CellShowing, tiles) => {
                Some(Known::Showing(TileSet::of(&self.fixed(&tiles[0])?)))
            }
            _ if let Some(value) = self.fixed(cells) => {
                Some(Known::Among(if cells.ty == Type::Cell { Value::list(vec![value]) } else { value }))
            }
            _ => {
                let key = self.cell_key(cells);
                self.facts.iter().rev().find(|fact| fact.0 == key).map(|fact| fact.1.clone())
            }
        }
    }

    fn bind_loop(&mut self, slot: Slot, values: &Expr) {
        let (known, key) =
            (values.ty.holds(&Type::Cell).then(|| self.known(values)).flatten(), Key::Version(self.fresh()));
        self.facts.extend(known.map(|known| (key.clone(), known)));
        self.locals.insert(slot, key);
    }

    /// Unless `keeps_facts`, what the block proves is forgotten after it.
    fn block(&mut self, statements: &[Statement], keeps_facts: bool) {
        let facts = self.facts.len();
        statements.iter().for_each(|statement| with_stack(|| self.statement(statement)));
        self.facts.truncate(if keeps_facts { self.facts.len() } else { facts });
    }

    fn statement(&mut self, statement: &Statement) {
        let facts = self.facts.len();
        match &statement.kind {
            StatementKind::Require(condition) => return self.assume(condition),
            StatementKind::Block(body) => return self.block(body, true),
            StatementKind::Let(slot, value) => {
                let (known, key) =
                    ((value.ty == Type::Cell).then(|| self.known(value)).flatten(), self.key(value, KEY_DEPTH));
                self.facts.extend(known.map(|known| (key.clone(), known)));
                return drop(self.locals.insert(*slot, key));
            }
            StatementKind::Assign(Place::Tile(cell), _) => {
                self.written = self.known(cell).zip(self.written.take()).map(|(new, all)| [all, vec![new]].concat())
            }
            StatementKind::Assign(Place::Var(var), value) => {
                self.added[*var] =
                    self.added[*var].take().and_then(|all| Some([all, self.additions(*var, value)?].concat()))
            }
            StatementKind::If(branches, otherwise) => {
                for (condition, body) in branches {
                    self.assume(condition);
                    self.block(body, true);
                    self.facts.truncate(facts);
                }
                self.block(otherwise, false);
            }
            StatementKind::While(values, body) | StatementKind::For(_, values, body) => {
                statement.walk(&mut |inner| self.forget_assigned(inner));
                if let StatementKind::For(slot, ..) = statement.kind {
                    self.bind_loop(slot, values)
                } else {
                    self.assume(values)
                }
                self.block(body, true);
            }
            StatementKind::Host(call) => {
                self.written = self.written.take().filter(|_| !call.rule.writes_board);
                call.references().for_each(|passed| {
                    if let ExprKind::Var(var) = passed.kind {
                        self.added[var] = None
                    }
                });
            }
            _ => {}
        }
        self.facts.truncate(facts);
        self.forget_assigned(statement);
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

    fn forget_assigned(&mut self, statement: &Statement) {
        let version = self.fresh();
        match &statement.kind {
            StatementKind::Assign(Place::Local(slot), _) => drop(self.locals.insert(*slot, Key::Version(version))),
            StatementKind::Assign(Place::Var(var), _) => self.vars[*var] = version,
            StatementKind::Assign(Place::Piece(_), _) | StatementKind::Remove(_) => self.positions = version,
            StatementKind::Host(_) => {
                self.positions = version;
                (0..self.vars.len()).for_each(|var| self.vars[var] = self.fresh());
            }
            _ => {}
        }
    }
}
