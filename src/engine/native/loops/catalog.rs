//! Finds the loops of a spec.

use itertools::Itertools;

use crate::language::check::program::BoardSource;
use crate::language::check::{Access, Clause, Expr, ExprKind, Holder, Place, Program, Slot, Statement, StatementKind};

/// A loop of more expressions than this would take too long to compile. Those inside it still may be.
const LARGEST: usize = 3_000;
/// The same for its statements times its locals, since each statement has an exit that stores them all.
const MOST_STORED_BY_EXITS: usize = 8_000;

#[derive(Clone, Copy)]
pub(super) enum Loop<'p> {
    For {
        slot: Slot,
        values: &'p Expr,
        body: &'p [Statement],
    },
    While {
        condition: &'p Expr,
        body: &'p [Statement],
    },
    /// A `for` of a comprehension, with the clauses after it.
    Clause {
        slot: Slot,
        values: &'p Expr,
        rest: &'p [Clause],
        element: &'p Expr,
    },
}

impl<'p> Loop<'p> {
    /// The expression by which the evaluator names it.
    pub fn head(self) -> &'p Expr {
        match self {
            Self::For { values, .. } | Self::Clause { values, .. } => values,
            Self::While { condition, .. } => condition,
        }
    }

    pub fn body(self) -> &'p [Statement] {
        match self {
            Self::For { body, .. } | Self::While { body, .. } => body,
            Self::Clause { .. } => &[],
        }
    }

    /// Such a loop is compiled with its move, or not at all.
    pub fn changes_state(self) -> bool {
        let mut changes_state = false;
        for outer in self.body() {
            outer.walk(&mut |statement| changes_state |= is_change_of_state(statement));
        }
        changes_state
    }

    pub fn is_too_large(self) -> bool {
        let mut size = 0;
        self.head().walk(&mut |_| size += 1);
        for outer in self.body() {
            outer.walk_expressions(&mut |_| size += 1);
        }
        if let Self::Clause { rest, element, .. } = self {
            for expr in rest.iter().map(|(Clause::For(_, expr) | Clause::If(expr))| expr).chain([element]) {
                expr.walk(&mut |_| size += 1);
            }
        }
        size > LARGEST || self.stored_by_exits() > MOST_STORED_BY_EXITS
    }

    /// At most.
    fn stored_by_exits(self) -> usize {
        let (mut statements, mut locals) = (0, Access::of(self.body()).writes.locals);
        for outer in self.body() {
            outer.walk(&mut |statement| {
                statements += 1;
                if let StatementKind::Let(slot, _) = statement.kind {
                    locals.push(slot);
                }
            });
        }
        statements * locals.into_iter().unique().count()
    }
}

fn is_change_of_state(statement: &Statement) -> bool {
    use StatementKind as S;
    match &statement.kind {
        S::Assign(place, _) => !matches!(place, Place::Local(_)),
        S::Update(update) => !matches!(update.whole, Holder::Local(_)),
        S::Spend(..) | S::Refill(..) | S::Remove(_) | S::Host(_) | S::Draw(..) => true,
        S::Require(..) | S::Let(..) | S::If(..) | S::While(..) | S::For(..) | S::Block(_) => false,
        S::Break | S::Return(_) | S::Print(_) => false,
    }
}

pub(super) fn loops_of(program: &Program) -> Vec<Loop<'_>> {
    let mut loops = Vec::new();
    let mut expressions: Vec<&Expr> = program.constants.iter().map(|constant| &constant.value).collect();
    expressions.extend(program.walls.iter().chain(&program.extras).chain(&program.goal).chain(&program.opponent));
    expressions.extend(program.groups.iter().map(|group| &group.places));
    expressions.extend(program.vars.iter().flat_map(|var| var.values.iter().chain([&var.start])));
    expressions.extend(program.moves.iter().flat_map(|each| &each.parameters).map(|parameter| &parameter.values));
    if let Some(BoardSource::Computed(rows)) = program.board.as_ref().map(|board| &board.source) {
        expressions.push(rows);
    }
    for outer in program.script.iter().chain(&program.start).chain(program.move_statements()) {
        add_statement_loops(std::slice::from_ref(outer), &mut loops);
        outer.walk(&mut |statement| expressions.extend(statement.expressions()));
    }
    for outer in expressions {
        outer.walk(&mut |expr| add_own_loops(expr, &mut loops));
    }
    loops
}

fn add_statement_loops<'p>(statements: &'p [Statement], loops: &mut Vec<Loop<'p>>) {
    for outer in statements {
        outer.walk(&mut |statement| match &statement.kind {
            StatementKind::For(slot, values, body) => loops.push(Loop::For { slot: *slot, values, body }),
            StatementKind::While(condition, body) => loops.push(Loop::While { condition, body }),
            _ => {}
        });
    }
}

fn add_own_loops<'p>(expr: &'p Expr, loops: &mut Vec<Loop<'p>>) {
    match &expr.kind {
        ExprKind::Body(statements) => add_statement_loops(statements, loops),
        ExprKind::Query(query) => add_statement_loops(query.from.as_deref().unwrap_or_default(), loops),
        ExprKind::Gather(_, clauses, element) => {
            for (position, clause) in clauses.iter().enumerate() {
                if let Clause::For(slot, values) = clause {
                    loops.push(Loop::Clause { slot: *slot, values, rest: &clauses[position + 1..], element });
                }
            }
        }
        _ => {}
    }
}
