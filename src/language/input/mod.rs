//! Reads a judge's text against the `input` block.

mod cursor;
mod grid;
mod ignored;
mod instances;
mod item;
mod listed;
mod name;
mod pasted;
mod repeat;
mod shape;
mod sketch;
mod stray_rows;
mod titles;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Code, FileId, Problem, Result, Span};
use crate::language::board::Fragment;
use crate::language::check::input_block::{Extent, find_item};
use crate::language::check::program::{Cases, InputBlock, InputKind};
use crate::language::check::{Program, Type};
use crate::language::eval::{Aids, Instance};
use crate::limits;
use crate::meter::Meter;
use cursor::{InputCursor, is_blank};
use ignored::Ignorer;
pub(crate) use instances::{Instances, PackedInstances};
use item::CaseReader;
use pasted::{Stripped, Vocabulary, enclosing_fences, strip, without_code_fences};
use shape::{closes_with_line, has_more, leading_line};
pub(crate) use sketch::{SketchEntry, Sketched, SketchedCase};
use titles::Collection;

const BY_POSITION: &str =
    "values are read by position, whatever their names: put them in the order of the `input` block";

/// How many cases keep their warnings.
const DOUBTED_CASES: usize = 10_000;

/// Reads every case of `text`, whose spans are in `FileId::INPUT`. `unchecked` lets ints and sizes exceed their ranges.
pub(crate) fn read_cases(
    program: &Arc<Program>,
    text: &str,
    meter: &Arc<Meter>,
    aids: Aids,
    unchecked: bool,
) -> Result<Instances> {
    let mut unread = Instance::new(program.clone(), 1, meter.clone());
    unread.aids = aids;
    read_input(unread, text, unchecked, None)
}

/// The cases of an input in which `mark` stands for each tile or value that is left free, and its warnings.
pub(crate) fn read_sketch(
    program: &Arc<Program>,
    text: &str,
    mark: char,
    meter: &Arc<Meter>,
    unchecked: bool,
) -> Result<(Vec<SketchedCase>, Vec<Problem>)> {
    let mut instances = read_input(Instance::new(program.clone(), 1, meter.clone()), text, unchecked, Some(mark))?;
    let doubts = instances.all_doubts().map(|doubt| doubt.clone()).collect();
    Ok((instances.sketches, doubts))
}

fn read_input(unread: Instance, text: &str, unchecked: bool, free_mark: Option<char>) -> Result<Instances> {
    let program = unread.program.clone();
    let Some(block) = &program.input else {
        let none = Instances::like(&unread);
        return Ok(Instances { first: vec![unread], ..none });
    };
    let vocabulary = Vocabulary::new(&unread, &block.lines);
    let ignorer = Ignorer::new(&unread, block, free_mark)?;
    let kept = ignorer.blanked(text);
    let collection = matches!(kept, Cow::Owned(_)).then(|| Collection { text, kept: &kept, prefixes: &block.ignore });
    // Blanks and resolved escapes keep the offsets of the text, but not the bounds of its characters.
    let in_text = |span: Span| match span.file {
        FileId::INPUT => Span::new(
            span.file,
            text.floor_char_boundary(span.start as usize),
            text.ceil_char_boundary(span.end as usize),
        ),
        _ => span,
    };
    let read = |kept: &str| {
        let mut cursor = InputCursor::new(kept, text, &vocabulary.symbols, free_mark);
        let mut instances =
            read_plain(&unread, block, &mut cursor, collection.as_ref(), unchecked).map_err(|problem| {
                with_idle_repeat(without_false_tab(problem, kept, text), cursor.idle_repeat).map_spans(in_text)
            })?;
        for doubt in instances.all_doubts() {
            *doubt = doubt.clone().map_spans(in_text);
        }
        Ok(instances)
    };
    let outcome = match find_item(&block.lines, InputKind::is_line) {
        Some(_) => read_as_text(&kept, read),
        None => read_plain_or_pasted(&kept, &vocabulary, read),
    };
    let mut instances = outcome.map_err(|problem| ignorer.explain(problem, text))?;
    if let Some(first) = instances.first.first_mut() {
        first.doubts.extend(ignorer.mistyped_row(text));
    }
    Ok(instances)
}

/// A `line` may hold code, so nothing is taken away but the fences around an input that does not fit with them.
fn read_as_text(text: &str, read: impl Fn(&str) -> Result<Instances>) -> Result<Instances> {
    let whole = Fragment { text, span: Span::new(FileId::INPUT, 0, text.len()) };
    let Some(fences) = enclosing_fences(whole) else { return read(text) };
    match read(text) {
        Ok(mut instances) => {
            if let Some(first) = instances.first.first_mut() {
                let problem = Problem::at(Code::SuspectInput, fences[0].span, "this code fence is read as input");
                first.doubts.push(problem.help("`line` reads any text: delete both fences, or add `ignore \"```\"`"));
            }
            Ok(instances)
        }
        Err(problem) if problem.code.is_exhaustion() => Err(problem),
        Err(_) => {
            let mut unfenced = text.to_owned();
            for fence in fences {
                unfenced.replace_range(fence.span.range(), &"\t".repeat(fence.text.len()));
            }
            read(&unfenced)
        }
    }
}

fn with_idle_repeat(problem: Problem, idle_repeat: Option<Span>) -> Problem {
    let Some(repeat) = idle_repeat.filter(|_| problem.code == Code::Input) else { return problem };
    problem.label(repeat.part(0, "repeat".len()), "this found nothing left of its line").note(
        "after an int, a word or a cell, `repeat line` stays on that line; for values on the next, write \
         `repeat COUNT { … }` or `repeat { … }`, or read `s: line` and use `ints(s)`",
    )
}

/// Reads `text` as it stands. If it is evidently code, or does not fit, reads it without the code around its values.
fn read_plain_or_pasted(
    text: &str,
    vocabulary: &Vocabulary,
    read: impl Fn(&str) -> Result<Instances>,
) -> Result<Instances> {
    let might_misread = vocabulary.might_misread(text);
    let unfenced = might_misread.then(|| without_code_fences(text, vocabulary)).flatten();
    let text = unfenced.as_deref().unwrap_or(text);
    let read_code = |code: &Stripped| match read(&code.text) {
        Err(problem) if code.has_key && problem.note.is_none() => Err(problem.note(BY_POSITION)),
        outcome => outcome,
    };
    let stripped = might_misread.then(|| strip(text, vocabulary));
    if let Some(Some(code)) = &stripped
        && code.is_evident
    {
        return read_code(code)
            .or_else(|problem| read(text).ok().filter(|instances| !instances.has_doubts()).ok_or(problem));
    }
    let plain = match read(text) {
        Err(problem) if !problem.code.is_exhaustion() => problem,
        outcome => return outcome,
    };
    let Some(code) = stripped.unwrap_or_else(|| strip(text, vocabulary)) else { return Err(plain) };
    read_code(&code).map_err(|pasted| if reach(&pasted) >= reach(&plain) { pasted } else { plain })
}

/// What is taken away becomes tabs, for which the user is not to be blamed.
fn without_false_tab(problem: Problem, kept: &str, pasted: &str) -> Problem {
    let is_tab = |text: &str, span: Span| text.as_bytes().get(span.range()) == Some(b"\t");
    match problem.span().filter(|span| span.file == FileId::INPUT) {
        Some(span) if is_tab(kept, span) && !is_tab(pasted, span) => {
            Problem::at(Code::Input, span, "this line is neither a row of tiles nor a list of rows")
                .help("give the `input` block an item for each value before the board, and put the rows in one list")
        }
        _ => problem,
    }
}

/// How far the reading had come.
fn reach(problem: &Problem) -> u32 {
    problem.labels.iter().find(|label| label.0.file == FileId::INPUT).map_or(u32::MAX, |label| label.0.start)
}

fn read_plain(
    unread: &Instance,
    block: &InputBlock,
    cursor: &mut InputCursor<'_>,
    collection: Option<&Collection<'_>>,
    unchecked: bool,
) -> Result<Instances> {
    let mut instances = Instances::like(unread);
    let count = match &block.cases {
        None => Some(1),
        Some((Cases::Counted(allowed), span)) => {
            Some(CaseReader::new(cursor, instances.unread(), unchecked).case_count(allowed.as_ref(), *span)?)
        }
        Some(_) => None,
    };
    if count.is_some_and(|count| count > limits::CASES) {
        return Err(too_many_cases(block));
    }
    let mut doubted = 0;
    let mut extents = Vec::new();
    loop {
        let has_case = match count {
            Some(count) => instances.len() < count,
            None => has_another_case(cursor, block)?,
        };
        if !has_case {
            break;
        }
        let start = cursor.position();
        let case = instances.len() + 1;
        let read = CaseReader::new(cursor, instances.unread(), unchecked).case(block);
        let (mut read, sketch) =
            read.map_err(|problem| if block.cases.is_some() { problem.in_case(case) } else { problem })?;
        doubted += usize::from(!read.doubts.is_empty());
        if doubted > DOUBTED_CASES {
            read.doubts = Vec::new();
        }
        instances.push(read)?;
        if cursor.free_mark.is_some() {
            instances.sketches.push(sketch);
        }
        if collection.is_some() {
            unread.meter.grow(&mut extents, 1)?;
            extents.push(filled_extent(cursor, start));
        }
        if count.is_none() && cursor.position() == start {
            break;
        }
        if instances.len() > limits::CASES {
            return Err(too_many_cases(block));
        }
        unread.meter.poll(None)?;
    }
    let unread_list = cursor.at_list().filter(|_| cursor.is_stripped() && !cursor.has_symbols());
    let extra = if closes_with_line(&block.lines) { cursor.filled_line() } else { cursor.left_over() };
    if let Some(extra) = extra {
        return Err(too_much(extra, cursor.between(0, extra.span.start as usize).text, block));
    }
    if let Some(list) = unread_list
        && let Some(doubts) = instances.last_doubts()
    {
        let bracket = list.between(list.position(), list.position() + 1).span;
        let problem = Problem::at(Code::SuspectInput, bracket, "this empty list is left over, and is not read");
        doubts.push(problem.help("delete it, or put it in one list with those before it"));
    }
    if let Some(collection) = collection {
        instances.set_titles(collection.titles(&extents, &unread.meter)?);
    }
    Ok(instances)
}

/// What has been taken since `start`, without the blank lines around it.
fn filled_extent(cursor: &InputCursor<'_>, start: usize) -> Range<usize> {
    let taken = cursor.between(start, cursor.position());
    taken.slice(taken.text.trim_ascii()).span.range()
}

/// Takes the closing words, if they are next.
fn has_another_case(cursor: &mut InputCursor<'_>, block: &InputBlock) -> Result<bool> {
    let Some((Cases::UntilWords(closing), span)) = &block.cases else { return Ok(has_more(cursor, &block.lines)) };
    let first_line = leading_line(&block.lines);
    let is_finished = if first_line.is_some() { !has_more(cursor, &block.lines) } else { cursor.is_finished() };
    if is_finished {
        let problem =
            Problem::at(Code::Input, cursor.end_span(), format!("the input ends without its closing `{closing}`"));
        return Err(problem.label(*span, "expected by this").help(format!("end the input with a line `{closing}`")));
    }
    let mut ahead = cursor.clone();
    let closing = Fragment { text: closing, span: *span };
    // Where a case begins with a line, one that only begins with the closing words is a case.
    let is_closed = match first_line {
        Some(InputKind::Line { .. }) => {
            ahead.filled_line().is_some_and(|line| line.text.split_whitespace().eq(closing.text.split_whitespace()))
        }
        Some(_) => {
            ahead.skip_closers();
            ahead
                .filled_line()
                .is_some_and(|line| line.words().map(|word| word.text).eq(closing.words().map(|word| word.text)))
        }
        None => closing.words().all(|word| ahead.word(|_| false).is_some_and(|found| found.text == word.text)),
    };
    if is_closed {
        *cursor = ahead;
    }
    Ok(!is_closed)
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
        kind => matches!(kind, InputKind::Grid { .. } | InputKind::Repeat { extent: Extent::Open, .. }),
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
