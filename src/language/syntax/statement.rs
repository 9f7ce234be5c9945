//! Statements and blocks.

use super::Rule;
use super::ast::{Operator, Statement, StatementKind};
use super::expression::expression;
use super::tree::ParseNode;
use crate::diagnostic::Result;

pub(super) fn block(node: ParseNode<'_>) -> Result<Vec<Statement>> {
    node.children().map(|child| statement(child.children().node())).collect()
}

pub(super) fn statement(node: ParseNode<'_>) -> Result<Statement> {
    let mut parts = node.children().after_keyword();
    let kind = match node.rule() {
        Rule::let_statement => StatementKind::Let(parts.name(), parts.expression()?),
        Rule::require_statement => StatementKind::Require(parts.expression()?),
        Rule::print_statement => StatementKind::Print(parts.map(expression).collect::<Result<_>>()?),
        Rule::while_statement => StatementKind::While(parts.expression()?, block(parts.node())?),
        Rule::for_statement => StatementKind::For(parts.name(), parts.expression()?, block(parts.node())?),
        Rule::break_statement => StatementKind::Break,
        Rule::if_statement => conditional(&node)?,
        _ => action(&node)?,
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

fn action(node: &ParseNode<'_>) -> Result<StatementKind> {
    let mut parts = node.children();
    let target = parts.expression()?;
    let Some(assignment) = parts.next() else { return Ok(StatementKind::Expr(target)) };
    let operator = match assignment.text() {
        "+=" => Some(Operator::Add),
        "-=" => Some(Operator::Subtract),
        "*=" => Some(Operator::Multiply),
        _ => None,
    };
    Ok(StatementKind::Assign { target, operator, value: parts.expression()? })
}
