//! Which name means what.

use std::collections::HashMap;
use std::rc::Rc;

use super::builtins::{self, BUILTINS, Builtin, Kind};
use super::inline::{Definition, DefinitionBody};
use super::{Checker, Expr, Site, Slot, Type};
use crate::diagnostic::{Code, FileId, Problem, Span, closest};
use crate::language::syntax::ast::Name;

#[derive(Clone, Debug)]
pub(super) enum Entity {
    Constant(usize),
    Input(usize),
    Pieces(usize),
    Budget(usize),
    Var(usize),
    Local {
        slot: Slot,
        ty: Type,
        assignable: bool,
    },
    /// A name in the pattern of a parameter or a loop.
    Part(Expr),
    Definition(Rc<Definition>),
    Builtin(&'static Builtin),
    /// A parameter whose argument is not known, or a name whose declaration is wrong.
    Unknown,
}

#[derive(Debug)]
pub(super) struct Binding {
    pub name: Name,
    pub entity: Entity,
    /// False while the name deserves a warning.
    pub used: bool,
}

/// The top-level names that some code can see: those declared before it, and for a library, none of the spec's.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct View {
    pub declared: usize,
    pub library: bool,
}

#[derive(Default)]
pub(super) struct Scopes {
    pub globals: Vec<Binding>,
    of_spec: HashMap<String, usize>,
    of_host: HashMap<String, usize>,
    of_libraries: HashMap<String, Vec<usize>>,
    pub view: View,
    pub locals: Vec<Vec<Binding>>,
    pub next_slot: Slot,
    /// The locals below this stand outside a `from:` block.
    pub first_assignable: Slot,
}

impl Scopes {
    pub fn find(&mut self, name: &str) -> Option<&mut Binding> {
        if let Some(local) = self.locals.iter_mut().flatten().rfind(|binding| binding.name.text == name) {
            return Some(local);
        }
        let visible = |index: &&usize| **index < self.view.declared;
        let own = self.of_spec.get(name).filter(visible).or(self.of_host.get(name)).filter(|_| !self.view.library);
        let index = own.or_else(|| self.of_libraries.get(name)?.iter().rfind(visible))?;
        Some(&mut self.globals[*index])
    }

    /// Adds a name to the innermost scope, and says where it was already declared, if that is a mistake.
    fn add(&mut self, binding: Binding) -> Option<Span> {
        let name = binding.name.text.clone();
        if let Some(scope) = self.locals.last_mut() {
            let earlier = scope.iter().find(|other| other.name.text == name).map(|other| other.name.span);
            scope.push(binding);
            return earlier;
        }
        let is_host =
            matches!(&binding.entity, Entity::Definition(rule) if matches!(rule.body, DefinitionBody::Host(_)));
        let index = self.globals.len();
        self.globals.push(binding);
        self.view.declared = index + 1;
        if is_host {
            self.of_host.insert(name, index);
            None
        } else if self.view.library {
            self.of_libraries.entry(name).or_default().push(index);
            None
        } else {
            self.of_spec.insert(name, index).map(|other| self.globals[other].name.span)
        }
    }

    fn visible_names(&self) -> impl Iterator<Item = &str> {
        let bindings = self.locals.iter().flatten().chain(&self.globals[..self.view.declared]);
        bindings.map(|binding| binding.name.text.as_str()).chain(BUILTINS.iter().map(|row| row.name()))
    }
}

impl Checker {
    /// What a name means here, if anything.
    pub(super) fn lookup(&mut self, name: &str) -> Option<Entity> {
        match self.scopes.find(name) {
            Some(binding) => {
                binding.used = true;
                Some(binding.entity.clone())
            }
            None => builtins::rows(name).next().map(Entity::Builtin),
        }
    }

    pub(super) fn resolve(&mut self, name: &str, span: Span) -> Entity {
        if let Some(entity) = self.lookup(name) {
            return entity;
        }
        if !self.reported.contains(&(Code::UnknownName, Some(span))) && self.problems.len() < 2 * super::MOST_REPORTS {
            self.report(self.unknown_name(name, span));
        }
        Entity::Unknown
    }

    fn unknown_name(&self, name: &str, span: Span) -> Problem {
        if self.inlining.is_inside(name) {
            return Problem::at(Code::UnknownName, span, format!("`{name}` cannot call itself")).help(
                "there is no recursion: use a comprehension, or in a `fn` with a body, a loop that fills a list",
            );
        }
        if let Some(declaration) = self.declared_somewhere.get(name) {
            return Problem::at(Code::UnknownName, span, format!("`{name}` is used before it is declared"))
                .label(*declaration, "declared here")
                .help("a name is visible once its declaration ends: move the declaration up");
        }
        let close = closest(name, self.scopes.visible_names());
        let help = match super::foreign::advice(name) {
            _ if self.program.moves.iter().any(|m| m.name.text == name) => {
                Some(format!("`{name}` is a move, which cannot be called: share its body as a `rule`"))
            }
            Some(advice) => Some(advice.to_owned()),
            None if let Some(close) = close => Some(format!("did you mean `{close}`?")),
            None if name.len() == 1 && name.starts_with(char::is_uppercase) && self.tile == Some(Type::Text) => {
                Some(format!("a tile is a text: write \"{name}\""))
            }
            None if self.context.site == Site::Move => {
                Some("declare a local with `let`, or a part of the state with `var` above the move".to_owned())
            }
            None => None,
        };
        Problem::at(Code::UnknownName, span, format!("`{name}` is not declared")).maybe_help(help)
    }

    /// Declares a name in the innermost scope. With `must_use`, never using it is a warning.
    pub(super) fn declare(&mut self, name: &Name, entity: Entity, must_use: bool) {
        if !self.has_room_for(name, self.scopes.locals.iter().map(Vec::len).sum(), "locals") {
            return;
        }
        self.record_declaration(name, &entity);
        let used = !must_use || name.text.starts_with('_') || name.span.file != FileId::MAIN;
        if let Some(earlier) = self.scopes.add(Binding { name: name.clone(), entity, used }) {
            self.report(declared_twice(name, earlier));
        }
    }

    pub(super) fn new_slot(&mut self) -> Slot {
        self.scopes.next_slot += 1;
        self.program.frame_size = self.program.frame_size.max(self.scopes.next_slot);
        self.scopes.next_slot - 1
    }

    /// Declares a parameter or a loop variable.
    pub(super) fn bind(&mut self, name: &Name, ty: Type, must_use: bool) -> Slot {
        let slot = self.new_slot();
        let entity = if ty == Type::Unknown && self.context.generic {
            Entity::Unknown
        } else {
            Entity::Local { slot, ty, assignable: false }
        };
        self.declare(name, entity, must_use);
        slot
    }

    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let first_slot = self.scopes.next_slot;
        self.scopes.locals.push(Vec::new());
        let result = check(self);
        for binding in self.scopes.locals.pop().unwrap_or_default() {
            if !binding.used && !self.inlining.is_active() {
                self.report(unused(&binding.name));
            }
        }
        self.scopes.next_slot = first_slot;
        result
    }
}

pub(super) fn unused(name: &Name) -> Problem {
    let hides = matches!(builtins::kind_of(&name.text), Some(Kind::Cost | Kind::Label));
    Problem::at(Code::UnusedName, name.span, format!("`{}` is never used", name.text))
        .maybe_help(hides.then(|| format!("to set a move's own, write `{} = …` with no `let`", name.text)))
}

pub(super) fn declared_twice(name: &Name, earlier: Span) -> Problem {
    let problem = Problem::at(Code::Duplicate, name.span, format!("`{}` is declared twice", name.text));
    problem.saying("again here").label(earlier, "first here")
}
