//! Checks a query and its arguments.

use super::builtins::Builtin;
use super::expectation::mismatch;
use super::query_kind::QueryOption;
use super::{Checker, Context, Expr, ExprKind, Query, QueryKind, Site, Statement, Type};
use crate::diagnostic::{Code, Problem, Span, closest};
use crate::language::syntax::ast::{self, CallArgument};

impl Checker {
    pub(super) fn query(&mut self, row: &Builtin, kind: QueryKind, arguments: &[CallArgument], span: Span) -> Expr {
        let name = row.name();
        if !self.context.queries {
            let problem = Problem::at(Code::Misplaced, span, format!("a query cannot stand in {}", self.context.what));
            let help = "a query searches the whole puzzle: ask it in a `print`, a top-level `require` or a `let`";
            self.report(problem.help(help));
        }
        let query = self.query_arguments(row, kind, arguments);
        if kind.has_subject() && query.subject.is_none() {
            let problem = Problem::at(Code::Arguments, span, format!("`{name}` needs an expression to look at"));
            return self.invalid(problem.help(format!("{}, as in `{name}(me)`", usage(row))));
        }
        // That has been reported, and was probably meant as `to:`.
        let lacks_label = !kind.has_subject() && arguments.iter().any(|argument| argument.name.is_none());
        if query.uses_goal() && !self.has_goal && !self.context.generic && !lacks_label {
            self.report(Problem::at(Code::NoGoal, span, format!("`{name}` needs a goal, and this spec has none")));
        }
        let subject = query.subject.as_ref().map_or(Type::Unknown, |subject| subject.ty.clone());
        if kind != QueryKind::Trace {
            self.check_set_element(&subject, span);
        }
        self.check_combination(&query);
        Expr { kind: ExprKind::Query(query.into()), ty: kind.answer_type(subject), span }
    }

    fn query_arguments(&mut self, row: &Builtin, kind: QueryKind, arguments: &[CallArgument]) -> Query {
        let mut query = Query::plain(kind);
        for (position, argument) in arguments.iter().enumerate() {
            match &argument.name {
                None if kind.has_subject() && position == 0 => {
                    let at_state = Context { state: true, ..self.context };
                    query.subject = Some(self.within(at_state, |checker| checker.value(&argument.value)));
                }
                Some(label) if let Some(option) = kind.options().iter().find(|option| option.name() == label.text) => {
                    if self.set_option(&mut query, *option, &argument.value) {
                        let problem =
                            Problem::at(Code::Arguments, label.span, format!("`{}:` is given twice", label.text));
                        self.report(problem.help("remove one of the two"));
                    }
                }
                _ => {
                    self.skip(std::slice::from_ref(argument));
                    self.report(unwanted_argument(row, kind.options(), argument));
                }
            }
        }
        query
    }

    /// Says whether it had been set before.
    fn set_option(&mut self, query: &mut Query, option: QueryOption, source: &ast::Expr) -> bool {
        match query.option_mut(option) {
            Some((place, ty)) => place.replace(self.query_option(option, &ty, source)).is_some(),
            None => query.from.replace(self.query_start(source)).is_some(),
        }
    }

    fn query_start(&mut self, source: &ast::Expr) -> Vec<Statement> {
        let ast::ExprKind::Block(body) = &source.kind else {
            let problem = Problem::at(Code::Arguments, source.span, "`from:` takes statements, in braces");
            self.report(problem.help("set the start with `from: { me = c }`, or pick one with `from: { require … }`"));
            return Vec::new();
        };
        let context = Context { state: true, has_cost: false, site: Site::Start, ..self.context };
        let outer = (std::mem::take(&mut self.loops), self.scopes.first_assignable);
        self.scopes.first_assignable = self.scopes.next_slot;
        let body = self.within(context, |checker| checker.block(body));
        (self.loops, self.scopes.first_assignable) = outer;
        if !self.context.generic {
            self.program.query_starts.push(body.clone());
        }
        body
    }

    /// Reports options that do not go together.
    fn check_combination(&mut self, query: &Query) {
        if let (Some(unordered), None) = (&query.unordered, &query.best) {
            self.report(Query::unordered_without_best(unordered.span));
        }
        let opponent = self.opponent.filter(|_| query.uses_opponent());
        let against = query.own_opponent();
        if let (Some(exactly), Some(opponent)) = (&query.exactly, against.map(|against| against.span).or(opponent)) {
            let problem = Problem::at(Code::Arguments, exactly.span, "`exactly:` cannot be asked against an opponent");
            let help = "play ends as soon as the goal holds: bound it with `within:`, or add `against: false`";
            self.report(problem.label(opponent, "the opponent").help(help));
        }
    }

    fn query_option(&mut self, option: QueryOption, ty: &Type, source: &ast::Expr) -> Expr {
        let state = option.reads_state() || self.context.generic;
        let context = Context { state, what: "this argument of a query", ..self.context };
        let value = self.within(context, |checker| checker.value(source));
        let what = format!("`{}:`", option.name());
        if option == QueryOption::To && matches!(value.ty, Type::Cell | Type::Text) {
            let help = "write a condition on the last state, such as `me == c` or `me on \"G\"`";
            return self.invalid(mismatch(&value, &what, "a bool").help(help));
        }
        self.expect(value, ty, &what)
    }
}

impl Query {
    /// `span` is that of the value of `unordered:`.
    pub fn unordered_without_best(span: Span) -> Problem {
        Problem::at(Code::Arguments, span, "`unordered:` needs `best: true`")
            .help("only routes of least cost are counted without their order")
    }
}

fn usage(row: &Builtin) -> String {
    format!("it is called as `{}`", row.signature)
}

fn unwanted_argument(row: &Builtin, options: &[QueryOption], argument: &CallArgument) -> Problem {
    let name = row.name();
    let Some(label) = &argument.name else {
        let message = if options.contains(&QueryOption::To) {
            "this argument needs a name, such as `to:`".to_owned()
        } else {
            format!("`{name}` takes no argument but `from:`")
        };
        return Problem::at(Code::Arguments, argument.value.span, message).help(usage(row));
    };
    let meant = match options.iter().find(|option| option.synonyms().contains(&label.text.as_str())) {
        Some(option) => Some(option.name()),
        None => closest(&label.text, options.iter().map(|option| option.name())),
    };
    let help = match meant {
        Some(meant) => format!("did you mean `{meant}:`? {}", usage(row)),
        None => usage(row),
    };
    Problem::at(Code::Arguments, label.span, format!("`{name}` has no argument `{}:`", label.text)).help(help)
}
