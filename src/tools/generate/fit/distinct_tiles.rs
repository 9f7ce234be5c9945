//! Keeps the tiles of a grid, or the characters of a text, different where a `require` asks for that.

use super::demand::all_distinct;
use super::fitter::Fitter;
use super::violation::{FAILED_REQUIRE, Repair, Suspect};
use crate::language::board::IntervalSet;
use crate::language::eval::Instance;
use crate::tools::generate::block::DatumId;
use crate::tools::generate::draft::Datum;
use crate::tools::generate::grid::{DraftGrid, Palette};

/// How a grid came to be, and what it may be changed to.
pub(super) struct GridFreedom {
    pub is_fresh: bool,
    /// Whether the block allows tiles beyond those of its palette.
    pub takes_any_tile: bool,
    /// What decides its size.
    pub suspects: Vec<Suspect>,
}

impl Fitter<'_> {
    /// `scratch` holds `grid` as it is.
    pub(super) fn make_tiles_distinct(
        &mut self,
        id: DatumId,
        grid: &mut DraftGrid,
        scratch: &Instance,
        freedom: &GridFreedom,
    ) {
        let cells = grid.tiles.len();
        let mut is_fresh = freedom.is_fresh;
        for rule in self.outline.distinct.iter().filter(|rule| rule.scope == id.item) {
            let Some(demand) = all_distinct(rule, scratch, cells) else { continue };
            let among = demand.among.as_ref().map(IntervalSet::of);
            if freedom.takes_any_tile {
                let more = among.clone().unwrap_or_else(|| spare_tiles(&grid.palette, cells));
                grid.palette =
                    Palette { allowed: grid.palette.allowed.union(&more), ..Palette::clone(&grid.palette) }.into();
            }
            let allowed = grid.palette.allowed.intersection(among.as_ref().unwrap_or(&grid.palette.allowed));
            let reach = if grid.palette.numbers { self.style.reach.max(9) } else { i64::MAX };
            let free = (0..cells).filter(|cell| !grid.is_fixed(*cell)).collect();
            let lacking = grid.deal(
                free,
                &allowed.difference(&grid.fixed_tiles()),
                reach,
                std::mem::take(&mut is_fresh),
                self.random,
            );
            if lacking > 0 {
                let repairs = cropping(id, grid, cells - lacking);
                self.violate(rule.span, FAILED_REQUIRE, lacking as f64, freedom.suspects.clone()).repairs = repairs;
            }
        }
    }
}

/// Enough for all the cells, where that is possible.
fn spare_tiles(palette: &Palette, cells: usize) -> IntervalSet {
    if palette.numbers {
        return IntervalSet::range(0, 2 * cells as i64);
    }
    ('a'..='z').chain('A'..='Z').chain('0'..='9').map(|tile| tile as i64).collect()
}

/// Brings the grid down to at most `cells`.
fn cropping(id: DatumId, grid: &DraftGrid, cells: usize) -> Vec<Repair> {
    let [rows, cols] = grid.size();
    let cols = cols.min(cells.isqrt().max(cells / rows)).max(1);
    let size = [rows.min(cells / cols).max(1), cols];
    let mut cropped = grid.clone();
    cropped.resize(size);
    // One int may give both sides, and must then end up as the shorter.
    let sides =
        grid.links.into_iter().zip(size).filter_map(|(link, side)| Some(Repair::Set(link?, Datum::Int(side as i64))));
    sides.chain([Repair::Set(id, Datum::Grid(cropped.into()))]).collect()
}
