//! Holds operators and estimates to every edge of small random specs.

#[path = "../../../tests/suite/engines/puzzle_writer.rs"]
mod puzzle_writer;
#[path = "../../../tests/suite/engines/spec_writer.rs"]
mod spec_writer;
#[path = "../../../tests/suite/engines/templates.rs"]
mod templates;

use indexmap::IndexSet;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::analysis::{Analysis, Progress};
use super::ground::{Code, Grounding, Revision};
use super::ladder::Ladder;
use super::operator::Operator;
use super::parts::{GONE, Part, Parts, View};
use super::projection::Charging;
use super::{Bounds, Setting};
use crate::diagnostic::Source;
use crate::engine::graph::{Batch, DEAD, Heuristic};
use crate::engine::puzzle::{Probe, Puzzle};
use crate::engine::{Input, Settings, Spec};
use crate::language::check::LoadOptions;
use crate::language::eval::Value;
use crate::platform::Workers;

const MOST_STATES: usize = 600;
const MOST_STEPS: u64 = 400_000;

/// The first states that can be reached, and the moves of those that have no error.
struct Sample {
    puzzle: Puzzle,
    states: IndexSet<Vec<u64>>,
    edges: Vec<(usize, usize, u64)>,
    goals: Vec<usize>,
}

impl Sample {
    fn of(text: &str) -> Option<Self> {
        let spec = Spec::new(Source::new("random", text), None, &LoadOptions::default());
        let spec = spec.unwrap_or_else(|error| panic!("{error} on line {:?} of\n{text}", error.reports()[0].line()));
        let case = spec.cases(&Input::none(), &Settings::default()).ok()?.remove(0);
        let puzzle = Puzzle::packed(case.instance.clone()).ok()?;
        let words = puzzle.shape().words;
        let mut states = IndexSet::<Vec<u64>>::from_iter(puzzle.starts().chunks(words).map(<[u64]>::to_vec));
        let mut edges = Vec::new();
        for from in 0..MOST_STATES {
            let mut batch = Batch::default();
            let Some(state) = states.get_index(from) else { break };
            if puzzle.interpret(state, &mut batch).is_ok() {
                edges.extend(
                    batch.moves(0, words).map(|(to, cost)| (from, states.insert_full(to.to_vec()).0, cost as u64)),
                );
            }
        }
        let mut sample = Self { puzzle, states, edges, goals: Vec::new() };
        let mut read = sample.goal().reader();
        let goals = (0..sample.states.len())
            .filter(|state| matches!(read(&sample.states[*state]), Ok(Value::Bool(true))))
            .collect();
        drop(read);
        sample.goals = goals;
        Some(sample)
    }

    fn goal(&self) -> Probe<'_> {
        let expr = self.puzzle.instance.program.goal.as_ref().unwrap();
        Probe { puzzle: &self.puzzle, expr, locals: &[], queries: None }
    }

    /// With every part shown that can be.
    fn ground(&self, code: Code<'_>, is_by_entry: bool) -> Option<(Parts, Grounding)> {
        let layout = self.puzzle.layout().unwrap();
        let mut view = View::default();
        view.shown.extend((0..layout.vars.len()).map(Part::Var).chain([Part::Board]));
        view.by_entry.extend((0..layout.vars.len()).filter(|_| is_by_entry));
        loop {
            let parts = Parts::new(&self.puzzle, layout, &view, self.puzzle.starts()).unwrap()?;
            let mut grounding = Grounding::default();
            match grounding.resume(code, self.goal(), layout, &parts, MOST_STEPS).unwrap() {
                None => return grounding.is_finished().then_some((parts, grounding)),
                Some((Revision::PiecesRoam, _)) => view.pieces_roam = true,
                Some((Revision::Parts { written: Some(part), .. }, _)) => view.shown.retain(|shown| *shown != part),
                Some(_) => return None,
            }
        }
    }

    fn has_overlaps(&self, parts: &Parts, states: usize) -> bool {
        let overlaps = |state: &Vec<u64>, kind| !parts.places_in(kind, state).is_sorted_by(|a, b| a < b);
        self.states.iter().take(states).any(|state| (0..parts.kinds.len()).any(|kind| overlaps(state, kind)))
    }

    fn check_estimates(&self, heuristic: &dyn Heuristic, context: &str) -> bool {
        let mut estimates = Vec::new();
        heuristic.estimate(&self.states.iter().flatten().copied().collect::<Vec<u64>>(), &mut estimates);
        let sketch =
            |state: usize| format!("{}\nestimate {}", self.puzzle.sketch(&self.states[state]), estimates[state]);
        for &goal in &self.goals {
            assert!(estimates[goal] == 0, "{context}\n{}", sketch(goal));
        }
        for &(from, to, cost) in &self.edges {
            let is_consistent = estimates[to] == DEAD || u64::from(estimates[from]) <= cost + u64::from(estimates[to]);
            assert!(is_consistent, "{context}\n{}\ncost {cost} to\n{}", sketch(from), sketch(to));
        }
        estimates.iter().any(|estimate| (2..DEAD).contains(estimate))
    }
}

/// Whether the operator holds in `from`, and takes each token to where `to` has it.
fn explains(operator: &Operator, parts: &Parts, from: &[u64], to: &[u64]) -> bool {
    (0..parts.kinds.len()).all(|kind| {
        let (action, mut before, after) =
            (operator.action(parts, kind), parts.places_in(kind, from), parts.places_in(kind, to));
        if before.is_empty() && parts.kinds[kind].may_be_gone {
            before.push(GONE);
        }
        let moved = |place: &u32| action.moves.iter().find(|own| own.0 == *place).map_or(*place, |own| own.1);
        let expected = Vec::from_iter(before.iter().map(moved).filter(|place| *place != GONE));
        action.occupied.iter().all(|place| before.contains(place))
            && !action.vacant.iter().any(|place| before.contains(place))
            && expected.iter().all(|place| after.contains(place))
            && (action.creates || expected.len() == after.len())
    })
}

fn samples(count: u64) -> impl Iterator<Item = (String, Sample)> {
    let factor: u64 = std::env::var("MAZE_TEST_ROUNDS").map_or(1, |factor| factor.parse().unwrap());
    (0..count * factor).filter_map(|seed| {
        let write = if seed % 2 == 0 { puzzle_writer::random_puzzle } else { spec_writer::random_spec };
        let text = write(&mut ChaCha8Rng::seed_from_u64(seed));
        Some((format!("seed {seed}:\n{text}"), Sample::of(&text)?))
    })
}

#[test]
fn an_operator_explains_every_edge_and_every_goal() {
    let mut checked = 0;
    for (context, sample) in samples(200) {
        let is_by_entry = context.len().is_multiple_of(3);
        let starts = sample.puzzle.shape().count(sample.puzzle.starts());
        let Some((parts, moves)) =
            sample.ground(Code::Moves, is_by_entry).filter(|own| !sample.has_overlaps(&own.0, starts))
        else {
            continue;
        };
        assert!(!sample.has_overlaps(&parts, usize::MAX), "{context}");
        for &(from, to, cost) in sample.edges.iter().step_by(1 + sample.edges.len() / 60) {
            let (from, to) = (&sample.states[from], &sample.states[to]);
            let is_explained = moves
                .operators
                .iter()
                .any(|(operator, price)| price.cost <= cost && explains(operator, &parts, from, to));
            assert!(is_explained, "{context}\n{}\nto\n{}", sample.puzzle.sketch(from), sample.puzzle.sketch(to));
        }
        checked += usize::from(sample.edges.len() > 10);
        // The goal is grounded on the cells that the moves have been seen to keep to.
        let Some((own, goal)) = sample.ground(Code::Goal(&[]), is_by_entry) else { continue };
        if own.kinds[..1.min(own.kinds.len())].iter().zip(&parts.kinds).all(|(a, b)| a.places == b.places) {
            for state in sample.goals.iter().take(20).map(|goal| &sample.states[*goal]) {
                let is_explained = goal.operators.keys().any(|operator| explains(operator, &own, state, state));
                assert!(is_explained, "{context}\n{}", sample.puzzle.sketch(state));
            }
        }
    }
    assert!(checked > 70, "{checked}");
}

#[test]
fn every_estimate_is_consistent_and_0_at_goals() {
    let (workers, mut informative) = (Workers::new(Some(1)), 0);
    for (context, sample) in samples(300) {
        let setting = Setting { goal: sample.goal(), starts: sample.puzzle.starts(), workers: &workers };
        let layout = sample.puzzle.layout().unwrap();
        let mut progress = Analysis::begin(setting, layout).unwrap();
        while let Progress::Unfinished(analysis) = progress {
            progress = analysis.advance(setting, layout, 4 * MOST_STEPS).unwrap();
        }
        let Progress::Finished(parts, abstraction) = progress else { continue };
        let mut ladder = Ladder::new(&parts, abstraction, layout.words);
        for units in 1..=4 {
            for charging in [Charging::Shares, Charging::Whole] {
                if ladder.can_build(setting, units, 100_000) {
                    let estimator = ladder.build(setting, units, charging).unwrap();
                    let says_much =
                        sample.check_estimates(&estimator, &format!("{units} units, {charging:?}, {context}"));
                    informative += usize::from(says_much && units == 2 && charging == Charging::Whole);
                }
            }
        }
    }
    assert!(informative > 45, "{informative}");
}

#[test]
fn all_pegs_but_one_must_be_jumped() {
    let sample = Sample::of(
        "board 4 by 5
         pieces pegs at cells() - top_left
         move jump(peg in pegs, d in orthogonal) { require peg + d in pegs; remove(pegs[peg + d]); step(peg, d * 2) }
         goal len(pegs) == 1",
    )
    .unwrap();
    let setting = Setting { goal: sample.goal(), starts: sample.puzzle.starts(), workers: &Workers::new(Some(1)) };
    let heuristic = Bounds::default().improved(setting, 1 << 24).unwrap().unwrap();
    let mut estimates = Vec::new();
    heuristic.estimate(setting.starts, &mut estimates);
    assert_eq!(estimates, [18]);
    sample.check_estimates(&*heuristic, "pegs");
}
