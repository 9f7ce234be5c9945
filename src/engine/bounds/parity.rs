//! Rules out goals by the parity of a permutation, which no table of a few tokens can see. Half of all sliding puzzles have
//! no solution for this reason, and far too many states to search.

use foldhash::HashMap;

use super::operator::{Content, Operator};
use super::parts::{Parts, Place, Row};

/// In every state that can be reached, the row is an odd permutation just if the marker's slot says so.
pub(super) struct Parity {
    row: usize,
    /// A value whose slot every move knows, such as the gap.
    marker: Option<u32>,
    /// By the marker's slot.
    is_odd: HashMap<Option<Place>, bool>,
}

impl Parity {
    /// The row must only ever be permuted.
    pub fn find(parts: &Parts, row: usize, moves: &[&Operator], starts: &[&[u64]]) -> Option<Self> {
        let own = &parts.rows[row];
        let moves = Vec::from_iter(moves.iter().copied().filter(|operator| operator.writes_to(own).next().is_some()));
        let is_marker = |code: &u32| moves.iter().all(|operator| holder(operator, own, *code).is_some());
        let marker = (0..own.values.len() as u32).find(is_marker);
        let mut parity = Self { row, marker, is_odd: HashMap::default() };
        for start in starts {
            let (slot, is_odd) =
                parity.read(own, &Vec::from_iter(own.fields.iter().map(|field| field.get(start) as u32)))?;
            if *parity.is_odd.entry(slot).or_insert(is_odd) != is_odd {
                return None;
            }
        }
        let mut steps = HashMap::<Option<Place>, Vec<(Option<Place>, bool)>>::default();
        for operator in moves {
            let sources = sources(operator, own)?;
            let from = marker.and_then(|code| holder(operator, own, code));
            let to =
                from.and_then(|from| own.slots().zip(&sources).find(|(_, source)| **source == from)).map(|own| own.0);
            steps.entry(from).or_default().push((to, is_odd_order(&sources)?));
        }
        let mut waiting = Vec::from_iter(parity.is_odd.keys().copied());
        while let Some(from) = waiting.pop() {
            for (to, flips) in steps.remove(&from).unwrap_or_default() {
                let is_odd = parity.is_odd[&from] != flips;
                if *parity.is_odd.entry(to).or_insert(is_odd) != is_odd {
                    return None;
                }
                waiting.push(to);
            }
        }
        Some(parity)
    }

    /// The marker's slot and the parity, unless some value repeats.
    fn read(&self, row: &Row, codes: &[u32]) -> Option<(Option<Place>, bool)> {
        let slot = row.slots().zip(codes).find(|(_, code)| Some(**code) == self.marker).map(|own| own.0);
        Some((slot, is_odd_order(codes)?))
    }

    pub fn rules_out(&self, parts: &Parts, goal: &Operator) -> bool {
        let row = &parts.rows[self.row];
        let settled = goal.slots.iter().filter(|(slot, values)| row.slots().contains(slot) && values.is_power_of_two());
        let codes = Vec::from_iter(settled.map(|(_, values)| values.trailing_zeros()));
        codes.len() == row.fields.len()
            && self.read(row, &codes).is_some_and(|(slot, is_odd)| self.is_odd.get(&slot) == Some(&!is_odd))
    }
}

fn holder(operator: &Operator, row: &Row, code: u32) -> Option<Place> {
    operator.slots.iter().find(|(slot, values)| row.slots().contains(slot) && *values == 1 << code).map(|own| own.0)
}

/// For each slot, where its value was before.
fn sources(operator: &Operator, row: &Row) -> Option<Vec<Place>> {
    let mut sources = Vec::from_iter(row.slots());
    for (slot, content) in operator.writes_to(row) {
        sources[(slot - row.first_slot) as usize] = match *content {
            Content::From(from) => from,
            Content::Code(code) => holder(operator, row, code)?,
        };
    }
    Some(sources)
}

/// Whether sorting takes an odd number of swaps. `None` if an item repeats.
fn is_odd_order(items: &[u32]) -> Option<bool> {
    let mut is_odd = false;
    for (position, item) in items.iter().enumerate() {
        for later in &items[position + 1..] {
            if later == item {
                return None;
            }
            is_odd ^= later < item;
        }
    }
    Some(is_odd)
}
