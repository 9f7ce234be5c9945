//! The operations that make collections, and those that look at their items.

use super::Lowering;
use super::ir::{CheckedOp, Id, Interval, Lowered, TRUE, ZERO};
use super::operation::Compiled;
use super::prefix::Prefix;
use super::symbol::{GuardedItem, Pick, Symbol, ValueKind};
use super::tabulate::{Flattened, MOST_ELEMENTS, MOST_ENTRIES};
use crate::language::check::Op;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extremum {
    Least,
    Greatest,
}

impl Lowering<'_> {
    pub(super) fn collection(&mut self, op: Op, arguments: &[Symbol]) -> Option<Symbol> {
        let listed = || arguments.iter().cloned().map(GuardedItem::always).collect();
        Some(match (op, arguments) {
            (Op::Range, [low, high]) => Symbol::Range(self.scalar(low)?, self.scalar(high)?),
            (Op::List, _) => Symbol::list(listed()),
            (Op::Map, _) => self.map_of(listed())?,
            (Op::Values, [map]) => self.map_values(map)?,
            (Op::Tuple, _) => self.tuple(arguments)?,
            (Op::Part, [whole, position]) => self.part(whole, position.as_constant()?.int().ok()? as usize)?,
            (Op::ToList, [list @ Symbol::Prefix(_)]) => list.clone(),
            (Op::Set, _) => Symbol::bag(listed()),
            (Op::ToList, [collection]) => Symbol::list(self.items(collection)?),
            (Op::ToSet, [set]) if set.kind() == ValueKind::Set => set.clone(),
            (Op::ToSet, [collection]) => Symbol::bag(self.loose_items(collection)?),
            (Op::Sorted, [set]) if set.kind() == ValueKind::Set => Symbol::list(self.items(set)?),
            (Op::Sorted, [collection]) => {
                let items = self.items(collection)?;
                let sorted = self.sorted_items(&items, false)?;
                let length = self.count(&items);
                self.first_items(length, sorted.into_iter().map(|item| item.value).collect())
            }
            (Op::Reversed, [collection]) => Symbol::list(self.items(collection)?.into_iter().rev().collect()),
            _ => return None,
        })
    }

    pub(super) fn on_items(&mut self, op: Op, arguments: &[Symbol]) -> Compiled {
        match (op, arguments) {
            (Op::Index, [collection, key]) => self.index(collection, key),
            (Op::Slice, [text @ Symbol::Text(_), low, high]) => self.text_slice(text, low, high),
            (Op::Slice, [list, low, high]) => self.slice(list, low, high),
            (Op::Replace, [map, key, new]) if map.kind() == ValueKind::Map => self.with_entry(map, key, new).map(Ok),
            (Op::Replace, [list, position, new]) if list.kind() == ValueKind::List => {
                let list = self.prefix(list)?;
                Some(self.replaced(&list, position, new))
            }
            (Op::Len, [collection]) => Some(Ok(Symbol::Int(self.length(collection)?))),
            (Op::Position, [collection, wanted]) => self.position_of(collection, wanted),
            (Op::Sum, [collection]) => {
                let items = self.items(collection)?;
                Some(self.sum(&items).map(Symbol::Int))
            }
            (Op::Min, [collection]) => self.extreme(Extremum::Least, collection),
            (Op::Max, [collection]) => self.extreme(Extremum::Greatest, collection),
            _ => None,
        }
    }

    /// Bails out unless `position` is from 0 to below `length`.
    pub(super) fn position_in(&mut self, position: &Symbol, length: Id) -> Lowered<Id> {
        let position = self.need_scalar(position)?;
        let is_inside = self.ir.below(position, length);
        self.ir.bail_unless(is_inside)?;
        Ok(self.ir.here_in(position, Interval::new(0, self.ir.range(length).high - 1)))
    }

    fn index(&mut self, collection: &Symbol, key: &Symbol) -> Compiled {
        match collection {
            _ if collection.kind() == ValueKind::Map => self.look_up(collection, key),
            _ if matches!(collection.kind(), ValueKind::Tuple | ValueKind::Cell | ValueKind::Direction) => None,
            _ if let Some(int) = self.int_in_list(collection, key) => Some(int),
            Symbol::Distances(spread) => {
                Some(self.distance_to(spread, key).and_then(|steps| self.first_or_missing(&[steps])))
            }
            Symbol::Prefix(list) => Some(self.position_in(key, list.length).and_then(|position| {
                let item = self.one_of(&list.items, position);
                self.needed(item)
            })),
            Symbol::Constant(known) if known.len() <= MOST_ELEMENTS => {
                let length = self.ir.constant(known.len() as i64);
                let position = self.position_in(key, length);
                Some(position.map(|position| Symbol::Pick(Pick::among(position, known.items()))))
            }
            Symbol::Pick(lists) if collection.kind() == ValueKind::List && self.is_too_large_a_table(lists, key) => {
                let Flattened { table, low, high } = self.flattened(lists)?;
                let last = self.ir.subtract(high, low);
                let length = self.ir.add(last, 1);
                Some(self.position_in(key, length).map(|position| {
                    let index = self.ir.add(low, position);
                    Symbol::Pick(Pick { index: self.ir.clamped(index, table.options.len().max(1)), ..table })
                }))
            }
            Symbol::Items(..) | Symbol::Range(..) | Symbol::Text(_) => {
                let items = self.items(collection)?;
                Some(self.checked_item_at(&items, key))
            }
            _ => None,
        }
    }

    /// Whether one entry for each list and each position would be too many.
    fn is_too_large_a_table(&mut self, lists: &Pick, position: &Symbol) -> bool {
        let positions = self.scalar(position).map(|position| self.ir.range(position));
        positions.is_some_and(|all| {
            all.high.abs_diff(all.low).saturating_mul(lists.options.len() as u64) >= MOST_ENTRIES as u64 / 2
        })
    }

    fn checked_item_at(&mut self, items: &[GuardedItem], position: &Symbol) -> Lowered<Symbol> {
        let length = self.count(items);
        let position = self.position_in(position, length)?;
        let item = self.item_at(items, position);
        self.needed(item)
    }

    fn replaced(&mut self, list: &Prefix, position: &Symbol, new: &Symbol) -> Lowered<Symbol> {
        let position = self.position_in(position, list.length)?;
        let mut replaced = Vec::new();
        for (own, old) in list.items.iter().enumerate() {
            let is_it = self.ir.equal(position, own as i64);
            let item = self.selected(is_it, new, old);
            replaced.push(self.needed(item)?);
        }
        Ok(self.first_items(list.length, replaced))
    }

    /// `index(collection, wanted)`.
    fn position_of(&mut self, collection: &Symbol, wanted: &Symbol) -> Compiled {
        // A table is quicker than many comparisons.
        if collection.as_constant().is_some_and(|known| known.len() > 8) {
            if let Some((is_there, position)) = self.position_in_tabled(collection, wanted) {
                return Some(self.missing_unless(is_there).map(|()| Symbol::Int(position)));
            }
            if self.enumerated(wanted).is_some() {
                return None;
            }
        }
        let mut before = ZERO;
        let mut candidates = Vec::new();
        for item in self.items(collection)? {
            let is_same = self.equal(wanted, &item.value)?;
            let position = before;
            before = self.ir.add(before, item.present);
            candidates.push(GuardedItem::new(self.ir.and(item.present, is_same), Symbol::Int(position)));
        }
        Some(self.first_or_missing(&candidates))
    }

    fn sum(&mut self, items: &[GuardedItem]) -> Lowered<Id> {
        let mut sum = ZERO;
        for item in items {
            let int = self.need_scalar(&item.value)?;
            let term = self.ir.select(item.present, int, 0);
            sum = self.ir.checked(CheckedOp::Add, sum, term)?;
        }
        Ok(sum)
    }

    fn extreme(&mut self, extremum: Extremum, collection: &Symbol) -> Compiled {
        if let Symbol::Mask(words, domain) = collection
            && domain.len() > 0
        {
            return Some(self.extreme_of_mask(extremum, words, domain));
        }
        let mut items = self.loose_items(collection)?.into_iter();
        let Some(mut best) = items.next() else { return Some(self.first_or_missing(&[])) };
        for item in items {
            best = self.better(extremum, &best, &item)?;
        }
        Some(self.first_or_missing(&[best]))
    }

    /// The more extreme of two items, of those that are there.
    pub(super) fn better(&mut self, extremum: Extremum, best: &GuardedItem, item: &GuardedItem) -> Option<GuardedItem> {
        if best.present == TRUE && item.present == TRUE && item.value.kind() == ValueKind::Int {
            let (a, b) = (self.scalar(&best.value)?, self.scalar(&item.value)?);
            let int = match extremum {
                Extremum::Least => self.ir.min(a, b),
                Extremum::Greatest => self.ir.max(a, b),
            };
            return Some(GuardedItem::always(Symbol::Int(int)));
        }
        let is_better = match extremum {
            Extremum::Least => self.less(&item.value, &best.value)?,
            Extremum::Greatest => self.less(&best.value, &item.value)?,
        };
        let would_win = self.ir.select(best.present, is_better, TRUE);
        let wins = self.ir.and(item.present, would_win);
        let present = self.ir.or(best.present, item.present);
        Some(GuardedItem::new(present, self.selected(wins, &item.value, &best.value)?))
    }
}
