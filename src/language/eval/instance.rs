//! A program bound to one case of its input: constants, board and walls, each worked out when first needed.

use std::sync::{Arc, OnceLock};

use super::collection::check_length;
use super::{Board, Evaluator, Fault, Frame, Outcome, Queries, TileSet, Value, Walls, drawn};
use crate::diagnostic::{Code, Problem, Result};
use crate::language::check::program::BoardSource;
use crate::language::check::{Program, Type};
use crate::limits;
use crate::meter::Meter;
use crate::platform::with_stack;

pub(crate) struct Instance {
    pub program: Arc<Program>,
    /// From 1.
    pub case: usize,
    pub meter: Arc<Meter>,
    /// The limit on loop rounds. No collection is built that has more elements.
    pub most_rounds: u64,
    /// `None` until it is read.
    pub inputs: Vec<Option<Value>>,
    /// Budgets that start with another amount than the spec gives them, each with that amount.
    pub granted: Vec<(usize, i64)>,
    constants: Vec<OnceLock<Outcome<Value>>>,
    board: OnceLock<Board>,
    walls: OnceLock<Walls>,
}

impl Instance {
    pub fn new(program: Arc<Program>, case: usize, meter: Arc<Meter>) -> Self {
        let (inputs, constants) = (vec![None; program.inputs.len()], vec![OnceLock::new(); program.constants.len()]);
        let most_rounds = limits::LOOP_ROUNDS;
        Self {
            program,
            case,
            meter,
            most_rounds,
            inputs,
            granted: Vec::new(),
            constants,
            board: OnceLock::new(),
            walls: OnceLock::new(),
        }
    }

    /// The same case, if some budgets started with other amounts.
    pub fn granting(&self, granted: Vec<(usize, i64)>, meter: Arc<Meter>) -> Self {
        let (inputs, constants, board) = (self.inputs.clone(), self.constants.clone(), self.board.clone());
        Self { inputs, granted, constants, board, ..Self::new(self.program.clone(), self.case, meter) }
    }

    pub fn frame(&self, rows: usize, cols: usize) -> Frame {
        Frame { rows, cols, origin: self.program.origin, wrap: self.program.wrap }
    }

    /// Refuses a collection of `length` `T`s that would pass a limit.
    pub(super) fn make_room<T>(&self, length: usize) -> Result<()> {
        check_length(if length as u64 > self.most_rounds { usize::MAX } else { length })?;
        self.meter.reserve(length * size_of::<T>())
    }

    pub fn set_board(&mut self, board: Board) {
        self.board = board.into();
    }

    pub fn input(&self, input: usize) -> Result<Value> {
        let unread = || {
            Problem::new(Code::Misplaced, format!("`{}` is used before it is read", self.program.inputs[input].0.text))
        };
        self.inputs[input].clone().ok_or_else(unread)
    }

    pub fn constant(&self, constant: usize, queries: Option<&dyn Queries>) -> Outcome<Value> {
        if let Some(known) = self.constants[constant].get() {
            return known.clone();
        }
        let outcome =
            with_stack(|| Evaluator { queries, ..Evaluator::new(self) }.value(&self.program.constants[constant].value));
        match outcome {
            // It may yet succeed, once the input is read or with queries at hand.
            Err(Fault::Error(problem)) if problem.code == Code::Misplaced => Err(problem.into()),
            _ => self.constants[constant].get_or_init(|| outcome).clone(),
        }
    }

    #[inline]
    pub fn board(&self) -> Result<&Board> {
        self.board.get().map_or_else(|| self.build_board(), Ok)
    }

    #[cold]
    fn build_board(&self) -> Result<&Board> {
        let Some(declared) = &self.program.board else {
            return Err(Problem::new(Code::NoBoard, "this spec has no board"));
        };
        let board = match &declared.source {
            BoardSource::Drawn(format, text) => drawn::drawn_board(self, *format, text, &declared.tiles)?,
            BoardSource::Blank(rows, cols) => drawn::blank_board(self, rows, cols, &declared.tiles)?,
            BoardSource::Input => {
                let problem = Problem::new(Code::Misplaced, "this needs the board, which has not been read yet");
                return Err(problem.help("move it below the board in the `input` block"));
            }
        };
        Ok(self.board.get_or_init(|| board))
    }

    #[inline]
    pub fn walls(&self) -> Result<&Walls> {
        self.walls.get().map_or_else(|| self.build_walls(), Ok)
    }

    #[cold]
    fn build_walls(&self) -> Result<&Walls> {
        let board = self.board()?;
        let (mut tiles, mut fixed) = (TileSet::default(), Vec::new());
        for wall in &self.program.walls {
            match Evaluator::new(self).value(wall)? {
                Value::Cell(cell) => fixed.extend(board.frame.index(cell)),
                cells if wall.ty.holds(&Type::Cell) => {
                    fixed.extend(cells.items().filter_map(|cell| board.frame.index(cell.point().ok()?)))
                }
                shown => tiles = tiles.union(&TileSet::of(&shown)),
            }
        }
        Ok(self.walls.get_or_init(|| Walls::new(board, tiles, fixed)))
    }
}
