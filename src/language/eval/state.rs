//! A state as the evaluator sees it, and what all states of one puzzle have in common.

use std::ops::Range;

use smallvec::SmallVec;

use super::{List, Set, Value};
use crate::language::board::{Frame, Point};

/// The position of a piece that is not on the board.
pub(crate) const ABSENT: u32 = u32::MAX;

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct State {
    /// For each of `Schema::pieces`, the index of its first cell, or `ABSENT`.
    pub pieces: SmallVec<[u32; 8]>,
    /// The amounts left.
    pub budgets: SmallVec<[i64; 2]>,
    pub vars: Vec<Value>,
    /// The cells whose tile is not as drawn, ascending, each with its code.
    pub tiles: Vec<(u32, i64)>,
}

impl State {
    /// The tile of a cell, unless it is as drawn.
    #[inline]
    pub fn written_tile(&self, index: usize) -> Option<i64> {
        self.tiles.binary_search_by_key(&(index as u32), |entry| entry.0).ok().map(|at| self.tiles[at].1)
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// Keeps the allocations, since every attempt at a move starts with this.
    fn clone_from(&mut self, source: &Self) {
        self.pieces.clear();
        self.pieces.extend_from_slice(&source.pieces);
        self.budgets.clear();
        self.budgets.extend_from_slice(&source.budgets);
        self.vars.clone_from(&source.vars);
        self.tiles.clone_from(&source.tiles);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PieceKind {
    pub group: usize,
    /// The tile that a piece of a `named` group was drawn with.
    pub name: Option<i64>,
    /// Its cells, as offsets from the first.
    pub shape: Vec<Point>,
}

impl PieceKind {
    /// The cells that it covers when its first cell is `first`. `None` is a cell off the board.
    pub fn cells_at(&self, frame: Frame, first: Point) -> impl Iterator<Item = Option<usize>> {
        self.shape.iter().map(move |offset| frame.index(first).and_then(|_| frame.shifted(first, *offset)))
    }

    pub fn extent(&self, axis: fn(&Point) -> i64) -> i64 {
        let values = || self.shape.iter().map(axis);
        values().max().unwrap_or(0) - values().min().unwrap_or(0) + 1
    }
}

/// The values that a var, or each of its elements, may take, numbered in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    Ints(i64, i64),
    Cells(Frame),
    Values(Vec<Value>),
}

impl Domain {
    pub fn of(values: &Value) -> Self {
        if let Value::List(List::Range(low, high)) = values
            && low <= high
        {
            return Self::Ints(*low, *high);
        }
        if let Value::Set(set) = values
            && let Set::Cells(cells, count) = &**set
            && *count == cells.frame.cells()
        {
            return Self::Cells(cells.frame);
        }
        let mut values: Vec<Value> = values.items().collect();
        values.sort();
        values.dedup();
        match values[..] {
            [Value::Int(low), .., Value::Int(high)] if high.abs_diff(low) == values.len() as u64 - 1 => {
                Self::Ints(low, high)
            }
            _ => Self::Values(values),
        }
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Ints(low, high) => high.abs_diff(*low).saturating_add(1),
            Self::Cells(frame) => frame.cells() as u64,
            Self::Values(values) => values.len() as u64,
        }
    }

    pub fn code(&self, value: &Value) -> Option<u64> {
        match (self, value) {
            (Self::Ints(low, high), Value::Int(value)) => (low..=high).contains(&value).then(|| value.abs_diff(*low)),
            (Self::Cells(frame), Value::Cell(cell)) => frame.index(*cell).map(|index| index as u64),
            (Self::Values(values), _) => values.binary_search(value).ok().map(|position| position as u64),
            _ => None,
        }
    }

    pub fn value(&self, code: u64) -> Value {
        match self {
            Self::Ints(low, _) => Value::Int(low.wrapping_add_unsigned(code)),
            Self::Cells(frame) => Value::Cell(frame.point(code as usize)),
            Self::Values(values) => values[code as usize].clone(),
        }
    }

    fn described(&self) -> String {
        match self {
            Self::Ints(low, high) => format!("{low}..{high}"),
            Self::Cells(_) => "the cells of the board".to_owned(),
            Self::Values(values) => Value::list(values.iter().take(13).cloned().collect()).quoted(),
        }
    }
}

/// How long a list may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lengths {
    pub least: usize,
    pub most: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct VarDomain {
    /// One for each list around the elements, outermost first.
    pub lists: Vec<Lengths>,
    /// Whether the elements stand in a set, inside any lists.
    pub is_set: bool,
    pub elements: Domain,
}

impl VarDomain {
    /// Says why the var cannot hold `value` inside this many of its lists, if it cannot.
    pub fn objection(&self, level: usize, value: &Value) -> Option<String> {
        let outside = |element: &Value| self.elements.code(element).is_none();
        let stray = match self.lists.get(level) {
            Some(Lengths { least, most }) if !(least..=most).contains(&&value.len()) => {
                let whose = if level == 0 { "its length" } else { "the length of a list in it" };
                let allowed =
                    if least == most { format!("is fixed at {least}") } else { format!("is {least} to {most}") };
                return Some(format!("{whose} {allowed}, and this list has {}", value.len()));
            }
            Some(_) => return value.items().find_map(|item| self.objection(level + 1, &item)),
            None if self.is_set => value.items().find(outside),
            None => outside(value).then(|| value.clone()),
        };
        stray.map(|stray| format!("{} is not in its domain, {}", stray.quoted(), self.elements.described()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Schema {
    /// Group by group, with interchangeable pieces side by side and named ones in order of name.
    pub pieces: Vec<PieceKind>,
    pub groups: Vec<Range<usize>>,
    pub caps: Vec<i64>,
    pub vars: Vec<VarDomain>,
}

pub(super) static NO_STATE: Schema =
    Schema { pieces: Vec::new(), groups: Vec::new(), caps: Vec::new(), vars: Vec::new() };

impl Schema {
    /// The runs of pieces that can be swapped without changing the state.
    pub fn classes(&self) -> Vec<Range<usize>> {
        let mut classes = Vec::new();
        let mut start = 0;
        for run in self.pieces.chunk_by(|a, b| a == b) {
            classes.push(start..start + run.len());
            start += run.len();
        }
        classes
    }
}
