//! Works out what a spec says about its board and walls, and hands that to `board`.

use super::{Evaluator, Instance, Value};
use crate::diagnostic::{Code, Problem, Result, Span, is_selector};
use crate::language::board::{
    Board, Fragment, Frame, IntervalSet, RowFormat, Rows, TileCount, TileRules, Walls, read_drawing, tile_char,
};
use crate::language::check::program::{self, BoardSource};
use crate::language::check::{Expr, Type};
use crate::language::syntax::ast::BoardFormat;

impl Instance {
    pub fn tile_rules(&self, clauses: &program::TileRules) -> Result<TileRules> {
        let mut named = IntervalSet::default();
        for tiles in clauses.named() {
            named = named.union(&self.tile_set(tiles)?);
        }
        let allowed = match &clauses.of {
            _ if clauses.any_int => Some(IntervalSet::everything()),
            Some(listed) => Some(self.tile_set(listed)?.union(&named)),
            None => None,
        };
        let once = clauses.once.iter().map(|tiles| Ok((self.tile_set(tiles)?, tiles.span)));
        let counts = clauses.counts.iter().map(|(tiles, amounts)| self.tile_count(tiles, amounts));
        let border = |tile: &Expr| self.one_tile(tile).map(|code| (code, tile.span));
        Ok(TileRules {
            numbers: clauses.numbers,
            free_mark: None,
            allowed,
            named,
            once: once.collect::<Result<_>>()?,
            counts: counts.collect::<Result<_>>()?,
            border: clauses.border.as_ref().map(border).transpose()?,
            pad: clauses.pad.as_ref().map(|tile| self.one_tile(tile)).transpose()?,
        })
    }

    fn tile_set(&self, tiles: &Expr) -> Result<IntervalSet> {
        Ok(IntervalSet::of(&Evaluator::new(self).value(tiles)?))
    }

    fn one_tile(&self, tile: &Expr) -> Result<i64> {
        Evaluator::new(self).value(tile)?.tile_code().ok_or_else(|| {
            Problem::at(Code::Tile, tile.span, "this must be exactly one tile").help("give one character, or one int")
        })
    }

    fn tile_count(&self, tiles: &Expr, amounts: &Expr) -> Result<TileCount> {
        let span = tiles.span.to(amounts.span);
        let tiles = self.tile_set(tiles)?;
        let amounts = Evaluator::new(self).value(amounts)?;
        Ok(TileCount { tiles, amounts: IntervalSet::of(&amounts), quoted: amounts.quoted(), span })
    }

    /// The board that the spec itself declares.
    pub(super) fn build_board(&self) -> Result<Board> {
        let Some(declared) = &self.program.board else {
            return Err(Problem::new(Code::NoBoard, "this spec has no board"));
        };
        match &declared.source {
            BoardSource::Drawn(format, drawing) => {
                let rules = self.tile_rules(&declared.tiles)?;
                Ok(read_drawing(drawing, *format, &rules, self.coordinates(), &self.meter)?.0)
            }
            BoardSource::Blank(rows, cols) => self.blank_board(rows, cols, &self.tile_rules(&declared.tiles)?),
            BoardSource::Computed(rows) => self.computed_board(rows, &self.tile_rules(&declared.tiles)?),
            BoardSource::Input => {
                let problem = Problem::new(Code::Misplaced, "this needs the board, which has not been read yet");
                Err(problem.help("move it below the board in the `input` block"))
            }
        }
    }

    /// A warning if the board that is drawn in the spec may be meant otherwise than it is read.
    pub fn drawing_doubt(&self) -> Option<Problem> {
        let declared = self.program.board.as_ref()?;
        let BoardSource::Drawn(format @ BoardFormat::Fenced, drawing) = &declared.source else { return None };
        read_drawing(drawing, *format, &self.tile_rules(&declared.tiles).ok()?, self.coordinates(), &self.meter).ok()?.1
    }

    fn blank_board(&self, rows: &Expr, cols: &Expr, rules: &TileRules) -> Result<Board> {
        let mut evaluator = Evaluator::new(self);
        let (rows, cols) = Frame::check_size(evaluator.int(rows)?, evaluator.int(cols)?, rows.span.to(cols.span))?;
        // A board may have twice as many cells as a collection has elements.
        self.make_room::<[u8; 2]>(rows * cols / 2)?;
        Ok(Board::blank(self.frame(rows, cols), rules))
    }

    fn computed_board(&self, source: &Expr, rules: &TileRules) -> Result<Board> {
        let computed = Evaluator::new(self).value(source)?;
        // A report about a row can only point at the expression.
        let place = Fragment { text: "", span: source.span };
        let mut rows = Rows::new(rules, self.coordinates());
        for row in computed.items() {
            self.make_room::<i64>(row.len())?;
            if let Value::Text(_) = row
                && let Some(joined) = (Fragment { text: &row.to_string(), ..place }).joined_characters()
            {
                return Err(joined.map_spans(|_| source.span));
            }
            for tile in row.items() {
                match tile.tile_code() {
                    Some(code) if matches!(row, Value::Text(_)) && is_selector(tile_char(code)) => {}
                    Some(code) if matches!(tile, Value::Int(_)) == rules.numbers => rows.tiles.push(code),
                    _ => return Err(not_a_tile(&tile, rows.len() as i64 + self.program.origin, source.span)),
                }
            }
            rows.end_row(place, RowFormat::Computed)?;
        }
        rows.finish(None, source.span, &self.meter)
    }

    pub(super) fn build_walls(&self) -> Result<Walls> {
        let board = self.board()?;
        let mut tiles = IntervalSet::default();
        let mut fixed = Vec::new();
        for wall in &self.program.walls {
            match Evaluator::new(self).value(wall)? {
                Value::Cell(cell) => fixed.extend(board.frame.index(cell)),
                cells if wall.ty.holds(&Type::Cell) => {
                    fixed.extend(cells.items().filter_map(|cell| board.frame.index(cell.point().ok()?)))
                }
                shown => tiles = tiles.union(&IntervalSet::of(&shown)),
            }
        }
        Ok(Walls::new(board, tiles, fixed))
    }
}

fn not_a_tile(value: &Value, row: i64, span: Span) -> Problem {
    Problem::at(Code::Tile, span, format!("row {row} holds {}, which is not one tile", value.quoted()))
        .help("a row is one text, or a list of texts of one character each, or a list of ints")
}
