//! A long map to which keys are added. It is a hash table, and is put in order only when it is looked through.

use std::sync::OnceLock;

use indexmap::IndexMap;

use super::Value;

#[derive(Clone, Debug)]
pub(crate) struct Dictionary {
    entries: IndexMap<Value, Value, foldhash::fast::FixedState>,
    /// The positions of the entries, by ascending key.
    order: OnceLock<Vec<u32>>,
    /// The same for those that there were when it was last asked for.
    earlier_order: Vec<u32>,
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
        if self.entries.insert(key, value).is_none()
            && let Some(order) = self.order.take()
        {
            self.earlier_order = order;
        }
    }

    pub(super) fn any_entry(&self) -> Option<(&Value, &Value)> {
        self.entries.first()
    }

    /// The one with this many keys below its own.
    pub(super) fn entry(&self, rank: usize) -> Option<(&Value, &Value)> {
        let order = self.order.get_or_init(|| {
            let added = self.earlier_order.len() as u32..self.len() as u32;
            let mut order: Vec<u32> = self.earlier_order.iter().copied().chain(added).collect();
            // A stable sort only merges the new keys into the old.
            order.sort_by_key(|position| self.entries.get_index(*position as usize).map(|(key, _)| key));
            order
        });
        self.entries.get_index(*order.get(rank)? as usize)
    }
}

impl FromIterator<(Value, Value)> for Dictionary {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(entries: I) -> Self {
        Self { entries: entries.into_iter().collect(), order: OnceLock::new(), earlier_order: Vec::new() }
    }
}
