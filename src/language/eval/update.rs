//! Changes a collection where it is, so that a write does not copy it. Only one that is shared is copied first.

use std::sync::Arc;

use super::operation::{checked_index, index, missing_key};
use super::{Evaluator, Fault, List, Outcome, Text, Value};
use crate::diagnostic::Span;
use crate::language::check::{Expr, ExprKind, Holder, Op, Slot, Type, Update};
use crate::language::value::check_length;

impl Evaluator<'_> {
    pub(super) fn update(&mut self, update: &Update, span: Span) -> Outcome<()> {
        let mut keys: smallvec::SmallVec<[Value; 3]> = smallvec::SmallVec::new();
        for key in &update.keys {
            keys.push(self.value(key)?);
        }
        let (operator, value) = self.change(update, &keys)?;
        self.count_rounds(value.bulk_below(keys.len())? as u64 / 8, span)?;
        let written = self.with_taken(update.whole, |this, whole| this.write(whole, &keys, operator, value, span));
        written.map_err(|fault| fault.or_at(update.span))?;
        if let Holder::Var(var) = update.whole {
            let element = self.element_of(update.whole, &keys).ok_or_else(Fault::wrong_type)?;
            self.check_domain(var, keys.len(), &element, span)?;
        }
        Ok(())
    }

    /// The operator and the value of an update. `m[k] = (m[k] otherwise []) + [x]` becomes a `+=` if `k` is there.
    fn change(&mut self, update: &Update, keys: &[Value]) -> Outcome<(Option<Op>, Value)> {
        let Update { whole, operator, value, .. } = update;
        let (None, ExprKind::Apply(op @ (Op::Add | Op::Subtract), operands), false) =
            (operator, &value.kind, value.ty == Type::Int)
        else {
            return Ok((*operator, self.value(value)?));
        };
        let (old, operand) = (self.value(&operands[0])?, self.value(&operands[1])?);
        if self.element_of(*whole, keys).is_some_and(|element| element.is_shared_with(&old)) {
            return Ok((Some(*op), operand));
        }
        let mut new = old;
        self.apply_in_place(&mut new, *op, operand, value.span).map_err(|fault| fault.or_at(value.span))?;
        Ok((None, new))
    }

    fn element_of(&mut self, holder: Holder, keys: &[Value]) -> Option<Value> {
        keys.iter().try_fold(self.held_by(holder).clone(), |whole, key| index(&whole, key).ok())
    }

    /// `local += operand` or `local -= operand`.
    pub(super) fn update_local(&mut self, slot: Slot, op: Op, operand: &Expr, span: Span) -> Outcome<()> {
        let operand = self.value(operand)?;
        let changed = self.with_taken(Holder::Local(slot), |this, local| this.apply_in_place(local, op, operand, span));
        changed.map_err(|fault| fault.or_at(span))
    }

    /// `whole` with one element replaced.
    pub(super) fn replaced(&self, whole: &Value, key: &Value, value: &Value) -> Outcome<Value> {
        let mut copy = whole.clone();
        let span = Span::new(crate::diagnostic::FileId::MAIN, 0, 0);
        Evaluator::new(self.instance).write(&mut copy, std::slice::from_ref(key), None, value.clone(), span)?;
        Ok(copy.within_limits()?)
    }

    fn with_taken(&mut self, holder: Holder, change: impl FnOnce(&mut Self, &mut Value) -> Outcome<()>) -> Outcome<()> {
        let mut value = std::mem::replace(self.held_by(holder), Value::Bool(false));
        let outcome = match &value {
            Value::Failed(fault) => Err(Fault::clone(fault)),
            _ => change(self, &mut value),
        };
        *self.held_by(holder) = value;
        outcome
    }

    fn held_by(&mut self, holder: Holder) -> &mut Value {
        match holder {
            Holder::Local(slot) => &mut self.locals[slot],
            Holder::Var(var) => &mut self.state.vars[var],
        }
    }

    fn write(
        &mut self,
        mut place: &mut Value,
        keys: &[Value],
        operator: Option<Op>,
        value: Value,
        span: Span,
    ) -> Outcome<()> {
        for (level, key) in keys.iter().enumerate() {
            if let (Value::Map(map), None, true) = (&mut *place, operator, level + 1 == keys.len()) {
                check_length(map.len() + key.bulk_below(keys.len())?)?;
                let length = map.len();
                return self.unshared(map, 2 * length, span)?.insert(key.clone(), value);
            }
            place = self.element(place, key, span)?;
        }
        match operator {
            Some(op) => self.apply_in_place(place, op, value, span)?,
            None => *place = value,
        }
        Ok(())
    }

    fn element<'v>(&mut self, whole: &'v mut Value, key: &Value, span: Span) -> Outcome<&'v mut Value> {
        let length = whole.len();
        match whole {
            Value::Map(map) => self.unshared(map, 2 * length, span)?.get_mut(key).ok_or_else(|| missing_key(key)),
            _ => {
                let position = checked_index(whole, key)?;
                Ok(&mut self.items_to_change(whole, span)?[position])
            }
        }
    }

    fn items_to_change<'v>(&mut self, list: &'v mut Value, span: Span) -> Outcome<&'v mut Vec<Value>> {
        let length = list.len();
        if let Value::List(List::Range(..)) = list {
            self.count_rounds(length as u64 / 8, span)?;
            *list = Value::list(self.elements(list)?);
        }
        let Value::List(List::Items(items)) = list else { return Err(Fault::wrong_type()) };
        self.unshared(items, length, span)
    }

    /// Copying it takes room for `length` values.
    #[inline]
    fn unshared<'v, T: Clone>(&mut self, shared: &'v mut Arc<T>, length: usize, span: Span) -> Outcome<&'v mut T> {
        if Arc::strong_count(shared) > 1 {
            self.instance.meter.reserve(length * size_of::<Value>())?;
            self.count_rounds(length as u64 / 8, span)?;
        }
        Ok(Arc::make_mut(shared))
    }

    fn apply_in_place(&mut self, place: &mut Value, op: Op, operand: Value, span: Span) -> Outcome<()> {
        match (&mut *place, op, &operand) {
            (Value::List(_), Op::Add, Value::List(_)) => {
                self.instance.check_elements(place.len().saturating_add(operand.len()))?;
                self.count_rounds(operand.bulk()?.max(operand.len()) as u64 / 8, span)?;
                let items = self.items_to_change(place, span)?;
                self.instance.meter.grow(items, operand.len())?;
                items.extend(operand.items());
            }
            // A text of one character has a form of its own.
            (Value::Text(text), Op::Add, Value::Text(more)) if text.len() > 1 => {
                let length = text.len();
                self.instance.check_elements(length + more.len())?;
                self.count_rounds(more.len() as u64 / 8, span)?;
                if !matches!(text, Text::Growing(_)) {
                    self.count_rounds(length as u64 / 8, span)?;
                    *text = Text::Growing(text.to_vec().into());
                }
                if let Text::Growing(characters) = text {
                    let characters = self.unshared(characters, length, span)?;
                    self.instance.meter.grow(characters, more.len())?;
                    characters.extend_from_slice(more);
                }
            }
            (Value::Set(set), Op::Add | Op::Subtract, _)
                if Arc::strong_count(set) == 1 && is_small(&operand, set.len()) =>
            {
                self.instance.check_elements(set.len() + 1)?;
                self.count_rounds(operand.bulk_inside()? as u64 / 8, span)?;
                let set = Arc::make_mut(set);
                match operand {
                    Value::Set(others) => {
                        for item in others.iter() {
                            set.put(item, op == Op::Add);
                        }
                    }
                    item => set.put(item, op == Op::Add),
                }
            }
            _ => *place = self.apply_counted(op, &[place.clone(), operand], span)?,
        }
        Ok(())
    }
}

/// Whether it is quicker to put it in a set of this length element by element than to build a new set.
fn is_small(operand: &Value, length: usize) -> bool {
    !matches!(operand, Value::Set(_)) || operand.len() <= length / 64
}
