//! What all the levels of a puzzle have in common. Each trait mends a grid that lacks it, and says whether it could.

mod balance;
mod batch;
mod edges;
mod figure;
mod placing;
mod support;

pub(super) use balance::Balance;
pub(super) use batch::{Batch, Holding, Packing, Slot, deal_batches};
pub(super) use edges::{Edges, side_cells};
pub(super) use figure::{Figure, Form, Pattern, parts, pattern_of, walk};
pub(super) use support::Support;

use crate::language::board::IntervalSet;
use crate::tools::generate::grid::DraftGrid;
use crate::tools::generate::random::Random;

#[derive(Clone, Default)]
pub(super) struct Traits {
    pub edges: Option<Edges>,
    pub figures: Vec<Figure>,
    pub balances: Vec<Balance>,
    pub batch: Option<Batch>,
    pub supports: Vec<Support>,
}

impl Traits {
    /// Whether there is any but the figures.
    pub fn has_layout(&self) -> bool {
        self.edges.is_some() || !self.balances.is_empty() || self.batch.is_some() || !self.supports.is_empty()
    }

    pub fn figure_tiles(&self) -> IntervalSet {
        self.figures.iter().fold(IntervalSet::default(), |all, figure| all.union(&figure.tiles))
    }

    /// No cell is fixed yet but those of a sketch.
    pub fn mend(&self, grid: &mut DraftGrid, random: &mut Random) -> bool {
        let mut is_mended = self.edges.as_ref().is_none_or(|edges| edges.mend(grid, random));
        for figure in &self.figures {
            is_mended &= figure.mend(grid, random);
        }
        for support in &self.supports {
            is_mended &= support.mend(grid, random);
        }
        is_mended &= self.batch.as_ref().is_none_or(|batch| batch.mend(grid, None, random));
        for balance in &self.balances {
            is_mended &= balance.mend(grid, random);
        }
        is_mended
    }
}
