//! The values of one case. Any draft can be edited freely: building it again makes it fit the `input` block.

use std::ops::Range;
use std::sync::Arc;

use super::grid::Grid;
use super::plan::Plan;
use crate::language::eval::Point;

/// One value of an item: inside `repeat`, an item has many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub item: usize,
    pub nth: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Datum {
    /// To be drawn afresh.
    Blank,
    Int(i64),
    /// With its position among the words allowed.
    Word(usize, String),
    Cell(Point),
    Grid(Arc<Grid>),
    /// How often a `repeat` goes round, and the int that says so.
    Rounds(usize, Option<Slot>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    /// For each item, its values in the order read.
    pub columns: Vec<Vec<Datum>>,
}

impl Draft {
    pub fn get(&self, slot: Slot) -> &Datum {
        self.columns.get(slot.item).and_then(|column| column.get(slot.nth)).unwrap_or(&Datum::Blank)
    }

    fn get_mut(&mut self, slot: Slot) -> Option<&mut Datum> {
        self.columns.get_mut(slot.item)?.get_mut(slot.nth)
    }

    pub fn set(&mut self, slot: Slot, datum: Datum) {
        self.get_mut(slot).into_iter().for_each(|own| *own = datum.clone());
    }

    pub fn grid_mut(&mut self, slot: Slot) -> Option<&mut Grid> {
        if let Datum::Grid(grid) = self.get_mut(slot)? { Some(Arc::make_mut(grid)) } else { None }
    }

    pub fn data(&self) -> impl Iterator<Item = (Slot, &Datum)> {
        let columns = self.columns.iter().enumerate();
        columns
            .flat_map(|(item, column)| column.iter().enumerate().map(move |(nth, datum)| (Slot { item, nth }, datum)))
    }

    pub fn grids(&self) -> impl Iterator<Item = (Slot, &Grid)> {
        self.data().filter_map(|(slot, datum)| if let Datum::Grid(grid) = datum { Some((slot, &**grid)) } else { None })
    }

    /// How many values and tiles it has.
    pub fn bulk(&self) -> usize {
        self.columns.iter().map(Vec::len).sum::<usize>() + self.grids().map(|(_, grid)| grid.tiles.len()).sum::<usize>()
    }

    pub fn set_side(&mut self, slot: Slot, axis: usize, side: usize) {
        let Some(grid) = self.grid_mut(slot) else { return };
        match grid.links[axis] {
            Some(link) => self.set(link, Datum::Int(side as i64)),
            None => {
                let mut sides = grid.sides;
                sides[axis] = side.clamp(1, 2 * sides[axis] + 64);
                grid.resize(sides);
            }
        }
    }

    /// Takes rows or columns out of a grid and of those that share its size, and moves up the cells beyond them.
    pub fn cut(&mut self, plan: &Plan<'_>, slot: Slot, axis: usize, lines: &Range<usize>) {
        let Datum::Grid(grid) = self.get(slot) else { return };
        let (link, side) = (grid.links[axis], grid.sides[axis]);
        let is_alike = |own: &Grid| link.is_some() && own.links[axis] == link && own.sides[axis] == side;
        let alike: Vec<Slot> =
            self.grids().filter(|(own, grid)| *own == slot || is_alike(grid)).map(|own| own.0).collect();
        alike.iter().for_each(|slot| self.grid_mut(*slot).into_iter().for_each(|grid| grid.cut(axis, lines)));
        link.into_iter().for_each(|link| self.set(link, Datum::Int((side - lines.len()) as i64)));
        if alike.iter().any(|slot| Some(slot.item) == plan.board) {
            let first = lines.start as i64 + plan.program.origin;
            for datum in self.columns.iter_mut().flatten() {
                if let Datum::Cell(Point { row, col }) = datum {
                    let at = if axis == 0 { row } else { col };
                    *at -= (*at - first).clamp(0, lines.len() as i64);
                }
            }
        }
    }

    pub fn drop_rounds(&mut self, plan: &Plan<'_>, slot: Slot, rounds: &Range<usize>) {
        let Datum::Rounds(count, link) = *self.get(slot) else { return };
        let before = self.rounds_before(slot.item, slot.nth);
        self.drop_values(plan, slot.item, before + rounds.start..before + rounds.end);
        self.set(slot, Datum::Rounds(count - rounds.len(), link));
        link.into_iter().for_each(|link| self.set(link, Datum::Int((count - rounds.len()) as i64)));
    }

    /// Drops what the block of `repeat` read in `rounds`, which are counted over the whole case.
    fn drop_values(&mut self, plan: &Plan<'_>, repeat: usize, rounds: Range<usize>) {
        for &item in plan.items[repeat].lines.iter().flatten() {
            if !self.columns[item].is_empty() {
                self.drop_values(
                    plan,
                    item,
                    self.rounds_before(item, rounds.start)..self.rounds_before(item, rounds.end),
                );
                self.columns[item].drain(rounds.clone());
            }
        }
    }

    fn rounds_before(&self, item: usize, nth: usize) -> usize {
        self.columns[item][..nth].iter().map(|datum| if let Datum::Rounds(count, _) = datum { *count } else { 0 }).sum()
    }
}
