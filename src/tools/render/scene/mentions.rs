//! Which tiles a spec's code names. That tells a tile with a meaning from one that only marks a start.

use crate::language::board::IntervalSet;
use crate::language::check::program::Parameter;
use crate::language::check::{Expr, ExprKind, Op, Place, Program, StatementKind, Type};
use crate::language::eval::{Evaluator, Instance, Value};
use crate::platform::with_stack;

/// How the moves and the goal tell tiles apart.
pub(super) struct TileTests {
    sets: Vec<IntervalSet>,
    /// Whether they also take tiles as values, and so may tell any two apart.
    pub reads_values: bool,
}

impl TileTests {
    pub fn of_rules(instance: &Instance) -> Self {
        let program = &*instance.program;
        let mut roots: Vec<&Expr> = program.goal.iter().chain(&program.opponent).collect();
        roots.extend(program.moves.iter().flat_map(|own| &own.parameters).map(|parameter| &parameter.values));
        for statement in program.move_statements() {
            statement.walk(&mut |inner| roots.extend(inner.expressions()));
        }
        let parts = parts_through_constants(program, roots);
        let reads_values = parts.iter().any(|part| matches!(part.kind, ExprKind::Apply(Op::TileAt | Op::Tiles, _)));
        Self { sets: parts.into_iter().flat_map(|part| tiles_sought(instance, part)).collect(), reads_values }
    }

    /// Whether some test holds for `tile` and not for `other`.
    pub fn single_out(&self, tile: i64, other: i64) -> bool {
        self.sets.iter().any(|set| set.contains(tile) && !set.contains(other))
    }
}

/// The tiles that moves may write, or all if their code does not list them.
pub(super) fn tiles_written(instance: &Instance) -> IntervalSet {
    let program = &*instance.program;
    let own = program.moves.iter().flat_map(|own| own.statements().map(|statement| (statement, &own.parameters[..])));
    let mut written = IntervalSet::default();
    for (outer, parameters) in
        own.chain(program.after.iter().chain(&program.start).map(|statement| (statement, &[][..])))
    {
        outer.walk(&mut |statement| match &statement.kind {
            StatementKind::Assign(Place::Tile(_), tile) => {
                written = written.union(&values_of(instance, tile, parameters))
            }
            StatementKind::Host(call) if call.rule.writes_board => written = IntervalSet::everything(),
            _ => {}
        });
    }
    written
}

fn values_of(instance: &Instance, tile: &Expr, parameters: &[Parameter]) -> IntervalSet {
    let listed = match &tile.kind {
        ExprKind::If(_, yes, no) => {
            return with_stack(|| values_of(instance, yes, parameters).union(&values_of(instance, no, parameters)));
        }
        ExprKind::Local(slot) => parameters.iter().find(|own| own.slot == *slot).map_or(tile, |own| &own.values),
        _ => tile,
    };
    fixed_value(instance, listed).map_or_else(IntervalSet::everything, |tiles| IntervalSet::of(&tiles))
}

/// The tiles that `expr` or its constants look for on the board, as `cell("S")` does.
pub(super) fn tiles_named_in(instance: &Instance, expr: &Expr) -> IntervalSet {
    let parts = parts_through_constants(&instance.program, vec![expr]);
    let sets = parts.into_iter().flat_map(|part| tiles_sought(instance, part));
    sets.fold(IntervalSet::default(), |all, set| all.union(&set))
}

/// Those that `expr` itself looks for, as far as they are the same in every state.
pub(super) fn tiles_sought(instance: &Instance, expr: &Expr) -> Vec<IntervalSet> {
    let operands = expr.tiles_sought().iter().filter(|operand| !is_about_cells(&operand.ty));
    operands.filter_map(|operand| Some(IntervalSet::of(&fixed_value(instance, operand)?))).collect()
}

pub(super) fn is_about_cells(ty: &Type) -> bool {
    *ty == Type::Cell || ty.holds(&Type::Cell) || ty.holds(&Type::Direction)
}

/// The value of an expression that is the same in every state.
pub(super) fn fixed_value(instance: &Instance, expr: &Expr) -> Option<Value> {
    if !expr.is_fixed(&instance.program.effects) {
        return None;
    }
    Evaluator::new(instance).value(expr).ok()
}

fn parts_through_constants<'a>(program: &'a Program, mut waiting: Vec<&'a Expr>) -> Vec<&'a Expr> {
    let (mut parts, mut met) = (Vec::new(), vec![false; program.constants.len()]);
    while let Some(root) = waiting.pop() {
        root.walk(&mut |part| {
            parts.push(part);
            if let ExprKind::Constant(constant) = part.kind
                && !std::mem::replace(&mut met[constant], true)
            {
                waiting.push(&program.constants[constant].value);
            }
        });
    }
    parts
}
