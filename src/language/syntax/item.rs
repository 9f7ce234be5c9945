//! Top-level statements.

use super::ast::{BoardFormat, BoardSource, Domain, Expr, ExprKind, Item, ItemKind, Name, Pattern, Start};
use super::literal::literal;
use super::statement::{block, statement};
use super::tree::{Children, ParseNode};
use super::{Rule, input};
use crate::diagnostic::Result;

pub(super) fn item(wrapper: ParseNode<'_>) -> Result<Item> {
    let node = wrapper.children().node();
    let mut parts = node.children();
    let keyword = parts.node().rule();
    let kind = match node.rule() {
        Rule::use_item => ItemKind::Use(literal(parts.node())?),
        Rule::origin_item => ItemKind::Origin(parts.expression()?),
        Rule::wrap_item => ItemKind::Wrap,
        Rule::wall_item => ItemKind::Wall(parts.expression()?),
        Rule::board_item => ItemKind::Board { source: board_source(&mut parts)?, clauses: input::clauses(parts)? },
        Rule::input_item => ItemKind::Input(input::block(parts.node())?),
        Rule::pieces_item => ItemKind::Pieces {
            name: parts.name(),
            single: keyword == Rule::kw_piece,
            start: start(&mut parts)?,
            shaped: parts.has(Rule::kw_shaped),
            named: parts.has(Rule::kw_named),
        },
        Rule::budget_item => {
            ItemKind::Budget { name: parts.name(), amount: parts.expression()?, cap: parts.optional_of()? }
        }
        Rule::var_item => ItemKind::Var {
            name: parts.name(),
            domain: parts.optional(Rule::domain).map(domain).transpose()?,
            start: start(&mut parts)?,
        },
        Rule::fn_item => ItemKind::Fn { name: parts.name(), parameters: names(&parts.node()), body: fn_body(parts)? },
        Rule::rule_item => {
            ItemKind::Rule { name: parts.name(), parameters: names(&parts.node()), body: block(parts.node())? }
        }
        Rule::move_item => ItemKind::Move {
            name: parts.name(),
            parameters: parts.optional(Rule::bindings).map(bindings).transpose()?.unwrap_or_default(),
            body: block(parts.node())?,
        },
        Rule::after_item => ItemKind::After(block(parts.node())?),
        Rule::start_item => ItemKind::Start(block(parts.node())?),
        Rule::draw_item => ItemKind::Draw(block(parts.node())?),
        Rule::opponent_item => ItemKind::Opponent(parts.expression()?),
        Rule::goal_item => ItemKind::Goal(parts.expression()?),
        Rule::example_item => {
            let input = parts.optional(Rule::raw_block).or_else(|| parts.optional(Rule::text));
            ItemKind::Example { input: input.map(literal).transpose()?, output: literal(parts.after_keyword().node())? }
        }
        _ => ItemKind::Statement(statement(node.clone())?),
    };
    Ok(Item { kind, span: node.span() })
}

fn board_source(parts: &mut Children<'_>) -> Result<BoardSource> {
    if let Some(size) = parts.optional(Rule::size) {
        let mut size = size.children();
        return Ok(BoardSource::Blank(size.expression()?, size.expression()?));
    }
    if let Some(rows) = parts.optional_expression()? {
        return Ok(BoardSource::Computed(rows));
    }
    let format = if parts.has(Rule::kw_numbers) {
        BoardFormat::Numbers
    } else if parts.has(Rule::kw_fenced) {
        BoardFormat::Fenced
    } else {
        BoardFormat::Characters
    };
    Ok(BoardSource::Drawn(format, literal(parts.node())?))
}

fn start(parts: &mut Children<'_>) -> Result<Start> {
    Ok(Start { any_of: parts.has(Rule::any_of), value: parts.expression()? })
}

fn domain(node: ParseNode<'_>) -> Result<Domain> {
    let mut parts = node.children();
    let mut lists = Vec::new();
    while let Some(level) = parts.optional(Rule::list_level) {
        lists.push((level.children().after_keyword().optional_expression()?, level.span()));
    }
    Ok(Domain { lists, is_set: parts.has(Rule::set_of), values: parts.expression()? })
}

fn fn_body(mut parts: Children<'_>) -> Result<Expr> {
    match parts.optional(Rule::block) {
        Some(node) => Ok(Expr { span: node.span(), kind: ExprKind::Body(block(node)?) }),
        None => parts.expression(),
    }
}

fn names(node: &ParseNode<'_>) -> Vec<Name> {
    node.children().map(|name| name.name()).collect()
}

fn bindings(node: ParseNode<'_>) -> Result<Vec<(Pattern, Expr)>> {
    node.children()
        .map(|binding| binding.children())
        .map(|mut parts| Ok((parts.pattern(), parts.expression()?)))
        .collect()
}
