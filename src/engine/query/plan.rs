//! Decides, for each query, which search serves it and which budgets that search may prune.

use super::Bound;
use crate::diagnostic::Span;
use crate::language::check::QueryKind;

/// The named arguments of a query, other than `to:`, once they are worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct QueryArguments {
    pub bound: Bound,
    pub best: bool,
    pub unordered: bool,
    pub modulus: Option<u64>,
}

/// What is known of a puzzle before it is searched.
pub(crate) struct Facts {
    /// Whether every move costs 1.
    pub uniform: bool,
    /// Whether a move can add to a budget.
    pub refills: bool,
    /// Whether an opponent chooses some of the moves.
    pub has_opponent: bool,
    /// For each budget, its mask in a state's first word, if a state with less of it could be skipped.
    pub budgets: Vec<Result<u64, Unpruned>>,
}

/// Why a budget is not pruned. Of several reasons, the first is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unpruned {
    TurnedOff,
    Opponent,
    NeedsEveryState,
    MoreMayBeWorse(Span),
    ByLayers,
    BeyondFirstWord,
}

pub(crate) struct Plan {
    pub(super) task: Task,
    pub(super) excuse: Excuse,
    /// As in `Facts`, less what this task may not prune.
    pub budgets: Vec<Result<u64, Unpruned>>,
}

/// Which errors a least-cost route excuses. Those in states that cost less always stand, and a query about the
/// least-cost routes sees none in states that cost more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Excuse {
    /// Whether it excuses one in the moves of a state that costs as much as it does.
    pub in_moves: bool,
    /// The same for one in the condition.
    pub in_condition: bool,
}

impl Excuse {
    /// `best` is the least cost of a route, and `cost` that of the state with the error.
    pub fn covers(self, best: Option<u128>, cost: u128, is_in_condition: bool) -> bool {
        let at_same_cost = if is_in_condition { self.in_condition } else { self.in_moves };
        best.is_some_and(|best| best < cost || (best == cost && at_same_cost))
    }
}

/// A query, with the search that the tuned engine gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    /// Whether an error stands depends on costs. So if `method` ignores them and meets one, `by_cost` decides.
    Reachable {
        method: Method,
        by_cost: Option<Method>,
    },
    Shortest(Method),
    Route(Method),
    Seen(Method),
    Costs(Order),
    Along(Order),
    States,
    Longest(AllRoutes),
    Ways {
        routes: AllRoutes,
        best: bool,
        modulus: Option<u64>,
    },
    /// `ways(best: true, unordered: true)`.
    Unordered {
        method: Method,
        modulus: Option<u64>,
    },
    Bottleneck,
    Endless(AllRoutes),
    /// The best play of both sides.
    Play(Verdict),
}

/// What is asked about best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Won,
    Cost,
    Route,
}

/// How to find one route, or the ends of routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// With no edges stored.
    BestFirst(Order),
    /// One move at a time over the stored graph, which keeps to any bound.
    Layers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    BreadthFirst,
    Dijkstra(Priority),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Priority {
    Cost,
    CostThenFreeMoves,
    /// The total spent of the pruned budgets, so that no state is expanded before one that dominates it.
    Spent,
    /// The cost of the dearest move so far.
    DearestMove,
}

/// How to measure all routes at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct AllRoutes {
    /// What to try first, since it stores no edges.
    pub levels: Option<Levels>,
    pub otherwise: Stored,
}

/// The routes that can be measured during one breadth-first search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Levels {
    /// Those with the fewest moves.
    Shortest,
    /// All of them, if every route to a state turns out to have as many moves, as when each move uses something up.
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stored {
    /// Every edge, in topological order.
    Whole,
    /// The same, with only the edges that reach a state at its least cost.
    Tight(Order),
    Layers,
}

impl Plan {
    pub fn new(kind: QueryKind, arguments: QueryArguments, facts: &Facts) -> Self {
        let task = Task::new(kind, arguments, facts);
        let restricted = |budget: &Result<u64, Unpruned>| match (*budget, task.pruning()) {
            (budget, Ok(())) => budget,
            (Ok(_), Err(reason)) => Err(reason),
            (Err(own), Err(reason)) => Err(own.min(reason)),
        };
        Self { task, excuse: task.excuse(facts), budgets: facts.budgets.iter().map(restricted).collect() }
    }

    /// The masks of the budgets that are pruned.
    pub fn pruned(&self) -> Vec<u64> {
        masks(&self.budgets).collect()
    }
}

/// A budget whose cap is 0 has no bits.
fn masks(budgets: &[Result<u64, Unpruned>]) -> impl Iterator<Item = u64> {
    budgets.iter().flatten().copied().filter(|mask| *mask != 0)
}

// Their tasks cannot keep to a bound.
const _: () =
    assert!(!QueryKind::Costs.takes_bound() && !QueryKind::Along.takes_bound() && !QueryKind::States.takes_bound());
const _: () = assert!(!QueryKind::Bottleneck.takes_bound() && !QueryKind::Endless.takes_bound());

impl Task {
    fn new(kind: QueryKind, QueryArguments { bound, best, unordered, modulus }: QueryArguments, facts: &Facts) -> Self {
        let by_cost = facts.cheapest_first(Priority::Cost);
        match kind {
            QueryKind::Reachable if facts.has_opponent => Self::Play(Verdict::Won),
            QueryKind::Shortest if facts.has_opponent => Self::Play(Verdict::Cost),
            QueryKind::Route | QueryKind::Trace if facts.has_opponent => Self::Play(Verdict::Route),
            QueryKind::Reachable => {
                let order = facts.any_order(bound);
                let by_cost = (order != by_cost).then(|| keeping_to(bound, by_cost));
                Self::Reachable { method: keeping_to(bound, order), by_cost }
            }
            QueryKind::Shortest => Self::Shortest(keeping_to(bound, by_cost)),
            QueryKind::Route | QueryKind::Trace => {
                Self::Route(keeping_to(bound, facts.cheapest_first(Priority::CostThenFreeMoves)))
            }
            QueryKind::Seen => Self::Seen(keeping_to(bound, facts.any_order(bound))),
            QueryKind::Costs => Self::Costs(by_cost),
            QueryKind::Along => Self::Along(by_cost),
            QueryKind::States => Self::States,
            QueryKind::Bottleneck => Self::Bottleneck,
            QueryKind::Endless => Self::Endless(every_route(Bound::None)),
            QueryKind::Longest => Self::Longest(match bound {
                Bound::None => AllRoutes { levels: Some(Levels::All), otherwise: Stored::Whole },
                Bound::Within(_) | Bound::Exactly(_) => AllRoutes { levels: None, otherwise: Stored::Layers },
            }),
            QueryKind::Ways if unordered => Self::Unordered { method: keeping_to(bound, by_cost), modulus },
            QueryKind::Ways => {
                let routes = if best { facts.best_routes(bound) } else { every_route(bound) };
                Self::Ways { routes, best, modulus }
            }
        }
    }

    fn excuse(self, facts: &Facts) -> Excuse {
        match self {
            Self::Reachable { .. } | Self::Shortest(_) | Self::Route(_) | Self::Bottleneck => {
                Excuse { in_moves: true, in_condition: true }
            }
            // The error may hide more routes of the same cost, unless every move would add to it.
            Self::Along(_) | Self::Ways { .. } | Self::Unordered { .. } => {
                Excuse { in_moves: facts.uniform, in_condition: false }
            }
            Self::Seen(_) | Self::Costs(_) | Self::States | Self::Longest(_) | Self::Endless(_) | Self::Play(_) => {
                Excuse { in_moves: false, in_condition: false }
            }
        }
    }

    /// Whether the answer is the same without the states that others dominate, and the search can leave them out.
    fn pruning(self) -> Result<(), Unpruned> {
        match self {
            Self::Reachable { method, .. } | Self::Shortest(method) | Self::Route(method) | Self::Seen(method) => {
                match method {
                    Method::BestFirst(_) => Ok(()),
                    Method::Layers => Err(Unpruned::ByLayers),
                }
            }
            Self::Costs(_) | Self::Bottleneck => Ok(()),
            // More of a budget gives the opponent more moves too.
            Self::Play(_) => Err(Unpruned::Opponent),
            Self::Along(_)
            | Self::States
            | Self::Longest(_)
            | Self::Endless(_)
            | Self::Ways { .. }
            | Self::Unordered { .. } => Err(Unpruned::NeedsEveryState),
        }
    }
}

impl Facts {
    fn cheapest_first(&self, priority: Priority) -> Order {
        if self.uniform { Order::BreadthFirst } else { Order::Dijkstra(priority) }
    }

    /// For a query that does not care about costs.
    fn any_order(&self, bound: Bound) -> Order {
        if bound == Bound::None && !self.refills && masks(&self.budgets).next().is_some() {
            Order::Dijkstra(Priority::Spent)
        } else {
            Order::BreadthFirst
        }
    }

    fn best_routes(&self, bound: Bound) -> AllRoutes {
        match keeping_to(bound, self.cheapest_first(Priority::Cost)) {
            Method::BestFirst(order) => {
                AllRoutes { levels: self.uniform.then_some(Levels::Shortest), otherwise: Stored::Tight(order) }
            }
            Method::Layers => AllRoutes { levels: None, otherwise: Stored::Layers },
        }
    }
}

/// Only a breadth-first search knows how many moves it has made, and then only the fewest.
fn keeping_to(bound: Bound, order: Order) -> Method {
    match (bound, order) {
        (Bound::None, _) | (Bound::Within(_), Order::BreadthFirst) => Method::BestFirst(order),
        (Bound::Within(_), Order::Dijkstra(_)) | (Bound::Exactly(_), _) => Method::Layers,
    }
}

fn every_route(bound: Bound) -> AllRoutes {
    match bound {
        Bound::None => AllRoutes { levels: Some(Levels::All), otherwise: Stored::Whole },
        Bound::Within(_) => AllRoutes { levels: Some(Levels::All), otherwise: Stored::Layers },
        Bound::Exactly(_) => AllRoutes { levels: None, otherwise: Stored::Layers },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(kind: QueryKind, bound: Bound, uniform: bool) -> Plan {
        let facts = Facts {
            uniform,
            refills: false,
            has_opponent: false,
            budgets: vec![Ok(0b11), Err(Unpruned::BeyondFirstWord)],
        };
        Plan::new(kind, QueryArguments { bound, ..QueryArguments::default() }, &facts)
    }

    #[test]
    fn queries_about_every_route_prune_nothing() {
        for kind in [QueryKind::Ways, QueryKind::Longest, QueryKind::Along, QueryKind::States, QueryKind::Endless] {
            assert_eq!(plan(kind, Bound::None, true).budgets, [Err(Unpruned::NeedsEveryState); 2]);
        }
    }

    #[test]
    fn a_bound_with_costs_needs_layers_unless_costs_do_not_matter() {
        let shortest = plan(QueryKind::Shortest, Bound::Within(5), false);
        assert_eq!((shortest.task, shortest.pruned()), (Task::Shortest(Method::Layers), vec![]));
        let seen = plan(QueryKind::Seen, Bound::Within(5), false);
        assert_eq!((seen.task, seen.pruned()), (Task::Seen(Method::BestFirst(Order::BreadthFirst)), vec![0b11]));
    }
}
