//! The `input` block, and the clauses that follow a board.

use super::Rule;
use super::ast::{BoardClause, InputEntry, InputKind, InputLine, Name};
use super::expression::expression;
use super::literal::literal;
use super::tree::{Children, ParseNode};
use crate::diagnostic::Result;

pub(super) fn block(node: ParseNode<'_>) -> Result<Vec<InputLine>> {
    node.children().map(|line| line.children().map(|child| entry(child.children().node())).collect()).collect()
}

fn entry(node: ParseNode<'_>) -> Result<InputEntry> {
    let mut parts = node.children();
    let first = parts.node();
    let kind = match node.rule() {
        Rule::named_entry => named(first.name(), parts.node())?,
        Rule::board_entry => grid(None, &parts.node())?,
        Rule::repeat_entry => InputKind::Repeat(parts.optional_expression()?, block(parts.node())?),
        Rule::ignore_entry if parts.has(Rule::kw_others) => InputKind::IgnoreOthers,
        Rule::ignore_entry => InputKind::Ignore(literal(parts.node())?),
        Rule::cases_entry => match parts.node().rule() {
            Rule::kw_counted => InputKind::CasesCounted(parts.optional_expression()?),
            _ => InputKind::CasesUntil(parts.optional(Rule::text).map(literal).transpose()?),
        },
        _ => InputKind::Require(parts.expression()?, parts.optional_expression()?),
    };
    Ok(InputEntry { kind, span: node.span() })
}

fn named(name: Name, node: ParseNode<'_>) -> Result<InputKind> {
    let mut parts = node.children().after_keyword();
    Ok(match node.rule() {
        Rule::kw_int => InputKind::Int(name),
        Rule::text_entry => {
            InputKind::Text { name, length: parts.optional_expression()?, characters: parts.optional_of()? }
        }
        Rule::cell_entry => InputKind::Cell(name, parts.optional_expression()?),
        Rule::grid_entry => grid(Some(name), &parts.node())?,
        _ => InputKind::Among(name, expression(node)?),
    })
}

fn grid(name: Option<Name>, format: &ParseNode<'_>) -> Result<InputKind> {
    let mut parts = format.children();
    let size = match parts.optional(Rule::size).map(|size| size.children()) {
        Some(mut size) => Some((size.expression()?, size.expression()?)),
        None => None,
    };
    Ok(InputKind::Grid { name, size, fenced: parts.has(Rule::kw_fenced), clauses: clauses(parts)? })
}

pub(super) fn clauses(nodes: Children<'_>) -> Result<Vec<BoardClause>> {
    let clause = |node: ParseNode<'_>| {
        let mut parts = node.children().after_keyword();
        Ok(match node.rule() {
            Rule::of_int => BoardClause::OfInt(node.span()),
            Rule::of_clause => BoardClause::Of(node.children().expression()?),
            Rule::once_clause => BoardClause::Once(parts.expression()?),
            Rule::count_clause => BoardClause::Count(parts.expression()?, parts.expression()?),
            Rule::border_clause => BoardClause::Border(parts.expression()?),
            _ => BoardClause::Pad(parts.expression()?),
        })
    };
    nodes.map(clause).collect()
}
