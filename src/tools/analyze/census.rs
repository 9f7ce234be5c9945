//! The facts of a designer's report, taken from the whole state graph.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::bottleneck::{Bottlenecks, bottlenecks};
use super::explore;
use super::optimal::{Distances, Walk};
use crate::diagnostic::Result;
use crate::engine::graph::Stop;
use crate::engine::run::Case;
use crate::language::eval::State;
use crate::tools::render::{Journey, Scene};

const HISTOGRAM_BARS: u128 = 16;

pub(crate) struct Census {
    pub states: usize,
    pub edges: usize,
    pub goal_states: usize,
    /// The states that can be reached, and reach no goal.
    pub dead_states: usize,
    /// `None` if there are infinitely many.
    pub optimal_routes: Option<BigUint>,
    pub first_route: Option<Journey>,
    pub second_route: Option<Journey>,
    /// The fewest moves that lead to a dead state.
    pub stuck: Option<Journey>,
    /// Of `Scene::lead`.
    pub bottlenecks: Option<Bottlenecks>,
    /// The names of the moves that are available in no state.
    pub unused_moves: Vec<String>,
    /// The state that is furthest from the goal without being dead, and how far.
    pub hardest: Option<(State, u128)>,
    pub histogram: Vec<Bar>,
}

/// How many states have a least cost to the goal in `from..=to`.
pub(crate) struct Bar {
    pub from: u128,
    pub to: u128,
    pub states: usize,
}

impl Census {
    pub fn new(case: &Case, scene: &Scene<'_>) -> Result<Self> {
        let (graph, goals) = explore(case, None, &case.instance.meter)?;
        let distances = Distances::new(graph, &goals, &case.instance.meter)?;
        let journey = |walk: &Walk| Journey::new(scene, &distances.path(walk)?);
        let first = distances.first_route();
        let dead = || distances.nodes().filter(|node| distances.to_goal(*node).is_none());
        let hardest =
            distances.nodes().rev().filter_map(|node| Some((node, distances.to_goal(node)?))).max_by_key(|far| far.1);
        let lead = scene.lead().zip(first.as_ref());
        Ok(Self {
            states: distances.nodes().len(),
            edges: distances.graph.graph.edge_count(),
            goal_states: goals.len(),
            dead_states: dead().count(),
            optimal_routes: distances.optimal_routes(),
            bottlenecks: lead.map(|(lead, first)| bottlenecks(scene, lead, &distances, first)).transpose()?,
            unused_moves: unused_moves(case, &distances)?,
            first_route: first.as_ref().map(journey).transpose()?,
            second_route: first.and_then(|first| distances.second_route(&first)).as_ref().map(journey).transpose()?,
            stuck: dead().next().map(|node| journey(&distances.route_to(node))).transpose()?,
            hardest: hardest
                .map(|(node, cost)| (scene.puzzle.unpack(distances.graph.states.state(node as usize)), cost)),
            histogram: hardest.map_or(Vec::new(), |(_, furthest)| histogram(&distances, furthest)),
        })
    }

    pub fn optimal_routes_text(&self) -> String {
        self.optimal_routes.as_ref().map_or("infinite".to_owned(), BigUint::to_string)
    }
}

fn histogram(distances: &Distances, furthest: u128) -> Vec<Bar> {
    let span = furthest / HISTOGRAM_BARS + 1;
    let bar = |number: u128| Bar { from: number * span, to: furthest.min((number + 1) * span - 1), states: 0 };
    let mut bars: Vec<Bar> = (0..=furthest / span).map(bar).collect();
    distances
        .nodes()
        .filter_map(|node| distances.to_goal(node))
        .for_each(|cost| bars[(cost / span) as usize].states += 1);
    bars
}

/// Edges do not say which move they are, so the evaluator tries states until it has seen every move.
fn unused_moves(case: &Case, distances: &Distances) -> Result<Vec<String>> {
    let (puzzle, moves) = (case.puzzle()?, &case.instance.program.moves);
    let (mut evaluator, mut state, mut used) = (puzzle.evaluator(), State::default(), vec![false; moves.len()]);
    for node in distances.nodes().filter(|node| !distances.graph.edges(*node).is_empty()) {
        if !used.contains(&false) {
            break;
        }
        let packed = distances.graph.states.state(node as usize);
        puzzle.unpack_into(packed, &mut state);
        let tried = evaluator.attempts(&state, &mut |attempt| {
            used[attempt.move_index] |= attempt.outcome.is_ok();
            ControlFlow::Continue(())
        });
        tried.map_err(|problem| case.explain(Stop::Fault(packed.to_vec(), problem)))?;
        if node % 1024 == 0 {
            case.instance.meter.poll(None)?;
        }
    }
    Ok(moves.iter().zip(used).filter(|(_, used)| !used).map(|(unused, _)| unused.name.text.clone()).collect())
}
