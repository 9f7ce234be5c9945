//! The facts of a designer's report, taken from the whole state graph.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::bottleneck::{Bottlenecks, bottlenecks};
use super::optimal::{route_to, second_route};
use super::variety::Variety;
use crate::diagnostic::Result;
use crate::engine::{Explored, Model, Route, Solved};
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
    /// `None` if there is no solution.
    pub variety: Option<Variety>,
    /// The fewest moves that lead to a dead state.
    pub stuck: Option<Journey>,
    /// Of `Scene::lead`.
    pub bottlenecks: Option<Bottlenecks>,
    /// The names of the moves that are available in no state.
    pub unused_moves: Vec<String>,
    /// The state that is furthest from the goal without being dead, and how far.
    pub hardest: Option<(State, u128)>,
    pub histogram: Vec<Bar>,
    /// If there is an opponent and a goal, what best play costs, unless the opponent wins. All else ignores the opponent.
    pub best_play: Option<Option<i64>>,
}

/// How many states have a least cost to the goal in `from..=to`.
pub(crate) struct Bar {
    pub from: u128,
    pub to: u128,
    pub states: usize,
}

impl Bar {
    pub fn name(&self) -> String {
        if self.from == self.to { self.from.to_string() } else { format!("{}..{}", self.from, self.to) }
    }
}

impl Census {
    pub fn new(scene: &Scene<'_>) -> Result<Self> {
        let model = scene.model;
        let solved = model.explore(None, model.meter())?.solve()?;
        let explored = &solved.explored;
        let first = solved.first_route()?;
        let mut second = None;
        let mut unavoidable = None;
        let mut variety = None;
        let optimal_routes = solved.count_optimal_routes();
        if let Some(first) = &first {
            let nodes: Vec<u32> = explored.nodes_on(first)?.into_iter().flatten().collect();
            unavoidable = scene.lead().map(|lead| bottlenecks(scene, lead, &solved, &nodes)).transpose()?;
            second = second_route(&solved, first, &nodes)?;
            variety = Some(Variety::new(scene, &solved, first, second.as_ref(), optimal_routes.as_ref())?);
        }
        let dead = || explored.nodes().filter(|node| solved.to_goal(*node).is_none());
        let stuck = dead().next().map(|node| route_to(explored, node)).transpose()?;
        let live = explored.nodes().rev().filter_map(|node| Some((node, solved.to_goal(node)?)));
        let hardest = live.max_by_key(|(_, cost)| *cost);
        let journey = |route: Option<Route>| route.map(|route| Journey::new(scene, &route)).transpose();
        let is_game = model.has_opponent() && model.program().goal.is_some();
        Ok(Self {
            best_play: is_game.then(|| model.shortest()).transpose()?,
            states: explored.nodes().len(),
            edges: explored.edge_count(),
            goal_states: explored.goals.len(),
            dead_states: dead().count(),
            optimal_routes,
            variety,
            bottlenecks: unavoidable,
            unused_moves: unused_moves(model, explored)?,
            first_route: journey(first)?,
            second_route: journey(second)?,
            stuck: journey(stuck)?,
            hardest: hardest.map(|(node, cost)| (model.unpack(&explored.state(node)), cost)),
            histogram: hardest.map_or(Vec::new(), |(_, furthest)| histogram(&solved, furthest)),
        })
    }

    pub fn optimal_routes_text(&self) -> String {
        self.optimal_routes.as_ref().map_or("infinite".to_owned(), BigUint::to_string)
    }
}

fn histogram(solved: &Solved<'_>, furthest: u128) -> Vec<Bar> {
    let span = furthest / HISTOGRAM_BARS + 1;
    let bar = |number: u128| Bar { from: number * span, to: furthest.min((number + 1) * span - 1), states: 0 };
    let mut bars: Vec<Bar> = (0..=furthest / span).map(bar).collect();
    for cost in solved.explored.nodes().filter_map(|node| solved.to_goal(node)) {
        bars[(cost / span) as usize].states += 1;
    }
    bars
}

/// Edges do not say which move they are, so the evaluator tries states until it has seen every move.
fn unused_moves(model: Model<'_>, explored: &Explored<'_>) -> Result<Vec<String>> {
    let moves = &model.program().moves;
    let mut evaluator = model.evaluator();
    let mut used = vec![false; moves.len()];
    for node in explored.nodes().filter(|node| explored.moves(*node).len() > 0) {
        if !used.contains(&false) {
            break;
        }
        let state = explored.state(node);
        let tried = evaluator.attempts(&model.unpack(&state), &mut |attempt| {
            used[attempt.move_index] |= attempt.outcome.is_ok();
            ControlFlow::Continue(())
        });
        tried.map_err(|problem| model.explain(&state, problem))?;
        if node % 1024 == 0 {
            model.meter().poll(None)?;
        }
    }
    Ok(moves.iter().zip(used).filter(|(_, used)| !used).map(|(unused, _)| unused.name.text.clone()).collect())
}
