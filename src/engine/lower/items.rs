//! Takes a collection apart into a fixed row of items, each of which may be absent.

use super::Lowering;
use super::ir::{FALSE, Id, Lowered, ZERO};
use super::symbol::{GuardedItem, Pick, SequenceKind, Symbol};
use crate::language::eval::{Domain, List, Value};

/// The longest collection that is taken item by item.
pub(super) const MOST_ITEMS: usize = 1024;
/// The same for a range with unknown ends.
const MOST_IN_RANGE: i64 = 256;
/// The longest collection whose gaps are closed.
const MOST_PACKED: usize = 32;

impl Lowering<'_> {
    /// The ends of a range.
    pub(super) fn bounds(&mut self, symbol: &Symbol) -> Option<(Id, Id)> {
        if let Symbol::Range(low, high) = symbol {
            return Some((*low, *high));
        }
        let ends = |value: &Value| match value {
            Value::List(List::Range(low, high)) => Some((*low, *high)),
            _ => None,
        };
        let low = self.tabled(symbol, |value| Some(ends(value)?.0))?;
        let high = self.tabled(symbol, |value| Some(ends(value)?.1))?;
        Some((low, high))
    }

    /// The items of a collection. Those of a set may come in any order, and more than once.
    pub(super) fn loose_items(&mut self, symbol: &Symbol) -> Option<Vec<GuardedItem>> {
        match symbol {
            Symbol::Constant(known) if known.len() <= MOST_ITEMS => {
                Some(known.items().map(|item| GuardedItem::always(Symbol::of(item))).collect())
            }
            Symbol::Items(_, items) => Some(items.to_vec()),
            Symbol::Prefix(prefix) => Some(self.items_of_prefix(prefix)),
            Symbol::Map(_) => {
                let keys = self.keys(symbol)?;
                self.loose_items(&keys)
            }
            Symbol::Pick(pick) => self.items_of_pick(pick),
            Symbol::Text(parts) => {
                Some(parts.iter().map(|part| self.loose_items(part)).collect::<Option<Vec<_>>>()?.concat())
            }
            Symbol::Range(low, high) => self.items_of_range(*low, *high),
            Symbol::Mask(words, domain) if domain.len() <= MOST_ITEMS as u64 => Some(self.items_of_mask(words, domain)),
            _ => None,
        }
    }

    fn items_of_pick(&mut self, pick: &Pick) -> Option<Vec<GuardedItem>> {
        if pick.values().any(|option| matches!(option, Value::Map(_))) {
            return None;
        }
        let longest = pick.values().map(Value::len).max()?;
        if longest > MOST_ITEMS || longest * pick.options.len() > 1 << 20 {
            return None;
        }
        let mut items = Vec::new();
        for position in 0..longest {
            let present = self.lookup(pick, |option| Some((position < option.len()).into()))?;
            let value = self.settled(Symbol::Pick(pick.map(|option| option.item(position))));
            items.push(GuardedItem { present, value });
        }
        Some(items)
    }

    fn items_of_range(&mut self, low: Id, high: Id) -> Option<Vec<GuardedItem>> {
        let starts = self.ir.range(low);
        let widest_gap = self.ir.range(high).high.checked_sub(starts.low)?;
        if widest_gap >= MOST_IN_RANGE || starts.high >= i64::MAX - MOST_IN_RANGE {
            return None;
        }
        let mut items = Vec::new();
        for offset in 0..=widest_gap {
            let int = self.ir.add(low, offset);
            items.push(GuardedItem::new(self.ir.at_most(int, high), Symbol::Int(int)));
        }
        Some(items)
    }

    fn items_of_mask(&mut self, words: &[Id], domain: &Domain) -> Vec<GuardedItem> {
        let mut items = Vec::new();
        for code in 0..domain.len() {
            let present = self.ir.field(words[code as usize / 64], code as i64 % 64, 1);
            items.push(GuardedItem::new(present, Symbol::Constant(domain.value(code))));
        }
        items
    }

    /// The items of a collection, in its order.
    pub(super) fn items(&mut self, symbol: &Symbol) -> Option<Vec<GuardedItem>> {
        match symbol {
            Symbol::Items(SequenceKind::Bag, items) => self.sorted_items(items, true),
            Symbol::Map(_) => {
                let keys = self.keys(symbol)?;
                self.items(&keys)
            }
            Symbol::Group(_) | Symbol::Piece(..) => self.members(symbol, true),
            _ => self.loose_items(symbol),
        }
    }

    pub(super) fn need_items(&mut self, symbol: &Symbol) -> Lowered<Vec<GuardedItem>> {
        let symbol = self.spelled_out(symbol.clone())?;
        let items = self.items(&symbol);
        self.needed(items)
    }

    /// The items, if all are sure to be there.
    pub(super) fn whole_items(&mut self, symbol: &Symbol) -> Option<Vec<Symbol>> {
        let items = self.items(symbol)?;
        items.into_iter().map(|item| self.ir.is_true(item.present).then_some(item.value)).collect()
    }

    /// The items, with the absent ones last.
    pub(super) fn packed_items(&mut self, symbol: &Symbol) -> Option<Vec<GuardedItem>> {
        let items = self.items(symbol)?;
        let has_no_gaps = items.iter().rev().skip(1).all(|item| self.ir.is_true(item.present));
        if has_no_gaps || matches!(symbol, Symbol::Pick(_) | Symbol::Range(..) | Symbol::Prefix(_)) {
            return Some(items);
        }
        if items.len() > MOST_PACKED {
            return None;
        }
        let count = self.count(&items);
        let mut packed = Vec::new();
        for position in 0..items.len() {
            let position = self.ir.constant(position as i64);
            let present = self.ir.less(position, count);
            packed.push(GuardedItem::new(present, self.item_at(&items, position)?));
        }
        Some(packed)
    }

    pub(super) fn count(&mut self, items: &[GuardedItem]) -> Id {
        items.iter().fold(ZERO, |count, item| self.ir.add(count, item.present))
    }

    /// The first item that is there, if there is one.
    pub(super) fn first_of(&mut self, items: &[GuardedItem]) -> Option<Symbol> {
        let mut backwards = items.iter().rev().filter(|item| item.present != FALSE);
        let mut first = backwards.next()?.value.clone();
        for item in backwards {
            first = self.selected(item.present, &item.value, &first)?;
        }
        Some(first)
    }

    pub(super) fn first_or_missing(&mut self, items: &[GuardedItem]) -> Lowered<Symbol> {
        let any = self.ir.any(items.iter().map(|item| item.present));
        self.missing_unless(any)?;
        let first = self.first_of(items);
        self.needed(first)
    }

    /// `position` must be less than their count.
    pub(super) fn item_at(&mut self, items: &[GuardedItem], position: Id) -> Option<Symbol> {
        let mut before = ZERO;
        let mut candidates = items.to_vec();
        for item in &mut candidates {
            let is_next = self.ir.equal(before, position);
            before = self.ir.add(before, item.present);
            item.present = self.ir.and(item.present, is_next);
        }
        if candidates.iter().all(|item| item.present == FALSE) {
            // There is no such position, so this never runs.
            return Some(items.first()?.value.clone());
        }
        self.first_of(&candidates)
    }
}
