//! The least cost at which each state of a small space has been queued. With it, compiled code drops the moves that would
//! only queue a state again at no better cost. It changes nothing about what leaves the queue first.

use super::rank::Rank;
use crate::engine::graph::{Shape, Sieve, SieveForm, SieveKind, UNSIFTED_COST};
use crate::meter::Meter;
use crate::platform::zeroed;

const MOST_BITS: u32 = 25;
/// The table is made once the search has stored one in this many of the possible states.
const ENTRIES_A_STATE: u64 = 128;

/// The default has no sieve.
#[derive(Default)]
pub(super) struct Offers {
    form: Option<SieveForm>,
    least_stored: u64,
    bars: Vec<u32>,
}

impl Offers {
    /// If ranks count free moves, a move of the same cost as an earlier one may be better, so ties must pass.
    pub fn new(shape: Shape, passes_ties: bool) -> Self {
        if shape.bits > MOST_BITS {
            return Self::default();
        }
        let form = SieveForm { kind: SieveKind::Costs { passes_ties }, entries: 1 << shape.bits };
        Self { form: Some(form), least_stored: form.entries as u64 / ENTRIES_A_STATE, bars: Vec::new() }
    }

    /// Of the sieve for the moves of states of this rank, if there could be one.
    #[inline]
    pub fn form(&self, stored: u64, now: Rank) -> Option<SieveForm> {
        self.form.filter(|_| stored >= self.least_stored && now.cost() < UNSIFTED_COST.into())
    }

    /// It must have a form for that rank.
    #[inline]
    pub fn sieve(&mut self, now: Rank, meter: &Meter) -> Option<Sieve<'_>> {
        let SieveForm { kind, entries } = self.form?;
        if self.bars.is_empty() {
            if !meter.has_room_for(entries * size_of::<u32>()) {
                self.form = None;
                return None;
            }
            self.bars = zeroed(entries);
        }
        let passes_ties = kind == SieveKind::Costs { passes_ties: true };
        Some(Sieve::Costs { bars: &mut self.bars, now: now.cost() as u32, passes_ties })
    }
}
