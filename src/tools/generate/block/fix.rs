//! `--fix NAME=VALUE`: narrows what an input, or a side of the board, may be.

use super::outline::{Fix, Outline, input_of};
use crate::diagnostic::{Code, Problem, Result, closest, listing};
use crate::language::board::{Fragment, IntervalSet, Point};
use crate::language::check::Expr;
use crate::language::check::program::{BoardSource, Cases, InputKind};
use crate::language::value::Value;

impl Outline<'_> {
    pub fn fix(&mut self, name: &str, value: &str) -> Result<()> {
        let argument = FixArgument { name, value: value.trim() };
        let named = |item: &usize| self.name_of(*item) == Some(name);
        match ((0..self.items.len()).find(named), name) {
            (Some(item), _) => self.fix_item(item, &argument),
            (None, "rows" | "cols") if self.program.board.is_some() => {
                self.fix_side(usize::from(name == "cols"), &argument)
            }
            (None, "cases") if let Some((cases, _)) = &self.block.cases => {
                let limit = if let Cases::Counted(limit) = cases { limit.as_ref() } else { None };
                let counts = argument.ints()?.intersection(&IntervalSet::range(0, crate::limits::CASES as i64));
                self.fixed_cases = Some(self.narrowed(counts, self.fixed_cases.as_ref(), limit, &argument)?);
                Ok(())
            }
            _ => Err(self.unknown(name)),
        }
    }

    pub fn name_of(&self, item: usize) -> Option<&str> {
        input_of(&self.items[item].source.kind).map(|input| self.program.inputs[input].0.text.as_str())
    }

    fn fix_item(&mut self, item: usize, argument: &FixArgument<'_>) -> Result<()> {
        let text = argument.value.trim_matches('"');
        let source = self.items[item].source;
        let fix = match &source.kind {
            InputKind::Int { allowed, .. } => {
                let earlier = if let Some(Fix::Ints(ints)) = &self.items[item].fix { Some(ints) } else { None };
                Fix::Ints(self.narrowed(argument.ints()?, earlier, allowed.as_ref(), argument)?)
            }
            InputKind::Word { allowed, .. } => {
                if self.constant(allowed).is_some_and(|words| words.items().all(|word| word.to_string() != text)) {
                    return Err(argument.outside(allowed));
                }
                Fix::Text(text.to_owned())
            }
            InputKind::Text { length, characters, .. } => {
                if text.is_empty() || text.contains(char::is_whitespace) {
                    return Err(argument.wrong("is not one word").help("a text of the input has no spaces"));
                }
                self.expect_within(characters.as_ref(), &IntervalSet::of(&Value::text(text)), argument)?;
                if !self.unchecked {
                    self.expect_within(length.as_ref(), &IntervalSet::only(text.chars().count() as i64), argument)?;
                }
                Fix::Text(text.to_owned())
            }
            InputKind::Line { .. } => {
                if argument.value.is_empty() || argument.value.contains(['\n', '\r']) {
                    return Err(argument
                        .wrong("is not one line")
                        .help("a `line` is never blank, and holds no line end"));
                }
                Fix::Text(argument.value.to_owned())
            }
            InputKind::Cell { .. } => {
                let ints: Vec<_> = Fragment { text, span: source.span }.words().map(|word| word.text.parse()).collect();
                let [Ok(row), Ok(col)] = ints[..] else {
                    return Err(argument.wrong("is not a cell").help("write its row and its column, as in 2,3"));
                };
                Fix::Cell(Point::new(row, col))
            }
            // Of these, only a grid has a name.
            InputKind::Grid { .. } | InputKind::Repeat { .. } | InputKind::Require { .. } => {
                return Err(argument.wrong("names a grid").help("fix the ints that give its size"));
            }
        };
        self.items[item].fix = Some(fix);
        Ok(())
    }

    fn expect_within(&self, limit: Option<&Expr>, wanted: &IntervalSet, argument: &FixArgument<'_>) -> Result<()> {
        if let Some(limit) = limit
            && let Some(allowed) = self.constant(limit)
            && !wanted.difference(&IntervalSet::of(&allowed)).is_empty()
        {
            return Err(argument.outside(limit));
        }
        Ok(())
    }

    fn fix_side(&mut self, axis: usize, argument: &FixArgument<'_>) -> Result<()> {
        if let Some(board) = self.program.board.as_ref().filter(|board| matches!(board.source, BoardSource::Drawn(..)))
        {
            let problem = argument.wrong("cannot change a board that is drawn in the spec").label(board.span, "");
            return Err(problem.help("read the board in the `input` block"));
        }
        let side = self.board_sides().map(|sides| sides[axis]);
        let sides = argument.ints()?.intersection(&IntervalSet::range(1, i64::MAX));
        self.fixed_sides[axis] = Some(self.narrowed(sides, self.fixed_sides[axis].as_ref(), side, argument)?);
        if let Some(item) = side.and_then(|side| self.item_named_by(side)) {
            self.fix_item(item, argument)?;
        }
        Ok(())
    }

    /// `wanted`, unless it is plain that no input can have it.
    fn narrowed(
        &self,
        wanted: IntervalSet,
        earlier: Option<&IntervalSet>,
        limit: Option<&Expr>,
        argument: &FixArgument<'_>,
    ) -> Result<IntervalSet> {
        if wanted.is_empty() {
            return Err(argument.wrong("leaves no value").help("a range is LOW..HIGH; a side is 1 or more"));
        }
        let wanted = wanted.intersection(earlier.unwrap_or(&wanted));
        if wanted.is_empty() {
            return Err(argument.wrong("contradicts an earlier `--fix`").help("both are about the same value"));
        }
        let excludes = |limit: &&Expr| {
            self.constant(limit).is_some_and(|own| wanted.intersection(&IntervalSet::of(&own)).is_empty())
        };
        match limit.filter(|_| !self.unchecked).filter(excludes) {
            Some(limit) => Err(argument.outside(limit).help("choose a value inside it, or add `--unchecked`")),
            None => Ok(wanted),
        }
    }

    fn unknown(&self, name: &str) -> Problem {
        let mut names: Vec<&str> = (0..self.items.len()).filter_map(|item| self.name_of(item)).collect();
        if self.program.board.is_some() {
            names.extend(["rows", "cols"]);
        }
        if self.block.cases.is_some() {
            names.push("cases");
        }
        let help = match closest(name, names.iter().copied()) {
            Some(close) => format!("did you mean `{close}`?"),
            None => {
                format!("it can fix {}", listing(&Vec::from_iter(names.iter().map(|own| format!("`{own}`"))), "and"))
            }
        };
        Problem::new(Code::Usage, format!("`--fix` names `{name}`, which is not in the input")).help(help)
    }
}

struct FixArgument<'a> {
    name: &'a str,
    value: &'a str,
}

impl FixArgument<'_> {
    fn ints(&self) -> Result<IntervalSet> {
        let (low, high) = self.value.split_once("..").unwrap_or((self.value, self.value));
        match [low, high].map(|end| end.trim().replace('_', "").parse()) {
            [Ok(low), Ok(high)] => Ok(IntervalSet::range(low, high)),
            _ => Err(self.wrong("is not an int or a range").help("write 8, or 3..8")),
        }
    }

    fn wrong(&self, complaint: &str) -> Problem {
        Problem::new(Code::Usage, format!("`--fix {}={}` {complaint}", self.name, self.value))
    }

    fn outside(&self, limit: &Expr) -> Problem {
        self.wrong("is outside what the spec allows").label(limit.span, "the limit").help("choose a value inside it")
    }
}
