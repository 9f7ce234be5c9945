//! Retrograde analysis: what each node of a game is worth, worked out backward from the ends.
//!
//! One side wants the least rank, and the other the greatest, or that play never ends. Every move raises a rank, so a
//! node is worth more than the successor that decides it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::Direction::Incoming;
use petgraph::visit::EdgeRef;

use super::rank::Rank;
use crate::diagnostic::Result;
use crate::engine::graph::StateGraph;
use crate::meter::Meter;

/// How many edges are followed between two looks at the limits.
const POLL_EDGES: u64 = 1 << 14;

/// A graph whose `ends` have no edges.
#[derive(Clone, Copy)]
pub(super) struct Arena<'a> {
    pub graph: &'a StateGraph,
    pub ends: &'a [u32],
    /// For each node, whether the side that wants the greatest rank chooses there.
    pub maximises: &'a [bool],
}

impl Arena<'_> {
    /// The source and rank of each edge into `node`.
    fn moves_into(&self, node: u32) -> impl Iterator<Item = (usize, Rank)> {
        let edges = self.graph.graph.edges_directed(node.into(), Incoming);
        edges.map(|edge| (edge.source().index(), Rank::of_move(*edge.weight())))
    }

    /// For each node, its number of moves.
    fn degrees(&self) -> Vec<u32> {
        (0..self.graph.states.len() as u32).map(|node| self.graph.moves(node).len() as u32).collect()
    }

    /// For each node, its worth, which is infinite if play need not end. This is Knuth's generalisation of Dijkstra's
    /// algorithm, which follows each edge once: O(edges), and a heap.
    pub fn worths(&self, meter: &Meter) -> Result<Vec<Rank>> {
        let nodes = self.graph.states.len();
        meter.reserve(nodes * (2 * size_of::<Rank>() + size_of::<u32>()))?;
        let mut worths = vec![Rank::INFINITE; nodes];
        // Over the moves whose results are settled.
        let mut so_far: Vec<Rank> =
            self.maximises.iter().map(|maximises| if *maximises { Rank::ZERO } else { Rank::INFINITE }).collect();
        let mut unsettled = self.degrees();
        let mut heap: BinaryHeap<_> = self.ends.iter().map(|end| Reverse((Rank::ZERO, *end))).collect();
        let mut clock = Clock { meter, nodes, edges: 0 };
        while let Some(Reverse((worth, node))) = heap.pop() {
            if worths[node as usize] != Rank::INFINITE {
                continue;
            }
            worths[node as usize] = worth;
            for (source, step) in self.moves_into(node) {
                clock.count(1)?;
                let through = step + worth;
                if self.maximises[source] {
                    so_far[source] = so_far[source].max(through);
                    unsettled[source] -= 1;
                    if unsettled[source] == 0 {
                        heap.push(Reverse((so_far[source], source as u32)));
                    }
                } else if through < so_far[source] {
                    so_far[source] = through;
                    heap.push(Reverse((through, source as u32)));
                }
            }
        }
        Ok(worths)
    }

    /// The same for each number of moves left, up to `most`. Each round follows only the edges into what the last one
    /// improved. That is O(edges) in all if every move costs 1, and O(`most` × edges) at worst.
    pub fn worths_within(&self, most: u64, meter: &Meter) -> Result<Timetable> {
        let nodes = self.graph.states.len();
        meter.reserve(nodes * (size_of::<Rank>() + size_of::<usize>() + size_of::<u32>()))?;
        let mut table = Timetable { latest: vec![NO_ENTRY; nodes], entries: Vec::new() };
        let mut worths = vec![Rank::INFINITE; nodes];
        let mut lost_moves = self.degrees();
        let mut improved: Vec<(u32, Rank)> = self.ends.iter().map(|end| (*end, Rank::ZERO)).collect();
        let mut clock = Clock { meter, nodes, edges: 0 };
        for left in 0..=most {
            meter.grow(&mut table.entries, improved.len())?;
            let mut offers = Vec::new();
            for (node, worth) in improved.drain(..) {
                let was_lost = std::mem::replace(&mut worths[node as usize], worth) == Rank::INFINITE;
                table.add(node, left, worth);
                for (source, step) in self.moves_into(node) {
                    clock.count(1)?;
                    lost_moves[source] -= u32::from(was_lost);
                    if !self.maximises[source] || lost_moves[source] == 0 {
                        offers.push((source as u32, step + worth));
                    }
                }
            }
            offers.sort_unstable();
            offers.dedup_by_key(|(node, _)| *node);
            for (node, mut worth) in offers {
                if self.maximises[node as usize] {
                    clock.count(self.graph.moves(node).len() as u64)?;
                    let through = |(target, cost): (u32, i64)| Rank::of_move(cost) + worths[target as usize];
                    worth = self.graph.moves(node).map(through).fold(worth, Rank::max);
                }
                if worth < worths[node as usize] {
                    improved.push((node, worth));
                }
            }
            if improved.is_empty() {
                break;
            }
        }
        Ok(table)
    }
}

/// Looks at the limits now and then.
struct Clock<'a> {
    meter: &'a Meter,
    nodes: usize,
    /// Since it last did.
    edges: u64,
}

impl Clock<'_> {
    #[inline]
    fn count(&mut self, edges: u64) -> Result<()> {
        self.edges += edges;
        if self.edges < POLL_EDGES {
            return Ok(());
        }
        self.edges = 0;
        self.meter.poll(Some(self.nodes as u64)).map_err(|limit| limit.after_storing(self.nodes as u64))
    }
}

/// What each node is worth with each number of moves left. It holds only the changes.
pub(super) struct Timetable {
    /// For each node, its entry with the most moves left.
    latest: Vec<usize>,
    entries: Vec<Entry>,
}

const NO_ENTRY: usize = usize::MAX;

struct Entry {
    left: u64,
    worth: Rank,
    /// The same node's entry for fewer moves.
    earlier: usize,
}

impl Timetable {
    fn add(&mut self, node: u32, left: u64, worth: Rank) {
        let earlier = std::mem::replace(&mut self.latest[node as usize], self.entries.len());
        self.entries.push(Entry { left, worth, earlier });
    }

    /// `None` if play need not end in time.
    pub fn worth(&self, node: u32, left: u64) -> Option<Rank> {
        let mut entry = self.entries.get(self.latest[node as usize])?;
        while entry.left > left {
            entry = self.entries.get(entry.earlier)?;
        }
        Some(entry.worth)
    }
}
