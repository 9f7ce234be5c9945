//! The cases that have been read. An input may have a million, so all but the first are kept as little more than ints.

use std::collections::BTreeMap;

use super::sketch::SketchedCase;
use crate::diagnostic::{Problem, Result};
use crate::language::board::Board;
use crate::language::check::program::{self, BoardSource};
use crate::language::eval::{Instance, Value};
use crate::meter::Meter;

/// This many are kept as they are, with the constants that reading them has worked out.
const WHOLE_CASES: usize = 1_000;

pub(crate) struct Instances {
    pub first: Vec<Instance>,
    pub rest: PackedInstances,
    /// One for each case, if the input is a sketch.
    pub sketches: Vec<SketchedCase>,
}

pub(crate) struct PackedInstances {
    /// Makes a case of that number, with nothing read.
    unread: Box<dyn Fn(usize) -> Instance + Send + Sync>,
    len: usize,
    /// One for each input.
    columns: Vec<Column>,
    /// Empty unless the board is read.
    boards: Vec<Board>,
    /// The titles, one after another, and where that of each case ends. Both are empty if nothing was ignored.
    titles: String,
    title_ends: Vec<usize>,
    /// By position.
    doubts: BTreeMap<usize, Vec<Problem>>,
}

enum Column {
    /// An input inside a `repeat` has no value once that is over.
    Unset,
    Ints(Vec<i64>),
    Values(Vec<Option<Value>>),
}

impl Instances {
    /// None yet, with the spec, the meter and the aids of an instance.
    pub(super) fn like(Instance { program, meter, aids, .. }: &Instance) -> Self {
        let rest = PackedInstances {
            unread: Box::new(Instance::cases(program.clone(), meter.clone(), aids.clone())),
            len: 0,
            columns: program.inputs.iter().map(|_| Column::Unset).collect(),
            boards: Vec::new(),
            titles: String::new(),
            title_ends: Vec::new(),
            doubts: BTreeMap::new(),
        };
        Self { first: Vec::new(), rest, sketches: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.first.len() + self.rest.len
    }

    /// The next case, with nothing read.
    pub(super) fn unread(&self) -> Instance {
        (self.rest.unread)(self.len() + 1)
    }

    pub(super) fn push(&mut self, instance: Instance) -> Result<()> {
        if self.first.len() == WHOLE_CASES {
            return self.rest.push(instance);
        }
        self.first.push(instance);
        Ok(())
    }

    /// One for each case.
    pub(super) fn set_titles<'t>(&mut self, mut titles: impl Iterator<Item = Option<&'t str>>) {
        for (instance, title) in self.first.iter_mut().zip(&mut titles) {
            instance.title = title.map(str::to_owned);
        }
        for title in titles {
            self.rest.titles.push_str(title.unwrap_or_default());
            self.rest.title_ends.push(self.rest.titles.len());
        }
    }

    /// Those of the last case, if there is one.
    pub(super) fn last_doubts(&mut self) -> Option<&mut Vec<Problem>> {
        match self.rest.len.checked_sub(1) {
            Some(last) => Some(self.rest.doubts.entry(last).or_default()),
            None => Some(&mut self.first.last_mut()?.doubts),
        }
    }

    pub(super) fn all_doubts(&mut self) -> impl Iterator<Item = &mut Problem> {
        self.first.iter_mut().map(|instance| &mut instance.doubts).chain(self.rest.doubts.values_mut()).flatten()
    }

    pub(super) fn has_doubts(&self) -> bool {
        self.first.iter().any(|instance| !instance.doubts.is_empty()) || self.rest.doubts().next().is_some()
    }

    pub fn into_vec(mut self) -> Vec<Instance> {
        self.first.extend((0..self.rest.len).map(|position| self.rest.get(position)));
        self.first
    }
}

impl PackedInstances {
    pub fn len(&self) -> usize {
        self.len
    }

    fn push(&mut self, mut instance: Instance) -> Result<()> {
        for (column, input) in self.columns.iter_mut().zip(&mut instance.inputs) {
            column.push(self.len, input.take(), &instance.meter)?;
        }
        if let Some(program::Board { source: BoardSource::Input, .. }) = instance.program.board {
            instance.meter.grow(&mut self.boards, 1)?;
            self.boards.push(instance.board()?.clone());
        }
        if !instance.doubts.is_empty() {
            self.doubts.insert(self.len, instance.doubts);
        }
        self.len += 1;
        Ok(())
    }

    pub fn get(&self, position: usize) -> Instance {
        let mut instance = (self.unread)(WHOLE_CASES + position + 1);
        for (input, column) in instance.inputs.iter_mut().zip(&self.columns) {
            *input = column.get(position);
        }
        if let Some(board) = self.boards.get(position) {
            instance.set_board(board.clone());
        }
        instance.title = self.title(position).map(str::to_owned);
        instance.doubts.extend(self.doubts.get(&position).into_iter().flatten().cloned());
        instance
    }

    fn title(&self, position: usize) -> Option<&str> {
        let end = *self.title_ends.get(position)?;
        let start = position.checked_sub(1).map_or(0, |before| self.title_ends[before]);
        (start < end).then(|| &self.titles[start..end])
    }

    /// Of those that have one.
    pub fn titles(&self) -> impl Iterator<Item = &str> {
        (0..self.title_ends.len()).filter_map(|position| self.title(position))
    }

    /// Each with the position of its case, ascending.
    pub fn doubts(&self) -> impl Iterator<Item = (usize, &Problem)> {
        self.doubts.iter().flat_map(|(position, doubts)| doubts.iter().map(|doubt| (*position, doubt)))
    }
}

impl Column {
    /// It has `len` values so far.
    fn push(&mut self, len: usize, value: Option<Value>, meter: &Meter) -> Result<()> {
        match (&mut *self, value) {
            (Self::Unset, None) => {}
            (Self::Unset, Some(Value::Int(int))) if len == 0 => *self = Self::Ints(vec![int]),
            (Self::Ints(ints), Some(Value::Int(int))) => {
                meter.grow(ints, 1)?;
                ints.push(int);
            }
            (Self::Values(values), value) => {
                meter.grow(values, 1)?;
                values.push(value);
            }
            (Self::Unset | Self::Ints(_), value) => {
                *self = Self::Values((0..len).map(|position| self.get(position)).chain([value]).collect());
            }
        }
        Ok(())
    }

    fn get(&self, position: usize) -> Option<Value> {
        match self {
            Self::Unset => None,
            Self::Ints(ints) => Some(Value::Int(ints[position])),
            Self::Values(values) => values[position].clone(),
        }
    }
}
