//! Which route is first: of those of the least rank, the one that has the earliest start, and then the earliest move at
//! each step. Every search that gives a route works out how far states are from an end, and leaves the choice to this.

use smallvec::SmallVec;

use super::Path;
use super::rank::{Rank, total_cost};
use crate::engine::graph::Found;

/// The target and cost of each move, in order.
pub(super) type Moves<Node> = SmallVec<[(Option<Node>, i64); 8]>;

/// A graph, and for its nodes the least rank of a route from there to an end.
pub(super) trait Guide {
    type Node: Copy;

    /// In order. `None` is known not to be on the first route, here and in `moves`.
    fn starts(&self) -> impl Iterator<Item = Option<Self::Node>>;

    fn moves(&mut self, node: Self::Node) -> Found<Moves<Self::Node>>;

    fn rank_to_go(&self, node: Self::Node) -> Option<Rank>;
}

pub(super) fn first_route<G: Guide>(guide: &mut G) -> Found<Option<Path>> {
    let ranked = |(start, node): (usize, Option<G::Node>)| Some((guide.rank_to_go(node?)?, start, node?));
    let Some((rank, start, node)) = guide.starts().enumerate().filter_map(ranked).min_by_key(|start| start.0) else {
        return Ok(None);
    };
    let cost = total_cost(rank.cost())?;
    Ok(Some(Path { start, moves: first_moves(guide, node)?, cost }))
}

/// The moves of the first route from `node`, which must lead to an end.
pub(super) fn first_moves<G: Guide>(guide: &mut G, mut node: G::Node) -> Found<Vec<u32>> {
    let mut positions = Vec::new();
    while let Some(to_go) = guide.rank_to_go(node).filter(|to_go| *to_go > Rank::ZERO) {
        let moves = guide.moves(node)?;
        let keeps_to_best = |(position, (next, cost)): (usize, (Option<G::Node>, i64))| {
            (Rank::of_move(cost) + guide.rank_to_go(next?)? == to_go).then_some((position, next?))
        };
        let (position, next) = moves.into_iter().enumerate().find_map(keeps_to_best).expect("a best route goes on");
        positions.push(position as u32);
        node = next;
    }
    Ok(positions)
}
