//! What is known of a value at compile time, and its nodes.

use std::rc::Rc;

use super::Lowering;
use super::ir::{FALSE, Flow, Id, TRUE};
use crate::language::eval::{Domain, Point, Value};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Symbol {
    Constant(Value),
    /// One of some known values.
    Pick(Pick),
    Int(Id),
    Bool(Id),
    Cell(Place),
    Direction(Id, Id),
    Range(Id, Id),
    Items(Collection, Rc<[Item]>),
    /// A set, as a bit for each value of a domain.
    Mask(Rc<[Id]>, Rc<Domain>),
    /// A group, and a position in it.
    Piece(usize, Id),
    Group(usize),
    /// Not compiled. Using it bails out.
    Opaque,
}

/// `options[index - first]`. Where `None` stands, the index never is.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pick {
    pub index: Id,
    pub first: i64,
    pub options: Rc<[Option<Value>]>,
}

/// A cell in all the ways that it may be needed. The unused ones cost nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub row: Id,
    pub col: Id,
    pub inside: Id,
    /// Meaningless off the board.
    pub index: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Collection {
    List,
    /// A set, ascending and without repeats.
    Set,
    /// A set, in any order and perhaps with repeats.
    Bag,
}

/// Whether the element is there, and what it is.
pub(super) type Item = (Id, Symbol);

/// What type a symbol has, as far as lowering cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Int,
    Bool,
    Cell,
    Direction,
    List,
    Set,
    Other,
}

impl Symbol {
    pub fn of(value: Value) -> Self {
        if matches!(value, Value::Failed(_) | Value::Big(_)) { Self::Opaque } else { Self::Constant(value) }
    }

    pub fn is_tabled(&self) -> bool {
        matches!(self, Self::Constant(_) | Self::Pick(_))
    }

    pub fn sort(&self) -> Sort {
        let of_value = |value: &Value| match value {
            Value::Int(_) => Sort::Int,
            Value::Bool(_) => Sort::Bool,
            Value::Cell(_) => Sort::Cell,
            Value::Direction(_) => Sort::Direction,
            Value::List(_) => Sort::List,
            Value::Set(_) => Sort::Set,
            _ => Sort::Other,
        };
        match self {
            Self::Constant(value) => of_value(value),
            Self::Pick(pick) => pick.values().next().map_or(Sort::Other, of_value),
            Self::Int(_) => Sort::Int,
            Self::Bool(_) => Sort::Bool,
            Self::Cell(_) => Sort::Cell,
            Self::Direction(..) => Sort::Direction,
            Self::Range(..) | Self::Items(Collection::List, _) => Sort::List,
            Self::Items(..) | Self::Mask(..) => Sort::Set,
            Self::Piece(..) | Self::Group(_) | Self::Opaque => Sort::Other,
        }
    }
}

impl Pick {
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
        let results =
            pick.options.iter().map(|option| option.as_ref().map_or(Some(None), |value| function(value).map(Some)));
        Some(self.ir.lookup(pick.index, pick.first, &results.collect::<Option<Vec<Option<i64>>>>()?, self.instance))
    }

    /// `function` of a value that is known, or picked from known ones.
    pub(super) fn tabled(&mut self, symbol: &Symbol, function: impl Fn(&Value) -> Option<i64>) -> Option<Id> {
        match symbol {
            Symbol::Constant(value) => function(value).map(|result| self.ir.constant(result)),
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
            Symbol::Cell(place) => Some((place.row, place.col)),
            Symbol::Direction(row, col) => Some((*row, *col)),
            _ => Some((
                self.tabled(symbol, |value| Some(value.point().ok()?.row))?,
                self.tabled(symbol, |value| Some(value.point().ok()?.col))?,
            )),
        }
    }

    /// Bails out without it.
    pub(super) fn needed<T>(&mut self, option: Option<T>) -> Flow<T> {
        option.map_or_else(|| self.ir.bail(), Ok)
    }

    pub(super) fn need_scalar(&mut self, symbol: &Symbol) -> Flow<Id> {
        let scalar = self.scalar(symbol);
        self.needed(scalar)
    }

    pub(super) fn need_coordinates(&mut self, symbol: &Symbol) -> Flow<(Id, Id)> {
        let coordinates = self.coordinates(symbol);
        self.needed(coordinates)
    }

    /// A constant, if what is known here leaves only one value.
    pub(super) fn settled(&self, symbol: Symbol) -> Symbol {
        let point = |row: Id, col: Id| Some(Point::new(self.ir.value(row)?, self.ir.value(col)?));
        let value = match &symbol {
            Symbol::Int(id) => self.ir.value(*id).map(Value::Int),
            Symbol::Bool(id) => self.ir.value(*id).map(|truth| Value::Bool(truth == 1)),
            Symbol::Cell(place) => point(place.row, place.col).map(Value::Cell),
            Symbol::Direction(row, col) => point(*row, *col).map(Value::Direction),
            Symbol::Pick(pick) => match self.ir.value(pick.index) {
                Some(index) => pick.options.get(index.wrapping_sub(pick.first) as usize).cloned().flatten(),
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
            Domain::Cells(_) => Symbol::Cell(self.on_board(code)),
            Domain::Values(values) if values[..] == [Value::Bool(false), Value::Bool(true)] => Symbol::Bool(code),
            Domain::Values(values) => {
                Symbol::Pick(Pick { index: code, first: 0, options: values.iter().cloned().map(Some).collect() })
            }
        }
    }

    /// Whether `symbol` is in `domain`, and if so its code.
    pub(super) fn encoded(&mut self, domain: &Domain, symbol: &Symbol) -> Option<(Id, Id)> {
        if let Some(is_in) = self.tabled(symbol, |value| Some(domain.code(value).is_some().into())) {
            let known = if let Symbol::Pick(pick) = symbol {
                Symbol::Pick(pick.map(|value| domain.code(value).map(|_| value.clone())))
            } else {
                symbol.clone()
            };
            return Some((is_in, self.tabled(&known, |value| Some(domain.code(value).unwrap_or(0) as i64))?));
        }
        match (domain, symbol) {
            (Domain::Ints(low, high), Symbol::Int(int)) => {
                Some((self.ir.between(*int, (*low, *high)), self.ir.subtract(*int, *low)))
            }
            (Domain::Cells(_), Symbol::Cell(place)) => Some((place.inside, place.index)),
            (Domain::Values(values), Symbol::Cell(place))
                if values.len() > 2
                    && let Some(found) = self.find_cell(values, *place) =>
            {
                Some(found)
            }
            (Domain::Values(values), _)
                if values.len() > 2
                    && let Some(pick) = self.enumerated(symbol) =>
            {
                self.encoded(domain, &Symbol::Pick(pick))
            }
            (Domain::Values(values), _) if values.len() <= 64 => {
                let (mut is_in, mut code) = (FALSE, FALSE);
                for (position, value) in values.iter().enumerate() {
                    let matches = self.equal(symbol, &Symbol::Constant(value.clone()))?;
                    (is_in, code) = (self.ir.or(is_in, matches), self.ir.select(matches, position as i64, code));
                }
                Some((is_in, code))
            }
            _ => None,
        }
    }

    pub(super) fn all(&mut self, conditions: impl IntoIterator<Item = Id>) -> Id {
        conditions.into_iter().fold(TRUE, |all, condition| self.ir.and(all, condition))
    }
}
