//! The `input` block as a flat list of items, with what the rest of the spec says about each.

use std::sync::Arc;

use super::choices::Choices;
use super::fix::Fix;
use super::hints::Hints;
use super::style::Role;
use crate::language::check::program::{BoardSource, InputBlock, InputItem, InputKind};
use crate::language::check::{Expr, ExprKind, Op, Program};
use crate::language::eval::{Evaluator, Instance, Value};
use crate::meter::{Limits, Meter};
use crate::platform::with_stack;

/// Lines of indices into `Plan::items`.
pub(super) type Lines = Vec<Vec<usize>>;

pub(super) struct Plan<'a> {
    pub program: &'a Arc<Program>,
    pub block: &'a InputBlock,
    pub items: Vec<Item<'a>>,
    pub lines: Lines,
    /// The item that reads the board.
    pub board: Option<usize>,
    /// What `--fix` allows for the rows and the columns of the board.
    pub fixed_sides: [Option<Choices>; 2],
    pub fixed_cases: Option<Choices>,
    /// Whether what is fixed replaces the limits, rather than narrows them.
    pub unchecked: bool,
    pub hints: Hints,
    /// For each of `Program::inputs`, its item, and whether it is the list of that item's values.
    readers: Vec<(usize, bool)>,
    /// An instance that has read nothing.
    unread: Instance,
}

pub(super) struct Item<'a> {
    pub source: &'a InputItem,
    /// The block of a `repeat`.
    pub lines: Lines,
    pub role: Role,
    /// Whether a `require` reads it.
    pub required: bool,
    pub fix: Option<Fix>,
}

impl<'a> Plan<'a> {
    pub fn new(program: &'a Arc<Program>, block: &'a InputBlock, unchecked: bool) -> Self {
        let mut plan = Self {
            program,
            block,
            items: Vec::new(),
            lines: Vec::new(),
            board: None,
            fixed_sides: [None, None],
            fixed_cases: None,
            unchecked,
            hints: Hints::default(),
            readers: vec![(0, false); program.inputs.len()],
            unread: Instance::new(program.clone(), 1, Meter::start(Limits::default())),
        };
        plan.lines = plan.add_lines(&block.lines);
        plan.find_roles();
        plan.hints = Hints::new(&plan);
        plan
    }

    fn add_lines(&mut self, lines: &'a [Vec<InputItem>]) -> Lines {
        lines.iter().map(|line| line.iter().map(|source| self.add(source)).collect()).collect()
    }

    fn add(&mut self, source: &'a InputItem) -> usize {
        let item = self.items.len();
        self.items.push(Item { source, lines: Vec::new(), role: Role::Amount, required: false, fix: None });
        match &source.kind {
            InputKind::Repeat { lines, collected, .. } => {
                self.items[item].lines = with_stack(|| self.add_lines(lines));
                collected.iter().for_each(|(inner, list)| self.readers[*list] = (self.readers[*inner].0, true));
            }
            InputKind::Grid { input: None, .. } => self.board = Some(item),
            kind => input_of(kind).into_iter().for_each(|input| self.readers[input] = (item, false)),
        }
        item
    }

    /// A later use overrides an earlier one.
    fn find_roles(&mut self) {
        let program: &'a Program = self.program;
        let places = program.groups.iter().map(|group| &group.places);
        let starts = places.chain(program.vars.iter().map(|var| &var.start)).chain(&program.goal);
        let mut uses: Vec<(&Expr, Role)> = starts.clone().map(|expr| (expr, Role::Position)).collect();
        for start in starts {
            start.walk(&mut |expr| {
                uses.extend(matches!(expr.kind, ExprKind::Apply(Op::Cell, _)).then_some((expr, Role::Coordinate)))
            });
        }
        let mut sides = Vec::from_iter(self.board_sides().into_iter().flatten());
        let mut conditions = Vec::from_iter(super::trial::top_level_requires(program));
        for item in &self.items {
            match &item.source.kind {
                InputKind::Repeat { count: Some(length), .. } | InputKind::Text { length: Some(length), .. } => {
                    uses.push((length, Role::Length))
                }
                InputKind::Grid { size: Some(size), .. } => sides.extend([&size.0, &size.1]),
                InputKind::Require(condition) => conditions.push(condition),
                _ => {}
            }
        }
        for (expr, role) in uses.into_iter().chain(sides.into_iter().map(|side| (side, Role::Side))) {
            for input in self.reads(expr).inputs {
                self.items[self.readers[input].0].role = role;
            }
        }
        for input in conditions.into_iter().flat_map(|condition| self.reads(condition).inputs).collect::<Vec<_>>() {
            self.items[self.readers[input].0].required = true;
        }
    }

    /// What gives the rows and the columns of the board.
    pub fn board_sides(&self) -> Option<[&'a Expr; 2]> {
        let program: &'a Program = self.program;
        match (&program.board.as_ref()?.source, self.board.map(|item| &self.items[item].source.kind)) {
            (BoardSource::Blank(rows, cols), _) => Some([rows, cols]),
            (_, Some(InputKind::Grid { size: Some(size), .. })) => Some([&size.0, &size.1]),
            _ => None,
        }
    }

    /// The item that reads `input`, and whether `input` is the list of all its values.
    pub fn reader(&self, input: usize) -> (usize, bool) {
        self.readers[input]
    }

    /// The item whose latest value `expr` simply is.
    pub fn item_named_by(&self, expr: &Expr) -> Option<usize> {
        let ExprKind::Input(input) = expr.kind else { return None };
        Some(self.readers[input]).filter(|(_, listed)| !listed).map(|(item, _)| item)
    }

    /// The value of `expr`, if no input can change it.
    pub fn constant(&self, expr: &Expr) -> Option<Value> {
        let reads_state = |expr: &Expr| {
            use ExprKind as E;
            matches!(expr.kind, E::Var(_) | E::Budget(_) | E::Spent(_) | E::Pieces(_) | E::Cost)
        };
        let reads = self.reads(expr);
        let varies = reads.tiles || !reads.inputs.is_empty() || expr.contains(reads_state);
        (!varies && expr.free_locals().is_empty()).then(|| Evaluator::new(&self.unread).value(expr).ok())?
    }

    /// What `expr` depends on, itself or through constants.
    pub fn reads(&self, expr: &Expr) -> Reads {
        let (mut reads, mut waiting, mut constants) = (Reads::default(), vec![expr], Vec::new());
        while let Some(expr) = waiting.pop() {
            expr.walk(&mut |inner| match inner.kind {
                ExprKind::Input(input) if !reads.inputs.contains(&input) => reads.inputs.push(input),
                ExprKind::Constant(constant) if !constants.contains(&constant) => {
                    constants.push(constant);
                    waiting.push(&self.program.constants[constant].value);
                }
                ExprKind::Apply(op, _) if op.reads_tiles() || matches!(op, Op::Distances | Op::Fence) => {
                    reads.tiles = true
                }
                ExprKind::Apply(op, _) => reads.sides |= op.needs_board(),
                _ => {}
            });
        }
        reads
    }
}

#[derive(Default)]
pub(super) struct Reads {
    pub inputs: Vec<usize>,
    pub tiles: bool,
    /// The size of the board.
    pub sides: bool,
}

/// The input that an item gives a value to.
pub(super) fn input_of(kind: &InputKind) -> Option<usize> {
    match kind {
        InputKind::Int { input, .. }
        | InputKind::Word { input, .. }
        | InputKind::Text { input, .. }
        | InputKind::Cell { input, .. } => Some(*input),
        InputKind::Grid { input, .. } => *input,
        InputKind::Repeat { .. } | InputKind::Require(_) => None,
    }
}
