//! Small changes to a draft, at random or to mend a violation.

use std::collections::BTreeSet;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::block::{DatumId, Fix, Outline};
use super::draft::{Datum, Draft};
use super::fit::{Repair, Suspect, Violation};
use super::guide::Guide;
use super::likeness::Likeness;
use super::random::{Random, one_of, spread};
use super::sets::Choose;
use crate::language::board::{Point, Side};

impl Draft {
    /// Changes one thing, most often a tile. `resize` lets that be a size.
    pub fn mutate(&mut self, outline: &Outline<'_>, guide: Guide<'_>, resize: bool, random: &mut Random) {
        let Some(id) = self.pick_datum(outline, guide, resize, random) else { return };
        let resize = resize && guide.sketch.is_none();
        let is_fixed = outline.board == Some(id.item)
            && outline.fixed_sides.iter().all(|side| side.as_ref().is_some_and(|side| side.len() == 1));
        if resize && !is_fixed && matches!(self.get(id), Datum::Grid(_)) && random.random_ratio(1, 24) {
            self.mutate_sides(id, random);
        } else if outline.items[id.item].is_distinct && self.columns[id.item].len() > 1 && random.random() {
            self.swap_values(id.item, random);
        } else if outline.board == Some(id.item) {
            self.mutate_board(id, guide.likeness, random);
        } else {
            self.mutate_value(id, 1, random);
        }
    }

    fn mutate_board(&mut self, id: DatumId, likeness: &Likeness, random: &mut Random) {
        if self.grid_mut(id).is_some_and(|board| likeness.mutate_figure(board, random)) {
            return;
        }
        self.mutate_value(id, 1, random);
        if let Some(board) = self.grid_mut(id) {
            likeness.keep_amounts(board, random);
        }
    }

    fn pick_datum(
        &self,
        outline: &Outline<'_>,
        guide: Guide<'_>,
        resize: bool,
        random: &mut Random,
    ) -> Option<DatumId> {
        let weight = |id: DatumId, datum: &Datum| {
            let item = &outline.items[id.item];
            match datum {
                _ if item.fix.as_ref().is_some_and(Fix::is_exact) || guide.is_settled(id) => 0,
                Datum::Grid(grid) => grid.tiles.len().min(24) as u32,
                Datum::Rounds(..) => u32::from(resize),
                _ if item.role.is_size() => u32::from(resize),
                _ => 2,
            }
        };
        let total: u32 = self.data().map(|(id, datum)| weight(id, datum)).sum();
        let mut position = random.random_range(0..total.max(1));
        for (id, datum) in self.data() {
            let own = weight(id, datum);
            if position < own {
                return Some(id);
            }
            position -= own;
        }
        None
    }

    /// Applies the violation's repairs, or with `at_random` or none to apply, changes one of its suspects.
    pub fn mend(&mut self, outline: &Outline<'_>, violation: &Violation, at_random: bool, random: &mut Random) {
        let stride = violation.distance.min(1e18) as i64;
        match violation.suspects.choose(random).filter(|_| at_random || violation.repairs.is_empty()) {
            Some(Suspect::Value(id)) => self.mutate_value(*id, stride, random),
            Some(Suspect::Sides(id)) => self.mutate_sides(*id, random),
            Some(Suspect::Column(item)) if outline.items[*item].is_distinct && random.random() => {
                self.swap_values(*item, random);
            }
            Some(Suspect::Column(item)) => self.mutate_column(*item, stride, random),
            None => {
                for repair in &violation.repairs {
                    self.apply(repair, outline.board_id(), random);
                }
            }
        }
    }

    fn apply(&mut self, repair: &Repair, board: Option<DatumId>, random: &mut Random) {
        match (repair, board) {
            (Repair::Set(id, datum), _) => self.set(*id, datum.clone()),
            (Repair::Side(axis, side), Some(board)) => self.set_side(board, *axis, *side),
            (Repair::Paint(cell, tiles), Some(board)) => {
                let Some(grid) = self.grid_mut(board).filter(|grid| *cell < grid.tiles.len()) else { return };
                let tiles = tiles.intersection(&grid.palette.free).or_else(&tiles.intersection(&grid.palette.allowed));
                if !tiles.is_empty() {
                    grid.paint(*cell, tiles.pick(random));
                }
            }
            (Repair::Side(..) | Repair::Paint(..), None) => {}
        }
    }

    /// In a permutation, no value can change alone.
    fn swap_values(&mut self, item: usize, random: &mut Random) {
        let column = &mut self.columns[item];
        if column.len() > 1 {
            let [a, b] = [(); 2].map(|()| random.random_range(0..column.len()));
            column.swap(a, b);
        }
    }

    fn mutate_column(&mut self, item: usize, stride: i64, random: &mut Random) {
        let column = &mut self.columns[item];
        match (column.len(), random.random_range(0..16)) {
            (0, _) => {}
            (_, 0) => column.sort_by_key(int_or_zero),
            (_, 1) => column.sort_by_key(|datum| std::cmp::Reverse(int_or_zero(datum))),
            (_, 2) => halve(column),
            (_, 3) => make_distinct(column),
            (length, _) => self.mutate_value(DatumId { item, nth: random.random_range(0..length) }, stride, random),
        }
    }

    /// `stride` is a guess at how far an int is from where it should be.
    fn mutate_value(&mut self, id: DatumId, stride: i64, random: &mut Random) {
        let sign = one_of(&[-1, 1], random);
        let datum = match (self.get(id), random.random_range(0..8)) {
            (Datum::Grid(_), _) => {
                if let Some(grid) = self.grid_mut(id) {
                    grid.mutate(random);
                }
                return;
            }
            (Datum::Int(int), 0..=1) => Datum::Int(int.saturating_add(sign)),
            (Datum::Int(int), 2..=3) => Datum::Int(int.saturating_add(sign * stride)),
            (Datum::Int(int), 4) => Datum::Int(if sign > 0 { int.saturating_mul(2) } else { int / 2 }),
            (Datum::Int(int), 5..=6) => {
                Datum::Int(int.saturating_add(sign * (1 + spread(int.saturating_abs() / 2 + 2, random))))
            }
            (Datum::Cell(cell), 0..=3) => {
                let step = one_of(&Side::ALL, random).offset();
                Datum::Cell(Point::new(cell.row.saturating_add(step.row), cell.col.saturating_add(step.col)))
            }
            (Datum::Rounds(rounds, link), _) => Datum::Rounds(rounds.saturating_add_signed(sign as isize), *link),
            _ => Datum::Blank,
        };
        self.set(id, datum);
    }

    fn mutate_sides(&mut self, id: DatumId, random: &mut Random) {
        let Datum::Grid(grid) = self.get(id) else { return };
        let axis = random.random_range(0..2);
        let side = grid.size()[axis];
        let step = 1 + spread(side as i64 / 2, random) as usize;
        self.set_side(id, axis, if random.random() { side + step } else { side.saturating_sub(step).max(1) });
    }
}

fn int_or_zero(datum: &Datum) -> i64 {
    datum.int().unwrap_or(0)
}

fn halve(column: &mut [Datum]) {
    for datum in column {
        if let Datum::Int(int) = datum {
            *int /= 2;
        }
    }
}

/// One change at a time would be slow to reach this.
fn make_distinct(column: &mut [Datum]) {
    let used: BTreeSet<i64> = column.iter().map(int_or_zero).collect();
    let mut spare = used.first().copied().unwrap_or(0);
    let mut seen = BTreeSet::new();
    for datum in column {
        if let Datum::Int(int) = datum
            && !seen.insert(*int)
        {
            spare = (spare..i64::MAX).skip(1).find(|value| !used.contains(value)).unwrap_or(spare);
            *int = spare;
        }
    }
}
