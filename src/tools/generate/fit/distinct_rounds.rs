//! Keeps the rounds of a `repeat` different where a `require` asks for that. Values are dealt where they can be, and
//! any round that still repeats an earlier one is drawn again.

use std::collections::HashSet;
use std::sync::Arc;

use super::demand::all_distinct;
use super::fitter::{Fitter, MOST_BULK};
use super::violation::{FAILED_REQUIRE, Repair};
use crate::language::check::program::InputKind;
use crate::language::eval::Evaluator;
use crate::language::value::{List, Row, Value};
use crate::tools::generate::block::{DatumId, DistinctRule, Key, KeyValue};
use crate::tools::generate::draft::{Datum, Draft};

/// How often a round is drawn again, and how much more often for each value that is taken. The last of N pairs takes
/// about N draws to find.
const REDRAWS: usize = 64;
const REDRAWS_FOR_A_VALUE: usize = 16;

/// A rule that holds for the values now being drawn.
pub(super) struct Watch {
    seen: HashSet<Value>,
    total: usize,
    /// The rounds of the rule's scope.
    rounds: DatumId,
}

/// The lists of a `repeat` so far, each with the input of a round and its own.
pub(super) struct RoundLists<'r> {
    pub collected: &'r [(usize, usize)],
    pub lists: Vec<Vec<Value>>,
}

impl<'a> Fitter<'a> {
    /// Starts the rules whose scope is the `repeat` that has just been given its `rounds`.
    pub(super) fn start_watches(&mut self, id: DatumId, rounds: usize, draft: &Draft) {
        for (index, rule) in self.outline.distinct.iter().enumerate().filter(|(_, rule)| rule.scope == id.item) {
            self.watches[index] = None;
            self.start_watch(index, rule, id, rounds, draft);
        }
    }

    fn start_watch(
        &mut self,
        index: usize,
        rule: &DistinctRule<'_>,
        id: DatumId,
        rounds: usize,
        draft: &Draft,
    ) -> Option<()> {
        let mut scratch = self.scratch_instance();
        let mut counts = Vec::new();
        for key in &rule.keys {
            let mut count = 1usize;
            for &repeat in &key.repeats {
                let InputKind::Repeat { extent, collected, .. } = &self.outline.items[repeat].source.kind else {
                    return None;
                };
                let own =
                    if repeat == id.item { rounds as i64 } else { self.value(extent.count()?).ok()?.int().ok()? };
                for (_, list) in collected {
                    scratch.inputs[*list] = Some(Value::List(List::Range(1, own)));
                }
                count = count.checked_mul(usize::try_from(own).ok()?).filter(|count| *count <= MOST_BULK)?;
            }
            counts.push(count);
        }
        let total = counts.iter().sum();
        let among = all_distinct(rule, &scratch, total)?.among;
        self.watches[index] = Some(Watch { seen: HashSet::new(), total, rounds: id });
        let mut taken = HashSet::new();
        let mut lacking = 0;
        for (key, count) in rule.keys.iter().zip(counts) {
            if let KeyValue::Input(input) = key.value
                && !self.outline.sources[input].is_list
            {
                lacking += self.deal(self.outline.sources[input].item, count, among.as_ref(), &mut taken, draft);
            }
        }
        if lacking > 0 {
            self.run_out(index, total - lacking);
        }
        Some(())
    }

    /// The keys that a round of `repeat` has, each with the index of its rule.
    pub(super) fn watched_keys(&self, repeat: usize) -> Vec<(usize, &'a Key<'a>)> {
        let rules = self.outline.distinct.iter().enumerate().filter(|(index, _)| self.watches[*index].is_some());
        let keys = rules.flat_map(|(index, rule)| rule.keys.iter().map(move |key| (index, key)));
        keys.filter(|(_, key)| key.repeats[0] == repeat).collect()
    }

    /// Notes the keys of the last round, unless one of them is taken and the round is worth drawing again.
    pub(super) fn accepts_round(
        &mut self,
        keys: &[(usize, &Key<'_>)],
        read: &mut RoundLists<'_>,
        redraws: usize,
    ) -> bool {
        let mut values: Vec<(usize, Value)> = Vec::new();
        for (index, key) in keys {
            let Some(value) = self.key_value(key, read) else { continue };
            let Some(Watch { seen, .. }) = &self.watches[*index] else { continue };
            if !seen.contains(&value) && values.iter().all(|(rule, other)| rule != index || *other != value) {
                values.push((*index, value));
            } else if redraws < REDRAWS + REDRAWS_FOR_A_VALUE * seen.len() {
                return false;
            } else {
                self.run_out(*index, seen.len());
            }
        }
        for (index, value) in values {
            if let Some(watch) = &mut self.watches[index] {
                watch.seen.insert(value);
            }
        }
        true
    }

    fn key_value(&mut self, key: &Key<'_>, read: &mut RoundLists<'_>) -> Option<Value> {
        let (element, slot, values) = match key.value {
            KeyValue::Input(input) => {
                return read.lists[read.collected.iter().position(|(inner, _)| *inner == input)?].last().cloned();
            }
            KeyValue::Formula { element, slot, values } => (element, slot, values),
        };
        let round = read.lists.first()?.len().checked_sub(1)?;
        // The lists are lent to the instance, since copying them in every round would take quadratic time.
        for (list, (_, outer)) in read.lists.iter_mut().zip(read.collected) {
            self.fitted.instance.inputs[*outer] = Some(Row::Values(std::mem::take(list)).into());
        }
        let mut evaluator = Evaluator::new(&self.fitted.instance);
        let value = evaluator.value(values).ok().and_then(|values| values.item(round)).and_then(|own| {
            evaluator.bind(slot, own);
            evaluator.value(element).ok()
        });
        drop(evaluator);
        for (list, (_, outer)) in read.lists.iter_mut().zip(read.collected) {
            if let Some(Value::List(List::Items(items))) = self.fitted.instance.inputs[*outer].take() {
                *list = Arc::unwrap_or_clone(items).into_values();
            }
        }
        value
    }

    /// There are only `available` different values, so the scope must go round less often, or the limits widen.
    fn run_out(&mut self, index: usize, available: usize) {
        let rule = &self.outline.distinct[index];
        let Some(Watch { total, rounds: id, .. }) = self.watches[index].take() else { return };
        let Datum::Rounds(rounds, link) = *self.fitted.draft.get(id) else { return };
        let mut suspects = Vec::new();
        for item in rule.keys.iter().flat_map(|key| [key.repeats.clone(), self.outline.items_of(key)].concat()) {
            match &self.outline.items[item].source.kind {
                InputKind::Repeat { extent, .. } => {
                    suspects.extend(extent.count().into_iter().flat_map(|count| self.suspects(count)))
                }
                InputKind::Int { allowed: Some(limit), .. } | InputKind::Text { length: Some(limit), .. } => {
                    suspects.extend(self.suspects(limit));
                }
                InputKind::Cell { .. } => suspects.extend(self.size_suspects()),
                _ => {}
            }
        }
        let fewer = (rounds as u64 * available as u64 / total.max(1) as u64) as usize;
        let violation =
            self.violate(rule.span, FAILED_REQUIRE, total.saturating_sub(available).max(1) as f64, suspects);
        violation.repairs.push(Repair::Set(id, Datum::Rounds(fewer, link)));
        violation.repairs.extend(link.map(|link| Repair::Set(link, Datum::Int(fewer as i64))));
    }
}
