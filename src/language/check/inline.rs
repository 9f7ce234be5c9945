//! Inlines `fn`s and `rule`s at each call, where their parameters get their types.

use std::rc::Rc;

use super::scope::{Entity, View};
use super::{Checker, Context, Expr, ExprKind, Slot, Statement, StatementKind, unknown};
use crate::diagnostic::{Code, Problem, Span, count};
use crate::language::syntax::ast::{self, CallArgument, Name};
use crate::limits;
use crate::platform::with_stack;

#[derive(Debug)]
pub(super) struct Definition {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: DefinitionBody,
    pub view: View,
}

#[derive(Debug)]
pub(super) enum DefinitionBody {
    Fn(ast::Expr),
    Rule(Vec<ast::Statement>),
    Host(std::sync::Arc<super::host::HostRule>),
}

impl Definition {
    pub fn signature(&self) -> String {
        let parameters: Vec<&str> = self.parameters.iter().map(|name| name.text.as_str()).collect();
        format!("{}({})", self.name.text, parameters.join(", "))
    }
}

#[derive(Default)]
pub(super) struct Inlining {
    calls: Vec<Call>,
    /// The definition being checked on its own.
    declaring: Option<String>,
    size: usize,
    depth: usize,
    exhausted: bool,
}

struct Call {
    definition: Rc<Definition>,
    span: Span,
    /// What each argument is, for messages.
    arguments: Vec<super::Type>,
}

impl Inlining {
    pub fn is_active(&self) -> bool {
        !self.calls.is_empty()
    }

    pub fn is_inside(&self, name: &str) -> bool {
        self.declaring.as_deref() == Some(name)
    }

    pub fn is_in_library(&self) -> bool {
        self.library_call().is_some()
    }

    pub fn is_exhausted(&self) -> bool {
        self.exhausted
    }

    /// Those of the innermost call.
    pub fn argument_types(&self) -> &[super::Type] {
        self.calls.last().map_or(&[], |call| &call.arguments)
    }

    /// Counts a literal text, of which each call gets a copy.
    pub fn count_text(&mut self, text: &str) {
        self.size += text.len() / 64;
    }

    /// The user's call that led into a library, if the code being checked is a library's.
    fn library_call(&self) -> Option<&Call> {
        if !self.calls.last()?.definition.view.library {
            return None;
        }
        self.calls.iter().find(|call| call.definition.view.library)
    }

    /// Where to point for code written at `span`.
    pub fn blame(&self, span: Span) -> Span {
        self.library_call().map_or(span, |call| call.span)
    }

    /// Says which call a problem in inlined code came from.
    pub fn with_call_site(&self, problem: Problem) -> Problem {
        if let Some(call) = self.library_call() {
            let given = call.definition.parameters.iter().zip(&call.arguments);
            let given: Vec<String> = given.map(|(name, ty)| format!("`{}` is {}", name.text, ty.described())).collect();
            let message = format!("in `{}`: {}", call.definition.signature(), problem.message);
            let help = if problem.code == Code::Type {
                Some(format!("in this call, {}", given.join(", ")))
            } else {
                problem.help.clone()
            };
            return Problem::at(problem.code, call.span, message).maybe_help(help);
        }
        match self.calls.first() {
            Some(call) => problem.label(call.span, "in this call"),
            None => problem,
        }
    }
}

impl Checker {
    /// Reports a limit, and checks nothing more.
    pub(super) fn give_up(&mut self, span: Span, message: String, help: &str) {
        if !self.inlining.exhausted {
            self.inlining.exhausted = true;
            let span = self.inlining.calls.first().map_or(span, |call| call.span);
            self.problems.push(Problem::at(Code::TooLarge, span, message).help(help));
        }
    }

    /// Whether one more name fits beside `declared` others. Each is compared with all of those.
    pub(super) fn has_room_for(&mut self, name: &Name, declared: usize, what: &str) -> bool {
        if declared >= limits::NAMES {
            let message = format!("this is over the name limit of {} {what}", limits::NAMES);
            self.give_up(name.span, message, "a parameter or a list stands for many at once");
        }
        declared < limits::NAMES
    }

    /// Checks one more expression or statement, unless the spec has grown too big.
    pub(super) fn counted<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let inlining = &mut self.inlining;
        inlining.size += 1;
        if !inlining.exhausted && (inlining.size > limits::INLINED_SIZE || inlining.depth > limits::EXPRESSION_DEPTH) {
            let message = if inlining.depth > limits::EXPRESSION_DEPTH {
                format!("this is over the expression depth limit of {} calls and operators", limits::EXPRESSION_DEPTH)
            } else {
                format!("with its calls inlined, the spec is over the inlining limit of {} parts", limits::INLINED_SIZE)
            };
            let help =
                "every call is replaced by the body it calls: use a loop, or a `let`, in place of repeated calls";
            self.give_up(span, message, help);
        }
        if self.inlining.exhausted {
            return None;
        }
        self.inlining.depth += 1;
        let result = with_stack(|| check(self));
        self.inlining.depth -= 1;
        Some(result)
    }

    pub(super) fn define(&mut self, name: &Name, parameters: &[Name], body: DefinitionBody) {
        let definition =
            Definition { name: name.clone(), parameters: parameters.to_vec(), body, view: self.scopes.view };
        if !definition.view.library {
            self.inlining.declaring = Some(name.text.clone());
            let context =
                Context { generic: true, queries: matches!(definition.body, DefinitionBody::Fn(_)), ..Context::MOVE };
            self.within(context, |checker| checker.scoped(|checker| checker.check_uncalled(&definition)));
            self.inlining.declaring = None;
        }
        self.declare(name, Entity::Definition(definition.into()), true);
    }

    /// Finds the mistakes that no call is needed for.
    fn check_uncalled(&mut self, definition: &Definition) {
        for parameter in &definition.parameters {
            self.declare(parameter, Entity::Unknown, true);
        }
        match &definition.body {
            DefinitionBody::Fn(body) => {
                self.expression(body);
            }
            DefinitionBody::Rule(body) => {
                self.block(body);
            }
            DefinitionBody::Host(_) => {}
        }
    }

    pub(super) fn call_fn(
        &mut self,
        definition: &Rc<Definition>,
        body: &ast::Expr,
        arguments: &[CallArgument],
        span: Span,
    ) -> Expr {
        match self.inline(definition, arguments, span, |checker| checker.expression(body)) {
            Some((bindings, body)) => Expr { ty: body.ty.clone(), kind: ExprKind::Let(bindings, body.into()), span },
            None => unknown(span),
        }
    }

    pub(super) fn call_rule(
        &mut self,
        definition: &Rc<Definition>,
        body: &[ast::Statement],
        arguments: &[CallArgument],
        span: Span,
    ) -> Option<StatementKind> {
        let (bindings, body) = self.inline(definition, arguments, span, |checker| checker.block(body))?;
        let lets = bindings.into_iter().map(|(slot, value)| Statement { kind: StatementKind::Let(slot, value), span });
        Some(StatementKind::Block(lets.chain(body).collect()))
    }

    /// The arguments to work out first, and the body.
    fn inline<T>(
        &mut self,
        definition: &Rc<Definition>,
        arguments: &[CallArgument],
        span: Span,
        check_body: impl FnOnce(&mut Self) -> T,
    ) -> Option<(Vec<(Slot, Expr)>, T)> {
        let first_slot = self.scopes.next_slot;
        let mut bindings = Vec::new();
        let mut entities = Vec::new();
        let mut types = Vec::new();
        for argument in arguments {
            let (entity, ty) = self.pass(&argument.value, &mut bindings);
            entities.push(entity);
            types.push(ty);
        }
        let arity = definition.parameters.len();
        let fits = self.check_arity(&definition.signature(), arity..=arity, arguments, span);
        let mut inlined = None;
        if fits && !self.context.generic {
            self.inlining.calls.push(Call { definition: definition.clone(), span, arguments: types });
            inlined = Some((bindings, self.in_scope_of(definition, entities, check_body)));
            self.inlining.calls.pop();
        }
        self.scopes.next_slot = first_slot;
        inlined
    }

    /// Runs `check` with only the names that `definition` can see, and with its parameters meaning `entities`.
    fn in_scope_of<T>(
        &mut self,
        definition: &Definition,
        entities: Vec<Entity>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let locals = std::mem::take(&mut self.scopes.locals);
        let view = std::mem::replace(&mut self.scopes.view, definition.view);
        let loops = std::mem::take(&mut self.loops);
        let local_types = std::mem::take(&mut self.local_types);
        let result = self.scoped(|checker| {
            for (name, entity) in definition.parameters.iter().zip(entities) {
                checker.declare(name, entity, false);
            }
            check(checker)
        });
        self.scopes.locals = locals;
        self.scopes.view = view;
        self.loops = loops;
        self.local_types = local_types;
        result
    }

    /// State is passed by reference, and so is a local, which nothing can change while the call runs.
    fn pass(&mut self, argument: &ast::Expr, bindings: &mut Vec<(Slot, Expr)>) -> (Entity, super::Type) {
        let context = match argument.kind {
            // A bare name is not read until the body reads it.
            ast::ExprKind::Name(_) => Context { state: true, ..self.context },
            _ => self.context,
        };
        let value = self.within(context, |checker| checker.expression(argument));
        let ty = value.ty.clone();
        let entity = match value.kind {
            ExprKind::Invalid => Entity::Unknown,
            ExprKind::Pieces(group) => Entity::Pieces(group),
            ExprKind::Budget(budget) => Entity::Budget(budget),
            ExprKind::Var(var) => Entity::Var(var),
            ExprKind::Local(slot) => Entity::Local { slot, ty: value.ty, assignable: false },
            _ => {
                let slot = self.new_slot();
                bindings.push((slot, value));
                Entity::Local { slot, ty: ty.clone(), assignable: false }
            }
        };
        (entity, ty)
    }

    /// Whether a call has the right number of arguments, none of them named.
    pub(super) fn check_arity(
        &mut self,
        signature: &str,
        wanted: std::ops::RangeInclusive<usize>,
        arguments: &[CallArgument],
        span: Span,
    ) -> bool {
        let name = signature.split('(').next().unwrap_or(signature);
        let problem = if let Some(label) = arguments.iter().find_map(|argument| argument.name.as_ref()) {
            Problem::at(
                Code::Arguments,
                self.inlining.blame(label.span),
                format!("`{name}` has no argument `{}:`", label.text),
            )
        } else if !wanted.contains(&arguments.len()) {
            let least = if wanted.start() == wanted.end() { String::new() } else { format!("{} or ", wanted.start()) };
            let message =
                format!("`{name}` takes {least}{}, not {}", count(*wanted.end(), "argument"), arguments.len());
            Problem::at(Code::Arguments, span, message)
        } else {
            return true;
        };
        self.report(problem.help(format!("it is called as `{signature}`")));
        false
    }
}
