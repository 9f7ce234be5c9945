//! Best play against an opponent: the graph of the states that play can reach, and what is read from their worths.

use super::first_route::{Guide, first_route};
use super::layered::Countdown;
use super::plan::Verdict;
use super::rank::{Rank, total_cost};
use super::retrograde::Arena;
use super::toposort::membership;
use super::{Answer, Bound, RanksToGo, Resources, Scope};
use crate::diagnostic::Result;
use crate::engine::graph::{Batch, Found, OnError, SearchError, Shape, Space, StateGraph, Target};

pub(super) fn answer(verdict: Verdict, scope: Scope<'_>, resources: Resources<'_>) -> Found<Answer> {
    let game = Game::explore(scope, resources)?;
    match scope.bound {
        Bound::None => {
            let ranks = RanksToGo::of_ranks(game.arena().worths(resources.meter)?, game.graph.starts);
            announce(verdict, &mut ranks.guide(&game.graph.graph))
        }
        Bound::Within(moves) => {
            let table = game.arena().worths_within(moves, resources.meter)?;
            let rank_to_go = |node, left| table.worth(node, left);
            announce(verdict, &mut Countdown { graph: &game.graph, moves, rank_to_go })
        }
        Bound::Exactly(_) => unreachable!("the checker refuses `exactly:` against an opponent"),
    }
}

/// `guide` knows what each node is worth. Either side's best move is one that keeps to that.
pub(super) fn announce(verdict: Verdict, guide: &mut impl Guide) -> Found<Answer> {
    let worth = guide.starts().flatten().filter_map(|start| guide.rank_to_go(start)).min();
    Ok(match verdict {
        Verdict::Won => Answer::Bool(worth.is_some()),
        Verdict::Cost => Answer::Cost(worth.map(|worth| total_cost(worth.cost())).transpose()?),
        Verdict::Route => Answer::Route(first_route(guide)?),
    })
}

struct Game {
    graph: StateGraph,
    /// The nodes that meet the target.
    ends: Vec<u32>,
    /// The other nodes without moves.
    dead_ends: Vec<u32>,
    /// For each node, whether the opponent has a move to choose there.
    is_opponents: Vec<bool>,
}

impl Game {
    fn explore(scope: Scope<'_>, resources: Resources<'_>) -> Found<Self> {
        let space = UntilTarget { space: scope.space, target: scope.target };
        let graph = resources.explore(&space, scope.bound.most(), OnError::Stop)?;
        let nodes = 0..graph.states.len() as u32;
        let (mut dead_ends, inner): (Vec<u32>, Vec<u32>) = nodes.partition(|node| graph.moves(*node).len() == 0);
        let ends = select(&graph, &dead_ends, scope.target)?;
        dead_ends.retain(|node| ends.binary_search(node).is_err());
        let opponents = scope.opponent.map(|opponent| select(&graph, &inner, opponent)).transpose()?;
        let is_opponents = membership(graph.states.len(), &opponents.unwrap_or_default());
        Ok(Self { graph, ends, dead_ends, is_opponents })
    }

    fn arena(&self) -> Arena<'_> {
        Arena { graph: &self.graph, ends: &self.ends, maximises: &self.is_opponents }
    }
}

/// Those of `nodes` that meet `condition`.
fn select(graph: &StateGraph, nodes: &[u32], condition: &dyn Target) -> Found<Vec<u32>> {
    let state = |node: &u32| graph.states.state(*node as usize);
    let states: Vec<u64> = nodes.iter().flat_map(state).copied().collect();
    let mut hits = Vec::new();
    match condition.select(&states, &mut hits) {
        Ok(()) => Ok(hits.into_iter().map(|hit| nodes[hit as usize]).collect()),
        Err((position, problem)) => Err(SearchError::InState(state(&nodes[position]).to_vec(), problem)),
    }
}

/// A space in which the states that meet a target have no moves, since play ends there.
struct UntilTarget<'a> {
    space: &'a dyn Space,
    target: &'a dyn Target,
}

impl Space for UntilTarget<'_> {
    fn shape(&self) -> Shape {
        self.space.shape()
    }

    fn starts(&self) -> &[u64] {
        self.space.starts()
    }

    fn expand(&self, states: &[u64], batch: &mut Batch) -> Result<()> {
        let words = self.shape().words;
        let mut hits = Vec::new();
        let (tested, outcome) = match self.target.select(states, &mut hits) {
            Ok(()) => (states.len() / words, Ok(())),
            Err((position, problem)) => (position, Err(problem)),
        };
        let mut done = 0;
        for hit in hits {
            self.space.expand(&states[done * words..hit as usize * words], batch)?;
            batch.push_dead_end(words);
            done = hit as usize + 1;
        }
        self.space.expand(&states[done * words..tested * words], batch)?;
        outcome
    }
}

/// How both sides should play, in every state that play can reach from some starts.
pub(crate) struct Strategy {
    game: Game,
    worths: Vec<Rank>,
    /// The same for the opponent's wish: that play stops short of the target, and soon.
    traps: Vec<Rank>,
}

/// Where best play leads from a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prospect {
    /// To the target, in this many moves of both sides.
    Won(usize),
    /// To a state with no move, likewise.
    Trapped(usize),
    /// We can keep out of such states, but cannot reach the target.
    Endless,
}

impl Strategy {
    /// `scope` has no bound.
    pub fn new(scope: Scope<'_>, resources: Resources<'_>) -> Found<Self> {
        let game = Game::explore(scope, resources)?;
        let worths = game.arena().worths(resources.meter)?;
        let is_ours: Vec<bool> = game.is_opponents.iter().map(|is_opponents| !is_opponents).collect();
        let traps = Arena { graph: &game.graph, ends: &game.dead_ends, maximises: &is_ours }.worths(resources.meter)?;
        Ok(Self { game, worths, traps })
    }

    pub fn states(&self) -> usize {
        self.game.graph.states.len()
    }

    /// Whether some route meets the target, as it might if the opponent helped.
    pub fn has_route(&self) -> bool {
        !self.game.ends.is_empty()
    }

    /// `None`, here and in `choice`, if play cannot reach `state`.
    pub fn prospect(&self, state: &[u64]) -> Option<Prospect> {
        let node = self.game.graph.states.find(state)?;
        let line = std::iter::successors(self.best_move(node), |(_, next)| self.best_move(*next));
        Some(if self.worths[node as usize] != Rank::INFINITE {
            Prospect::Won(line.count())
        } else if self.traps[node as usize] != Rank::INFINITE {
            Prospect::Trapped(line.count())
        } else {
            Prospect::Endless
        })
    }

    /// The position of the best move in `state`, if it has a move.
    pub fn choice(&self, state: &[u64]) -> Option<u32> {
        Some(self.best_move(self.game.graph.states.find(state)?)?.0)
    }

    /// Its position and target.
    fn best_move(&self, node: u32) -> Option<(u32, u32)> {
        let decided = [&self.worths, &self.traps].into_iter().find(|ranks| ranks[node as usize] != Rank::INFINITE);
        let is_best = |(target, cost): (u32, i64)| match decided {
            Some(ranks) => Rank::of_move(cost) + ranks[target as usize] == ranks[node as usize],
            None => self.worths[target as usize] == Rank::INFINITE && self.traps[target as usize] == Rank::INFINITE,
        };
        let (position, (target, _)) = (0..).zip(self.game.graph.moves(node)).find(|(_, edge)| is_best(*edge))?;
        Some((position, target))
    }
}
