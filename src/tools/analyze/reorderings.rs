//! Tells optimal routes apart by how often they have each label, whatever the order.
//!
//! A multiset of labels is known by the sum of their 128-bit hashes, so routes that reach a node with the same labels
//! become one there in constant time.

use std::hash::{DefaultHasher, Hash, Hasher};

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::edge_labels::EdgeLabels;
use crate::diagnostic::Result;
use crate::engine::{Route, Solved};
use crate::meter::Meter;

/// Of a node and a multiset.
const MOST_PAIRS: usize = 1_000_000;

type Fingerprint = u128;

/// The optimal routes, one for each node and multiset.
pub(super) struct Multisets {
    /// Each with the pair before it and the position of the move from there, unless it is a start.
    pairs: IndexMap<(u32, Fingerprint), Option<(u32, u32)>, FixedState>,
    /// For each multiset with which a route ends, a position in `pairs`.
    ends: IndexMap<Fingerprint, usize, FixedState>,
    /// If not, it gave up.
    pub is_finished: bool,
}

impl Multisets {
    /// It keeps at most `most` at a node, and so finds all the multisets of whole routes, or at least that many.
    pub fn find(solved: &Solved<'_>, labels: &mut EdgeLabels<'_>, meter: &Meter, most: u32) -> Result<Self> {
        let pairs = solved.best_starts().map(|start| ((start, 0), None)).collect();
        let mut found = Self { pairs, ends: IndexMap::default(), is_finished: false };
        let mut kept = vec![0; solved.explored.nodes().len()];
        let mut hashes: Vec<Fingerprint> = Vec::new();
        let mut next = 0;
        while let Some((&(node, sum), _)) = found.pairs.get_index(next) {
            if next % 4096 == 0 {
                meter.poll(None)?;
            }
            if solved.is_goal(node) {
                found.ends.entry(sum).or_insert(next);
            }
            for (position, target) in solved.best_moves(node) {
                let Some(labels) = labels.of(node)?.filter(|_| found.pairs.len() < MOST_PAIRS) else {
                    return Ok(found);
                };
                let label = labels[position as usize] as usize;
                hashes.extend((hashes.len()..=label).map(fingerprint));
                let pair = (target, sum.wrapping_add(hashes[label]));
                if kept[target as usize] < most && !found.pairs.contains_key(&pair) {
                    kept[target as usize] += 1;
                    found.pairs.insert(pair, Some((next as u32, position)));
                }
            }
            next += 1;
        }
        Ok(Self { is_finished: true, ..found })
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// One for each multiset.
    pub fn routes(&self, solved: &Solved<'_>) -> impl Iterator<Item = Result<Route>> {
        self.ends.values().map(|end| {
            let (mut pair, mut moves) = (*end, Vec::new());
            while let Some((before, position)) = self.pairs[pair] {
                moves.push(position);
                pair = before as usize;
            }
            moves.reverse();
            let ((start, _), _) = self.pairs.get_index(pair).expect("a pair comes after another");
            solved.explored.route(*start, moves)
        })
    }
}

fn fingerprint(label: usize) -> Fingerprint {
    let half = |half: u8| {
        let mut hasher = DefaultHasher::new();
        (label as u64, half).hash(&mut hasher);
        Fingerprint::from(hasher.finish())
    };
    half(0) << 64 | half(1)
}
