//! The routes that a designer's report shows beside the first.

use crate::diagnostic::Result;
use crate::engine::{Explored, Route, Solved};

/// Another optimal route, which parts from `first` as early as any does. `nodes` are those of `first`.
pub(super) fn second_route(solved: &Solved<'_>, first: &Route, nodes: &[u32]) -> Result<Option<Route>> {
    if let Some(start) = solved.best_starts().find(|start| *start != nodes[0]) {
        return solved.explored.route(start, solved.first_moves(start)?).map(Some);
    }
    for (shared, node) in nodes.iter().enumerate() {
        let mut others = solved.best_moves(*node).filter(|(position, _)| first.moves.get(shared) != Some(position));
        if let Some((position, next)) = others.next() {
            let moves = [&first.moves[..shared], &[position], &solved.first_moves(next)?].concat();
            return solved.explored.route(nodes[0], moves).map(Some);
        }
    }
    Ok(None)
}

/// A route with the fewest moves from a start to `node`.
pub(super) fn route_to(explored: &Explored<'_>, mut node: u32) -> Result<Route> {
    let mut moves = Vec::new();
    while let Some(parent) = explored.parent(node) {
        let position = explored.moves(parent).position(|(target, _)| target == node);
        moves.push(position.expect("a parent has a move to its child") as u32);
        node = parent;
    }
    moves.reverse();
    explored.route(node, moves)
}
