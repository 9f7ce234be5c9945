//! Calls in expressions, matched against the table of built-ins.

use indexmap::IndexSet;

use super::builtins::{self, Builtin, Gives, Kind, Takes};
use super::expectation::{conversion_hint, decay, is_places, is_tiles, mismatch, not_tiles};
use super::inline::DefinitionBody;
use super::scope::Entity;
use super::{Checker, Expr, ExprKind, Gathering, Op, Type, apply, unknown};
use crate::diagnostic::{Code, Problem, Span, listing};
use crate::language::syntax::ast::{self, CallArgument, CollectionKind, Name};

impl Checker {
    pub(super) fn call(&mut self, name: &Name, arguments: &[CallArgument], span: Span) -> Expr {
        let problem = match self.resolve(&name.text, self.inlining.blame(name.span)) {
            Entity::Definition(definition) => match &definition.body {
                DefinitionBody::Fn(body) => return self.call_fn(&definition, body, arguments, span),
                DefinitionBody::Rule(_) | DefinitionBody::Host(_) => Some(gives_nothing(name, span)),
            },
            Entity::Builtin(row) => match row.kind {
                Kind::Function(..) => return self.function(row, arguments, span),
                Kind::Spread(op, gives) => return self.spread(row, op, gives, arguments, span),
                Kind::Draw(..) => Some(super::draw::outside_draw(row, span)),
                Kind::Query(kind) => return self.query(row, kind, arguments, span),
                Kind::Spent => return self.spent(row, arguments, span),
                Kind::Spend | Kind::Refill | Kind::Remove => Some(gives_nothing(name, span)),
                Kind::Value(..) | Kind::Board | Kind::Cost | Kind::Label => {
                    Some(not_callable(name, span).help(format!("write `{}`", row.signature)))
                }
            },
            Entity::Unknown => None,
            _ => Some(not_callable(name, span)),
        };
        self.skip(arguments);
        match problem {
            Some(problem) => self.invalid(problem),
            None => unknown(span),
        }
    }

    /// Finds the mistakes in the arguments of a call that is itself wrong.
    pub(super) fn skip(&mut self, arguments: &[CallArgument]) {
        let context = super::Context { state: true, ..self.context };
        self.within(context, |checker| {
            for argument in arguments {
                checker.expression(&argument.value);
            }
        });
    }

    fn spent(&mut self, row: &Builtin, arguments: &[CallArgument], span: Span) -> Expr {
        let fits = self.check_arity(row.signature, 1..=1, arguments, span);
        let budget = if fits { self.budget(&arguments[0].value, "`spent`") } else { None };
        Expr { kind: budget.map_or(ExprKind::Invalid, ExprKind::Spent), ty: Type::Int, span }
    }

    pub(super) fn budget(&mut self, source: &ast::Expr, what: &str) -> Option<usize> {
        let expr = self.expression(source);
        match expr.kind {
            ExprKind::Budget(budget) => return Some(budget),
            ExprKind::Invalid => {}
            _ => self.report(
                mismatch(&expr, what, "a budget").help("declare one with `budget fuel = 5`; a `var` changes with `-=`"),
            ),
        }
        None
    }

    /// `first` is the first of the rows with its name.
    fn function(&mut self, first: &'static Builtin, arguments: &[CallArgument], span: Span) -> Expr {
        let rows: Vec<&Builtin> = builtins::rows(first.name()).collect();
        let signatures: IndexSet<&str> = rows.iter().map(|row| row.signature).collect();
        let signatures = Vec::from_iter(signatures).join("` or `");
        let Some(values) = self.function_arguments(&rows, &signatures, arguments, span) else { return unknown(span) };
        let candidates: Vec<&Builtin> = rows.into_iter().filter(|row| takes(row).len() == values.len()).collect();
        for row in &candidates {
            if let Kind::Function(op, wanted, gives) = row.kind
                && let Ok(element) = self.first_misfit(row, &values)
            {
                let mut values: Vec<Expr> =
                    wanted.iter().zip(values).map(|(takes, value)| convert(*takes, value)).collect();
                if let Some(quantifier) = quantifier(op, arguments)
                    && let [Expr { kind: ExprKind::Gather(gathering, ..), ty, .. }] = &mut values[..]
                {
                    *gathering = quantifier;
                    *ty = Type::Bool;
                    return Expr { span, ..values.remove(0) };
                }
                return self.builtin_result(row, op, values, (gives, element), span);
            }
        }
        self.misfit(&candidates, &values, &signatures)
    }

    /// The arguments, if their number suits one of `rows`.
    pub(super) fn function_arguments(
        &mut self,
        rows: &[&Builtin],
        signatures: &str,
        arguments: &[CallArgument],
        span: Span,
    ) -> Option<Vec<Expr>> {
        let given = arguments.len();
        let is_spread = given > 1 && rows.iter().any(|row| row.variadic);
        let counts = || rows.iter().map(|row| takes(row).len());
        let least = counts().min().unwrap_or(0);
        let most = if is_spread { given } else { counts().max().unwrap_or(0) };
        if !self.check_arity(signatures, least..=most, arguments, span) {
            self.skip(arguments);
            return None;
        }
        let sources = arguments.iter().map(|argument| &argument.value);
        if is_spread {
            return Some(vec![self.collection(CollectionKind::List, sources, span)]);
        }
        Some(sources.map(|source| self.expression(source)).collect())
    }

    /// The position of the first argument that does not fit, or else the element type.
    pub(super) fn first_misfit(&self, row: &Builtin, values: &[Expr]) -> Result<Type, usize> {
        let tile = self.tile.clone().unwrap_or(Type::Unknown);
        let mut element = Type::Unknown;
        for (position, (takes, value)) in takes(row).iter().zip(values).enumerate() {
            let plain = plain_type(&value.ty);
            let own = value.ty.element().map(|ty| plain_type(&ty));
            let fits = match takes {
                _ if value.ty == Type::Unknown => true,
                Takes::Int => plain == Type::Int,
                Takes::Text | Takes::Colour => plain == Type::Text,
                Takes::Path => plain.fits(&Type::Cell.list()),
                Takes::Cell => plain == Type::Cell,
                Takes::Direction => plain == Type::Direction,
                Takes::Tiles => is_tiles(&plain, &tile),
                Takes::Places => is_places(&plain, &tile),
                Takes::Piece => matches!(value.ty, Type::Piece(_)),
                Takes::Group => matches!(value.ty, Type::Piece(_) | Type::Group(_)),
                Takes::Map => matches!(value.ty, Type::Map(..)),
                Takes::Items => own.is_some(),
                Takes::Ints => plain.holds(&Type::Int),
                Takes::Bools => plain.holds(&Type::Bool),
                Takes::OrderedItems => own.as_ref().is_some_and(Type::is_ordered),
                Takes::PrintableItems => own.as_ref().is_some_and(Type::is_printable),
                Takes::Pairs => own.as_ref().and_then(pair_types).is_some_and(|(key, _)| key.is_ordered()),
                Takes::Element => plain.fits(&element),
            };
            if !fits {
                return Err(position);
            }
            match (takes, &value.ty) {
                (Takes::Map, Type::Map(_, values)) => element = Type::clone(values),
                _ if position == 0 => element = own.unwrap_or(Type::Unknown),
                _ => {}
            }
        }
        Ok(element)
    }

    pub(super) fn misfit(&mut self, candidates: &[&Builtin], values: &[Expr], signatures: &str) -> Expr {
        let position = self.first_misfit(candidates[0], values).err().unwrap_or(0);
        let value = &values[position];
        let wanted = takes(candidates[0])[position];
        let options: Vec<String> = candidates.iter().map(|row| describe(takes(row)[position]).to_owned()).collect();
        let options = listing(&options, "or");
        let what = format!("`{}`", candidates[0].name());
        let hint = match wanted {
            Takes::Tiles | Takes::Places => {
                return self.invalid(not_tiles(value, &self.tile.clone().unwrap_or(Type::Text), &what, &options));
            }
            Takes::Piece if value.ty == Type::Cell => {
                Some("a `let` or a list copies a piece's cell: pass the piece itself, or `group[c]`")
            }
            Takes::Piece if matches!(value.ty, Type::Group(_)) => {
                Some("pick one piece, as in `move shift(p in group) { … }`")
            }
            Takes::Int => conversion_hint(&value.ty, &Type::Int),
            Takes::Cell => conversion_hint(&value.ty, &Type::Cell),
            Takes::Direction => conversion_hint(&value.ty, &Type::Direction),
            Takes::Path => conversion_hint(&plain_type(&value.ty), &Type::Cell.list()),
            Takes::Pairs => Some("write pairs such as `groups((from[i], to[i]) for i in 0..m - 1)`"),
            Takes::Text => conversion_hint(&plain_type(&value.ty), &Type::Text),
            _ => None,
        };
        self.invalid(
            mismatch(value, &what, &options)
                .help(hint.map_or(format!("it is called as `{signatures}`"), str::to_owned)),
        )
    }

    pub(super) fn builtin_result(
        &mut self,
        row: &Builtin,
        op: Op,
        values: Vec<Expr>,
        (gives, element): (Gives, Type),
        span: Span,
    ) -> Expr {
        let tile = if op.needs_board() {
            self.tile_type(&format!("`{}`", row.name()), span)
        } else {
            self.tile.clone().unwrap_or(Type::Unknown)
        };
        // A piece among the arguments has been checked as state already.
        let properties = op.properties();
        if properties.every_piece && !properties.given_pieces {
            self.check_state(row.signature, span);
        }
        if let (Op::Name, [Expr { ty: Type::Piece(group), .. }]) = (op, &values[..])
            && !self.program.groups[*group].named
        {
            let group = self.program.groups[*group].name.clone();
            let problem = Problem::at(Code::Type, span, format!("the pieces of `{}` have no names", group.text));
            self.report(problem.label(group.span, "declared here").help("end its declaration with `named`"));
        }
        let ty = match gives {
            Gives::Int => Type::Int,
            Gives::Bool => Type::Bool,
            Gives::Text => Type::Text,
            Gives::Cell => Type::Cell,
            Gives::Direction => Type::Direction,
            Gives::Cells => Type::Cell.set(),
            Gives::Distances => Type::Map(Type::Cell.into(), Type::Int.into()),
            Gives::Tile => tile,
            Gives::Tiles => tile.list(),
            Gives::Element => element,
            Gives::List => element.list(),
            Gives::Lists => element.list().list(),
            Gives::Set => element.set(),
            Gives::Ints => Type::Int.list(),
            Gives::Texts => Type::Text.list(),
            Gives::Groups => pair_types(&element).map_or(Type::Unknown, |(key, value)| Type::map(key, value.list())),
        };
        apply(op, values, ty, span)
    }
}

/// `all` or `any` of a comprehension with no brackets of its own builds no list, and stops early.
fn quantifier(op: Op, arguments: &[CallArgument]) -> Option<Gathering> {
    let [only] = arguments else { return None };
    match (op, &only.value.kind) {
        (Op::All, ast::ExprKind::Comprehension(CollectionKind::Bare, ..)) => Some(Gathering::All),
        (Op::Any, ast::ExprKind::Comprehension(CollectionKind::Bare, ..)) => Some(Gathering::Any),
        _ => None,
    }
}

fn takes(row: &Builtin) -> &'static [Takes] {
    match row.kind {
        Kind::Function(_, takes, _) | Kind::Draw(_, takes) => takes,
        _ => &[],
    }
}

/// Those of the two parts of a pair or a cell.
fn pair_types(pair: &Type) -> Option<(Type, Type)> {
    match pair.parts() {
        Some([first, second]) => Some((first.clone(), second.clone())),
        _ => (*pair == Type::Unknown).then_some((Type::Unknown, Type::Unknown)),
    }
}

fn plain_type(ty: &Type) -> Type {
    match ty {
        Type::Piece(_) => Type::Cell,
        Type::Group(_) => Type::Cell.list(),
        other => other.clone(),
    }
}

fn convert(takes: Takes, value: Expr) -> Expr {
    match takes {
        Takes::Piece | Takes::Group => value,
        Takes::Items | Takes::OrderedItems | Takes::PrintableItems | Takes::Pairs
            if matches!(value.ty, Type::Piece(_)) =>
        {
            let span = value.span;
            apply(Op::CellsOf, vec![value], Type::Cell.list(), span)
        }
        _ => decay(value),
    }
}

fn describe(takes: Takes) -> &'static str {
    match takes {
        Takes::Int => "an int",
        Takes::Text => "a text",
        Takes::Colour => "a colour, as a text",
        Takes::Path => "a list of cells",
        Takes::Pairs => "a collection of pairs whose first parts have an order",
        Takes::Cell => "a cell",
        Takes::Direction => "a direction",
        Takes::Tiles => "tiles",
        Takes::Places => "tiles or cells",
        Takes::Piece => "a piece",
        Takes::Group => "a group",
        Takes::Map => "a map",
        Takes::Items => "a collection",
        Takes::Ints => "a collection of ints",
        Takes::Bools => "a collection of bools",
        Takes::OrderedItems => "a collection of values that have an order",
        Takes::PrintableItems => "a collection of values that can be printed",
        Takes::Element => "a value of the collection's type",
    }
}

fn gives_nothing(name: &Name, span: Span) -> Problem {
    Problem::at(Code::Misplaced, span, format!("`{}` changes the state, and gives no value", name.text))
        .help("call it on a line of its own in a move; `can_step` and `fits` only ask")
}

pub(super) fn not_callable(name: &Name, span: Span) -> Problem {
    let help = match builtins::rows(&name.text).next() {
        Some(_) => format!("your `{}` hides the built-in one: rename it", name.text),
        None => "a list is indexed with `[…]`".to_owned(),
    };
    Problem::at(Code::Type, span, format!("`{}` is a value, so it cannot be called", name.text)).help(help)
}
