//! One compiled loop: its code, and what that code asks of the machine that runs it.

use std::ops::Range;
use std::sync::atomic::AtomicU64;

use super::held::{Held, Table};
use super::kind::Kind;
use super::view::View;
use crate::diagnostic::Span;
use crate::engine::native::code::MachineCode;
use crate::language::check::{Expr, Op, Slot, Statement, Update};
use crate::language::eval::{Progress, Total};

/// A position among the words of memory that the code and the machine share.
pub(super) type Address = usize;

/// The evaluator's count of loop rounds, around each call.
pub(super) const ROUNDS: Address = 0;
/// On entry, two words: the ends of a range, or the rounds of a `while`.
pub(super) const START: Address = 1;
/// On entry and exit, two words of a comprehension's total. See `Tally`.
pub(super) const TOTAL: Address = 3;
pub(super) const FIRST_FREE: Address = 5;

pub(super) struct Unit<'p> {
    pub code: MachineCode,
    pub parts: Parts<'p>,
    pub entry: Entry,
    /// Whether it guesses nothing about the sizes of ints and texts.
    pub is_cautious: bool,
    /// How often it has taken an exit that is not planned.
    pub surprises: AtomicU64,
}

#[derive(Default)]
pub(super) struct Parts<'p> {
    pub memory_words: usize,
    pub held: Vec<Held<'p>>,
    pub tables: Vec<Table>,
    pub views: Vec<View>,
    /// The views through which it pushes or pops.
    pub stacks: Vec<usize>,
    /// Each with the code that it is made for.
    pub calls: Vec<(Call<'p>, Span)>,
    pub exits: Vec<Exit<'p>>,
    /// How the loop itself takes its items, unless they are a range.
    pub walk: Option<Walk>,
    pub temporaries: usize,
    pub cursors: usize,
    pub repeats: usize,
    pub totals: usize,
}

/// In what form a unit takes over from the evaluator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
    pub is_range: bool,
    pub tally: Option<Tally>,
}

/// How compiled code keeps a comprehension's total.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tally {
    Until(bool),
    Count,
    Sum,
    /// Of ints: the best, and whether there is any.
    Extreme {
        is_least: bool,
    },
    /// The machine keeps it, and the code counts the elements that it adds.
    Boxed,
}

impl Tally {
    /// `are_ints` says that of the elements.
    pub fn of(total: &Total, are_ints: bool) -> Self {
        match total {
            Total::Until(decisive) => Self::Until(*decisive),
            Total::Count(_) => Self::Count,
            Total::Sum(_) => Self::Sum,
            Total::Extreme { is_least, .. } if are_ints => Self::Extreme { is_least: *is_least },
            Total::Extreme { .. } | Total::Items { .. } => Self::Boxed,
        }
    }
}

impl Entry {
    pub fn of(progress: &Progress<'_>, are_ints: bool) -> Self {
        match progress {
            Progress::For(items) => Self { is_range: items.range().is_some(), tally: None },
            Progress::While(_) => Self { is_range: false, tally: None },
            Progress::Clause(items, total) => {
                Self { is_range: items.range().is_some(), tally: Some(Tally::of(total, are_ints)) }
            }
        }
    }
}

/// Where a call finds a value.
#[derive(Clone)]
pub(super) enum Source {
    Scalar(Kind, Address),
    Held(usize),
    Local(Slot),
    /// It is used once.
    Temporary(usize),
}

/// Where a call leaves a value. It fails if that is not of a scalar's kind.
#[derive(Clone)]
pub(super) enum Sink {
    Scalar(Kind, Address),
    Local(Slot),
    Temporary(usize),
}

/// `root[key][key]…`, which is looked at where it is.
pub(super) struct Path {
    pub root: Source,
    pub keys: Vec<Source>,
}

/// How a loop takes the items of a collection, a batch at a time. Its memory has the address of their words, their
/// count, and whether there are more.
#[derive(Clone)]
pub(super) struct Walk {
    pub cursor: usize,
    pub address: Address,
    /// Without one, each batch is one item, which is put in `slot`.
    pub kind: Option<Kind>,
    pub are_small: bool,
    pub slot: Slot,
    /// If it takes the same items each time, its number among such loops.
    pub repeat: Option<usize>,
}

/// What is in use. The rest is dropped before a write, since what it shares would be copied.
pub(super) struct Live {
    pub locals: usize,
    /// Those of the locals that the evaluator does not keep, so that what it has in their slots is left over. Ascending.
    pub kept_elsewhere: Vec<Slot>,
    pub cursors: usize,
}

/// What the code has the machine do.
pub(super) enum Call<'p> {
    Move(Source, Sink),
    /// With the locals that it reads.
    Evaluate {
        expr: &'p Expr,
        locals: Vec<(Slot, Source)>,
        to: Sink,
    },
    Apply {
        op: Op,
        operands: Vec<Source>,
        span: Span,
        to: Sink,
    },
    Element {
        path: Path,
        view: Option<usize>,
        to: Sink,
    },
    Length {
        path: Path,
        view: Option<usize>,
        to: Address,
    },
    Contains {
        item: Source,
        path: Path,
        view: Option<usize>,
        span: Span,
        to: Address,
    },
    Write {
        slot: Slot,
        update: &'p Update,
        keys: Vec<Source>,
        operands: Vec<Source>,
        view: Option<usize>,
        live: Live,
    },
    Change {
        slot: Slot,
        op: Op,
        operands: Vec<Source>,
        span: Span,
        view: Option<usize>,
        live: Live,
    },
    /// `local += [item]`.
    Push {
        slot: Slot,
        item: Source,
        span: Span,
        view: Option<usize>,
        live: Live,
    },
    Print(Vec<Source>, Span),
    CheckLimits(Span),
    Begin {
        walk: Walk,
        path: Path,
        may_stop_early: bool,
    },
    Refill(Walk),
    OpenTotal(usize, Total),
    AddToTotal(usize, Source, Span),
    CloseTotal(usize, Sink),
    /// Drops what was made on the way to a missing value.
    Abandon {
        temporaries: Range<usize>,
        totals: Range<usize>,
    },
}

/// How a call ended.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u64)]
pub(super) enum Status {
    Done,
    Missing,
    /// The evaluator must take over.
    Failed,
}

/// A way out of the code.
pub(super) struct Exit<'p> {
    pub reason: Reason,
    /// Of its statement.
    pub span: Span,
    /// How many locals are in use.
    pub live_locals: usize,
    /// Those that the evaluator does not have yet.
    pub locals: Vec<(Slot, Source)>,
    /// What is left to do, outermost first: the loop itself, and then its parts.
    pub rests: Vec<Rest<'p, Address>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    Finished,
    Broke,
    /// The statement is one that only the evaluator runs.
    Planned,
    Surprise,
}

/// A block or loop that is under way. `W` stands for a word of the code.
#[derive(Clone, Copy)]
pub(super) enum Rest<'p, W> {
    Block(&'p [Statement]),
    /// `is_begun` if the item at `position` has been taken.
    For {
        slot: Slot,
        values: &'p Expr,
        body: &'p [Statement],
        position: Position<W>,
        is_begun: bool,
    },
    While {
        condition: &'p Expr,
        body: &'p [Statement],
        rounds: W,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Position<W> {
    Range {
        at: W,
        last: W,
    },
    Held {
        held: usize,
        at: W,
    },
    /// In the latest batch.
    Cursor {
        cursor: usize,
        at: W,
    },
}

impl<'p, W> Rest<'p, W> {
    pub fn map<T>(self, mut convert: impl FnMut(W) -> T) -> Rest<'p, T> {
        match self {
            Self::Block(statements) => Rest::Block(statements),
            Self::While { condition, body, rounds } => Rest::While { condition, body, rounds: convert(rounds) },
            Self::For { slot, values, body, position, is_begun } => {
                let position = match position {
                    Position::Range { at, last } => Position::Range { at: convert(at), last: convert(last) },
                    Position::Held { held, at } => Position::Held { held, at: convert(at) },
                    Position::Cursor { cursor, at } => Position::Cursor { cursor, at: convert(at) },
                };
                Rest::For { slot, values, body, position, is_begun }
            }
        }
    }
}
