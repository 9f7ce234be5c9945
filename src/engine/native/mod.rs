//! Compiles the IR and runs it: as machine code from Cranelift, or in a browser as WebAssembly. Cranelift also gets the
//! evaluator's long loops.
#![allow(unsafe_code)]

mod assembler;
mod cache;
#[cfg(feature = "native")]
mod code;
#[cfg(feature = "native")]
mod cranelift;
mod function;
#[cfg(feature = "native")]
mod loops;
mod sift;
mod translate;
#[cfg(any(browser, test))]
pub(in crate::engine) mod wasm;

use std::sync::Arc;

pub(crate) use cache::Cache;
#[cfg(feature = "native")]
pub(crate) use loops::{LoopCompiler, LoopLog};

use crate::diagnostic::Result;
use crate::engine::graph::Batch;
use crate::engine::lower::ir::{Elements, Scheduled, Table};
use crate::language::eval::Instance;
use function::Function;
use sift::SieveFields;
#[cfg(browser)]
use {crate::platform::host::LinkedCode as Executable, wasm::compile};
#[cfg(feature = "native")]
use {code::MachineCode as Executable, cranelift::compile};

/// What compiled code is given, and where it says how far it got.
#[repr(C)]
struct Invocation {
    states: *const u64,
    /// The position of the next state, and the number of states.
    position: u64,
    count: u64,
    /// For moves, where each state's edges end. For a condition, the positions of the states that meet it. With a sieve, the
    /// sizes of the levels that are completed.
    marks: *mut u32,
    targets: *mut u64,
    costs: *mut i64,
    /// The edges, or the hits, of the states before `position`.
    found: u64,
    /// The code stops when it finds that it has more edges than this.
    limit: u64,
    tables: *const usize,
    constants: *const i64,
    sieve: SieveFields,
}

/// Why compiled code returned.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u64)]
enum Status {
    Done,
    Bailed,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Moves,
    Condition,
}

/// Compiled code with the tables and constants of one case.
pub(crate) struct Kernel {
    function: Arc<Function>,
    words: usize,
    constants: Vec<i64>,
    /// Of the elements of `_tables`, which those and `instance` own and never change.
    addresses: Vec<usize>,
    _tables: Vec<Table>,
    instance: Arc<Instance>,
}

impl Kernel {
    /// Fails on a host that Cranelift does not support, and if a browser refuses the code.
    pub fn new(scheduled: Scheduled, purpose: Purpose, instance: Arc<Instance>, cache: &Cache) -> Result<Self, String> {
        let Scheduled { routine, constants, tables } = scheduled;
        let address = |table: &Table| match table.elements(&instance) {
            Elements::U8(all) => all.as_ptr().expose_provenance(),
            Elements::U32(all) => all.as_ptr().expose_provenance(),
            Elements::I64(all) => all.as_ptr().expose_provenance(),
        };
        let addresses = tables.iter().map(address).collect();
        let words = routine.words;
        let function = cache.function(routine, purpose, &constants)?;
        Ok(Self { function, words, constants, addresses, _tables: tables, instance })
    }

    /// With room in `marks` for one a state.
    fn marking(&self, states: &[u64], marks: &mut Vec<u32>) -> Invocation {
        let invocation = self.invocation(states);
        marks.reserve(invocation.count as usize + 1);
        Invocation { marks: marks.spare_capacity_mut().as_mut_ptr().cast(), ..invocation }
    }

    #[inline]
    fn invocation(&self, states: &[u64]) -> Invocation {
        let count = if self.words == 1 { states.len() } else { states.len() / self.words };
        Invocation {
            states: states.as_ptr(),
            position: 0,
            count: count as u64,
            marks: std::ptr::null_mut(),
            targets: std::ptr::null_mut(),
            costs: std::ptr::null_mut(),
            found: 0,
            limit: 0,
            tables: self.addresses.as_ptr(),
            constants: self.constants.as_ptr(),
            sieve: SieveFields::UNUSED,
        }
    }

    /// Adds the moves of `states` to `batch`, up to the first state that the evaluator must take. Says how many it did.
    /// The states must be this case's own.
    pub fn expand(&self, states: &[u64], batch: &mut Batch) -> Result<usize> {
        assert!(self.function.purpose == Purpose::Moves);
        let Function { slack, has_costs, .. } = *self.function;
        let mut invocation = self.marking(states, &mut batch.ends);
        invocation.found = (batch.targets.len() / self.words) as u64;
        assert!(!has_costs || batch.costs.len() as u64 == invocation.found);
        let mut room = slack + 64;
        loop {
            let capacity = self.reserve_edges(batch, room, has_costs)?;
            invocation.targets = batch.targets.as_mut_ptr();
            invocation.costs = batch.costs.as_mut_ptr();
            invocation.limit = (capacity - slack) as u64;
            // SAFETY: there is a mark for each state, and room for `slack` edges past the limit, which the code tests at
            // each state and at each edge in a loop. It has written the first `found` edges.
            let status = unsafe {
                let status = self.function.plain.call(&mut invocation);
                batch.targets.set_len(invocation.found as usize * self.words);
                batch.costs.set_len(if has_costs { invocation.found as usize } else { 0 });
                status
            };
            if status != Status::Full {
                // SAFETY: it has written a mark for each state before `position`.
                unsafe { batch.ends.set_len(batch.ends.len() + invocation.position as usize) };
                return Ok(invocation.position as usize);
            }
            room = capacity + 1;
        }
    }

    /// Makes room for `more` edges, and says how many the batch can now hold.
    fn reserve_edges(&self, batch: &mut Batch, more: usize, has_costs: bool) -> Result<usize> {
        self.instance.meter.grow(&mut batch.targets, more * self.words)?;
        let capacity = batch.targets.capacity() / self.words;
        if !has_costs {
            return Ok(capacity);
        }
        self.instance.meter.grow(&mut batch.costs, more)?;
        Ok(capacity.min(batch.costs.capacity()))
    }

    /// Adds the positions of the states that meet the condition, up to the first that the evaluator must take. Says how
    /// many it did. The states must be this case's own.
    pub fn select(&self, states: &[u64], first: usize, hits: &mut Vec<u32>) -> usize {
        assert!(self.function.purpose == Purpose::Condition);
        let mut invocation = self.marking(states, hits);
        invocation.position = first as u64;
        // SAFETY: there is room for a mark for each state, and the code has written the first `found` of them.
        unsafe {
            self.function.plain.call(&mut invocation);
            hits.set_len(hits.len() + invocation.found as usize);
        }
        invocation.position as usize
    }
}
