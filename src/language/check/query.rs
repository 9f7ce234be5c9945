//! Queries and their arguments.

use super::builtins::Builtin;
use super::{Checker, Context, Expr, ExprKind, Query, QueryKind, Type};
use crate::diagnostic::{Code, Problem, Span, closest};
use crate::language::syntax::ast::{Argument, Name};

impl Checker {
    pub(super) fn query(
        &mut self,
        row: &Builtin,
        kind: QueryKind,
        options: &[&str],
        arguments: &[Argument],
        span: Span,
    ) -> Expr {
        let name = row.name();
        if !self.context.queries {
            let problem = Problem::at(Code::Misplaced, span, format!("a query cannot stand in {}", self.context.what));
            self.report(
                problem
                    .help("a query searches the whole puzzle: ask it in a `print`, a top-level `require` or a `let`"),
            );
        }
        let has_subject = matches!(kind, QueryKind::Costs | QueryKind::Seen | QueryKind::Along);
        let usage = format!("it is called as `{}`", row.signature);
        let at_state = Context { state: true, ..self.context };
        let mut query = Query::plain(kind);
        for (position, Argument { name: label, value }) in arguments.iter().enumerate() {
            match label {
                None if has_subject && position == 0 => {
                    query.subject = Some(self.within(at_state, |checker| checker.value(value)))
                }
                Some(label) if options.contains(&label.text.as_str()) => {
                    self.query_option(&mut query, label, &arguments[position])
                }
                _ => {
                    self.skip(&arguments[position..=position]);
                    let problem = match label {
                        Some(label) => unknown_option(name, label, options, &usage),
                        None if options.is_empty() => {
                            Problem::at(Code::Arguments, value.span, format!("`{name}` takes no arguments"))
                                .help(&usage)
                        }
                        None => Problem::at(Code::Arguments, value.span, "this argument needs a name, such as `to:`")
                            .help(&usage),
                    };
                    self.report(problem);
                }
            }
        }
        if has_subject && query.subject.is_none() {
            let problem = Problem::at(Code::Arguments, span, format!("`{name}` needs an expression to look at"));
            return self.invalid(problem.help(format!("{usage}, as in `{name}(me)`")));
        }
        if query.uses_goal()
            && !self.has_goal
            && !self.context.generic
            && arguments.iter().all(|argument| argument.name.is_some() || has_subject)
        {
            self.report(Problem::at(Code::NoGoal, span, format!("`{name}` needs a goal, and this spec has none")));
        }
        let subject = query.subject.as_ref().map_or(Type::Unknown, |subject| subject.ty.clone());
        self.check_set_element(&subject, span);
        let ty = match kind {
            QueryKind::Reachable => Type::Bool,
            QueryKind::Shortest | QueryKind::Longest | QueryKind::Ways | QueryKind::States => Type::Int,
            QueryKind::Route => Type::Text.list(),
            QueryKind::Costs => Type::Map(subject.into(), Type::Int.into()),
            QueryKind::Seen | QueryKind::Along => subject.set(),
        };
        Expr { kind: ExprKind::Query(query.into()), ty, span }
    }

    fn query_option(&mut self, query: &mut Query, label: &Name, argument: &Argument) {
        let (option, ty) = match label.text.as_str() {
            "to" => (&mut query.to, Type::Bool),
            "exactly" => (&mut query.exactly, Type::Int),
            "within" => (&mut query.within, Type::Int),
            "best" => (&mut query.best, Type::Bool),
            _ => (&mut query.modulus, Type::Int),
        };
        let context = Context {
            state: label.text == "to" || self.context.generic,
            what: "this argument of a query",
            ..self.context
        };
        let value = self.within(context, |checker| checker.value(&argument.value));
        let value = match value.ty {
            Type::Cell | Type::Text if label.text == "to" => {
                let problem = super::expectation::mismatch(&value, "`to:`", "a bool");
                self.invalid(problem.help("write a condition on the last state, such as `me == c` or `me on \"G\"`"))
            }
            _ => self.expect(value, &ty, &format!("`{}:`", label.text)),
        };
        if option.replace(value).is_some() {
            self.report(
                Problem::at(Code::Arguments, label.span, format!("`{}:` is given twice", label.text))
                    .help("remove one of the two"),
            );
        }
    }
}

fn unknown_option(query: &str, label: &Name, options: &[&str], usage: &str) -> Problem {
    let synonym = match label.text.as_str() {
        "max" | "limit" | "at_most" | "max_moves" => Some("within"),
        "steps" | "moves" | "length" => Some("exactly"),
        "goal" | "target" | "where" => Some("to"),
        "modulo" | "modulus" => Some("mod"),
        _ => None,
    };
    let close = synonym.filter(|word| options.contains(word)).or_else(|| closest(&label.text, options.iter().copied()));
    Problem::at(Code::Arguments, label.span, format!("`{query}` has no argument `{}:`", label.text))
        .help(close.map_or(usage.to_owned(), |close| format!("did you mean `{close}:`? {usage}")))
}
