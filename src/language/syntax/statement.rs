//! Statements and blocks.

use super::Rule;
use super::ast::{Expr, ExprKind, Operator, Statement, StatementKind};
use super::expression::{expression, expressions, suffix_of};
use super::tree::{Children, ParseNode};
use crate::diagnostic::{Code, Problem, Result};

pub(super) fn block(node: ParseNode<'_>) -> Result<Vec<Statement>> {
    node.children().map(|child| statement(child.children().node())).collect()
}

pub(super) fn statement(node: ParseNode<'_>) -> Result<Statement> {
    let mut parts = node.children().after_keyword();
    let kind = match node.rule() {
        Rule::let_statement => StatementKind::Let(parts.pattern(), parts.expression()?),
        Rule::require_statement => StatementKind::Require(parts.expression()?, parts.optional_expression()?),
        Rule::print_statement => StatementKind::Print(parts.map(expression).collect::<Result<_>>()?),
        Rule::while_statement => StatementKind::While(parts.expression()?, block(parts.node())?),
        Rule::for_statement => StatementKind::For(parts.pattern(), parts.expression()?, block(parts.node())?),
        Rule::break_statement => StatementKind::Break,
        Rule::if_statement => conditional(&node)?,
        Rule::return_statement => return_or_name(&node)?,
        _ => {
            let mut parts = node.children();
            action(parts.expression()?, parts)?
        }
    };
    Ok(Statement { kind, span: node.span() })
}

fn conditional(node: &ParseNode<'_>) -> Result<StatementKind> {
    let mut parts = node.children();
    let mut branches = Vec::new();
    while let Some(branch) = parts.optional(Rule::branch) {
        let mut branch = branch.children().after_keyword();
        branches.push((branch.expression()?, block(branch.node())?));
    }
    Ok(StatementKind::If(branches, parts.next().map(block).transpose()?.unwrap_or_default()))
}

/// `return` is no reserved word, so this may be an assignment to a list of that name, or a call of such a rule.
fn return_or_name(node: &ParseNode<'_>) -> Result<StatementKind> {
    let mut parts = node.children();
    let (word, value) = (parts.name(), parts.node());
    if let Some(assignment) = parts.peek().map(ParseNode::span) {
        let Some(target) = suffix_of(word, &value)? else {
            let problem = Problem::at(Code::Syntax, assignment, "`return` takes a value, not an assignment");
            return Err(problem.help("to compare, write `==`"));
        };
        return action(target, parts);
    }
    let mut operands = value.children();
    let (Some(brackets), None) = (operands.optional(Rule::parenthesised), operands.next()) else {
        return Ok(StatementKind::Return(expression(value)?, None));
    };
    let mut inside = expressions(&brackets)?;
    let count = inside.len();
    let value = if count == 1 { inside.remove(0) } else { Expr { kind: ExprKind::Tuple(inside), span: value.span() } };
    Ok(StatementKind::Return(value, Some(count)))
}

/// `parts` is what follows `target`.
fn action(target: Expr, mut parts: Children<'_>) -> Result<StatementKind> {
    let Some(assignment) = parts.next() else { return Ok(StatementKind::Expr(target)) };
    let operator = match assignment.text() {
        "+=" => Some(Operator::Add),
        "-=" => Some(Operator::Subtract),
        "*=" => Some(Operator::Multiply),
        _ => None,
    };
    Ok(StatementKind::Assign { target, operator, value: parts.expression()? })
}
