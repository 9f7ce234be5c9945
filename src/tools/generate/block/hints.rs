//! What the rest of a spec says about the tiles of its board.

use std::collections::HashMap;

use super::outline::Outline;
use crate::diagnostic::Span;
use crate::language::board::IntervalSet;
use crate::language::check::{Expr, ExprKind, Op, Type};
use crate::language::eval::Instance;
use crate::language::input::{Instances, read_cases};
use crate::language::value::Value;
use crate::meter::{Limits, Meter};

#[derive(Default)]
pub(crate) struct Hints {
    pub walls: IntervalSet,
    /// Every tile that the code names.
    pub mentioned: IntervalSet,
    /// Every tile that the examples show, and arrows if the code follows them.
    pub shown: IntervalSet,
    /// The sets of tiles that the goal names.
    pub landmarks: Vec<IntervalSet>,
    /// The sets of tiles of which `piece` or `cell(…)` needs exactly one.
    pub unique: Vec<(IntervalSet, Span)>,
    pub start_tiles: Vec<StartTiles>,
    /// For each `line` item, the lines that it reads in the examples, shortest first.
    pub example_lines: HashMap<usize, Vec<String>>,
}

/// Tiles on which pieces start, other than a lone piece of one cell.
pub(crate) struct StartTiles {
    pub tiles: IntervalSet,
    pub single: bool,
    pub shaped: bool,
    pub named: bool,
}

impl Hints {
    pub fn new(outline: &Outline<'_>) -> Self {
        let walls = outline.program.walls.iter().filter_map(|wall| tiles_of(outline, wall));
        let walls = walls.fold(IntervalSet::default(), |all, more| all.union(&more));
        let mut hints = Self { mentioned: walls.clone(), walls, ..Self::default() };
        hints.note_examples(outline);
        hints.note_pieces(outline);
        hints.note_goal(outline);
        walk_code(outline, &mut |expr| hints.note_expr(outline, expr));
        hints
    }

    fn note_examples(&mut self, outline: &Outline<'_>) {
        let meter = Meter::start(Limits::default());
        for input in outline.program.examples.iter().filter_map(|example| example.input.as_ref()) {
            for instance in read_cases(outline.program, &input.text, &meter, Default::default(), true)
                .map(Instances::into_vec)
                .unwrap_or_default()
            {
                if let Ok(board) = instance.board() {
                    self.shown = self.shown.union(&board.tiles.distinct());
                }
                self.note_lines(outline, &instance);
            }
        }
        for lines in self.example_lines.values_mut() {
            lines.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
            lines.dedup();
        }
    }

    fn note_lines(&mut self, outline: &Outline<'_>, instance: &Instance) {
        for (source, value) in outline.sources.iter().zip(&instance.inputs) {
            let is_line = outline.items[source.item].source.kind.is_line();
            let mut waiting: Vec<Value> = value.iter().filter(|_| is_line).cloned().collect();
            while let Some(value) = waiting.pop() {
                match value {
                    Value::Text(_) => self.example_lines.entry(source.item).or_default().push(value.to_string()),
                    list => waiting.extend(list.items()),
                }
            }
        }
    }

    fn note_pieces(&mut self, outline: &Outline<'_>) {
        for group in &outline.program.groups {
            let Some(tiles) = tiles_of(outline, &group.places) else { continue };
            self.mentioned = self.mentioned.union(&tiles);
            if group.any_of {
                self.landmarks.push(tiles);
            } else if group.single && !group.shaped {
                self.unique.push((tiles, group.places.span));
            } else {
                self.start_tiles.push(StartTiles {
                    tiles,
                    single: group.single,
                    shaped: group.shaped,
                    named: group.named,
                });
            }
        }
    }

    fn note_goal(&mut self, outline: &Outline<'_>) {
        if let Some(goal) = &outline.program.goal {
            goal.walk(&mut |expr| self.landmarks.extend(named_tiles(outline, expr)));
        }
    }

    fn note_expr(&mut self, outline: &Outline<'_>, expr: &Expr) {
        if matches!(expr.kind, ExprKind::Apply(Op::Arrow, _)) && self.shown.is_empty() {
            self.shown = "^v<>".chars().map(|arrow| arrow as i64).collect();
        }
        for tiles in named_tiles(outline, expr) {
            self.mentioned = self.mentioned.union(&tiles);
            if matches!(expr.kind, ExprKind::Apply(Op::CellShowing, _)) {
                self.landmarks.push(tiles);
            }
        }
    }
}

/// The tiles that `expr` is, if it is the same tiles for every input.
fn tiles_of(outline: &Outline<'_>, expr: &Expr) -> Option<IntervalSet> {
    let tile = if outline.program.number_board { Type::Int } else { Type::Text };
    if expr.ty != tile && !expr.ty.holds(&tile) {
        return None;
    }
    Some(IntervalSet::of(&outline.constant(expr)?))
}

fn named_tiles(outline: &Outline<'_>, expr: &Expr) -> impl Iterator<Item = IntervalSet> {
    tile_operands(expr).iter().filter_map(|operand| tiles_of(outline, operand))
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

fn walk_code<'a>(outline: &Outline<'a>, visit: &mut impl FnMut(&'a Expr)) {
    let program = &**outline.program;
    program.walk_moves(visit);
    for statement in program.script.iter().chain(program.start_blocks().flatten()) {
        statement.walk_expressions(visit);
    }
    let constants = program.constants.iter().map(|constant| &constant.value);
    let starts = program.groups.iter().map(|group| &group.places).chain(program.vars.iter().map(|var| &var.start));
    for expr in constants.chain(starts).chain(&program.walls).chain(&program.goal).chain(&program.opponent) {
        expr.walk(visit);
    }
}
