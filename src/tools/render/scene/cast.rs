//! What stands on the board: pieces, and the vars that hold cells.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Scene;
use super::layout::Layout;
use super::mentions::tiles_named_in;
use crate::language::board::{Board, IntervalSet, Point};
use crate::language::check::{Access, Expr, ExprKind, Op, Place, Program, StatementKind, Type};
use crate::language::eval::{ABSENT, State};
use crate::tools::render::destination::Subject;

/// A piece, or a var that holds one cell.
pub(crate) struct Figure {
    pub glyph: String,
    pub hue: usize,
    pub shape: Vec<Point>,
    /// Whether it is told from the others of its group by a letter.
    pub lettered: bool,
    /// Whether its way across the board is part of a route.
    pub travels: bool,
    pub(in super::super) var: Option<usize>,
    /// The direction in which it looks, in any state.
    pub(in super::super) facing: Option<Expr>,
}

/// A piece, a group, or a var that holds a cell.
pub(crate) struct Mover {
    pub name: String,
    pub subject: Subject,
    pub tokens: Range<usize>,
}

/// A var that holds several cells.
pub(crate) struct Crowd {
    pub var: usize,
    pub(in super::super) glyph: String,
    pub(in super::super) hue: usize,
    /// Those that it starts on, and is drawn with.
    pub(in super::super) tiles: IntervalSet,
    /// For a list of neighbours, such as a snake.
    pub(in super::super) head: Option<End>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in super::super) enum End {
    First,
    Last,
}

impl Scene<'_> {
    pub(super) fn add_pieces(&mut self, board: &Board, start: &State) {
        let (schema, program) = (self.model.schema(), self.model.program());
        let drawn_with = |piece: usize| {
            let cell = start.pieces.get(piece).filter(|cell| **cell != ABSENT)?;
            Some(board.tiles.get(*cell as usize))
        };
        let mut uses: BTreeMap<i64, usize> = BTreeMap::new();
        for tile in (0..schema.pieces.len()).filter_map(drawn_with) {
            *uses.entry(tile).or_default() += 1;
        }
        let moved = Access::of_moves(&program.moves, &program.after).writes.moved;
        let mut spare = ('A'..='Z').chain('a'..='z').filter(|letter| self.markers.is_free(*letter));
        for (index, (group, pieces)) in program.groups.iter().zip(&schema.groups).enumerate() {
            for piece in pieces.clone() {
                // Shapes that touch must not look like one.
                let own_tile = drawn_with(piece).filter(|tile| group.shaped && uses[tile] == 1);
                let letter = schema.pieces[piece].name.or(own_tile).map(|tile| board.tile_value(tile).to_string());
                let letter =
                    letter.or_else(|| (group.shaped && !group.single).then(|| spare.next())?.map(String::from));
                self.tokens.push(Figure {
                    hue: if letter.is_some() { piece } else { index },
                    lettered: letter.is_some(),
                    glyph: letter.unwrap_or_else(|| self.markers.figure(index).into()),
                    shape: schema.pieces[piece].shape.clone(),
                    travels: moved.contains(&index),
                    var: None,
                    facing: None,
                });
            }
            let name = group.name.text.clone();
            self.movers.push(Mover { name, subject: Subject::Group(index), tokens: pieces.clone() });
        }
    }

    pub(super) fn add_vars(&mut self) {
        let program = self.model.program();
        let written = Access::of_moves(&program.moves, &program.after).writes.vars;
        for (index, var) in program.vars.iter().enumerate().filter(|(_, var)| var.ty == Type::Cell) {
            let (hue, token) = (self.movers.len(), self.tokens.len());
            // Beside pieces, a cell that no tile placed is more likely a note, such as where one was last.
            let is_actor = !self.tokens.iter().any(|other| other.travels && other.var.is_none())
                || !tiles_named_in(self.model.instance(), &var.start).is_empty();
            self.tokens.push(Figure {
                glyph: self.markers.figure(hue).into(),
                hue,
                shape: vec![Point::default()],
                lettered: false,
                travels: is_actor && written.contains(&index),
                var: Some(index),
                facing: None,
            });
            let name = var.name.text.clone();
            self.movers.push(Mover { name, subject: Subject::Var(index), tokens: token..token + 1 });
        }
        for (index, _) in program.vars.iter().enumerate().filter(|(_, var)| var.ty.element() == Some(Type::Cell)) {
            let hue = self.movers.len() + self.crowds.len();
            let (glyph, tiles) = (self.markers.figure(hue).into(), IntervalSet::default());
            self.crowds.push(Crowd { var: index, glyph, hue, tiles, head: None });
        }
    }

    /// Makes bands of lists, and lets other crowds keep the tile that they were drawn with.
    pub(super) fn dress_crowds(&mut self, start: &State) {
        let Some(ground) = &self.ground else { return };
        let (instance, board) = (self.model.instance(), ground.board);
        for position in 0..self.crowds.len() {
            let var = self.crowds[position].var;
            let cells: Vec<usize> = self.members(start, var).collect();
            let touch =
                |pair: &[usize]| pair[0] == pair[1] || Layout::plain(board.frame).heading(pair[0], pair[1]).is_some();
            let lengths = self.model.schema().vars[var].lists.first();
            let is_band =
                lengths.is_some_and(|own| own.most > 2 || own.least < own.most) && cells.windows(2).all(touch);
            if is_band {
                self.crowds[position].head = Some(growing_end(&instance.program, var));
                continue;
            }
            let held: IntervalSet = cells.iter().map(|cell| board.tiles.get(*cell)).collect();
            let named = tiles_named_in(instance, &instance.program.vars[var].start).intersection(&held);
            let under_tokens: IntervalSet = (0..self.tokens.len())
                .filter_map(|token| Some(board.tiles.get(self.position(start, token)?)))
                .collect();
            let is_own =
                |tile: &i64| !self.is_goal_tile(*tile) && !ground.is_blank(*tile) && !under_tokens.contains(*tile);
            let tiles: IntervalSet = named.iter().filter(is_own).collect();
            let crowd = &mut self.crowds[position];
            if let Some(tile) = tiles.least() {
                crowd.glyph = board.tile_value(tile).to_string();
            }
            crowd.tiles = tiles;
        }
    }
}

/// The last, if some move adds to the end of the list.
fn growing_end(program: &Program, var: usize) -> End {
    let mut end = End::First;
    for outer in program.move_statements() {
        outer.walk(&mut |statement| {
            if let StatementKind::Assign(Place::Var(own), Expr { kind: ExprKind::Apply(Op::Add, parts), .. }) =
                &statement.kind
                && *own == var
                && !matches!(parts[0].kind, ExprKind::Apply(Op::List, _))
                && matches!(parts[1].kind, ExprKind::Apply(Op::List, _))
            {
                end = End::Last;
            }
        });
    }
    end
}
