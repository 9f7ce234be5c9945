//! The least cost at which each state of a small space has been queued. With it, compiled code drops the moves that would
//! only queue a state again at no better cost. It changes nothing about what leaves the queue first.

use super::rank::Rank;
use crate::engine::graph::{Shape, Sieve};
use crate::meter::Meter;
use crate::platform::zeroed;

const MOST_BITS: u32 = 25;
/// The table is made once the search has stored one in this many of the possible states.
const ENTRIES_A_STATE: u64 = 128;

pub(super) enum Offers {
    /// Until the search has stored this many states.
    Awaited(u64),
    Kept(Vec<u32>),
    Unused,
}

impl Offers {
    pub fn new(shape: Shape) -> Self {
        if shape.bits <= MOST_BITS { Self::Awaited((1 << shape.bits) / ENTRIES_A_STATE) } else { Self::Unused }
    }

    /// Whether there could be a sieve for the moves of states of this rank.
    #[inline]
    pub fn is_due(&self, stored: u64, now: Rank) -> bool {
        let has_table = match self {
            Self::Awaited(least) => stored >= *least,
            Self::Kept(_) => true,
            Self::Unused => false,
        };
        has_table && now.cost() < u32::MAX.into()
    }

    /// It must be due. If ranks count free moves, a move of the same cost as an earlier one may be better.
    #[inline]
    pub fn sieve(&mut self, shape: Shape, now: Rank, passes_ties: bool, meter: &Meter) -> Option<Sieve<'_>> {
        if let Self::Awaited(_) = self {
            let has_room = meter.has_room_for(size_of::<u32>() << shape.bits);
            *self = if has_room { Self::Kept(zeroed(1 << shape.bits)) } else { Self::Unused };
        }
        let Self::Kept(most) = self else { return None };
        Some(Sieve::Costs { most, headroom: u32::MAX - now.cost() as u32, passes_ties })
    }
}
