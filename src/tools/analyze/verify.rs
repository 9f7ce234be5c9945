//! Replays labels from every start, by every move that has the label, and keeps the cheapest way to each state.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use indexmap::{IndexMap, IndexSet};

use super::labels::intended_labels;
use crate::diagnostic::{Code, Problem, Result, printable, shorten};
use crate::engine::graph::{Space, Stop};
use crate::engine::puzzle::Puzzle;
use crate::engine::run::Case;
use crate::language::check::Expr;
use crate::language::eval::{Blocked, State};

/// A failure is explained from this many of the states that the route may have reached.
const STATES_EXPLAINED: usize = 100;

pub(crate) struct Replayed {
    /// Of the moves that could be made.
    pub moves: usize,
    pub cost: i64,
    pub state: State,
    pub at_goal: bool,
    pub refusal: Option<Refusal>,
}

/// A label that is no available move.
pub(crate) struct Refusal {
    pub label: String,
    /// Where it is among the labels, in bytes.
    pub offset: usize,
    /// What stops the moves that have it. Empty if none has.
    pub blocks: IndexSet<Blocked>,
    pub available: IndexSet<String>,
}

/// Where a label may end. A label may hold spaces and may begin another, so the strictest reading that works is taken.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Lines,
    Words,
    Joined,
}

/// The least cost of reaching each packed state, and in how many moves.
type Reached = IndexMap<Vec<u64>, (i64, usize), foldhash::fast::FixedState>;

struct Replay<'a> {
    case: &'a Case,
    puzzle: &'a Puzzle,
    text: &'a str,
    reading: Reading,
}

pub(crate) fn replay(case: &Case, goal: &Expr, text: &str) -> Result<Replayed> {
    let read = |reading: Reading| Replay { case, puzzle: case.puzzle()?, text, reading }.run(goal);
    let progress = |replayed: &Replayed| replayed.refusal.as_ref().map_or(usize::MAX, |refusal| refusal.offset);
    let mut best = read(Reading::Lines)?;
    for reading in [Reading::Words, Reading::Joined] {
        // A label that is understood, though not available, is not taken apart to make others.
        if best.refusal.as_ref().is_some_and(|refusal| refusal.blocks.is_empty()) {
            let looser = read(reading)?;
            let names_a_move = looser.refusal.as_ref().is_some_and(|refusal| !refusal.blocks.is_empty());
            if (progress(&looser), names_a_move) > (progress(&best), false) {
                best = looser;
            }
        }
    }
    Ok(best)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ','
}

impl Replay<'_> {
    fn run(&self, goal: &Expr) -> Result<Replayed> {
        let starts = self.puzzle.starts().chunks(self.puzzle.layout.words).map(|start| (start.to_vec(), (0, 0)));
        let mut waiting: BTreeMap<usize, Reached> = BTreeMap::from([(0, starts.collect())]);
        let mut last = (0, Reached::default());
        while let Some((offset, reached)) = waiting.pop_first() {
            last = (offset, self.advance(offset, reached, &mut waiting)?);
        }
        let (offset, mut reached) = last;
        reached.sort_by(|_, a, _, b| a.cmp(b));
        let offset = self.text.len() - self.text[offset..].trim_start_matches(is_separator).len();
        let (mut winner, mut refusal) = (None, None);
        if offset < self.text.len() {
            refusal = Some(self.refusal(offset, &reached)?);
        } else {
            for (position, packed) in reached.keys().enumerate() {
                let met = self.puzzle.evaluator_at(packed).condition(goal);
                if met.map_err(|fault| self.case.explain(Stop::Fault(packed.clone(), fault.into())))? {
                    winner = Some(position);
                    break;
                }
            }
        }
        let no_start =
            || Problem::new(Code::Placement, "there is no start state").help("an `any of` has nothing to choose from");
        let (packed, (cost, moves)) = reached.get_index(winner.unwrap_or(0)).ok_or_else(no_start)?;
        Ok(Replayed {
            moves: *moves,
            cost: *cost,
            state: self.puzzle.unpack(packed),
            at_goal: winner.is_some(),
            refusal,
        })
    }

    /// Makes every move whose label stands at `offset`. Gives back `reached` with what empty labels add to it.
    fn advance(&self, offset: usize, mut reached: Reached, later: &mut BTreeMap<usize, Reached>) -> Result<Reached> {
        let (meter, mut waiting) =
            (&self.puzzle.instance.meter, std::collections::VecDeque::from_iter(0..reached.len()));
        while let Some(position) = waiting.pop_front() {
            meter.poll(None).and_then(|()| meter.check_states(reached.len() as u64))?;
            let (packed, (cost, moves)) =
                reached.get_index(position).map(|(state, so_far)| (state.clone(), *so_far)).expect("it was added");
            let mut overflowed = false;
            let tried = self.puzzle.attempts(&self.puzzle.unpack(&packed), |attempt| {
                if let Ok(moved) = attempt.outcome
                    && let Some(end) = self.matching(offset, &attempt.label)
                {
                    overflowed |= cost.checked_add(moved.cost).is_none();
                    let (table, now) = (
                        if end == offset { &mut reached } else { later.entry(end).or_default() },
                        (cost.saturating_add(moved.cost), moves + 1),
                    );
                    let next = self.puzzle.packed(moved.state);
                    if table.get(&next).is_none_or(|known| now < *known) {
                        let position = table.insert_full(next, now).0;
                        waiting.extend((end == offset).then_some(position));
                    }
                }
                ControlFlow::Continue(())
            });
            match tried {
                // The route is over, and does not depend on the moves that might follow it.
                Err(problem) if !problem.code.is_limit() && self.text[offset..].chars().all(is_separator) => {}
                Err(problem) => return Err(self.case.explain(Stop::Fault(packed, problem))),
                Ok(()) if overflowed => {
                    return Err(Problem::new(Code::Arithmetic, "the total cost of the route overflows 64 bits"));
                }
                Ok(()) => {}
            }
        }
        Ok(reached)
    }

    /// Where `label` ends, if it comes next. Spaces count for nothing, except between letters or digits.
    fn matching(&self, offset: usize, label: &str) -> Option<usize> {
        let label = printable(label);
        let label = label.trim();
        let Some(first) = label.chars().next() else { return Some(offset) };
        let mut rest = self.text[offset..].trim_start_matches(|c| is_separator(c) && c != first);
        let mut words = label.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let after = rest.strip_prefix(word)?;
            rest = if words.peek().is_some() { after.trim_start() } else { after };
            let needs_space =
                |next: &&str| word.ends_with(char::is_alphanumeric) && next.starts_with(char::is_alphanumeric);
            if words.peek().is_some_and(needs_space) && rest.len() == after.len() {
                return None;
            }
        }
        let may_end = match self.reading {
            Reading::Lines => rest.chars().find(|c| *c == '\n' || !is_separator(*c)).is_none_or(|c| c == '\n'),
            Reading::Words => rest.chars().next().is_none_or(is_separator),
            Reading::Joined => true,
        };
        may_end.then_some(self.text.len() - rest.len())
    }

    fn refusal(&self, offset: usize, reached: &Reached) -> Result<Refusal> {
        let (mut blocked, mut available) = (Vec::new(), IndexSet::new());
        for packed in reached.keys().take(STATES_EXPLAINED) {
            let state = self.puzzle.unpack(packed);
            self.puzzle.attempts(&state, |attempt| {
                match attempt.outcome {
                    Ok(_) => _ = available.insert(attempt.label),
                    Err(block) => {
                        let labels = intended_labels(self.puzzle, &state, &attempt).into_iter();
                        let ends = labels.filter_map(|label| self.matching(offset, &label));
                        blocked.extend(ends.filter(|end| *end > offset).map(|end| (end, block)));
                    }
                }
                ControlFlow::Continue(())
            })?;
        }
        let end = blocked.iter().map(|found| found.0).max();
        let label = end.map_or_else(|| self.unknown_label(offset, &available), |end| &self.text[offset..end]);
        let blocks = blocked.into_iter().filter(|found| Some(found.0) == end).map(|found| found.1).collect();
        Ok(Refusal { label: shorten(label, 60), offset, blocks, available })
    }

    /// As much of the text as looks like one label, going by those that are `available`.
    fn unknown_label(&self, offset: usize, available: &IndexSet<String>) -> &str {
        let line = self.text[offset..].lines().next().unwrap_or_default().trim_end();
        let mut words =
            available.first().filter(|label| !label.contains('(')).map_or(1, |label| label.split_whitespace().count());
        let mut depth = 0;
        let end = line.char_indices().find(|(at, c)| {
            depth += i32::from(*c == '(') - i32::from(*c == ')');
            words = words.saturating_sub(usize::from(is_separator(*c) && depth <= 0));
            let is_letter =
                *at > 0 && !available.is_empty() && available.iter().all(|label| label.chars().count() == 1);
            words == 0 || (is_letter && self.reading == Reading::Joined)
        });
        &line[..end.map_or(line.len(), |end| end.0)]
    }
}
