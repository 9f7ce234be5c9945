//! The states that A* has yet to expand, in buckets. A state may be there more than once.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::diagnostic::Result;
use crate::engine::graph::Shape;
use crate::engine::query::rank::Rank;
use crate::meter::Meter;

/// What the states of a bucket share. The least comes first, so ties go to those nearest the target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// No route through them, that is not open elsewhere, has a lower rank.
    pub total: Rank,
    /// Of the routes to them.
    pub so_far: Reverse<Rank>,
    /// Whether they have been expanded, but had their moves of this total and above put off.
    pub is_revisit: bool,
}

/// A bucket gives memory back when this many words of it are unused, and they are most of it.
const SPARE_WORDS: usize = 1 << 17;

pub(super) struct OpenList {
    shape: Shape,
    buckets: BTreeMap<Key, Vec<u64>>,
    len: usize,
}

impl OpenList {
    pub fn new(shape: Shape) -> Self {
        Self { shape, buckets: BTreeMap::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn least(&self) -> Option<Key> {
        self.buckets.first_key_value().map(|(key, _)| *key)
    }

    /// `states` must not be empty.
    pub fn push(&mut self, key: Key, states: &[u64], meter: &Meter) -> Result<()> {
        let bucket = self.buckets.entry(key).or_default();
        meter.grow(bucket, states.len())?;
        bucket.extend_from_slice(states);
        self.len += self.shape.count(states);
        Ok(())
    }

    /// Replaces `states` with at most `most` of the least bucket, the latest to come.
    pub fn take(&mut self, most: usize, states: &mut Vec<u64>) -> Option<Key> {
        let mut entry = self.buckets.first_entry()?;
        let (key, bucket) = (*entry.key(), entry.get_mut());
        let kept = bucket.len().saturating_sub(most * self.shape.words);
        states.clear();
        states.extend_from_slice(&bucket[kept..]);
        bucket.truncate(kept);
        if kept == 0 {
            entry.remove();
        } else if bucket.capacity() > 4 * kept + SPARE_WORDS {
            bucket.shrink_to_fit();
        }
        self.len -= self.shape.count(states);
        Some(key)
    }
}

/// Some states on their way to the open list, which one thread has sorted by key.
#[derive(Default)]
pub(super) struct Groups {
    /// Those beyond `used` are kept for their memory.
    groups: Vec<(Key, Vec<u64>)>,
    used: usize,
}

impl Groups {
    /// Keys seldom vary much, and if they do, a second group for one key does no harm.
    const LOOKED_AT: usize = 16;

    /// The number of a group for `key`.
    pub fn find(&mut self, key: Key) -> usize {
        let recent = self.used.saturating_sub(Self::LOOKED_AT)..self.used;
        if let Some(group) = recent.into_iter().find(|group| self.groups[*group].0 == key) {
            return group;
        }
        match self.groups.get_mut(self.used) {
            Some(group) => group.0 = key,
            None => self.groups.push((key, Vec::new())),
        }
        self.used += 1;
        self.used - 1
    }

    #[inline]
    pub fn push(&mut self, group: usize, state: &[u64]) {
        super::push_state(&mut self.groups[group].1, state);
    }

    pub fn drain_into(&mut self, open: &mut OpenList, meter: &Meter) -> Result<()> {
        for (key, states) in &mut self.groups[..std::mem::take(&mut self.used)] {
            open.push(*key, states, meter)?;
            states.clear();
        }
        Ok(())
    }
}
