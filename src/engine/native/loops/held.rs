//! The values that stay the same while a loop runs. They are worked out on the way in, and the code is compiled for the
//! way in which they were kept at first.

use super::kind::{Kind, is_small};
use super::unit::Address;
use crate::language::board::{Frame, Tiles};
use crate::language::check::{Expr, ExprKind, Op, Slot};
use crate::language::eval::{Evaluator, Instance, List, Map, Set, Text, Value};
use crate::language::value::{Row, WordKind};

pub(super) struct Held<'p> {
    pub recipe: Recipe<'p>,
    pub shape: Shape,
    /// Of a scalar's words.
    pub address: Address,
}

pub(super) enum Recipe<'p> {
    Local(Slot),
    /// An expression with no parts.
    Leaf(&'p Expr),
    /// On values that are held before this one. It takes no time to speak of.
    Apply(Op, Vec<usize>),
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Shape {
    /// It has no value, or none yet.
    Absent,
    Scalar {
        kind: Kind,
        is_small: bool,
    },
    Boxed,
}

impl Recipe<'_> {
    pub fn value(&self, evaluator: &mut Evaluator<'_>, earlier: &[Value]) -> Option<Value> {
        match self {
            Self::Local(slot) => evaluator.locals.get(*slot).cloned(),
            // Working one out may take any time, and the loop may never ask for it.
            Self::Leaf(expr) if let ExprKind::Constant(_) = expr.kind => evaluator.at_hand(expr).cloned(),
            Self::Leaf(expr) => evaluator.value(expr).ok(),
            Self::Apply(op, operands) => {
                let is_ready = !op.needs_board() || evaluator.instance.known_board().is_some();
                let operands: Vec<Value> = operands.iter().map(|held| earlier[*held].clone()).collect();
                is_ready.then(|| evaluator.apply(*op, &operands).ok())?
            }
        }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Local(a), Self::Local(b)) => a == b,
            (Self::Apply(op, own), Self::Apply(other, operands)) => op == other && own == operands,
            (Self::Leaf(a), Self::Leaf(b)) => match (&a.kind, &b.kind) {
                (ExprKind::Constant(a), ExprKind::Constant(b)) | (ExprKind::Input(a), ExprKind::Input(b)) => a == b,
                (ExprKind::Int(a), ExprKind::Int(b)) => a == b,
                _ => std::ptr::eq(*a, *b),
            },
            _ => false,
        }
    }
}

impl Shape {
    pub fn of(value: Option<&Value>, is_cautious: bool) -> Self {
        let Some(value) = value else { return Self::Absent };
        let Some(kind) = Kind::of_value(value) else { return Self::Boxed };
        let mut are_small = !is_cautious;
        kind.unbox(value, &mut |word| are_small &= is_small(word));
        Self::Scalar { kind, is_small: are_small }
    }

    /// Whether code for this shape serves `value`. Shows `put` the words of a scalar.
    pub fn admits(&self, value: Option<&Value>, put: &mut impl FnMut(i64)) -> bool {
        match (self, value) {
            (Self::Absent, None) | (Self::Boxed, Some(_)) => true,
            (Self::Scalar { kind, is_small: needs_small }, Some(value)) => {
                let mut fits = true;
                let is_of_kind = kind.unbox(value, &mut |word| {
                    fits &= !needs_small || is_small(word);
                    put(word);
                });
                is_of_kind && fits
            }
            _ => false,
        }
    }
}

/// An array that the code reads for itself. Its memory has the fields of `Extent`.
pub(super) struct Table {
    pub of: TableOf,
    /// `None` if there is no such array.
    pub form: Option<Form>,
    pub address: Address,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TableOf {
    Held(usize),
    /// Of the board as drawn.
    Tiles,
    Open,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Words(WordKind),
    Characters,
    /// Each of the rest has an element for each cell of a frame.
    Steps,
    Bits,
    Tiles {
        is_wide: bool,
        are_numbers: bool,
    },
}

/// It is never empty.
pub(super) struct Extent {
    pub first: usize,
    /// The length, if it is not for cells.
    pub rows: usize,
    pub cols: usize,
}

impl TableOf {
    /// The array lives as long as `instance` and `held`.
    pub fn locate(self, instance: &Instance, held: &[Value]) -> Option<(Form, Extent)> {
        let (form, first, frame) = match self {
            Self::Held(value) => return locate_in(&held[value], instance).filter(|(_, extent)| extent.rows > 0),
            Self::Tiles => {
                let board = instance.known_board()?;
                let (form, first) = of_tiles(&board.tiles, board.numbers);
                (form, first, board.frame)
            }
            Self::Open => {
                let frame = instance.known_board()?.frame;
                (Form::Tiles { is_wide: false, are_numbers: true }, address_of(&instance.known_walls()?.open), frame)
            }
        };
        Some((form, for_cells(first, frame, instance)?))
    }
}

/// The array does not move with `value`.
pub(super) fn locate_in(value: &Value, instance: &Instance) -> Option<(Form, Extent)> {
    let (form, first, frame) = match value {
        Value::List(_) | Value::Text(_) => return locate_items(value),
        Value::Set(set) if let Set::Cells(cells, _) = &**set => (Form::Bits, address_of(&cells.words), cells.frame),
        Value::Map(map) if let Map::Steps { frame, steps, .. } = &**map => (Form::Steps, address_of(steps), *frame),
        Value::Map(map) if let Map::Grid { frame, tiles, numbers } = &**map => {
            let (form, first) = of_tiles(tiles, *numbers);
            (form, first, *frame)
        }
        _ => return None,
    };
    Some((form, for_cells(first, frame, instance)?))
}

fn locate_items(value: &Value) -> Option<(Form, Extent)> {
    let (form, first) = match value {
        Value::List(List::Items(row)) if let Row::Words(kind, words) = &**row => {
            (Form::Words(*kind), address_of(words))
        }
        Value::Text(text @ (Text::Many(_) | Text::Growing(_))) => (Form::Characters, address_of(text)),
        _ => return None,
    };
    Some((form, Extent { first, rows: value.len(), cols: 1 }))
}

fn of_tiles(tiles: &Tiles, are_numbers: bool) -> (Form, usize) {
    match tiles {
        Tiles::Bytes(tiles) => (Form::Tiles { is_wide: false, are_numbers }, address_of(tiles)),
        Tiles::Wide(tiles) => (Form::Tiles { is_wide: true, are_numbers }, address_of(tiles)),
    }
}

fn for_cells(first: usize, frame: Frame, instance: &Instance) -> Option<Extent> {
    let Frame { rows, cols, origin, .. } = frame;
    (origin == instance.program.origin && frame.cells() > 0).then_some(Extent { first, rows, cols })
}

pub(super) fn address_of<T>(elements: &[T]) -> usize {
    elements.as_ptr().expose_provenance()
}
