//! Changes a collection where it is, so that a write does not copy it. Only one that is shared is copied first.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::collections::sliced_part;
use super::operation::{checked_index, index, missing_key};
use super::{Evaluator, Fault, List, Outcome, Set, Text, Value};
use crate::diagnostic::Span;
use crate::language::board::CellSet;
use crate::language::check::{ExprKind, Holder, Op, Slot, Type, Update};
use crate::language::value::{Row, WordKind, check_length};

/// The values of a few expressions.
pub(crate) type Operands = SmallVec<[Value; 3]>;

impl Evaluator<'_> {
    pub(super) fn update(&mut self, update: &Update, span: Span) -> Outcome<()> {
        if let (Holder::Local(slot), [key], [value], None) =
            (update.whole, &update.keys[..], update.operands(), update.operator)
        {
            let (key, value) = (self.value(key)?, self.value(value)?);
            if let (Value::List(List::Items(row)), Value::Int(position), Value::Int(int)) =
                (&mut self.locals[slot], &key, &value)
                && let Some(Row::Words(WordKind::Int, ints)) = Arc::get_mut(row)
                && let Ok(position) = usize::try_from(*position)
                && let Some(element) = ints.get_mut(position)
            {
                *element = *int;
                return Ok(());
            }
            return self.write_element(update, &[key], smallvec![value], span);
        }
        let (mut keys, mut operands) = (Operands::new(), Operands::new());
        for key in &update.keys {
            keys.push(self.value(key)?);
        }
        for operand in update.operands() {
            operands.push(self.value(operand)?);
        }
        self.write_element(update, &keys, operands, span)
    }

    /// Carries out an update, given the values of its keys and operands. If it fails, a local keeps its value.
    pub fn write_element(&mut self, update: &Update, keys: &[Value], operands: Operands, span: Span) -> Outcome<()> {
        let (operator, value) = self.change(update, keys, operands)?;
        self.count_rounds(value.bulk_below(keys.len())? as u64 / 8, span)?;
        let takes = self.forgiving && update.operator == Some(Op::Subtract) && update.value.ty == Type::Int;
        let before = takes.then(|| self.state.vars.clone());
        let written = self.with_taken(update.whole, |this, whole| this.write(whole, keys, operator, value, span));
        written.map_err(|fault| fault.or_at(update.span))?;
        if let Holder::Var(var) = update.whole {
            let element = self.element_of(update.whole, keys).ok_or_else(Fault::wrong_type)?;
            if let Err(problem) = self.check_domain(var, keys.len(), &element, span) {
                self.state.vars = before.ok_or(problem)?;
            }
        }
        Ok(())
    }

    /// The operator and the value of an update. `m[k] = (m[k] otherwise []) + [x]` becomes a `+=` if `k` is there.
    fn change(&mut self, update: &Update, keys: &[Value], mut operands: Operands) -> Outcome<(Option<Op>, Value)> {
        let Update { whole, operator, value, .. } = update;
        let operand = operands.pop().ok_or_else(Fault::wrong_type)?;
        let (Some(mut old), ExprKind::Apply(op, _)) = (operands.pop(), &value.kind) else {
            return Ok((*operator, operand));
        };
        if self.element_of(*whole, keys).is_some_and(|element| element.is_shared_with(&old)) {
            return Ok((Some(*op), operand));
        }
        self.apply_in_place(&mut old, *op, operand, value.span).map_err(|fault| fault.or_at(value.span))?;
        Ok((None, old))
    }

    fn element_of(&mut self, holder: Holder, keys: &[Value]) -> Option<Value> {
        keys.iter().try_fold(self.held_by(holder).clone(), |whole, key| index(&whole, key).ok())
    }

    /// Assigns a local what `Expr::as_change_to` found, given the values of the other operands.
    pub fn change_local(&mut self, slot: Slot, op: Op, mut operands: Operands, span: Span) -> Outcome<()> {
        let last = operands.pop().ok_or_else(Fault::wrong_type)?;
        let changed = self.with_taken(Holder::Local(slot), |this, local| match operands.pop() {
            Some(first) => this.slice_in_place(local, first, last, span),
            None => this.apply_in_place(local, op, last, span),
        });
        changed.map_err(|fault| fault.or_at(span))
    }

    /// Taking the top off a stack must not copy the rest.
    fn slice_in_place(&mut self, whole: &mut Value, first: Value, last: Value, span: Span) -> Outcome<()> {
        let part = sliced_part(whole, &first, &last);
        match (&mut *whole, part) {
            (Value::List(List::Items(row)), Ok(part)) if Arc::strong_count(row) == 1 => {
                self.count_rounds(if part.start == 0 { 0 } else { part.len() as u64 / 64 }, span)?;
                Arc::make_mut(row).keep(part);
            }
            _ => *whole = self.apply_counted(Op::Slice, &[whole.clone(), first, last], span)?,
        }
        Ok(())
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
            let is_last = level + 1 == keys.len();
            if is_last && matches!(place, Value::List(_)) {
                return self.write_item(place, key, operator, value, span);
            }
            if let (Value::Map(map), None, true) = (&mut *place, operator, is_last) {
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

    fn write_item(&mut self, list: &mut Value, key: &Value, op: Option<Op>, value: Value, span: Span) -> Outcome<()> {
        let position = checked_index(list, key)?;
        let row = self.items_to_change(list, span)?;
        let item = match (op, &mut *row) {
            (None, _) => value,
            (Some(op), Row::Values(items)) => return self.apply_in_place(&mut items[position], op, value, span),
            (Some(op), Row::Words(kind, words)) => {
                let mut item = kind.value(words[position]);
                self.apply_in_place(&mut item, op, value, span)?;
                item
            }
        };
        self.instance.meter.reserve(row.widening([&item]))?;
        row.set(position, item);
        Ok(())
    }

    fn element<'v>(&mut self, whole: &'v mut Value, key: &Value, span: Span) -> Outcome<&'v mut Value> {
        let length = whole.len();
        match whole {
            Value::Map(map) => self.unshared(map, 2 * length, span)?.get_mut(key).ok_or_else(|| missing_key(key)),
            _ => {
                let position = checked_index(whole, key)?;
                Ok(&mut self.items_to_change(whole, span)?.values_mut()[position])
            }
        }
    }

    fn items_to_change<'v>(&mut self, list: &'v mut Value, span: Span) -> Outcome<&'v mut Row> {
        let length = list.len();
        if let Value::List(List::Range(..)) = list {
            self.count_rounds(length as u64 / 8, span)?;
            *list = self.elements(list)?.into();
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
                self.instance.meter.reserve(items.growth(operand.len()) + items.widening(operand.items()))?;
                items.extend(operand.into_items());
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
                let length = set.len();
                match operand {
                    Value::Set(others) => {
                        for item in others.iter() {
                            set.put(item, op == Op::Add);
                        }
                    }
                    item => set.put(item, op == Op::Add),
                }
                if set.len().leading_zeros() < length.leading_zeros() && set.len() != self.sparse_length {
                    self.keep_as_bits_if_dense(set);
                }
            }
            _ => *place = self.apply_counted(op, &[place.clone(), operand], span)?,
        }
        Ok(())
    }

    /// For a set that has grown to hold a fair share of the board's cells.
    fn keep_as_bits_if_dense(&mut self, set: &mut Set) {
        if let Set::Words(WordKind::Cell, _) = set
            && let Some(frame) = self.instance.known_board().map(|board| board.frame)
            && frame.cells() <= 128 * set.len()
        {
            match set.iter().map(|cell| frame.index(cell.point().ok()?)).collect::<Option<Vec<_>>>() {
                Some(indices) => *set = CellSet::of(frame, indices).into(),
                None => self.sparse_length = set.len(),
            }
        }
    }
}

/// Whether it is quicker to put it in a set of this length element by element than to build a new set.
fn is_small(operand: &Value, length: usize) -> bool {
    !matches!(operand, Value::Set(_)) || operand.len() <= length / 64
}
