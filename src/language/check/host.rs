//! Rules that the host program wrote in Rust: their declarations, and calls to them.

use std::sync::Arc;

use super::expectation::mismatch;
use super::inline::{Definition, DefinitionBody};
use super::runtime::HostCode;
use super::scope::{Entity, View};
use super::{Checker, Expr, ExprKind, StatementKind, Type};
use crate::diagnostic::{Code, Problem, Source, Span};
use crate::language::syntax::ast::{self, CallArgument, Name};
use crate::language::syntax::parse_expression;

#[derive(Debug)]
pub(crate) struct HostRule {
    pub name: String,
    pub doc: &'static str,
    pub parameters: Vec<Passed>,
    pub writes_board: bool,
    pub sets_cost: bool,
    pub removes: bool,
    pub code: Box<dyn HostCode>,
}

/// How an argument is passed. The rule may change all but a value.
#[derive(Clone, Debug)]
pub(crate) enum Passed {
    /// A list stands for a set too.
    Value(Type),
    Var(Type),
    Piece,
    Group,
    Budget,
}

#[derive(Clone, Debug)]
pub(crate) struct HostCall {
    pub rule: Arc<HostRule>,
    /// One for each parameter.
    pub arguments: Vec<Expr>,
}

impl HostCall {
    /// The arguments that the rule may change.
    pub fn references(&self) -> impl Iterator<Item = &Expr> {
        let passed = self.rule.parameters.iter().zip(&self.arguments);
        passed.filter(|(passed, _)| !matches!(passed, Passed::Value(_))).map(|(_, argument)| argument)
    }
}

impl HostRule {
    /// Each is named after its type, and numbered if there are several such.
    fn parameter_names(&self) -> Vec<String> {
        let noun = |passed: &Passed| match passed {
            Passed::Value(ty @ Type::List(_)) => ty.to_string().replace("list of ", "").replace(' ', "_"),
            Passed::Value(ty) => ty.to_string(),
            Passed::Var(_) => "var".to_owned(),
            Passed::Piece => "piece".to_owned(),
            Passed::Group => "group".to_owned(),
            Passed::Budget => "budget".to_owned(),
        };
        let nouns: Vec<String> = self.parameters.iter().map(noun).collect();
        let name = |(position, noun): (usize, &String)| {
            let same = |nouns: &[String]| nouns.iter().filter(|other| *other == noun).count();
            if same(&nouns) == 1 { noun.clone() } else { format!("{noun}{}", same(&nouns[..=position])) }
        };
        nouns.iter().enumerate().map(name).collect()
    }
}

impl Checker {
    /// Gives the rule a file that holds its doc and its heading, for reports and editors to show.
    pub(super) fn declare_host_rule(&mut self, rule: &Arc<HostRule>) {
        let name = &rule.name;
        let parameters = rule.parameter_names();
        let doc: String = rule.doc.lines().map(|line| format!("// {}\n", line.trim())).collect();
        let text = format!("{doc}rule {name}({}) {{\n    // Written in Rust.\n}}\n", parameters.join(", "));
        let file = self.program.sources.add(Source { name: format!("rust/{name}"), text }.into());
        let span = Span::new(file, doc.len() + "rule ".len(), doc.len() + "rule ".len() + name.len());
        if !matches!(parse_expression(file, name), Ok(ast::Expr { kind: ast::ExprKind::Name(read), .. }) if read == *name)
        {
            let problem = Problem::at(Code::Syntax, span, format!("a rule cannot be registered as `{name}`"));
            return self.report(problem.help("a name is made of letters, digits and `_`, and is not a reserved word"));
        }
        let definition = Definition {
            name: Name { text: name.clone(), span },
            parameters: parameters.into_iter().map(|text| Name { text, span }).collect(),
            body: DefinitionBody::Host(rule.clone()),
            view: View { declared: 0, library: true },
        };
        self.declare(&definition.name.clone(), Entity::Definition(definition.into()), false);
    }

    pub(super) fn call_host_rule(
        &mut self,
        definition: &Definition,
        rule: &Arc<HostRule>,
        sources: &[CallArgument],
        span: Span,
    ) -> Option<StatementKind> {
        let signature = definition.signature();
        let what = format!("`{}`", rule.name);
        if !self.check_arity(&signature, rule.parameters.len()..=rule.parameters.len(), sources, span) {
            self.skip(sources);
            return None;
        }
        if rule.sets_cost && !self.context.has_cost {
            self.report(Problem::at(Code::Misplaced, span, format!("{what} sets `cost`, which only a move has")));
        }
        if rule.writes_board {
            self.tile_type(&what, span);
        }
        let pass = |(passed, source): (&Passed, &CallArgument)| {
            let by_value = matches!(passed, Passed::Value(_));
            let argument = if by_value { self.value(&source.value) } else { self.expression(&source.value) };
            match misfit(passed, &argument) {
                None => argument,
                Some(wanted) => {
                    self.invalid(mismatch(&argument, &what, &wanted).help(format!("it is called as `{signature}`")))
                }
            }
        };
        let arguments = rule.parameters.iter().zip(sources).map(pass).collect();
        Some(StatementKind::Host(HostCall { rule: rule.clone(), arguments }))
    }
}

/// What the argument should be, if it is not that.
fn misfit(passed: &Passed, argument: &Expr) -> Option<String> {
    let (fits, wanted) = match passed {
        _ if matches!(argument.kind, ExprKind::Invalid) => return None,
        Passed::Value(ty) => (as_lists(&argument.ty).fits(ty), ty.described()),
        Passed::Var(ty) => (
            matches!(argument.kind, ExprKind::Var(_)) && as_lists(&argument.ty).fits(ty),
            format!("a `var` that holds {}", ty.described()),
        ),
        Passed::Piece => (matches!(argument.ty, Type::Piece(_) | Type::Unknown), "a piece".to_owned()),
        Passed::Group => (matches!(argument.ty, Type::Piece(_) | Type::Group(_) | Type::Unknown), "a group".to_owned()),
        Passed::Budget => (matches!(argument.kind, ExprKind::Budget(_)), "a budget".to_owned()),
    };
    (!fits).then_some(wanted)
}

fn as_lists(ty: &Type) -> Type {
    match ty {
        Type::List(element) | Type::Set(element) => as_lists(element).list(),
        Type::Int | Type::Bool | Type::Text | Type::Cell | Type::Direction | Type::Map(..) => ty.clone(),
        Type::Tuple(parts) => Type::Tuple(parts.iter().map(as_lists).collect()),
        Type::Piece(_) | Type::Group(_) | Type::Unknown => ty.clone(),
    }
}
