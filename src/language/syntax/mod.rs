//! From text to an AST. No pest type leaves this module.

pub(crate) mod ast;
mod brackets;
mod expression;
mod habits;
mod input;
mod item;
mod literal;
mod mistake;
mod nesting;
#[cfg(feature = "playground")]
mod parts;
mod scan;
mod statement;
pub(crate) mod token;
mod tree;
mod words;

use pest::Parser;

use crate::diagnostic::{Code, FileId, Problem, Result, Span};
use crate::platform::with_stack_of;
pub(crate) use brackets::OpenBracket;
pub(crate) use nesting::Nesting;
#[cfg(feature = "playground")]
pub(crate) use parts::{PartKind, parts};
use tree::ParseNode;
pub(crate) use words::{RESERVED, STATEMENT_WORDS, first_word, is_name_character, last_word};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/maze.pest"]
struct Grammar;

pub(crate) fn parse_file(file: FileId, text: &str) -> Result<Vec<ast::Item>> {
    parse(Rule::file, file, text, |node| node.children().map(item::item).collect())
}

/// The syntax errors of a file, from its `first`: after each, reading starts again at the next declaration.
pub(crate) fn every_mistake(text: &str, first: Problem) -> Vec<Problem> {
    const MOST: usize = 10;
    let mut mistakes = vec![first];
    while let [.., last] = &mistakes[..]
        && let Some(span) = last.labels.iter().map(|label| label.0).max()
        && mistakes.len() < MOST
        // After these, nothing says where the next declaration begins.
        && !matches!(last.code, Code::TooLarge | Code::Indentation)
        && !text[span.range()].starts_with("\"\"\"")
    {
        let Some(start) = next_declaration(text, span) else { break };
        let Err(problem) = parse_file(span.file, &text[start..]) else { break };
        mistakes.push(problem.map_spans(|span| span.part(start, span.range().len())));
    }
    mistakes
}

/// Where the first line after `mistake` that begins a declaration is.
fn next_declaration(text: &str, mistake: Span) -> Option<usize> {
    const DECLARATIONS: [&str; 11] =
        ["piece ", "pieces ", "budget ", "var ", "fn ", "rule ", "move ", "after ", "goal ", "wall ", "print "];
    let from = mistake.end as usize - usize::from(text[mistake.range()].ends_with('\n'));
    let mut line_starts = text[from..].match_indices('\n').map(|(at, _)| from + at + 1);
    line_starts.find(|start| DECLARATIONS.iter().any(|word| text[*start..].starts_with(word)))
}

pub(crate) fn parse_expression(file: FileId, text: &str) -> Result<ast::Expr> {
    parse(Rule::lone_expression, file, text, |node| node.children().expression())
}

fn parse<T>(rule: Rule, file: FileId, text: &str, build: impl FnOnce(ParseNode<'_>) -> Result<T>) -> Result<T> {
    let scanned = scan::scan(file, text)?;
    // The parser takes a few dozen stack frames for each level of nesting.
    let stack = (256 << 10) + scanned.depth * (96 << 10);
    with_stack_of(stack, || match Grammar::parse(rule, text) {
        Ok(mut pairs) => build(ParseNode::new(file, pairs.next().expect("a parse has a root"))),
        Err(error) => Err(mistake::explain(file, text, &error, &scanned)),
    })
}
