//! Collects the values that the subject of `seen`, `costs` or `along` takes.

use crate::diagnostic::Result;
use crate::engine::graph::{Found, Numbering, SearchError};
use crate::engine::puzzle::Probe;
use crate::engine::query::total_cost;
use crate::language::eval::{Map, Value};

type ReadValue<'a> = Box<dyn FnMut(&[u64]) -> Result<Value> + 'a>;

pub(super) struct Collector<'a> {
    probe: Probe<'a>,
    read: ReadValue<'a>,
    /// The bits of a state that the subject reads, and the patterns of those met so far. `None` if it reads all.
    parts: Option<(Vec<u64>, Numbering)>,
    part: Vec<u64>,
    /// Each with the cost at which it was met, as far as that fits. The first `tidy` are ascending and distinct.
    values: Vec<(Value, u64)>,
    tidy: usize,
}

impl<'a> Collector<'a> {
    pub fn new(probe: Probe<'a>) -> Self {
        let parts = probe.bits_read().map(|mask| (mask, Numbering::new(probe.puzzle.shape())));
        Self { probe, read: Box::new(probe.reader()), parts, part: Vec::new(), values: Vec::new(), tidy: 0 }
    }

    /// States must come cheapest first.
    pub fn note(&mut self, state: &[u64], cost: u128) -> Found<()> {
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
        meter.grow(&mut self.values, 1)?;
        self.values.push((value, cost.try_into().unwrap_or(u64::MAX)));
        if self.values.len() > 8 * self.tidy + 1024 {
            self.tidy_up();
        }
        if self.values.len().is_multiple_of(1024) { Ok(meter.poll(None)?) } else { Ok(()) }
    }

    fn tidy_up(&mut self) {
        self.values.sort_unstable_by(|a, b| match (&a.0, &b.0) {
            (Value::Cell(x), Value::Cell(y)) if x != y => x.cmp(y),
            _ => a.cmp(b),
        });
        self.values.dedup_by(|later, first| later.0 == first.0);
        self.tidy = self.values.len();
    }

    pub fn into_set(mut self) -> Value {
        self.tidy_up();
        Value::sorted_set(self.values.into_iter().map(|(value, _)| value).collect())
    }

    /// From each value to its least cost.
    pub fn into_map(mut self) -> Result<Value> {
        self.tidy_up();
        total_cost(self.values.iter().map(|(_, cost)| *cost).max().unwrap_or(0).into())?;
        let entries = self.values.into_iter().map(|(value, cost)| (value, Value::Int(cost as i64)));
        Ok(Value::Map(Map::Entries(entries.collect()).into()))
    }
}
