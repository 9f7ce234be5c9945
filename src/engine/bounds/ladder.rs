//! The heuristics of one abstraction, each with more units in a table than the last.

use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::abstraction::Abstraction;
use super::estimator::{Estimator, Term};
use super::parts::{Parts, Source};
use super::patterns::{Affinities, Pattern, patterns};
use super::projection::{Charging, Projection};
use super::reader::Reader;
use super::surplus::Surplus;
use super::table::{Builder, TOKENS_IN_TABLE};
use super::{Setting, Summary};
use crate::diagnostic::Result;
use crate::engine::graph::{Heuristic, Walker};

/// Of all the tables of a heuristic. Larger ones lose in cache misses what they gain.
const MOST_ENTRIES: u64 = 1 << 24;
const MOST_PROJECTED_STEPS: u64 = 1 << 20;
/// Further ways to meet the goal share their entries.
const MOST_GOALS: usize = 256;
/// About how many moves of a table take as long as the search takes to generate one state.
const TABLE_MOVES_PER_STATE: u64 = 6;
/// The first heuristic gets no more than this to be stronger than it must be, since it may prove useless.
const MOST_UNTRIED_WORK: u64 = 1 << 20;
/// How many starts two heuristics are compared on.
const SAMPLE: usize = 64;

pub(super) struct Ladder {
    abstraction: Abstraction,
    reader: Arc<Reader>,
    walker: Option<Walker>,
    goals: Vec<Vec<usize>>,
    /// The ways to charge that are still in question.
    chargings: Vec<Charging>,
    affinities: Option<Affinities>,
    /// How many units the last heuristic had in a table.
    units: usize,
}

impl Ladder {
    pub fn new(parts: &Parts, abstraction: Abstraction, words: usize) -> Self {
        let field = abstraction.walker.and_then(|kind| match &parts.kinds[kind].source {
            Source::Pieces { fields, .. } => fields.first(),
            Source::Scalar { field, .. } => Some(field),
            Source::Set { .. } | Source::Value { .. } => None,
        });
        let walker = field.filter(|field| field.bits <= 12);
        let walker = walker.map(|field| Walker { word: field.word, shift: field.shift, bits: field.bits });
        let tokens: usize = abstraction.units().map(|unit| abstraction.tracked[unit].count).sum();
        let groups = if tokens > 1 { MOST_GOALS } else { 1 };
        let endings = Vec::from_iter(0..abstraction.endings);
        Self {
            reader: Reader::new(parts, &abstraction, words).into(),
            walker,
            goals: endings.chunks(endings.len().div_ceil(groups).max(1)).map(<[usize]>::to_vec).collect(),
            chargings: if tokens > 1 { vec![Charging::Shares, Charging::Whole] } else { vec![Charging::Whole] },
            affinities: None,
            units: 0,
            abstraction,
        }
    }

    /// The highest step that `work` pays for, if that is above the last.
    pub fn climb(&mut self, setting: Setting<'_>, work: u64) -> Result<Option<(Estimator, Summary)>> {
        if self.units == 0 {
            if !self.can_build(setting, 1, work) {
                return Ok(None);
            }
            let lowest = self.first_step(setting)?;
            return Ok(self.climb(setting, work.min(MOST_UNTRIED_WORK))?.or(Some(lowest)));
        }
        let is_new = |units: usize| self.plain_patterns(units) != self.plain_patterns(units - 1);
        let mut steps = (self.units + 1..=TOKENS_IN_TABLE).filter(|units| is_new(*units));
        let Some(units) = steps.rfind(|units| self.can_build(setting, *units, work)) else { return Ok(None) };
        self.build_best(setting, units).map(Some)
    }

    /// Also learns what the later steps can leave out.
    fn first_step(&mut self, setting: Setting<'_>) -> Result<(Estimator, Summary)> {
        let (estimator, summary) = self.build_best(setting, 1)?;
        if self.abstraction.is_additive() {
            self.chargings = vec![estimator.charging];
        }
        Ok((estimator, summary))
    }

    fn plain_patterns(&self, units: usize) -> Vec<Pattern> {
        patterns(&self.abstraction, &Vec::from_iter(self.abstraction.units()), units, self.goals.len() == 1)
    }

    pub fn can_build(&self, setting: Setting<'_>, units: usize, work: u64) -> bool {
        let abstraction = &self.abstraction;
        let (mut entries, mut steps, mut moves): (u64, u64, u64) = (0, 0, 0);
        for pattern in self.plain_patterns(units) {
            let size = pattern.size(abstraction).saturating_mul(self.goals.len() as u64);
            let own_steps = Projection::size(abstraction, &pattern.tokens(abstraction));
            let branching =
                self.branching(&pattern).saturating_mul(own_steps / (abstraction.charges.len() as u64 + 1) + 1);
            entries = entries.saturating_add(size);
            steps = steps.max(own_steps);
            moves = moves.saturating_add(size.saturating_mul(branching)).saturating_add(own_steps.saturating_mul(16));
        }
        if self.affinities.is_none() && self.has_choice(units) {
            let (pair, count) = (&self.plain_patterns(2)[0], abstraction.units().len() as u64);
            moves =
                moves.saturating_add(count * count / 2 * (pair.size(abstraction) * self.branching(pair) + 16 * count));
        }
        entries <= MOST_ENTRIES
            && steps <= MOST_PROJECTED_STEPS
            && moves.saturating_mul(self.chargings.len() as u64) / TABLE_MOVES_PER_STATE <= work
            && setting.meter().has_room_for(16 * entries as usize + 256 * steps as usize)
    }

    /// Whether it is worth asking which units go together.
    fn has_choice(&self, units: usize) -> bool {
        let all = self.abstraction.units();
        (3..all.len()).contains(&units)
            && self.goals.len() == 1
            && self.abstraction.tracked[all].iter().all(|unit| unit.count == 1)
    }

    /// About how many moves are tried from each placing.
    fn branching(&self, pattern: &Pattern) -> u64 {
        let abstraction = &self.abstraction;
        let moves_per_spot = |kind: &usize| {
            let tracked = &abstraction.tracked[*kind];
            let moves: usize = tracked.action_of.iter().map(|own| tracked.actions[*own as usize].moves.len()).sum();
            moves.div_ceil(tracked.places.len()) as u64
        };
        let tokens = pattern.tokens(abstraction);
        tokens.iter().take(if abstraction.shared > 0 { 1 } else { tokens.len() }).map(moves_per_spot).sum::<u64>() + 1
    }

    /// Of the ways to charge, takes the one that says most about the starts.
    fn build_best(&mut self, setting: Setting<'_>, units: usize) -> Result<(Estimator, Summary)> {
        let mut best = self.build(setting, units, self.chargings[0])?;
        if let Some(&other) = self.chargings.get(1) {
            let rival = self.build(setting, units, other)?;
            // A sum of distances falls all the way to the goal, so it guides better than a greatest that starts level with it.
            let are_kept = self.abstraction.tracked.iter().all(|tracked| !tracked.survives_loss);
            let handicap = if self.abstraction.is_additive() && are_kept { 3 } else { 1 };
            if at_starts(&rival, setting) > handicap * at_starts(&best, setting) {
                best = rival;
            }
        }
        self.units = units;
        let summary = self.summary(&best);
        Ok((best, summary))
    }

    pub fn build(&mut self, setting: Setting<'_>, units: usize, charging: Charging) -> Result<Estimator> {
        let abstraction = &self.abstraction;
        let builder = Builder { abstraction, charging, goals: &self.goals, meter: setting.meter() };
        if self.has_choice(units) && charging == Charging::Shares && self.affinities.is_none() {
            self.affinities = Some(Affinities::measure(builder, setting.workers)?);
        }
        let chosen = match &self.affinities {
            Some(affinities) if charging == Charging::Shares => {
                patterns(abstraction, &affinities.order(units), units, true)
            }
            _ => self.plain_patterns(units),
        };
        let term = |pattern: Pattern| {
            let (lookups, overlap) = self.lookups(&pattern);
            Ok(Term { table: builder.table(&pattern.tokens(abstraction))?, lookups, overlap })
        };
        let chosen = if self.goals.is_empty() { Vec::new() } else { chosen };
        Ok(Estimator {
            reader: self.reader.clone(),
            terms: setting.workers.map(chosen, term).into_iter().collect::<Result<_>>()?,
            charging,
            scale: if charging == Charging::Shares { abstraction.scale as u32 } else { 1 },
            goals: self.goals.len(),
            surplus: Surplus::find(abstraction, &self.reader),
            walker: self.walker,
        })
    }

    /// The columns of each lookup in a pattern's table, and in how many of them each unit is.
    fn lookups(&self, pattern: &Pattern) -> (Vec<SmallVec<[usize; 8]>>, u32) {
        let columns = |kind: usize| self.reader.first_columns[kind]..self.reader.first_columns[kind + 1];
        let with_shared = |own: Vec<usize>| (0..self.abstraction.shared).chain(own).collect();
        match pattern {
            Pattern::Whole(kinds) => (vec![with_shared(kinds.iter().flat_map(|kind| columns(*kind)).collect())], 1),
            Pattern::Subsets { kind, size } => {
                let lookups = Vec::from_iter(columns(*kind).combinations(*size).map(with_shared));
                let overlap = lookups.len() * size / columns(*kind).len();
                (lookups, overlap as u32)
            }
        }
    }

    fn summary(&self, estimator: &Estimator) -> Summary {
        let abstraction = &self.abstraction;
        let kinds = |range: std::ops::Range<usize>| range.map(|own| abstraction.tracked[own].kind).collect();
        let tokens = estimator.terms.iter().map(|term| term.table.strides.len()).max().unwrap_or(abstraction.shared);
        Summary {
            tables: estimator.terms.len(),
            entries: estimator.terms.iter().map(|term| term.table.entries.len()).sum(),
            units_in_table: tokens - abstraction.shared,
            units: kinds(abstraction.units()),
            shared: kinds(0..abstraction.shared),
            are_added: estimator.charging == Charging::Shares,
            goals: estimator.goals,
            counts_surplus: estimator.surplus.is_some(),
        }
    }
}

fn at_starts(estimator: &Estimator, setting: Setting<'_>) -> u64 {
    let mut estimates = Vec::new();
    estimator.estimate(&setting.starts[..setting.starts.len().min(SAMPLE * estimator.reader.words)], &mut estimates);
    estimates.into_iter().map(u64::from).sum()
}
