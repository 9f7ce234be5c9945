//! Declarations of pieces, budgets and vars.

use super::expectation::mismatch;
use super::program::{Budget, Group, StateItem, Var};
use super::scope::Entity;
use super::{Checker, Context, Expr, Op, Type, apply};
use crate::diagnostic::{Code, Problem};
use crate::language::syntax::ast::{self, Domain, Name, Start};
use crate::limits;

/// The fields of a `Var` that say what it may hold.
struct CheckedDomain {
    lists: Vec<Option<Expr>>,
    is_set: bool,
    values: Option<Expr>,
    ty: Type,
}

const START: Context = Context::reading("a start value");

impl Checker {
    pub(super) fn pieces(&mut self, name: &Name, single: bool, start: &Start, (shaped, named): (bool, bool)) {
        let places =
            self.within(START, |checker| checker.places(&start.value, if single { "`piece`" } else { "`pieces`" }));
        if start.any_of && (!single || shaped || named) {
            let problem = Problem::at(Code::Placement, name.span, "`any of` places one plain piece on one cell");
            self.report(problem.help("write `piece NAME at any of PLACES`, or leave out `any of`"));
        }
        let group = self.program.groups.len();
        self.program.groups.push(Group { name: name.clone(), single, any_of: start.any_of, shaped, named, places });
        self.program.state.push(StateItem::Group(group));
        // A piece that nothing names is still in the way of the others.
        self.declare(name, Entity::Pieces(group), false);
    }

    pub(super) fn declare_budget(&mut self, name: &Name, amount: &ast::Expr, cap: Option<&ast::Expr>) {
        let capping = Context::fixed("a budget's cap, which is its amount unless `of CAP` follows");
        let mut int = |source: &ast::Expr, context: Context| {
            self.within(context, |checker| checker.typed(source, &Type::Int, "a budget"))
        };
        let amount = int(amount, if cap.is_some() { START } else { capping });
        let cap = cap.map(|cap| int(cap, Context::fixed("a budget's cap")));
        let budget = self.program.budgets.len();
        self.program.budgets.push(Budget { name: name.clone(), amount, cap });
        self.program.state.push(StateItem::Budget(budget));
        self.declare(name, Entity::Budget(budget), false);
    }

    pub(super) fn var(&mut self, name: &Name, domain: Option<&Domain>, start: &Start) {
        let written = domain.map(|domain| self.within(Context::fixed("a domain"), |checker| checker.domain(domain)));
        let (value, start_type) = self.within(START, |checker| {
            if start.any_of {
                return checker.choices(&start.value, "`any of`");
            }
            let value = checker.value(&start.value);
            let ty = value.ty.clone();
            (value, ty)
        });
        let CheckedDomain { lists, is_set, values, ty } = match written {
            Some(domain) => domain,
            None => self.implied_domain(name, start_type.clone()),
        };
        if let Some(values) = &values
            && !ty.fits(&start_type)
        {
            let problem =
                mismatch(&Expr { ty: start_type, ..value.clone() }, &format!("`{}`", name.text), &ty.described());
            let help = "a domain is `VALUES`, `set of VALUES`, `list of VALUES` or `list LENGTH of VALUES`";
            self.report(problem.label(values.span, "its domain").help(help));
        }
        let var = self.program.vars.len();
        self.program.vars.push(Var {
            name: name.clone(),
            ty,
            lists,
            is_set,
            values,
            any_of: start.any_of,
            start: value,
        });
        self.program.state.push(StateItem::Var(var));
        self.declare(name, Entity::Var(var), true);
    }

    fn domain(&mut self, source: &Domain) -> CheckedDomain {
        let mut lists = Vec::new();
        for (level, (length, span)) in source.lists.iter().enumerate() {
            if level == limits::NESTING {
                let message = format!("this list is over the nesting limit of {} levels", limits::NESTING);
                self.report(Problem::at(Code::TooLarge, *span, message));
                break;
            }
            if length.is_none() && level > 0 {
                let problem = Problem::at(Code::NoDomain, *span, "a list within a list needs its length");
                self.report(problem.help("write `list 3 of …`, or `list 0..3 of …` if the length changes"));
            }
            lists.push(length.as_ref().map(|length| self.amount(length, "the length of a list")));
        }
        let (values, element) = self.choices(&source.values, "a domain");
        if !element.is_ordered() {
            let problem = Problem::at(Code::Type, values.span, format!("a domain cannot hold {}", element.described()));
            self.report(
                problem.help("its values need an order; for sets write `set of VALUES`, and keep a map as a list"),
            );
        }
        let innermost = if source.is_set { element.set() } else { element };
        let ty = lists.iter().fold(innermost, |ty, _| ty.list());
        CheckedDomain { lists, is_set: source.is_set, values: Some(values), ty }
    }

    /// A collection of plain values, and their type.
    fn choices(&mut self, source: &ast::Expr, what: &str) -> (Expr, Type) {
        match self.iterable(source, what) {
            (pieces, Type::Piece(_)) => {
                let span = pieces.span;
                (apply(Op::CellsOf, vec![pieces], Type::Cell.list(), span), Type::Cell)
            }
            plain => plain,
        }
    }

    fn implied_domain(&mut self, name: &Name, ty: Type) -> CheckedDomain {
        let implied = |is_set: bool, ty: Type| CheckedDomain { lists: Vec::new(), is_set, values: None, ty };
        let example = match &ty {
            Type::Bool | Type::Unknown => return implied(false, ty),
            Type::Cell => {
                self.tile_type("a cell `var` with no domain", name.span);
                return implied(false, ty);
            }
            Type::Set(element) if **element == Type::Cell || (**element == Type::Unknown && self.tile.is_some()) => {
                self.tile_type("a set of cells with no domain", name.span);
                return implied(true, Type::Cell.set());
            }
            Type::Int => "0..9",
            Type::Direction => "orthogonal",
            Type::Text => "\"abc\"",
            Type::Set(_) => "set of 1..9",
            Type::Tuple(_) => "[(a, b) for a in … for b in …]",
            Type::List(element) if matches!(**element, Type::List(_)) => "list of list 0..4 of 0..9",
            Type::Map(..) => {
                let problem = Problem::at(Code::Type, name.span, "a `var` cannot hold a map");
                self.report(problem.help("keep the values in a list, as in `var counts: list of 0..9 = [0] * n`"));
                return implied(false, ty);
            }
            _ => "list of 0..9",
        };
        let problem = Problem::at(
            Code::NoDomain,
            name.span,
            format!("`{}` is {}, so it needs a domain", name.text, ty.described()),
        );
        self.report(problem.help(format!("say which values it may take, as in `var {}: {example} = …`", name.text)));
        implied(false, ty)
    }
}
