//! `flood`, and `distances` through cells that depend on the state, as loops over words of bits.

use super::Lowering;
use super::ir::{FALSE, Id, Interval, Lowered, ZERO};
use super::operation::Compiled;
use super::symbol::{GuardedItem, Symbol, ValueKind};
use crate::language::board::{CellSet, Shift};
use crate::language::check::Op;
use crate::language::eval::{Domain, Value};

/// The largest board, and the most shifts of one word in a round.
const MOST_CELLS: usize = 1024;
const MOST_SHIFTS: usize = 512;

/// Where steps start and may go, as masks of the board's cells.
#[derive(Debug, PartialEq)]
pub(super) struct Spread {
    sources: Vec<Id>,
    passable: Vec<Id>,
    shifts: Vec<Shift>,
}

impl Lowering<'_> {
    pub(super) fn on_spread(&mut self, op: Op, arguments: &[Symbol]) -> Compiled {
        let (places, steps, through) = (&arguments[0], arguments[1].as_constant()?, arguments.get(2));
        // Other distances are tables.
        let reads_tiles_as_drawn = op == Op::Distances;
        if self.frame.cells() > MOST_CELLS || (reads_tiles_as_drawn && through.is_none_or(Symbol::is_tabled)) {
            return None;
        }
        let shifts = self.evaluator.shifts(self.instance.board().ok()?, steps).ok()?;
        if shifts.len() * self.frame.cells().div_ceil(64) > MOST_SHIFTS {
            return None;
        }
        let spread = self.spread(places, through, shifts, reads_tiles_as_drawn);
        Some(spread.and_then(|spread| match op {
            Op::Distances => Ok(Symbol::Distances(spread.into())),
            _ => self.flooded(&spread),
        }))
    }

    fn spread(
        &mut self,
        places: &Symbol,
        through: Option<&Symbol>,
        shifts: Vec<Shift>,
        as_drawn: bool,
    ) -> Lowered<Spread> {
        let (sources, are_inside) = self.mask_of_places(Some(places), as_drawn)?;
        self.ir.bail_unless(are_inside)?;
        Ok(Spread { sources, passable: self.mask_of_places(through, as_drawn)?.0, shifts })
    }

    /// The mask of some tiles or cells, or else of the open cells, and whether all are on the board.
    fn mask_of_places(&mut self, places: Option<&Symbol>, as_drawn: bool) -> Lowered<(Vec<Id>, Id)> {
        let holds_cells = places.map_or(Some(false), |places| self.holds_cells(places));
        let holds_cells = self.needed(holds_cells)?;
        let cells = match places {
            Some(cell) if cell.kind() == ValueKind::Cell => Symbol::list(vec![GuardedItem::always(cell.clone())]),
            Some(cells) if holds_cells => cells.clone(),
            _ if places.is_none_or(|tiles| tiles.as_constant().is_some())
                && (as_drawn || !self.instance.program.effects.writes_board) =>
            {
                let board = self.board()?;
                let cells = self.evaluator.passable(board, places.and_then(Symbol::as_constant));
                let cells = cells.ok().map(|cells| Value::cells(cells.into_owned()));
                Symbol::Constant(self.needed(cells)?)
            }
            _ if as_drawn => return self.ir.bail(),
            tiles => self.cells_now(tiles)?,
        };
        let mask = self.mask(&cells, &Domain::Cells(self.frame));
        self.needed(mask)
    }

    /// `None` if that cannot be told.
    fn holds_cells(&mut self, places: &Symbol) -> Option<bool> {
        let is_cell = |item: Option<Value>| matches!(item, Some(Value::Cell(_)));
        Some(match places {
            Symbol::Int(_) | Symbol::Cell(_) | Symbol::Range(..) => false,
            Symbol::Constant(_) | Symbol::Pick(_) => places.tabled_values().iter().any(|value| is_cell(value.item(0))),
            Symbol::Mask(_, domain) => is_cell((domain.len() > 0).then(|| domain.value(0))),
            _ => self.loose_items(places)?.iter().any(|item| item.value.kind() == ValueKind::Cell),
        })
    }

    /// Those that show `tiles`, or else are open.
    fn cells_now(&mut self, tiles: Option<&Symbol>) -> Lowered<Symbol> {
        let mut items = Vec::new();
        for listed in Value::cells(CellSet::full(self.frame)).items().map(Symbol::Constant) {
            let cell = self.need_cell(&listed)?;
            let is_one = match tiles {
                Some(tiles) => self.is_on(cell, tiles)?,
                None => self.is_open(cell)?,
            };
            items.push(GuardedItem::new(is_one, listed));
        }
        Ok(Symbol::list(items))
    }

    fn flooded(&mut self, spread: &Spread) -> Lowered<Symbol> {
        let head = self.ir.enter_loop();
        let reached: Vec<Id> = spread.sources.iter().map(|word| self.ir.carried(*word, Interval::ANY)).collect();
        let mut next = reached.clone();
        // Each shift goes on from where the last has led, which saves rounds.
        for shift in &spread.shifts {
            self.add_shifted(&next.clone(), shift, &spread.passable, &mut next);
        }
        let has_grown = self.differ(&reached, &next);
        let mut exits = Vec::new();
        if self.ir.keep_if(has_grown, &mut exits).is_ok() {
            self.ir.repeat(head, next);
        }
        self.ir.leave_loop(exits)?;
        Ok(Symbol::Mask(reached.into(), Domain::Cells(self.frame).into()))
    }

    /// The steps that it takes to reach `cell`, which are present if it is reached.
    pub(super) fn distance_to(&mut self, spread: &Spread, cell: &Symbol) -> Lowered<GuardedItem> {
        let domain = Domain::Cells(self.frame).into();
        let head = self.ir.enter_loop();
        let steps = self.ir.carried(ZERO, Interval::indices(self.frame.cells()));
        let reached: Vec<Id> = spread.sources.iter().map(|word| self.ir.carried(*word, Interval::ANY)).collect();
        let mut next = reached.clone();
        for shift in &spread.shifts {
            self.add_shifted(&reached, shift, &spread.passable, &mut next);
        }
        let has_grown = self.differ(&reached, &next);
        let is_reached = self.contains(&Symbol::Mask(reached.into(), domain), cell);
        let goes_on = self.ir.select(is_reached.unwrap_or(FALSE), FALSE, has_grown);
        let mut exits = Vec::new();
        if self.ir.keep_if(goes_on, &mut exits).is_ok() {
            next.insert(0, self.ir.add(steps, 1));
            self.ir.repeat(head, next);
        }
        self.ir.leave_loop(exits)?;
        Ok(GuardedItem::new(self.needed(is_reached)?, Symbol::Int(steps)))
    }

    /// Adds to `reached` the passable cells that one shift leads to from `cells`.
    fn add_shifted(&mut self, cells: &[Id], shift: &Shift, passable: &[Id], reached: &mut [Id]) {
        let (words, bits) = (shift.by.div_euclid(64), shift.by.rem_euclid(64) as i64);
        for (offset, (word, from)) in cells.iter().zip(&shift.from.words).enumerate() {
            let leaving = self.ir.and(*word, *from as i64);
            let low = self.ir.shift_left(leaving, bits);
            let high = if bits == 0 { ZERO } else { self.ir.shift_right(leaving, 64 - bits) };
            for (target, entering) in [(words, low), (words + 1, high)] {
                if let Some(target) = offset.checked_add_signed(target).filter(|target| *target < reached.len()) {
                    let entered = self.ir.and(entering, passable[target]);
                    reached[target] = self.ir.or(reached[target], entered);
                }
            }
        }
    }

    fn differ(&mut self, a: &[Id], b: &[Id]) -> Id {
        let differences: Vec<Id> = a.iter().zip(b).map(|(a, b)| self.ir.xor(*a, *b)).collect();
        let any = self.ir.any(differences);
        self.ir.unequal(any, 0)
    }
}
