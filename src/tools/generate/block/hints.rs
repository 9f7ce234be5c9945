//! What the rest of a spec says about the tiles of its board.

use std::collections::HashMap;

use super::outline::Outline;
use crate::diagnostic::Span;
use crate::language::board::{IntervalSet, Side};
use crate::language::check::program::InputKind;
use crate::language::check::{Expr, ExprKind, Op, Type};
use crate::language::eval::Instance;
use crate::language::value::Value;

#[derive(Default)]
pub(crate) struct Hints {
    pub walls: IntervalSet,
    /// Every tile that the code names.
    pub mentioned: IntervalSet,
    /// The sets in which it names them, each once.
    pub classes: Vec<IntervalSet>,
    /// The characters that it has as texts of their own, as in `cars["X"]`.
    pub singled_out: IntervalSet,
    /// The tiles of a lone piece, and those whose number a clause gives exactly.
    pub counted: IntervalSet,
    /// Whether it takes tiles as values, and so may tell apart those that it never names.
    pub reads_any_tile: bool,
    /// Whether it names the direction `down`.
    pub has_fall: bool,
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
        hints.note_clauses(outline);
        hints.note_goal(outline);
        walk_code(outline, &mut |expr| hints.note_expr(outline, expr));
        hints
    }

    fn note_examples(&mut self, outline: &Outline<'_>) {
        for instance in outline.example_cases() {
            if let Ok(board) = instance.board() {
                self.shown = self.shown.union(&board.tiles.distinct());
            }
            self.note_lines(outline, &instance);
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
            self.mention(&tiles);
            if group.any_of {
                self.landmarks.push(tiles);
            } else if group.single && !group.shaped {
                self.counted = self.counted.union(&tiles);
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

    fn note_clauses(&mut self, outline: &Outline<'_>) {
        let Some(InputKind::Grid { tiles, .. }) = outline.board.map(|item| &outline.items[item].source.kind) else {
            return;
        };
        let exact = tiles.counts.iter().filter(|(_, amounts)| amounts.ty == Type::Int).map(|(tiles, _)| tiles);
        for tiles in tiles.once.iter().chain(exact).filter_map(|tiles| tiles_of(outline, tiles)) {
            self.counted = self.counted.union(&tiles);
        }
    }

    fn mention(&mut self, tiles: &IntervalSet) {
        self.mentioned = self.mentioned.union(tiles);
        if !self.classes.contains(tiles) {
            self.classes.push(tiles.clone());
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
        match &expr.kind {
            ExprKind::Apply(Op::TileAt | Op::Tiles, _) => self.reads_any_tile = true,
            ExprKind::Text(text) if text.len() == 1 => {
                self.singled_out = self.singled_out.union(&IntervalSet::only(text[0] as i64));
            }
            _ if expr.ty == Type::Direction => {
                self.has_fall |= outline.constant(expr).is_some_and(|dir| dir == Value::Direction(Side::Down.offset()));
            }
            _ => {}
        }
        for tiles in named_tiles(outline, expr) {
            self.mention(&tiles);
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
