//! Says which tables were built, or what prevented them.

use itertools::Itertools;

use super::parts::{Part, Parts, Source};
use crate::diagnostic::{Span, count};
use crate::language::check::Program;

/// Why a spec has no bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    TooLarge,
    ManyWays,
    Host,
    Overlap,
    Opaque,
    VagueGoal,
    Costly,
}

pub(crate) enum Report {
    Built(String),
    Prevented(Obstacle, Span),
}

/// Of one heuristic.
pub(super) struct Summary {
    pub tables: usize,
    pub entries: usize,
    pub units_in_table: usize,
    /// Kinds.
    pub units: Vec<usize>,
    pub shared: Vec<usize>,
    pub are_added: bool,
    pub goals: usize,
    pub counts_surplus: bool,
}

impl Obstacle {
    pub fn description(self) -> &'static str {
        match self {
            Self::TooLarge => "tables take up to 4,096 cells, 64 kinds of piece and 4,096 starts",
            Self::ManyWays => "it depends on too many parts of the state at once",
            Self::Host => "it calls a rule written in Rust",
            Self::Overlap => "two interchangeable pieces may be on one cell",
            Self::Opaque => "it needs a value that cannot be told from a few parts of the state",
            Self::VagueGoal => "it says nothing definite of a piece, or of a value that moves only carry about",
            Self::Costly => "working them out would have taken longer than the search",
        }
    }
}

impl Summary {
    pub fn text(&self, parts: &Parts, program: &Program) -> String {
        if self.goals == 0 {
            return "no state that can be reached meets the goal".to_owned();
        }
        let units = self.units.iter().map(|kind| name(parts, *kind, program)).unique().join(" and ");
        let shared = self.shared.iter().map(|kind| own_name(parts, *kind, program)).join(" and ");
        let mut text = format!("{} of ", count(self.tables, "table"));
        if self.units.is_empty() {
            text += &shared;
        } else {
            text += &format!("{} of {}", self.units_in_table, units);
            if !self.shared.is_empty() {
                text += &format!(", with {shared}");
            }
        }
        if self.goals > 1 {
            text += &format!(", for each of {} ways to meet the goal", self.goals);
        }
        let joined = if self.are_added { "added up" } else { "the greatest counts" };
        let counted = if self.counts_surplus { "; and a count of those that must be removed" } else { "" };
        format!("{text}; {joined}; {} entries{counted}", self.entries)
    }
}

/// It tells one value of a row from the others.
fn own_name(parts: &Parts, kind: usize, program: &Program) -> String {
    match parts.kinds[kind].source {
        Source::Value { row, codes } => {
            super::bits(codes).map(|code| parts.rows[row].values[code as usize].quoted()).join(" or ")
        }
        Source::Scalar { var, .. } if !program.vars[var].lists.is_empty() => {
            format!("an entry of {}", name(parts, kind, program))
        }
        _ => name(parts, kind, program),
    }
}

fn name(parts: &Parts, kind: usize, program: &Program) -> String {
    match &parts.kinds[kind].source {
        Source::Pieces { group, .. } => format!("`{}`", program.groups[*group].name.text),
        Source::Scalar { var, .. } | Source::Set { var, .. } => format!("`{}`", program.vars[*var].name.text),
        Source::Value { row, .. } => match parts.rows[*row].part {
            Part::Var(var) => format!("the values of `{}`", program.vars[var].name.text),
            Part::Board => "the tiles".to_owned(),
        },
    }
}
