//! What one run has found out about the state before the move. Each question that is still open is a fork.

use super::Run;
use super::symbol::{Flow, Revision, Stop, Test};
use crate::engine::bounds::operator::Token;
use crate::engine::bounds::parts::{GONE, MOST_PLACES, Place};
use crate::engine::bounds::{Obstacle, bits};
use crate::language::eval::Value;

/// A run with more forks than this is in a loop that never ends.
const MOST_FORKS: usize = 4 * MOST_PLACES;

pub(super) struct Facts {
    /// Each is on `to` at the moment.
    pub tokens: Vec<Token>,
    /// For each place, the kinds that were not on it.
    pub vacancies: Masks,
    /// For each slot, the values that it did not hold.
    pub exclusions: Masks,
    /// Pairs of slots, of which the first held the lesser value.
    pub orderings: Vec<(Place, Place)>,
    /// Places that held a token of one of these kinds. No operator keeps this.
    occupied: Vec<(Place, u64)>,
}

/// Mostly zeros, and quick to clear.
pub(super) struct Masks {
    all: Vec<u64>,
    touched: Vec<Place>,
}

impl Masks {
    fn new() -> Self {
        Self { all: vec![0; MOST_PLACES], touched: Vec::new() }
    }

    pub fn get(&self, place: Place) -> u64 {
        self.all[place as usize]
    }

    fn add(&mut self, place: Place, bits: u64) {
        if self.get(place) == 0 && bits != 0 {
            self.touched.push(place);
        }
        self.all[place as usize] |= bits;
    }

    fn clear(&mut self) {
        for place in self.touched.drain(..) {
            self.all[place as usize] = 0;
        }
    }

    pub fn ascending(&self) -> Vec<(Place, u64)> {
        let mut entries = Vec::from_iter(self.touched.iter().map(|place| (*place, self.get(*place))));
        entries.sort_unstable();
        entries
    }
}

impl Facts {
    pub fn new() -> Self {
        Self {
            tokens: Vec::new(),
            vacancies: Masks::new(),
            exclusions: Masks::new(),
            orderings: Vec::new(),
            occupied: Vec::new(),
        }
    }

    pub fn reset(&mut self, fixtures: &[(usize, Place)]) {
        self.tokens.clear();
        self.tokens.extend(fixtures.iter().map(|&(kind, cell)| Token { kind, from: cell, to: cell }));
        self.vacancies.clear();
        self.exclusions.clear();
        self.orderings.clear();
        self.occupied.clear();
    }

    pub fn found(&self, kind: usize, place: Place) -> Option<usize> {
        self.tokens.iter().position(|token| token.kind == kind && token.from == place)
    }

    pub fn add_token(&mut self, kind: usize, place: Place) -> usize {
        self.tokens.push(Token { kind, from: place, to: place });
        self.tokens.len() - 1
    }
}

impl<'a> Run<'a> {
    /// One of `0..count` in this run, and each of the others in another.
    pub(super) fn choose(&mut self, count: usize) -> Flow<usize> {
        match count {
            0 => Err(Stop::NoEdge),
            1 => Ok(0),
            _ if self.trial.is_some() => Err(Stop::Matters),
            _ if self.choices.depth() > MOST_FORKS || count > 1 << 20 => Err(self.give_up(Obstacle::ManyWays)),
            _ => Ok(self.choices.choose(count as u32) as usize),
        }
    }

    pub(super) fn fork(&mut self) -> Flow<bool> {
        Ok(self.choose(2)? == 0)
    }

    pub(super) fn give_up(&self, obstacle: Obstacle) -> Stop {
        Stop::Revise(Revision::GiveUp(obstacle), self.span)
    }

    pub(super) fn has_unfound_tokens(&self, kind: usize) -> bool {
        let found = || self.facts.tokens.iter().filter(|token| token.kind == kind).count();
        self.parts.kinds[kind].fixed_count().is_none_or(|count| found() < count)
    }

    /// Whether a token that has not been found yet may be there.
    pub(super) fn may_hold(&self, kind: usize, place: Place) -> bool {
        self.facts.vacancies.get(place) >> kind & 1 == 0
            && self.has_unfound_tokens(kind)
            && self.facts.found(kind, place).is_none()
            && self.parts.kinds[kind].places.binary_search(&place).is_ok()
    }

    /// The token of that kind that was on the place.
    pub(super) fn token_from(&mut self, kind: usize, place: Place) -> Flow<Option<usize>> {
        if !self.may_hold(kind, place) {
            return Ok(self.facts.found(kind, place));
        }
        if self.fork()? {
            return Ok(Some(self.facts.add_token(kind, place)));
        }
        self.facts.vacancies.add(place, 1 << kind);
        Ok(None)
    }

    /// Whether a token of one of the kinds is there that had not been found. One fork serves them all.
    pub(super) fn holds_another(&mut self, kinds: u64, place: Place) -> Flow<bool> {
        let open = bits(kinds).filter(|kind| self.may_hold(*kind as usize, place)).fold(0, |all, kind| all | 1 << kind);
        if open == 0 || self.facts.occupied.contains(&(place, open)) {
            return Ok(open != 0);
        }
        if open.is_power_of_two() {
            return Ok(self.token_from(open.trailing_zeros() as usize, place)?.is_some());
        }
        let is_held = self.fork()?;
        if is_held {
            self.facts.occupied.push((place, open));
        } else {
            self.facts.vacancies.add(place, open);
        }
        Ok(is_held)
    }

    /// The only token of a kind.
    pub(super) fn locate(&mut self, kind: usize) -> Flow<usize> {
        if let Some(token) = self.facts.tokens.iter().position(|token| token.kind == kind) {
            return Ok(token);
        }
        if self.trial.is_some() {
            return Err(Stop::Matters);
        }
        let own = &self.parts.kinds[kind];
        let place = *own.places.get(self.choose(own.places.len() + usize::from(own.may_be_gone))?).unwrap_or(&GONE);
        if place != GONE && self.facts.vacancies.get(place) >> kind & 1 == 1 {
            return Err(Stop::NoEdge);
        }
        Ok(self.facts.add_token(kind, place))
    }

    /// The values that a slot may have held.
    pub(super) fn possible(&self, slot: Place) -> u64 {
        self.parts.row_with(slot).all_values() & !self.facts.exclusions.get(slot)
    }

    /// Whether that rules out any more values.
    pub(super) fn keep_only(&mut self, slot: Place, values: u64) -> bool {
        let excluded = self.possible(slot) & !values;
        self.facts.exclusions.add(slot, excluded);
        if excluded != 0 && self.possible(slot).is_power_of_two() {
            self.use_up(slot);
        }
        excluded != 0
    }

    /// Once a row that is only ever permuted has shown all of one value, no other slot holds that.
    fn use_up(&mut self, settled: Place) {
        let (row, value) = (self.parts.row_with(settled), self.possible(settled));
        let Some(contents) = self.contents_around(settled) else { return };
        let count = contents.items().filter(|item| *item == row.values[value.trailing_zeros() as usize]).count();
        let (holders, others): (Vec<Place>, Vec<Place>) = row.slots().partition(|slot| self.possible(*slot) == value);
        self.steps += row.fields.len() as u64;
        for slot in others.into_iter().filter(|_| holders.len() >= count) {
            self.facts.exclusions.add(slot, value);
        }
    }

    /// The values of the slot's row, if they are known and only ever permuted.
    pub(super) fn contents_around(&self, slot: Place) -> Option<&'a Value> {
        self.contents.get(self.parts.row_number(slot))?.as_ref()
    }

    pub(super) fn slot_code(&mut self, slot: Place) -> Flow<u32> {
        let possible = self.possible(slot);
        let code = bits(possible).nth(self.choose(possible.count_ones() as usize)?).ok_or(Stop::NoEdge)?;
        self.keep_only(slot, 1 << code);
        Ok(code)
    }

    /// The answer to a test, if it needs no fork.
    pub(super) fn verdict(&self, test: Test) -> Option<bool> {
        match test {
            Test::Always => Some(true),
            Test::Token { kind, place, .. } if self.may_hold(kind, place) => None,
            Test::Token { kind, place, is_there } => Some(self.facts.found(kind, place).is_some() == is_there),
            Test::Slot(slot, values) => match self.possible(slot) {
                possible if possible & values == 0 => Some(false),
                possible => (possible & !values == 0).then_some(true),
            },
        }
    }

    pub(super) fn passes(&mut self, test: Test) -> Flow<bool> {
        self.steps += 1;
        match (self.verdict(test), test) {
            (None, Test::Token { kind, place, is_there }) => Ok(self.token_from(kind, place)?.is_some() == is_there),
            (None, Test::Slot(slot, values)) => {
                let passes = self.fork()?;
                self.keep_only(slot, if passes { values } else { !values });
                Ok(passes)
            }
            (verdict, _) => Ok(verdict == Some(true)),
        }
    }
}
