//! A tile that the spec looks for, and the board never shows.

use super::{goal, plain_value};
use crate::diagnostic::{Code, FileId, Problem, Span};
use crate::language::board::{IntervalSet, quoted_tile};
use crate::language::check::{Expr, ExprKind, Program, Type};
use crate::language::eval::Instance;
use crate::platform::with_stack;

/// The places where a spec names tiles.
pub(super) struct TileUses {
    uses: Vec<TileUse>,
    numbers: bool,
}

struct TileUse {
    tiles: IntervalSet,
    span: Span,
    /// Whether the goal is never met without one of them.
    needed: bool,
}

impl TileUses {
    pub fn new(instance: &Instance) -> Self {
        let program = &*instance.program;
        let needed: Vec<Span> =
            goal::tests(program, false).into_iter().flat_map(Expr::tiles_sought).map(|expr| expr.span).collect();
        let tile_use = |expr: &Expr| {
            let tiles = IntervalSet::of(&plain_value(instance, expr, false)?);
            (!tiles.is_empty()).then(|| TileUse { tiles, span: expr.span, needed: needed.contains(&expr.span) })
        };
        Self { uses: tile_operands(program).into_iter().filter_map(tile_use).collect(), numbers: program.number_board }
    }

    /// `allowed` is every tile that the board may show.
    pub fn never_shown(&self, allowed: &IntervalSet) -> Vec<Problem> {
        let absent = self.uses.iter().filter(|own| !own.tiles.meets(allowed));
        absent.map(|own| self.warning(own, "the board can never show", allowed)).collect()
    }

    /// Any input may lack a tile. It is worth a warning if the goal needs it, or if it is there in the other case.
    pub fn not_in_input(&self, shown: &IntervalSet) -> Vec<Problem> {
        let is_named = |tile: i64| self.uses.iter().any(|other| other.tiles.contains(tile));
        let absent = self.uses.iter().filter(|own| !own.tiles.meets(shown));
        let suspect =
            absent.filter(|own| own.needed || self.other_case(own, shown).is_some_and(|tile| !is_named(tile)));
        suspect.map(|own| self.warning(own, "the board in the input does not show", shown)).collect()
    }

    fn other_case(&self, own: &TileUse, shown: &IntervalSet) -> Option<i64> {
        if self.numbers {
            return None;
        }
        own.tiles.iter().find_map(|tile| shown.in_other_case(tile))
    }

    fn warning(&self, own: &TileUse, verdict: &str, shown: &IntervalSet) -> Problem {
        let any = if own.tiles.len() > 1 { "any of " } else { "" };
        let help = match self.other_case(own, shown) {
            Some(tile) => format!("upper and lower case differ: it shows {}", quoted_tile(tile, false)),
            None => format!("its tiles are {}; list any others after the board's `of`", shown.quoted(self.numbers)),
        };
        Problem::at(Code::AbsentTile, own.span, format!("{verdict} {any}{}", own.tiles.quoted(self.numbers))).help(help)
    }
}

/// The expressions of the main file that may name tiles, in the order written.
fn tile_operands(program: &Program) -> Vec<&Expr> {
    let mut found: Vec<&Expr> = program.walls.iter().chain(program.groups.iter().map(|group| &group.places)).collect();
    let mut roots: Vec<&Expr> = program.goal.iter().chain(program.vars.iter().map(|var| &var.start)).collect();
    roots.extend(program.queries().into_iter().flat_map(|query| &query.to));
    roots.extend(program.moves.iter().flat_map(|m| &m.parameters).map(|parameter| &parameter.values));
    roots.extend(program.constants.iter().map(|constant| &constant.value));
    for statement in program.move_statements() {
        statement.walk(&mut |inner| roots.extend(inner.expressions()));
    }
    for root in roots {
        search(root, &mut found);
    }
    // A used file or a library serves other boards too. Library code carries the span of its call.
    found.retain(|expr| expr.span.file == FileId::MAIN && !program.sources.text(expr.span).contains('('));
    found.retain(|expr| expr.ty != Type::Cell && !expr.ty.holds(&Type::Cell));
    found.sort_by_key(|expr| expr.span);
    found.dedup_by_key(|expr| expr.span);
    found
}

fn search<'a>(expr: &'a Expr, found: &mut Vec<&'a Expr>) {
    found.extend(expr.tiles_sought());
    match &expr.kind {
        // Its author expects that something is not there.
        ExprKind::Otherwise(..) => {}
        _ => with_stack(|| expr.for_each_child(|child| search(child, found))),
    }
}
