//! Top-level statements, in the order written.

use super::inline::DefinitionBody;
use super::load::SourceItem;
use super::program::{Effects, Example, Move, Parameter};
use super::scope::{Entity, declared_twice, unused};
use super::{
    Access, Checker, Context, Expr, ExprKind, Op, Query, QueryKind, Statement, StatementKind, Type, apply, cycles,
    spread,
};
use crate::diagnostic::{Code, FileId, Problem, Span, closest};
use crate::language::syntax::ast::{self, ItemKind, Name, Pattern};
use crate::limits;

impl Checker {
    /// Notes what holds for the whole spec, wherever it stands.
    pub(super) fn look_ahead(&mut self, items: &[SourceItem]) {
        for SourceItem { item, .. } in items {
            match &item.kind {
                ItemKind::Wrap => self.program.wrap = true,
                ItemKind::Goal(_) => self.has_goal = true,
                ItemKind::Pieces { name, .. }
                | ItemKind::Budget { name, .. }
                | ItemKind::Var { name, .. }
                | ItemKind::Fn { name, .. }
                | ItemKind::Rule { name, .. } => {
                    self.declared_somewhere.entry(name.text.clone()).or_insert(name.span);
                }
                ItemKind::Statement(ast::Statement { kind: ast::StatementKind::Let(pattern, _), .. }) => {
                    for name in pattern.names() {
                        self.declared_somewhere.entry(name.text.clone()).or_insert(name.span);
                    }
                }
                ItemKind::Opponent(condition) => self.opponent = Some(condition.span),
                _ => {}
            }
        }
    }

    pub(super) fn item(&mut self, SourceItem { item, library }: &SourceItem) {
        self.scopes.view.library = *library;
        self.context = Context::SCRIPT;
        match &item.kind {
            ItemKind::Use(_) => {}
            ItemKind::Wrap => {
                self.tile_type("`wrap`", item.span);
            }
            ItemKind::Origin(origin) => self.origin(origin, item.span),
            ItemKind::Wall(places) => {
                let places = self.within(Context::fixed("a `wall`"), |checker| checker.places(places, "`wall`"));
                self.program.walls.push(places);
            }
            ItemKind::Board { source, clauses } => self.board(source, clauses, item.span),
            ItemKind::Input(lines) => self.input_block(lines, item.span),
            ItemKind::Pieces { name, single, start, shaped, named } => {
                self.pieces(name, *single, start, (*shaped, *named))
            }
            ItemKind::Budget { name, amount, cap } => self.declare_budget(name, amount, cap.as_ref()),
            ItemKind::Var { name, domain, start } => self.var(name, domain.as_ref(), start),
            ItemKind::Fn { name, parameters, body } => self.define(name, parameters, DefinitionBody::Fn(body.clone())),
            ItemKind::Rule { name, parameters, body } => {
                self.define(name, parameters, DefinitionBody::Rule(body.clone()))
            }
            ItemKind::Move { name, parameters, body } => self.declare_move(name, parameters, body),
            ItemKind::After(body) => {
                let body = self.within(Context::MOVE, |checker| checker.block(body));
                self.program.after.extend(body);
            }
            ItemKind::Start(body) => {
                let body = self.within(Context::START, |checker| checker.block(body));
                self.program.start.extend(body);
            }
            ItemKind::Draw(body) => {
                let body = self.within(Context::DRAW, |checker| checker.block(body));
                self.program.draw.push(body);
            }
            ItemKind::Opponent(condition) => {
                self.only_once("opponent", item.span);
                self.context = Context::reading("`opponent`");
                self.program.opponent = Some(self.opponent_condition(condition));
            }
            ItemKind::Goal(condition) => {
                self.only_once("goal", item.span);
                self.program.goal = Some(self.within(Context::reading("the goal"), |checker| checker.goal(condition)));
            }
            ItemKind::Example { input, output } if !library => {
                self.program.examples.push(Example { input: input.clone(), output: output.clone(), span: item.span });
            }
            ItemKind::Example { .. } => {}
            ItemKind::Statement(ast::Statement { kind: ast::StatementKind::Let(pattern, value), .. }) => {
                self.constants(pattern, value)
            }
            ItemKind::Statement(statement) => {
                let mut checked = Vec::new();
                self.statement(statement, &mut checked);
                self.program.script.extend(checked);
            }
        }
    }

    fn opponent_condition(&mut self, source: &ast::Expr) -> Expr {
        let condition = self.value(source);
        if condition.ty.fits(&Type::Bool) {
            return condition;
        }
        let help = "say in which states the opponent moves, as in `opponent their_turn` with `var their_turn = false`";
        self.invalid(super::expectation::mismatch(&condition, "`opponent`", "a bool").help(help))
    }

    fn goal(&mut self, condition: &ast::Expr) -> Expr {
        let goal = self.value(condition);
        if matches!(goal.ty, Type::Cell | Type::Text) || matches!(goal.kind, ExprKind::Apply(Op::Set, _)) {
            let problem = super::expectation::mismatch(&goal, "`goal`", "a bool");
            return self.invalid(problem.help("write a condition, such as `me on \"G\"` or `me == bottom_right`"));
        }
        self.expect(goal, &Type::Bool, "`goal`")
    }

    fn constants(&mut self, pattern: &Pattern, source: &ast::Expr) {
        self.context = Context::asking("a constant");
        self.check_floor_division(source);
        let whole = self.value(source);
        for (name, mut value) in self.constant_parts(pattern, whole) {
            if !self.scopes.view.library
                && let Some(replacement) = self.overrides.remove(&name.text)
            {
                value = self.value(&replacement);
            }
            let constant = self.program.add_constant(name.clone(), value);
            self.declare(name, Entity::Constant(constant), true);
        }
    }

    fn declare_move(&mut self, name: &Name, sources: &[(Pattern, ast::Expr)], body: &[ast::Statement]) {
        if !self.has_room_for(name, self.program.moves.len(), "moves") {
            return;
        }
        if let Some(earlier) = self.program.moves.iter().find(|other| other.name.text == name.text) {
            self.report(declared_twice(name, earlier.name.span));
        }
        if sources.len() > limits::NESTING {
            return self.report(Problem::at(
                Code::TooLarge,
                name.span,
                format!("this is over the nesting limit of {} parameters", limits::NESTING),
            ));
        }
        let (mut parameters, mut body) = self.scoped(|checker| {
            checker.context = Context::reading("a move's parameters");
            let parameter = |(pattern, values): &(Pattern, ast::Expr)| {
                let (values, ty) = checker.iterable(values, "a move's parameter");
                Parameter { slot: checker.bind_pattern(pattern, ty, true), values, guards: Vec::new() }
            };
            let parameters: Vec<Parameter> = sources.iter().map(parameter).collect();
            checker.context = Context::MOVE;
            (parameters, checker.block(body))
        });
        let guards = hoist_guards(&mut body, &mut parameters);
        self.program.moves.push(Move { name: name.clone(), guards, parameters, body });
    }

    pub(super) fn finish(&mut self, prints: &[ast::Expr], extras: &[ast::Expr]) {
        self.context = Context::SCRIPT;
        self.scopes.view.library = false;
        self.choose_output(prints);
        self.program.extras = extras.iter().map(|extra| self.value(extra)).collect();
        self.program.number_board = self.tile == Some(Type::Int);
        self.program.effects = Effects::of(&self.program);
        self.check_overrides();
        self.check_examples();
        // A misplaced query would also be reported as a cycle.
        let is_sound = self.problems.iter().all(|problem| !matches!(problem.code, Code::Misplaced | Code::TooLarge));
        if is_sound && let Some(cycle) = cycles::find(&self.program) {
            self.report(cycle);
        }
        self.warn();
    }

    fn choose_output(&mut self, prints: &[ast::Expr]) {
        let mut has_print = !prints.is_empty();
        if has_print {
            self.program.script.retain(|statement| matches!(statement.kind, StatementKind::Require(..)));
        }
        for source in prints {
            let kind = StatementKind::Print(vec![self.printable(source)]);
            self.program.script.push(Statement { kind, span: source.span });
        }
        for statement in &self.program.script {
            statement.walk(&mut |inner| has_print |= matches!(inner.kind, StatementKind::Print(_)));
        }
        if !has_print && let Some(goal) = &self.program.goal {
            self.program.script.push(default_print(goal.span));
        }
    }

    fn check_overrides(&mut self) {
        for (name, value) in std::mem::take(&mut self.overrides) {
            let own = self.program.constants.iter().filter(|constant| constant.name.span.file == FileId::MAIN);
            let help = closest(&name, own.map(|constant| constant.name.text.as_str()))
                .map_or("only a constant declared with `let` can be replaced".to_owned(), |close| {
                    format!("did you mean `{close}`?")
                });
            self.report(
                Problem::at(Code::UnknownName, value.span, format!("the spec has no top-level `let {name}`"))
                    .help(help),
            );
        }
    }

    fn check_examples(&mut self) {
        let reads_input = self.program.input.is_some();
        let wrong = self.program.examples.iter().filter(|example| {
            example.input.as_ref().map_or(reads_input, |input| !reads_input && !input.text.is_empty())
        });
        for span in wrong.map(|example| example.span).collect::<Vec<Span>>() {
            let (message, help) = if reads_input {
                ("this example needs an input", "write `example \"INPUT\" gives \"OUTPUT\"`")
            } else {
                ("this example has an input, but the spec has no `input` block", "write `example gives \"OUTPUT\"`")
            };
            self.report(Problem::at(Code::Misplaced, span, message).help(help));
        }
    }

    fn warn(&mut self) {
        let program = &self.program;
        // A file of definitions is meant to be used by another.
        if program.script.is_empty() {
            return;
        }
        let mut warnings: Vec<Problem> =
            self.scopes.globals.iter().filter(|binding| !binding.used).map(|binding| unused(&binding.name)).collect();
        for (budget, _) in program.budgets.iter().zip(&program.effects.spent).filter(|(_, spent)| !**spent) {
            warnings.push(Problem::at(
                Code::UnspentBudget,
                budget.name.span,
                format!("no move spends `{}`", budget.name.text),
            ));
        }
        warnings.extend(spread::stale_distances(program));
        for warning in warnings {
            self.report(warning);
        }
    }
}

/// Moves each `require` that opens `body` to the first parameter at which it can be tested, without changing their
/// order. Gives those that need no parameter.
fn hoist_guards(body: &mut Vec<Statement>, parameters: &mut [Parameter]) -> Vec<Statement> {
    let opening = body.iter().take_while(|statement| matches!(statement.kind, StatementKind::Require(..))).count();
    let mut unconditional = Vec::new();
    let mut last_needed = None;
    for guard in body.drain(..opening) {
        let read = Access::of([&guard]).reads.locals;
        last_needed = last_needed.max(parameters.iter().rposition(|parameter| read.contains(&parameter.slot)));
        match last_needed {
            Some(last) => parameters[last].guards.push(guard),
            None => unconditional.push(guard),
        }
    }
    unconditional
}

/// `print shortest() otherwise -1`
fn default_print(span: Span) -> Statement {
    let int = |kind: ExprKind| Expr { kind, ty: Type::Int, span };
    let shortest = int(ExprKind::Query(Query::plain(QueryKind::Shortest).into()));
    let none = apply(Op::Negate, vec![int(ExprKind::Int(1))], Type::Int, span);
    Statement { kind: StatementKind::Print(vec![int(ExprKind::Otherwise(shortest.into(), none.into()))]), span }
}
