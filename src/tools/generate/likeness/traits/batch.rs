//! Tiles or values of which each comes a set number of times or not at all, such as colours and pairs of portals.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rand::seq::SliceRandom;

use crate::language::board::{Frame, IntervalSet, Side};
use crate::tools::generate::grid::DraftGrid;
use crate::tools::generate::random::Random;

#[derive(Clone)]
pub(crate) struct Batch {
    pub tiles: IntervalSet,
    /// How many cells show each. `None` if that is the length of a tube.
    pub size: Option<usize>,
    pub packing: Packing,
}

#[derive(Clone)]
pub(crate) enum Packing {
    Strewn,
    /// With no ground below any of them.
    Stacked,
    /// Each row (axis 0) or each column is full of them, but for so many that are empty.
    Tubes {
        axis: usize,
        empty: RangeInclusive<usize>,
    },
}

/// A place that may hold one of a batch.
pub(crate) struct Slot {
    pub value: Option<i64>,
    pub holding: Holding,
}

/// How hard a slot holds on to its value, hardest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Holding {
    Fixed,
    Pinned,
    Loose,
}

impl Slot {
    pub fn of_cell(grid: &DraftGrid, cell: usize, value: Option<i64>) -> Self {
        let holding = match grid.is_paintable(cell) {
            false => Holding::Fixed,
            true if grid.is_loose(cell) => Holding::Loose,
            true => Holding::Pinned,
        };
        Self { value, holding }
    }
}

/// Leaves `batches` of `names` in `size` slots each and the other slots empty, changing as few as it can.
pub(crate) fn deal_batches(
    slots: &mut [Slot],
    names: &IntervalSet,
    size: usize,
    batches: usize,
    random: &mut Random,
) -> bool {
    let mut lacking: BTreeMap<i64, usize> =
        commonest(slots, names, batches).into_iter().map(|name| (name, size)).collect();
    let mut is_dealt = lacking.len() == batches;
    let mut order: Vec<usize> = (0..slots.len()).collect();
    order.shuffle(random);
    order.sort_by_key(|slot| (slots[*slot].value.is_none(), slots[*slot].holding));
    let mut open = Vec::new();
    for slot in order {
        match slots[slot].value.and_then(|value| lacking.get_mut(&value)) {
            Some(count @ 1..) => *count -= 1,
            _ if slots[slot].holding == Holding::Fixed => is_dealt &= slots[slot].value.is_none(),
            _ => open.push(slot),
        }
    }
    let mut values: Vec<i64> = lacking.into_iter().flat_map(|(name, count)| std::iter::repeat_n(name, count)).collect();
    values.shuffle(random);
    for slot in open {
        slots[slot].value = values.pop();
    }
    is_dealt && values.is_empty()
}

/// Those in fixed slots come first, and the earliest of the unused last.
fn commonest(slots: &[Slot], names: &IntervalSet, wanted: usize) -> Vec<i64> {
    let mut uses: BTreeMap<i64, (bool, usize)> = BTreeMap::new();
    for slot in slots {
        if let Some(value) = slot.value.filter(|value| names.contains(*value)) {
            let (is_fixed, count) = uses.entry(value).or_default();
            *is_fixed |= slot.holding == Holding::Fixed;
            *count += 1;
        }
    }
    let mut used: Vec<i64> = uses.keys().copied().collect();
    used.sort_by_key(|name| Reverse(uses[name]));
    used.into_iter().chain(names.iter().filter(|name| !uses.contains_key(name))).take(wanted).collect()
}

/// The cells of each row (axis 0), or of each column.
fn lines(Frame { rows, cols, .. }: Frame, axis: usize) -> Vec<Vec<usize>> {
    match axis {
        0 => (0..rows).map(|row| (row * cols..).take(cols).collect()).collect(),
        _ => (0..cols).map(|col| (col..).step_by(cols).take(rows).collect()).collect(),
    }
}

impl Batch {
    /// `fresh` is how many batches to put on a grid that is being painted, unless its tubes decide that.
    pub fn mend(&self, grid: &mut DraftGrid, fresh: Option<usize>, random: &mut Random) -> bool {
        let names = self.tiles.intersection(&grid.palette.allowed);
        let mut cells: Vec<usize> = (0..grid.tiles.len()).collect();
        let mut size = self.size.unwrap_or(1);
        if let Packing::Tubes { axis, empty } = &self.packing {
            size = self.size.unwrap_or(grid.size()[1 - axis]);
            let most_full = (names.len() as usize).saturating_mul(size) / grid.size()[1 - axis];
            cells = fill_tubes(grid, *axis, empty, most_full);
        }
        let ground = grid.palette.ground;
        cells.retain(|cell| {
            names.contains(grid.tiles[*cell]) || (grid.tiles[*cell] == ground && grid.is_paintable(*cell))
        });
        let value = |cell: usize| Some(grid.tiles[cell]).filter(|tile| *tile != ground);
        let mut slots: Vec<Slot> = cells.iter().map(|cell| Slot::of_cell(grid, *cell, value(*cell))).collect();
        let is_dense = matches!(self.packing, Packing::Tubes { .. });
        let wanted = if is_dense { usize::MAX } else { begun_batches(&slots, size).max(fresh.unwrap_or(1)) };
        let batches = wanted.min(slots.len() / size).min(names.len() as usize);
        let is_dealt = deal_batches(&mut slots, &names, size, batches, random);
        for (cell, slot) in cells.into_iter().zip(&slots) {
            grid.tiles[cell] = slot.value.unwrap_or(ground);
        }
        if matches!(self.packing, Packing::Stacked) {
            stack(grid, &names);
        }
        is_dealt && batches > 0 && (!is_dense || batches * size == slots.len())
    }
}

/// How many values fill half of a batch, or are held.
fn begun_batches(slots: &[Slot], size: usize) -> usize {
    let mut shares: BTreeMap<i64, usize> = BTreeMap::new();
    for slot in slots {
        if let Some(value) = slot.value {
            *shares.entry(value).or_default() += if slot.holding == Holding::Loose { 2 } else { size };
        }
    }
    shares.values().filter(|share| **share >= size).count()
}

/// Empties the tubes that are nearest to empty, and gives the cells of the others.
fn fill_tubes(grid: &mut DraftGrid, axis: usize, empty: &RangeInclusive<usize>, most_full: usize) -> Vec<usize> {
    let ground = grid.palette.ground;
    let mut tubes = lines(grid.frame, axis);
    let things = |tube: &[usize]| tube.iter().filter(|cell| grid.tiles[**cell] != ground).count();
    let fixed = |tube: &[usize], is_ground: bool| {
        tube.iter().any(|cell| grid.is_fixed(*cell) && (grid.tiles[*cell] == ground) == is_ground)
    };
    tubes.sort_by_key(|tube| (!fixed(tube, false), fixed(tube, true), Reverse(things(tube))));
    let bare = tubes.iter().filter(|tube| things(tube) == 0).count();
    let must_be_full = tubes.iter().filter(|tube| fixed(tube, false)).count();
    let must_be_empty = tubes.iter().filter(|tube| fixed(tube, true) && !fixed(tube, false)).count();
    let spare = if must_be_empty > 0 { must_be_empty } else { bare.clamp(*empty.start(), *empty.end()) };
    let full = tubes.len().saturating_sub(spare).min(most_full).max(must_be_full).max(1);
    for cell in tubes.split_off(full).concat() {
        grid.tiles[cell] = ground;
    }
    tubes.concat()
}

/// Lets `tiles` fall through the ground.
fn stack(grid: &mut DraftGrid, tiles: &IntervalSet) {
    for top in (0..grid.tiles.len()).rev() {
        let mut cell = top;
        while let Some(below) = grid.frame.neighbour(cell, Side::Down)
            && tiles.contains(grid.tiles[cell])
            && grid.tiles[below] == grid.palette.ground
            && grid.is_paintable(cell)
            && grid.is_paintable(below)
        {
            grid.tiles.swap(cell, below);
            cell = below;
        }
    }
}
