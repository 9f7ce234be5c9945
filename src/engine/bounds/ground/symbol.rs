//! Values that may depend on parts of the state that have not been looked at yet.

use std::rc::Rc;

use crate::diagnostic::Span;
use crate::engine::bounds::Obstacle;
use crate::engine::bounds::parts::{Part, Place};
use crate::language::eval::Value;

/// Each speaks of the state *before* the move, so no write changes what it means.
#[derive(Clone, Debug)]
pub(super) enum Symbol {
    Known(Value),
    /// It depends on what is hidden, perhaps on that part. It may even be an error.
    Unknown(Option<Part>),
    /// What that slot held.
    Slot(Place),
    /// The cell or value that the only token of that kind was on.
    Origin(usize),
    List(Rc<[Symbol]>),
    /// A text of some items, with that between them.
    Joined(Rc<[Symbol]>, Rc<str>),
    Subset(Rc<Subset>),
    /// How many elements it has.
    Count(Rc<Subset>),
    /// The only piece of that kind.
    Single(usize),
    /// A piece, as an index into the tokens that have been found.
    Member(usize),
    Group(usize),
}

/// A collection of those of some known values whose tests pass.
#[derive(Clone, Debug)]
pub(super) struct Subset {
    /// In the collection's order.
    pub entries: Vec<(Value, Test)>,
    /// If so it is ascending, and a value counts once however many of its entries pass.
    pub is_set: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Test {
    Always,
    /// Whether a token of the kind was on the place, or else that none was.
    Token {
        kind: usize,
        place: Place,
        is_there: bool,
    },
    /// The slot held one of these values.
    Slot(Place, u64),
}

/// Why a run does not get to its end.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stop {
    /// The move is not available, or has an error.
    NoEdge,
    /// What `otherwise` catches.
    Missing,
    /// The code needs a value that is unknown.
    Needs(Option<Part>),
    /// The code that is run on trial asks or changes something.
    Matters,
    /// No run can get past this with the parts that are shown now.
    Revise(Revision, Span),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::engine::bounds) enum Revision {
    /// The part `wanted` should be shown. If it cannot be, the one that is `written` with it should be hidden.
    Parts {
        wanted: Option<Part>,
        written: Option<Part>,
    },
    ByEntry(usize),
    PiecesRoam,
    GiveUp(Obstacle),
}

pub(super) type Flow<T> = Result<T, Stop>;

impl Symbol {
    pub fn bool(value: bool) -> Self {
        Self::Known(Value::Bool(value))
    }

    pub fn known(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    /// Whether it is a set with several entries for some value.
    pub fn may_repeat(&self) -> bool {
        matches!(self, Self::Subset(set) if set.elements().count() < set.entries.len())
    }

    /// For code that cannot go on with this.
    pub fn need(&self) -> Stop {
        Stop::Needs(if let Self::Unknown(part) = self { *part } else { None })
    }

    /// A plain value if all the items are.
    pub fn list(items: Vec<Self>) -> Self {
        match items.iter().map(|item| item.known().cloned()).collect() {
            Some(values) => Self::Known(Value::list(values)),
            None => Self::List(items.into()),
        }
    }

    /// Those of a list, known or not.
    pub fn items(&self) -> Option<Vec<Self>> {
        match self {
            Self::List(items) => Some(items.to_vec()),
            Self::Known(list @ Value::List(_)) if list.len() <= 1 << 12 => {
                Some(list.items().map(Self::Known).collect())
            }
            _ => None,
        }
    }
}

impl Subset {
    pub fn symbol(mut entries: Vec<(Value, Test)>, is_set: bool) -> Symbol {
        if is_set {
            entries.sort_by(|a, b| a.0.cmp(&b.0));
        }
        if entries.iter().any(|entry| entry.1 != Test::Always) {
            return Symbol::Subset(Self { entries, is_set }.into());
        }
        let values = entries.into_iter().map(|entry| entry.0).collect();
        Symbol::Known(if is_set { Value::set(values) } else { Value::list(values) })
    }

    /// The runs of entries that give one element at most.
    pub fn elements(&self) -> impl Iterator<Item = &[(Value, Test)]> {
        self.entries.chunk_by(|a, b| self.is_set && a.0 == b.0)
    }
}

impl Test {
    pub fn token(kind: usize, place: Place) -> Self {
        Self::Token { kind, place, is_there: true }
    }

    /// `None` for one that never passes.
    pub fn opposite(self) -> Option<Self> {
        match self {
            Self::Always => None,
            Self::Token { kind, place, is_there } => Some(Self::Token { kind, place, is_there: !is_there }),
            Self::Slot(slot, values) => Some(Self::Slot(slot, !values)),
        }
    }
}
