//! Reads the rounds of a `repeat`.

use super::cursor::{InputCursor, is_blank};
use super::item::CaseReader;
use super::shape::{ListShape, begins_with_line, begins_with_list, depth_of_first, has_more, reading_items, regrouped};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::language::board::Fragment;
use crate::language::check::Expr;
use crate::language::check::input_block::{Extent, find_item};
use crate::language::check::program::{InputItem, InputKind};
use crate::language::eval::{Evaluator, Value};
use crate::limits;

/// The items of a `repeat`, and what they have read so far.
struct RepeatBody<'b> {
    lines: &'b [Vec<InputItem>],
    collected: &'b [(usize, usize)],
    lists: Vec<Vec<Value>>,
    rounds: usize,
}

fn reads_by_lines(lines: &[Vec<InputItem>]) -> bool {
    find_item(lines, InputKind::ends_with_line).is_some()
}

impl<'a> CaseReader<'_, 'a> {
    pub fn repeat(
        &mut self,
        extent: &Extent,
        lines: &[Vec<InputItem>],
        collected: &[(usize, usize)],
        item: Span,
    ) -> Result<()> {
        let mut body = RepeatBody { lines, collected, lists: vec![Vec::new(); collected.len()], rounds: 0 };
        let start = self.cursor.position();
        match extent {
            Extent::Counted(count) => {
                self.counted_rounds(count, &mut body)?;
                self.doubt_grouping(start, lines, false);
            }
            Extent::Open => {
                let is_list = self.open_rounds(&mut body)?;
                self.doubt_grouping(start, lines, is_list);
            }
            Extent::Line => {
                self.cursor.skip_closers();
                let line = self.cursor.filled_line().ok_or_else(|| self.ends_before("the line of this `repeat`"))?;
                self.line_rounds(line, &mut body)?;
            }
            Extent::SameLine => {
                let line = self.cursor.line().unwrap_or(self.cursor.remainder());
                if is_blank(line.text) && self.starts_block_line(item) {
                    self.cursor.idle_repeat.get_or_insert(item);
                }
                self.line_rounds(line, &mut body)?;
            }
        }
        self.last_rounds = body.rounds;
        for (list, (_, outer)) in body.lists.into_iter().zip(collected) {
            self.instance.inputs[*outer] = Some(Value::list(list));
        }
        Ok(())
    }

    /// Whether the spec has `item` first on a line, as if it were to read the input's next line.
    fn starts_block_line(&self, item: Span) -> bool {
        let Some(source) = self.instance.program.sources.get(item.file) else { return false };
        source.text[..item.start as usize].trim_end_matches([' ', '\t']).ends_with('\n')
    }

    fn doubt_grouping(&mut self, start: usize, lines: &[Vec<InputItem>], is_list: bool) {
        if let Some(taken) = self.cursor.since(start) {
            self.doubt(regrouped(taken, lines, is_list));
        }
    }

    /// True if they were those of a list.
    fn open_rounds(&mut self, body: &mut RepeatBody<'_>) -> Result<bool> {
        let lines = body.lines;
        let is_text = begins_with_line(lines);
        let list = if is_text { None } else { self.next_list() };
        // Where the end of a line ends an item, a list within a line is a part of one round.
        let is_part = |inside: &InputCursor<'_>| reads_by_lines(lines) && !inside.rest().contains('\n');
        if let Some((inside, after)) = list.filter(|(inside, _)| !is_part(inside)) {
            self.list_rounds(inside, body)?;
            *self.cursor = after;
            return Ok(true);
        }
        let take_blank_line = if is_text { InputCursor::take_blank_line_of_text } else { InputCursor::take_blank_line };
        while take_blank_line(self.cursor) {}
        while !take_blank_line(self.cursor) && has_more(self.cursor, lines) && self.round(body)? {}
        Ok(false)
    }

    fn list_rounds(&mut self, inside: InputCursor<'a>, body: &mut RepeatBody<'_>) -> Result<()> {
        *self.cursor = inside;
        while has_more(self.cursor, body.lines) && self.listed_round(body)? {}
        Ok(())
    }

    /// The cursor has taken `line`.
    fn line_rounds(&mut self, line: Fragment<'a>, body: &mut RepeatBody<'_>) -> Result<()> {
        let within = self.cursor.within(line);
        let below = std::mem::replace(self.cursor, within);
        let may_be_list = !self.cursor.has_symbols() && !begins_with_line(body.lines);
        let list = if may_be_list { self.next_list() } else { None };
        if let Some((inside, after)) = list.filter(|(_, after)| after.is_finished() && after.at_list().is_none()) {
            self.list_rounds(inside, body)?;
            *self.cursor = after;
            self.doubt_grouping(line.span.start as usize, body.lines, true);
        } else {
            while has_more(self.cursor, body.lines) && self.round(body)? {}
        }
        if let Some(extra) = self.cursor.left_over() {
            let problem = Problem::at(Code::Input, extra.span, "this line goes on after its items have been read");
            return Err(problem.saying("left over"));
        }
        *self.cursor = below;
        Ok(())
    }

    /// Cursors within the list that is next, and after it.
    fn next_list(&mut self) -> Option<(InputCursor<'a>, InputCursor<'a>)> {
        let mut after = self.cursor.at_list().filter(|list| !list.has_unclosed_list)?;
        let bracket = after.between(after.position(), after.position() + 1);
        let inside = after.take_list();
        if inside.is_none() && !self.cursor.has_symbols() {
            self.cursor.has_unclosed_list = true;
            let problem = Problem::at(Code::SuspectInput, bracket.span, "this list is never closed");
            self.doubt(Some(problem.help("is the input cut short? Add the rest of the list, or its `]`")));
        }
        Some((inside?, after))
    }

    fn counted_rounds(&mut self, count: &Expr, body: &mut RepeatBody<'_>) -> Result<()> {
        let total = Evaluator::new(&self.instance).int(count)?;
        if total < 0 {
            return Err(Problem::at(Code::Negative, count.span, format!("cannot repeat {total} times")));
        }
        let total = usize::try_from(total).unwrap_or(usize::MAX);
        if let Some((inside, after)) = self.list_of_rounds(total, body.lines) {
            *self.cursor = inside;
            for _ in 0..total {
                self.listed_round(body)?;
            }
            return self.leave_list(after);
        }
        for _ in 0..total {
            self.round(body)?;
        }
        Ok(())
    }

    /// The next list, if it holds all the rounds, and would otherwise be taken for an item's own.
    fn list_of_rounds(&mut self, total: usize, lines: &[Vec<InputItem>]) -> Option<(InputCursor<'a>, InputCursor<'a>)> {
        if self.cursor.has_symbols() || (total > 0 && !begins_with_list(lines)) || reads_by_lines(lines) {
            return None;
        }
        let (inside, after) = self.next_list()?;
        let shape = ListShape::of(inside.clone());
        let is_only_list = total > 1 && after.is_finished() && after.at_list().is_none();
        let holds_all = total == 0 || is_only_list || shape.depth > depth_of_first(lines);
        (holds_all && shape.lists == total && shape.words == 0).then_some((inside, after))
    }

    fn leave_list(&mut self, after: InputCursor<'a>) -> Result<()> {
        if let Some(extra) = self.cursor.left_over() {
            let problem = Problem::at(Code::Input, extra.span, "this list goes on after its items have been read");
            return Err(problem.saying("left over"));
        }
        *self.cursor = after;
        Ok(())
    }

    /// A round within a list. Brackets around the whole round are not those of its first item.
    fn listed_round(&mut self, body: &mut RepeatBody<'_>) -> Result<bool> {
        let items = reading_items(body.lines).count();
        if items > 1
            && begins_with_list(body.lines)
            && let Some((inside, after)) = self.next_list()
            && let shape = ListShape::of(inside.clone())
            && shape.lists + shape.words == items
            && (shape.depth > depth_of_first(body.lines) || (shape.lists > 0 && shape.words > 0))
        {
            *self.cursor = inside;
            self.round(body)?;
            return self.leave_list(after).map(|()| true);
        }
        self.round(body)
    }

    /// Reads the items once and adds to each of their lists. False if that took no input.
    fn round(&mut self, body: &mut RepeatBody<'_>) -> Result<bool> {
        let start = self.cursor.position();
        self.rounds += 1;
        body.rounds += 1;
        if self.rounds > limits::COLLECTION {
            let message = format!("this is over the collection size limit of {} rounds", limits::COLLECTION);
            return Err(Problem::new(Code::TooLarge, message));
        }
        if self.rounds.is_multiple_of(1 << 12) {
            self.instance.meter.poll(None)?;
        }
        self.lines(body.lines)?;
        for (list, (inner, _)) in body.lists.iter_mut().zip(body.collected) {
            self.instance.meter.grow(list, 1)?;
            list.extend(self.instance.inputs[*inner].take());
        }
        Ok(self.cursor.position() > start)
    }
}
