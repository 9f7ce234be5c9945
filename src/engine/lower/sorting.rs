//! Sorts items with a network, which has no branches.

use super::Lowering;
use super::ir::{Id, TRUE, merge_exchanges};
use super::symbol::{GuardedItem, Symbol, ValueKind};

/// The longest collections that are sorted by keys, and by comparing the items themselves.
const MOST_SORTED: usize = 128;
const MOST_COMPARED: usize = 20;

/// What an item is sorted by.
#[derive(Clone, Copy)]
enum SortKey {
    Int,
    /// Of a cell of the board.
    Index,
    /// Both, which are nearer to 0 than this.
    Coordinates(i64),
}

impl Lowering<'_> {
    /// Ascending. If `distinct`, the repeats are absent.
    pub(super) fn sorted_items(&mut self, items: &[GuardedItem], distinct: bool) -> Option<Vec<GuardedItem>> {
        if items.len() < 2 {
            return Some(items.to_vec());
        }
        if distinct && items.iter().all(|item| item.value.as_constant().is_some()) {
            return Some(self.distinct_constants(items));
        }
        if items.len() > MOST_SORTED {
            return None;
        }
        let kind = items[0].value.kind();
        if !matches!(kind, ValueKind::Int | ValueKind::Cell | ValueKind::Direction) {
            return self.sorted_by_comparing(items.to_vec(), distinct);
        }
        let (mut keys, sort_key) = self.sort_keys(items, kind)?;
        let absent = keys.iter().map(|key| self.ir.range(*key).high).max()?.checked_add(1)?;
        for (key, item) in keys.iter_mut().zip(items) {
            *key = self.ir.select(item.present, *key, absent);
        }
        self.ir.sort(&mut keys);
        let mut sorted = Vec::new();
        for (position, key) in keys.iter().enumerate() {
            let is_new = if distinct && position > 0 { self.ir.unequal(*key, keys[position - 1]) } else { TRUE };
            let is_there = self.ir.less(*key, absent);
            let key = self.ir.min(*key, absent - 1);
            let value = self.value_of_key(key, sort_key, kind);
            sorted.push(GuardedItem::new(self.ir.and(is_there, is_new), value));
        }
        Some(sorted)
    }

    fn distinct_constants(&mut self, items: &[GuardedItem]) -> Vec<GuardedItem> {
        let mut sorted = items.to_vec();
        sorted.sort_by(|a, b| a.value.as_constant().cmp(&b.value.as_constant()));
        let merged = |same: &[GuardedItem]| {
            GuardedItem::new(self.ir.any(same.iter().map(|item| item.present)), same[0].value.clone())
        };
        sorted.chunk_by(|a, b| a.value == b.value).map(merged).collect()
    }

    /// For items that no int stands for.
    fn sorted_by_comparing(&mut self, mut items: Vec<GuardedItem>, distinct: bool) -> Option<Vec<GuardedItem>> {
        if items.len() > MOST_COMPARED {
            return None;
        }
        for (low, high) in merge_exchanges(items.len()) {
            let (a, b) = (items[low].clone(), items[high].clone());
            let is_less = self.less(&b.value, &a.value)?;
            let would_swap = self.ir.select(a.present, is_less, TRUE);
            let swaps = self.ir.and(b.present, would_swap);
            items[low] = GuardedItem::new(self.ir.or(a.present, b.present), self.selected(swaps, &b.value, &a.value)?);
            items[high] =
                GuardedItem::new(self.ir.and(a.present, b.present), self.selected(swaps, &a.value, &b.value)?);
        }
        for position in (1..items.len()).filter(|_| distinct) {
            let is_repeat = self.equal(&items[position].value, &items[position - 1].value)?;
            items[position].present = self.ir.select(is_repeat, 0, items[position].present);
        }
        Some(items)
    }

    /// An int for each item, in the same order as the items.
    fn sort_keys(&mut self, items: &[GuardedItem], kind: ValueKind) -> Option<(Vec<Id>, SortKey)> {
        if kind == ValueKind::Int {
            let ints = items.iter().map(|item| self.scalar(&item.value)).collect::<Option<_>>()?;
            return Some((ints, SortKey::Int));
        }
        if kind == ValueKind::Cell
            && let Some(indices) = self.indices_of_cells(items)
        {
            return Some((indices, SortKey::Index));
        }
        let points = items.iter().map(|item| self.coordinates(&item.value)).collect::<Option<Vec<(Id, Id)>>>()?;
        let farthest =
            points.iter().map(|(row, col)| self.ir.range(*row).hull(self.ir.range(*col)).magnitude()).max()?;
        if farthest >= 1 << 30 {
            return None;
        }
        let reach = (farthest + 1).next_power_of_two() as i64;
        let mut keys = Vec::new();
        for (row, col) in points {
            let high = self.ir.multiply(row, 2 * reach);
            let low = self.ir.add(col, reach);
            keys.push(self.ir.add(high, low));
        }
        Some((keys, SortKey::Coordinates(reach)))
    }

    /// `None` unless all are sure to be on the board.
    fn indices_of_cells(&mut self, items: &[GuardedItem]) -> Option<Vec<Id>> {
        let mut indices = Vec::new();
        for item in items {
            let cell = self.cell_inside(&item.value)?;
            indices.push(self.index_of(cell));
        }
        Some(indices)
    }

    fn value_of_key(&mut self, key: Id, sort_key: SortKey, kind: ValueKind) -> Symbol {
        match sort_key {
            SortKey::Int => Symbol::Int(key),
            SortKey::Index => Symbol::Cell(self.cell_of_index(key)),
            SortKey::Coordinates(reach) => {
                let (row, col) = self.ir.div_mod_by(key, 2 * reach);
                let col = self.ir.subtract(col, reach);
                if kind == ValueKind::Cell { Symbol::Cell(self.cell_at(row, col)) } else { Symbol::Direction(row, col) }
            }
        }
    }
}
