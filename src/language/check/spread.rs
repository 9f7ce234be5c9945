//! `distances` and `flood`, which take steps from some places.

use super::builtins::{Builtin, Gives};
use super::expectation::{is_tiles, mismatch, not_tiles};
use super::{Checker, Expr, ExprKind, Op, Program, Type, apply, unknown};
use crate::diagnostic::{Code, FileId, Problem, Span, closest};
use crate::language::board::{Point, Side};
use crate::language::syntax::ast::{self, CallArgument};

impl Checker {
    pub(super) fn spread(
        &mut self,
        row: &Builtin,
        op: Op,
        gives: Gives,
        arguments: &[CallArgument],
        span: Span,
    ) -> Expr {
        let (places, through, by) = match sorted_arguments(row.name(), arguments, span) {
            Ok(sorted) => sorted,
            Err(problem) => {
                self.skip(arguments);
                self.report(problem.help(format!("it is called as `{}`", row.signature)));
                return unknown(span);
            }
        };
        let tile = self.tile.clone().unwrap_or(Type::Unknown);
        let places = self.value(places);
        let mut operands = vec![self.expect_places(places, &tile, &format!("`{}`", row.name()))];
        operands.push(by.map_or_else(|| orthogonal(span), |by| self.steps(by)));
        operands.extend(through.map(|through| self.passable(through, &tile)));
        self.builtin_result(row, op, operands, (gives, Type::Unknown), span)
    }

    fn steps(&mut self, source: &ast::Expr) -> Expr {
        let steps = self.value(source);
        if steps.ty.holds(&Type::Direction) {
            return steps;
        }
        let problem = mismatch(&steps, "`by:`", "a list or set of directions");
        self.invalid(problem.help("write `by: king`, or `by: [down, right]`"))
    }

    fn passable(&mut self, source: &ast::Expr, tile: &Type) -> Expr {
        let through = self.value(source);
        if is_tiles(&through.ty, tile) || through.ty.holds(&Type::Cell) {
            return through;
        }
        let problem = not_tiles(&through, tile, "`through:`", "tiles, or a list or set of cells");
        self.invalid(match through.ty {
            Type::Bool | Type::Cell => problem.help("list the cells, as in `[c for c in cells() if …]`"),
            _ => problem,
        })
    }
}

/// PLACES, `through:` and `by:`.
type Arguments<'a> = (&'a ast::Expr, Option<&'a ast::Expr>, Option<&'a ast::Expr>);

fn sorted_arguments<'a>(name: &str, arguments: &'a [CallArgument], span: Span) -> Result<Arguments<'a>, Problem> {
    let [CallArgument { name: None, value: places }, options @ ..] = arguments else {
        return Err(Problem::at(Code::Arguments, span, format!("`{name}` first needs the places to start from")));
    };
    let (mut through, mut by) = (None, None);
    for CallArgument { name: label, value } in options {
        let Some(label) = label else {
            let message = "this argument needs a name: `through:` or `by:`";
            return Err(Problem::at(Code::Arguments, value.span, message));
        };
        let option = match label.text.as_str() {
            "through" => &mut through,
            "by" => &mut by,
            other => {
                let problem = Problem::at(Code::Arguments, label.span, format!("`{name}` has no argument `{other}:`"));
                return Err(match closest(other, ["through", "by"]) {
                    Some(meant) => problem.saying(format!("did you mean `{meant}:`?")),
                    None => problem,
                });
            }
        };
        if option.replace(value).is_some() {
            return Err(Problem::at(Code::Arguments, label.span, format!("`{}:` is given twice", label.text)));
        }
    }
    Ok((places, through, by))
}

fn orthogonal(span: Span) -> Expr {
    let int = |int: i64| Expr { kind: ExprKind::Int(int), ty: Type::Int, span };
    let direction = |Point { row, col }| apply(Op::Direction, vec![int(row), int(col)], Type::Direction, span);
    apply(Op::List, Side::ALL.map(Side::offset).map(direction).into(), Type::Direction.list(), span)
}

/// A warning for each `distances` in a move or the goal that may be meant to see what has been written.
pub(super) fn stale_distances(program: &Program) -> Vec<Problem> {
    let mut warnings = Vec::new();
    let mut visit = |expr: &Expr| {
        if let ExprKind::Apply(Op::Distances, operands) = &expr.kind
            && !operands.get(2).is_some_and(|through| through.ty.holds(&Type::Cell))
            && expr.span.file == FileId::MAIN
        {
            let message = "`distances` reads the board as drawn, not as it has been written since";
            warnings.push(Problem::at(Code::StaleDistances, expr.span, message));
        }
    };
    if program.effects.writes_board {
        program.walk_moves(&mut visit);
        if let Some(goal) = &program.goal {
            goal.walk(&mut visit);
        }
    }
    warnings
}
