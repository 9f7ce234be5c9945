//! Names to indices, types, and which code may read or write state.

mod access;
mod assignment;
mod board;
mod body;
pub(crate) mod builtins;
mod call;
mod code;
mod collection;
mod cycles;
mod draw;
mod emoji;
mod expectation;
mod expression;
mod foreign;
pub(crate) mod host;
mod inline;
mod input;
pub(crate) mod input_block;
mod item;
mod load;
mod op;
mod operator;
mod pattern;
pub(crate) mod program;
mod query;
mod query_kind;
pub(crate) mod recording;
pub(crate) mod runtime;
mod scope;
mod spread;
mod state;
mod statement;
mod types;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use access::{Access, Reads, Writes};
pub(crate) use code::{
    Clause, Expr, ExprKind, Gathering, Holder, Obstacle, Place, Slot, Statement, StatementKind, Update,
};
pub(crate) use draw::DrawRule;
pub(crate) use load::{LIBRARIES, read_file};
pub(crate) use op::Op;
pub(crate) use program::Program;
pub(crate) use query_kind::{Query, QueryKind};
pub(crate) use types::Type;

use crate::diagnostic::{Code, Error, Problem, Source, Sources, Span};
use crate::language::syntax::{ast, parse_expression};
use load::SourceReader;
use scope::Scopes;

/// What the caller changes about a spec as it is loaded. Expressions are given as text.
#[derive(Clone, Debug, Default)]
pub(crate) struct LoadOptions {
    /// Top-level `let`s to replace, by name.
    pub overrides: Vec<(String, String)>,
    /// Printed instead of what the spec prints.
    pub prints: Vec<String>,
    /// Checked as values at the end of the spec, and kept in `Program::extras`. Each has a name for reports.
    pub extras: Vec<(String, String)>,
    pub forbid_files: bool,
    pub rules: Vec<Arc<host::HostRule>>,
    /// What an editor holds of used files, by canonical path. It is read in place of what is on disk.
    pub unsaved: HashMap<PathBuf, Arc<str>>,
    pub recording: Option<recording::Recording>,
}

pub(crate) struct Checked {
    pub program: Program,
    pub warnings: Vec<Problem>,
}

/// Parses and checks `main`, whose `use`s are relative to `path`.
pub(crate) fn check(main: Source, path: Option<&Path>, options: &LoadOptions) -> Result<Checked, Error> {
    Parsed::load(main, path, options)?.check(options)
}

/// A spec and the files that it uses, which can be checked more than once.
pub(crate) struct Parsed {
    sources: Sources,
    items: Vec<load::SourceItem>,
}

impl Parsed {
    pub fn load(main: Source, path: Option<&Path>, options: &LoadOptions) -> Result<Self, Error> {
        let SourceReader { sources, items, .. } = SourceReader::load(main, path, options)?;
        Ok(Self { sources, items })
    }

    pub fn check(&self, options: &LoadOptions) -> Result<Checked, Error> {
        check_items(self.sources.clone(), &self.items, options)
    }
}

fn check_items(mut sources: Sources, items: &[load::SourceItem], options: &LoadOptions) -> Result<Checked, Error> {
    let mut overrides = HashMap::new();
    for (name, text) in &options.overrides {
        overrides.insert(name.clone(), lone_expression(&mut sources, &format!("--set {name}"), text)?);
    }
    let prints =
        options.prints.iter().map(|text| lone_expression(&mut sources, "-e", text)).collect::<Result<Vec<_>, _>>()?;
    let extras = options.extras.iter().map(|(name, text)| lone_expression(&mut sources, name, text));
    let extras = extras.collect::<Result<Vec<_>, _>>()?;

    let check_with = |tile: Option<Type>| {
        let program = Program { sources: sources.clone(), origin: 1, ..Program::default() };
        let mut checker = Checker { program, overrides: overrides.clone(), tile, ..Checker::default() };
        checker.names = options.recording.as_ref().map(|_| recording::Names::default());
        checker.look_ahead(items);
        for rule in &options.rules {
            checker.declare_host_rule(rule);
        }
        for source in items {
            checker.item(source);
        }
        checker.finish(&prints, &extras);
        checker
    };
    let mut checker = check_with(board::expected_tile(items));
    // Only checking a computed board tells its tiles, which the code above it may need.
    if let Some(tile) = checker.computed_tile().filter(|tile| checker.tile.as_ref() != Some(tile)) {
        checker = check_with(Some(tile));
    }
    checker.hand_over_names(options.recording.as_ref());

    let Checker { program, mut problems, .. } = checker;
    problems.sort_by_key(Problem::span);
    let (warnings, errors): (Vec<_>, Vec<_>) = problems.into_iter().partition(|problem| problem.code.is_warning());
    if errors.is_empty() { Ok(Checked { program, warnings }) } else { Err(Error::new(&program.sources, errors)) }
}

fn lone_expression(sources: &mut Sources, name: &str, text: &str) -> Result<ast::Expr, Error> {
    let source = Arc::new(Source::new(name, text));
    let file = sources.add(source.clone());
    parse_expression(file, &source.text).map_err(|problem| Error::new(sources, [problem]))
}

/// The kind of block that a statement stands in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Site {
    #[default]
    TopLevel,
    Move,
    /// `start` or `from:`.
    Start,
    /// Of a `fn`.
    Body,
    Draw,
}

/// What the code being checked may do.
#[derive(Clone, Copy, Debug, Default)]
struct Context {
    state: bool,
    queries: bool,
    has_cost: bool,
    site: Site,
    /// A `fn` or `rule` at its declaration, where its parameters' types are not known.
    generic: bool,
    /// The place, for messages.
    what: &'static str,
}

impl Context {
    const MOVE: Self = Self { has_cost: true, site: Site::Move, ..Self::reading("a move") };
    const START: Self = Self { site: Site::Start, ..Self::reading("a `start` block") };
    const DRAW: Self = Self { queries: true, site: Site::Draw, ..Self::reading("a `draw` block") };
    const SCRIPT: Self = Self::asking("a top-level statement");

    const fn fixed(what: &'static str) -> Self {
        Self { state: false, queries: false, has_cost: false, site: Site::TopLevel, generic: false, what }
    }

    const fn reading(what: &'static str) -> Self {
        Self { state: true, ..Self::fixed(what) }
    }

    const fn asking(what: &'static str) -> Self {
        Self { queries: true, ..Self::fixed(what) }
    }
}

#[derive(Default)]
struct Checker {
    program: Program,
    problems: Vec<Problem>,
    reported: HashSet<(Code, Option<Span>)>,
    overrides: HashMap<String, ast::Expr>,
    scopes: Scopes,
    names: Option<recording::Names>,
    context: Context,
    inlining: inline::Inlining,
    /// The type of the board's tiles, if the spec has a board anywhere.
    tile: Option<Type>,
    /// Every top-level name, to tell "not yet declared" from "never declared".
    declared_somewhere: HashMap<String, Span>,
    /// Where each statement that may stand only once was seen.
    once: HashMap<&'static str, Span>,
    has_goal: bool,
    /// Where the spec's `opponent` is, if it has one anywhere.
    opponent: Option<Span>,
    /// The first `return` of the body being checked, with the type of all so far.
    returned: Option<Expr>,
    local_types: body::LocalTypes,
    /// By the place of a body and the types of its arguments.
    settled_bodies: HashMap<(Span, Vec<Type>), body::LocalTypes>,
    /// How many loops enclose the statement being checked, within its own rule.
    loops: usize,
}

/// More than anyone reads, and each one costs a pass over its file.
pub(crate) const MOST_REPORTS: usize = 100;

impl Checker {
    /// Code that is inlined twice is reported once.
    fn report(&mut self, problem: Problem) {
        let problem = self.inlining.with_call_site(problem);
        // One wrong argument breaks many lines of a library's rule.
        if self.inlining.is_in_library() && self.problems.last().is_some_and(|last| last.span() == problem.span()) {
            return;
        }
        let same_kind = self.problems.iter().filter(|other| other.code.is_warning() == problem.code.is_warning());
        if same_kind.count() < MOST_REPORTS && self.reported.insert((problem.code, problem.span())) {
            self.problems.push(problem);
        }
    }

    /// Reports `problem`, and gives an expression that fits anywhere, so that checking can go on.
    fn invalid(&mut self, problem: Problem) -> Expr {
        let span = problem.span().expect("the checker's problems have a place");
        self.report(problem);
        unknown(span)
    }

    fn within<T>(&mut self, context: Context, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = check(self);
        self.context = outer;
        result
    }

    /// Whether this is the first `what` of the spec.
    fn only_once(&mut self, what: &'static str, span: Span) -> bool {
        let first = *self.once.entry(what).or_insert(span);
        if first != span {
            let help = if matches!(what, "goal" | "opponent") {
                "join the conditions with `and` or `or`"
            } else {
                "remove one of the two"
            };
            let problem =
                Problem::at(Code::Duplicate, span, format!("a spec has at most one {what}")).saying("the second");
            self.report(problem.label(first, "the first").help(help));
        }
        first == span
    }
}

fn unknown(span: Span) -> Expr {
    Expr { kind: ExprKind::Invalid, ty: Type::Unknown, span }
}

fn apply(op: Op, arguments: Vec<Expr>, ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Apply(op, arguments), ty, span }
}
