//! Reads a sketch: an input in which a mark stands for each tile or value that is left free.

use super::item::CaseReader;
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::language::board::{Board, IntervalSet, Point, TileRules};
use crate::language::check::input_block::Extent;
use crate::language::check::program::{self, InputItem, InputKind};
use crate::language::check::{Expr, Type};
use crate::language::eval::Value;

/// What a sketch says of one case.
#[derive(Default)]
pub(crate) struct SketchedCase {
    /// Those of each item are in the order read.
    pub entries: Vec<SketchEntry>,
    /// The inputs that are free in whole or in part.
    free_inputs: Vec<usize>,
    has_free_board: bool,
}

pub(crate) struct SketchEntry {
    /// Where the item is in the spec.
    pub item: Span,
    /// Where its value is in the sketch.
    pub place: Span,
    pub value: Sketched,
}

pub(crate) enum Sketched {
    Free,
    Int(i64),
    Cell(Point),
    /// A listed word, or a line.
    Word(String),
    /// A board, a grid, or a text as one row, and the tile that stands for a free one.
    Tiles(Board, i64),
    Rounds(usize),
}

impl SketchedCase {
    pub fn has_free(&self) -> bool {
        self.has_free_board || self.has_free_input()
    }

    pub(super) fn has_free_input(&self) -> bool {
        !self.free_inputs.is_empty()
    }

    fn set_free(&mut self, input: usize) {
        if !self.free_inputs.contains(&input) {
            self.free_inputs.push(input);
        }
    }
}

impl CaseReader<'_, '_> {
    /// Checks what does not depend on anything free, as for any input.
    pub(super) fn sketched_item(&mut self, item: &InputItem, mark: char) -> Result<()> {
        let start = self.cursor.position();
        self.expect_sizes(&item.kind, mark)?;
        let value = match &item.kind {
            InputKind::Require { condition, .. } if self.depends_on_free(condition) => return Ok(()),
            InputKind::Require { .. } => return self.plain_item(item),
            kind if self.take_free(kind, mark)? => Sketched::Free,
            kind => {
                let is_unchecked = self.unchecked || limit_of(kind).is_some_and(|limit| self.depends_on_free(limit));
                let was_unchecked = std::mem::replace(&mut self.unchecked, is_unchecked);
                let read = self.plain_item(item);
                self.unchecked = was_unchecked;
                read?;
                self.just_read(kind, mark)?
            }
        };
        let taken = self.cursor.between(start, self.cursor.position());
        let place = taken.slice(taken.text.trim_ascii()).span;
        self.sketch.entries.push(SketchEntry { item: item.span, place, value });
        Ok(())
    }

    /// Lets a board of a sketch show the mark, and drops the clauses that depend on a free value.
    pub(super) fn loosen(&self, rules: &mut TileRules, clauses: &program::TileRules) {
        rules.free_mark = self.cursor.free_mark;
        let mut once = clauses.once.iter();
        rules.once.retain(|_| once.next().is_some_and(|tiles| !self.depends_on_free(tiles)));
        let mut counts = clauses.counts.iter();
        rules.counts.retain(|_| counts.next().is_some_and(|(_, amounts)| !self.depends_on_free(amounts)));
    }

    fn depends_on_free(&self, expr: &Expr) -> bool {
        let reads = expr.reads_through_constants(&self.instance.program);
        let is_computed =
            self.instance.program.board.as_ref().is_some_and(|board| {
                !matches!(board.source, program::BoardSource::Input) && self.sketch.has_free_input()
            });
        let reads_tiles = reads.tiles || reads.drawing || reads.walls;
        reads.inputs.iter().any(|input| self.sketch.free_inputs.contains(input))
            || (reads_tiles && self.sketch.has_free_board)
            || (is_computed && (reads_tiles || reads.size))
    }

    /// Refuses a free value on which it depends how much is to be read.
    fn expect_sizes(&self, kind: &InputKind, mark: char) -> Result<()> {
        let sizes = match kind {
            InputKind::Grid { size: Some(size), .. } => vec![&size.0, &size.1],
            InputKind::Repeat { extent: Extent::Counted(count), .. } => vec![count],
            _ => return Ok(()),
        };
        for size in sizes.into_iter().filter(|size| size.ty == Type::Int) {
            let inputs = size.reads_through_constants(&self.instance.program).inputs;
            if let Some(input) = inputs.iter().find(|input| self.sketch.free_inputs.contains(input)) {
                let name = &self.instance.program.inputs[*input].0.text;
                let message = format!("`{name}` cannot be free, since it says how much of the sketch to read");
                let problem = Problem::at(Code::Input, self.places[*input].unwrap_or(size.span), message);
                let help = format!("write the number, and a `{mark}` for each tile or value that it counts");
                return Err(problem.label(size.span, "a size").help(help));
            }
        }
        Ok(())
    }

    /// Takes the mark if it is next and is the whole value. The input then has a stand-in, for later limits to read.
    fn take_free(&mut self, kind: &InputKind, mark: char) -> Result<bool> {
        let mut ahead = self.cursor.clone();
        let (input, word) = match kind {
            InputKind::Int { input, .. }
            | InputKind::Word { input, .. }
            | InputKind::Text { input, .. }
            | InputKind::Cell { input, .. } => (*input, ahead.word(|c| c == mark)),
            InputKind::Line { input } => (*input, ahead.filled_line()),
            InputKind::Grid { .. } | InputKind::Repeat { .. } | InputKind::Require { .. } => return Ok(false),
        };
        let Some(word) = word else { return Ok(false) };
        let is_free = word.text.chars().eq([mark]);
        if matches!(kind, InputKind::Cell { .. })
            && let Some(col) = ahead.word(|c| c == mark)
            && col.text.chars().eq([mark]) != is_free
        {
            let problem = Problem::at(Code::Input, word.span.to(col.span), "only a half of this cell is free");
            return Err(problem.help(format!("write `{mark} {mark}`, and give the other half in `--where`")));
        }
        if is_free {
            *self.cursor = ahead;
            self.instance.inputs[input] = Some(self.stand_in(kind));
            self.places[input] = Some(word.span);
            self.sketch.set_free(input);
        }
        Ok(is_free)
    }

    /// An int is as great as it may be, which most often makes a later limit as wide as it can be.
    fn stand_in(&self, kind: &InputKind) -> Value {
        let origin = self.instance.program.origin;
        let allowed = limit_of(kind).and_then(|limit| self.value(limit).ok());
        match kind {
            InputKind::Int { .. } => {
                Value::Int(allowed.and_then(|ints| IntervalSet::of(&ints).greatest()).unwrap_or(100))
            }
            InputKind::Word { .. } => allowed.and_then(|words| words.item(0)).unwrap_or_else(|| Value::text("a")),
            InputKind::Cell { .. } => Value::Cell(Point::new(origin, origin)),
            _ => Value::text("a"),
        }
    }

    /// What an item has read. Notes whether a part of it is free.
    fn just_read(&mut self, kind: &InputKind, mark: char) -> Result<Sketched> {
        let value = |input: &usize| self.instance.input(*input);
        let (input, board) = match kind {
            InputKind::Int { input, .. } => return Ok(Sketched::Int(value(input)?.int()?)),
            InputKind::Cell { input, .. } => return Ok(Sketched::Cell(value(input)?.point()?)),
            InputKind::Word { input, .. } | InputKind::Line { input } => {
                return Ok(Sketched::Word(value(input)?.to_string()));
            }
            InputKind::Repeat { collected, .. } => {
                for (inner, list) in collected {
                    if self.sketch.free_inputs.contains(inner) {
                        self.sketch.set_free(*list);
                    }
                }
                return Ok(Sketched::Rounds(self.last_rounds));
            }
            InputKind::Text { input, .. } => (Some(*input), Board::of_text(&value(input)?.to_string())),
            InputKind::Grid { input, .. } => (*input, self.last_grid.take().expect("a grid has been read")),
            InputKind::Require { .. } => return Ok(Sketched::Free),
        };
        let free = TileRules::tile_of_mark(mark, board.numbers);
        if board.tiles.distinct().contains(free) {
            match input {
                Some(input) => self.sketch.set_free(input),
                None => self.sketch.has_free_board = true,
            }
        }
        Ok(Sketched::Tiles(board, free))
    }
}

/// What says which ints or words an item may be, or how long.
fn limit_of(kind: &InputKind) -> Option<&Expr> {
    match kind {
        InputKind::Int { allowed, .. } => allowed.as_ref(),
        InputKind::Word { allowed, .. } => Some(allowed),
        InputKind::Text { length, .. } => length.as_ref(),
        _ => None,
    }
}
