//! Adds to an error inside a move the state that has it, and the moves that lead there.

use super::labeller::LabelNumbers;
use super::starts::Starts;
use super::tier::TieredSpace;
use super::{Model, PackedState};
use crate::diagnostic::{Problem, Result, count};
use crate::engine::graph::{Batch, SearchError, Shape, Space};
use crate::engine::query::{
    Answer, Bound, Facts, OneState, Plan, QueryArguments, Resources, Reuse, Scope, Work, tuned,
};
use crate::language::check::QueryKind;
use crate::language::eval::with_state;

/// Looking for the way to an error should not take much longer than meeting it did.
const MOST_STATES: u64 = 4_000_000;
/// Of a long route, this many moves are shown from each end.
const MOVES_SHOWN: usize = 12;

/// A space in which a state with an error has no moves, and every move costs 1.
struct Forgiving<'a>(TieredSpace<'a>);

impl Space for Forgiving<'_> {
    fn shape(&self) -> Shape {
        Shape { uniform: true, ..self.0.shape() }
    }

    fn starts(&self) -> &[u64] {
        self.0.starts()
    }

    fn expand(&self, states: &[u64], batch: &mut Batch) -> Result<()> {
        let (words, before) = (self.shape().words, batch.ends.len());
        while let Err(problem) = self.0.expand(&states[(batch.ends.len() - before) * words..], batch) {
            if problem.code.is_limit() {
                return Err(problem);
            }
            batch.push_dead_end(words);
        }
        batch.costs.clear();
        Ok(())
    }
}

impl Model<'_> {
    /// `problem` arose in `state`.
    pub fn explain(self, state: &PackedState, problem: Problem) -> Problem {
        self.explain_search(SearchError::InState(state.0.to_vec(), problem), &Starts::Own)
    }

    /// `starts` are those of the search that met `error`.
    pub(super) fn explain_search(self, error: SearchError, starts: &Starts<'_>) -> Problem {
        let (state, problem) = match error {
            SearchError::InState(state, problem) if !problem.code.is_limit() && problem.note.is_none() => {
                (state, problem)
            }
            other => return other.into_problem(),
        };
        let labels = match starts {
            Starts::Own | Starts::Made(_) => self.labels_to(&state, starts),
            Starts::Position(_) => None,
        };
        let place = match labels {
            Some(labels) if labels.is_empty() => "in the start state:".to_owned(),
            Some(labels) => format!("after {}: {}\nin this state:", count(labels.len(), "move"), abridged(labels)),
            None => "in this state:".to_owned(),
        };
        with_state(problem, &place, || self.puzzle.sketch(&state))
    }

    fn labels_to(self, state: &[u64], starts: &Starts<'_>) -> Option<Vec<String>> {
        let meter = &self.meter().with_state_limit(MOST_STATES);
        let space = Forgiving(TieredSpace::new(self, self.states_of(starts)).ok()?);
        let labeller = &LabelNumbers::new(self);
        let scope = Scope { space: &space, target: &OneState(state), bound: Bound::None, opponent: None, labeller };
        let resources = Resources { meter, workers: &self.case.settings.workers, work: &Work::default() };
        let search =
            |plan: &Plan| match tuned::answer(plan, scope, resources, Reuse::default(), None, &mut |_, _| Ok(())) {
                Ok(Answer::Route(path)) => path,
                _ => None,
            };
        let plan = |budgets| {
            let facts = Facts { uniform: true, refills: true, has_opponent: false, budgets };
            Plan::new(QueryKind::Route, QueryArguments::default(), &facts)
        };
        // Pruning may skip the state, but where it does not, it is far quicker.
        let pruning = plan(self.facts(None, None, true).budgets);
        let path = match search(&pruning) {
            None if !pruning.pruned().is_empty() => search(&plan(Vec::new())),
            path => path,
        };
        self.labels(&self.route(path?, starts)).ok()
    }
}

fn abridged(mut labels: Vec<String>) -> String {
    if labels.len() > 2 * MOVES_SHOWN {
        labels.splice(MOVES_SHOWN..labels.len() - MOVES_SHOWN, ["…".to_owned()]);
    }
    labels.join(" ")
}
