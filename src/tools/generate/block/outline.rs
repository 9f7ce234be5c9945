//! The `input` block as a flat list of items, with what the rest of the spec says about each.

use std::sync::Arc;

use super::distinct::DistinctRule;
use crate::language::board::{IntervalSet, Point};
use crate::language::check::input_block::Extent;
use crate::language::check::program::{BoardSource, InputBlock, InputItem, InputKind};
use crate::language::check::{Expr, ExprKind, Op, Place, Program, Reads, StatementKind};
use crate::language::eval::{Evaluator, Instance};
use crate::language::input::{Instances, read_cases};
use crate::language::value::Value;
use crate::meter::{Limits, Meter};
use crate::platform::with_stack;
use crate::tools::generate::style::IntRole;

/// Lines of indices into `Outline::items`.
pub(crate) type Lines = Vec<Vec<usize>>;

pub(crate) struct Outline<'a> {
    pub program: &'a Arc<Program>,
    pub block: &'a InputBlock,
    pub items: Vec<OutlineItem<'a>>,
    pub lines: Lines,
    /// The item that reads the board.
    pub board: Option<usize>,
    /// What `--fix` allows for the rows and the columns of the board.
    pub fixed_sides: [Option<IntervalSet>; 2],
    pub fixed_cases: Option<IntervalSet>,
    /// Whether what is fixed replaces the limits, rather than narrows them.
    pub unchecked: bool,
    /// One for each of `Program::inputs`.
    pub sources: Vec<InputSource>,
    /// The ints that seem to give the size of a computed board.
    pub computed_sizes: Vec<usize>,
    pub distinct: Vec<DistinctRule<'a>>,
    /// An instance that has read nothing.
    unread: Instance,
}

pub(crate) struct OutlineItem<'a> {
    pub source: &'a InputItem,
    /// The block of a `repeat`.
    pub lines: Lines,
    /// The item after it and its block.
    pub end: usize,
    pub role: IntRole,
    /// Whether a `require` reads it.
    pub required: bool,
    /// Whether a `require` may ask for its values, or its tiles, to differ.
    pub is_distinct: bool,
    pub fix: Option<Fix>,
}

/// Where an input gets its value.
#[derive(Clone, Copy, Default)]
pub(crate) struct InputSource {
    pub item: usize,
    /// Whether it is the list of all the item's values.
    pub is_list: bool,
}

/// One value of an item: inside `repeat`, an item has many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DatumId {
    pub item: usize,
    pub nth: usize,
}

/// What `--fix` allows an item to be.
pub(crate) enum Fix {
    Ints(IntervalSet),
    Text(String),
    Cell(Point),
}

impl Fix {
    /// Whether it leaves only one value.
    pub fn is_exact(&self) -> bool {
        !matches!(self, Self::Ints(ints) if ints.len() > 1)
    }
}

impl<'a> Outline<'a> {
    pub fn new(program: &'a Arc<Program>, block: &'a InputBlock, unchecked: bool) -> Self {
        let mut outline = Self {
            program,
            block,
            items: Vec::new(),
            lines: Vec::new(),
            board: None,
            fixed_sides: [None, None],
            fixed_cases: None,
            unchecked,
            sources: vec![InputSource::default(); program.inputs.len()],
            computed_sizes: Vec::new(),
            distinct: Vec::new(),
            unread: Instance::new(program.clone(), 1, Meter::start(Limits::default())),
        };
        outline.lines = outline.add_lines(&block.lines);
        outline.find_roles();
        outline.find_required();
        outline
    }

    fn add_lines(&mut self, lines: &'a [Vec<InputItem>]) -> Lines {
        let mut added: Lines = Vec::new();
        for line in lines {
            let items: Vec<usize> = line.iter().map(|source| self.add(source)).collect();
            // What reads nothing, or goes on with the line before, starts no line of the input.
            let first = line.iter().map(|item| &item.kind).find(|kind| !kind.reads_nothing());
            match (first, added.last_mut()) {
                (None | Some(InputKind::Repeat { extent: Extent::SameLine, .. }), Some(last)) => last.extend(items),
                _ => added.push(items),
            }
        }
        added
    }

    fn add(&mut self, source: &'a InputItem) -> usize {
        let item = self.items.len();
        self.items.push(OutlineItem {
            source,
            lines: Vec::new(),
            end: item + 1,
            role: IntRole::Amount,
            required: false,
            is_distinct: false,
            fix: None,
        });
        match &source.kind {
            InputKind::Repeat { lines, collected, .. } => {
                self.items[item].lines = with_stack(|| self.add_lines(lines));
                self.items[item].end = self.items.len();
                for &(inner, list) in collected {
                    self.sources[list] = InputSource { item: self.sources[inner].item, is_list: true };
                }
            }
            InputKind::Grid { input: None, .. } => self.board = Some(item),
            kind => {
                if let Some(input) = input_of(kind) {
                    self.sources[input] = InputSource { item, is_list: false };
                }
            }
        }
        item
    }

    /// A later use overrides an earlier one.
    fn find_roles(&mut self) {
        let program: &'a Program = self.program;
        let places = program.groups.iter().map(|group| &group.places);
        let mut starts: Vec<&Expr> =
            places.chain(program.vars.iter().map(|var| &var.start)).chain(&program.goal).collect();
        for statement in program.start_blocks().flatten() {
            statement.walk(&mut |statement| {
                if let StatementKind::Assign(Place::Piece(_) | Place::Var(_), start) = &statement.kind {
                    starts.push(start);
                }
            });
        }
        let mut cells = Vec::new();
        for start in &starts {
            start.walk(&mut |expr| {
                if matches!(expr.kind, ExprKind::Apply(Op::Cell, _)) {
                    cells.push(expr);
                }
            });
        }
        let mut lengths = Vec::new();
        let mut sides = self.board_sides().map(Vec::from).unwrap_or_default();
        for item in &self.items {
            match &item.source.kind {
                InputKind::Repeat { extent: Extent::Counted(length), .. }
                | InputKind::Text { length: Some(length), .. } => {
                    lengths.push(length);
                }
                InputKind::Grid { size: Some(size), .. } => sides.extend([&size.0, &size.1]),
                _ => {}
            }
        }
        self.give_role(&starts, IntRole::Position);
        self.give_role(&cells, IntRole::Coordinate);
        self.give_role(&lengths, IntRole::Length);
        self.give_role(&sides, IntRole::Side);
        self.computed_sizes = self.sizes_of_computed_board();
        for &item in &self.computed_sizes {
            self.items[item].role = IntRole::Side;
        }
    }

    fn give_role(&mut self, uses: &[&Expr], role: IntRole) {
        for expr in uses {
            for item in self.items_read_by(expr) {
                self.items[item].role = role;
            }
        }
    }

    fn find_required(&mut self) {
        let mut conditions: Vec<&'a Expr> = top_level_requires(self.program).collect();
        for item in &self.items {
            if let InputKind::Require { condition, .. } = &item.source.kind {
                conditions.push(condition);
            }
        }
        for condition in conditions {
            for item in self.items_read_by(condition) {
                self.items[item].required = true;
            }
            self.find_distinct(condition);
        }
    }

    pub fn items_read_by(&self, expr: &Expr) -> Vec<usize> {
        self.reads(expr).inputs.iter().map(|input| self.sources[*input].item).collect()
    }

    /// Whether `item` is `outer`, or in its block.
    pub fn is_within(&self, item: usize, outer: usize) -> bool {
        (outer..self.items[outer].end).contains(&item)
    }

    /// For an input that is a list, the `repeat` that makes it and the input of its rounds.
    pub fn collector_of(&self, list: usize) -> Option<(usize, usize)> {
        self.items.iter().enumerate().find_map(|(item, own)| {
            let InputKind::Repeat { collected, .. } = &own.source.kind else { return None };
            collected.iter().find(|(_, outer)| *outer == list).map(|(inner, _)| (item, *inner))
        })
    }

    pub fn board_id(&self) -> Option<DatumId> {
        self.board.map(|item| DatumId { item, nth: 0 })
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

    /// The `EXPR` of `board = EXPR`.
    pub fn computed_board(&self) -> Option<&'a Expr> {
        let program: &'a Program = self.program;
        if let BoardSource::Computed(rows) = &program.board.as_ref()?.source { Some(rows) } else { None }
    }

    /// The item whose latest value `expr` simply is.
    pub fn item_named_by(&self, expr: &Expr) -> Option<usize> {
        let ExprKind::Input(input) = expr.kind else { return None };
        let source = self.sources[input];
        (!source.is_list).then_some(source.item)
    }

    /// The value of `expr`, if no input can change it.
    pub fn constant(&self, expr: &Expr) -> Option<Value> {
        let reads = self.reads(expr);
        let reads_input = reads.tiles || reads.drawing || !reads.inputs.is_empty();
        if reads_input || reads.state(&self.program.effects) || !reads.locals.is_empty() {
            return None;
        }
        Evaluator::new(&self.unread).value(expr).ok()
    }

    /// The cases of the spec's examples, whatever their ranges.
    pub fn example_cases(&self) -> impl Iterator<Item = Instance> {
        let inputs = self.program.examples.iter().filter_map(|example| example.input.as_ref());
        let read = inputs.filter_map(|input| {
            read_cases(self.program, &input.text, &self.unread.meter, Default::default(), true).ok()
        });
        read.flat_map(Instances::into_vec)
    }

    pub fn reads(&self, expr: &Expr) -> Reads {
        expr.reads_through_constants(self.program)
    }
}

pub(crate) fn top_level_requires(program: &Program) -> impl Iterator<Item = &Expr> {
    program.script.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Require(condition, _) if condition.free_locals().is_empty() => Some(condition),
        _ => None,
    })
}

/// The input that an item gives a value to.
pub(crate) fn input_of(kind: &InputKind) -> Option<usize> {
    match kind {
        InputKind::Int { input, .. }
        | InputKind::Word { input, .. }
        | InputKind::Text { input, .. }
        | InputKind::Line { input }
        | InputKind::Cell { input, .. } => Some(*input),
        InputKind::Grid { input, .. } => *input,
        InputKind::Repeat { .. } | InputKind::Require { .. } => None,
    }
}
