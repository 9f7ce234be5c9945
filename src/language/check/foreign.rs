//! The words and habits of other languages that parse, but mean nothing or something else here.

use super::Checker;
use crate::diagnostic::{Code, Problem};
use crate::language::syntax::ast::{Expr, ExprKind};

/// What to write in place of a name that is not declared.
pub(super) fn advice(name: &str) -> Option<&'static str> {
    Some(match name {
        "True" | "TRUE" => "write `true`",
        "False" | "FALSE" => "write `false`",
        "None" | "null" | "NULL" | "nullptr" | "INF" | "inf" => {
            "a value that is not there is missing, and `a otherwise b` replaces it"
        }
        "range" => "a range is written `1..5`, and includes both ends",
        "length" | "size" => "did you mean `len`?",
        "count" => "count with `len(…)`, as in `len([x for x in xs if x > 0])`",
        "return" => "in the body of a `fn`, write `return VALUE`; a false `require` abandons a move",
        "continue" => "put the rest of the loop in an `if`",
        "pass" => "a block may be empty: `{ }`",
        "int" | "stoi" => {
            "`number(t)` gives the int that a text spells; a `var` needs a range, as in `var x: 0..9 = 0`"
        }
        "bool" => "a bool needs no domain: write `var done = false`",
        "str" | "string" | "char" | "to_string" => "\"{x}\" makes a text of a value; an input is written `s: text`",
        "ord" => "write `code(t)`",
        "dict" | "map" | "defaultdict" => {
            "a map is written `{key: value}` or `{:}`; `groups(pairs)` makes one of lists"
        }
        "tuple" | "pair" | "make_pair" => "a tuple is written `(a, b)`",
        "keys" | "items" => "a loop over a map gives its keys, and so does `list(m)`",
        "append" | "push_back" => "write `xs += [x]`",
        "substr" | "substring" | "slice" => "write `xs[a..b]`, which includes both ends",
        "sort" => "write `sorted(xs)`",
        "reverse" => "write `reversed(xs)`",
        "enumerate" | "zip" => "loop over the positions: `for i in 0..len(xs) - 1`",
        "north" => "write `up`",
        "south" => "write `down`",
        "east" => "write `right`",
        "west" => "write `left`",
        "directions" | "dirs" => "`orthogonal`, `diagonal`, `king` and `knight` are lists of directions",
        "wall" | "walls" => "`open(c)` asks whether a cell is on the board and no wall",
        "goal" => "a goal has no name: name its condition with `fn`, and use that in both places",
        _ => return None,
    })
}

impl Checker {
    /// Warns of `let half = n // 2`.
    pub(super) fn check_floor_division(&mut self, value: &Expr) {
        let Some(source) = self.program.sources.get(value.span.file) else { return };
        let rest = source.text[value.span.end as usize..].trim_start_matches(' ');
        let Some(comment) = rest.strip_prefix("//").and_then(|comment| comment.lines().next()) else { return };
        let divisor = comment.trim();
        // After anything else, a number more likely notes the value.
        let is_dividend = matches!(value.kind, ExprKind::Name(_) | ExprKind::Field(..))
            || source.text[value.span.range()].starts_with('(') && matches!(value.kind, ExprKind::Binary(..));
        let is_divisor = matches!(divisor.parse::<u64>(), Ok(2..)) || matches!(divisor, "rows" | "cols");
        if is_dividend && is_divisor && !self.inlining.is_active() {
            let start = source.text.len() - rest.len() - value.span.start as usize;
            let span = value.span.part(start, 2 + comment.trim_end().len());
            let problem = Problem::at(Code::CommentedDivision, span, "this is a comment, not a division");
            self.report(problem.help("divide with `/`, which rounds down; if it is a comment, add a word to it"));
        }
    }
}
