//! Which units go into a table together.

use itertools::Itertools;

use super::abstraction::Abstraction;
use super::table::{Builder, TOKENS_IN_TABLE, Table, UNREACHED};
use crate::diagnostic::Result;
use crate::platform::Workers;

/// A kind with more tokens has too many pairs to look up.
const MOST_PAIRED: usize = 20;
/// From how many orders of the units the best patterns are sought.
const CLIMBS: usize = 32;

/// Each number is an index into the tracked kinds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Pattern {
    /// All the tokens of these kinds.
    Whole(Vec<usize>),
    /// Each choice of so many tokens of the kind. One table serves them all.
    Subsets { kind: usize, size: usize },
}

impl Pattern {
    /// The kind of each token of its table.
    pub fn tokens(&self, abstraction: &Abstraction) -> Vec<usize> {
        let mut tokens = Vec::from_iter(0..abstraction.shared);
        match self {
            Self::Whole(kinds) => {
                tokens.extend(kinds.iter().flat_map(|kind| vec![*kind; abstraction.tracked[*kind].count]));
            }
            Self::Subsets { kind, size } => tokens.extend(vec![*kind; *size]),
        }
        tokens
    }

    /// How many placings its table has.
    pub fn size(&self, abstraction: &Abstraction) -> u64 {
        let spots = self.tokens(abstraction).into_iter().map(|kind| abstraction.tracked[kind].places.len() as u64);
        spots.fold(1, u64::saturating_mul)
    }
}

/// With up to `units` in each, taking the kinds in the order given.
pub(super) fn patterns(abstraction: &Abstraction, order: &[usize], units: usize, may_overlap: bool) -> Vec<Pattern> {
    let units = units.min(TOKENS_IN_TABLE - abstraction.shared);
    let (mut patterns, mut kinds, mut taken) = (Vec::new(), Vec::new(), 0);
    for &kind in order {
        let count = abstraction.tracked[kind].count;
        if count > units {
            let size = if units > 1 && may_overlap && count <= MOST_PAIRED { 2 } else { 1 };
            patterns.push(Pattern::Subsets { kind, size });
            continue;
        }
        if taken + count > units {
            patterns.push(Pattern::Whole(std::mem::take(&mut kinds)));
            taken = 0;
        }
        kinds.push(kind);
        taken += count;
    }
    if !kinds.is_empty() || patterns.is_empty() {
        patterns.push(Pattern::Whole(kinds));
    }
    patterns
}

/// For each two units, how much they are in each other's way: how much more their table says than their own two.
pub(super) struct Affinities {
    first: usize,
    scores: Vec<Vec<f64>>,
}

impl Affinities {
    /// Each unit must be one token.
    pub fn measure(builder: Builder<'_>, workers: &Workers) -> Result<Self> {
        let abstraction = builder.abstraction;
        let (first, count) = (abstraction.shared, abstraction.units().len());
        let table = |kinds: Vec<usize>| builder.table(&Pattern::Whole(kinds).tokens(abstraction));
        let singles = abstraction.units().map(|unit| table(vec![unit])).collect::<Result<Vec<Table>>>()?;
        let pairs = Vec::from_iter((0..count).tuple_combinations::<(usize, usize)>());
        let score = |(a, b): (usize, usize)| Ok(excess(&table(vec![first + a, first + b])?, &singles[a], &singles[b]));
        let measured: Vec<Result<f64>> = workers.map(pairs.clone(), score);
        let mut scores = vec![vec![0.0; count]; count];
        for ((a, b), score) in pairs.into_iter().zip(measured) {
            scores[a][b] = score?;
            scores[b][a] = scores[a][b];
        }
        Ok(Self { first, scores })
    }

    /// The units, in runs of `size` that are most in each other's way. It climbs by swapping two units.
    pub fn order(&self, size: usize) -> Vec<usize> {
        let count = self.scores.len();
        let total = |order: &[usize]| -> f64 {
            order.chunks(size).flat_map(|run| run.iter().tuple_combinations()).map(|(a, b)| self.scores[*a][*b]).sum()
        };
        let mut best = Vec::from_iter(0..count);
        for seed in 0..CLIMBS {
            let mut order = Vec::from_iter(0..count);
            order.sort_by_key(|unit| (unit * 2 + 1).wrapping_mul(seed * 2 + 1).wrapping_mul(0x9e37_79b9) % 1021);
            while let Some((a, b)) =
                (0..count).tuple_combinations().find(|(a, b)| self.gain(&order, size, *a, *b) > 1e-9)
            {
                order.swap(a, b);
            }
            if total(&order) > total(&best) {
                best = order;
            }
        }
        best.into_iter().map(|unit| self.first + unit).collect()
    }

    /// Of swapping the units at two positions.
    fn gain(&self, order: &[usize], size: usize, a: usize, b: usize) -> f64 {
        let replacing = |leaving: usize, coming: usize| -> f64 {
            let run = order.iter().skip(leaving / size * size).take(size).filter(|unit| **unit != order[leaving]);
            run.map(|unit| self.scores[*unit][order[coming]] - self.scores[*unit][order[leaving]]).sum()
        };
        if a / size == b / size { 0.0 } else { replacing(a, b) + replacing(b, a) }
    }
}

/// The mean counts placings near the goal most, since a search spends its time where estimates are low.
fn excess(pair: &Table, first: &Table, second: &Table) -> f64 {
    let shared = first.strides[first.strides.len() - 1] as usize;
    let (first_weights, second_weights) = (weights(first), weights(second));
    let (mut sum, mut total_weight) = (0.0, f64::MIN_POSITIVE);
    for (index, both) in pair.entries.iter().enumerate().filter(|(_, both)| **both != UNREACHED) {
        let (a, b) = (index % first.entries.len(), index / first.entries.len() * shared + index % shared);
        let weight = first_weights[a] * second_weights[b];
        sum += weight * (f64::from(*both) - f64::from(first.entries[a]) - f64::from(second.entries[b]));
        total_weight += weight;
    }
    sum / total_weight
}

/// They fall from 1 at the goal to about a sixteenth at the mean entry.
fn weights(table: &Table) -> Vec<f64> {
    let reached = || table.entries.iter().filter(|entry| **entry != UNREACHED).map(|entry| f64::from(*entry));
    let mean = (reached().sum::<f64>() + 1.0) / (reached().count() as f64 + 1.0);
    table.entries.iter().map(|entry| (1.0 + f64::from(*entry) / (5.0 * mean)).powi(-16)).collect()
}
