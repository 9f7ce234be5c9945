//! A checked spec.

pub(crate) use super::input_block::{Cases, InputBlock, InputItem, InputKind};
use super::{Expr, ExprKind, Query, Slot, Statement, Type};
use crate::diagnostic::{Sources, Span};
use crate::language::syntax::ast::{BoardFormat, Literal, Name};

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub sources: Sources,
    pub origin: i64,
    pub wrap: bool,
    pub board: Option<Board>,
    /// Whether tiles are ints rather than characters.
    pub number_board: bool,
    pub walls: Vec<Expr>,
    pub input: Option<InputBlock>,
    /// What `ExprKind::Input` refers to. A name read inside `repeat` has another entry for its list.
    pub inputs: Vec<(Name, Type)>,
    pub constants: Vec<Constant>,
    pub groups: Vec<Group>,
    pub budgets: Vec<Budget>,
    pub vars: Vec<Var>,
    /// The order in which groups, budgets and vars were declared.
    pub state: Vec<StateItem>,
    pub moves: Vec<Move>,
    pub after: Vec<Statement>,
    /// The `start` blocks, one after another.
    pub start: Vec<Statement>,
    /// A copy of the `from:` of each query, wherever that stands.
    pub query_starts: Vec<Vec<Statement>>,
    pub draw: Vec<Vec<Statement>>,
    pub goal: Option<Expr>,
    pub opponent: Option<Expr>,
    /// The top-level statements. Empty only if there is nothing to print and no goal.
    pub script: Vec<Statement>,
    /// `LoadOptions::extras`, checked.
    pub extras: Vec<Expr>,
    pub examples: Vec<Example>,
    /// The most locals that any piece of code needs.
    pub frame_size: usize,
    pub effects: Effects,
}

/// What the moves can do. A `start` or `from:` block counts as one, but for `sets_cost` and `refills`.
#[derive(Debug, Default)]
pub(crate) struct Effects {
    pub writes_board: bool,
    /// If not, every move costs 1.
    pub sets_cost: bool,
    pub refills: bool,
    /// For each group.
    pub moved: Vec<bool>,
    pub removed: Vec<bool>,
    /// For each budget.
    pub spent: Vec<bool>,
}

#[derive(Debug)]
pub(crate) struct Board {
    pub source: BoardSource,
    pub tiles: TileRules,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum BoardSource {
    Drawn(BoardFormat, Literal),
    Blank(Expr, Expr),
    /// A list of rows.
    Computed(Expr),
    Input,
}

/// The clauses that follow a board or a grid.
#[derive(Debug, Default)]
pub(crate) struct TileRules {
    pub numbers: bool,
    /// `None` allows any tile.
    pub of: Option<Expr>,
    /// Whether the clause was `of int`.
    pub any_int: bool,
    pub once: Vec<Expr>,
    pub counts: Vec<(Expr, Expr)>,
    pub border: Option<Expr>,
    pub pad: Option<Expr>,
}

impl TileRules {
    /// The clauses other than `of` that name tiles.
    pub fn named(&self) -> impl Iterator<Item = &Expr> {
        self.once.iter().chain(self.counts.iter().map(|count| &count.0)).chain(&self.border).chain(&self.pad)
    }
}

#[derive(Debug)]
pub(crate) struct Constant {
    pub name: Name,
    pub value: Expr,
    /// Whether it may differ from one case of an input to the next.
    pub varies: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StateItem {
    Group(usize),
    Budget(usize),
    Var(usize),
}

#[derive(Debug)]
pub(crate) struct Group {
    pub name: Name,
    pub single: bool,
    pub any_of: bool,
    pub shaped: bool,
    pub named: bool,
    pub places: Expr,
}

#[derive(Debug)]
pub(crate) struct Budget {
    pub name: Name,
    pub amount: Expr,
    pub cap: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct Var {
    pub name: Name,
    pub ty: Type,
    /// For each list around the values, outermost first, its length: an int, a range, or else that at the start.
    pub lists: Vec<Option<Expr>>,
    /// Whether the values stand in a set, inside any lists.
    pub is_set: bool,
    /// Left out for bools and for the cells of the board.
    pub values: Option<Expr>,
    pub any_of: bool,
    pub start: Expr,
}

#[derive(Debug)]
pub(crate) struct Move {
    pub name: Name,
    /// The opening `require`s that read no parameter.
    pub guards: Vec<Statement>,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Statement>,
}

impl Move {
    /// Its outermost statements, guards included, in the order written.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.guards.iter().chain(self.parameters.iter().flat_map(|parameter| &parameter.guards)).chain(&self.body)
    }
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub slot: Slot,
    pub values: Expr,
    /// The opening `require`s that can be tested once this parameter is known.
    pub guards: Vec<Statement>,
}

#[derive(Debug)]
pub(crate) struct Example {
    pub input: Option<Literal>,
    pub output: Literal,
    pub span: Span,
}

impl Program {
    /// Gives the new constant's index. `wrap` must be known by now.
    pub(super) fn add_constant(&mut self, name: Name, value: Expr) -> usize {
        let reads = value.reads();
        let reads_board = reads.board() || reads.walls || (reads.shifts_cell && self.wrap);
        let reads_case = reads.case || !reads.inputs.is_empty() || reads_board || reads.queries;
        let varies = reads_case || reads.constants.iter().any(|other| self.constants[*other].varies);
        self.constants.push(Constant { name, value, varies });
        self.constants.len() - 1
    }

    /// The outermost statements of every move and of `after`.
    pub fn move_statements(&self) -> impl Iterator<Item = &Statement> {
        self.moves.iter().flat_map(Move::statements).chain(&self.after)
    }

    /// The `start` blocks, and each `from:`.
    pub fn start_blocks(&self) -> impl Iterator<Item = &[Statement]> {
        std::iter::once(&self.start).chain(&self.query_starts).map(Vec::as_slice)
    }

    /// Visits every expression that a move may work out.
    pub fn walk_moves<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        for parameter in self.moves.iter().flat_map(|m| &m.parameters) {
            parameter.values.walk(visit);
        }
        for statement in self.move_statements() {
            statement.walk_expressions(visit);
        }
    }

    /// Every query that running the spec may ask.
    pub fn queries(&self) -> Vec<&Query> {
        let mut queries = Vec::new();
        let mut visit = |expr| {
            if let &Expr { kind: ExprKind::Query(ref query), .. } = expr {
                queries.push(&**query);
            }
        };
        for statement in &self.script {
            statement.walk_expressions(&mut visit);
        }
        for expr in self.constants.iter().map(|constant| &constant.value).chain(&self.extras) {
            expr.walk(&mut visit);
        }
        queries
    }
}
