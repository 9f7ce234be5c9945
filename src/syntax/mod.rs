//! From text to an AST. No pest type leaves this module.

pub(crate) mod ast;
mod expression;
mod input;
mod item;
mod literal;
mod mistake;
mod scan;
mod statement;
mod tree;

use pest::Parser;

use crate::diagnostic::{FileId, Result};
use tree::Node;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/maze.pest"]
struct Grammar;

pub(crate) const RESERVED: [&str; 16] = [
    "and",
    "or",
    "not",
    "in",
    "on",
    "if",
    "then",
    "else",
    "for",
    "while",
    "let",
    "true",
    "false",
    "otherwise",
    "require",
    "print",
];

/// The words that begin a top-level statement.
pub(crate) const STATEMENT_WORDS: [&str; 21] = [
    "use", "origin", "wrap", "wall", "board", "input", "piece", "pieces", "budget", "var", "fn", "rule", "move",
    "after", "goal", "example", "let", "print", "require", "if", "for",
];

pub(crate) fn parse_file(file: FileId, text: &str) -> Result<Vec<ast::Item>> {
    parse(Rule::file, file, text, |node| node.children().map(item::item).collect())
}

pub(crate) fn parse_expression(file: FileId, text: &str) -> Result<ast::Expr> {
    parse(Rule::lone_expression, file, text, |node| node.children().expression())
}

fn parse<T>(rule: Rule, file: FileId, text: &str, build: impl FnOnce(Node<'_>) -> Result<T>) -> Result<T> {
    let scanned = scan::scan(file, text)?;
    // The parser takes a few dozen stack frames for each level of nesting.
    let stack = (256 << 10) + scanned.depth * (96 << 10);
    stacker::maybe_grow(stack, stack * 2, || match Grammar::parse(rule, text) {
        Ok(mut pairs) => build(Node::new(file, pairs.next().expect("a parse has a root"))),
        Err(error) => Err(mistake::explain(file, text, &error, &scanned)),
    })
}
