//! Collects the values that the subject of `seen`, `costs` or `along` takes.

use super::Case;
use super::least_costs::LeastCosts;
use super::subject::{Reading, SubjectReader};
use crate::diagnostic::Result;
use crate::engine::graph::{BATCH_STATES, Found, Numbering};
use crate::engine::puzzle::{Codings, Field, Probe};
use crate::engine::query::total_cost;
use crate::language::board::{CellSet, Frame};
use crate::language::check::Type;
use crate::language::eval::{Map, Value};
use crate::meter::Meter;

/// Beyond this many, looking a pattern up takes longer than native code does.
const FEW_PATTERNS: usize = 4_096;

pub(super) struct Collector<'a> {
    reader: SubjectReader<'a>,
    /// Where a state has the index of the cell that is the subject, if it has.
    cell_field: Option<Field>,
    /// `None` if the subject reads all of a state.
    patterns: Option<Patterns>,
    /// States that native code has yet to read, and their costs.
    waiting: Vec<u64>,
    waiting_costs: Vec<u64>,
    met: Met<'a>,
}

/// The bits of a state that the subject reads, and what those have been so far.
struct Patterns {
    mask: Vec<u64>,
    known: Numbering,
    latest: Vec<u64>,
}

/// Each value with the cost at which it was met, as far as that fits.
struct Met<'a> {
    meter: &'a Meter,
    keeps_costs: bool,
    /// Those that are cells of the board, by their indices.
    cells: Option<(Frame, LeastCosts)>,
    /// The others that native code has given.
    codes: Option<LeastCosts>,
    /// The rest. The first `tidy` are ascending and distinct.
    values: Vec<(Value, u64)>,
    tidy: usize,
}

impl<'a> Collector<'a> {
    pub fn new(case: &'a Case, probe: Probe<'a>, keeps_costs: bool) -> Self {
        let instance = &*probe.puzzle.instance;
        let has_cells = probe.expr.ty == Type::Cell && instance.program.board.is_some();
        let frame = has_cells.then(|| instance.board().ok()).flatten().map(|board| board.frame);
        let cells = frame.map(|frame| (frame, LeastCosts::new(frame.cells() as u64, keeps_costs)));
        let patterns = |mask| Patterns { mask, known: Numbering::new(probe.puzzle.shape()), latest: Vec::new() };
        let cell_field = probe.cell_field();
        Self {
            reader: SubjectReader::new(case, probe),
            cell_field,
            patterns: probe.bits_read().filter(|_| cell_field.is_none()).map(patterns),
            waiting: Vec::new(),
            waiting_costs: Vec::new(),
            met: Met { meter: &instance.meter, keeps_costs, cells, codes: None, values: Vec::new(), tidy: 0 },
        }
    }

    /// States must come cheapest first. An error in one may come only from a later call, or from `flush`.
    #[inline]
    pub fn note(&mut self, state: &[u64], cost: u128) -> Found<()> {
        let cost = cost.try_into().unwrap_or(u64::MAX);
        match (self.cell_field, &mut self.met.cells) {
            (Some(field), Some((_, cells))) => Ok(cells.note(field.get(state), cost, self.met.meter)?),
            _ => self.queue(state, cost),
        }
    }

    fn queue(&mut self, state: &[u64], cost: u64) -> Found<()> {
        if let Some(patterns) = &mut self.patterns
            && !patterns.insert(state, self.met.meter)?
        {
            return Ok(());
        }
        self.waiting.extend(state.iter().copied());
        self.waiting_costs.push(cost);
        if self.waiting_costs.len() == BATCH_STATES || self.reader.codings().is_none() { self.flush() } else { Ok(()) }
    }

    /// Reads the states that are waiting.
    pub fn flush(&mut self) -> Found<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let outcome = self.reader.read(&self.waiting, |first, reading| match reading {
            Reading::Codes(codes, codings) => self.met.note_codes(codes, &self.waiting_costs[first..], codings),
            Reading::Value(value) => self.met.note_value(value, self.waiting_costs[first]),
        });
        self.waiting.clear();
        self.waiting_costs.clear();
        // If native code has read nothing, the evaluator still needs them.
        self.patterns.take_if(|patterns| patterns.known.len() > FEW_PATTERNS && self.met.has_codes());
        outcome
    }

    pub fn into_set(self) -> Result<Value> {
        let mut met = self.decoded()?;
        if let Some((frame, cells)) = met.cells.as_ref().filter(|_| met.values.is_empty())
            && let Some(words) = cells.as_bits()
        {
            return Ok(Value::cells(CellSet { frame: *frame, words: words.into() }));
        }
        met.list_all()?;
        Ok(Value::sorted_set(met.values.into_iter().map(|(value, _)| value).collect()))
    }

    /// From each value to its least cost.
    pub fn into_map(self) -> Result<Value> {
        let mut met = self.decoded()?;
        if let Some((frame, cells)) = met.cells.as_mut().filter(|_| met.values.is_empty())
            && let Some(steps) = cells.take_costs()
        {
            let len = steps.iter().filter(|steps| **steps != Map::UNREACHED).count();
            return Ok(Value::Map(Map::Steps { frame: *frame, steps, len }.into()));
        }
        met.list_all()?;
        total_cost(met.values.iter().map(|(_, cost)| *cost).max().unwrap_or(0).into())?;
        met.meter.reserve(met.values.len() * size_of::<(Value, Value)>())?;
        let entries = met.values.into_iter().map(|(value, cost)| (value, Value::Int(cost as i64)));
        Ok(Value::Map(Map::Entries(entries.collect()).into()))
    }

    /// With no codes left.
    fn decoded(mut self) -> Result<Met<'a>> {
        if let Some((codes, codings)) = self.met.codes.take().zip(self.reader.codings()) {
            for (code, cost) in codes.into_entries() {
                self.met.add_value(codings.value(code), cost)?;
            }
        }
        Ok(self.met)
    }
}

impl Patterns {
    /// False if an earlier state had the same bits.
    fn insert(&mut self, state: &[u64], meter: &Meter) -> Result<bool> {
        self.latest.clear();
        self.latest.extend(state.iter().zip(&self.mask).map(|(word, mask)| word & mask));
        if self.known.find(&self.latest).is_some() {
            return Ok(false);
        }
        self.known.reserve(1, meter)?;
        self.known.insert(&self.latest);
        Ok(true)
    }
}

impl Met<'_> {
    fn note_codes(&mut self, codes: &[i64], costs: &[u64], codings: &Codings) -> Result<()> {
        if codes.is_empty() {
            return Ok(());
        }
        let own = self.codes.get_or_insert_with(|| LeastCosts::new(codings.count(), self.keeps_costs));
        let known = match &mut self.cells {
            Some((frame, cells)) if codings.are_cells_of(*frame) => cells,
            _ => own,
        };
        for (code, cost) in codes.iter().zip(costs) {
            known.note(*code as u64, *cost, self.meter)?;
        }
        Ok(())
    }

    fn has_codes(&self) -> bool {
        self.codes.is_some()
    }

    fn note_value(&mut self, value: Value, cost: u64) -> Result<()> {
        self.add_value(value, cost)?;
        if self.values.len() > 8 * self.tidy + 1024 {
            self.tidy_up();
        }
        Ok(())
    }

    fn add_value(&mut self, value: Value, cost: u64) -> Result<()> {
        if let (Value::Cell(cell), Some((frame, cells))) = (&value, &mut self.cells)
            && let Some(index) = frame.index(*cell)
        {
            return cells.note(index as u64, cost, self.meter);
        }
        self.meter.grow(&mut self.values, 1)?;
        self.values.push((value, cost));
        if self.values.len() % 1024 == 1023 { self.meter.poll(None) } else { Ok(()) }
    }

    /// Leaves the cells too in `values`, and all in order.
    fn list_all(&mut self) -> Result<()> {
        if let Some((frame, cells)) = self.cells.take() {
            for (index, cost) in cells.into_entries() {
                self.add_value(Value::Cell(frame.point(index as usize)), cost)?;
            }
        }
        self.tidy_up();
        Ok(())
    }

    fn tidy_up(&mut self) {
        // Decoded values come in long ascending runs, which this sort only merges.
        self.values.sort();
        self.values.dedup_by(|later, first| later.0 == first.0);
        self.tidy = self.values.len();
    }
}
