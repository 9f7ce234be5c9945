//! What the rest of a spec says about the tiles of its board.

use super::choices::Choices;
use super::plan::Plan;
use crate::diagnostic::Span;
use crate::language::check::{Expr, ExprKind, Op, Type};
use crate::language::input::read_cases;
use crate::meter::{Limits, Meter};

#[derive(Default)]
pub(super) struct Hints {
    pub walls: Choices,
    /// Every tile that the code names.
    pub mentioned: Choices,
    /// Every tile that the examples show, and arrows if the code follows them.
    pub shown: Choices,
    /// The sets of tiles that the goal names.
    pub landmarks: Vec<Choices>,
    /// The sets of tiles of which `piece` or `cell(…)` needs exactly one.
    pub unique: Vec<(Choices, Span)>,
    pub herds: Vec<Herd>,
}

/// Tiles on which pieces start, other than a lone piece of one cell.
pub(super) struct Herd {
    pub tiles: Choices,
    pub single: bool,
    pub shaped: bool,
    pub named: bool,
}

impl Hints {
    pub fn new(plan: &Plan<'_>) -> Self {
        let program = plan.program;
        let tiles = |expr: &Expr| {
            let tile = if program.number_board { Type::Int } else { Type::Text };
            (expr.ty == tile || expr.ty.holds(&tile))
                .then(|| plan.constant(expr))
                .flatten()
                .map(|value| Choices::of(&value))
        };
        let mut hints = Self::default();
        hints.walls = program.walls.iter().filter_map(tiles).fold(Choices::default(), |all, more| all.or(&more));
        hints.mentioned = hints.walls.clone();
        for group in &program.groups {
            let Some(tiles) = tiles(&group.places) else { continue };
            hints.mentioned = hints.mentioned.or(&tiles);
            if group.any_of {
                hints.landmarks.push(tiles);
            } else if group.single && !group.shaped {
                hints.unique.push((tiles, group.places.span));
            } else {
                hints.herds.push(Herd { tiles, single: group.single, shaped: group.shaped, named: group.named });
            }
        }
        if let Some(goal) = &program.goal {
            goal.walk(&mut |expr| hints.landmarks.extend(tile_operands(expr).iter().filter_map(tiles)));
        }
        let mut follows_arrows = false;
        walk_code(plan, &mut |expr| {
            follows_arrows |= matches!(expr.kind, ExprKind::Apply(Op::Arrow, _));
            for named in tile_operands(expr).iter().filter_map(tiles) {
                hints.mentioned = hints.mentioned.or(&named);
                if matches!(expr.kind, ExprKind::Apply(Op::CellShowing, _)) {
                    hints.landmarks.push(named);
                }
            }
        });
        hints.shown = shown_by_examples(plan);
        if follows_arrows && hints.shown.is_empty() {
            hints.shown = "^v<>".chars().map(|arrow| arrow as i64).collect();
        }
        hints
    }
}

/// The operands of `expr` that may be tiles of the board.
fn tile_operands(expr: &Expr) -> &[Expr] {
    let is_tile = |operand: &Expr| matches!(operand.kind, ExprKind::Apply(Op::TileAt, _));
    match &expr.kind {
        ExprKind::Apply(Op::On | Op::CellsShowing | Op::CellShowing | Op::Distances, operands) => operands,
        ExprKind::Apply(Op::Equal | Op::In, operands) if operands.iter().any(is_tile) => operands,
        _ => &[],
    }
}

fn walk_code<'a>(plan: &Plan<'a>, visit: &mut impl FnMut(&'a Expr)) {
    let program = &**plan.program;
    program.walk_moves(visit);
    program.script.iter().for_each(|statement| statement.walk_expressions(visit));
    let constants = program.constants.iter().map(|constant| &constant.value);
    let starts = program.groups.iter().map(|group| &group.places).chain(program.vars.iter().map(|var| &var.start));
    constants.chain(starts).chain(&program.walls).chain(&program.goal).for_each(|expr| expr.walk(visit));
}

fn shown_by_examples(plan: &Plan<'_>) -> Choices {
    let meter = Meter::start(Limits::default());
    let inputs = plan.program.examples.iter().filter_map(|example| example.input.as_ref());
    let instances = inputs.filter_map(|input| read_cases(plan.program, &input.text, &meter, true).ok()).flatten();
    let shown = instances.filter_map(|instance| Some(Choices::from(&instance.board().ok()?.tiles.distinct())));
    shown.fold(Choices::default(), |all, more| all.or(&more))
}
