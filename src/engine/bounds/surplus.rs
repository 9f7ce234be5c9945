//! A bound by counting: if the goal has room for only so many tokens, the rest must be removed, as in peg solitaire.
//! No table of a few tokens sees that, since any one of them might be the one to stay.

use std::ops::Range;

use super::abstraction::{Abstraction, Ending};
use super::parts::GONE;
use super::reader::{Column, Reader};

#[derive(Clone)]
pub(super) struct Surplus {
    columns: Range<usize>,
    room: u64,
    /// The cheapest way to remove tokens costs the first, and removes the second.
    rate: (u64, u64),
}

impl Surplus {
    /// For the first kind that has one.
    pub fn find(abstraction: &Abstraction, reader: &Reader) -> Option<Self> {
        abstraction.tracked.iter().enumerate().find_map(|(position, tracked)| {
            let places = |ending: &Ending| ending.allowed.iter().filter(|spot| **spot != 0).count();
            let room = tracked.endings.iter().map(places).max().filter(|room| (1..tracked.count).contains(room))?;
            let lost =
                |action: &u32| tracked.actions[*action as usize].moves.iter().filter(|own| own.1 == GONE).count();
            let rates = abstraction.charges.iter().zip(&tracked.action_of);
            let rates = rates.map(|(charge, action)| (charge.cost.min(u16::MAX.into()), lost(action) as u64));
            let rate = rates.filter(|rate| rate.1 > 0).min_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1)))?;
            let columns = reader.first_columns[position]..reader.first_columns[position + 1];
            Some(Self { columns, room: room as u64, rate })
        })
    }

    /// Raises those that are lower.
    pub fn raise(&self, columns: &[Column], estimates: &mut [u32]) {
        for (position, estimate) in estimates.iter_mut().enumerate() {
            let tokens = columns[self.columns.clone()].iter().filter(|column| column[position] != 0).count() as u64;
            let cost = (tokens.saturating_sub(self.room) * self.rate.0).div_ceil(self.rate.1);
            *estimate = (cost as u32).max(*estimate);
        }
    }
}
