//! A long map to which keys are added. It is a hash table, and is put in order only when it is looked through.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::OnceLock;

use indexmap::IndexMap;

use super::Value;

/// One that has been sorted this often is likely to be looked at after every new key.
const MOST_SORTS: u32 = 16;

#[derive(Clone, Debug)]
pub(crate) struct Dictionary {
    entries: IndexMap<Value, Value, foldhash::fast::FixedState>,
    order: Order,
}

/// The positions of the entries, by ascending key.
#[derive(Clone, Debug)]
enum Order {
    Sorted {
        whole: OnceLock<Vec<u32>>,
        /// Of the entries that there were when it was last asked for.
        earlier: Vec<u32>,
        sorts: u32,
    },
    Tree(BTreeMap<Value, u32>),
}

impl Dictionary {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn get(&self, key: &Value) -> Option<&Value> {
        self.entries.get(key)
    }

    pub(super) fn get_mut(&mut self, key: &Value) -> Option<&mut Value> {
        self.entries.get_mut(key)
    }

    pub(super) fn insert(&mut self, key: Value, value: Value) {
        let (position, None) = self.entries.insert_full(key, value) else { return };
        match &mut self.order {
            Order::Tree(tree) => tree.extend(self.entries[position..].keys().cloned().zip(position as u32..)),
            Order::Sorted { sorts: MOST_SORTS, .. } => {
                self.order = Order::Tree(self.entries.keys().cloned().zip(0..).collect())
            }
            Order::Sorted { whole, earlier, sorts } => {
                if let Some(order) = whole.take() {
                    *earlier = order;
                    *sorts += 1;
                }
            }
        }
    }

    pub(super) fn any_entry(&self) -> Option<(&Value, &Value)> {
        self.entries.first()
    }

    /// The next entry in order of key. `slot` starts at 0, and remembers where to go on.
    pub(super) fn next(&self, slot: &mut usize) -> Option<(&Value, &Value)> {
        let position = match &self.order {
            Order::Sorted { whole, earlier, .. } => {
                *slot += 1;
                *whole.get_or_init(|| self.sorted_from(earlier)).get(*slot - 1)? as usize
            }
            Order::Tree(tree) => {
                let latest = slot.checked_sub(1).and_then(|position| self.key(position));
                let position = *tree.range((latest.map_or(Unbounded, Excluded), Unbounded)).next()?.1 as usize;
                *slot = position + 1;
                position
            }
        };
        self.entries.get_index(position)
    }

    fn sorted_from(&self, earlier: &[u32]) -> Vec<u32> {
        let added = earlier.len() as u32..self.len() as u32;
        let mut order: Vec<u32> = earlier.iter().copied().chain(added).collect();
        // A stable sort only merges the new keys into the old.
        order.sort_by_key(|position| self.key(*position as usize));
        order
    }

    fn key(&self, position: usize) -> Option<&Value> {
        self.entries.get_index(position).map(|(key, _)| key)
    }
}

impl FromIterator<(Value, Value)> for Dictionary {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(entries: I) -> Self {
        let order = Order::Sorted { whole: OnceLock::new(), earlier: Vec::new(), sorts: 0 };
        Self { entries: entries.into_iter().collect(), order }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_come_in_order_however_often_that_is_asked_for() {
        let (mut dictionary, mut expected) = (Dictionary::from_iter([]), BTreeMap::new());
        for round in 0..8 * i64::from(MOST_SORTS) {
            let (key, value) = (Value::Int(round * 37 % 101), Value::Int(round));
            dictionary.insert(key.clone(), value.clone());
            expected.insert(key, value);
            let mut slot = 0;
            assert!(std::iter::from_fn(|| dictionary.next(&mut slot)).eq(&expected));
        }
        assert!(matches!(dictionary.order, Order::Tree(_)));
    }
}
