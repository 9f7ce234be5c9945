//! The types of values.

use std::fmt::{self, Display};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Int,
    Bool,
    Text,
    Cell,
    Direction,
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

    /// What a loop over this gives.
    pub fn element(&self) -> Option<Self> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element, _) => Some(Self::clone(element)),
            Self::Group(group) | Self::Piece(group) => Some(Self::Piece(*group)),
            Self::Text | Self::Unknown => Some(self.clone()),
            Self::Int | Self::Bool | Self::Cell | Self::Direction => None,
        }
    }

    /// The one type that both have, if any.
    pub fn unify(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Unknown, known) | (known, Self::Unknown) => Some(known.clone()),
            (Self::List(a), Self::List(b)) => a.unify(b).map(Self::list),
            (Self::Set(a), Self::Set(b)) => a.unify(b).map(Self::set),
            (Self::Map(a, x), Self::Map(b, y)) => Some(Self::Map(a.unify(b)?.into(), x.unify(y)?.into())),
            (Self::List(_) | Self::Set(_) | Self::Map(..), _) => None,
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
        use Type as T;
        match self {
            T::List(element) => element.is_ordered(),
            T::Set(_) | T::Map(..) => false,
            T::Int | T::Bool | T::Text | T::Cell | T::Direction | T::Piece(_) | T::Group(_) | T::Unknown => true,
        }
    }

    pub fn is_printable(&self) -> bool {
        use Type as T;
        match self {
            T::List(element) | T::Set(element) => element.is_printable(),
            T::Map(..) => false,
            T::Int | T::Bool | T::Text | T::Cell | T::Direction | T::Piece(_) | T::Group(_) | T::Unknown => true,
        }
    }

    pub fn depth(&self) -> usize {
        use Type as T;
        match self {
            T::List(inner) | T::Set(inner) | T::Map(inner, _) => inner.depth() + 1,
            T::Int | T::Bool | T::Text | T::Cell | T::Direction | T::Piece(_) | T::Group(_) | T::Unknown => 0,
        }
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
        };
        write!(formatter, "{noun}{}", if plural { "s" } else { "" })?;
        match (self, element) {
            (Self::Map(key, value), _) => write!(formatter, " from {key} to {value}"),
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
