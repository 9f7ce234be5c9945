//! Statements, in moves and at the top level.

use super::builtins::{Builtin, Kind};
use super::call::not_callable;
use super::expectation::{decay, mismatch};
use super::inline::DefinitionBody;
use super::scope::Entity;
use super::{Checker, Expr, ExprKind, Op, Place, Statement, StatementKind, Type, apply};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::syntax::ast::{self, CallArgument, Name, Operator};

impl Checker {
    pub(super) fn block(&mut self, sources: &[ast::Statement]) -> Vec<Statement> {
        self.scoped(|checker| sources.iter().filter_map(|source| checker.statement(source)).collect())
    }

    /// `None` if it has an error.
    pub(super) fn statement(&mut self, source: &ast::Statement) -> Option<Statement> {
        self.record_statement(source);
        let span = self.inlining.blame(source.span);
        let kind = self.counted(span, |checker| checker.statement_kind(&source.kind, span))??;
        Some(Statement { kind, span })
    }

    fn statement_kind(&mut self, source: &ast::StatementKind, span: Span) -> Option<StatementKind> {
        use ast::StatementKind as A;
        Some(match source {
            A::Let(name, value) => {
                self.check_floor_division(value);
                let value = self.value(value);
                let slot = self.new_slot();
                self.declare(name, Entity::Local { slot, ty: value.ty.clone(), assignable: true }, true);
                StatementKind::Let(slot, value)
            }
            A::Require(condition) => StatementKind::Require(self.typed(condition, &Type::Bool, "`require`")),
            A::Print(values) => self.print(values, span)?,
            A::If(branches, otherwise) => {
                let branches = branches
                    .iter()
                    .map(|(condition, body)| (self.typed(condition, &Type::Bool, "`if`"), self.block(body)));
                StatementKind::If(branches.collect(), self.block(otherwise))
            }
            A::While(condition, body) => {
                self.check_in_move("`while`", span);
                StatementKind::While(self.typed(condition, &Type::Bool, "`while`"), self.loop_body(body))
            }
            A::For(name, values, body) => {
                let (values, ty) = self.iterable(values, "`for`");
                self.scoped(|checker| {
                    StatementKind::For(checker.bind(name, ty, false), values, checker.loop_body(body))
                })
            }
            A::Break if self.loops == 0 => {
                let problem = Problem::at(Code::Misplaced, span, "`break` stands outside any loop");
                return self.refuse(problem.help("to abandon a move, write `require false`"));
            }
            A::Break => StatementKind::Break,
            A::Assign { target, operator, value } => self.assignment(target, *operator, value, span)?,
            A::Expr(ast::Expr { kind: ast::ExprKind::Call(name, arguments), .. }) => {
                self.action(name, arguments, span)?
            }
            A::Expr(source) => {
                let expr = self.expression(source);
                return self.unused_value(&expr, matches!(source.kind, ast::ExprKind::Binary(Operator::Equal, ..)));
            }
        })
    }

    fn print(&mut self, values: &[ast::Expr], span: Span) -> Option<StatementKind> {
        if self.context.in_move {
            let problem = Problem::at(Code::Misplaced, span, "a move cannot print");
            self.report(
                problem.help("set `label` and print `route()`, or ask `seen(…)` for the values that something takes"),
            );
        }
        if let [ast::Expr { kind: ast::ExprKind::Cell(first, _), span }] = values
            && matches!(first.kind, ast::ExprKind::Text(_) | ast::ExprKind::Interpolation(_))
        {
            let problem = Problem::at(Code::Type, *span, "two values in brackets are a cell");
            return self.refuse(problem.help("`print` takes no brackets: write `print a, b`"));
        }
        Some(StatementKind::Print(values.iter().map(|value| self.printable(value)).collect()))
    }

    fn refuse<T>(&mut self, problem: Problem) -> Option<T> {
        self.report(problem);
        None
    }

    fn loop_body(&mut self, body: &[ast::Statement]) -> Vec<Statement> {
        self.loops += 1;
        let body = self.block(body);
        self.loops -= 1;
        body
    }

    /// `None`, after a report, outside a move.
    fn check_in_move(&mut self, what: &str, span: Span) -> Option<()> {
        if self.context.in_move {
            return Some(());
        }
        let problem = Problem::at(Code::Misplaced, span, format!("{what} can only stand in a move or a rule"));
        self.refuse(problem.help("the top level only prints, with `if`, `for`, `let` and `require`"))
    }

    fn unused_value(&mut self, expr: &Expr, is_equality: bool) -> Option<StatementKind> {
        let help = match expr.ty {
            _ if matches!(expr.kind, ExprKind::Invalid) => return None,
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

    fn assignment(
        &mut self,
        target: &ast::Expr,
        operator: Option<Operator>,
        value: &ast::Expr,
        span: Span,
    ) -> Option<StatementKind> {
        if let (ast::ExprKind::Name(name), None) = (&target.kind, operator)
            && matches!(self.lookup(name), Some(Entity::Builtin(Builtin { kind: Kind::Label, .. })))
        {
            let label = self.typed(value, &Type::Text, "`label`");
            self.check_in_move("`label`", span)?;
            return Some(StatementKind::Assign(Place::Label, label));
        }
        let current = self.expression(target);
        self.check_floor_division(value);
        let mut value = self.value(value);
        if let Some(operator) = operator {
            value = self.binary(operator, current.clone(), value, span);
        }
        let wanted = decay(current.clone()).ty;
        if !matches!(current.ty, Type::Group(_)) {
            value = self.expect(value, &wanted, "this assignment");
        }
        self.store(target, current, value, span)
    }

    /// Stores `value` in the place that `current` was read from.
    fn store(&mut self, target: &ast::Expr, current: Expr, value: Expr, span: Span) -> Option<StatementKind> {
        let local = match &target.kind {
            ast::ExprKind::Name(name) => self.scopes.find(name),
            _ => None,
        };
        if let Some(Entity::Local { slot, ty, assignable: true }) = local.map(|binding| &mut binding.entity) {
            // An empty collection learns its element type here.
            *ty = ty.unify(&value.ty).unwrap_or(Type::Unknown);
            return Some(StatementKind::Assign(Place::Local(*slot), value));
        }
        let place = match (current.kind, &target.kind) {
            (kind, _) if matches!(current.ty, Type::Piece(_)) => Place::Piece(Expr { kind, ..current }),
            (ExprKind::Invalid, _) => return None,
            (ExprKind::Var(var), _) => Place::Var(var),
            (ExprKind::Cost, _) => Place::Cost,
            (ExprKind::Apply(Op::TileAt, mut cell), ast::ExprKind::Index(..)) => Place::Tile(cell.remove(0)),
            (ExprKind::Apply(Op::Index, mut parts), ast::ExprKind::Index(list, _))
                if matches!(parts[0].ty, Type::List(_)) =>
            {
                let whole = parts[0].clone();
                let ty = whole.ty.clone();
                parts.push(value);
                return self.store(list, whole, apply(Op::Replace, parts, ty, current.span), span);
            }
            (kind, _) => return self.refuse(not_assignable(&Expr { kind, ..current })),
        };
        self.check_in_move("a change to the state", span)?;
        Some(StatementKind::Assign(place, value))
    }
}

fn not_assignable(target: &Expr) -> Problem {
    let (what, help) = match target.kind {
        ExprKind::Local(_) => (
            "a parameter or loop variable that holds a plain value",
            Some("copy it into a local with `let`, and change that"),
        ),
        ExprKind::Constant(_) | ExprKind::Input(_) => {
            ("a constant", Some("what moves change is declared with `var`; a total is written `sum(x for x in xs)`"))
        }
        ExprKind::Budget(_) => ("a budget", Some("change it with `spend(…)` or `refill(…)`")),
        ExprKind::Pieces(_) | ExprKind::Apply(Op::CellsOf, _) => {
            ("a group", Some("assign one piece: `group[c]`, or a variable that loops over the group"))
        }
        ExprKind::Apply(Op::Row | Op::Col, _) => {
            ("a row or column on its own", Some("assign the whole cell, as in `me += down`"))
        }
        _ => ("this", None),
    };
    Problem::at(Code::NotAssignable, target.span, format!("{what} cannot be assigned")).maybe_help(help)
}
