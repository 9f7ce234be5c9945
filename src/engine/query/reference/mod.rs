//! The engine that answers with petgraph's own algorithms. The tuned engine is tested against it, so it takes from a
//! plan only what is asked, and uses none of that engine's searches or sets of states.

mod lazy;
mod value_iteration;

use std::collections::BTreeSet;

use num_bigint::BigUint;
use petgraph::algo::toposort;
use petgraph::graph::EdgeReference;
use petgraph::visit::{EdgeRef, NodeFiltered};

use super::backward_dijkstra::RanksToGo;
use super::minimax::announce;
use super::plan::Task;
use super::rank::total_cost;
use super::toposort::{infinitely_many_routes, leading_to, membership, no_longest_route};
use super::{Answer, Labeller, Plan, Resources, Scope, Visit};
use crate::engine::graph::{Edges, Found};
use crate::meter::Meter;
use lazy::{Extent, Grown};

pub(crate) fn answer(plan: &Plan, scope: Scope<'_>, resources: Resources<'_>, visit: Visit<'_>) -> Found<Answer> {
    let grow = |extent: Extent| Grown::new(scope, resources, extent);
    let to_best = Extent::BestCost(plan.excuse);
    Ok(match plan.task {
        Task::Reachable { .. } => Answer::Bool(grow(to_best)?.best().is_some()),
        Task::Shortest(_) => Answer::Cost(grow(to_best)?.best().map(total_cost).transpose()?),
        Task::Longest(_) => {
            let Grown { graph, starts, ends, .. } = grow(Extent::Whole)?;
            let greatest = fold_routes(&graph, starts, &ends, 0, |sum, cost| sum + cost as u128, u128::max);
            Answer::Cost(greatest.ok_or_else(no_longest_route)?.map(total_cost).transpose()?)
        }
        Task::Route(_) => {
            let Grown { mut graph, starts, ends, .. } = grow(to_best)?;
            Answer::Route(RanksToGo::new(&mut graph, starts, &ends, resources.meter)?.first_route(&graph)?)
        }
        Task::Ways { best, modulus, .. } => {
            let grown = grow(if best { to_best } else { Extent::Whole })?;
            let (graph, ends) = if best { tighten(&grown) } else { (grown.graph, grown.ends) };
            let reduced = |count: BigUint| if let Some(modulus) = modulus { count % modulus } else { count };
            let count = fold_routes(&graph, grown.starts, &ends, reduced(1u8.into()), |n, _| n, |a, b| reduced(a + b));
            Answer::Count(count.ok_or_else(|| infinitely_many_routes(best))?.unwrap_or_default())
        }
        Task::Unordered { modulus, .. } => {
            let count = count_unordered(&grow(to_best)?, scope.labeller, resources.meter)?;
            Answer::Count(modulus.map_or(count, |modulus| count % modulus).into())
        }
        Task::Bottleneck => {
            Answer::Cost(grow(Extent::BestBottleneck(plan.excuse))?.best().map(total_cost).transpose()?)
        }
        Task::Endless(_) => {
            let Grown { graph, starts, ends, .. } = grow(Extent::Whole)?;
            Answer::Bool(fold_routes(&graph, starts, &ends, (), |(), _| (), |(), ()| ()).is_none())
        }
        Task::Play(verdict) => {
            let grown = grow(Extent::Play)?;
            let worths = value_iteration::worths(&grown, scope.opponent, resources.meter)?;
            announce(verdict, &mut RanksToGo::of_ranks(worths, grown.starts).guide(&grown.graph))?
        }
        Task::States => Answer::Count(grow(Extent::Whole)?.graph.node_count().into()),
        Task::Costs(_) => {
            let grown = grow(Extent::Whole)?;
            for end in &grown.ends {
                visit(grown.state(*end), grown.costs[*end as usize])?;
            }
            Answer::StatesWithCosts
        }
        Task::Seen(_) => {
            let grown = grow(Extent::Whole)?;
            for end in &grown.ends {
                visit(grown.state(*end), 0)?;
            }
            Answer::States
        }
        Task::Along(_) => {
            let grown = grow(to_best)?;
            let (graph, ends) = tighten(&grown);
            for (node, is_useful) in (0..).zip(leading_to(&graph, &ends)) {
                if is_useful {
                    visit(grown.state(node), 0)?;
                }
            }
            Answer::States
        }
    })
}

/// Gives each node the sorted labels of each of its best routes, and counts those of the ends.
fn count_unordered(grown: &Grown, labeller: &dyn Labeller, meter: &Meter) -> Found<u64> {
    let (tight, ends) = tighten(grown);
    let useful = leading_to(&tight, &ends);
    let order = toposort(&NodeFiltered::from_fn(&tight, |node| useful[node.index()]), None);
    let mut at = vec![BTreeSet::<Vec<u32>>::new(); tight.node_count()];
    at[..grown.starts].fill(BTreeSet::from([Vec::new()]));
    let is_end = membership(tight.node_count(), &ends);
    let mut ended = BTreeSet::new();
    for node in order.map_err(|_| infinitely_many_routes(true))? {
        let here = std::mem::take(&mut at[node.index()]);
        let mut edges: Vec<_> = grown.graph.edges(node).collect();
        // petgraph lists the edge that was added last first.
        edges.reverse();
        let best = (0..).zip(edges).filter(|(_, edge)| is_tight(grown, *edge) && useful[edge.target().index()]);
        let (positions, edges): (Vec<u32>, Vec<_>) = best.unzip();
        for (label, edge) in labeller.labels(grown.state(node.index() as u32), &positions)?.into_iter().zip(edges) {
            let there = &mut at[edge.target().index()];
            for mut labels in here.iter().cloned() {
                labels.insert(labels.partition_point(|other| *other < label), label);
                there.insert(labels);
                meter.check_states(there.len() as u64)?;
                meter.poll(None)?;
            }
        }
        if is_end[node.index()] {
            ended.extend(here);
        }
    }
    Ok(ended.len() as u64)
}

fn is_tight(grown: &Grown, edge: EdgeReference<'_, i64>) -> bool {
    grown.costs[edge.source().index()] + *edge.weight() as u128 == grown.costs[edge.target().index()]
}

/// Only the edges that reach a node at its least cost, and only the ends of the best routes.
fn tighten(grown: &Grown) -> (Edges, Vec<u32>) {
    let mut graph = grown.graph.clone();
    graph.clear_edges();
    for edge in grown.graph.edge_references() {
        if is_tight(grown, edge) {
            graph.add_edge(edge.source(), edge.target(), *edge.weight());
        }
    }
    let ends = grown.ends.iter().copied().filter(|end| Some(grown.costs[*end as usize]) == grown.best());
    (graph, ends.collect())
}

/// Works a value out for every route, from `empty` and each move's cost, and joins them all. The outer `None` means that
/// a route can go round a cycle, and the inner one that there is no route.
fn fold_routes<T: Clone>(
    graph: &Edges,
    starts: usize,
    ends: &[u32],
    empty: T,
    extend: impl Fn(T, i64) -> T,
    join: impl Fn(T, T) -> T,
) -> Option<Option<T>> {
    let useful = leading_to(graph, ends);
    let mut at: Vec<Option<T>> = (0..graph.node_count()).map(|node| (node < starts).then(|| empty.clone())).collect();
    for node in toposort(&NodeFiltered::from_fn(graph, |node| useful[node.index()]), None).ok()? {
        for edge in graph.edges(node) {
            let extended = at[node.index()].clone().map(|here| extend(here, *edge.weight()));
            let there = &mut at[edge.target().index()];
            *there = there.take().into_iter().chain(extended).reduce(&join);
        }
    }
    Some(ends.iter().filter_map(|end| at[*end as usize].clone()).reduce(&join))
}
