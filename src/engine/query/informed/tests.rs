//! Each search against the reference engine, on random graphs with heuristics made from their true distances.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Guidance, Technique};
use crate::diagnostic::{Code, Problem, Result};
use crate::engine::graph::{Batch, DEAD, Found, Heuristic, Heuristics, Shape, Space, Target, Walker};
use crate::engine::query::{
    Answer, Bound, Facts, Labeller, Plan, QueryArguments, Resources, Reuse, Scope, Work, reference, tuned,
};
use crate::language::check::QueryKind;
use crate::meter::{Limits, Meter};
use crate::platform::Workers;

const TECHNIQUES: [Technique; 4] = [Technique::DepthFirst, Technique::Greedy, Technique::AStar, Technique::IdaStar];

/// A state's last word is its node, and any other is 0.
struct Graph {
    shape: Shape,
    starts: Vec<u64>,
    moves: Vec<Vec<(usize, i64)>>,
    ends: Vec<bool>,
    /// A node that has an error in place of its moves.
    faulty: Option<usize>,
}

fn nodes(states: &[u64], words: usize) -> impl Iterator<Item = usize> {
    states.chunks(words).map(move |state| state[words - 1] as usize)
}

fn push_node(states: &mut Vec<u64>, node: usize, words: usize) {
    states.extend((1..words).map(|_| 0).chain([node as u64]));
}

impl Space for Graph {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn starts(&self) -> &[u64] {
        &self.starts
    }

    fn expand(&self, states: &[u64], batch: &mut Batch) -> Result<()> {
        for node in nodes(states, self.shape.words) {
            if self.faulty == Some(node) {
                return Err(Problem::new(Code::Arithmetic, "faulty"));
            }
            for (target, cost) in &self.moves[node] {
                push_node(&mut batch.targets, *target, self.shape.words);
                batch.costs.extend((!self.shape.uniform).then_some(cost));
            }
            batch.ends.push(self.shape.count(&batch.targets) as u32);
        }
        Ok(())
    }
}

impl Target for Graph {
    fn select(&self, states: &[u64], hits: &mut Vec<u32>) -> Result<(), (usize, Problem)> {
        hits.extend((0..).zip(nodes(states, self.shape.words)).filter(|(_, node)| self.ends[*node]).map(|hit| hit.0));
        Ok(())
    }
}

impl Labeller for Graph {
    fn labels(&self, _: &[u64], positions: &[u32]) -> Found<Vec<u32>> {
        Ok(positions.to_vec())
    }
}

impl Graph {
    /// Many moves stay near their node, so that routes meet and there are walks.
    fn random(random: &mut ChaCha8Rng, size: usize, costs: &[i64], ends: usize) -> Self {
        let words = *[1, 1, 2, 5].choose(random).unwrap();
        let shape = Shape { words, bits: 64 * words as u32 - 24, uniform: costs == [1] };
        let mut moves = vec![Vec::new(); size];
        for (node, own) in moves.iter_mut().enumerate() {
            for _ in 0..random.random_range(0..6) {
                let near = (node ^ random.random_range(0..8)).min(size - 1);
                let target = if random.random_bool(0.6) { near } else { random.random_range(0..size) };
                own.push((target, *costs.choose(random).unwrap()));
            }
        }
        let mut graph = Self { shape, starts: Vec::new(), moves, ends: vec![false; size], faulty: None };
        for node in rand::seq::index::sample(random, size, size.min(3)).into_iter().skip(random.random_range(0..3)) {
            push_node(&mut graph.starts, node, words);
        }
        for _ in 0..ends {
            graph.ends[random.random_range(0..size)] = true;
        }
        graph
    }

    fn distances(&self) -> Vec<u128> {
        let mut distances = Vec::from_iter(self.ends.iter().map(|is_end| if *is_end { 0 } else { u128::MAX }));
        loop {
            let before = distances.clone();
            for (node, moves) in self.moves.iter().enumerate() {
                for (target, cost) in moves {
                    distances[node] = distances[node].min(distances[*target].saturating_add(*cost as u128));
                }
            }
            if distances == before {
                return distances;
            }
        }
    }

    fn answer(&self, kind: QueryKind, bound: Bound, engine: Engine<'_>, work: &Work) -> String {
        let facts = Facts { uniform: self.shape.uniform, refills: false, has_opponent: false, budgets: Vec::new() };
        let plan = Plan::new(kind, QueryArguments { bound, ..QueryArguments::default() }, &facts);
        let scope = Scope { space: self, target: self, bound, opponent: None, labeller: self };
        let threads = if let Engine::Informed(_, threads) = engine { threads } else { 1 };
        let resources =
            Resources { meter: &Meter::start(Limits::default()), workers: &Workers::new(Some(threads)), work };
        let found = match engine {
            Engine::Reference => reference::answer(&plan, scope, resources, &mut |_, _| Ok(())),
            Engine::Informed(guidance, _) => {
                tuned::answer(&plan, scope, resources, Reuse::default(), Some(guidance), &mut |_, _| Ok(()))
            }
        };
        match found {
            Ok(Answer::Bool(answer)) => answer.to_string(),
            Ok(Answer::Cost(cost)) => format!("{cost:?}"),
            Ok(Answer::Route(path)) => format!("{path:?}"),
            Ok(_) => unreachable!(),
            Err(error) => error.into_problem().message.clone(),
        }
    }
}

#[derive(Clone, Copy)]
enum Engine<'a> {
    Reference,
    /// With a number of threads.
    Informed(Guidance<'a>, usize),
}

struct Table {
    estimates: Vec<u32>,
    words: usize,
    walker: Option<Walker>,
}

impl Heuristic for Table {
    fn estimate(&self, states: &[u64], estimates: &mut Vec<u32>) {
        estimates.extend(nodes(states, self.words).map(|node| self.estimates[node]));
    }

    fn walker(&self) -> Option<Walker> {
        self.walker
    }
}

/// Gives its tables one by one.
struct Series<'a>(&'a [Arc<Table>], AtomicUsize);

impl Heuristics for Series<'_> {
    fn improved(&self, _: u64) -> Result<Option<Arc<dyn Heuristic>>> {
        Ok(self.0.get(self.1.fetch_add(1, Relaxed)).map(|table| table.clone() as Arc<dyn Heuristic>))
    }
}

/// Dividing and capping distances keeps them consistent.
fn random_table(random: &mut ChaCha8Rng, graph: &Graph, distances: &[u128]) -> Arc<Table> {
    let (divisor, cap) = (random.random_range(1..4), *[0, 2, 5, u128::from(DEAD - 1)].choose(random).unwrap());
    let dead = if random.random() { DEAD } else { cap as u32 };
    let estimate = |distance: &u128| if *distance == u128::MAX { dead } else { (distance / divisor).min(cap) as u32 };
    let words = graph.shape.words;
    let walker = Walker { word: words - 1, shift: random.random_range(0..2), bits: random.random_range(1..9) };
    Table {
        estimates: distances.iter().map(estimate).collect(),
        words,
        walker: random.random_bool(0.5).then_some(walker),
    }
    .into()
}

const COSTS: [&[i64]; 6] = [&[1], &[1], &[0, 1], &[0, 0, 0, 2], &[1, 2, 3], &[0, 1, 70, 5_000_000_000, i64::MAX]];
const KINDS: [QueryKind; 3] = [QueryKind::Reachable, QueryKind::Shortest, QueryKind::Route];

#[test]
fn every_search_gives_the_reference_answers() {
    let work = Work::default();
    for seed in 0..600 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (size, ends) = (random.random_range(3..300), random.random_range(0..4));
        let graph = Graph::random(random, size, COSTS[seed as usize % COSTS.len()], ends);
        let distances = graph.distances();
        let tables = Vec::from_iter((0..3).map(|_| random_table(random, &graph, &distances)));
        let bound = if random.random_bool(0.2) { Bound::Within(random.random_range(0..8)) } else { Bound::None };
        for kind in KINDS {
            let expected = graph.answer(kind, bound, Engine::Reference, &Work::default());
            for technique in TECHNIQUES {
                let guidance = Guidance { heuristics: &Series(&tables, 0.into()), forced: Some(technique) };
                let found = graph.answer(kind, bound, Engine::Informed(guidance, 1), &work);
                assert_eq!(found, expected, "seed {seed}, {kind:?} by {technique:?}");
            }
        }
    }
    let efforts = work.efforts.all();
    assert!(TECHNIQUES.iter().all(|technique| efforts[technique].answers > 300), "{efforts:?}");
}

#[test]
fn an_error_is_the_usual_one_unless_its_state_is_skipped() {
    let mut errors = 0;
    for seed in 0..200 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut graph = Graph::random(random, 30, COSTS[seed as usize % COSTS.len()], 1);
        let faulty = random.random_range(0..30);
        graph.moves[faulty].clear();
        let tables = [random_table(random, &graph, &graph.distances())];
        for (kind, technique) in KINDS.into_iter().zip(TECHNIQUES.into_iter().skip(1)) {
            let [skipped, usual] = [None, Some(faulty)].map(|faulty| {
                graph.faulty = faulty;
                graph.answer(kind, Bound::None, Engine::Reference, &Work::default())
            });
            let guidance = Guidance { heuristics: &Series(&tables, 0.into()), forced: Some(technique) };
            let found = graph.answer(kind, Bound::None, Engine::Informed(guidance, 1), &Work::default());
            assert!(found == usual || found == skipped, "seed {seed}, {kind:?}: {found}");
            errors += usize::from(found == "faulty");
        }
    }
    assert!(errors > 10, "{errors}");
}

#[test]
fn answers_and_counts_do_not_depend_on_threads() {
    for (seed, costs) in (0..).zip([&[1][..], &[1, 2], &[0, 1]]) {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let graph = Graph::random(random, 400_000, costs, 1);
        let estimates = graph.distances().into_iter().map(|distance| distance.min(2) as u32).collect();
        let tables = [Arc::new(Table { estimates, words: graph.shape.words, walker: None })];
        for technique in [Technique::AStar, Technique::IdaStar] {
            let [alone, shared] = [1, 2].map(|threads| {
                let work = Work::default();
                let guidance = Guidance { heuristics: &Series(&tables, 0.into()), forced: Some(technique) };
                let route = graph.answer(QueryKind::Route, Bound::None, Engine::Informed(guidance, threads), &work);
                format!("{route} {work:?}")
            });
            assert_eq!(alone, shared);
        }
    }
}
