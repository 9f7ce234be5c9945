//! Finds a token that always goes with one value of a row, as the piece `gap` goes with the tile 0.
//!
//! The moves then ask for the piece and the goal for the tile. Put together, both ask for the tile, and the piece can be hidden.

use foldhash::HashMap;
use itertools::Itertools;

use super::ground::Grounding;
use super::operator::{Content, Operator};
use super::parts::{GONE, Parts, Place, Row};

/// In every state that can be reached, the slot for the token's place holds the value.
pub(super) struct Twins {
    kind: usize,
    code: u32,
    slots: HashMap<Place, Place>,
}

impl Twins {
    pub fn find(parts: &Parts, moves: &Grounding, starts: &[&[u64]]) -> Option<Self> {
        for kind in (0..parts.kinds.len()).filter(|kind| parts.kinds[*kind].fixed_count() == Some(1)) {
            let by_origin = moves.operators.keys().into_group_map_by(|operator| origin(operator, kind));
            for row in &parts.rows {
                let writes_row = |operator: &&Operator| operator.writes_to(row).next().is_some();
                if by_origin.get(&None).is_some_and(|others| others.iter().any(writes_row)) {
                    continue;
                }
                for code in 0..row.values.len() as u32 {
                    if let Some(mut twins) = Self::in_starts(parts, kind, row, code, starts)
                        && twins.survive(row, |place| by_origin.get(&Some(place)).map_or(&[], Vec::as_slice))
                    {
                        return Some(twins);
                    }
                }
            }
        }
        None
    }

    fn in_starts(parts: &Parts, kind: usize, row: &Row, code: u32, starts: &[&[u64]]) -> Option<Self> {
        let mut slots = HashMap::default();
        for start in starts {
            let (places, holders) =
                (parts.places_in(kind, start), parts.places_in(row.first_kind + code as usize, start));
            let (&[place], &[slot]) = (&places[..], &holders[..]) else { return None };
            if *slots.entry(place).or_insert(slot) != slot {
                return None;
            }
        }
        Some(Self { kind, code, slots })
    }

    /// The proof, by induction over the moves from each place that the token gets to.
    fn survive<'a>(&mut self, row: &Row, moves_from: impl Fn(Place) -> &'a [&'a Operator]) -> bool {
        let mut waiting = Vec::from_iter(self.slots.keys().copied());
        while let Some(place) = waiting.pop() {
            for original in moves_from(place) {
                let Some(informed) = self.informed(original) else { continue };
                let is_written = informed.writes.iter().any(|write| write.0 == self.slots[&place]);
                let given = informed.writes_to(row).filter(|write| write.1 == Content::Code(self.code));
                let holders =
                    Vec::from_iter(given.map(|write| write.0).chain((!is_written).then_some(self.slots[&place])));
                let to = original.tokens.iter().find(|token| token.kind == self.kind).map_or(GONE, |token| token.to);
                let (&[slot], true) = (&holders[..], to != GONE) else { return false };
                match self.slots.insert(to, slot) {
                    Some(known) if known != slot => return false,
                    Some(_) => {}
                    None => waiting.push(to),
                }
            }
        }
        self.slots.len() > 1 && self.slots.values().all_unique()
    }

    /// The same in terms of the value, without the token. `None` if it holds in no state that can be reached.
    pub fn informed(&self, operator: &Operator) -> Option<Operator> {
        let mut informed = operator.clone();
        informed.tokens.retain(|token| token.kind != self.kind);
        for (_, kinds) in &mut informed.vacancies {
            *kinds &= !(1 << self.kind);
        }
        let Some(place) = origin(operator, self.kind) else { return Some(informed) };
        let (slot, code) = (*self.slots.get(&place)?, Content::Code(self.code));
        if !informed.restrict(slot, 1 << self.code) {
            return None;
        }
        for (_, content) in informed.writes.iter_mut().filter(|write| write.1 == Content::From(slot)) {
            *content = code;
        }
        informed.writes.retain(|write| *write != (slot, code));
        Some(informed)
    }
}

fn origin(operator: &Operator, kind: usize) -> Option<Place> {
    operator.tokens.iter().find(|token| token.kind == kind).map(|token| token.from)
}
