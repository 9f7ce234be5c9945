//! The least cost at which each of some codes has been met: in a list while they are few, and then in a table.

use itertools::Either;

use crate::diagnostic::Result;
use crate::engine::puzzle::bits;
use crate::language::eval::Map;
use crate::meter::Meter;

/// A table is made once it takes at most this many bytes for each entry of the list.
const BYTES_AN_ENTRY: u64 = 256;

pub(super) struct LeastCosts {
    /// Every code is below this, unless it is `u64::MAX`.
    count: u64,
    /// If not, every cost is given as 0.
    keeps_costs: bool,
    /// Codes with their costs. The first `tidy` are ascending and distinct.
    listed: Vec<(u64, u64)>,
    tidy: usize,
    table: Table,
}

enum Table {
    None,
    /// A bit for each code.
    Met(Vec<u64>),
    /// `Map::UNREACHED` for a code that is not met, or only at a cost that does not fit.
    Costs(Vec<u32>),
}

impl Table {
    /// False if it has no place for this.
    #[inline]
    fn note(&mut self, code: u64, cost: u64) -> bool {
        match self {
            Self::None => false,
            Self::Met(words) => {
                words[code as usize / 64] |= 1 << (code % 64);
                true
            }
            Self::Costs(costs) => {
                let known = &mut costs[code as usize];
                *known = cost.min((*known).into()) as u32;
                *known != Map::UNREACHED
            }
        }
    }
}

impl LeastCosts {
    pub fn new(count: u64, keeps_costs: bool) -> Self {
        Self { count, keeps_costs, listed: Vec::new(), tidy: 0, table: Table::None }
    }

    #[inline]
    pub fn note(&mut self, code: u64, cost: u64, meter: &Meter) -> Result<()> {
        if self.table.note(code, cost) { Ok(()) } else { self.list(code, cost, meter) }
    }

    fn list(&mut self, code: u64, cost: u64, meter: &Meter) -> Result<()> {
        meter.grow(&mut self.listed, 1)?;
        self.listed.push((code, cost));
        let bytes = if self.keeps_costs { self.count.saturating_mul(4) } else { self.count / 8 };
        if matches!(self.table, Table::None) && bytes <= BYTES_AN_ENTRY * self.listed.len() as u64 {
            meter.reserve(bytes as usize)?;
            self.table = match self.keeps_costs {
                true => Table::Costs(vec![Map::UNREACHED; self.count as usize]),
                false => Table::Met(vec![0; self.count.div_ceil(64) as usize]),
            };
            self.listed.retain(|(code, cost)| !self.table.note(*code, *cost));
            self.listed.shrink_to_fit();
            self.tidy = 0;
        }
        if self.listed.len() > 4 * self.tidy + 1024 {
            self.tidy_up();
        }
        Ok(())
    }

    fn tidy_up(&mut self) {
        self.listed.sort_unstable();
        self.listed.dedup_by_key(|(code, _)| *code);
        self.tidy = self.listed.len();
    }

    /// The bit of each code, if those say all.
    pub fn as_bits(&self) -> Option<&[u64]> {
        if let Table::Met(words) = &self.table { Some(words) } else { None }
    }

    /// The cost of each code, if those say all.
    pub fn take_costs(&mut self) -> Option<Vec<u32>> {
        match &mut self.table {
            Table::Costs(costs) if self.listed.is_empty() => Some(std::mem::take(costs)),
            _ => None,
        }
    }

    /// Each code with a cost, in at most two ascending runs. The least of a code's costs is among them.
    pub fn into_entries(mut self) -> impl Iterator<Item = (u64, u64)> {
        self.tidy_up();
        let tabled = match self.table {
            Table::None => Either::Left(set_bits(Vec::new())),
            Table::Met(words) => Either::Left(set_bits(words)),
            Table::Costs(costs) => {
                let met = (0..).zip(costs).filter(|(_, cost)| *cost != Map::UNREACHED);
                Either::Right(met.map(|(code, cost)| (code, cost.into())))
            }
        };
        tabled.map_left(|codes| codes.map(|code| (code, 0))).chain(self.listed)
    }
}

fn set_bits(words: Vec<u64>) -> impl Iterator<Item = u64> {
    (0..).zip(words).flat_map(|(offset, word)| bits(word).map(move |bit| 64 * offset + u64::from(bit)))
}
