//! Long lists of ints that are known, and lists of those. Each is copied to a table once, however often it is indexed.

use super::Lowering;
use super::ir::{Interval, Table, ZERO};
use super::operation::Compiled;
use super::symbol::{Pick, Symbol};
use crate::language::eval::{List, Value};
use crate::limits;

/// An item of fewer ints than this stays a pick, of which any operation can be a table.
const FEWEST_INTS: usize = 4096;

/// The items of some lists, one after another.
pub(super) struct IntTable {
    lists: Vec<Value>,
    table: usize,
    range: Interval,
}

impl Lowering<'_> {
    /// `lists[position]`, where `lists` is tabled.
    pub(super) fn int_in_list(&mut self, lists: &Symbol, position: &Symbol) -> Compiled {
        let pick = match lists {
            Symbol::Constant(list) => Pick::among(ZERO, [list.clone()]),
            other => other.as_pick()?.clone(),
        };
        let (table, range) = self.int_table(&pick)?;
        let mut next = 0;
        let start_of = |list: &Option<Value>| {
            let end = next + list.as_ref()?.len() as i64;
            Some(std::mem::replace(&mut next, end))
        };
        let starts: Vec<Option<i64>> = pick.options.iter().map(start_of).collect();
        let start = self.ir.lookup(pick.index, pick.first, &starts);
        let length = self.lookup(&pick, |list| Some(list.len() as i64))?;
        Some(self.position_in(position, length).map(|position| {
            let index = self.ir.add(start, position);
            Symbol::Int(self.ir.load(table, index, range))
        }))
    }

    /// `None` unless they are lists of many ints.
    fn int_table(&mut self, lists: &Pick) -> Option<(usize, Interval)> {
        let is_stored = |list: &Value| matches!(list, Value::List(list) if !matches!(list, List::Range(..)));
        if !lists.values().all(is_stored) || lists.total_len() < FEWEST_INTS {
            return None;
        }
        let is_same = |known: &&IntTable| {
            known.lists.len() == lists.values().count()
                && known.lists.iter().zip(lists.values()).all(|(a, b)| a.is_shared_with(b))
        };
        if let Some(known) = self.int_tables.iter().find(is_same) {
            return Some((known.table, known.range));
        }
        let table = self.copied_ints(lists)?;
        let found = (table.table, table.range);
        self.int_tables.push(table);
        Some(found)
    }

    fn copied_ints(&mut self, lists: &Pick) -> Option<IntTable> {
        // A pick may hold one long list many times over.
        let count = lists.total_len();
        if count > limits::COLLECTION {
            return None;
        }
        let ints: Vec<i64> =
            lists.values().flat_map(Value::items).map(|item| item.int().ok()).collect::<Option<_>>()?;
        let range = Interval::new(*ints.iter().min()?, *ints.iter().max()?);
        let table = match range.is_within(Interval::new(0, u8::MAX.into())) {
            true => Table::Bytes(ints.iter().map(|int| *int as u8).collect()),
            false => Table::Ints(ints),
        };
        Some(IntTable { lists: lists.values().cloned().collect(), table: self.ir.table(table), range })
    }
}
