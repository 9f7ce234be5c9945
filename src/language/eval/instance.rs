//! A program bound to one case of its input: constants, board and walls, each worked out when first needed.

use std::sync::{Arc, OnceLock};

use super::{Aids, Evaluator, Fault, Outcome, Queries, Value};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::language::board::{Board, Coordinates, Frame, Walls};
use crate::language::check::Program;
use crate::language::check::program::Constant;
use crate::language::value::check_length;
use crate::limits;
use crate::meter::Meter;
use crate::platform::{stack_depth, with_stack};

pub(crate) struct Instance {
    pub program: Arc<Program>,
    /// From 1.
    pub case: usize,
    /// From the ignored text that stands with it in the input. It is one line, and never empty.
    pub title: Option<String>,
    pub meter: Arc<Meter>,
    /// The limit on loop rounds. No collection is built that has more elements.
    pub most_rounds: u64,
    /// `None` until it is read.
    pub inputs: Vec<Option<Value>>,
    /// Warnings that the input may be meant otherwise than it was read.
    pub doubts: Vec<Problem>,
    /// Budgets that start with another amount than the spec gives them, each with that amount.
    pub granted: Vec<(usize, i64)>,
    pub aids: Aids,
    constants: Vec<OnceLock<Outcome<Value>>>,
    /// Those that are the same in every case, for all the cases of one input. Errors are not kept here.
    shared: Option<Arc<[OnceLock<Value>]>>,
    board: OnceLock<Board>,
    walls: OnceLock<Walls>,
}

impl Instance {
    pub fn new(program: Arc<Program>, case: usize, meter: Arc<Meter>) -> Self {
        Self {
            case,
            title: None,
            meter,
            most_rounds: limits::LOOP_ROUNDS,
            inputs: vec![None; program.inputs.len()],
            doubts: Vec::new(),
            granted: Vec::new(),
            aids: Aids::default(),
            constants: vec![OnceLock::new(); program.constants.len()],
            shared: None,
            board: OnceLock::new(),
            walls: OnceLock::new(),
            program,
        }
    }

    /// Makes the instances of an input's cases, which share the constants that do not depend on the case.
    pub fn cases(program: Arc<Program>, meter: Arc<Meter>, aids: Aids) -> impl Fn(usize) -> Self {
        let shared: Arc<[OnceLock<Value>]> = vec![OnceLock::new(); program.constants.len()].into();
        move |case| Self {
            shared: Some(shared.clone()),
            aids: aids.clone(),
            ..Self::new(program.clone(), case, meter.clone())
        }
    }

    /// The same case, if some budgets started with other amounts.
    pub fn granting(&self, granted: Vec<(usize, i64)>, meter: Arc<Meter>) -> Self {
        Self {
            title: self.title.clone(),
            inputs: self.inputs.clone(),
            granted,
            aids: self.aids.clone(),
            constants: self.constants.clone(),
            board: self.board.clone(),
            ..Self::new(self.program.clone(), self.case, meter)
        }
    }

    pub fn coordinates(&self) -> Coordinates {
        Coordinates { origin: self.program.origin, wrap: self.program.wrap }
    }

    pub fn frame(&self, rows: usize, cols: usize) -> Frame {
        self.coordinates().frame(rows, cols)
    }

    /// Refuses a collection of `length` `T`s that would pass a limit.
    pub(super) fn make_room<T>(&self, length: usize) -> Result<()> {
        self.check_elements(length)?;
        self.meter.reserve(length.saturating_mul(size_of::<T>()))
    }

    pub(super) fn check_elements(&self, length: usize) -> Result<()> {
        check_length(if length as u64 > self.most_rounds { usize::MAX } else { length })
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

    /// Its value, if that has been worked out.
    #[inline]
    pub fn known_constant(&self, constant: usize) -> Option<&Value> {
        match self.constants[constant].get() {
            Some(outcome) => outcome.as_ref().ok(),
            None => self.shared.as_ref()?[constant].get(),
        }
    }

    pub fn constant(&self, constant: usize, queries: Option<&dyn Queries>) -> Outcome<Value> {
        if let Some(known) = self.constants[constant].get() {
            return known.clone();
        }
        let Constant { name, value, varies } = &self.program.constants[constant];
        let shared = self.shared.as_ref().filter(|_| !varies).map(|shared| &shared[constant]);
        let outcome = match shared.and_then(OnceLock::get) {
            Some(known) => Ok(known.clone()),
            None if stack_depth() > limits::EXPRESSION_DEPTH => return Err(too_long_a_chain(name.span).into()),
            None => {
                let work_out = || with_stack(|| Evaluator { queries, ..Evaluator::new(self) }.value(value));
                self.aids.timed(name.span.to(value.span), work_out)
            }
        };
        if let (Some(shared), Ok(value)) = (shared, &outcome) {
            shared.get_or_init(|| value.clone());
        }
        match outcome {
            // It may yet succeed, once the input is read or with queries at hand.
            Err(Fault::Error(problem)) if problem.code == Code::Misplaced => Err(problem.into()),
            _ => self.constants[constant].get_or_init(|| outcome).clone(),
        }
    }

    #[inline]
    pub fn board(&self) -> Result<&Board> {
        get_or_build(&self.board, || self.build_board())
    }

    /// The board, if that has been worked out.
    pub fn known_board(&self) -> Option<&Board> {
        self.board.get()
    }

    #[cfg(kernels)]
    pub fn known_walls(&self) -> Option<&Walls> {
        self.walls.get()
    }

    #[inline]
    pub fn walls(&self) -> Result<&Walls> {
        get_or_build(&self.walls, || self.build_walls())
    }
}

#[inline]
fn get_or_build<T>(cell: &OnceLock<T>, build: impl FnOnce() -> Result<T>) -> Result<&T> {
    #[cold]
    fn fill<T>(cell: &OnceLock<T>, build: impl FnOnce() -> Result<T>) -> Result<&T> {
        let built = build()?;
        Ok(cell.get_or_init(|| built))
    }
    match cell.get() {
        Some(built) => Ok(built),
        None => fill(cell, build),
    }
}

fn too_long_a_chain(constant: Span) -> Problem {
    let message = format!("this is over the expression depth limit of {} constants", limits::EXPRESSION_DEPTH);
    Problem::at(Code::TooLarge, constant, message).help("each of them needs the one before: use a loop in a `fn`")
}
