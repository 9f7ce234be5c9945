//! When each part of the flat code would have run.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Flattener, IncomingEdge};
use crate::engine::lower::ir::{BinaryOp, Instruction, Operand};
use crate::platform::with_stack;

pub(super) type PredicateId = usize;

pub(super) const ALWAYS: PredicateId = 0;

/// When some code would have run: if `before` holds, and then `condition`. They are added two at a time, and the two
/// arms of a branch are each other's `sibling`.
#[derive(Clone)]
pub(super) struct Predicate {
    before: PredicateId,
    /// It may be anything where `before` does not hold.
    condition: Operand,
    holds: Operand,
    /// Those of which it is the union. An arm has none.
    parts: Vec<PredicateId>,
}

fn sibling(arm: PredicateId) -> PredicateId {
    arm ^ 1
}

impl Flattener<'_> {
    pub(super) fn arm(&mut self, before: PredicateId, condition: Operand) -> PredicateId {
        self.add_predicate(before, condition, Vec::new())
    }

    fn add_predicate(&mut self, before: PredicateId, condition: Operand, parts: Vec<PredicateId>) -> PredicateId {
        let holds = match self.holds(before) {
            Some(is_reached) => self.push(Instruction::Binary(BinaryOp::And, is_reached, condition)),
            None => condition,
        };
        self.predicates.push(Some(Predicate { before, condition, holds, parts }));
        self.predicates.len() - 1
    }

    /// Itself, and then those that must hold before it, down to `ALWAYS`.
    fn lineage(&self, predicate: PredicateId) -> impl Iterator<Item = PredicateId> {
        std::iter::successors(Some(predicate), |own| Some(self.predicates[*own].as_ref()?.before))
    }

    /// A condition that holds if `predicate` does, and not if that of one of the `others` does. `None` for true.
    pub(super) fn telling_apart(&self, predicate: PredicateId, others: &[IncomingEdge]) -> Option<Operand> {
        let parts_ways =
            |arm: &PredicateId| others.iter().all(|other| self.lineage(other.predicate).contains(&sibling(*arm)));
        match self.lineage(predicate).find(parts_ways).and_then(|arm| self.predicates[arm].as_ref()) {
            Some(arm) => Some(arm.condition),
            None => self.holds(predicate),
        }
    }

    /// `None` if it always does.
    pub(super) fn holds(&self, predicate: PredicateId) -> Option<Operand> {
        self.predicates[predicate].as_ref().map(|predicate| predicate.holds)
    }

    pub(super) fn either(&mut self, mut parts: Vec<PredicateId>) -> PredicateId {
        while parts.len() > 1 {
            let Some(simpler) = self.with_arms_merged(&parts).or_else(|| self.with_either_expanded(&parts)) else {
                break;
            };
            parts = simpler;
        }
        if parts.len() < 2 {
            return parts.first().copied().unwrap_or(ALWAYS);
        }
        let is_common = |before: &PredicateId| parts.iter().all(|part| self.lineage(*part).contains(before));
        let before = self.lineage(parts[0]).find(is_common).unwrap_or(ALWAYS);
        let Some(condition) = self.any_given(before, &parts) else { return before };
        let union = self.add_predicate(before, condition, parts);
        self.predicates.push(None);
        union
    }

    /// Whether one of `parts` holds, where `known` does. Each comes after that. `None` if one is sure to.
    fn any_given(&mut self, known: PredicateId, parts: &[PredicateId]) -> Option<Operand> {
        let mut by_next_step: BTreeMap<PredicateId, Vec<PredicateId>> = BTreeMap::new();
        for part in parts {
            by_next_step.entry(self.lineage(*part).take_while(|own| *own != known).last()?).or_default().push(*part);
        }
        let mut union = None;
        for (step, later) in by_next_step {
            let condition = self.predicates[step].as_ref()?.condition;
            let term = match with_stack(|| self.any_given(step, &later)) {
                None => condition,
                // Where its own condition fails, the other arm's holds.
                Some(rest) if parts.contains(&sibling(step)) && self.is_bit(rest) => rest,
                Some(rest) => self.push(Instruction::Binary(BinaryOp::And, condition, rest)),
            };
            union = Some(union.map_or(term, |union| self.push(Instruction::Binary(BinaryOp::Or, union, term))));
        }
        union
    }

    /// The two arms of a branch together are the predicate before it.
    fn with_arms_merged(&self, parts: &[PredicateId]) -> Option<Vec<PredicateId>> {
        parts.iter().filter(|part| parts.contains(&sibling(**part))).find_map(|part| {
            Some(replaced(parts, &[*part, sibling(*part)], &[self.predicates[*part].as_ref()?.before]))
        })
    }

    fn with_either_expanded(&self, parts: &[PredicateId]) -> Option<Vec<PredicateId>> {
        parts.iter().find_map(|part| {
            let union = self.predicates[*part].as_ref().filter(|own| !own.parts.is_empty())?;
            Some(replaced(parts, &[*part], &union.parts))
        })
    }
}

fn replaced(parts: &[PredicateId], old: &[PredicateId], new: &[PredicateId]) -> Vec<PredicateId> {
    parts.iter().filter(|part| !old.contains(part)).chain(new).copied().collect()
}
