//! Reads a judge's text against the `input` block.

mod cursor;
mod grid;
mod item;
mod listed;

use std::borrow::Cow;
use std::sync::Arc;

use crate::diagnostic::{Code, Problem, Result, Span};
use crate::language::board::{Fragment, is_separator};
use crate::language::check::program::{Cases, InputBlock, InputItem, InputKind};
use crate::language::check::{ExprKind, Program, Type};
use crate::language::eval::Instance;
use crate::limits;
use crate::meter::Meter;
use cursor::{InputCursor, is_blank};
use item::CaseReader;

/// Reads every case of `text`, whose spans are in `FileId::INPUT`. `unchecked` lets ints and sizes exceed their ranges.
pub(crate) fn read_cases(
    program: &Arc<Program>,
    text: &str,
    meter: &Arc<Meter>,
    unchecked: bool,
) -> Result<Vec<Instance>> {
    let instance = |case: usize| Instance::new(program.clone(), case, meter.clone());
    let Some(block) = &program.input else { return Ok(vec![instance(1)]) };
    let text = without_ignored_lines(text, &block.ignore);
    let symbols = symbols_in(&block.lines);
    let mut cursor = InputCursor::new(&text, &symbols);
    let count = match &block.cases {
        None => Some(1),
        Some((Cases::Counted(allowed), span)) => {
            Some(CaseReader::new(&mut cursor, instance(1), unchecked).case_count(allowed.as_ref(), *span)?)
        }
        Some(_) => None,
    };
    if count.is_some_and(|count| count > limits::CASES) {
        return Err(too_many_cases(block));
    }
    let mut instances = Vec::new();
    loop {
        let has_more = match count {
            Some(count) => instances.len() < count,
            None => has_another_case(&mut cursor, block)?,
        };
        if !has_more {
            break;
        }
        let start = cursor.position();
        let case = instances.len() + 1;
        let read = CaseReader::new(&mut cursor, instance(case), unchecked).case(block);
        instances.push(read.map_err(|problem| if block.cases.is_some() { problem.in_case(case) } else { problem })?);
        if count.is_none() && cursor.position() == start {
            break;
        }
        if instances.len() > limits::CASES {
            return Err(too_many_cases(block));
        }
        meter.poll(None)?;
    }
    match cursor.left_over() {
        Some(extra) => Err(too_much(extra, &text[..extra.span.start as usize], block)),
        None => Ok(instances),
    }
}

/// The brackets and commas that some item lists after `of`. An input has not ended while one of them is left.
fn symbols_in(lines: &[Vec<InputItem>]) -> String {
    let symbols = |item: &InputItem| {
        let listed = match &item.kind {
            InputKind::Repeat { lines, .. } => return symbols_in(lines),
            InputKind::Text { characters, .. } => characters.as_ref(),
            InputKind::Grid { tiles, .. } => tiles.of.as_ref(),
            _ => None,
        };
        match listed.map(|listed| &listed.kind) {
            Some(ExprKind::Text(text)) => text.iter().filter(|c| is_separator(**c) && !c.is_whitespace()).collect(),
            _ => String::new(),
        }
    };
    lines.iter().flatten().map(symbols).collect()
}

/// Takes the closing words, if they are next.
fn has_another_case(cursor: &mut InputCursor<'_>, block: &InputBlock) -> Result<bool> {
    let Some((Cases::UntilWords(closing), span)) = &block.cases else { return Ok(!cursor.is_finished()) };
    if cursor.is_finished() {
        let problem =
            Problem::at(Code::Input, cursor.end_span(), format!("the input ends without its closing `{closing}`"));
        return Err(problem.label(*span, "expected by this").help(format!("end the input with a line `{closing}`")));
    }
    let mut ahead = cursor.clone();
    for word in (Fragment { text: closing, span: *span }).words() {
        if ahead.word(|_| false).is_none_or(|found| found.text != word.text) {
            return Ok(true);
        }
    }
    *cursor = ahead;
    Ok(false)
}

fn too_many_cases(block: &InputBlock) -> Problem {
    let span = block.cases.as_ref().map_or(block.span, |cases| cases.1);
    Problem::at(Code::TooLarge, span, format!("the input is over the case limit of {} cases", limits::CASES))
}

fn too_much(extra: Fragment<'_>, before: &str, block: &InputBlock) -> Problem {
    let last_item = block.lines.iter().flatten().last();
    let last: Span = last_item.map_or(block.span, |item| item.span);
    let is_open = last_item.is_some_and(|item| match &item.kind {
        InputKind::Grid { size: Some(size), .. } => size.0.ty != Type::Int || size.1.ty != Type::Int,
        kind => matches!(kind, InputKind::Grid { .. } | InputKind::Repeat { count: None, .. }),
    });
    let help = match block.cases {
        None if is_open && before.rsplit('\n').nth(1).is_some_and(is_blank) => {
            "the blank line above ends an item that has no size: delete it, or start the block with `cases until end`"
        }
        _ if extra.text.len() == 3 && extra.text.starts_with('0') => {
            "a comma separates two ints: write 1000, not 1,000"
        }
        None => "check the sizes and counts; for several puzzles in one input, start the block with `cases`",
        Some(_) => "check the sizes, and the number of cases",
    };
    let problem =
        Problem::at(Code::Input, extra.span, "the input goes on after everything has been read").saying("left over");
    extra.odd_character().unwrap_or_else(|| problem.label(last, "the last item").help(help))
}

/// Blanks the ignored lines, keeping every offset.
fn without_ignored_lines<'a>(text: &'a str, prefixes: &[String]) -> Cow<'a, str> {
    if prefixes.is_empty() {
        return text.into();
    }
    let kept = |line: &'a str| -> Cow<'a, str> {
        // Tabs, since a space may be a tile.
        if prefixes.iter().any(|prefix| line.starts_with(prefix)) {
            "\t".repeat(line.len()).into()
        } else {
            line.into()
        }
    };
    text.split('\n').map(kept).collect::<Vec<_>>().join("\n").into()
}
