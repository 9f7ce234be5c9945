//! Finds the `require`s at the edge of what can be reached, by searching on as if one had let a move through.
//!
//! The states beyond may not fit the packed layout, which rests on the `require`s, so this search keeps them whole.

use std::ops::{ControlFlow, Range};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::survey::Survey;
use super::waiver::Waiver;
use crate::diagnostic::{Result, Span};
use crate::language::check::{Expr, Statement, StatementKind};
use crate::language::eval::{Blocked, Evaluator, Obstacle, State, Value};
use crate::tools::render::Scene;

/// Of the states that can be reached, and as many again of those beyond.
const MOST_STATES: usize = 150_000;
/// Work is counted in loop rounds, of which each attempt at a move has at least one, and in the values that are copied.
const MOST_WORK: u64 = 2_500_000;
/// The search beyond the edge gets this, and `WORK_FACTOR` times what it took to get there, up to half of `MOST_WORK`.
const WORK_BEYOND: u64 = 100_000;
const WORK_FACTOR: u64 = 3;
/// It gets this too if a gate has a site, since much of the board may lie behind that.
const WORK_BEYOND_A_SITE: u64 = 800_000;
/// A loop may never end without its `require`.
const ROUNDS_A_STATE: u64 = 50_000;
const GATES_KEPT: usize = 16;

/// A move that a `require` stops, in a state that can be reached.
#[derive(Clone)]
pub(super) struct Gate {
    pub state: State,
    /// The fewest moves that lead to `state`.
    pub depth: usize,
    pub refusal: Refusal,
    pub label: String,
    pub site: Option<Site>,
    /// Whether the goal could be reached if this one move were let through.
    pub is_all_that_stops: bool,
}

#[derive(Clone)]
pub(super) struct Refusal {
    pub move_index: usize,
    pub arguments: Vec<Value>,
    pub blocked: Blocked,
}

/// A cell that the move would have put a mover on, or else written, and that no other move does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Site {
    pub cell: usize,
    /// A position in `Survey::footprints`.
    pub mover: Option<usize>,
}

struct Node {
    state: State,
    depth: usize,
    /// The first gate on the way here, and how many there were.
    past: Option<(usize, usize)>,
}

struct Search<'a> {
    scene: &'a Scene<'a>,
    survey: &'a Survey<'a>,
    goal: &'a Expr,
    evaluator: Evaluator<'a>,
    waiver: &'a Waiver,
    /// The author's `require`s, but for those without which a move does not end.
    requires: Vec<Span>,
    classes: Vec<Range<usize>>,
    /// The budgets of which more is never worse.
    prunable: Vec<usize>,
    nodes: Vec<Node>,
    /// For a state without those budgets, the most of each that it has been met with.
    seen: HashMap<State, SmallVec<[i64; 2]>>,
    gates: Vec<Gate>,
    work_left: u64,
    most_states: usize,
}

/// The gate on the way to the goal comes first, if one is found. The others are locks that keep something from a site.
pub(super) fn gates<'a>(scene: &'a Scene<'a>, survey: &'a Survey<'a>, goal: &'a Expr) -> Result<Vec<Gate>> {
    let mut requires = Vec::new();
    for outer in scene.model.program().move_statements() {
        outer.walk(&mut |statement| {
            if matches!(statement.kind, StatementKind::Require(..)) && !statement.is_built_in_require() {
                requires.push(statement.span);
            }
        });
    }
    if requires.is_empty() {
        return Ok(Vec::new());
    }
    let waiver = Waiver::default();
    let watcher = |evaluator: &mut Evaluator<'_>, statement: &Statement| waiver.decide(evaluator, statement);
    let search = || {
        let mut search = Search::new(scene, survey, goal, &waiver, requires.clone());
        search.evaluator.watcher = Some(&watcher);
        search.run().map(|decisive| (decisive, search.gates))
    };
    let (mut decisive, all) = search()?;
    if decisive.is_none() && waiver.extend_to_terrain() {
        decisive = search()?.0;
    }
    let mut gates = Vec::from_iter(decisive);
    for gate in all.into_iter().filter(|gate| gate.site.is_some()) {
        if gates.len() < GATES_KEPT && gates.iter().all(|known| known.site != gate.site) {
            gates.push(gate);
        }
    }
    Ok(gates)
}

impl<'a> Search<'a> {
    fn new(
        scene: &'a Scene<'a>,
        survey: &'a Survey<'a>,
        goal: &'a Expr,
        waiver: &'a Waiver,
        requires: Vec<Span>,
    ) -> Self {
        let model = scene.model;
        Self {
            scene,
            survey,
            goal,
            evaluator: model.evaluator(),
            waiver,
            requires,
            classes: model.schema().classes(),
            prunable: (0..model.schema().caps.len()).filter(|budget| model.more_only_helps(*budget)).collect(),
            nodes: Vec::new(),
            seen: HashMap::default(),
            gates: Vec::new(),
            work_left: MOST_WORK,
            most_states: MOST_STATES,
        }
    }

    /// The first gate of a way to the goal with the fewest.
    fn run(&mut self) -> Result<Option<Gate>> {
        let model = self.scene.model;
        for start in model.starts().take(MOST_STATES) {
            self.add(Node { state: model.unpack(&start), depth: 0, past: None });
        }
        let mut first = 0;
        while first < self.nodes.len() {
            if let Some((gate, passed)) = self.flood(first)? {
                return Ok(Some(Gate { is_all_that_stops: passed == 1, ..self.gates[gate].clone() }));
            }
            let is_edge = first == 0;
            if is_edge {
                self.work_left = WORK_BEYOND + (WORK_FACTOR * (MOST_WORK - self.work_left)).min(MOST_WORK / 2);
                self.most_states = self.nodes.len() + MOST_STATES;
            }
            let layer = first..self.nodes.len();
            first = layer.end;
            for node in layer {
                self.cross(node)?;
            }
            if is_edge && self.gates.iter().any(|gate| gate.site.is_some()) {
                self.work_left += WORK_BEYOND_A_SITE;
            }
        }
        Ok(None)
    }

    /// Makes the available moves of the nodes from `first` on. It ends at a goal, with the `past` of that.
    fn flood(&mut self, first: usize) -> Result<Option<(usize, usize)>> {
        let mut next = first;
        while next < self.nodes.len() && self.work_left > 0 {
            let Node { state, depth, past } = &self.nodes[next];
            let (state, depth, past) = (state.clone(), *depth + 1, *past);
            next += 1;
            self.evaluator.state.clone_from(&state);
            let before = self.evaluator.allow_rounds(ROUNDS_A_STATE);
            if past.is_some() && matches!(self.evaluator.condition(self.goal), Ok(true)) {
                return Ok(past);
            }
            self.work_left = self.work_left.saturating_sub(self.evaluator.rounds() - before);
            for (state, _) in self.attempts(&state, None)?.available {
                self.add(Node { state, depth, past });
            }
        }
        Ok(None)
    }

    /// Lets through each move of a node that a `require` stops.
    fn cross(&mut self, node: usize) -> Result<()> {
        if self.work_left == 0 {
            return Ok(());
        }
        let Node { state: from, depth, past } = &self.nodes[node];
        let (from, depth, past) = (from.clone(), *depth, *past);
        for refusal in self.attempts(&from, None)?.refused {
            if self.work_left == 0 || !self.requires.contains(&refusal.blocked.span) {
                continue;
            }
            let parameters = self.scene.model.program().moves[refusal.move_index].parameters.len();
            self.waiver.offer(refusal.blocked.span, parameters);
            let forced = self.attempts(&from, Some(&refusal))?.available;
            let Some(moment) = self.waiver.withdraw() else { continue };
            for (state, label) in forced {
                let site = [&moment, &state].into_iter().find_map(|to| self.survey.new_site(self.scene, &from, to));
                let (gate, passed) = past.unwrap_or((self.gates.len(), 0));
                if self.add(Node { state, depth: depth + 1, past: Some((gate, passed + 1)) }) && past.is_none() {
                    let (state, refusal) = (from.clone(), refusal.clone());
                    self.gates.push(Gate { state, depth, refusal, label, site, is_all_that_stops: false });
                }
            }
        }
        Ok(())
    }

    /// Every attempt from a state, or those of one refusal. An error of the spec only ends them: it may be that no
    /// real route meets it.
    fn attempts(&mut self, from: &State, only: Option<&Refusal>) -> Result<Attempts> {
        self.scene.model.meter().poll(None)?;
        let mut found = Attempts::default();
        let before = self.evaluator.allow_rounds(ROUNDS_A_STATE);
        self.evaluator.labelled = only.is_some();
        let chosen = only.map(|refusal| (refusal.move_index, &refusal.arguments[..]));
        let tried = self.evaluator.attempts_among(from, chosen, &mut |attempt| {
            match attempt.outcome {
                Ok(moved) => found.available.push((moved.state.clone(), attempt.label)),
                Err(blocked @ Blocked { obstacle: Obstacle::Require, .. }) if self.requires.contains(&blocked.span) => {
                    let (move_index, arguments) = (attempt.move_index, attempt.arguments.to_vec());
                    found.refused.push(Refusal { move_index, arguments, blocked });
                }
                Err(_) => {}
            }
            ControlFlow::Continue(())
        });
        self.evaluator.forgiving = false;
        let copied = found.available.len() as u64 * size_of_state(from);
        self.work_left = self.work_left.saturating_sub(1 + copied + self.evaluator.rounds() - before);
        match (tried, only) {
            (Err(problem), _) if problem.code.is_limit() => return Err(problem),
            (Err(problem), Some(refusal)) if problem.code.is_exhaustion() => {
                self.requires.retain(|span| *span != refusal.blocked.span);
            }
            _ => {}
        }
        Ok(found)
    }

    /// Whether it is new.
    fn add(&mut self, mut node: Node) -> bool {
        if self.nodes.len() >= self.most_states {
            return false;
        }
        for class in &self.classes {
            node.state.pieces[class.clone()].sort_unstable();
        }
        let mut key = node.state.clone();
        for budget in &self.prunable {
            key.budgets[*budget] = 0;
        }
        let mut is_new = false;
        let most = self.seen.entry(key).or_insert_with(|| {
            is_new = true;
            node.state.budgets.clone()
        });
        for (most, left) in most.iter_mut().zip(&node.state.budgets) {
            is_new |= left > most;
            *most = (*most).max(*left);
        }
        if is_new {
            self.nodes.push(node);
        }
        is_new
    }
}

/// About how many rounds of a loop it takes as long to copy, hash and store a state.
fn size_of_state(state: &State) -> u64 {
    let vars: usize = state.vars.iter().map(|value| 1 + 2 * value.items().size_hint().0.min(1 << 20)).sum();
    (2 + state.pieces.len() / 4 + state.tiles.len() + vars) as u64
}

#[derive(Default)]
struct Attempts {
    /// Each state that a move leads to, with its label.
    available: Vec<(State, String)>,
    refused: Vec<Refusal>,
}
