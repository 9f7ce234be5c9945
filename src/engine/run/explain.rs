//! Adds to an error inside a move the state that has it, and the moves that lead there.

use super::Case;
use crate::diagnostic::{Problem, Result, count};
use crate::engine::graph::{Batch, Shape, Space, Stop};
use crate::engine::puzzle::Puzzle;
use crate::engine::query::{Bound, Context, Engine, Fixed, Question, Tuned, Work};

/// Looking for the way to an error should not take much longer than meeting it did.
const MOST_STATES: u64 = 4_000_000;
/// Of a long route, this many moves are shown from each end.
const MOVES_SHOWN: usize = 12;

/// A space in which a state with an error has no moves, and every move costs 1.
struct Forgiving<'a>(&'a dyn Space);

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
            batch.ends.push((batch.targets.len() / words) as u32);
        }
        batch.costs.clear();
        Ok(())
    }
}

impl Case {
    pub fn explain(&self, stop: Stop) -> Problem {
        match (stop, self.puzzle()) {
            (Stop::Fault(state, problem), Ok(puzzle)) if !problem.code.is_limit() && problem.note.is_none() => {
                let place = match self.labels_to(puzzle, &state) {
                    Some(labels) if labels.is_empty() => "in the start state:".to_owned(),
                    Some(labels) => {
                        format!("after {}: {}\nin this state:", count(labels.len(), "move"), abridged(labels))
                    }
                    None => "in this state:".to_owned(),
                };
                let sketch = puzzle.sketch(&state);
                if sketch.is_empty() { problem } else { problem.note(format!("It happened {place}\n{sketch}")) }
            }
            (Stop::Fault(_, problem) | Stop::Other(problem), _) => problem,
        }
    }

    fn labels_to(&self, puzzle: &Puzzle, state: &[u64]) -> Option<Vec<String>> {
        let (space, meter, work) =
            (self.space().ok()?, self.instance.meter.with_state_limit(MOST_STATES), Work::default());
        let engine = Tuned {
            context: Context { space: &Forgiving(&space), meter: &meter, workers: &self.settings.workers, work: &work },
            suspended: None,
        };
        let fields = puzzle
            .layout
            .budgets
            .iter()
            .zip(&puzzle.objections)
            .filter(|(field, objection)| field.word == 0 && field.bits > 0 && objection.is_none());
        let pruned: Vec<u64> = fields.map(|(field, _)| field.mask()).collect();
        // Pruning may skip the state, but where it does not, it is far quicker.
        let route = |budgets: &[u64]| {
            engine
                .route(Question { target: &Fixed::State(state), bound: Bound::None, budgets, refills: true })
                .ok()
                .flatten()
        };
        let path = route(&pruned).or_else(|| if pruned.is_empty() { None } else { route(&[]) })?;
        puzzle.labels(&path.states, &path.moves).ok()
    }
}

fn abridged(mut labels: Vec<String>) -> String {
    if labels.len() > 2 * MOVES_SHOWN {
        labels.splice(MOVES_SHOWN..labels.len() - MOVES_SHOWN, ["…".to_owned()]);
    }
    labels.join(" ")
}
