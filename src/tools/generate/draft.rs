//! The values of one case. Any draft can be edited freely: fitting it again makes it fit the `input` block.

use std::ops::Range;
use std::sync::Arc;

use super::block::{DatumId, Outline};
use super::grid::DraftGrid;
use crate::language::board::Point;

#[derive(Clone, Debug)]
pub(crate) enum Datum {
    /// To be drawn afresh.
    Blank,
    Int(i64),
    /// With its position among the words allowed.
    Word(usize, String),
    Cell(Point),
    Grid(Arc<DraftGrid>),
    /// How often a `repeat` goes round, and the int that says so.
    Rounds(usize, Option<DatumId>),
}

impl Datum {
    pub fn int(&self) -> Option<i64> {
        if let Self::Int(int) = self { Some(*int) } else { None }
    }

    pub fn grid(&self) -> Option<&DraftGrid> {
        if let Self::Grid(grid) = self { Some(grid) } else { None }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    /// For each item, its values in the order read.
    pub columns: Vec<Vec<Datum>>,
}

impl Draft {
    pub fn get(&self, id: DatumId) -> &Datum {
        self.columns.get(id.item).and_then(|column| column.get(id.nth)).unwrap_or(&Datum::Blank)
    }

    fn get_mut(&mut self, id: DatumId) -> Option<&mut Datum> {
        self.columns.get_mut(id.item)?.get_mut(id.nth)
    }

    /// The value that `item` was given last.
    pub fn latest(&self, item: usize) -> DatumId {
        DatumId { item, nth: self.columns[item].len().saturating_sub(1) }
    }

    pub fn set(&mut self, id: DatumId, datum: Datum) {
        if let Some(own) = self.get_mut(id) {
            *own = datum;
        }
    }

    pub fn grid_mut(&mut self, id: DatumId) -> Option<&mut DraftGrid> {
        if let Datum::Grid(grid) = self.get_mut(id)? { Some(Arc::make_mut(grid)) } else { None }
    }

    pub fn data(&self) -> impl Iterator<Item = (DatumId, &Datum)> {
        let columns = self.columns.iter().enumerate();
        columns.flat_map(|(item, column)| {
            column.iter().enumerate().map(move |(nth, datum)| (DatumId { item, nth }, datum))
        })
    }

    pub fn ints(&self) -> impl Iterator<Item = (DatumId, i64)> {
        self.data().filter_map(|(id, datum)| Some((id, datum.int()?)))
    }

    pub fn grids(&self) -> impl Iterator<Item = (DatumId, &DraftGrid)> {
        self.data().filter_map(|(id, datum)| Some((id, datum.grid()?)))
    }

    /// How many values and tiles it has.
    pub fn bulk(&self) -> usize {
        self.columns.iter().map(Vec::len).sum::<usize>() + self.grids().map(|(_, grid)| grid.tiles.len()).sum::<usize>()
    }

    pub fn set_side(&mut self, id: DatumId, axis: usize, side: usize) {
        let Some(grid) = self.grid_mut(id) else { return };
        match grid.links[axis] {
            Some(link) => self.set(link, Datum::Int(side as i64)),
            None => {
                let mut sides = grid.size();
                sides[axis] = side.clamp(1, 2 * sides[axis] + 64);
                grid.resize(sides);
            }
        }
    }

    /// Takes rows or columns out of a grid and of those that share its size, and moves up the cells beyond them.
    pub fn cut(&mut self, outline: &Outline<'_>, id: DatumId, axis: usize, lines: &Range<usize>) {
        let Datum::Grid(grid) = self.get(id) else { return };
        let link = grid.links[axis];
        let side = grid.size()[axis];
        let is_alike = |own: &DraftGrid| link.is_some() && own.links[axis] == link && own.size()[axis] == side;
        let alike: Vec<DatumId> =
            self.grids().filter(|(own, grid)| *own == id || is_alike(grid)).map(|(own, _)| own).collect();
        for id in &alike {
            if let Some(grid) = self.grid_mut(*id) {
                grid.cut(axis, lines);
            }
        }
        if let Some(link) = link {
            self.set(link, Datum::Int((side - lines.len()) as i64));
        }
        if alike.iter().any(|id| Some(id.item) == outline.board) {
            self.move_cells_up(axis, lines.start as i64 + outline.program.origin, lines.len() as i64);
        }
    }

    /// Closes the gap left by `count` rows or columns of the board, from `first` on.
    fn move_cells_up(&mut self, axis: usize, first: i64, count: i64) {
        for datum in self.columns.iter_mut().flatten() {
            if let Datum::Cell(Point { row, col }) = datum {
                let at = if axis == 0 { row } else { col };
                *at -= (*at - first).clamp(0, count);
            }
        }
    }

    pub fn drop_rounds(&mut self, outline: &Outline<'_>, id: DatumId, rounds: &Range<usize>) {
        let Datum::Rounds(count, link) = *self.get(id) else { return };
        let before = self.rounds_before(id.item, id.nth);
        self.drop_values(outline, id.item, before + rounds.start..before + rounds.end);
        self.set(id, Datum::Rounds(count - rounds.len(), link));
        if let Some(link) = link {
            self.set(link, Datum::Int((count - rounds.len()) as i64));
        }
    }

    /// Drops what the block of `repeat` read in `rounds`, which are counted over the whole case.
    fn drop_values(&mut self, outline: &Outline<'_>, repeat: usize, rounds: Range<usize>) {
        for &item in outline.items[repeat].lines.iter().flatten() {
            if !self.columns[item].is_empty() {
                self.drop_values(
                    outline,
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
