//! What is known of a value at compile time, and its nodes.

use std::rc::Rc;

use super::Lowering;
use super::coded::Needed;
use super::flood::Spread;
use super::grown::Grown;
use super::ir::{FALSE, Id, Interval, Lowered, TRUE, ZERO};
use super::prefix::Prefix;
use crate::language::board::Point;
use crate::language::eval::{Domain, Value};

/// What has no more possible values than this is looked up by a table of them all.
const FEW_VALUES: u64 = 1024;
/// This many values are compared one by one, and this many if there is no better way.
const FEW_COMPARED: usize = 4;
const MOST_COMPARED: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Symbol {
    Constant(Value),
    /// One of some known values.
    Pick(Pick),
    Int(Id),
    Bool(Id),
    Cell(SymbolicCell),
    Direction(Id, Id),
    Range(Id, Id),
    Items(SequenceKind, Rc<[GuardedItem]>),
    Prefix(Prefix),
    Grown(Grown),
    /// Texts that are known or picked, one after another.
    Text(Rc<[Symbol]>),
    Tuple(Rc<[Symbol]>),
    /// A list of `Tuple`s, each of a key and a value. Of two equal keys the later wins.
    Map(Rc<Symbol>),
    /// A map from `distances`, which is searched when it is looked in.
    Distances(Rc<Spread>),
    /// A set, as a bit for each value of a domain.
    Mask(Rc<[Id]>, Rc<Domain>),
    /// A group, and a position in it.
    Piece(usize, Id),
    Group(usize),
    /// Not compiled. Using it bails out.
    Opaque,
}

/// `options[index - first]`. Where `None` stands, the index never is.
#[derive(Clone, Debug)]
pub(super) struct Pick {
    pub index: Id,
    pub first: i64,
    pub options: Rc<[Option<Value>]>,
}

/// A cell in all the ways that it may be needed. The unused ones cost nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SymbolicCell {
    pub row: Id,
    pub col: Id,
    pub inside: Id,
    /// Meaningless off the board.
    pub index: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SequenceKind {
    List,
    /// A set, ascending and without repeats.
    Set,
    /// A set, in any order and perhaps with repeats.
    Bag,
}

/// An item of a collection, which is there only if a condition holds.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct GuardedItem {
    pub present: Id,
    pub value: Symbol,
}

/// What type a symbol has, as far as lowering cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ValueKind {
    Int,
    Bool,
    Cell,
    Direction,
    Tuple,
    List,
    Set,
    Map,
    Other,
}

impl Symbol {
    pub fn of(value: Value) -> Self {
        if matches!(value, Value::Failed(_) | Value::Big(_)) { Self::Opaque } else { Self::Constant(value) }
    }

    pub fn known_int(int: i64) -> Self {
        Self::Constant(Value::Int(int))
    }

    pub fn known_bool(truth: bool) -> Self {
        Self::Constant(Value::Bool(truth))
    }

    pub fn list(items: Vec<GuardedItem>) -> Self {
        Self::Items(SequenceKind::List, items.into())
    }

    pub fn bag(items: Vec<GuardedItem>) -> Self {
        Self::Items(SequenceKind::Bag, items.into())
    }

    pub fn as_constant(&self) -> Option<&Value> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    pub fn as_pick(&self) -> Option<&Pick> {
        if let Self::Pick(pick) = self { Some(pick) } else { None }
    }

    pub fn mask_domain(&self) -> Option<&Rc<Domain>> {
        if let Self::Mask(_, domain) = self { Some(domain) } else { None }
    }

    pub fn is_tabled(&self) -> bool {
        matches!(self, Self::Constant(_) | Self::Pick(_))
    }

    /// The values that a constant or a pick may have.
    pub fn tabled_values(&self) -> Vec<Value> {
        match self {
            Self::Constant(value) => vec![value.clone()],
            Self::Pick(pick) => pick.values().cloned().collect(),
            _ => Vec::new(),
        }
    }

    pub fn kind(&self) -> ValueKind {
        let of_value = |value: &Value| match value {
            Value::Int(_) => ValueKind::Int,
            Value::Bool(_) => ValueKind::Bool,
            Value::Cell(_) => ValueKind::Cell,
            Value::Direction(_) => ValueKind::Direction,
            Value::List(_) => ValueKind::List,
            Value::Set(_) => ValueKind::Set,
            Value::Tuple(_) => ValueKind::Tuple,
            Value::Map(_) => ValueKind::Map,
            _ => ValueKind::Other,
        };
        match self {
            Self::Constant(value) => of_value(value),
            Self::Pick(pick) => pick.values().next().map_or(ValueKind::Other, of_value),
            Self::Int(_) => ValueKind::Int,
            Self::Bool(_) => ValueKind::Bool,
            Self::Cell(_) => ValueKind::Cell,
            Self::Direction(..) => ValueKind::Direction,
            Self::Range(..) | Self::Items(SequenceKind::List, _) | Self::Prefix(_) | Self::Grown(_) => ValueKind::List,
            Self::Tuple(_) => ValueKind::Tuple,
            Self::Map(_) => ValueKind::Map,
            Self::Items(..) | Self::Mask(..) => ValueKind::Set,
            Self::Text(_) | Self::Piece(..) | Self::Group(_) | Self::Distances(_) | Self::Opaque => ValueKind::Other,
        }
    }
}

impl SymbolicCell {
    /// The same cell, which the caller knows to be on the board wherever it is used.
    pub fn assumed_inside(self) -> Self {
        Self { inside: TRUE, ..self }
    }
}

impl GuardedItem {
    pub fn new(present: Id, value: Symbol) -> Self {
        Self { present, value }
    }

    pub fn always(value: Symbol) -> Self {
        Self::new(TRUE, value)
    }
}

impl PartialEq for Pick {
    fn eq(&self, other: &Self) -> bool {
        (self.index, self.first) == (other.index, other.first)
            && (Rc::ptr_eq(&self.options, &other.options) || self.options == other.options)
    }
}

impl Pick {
    /// `values[index]`.
    pub fn among(index: Id, values: impl IntoIterator<Item = Value>) -> Self {
        Self { index, first: 0, options: values.into_iter().map(Some).collect() }
    }

    /// Of all its options together.
    pub fn total_len(&self) -> usize {
        self.values().map(Value::len).fold(0, usize::saturating_add)
    }

    /// The value picked when the index is `index`.
    pub fn at(&self, index: i64) -> Option<&Value> {
        self.options.get(usize::try_from(index.wrapping_sub(self.first)).ok()?)?.as_ref()
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.options.iter().flatten()
    }

    pub fn map(&self, function: impl Fn(&Value) -> Option<Value>) -> Self {
        Self { options: self.options.iter().map(|option| function(option.as_ref()?)).collect(), ..*self }
    }
}

impl Lowering<'_> {
    /// `function` of the value picked, or `None` if it has no result for some option.
    pub(super) fn lookup(&mut self, pick: &Pick, function: impl Fn(&Value) -> Option<i64>) -> Option<Id> {
        let mut results = Vec::with_capacity(pick.options.len());
        for option in pick.options.iter() {
            results.push(match option {
                Some(value) => Some(function(value)?),
                None => None,
            });
        }
        Some(self.ir.lookup(pick.index, pick.first, &results))
    }

    /// `function` of a value that is known, or picked from known ones.
    pub(super) fn tabled(&mut self, symbol: &Symbol, function: impl Fn(&Value) -> Option<i64>) -> Option<Id> {
        match symbol {
            Symbol::Constant(value) => Some(self.ir.constant(function(value)?)),
            Symbol::Pick(pick) => self.lookup(pick, function),
            _ => None,
        }
    }

    /// An int, or a bool as 0 or 1.
    pub(super) fn scalar(&mut self, symbol: &Symbol) -> Option<Id> {
        match symbol {
            Symbol::Int(id) | Symbol::Bool(id) => Some(*id),
            _ => self.tabled(symbol, |value| match value {
                Value::Int(int) => Some(*int),
                Value::Bool(truth) => Some((*truth).into()),
                _ => None,
            }),
        }
    }

    /// The row and column of a cell or a direction.
    pub(super) fn coordinates(&mut self, symbol: &Symbol) -> Option<(Id, Id)> {
        match symbol {
            Symbol::Cell(cell) => Some((cell.row, cell.col)),
            Symbol::Direction(row, col) => Some((*row, *col)),
            _ => {
                let row = self.tabled(symbol, |value| Some(value.point().ok()?.row))?;
                let col = self.tabled(symbol, |value| Some(value.point().ok()?.col))?;
                Some((row, col))
            }
        }
    }

    /// Bails out without it.
    pub(super) fn needed<T>(&mut self, option: Option<T>) -> Lowered<T> {
        match option {
            Some(value) => Ok(value),
            None => self.ir.bail(),
        }
    }

    pub(super) fn need_scalar(&mut self, symbol: &Symbol) -> Lowered<Id> {
        let scalar = self.scalar(symbol);
        self.needed(scalar)
    }

    pub(super) fn need_coordinates(&mut self, symbol: &Symbol) -> Lowered<(Id, Id)> {
        let coordinates = self.coordinates(symbol);
        self.needed(coordinates)
    }

    /// A constant, if what is known here leaves only one value.
    pub(super) fn settled(&self, symbol: Symbol) -> Symbol {
        let point = |row: Id, col: Id| Some(Point::new(self.ir.value(row)?, self.ir.value(col)?));
        let value = match &symbol {
            Symbol::Int(id) => self.ir.value(*id).map(Value::Int),
            Symbol::Bool(id) => self.ir.value(*id).map(|truth| Value::Bool(truth == 1)),
            Symbol::Cell(cell) => point(cell.row, cell.col).map(Value::Cell),
            Symbol::Direction(row, col) => point(*row, *col).map(Value::Direction),
            Symbol::Pick(pick) => match self.ir.value(pick.index) {
                Some(index) => pick.at(index).cloned(),
                None => pick.values().next().filter(|first| pick.values().all(|other| other == *first)).cloned(),
            },
            _ => None,
        };
        value.map_or(symbol, Symbol::Constant)
    }

    /// The value that has this code in `domain`.
    pub(super) fn decoded(&mut self, domain: &Domain, code: Id) -> Symbol {
        match domain {
            Domain::Ints(low, _) => Symbol::Int(self.ir.add(code, *low)),
            Domain::Cells(_) => Symbol::Cell(self.cell_of_index(code)),
            Domain::Values(values) if values[..] == [Value::Bool(false), Value::Bool(true)] => Symbol::Bool(code),
            Domain::Values(values) => Symbol::Pick(Pick::among(code, values.iter().cloned())),
        }
    }

    /// Whether `symbol` is in `domain`, and if so its code.
    pub(super) fn encoded(&mut self, domain: &Domain, symbol: &Symbol) -> Option<(Id, Id)> {
        match (domain, symbol) {
            (_, Symbol::Constant(value)) => {
                let code = domain.code(value);
                Some((self.ir.constant(code.is_some().into()), self.ir.constant(code.unwrap_or(0) as i64)))
            }
            (_, Symbol::Pick(pick)) => self.encoded_pick(domain, pick),
            (Domain::Ints(low, high), Symbol::Int(int)) => {
                let is_in = self.ir.between(*int, Interval::new(*low, *high));
                Some((is_in, self.ir.subtract(*int, *low)))
            }
            (Domain::Cells(_), Symbol::Cell(cell)) => Some((cell.inside, cell.index)),
            (Domain::Values(values), _) => self.encoded_among(domain, values, symbol),
            _ => None,
        }
    }

    fn encoded_among(&mut self, domain: &Domain, values: &[Value], symbol: &Symbol) -> Option<(Id, Id)> {
        if values.len() > 2 {
            if let Symbol::Cell(cell) = symbol
                && let Some(found) = self.find_cell(values, *cell)
            {
                return Some(found);
            }
            if self.has_at_most(FEW_VALUES, symbol)
                && let Some(pick) = self.enumerated(symbol)
            {
                return self.encoded_pick(domain, &pick);
            }
        }
        if values.len() > FEW_COMPARED
            && let Some(found) = self.position_among(values, symbol)
        {
            return Some(found);
        }
        self.encoded_by_comparing(values, symbol).or_else(|| {
            let pick = self.enumerated(symbol)?;
            self.encoded_pick(domain, &pick)
        })
    }

    /// Whether it has no more possible values than `most`.
    pub(super) fn has_at_most(&mut self, most: u64, symbol: &Symbol) -> bool {
        self.coded(symbol, Needed::All).is_some_and(|coded| coded.coding.count() <= most)
    }

    fn encoded_pick(&mut self, domain: &Domain, pick: &Pick) -> Option<(Id, Id)> {
        let is_in = self.lookup(pick, |value| Some(domain.code(value).is_some().into()))?;
        let codes: Vec<Option<i64>> =
            pick.options.iter().map(|option| Some(domain.code(option.as_ref()?)? as i64)).collect();
        Some((is_in, self.ir.lookup(pick.index, pick.first, &codes)))
    }

    fn encoded_by_comparing(&mut self, values: &[Value], symbol: &Symbol) -> Option<(Id, Id)> {
        if values.len() > MOST_COMPARED {
            return None;
        }
        let mut is_in = FALSE;
        let mut code = ZERO;
        for (position, value) in values.iter().enumerate() {
            let matches = self.equal(symbol, &Symbol::Constant(value.clone()))?;
            is_in = self.ir.or(is_in, matches);
            code = self.ir.select(matches, position as i64, code);
        }
        Some((is_in, code))
    }
}
