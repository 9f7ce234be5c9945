//! Statements, in moves and at the top level.

use super::builtins::{Builtin, Kind};
use super::call::not_callable;
use super::expectation::mismatch;
use super::inline::DefinitionBody;
use super::scope::Entity;
use super::{Checker, Expr, ExprKind, Site, Statement, StatementKind, Type};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::syntax::ast::{self, CallArgument, Name, Operator};

impl Checker {
    pub(super) fn block(&mut self, sources: &[ast::Statement]) -> Vec<Statement> {
        self.scoped(|checker| {
            let mut checked = Vec::new();
            for source in sources {
                checker.statement(source, &mut checked);
            }
            checked
        })
    }

    /// Adds what it comes to to `checked`, which is nothing if it has an error.
    pub(super) fn statement(&mut self, source: &ast::Statement, checked: &mut Vec<Statement>) {
        self.record_statement(source);
        let span = self.inlining.blame(source.span);
        self.counted(span, |checker| {
            let kind = checker.statement_kind(&source.kind, span, checked);
            checked.extend(kind.map(|kind| Statement { kind, span }));
        });
    }

    fn statement_kind(
        &mut self,
        source: &ast::StatementKind,
        span: Span,
        checked: &mut Vec<Statement>,
    ) -> Option<StatementKind> {
        use ast::StatementKind as A;
        Some(match source {
            A::Let(pattern, value) => {
                checked.extend(self.declare_locals(pattern, value, span));
                return None;
            }
            A::Require(condition, reason) => self.requirement(condition, reason.as_ref(), span)?,
            A::Return(value, _) if self.context.site == Site::Body => self.return_value(value),
            A::Return(value, arguments) => self.stray_return(value, *arguments, span)?,
            A::Print(values) => self.print(values, span)?,
            A::If(branches, otherwise) => {
                let branches = branches
                    .iter()
                    .map(|(condition, body)| (self.typed(condition, &Type::Bool, "`if`"), self.block(body)));
                StatementKind::If(branches.collect(), self.block(otherwise))
            }
            A::While(condition, body) => {
                if self.context.site == Site::TopLevel {
                    let problem = Problem::at(Code::Misplaced, span, "`while` cannot stand at the top level");
                    self.report(problem.help("put it in the body of a `fn`, and `return` what it works out"));
                }
                StatementKind::While(self.typed(condition, &Type::Bool, "`while`"), self.loop_body(body))
            }
            A::For(pattern, values, body) => {
                let (values, ty) = self.iterable(values, "`for`");
                self.scoped(|checker| {
                    StatementKind::For(checker.bind_pattern(pattern, ty, false), values, checker.loop_body(body))
                })
            }
            A::Break if self.loops == 0 => {
                let problem = Problem::at(Code::Misplaced, span, "`break` stands outside any loop");
                let is_body = self.context.site == Site::Body;
                let help = if is_body { "`return` leaves a `fn`" } else { "to abandon a move, write `require false`" };
                return self.refuse(problem.help(help));
            }
            A::Break => StatementKind::Break,
            A::Assign { target, operator, value } => self.assignment(target, *operator, value, span)?,
            A::Expr(ast::Expr { kind: ast::ExprKind::Call(name, arguments), .. }) => {
                self.action(name, arguments, span)?
            }
            A::Expr(ast::Expr { kind: ast::ExprKind::Name(name), .. })
                if name == "return" && self.scopes.find(name).is_none() =>
            {
                let problem =
                    Problem::at(Code::Syntax, span, "`return` needs a value, and stands in the body of a `fn`");
                return self.refuse(problem.help("write `return VALUE`; a false `require` abandons a move"));
            }
            A::Expr(source) => {
                let expr = self.expression(source);
                return self.unused_value(&expr, matches!(source.kind, ast::ExprKind::Binary(Operator::Equal, ..)));
            }
        })
    }

    fn requirement(&mut self, condition: &ast::Expr, reason: Option<&ast::Expr>, span: Span) -> Option<StatementKind> {
        let condition = self.typed(condition, &Type::Bool, "`require`");
        let reason = reason.map(|reason| self.typed(reason, &Type::Text, "this `else`"));
        let (place, help) = match self.context.site {
            Site::TopLevel | Site::Move | Site::Start => return Some(StatementKind::Require(condition, reason)),
            Site::Body => ("a `fn`", "return a bool, and `require` that where the `fn` is called"),
            Site::Draw => ("a `draw` block", "`if` skips statements"),
        };
        self.refuse(Problem::at(Code::Misplaced, span, format!("`require` cannot stand in {place}")).help(help))
    }

    /// Outside a `fn`, it can only be a call of a rule of that name, with this many `arguments`.
    fn stray_return(&mut self, value: &ast::Expr, arguments: Option<usize>, span: Span) -> Option<StatementKind> {
        let name = Name { text: "return".to_owned(), span: span.part(0, "return".len()) };
        let arguments = match (arguments, &value.kind) {
            (Some(2..), ast::ExprKind::Tuple(parts)) => parts.clone(),
            (Some(_), _) => vec![value.clone()],
            (None, _) => Vec::new(),
        };
        if !arguments.is_empty() && self.scopes.find(&name.text).is_some() {
            return self.action(&name, &CallArgument::unnamed(arguments), span);
        }
        let problem = Problem::at(Code::Misplaced, span, "`return` can only stand in the body of a `fn`");
        let abandon = if self.context.site == Site::Draw { "" } else { "a false `require` abandons a move, and " };
        self.refuse(problem.help(format!("{abandon}`if` skips statements")))
    }

    fn print(&mut self, values: &[ast::Expr], span: Span) -> Option<StatementKind> {
        let refusal = match self.context.site {
            Site::TopLevel => None,
            Site::Move => Some((
                "a move",
                "set `label` and print `route()`, or ask `seen(…)` for the values that something takes",
            )),
            Site::Start => Some(("a start", "`seen(…, exactly: 0)` gives the values that something has at the start")),
            Site::Body => Some(("a `fn`", "return the value, and print it where the `fn` is called")),
            Site::Draw => Some(("a `draw` block", "`mark` shows a text on the board")),
        };
        if let Some((place, help)) = refusal {
            self.report(Problem::at(Code::Misplaced, span, format!("{place} cannot print")).help(help));
        }
        Some(StatementKind::Print(values.iter().map(|value| self.printable(value)).collect()))
    }

    pub(super) fn refuse<T>(&mut self, problem: Problem) -> Option<T> {
        self.report(problem);
        None
    }

    fn loop_body(&mut self, body: &[ast::Statement]) -> Vec<Statement> {
        self.loops += 1;
        let body = self.block(body);
        self.loops -= 1;
        body
    }

    /// `None`, after a report, where the state cannot be changed.
    pub(super) fn check_in_move(&mut self, what: &str, span: Span) -> Option<()> {
        let (message, help) = match self.context.site {
            Site::Move | Site::Start => return Some(()),
            Site::TopLevel => (
                format!("{what} can only stand in a move, a rule, or a `start` or `from:` block"),
                "the top level only prints, with `if`, `for`, `let` and `require`",
            ),
            Site::Body => (
                format!("{what} cannot stand in a `fn`"),
                "a `fn` changes only its own locals: return the new value, or make this a `rule`",
            ),
            Site::Draw => (
                format!("{what} cannot stand in a `draw` block"),
                "drawing changes only its own locals, and calls `fn`s but no `rule`s",
            ),
        };
        self.refuse(Problem::at(Code::Misplaced, span, message).help(help))
    }

    fn unused_value(&mut self, expr: &Expr, is_equality: bool) -> Option<StatementKind> {
        let help = match expr.ty {
            _ if matches!(expr.kind, ExprKind::Invalid) => return None,
            _ if self.context.site == Site::Body && !is_equality => "to make it the result, put `return` before it",
            _ if is_equality => "to assign, write `=`; to make this a condition of the move, put `require` before it",
            Type::Bool => "to make this a condition of the move, put `require` before it",
            _ => "assign it to something, as in `facing = turn(facing, 1)`",
        };
        self.refuse(Problem::at(Code::Misplaced, expr.span, "this value is not used for anything").help(help))
    }

    /// A call that stands as a statement.
    fn action(&mut self, name: &Name, arguments: &[CallArgument], span: Span) -> Option<StatementKind> {
        let what = format!("`{}`", name.text);
        match self.lookup(&name.text) {
            Some(Entity::Definition(ref definition)) if let DefinitionBody::Rule(body) = &definition.body => {
                self.check_in_move(&what, span)?;
                self.call_rule(definition, body, arguments, span)
            }
            Some(Entity::Definition(ref definition)) if let DefinitionBody::Host(rule) = &definition.body => {
                self.check_in_move(&what, span)?;
                self.call_host_rule(definition, rule, arguments, span)
            }
            Some(Entity::Builtin(row @ Builtin { kind: Kind::Spend, .. })) => {
                let (budget, amount) = self.budget_and_amount(row, arguments, span)?;
                Some(StatementKind::Spend(
                    budget,
                    amount.unwrap_or(Expr { kind: ExprKind::Int(1), ty: Type::Int, span }),
                ))
            }
            Some(Entity::Builtin(row @ Builtin { kind: Kind::Refill, .. })) => {
                let (budget, amount) = self.budget_and_amount(row, arguments, span)?;
                Some(StatementKind::Refill(budget, amount))
            }
            Some(Entity::Builtin(row @ Builtin { kind: Kind::Remove, .. })) => self.removal(row, arguments, span),
            Some(Entity::Builtin(row @ Builtin { kind: Kind::Draw(rule, takes), .. })) => {
                self.drawing(row, (*rule, takes), arguments, span)
            }
            Some(Entity::Local { .. } | Entity::Constant(_) | Entity::Var(_)) => self.refuse(not_callable(name, span)),
            _ => {
                let expr = self.call(name, arguments, span);
                self.unused_value(&expr, false)
            }
        }
    }

    /// Checks where a built-in that changes the state stands, and that it has from one to `most` arguments.
    fn check_action(&mut self, row: &Builtin, most: usize, arguments: &[CallArgument], span: Span) -> Option<()> {
        self.check_in_move(&format!("`{}`", row.name()), span)?;
        if !self.check_arity(row.signature, 1..=most, arguments, span) {
            self.skip(arguments);
            return None;
        }
        Some(())
    }

    fn budget_and_amount(
        &mut self,
        row: &Builtin,
        arguments: &[CallArgument],
        span: Span,
    ) -> Option<(usize, Option<Expr>)> {
        self.check_action(row, 2, arguments, span)?;
        let what = format!("`{}`", row.name());
        let budget = self.budget(&arguments[0].value, &what);
        let amount = arguments.get(1).map(|amount| self.typed(&amount.value, &Type::Int, &what));
        Some((budget?, amount))
    }

    fn removal(&mut self, row: &Builtin, arguments: &[CallArgument], span: Span) -> Option<StatementKind> {
        self.check_action(row, 1, arguments, span)?;
        let piece = self.expression(&arguments[0].value);
        match piece.ty {
            Type::Piece(_) => Some(StatementKind::Remove(piece)),
            Type::Unknown => None,
            _ => {
                let problem = mismatch(&piece, &format!("`{}`", row.name()), "a piece");
                self.refuse(problem.help("`group[c]` is the piece that covers a cell"))
            }
        }
    }
}
