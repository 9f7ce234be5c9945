//! The engine that answers with petgraph's own algorithms and prunes nothing. The tuned engine is tested against it.

use num_bigint::BigUint;
use petgraph::algo::dijkstra;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeRef, Reversed};

use super::lazy::Grown;
use super::sweep::Order;
use super::{Bound, Context, Engine, Fixed, Found, Path, Question, Visit, acyclic, leading_to, total_cost};
use crate::engine::graph::Edges;

pub(crate) struct Reference<'a>(pub Context<'a>);

/// Only the edges that reach a node at its least cost, and only the ends of the best routes.
fn tighten(grown: &Grown) -> (Edges, Vec<u32>) {
    let is_tight = |edge| {
        let (source, target) = grown.graph.edge_endpoints(edge)?;
        (grown.costs[source.index()] + grown.graph[edge] as u128 == grown.costs[target.index()])
            .then_some(grown.graph[edge])
    };
    let ends = grown.ends.iter().copied().filter(|end| Some(grown.costs[*end as usize]) == grown.best());
    (grown.graph.filter_map(|_, ()| Some(()), |edge, _| is_tight(edge)), ends.collect())
}

impl Engine for Reference<'_> {
    fn reachable(&self, question: Question<'_>) -> Found<bool> {
        Ok(Grown::new(self.0, question, true)?.best().is_some())
    }

    fn shortest(&self, question: Question<'_>) -> Found<Option<i64>> {
        Grown::new(self.0, question, true)?.best().map(total_cost).transpose()
    }

    fn longest(&self, question: Question<'_>) -> Found<Option<i64>> {
        let grown = Grown::new(self.0, question, false)?;
        acyclic::longest(&grown.graph, grown.starts, &grown.ends)
    }

    fn route(&self, question: Question<'_>) -> Found<Option<Path>> {
        let mut grown = Grown::new(self.0, question, true)?;
        let Some(cost) = grown.best() else { return Ok(None) };
        let sink = grown.graph.add_node(());
        grown.graph.extend_with_edges(grown.ends.iter().map(|end| (NodeIndex::from(*end), sink, 0)));
        let step = |target: NodeIndex, cost: i64| if target == sink { 0 } else { Order::CostThenFreeMoves.step(cost) };
        let to_go = dijkstra(Reversed(&grown.graph), sink, None, |edge| step(edge.source(), *edge.weight()));
        let starts = (0..grown.starts).map(NodeIndex::new).filter(|start| to_go.contains_key(start));
        let mut node = starts.min_by_key(|start| to_go[start]).expect("there is a route");
        let mut path =
            Path { states: grown.state(node.index() as u32).to_vec(), moves: Vec::new(), cost: total_cost(cost)? };
        while to_go[&node] > 0 {
            // petgraph lists the edge that was added last first.
            let edges: Vec<(NodeIndex, i64)> =
                grown.graph.edges(node).map(|edge| (edge.target(), *edge.weight())).collect();
            let keeps_to_best = |(next, cost): &(NodeIndex, i64)| {
                to_go.get(next).is_some_and(|rest| rest + step(*next, *cost) == to_go[&node])
            };
            let position = edges.iter().rev().position(keeps_to_best).expect("a best route goes on");
            node = edges[edges.len() - 1 - position].0;
            path.moves.push(position as u32);
            path.states.extend_from_slice(grown.state(node.index() as u32));
        }
        Ok(Some(path))
    }

    fn ways(&self, question: Question<'_>, best: bool, modulus: Option<u64>) -> Found<BigUint> {
        let grown = Grown::new(self.0, question, best)?;
        let (graph, ends) = if best { tighten(&grown) } else { (grown.graph, grown.ends) };
        acyclic::ways(&graph, grown.starts, &ends, best, modulus)
    }

    fn costs(&self, question: Question<'_>, visit: &mut dyn FnMut(&[u64], i64) -> Found<()>) -> Found<()> {
        let grown = Grown::new(self.0, question, false)?;
        grown.ends.iter().try_for_each(|end| visit(grown.state(*end), total_cost(grown.costs[*end as usize])?))
    }

    fn seen(&self, question: Question<'_>, visit: Visit<'_>) -> Found<()> {
        let grown = Grown::new(self.0, question, false)?;
        grown.ends.iter().try_for_each(|end| visit(grown.state(*end)))
    }

    fn along(&self, question: Question<'_>, visit: Visit<'_>) -> Found<()> {
        let grown = Grown::new(self.0, question, true)?;
        let (graph, ends) = tighten(&grown);
        let useful = leading_to(&graph, &ends);
        (0..useful.len()).filter(|node| useful[*node]).try_for_each(|node| visit(grown.state(node as u32)))
    }

    fn states(&self) -> Found<u64> {
        let everything = Fixed::Everything { words: self.0.space.shape().words };
        Ok(Grown::new(
            self.0,
            Question { target: &everything, bound: Bound::None, budgets: &[], refills: false },
            false,
        )?
        .ends
        .len() as u64)
    }
}
