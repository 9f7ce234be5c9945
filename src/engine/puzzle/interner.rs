//! Numbers values as they are first met. No output depends on the numbers, which depend on the threads.

use std::hash::Hash;
use std::sync::{PoisonError, RwLock};

use indexmap::IndexSet;

pub(super) struct Interner<T>(RwLock<IndexSet<T, foldhash::fast::FixedState>>);

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    pub fn number(&self, value: &T) -> u64 {
        if let Some(known) = self.0.read().unwrap_or_else(PoisonError::into_inner).get_index_of(value) {
            return known as u64;
        }
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert_full(value.clone()).0 as u64
    }

    pub fn len(&self) -> usize {
        self.0.read().unwrap_or_else(PoisonError::into_inner).len()
    }

    pub fn value(&self, number: u64) -> T {
        self.0.read().unwrap_or_else(PoisonError::into_inner)[number as usize].clone()
    }
}
