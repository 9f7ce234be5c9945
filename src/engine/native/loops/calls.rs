//! Does what compiled code calls back for. The evaluator gives each operation its meaning.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::smallvec;

use super::machine::{Machine, writer};
use super::unit::{Address, Call, Live, Path, Sink, Source, Status};
use crate::diagnostic::{Problem, Span};
use crate::language::check::{Op, Slot, Update};
use crate::language::eval::{Evaluator, Fault, List, Outcome, Total, Value, index, membership_rounds};
use crate::language::value::Row;
use crate::limits;

type Called<T> = Result<T, Status>;

impl From<Fault> for Status {
    fn from(fault: Fault) -> Self {
        if let Fault::Missing(_) = fault { Self::Missing } else { Self::Failed }
    }
}

impl From<Problem> for Status {
    fn from(_: Problem) -> Self {
        Self::Failed
    }
}

impl Machine<'_, '_> {
    /// Each of the commonest calls has a function of its own, which keeps its frame small.
    #[inline(always)]
    pub fn perform(&mut self, call: &Call<'_>) -> Called<()> {
        match call {
            Call::Element { path, view, to } => self.element(path, *view, to),
            Call::Length { path, view, to } => self.length(path, *view, *to),
            Call::Contains { item, path, view, span, to } => self.contains(item, path, *view, *span, *to),
            _ => self.perform_other(call),
        }
    }

    #[inline(never)]
    fn perform_other(&mut self, call: &Call<'_>) -> Called<()> {
        match call {
            Call::Element { .. } | Call::Length { .. } | Call::Contains { .. } => {
                unreachable!("these have functions of their own")
            }
            Call::Move(from, to) => {
                let value = self.take(from);
                self.put(value, to)?;
            }
            Call::Evaluate { expr, locals, to } => {
                // It may put locals of its own in the place of dead ones.
                self.void_views(|_| true);
                self.bind_all(locals);
                let value = self.evaluator.value(expr)?;
                self.put(value, to)?;
            }
            Call::Apply { op, operands, span, to } => {
                let operands = self.take_all(operands);
                let value = self.evaluator.apply_counted(*op, &operands, *span)?;
                self.put(value, to)?;
            }
            Call::Write { slot, update, keys, operands, view, live } => {
                self.drop_dead(live);
                self.write_element(*slot, update, keys, operands, *view)?;
            }
            Call::Change { slot, op, operands, span, view, live } => {
                let operands = self.take_all(operands);
                self.change(*slot, *view, live, |evaluator| evaluator.change_local(*slot, *op, operands, *span))?;
            }
            Call::Push { slot, item, span, view, live } => {
                let item = self.take(item);
                self.change(*slot, *view, live, |evaluator| push(evaluator, *slot, item, *span))?;
            }
            Call::Print(values, span) => self.print(values, *span)?,
            Call::CheckLimits(span) => self.evaluator.check_rounds(*span)?,
            Call::Begin { walk, path, may_stop_early } => {
                self.note_shared(&path.root);
                let collection = self.look_at(path, Value::clone)?;
                if !may_stop_early && collection.len() as u64 > limits::LOOP_ROUNDS {
                    return Err(Status::Failed);
                }
                self.begin(walk, self.evaluator.items_of(collection));
            }
            Call::Refill(walk) => self.refill(walk)?,
            Call::OpenTotal(total, empty) => self.totals[*total] = empty.clone(),
            Call::AddToTotal(total, item, span) => {
                let item = self.take(item);
                self.evaluator.add_to_total(&mut self.totals[*total], item, *span)?;
            }
            Call::CloseTotal(total, to) => {
                let total = std::mem::replace(&mut self.totals[*total], Total::Count(0));
                let value = self.evaluator.value_of_total(total, true)?;
                self.put(value, to)?;
            }
            Call::Abandon { temporaries, totals } => {
                self.temporaries[temporaries.clone()].fill(Value::Bool(false));
                self.totals[totals.clone()].fill(Total::Count(0));
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn length(&mut self, path: &Path, view: Option<usize>, to: Address) -> Called<()> {
        self.aim_at_root(view, path);
        let length = self.look_at(path, Value::len)?;
        self.write(to, i64::try_from(length).map_err(|_| Status::Failed)?);
        Ok(())
    }

    #[inline(never)]
    fn contains(&mut self, item: &Source, path: &Path, view: Option<usize>, span: Span, to: Address) -> Called<()> {
        self.aim_at_root(view, path);
        let item = self.take(item);
        let (is_in, rounds) = self.look_at(path, |all| (all.contains(&item), membership_rounds(&item, all)))?;
        self.write(to, is_in.into());
        Ok(self.evaluator.count_rounds(rounds as u64, span)?)
    }

    #[inline(always)]
    fn aim_at_root(&self, view: Option<usize>, path: &Path) {
        if let Some(view) = view {
            self.aim(view, &self.peek(&path.root), &[]);
        }
    }

    #[inline(always)]
    fn reach(&self, root: &Source, keys: &[Source]) -> Called<Cow<'_, Value>> {
        let mut reached = self.peek(root);
        for key in keys {
            reached = match reached {
                Cow::Borrowed(whole) => element_of(whole, &self.peek(key))?,
                Cow::Owned(whole) => Cow::Owned(index(&whole, &self.peek(key))?),
            };
        }
        Ok(reached)
    }

    #[inline(always)]
    fn look_at<T>(&mut self, path: &Path, look: impl FnOnce(&Value) -> T) -> Called<T> {
        let seen = look(&*self.reach(&path.root, &path.keys)?);
        self.drop_temporary(&path.root);
        Ok(seen)
    }

    #[inline]
    fn drop_temporary(&mut self, source: &Source) {
        if let Source::Temporary(_) = source {
            self.take(source);
        }
    }

    #[inline(never)]
    fn element(&mut self, path: &Path, view: Option<usize>, to: &Sink) -> Called<()> {
        let (last, keys) = path.keys.split_last().ok_or(Status::Failed)?;
        let whole = self.reach(&path.root, keys)?;
        if let (Some(view), Cow::Borrowed(whole)) = (view, &whole) {
            self.aim(view, whole, keys);
        }
        let element = element_of(&whole, &self.peek(last))?;
        if let Sink::Scalar(kind, address) = to {
            let is_of_kind = kind.unbox(&element, &mut writer(self.memory, *address));
            self.drop_temporary(&path.root);
            return if is_of_kind { Ok(()) } else { Err(Status::Failed) };
        }
        let element = element.into_owned();
        self.note_shared(&path.root);
        self.drop_temporary(&path.root);
        self.put(element, to)
    }

    fn write_element(
        &mut self,
        slot: Slot,
        update: &Update,
        keys: &[Source],
        operands: &[Source],
        view: Option<usize>,
    ) -> Called<()> {
        let (values, operands) = (self.take_all(keys), self.take_all(operands));
        let aim = |this: &mut Self| this.aim_for_writing(view?, &keys[..keys.len() - 1]);
        let before = aim(self);
        let outcome = self.evaluator.write_element(update, &values, operands, update.span);
        // Other views stay aimed if only a word was replaced.
        if before.is_none() || before != aim(self) {
            self.void_views(|own| own == slot);
            aim(self);
        }
        Ok(outcome?)
    }

    /// Has `change` work on a whole local.
    #[inline(always)]
    fn change(
        &mut self,
        slot: Slot,
        view: Option<usize>,
        live: &Live,
        change: impl FnOnce(&mut Evaluator<'_>) -> Outcome<()>,
    ) -> Called<()> {
        self.drop_dead(live);
        self.void_views(|own| own == slot);
        change(self.evaluator)?;
        if let Some(view) = view {
            self.aim_for_writing(view, &[]);
        }
        Ok(())
    }

    fn print(&mut self, values: &[Source], span: Span) -> Called<()> {
        let values = self.take_all(values).into_vec();
        self.error = self.evaluator.print(values, span).err().map(|problem| problem.or_at(span));
        if self.error.is_some() { Err(Status::Failed) } else { Ok(()) }
    }

    #[inline]
    fn drop_dead(&mut self, live: &Live) {
        let first_dead = live.locals.max(self.outer_locals);
        if self.evaluator.locals.len() > first_dead {
            self.void_views(|slot| slot >= first_dead);
            self.evaluator.release(first_dead);
        }
        let outer_locals = self.outer_locals;
        for slot in live.kept_elsewhere.iter().rev().take_while(|slot| **slot >= outer_locals) {
            if self.evaluator.locals.get(*slot).is_some_and(|left| !matches!(left, Value::Bool(_))) {
                self.bind(*slot, Value::Bool(false));
            }
        }
        for cursor in &mut self.cursors[live.cursors..] {
            cursor.close();
        }
    }
}

/// `whole[key]`, with no copy and no message.
#[inline(always)]
fn element_of<'v>(whole: &'v Value, key: &Value) -> Called<Cow<'v, Value>> {
    match (whole, key) {
        (Value::Map(map), _) => map.look_up(key).ok_or(Status::Missing),
        (Value::List(List::Items(row)), Value::Int(position)) if let Row::Values(items) = &**row => {
            items.get(*position as usize).map(Cow::Borrowed).ok_or(Status::Failed)
        }
        (Value::List(List::Items(row)), Value::Int(position)) => {
            row.get(*position as usize).map(Cow::Owned).ok_or(Status::Failed)
        }
        _ => Ok(Cow::Owned(index(whole, key)?)),
    }
}

/// `local += [item]`, with no list made for a scalar.
fn push(evaluator: &mut Evaluator<'_>, slot: Slot, item: Value, span: Span) -> Outcome<()> {
    if let Value::List(List::Items(row)) = &mut evaluator.locals[slot]
        && let Some(row) = Arc::get_mut(row)
        && row.len() < limits::COLLECTION
        && row.growth(1) + row.widening([&item]) == 0
    {
        row.push(item);
        return Ok(());
    }
    evaluator.change_local(slot, Op::Add, smallvec![Value::list(vec![item])], span)
}
