//! Reads a route from text, and says where and why it fails.

use std::cell::RefCell;

use indexmap::{IndexMap, IndexSet};

use super::Stop;
use super::labels::intended_labels;
use crate::diagnostic::{Result, printable, shorten};
use crate::engine::{Followed, Labels, Model, PackedState};
use crate::language::eval::{Attempt, State};

/// A failure is explained from this many of the states that the route may have reached.
const STATES_EXPLAINED: usize = 100;

pub(crate) struct Verified {
    /// Of the moves that could be made.
    pub moves: usize,
    pub cost: i64,
    pub state: State,
    pub at_goal: bool,
    pub refusal: Option<Refusal>,
    /// Whether the labels fit only in another letter case.
    pub ignores_case: bool,
}

/// A label that is no available move.
pub(crate) struct Refusal {
    pub label: String,
    /// Where it is among the labels, in bytes.
    pub offset: usize,
    /// What stops the moves that have it. Empty if none has.
    pub blocks: Vec<Stop>,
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
    /// `None` if letter case counts.
    folding: Option<RefCell<Folding>>,
}

/// Watches for two labels that differ only in letter case, and so both fit the text.
#[derive(Default)]
struct Folding {
    offset: usize,
    /// The labels that fit at `offset`, each with where it ends.
    fitting: Vec<(usize, String)>,
    is_ambiguous: bool,
}

impl Folding {
    fn note(&mut self, offset: usize, end: usize, label: &str) {
        if offset != self.offset {
            self.offset = offset;
            self.fitting.clear();
        }
        match self.fitting.iter().find(|(other_end, _)| *other_end == end) {
            Some((_, other)) => self.is_ambiguous |= other != label,
            None => self.fitting.push((end, label.to_owned())),
        }
    }
}

impl Verified {
    fn progress(&self) -> usize {
        self.refusal.as_ref().map_or(usize::MAX, |refusal| refusal.offset)
    }
}

pub(crate) fn verify(model: Model<'_>, text: &str) -> Result<Verified> {
    let exact = best_reading(|reading| RouteText { text, reading, folding: None }.verify(model))?;
    let Some(refusal) = &exact.refusal else { return Ok(exact) };
    // A writer who uses both cases, and spells some move as the spec does, means something by them.
    let uses_both_cases = text.contains(char::is_lowercase) && text.contains(char::is_uppercase);
    if uses_both_cases && (exact.moves > 0 || !refusal.blocks.is_empty()) {
        return Ok(exact);
    }
    let mut is_ambiguous = false;
    let folded = best_reading(|reading| {
        let route = RouteText { text, reading, folding: Some(RefCell::default()) };
        let followed = model.follow(&route)?;
        is_ambiguous |= route.folding.as_ref().is_some_and(|folding| folding.borrow().is_ambiguous);
        route.judge(model, followed)
    });
    match folded {
        Ok(folded) if !is_ambiguous && folded.progress() > exact.progress() => Ok(folded),
        Err(problem) if problem.code.is_limit() => Err(problem),
        Ok(_) | Err(_) => Ok(exact),
    }
}

fn best_reading(mut read: impl FnMut(Reading) -> Result<Verified>) -> Result<Verified> {
    let mut best = read(Reading::Lines)?;
    for reading in [Reading::Words, Reading::Joined] {
        // A label that is understood, though not available, is not taken apart to make others.
        if best.refusal.as_ref().is_some_and(|refusal| refusal.blocks.is_empty()) {
            let looser = read(reading)?;
            let names_a_move = looser.refusal.as_ref().is_some_and(|refusal| !refusal.blocks.is_empty());
            if (looser.progress(), names_a_move) > (best.progress(), false) {
                best = looser;
            }
        }
    }
    Ok(best)
}

fn strip_in_any_case<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let mut rest = text.chars();
    let is_next = |wanted: char| rest.next().is_some_and(|found| found.to_lowercase().eq(wanted.to_lowercase()));
    word.chars().all(is_next).then_some(rest.as_str())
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
            let after = if self.folding.is_some() { strip_in_any_case(rest, word) } else { rest.strip_prefix(word) }?;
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
        let end = may_end.then_some(self.text.len() - rest.len())?;
        if let Some(folding) = &self.folding {
            folding.borrow_mut().note(offset, end, label);
        }
        Some(end)
    }
}

impl RouteText<'_> {
    fn verify(&self, model: Model<'_>) -> Result<Verified> {
        self.judge(model, model.follow(self)?)
    }

    fn judge(&self, model: Model<'_>, followed: Followed) -> Result<Verified> {
        let Followed { offset, end, moves, cost, at_goal, candidates } = followed;
        let offset = self.text.len() - self.text[offset..].trim_start_matches(is_separator).len();
        let refusal = if self.is_end(offset) { None } else { Some(self.refusal(model, offset, &candidates)?) };
        Ok(Verified { moves, cost, state: model.unpack(&end), at_goal, refusal, ignores_case: self.folding.is_some() })
    }

    fn refusal(&self, model: Model<'_>, offset: usize, candidates: &[PackedState]) -> Result<Refusal> {
        // Where the labels that a blocked attempt stands for would end.
        let ends = |state: &State, attempt: &Attempt<'_>| -> Vec<usize> {
            let labels = intended_labels(model, state, attempt).into_iter();
            labels.filter_map(|label| self.read(offset, &label)).filter(|end| *end > offset).collect()
        };
        let mut blocked = Vec::new();
        let mut available = IndexSet::new();
        for candidate in candidates.iter().take(STATES_EXPLAINED) {
            let state = model.unpack(candidate);
            model.attempts(&state, |attempt| match attempt.outcome {
                Ok(_) => {
                    available.insert(attempt.label);
                }
                Err(block) => {
                    blocked.extend(ends(&state, &attempt).into_iter().map(|end| (end, block, candidate)));
                }
            })?;
        }
        let end = blocked.iter().map(|found| found.0).max();
        let label = end.map_or_else(|| self.unknown_label(offset, &available), |end| &self.text[offset..end]);
        let mut stops = IndexMap::new();
        for (end, block, candidate) in blocked.into_iter().filter(|found| Some(found.0) == end) {
            stops.entry(block).or_insert_with(|| {
                let state = model.unpack(candidate);
                Stop::new(model, &state, block, |attempt| ends(&state, attempt).contains(&end))
            });
        }
        Ok(Refusal { label: shorten(label, 60), offset, blocks: stops.into_values().collect(), available })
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
