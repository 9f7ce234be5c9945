//! Where each token could get to from the starts, if nothing were ever in its way.

use super::operator::{Content, Operator};
use super::parts::{GONE, Parts, Place, Source};

/// What the start states hold of one kind.
pub(super) struct Census {
    pub is_on: Vec<bool>,
    pub fewest: usize,
    pub most: usize,
    pub overlaps: bool,
}

#[derive(Default)]
pub(super) struct Reach {
    /// By kind and place.
    tokens: Vec<Vec<bool>>,
    /// For each slot, the values that it may come to hold.
    values: Vec<u64>,
}

impl Census {
    pub fn of(parts: &Parts, kind: usize, starts: &[&[u64]]) -> Self {
        let places = parts.kinds[kind].places.last().map_or(0, |last| *last as usize + 1);
        let mut census = Self { is_on: vec![false; places], fewest: usize::MAX, most: 0, overlaps: false };
        for start in starts {
            let places = parts.places_in(kind, start);
            (census.fewest, census.most) = (census.fewest.min(places.len()), census.most.max(places.len()));
            census.overlaps |= places.windows(2).any(|pair| pair[0] == pair[1]);
            for place in places {
                census.is_on[place as usize] = true;
            }
        }
        census
    }
}

impl Reach {
    pub fn new(parts: &Parts, censuses: &[Census], mut waiting: Vec<&Operator>) -> Self {
        let slots = parts.rows.last().map_or(0, |row| row.slots().end as usize);
        let mut reach = Self { tokens: censuses.iter().map(|own| own.is_on.clone()).collect(), values: vec![0; slots] };
        let grown = waiting.iter().fold(0, |all, operator| all | operator.grown);
        for (kind, own) in parts.kinds.iter().enumerate() {
            if let Source::Value { codes, .. } = own.source {
                for slot in own.places.iter().filter(|slot| censuses[kind].is_on[**slot as usize]) {
                    reach.values[*slot as usize] |= codes;
                }
            } else if grown >> kind & 1 == 1 {
                reach.tokens[kind].fill(true);
            }
        }
        let mut has_spread = true;
        while std::mem::take(&mut has_spread) {
            waiting.retain(|operator| {
                let is_live = reach.allows(operator);
                has_spread |= is_live && reach.spread(operator);
                // What a copy carries may still grow.
                !is_live || operator.writes.iter().any(|write| matches!(write.1, Content::From(_)))
            });
            waiting.reverse();
        }
        reach
    }

    fn allows(&self, operator: &Operator) -> bool {
        operator.tokens.iter().all(|token| token.from == GONE || self.tokens[token.kind][token.from as usize])
            && operator.slots.iter().all(|(slot, values)| self.values[*slot as usize] & values != 0)
    }

    /// Whether anything was new.
    fn spread(&mut self, operator: &Operator) -> bool {
        let mut is_new = false;
        for token in operator.tokens.iter().filter(|token| token.to != GONE) {
            is_new |= !std::mem::replace(&mut self.tokens[token.kind][token.to as usize], true);
        }
        for (slot, content) in &operator.writes {
            let brought = match *content {
                Content::Code(code) => 1 << code,
                Content::From(from) => {
                    let tested = operator.slots.iter().find(|own| own.0 == from);
                    self.values[from as usize] & tested.map_or(u64::MAX, |own| own.1)
                }
            };
            is_new |= brought & !self.values[*slot as usize] != 0;
            self.values[*slot as usize] |= brought;
        }
        is_new
    }

    /// The same operator, without the values that its slots never hold. `None` if it is never of use.
    pub fn narrowed(&self, operator: &Operator) -> Option<Operator> {
        let mut narrowed = self.allows(operator).then(|| operator.clone())?;
        let sources = operator.writes.iter().filter_map(|write| match write.1 {
            Content::From(from) => Some(from),
            Content::Code(_) => None,
        });
        for slot in operator.slots.iter().map(|own| own.0).chain(operator.writes.iter().map(|own| own.0)).chain(sources)
        {
            narrowed.restrict(slot, self.values[slot as usize]);
        }
        Some(narrowed)
    }

    /// Ascending.
    pub fn places(&self, parts: &Parts, kind: usize) -> Vec<Place> {
        let is_reached = |place: &Place| match parts.kinds[kind].source {
            Source::Value { codes, .. } => self.values[*place as usize] & codes != 0,
            _ => self.tokens[kind][*place as usize],
        };
        parts.kinds[kind].places.iter().copied().filter(is_reached).collect()
    }
}
