//! Ints, texts and raw blocks.

use super::Rule;
use super::ast::{Expr, ExprKind, Literal};
use super::tree::ParseNode;
use crate::diagnostic::{Code, Problem, Result};

pub(super) fn int(node: &ParseNode<'_>) -> Result<i64> {
    node.text().replace('_', "").parse().map_err(|_| {
        Problem::at(Code::Arithmetic, node.span(), "this int does not fit in 64 bits")
            .help(format!("the greatest int is {}", i64::MAX))
    })
}

pub(super) fn text(node: &ParseNode<'_>) -> Result<ExprKind> {
    let mut parts = Vec::new();
    let mut plain = String::new();
    for part in node.children() {
        match (part.rule(), part.text()) {
            (Rule::characters, text) => plain.push_str(text),
            (Rule::escape, "\\n") => plain.push('\n'),
            (Rule::escape, "\\t") => plain.push('\t'),
            (Rule::escape, text) => plain.push_str(&text[1..]),
            _ => {
                parts.push(Expr { kind: ExprKind::Text(std::mem::take(&mut plain)), span: node.span() });
                parts.push(part.children().expression()?);
            }
        }
    }
    if parts.is_empty() {
        return Ok(ExprKind::Text(plain));
    }
    parts.push(Expr { kind: ExprKind::Text(plain), span: node.span() });
    Ok(ExprKind::Interpolation(parts))
}

/// A raw block, or a text where interpolation makes no sense.
pub(super) fn literal(node: ParseNode<'_>) -> Result<Literal> {
    if node.rule() == Rule::raw_block {
        return raw_block(&node);
    }
    match text(&node)? {
        ExprKind::Text(text) => Ok(Literal { text, span: node.span(), lines: Vec::new() }),
        _ => Err(Problem::at(Code::Syntax, node.span(), "this text cannot interpolate").help("write a brace as `\\{`")),
    }
}

fn raw_block(node: &ParseNode<'_>) -> Result<Literal> {
    let span = node.span();
    let all: Vec<&str> = node.text().split('\n').collect();
    let indentation = all[all.len() - 1].trim_end_matches('"');
    let mut offset = all[0].len() + 1;
    let mut texts = Vec::new();
    let mut lines = Vec::new();
    for line in &all[1..all.len() - 1] {
        let text = match line.strip_prefix(indentation) {
            Some(text) => text,
            None if line.trim().is_empty() => "",
            None => {
                let here = span.part(offset, (line.len() - line.trim_start().len()).max(1));
                let problem =
                    Problem::at(Code::Indentation, here, "this line is not indented like the end of its raw block");
                return Err(problem.label(span.part(node.text().len() - 3, 3), "the block ends here"));
            }
        };
        lines.push(span.part(offset + line.len() - text.len(), text.len()));
        texts.push(text);
        offset += line.len() + 1;
    }
    Ok(Literal { text: texts.join("\n"), span, lines })
}
