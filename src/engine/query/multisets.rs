//! Counts the distinct multisets of labels that the routes of an acyclic graph have.
//!
//! It goes one move at a time, and routes that reach a node with the same labels become one there. So it takes time for
//! each pair of a node and a multiset, however many orders lead to it.

use std::hash::Hash;

use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};
use smallvec::SmallVec;

use super::Labeller;
use crate::engine::graph::Found;
use crate::meter::Meter;

/// Each label and how often it occurs, ascending.
type Multiset = SmallVec<[(u32, u32); 4]>;

/// What a route can do at a node.
pub(super) struct Junction<Node> {
    is_end: bool,
    /// The label and target of each move that lies on a route.
    moves: Vec<(u32, Node)>,
}

/// The routes of one number of moves.
struct Layer<Node> {
    multisets: IndexSet<Multiset, FixedState>,
    /// For each node, positions in `multisets`.
    at: IndexMap<Node, IndexSet<u32, FixedState>, FixedState>,
    pairs: u64,
}

impl<Node: Hash + Eq> Layer<Node> {
    fn new() -> Self {
        Self { multisets: IndexSet::default(), at: IndexMap::default(), pairs: 0 }
    }

    fn add(&mut self, node: Node, multiset: Multiset) {
        let (position, _) = self.multisets.insert_full(multiset);
        self.pairs += u64::from(self.at.entry(node).or_default().insert(position as u32));
    }
}

pub(super) fn count_multisets<Node: Copy + Hash + Eq>(
    starts: impl IntoIterator<Item = Node>,
    mut junction: impl FnMut(Node) -> Found<Junction<Node>>,
    meter: &Meter,
) -> Found<u64> {
    let mut layer = Layer::new();
    for start in starts {
        layer.add(start, Multiset::new());
    }
    let mut count = 0;
    while !layer.at.is_empty() {
        let mut next = Layer::new();
        // Those of other layers have other sizes, so none is counted twice.
        let mut has_ended = vec![false; layer.multisets.len()];
        for (node, positions) in &layer.at {
            let Junction { is_end, moves } = junction(*node)?;
            for position in positions.iter().map(|position| *position as usize) {
                has_ended[position] |= is_end;
                for (label, target) in &moves {
                    next.add(*target, with_label(&layer.multisets[position], *label));
                }
                let checked = meter.check_states(next.pairs).and_then(|()| meter.poll(Some(next.pairs)));
                checked.map_err(|limit| limit.after_storing(next.pairs))?;
            }
        }
        count += has_ended.into_iter().filter(|has_ended| *has_ended).count() as u64;
        layer = next;
    }
    Ok(count)
}

fn with_label(multiset: &Multiset, label: u32) -> Multiset {
    let mut larger = multiset.clone();
    match larger.binary_search_by_key(&label, |(label, _)| *label) {
        Ok(position) => larger[position].1 += 1,
        Err(position) => larger.insert(position, (label, 1)),
    }
    larger
}

impl<Node> Junction<Node> {
    /// `moves` are the position and target of each that lies on a route from `state`.
    pub fn new(is_end: bool, state: &[u64], moves: Vec<(u32, Node)>, labeller: &dyn Labeller) -> Found<Self> {
        let (positions, targets): (Vec<u32>, Vec<Node>) = moves.into_iter().unzip();
        Ok(Self { is_end, moves: labeller.labels(state, &positions)?.into_iter().zip(targets).collect() })
    }
}
