//! The rules of a `draw` block.

use super::builtins::{Builtin, Takes};
use super::expectation::decay;
use super::{Checker, Expr, ExprKind, Site, StatementKind};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::syntax::ast::CallArgument;
use crate::language::value::Rgb;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DrawRule {
    Paint,
    Mark,
    Point,
    Link,
    Hexagons,
    Floors,
}

impl Checker {
    pub(super) fn drawing(
        &mut self,
        row: &Builtin,
        (rule, takes): (DrawRule, &[Takes]),
        arguments: &[CallArgument],
        span: Span,
    ) -> Option<StatementKind> {
        if self.context.site != Site::Draw {
            self.skip(arguments);
            return self.refuse(outside_draw(row, span));
        }
        self.tile_type(&format!("`{}`", row.name()), span);
        let values = self.function_arguments(&[row], row.signature, arguments, span)?;
        if self.first_misfit(row, &values).is_err() {
            self.misfit(&[row], &values, row.signature);
            return None;
        }
        // Only a colour that is written out can be checked.
        if let (Some(Takes::Colour), Some(Expr { kind: ExprKind::Text(text), span, .. })) =
            (takes.last(), values.last())
            && let Err(problem) = Rgb::parse(&String::from_iter(text.iter()), *span)
        {
            self.report(problem);
        }
        // A piece among PLACES stands for itself, not for the cell under it.
        let converted = |(value, takes): (Expr, &Takes)| if *takes == Takes::Places { value } else { decay(value) };
        Some(StatementKind::Draw(rule, values.into_iter().zip(takes).map(converted).collect()))
    }
}

pub(super) fn outside_draw(row: &Builtin, span: Span) -> Problem {
    Problem::at(Code::Misplaced, span, format!("`{}` can only stand in a `draw` block, as a statement", row.name()))
        .help(format!("write `draw {{ {} }}` at the top level", row.signature))
}
