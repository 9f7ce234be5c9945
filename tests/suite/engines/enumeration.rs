//! Every query against a list of all the routes, on random networks of roads with tolls and budgets.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use mazelang::Engine;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::{load, on, seeds, tuned_options};

const TOWNS: i64 = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    town: i64,
    budgets: [i64; 2],
}

/// A condition as it is written, and what it means.
type Condition = (&'static str, fn(State) -> bool);

const CONDITIONS: [Condition; 8] = [
    ("true", |_| true),
    ("true", |_| true),
    ("true", |_| true),
    ("true", |_| true),
    ("a > 0", |state| state.budgets[0] > 0),
    ("a + b >= 2 or town == 1", |state| state.budgets[0] + state.budgets[1] >= 2 || state.town == 1),
    ("b < 2", |state| state.budgets[1] < 2),
    ("a != 1", |state| state.budgets[0] != 1),
];

/// A `from:` as it is written, and what it makes of a start.
type Opening = (&'static str, fn(State) -> Option<State>);

const OPENINGS: [Opening; 5] = [
    ("", Some),
    ("", Some),
    ("from: { require town != 1 }", |state| (state.town != 1).then_some(state)),
    ("from: { town = (2 - town) / 2 }", |state| Some(State { town: (2 - state.town) / 2, ..state })),
    ("from: { spend(a, town); town = 0 }", |State { town, budgets: [a, b] }| {
        (a >= town).then_some(State { town: 0, budgets: [a - town, b] })
    }),
];

struct Road {
    from: i64,
    to: i64,
    cost: i64,
    /// Spent if negative, refilled if positive.
    changes: [i64; 2],
    condition: Condition,
}

struct Network {
    starts: Vec<i64>,
    caps: [i64; 2],
    roads: Vec<Road>,
    goal: (i64, Condition),
}

#[derive(Clone)]
struct Route {
    states: Vec<State>,
    roads: Vec<usize>,
    cost: i64,
    free_moves: usize,
    dearest: i64,
}

impl Network {
    fn random(random: &mut ChaCha8Rng, acyclic: bool) -> Self {
        let costs: &[i64] = [&[1][..], &[1], &[0, 1], &[0, 1, 2, 3], &[2, 70, 100]].choose(random).unwrap();
        let changes: &[i64] = [&[0, 0, -1][..], &[0, 0, -1, -2], &[0, -1, -1, 1, 2]].choose(random).unwrap();
        let conditions = &CONDITIONS[..random.random_range(4..=CONDITIONS.len())];
        let roads = (0..random.random_range(4..12)).map(|_| {
            let from = random.random_range(0..TOWNS - i64::from(acyclic));
            let to = random.random_range(if acyclic { from + 1 } else { 0 }..TOWNS);
            let changes = [0; 2].map(|_| *changes.choose(random).unwrap());
            Road {
                from,
                to,
                cost: *costs.choose(random).unwrap(),
                changes,
                condition: *conditions.choose(random).unwrap(),
            }
        });
        let roads = roads.collect();
        let starts = (0..random.random_range(1..3)).map(|_| random.random_range(0..3)).collect();
        Self {
            starts,
            caps: [0; 2].map(|_| random.random_range(0..4)),
            roads,
            goal: (random.random_range(2..TOWNS), *conditions.choose(random).unwrap()),
        }
    }

    fn spec(&self) -> String {
        let [a, b] = self.caps;
        let mut spec = format!("var town: 0..{TOWNS} = any of {:?}\nbudget a = {a}\nbudget b = {b}\n", self.starts);
        let is_uniform = self.roads.iter().all(|road| road.cost == 1);
        for (number, road) in self.roads.iter().enumerate() {
            write!(
                spec,
                "move r{number} {{ require town == {} and ({}); town = {}; label = \"{}\"",
                road.from,
                road.condition.0,
                road.to,
                self.label(number)
            )
            .unwrap();
            for (budget, change) in ["a", "b"].iter().zip(road.changes).filter(|(_, change)| *change != 0) {
                write!(spec, "; {}({budget}, {})", if change < 0 { "spend" } else { "refill" }, change.abs()).unwrap();
            }
            spec += &if is_uniform { " }\n".to_owned() } else { format!("; cost = {} }}\n", road.cost) };
        }
        spec + &format!("goal town == {} and ({})\n", self.goal.0, self.goal.1.0)
    }

    /// Every route of at most `most` moves, in the order of their starts and moves.
    fn routes(&self, from: &Opening, most: usize) -> Vec<Route> {
        let mut starts: Vec<State> =
            self.starts.iter().filter_map(|town| from.1(State { town: *town, budgets: self.caps })).collect();
        starts.dedup();
        let start =
            |state: &State| Route { states: vec![*state], roads: Vec::new(), cost: 0, free_moves: 0, dearest: 0 };
        let (mut waiting, mut all): (Vec<Route>, Vec<Route>) = (starts.iter().rev().map(start).collect(), Vec::new());
        while let Some(route) = waiting.pop() {
            let here = route.end();
            for (number, road) in self.roads.iter().enumerate().rev().filter(|_| route.roads.len() < most) {
                let budgets = [0, 1].map(|budget| self.caps[budget].min(here.budgets[budget] + road.changes[budget]));
                if road.from == here.town && road.condition.1(here) && budgets.iter().all(|left| *left >= 0) {
                    let mut longer = Route {
                        cost: route.cost + road.cost,
                        free_moves: route.free_moves + usize::from(road.cost == 0),
                        dearest: route.dearest.max(road.cost),
                        ..route.clone()
                    };
                    longer.states.push(State { town: road.to, budgets });
                    longer.roads.push(number);
                    waiting.push(longer);
                }
            }
            all.push(route);
        }
        all
    }

    /// Some networks have only a few labels, so that routes share them.
    fn label(&self, road: usize) -> String {
        format!("r{}", if self.roads.len().is_multiple_of(2) { road } else { road % 3 })
    }

    fn is_goal(&self, state: State) -> bool {
        state.town == self.goal.0 && self.goal.1.1(state)
    }
}

impl Route {
    fn end(&self) -> State {
        *self.states.last().unwrap()
    }
}

fn spaced<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

fn or_none(answer: Option<impl ToString>) -> String {
    answer.map_or("none".into(), |answer| answer.to_string())
}

/// Each query with its answer, given every route that its `from` and its `bound` allow. Either may be empty.
fn questions(network: &Network, routes: &[&Route], from: &str, bound: &str) -> Vec<(String, String)> {
    let is_bounded = !bound.is_empty();
    let bound = &if is_bounded && !from.is_empty() { format!("{from}, {bound}") } else { format!("{from}{bound}") };
    let solutions = || routes.iter().filter(|route| network.is_goal(route.end()));
    let least = solutions().map(|route| route.cost).min();
    let best = || solutions().filter(|route| Some(route.cost) == least);
    let first = best().min_by_key(|route| route.free_moves);
    let labels = |route: &Route| Vec::from_iter(route.roads.iter().map(|road| network.label(*road)));
    let sorted = |mut labels: Vec<String>| {
        labels.sort();
        labels
    };
    let unordered = best().map(|route| sorted(labels(route))).collect::<BTreeSet<_>>().len();
    let with = |arguments: &str| if bound.is_empty() { arguments.to_owned() } else { format!("{arguments}, {bound}") };
    let mut questions = vec![
        (format!("reachable({bound})"), least.is_some().to_string()),
        (format!("shortest({bound})"), or_none(least)),
        (format!("longest({bound})"), or_none(solutions().map(|route| route.cost).max())),
        (format!("route({bound})"), or_none(first.map(|route| spaced(labels(route))))),
        (
            format!("trace({})", with("10 * town + a")),
            or_none(first.map(|route| spaced(route.states.iter().map(|state| 10 * state.town + state.budgets[0])))),
        ),
        (format!("ways({})", with("best: true, unordered: true")), unordered.to_string()),
        (format!("ways({})", with("best: true, unordered: true, mod: 2")), (unordered % 2).to_string()),
        (format!("ways({bound})"), solutions().count().to_string()),
        (format!("ways({})", with("best: true")), best().count().to_string()),
        (format!("ways({})", with("to: true, mod: 3")), (routes.len() % 3).to_string()),
        (
            format!("seen({})", with("town")),
            spaced(routes.iter().map(|route| route.end().town).collect::<BTreeSet<_>>()),
        ),
        (
            format!("seen({})", with("a, to: town > 1")),
            spaced(
                routes
                    .iter()
                    .map(|route| route.end())
                    .filter(|end| end.town > 1)
                    .map(|end| end.budgets[0])
                    .collect::<BTreeSet<_>>(),
            ),
        ),
    ];
    if !is_bounded {
        let mut costs = BTreeMap::new();
        for route in routes.iter() {
            let least = costs.entry(route.end().town).or_insert(route.cost);
            *least = route.cost.min(*least);
        }
        questions.extend([
            (format!("values(costs({}))", with("town")), spaced(costs.values())),
            (format!("bottleneck({bound})"), or_none(solutions().map(|route| route.dearest).min())),
            (format!("endless({bound})"), "false".into()),
            (
                format!("along({})", with("town")),
                spaced(best().flat_map(|route| &route.states).map(|state| state.town).collect::<BTreeSet<_>>()),
            ),
            (
                format!("states({bound})"),
                routes.iter().map(|route| route.end()).collect::<BTreeSet<_>>().len().to_string(),
            ),
        ]);
    }
    questions
}

#[test]
fn every_query_agrees_with_the_list_of_routes() {
    let mut solved = 0;
    for (seed, mut random) in seeds(300) {
        let network = Network::random(&mut random, seed % 2 == 0);
        let (moves, from) = (random.random_range(0..=5), OPENINGS.choose(&mut random).unwrap());
        let routes = network.routes(from, 5);
        let allowed =
            |test: &dyn Fn(usize) -> bool| routes.iter().filter(|route| test(route.roads.len())).collect::<Vec<_>>();
        let mut asked = questions(&network, &allowed(&|made| made == moves), from.0, &format!("exactly: {moves}"));
        asked.extend(questions(&network, &allowed(&|made| made <= moves), from.0, &format!("within: {moves}")));
        if seed % 2 == 0 {
            asked.extend(questions(&network, &allowed(&|_| true), from.0, ""));
        }
        let text =
            asked.iter().fold(network.spec(), |text, (query, _)| text + &format!("print {query} otherwise \"none\"\n"));
        let spec = load(&text);
        for (name, options) in tuned_options().into_iter().chain([("reference", on(Engine::Reference))]) {
            for (found, (query, answer)) in spec.run("", &options).unwrap().iter().zip(&asked) {
                assert_eq!(found, answer, "{query} with {name}, seed {seed}:\n{text}");
            }
        }
        solved += usize::from(routes.iter().any(|route| network.is_goal(route.end())));
    }
    assert!(solved > 80);
}

#[test]
fn on_networks_with_cycles_every_engine_agrees_with_the_reference() {
    const QUERIES: [&str; 19] = [
        "reachable()",
        "shortest()",
        "route()",
        "longest()",
        "ways()",
        "ways(best: true)",
        "along(town)",
        "bottleneck()",
        "endless()",
        "trace(b)",
        "ways(best: true, unordered: true)",
        "ways(best: true, unordered: true, within: 9)",
        "ways(best: true, unordered: true, exactly: 8)",
        "route(from: { town = 3; refill(a) }, against: town == 1)",
        "values(costs(town))",
        "route(exactly: 23)",
        "route(within: 30)",
        "ways(exactly: 70)",
        "seen(town, exactly: 41)",
    ];
    for (seed, mut random) in seeds(200) {
        let text = Network::random(&mut random, false).spec();
        let spec = load(&text);
        let answers = |options| {
            let puzzle = spec.puzzle("", &options).unwrap();
            QUERIES.map(|query| puzzle.ask(query).map_err(|error| error.to_string()))
        };
        let expected = answers(on(Engine::Reference));
        let (name, options) = tuned_options()[seed as usize % 3].clone();
        assert_eq!(answers(options), expected, "{name}, seed {seed}:\n{text}");
    }
}
