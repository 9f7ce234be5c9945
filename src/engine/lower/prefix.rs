//! Lists whose length varies, as a length and a row of items with no gaps.

use std::rc::Rc;

use super::Lowering;
use super::ir::{Id, Interval, Lowered};
use super::items::MOST_ITEMS;
use super::operation::Compiled;
use super::symbol::{GuardedItem, Pick, Symbol, ValueKind};
use crate::language::eval::Value;

/// The most choices between items that joining two lists, or taking a part of one, may need.
const MOST_CHOICES: usize = 4096;

/// The first `length` of `items`. The rest are safe to work with, but mean nothing.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Prefix {
    pub length: Id,
    pub items: Rc<[Symbol]>,
}

impl Lowering<'_> {
    /// `length` must be from 0 to the number of `items`.
    pub(super) fn first_items(&mut self, length: Id, mut items: Vec<Symbol>) -> Symbol {
        let length = self.ir.here_in(length, Interval::new(0, items.len() as i64));
        let lengths = self.ir.range(length);
        items.truncate(lengths.high.max(0) as usize);
        if lengths.low >= items.len() as i64 {
            return Symbol::list(items.into_iter().map(GuardedItem::always).collect());
        }
        Symbol::Prefix(Prefix { length, items: items.into() })
    }

    pub(super) fn prefix(&mut self, list: &Symbol) -> Option<Prefix> {
        if let Symbol::Prefix(prefix) = list {
            return Some(prefix.clone());
        }
        let items = self.packed_items(list)?;
        Some(Prefix { length: self.count(&items), items: items.into_iter().map(|item| item.value).collect() })
    }

    pub(super) fn items_of_prefix(&mut self, Prefix { length, items }: &Prefix) -> Vec<GuardedItem> {
        let guarded =
            |(position, item): (i64, &Symbol)| GuardedItem::new(self.ir.less(position, *length), item.clone());
        (0..).zip(items.iter()).map(guarded).collect()
    }

    /// `items[position]`, or any of them if there is no such.
    pub(super) fn one_of(&mut self, items: &[Symbol], position: Id) -> Option<Symbol> {
        let possible = self.ir.range(position);
        let mut chosen = None;
        for (own, item) in (0..).zip(items).filter(|(own, _)| Interval::point(*own).is_within(possible)) {
            let is_it = self.ir.equal(position, own);
            chosen = Some(match chosen {
                Some(other) => self.selected(is_it, item, &other)?,
                None => item.clone(),
            });
        }
        chosen.or_else(|| items.first().cloned())
    }

    /// `first + second`, with no gap between them.
    pub(super) fn joined(&mut self, first: &Symbol, second: &Symbol) -> Option<Symbol> {
        let (first, second) = (self.prefix(first)?, self.prefix(second)?);
        if first.items.len() * second.items.len() > MOST_CHOICES {
            return None;
        }
        let mut items = Vec::new();
        for position in 0..first.items.len() + second.items.len() {
            let offset = self.ir.subtract(position as i64, first.length);
            let is_in_first = self.ir.less(position as i64, first.length);
            items.push(match first.items.get(position) {
                Some(own) if second.items.is_empty() || self.ir.is_true(is_in_first) => own.clone(),
                Some(own) => {
                    let other = self.one_of(&second.items, offset)?;
                    self.selected(is_in_first, own, &other)?
                }
                None => self.one_of(&second.items, offset)?,
            });
        }
        let length = self.ir.add(first.length, second.length);
        Some(self.first_items(length, items))
    }

    /// `list[low..high]`.
    pub(super) fn slice(&mut self, list: &Symbol, low: &Symbol, high: &Symbol) -> Compiled {
        let (low, high) = (self.scalar(low)?, self.scalar(high)?);
        let whole = match list {
            _ if list.kind() != ValueKind::List => return None,
            Symbol::Constant(known) if known.len() <= MOST_ITEMS => Sliced::Known(known.clone()),
            _ => Sliced::Items(self.prefix(list)?),
        };
        let (length, capacity) = match &whole {
            Sliced::Known(known) => (self.ir.constant(known.len() as i64), known.len() as i64),
            Sliced::Items(prefix) => (prefix.length, prefix.items.len() as i64),
        };
        let starts = self.ir.range(low);
        let last = self.ir.range(high).high.min(capacity - 1);
        let longest = last.saturating_sub(starts.low.max(0)).saturating_add(1).max(0);
        let choices = if starts.single().is_some() || matches!(whole, Sliced::Known(_)) { 1 } else { capacity };
        if longest * choices > MOST_CHOICES as i64 {
            return None;
        }
        let first = self.ir.clamped(low, capacity.max(1) as usize);
        let mut items = Vec::new();
        for offset in 0..longest {
            let position = self.ir.add(first, offset);
            items.push(match &whole {
                Sliced::Known(known) => {
                    Symbol::Pick(Pick::among(self.ir.clamped(position, known.len()), known.items()))
                }
                Sliced::Items(prefix) => self.one_of(&prefix.items, position)?,
            });
        }
        Some(self.slice_length(low, high, length).map(|length| self.first_items(length, items)))
    }

    /// Bails out if a part that is not empty reaches past either end of a list of this `length`.
    fn slice_length(&mut self, low: Id, high: Id, length: Id) -> Lowered<Id> {
        let is_empty = self.ir.less(high, low);
        let ends = [self.ir.at_most(0, low), self.ir.less(high, length)];
        let is_inside = self.ir.all(ends);
        let is_valid = self.ir.or(is_empty, is_inside);
        self.ir.bail_unless(is_valid)?;
        let gap = self.ir.subtract(high, low);
        let count = self.ir.add(gap, 1);
        Ok(self.ir.select(is_empty, 0, count))
    }
}

enum Sliced {
    Known(Value),
    Items(Prefix),
}
