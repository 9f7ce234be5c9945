//! The types of values.

use std::fmt::{self, Display};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Int,
    Bool,
    Text,
    Cell,
    Direction,
    /// Two or more parts, but never two ints.
    Tuple(Arc<[Type]>),
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>, Arc<Type>),
    /// A piece of that group. It becomes its cell where a value is needed.
    Piece(usize),
    Group(usize),
    /// Fits anything: the element of an empty collection, or what an error was already reported for.
    Unknown,
}

impl Type {
    pub fn list(self) -> Self {
        Self::List(self.into())
    }

    pub fn set(self) -> Self {
        Self::Set(self.into())
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Map(key.into(), value.into())
    }

    /// Those of a tuple, a cell or a direction.
    pub fn parts(&self) -> Option<&[Self]> {
        static COORDINATES: [Type; 2] = [Type::Int, Type::Int];
        match self {
            Self::Tuple(parts) => Some(parts),
            Self::Cell | Self::Direction => Some(&COORDINATES),
            _ => None,
        }
    }

    /// The types directly inside this one.
    fn inner(&self) -> impl Iterator<Item = &Self> {
        let (first, rest): (Option<&Self>, &[Self]) = match self {
            Self::Tuple(parts) => (None, parts),
            Self::List(element) | Self::Set(element) => (Some(element), &[]),
            Self::Map(key, value) => (Some(key), std::slice::from_ref(value)),
            Self::Int | Self::Bool | Self::Text | Self::Cell | Self::Direction => (None, &[]),
            Self::Piece(_) | Self::Group(_) | Self::Unknown => (None, &[]),
        };
        first.into_iter().chain(rest)
    }

    /// What a loop over this gives.
    pub fn element(&self) -> Option<Self> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element, _) => Some(Self::clone(element)),
            Self::Group(group) | Self::Piece(group) => Some(Self::Piece(*group)),
            Self::Text | Self::Unknown => Some(self.clone()),
            Self::Int | Self::Bool | Self::Cell | Self::Direction | Self::Tuple(_) => None,
        }
    }

    /// The one type that both have, if any.
    pub fn unify(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Unknown, known) | (known, Self::Unknown) => Some(known.clone()),
            (Self::List(a), Self::List(b)) => a.unify(b).map(Self::list),
            (Self::Set(a), Self::Set(b)) => a.unify(b).map(Self::set),
            (Self::Map(a, x), Self::Map(b, y)) => Some(Self::Map(a.unify(b)?.into(), x.unify(y)?.into())),
            (Self::Tuple(a), Self::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b.iter()).map(|(a, b)| a.unify(b)).collect::<Option<_>>().map(Self::Tuple)
            }
            (Self::Tuple(_) | Self::List(_) | Self::Set(_) | Self::Map(..), _) => None,
            (
                Self::Int | Self::Bool | Self::Text | Self::Cell | Self::Direction | Self::Piece(_) | Self::Group(_),
                _,
            ) => (self == other).then(|| self.clone()),
        }
    }

    pub fn fits(&self, other: &Self) -> bool {
        self.unify(other).is_some()
    }

    /// Whether this is a list or a set of `element`.
    pub fn holds(&self, element: &Self) -> bool {
        match self {
            Self::List(own) | Self::Set(own) => own.fits(element),
            _ => *self == Self::Unknown,
        }
    }

    /// Whether values have an order, and so can be the elements of a set.
    pub fn is_ordered(&self) -> bool {
        !matches!(self, Self::Set(_) | Self::Map(..)) && self.inner().all(Self::is_ordered)
    }

    pub fn is_printable(&self) -> bool {
        !matches!(self, Self::Map(..)) && self.inner().all(Self::is_printable)
    }

    /// Whether some part of it is not known.
    pub fn is_open(&self) -> bool {
        *self == Self::Unknown || self.inner().any(Self::is_open)
    }

    pub fn depth(&self) -> usize {
        self.inner().map(|inner| inner.depth() + 1).fold(0, usize::max)
    }

    /// How many types it is made of, itself included.
    pub fn size(&self) -> usize {
        1 + self.inner().map(Self::size).sum::<usize>()
    }

    /// With its article: `an int`, `a list of cells`.
    pub fn described(&self) -> String {
        format!("{} {self}", if *self == Self::Int { "an" } else { "a" })
    }

    fn write(&self, formatter: &mut fmt::Formatter<'_>, plural: bool) -> fmt::Result {
        let (noun, element) = match self {
            Self::Int => ("int", None),
            Self::Bool => ("bool", None),
            Self::Text => ("text", None),
            Self::Cell => ("cell", None),
            Self::Direction => ("direction", None),
            Self::Piece(_) => ("piece", None),
            Self::Group(_) => ("group", None),
            Self::Unknown => ("value", None),
            Self::List(element) => ("list", Some(element)),
            Self::Set(element) => ("set", Some(element)),
            Self::Map(..) => ("map", None),
            Self::Tuple(_) => ("tuple", None),
        };
        write!(formatter, "{noun}{}", if plural { "s" } else { "" })?;
        match (self, element) {
            (Self::Tuple(parts), _) => {
                write!(formatter, " ({})", parts.iter().map(Self::to_string).collect::<Vec<String>>().join(", "))
            }
            (Self::Map(key, value), _) if **key != Self::Unknown => write!(formatter, " from {key} to {value}"),
            (_, Some(element)) if **element != Self::Unknown => {
                formatter.write_str(" of ")?;
                element.write(formatter, true)
            }
            _ => Ok(()),
        }
    }
}

impl Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(formatter, false)
    }
}
