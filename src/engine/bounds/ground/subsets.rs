//! The operations on collections whose members are not known.

use super::Run;
use super::symbol::{Flow, Stop, Subset, Symbol, Test};
use crate::language::check::Op;
use crate::language::eval::Value;

impl Run<'_> {
    /// `None` if the operands must be spelled out.
    pub(super) fn subset_operation(&mut self, op: Op, x: &[Symbol]) -> Flow<Option<Symbol>> {
        Ok(Some(match (op, x) {
            (Op::In, [item, Symbol::Subset(subset)]) => {
                let wanted = self.force(item)?;
                self.steps += subset.entries.len() as u64 / 8;
                Symbol::bool(self.any_passes(subset.entries.iter().filter(|entry| entry.0 == wanted))?)
            }
            (Op::Len, [Symbol::Subset(subset)]) => Symbol::Count(subset.clone()),
            (Op::ToSet, [Symbol::Subset(subset)]) => self.subset(subset.entries.clone(), true),
            (Op::ToList | Op::Sorted, [Symbol::Subset(subset)])
                if subset.elements().count() == subset.entries.len() =>
            {
                let mut entries = subset.entries.clone();
                if op == Op::Sorted {
                    entries.sort_by(|a, b| a.0.cmp(&b.0));
                }
                self.subset(entries, false)
            }
            (Op::Subtract, [Symbol::Known(all @ Value::Set(_)), Symbol::Subset(taken)]) if taken.is_set => {
                self.difference(all, taken)?
            }
            (Op::Add, [other @ Symbol::Known(Value::Set(_)), Symbol::Subset(set)])
            | (Op::Add | Op::Subtract, [Symbol::Subset(set), other])
                if set.is_set =>
            {
                let changed = match self.force(other)? {
                    several @ Value::Set(_) => several,
                    one => Value::set(vec![one]),
                };
                let mut entries =
                    Vec::from_iter(set.entries.iter().filter(|entry| !changed.contains(&entry.0)).cloned());
                if op == Op::Add {
                    entries.extend(changed.items().map(|item| (item, Test::Always)));
                }
                self.subset(entries, true)
            }
            _ => return Ok(None),
        }))
    }

    /// The items of a list in ascending order, or as a set: each value that each item may have, with the test for that.
    pub(super) fn ascending(&mut self, items: &[Symbol], is_set: bool) -> Flow<Symbol> {
        let mut entries = Vec::new();
        for item in items {
            match *item {
                Symbol::Origin(kind) => {
                    for place in &self.parts.kinds[kind].places {
                        entries.push((self.value_on(kind, *place)?, Test::token(kind, *place)));
                    }
                }
                Symbol::Slot(slot) => {
                    let values = self.parts.row_with(slot).values.iter().cloned();
                    entries.extend(values.enumerate().map(|(code, value)| (value, Test::Slot(slot, 1 << code))));
                }
                _ => entries.push((self.force(item)?, Test::Always)),
            }
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(self.subset(entries, is_set))
    }

    fn subset(&mut self, entries: Vec<(Value, Test)>, is_set: bool) -> Symbol {
        self.steps += entries.len() as u64 / 2;
        Subset::symbol(entries, is_set)
    }

    fn difference(&mut self, all: &Value, taken: &Subset) -> Flow<Symbol> {
        let mut entries = Vec::new();
        for item in all.items() {
            self.check_steps()?;
            let mut reasons = taken.entries.iter().filter(|entry| entry.0 == item);
            let test = match (reasons.next(), reasons.next()) {
                (None, _) => Some(Test::Always),
                (Some((_, test)), None) => test.opposite(),
                _ => return Err(Stop::Needs(None)),
            };
            entries.extend(test.map(|test| (item, test)));
        }
        Ok(self.subset(entries, true))
    }

    /// Whether the collection equals `known`. It stops at the first difference.
    pub(super) fn has_just(&mut self, subset: &Subset, known: &Value) -> Flow<bool> {
        if subset.is_set != matches!(known, Value::Set(_)) {
            return Err(Stop::Needs(None));
        }
        // Once these are found, a group may have no more members to ask about.
        for item in known.items().take(subset.entries.len() + 1).filter(|_| subset.is_set) {
            let first = subset.entries.partition_point(|entry| entry.0 < item);
            if !self.any_passes(subset.entries[first..].iter().take_while(|entry| entry.0 == item))? {
                return Ok(false);
            }
        }
        let is_ascending = subset.entries.is_sorted_by_key(|entry| &entry.0);
        let mut wanted = known.items().peekable();
        for element in subset.elements() {
            let value = &element[0].0;
            if is_ascending && wanted.peek().is_some_and(|next| next < value) {
                return Ok(false);
            }
            if self.any_passes(element)? && wanted.next().as_ref() != Some(value) {
                return Ok(false);
            }
        }
        Ok(wanted.next().is_none())
    }
}
