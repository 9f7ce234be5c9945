//! Hands a loop back to the evaluator.

use std::sync::atomic::Ordering::Relaxed;

use super::machine::Machine;
use super::unit::{Address, Exit, Position, Reason, Rest, TOTAL, Tally};
use crate::language::eval::{Control, List, Outcome, Progress, Total, Value};
use crate::language::value::Items;

impl Machine<'_, '_> {
    /// Has the evaluator finish the round that the code left, and says how that ended.
    pub fn resume(&mut self, exit: &Exit<'_>, progress: &mut Progress<'_>) -> Outcome<Control> {
        self.bind_all(&exit.locals);
        if let Some(problem) = self.error.take() {
            return Err(problem.into());
        }
        if let Progress::Clause(_, total) = progress {
            self.give_total(total)?;
        }
        match (exit.rests.first(), progress) {
            (Some(Rest::For { position, is_begun, .. }), Progress::For(items) | Progress::Clause(items, _)) => {
                **items = self.items_left(*position, *is_begun);
            }
            (Some(Rest::While { rounds, .. }), Progress::While(own)) => **own = self.read(*rounds) as u64,
            (_, Progress::For(items) | Progress::Clause(items, _)) => **items = Items::default(),
            (_, Progress::While(_)) => return Ok(self.leave(Control::Break)),
        }
        if exit.reason == Reason::Surprise {
            self.unit.surprises.fetch_add(1, Relaxed);
        }
        self.drop_unused(exit);
        let mut control = if exit.reason == Reason::Broke { Control::Break } else { Control::Next };
        for rest in exit.rests.iter().skip(1).rev() {
            control = self.finish(rest, control)?;
        }
        Ok(self.leave(control))
    }

    /// The evaluator would have to copy whatever these share, to write to it.
    fn drop_unused(&mut self, exit: &Exit<'_>) {
        self.evaluator.release(exit.live_locals.max(self.outer_locals));
        self.temporaries.clear();
        self.totals.clear();
        for (number, cursor) in self.cursors.iter_mut().enumerate() {
            let takes_from_it = |rest: &Rest<'_, Address>| matches!(rest, Rest::For { position: Position::Cursor { cursor, .. }, .. } if *cursor == number);
            if !exit.rests.iter().any(takes_from_it) {
                cursor.close();
            }
        }
    }

    fn leave(&mut self, control: Control) -> Control {
        self.evaluator.release(self.outer_locals);
        control
    }

    /// `control` is how the part inside it ended.
    fn finish(&mut self, rest: &Rest<'_, Address>, control: Control) -> Outcome<Control> {
        match (*rest, control) {
            (Rest::Block(statements), Control::Next) => self.evaluator.block(statements),
            (Rest::Block(_), _) => Ok(control),
            (Rest::For { slot, values, body, position, is_begun }, Control::Next) => {
                let items = self.items_left(position, is_begun);
                self.evaluator.run_for(slot, values, items, body)
            }
            (Rest::While { condition, body, rounds }, Control::Next) => {
                self.evaluator.run_while(condition, body, self.read(rounds) as u64)
            }
            (Rest::For { .. } | Rest::While { .. }, _) => Ok(control.after_loop()),
        }
    }

    fn items_left(&mut self, position: Position<Address>, is_begun: bool) -> Items {
        let (mut items, passed) = match position {
            Position::Range { at, last } => (Value::List(List::Range(self.read(at), self.read(last))).into_items(), 0),
            Position::Held { held, at } => (self.held[held].items(), self.read(at)),
            Position::Cursor { cursor, at } => {
                let at = self.read(at) as usize;
                (self.cursors[cursor].take_rest(at), 0)
            }
        };
        items.pass(passed as usize + usize::from(is_begun));
        items
    }

    /// As it was when the round that the code left began.
    fn give_total(&mut self, total: &mut Total) -> Outcome<()> {
        let (first, second) = (self.read(TOTAL), self.read(TOTAL + 1));
        if self.unit.entry.tally == Some(Tally::Boxed) {
            std::mem::swap(total, &mut self.totals[0]);
        }
        match total {
            Total::Items { items, bulk, .. } => {
                for position in first as usize..items.len() {
                    *bulk -= items.get(position).map_or(Ok(0), |item| item.bulk_inside())?;
                }
                items.keep(0..first as usize);
            }
            Total::Count(count) => *count = first,
            Total::Sum(sum) => *sum = Ok(first),
            // An element that is offered twice changes nothing.
            Total::Extreme { .. } if self.unit.entry.tally == Some(Tally::Boxed) => {}
            Total::Extreme { best, .. } => *best = (second != 0).then_some(Value::Int(first)),
            Total::Until(_) => {}
        }
        Ok(())
    }
}
