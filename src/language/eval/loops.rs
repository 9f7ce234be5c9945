//! Runs loops, and offers those that go on for long to whatever can run them faster.

use super::comprehension::Total;
use super::statement::Control;
use super::{Evaluator, Outcome, Value, too_many_rounds};
use crate::diagnostic::{Code, Problem};
use crate::language::check::{Expr, Slot, Statement};
use crate::language::value::Items;
use crate::limits;

/// How the evaluator reaches compiled loops.
pub(crate) trait Accelerator: Send + Sync {
    /// How many rounds a loop has before it is offered.
    fn warm_up(&self) -> u64;

    /// May run the next rounds of the loop over `head`, or whose condition that is, just as the evaluator would. It
    /// has had `rounds` since it was last offered. `Control::Next` leaves the evaluator to go on from `progress`.
    fn run(&self, evaluator: &mut Evaluator<'_>, head: &Expr, progress: Progress<'_>, rounds: u64) -> Outcome<Control>;
}

/// How far a loop has got.
#[cfg_attr(not(feature = "native"), expect(dead_code))]
pub(crate) enum Progress<'a> {
    For(&'a mut Items),
    /// The rounds so far.
    While(&'a mut u64),
    /// A `for` of a comprehension, which ends early by `Control::Break`.
    Clause(&'a mut Items, &'a mut Total),
}

/// A loop that is turned down is offered ever less often, down to this.
const LONGEST_WAIT: u64 = 1 << 11;

/// When to offer a loop next.
pub(super) struct Offers {
    /// The count of rounds at the last.
    last: u64,
    wait: u64,
}

impl Offers {
    #[inline]
    pub fn are_due(&self, evaluator: &Evaluator<'_>) -> bool {
        evaluator.rounds.wrapping_sub(self.last) >= self.wait
    }
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn offers(&self) -> Offers {
        Offers { last: self.rounds, wait: self.instance.aids.accelerator.as_ref().map_or(u64::MAX, |it| it.warm_up()) }
    }

    #[cold]
    pub(super) fn offer(&mut self, offers: &mut Offers, head: &Expr, progress: Progress<'_>) -> Outcome<Control> {
        let Some(accelerator) = &self.instance.aids.accelerator else { return Ok(Control::Next) };
        let before = self.rounds;
        let control = accelerator.run(self, head, progress, before.wrapping_sub(offers.last))?;
        let was_of_use = self.rounds.saturating_sub(before) > offers.wait;
        offers.wait = if was_of_use { accelerator.warm_up() } else { LONGEST_WAIT.min(2 * offers.wait) };
        offers.last = self.rounds;
        Ok(control)
    }

    /// What a loop over `values` takes.
    pub(super) fn loop_items(&mut self, values: &Expr, may_stop_early: bool) -> Outcome<Items> {
        let collection = self.value(values)?;
        if !may_stop_early && collection.len() as u64 > limits::LOOP_ROUNDS {
            return Err(too_many_rounds(values.span).into());
        }
        Ok(self.items_of(collection))
    }

    #[inline]
    pub fn items_of(&self, collection: Value) -> Items {
        match collection {
            Value::Group(_) | Value::Piece(_) => {
                Value::list(self.members(&collection).into_iter().map(Value::Piece).collect()).into_items()
            }
            _ => collection.into_items(),
        }
    }

    /// Goes on with a `while` that has had `rounds`.
    pub fn run_while(&mut self, condition: &Expr, body: &[Statement], mut rounds: u64) -> Outcome<Control> {
        let mut offers = self.offers();
        let mut control = Control::Next;
        while control == Control::Next && self.condition(condition)? {
            rounds += 1;
            if rounds >= limits::WHILE_ROUNDS {
                let message = format!("this loop reached the `while` limit of {} rounds", limits::WHILE_ROUNDS);
                return Err(Problem::at(Code::EndlessLoop, condition.span, message)
                    .saying("this is still true")
                    .into());
            }
            self.count_rounds(1, condition.span)?;
            control = self.block(body)?;
            if control == Control::Next && offers.are_due(self) {
                control = self.offer(&mut offers, condition, Progress::While(&mut rounds))?;
            }
        }
        Ok(control.after_loop())
    }

    /// Goes on with a `for` over `values`, of which `items` are left.
    pub fn run_for(&mut self, slot: Slot, values: &Expr, mut items: Items, body: &[Statement]) -> Outcome<Control> {
        let mut offers = self.offers();
        let mut control = Control::Next;
        while control == Control::Next
            && let Some(item) = items.next()
        {
            self.count_rounds(1, values.span)?;
            self.bind(slot, item);
            control = self.block(body)?;
            if control == Control::Next && offers.are_due(self) && items.len() > 0 {
                control = self.offer(&mut offers, values, Progress::For(&mut items))?;
            }
        }
        self.release(slot);
        Ok(control.after_loop())
    }
}
