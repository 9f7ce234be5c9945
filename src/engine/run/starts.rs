//! Where a search begins, and the start states that a `from:` block makes.

use std::borrow::Cow;

use super::Model;
use crate::diagnostic::{Problem, Result};
use crate::engine::graph::{Numbering, Target};
use crate::language::check::{Query, Statement, StatementKind};
use crate::language::eval::{Value, with_state};

/// Among this many starts, it pays to test a `require` as a search tests its goal, in compiled code.
const MANY_STARTS: usize = 1_000;

/// The states at which a search begins: in order, without repeats.
pub(super) enum Starts<'a> {
    /// The puzzle's own.
    Own,
    /// Those of a query's `from:`.
    Made(Vec<u64>),
    /// One state in the middle of play.
    Position(&'a [u64]),
}

impl<'a> Model<'a> {
    pub(super) fn states_of<'b>(self, starts: &'b Starts<'_>) -> &'b [u64]
    where
        'a: 'b,
    {
        match starts {
            Starts::Own => self.puzzle.starts(),
            Starts::Made(states) => states,
            Starts::Position(state) => state,
        }
    }

    pub(super) fn starts_for(self, query: &Query, locals: &[Value]) -> Result<Starts<'static>> {
        let Some(mut block) = query.from.as_deref() else { return Ok(Starts::Own) };
        let shape = self.puzzle.shape();
        let mut starts = Cow::Borrowed(self.puzzle.starts());
        while shape.count(&starts) >= MANY_STARTS
            && let [Statement { kind: StatementKind::Require(condition, _), .. }, rest @ ..] = block
        {
            let mut hits = Vec::new();
            let selected = self.target(condition, locals)?.select(&starts, &mut hits);
            selected.map_err(|(position, problem)| self.in_from(shape.state(&starts, position), problem))?;
            starts = hits.iter().flat_map(|hit| shape.state(&starts, *hit as usize)).copied().collect();
            block = rest;
        }
        Ok(Starts::Made(if block.is_empty() { starts.into_owned() } else { self.run_from(block, &starts, locals)? }))
    }

    fn run_from(self, block: &[Statement], starts: &[u64], locals: &[Value]) -> Result<Vec<u64>> {
        let shape = self.puzzle.shape();
        let mut evaluator = self.evaluator();
        evaluator.locals = locals.to_vec();
        evaluator.queries = Some(self.case);
        let mut made = Vec::new();
        for start in starts.chunks(shape.words) {
            self.puzzle.decode_into(start, &mut evaluator.state);
            if evaluator.run_start(block).map_err(|problem| self.in_from(start, problem))? {
                self.meter().grow(&mut made, shape.words)?;
                self.puzzle.encode(&evaluator.state, &mut made);
            }
        }
        if shape.count(&made) > 1 {
            made = Numbering::of(shape, &made, self.meter())?.states().to_vec();
        }
        Ok(made)
    }

    fn in_from(self, start: &[u64], problem: Problem) -> Problem {
        with_state(problem, "in `from:`, on this start state:", || self.puzzle.sketch(start))
    }
}
