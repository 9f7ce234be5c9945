//! What each name was found to mean, noted for editors while the checker runs.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use super::builtins;
use super::inline::DefinitionBody;
use super::scope::Entity;
use super::{Checker, Type};
use crate::diagnostic::{Code, Sources, Span};
use crate::language::syntax::ast::{self, ExprKind, Name, StatementKind};

/// Where the checker meets this name, it notes every name that could stand there.
pub(crate) const PROBE: &str = "_what_could_stand_here";

/// Receives the [`Names`] of a spec that parses, whatever other errors it has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recording(Arc<Mutex<Option<Names>>>);

impl Recording {
    pub fn take(&self) -> Option<Names> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Names {
    pub sources: Sources,
    /// By the place of the declared name.
    pub symbols: BTreeMap<Span, Declaration>,
    /// By the place where a name is used.
    pub mentions: BTreeMap<Span, Mention>,
    /// The symbols in scope at [`PROBE`], innermost first, without those that are hidden.
    pub at_probe: Option<Vec<Span>>,
}

#[derive(Debug)]
pub(crate) struct Declaration {
    pub name: String,
    pub role: Role,
    pub is_global: bool,
    /// For a `fn` or `rule`.
    pub signature: Option<String>,
    /// Its own, or its result's. Parameters take their types from each call, so there may be several, or none.
    pub types: Vec<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Let,
    Input,
    Piece,
    Pieces,
    Budget,
    Var,
    /// A parameter or a loop variable.
    Bound,
    Fn,
    Rule,
    Move,
}

#[derive(Debug)]
pub(crate) struct Mention {
    /// `None` for a built-in.
    pub declaration: Option<Span>,
    pub types: Vec<Type>,
}

fn learn(types: &mut Vec<Type>, ty: &Type) {
    match types.iter_mut().find_map(|known| Some((known.unify(ty)?, known))) {
        Some((both, known)) => *known = both,
        None if *ty != Type::Unknown => types.push(ty.clone()),
        None => {}
    }
}

impl Checker {
    pub(super) fn record_declaration(&mut self, name: &Name, entity: &Entity) {
        let Some(names) = &mut self.names else { return };
        let program = &self.program;
        let mut signature = None;
        let (role, ty) = match entity {
            Entity::Constant(index) => (Role::Let, program.constants[*index].value.ty.clone()),
            Entity::Input(index) => (Role::Input, program.inputs[*index].1.clone()),
            Entity::Pieces(group) if program.groups[*group].single => (Role::Piece, Type::Unknown),
            Entity::Pieces(_) => (Role::Pieces, Type::Unknown),
            Entity::Budget(_) => (Role::Budget, Type::Int),
            Entity::Var(index) => (Role::Var, program.vars[*index].ty.clone()),
            Entity::Local { ty, assignable, .. } => (if *assignable { Role::Let } else { Role::Bound }, ty.clone()),
            Entity::Part(part) => (Role::Bound, part.ty.clone()),
            Entity::Definition(definition) => {
                signature = Some(definition.signature());
                (if matches!(definition.body, DefinitionBody::Fn(_)) { Role::Fn } else { Role::Rule }, Type::Unknown)
            }
            Entity::Builtin(_) | Entity::Unknown => (Role::Bound, Type::Unknown),
        };
        let is_global = self.scopes.locals.is_empty();
        let new = || Declaration { name: name.text.clone(), role, is_global, signature, types: Vec::new() };
        let symbol = names.symbols.entry(name.span).or_insert_with(new);
        // After its `repeat` block, an input is declared again as a list.
        if symbol.role == Role::Input {
            symbol.types.clear();
            symbol.is_global = is_global;
        }
        learn(&mut symbol.types, &ty);
    }

    /// `ty` is what `source` turned out to be.
    pub(super) fn record_expression(&mut self, source: &ast::Expr, ty: &Type) {
        if self.names.is_none() {
            return;
        }
        match &source.kind {
            ExprKind::Name(name) => self.record_mention(name, source.span, ty),
            ExprKind::Call(name, _) => self.record_mention(&name.text, name.span, ty),
            ExprKind::Index(base, _) if self.is_board(base) => self.record_expression(base, ty),
            _ => {}
        }
    }

    /// A rule that is called and a `label` that is set are not checked as expressions.
    pub(super) fn record_statement(&mut self, source: &ast::Statement) {
        if let StatementKind::Expr(head) | StatementKind::Assign { target: head, .. } = &source.kind {
            self.record_expression(head, &Type::Unknown);
        }
    }

    fn record_mention(&mut self, name: &str, span: Span, ty: &Type) {
        if name == PROBE {
            return self.record_scope();
        }
        let declaration = self.scopes.find(name).map(|binding| binding.name.span);
        let Some(names) = &mut self.names else { return };
        if declaration.is_none() && builtins::rows(name).next().is_none() {
            return;
        }
        // The span of `(x)` includes its brackets.
        let offset = self.program.sources.text(span).find(name).unwrap_or(0);
        let mention = names.mentions.entry(span.part(offset, name.len()));
        learn(&mut mention.or_insert(Mention { declaration, types: Vec::new() }).types, ty);
        if let Some(symbol) = declaration.and_then(|span| names.symbols.get_mut(&span))
            && matches!(symbol.role, Role::Fn | Role::Bound)
        {
            learn(&mut symbol.types, ty);
        }
    }

    fn record_scope(&mut self) {
        let Some(names @ Names { at_probe: None, .. }) = &mut self.names else { return };
        let scopes = &self.scopes;
        let bindings = scopes.globals[..scopes.view.declared].iter().chain(scopes.locals.iter().flatten());
        let mut seen = HashSet::new();
        let mut visible = Vec::new();
        for binding in bindings.rev() {
            if seen.insert(&binding.name.text) {
                visible.push(binding.name.span);
            }
        }
        names.at_probe = Some(visible);
    }

    pub(super) fn hand_over_names(&mut self, recording: Option<&Recording>) {
        // Checking was cut short, perhaps before the probe, and would be again.
        if self.problems.iter().any(|problem| problem.code == Code::TooLarge) {
            self.record_scope();
        }
        let (Some(mut names), Some(recording)) = (self.names.take(), recording) else { return };
        for Name { text, span } in self.program.moves.iter().map(|each| each.name.clone()) {
            let symbol =
                Declaration { name: text, role: Role::Move, is_global: true, signature: None, types: Vec::new() };
            names.symbols.insert(span, symbol);
        }
        names.sources = self.program.sources.clone();
        *recording.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(names);
    }
}
