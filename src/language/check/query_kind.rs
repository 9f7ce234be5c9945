//! The queries, and what each takes and gives.

use super::code::expressions_in;
use super::{Expr, ExprKind, Statement, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum QueryKind {
    Reachable,
    Shortest,
    Longest,
    Bottleneck,
    Endless,
    Route,
    Trace,
    Ways,
    Costs,
    Seen,
    Along,
    States,
}

impl QueryKind {
    /// Whether its first argument is an expression to look at.
    pub fn has_subject(self) -> bool {
        match self {
            Self::Costs | Self::Seen | Self::Along | Self::Trace => true,
            Self::Reachable | Self::Shortest | Self::Longest | Self::Route | Self::Ways | Self::States => false,
            Self::Bottleneck | Self::Endless => false,
        }
    }

    /// Whether its routes end at the goal, unless `to:` is given.
    fn ends_at_goal(self) -> bool {
        match self {
            Self::Reachable | Self::Shortest | Self::Longest | Self::Route | Self::Ways | Self::Along => true,
            Self::Bottleneck | Self::Endless | Self::Trace => true,
            Self::Costs | Self::Seen | Self::States => false,
        }
    }

    pub(super) const fn options(self) -> &'static [QueryOption] {
        use QueryOption::{Against, Best, Exactly, From, Mod, To, Unordered, Within};
        match self {
            Self::Reachable | Self::Shortest | Self::Route | Self::Trace => &[From, To, Exactly, Within, Against],
            Self::Longest | Self::Seen => &[From, To, Exactly, Within],
            Self::Ways => &[From, To, Exactly, Within, Best, Unordered, Mod],
            Self::Costs | Self::Along | Self::Bottleneck | Self::Endless => &[From, To],
            Self::States => &[From],
        }
    }

    /// Whether it answers for the best play of both sides, if there is an opponent.
    pub fn heeds_opponent(self) -> bool {
        self.options().contains(&QueryOption::Against)
    }

    /// Whether `exactly:` or `within:` is among its options.
    pub const fn takes_bound(self) -> bool {
        let mut options = self.options();
        while let [option, rest @ ..] = options {
            if matches!(option, QueryOption::Exactly | QueryOption::Within) {
                return true;
            }
            options = rest;
        }
        false
    }

    pub(super) fn answer_type(self, subject: Type) -> Type {
        match self {
            Self::Reachable | Self::Endless => Type::Bool,
            Self::Trace => subject.list(),
            Self::Shortest | Self::Longest | Self::Bottleneck | Self::Ways | Self::States => Type::Int,
            Self::Route => Type::Text.list(),
            Self::Costs => Type::Map(subject.into(), Type::Int.into()),
            Self::Seen | Self::Along => subject.set(),
        }
    }
}

/// A named argument of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum QueryOption {
    From,
    To,
    Against,
    Exactly,
    Within,
    Best,
    Unordered,
    Mod,
}

impl QueryOption {
    pub fn name(self) -> &'static str {
        match self {
            Self::From => "from",
            Self::To => "to",
            Self::Against => "against",
            Self::Unordered => "unordered",
            Self::Exactly => "exactly",
            Self::Within => "within",
            Self::Best => "best",
            Self::Mod => "mod",
        }
    }

    /// What people write when they mean it.
    pub fn synonyms(self) -> &'static [&'static str] {
        match self {
            Self::To => &["goal", "target", "where"],
            Self::Exactly => &["steps", "moves", "length"],
            Self::Within => &["max", "limit", "at_most", "max_moves"],
            Self::From => &["start", "source"],
            Self::Against => &["opponent", "versus", "vs"],
            Self::Best | Self::Unordered => &[],
            Self::Mod => &["modulo", "modulus"],
        }
    }

    /// Whether it is worked out in each state, rather than once before the search.
    pub fn reads_state(self) -> bool {
        match self {
            Self::From | Self::To | Self::Against => true,
            Self::Exactly | Self::Within | Self::Best | Self::Unordered | Self::Mod => false,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub kind: QueryKind,
    pub subject: Option<Expr>,
    /// The statements of `from:`. They may read the locals around the query.
    pub from: Option<Vec<Statement>>,
    pub to: Option<Expr>,
    pub against: Option<Expr>,
    pub exactly: Option<Expr>,
    pub within: Option<Expr>,
    pub best: Option<Expr>,
    pub unordered: Option<Expr>,
    pub modulus: Option<Expr>,
}

impl Query {
    pub fn plain(kind: QueryKind) -> Self {
        Self {
            kind,
            subject: None,
            from: None,
            to: None,
            against: None,
            exactly: None,
            within: None,
            best: None,
            unordered: None,
            modulus: None,
        }
    }

    pub fn uses_goal(&self) -> bool {
        self.to.is_none() && self.kind.ends_at_goal()
    }

    /// Whether the spec's `opponent`, if it has one, plays in it.
    pub fn uses_opponent(&self) -> bool {
        self.against.is_none() && self.kind.heeds_opponent()
    }

    /// Its `against:`, unless that is written as `false`, which stands for no opponent at all.
    pub fn own_opponent(&self) -> Option<&Expr> {
        self.against.as_ref().filter(|against| !matches!(against.kind, ExprKind::Bool(false)))
    }

    /// Its subject, the options that are given, and the expressions of its `from:`.
    pub fn arguments(&self) -> impl Iterator<Item = &Expr> {
        let Self { kind: _, subject, from, to, against, exactly, within, best, unordered, modulus } = self;
        let options = [subject, to, against, exactly, within, best, unordered, modulus].into_iter().flatten();
        options.chain(expressions_in(from.as_deref().unwrap_or_default()))
    }

    /// Where an option is kept, and its type. `None` for `from:`, which is no value.
    pub(super) fn option_mut(&mut self, option: QueryOption) -> Option<(&mut Option<Expr>, Type)> {
        Some(match option {
            QueryOption::From => return None,
            QueryOption::To => (&mut self.to, Type::Bool),
            QueryOption::Against => (&mut self.against, Type::Bool),
            QueryOption::Exactly => (&mut self.exactly, Type::Int),
            QueryOption::Within => (&mut self.within, Type::Int),
            QueryOption::Best => (&mut self.best, Type::Bool),
            QueryOption::Unordered => (&mut self.unordered, Type::Bool),
            QueryOption::Mod => (&mut self.modulus, Type::Int),
        })
    }
}
