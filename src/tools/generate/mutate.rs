//! Small changes to a draft, at random or to mend a breach.

use std::collections::BTreeSet;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Random;
use super::breach::{Amendment, Breach, Suspect};
use super::draft::{Datum, Draft, Slot};
use super::fix::Fix;
use super::grid::Grid;
use super::plan::Plan;
use super::style::{Role, one_of, spread};
use crate::language::eval::Point;

const STEPS: [[isize; 2]; 4] = [[1, 0], [0, -1], [0, 1], [-1, 0]];

impl Draft {
    /// Changes one thing, most often a tile. `resize` lets that be a size.
    pub fn mutate(&mut self, plan: &Plan<'_>, resize: bool, random: &mut Random) {
        let weight = |(slot, datum): &(Slot, &Datum)| {
            let item = &plan.items[slot.item];
            match datum {
                _ if item.fix.as_ref().is_some_and(Fix::is_exact) => 0,
                Datum::Grid(grid) => grid.tiles.len().min(24) as u32,
                Datum::Rounds(..) => u32::from(resize),
                _ if matches!(item.role, Role::Side | Role::Length) => u32::from(resize),
                _ => 2,
            }
        };
        let mut ticket = random.random_range(0..self.data().map(|datum| weight(&datum)).sum::<u32>().max(1));
        let Some((slot, _)) =
            self.data().find(|datum| ticket.checked_sub(weight(datum)).map(|left| ticket = left).is_none())
        else {
            return;
        };
        let is_fixed = plan.board == Some(slot.item)
            && plan.fixed_sides.iter().all(|side| side.as_ref().is_some_and(|side| side.len() == 1));
        if resize && !is_fixed && matches!(self.get(slot), Datum::Grid(_)) && random.random_ratio(1, 24) {
            self.mutate_sides(slot, random);
        } else {
            self.mutate_value(slot, 1, random);
        }
    }

    /// Applies the breach's amendments, or with `at_random` or none to apply, changes one of its suspects.
    pub fn mend(&mut self, plan: &Plan<'_>, breach: &Breach, at_random: bool, random: &mut Random) {
        let stride = breach.distance.min(1e18) as i64;
        match breach.suspects.choose(random).filter(|_| at_random || breach.amendments.is_empty()) {
            None => breach.amendments.iter().for_each(|amendment| self.amend(plan, amendment, random)),
            Some(Suspect::Value(slot)) => self.mutate_value(*slot, stride, random),
            Some(Suspect::Sides(slot)) => self.mutate_sides(*slot, random),
            Some(Suspect::Column(item)) => self.mutate_column(*item, stride, random),
        }
    }

    fn amend(&mut self, plan: &Plan<'_>, amendment: &Amendment, random: &mut Random) {
        let board = plan.board.map(|item| Slot { item, nth: 0 });
        match amendment {
            Amendment::Set(slot, datum) => self.set(*slot, datum.clone()),
            Amendment::Side(axis, side) => board.into_iter().for_each(|board| self.set_side(board, *axis, *side)),
            Amendment::Paint(cell, tiles) => {
                let Some(grid) = board.and_then(|board| self.grid_mut(board)).filter(|grid| *cell < grid.tiles.len())
                else {
                    return;
                };
                let tiles = tiles.and(&grid.palette.free).or_else(&tiles.and(&grid.palette.allowed));
                if !tiles.is_empty() {
                    grid.paint(*cell, tiles.pick(random));
                }
            }
        }
    }

    fn mutate_column(&mut self, item: usize, stride: i64, random: &mut Random) {
        let column = &mut self.columns[item];
        let int = |datum: &Datum| if let Datum::Int(int) = datum { *int } else { 0 };
        match (column.len(), random.random_range(0..16)) {
            (0, _) => {}
            (_, 0) => column.sort_by_key(int),
            (_, 1) => column.sort_by_key(|datum| std::cmp::Reverse(int(datum))),
            (_, 2) => {
                column.iter_mut().filter(|datum| int(datum) != 0).for_each(|datum| *datum = Datum::Int(int(datum) / 2))
            }
            // Distinct values, which one change at a time would be slow to reach.
            (_, 3) => {
                let mut taken = BTreeSet::new();
                let mut spare = column.iter().map(int).min().unwrap_or(0);
                let used: BTreeSet<i64> = column.iter().map(int).collect();
                for datum in column.iter_mut().filter(|datum| matches!(datum, Datum::Int(own) if !taken.insert(*own))) {
                    spare = (spare..i64::MAX).skip(1).find(|value| !used.contains(value)).unwrap_or(spare);
                    *datum = Datum::Int(spare);
                }
            }
            (length, _) => self.mutate_value(Slot { item, nth: random.random_range(0..length) }, stride, random),
        }
    }

    /// `stride` is a guess at how far an int is from where it should be.
    fn mutate_value(&mut self, slot: Slot, stride: i64, random: &mut Random) {
        let sign = one_of(&[-1, 1], random);
        let datum = match (self.get(slot), random.random_range(0..8)) {
            (Datum::Grid(_), _) => return self.grid_mut(slot).into_iter().for_each(|grid| grid.mutate(random)),
            (Datum::Int(int), 0..=1) => Datum::Int(int.saturating_add(sign)),
            (Datum::Int(int), 2..=3) => Datum::Int(int.saturating_add(sign * stride)),
            (Datum::Int(int), 4) => Datum::Int(if sign > 0 { int.saturating_mul(2) } else { int / 2 }),
            (Datum::Int(int), 5..=6) => {
                Datum::Int(int.saturating_add(sign * (1 + spread(int.saturating_abs() / 2 + 2, random))))
            }
            (Datum::Cell(cell), 0..=3) => {
                let [down, right] = one_of(&STEPS, random);
                Datum::Cell(Point::new(cell.row.saturating_add(down as i64), cell.col.saturating_add(right as i64)))
            }
            (Datum::Rounds(rounds, link), _) => Datum::Rounds(rounds.saturating_add_signed(sign as isize), *link),
            _ => Datum::Blank,
        };
        self.set(slot, datum);
    }

    fn mutate_sides(&mut self, slot: Slot, random: &mut Random) {
        let Datum::Grid(grid) = self.get(slot) else { return };
        let axis = random.random_range(0..2);
        let side = grid.sides[axis];
        let step = 1 + spread(side as i64 / 2, random) as usize;
        self.set_side(slot, axis, if random.random() { side + step } else { side.saturating_sub(step).max(1) });
    }
}

impl Grid {
    fn mutate(&mut self, random: &mut Random) {
        self.pinned.clear();
        // A change often turns out to change nothing.
        for _ in 0..16 {
            if self.try_mutation(random).is_some() {
                return;
            }
        }
    }

    fn try_mutation(&mut self, random: &mut Random) -> Option<()> {
        let cells = self.tiles.len();
        let (cell, step) = (random.random_range(0..cells), one_of(&STEPS, random));
        if !self.fences.is_empty() && random.random_ratio(3, 4) {
            self.fences[cell][random.random_range(0..2)] ^= true;
            return Some(());
        }
        if self.palette.shaped.contains(self.tiles[cell]) && random.random_ratio(7, 8) {
            return self.move_patch(cell, step, random);
        }
        let anywhere = random.random_range(0..cells);
        match random.random_range(0..16) {
            0..=8 => self.repaint(cell, random),
            9..=12 => self.swap(cell, self.shifted(cell, step)?),
            13 => self.swap(cell, anywhere),
            _ => {
                let is_special = |tile: i64| !self.palette.free.contains(tile) && !self.palette.shaped.contains(tile);
                let special: Vec<usize> = (0..cells).filter(|cell| is_special(self.tiles[*cell])).collect();
                let cell = *special.choose(random)?;
                self.swap(cell, if random.random_ratio(1, 3) { self.shifted(cell, step)? } else { anywhere })
            }
        }
    }

    fn repaint(&mut self, cell: usize, random: &mut Random) -> Option<()> {
        let (palette, old) = (&self.palette, self.tiles[cell]);
        let tile = match random.random_range(0..8) {
            0 => palette.ground,
            1..=3 if palette.free.len() > 4 => one_of(&self.tiles, random),
            // Numbers stay about as small as they are.
            _ if palette.numbers => {
                palette.allowed.modest(one_of(&self.tiles, random).saturating_abs().saturating_add(9)).pick(random)
            }
            4 => palette.allowed.pick(random),
            _ => palette.free.pick(random),
        };
        (tile != old
            && self.is_paintable(cell)
            && !palette.is_counted_exactly(old)
            && !palette.is_counted_exactly(tile))
        .then_some(())?;
        self.paint(cell, tile);
        // A lone cell is seldom the shape that is wanted.
        if self.palette.shaped.contains(tile) {
            let beside =
                self.shifted(cell, one_of(&STEPS, random)).filter(|cell| self.palette.free.contains(self.tiles[*cell]));
            beside.into_iter().for_each(|cell| self.paint(cell, tile));
        }
        Some(())
    }

    fn swap(&mut self, a: usize, b: usize) -> Option<()> {
        let can_move = |cell: usize| self.is_paintable(cell) && !self.palette.shaped.contains(self.tiles[cell]);
        (self.tiles[a] != self.tiles[b] && can_move(a) && can_move(b)).then(|| self.tiles.swap(a, b))
    }

    /// Shifts or removes every cell that shows the same tile as `cell`.
    fn move_patch(&mut self, cell: usize, step: [isize; 2], random: &mut Random) -> Option<()> {
        let tile = self.tiles[cell];
        let patch: Vec<usize> = (0..self.tiles.len()).filter(|cell| self.tiles[*cell] == tile).collect();
        let has_room = |cell: &usize| self.tiles[*cell] == tile || self.palette.free.contains(self.tiles[*cell]);
        let moved: Vec<usize> = if random.random_ratio(1, 6) {
            Vec::new()
        } else {
            patch.iter().map(|cell| self.shifted(*cell, step).filter(has_room)).collect::<Option<_>>()?
        };
        patch.into_iter().for_each(|cell| self.tiles[cell] = self.palette.ground);
        moved.into_iter().for_each(|cell| self.tiles[cell] = tile);
        Some(())
    }
}
