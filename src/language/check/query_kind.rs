//! The queries, and what each takes and gives.

use super::{Expr, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum QueryKind {
    Reachable,
    Shortest,
    Longest,
    Route,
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
            Self::Costs | Self::Seen | Self::Along => true,
            Self::Reachable | Self::Shortest | Self::Longest | Self::Route | Self::Ways | Self::States => false,
        }
    }

    /// Whether its routes end at the goal, unless `to:` is given.
    fn ends_at_goal(self) -> bool {
        match self {
            Self::Reachable | Self::Shortest | Self::Longest | Self::Route | Self::Ways | Self::Along => true,
            Self::Costs | Self::Seen | Self::States => false,
        }
    }

    pub(super) const fn options(self) -> &'static [QueryOption] {
        use QueryOption::{Best, Exactly, Mod, To, Within};
        match self {
            Self::Reachable | Self::Shortest | Self::Longest | Self::Route | Self::Seen => &[To, Exactly, Within],
            Self::Ways => &[To, Exactly, Within, Best, Mod],
            Self::Costs | Self::Along => &[To],
            Self::States => &[],
        }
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
            Self::Reachable => Type::Bool,
            Self::Shortest | Self::Longest | Self::Ways | Self::States => Type::Int,
            Self::Route => Type::Text.list(),
            Self::Costs => Type::Map(subject.into(), Type::Int.into()),
            Self::Seen | Self::Along => subject.set(),
        }
    }
}

/// A named argument of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum QueryOption {
    To,
    Exactly,
    Within,
    Best,
    Mod,
}

impl QueryOption {
    pub fn name(self) -> &'static str {
        match self {
            Self::To => "to",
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
            Self::Best => &[],
            Self::Mod => &["modulo", "modulus"],
        }
    }

    pub fn ty(self) -> Type {
        match self {
            Self::To | Self::Best => Type::Bool,
            Self::Exactly | Self::Within | Self::Mod => Type::Int,
        }
    }

    /// Whether it is worked out in each state, rather than once before the search.
    pub fn reads_state(self) -> bool {
        match self {
            Self::To => true,
            Self::Exactly | Self::Within | Self::Best | Self::Mod => false,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub kind: QueryKind,
    pub subject: Option<Expr>,
    pub to: Option<Expr>,
    pub exactly: Option<Expr>,
    pub within: Option<Expr>,
    pub best: Option<Expr>,
    pub modulus: Option<Expr>,
}

impl Query {
    pub fn plain(kind: QueryKind) -> Self {
        Self { kind, subject: None, to: None, exactly: None, within: None, best: None, modulus: None }
    }

    pub fn uses_goal(&self) -> bool {
        self.to.is_none() && self.kind.ends_at_goal()
    }

    /// Its subject and the options that are given.
    pub fn arguments(&self) -> impl Iterator<Item = &Expr> {
        let Self { kind: _, subject, to, exactly, within, best, modulus } = self;
        [subject, to, exactly, within, best, modulus].into_iter().flatten()
    }

    pub(super) fn option_mut(&mut self, option: QueryOption) -> &mut Option<Expr> {
        match option {
            QueryOption::To => &mut self.to,
            QueryOption::Exactly => &mut self.exactly,
            QueryOption::Within => &mut self.within,
            QueryOption::Best => &mut self.best,
            QueryOption::Mod => &mut self.modulus,
        }
    }
}
