//! Reads the rounds of a `repeat`.

use super::cursor::InputCursor;
use super::item::CaseReader;
use super::shape::{ListShape, begins_with_list, depth_of_first, has_more, reading_items, regrouped};
use crate::diagnostic::{Code, Problem, Result};
use crate::language::check::Expr;
use crate::language::check::program::InputItem;
use crate::language::eval::{Evaluator, Value};
use crate::limits;

/// The items of a `repeat`, and what they have read so far.
struct RepeatBody<'b> {
    lines: &'b [Vec<InputItem>],
    collected: &'b [(usize, usize)],
    lists: Vec<Vec<Value>>,
}

impl<'a> CaseReader<'_, 'a> {
    pub fn repeat(
        &mut self,
        count: Option<&Expr>,
        lines: &[Vec<InputItem>],
        collected: &[(usize, usize)],
    ) -> Result<()> {
        let mut body = RepeatBody { lines, collected, lists: vec![Vec::new(); collected.len()] };
        let start = self.cursor.position();
        let mut is_list = false;
        if let Some(count) = count {
            self.counted_rounds(count, &mut body)?;
        } else if let Some((inside, after)) = self.next_list() {
            is_list = true;
            *self.cursor = inside;
            while has_more(self.cursor, lines) && self.listed_round(&mut body)? {}
            *self.cursor = after;
        } else {
            while self.cursor.take_blank_line() {}
            while !self.cursor.take_blank_line() && has_more(self.cursor, lines) && self.round(&mut body)? {}
        }
        if let Some(taken) = self.cursor.since(start) {
            self.doubt(regrouped(taken, lines, is_list));
        }
        for (list, (_, outer)) in body.lists.into_iter().zip(collected) {
            self.instance.inputs[*outer] = Some(Value::list(list));
        }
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
        let Ok(total) = usize::try_from(total) else {
            return Err(Problem::at(Code::Negative, count.span, format!("cannot repeat {total} times")));
        };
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
        if self.cursor.has_symbols() || (total > 0 && !begins_with_list(lines)) {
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
