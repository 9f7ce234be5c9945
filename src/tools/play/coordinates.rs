//! Tells which int parameters of a move stand for rows and columns, from where the move changes the board.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::language::board::Frame;
use crate::language::eval::Value;

/// The arguments of an available move, and the cells that it touches.
pub(super) struct Sample<'a> {
    pub arguments: &'a [Value],
    pub touched: BTreeSet<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Axis {
    Row,
    Column,
}

/// A parameter that numbers the rows or the columns.
#[derive(Clone, Copy)]
pub(super) struct Ordinate {
    parameter: usize,
    axis: Axis,
    /// Its value for the first of them.
    base: i64,
}

impl Ordinate {
    fn line(self, arguments: &[Value]) -> Option<usize> {
        let Value::Int(value) = arguments.get(self.parameter)? else { return None };
        usize::try_from(value.checked_sub(self.base)?).ok()
    }

    fn passes(self, arguments: &[Value], frame: Frame, cell: usize) -> bool {
        self.line(arguments) == Some(if self.axis == Axis::Row { cell / frame.cols } else { cell % frame.cols })
    }

    fn cells(self, arguments: &[Value], frame: Frame) -> BTreeSet<usize> {
        match (self.axis, self.line(arguments)) {
            (Axis::Row, Some(row)) if row < frame.rows => (row * frame.cols..(row + 1) * frame.cols).collect(),
            (Axis::Column, Some(col)) if col < frame.cols => (col..frame.cells()).step_by(frame.cols).collect(),
            _ => BTreeSet::new(),
        }
    }
}

/// A part of the board that a move's ints name.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Line(Ordinate),
    Cell(Ordinate, Ordinate),
}

impl Place {
    /// `None` if the move was stopped before the ints were chosen.
    pub fn cells(self, arguments: &[Value], frame: Frame) -> Option<BTreeSet<usize>> {
        match self {
            Self::Line(line) => (line.parameter < arguments.len()).then(|| line.cells(arguments, frame)),
            Self::Cell(first, second) => (second.parameter < arguments.len()).then(|| {
                let line = first.cells(arguments, frame).into_iter();
                line.filter(|cell| second.passes(arguments, frame, *cell)).collect()
            }),
        }
    }

    fn holds(self, arguments: &[Value], frame: Frame, cell: usize) -> bool {
        match self {
            Self::Line(line) => line.passes(arguments, frame, cell),
            Self::Cell(first, second) => first.passes(arguments, frame, cell) && second.passes(arguments, frame, cell),
        }
    }

    /// Whether every move touches the place that it names.
    pub fn fits(self, samples: &[Sample<'_>], frame: Frame) -> bool {
        samples.iter().all(|sample| sample.touched.iter().any(|cell| self.holds(sample.arguments, frame, *cell)))
    }
}

/// The reading that explains the most of `ints`, which are positions among the parameters.
pub(super) fn places(ints: &[usize], samples: &[Sample<'_>], frame: Frame) -> Vec<Place> {
    let mut best = (0, Vec::new());
    for base in [frame.origin, 0, 1].into_iter().unique() {
        for (axis, other) in [(Axis::Row, Axis::Column), (Axis::Column, Axis::Row)] {
            let cells = cells(ints, [axis, other], base, samples, frame);
            let lines = lines(ints, other, base, samples, frame);
            for reading in [(cells.len() * 2, cells), (lines.len(), lines)] {
                if reading.0 > best.0 {
                    best = reading;
                }
            }
        }
    }
    best.1
}

fn cells(ints: &[usize], axes: [Axis; 2], base: i64, samples: &[Sample<'_>], frame: Frame) -> Vec<Place> {
    let (mut found, mut rest) = (Vec::new(), ints);
    while let [first, second, ..] = *rest {
        let place = Place::Cell(
            Ordinate { parameter: first, axis: axes[0], base },
            Ordinate { parameter: second, axis: axes[1], base },
        );
        if place.fits(samples, frame) {
            found.push(place);
            rest = &rest[2..];
        } else {
            rest = &rest[1..];
        }
    }
    found
}

/// None, unless the moves change nothing outside them.
fn lines(ints: &[usize], axis: Axis, base: i64, samples: &[Sample<'_>], frame: Frame) -> Vec<Place> {
    let lines = ints.iter().map(|parameter| Place::Line(Ordinate { parameter: *parameter, axis, base }));
    let lines: Vec<Place> = lines.filter(|line| line.fits(samples, frame)).collect();
    let is_inside = |sample: &Sample<'_>| {
        sample.touched.iter().all(|cell| lines.iter().any(|line| line.holds(sample.arguments, frame, *cell)))
    };
    if samples.iter().all(is_inside) { lines } else { Vec::new() }
}
