//! Collects the values that the subject of `seen`, `costs` or `along` takes.

use crate::diagnostic::Result;
use crate::engine::graph::{Found, Numbering, SearchError};
use crate::engine::puzzle::{Field, Probe};
use crate::engine::query::total_cost;
use crate::language::board::{CellSet, Frame};
use crate::language::eval::{Map, Value};

type ReadValue<'a> = Box<dyn FnMut(&[u64]) -> Result<Value> + 'a>;

/// A table of the board's cells is made once it would have a value for one in this many.
const CELLS_A_VALUE: usize = 64;

pub(super) struct Collector<'a> {
    probe: Probe<'a>,
    read: ReadValue<'a>,
    /// The bits of a state that the subject reads, and the patterns of those met so far. `None` if it reads all.
    parts: Option<(Vec<u64>, Numbering)>,
    part: Vec<u64>,
    /// Each with the cost at which it was met, as far as that fits. The first `tidy` are ascending and distinct.
    values: Vec<(Value, u64)>,
    tidy: usize,
    /// The same for the values that are cells of the board, once they are many.
    table: Option<CellCosts>,
    /// Where a state has the index of the cell that is the subject, if it has.
    cell_field: Option<Field>,
}

struct CellCosts {
    frame: Frame,
    /// `Map::UNREACHED` for a cell that is not met.
    costs: Vec<u32>,
    met: usize,
}

impl CellCosts {
    /// False if the cost is too great for the table.
    #[inline]
    fn note(&mut self, cell: usize, cost: u128) -> bool {
        if self.costs[cell] == Map::UNREACHED {
            if cost >= Map::UNREACHED.into() {
                return false;
            }
            self.costs[cell] = cost as u32;
            self.met += 1;
        }
        true
    }

    /// False if the table has no place for it.
    fn note_value(&mut self, value: &Value, cost: u128) -> bool {
        matches!(value, Value::Cell(cell) if self.frame.index(*cell).is_some_and(|cell| self.note(cell, cost)))
    }

    fn into_map(self) -> Map {
        Map::Steps { frame: self.frame, steps: self.costs, len: self.met }
    }
}

impl<'a> Collector<'a> {
    pub fn new(probe: Probe<'a>) -> Self {
        Self {
            probe,
            read: Box::new(probe.reader()),
            parts: probe.bits_read().map(|mask| (mask, Numbering::new(probe.puzzle.shape()))),
            part: Vec::new(),
            values: Vec::new(),
            tidy: 0,
            table: None,
            cell_field: probe.cell_field(),
        }
    }

    /// States must come cheapest first.
    pub fn note(&mut self, state: &[u64], cost: u128) -> Found<()> {
        if let (Some(table), Some(field)) = (&mut self.table, self.cell_field)
            && table.note(field.get(state) as usize, cost)
        {
            return Ok(());
        }
        let meter = &self.probe.puzzle.instance.meter;
        if let Some((mask, met)) = &mut self.parts {
            self.part.clear();
            self.part.extend(state.iter().zip(&*mask).map(|(word, mask)| word & mask));
            if met.find(&self.part).is_some() {
                return Ok(());
            }
            met.reserve(1, meter)?;
            met.insert(&self.part);
        }
        let value = (self.read)(state).map_err(|problem| SearchError::InState(state.to_vec(), problem))?;
        if self.table.as_mut().is_some_and(|table| table.note_value(&value, cost)) {
            return Ok(());
        }
        let is_cell = matches!(value, Value::Cell(_));
        meter.grow(&mut self.values, 1)?;
        self.values.push((value, cost.try_into().unwrap_or(u64::MAX)));
        if is_cell && self.table.is_none() {
            self.consider_table()?;
        }
        if self.values.len() > 8 * self.tidy + 1024 {
            self.tidy_up();
        }
        if self.values.len() % 1024 == 1023 { Ok(meter.poll(None)?) } else { Ok(()) }
    }

    fn consider_table(&mut self) -> Result<()> {
        let instance = &self.probe.puzzle.instance;
        let board = instance.program.board.as_ref().and_then(|_| instance.board().ok());
        let Some(frame) =
            board.map(|board| board.frame).filter(|frame| frame.cells() <= CELLS_A_VALUE * self.values.len())
        else {
            return Ok(());
        };
        instance.meter.reserve(frame.cells() * size_of::<u32>())?;
        let mut table = CellCosts { frame, costs: vec![Map::UNREACHED; frame.cells()], met: 0 };
        self.tidy_up();
        self.values.retain(|(value, cost)| !table.note_value(value, (*cost).into()));
        (self.tidy, self.table) = (self.values.len(), Some(table));
        Ok(())
    }

    fn tidy_up(&mut self) {
        self.values.sort_unstable();
        self.values.dedup_by(|later, first| later.0 == first.0);
        self.tidy = self.values.len();
    }

    /// The table, if it holds everything. Otherwise everything is in `values`, in order.
    fn finish(&mut self) -> Option<CellCosts> {
        if let Some(table) = self.table.take() {
            if self.values.is_empty() {
                return Some(table);
            }
            let map = table.into_map();
            self.values.extend(map.entries().filter_map(|(cell, cost)| Some((cell, cost.int().ok()? as u64))));
        }
        self.tidy_up();
        None
    }

    pub fn into_set(mut self) -> Value {
        match self.finish() {
            Some(CellCosts { frame, costs, .. }) => {
                Value::cells(CellSet::of(frame, (0..costs.len()).filter(|cell| costs[*cell] != Map::UNREACHED)))
            }
            None => Value::sorted_set(self.values.into_iter().map(|(value, _)| value).collect()),
        }
    }

    /// From each value to its least cost.
    pub fn into_map(mut self) -> Result<Value> {
        if let Some(table) = self.finish() {
            return Ok(Value::Map(table.into_map().into()));
        }
        total_cost(self.values.iter().map(|(_, cost)| *cost).max().unwrap_or(0).into())?;
        let entries = self.values.into_iter().map(|(value, cost)| (value, Value::Int(cost as i64)));
        Ok(Value::Map(Map::Entries(entries.collect()).into()))
    }
}
