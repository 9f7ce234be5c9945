//! The rules of a `draw` block.

use csscolorparser::NAMED_COLORS;

use super::builtins::{Builtin, Takes};
use super::{Checker, Expr, ExprKind, Site};
use crate::diagnostic::{Code, Problem, Span, closest, quoted_text};
use crate::language::syntax::ast::CallArgument;

impl Checker {
    pub(super) fn check_drawing(&mut self, row: &Builtin, takes: &[Takes], arguments: &[CallArgument], span: Span) {
        if self.context.site != Site::Draw {
            self.skip(arguments);
            return self.report(outside_draw(row, span));
        }
        self.tile_type(&format!("`{}`", row.name()), span);
        let Some(values) = self.function_arguments(&[row], row.signature, arguments, span) else { return };
        if self.first_misfit(row, &values).is_err() {
            self.misfit(&[row], &values, row.signature);
        } else if let (Some(Takes::Colour), Some(colour)) = (takes.last(), values.last()) {
            self.check_colour(colour);
        }
    }

    /// Only one that is written out can be checked.
    fn check_colour(&mut self, colour: &Expr) {
        let ExprKind::Text(text) = &colour.kind else { return };
        let text: String = text.iter().collect();
        let is_hex = |digits: &str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let names = || NAMED_COLORS.keys().map(|name| name.as_str());
        if text.strip_prefix('#').is_some_and(is_hex) || names().any(|name| name.eq_ignore_ascii_case(&text)) {
            return;
        }
        let problem = Problem::at(Code::Colour, colour.span, format!("{} is not a colour", quoted_text(&text)));
        self.report(problem.maybe_help(closest(&text, names()).map(|name| format!("did you mean \"{name}\"?"))));
    }
}

pub(super) fn outside_draw(row: &Builtin, span: Span) -> Problem {
    Problem::at(Code::Misplaced, span, format!("`{}` can only stand in a `draw` block, as a statement", row.name()))
        .help(format!("write `draw {{ {} }}` at the top level", row.signature))
}
