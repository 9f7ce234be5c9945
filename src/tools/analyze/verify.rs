//! Reads a route from text, and says where and why it fails.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::labels::intended_labels;
use crate::diagnostic::{Result, printable, shorten};
use crate::engine::{Followed, Labels, Model, PackedState};
use crate::language::eval::{Blocked, State};

/// A failure is explained from this many of the states that the route may have reached.
const STATES_EXPLAINED: usize = 100;

pub(crate) struct Verified {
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

struct RouteText<'a> {
    text: &'a str,
    reading: Reading,
}

pub(crate) fn verify(model: Model<'_>, text: &str) -> Result<Verified> {
    let read = |reading: Reading| RouteText { text, reading }.verify(model);
    let progress = |verified: &Verified| verified.refusal.as_ref().map_or(usize::MAX, |refusal| refusal.offset);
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

impl Labels for RouteText<'_> {
    fn is_end(&self, offset: usize) -> bool {
        self.text[offset..].chars().all(is_separator)
    }

    /// Spaces count for nothing, except between letters or digits.
    fn read(&self, offset: usize, label: &str) -> Option<usize> {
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
}

impl RouteText<'_> {
    fn verify(&self, model: Model<'_>) -> Result<Verified> {
        let Followed { offset, route, end, at_goal, candidates } = model.follow(self)?;
        let offset = self.text.len() - self.text[offset..].trim_start_matches(is_separator).len();
        let refusal = if self.is_end(offset) { None } else { Some(self.refusal(model, offset, &candidates)?) };
        Ok(Verified { moves: route.moves.len(), cost: route.cost, state: model.unpack(&end), at_goal, refusal })
    }

    fn refusal(&self, model: Model<'_>, offset: usize, candidates: &[PackedState]) -> Result<Refusal> {
        let mut blocked = Vec::new();
        let mut available = IndexSet::new();
        let mut evaluator = model.evaluator();
        evaluator.labelled = true;
        for candidate in candidates.iter().take(STATES_EXPLAINED) {
            let state = model.unpack(candidate);
            evaluator.attempts(&state, &mut |attempt| {
                match attempt.outcome {
                    Ok(_) => {
                        available.insert(attempt.label);
                    }
                    Err(block) => {
                        let labels = intended_labels(model, &state, &attempt).into_iter();
                        let ends = labels.filter_map(|label| self.read(offset, &label));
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
        let are_letters = !available.is_empty() && available.iter().all(|label| label.chars().count() == 1);
        let mut depth = 0;
        for (at, c) in line.char_indices() {
            depth += i32::from(c == '(') - i32::from(c == ')');
            if is_separator(c) && depth <= 0 {
                words = words.saturating_sub(1);
            }
            if words == 0 || (at > 0 && are_letters && self.reading == Reading::Joined) {
                return &line[..at];
            }
        }
        line
    }
}
