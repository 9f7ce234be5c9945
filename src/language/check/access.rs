//! What code reads and writes. Whatever asks "does this read the state?" or "can a move change that?" asks here.
//!
//! The answers are safe rather than exact: a branch counts even if it is never taken.

use super::host::HostCall;
use super::op::Properties;
use super::program::{Effects, Move};
use super::{Clause, Expr, ExprKind, Holder, Op, Place, Program, Slot, Statement, StatementKind, Type};

/// Indices into one of the program's lists, in the order first met.
pub(crate) type Indices = indexmap::IndexSet<usize, foldhash::fast::FixedState>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reads {
    pub vars: Indices,
    pub budgets: Indices,
    /// The groups that it names, or holds a piece of.
    pub groups: Indices,
    /// Where the pieces of all groups are, as `free` does.
    pub every_piece: bool,
    /// The tiles of the moment.
    pub tiles: bool,
    /// The cost of the move so far.
    pub cost: bool,

    pub walls: bool,
    /// The fences, or the tiles as drawn.
    pub drawing: bool,
    /// It asks for the board's size, as `rows` and `inside` do.
    pub size: bool,
    /// It shifts a cell, which reads the board's size if the board wraps.
    pub shifts_cell: bool,
    /// The number of the case.
    pub case: bool,
    pub inputs: Indices,
    pub constants: Indices,

    /// Those that it does not bind itself, ascending.
    pub locals: Vec<Slot>,
    /// It asks a query. What the query's arguments read counts too.
    pub queries: bool,
    /// It asks a query that ends at the goal.
    pub goal: bool,
    /// It asks a query in which the spec's opponent would play.
    pub opponent: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Writes {
    pub vars: Indices,
    /// Budgets.
    pub spent: Indices,
    pub refilled: Indices,
    /// Groups.
    pub moved: Indices,
    pub removed: Indices,
    pub tiles: bool,
    pub cost: bool,
    pub label: bool,
    /// Those that it assigns and does not bind itself, ascending.
    pub locals: Vec<Slot>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Access {
    pub reads: Reads,
    pub writes: Writes,
}

impl Expr {
    /// What this and its parts read. A constant is noted, but not looked into.
    pub fn reads(&self) -> Reads {
        let mut collector = AccessCollector::default();
        collector.expression(self);
        collector.finish().reads
    }

    /// What this reads, itself or through constants.
    pub fn reads_through_constants(&self, program: &Program) -> Reads {
        let mut collector = AccessCollector::default();
        let mut waiting = vec![self];
        while let Some(expr) = waiting.pop() {
            let known = collector.reads.constants.len();
            collector.expression(expr);
            waiting.extend(collector.reads.constants[known..].iter().map(|new| &program.constants[*new].value));
        }
        // A constant has a frame of its own.
        Reads { locals: self.free_locals(), ..collector.reads }
    }

    /// What this reads once its parts are worked out.
    pub fn own_reads(&self) -> Reads {
        let mut collector = AccessCollector::default();
        collector.node(self);
        collector.reads
    }

    /// Whether its value is the same in every state, and wherever it stands.
    pub fn is_fixed(&self, effects: &Effects) -> bool {
        let reads = self.reads();
        !reads.state(effects) && reads.locals.is_empty()
    }

    /// The locals that this reads and does not bind itself, ascending.
    pub fn free_locals(&self) -> Vec<Slot> {
        self.reads().locals
    }
}

impl Reads {
    /// Whether the value may differ between the states that moves with these `effects` reach, or during such a move,
    /// although its locals are the same.
    pub fn state(&self, effects: &Effects) -> bool {
        let named = !self.vars.is_empty() || !self.budgets.is_empty() || !self.groups.is_empty();
        named || self.every_piece || self.cost || (self.tiles && effects.writes_board)
    }

    /// Whether it asks anything of the board.
    pub fn board(&self) -> bool {
        self.size || self.drawing || self.tiles
    }
}

impl Access {
    /// That of some statements, and of all inside them.
    pub fn of<'a>(statements: impl IntoIterator<Item = &'a Statement>) -> Self {
        let mut collector = AccessCollector::default();
        collector.statements(statements);
        collector.finish()
    }

    /// That of some moves with their parameters, and of the statements that run `after` each.
    pub fn of_moves(moves: &[Move], after: &[Statement]) -> Self {
        let mut collector = AccessCollector::default();
        for definition in moves {
            for parameter in &definition.parameters {
                collector.bind(parameter.slot);
                collector.expression(&parameter.values);
            }
            collector.statements(definition.statements());
        }
        collector.statements(after);
        collector.finish()
    }
}

impl Effects {
    pub(super) fn of(program: &Program) -> Self {
        let writes = Access::of_moves(&program.moves, &program.after).writes;
        let at_start = Access::of(program.start_blocks().flatten()).writes;
        let flags =
            |a: &Indices, b: &Indices, count: usize| (0..count).map(|i| a.contains(&i) || b.contains(&i)).collect();
        Self {
            writes_board: writes.tiles || at_start.tiles,
            sets_cost: writes.cost,
            refills: !writes.refilled.is_empty(),
            moved: flags(&writes.moved, &at_start.moved, program.groups.len()),
            removed: flags(&writes.removed, &at_start.removed, program.groups.len()),
            spent: flags(&writes.spent, &at_start.spent, program.budgets.len()),
        }
    }
}

#[derive(Default)]
struct AccessCollector {
    reads: Reads,
    writes: Writes,
    /// Slots are handed out like a stack, so those that the code binds lie above all those around it.
    first_bound: Option<Slot>,
}

impl AccessCollector {
    fn finish(mut self) -> Access {
        for locals in [&mut self.reads.locals, &mut self.writes.locals] {
            locals.retain(|slot| self.first_bound.is_none_or(|first| *slot < first));
            locals.sort_unstable();
            locals.dedup();
        }
        Access { reads: self.reads, writes: self.writes }
    }

    fn bind(&mut self, slot: Slot) {
        self.first_bound = Some(self.first_bound.map_or(slot, |first| first.min(slot)));
    }

    fn expression(&mut self, expr: &Expr) {
        expr.walk(&mut |part| self.node(part));
    }

    fn node(&mut self, expr: &Expr) {
        use ExprKind as E;
        match &expr.kind {
            E::Int(_) | E::Bool(_) | E::Text(_) | E::Invalid => {}
            E::And(..) | E::Or(..) | E::If(..) | E::Otherwise(..) => {}
            E::Local(slot) => {
                self.reads.locals.push(*slot);
                self.reads.groups.extend(group_of(expr));
            }
            E::Constant(constant) => self.reads.constants.extend([*constant]),
            E::Input(input) => self.reads.inputs.extend([*input]),
            E::Var(var) => self.reads.vars.extend([*var]),
            E::Budget(budget) | E::Spent(budget) => self.reads.budgets.extend([*budget]),
            E::Pieces(group) => self.reads.groups.extend([*group]),
            E::Cost => self.reads.cost = true,
            E::Apply(op, operands) => self.operation(*op, operands, &expr.ty),
            E::Let(bindings, _) => {
                for (slot, _) in bindings {
                    self.bind(*slot);
                }
            }
            E::Gather(_, clauses, _) => {
                for clause in clauses {
                    if let Clause::For(slot, _) = clause {
                        self.bind(*slot);
                    }
                }
            }
            E::Query(query) => {
                self.reads.queries = true;
                self.reads.goal |= query.uses_goal();
                self.reads.opponent |= query.uses_opponent();
                self.bind_all(query.from.as_deref().unwrap_or_default());
            }
            E::Body(statements) => self.bind_all(statements),
        }
    }

    /// For the statements inside an expression, which change nothing that the code around it can see.
    fn bind_all(&mut self, statements: &[Statement]) {
        for outer in statements {
            outer.walk(&mut |statement| {
                if let StatementKind::Let(slot, _) | StatementKind::For(slot, ..) = statement.kind {
                    self.bind(slot);
                }
            });
        }
    }

    fn operation(&mut self, op: Op, operands: &[Expr], result: &Type) {
        // The pieces that it is given are noted with its operands.
        let Properties { case, size, drawing, tiles, walls, every_piece, given_pieces: _, trivial: _ } =
            op.properties();
        let has_through = matches!(op, Op::Distances | Op::Flood) && operands.len() > 2;
        let reads = &mut self.reads;
        reads.case |= case;
        reads.size |= size;
        reads.drawing |= drawing;
        reads.tiles |= tiles;
        reads.walls |= walls && !has_through;
        reads.every_piece |= every_piece;
        reads.shifts_cell |= matches!(op, Op::Add | Op::Subtract) && *result == Type::Cell;
    }

    fn statements<'a>(&mut self, statements: impl IntoIterator<Item = &'a Statement>) {
        for outer in statements {
            outer.walk(&mut |statement| self.statement(statement));
        }
    }

    /// Leaves out the statements inside it.
    fn statement(&mut self, statement: &Statement) {
        use StatementKind as S;
        for expr in statement.expressions() {
            self.expression(expr);
        }
        match &statement.kind {
            S::Require(..) | S::If(..) | S::While(..) | S::Break | S::Return(_) | S::Block(_) => {}
            S::Print(_) | S::Draw(..) => {}
            S::Let(slot, _) | S::For(slot, ..) => self.bind(*slot),
            S::Assign(place, _) => self.assignment(place),
            S::Update(update) => match update.whole {
                Holder::Local(slot) => {
                    self.reads.locals.push(slot);
                    self.writes.locals.push(slot);
                }
                Holder::Var(var) => {
                    self.reads.vars.insert(var);
                    self.writes.vars.insert(var);
                }
            },
            S::Spend(budget, _) => {
                self.reads.budgets.insert(*budget);
                self.writes.spent.insert(*budget);
            }
            S::Refill(budget, _) => {
                self.reads.budgets.insert(*budget);
                self.writes.refilled.insert(*budget);
            }
            S::Remove(piece) => self.writes.removed.extend(group_of(piece)),
            S::Host(call) => self.host_call(call),
        }
    }

    fn assignment(&mut self, place: &Place) {
        let writes = &mut self.writes;
        match place {
            Place::Local(slot) => writes.locals.push(*slot),
            Place::Var(var) => writes.vars.extend([*var]),
            Place::Piece(piece) => writes.moved.extend(group_of(piece)),
            Place::Tile(_) => writes.tiles = true,
            Place::Cost => writes.cost = true,
            Place::Label => writes.label = true,
        }
    }

    /// A rule in Rust may ask anything of the board, and change whatever it is handed or has declared.
    fn host_call(&mut self, call: &HostCall) {
        let Self { reads, writes, .. } = self;
        reads.size = true;
        reads.drawing = true;
        reads.tiles = true;
        reads.walls = true;
        reads.every_piece = true;
        reads.cost = true;
        writes.tiles |= call.rule.writes_board;
        writes.cost |= call.rule.sets_cost;
        writes.label = true;
        for argument in call.references() {
            if let Some(group) = group_of(argument) {
                writes.moved.insert(group);
                if call.rule.removes {
                    writes.removed.insert(group);
                }
            } else if let ExprKind::Budget(budget) = argument.kind {
                writes.spent.insert(budget);
                writes.refilled.insert(budget);
            } else if let ExprKind::Var(var) = argument.kind {
                writes.vars.insert(var);
            }
        }
    }
}

fn group_of(pieces: &Expr) -> Option<usize> {
    if let Type::Piece(group) | Type::Group(group) = pieces.ty { Some(group) } else { None }
}

#[cfg(test)]
mod tests {
    use super::{Access, Indices, Op, Program, Reads, StatementKind, Writes};
    use crate::diagnostic::Source;
    use crate::language::check::{LoadOptions, check};

    const DECLARATIONS: &str = r##"
        input {
            n: int, m: int
            board of ".#S"
        }
        wall "#"
        piece me at "S"
        pieces boxes at "."
        budget fuel = 3
        var lit = false
        let twice = sum(m for _ in 1..2)
    "##;

    fn program(rest: &str) -> Program {
        let source = Source::new("test.maze", format!("{DECLARATIONS}\n{rest}"));
        check(source, None, &LoadOptions::default()).unwrap().program
    }

    fn reads(condition: &str) -> Reads {
        program(&format!("goal {condition}")).goal.unwrap().reads()
    }

    fn set(indices: &[usize]) -> Indices {
        indices.iter().copied().collect()
    }

    #[test]
    fn an_expression_reads_what_it_names() {
        let none = Reads::default;
        assert_eq!(reads("1 + 2 == 3"), none());
        assert_eq!(
            reads("lit and spent(fuel) > m"),
            Reads { vars: set(&[0]), budgets: set(&[0]), inputs: set(&[1]), ..none() }
        );
        assert_eq!(reads("all(b.row < rows for b in boxes)"), Reads { groups: set(&[1]), size: true, ..none() });
        assert_eq!(reads("free((1, 1))"), Reads { every_piece: true, tiles: true, walls: true, ..none() });
        assert_eq!(reads("(1, 1) in distances(\"S\")"), Reads { drawing: true, walls: true, ..none() });
        assert_eq!(reads("(1, 1) in distances(\"S\", through: \".\")"), Reads { drawing: true, ..none() });
    }

    #[test]
    fn constants_are_looked_into_only_on_request() {
        let program = program("goal twice > n");
        let goal = program.goal.as_ref().unwrap();
        assert_eq!(goal.reads().inputs, set(&[0]));
        assert_eq!(goal.reads_through_constants(&program).inputs, set(&[0, 1]));
    }

    #[test]
    fn tiles_are_state_only_if_a_move_writes_them() {
        for (moves, is_state) in [("", false), ("move dig { board[me] = \".\" }", true)] {
            let program = program(&format!("{moves}\ngoal (1, 1) on \".\""));
            assert_eq!(program.goal.as_ref().unwrap().reads().state(&program.effects), is_state);
            assert_eq!(Op::On.may_fold(&program.effects), !is_state);
            assert!(Op::Distances.may_fold(&program.effects));
            assert!(!Op::Free.may_fold(&program.effects));
        }
    }

    #[test]
    fn a_move_writes_through_its_rules() {
        let program =
            program("move go(d in orthogonal) { step(me, d); spend(fuel); lit = true; remove(boxes[me]); cost = 2 }");
        let access = Access::of_moves(&program.moves, &[]);
        let written = Writes {
            vars: set(&[0]),
            spent: set(&[0]),
            moved: set(&[0]),
            removed: set(&[1]),
            cost: true,
            ..Writes::default()
        };
        assert_eq!(access.writes, written);
        assert!(access.reads.locals.is_empty());
        assert_eq!(program.effects.moved, [true, false]);
        assert_eq!(program.effects.removed, [false, true]);
    }

    #[test]
    fn only_the_locals_around_a_statement_count() {
        let program = program(
            "move go(k in 1..2) { let total = 0; for i in 1..k { let j = i; j += 1; total += j }; cost = total }",
        );
        let counting = &program.moves[0].body[1];
        assert!(matches!(counting.kind, StatementKind::For(..)));
        let access = Access::of([counting]);
        assert_eq!(access.reads.locals, [0, 1]);
        assert_eq!(access.writes.locals, [1]);
    }
}
